//! Compressed battle pictures.
//!
//! A picture is at most 15 tiles wide, so a row of a bit plane fits one integer, with its
//! leftmost pixel in the top bit. Undoing the delta coding and cutting out the background then
//! take a few operations for a whole row.

use crate::error::{Error, Result, ensure};
use crate::graphics::{Image, spread};

type Row = u128;

const LEFTMOST: Row = 1 << (Row::BITS - 1);

/// Decompresses a picture and makes the white around it transparent.
pub(crate) fn decode(compressed: &[u8]) -> Result<Image> {
    let mut bits = Bits {
        bytes: compressed,
        buffer: 0,
        count: 0,
    };
    let (width, height) = (bits.read(4)? * 8, bits.read(4)? * 8);
    ensure!(width > 0 && height > 0, "the picture is empty");
    let high_plane_first = bits.read(1)? == 1;
    let mut first = read_plane(&mut bits, width, height)?;
    let second_is_difference = bits.read(1)? == 1;
    let second_is_delta_coded = !second_is_difference || bits.read(1)? == 1;
    let mut second = read_plane(&mut bits, width, height)?;

    for (first, second) in first.iter_mut().zip(&mut second) {
        *first = accumulate(*first);
        if second_is_delta_coded {
            *second = accumulate(*second);
        }
        if second_is_difference {
            *second ^= *first;
        }
    }
    let (low, high) = if high_plane_first {
        (second, first)
    } else {
        (first, second)
    };
    Ok(paint(&low, &high, width))
}

/// A plane is pairs of pixels, down each two-pixel column: runs of blank pairs take turns with
/// literal pairs, which a blank pair ends.
fn read_plane(bits: &mut Bits, width: usize, height: usize) -> Result<Vec<Row>> {
    let mut rows = vec![0; height];
    let (mut x, mut y) = (0, 0);
    let mut literal = bits.read(1)? == 1;
    while x < width {
        if literal {
            let pair = bits.read(2)?;
            literal = pair != 0;
            rows[y] |= (pair as Row) << (Row::BITS as usize - 2 - x);
            y += usize::from(literal);
        } else {
            y += bits.run_length()?;
            literal = true;
        }
        if y >= height {
            x += y / height * 2;
            y %= height;
        }
    }
    Ok(rows)
}

/// Each stored bit says whether the pixel differs from the one to its left.
fn accumulate(changes: Row) -> Row {
    [1, 2, 4, 8, 16, 32, 64]
        .iter()
        .fold(changes, |row, shift| row ^ row >> shift)
}

fn paint(low: &[Row], high: &[Row], width: usize) -> Image {
    let inside = !(Row::MAX >> width);
    let white: Vec<Row> = low
        .iter()
        .zip(high)
        .map(|(low, high)| !(low | high) & inside)
        .collect();
    let mut pixels = Vec::with_capacity(width * low.len());
    for ((low, high), clear) in low.iter().zip(high).zip(background(&white, width)) {
        let [low, high, clear] = [*low, *high, clear].map(Row::to_be_bytes);
        for tile in 0..width / 8 {
            let shades = spread(low[tile]) | spread(high[tile]) << 1;
            pixels.extend((shades | (spread(clear[tile]) * u64::from(Image::CLEAR))).to_le_bytes());
        }
    }
    Image {
        width: width as u16,
        height: low.len() as u16,
        pixels,
    }
}

/// The white that reaches the edge. Enclosed white, such as an eye, is part of the drawing.
fn background(white: &[Row], width: usize) -> Vec<Row> {
    let sides = LEFTMOST | LEFTMOST >> (width - 1);
    // One extra row above and below stands for the outside.
    let mut reached = vec![0; white.len() + 2];
    reached[0] = Row::MAX;
    reached[white.len() + 1] = Row::MAX;
    let mut growing = true;
    while std::mem::take(&mut growing) {
        for y in (0..white.len()).chain((0..white.len()).rev()) {
            let mut row = (reached[y] | reached[y + 1] | reached[y + 2] | sides) & white[y];
            while row != reached[y + 1] {
                reached[y + 1] = row;
                row = (row | row << 1 | row >> 1) & white[y];
                growing = true;
            }
        }
    }
    reached[1..=white.len()].to_vec()
}

/// A stream of bits, most significant first.
struct Bits<'a> {
    bytes: &'a [u8],
    buffer: usize,
    count: u32,
}

impl Bits<'_> {
    const MAX_RUN_BITS: u32 = 16;

    fn read(&mut self, count: u32) -> Result<usize> {
        while self.count < count {
            let Some((&byte, rest)) = self.bytes.split_first() else {
                return Err(Error::manifest("the picture runs past the end of its bank"));
            };
            self.bytes = rest;
            self.buffer = self.buffer << 8 | usize::from(byte);
            self.count += 8;
        }
        self.count -= count;
        Ok(self.buffer >> self.count & ((1 << count) - 1))
    }

    /// A count of bits in unary, then that many bits.
    fn run_length(&mut self) -> Result<usize> {
        for count in 1..=Self::MAX_RUN_BITS {
            if self.read(1)? == 0 {
                return Ok((1 << count) - 1 + self.read(count)?);
            }
        }
        Err(Error::manifest("the picture has an impossible run"))
    }
}
