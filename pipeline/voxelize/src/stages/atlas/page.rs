//! A page, and drawing tiles on one.

use vxcook_model::{Bitmap, TILE_SIDE, Tile, Tileset};
use vxcook_spec::pak::{PageKind, swizzle};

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

pub(super) fn filled(width: usize, height: usize, texel: u8) -> Bitmap {
    Bitmap {
        width: width as u16,
        height: height as u16,
        pixels: vec![texel; width * height],
    }
}

/// Draws a tile into its place on a sheet that is [`SHEET_WIDTH`] wide.
pub(super) fn draw_tile(sheet: &mut Bitmap, id: usize, tile: &Tile) {
    let x = id % Tileset::SHEET_COLUMNS * TILE_SIDE;
    let y = id / Tileset::SHEET_COLUMNS * TILE_SIDE;
    for (line, row) in sheet.pixels.chunks_exact_mut(SHEET_WIDTH).skip(y).zip(tile) {
        line[x..x + TILE_SIDE].copy_from_slice(row);
    }
}
