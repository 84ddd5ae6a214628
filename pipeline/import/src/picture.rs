//! Compressed battle pictures.
//!
//! A picture is at most 15 tiles wide, so a row of a bit plane fits one integer, with its
//! leftmost pixel in the top bit. Undoing the delta coding and cutting out the background then
//! take a few operations for a whole row.

use crate::error::{Result, ensure};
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
    let mut rows = vec![[0; size_of::<Row>()]; height];
    let (mut x, mut y) = (0, 0);
    let mut literal = bits.read(1)? == 1;
    while x < width {
        if literal {
            let (byte, shift) = (x / 8, 6 - x % 8);
            for row in &mut rows[y..] {
                let pair = bits.read(2)? as u8;
                if pair == 0 {
                    literal = false;
                    break;
                }
                row[byte] |= pair << shift;
                y += 1;
            }
        } else {
            y += bits.run_length()?;
            literal = true;
        }
        if y >= height {
            x += y / height * 2;
            y %= height;
        }
    }
    Ok(rows.into_iter().map(Row::from_be_bytes).collect())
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
    let mut pixels = vec![0; width * low.len()];
    let planes = low.iter().zip(high).zip(background(&white, width));
    for (row, ((low, high), clear)) in pixels.chunks_exact_mut(width).zip(planes) {
        let (low, high, clear) = (low.to_be_bytes(), high.to_be_bytes(), clear.to_be_bytes());
        for (tile, strip) in row.as_chunks_mut().0.iter_mut().enumerate() {
            let shades = spread(low[tile]) | spread(high[tile]) << 1;
            *strip = (shades | (spread(clear[tile]) * u64::from(Image::CLEAR))).to_le_bytes();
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
    /// The next `count` bits, at the top.
    buffer: u64,
    count: u32,
}

impl Bits<'_> {
    const MAX_RUN_BITS: u32 = 16;

    /// From 1 to 32 bits.
    #[inline(always)]
    fn read(&mut self, count: u32) -> Result<usize> {
        if self.count < count {
            self.refill();
            ensure!(
                self.count >= count,
                "the picture runs past the end of its bank"
            );
        }
        let value = self.buffer >> (u64::BITS - count);
        self.buffer <<= count;
        self.count -= count;
        Ok(value as usize)
    }

    #[inline(always)]
    fn refill(&mut self) {
        while let (..=56, [byte, rest @ ..]) = (self.count, self.bytes) {
            self.buffer |= u64::from(*byte) << (56 - self.count);
            self.count += 8;
            self.bytes = rest;
        }
    }

    /// A count of bits in unary, then that many bits.
    #[inline(always)]
    fn run_length(&mut self) -> Result<usize> {
        if self.count < Self::MAX_RUN_BITS {
            self.refill();
        }
        let count = self.buffer.leading_ones() + 1;
        ensure!(
            count <= Self::MAX_RUN_BITS,
            "the picture has an impossible run"
        );
        let mask = (1 << count) - 1;
        Ok(mask + (self.read(2 * count)? & mask))
    }
}
