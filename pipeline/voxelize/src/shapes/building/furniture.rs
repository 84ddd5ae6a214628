//! Furniture made of parts: the wall behind it, and the desk or tray that holds its parts.

use std::ops::Range;

use vxcook_model::shapes::{BackWall, Base, Desk, Furniture, FurniturePart, Tray};
use vxcook_spec::TILE_PX;

use super::assembly::Assembly;
use super::cut_drawing::CutDrawing;
use super::parts;
use super::spans::{LIGHTING, MAX_PX, cycle, range};
use crate::geometry::{BLACK, Face, GREY, Grid, WHITE};

pub(super) fn faces(art: &CutDrawing, furniture: &Furniture, depth: i32) -> Vec<Face> {
    voxels(art, furniture, depth).resting_faces(&LIGHTING, |_, _, paint| paint)
}

pub(super) fn voxels(art: &CutDrawing, furniture: &Furniture, depth: i32) -> Grid {
    let plane = match &furniture.base {
        Base::Floor => 0,
        Base::Desk(desk) => (range(desk.base).len() + range(desk.fascia).len()) as i32,
        Base::Tray(tray) => range(tray.front).len() as i32,
    };
    let tops = (furniture.parts.iter()).map(|part| parts::top(art, part, plane));
    let wall_top = furniture.wall.as_ref().map(|wall| i32::from(wall.height));
    let height = tops
        .chain(wall_top)
        .fold(plane, i32::max)
        .min(MAX_PX + TILE_PX);
    let mut assembly = Assembly {
        grid: Grid::new([0..art.width, 0..height, 0..depth]),
        art,
        depth,
        plane,
    };
    if let Some(wall) = &furniture.wall {
        assembly.wall(wall);
    }
    match &furniture.base {
        Base::Floor => {}
        Base::Desk(desk) => assembly.desk(desk, &furniture.parts),
        Base::Tray(tray) => assembly.tray(tray),
    }
    for part in &furniture.parts {
        parts::add(&mut assembly, part);
    }
    assembly.grid
}

impl Assembly<'_> {
    fn wall(&mut self, wall: &BackWall) {
        let (rows, height) = (range(wall.cycle), i32::from(wall.height));
        for y in 0..height {
            let stripe = self
                .art
                .raw(wall.column.into(), cycle(&rows, height - 1 - y));
            let layer = [0..self.art.width, y..y + 1, 0..wall.depth.into()];
            self.grid.fill(layer, stripe);
        }
        // Its top is striped too, like that of the walls beside it. The last row is the front's.
        for z in 0..i32::from(wall.depth) - 1 {
            let stripe = self.art.raw(wall.column.into(), cycle(&rows, z));
            let line = [0..self.art.width, height - 1..height, z..z + 1];
            self.grid.fill(line, stripe);
        }
    }

    fn desk(&mut self, desk: &Desk, parts: &[FurniturePart]) {
        let art = self.art;
        let columns = desk.columns.map_or(0..art.width, range);
        let back = i32::from(desk.z);
        let depths = back..back + desk.depth.map_or(self.depth, i32::from).clamp(1, MAX_PX);
        for (y, row) in (0..).zip(range(desk.base).rev()) {
            self.extrude(&columns, row, y, &depths, |x| art.is_sunk(x, row));
        }
        for (y, row) in (0..self.plane).rev().zip(range(desk.fascia)) {
            for x in columns.clone() {
                self.line(x, y, depths.clone(), art.raw(x, row));
            }
        }
        for z in depths.clone() {
            for x in columns.clone() {
                let paint = match desk.top.map(range) {
                    Some(rows) => {
                        let row = match z + 1 == depths.end {
                            true => desk.fascia.0.into(),
                            false => (rows.start + z - back).min(rows.end - 1),
                        };
                        let beside = parts::column_beside(parts, x, row);
                        art.raw(beside.min(columns.end - 1).max(columns.start), row)
                    }
                    None => art.swatch(plain_top(desk, [x, z], [&columns, &depths])),
                };
                self.dot([x, self.plane - 1, z], paint);
            }
        }
    }

    fn tray(&mut self, tray: &Tray) {
        let (columns, inner) = (range(tray.columns), range(tray.inner));
        let (top, front) = (range(tray.top), range(tray.front));
        let last = self.depth - 1;
        // The drawn inside is spread over the depth between the two rims.
        let from_above = |z| match z {
            0 => top.start,
            _ if z == last => front.start,
            _ => top.start + 1 + (z - 1) * (top.len() as i32 - 3).max(0) / (last - 2).max(1),
        };
        for x in columns.clone() {
            for z in 0..=last {
                let is_end = z == 0 || z == last;
                let seen = self.art.paint(x, from_above(z));
                if inner.contains(&x) && !is_end {
                    (0..=tray.floor.into()).for_each(|y| self.dot([x, y, z], seen));
                    continue;
                }
                // These walls are one voxel thick, so sinking a pane would make a hole.
                for (y, row) in (0..self.plane - 1).zip(front.clone().rev()) {
                    let paint = match is_end {
                        true => self.art.paint(x, row),
                        false => self.art.side(x, row, &columns),
                    };
                    self.dot([x, y, z], paint);
                }
                self.dot([x, self.plane - 1, z], seen);
            }
        }
    }
}

/// The shade of a desk's top that the drawing hides: outlined, and lit from the north-west.
fn plain_top(desk: &Desk, at: [i32; 2], extent: [&Range<i32>; 2]) -> u8 {
    let either = |test: fn(i32, &Range<i32>) -> bool| (0..2).any(|i| test(at[i], extent[i]));
    if either(|at, extent| at == extent.start || at == extent.end - 1) {
        BLACK
    } else if desk.white || either(|at, extent| at == extent.start + 1) {
        WHITE
    } else {
        GREY
    }
}
