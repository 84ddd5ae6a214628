//! Props: drawings that are cut out and stood up as slabs.

use std::collections::BTreeMap;

use serde::Serialize;
use vxcook_spec::TILE_PX;

use crate::geometry::{
    BLACK, Drawing, EDGES_AND_CORNERS, Face, Facing, Grid, Lighting, Mask, Paint,
};

/// A loose island with fewer pixels than this is a speck of dither, which would fall to the floor.
const MIN_ISLAND: usize = 4;
/// How many pixels in from the outline an edge looks for its material.
const MATERIAL_SEARCH: i32 = 3;

/// A cut-out, with its origin under the drawing's top-left corner.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Standee {
    pub drawing: Drawing,
    pub mask: Mask,
    pub depth: i32,
    /// Whether all but the largest island are scraps of the furniture around it.
    pub single: bool,
    /// Whether its top and sides show what is within the outline.
    pub solid: bool,
    pub on_ground: bool,
}

impl Standee {
    /// One drawing may show several things, such as two stools. So the mask is split into islands,
    /// and the lowest pixel of an island decides both its ground level and its depth on the map.
    pub fn faces(&self) -> Vec<Face> {
        let mut islands = self.mask.components(&EDGES_AND_CORNERS);
        islands.sort_by_key(|island| std::cmp::Reverse(island.len()));
        let kept = islands.partition_point(|island| !self.single && island.len() >= MIN_ISLAND);
        islands.truncate(kept.max(1));
        let mut rows = BTreeMap::<i32, Vec<_>>::new();
        for island in islands {
            let feet = island.iter().map(|&(_, y)| y).max().unwrap_or(0);
            let standing = (island.iter()).map(|&(x, y)| (x, feet - y, self.drawing.paint(x, y)));
            rows.entry(feet / TILE_PX).or_default().extend(standing);
        }
        let lighting = Lighting {
            ground_contact: self.on_ground,
            ..Lighting::DRAWN
        };
        let mut faces = Vec::new();
        for (row, pixels) in rows {
            let back = row * TILE_PX + (TILE_PX - self.depth + 1).div_euclid(2);
            let depth = back..back + self.depth;
            let height = pixels.iter().map(|&(_, y, _)| y + 1).max().unwrap_or(0);
            let mut grid = Grid::new([0..self.mask.width, 0..height, depth.clone()]);
            for (x, y, paint) in pixels {
                grid.fill([x..x + 1, y..y + 1, depth.clone()], paint);
            }
            faces.extend(grid.resting_faces(&lighting, |at, facing, own| {
                // A deep top needs an outline at its back too, or it is lost against the floor.
                let is_rim = at[2] == back && self.depth > TILE_PX;
                let inner = (self.solid && !is_rim).then(|| material(&grid, at, facing));
                inner.flatten().unwrap_or(own)
            }));
        }
        faces
    }
}

/// What lies behind the outline at a top or a side, which would otherwise be all black.
fn material(grid: &Grid, [x, y, z]: [i32; 3], facing: Facing) -> Option<Paint> {
    let [dx, dy, _] = facing.normal();
    if !matches!(facing, Facing::Up | Facing::East | Facing::West) {
        return None;
    }
    (0..=MATERIAL_SEARCH)
        .map(|steps| grid.get([x - dx * steps, y - dy * steps, z]))
        .take_while(|paint| !paint.is_air())
        .find(|paint| paint.shade() != BLACK)
}
