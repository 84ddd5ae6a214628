//! Stage 4: pictures become swizzled pages of palette indices.

mod bake;
mod flat;
mod page;
mod painted;

use vxcook_model::{Bitmap, TILE_SIDE, Tileset};
use vxcook_spec::{SWATCH_TEXEL, animation};

#[doc(hidden)]
pub use bake::{bake, sure_bake};
pub use flat::{FlatPages, flat_pages};
pub use page::Page;
pub(crate) use page::SHEET_WIDTH;
use page::{draw_tile, filled};
pub(crate) use painted::painted_page;

/// A tileset's sheet at each step of its animation, or once if nothing in it moves.
///
/// Below the sheet lies a row of white tiles, which props with vertex colours sample so that
/// the day tint reaches them too.
pub fn terrain_frames(tileset: &Tileset) -> Vec<Bitmap> {
    let rows = tileset.tiles.len().div_ceil(Tileset::SHEET_COLUMNS) + 1;
    let mut still = filled(SHEET_WIDTH, rows * TILE_SIDE, SWATCH_TEXEL);
    for (id, tile) in tileset.tiles.iter().enumerate() {
        draw_tile(&mut still, id, tile);
    }
    let moving =
        || (tileset.animations.iter()).filter(|it| usize::from(it.tile) < tileset.tiles.len());
    if moving().next().is_none() {
        return vec![still];
    }
    (0..animation::FRAMES)
        .map(|step| {
            let mut frame = still.clone();
            for animation in moving() {
                draw_tile(&mut frame, animation.tile.into(), &animation.frames[step]);
            }
            frame
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use vxcook_model::TileAnimation;

    use super::*;

    #[test]
    fn only_animated_tiles_differ_between_frames() {
        let mut tileset = Tileset {
            tiles: vec![[[1; 8]; 8]; 32],
            ..Tileset::default()
        };
        assert_eq!(terrain_frames(&tileset).len(), 1);

        tileset.tiles[17] = [[3, 0, 0, 0, 0, 0, 0, 0]; 8];
        tileset.animations = vec![TileAnimation::ripple(17, &tileset.tiles[17])];
        let frames = terrain_frames(&tileset);
        let dark_column = |frame: &Bitmap| {
            frame
                .rows()
                .nth(8)
                .unwrap()
                .iter()
                .position(|&texel| texel == 3)
        };
        let columns: Vec<_> = frames
            .iter()
            .map(|frame| dark_column(frame).unwrap())
            .collect();
        assert_eq!(columns, [9, 10, 11, 10, 9, 8, 15, 8]);
        assert!(
            frames
                .iter()
                .all(|frame| frame.pixels[..8 * 128] == [1; 8 * 128])
        );
        assert_eq!(frames[0].pixels[16 * 128..], [SWATCH_TEXEL; 8 * 128]);
    }
}
