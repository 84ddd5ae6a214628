//! The parts that stand on a desk, each read from the drawing in the way that it was drawn.

use std::ops::Range;

use vxcook_model::shapes::{FurniturePart, PartKind, Upright};

use super::assembly::Assembly;
use super::cut_drawing::CutDrawing;
use super::spans::{MAX_PX, cycle, range};

pub(super) fn add(assembly: &mut Assembly, part: &FurniturePart) {
    let (columns, z) = (range(part.columns), i32::from(part.z));
    let depths = |depth: u16| z..z + i32::from(depth).clamp(1, MAX_PX);
    let top = top(assembly.art, part, assembly.plane);
    match part.kind {
        PartKind::Upright(ref it) => upright(assembly, it, &columns, &depths(it.depth), top),
        PartKind::Flat { rows, thick, .. } => {
            for (z, row) in (z..).zip(range(rows)) {
                for x in columns.clone().filter(|&x| assembly.art.is_solid(x, row)) {
                    let stack = [x..x + 1, top - i32::from(thick)..top, z..z + 1];
                    assembly.grid.fill(stack, assembly.art.paint(x, row));
                }
            }
        }
        PartKind::Box {
            rows,
            depth,
            base,
            cycle,
        } => {
            let repeated = cycle.map_or(rows.1.into()..i32::from(rows.1) + 1, range);
            let rows = range(rows);
            let heights = base.map_or(top - rows.len() as i32, i32::from)..top;
            for y in heights.clone() {
                let row = lengthened(&rows, &repeated, top - 1 - y, y - heights.start);
                assembly.extrude(&columns, row, y, &depths(depth), |_| false);
            }
        }
        PartKind::Iso { rows, plan } => turned(assembly, &columns, &range(rows), z, plan, top),
    }
}

/// The height just above a part's highest voxel.
pub(super) fn top(art: &CutDrawing, part: &FurniturePart, plane: i32) -> i32 {
    match &part.kind {
        PartKind::Upright(it) => plane + i32::from(it.rise) + range(it.facade).len() as i32,
        PartKind::Flat { at, .. } => at.map_or(plane, i32::from) + 1,
        PartKind::Box { rows, .. } => art.ground - i32::from(rows.0),
        // The rhombus of its top takes up half as many rows as it has columns.
        PartKind::Iso { rows, .. } => {
            plane + range(*rows).len() as i32 - range(part.columns).len() as i32 / 4 * 2
        }
    }
}

/// The nearest column to `x` in which no part is drawn over a desk's top.
pub(super) fn column_beside(parts: &[FurniturePart], x: i32, row: i32) -> i32 {
    let hides = |part: &&FurniturePart| {
        let rows = match &part.kind {
            PartKind::Upright(it) => it.top.0.into()..range(it.facade).end,
            PartKind::Flat { rows, .. }
            | PartKind::Box { rows, .. }
            | PartKind::Iso { rows, .. } => range(*rows),
        };
        range(part.columns).contains(&x) && rows.contains(&row)
    };
    match parts.iter().find(hides).map(|part| range(part.columns)) {
        Some(columns) if x - columns.start < columns.end - 1 - x => columns.start - 1,
        Some(columns) => columns.end,
        None => x,
    }
}

fn upright(
    assembly: &mut Assembly,
    part: &Upright,
    columns: &Range<i32>,
    depths: &Range<i32>,
    top: i32,
) {
    let art = assembly.art;
    let (lid, facade) = (range(part.top), range(part.facade));
    for (y, row) in (0..top).rev().zip(facade.clone()).skip(1) {
        let inset = part.inset.filter(|area| range(area.rows).contains(&row));
        let inset = inset.map_or(0..0, |area| range(area.columns));
        let sunk = |x| art.is_sunk(x, row) || inset.contains(&x);
        assembly.extrude(columns, row, y, depths, sunk);
    }
    // The facade's first row is the front edge of the lid.
    let front = depths.end - 1;
    for x in columns.clone() {
        for z in depths.start..front {
            let mut steps = z - depths.start;
            if part.stretch {
                steps = steps * lid.len() as i32 / (front - depths.start);
            }
            let first = (lid.start + steps).min(lid.end - 1);
            if let Some(row) = (first..lid.end).find(|&row| art.is_solid(x, row)) {
                assembly.dot([x, top - 1, z], art.paint(x, row));
            }
        }
        assembly.dot([x, top - 1, front], art.paint(x, facade.start));
    }
}

/// The row to show in something that is longer than its `rows`: both ends keep theirs, and the
/// middle repeats.
fn lengthened(rows: &Range<i32>, repeated: &Range<i32>, from_top: i32, from_bottom: i32) -> i32 {
    if rows.start + from_top < repeated.start {
        rows.start + from_top
    } else if from_bottom < rows.end - repeated.end {
        rows.end - 1 - from_bottom
    } else {
        cycle(repeated, rows.start + from_top - repeated.start)
    }
}

/// A box drawn in 2:1 isometric. Its plan is a diamond, and each voxel wears the pixel that it
/// projects to.
fn turned(
    assembly: &mut Assembly,
    columns: &Range<i32>,
    rows: &Range<i32>,
    centre: i32,
    reach: Option<u8>,
    top: i32,
) {
    let half_width = columns.len() as i32 / 2;
    let drawn_reach = half_width / 2;
    let reach = reach.map_or(drawn_reach, i32::from).max(1);
    for x in columns.clone() {
        // In half pixels, so that an even width has its middle between two columns.
        let off_centre = (2 * x - (columns.start + columns.end - 1)).abs();
        for dz in -reach..=reach {
            if off_centre * reach + 2 * dz.abs() * half_width > (2 * half_width + 1) * reach {
                continue;
            }
            let drawn_dz = (2 * dz * drawn_reach + reach).div_euclid(2 * reach);
            let foot = rows.end - 1 - drawn_reach + drawn_dz;
            for (y, row) in (assembly.plane..top).zip((rows.start..=foot).rev()) {
                assembly.dot([x, y, centre + dz], assembly.art.paint(x, row));
            }
        }
    }
}
