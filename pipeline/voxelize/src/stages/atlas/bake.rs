//! The pages of ground bakes.

use vxcook_model::{Bitmap, TILE_SIDE};

use super::page::filled;
use crate::geometry::Texel;
use crate::stages::measure::ChunkPlan;
use crate::stages::mesh::{BakedFloor, MIN_BAKE_SAVING};

/// The bake page of a chunk whose plan alone shows that it will have one.
#[doc(hidden)]
pub fn sure_bake(plan: &ChunkPlan, terrain_page: &[u8]) -> Option<Bitmap> {
    // Even if the chunk is grouped in quarters, one of them then saves enough.
    (BakedFloor::of(plan).saving() >= 4 * MIN_BAKE_SAVING).then(|| bake(plan, terrain_page))
}

/// Paints the bake page of a chunk that has a baked record.
///
/// `terrain_page` holds the first frame of the map's terrain page, row by row. The result's
/// pixels are its texels.
pub fn bake(plan: &ChunkPlan, terrain_page: &[u8]) -> Bitmap {
    let ([columns, rows], tiles) = BakedFloor::of(plan).page();
    let width = columns * TILE_SIDE;
    let mut page = filled(width, rows * TILE_SIDE, 0);
    for (at, tile) in tiles.into_iter().enumerate() {
        let Some(tile) = tile else { continue };
        let [u, v] = Texel::new(tile, 0, 0).position().map(usize::from);
        let corner = (at / columns * width + at % columns) * TILE_SIDE;
        for row in 0..TILE_SIDE {
            let from = (v + row) * usize::from(Texel::SIDE) + u;
            if let Some(texels) = terrain_page.get(from..from + TILE_SIDE) {
                page.pixels[corner + row * width..][..TILE_SIDE].copy_from_slice(texels);
            }
        }
    }
    page
}
