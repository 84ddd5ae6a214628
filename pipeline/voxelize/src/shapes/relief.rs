//! Reliefs: things drawn from above, which are cut out and raised where they lie.

use serde::Serialize;

use crate::geometry::{Drawing, Face, Grid, Lighting, Mask};

const LIGHTING: Lighting = Lighting {
    shades: [1.0, 0.55, 0.9, 0.62, 0.75, 0.75],
    ground_contact: true,
};

/// A relief, with its origin under the drawing's top-left corner.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Relief {
    pub drawing: Drawing,
    pub mask: Mask,
    pub height: i32,
}

impl Relief {
    pub fn faces(&self) -> Vec<Face> {
        let mut grid = Grid::new([0..self.mask.width, 0..self.height, 0..self.mask.height]);
        for (x, z) in self.mask.pixels() {
            let column = [x..x + 1, 0..self.height, z..z + 1];
            grid.fill(column, self.drawing.paint(x, z));
        }
        grid.resting_faces(&LIGHTING, |_, _, paint| paint)
    }
}
