//! A hull in 2 px voxels, in as few quads as will still look round.
//!
//! Meshing the voxels would give every terrace a ring of quads. Instead they are covered by a few
//! boxes that run through one another, each of which costs one quad for a side.

use std::ops::Range;

use super::hull::{Hull, circle_chord};
use super::projection::Projection;
use crate::geometry::{Face, Facing};

const VOXEL: i32 = 2;
/// A hull gets one box for this many pixels of its height.
const PIXELS_PER_BOX: i32 = 3;
/// What it is worth, in voxels, to cover one more voxel of the front view.
const SILHOUETTE_WORTH: i32 = 3;

pub(super) fn faces(hull: &Hull) -> Vec<Face> {
    let blocks = cover(
        &reaches(hull),
        (hull.height() / PIXELS_PER_BOX + 1) as usize,
    );
    let extents: Vec<_> = (blocks.iter().map(|block| block.extent(hull.width()))).collect();
    let projection = Projection::new(hull);
    let mut faces = Vec::new();
    for extent in &extents {
        for facing in Facing::ALL {
            let front = in_front_of(extent, facing);
            if front[1].end > 0 && !extents.iter().any(|other| holds(other, &front)) {
                projection.paint(extent, facing, &mut faces);
            }
        }
    }
    faces
}

/// The carve: by layer from the ground up and by column, how many voxels lie south of the middle.
fn reaches(hull: &Hull) -> Vec<Vec<i32>> {
    let reach = |x: i32, top: i32| {
        let (upper, lower) = (hull.layer(top), hull.layer(top + 1));
        let (upper, lower) = (upper.or(lower)?, lower.or(upper)?);
        let start = upper.span.start.min(lower.span.start);
        let end = upper.span.end.max(lower.span.end);
        // Both pixels must be within the disc, or its edge would show the drawing's background.
        let is_inside = start <= x && x + VOXEL <= end.max(start + 2 * VOXEL - 1);
        let chord = circle_chord(end - start, 2 * x + VOXEL - start - end);
        let depth = chord.min(upper.depth().max(lower.depth()));
        is_inside.then_some(((depth + 1) / (2 * VOXEL)).max(1))
    };
    let starts = |length: i32| (0..length).step_by(VOXEL as usize);
    let layer = |top| starts(hull.width()).map(move |x| reach(x, top).unwrap_or(0));
    (starts(hull.height()).rev())
        .map(|top| layer(top).collect())
        .collect()
}

/// A box of voxels that reaches as far to the north of the middle as to the south.
#[derive(Clone)]
struct Block {
    columns: Range<usize>,
    layers: Range<usize>,
    reach: i32,
}

impl Block {
    fn extent(&self, width: i32) -> [Range<i32>; 3] {
        let pixels = |span: &Range<usize>| span.start as i32 * VOXEL..span.end as i32 * VOXEL;
        let depth = width / 2 - self.reach * VOXEL..width / 2 + self.reach * VOXEL;
        [pixels(&self.columns), pixels(&self.layers), depth]
    }

    /// What it adds to the reaches that are `covered` already.
    fn gain(&self, covered: &[Vec<i32>]) -> i32 {
        let layers = covered[self.layers.clone()].iter();
        (layers.flat_map(|layer| &layer[self.columns.clone()]))
            .map(|&had| (self.reach - had).max(0) + i32::from(had == 0) * SILHOUETTE_WORTH)
            .sum()
    }
}

/// Picks up to `limit` blocks, each the one that adds most. The first stands on the ground.
fn cover(reaches: &[Vec<i32>], limit: usize) -> Vec<Block> {
    let candidates = candidates(reaches);
    let mut covered: Vec<_> = reaches.iter().map(|layer| vec![0; layer.len()]).collect();
    let mut blocks = Vec::new();
    while blocks.len() < limit {
        let allowed = (candidates.iter()).filter(|it| !blocks.is_empty() || it.layers.start == 0);
        let gains = allowed.map(|block| (block.gain(&covered), block));
        let Some((1.., best)) = gains.max_by_key(|&(gain, _)| gain) else {
            break;
        };
        for layer in &mut covered[best.layers.clone()] {
            for had in &mut layer[best.columns.clone()] {
                *had = best.reach.max(*had);
            }
        }
        blocks.push(best.clone());
    }
    blocks
}

/// For each run of layers and each reach, the widest block within the carve, unless it could be
/// taller or deeper.
fn candidates(reaches: &[Vec<i32>]) -> Vec<Block> {
    let mut found = Vec::new();
    for (bottom, first) in reaches.iter().enumerate() {
        let mut least = first.clone();
        for (top, layer) in reaches.iter().enumerate().skip(bottom) {
            for (least, &reach) in least.iter_mut().zip(layer) {
                *least = reach.min(*least);
            }
            for reach in 1..=least.iter().copied().max().unwrap_or(0) {
                // A disc's reach rises and then falls, so the columns that have it are adjacent.
                let start = least.iter().take_while(|&&at| at < reach).count();
                let columns = start..start + least.iter().filter(|&&at| at >= reach).count();
                let fits =
                    |layer: &Vec<i32>, reach| layer[columns.clone()].iter().all(|&at| at >= reach);
                let mut beyond = [bottom.wrapping_sub(1), top + 1].into_iter();
                let could_grow = fits(&least, reach + 1)
                    || beyond.any(|at| reaches.get(at).is_some_and(|layer| fits(layer, reach)));
                if !could_grow {
                    found.push(Block {
                        columns,
                        layers: bottom..top + 1,
                        reach,
                    });
                }
            }
        }
    }
    found
}

/// The layer of pixels that lies against one side of a box.
fn in_front_of(extent: &[Range<i32>; 3], facing: Facing) -> [Range<i32>; 3] {
    std::array::from_fn(|axis| {
        let Range { start, end } = extent[axis];
        match facing.normal()[axis] {
            1 => end..end + 1,
            -1 => start - 1..start,
            _ => start..end,
        }
    })
}

fn holds(outer: &[Range<i32>; 3], inner: &[Range<i32>; 3]) -> bool {
    (outer.iter().zip(inner))
        .all(|(outer, inner)| outer.start <= inner.start && inner.end <= outer.end)
}
