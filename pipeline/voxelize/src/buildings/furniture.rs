//! Furniture made of pieces: the wall behind it, and the desk or tray that holds its parts.

use std::ops::Range;

use vxcook_model::shapes::{BackWall, Base, Desk, Furniture, Part, Tray};

use super::sprite::Sprite;
use super::{LIGHTING, MAX_PX, TILE_PX, cycle, parts, range};
use crate::model::{BLACK, Face, Facing, GREY, Grid, Paint, WHITE};

pub(super) fn faces(sprite: &Sprite, furniture: &Furniture, depth: i32) -> Vec<Face> {
    let grid = voxels(sprite, furniture, depth);
    grid.faces_with(&LIGHTING, |[_, y, _], facing, paint| {
        let on_ground = y == 0 && facing == Facing::Down;
        if on_ground { Paint::AIR } else { paint }
    })
}

pub(super) fn voxels(sprite: &Sprite, furniture: &Furniture, depth: i32) -> Grid {
    let plane = match &furniture.base {
        Base::Floor => 0,
        Base::Desk(desk) => (range(desk.base).len() + range(desk.fascia).len()) as i32,
        Base::Tray(tray) => range(tray.front).len() as i32,
    };
    let tops = (furniture.parts.iter()).map(|part| parts::top(sprite, part, plane));
    let wall_top = furniture.wall.as_ref().map(|wall| i32::from(wall.height));
    let height = tops
        .chain(wall_top)
        .fold(plane, i32::max)
        .min(MAX_PX + TILE_PX);
    let mut bench = Bench {
        grid: Grid::new([0..sprite.width, 0..height, 0..depth]),
        sprite,
        depth,
        plane,
    };
    if let Some(wall) = &furniture.wall {
        bench.wall(wall);
    }
    match &furniture.base {
        Base::Floor => {}
        Base::Desk(desk) => bench.desk(desk, &furniture.parts),
        Base::Tray(tray) => bench.tray(tray),
    }
    for part in &furniture.parts {
        parts::add(&mut bench, part);
    }
    bench.grid
}

/// Furniture while it is put together.
pub(super) struct Bench<'a> {
    pub grid: Grid,
    pub sprite: &'a Sprite,
    /// The plot's depth.
    pub depth: i32,
    /// The height at which parts stand.
    pub plane: i32,
}

impl Bench<'_> {
    /// Paints a line of voxels from north to south. Air leaves what is there.
    pub fn line(&mut self, x: i32, y: i32, depths: Range<i32>, paint: Paint) {
        if !paint.is_air() {
            self.grid.fill([x..x + 1, y..y + 1, depths], paint);
        }
    }

    pub fn dot(&mut self, [x, y, z]: [i32; 3], paint: Paint) {
        self.line(x, y, z..z + 1, paint);
    }

    /// Draws a row of the drawing back through `depths` at the height `y`. Both ends show the row
    /// as drawn, except that the front is left off the columns for which `sunk` holds.
    pub fn extrude(
        &mut self,
        columns: &Range<i32>,
        row: i32,
        y: i32,
        depths: &Range<i32>,
        sunk: impl Fn(i32) -> bool,
    ) {
        let (back, front) = (depths.start, depths.end - 1);
        for x in columns.clone() {
            let paint = self.sprite.paint(x, row);
            self.line(x, y, back + 1..front, self.sprite.flank(x, row, columns));
            self.dot([x, y, back], paint);
            if !sunk(x) {
                self.dot([x, y, front], paint);
            }
        }
    }

    fn wall(&mut self, wall: &BackWall) {
        let (rows, height) = (range(wall.cycle), i32::from(wall.height));
        for y in 0..height {
            let stripe = self
                .sprite
                .raw(wall.column.into(), cycle(&rows, height - 1 - y));
            let layer = [0..self.sprite.width, y..y + 1, 0..wall.depth.into()];
            self.grid.fill(layer, stripe);
        }
        // Its top is striped too, like that of the walls beside it. The last row is the front's.
        for z in 0..i32::from(wall.depth) - 1 {
            let stripe = self.sprite.raw(wall.column.into(), cycle(&rows, z));
            let line = [0..self.sprite.width, height - 1..height, z..z + 1];
            self.grid.fill(line, stripe);
        }
    }

    fn desk(&mut self, desk: &Desk, parts: &[Part]) {
        let sprite = self.sprite;
        let columns = desk.columns.map_or(0..sprite.width, range);
        let back = i32::from(desk.z);
        let depths = back..back + desk.depth.map_or(self.depth, i32::from).clamp(1, MAX_PX);
        for (y, row) in (0..).zip(range(desk.base).rev()) {
            self.extrude(&columns, row, y, &depths, |x| sprite.is_sunk(x, row));
        }
        for (y, row) in (0..self.plane).rev().zip(range(desk.fascia)) {
            for x in columns.clone() {
                self.line(x, y, depths.clone(), sprite.raw(x, row));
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
                        sprite.raw(beside.min(columns.end - 1).max(columns.start), row)
                    }
                    None => sprite.swatch(plain_top(desk, [x, z], [&columns, &depths])),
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
                let seen = self.sprite.paint(x, from_above(z));
                if inner.contains(&x) && !is_end {
                    (0..=tray.floor.into()).for_each(|y| self.dot([x, y, z], seen));
                    continue;
                }
                // These walls are one voxel thick, so sinking a pane would make a hole.
                for (y, row) in (0..self.plane - 1).zip(front.clone().rev()) {
                    let paint = match is_end {
                        true => self.sprite.paint(x, row),
                        false => self.sprite.flank(x, row, &columns),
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
