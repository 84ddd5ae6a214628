//! The GAME section and the pak's layout.

use std::sync::Arc;

use vxcook_model::Diagnostic;
use vxcook_voxelize::classify::ground_heights;
use vxcook_voxelize::stages::pak::gamedata::{self as json, GameData};
use vxcook_voxelize::stages::pak::{Contents, CookedMap, Layout, lay_out_with_pages};
use vxcook_world::db::{TrackedMap, TrackedTileset, world};

use super::pages::bindings;
use super::selected::{by_index, cooked, is_compact};
use super::{flat_pages, geometry, props, terrain_page_of};
use crate::database::Db;

/// Serial: the driver has warmed every chunk query in parallel before it asks.
#[salsa::tracked(no_eq)]
pub(crate) fn layout(db: &dyn Db) -> Result<Arc<Layout>, Diagnostic> {
    let _span = tracing::info_span!("pak").entered();
    if is_compact(db) {
        return super::compact::lay_out(db).map(Arc::new);
    }
    let world = world(db);
    let maps: Vec<CookedMap<'_>> = (cooked(db).iter())
        .map(|&map| CookedMap {
            index: map.map(db).index,
            geometry: &geometry(db, map).arranged,
            terrain: &terrain_page_of(db, map).page,
        })
        .collect();
    let contents = Contents {
        maps: &maps,
        flat: flat_pages(db),
        bindings: bindings(db),
        gamedata: Arc::clone(gamedata(db)),
        sound: world.sound(db).as_deref(),
    };
    let own = cooked(db).iter().map(|&map| {
        let named = super::painted::named_pages(db, map, &contents.bindings.palettes);
        named
            .into_iter()
            .map(|(_, page, palette)| (page, palette))
            .collect()
    });
    lay_out_with_pages(&contents, &own.collect::<Vec<_>>()).map(Arc::new)
}

#[salsa::tracked]
pub(crate) fn gamedata(db: &dyn Db) -> Arc<[u8]> {
    let _span = tracing::info_span!("gamedata").entered();
    let world = world(db);
    let cooked = cooked(db);
    let solid = (cooked.iter()).map(|&map| (&**map.id(db), &*props(db, map).solid));
    let maps = by_index(db)
        .iter()
        .map(|&map| (&**map.id(db), &**map_json(db, map)));
    let tilesets = world
        .tilesets(db)
        .values()
        .map(|&it| (&**it.id(db), &**tileset_json(db, it)));
    let data = GameData {
        cooked_maps: &cooked.iter().map(|map| &**map.id(db)).collect::<Vec<_>>(),
        maps: &maps.collect::<Vec<_>>(),
        tilesets: &tilesets.collect::<Vec<_>>(),
        game: world.game(db),
        flat: flat_pages(db),
        map_palettes: &world.colors(db).map_palettes,
        solid: &solid.filter(|(_, cells)| !cells.is_empty()).collect(),
    };
    json::gamedata(&data).into_bytes().into()
}

#[salsa::tracked]
fn map_json<'db>(db: &'db dyn Db, map: TrackedMap<'db>) -> String {
    let mut record = json::map_json(map.map(db));
    if let Some(members) = map.members(db) {
        record.insert_str(record.len() - 1, &format!(",{members}"));
    }
    record
}

#[salsa::tracked]
fn tileset_json<'db>(db: &'db dyn Db, input: TrackedTileset<'db>) -> String {
    let tileset = input.tileset(db);
    json::tileset_json(tileset, &ground_heights(tileset, input.shapes(db)))
}
