//! Texels are stored in blocks, 16 wide and 8 high, which the PSP samples fastest.

use alloc::vec;
use alloc::vec::Vec;

use super::{SWIZZLE_HEIGHT, SWIZZLE_WIDTH};

/// A picture's rows, one byte a texel, rearranged into blocks and padded with zeros.
///
/// # Panics
/// If `rows` is not `width * height` long.
pub fn swizzle(width: usize, height: usize, rows: &[u8]) -> Vec<u8> {
    assert_eq!(rows.len(), width * height, "the picture has the wrong size");
    let mut blocks = vec![0; swizzled_len(width, height)];
    for (in_rows, in_blocks, len) in runs(width, height) {
        blocks[in_blocks..][..len].copy_from_slice(&rows[in_rows..][..len]);
    }
    blocks
}

/// The rows of a swizzled picture, unless `blocks` is too short for it.
pub fn unswizzle(width: usize, height: usize, blocks: &[u8]) -> Option<Vec<u8>> {
    let blocks = blocks.get(..swizzled_len(width, height))?;
    let mut rows = vec![0; width * height];
    for (in_rows, in_blocks, len) in runs(width, height) {
        rows[in_rows..][..len].copy_from_slice(&blocks[in_blocks..][..len]);
    }
    Some(rows)
}

/// The bytes in one swizzled frame.
pub const fn swizzled_len(width: usize, height: usize) -> usize {
    let width = width.next_multiple_of(SWIZZLE_WIDTH);
    width.saturating_mul(height.next_multiple_of(SWIZZLE_HEIGHT))
}

/// Where the texel at `x`, `y` is in a swizzled frame.
#[inline(always)]
pub const fn swizzled_offset(width: usize, x: usize, y: usize) -> usize {
    let block = y / SWIZZLE_HEIGHT * width.div_ceil(SWIZZLE_WIDTH) + x / SWIZZLE_WIDTH;
    (block * SWIZZLE_HEIGHT + y % SWIZZLE_HEIGHT) * SWIZZLE_WIDTH + x % SWIZZLE_WIDTH
}

/// Each stretch of texels that stays together: its two places and its length.
fn runs(width: usize, height: usize) -> impl Iterator<Item = (usize, usize, usize)> {
    (0..height).flat_map(move |y| {
        (0..width).step_by(SWIZZLE_WIDTH).map(move |x| {
            (
                y * width + x,
                swizzled_offset(width, x, y),
                SWIZZLE_WIDTH.min(width - x),
            )
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_are_padded_and_reversible() {
        let rows: Vec<u8> = (1..=20 * 9).collect();
        let blocks = swizzle(20, 9, &rows);
        assert_eq!(blocks.len(), 32 * 16);
        assert_eq!(blocks[16], rows[20]);
        assert_eq!(blocks[128..133], [17, 18, 19, 20, 0]);
        assert_eq!(blocks[256], rows[8 * 20]);
        assert_eq!(unswizzle(20, 9, &blocks), Some(rows));
        assert_eq!(unswizzle(20, 9, &blocks[1..]), None);
    }
}
