//! The world as parts that change separately.
//!
//! Salsa compares each field with the one that it had, and keeps the old value if they are equal.
//! So a query that reads a map or a tileset runs again only when that one has changed.
#![allow(missing_docs, reason = "salsa makes constructors and getters")]

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use vxcook_model::painting::Painting;
use vxcook_model::shapes::Shapes;
use vxcook_model::{
    Art, ColoredTiles, Colors, Game, Map, PictureKind, Rgb, Sound, Tileset, VoxModel, World,
};

use super::base::imported;
use super::draft::Draft;
use super::inputs::Db;
use super::layers::layered;

/// The fields of a [`World`], and what its checks need besides.
#[salsa::tracked]
pub struct TrackedWorld<'db> {
    #[tracked]
    pub maps: BTreeMap<String, TrackedMap<'db>>,
    #[tracked]
    pub tilesets: BTreeMap<String, TrackedTileset<'db>>,
    #[tracked]
    pub art: Arc<Art>,
    #[tracked]
    pub colors: Arc<Colors>,
    /// Of the pictures that are in full colour.
    #[tracked]
    pub palettes: BTreeMap<(PictureKind, String), Vec<Rgb>>,
    #[tracked]
    pub sound: Option<Arc<Sound>>,
    #[tracked]
    pub game: Arc<Game>,
    /// Apart from `game`, which changes with every typed text.
    #[tracked]
    pub(super) sprites: BTreeSet<String>,
    #[tracked]
    pub(super) broken_maps: BTreeSet<String>,
    #[tracked]
    pub(super) broken_tilesets: BTreeSet<String>,
}

/// A map, known by its id.
#[salsa::tracked]
pub struct TrackedMap<'db> {
    pub id: String,
    #[tracked]
    pub map: Arc<Map>,
    #[tracked]
    #[returns(copy)]
    pub(super) known_tileset: Option<TrackedTileset<'db>>,
    /// As in [`vxcook_model::Origins::maps`].
    #[tracked]
    pub(super) files: Vec<PathBuf>,
    /// The map that its exits most likely lead back to, and how many warps that has.
    #[tracked]
    pub(super) outside: Option<(String, usize)>,
    /// Its art, if it is not made of its tileset's blocks.
    #[tracked]
    pub painting: Option<Arc<Painting>>,
    /// Further members of its record in the game data, as JSON.
    #[tracked]
    pub members: Option<Arc<str>>,
    /// The `.vox` files that its props name.
    #[tracked]
    pub models: BTreeMap<String, Arc<VoxModel>>,
}

/// A tileset, known by its id.
#[salsa::tracked]
pub struct TrackedTileset<'db> {
    pub id: String,
    #[tracked]
    pub tileset: Arc<Tileset>,
    #[tracked]
    pub shapes: Arc<Shapes>,
    #[tracked]
    pub colored: Option<Arc<ColoredTiles>>,
}

/// The project's world. It is sound only if a load finds no error.
#[salsa::tracked(returns(copy))]
pub fn world(db: &dyn Db) -> TrackedWorld<'_> {
    let draft = layered(db);
    track(db, &draft.world, draft)
}

/// The cartridge's world, with nothing laid over it.
#[salsa::tracked(returns(copy))]
pub(super) fn cartridge_world(db: &dyn Db) -> Option<TrackedWorld<'_>> {
    Some(track(db, &imported(db)?.cartridge.world, &Draft::default()))
}

fn track<'db>(db: &'db dyn Db, world: &World, draft: &Draft) -> TrackedWorld<'db> {
    let mut tilesets = BTreeMap::new();
    for (id, tileset) in &world.tilesets {
        let shapes = world.shapes.get(id).cloned().unwrap_or_default();
        let tracked = TrackedTileset::new(
            db,
            id.clone(),
            Arc::clone(tileset),
            shapes,
            draft.extras.colored.get(id).cloned(),
        );
        tilesets.insert(id.clone(), tracked);
    }
    let outsides = outsides(world);
    let maps = world.maps.iter().map(|(id, map)| {
        let tileset = tilesets.get(&map.tileset).copied();
        let files = draft.origins.maps.get(id).cloned().unwrap_or_default();
        let outside = (outsides.get(&**id)).map(|map| (map.id.clone(), map.warps.len()));
        let (painting, members) = (
            draft.extras.paintings.get(id).cloned(),
            draft.extras.members.get(id).cloned(),
        );
        let models = draft.extras.models.get(id).cloned().unwrap_or_default();
        let tracked = TrackedMap::new(
            db,
            id.clone(),
            Arc::clone(map),
            tileset,
            files,
            outside,
            painting,
            members,
            models,
        );
        (id.clone(), tracked)
    });
    TrackedWorld::new(
        db,
        maps.collect(),
        tilesets,
        Arc::clone(&world.art),
        Arc::clone(&world.colors),
        draft.extras.palettes.clone(),
        world.sound.clone(),
        Arc::clone(&world.game),
        world.game.sprite_sheets.keys().cloned().collect(),
        draft.broken_maps.clone(),
        draft.broken_tilesets.clone(),
    )
}

/// By map, the outdoor map with the most warps among those that have one into it.
fn outsides<'a>(world: &'a World) -> BTreeMap<&'a str, &'a Map> {
    let is_outdoor = |map: &&Map| {
        let tileset = || Some(world.tilesets.get(&map.tileset)?.outdoor);
        map.outdoor.or_else(tileset) == Some(true)
    };
    let maps = world.maps.values().map(|map| &**map);
    let mut outdoor: Vec<&Map> = maps.filter(is_outdoor).collect();
    outdoor.sort_by_key(|map| map.warps.len());
    let entrances = |map: &'a Map| map.warps.iter().map(move |warp| (&*warp.dest_map, map));
    outdoor.into_iter().flat_map(entrances).collect()
}

impl<'db> TrackedWorld<'db> {
    pub(super) fn to_world(self, db: &'db dyn Db) -> World {
        let (maps, tilesets) = (self.maps(db).iter(), self.tilesets(db).iter());
        let shapes = (tilesets.clone()).map(|(id, it)| (id.clone(), it.shapes(db).clone()));
        World {
            maps: (maps.map(|(id, it)| (id.clone(), it.map(db).clone()))).collect(),
            tilesets: (tilesets.map(|(id, it)| (id.clone(), it.tileset(db).clone()))).collect(),
            shapes: shapes.collect(),
            art: self.art(db).clone(),
            colors: self.colors(db).clone(),
            sound: self.sound(db).clone(),
            game: self.game(db).clone(),
        }
    }
}

impl<'db> TrackedMap<'db> {
    /// Its tileset.
    ///
    /// # Panics
    /// If the world is not sound.
    pub fn tileset(self, db: &'db dyn Db) -> TrackedTileset<'db> {
        self.known_tileset(db).expect("the world is sound")
    }
}
