//! A hull in 2 px voxels, in as few quads as will still look round.
//!
//! Its discs have no gaps and few terraces, and the drawing is projected onto it at full
//! resolution from the front, the sides and above. Each plane then merges into a few quads.

use std::ops::Range;

use super::hull::{Hull, circle_chord};
use crate::model::{Face, Facing, Grid, Lighting, Paint};
use crate::scenery::resting_faces;

const VOXEL: i32 = 2;
/// The steps in depth from a hull's middle to its front, whatever its size.
const TERRACES: i32 = 4;

pub(super) fn faces(hull: &Hull) -> Vec<Face> {
    let (width, height) = (hull.width(), hull.height());
    let discs = discs(hull);
    let mut grid = Grid::new([0..width, 0..height, 0..width]);
    let terrace = (width / 2 / TERRACES).max(VOXEL);
    for (y, disc) in (0..).step_by(VOXEL as usize).zip(&discs) {
        let (span, diameter) = (&disc.span, disc.span.len() as i32);
        for x in span.clone().step_by(VOXEL as usize) {
            let chord = circle_chord(diameter, 2 * x + VOXEL - span.start - span.end);
            let reach = round_to(chord.min(disc.depth), 2 * terrace).max(2 * VOXEL) / 2;
            let depth = width / 2 - reach..width / 2 + reach;
            grid.fill(
                [x..x + VOXEL, y..y + VOXEL, depth],
                hull.drawing.paint(0, 0),
            );
        }
    }
    // Darkening the corners afterwards saves cutting every wall where the gradient ends.
    let lighting = Lighting {
        ground_contact: false,
        ..Lighting::DRAWN
    };
    let crown = crown_row(hull);
    let faces = resting_faces(&grid, &lighting, |[x, y, z], facing, _| {
        let row = height - 1 - y;
        match facing {
            // Every camera looks from the south or from above.
            Facing::North => Paint::AIR,
            Facing::South => hull.drawing.paint(x, row),
            Facing::East | Facing::West => hull.drawing.paint(z, row),
            Facing::Up | Facing::Down => {
                let seen_from_above = (crown + z - width / 2).clamp(0, height - 1);
                let row = hull.cap_row(z).unwrap_or(seen_from_above);
                hull.drawing.paint(x, row)
            }
        }
    });
    faces.into_iter().map(Face::with_ground_contact).collect()
}

#[derive(Clone, Default)]
struct Disc {
    span: Range<i32>,
    depth: i32,
}

/// A disc for each pair of layers, from the ground up.
fn discs(hull: &Hull) -> Vec<Disc> {
    let tops = (0..hull.height()).step_by(VOXEL as usize).rev();
    let disc = |top: i32| {
        let (upper, lower) = (hull.layer(top), hull.layer(top + 1));
        let (upper, lower) = (upper.or(lower)?, lower.or(upper)?);
        // Ties round inwards, where the drawing shows the thing and not its background.
        let start = round_to(upper.span.start + lower.span.start, 2 * VOXEL) / 2;
        let end = round_to(upper.span.end + lower.span.end - 1, 2 * VOXEL) / 2;
        let start = start.min(hull.width() - VOXEL);
        Some(Disc {
            span: start..end.max(start + VOXEL),
            depth: upper.depth().max(lower.depth()),
        })
    };
    let mut discs: Vec<_> = tops.map(|top| disc(top).unwrap_or_default()).collect();
    fill_waists(&mut discs);
    discs
}

/// Widens each disc that is narrower than one below it and one above it. Dither makes many such
/// notches, and each costs a ring of quads.
fn fill_waists(discs: &mut [Disc]) {
    let union = |discs: &[Disc]| {
        let spans = discs.iter().map(|disc| disc.span.clone());
        (spans.filter(|span| !span.is_empty()))
            .reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))
    };
    for at in 0..discs.len() {
        if let (Some(below), Some(above)) = (union(&discs[..=at]), union(&discs[at..])) {
            let disc = &mut discs[at];
            let was_round = disc.depth + VOXEL >= disc.span.len() as i32;
            disc.span = below.start.max(above.start)..below.end.min(above.end);
            if was_round {
                disc.depth = disc.span.len() as i32;
            }
        }
    }
}

/// The row through the middle of the thing, which lands on the middle of its top.
fn crown_row(hull: &Hull) -> i32 {
    let pixels = hull.outline.pixels();
    let (sum, count) = pixels.fold((0, 0), |(sum, count), (_, y)| (sum + y, count + 1));
    (sum + count) / count.max(1)
}

fn round_to(value: i32, step: i32) -> i32 {
    (value + step / 2) / step * step
}
