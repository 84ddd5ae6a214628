//! Tall grass and flowers: a tile's drawing, cut out and stood up.

use std::cmp::Reverse;
use std::ops::Range;

use serde::Serialize;
use vxcook_model::{Tile, Tileset};
use vxcook_spec::mesh::GRASS_THICKNESS_PX;

use super::{Drawing, Face, Facing, Grid, Lighting, Paint};

/// Plants stand across the middle of their tile.
const MIDDLE: i32 = 4;

/// A cut-out of one tile.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Plant {
    drawing: Drawing,
    /// A bit for each pixel that stands, row by row.
    outline: u64,
    /// Where it stands within its tile, from north to south.
    depth: Range<i32>,
}

impl Plant {
    /// Every pixel but the lightest is a blade.
    pub(crate) fn grass(tileset: &Tileset, tile: u8) -> Self {
        let back = MIDDLE - GRASS_THICKNESS_PX / 2;
        Self {
            drawing: Drawing::new(tileset, 1, [tile]),
            outline: pixels_from(1, tileset.tile(tile)),
            depth: back..back + GRASS_THICKNESS_PX,
        }
    }

    /// The dark pixels and what they enclose, in any frame of the animation.
    pub(crate) fn flower(tileset: &Tileset, tile: u8) -> Self {
        let animations = tileset.animations.iter();
        let frames = animations.filter(|moving| moving.tile == tile);
        let frames = frames.flat_map(|moving| &moving.frames);
        let outlines = frames
            .chain([tileset.tile(tile)])
            .map(|art| filled(pixels_from(2, art)));
        Self {
            drawing: Drawing::new(tileset, 1, [tile]),
            outline: outlines.fold(0, |all, outline| all | outline),
            depth: MIDDLE..MIDDLE + 1,
        }
    }

    /// Its faces, those that show most first, since the psp rung draws only the first few.
    pub(super) fn faces(&self) -> Vec<Face> {
        let mut grid = Grid::new([0..8, 0..8, self.depth.clone()]);
        for bit in (0..64).filter(|bit| self.outline >> bit & 1 != 0) {
            let (x, row) = (bit % 8, bit / 8);
            let voxel = [x..x + 1, 7 - row..8 - row, self.depth.clone()];
            grid.fill(voxel, self.drawing.paint(x, row));
        }
        let mut faces = grid.faces_with(&Lighting::DRAWN, |[_, y, _], facing, paint| {
            let on_ground = y == 0 && facing == Facing::Down;
            if on_ground { Paint::AIR } else { paint }
        });
        faces.sort_by_key(|face| Reverse(prominence(face)));
        faces
    }
}

/// Roughly how much of the screen a face takes, seen from above and from the south.
fn prominence(face: &Face) -> i32 {
    let [from, _, to, _] = face.corners;
    let sides = (0..3).map(|axis| i32::from(from[axis].abs_diff(to[axis])).max(1));
    let weight = match face.facing {
        Facing::South => 8,
        Facing::Up => 6,
        Facing::East | Facing::West => 1,
        Facing::North | Facing::Down => 0,
    };
    sides.product::<i32>() * weight
}

/// A bit for each pixel that is at least as dark as `shade`.
fn pixels_from(shade: u8, art: &Tile) -> u64 {
    let pixels = art.as_flattened().iter().rev();
    pixels.fold(0, |bits, &pixel| bits << 1 | u64::from(pixel >= shade))
}

/// An outline with its holes filled in.
fn filled(outline: u64) -> u64 {
    const WEST_COLUMN: u64 = 0x0101_0101_0101_0101;
    const EAST_COLUMN: u64 = WEST_COLUMN << 7;
    const EDGE: u64 = WEST_COLUMN | EAST_COLUMN | 0xff | 0xff << 56;
    let mut outside = EDGE & !outline;
    loop {
        let sideways = (outside & !EAST_COLUMN) << 1 | (outside & !WEST_COLUMN) >> 1;
        let spread = (outside | sideways | outside << 8 | outside >> 8) & !outline;
        if spread == outside {
            return !outside;
        }
        outside = spread;
    }
}
