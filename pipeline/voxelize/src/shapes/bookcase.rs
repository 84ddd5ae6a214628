//! Bookcases: drawings that are tall rather than deep, folded up onto one cell of floor.

use serde::Serialize;
use vxcook_spec::TILE_PX;

use super::pane::is_pane;
use crate::geometry::{BLACK, Drawing, EDGES, Face, Facing, Grid, Lighting, Mask, Paint, Pixel};

const LIGHTING: Lighting = Lighting {
    shades: [0.85, 0.5, 1.0, 0.68, 0.8, 0.8],
    ground_contact: true,
};

/// Bookcases side by side, with the origin at the north-west corner of their body.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(crate) struct Bookcase {
    pub drawing: Drawing,
    pub depth: i32,
    pub relief: bool,
}

impl Bookcase {
    pub fn faces(&self) -> Vec<Face> {
        let (width, height) = (self.drawing.width(), self.drawing.height());
        let front = Grid::from_fn([0..width, 0..height, 0..1], |[x, y, _]| {
            self.drawing.paint(x, height - 1 - y)
        });
        let bounds = [0..width, 0..height, 0..self.depth];
        let mut grid = Grid::from_fn(bounds, |[x, y, _]| front.get([x, y, 0]));
        for (x, y) in self.panes() {
            grid.set([x, height - 1 - y, self.depth - 1], Paint::AIR);
        }
        // The ends and the top are not drawn, so they are made from the nearest tile.
        let plainest = self.plainest_row();
        grid.resting_faces(&LIGHTING, |[x, y, z], facing, paint| {
            let (along, row) = (z % TILE_PX, height - 1 - y);
            match facing {
                Facing::Up if row == 0 => {
                    let from_front = z - (self.depth - TILE_PX);
                    self.drawing.paint(x, z.min(plainest).max(from_front))
                }
                Facing::West if x == 0 => self.drawing.paint(along, row),
                Facing::East if x == width - 1 => self.drawing.paint(x - along, row),
                _ => paint,
            }
        })
    }

    /// The row of the top tiles to repeat, so that they make one deep lid and not two.
    fn plainest_row(&self) -> i32 {
        let shade = |x, y| self.drawing.shade(x, y);
        let columns = || 0..self.drawing.width();
        let roughness = |&y: &i32| {
            let unlike =
                (0..TILE_PX).filter(|&other| columns().any(|x| shade(x, y) != shade(x, other)));
            let marks =
                columns().filter(|&x| shade(x, y) == BLACK || shade(x, y) != shade(x + 1, y));
            let is_outline = columns().all(|x| shade(x, y) == BLACK);
            (is_outline, unlike.count(), marks.count())
        };
        // Of equal rows the middle one wins, since those near the edges are trim.
        let rows = [4, 3, 5, 2, 6, 1, 7, 0].into_iter();
        rows.min_by_key(roughness).unwrap_or(0)
    }

    /// The pixels that sink: small areas that a black frame closes in.
    fn panes(&self) -> Vec<Pixel> {
        if !self.relief {
            return Vec::new();
        }
        let (width, height) = (self.drawing.width(), self.drawing.height());
        let light = Mask::from_fn(width, height, |x, y| self.drawing.shade(x, y) != BLACK);
        let framed = light.enclosed().components(&EDGES).into_iter();
        framed.filter(|area| is_pane(area)).flatten().collect()
    }
}
