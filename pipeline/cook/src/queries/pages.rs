//! Atlas and color. No mesh depends on either, so recolouring re-meshes nothing.

use std::sync::Arc;

use vxcook_model::{Bitmap, Digest};
use vxcook_spec::pak::{FIRST_SGB_PALETTE, PageKind};
use vxcook_voxelize::atlas::{self, FlatPages, Page};
use vxcook_voxelize::color::{self, Bindings, Groups};
use vxcook_world::db::{TrackedMap, TrackedTileset, world};

use super::painted::{flat_painting, own_pages};
use super::selected::cooked;
use crate::database::Db;

/// A tileset's page under one assignment of colour groups.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct TerrainPage {
    pub page: Page,
    /// The first frame, not swizzled, which the ground bake samples.
    pub still: Bitmap,
    pub still_digest: Digest,
}

#[salsa::tracked]
pub(crate) fn terrain_page_of<'db>(db: &'db dyn Db, map: TrackedMap<'db>) -> Arc<TerrainPage> {
    Arc::clone(terrain_page(db, coloring(db, map)))
}

#[salsa::tracked(returns(copy))]
pub(super) fn coloring<'db>(db: &'db dyn Db, map: TrackedMap<'db>) -> Coloring<'db> {
    let tileset = map.tileset(db);
    let groups = color::tile_groups(world(db).colors(db), tileset.id(db), map.id(db));
    Coloring::new(
        db,
        tileset,
        groups.filter(|_| tileset.colored(db).is_none()),
    )
}

#[salsa::tracked]
fn terrain_frames<'db>(db: &'db dyn Db, tileset: TrackedTileset<'db>) -> Vec<Bitmap> {
    let _span = tracing::info_span!("atlas", tileset = tileset.id(db)).entered();
    let colored = tileset.colored(db).as_ref();
    atlas::terrain_frames(colored.map_or(tileset.tileset(db), |it| &it.tileset))
}

#[salsa::interned]
pub(crate) struct Coloring<'db> {
    #[returns(copy)]
    pub tileset: TrackedTileset<'db>,
    groups: Option<Groups>,
}

#[salsa::tracked]
pub(super) fn terrain_page<'db>(db: &'db dyn Db, coloring: Coloring<'db>) -> Arc<TerrainPage> {
    let tileset = coloring.tileset(db);
    let mut frames = terrain_frames(db, tileset).clone();
    let _span = tracing::info_span!("color", tileset = tileset.id(db)).entered();
    if let Some(groups) = coloring.groups(db) {
        frames
            .iter_mut()
            .for_each(|frame| color::paint(frame, groups));
    }
    let page = Page::new(PageKind::Terrain, &frames);
    let still = frames.swap_remove(0);
    let still_digest = Digest::of_bytes(&still.pixels);
    Arc::new(TerrainPage {
        page,
        still,
        still_digest,
    })
}

#[salsa::tracked]
pub(crate) fn flat_pages(db: &dyn Db) -> FlatPages {
    let _span = tracing::info_span!("atlas").entered();
    atlas::flat_pages(world(db).art(db))
}

#[salsa::tracked]
pub(crate) fn bindings(db: &dyn Db) -> Bindings {
    let maps: Vec<(&str, &str)> = (cooked(db).iter())
        .map(|map| (&**map.id(db), &**map.tileset(db).id(db)))
        .collect();
    let flat = flat_pages(db);
    let _span = tracing::info_span!("color").entered();
    let mut bindings = color::bind(world(db).colors(db), &maps, flat);
    bindings.color_pictures(world(db).art(db), world(db).palettes(db));
    for (place, &map) in cooked(db).iter().enumerate() {
        if let Some(colored) = map.tileset(db).colored(db) {
            bindings.color_map(place, &colored.palette);
        }
        own_pages(db, map)
            .into_iter()
            .for_each(|own| bindings.add_own(own));
    }
    bindings
}

/// The width and the pixels of a cooked map from straight above, as its pages and palettes have it.
pub(crate) fn flat_picture<'db>(db: &'db dyn Db, map: TrackedMap<'db>) -> (usize, Vec<[u8; 4]>) {
    flat_painting(db, map).unwrap_or_else(|| {
        let (bindings, source) = (bindings(db), map.map(db));
        let own = cooked(db)
            .iter()
            .position(|&it| it == map)
            .and_then(|place| bindings.maps[place]);
        let of_screen = world(db)
            .colors(db)
            .map_palettes
            .get(&source.id)
            .map(|at| FIRST_SGB_PALETTE + at);
        let palette = &bindings.palettes[own.or(of_screen).unwrap_or(0)];
        let pixels = color::flat_map(
            source,
            map.tileset(db).tileset(db),
            &terrain_page_of(db, map).still,
            palette,
        );
        (
            usize::from(source.width) * vxcook_spec::BLOCK_PX as usize,
            pixels,
        )
    })
}
