//! Things that share their tiles with furniture or a wall, and that a profile's mask lifts off.

use std::ops::Range;

use serde::Serialize;
use vxcook_model::shapes::{Figure, FlatPart, ThinRows};
use vxcook_spec::TILE_PX;

use crate::geometry::{Drawing, Face, Grid, Lighting, Mask, Rect};

/// The thickness of a thing that states none.
const CARD_DEPTH: u8 = 2;

/// Where a thing goes once it is lifted off.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Setting {
    /// On its feet, on the furniture that it was drawn into.
    Standing,
    /// In front of its wall, as high as it was drawn.
    Mounted,
}

/// A lifted thing, with its origin under the pattern's top-left corner.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Slab {
    drawing: Drawing,
    mask: Mask,
    /// The drawn row that lies lowest.
    feet: i32,
    /// From its back to its front.
    depth: Range<i32>,
    thin: Option<ThinRows>,
    flat: Option<FlatPart>,
    on_ground: bool,
}

impl Slab {
    pub fn new(figure: &Figure, drawing: Drawing, setting: Setting, on_ground: bool) -> Self {
        let (width, height) = (drawing.width(), drawing.height());
        let mask = Mask::from_fn(width, height, |x, y| {
            figure.mask.get((y * width + x) as usize) == Some(&true)
        });
        let depth = i32::from(figure.depth.unwrap_or(CARD_DEPTH).max(1));
        let lowest = mask.rows().next_back().unwrap_or(0);
        let row_front = (lowest / TILE_PX + 1) * TILE_PX;
        let (feet, front) = match (setting, figure.depth) {
            (Setting::Mounted, _) => (height - 1, height + depth),
            // A solid thing grows backwards, so that it never overhangs the aisle.
            (Setting::Standing, Some(_)) => (lowest, row_front),
            (Setting::Standing, None) => (lowest, row_front - (TILE_PX - depth) / 2),
        };
        Self {
            drawing,
            mask,
            feet,
            depth: front - depth..front,
            thin: figure.thin,
            flat: figure.flat,
            on_ground,
        }
    }

    pub fn faces(&self) -> Vec<Face> {
        let mut grid = Grid::new([0..self.mask.width, 0..self.feet + 1, self.depth.clone()]);
        let flat = self.flat.map_or_else(Rect::default, |part| {
            let [[left, right], [top, bottom]] =
                [part.columns, part.rows].map(|ends| ends.map(i32::from));
            Rect::new(left, top, right - left + 1, bottom - top + 1)
        });
        for (x, row) in self.mask.pixels().filter(|&(x, y)| !flat.contains(x, y)) {
            let y = self.feet - row;
            let column = [x..x + 1, y..y + 1, self.depth_of(row)];
            grid.fill(column, self.drawing.paint(x, row));
        }
        self.lay_flat(flat, &mut grid);
        let lighting = Lighting {
            ground_contact: self.on_ground,
            ..Lighting::DRAWN
        };
        grid.resting_faces(&lighting, |_, _, paint| paint)
    }

    fn depth_of(&self, row: i32) -> Range<i32> {
        match self.thin {
            Some(thin) if row < thin.rows.into() => {
                let depth = i32::from(thin.depth);
                let back = self.depth.start + (self.depth.len() as i32 - depth) / 2;
                back..back + depth
            }
            _ => self.depth.clone(),
        }
    }

    /// Spreads `part` over the whole depth, at the height of its last row.
    fn lay_flat(&self, part: Rect, grid: &mut Grid) {
        let (y, depth) = (self.feet - (part.bottom() - 1), self.depth.len() as i32);
        for (step, z) in (0..).zip(self.depth.clone()) {
            let row = part.y + (2 * step + 1) * part.height / (2 * depth);
            for x in (part.x..part.right()).filter(|&x| self.mask.get(x, row)) {
                grid.set([x, y.max(0), z], self.drawing.paint(x, row));
            }
        }
    }
}
