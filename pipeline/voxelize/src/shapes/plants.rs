//! Tall grass and flowers: a tile's drawing, cut out and stood up.

use std::cmp::Reverse;
use std::ops::Range;

use serde::Serialize;
use vxcook_model::{Tile, Tileset};
use vxcook_spec::TILE_PX;
use vxcook_spec::mesh::GRASS_THICKNESS_PX;

use crate::geometry::{DARK, Drawing, Face, Facing, Grid, Lighting, Mask, WHITE};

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
            outline: bits(|x, y| tileset.tile(tile)[y as usize][x as usize] != WHITE),
            depth: back..back + GRASS_THICKNESS_PX,
        }
    }

    /// The dark pixels and what they enclose, in any frame of the animation.
    pub(crate) fn flower(tileset: &Tileset, tile: u8) -> Self {
        let animations = tileset.animations.iter();
        let frames = animations.filter(|moving| moving.tile == tile);
        let frames = frames.flat_map(|moving| &moving.frames);
        let mut outline = 0;
        for art in frames.chain([tileset.tile(tile)]) {
            let light = lighter_than(DARK, art);
            let enclosed = light.clone().enclosed();
            outline |= bits(|x, y| !light.get(x, y) || enclosed.get(x, y));
        }
        Self {
            drawing: Drawing::new(tileset, 1, [tile]),
            outline,
            depth: MIDDLE..MIDDLE + 1,
        }
    }

    /// Its faces, those that show most first, since the psp quality draws only the first few.
    pub(super) fn faces(&self) -> Vec<Face> {
        let mut grid = Grid::new([0..8, 0..8, self.depth.clone()]);
        for bit in (0..64).filter(|bit| self.outline >> bit & 1 != 0) {
            let (x, row) = (bit % 8, bit / 8);
            let voxel = [x..x + 1, 7 - row..8 - row, self.depth.clone()];
            grid.fill(voxel, self.drawing.paint(x, row));
        }
        let mut faces = grid.resting_faces(&Lighting::DRAWN, |_, _, paint| paint);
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

/// The pixels that are lighter than `shade`.
fn lighter_than(shade: u8, art: &Tile) -> Mask {
    Mask::from_fn(TILE_PX, TILE_PX, |x, y| art[y as usize][x as usize] < shade)
}

/// A bit for each pixel of a tile that `holds`.
fn bits(holds: impl Fn(i32, i32) -> bool) -> u64 {
    (0..64).fold(0, |bits, bit| {
        bits | u64::from(holds(bit % TILE_PX, bit / TILE_PX)) << bit
    })
}
