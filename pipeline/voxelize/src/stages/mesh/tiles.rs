//! Sets of a chunk's tiles.

use std::array::from_fn;

use vxcook_spec::CHUNK_TILES;

use crate::geometry::Rect;

/// A bit for each tile, row by row.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tiles(pub [u16; CHUNK_TILES as usize]);

impl Tiles {
    pub const CHUNK: Rect = Rect {
        x: 0,
        y: 0,
        width: CHUNK_TILES,
        height: CHUNK_TILES,
    };

    #[inline]
    pub fn from_fn(holds: impl Fn(i32, i32) -> bool) -> Self {
        let row = |y| (0..CHUNK_TILES).fold(0, |bits, x| bits | u16::from(holds(x, y)) << x);
        Self(from_fn(|y| row(y as i32)))
    }

    /// Those within a rectangle, or else those outside it.
    #[inline]
    #[must_use]
    pub fn part(self, rect: Rect, is_within: bool) -> Self {
        let rect = rect.intersection(Self::CHUNK);
        let columns = (((1_u32 << rect.width) - 1) << rect.x.min(CHUNK_TILES)) as u16;
        Self(from_fn(|y| {
            let within = columns * u16::from((rect.y..rect.bottom()).contains(&(y as i32)));
            self.0[y] & if is_within { within } else { !within }
        }))
    }

    /// Those that `row` has too. It is asked only for rows that have any.
    #[inline]
    #[must_use]
    pub fn filter(self, row: impl Fn(i32) -> u16) -> Self {
        Self(from_fn(|y| match self.0[y] {
            0 => 0,
            bits => bits & row(y as i32),
        }))
    }

    #[inline]
    pub fn contains(&self, x: i32, y: i32) -> bool {
        self.0[y as usize] >> x & 1 != 0
    }

    pub fn count(&self) -> usize {
        self.0.iter().map(|row| row.count_ones() as usize).sum()
    }

    /// Visits them in reading order.
    #[inline]
    pub fn each(&self, mut visit: impl FnMut(i32, i32)) {
        for (y, mut row) in (0..).zip(self.0) {
            while row != 0 {
                visit(row.trailing_zeros() as i32, y);
                row &= row - 1;
            }
        }
    }
}
