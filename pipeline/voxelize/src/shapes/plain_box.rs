//! Boxes that wear tiles as they are drawn: a door on a wall, or a block of a ring.

use serde::Serialize;
use vxcook_spec::TILE_PX;

use crate::geometry::{Drawing, Face, Facing, Grid, Lighting, Paint};

/// A box with its origin at its least corner.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(crate) enum PlainBox {
    /// The drawing lies on top, and each tile repeats down its sides. With no height there is only the top.
    Block { drawing: Drawing, height: i32 },
    /// The drawing stands upright, along the x axis or else the z axis.
    Door { drawing: Drawing, along_x: bool },
}

impl PlainBox {
    /// A door's thickness.
    pub const DOOR_PX: i32 = 4;

    pub fn faces(&self) -> Vec<Face> {
        match self {
            Self::Block { drawing, height } => block(drawing, *height),
            Self::Door { drawing, along_x } => door(drawing, *along_x),
        }
    }
}

fn block(drawing: &Drawing, height: i32) -> Vec<Face> {
    let bounds = [
        0..drawing.width(),
        (height - 1).min(0)..height,
        0..drawing.height(),
    ];
    let mut grid = Grid::new(bounds.clone());
    grid.fill(bounds, drawing.paint(0, 0));
    let lighting = Lighting {
        ground_contact: height > 0,
        ..Lighting::TERRAIN
    };
    grid.faces_with(&lighting, |[x, y, z], facing, _| {
        let row = z - z % TILE_PX + (-1 - y).rem_euclid(TILE_PX);
        match facing {
            Facing::Up => drawing.paint(x, z),
            Facing::South | Facing::North if height > 0 => drawing.paint(x, row),
            Facing::East | Facing::West if height > 0 => {
                drawing.paint(x - x % TILE_PX + z % TILE_PX, row)
            }
            _ => Paint::AIR,
        }
    })
}

fn door(drawing: &Drawing, along_x: bool) -> Vec<Face> {
    let (width, height) = (drawing.width(), drawing.height());
    let extent = |columns: std::ops::Range<i32>, rows| match along_x {
        true => [columns, rows, 0..PlainBox::DOOR_PX],
        false => [0..PlainBox::DOOR_PX, rows, columns],
    };
    let mut grid = Grid::new(extent(0..width, 0..height));
    for (column, y) in (0..height).flat_map(|y| (0..width).map(move |column| (column, y))) {
        let paint = drawing.paint(column, height - 1 - y);
        grid.fill(extent(column..column + 1, y..y + 1), paint);
    }
    grid.resting_faces(&Lighting::DRAWN, |_, _, paint| paint)
}
