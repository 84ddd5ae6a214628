//! Tile graphics.

use crate::cursor::Cursor;
use crate::error::{Result, ensure};

/// A picture in Game Boy shades.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    /// Pixels in a row.
    pub width: u16,
    /// Rows.
    pub height: u16,
    /// Row by row: a shade from 0 (lightest) to 3, or [`Image::CLEAR`].
    pub pixels: Vec<u8>,
}

/// Images with their keys in `gfx.json`.
pub(crate) type Images = Vec<(String, Image)>;

/// Bytes in a tile of two bit planes.
pub(crate) const TILE_BYTES: usize = 16;

const MAX_SIDE: u16 = 512;

impl Image {
    /// A transparent pixel.
    pub const CLEAR: u8 = 0xff;

    /// Lays out tiles of two bit planes, row by row. Missing tiles are blank.
    pub(crate) fn from_tiles(tiles: &[u8], width: u16, height: u16) -> Result<Self> {
        let fits = |side: u16| side.is_multiple_of(8) && (8..=MAX_SIDE).contains(&side);
        ensure!(
            fits(width) && fits(height),
            "a sheet cannot be {width}x{height}: its sides are multiples of 8, up to {MAX_SIDE}"
        );
        let columns = usize::from(width / 8);
        let mut pixels = vec![0; usize::from(width) * usize::from(height)];
        for (index, strip) in pixels.as_chunks_mut::<8>().0.iter_mut().enumerate() {
            let (y, column) = (index / columns, index % columns);
            let start = (y / 8 * columns + column) * TILE_BYTES + y % 8 * 2;
            if let Some(&[low, high]) = tiles.get(start..start + 2) {
                *strip = (spread(low) | spread(high) << 1).to_le_bytes();
            }
        }
        Ok(Self {
            width,
            height,
            pixels,
        })
    }

    /// Reads tiles of two bit planes.
    pub(crate) fn read(mut at: Cursor, width: u16, height: u16) -> Result<Self> {
        Self::from_tiles(
            at.take(usize::from(width) * usize::from(height) / 4)?,
            width,
            height,
        )
    }

    /// Reads tiles of one bit plane: black on nothing.
    pub(crate) fn read_1bpp(mut at: Cursor, width: u16, height: u16) -> Result<Self> {
        let plane = at.take(usize::from(width) * usize::from(height) / 8)?;
        let doubled: Vec<u8> = plane.iter().flat_map(|&row| [row; 2]).collect();
        Ok(Self::from_tiles(&doubled, width, height)?.transparent())
    }

    /// Makes the lightest shade transparent, as it is in a sprite.
    pub(crate) fn transparent(self) -> Self {
        self.recolored(|shade| if shade == 0 { Self::CLEAR } else { shade })
    }

    pub(crate) fn recolored(mut self, change: impl Fn(u8) -> u8) -> Self {
        for pixel in &mut self.pixels {
            *pixel = change(*pixel);
        }
        self
    }
}

/// One byte for each bit, with the top bit in the lowest byte.
pub(crate) fn spread(bits: u8) -> u64 {
    u64::from(bits).wrapping_mul(0x8040_2010_0804_0201) >> 7 & 0x0101_0101_0101_0101
}
