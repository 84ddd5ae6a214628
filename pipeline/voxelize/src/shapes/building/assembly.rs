//! The grid that furniture is put together in.

use std::ops::Range;

use super::cut_drawing::CutDrawing;
use crate::geometry::{Grid, Paint};

/// Furniture while it is put together.
pub(super) struct Assembly<'a> {
    pub grid: Grid,
    pub art: &'a CutDrawing,
    /// The plot's depth.
    pub depth: i32,
    /// The height at which parts stand.
    pub plane: i32,
}

impl Assembly<'_> {
    /// Paints a line of voxels from north to south. Air leaves what is there.
    pub fn line(&mut self, x: i32, y: i32, depths: Range<i32>, paint: Paint) {
        if !paint.is_air() {
            self.grid.fill([x..x + 1, y..y + 1, depths], paint);
        }
    }

    pub fn dot(&mut self, [x, y, z]: [i32; 3], paint: Paint) {
        self.line(x, y, z..z + 1, paint);
    }

    /// Draws a row of the drawing back through `depths` at the height `y`. Both ends show the row
    /// as drawn, except that the front is left off the columns for which `sunk` holds.
    pub fn extrude(
        &mut self,
        columns: &Range<i32>,
        row: i32,
        y: i32,
        depths: &Range<i32>,
        sunk: impl Fn(i32) -> bool,
    ) {
        let (back, front) = (depths.start, depths.end - 1);
        for x in columns.clone() {
            let paint = self.art.paint(x, row);
            self.line(x, y, back + 1..front, self.art.side(x, row, columns));
            self.dot([x, y, back], paint);
            if !sunk(x) {
                self.dot([x, y, front], paint);
            }
        }
    }
}
