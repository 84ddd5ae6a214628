//! Atlas and color. No mesh depends on either, so recolouring re-meshes nothing.

use std::sync::Arc;

use vxcook_model::{Bitmap, Digest};
use vxcook_spec::pak::PageKind;
use vxcook_voxelize::atlas::{self, FlatPages, Page};
use vxcook_voxelize::color::{self, Bindings, Groups};

use crate::database::Db;
use crate::inputs::{MapInput, TilesetInput, WorldInput};
use crate::report::{Stage, Subject};

/// A tileset's page under one assignment of colour groups.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct TerrainPage {
    pub page: Page,
    /// The first frame, not swizzled, which the ground bake samples.
    pub still: Bitmap,
    pub still_digest: Digest,
}

#[salsa::tracked]
pub(crate) fn terrain_page_of(db: &dyn Db, map: MapInput) -> Arc<TerrainPage> {
    let tileset = *map.tileset(db);
    let groups = color::tile_groups(WorldInput::get(db).colors(db), tileset.id(db), map.id(db));
    Arc::clone(terrain_page(db, tileset, groups))
}

#[salsa::tracked]
fn terrain_frames(db: &dyn Db, tileset: TilesetInput) -> Vec<Bitmap> {
    let _span = tracing::info_span!("atlas", tileset = tileset.id(db)).entered();
    db.shared()
        .journal
        .ran(Stage::Atlas, Subject::Tileset(tileset.id(db).clone()));
    atlas::terrain_frames(tileset.tileset(db))
}

#[salsa::tracked]
fn terrain_page(db: &dyn Db, tileset: TilesetInput, groups: Option<Groups>) -> Arc<TerrainPage> {
    let mut frames = terrain_frames(db, tileset).clone();
    let _span = tracing::info_span!("color", tileset = tileset.id(db)).entered();
    if let Some(groups) = &groups {
        frames
            .iter_mut()
            .for_each(|frame| color::paint(frame, groups));
    }
    let page = Page::new(PageKind::Terrain, &frames);
    let still = frames.swap_remove(0);
    let still_digest = Digest::of_bytes(&still.pixels);
    db.shared().journal.ran(
        Stage::Color,
        Subject::TerrainPage(tileset.id(db).clone(), still_digest),
    );
    Arc::new(TerrainPage {
        page,
        still,
        still_digest,
    })
}

#[salsa::tracked]
pub(crate) fn flat_pages(db: &dyn Db) -> FlatPages {
    let _span = tracing::info_span!("atlas").entered();
    db.shared().journal.ran(Stage::Atlas, Subject::FlatArt);
    atlas::flat_pages(WorldInput::get(db).art(db))
}

#[salsa::tracked]
pub(super) fn bindings(db: &dyn Db) -> Bindings {
    let world = WorldInput::get(db);
    let maps: Vec<(&str, &str)> = (world.cooked(db).iter())
        .map(|map| (&**map.id(db), &**map.tileset(db).id(db)))
        .collect();
    let flat = flat_pages(db);
    let _span = tracing::info_span!("color").entered();
    db.shared().journal.ran(Stage::Color, Subject::Palettes);
    color::bind(world.colors(db), &maps, flat)
}
