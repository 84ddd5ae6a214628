//! The pages of ground bakes.

use vxcook_model::{Bitmap, TILE_SIDE};

use super::page::filled;
use crate::geometry::Texel;
use crate::stages::measure::ChunkPlan;
use crate::stages::mesh::BakedFloor;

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
