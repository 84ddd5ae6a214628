//! Voxels that are given one by one.

use serde::Serialize;

use super::model::Model;
use crate::geometry::{Grid, Lighting, Paint};

/// A block of plain-coloured voxels.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Voxels {
    /// Voxels towards the east, upwards and towards the south.
    pub size: [u16; 3],
    /// Where the least corner lies, in pixels from the model's origin.
    pub origin: [i16; 3],
    /// A voxel's edge in pixels.
    pub scale: u8,
    /// Red, green and blue.
    pub palette: Vec<[u8; 3]>,
    /// At `(y * size[2] + z) * size[0] + x`: 0 for air, or a palette entry counted from 1.
    pub cells: Vec<u8>,
}

impl Voxels {
    pub(super) fn build(&self) -> Model {
        let [width, height, depth] = self.size.map(i32::from);
        let mut grid = Grid::new([0..width, 0..height, 0..depth]).scaled(self.scale);
        let places = (0..height)
            .flat_map(|y| (0..depth).flat_map(move |z| (0..width).map(move |x| [x, y, z])));
        for (place, &cell) in places.zip(&self.cells) {
            if let Some(&rgb) = self.palette.get(usize::from(cell).wrapping_sub(1)) {
                grid.set(place, Paint::color(rgb));
            }
        }
        let lighting = Lighting {
            ground_contact: self.origin[1] == 0,
            ..Lighting::TERRAIN
        };
        let faces = grid.faces(&lighting).into_iter();
        Model {
            terrain: faces.map(|face| face.moved(self.origin)).collect(),
            ..Model::default()
        }
    }
}
