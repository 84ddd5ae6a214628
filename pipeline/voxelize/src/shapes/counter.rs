//! Counters: a top seen from above, over a front seen from the south.

use serde::Serialize;
use vxcook_spec::TILE_PX;

use crate::geometry::{BLACK, Drawing, Face, Facing, Grid, Lighting, Mask, Paint};

/// A counter as deep as its whole drawing, with its origin under the top-left corner.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Counter {
    pub drawing: Drawing,
    /// The pixels that are the counter's own art. The others borrow the floor's, and are painted over.
    pub own: Mask,
    /// Also how many of the drawing's last rows are its front.
    pub height: i32,
}

impl Counter {
    pub fn faces(&self) -> Vec<Face> {
        let (width, depth) = (self.own.width, self.own.height);
        let top_rows = depth - self.height;
        let plain = self.plain(if top_rows > 0 { top_rows } else { depth });
        let paint = |x, row| match self.own.get(x, row) {
            true => self.drawing.paint(x, row),
            false => plain,
        };
        // Standing the front up leaves the top short, and its last tile stretches to make that up.
        let kept = (top_rows - TILE_PX).max(0);
        let top_row = |z: i32| match z - kept {
            ..0 => z,
            beyond => kept + beyond * (top_rows - kept) / (depth - kept),
        };
        let grid = Grid::from_fn([0..width, 0..self.height, 0..depth], |_| plain);
        grid.resting_faces(&Lighting::DRAWN, |[x, y, z], facing, _| match facing {
            Facing::Up if top_rows == 0 => plain,
            Facing::Up => paint(x, top_row(z)),
            Facing::East | Facing::West => paint(x - x % TILE_PX + z % TILE_PX, depth - 1 - y),
            _ => paint(x, depth - 1 - y),
        })
    }

    /// A pixel of the commonest shade in the first rows, outlines aside.
    fn plain(&self, rows: i32) -> Paint {
        let mut by_shade = [(0, self.drawing.paint(0, 0)); BLACK as usize];
        for (x, y) in self.own.pixels().take_while(|&(_, y)| y < rows) {
            let paint = self.drawing.paint(x, y);
            if let Some((count, first)) = by_shade.get_mut(usize::from(paint.shade())) {
                *first = if *count == 0 { paint } else { *first };
                *count += 1;
            }
        }
        let commonest = by_shade.into_iter().max_by_key(|&(count, _)| count);
        commonest.map_or(Paint::AIR, |(_, paint)| paint)
    }
}
