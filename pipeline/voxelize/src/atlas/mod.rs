//! Stage 4: pictures become swizzled pages of palette indices.

mod flat;

use vxcook_model::{Bitmap, TILE_SIDE, Tile, Tileset};
use vxcook_spec::pak::{PageKind, swizzle};
use vxcook_spec::{SWATCH_TEXEL, animation};

pub use flat::{FlatPages, flat_pages};

/// The width of a terrain page and of the UI page.
pub(crate) const SHEET_WIDTH: usize = Tileset::SHEET_COLUMNS * TILE_SIDE;

/// One page of the pak.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Page {
    /// Texels in a row.
    pub width: u16,
    /// Rows.
    pub height: u16,
    /// What it is drawn on.
    pub kind: PageKind,
    /// How many animation frames `texels` holds.
    pub frames: u16,
    /// The swizzled frames, one after another.
    pub texels: Vec<u8>,
}

impl Page {
    /// Swizzles frames of one size.
    ///
    /// # Panics
    /// If there is no frame.
    pub fn new(kind: PageKind, frames: &[Bitmap]) -> Self {
        let Bitmap { width, height, .. } = frames[0];
        let swizzled = frames
            .iter()
            .map(|frame| swizzle(width.into(), height.into(), &frame.pixels));
        Self {
            width,
            height,
            kind,
            frames: frames.len() as u16,
            texels: swizzled.collect::<Vec<_>>().concat(),
        }
    }
}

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

fn filled(width: usize, height: usize, texel: u8) -> Bitmap {
    Bitmap {
        width: width as u16,
        height: height as u16,
        pixels: vec![texel; width * height],
    }
}

/// Draws a tile into its place on a sheet that is [`SHEET_WIDTH`] wide.
fn draw_tile(sheet: &mut Bitmap, id: usize, tile: &Tile) {
    let x = id % Tileset::SHEET_COLUMNS * TILE_SIDE;
    let y = id / Tileset::SHEET_COLUMNS * TILE_SIDE;
    for (line, row) in sheet.pixels.chunks_exact_mut(SHEET_WIDTH).skip(y).zip(tile) {
        line[x..x + TILE_SIDE].copy_from_slice(row);
    }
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
