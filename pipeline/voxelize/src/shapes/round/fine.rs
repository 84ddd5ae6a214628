//! A hull in 1 px voxels, whose front is exactly its drawing.

use super::hull::{Disc, Hull};
use crate::geometry::{BLACK, Face, Facing, Grid, Lighting, Paint};

/// The thickness of the wall around a well.
const WALL: i32 = 2;
/// How many pixels in from the outline a side looks for its material.
const SIDE_SEARCH: i32 = 3;

pub(super) fn faces(hull: &Hull) -> Vec<Face> {
    let (width, height) = (hull.width(), hull.height());
    let top = hull.rows().start;
    let well_floor = hull.cap.as_ref().map(|(_, well)| top + well);
    let mut grid = Grid::new([0..width, 0..height, 0..width]);
    for row in hull.rows() {
        let Some(layer) = hull.layer(row) else {
            continue;
        };
        let y = height - 1 - row;
        for x in layer.span.clone() {
            let chord = hull.chord(x, row).unwrap_or_default();
            grid.fill([x..x + 1, y..y + 1, chord.clone()], hull.front(layer, x));
            let clear_of_wall = layer.span.start + 1..layer.span.end - 1;
            if Some(row) < well_floor && clear_of_wall.contains(&x) {
                let hollow = chord.start + WALL..chord.end - WALL;
                grid.fill([x..x + 1, y..y + 1, hollow], Paint::AIR);
            }
        }
    }
    grid.resting_faces(&Lighting::DRAWN, |[x, y, z], facing, own| {
        let row = height - 1 - y;
        let shown = skin(hull, [x, row, z], facing, Some(row) <= well_floor);
        shown.unwrap_or(own)
    })
}

/// What a face shows, if not its voxel's own pixel. The drawing says nothing of the top and the
/// sides, and its outline would paint them black.
fn skin(hull: &Hull, [x, row, z]: [i32; 3], facing: Facing, in_cap: bool) -> Option<Paint> {
    let layer = hull.layer(row)?;
    let cap = |z| Some(hull.drawing.paint(layer.column(x), hull.cap_row(z)?));
    let looks_into_well = || {
        in_cap
            && hull
                .chord(x, row)
                .is_some_and(|chord| chord.contains(&(z + facing.normal()[2])))
    };
    match facing {
        Facing::Up if in_cap => cap(z),
        Facing::Up if layer.is_tapered() => Some(hull.front(layer, layer.span.start)),
        Facing::Up => dome(hull, [x, row, z]),
        Facing::East | Facing::West => side(hull, layer, x),
        Facing::South | Facing::North if looks_into_well() => cap(z + facing.normal()[2]),
        _ => None,
    }
}

/// Under the open sky the outline keeps only the rim, and the rest shows what is drawn below it.
fn dome(hull: &Hull, [x, row, z]: [i32; 3]) -> Option<Paint> {
    if hull.chord(x, row - 1).is_some() {
        return None;
    }
    let chord = hull.chord(x, row)?;
    let is_rim = z == chord.start || z == chord.end - 1;
    let mut below = (row + 2..=row + 4).filter(|&y| !is_rim && hull.outline.get(x, y));
    let material = below.find(|&y| hull.drawing.shade(x, y) != BLACK)?;
    Some(hull.drawing.paint(x, material))
}

fn side(hull: &Hull, layer: &Disc, x: i32) -> Option<Paint> {
    let is_west = 2 * x < layer.span.start + layer.span.end - 1;
    let inwards = if is_west { 1 } else { -1 };
    (0..=SIDE_SEARCH)
        .map(|step| layer.column(x) + inwards * step)
        .take_while(|&x| hull.outline.get(x, layer.row))
        .map(|x| hull.drawing.paint(x, layer.row))
        .find(|paint| paint.shade() != BLACK)
}
