//! Stairs: a cell drawn from the side becomes a flight of steps, or a well with steps in it.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::Serialize;
use vxcook_model::shapes::Class;

use super::region::free_cells;
use super::{CELL, Kind, TILE};
use crate::classify::{Rect, class_height};
use crate::measure::{Ground, Site};
use crate::model::{Drawing, Face, Facing, Texel};

/// Each class, the side that its flight leads to, and whether it leads down.
const FLIGHTS: [(Class, Facing, bool); 4] = [
    (Class::StairE, Facing::East, false),
    (Class::StairW, Facing::West, false),
    (Class::StairDownE, Facing::East, true),
    (Class::StairDownW, Facing::West, true),
];

/// The drawn width and height of a step.
const STEP: i32 = 4;
/// The tallest that a profile can make a flight.
const MAX_HEIGHT: i16 = 128;

mod shade {
    pub const FRONT: f32 = 1.0;
    pub const BACK: f32 = 0.68;
    pub const TREAD: f32 = 1.0;
    pub const RISER: f32 = 0.82;
    pub const TALL_END: f32 = 0.78;
    pub const WELL_FAR_WALL: f32 = 0.9;
    pub const WELL_NEAR_WALL: f32 = 0.55;
    pub const WELL_TREAD: f32 = 0.8;
    /// Nearly black: the opening that the flight leaves by.
    pub const WELL_END: f32 = 0.15;
}

/// A flight, with its origin at the cell's north-west corner.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(super) struct Stairs {
    drawing: Drawing,
    towards: Facing,
    down: bool,
    height: i32,
}

impl Stairs {
    pub fn faces(&self) -> Vec<Face> {
        let mut faces = Vec::new();
        for near in (0..CELL).step_by(STEP as usize) {
            if self.down {
                self.sunken_step(near, &mut faces);
            } else {
                self.rising_step(near, &mut faces);
            }
        }
        let (x, art) = (self.edge(CELL), self.columns(CELL - 1..CELL));
        if self.down {
            let facing = self.backwards();
            faces.extend(self.wall(facing, x, art, 0..CELL, shade::WELL_END));
            faces
        } else {
            faces.extend(self.wall(self.towards, x, art, 0..CELL, shade::TALL_END));
            faces.into_iter().map(Face::with_ground_contact).collect()
        }
    }

    /// The step that starts `near` pixels along the flight.
    fn rising_step(&self, near: i32, faces: &mut Vec<Face>) {
        let (columns, top) = (self.columns(near..near + STEP), CELL - near - STEP);
        let side = |facing, z, shade| self.wall(facing, z, columns.clone(), top..CELL, shade);
        faces.extend(side(Facing::South, CELL, shade::FRONT));
        faces.extend(side(Facing::North, 0, shade::BACK));
        faces.extend(self.tread(columns, top, top + 1, shade::TREAD));
        let (x, art) = (self.edge(near), self.columns(near + 1..near + 2));
        faces.extend(self.wall(self.backwards(), x, art, top..top + STEP, shade::RISER));
    }

    fn sunken_step(&self, near: i32, faces: &mut Vec<Face>) {
        let (columns, bottom) = (self.columns(near..near + STEP), near + STEP);
        let side = |facing, z, shade| self.wall(facing, z, columns.clone(), 0..bottom, shade);
        faces.extend(side(Facing::South, 0, shade::WELL_FAR_WALL));
        faces.extend(side(Facing::North, CELL, shade::WELL_NEAR_WALL));
        faces.extend(self.tread(columns, bottom, bottom - 2, shade::WELL_TREAD));
        let (x, art) = (self.edge(near), self.columns(near..near + 1));
        faces.extend(self.wall(self.towards, x, art, near..bottom, shade::RISER));
    }

    /// The top of a step, level with the top of row `level` and striped like row `art`.
    fn tread(&self, columns: Range<i32>, level: i32, art: i32, shade: f32) -> Option<Face> {
        let y = self.level(level);
        let ends = [[columns.start, y, 0], [columns.end, y, CELL]];
        self.face(Facing::Up, ends, [columns, art..art + 1], shade)
    }

    /// An upright face in the plane `at`, as high as `rows` are drawn, in one quad for each tile.
    fn wall(
        &self,
        facing: Facing,
        at: i32,
        columns: Range<i32>,
        rows: Range<i32>,
        shade: f32,
    ) -> impl Iterator<Item = Face> {
        let bands = [
            rows.start..rows.end.min(TILE),
            rows.start.max(TILE)..rows.end,
        ];
        let bands = bands.into_iter().filter(|band| !band.is_empty());
        bands.filter_map(move |band| {
            let (low, high) = (self.level(band.end), self.level(band.start));
            let ends = match facing {
                Facing::East | Facing::West => [[at, low, 0], [at, high, CELL]],
                _ => [[columns.start, low, at], [columns.end, high, at]],
            };
            self.face(facing, ends, [columns.clone(), band], shade)
        })
    }

    fn face(
        &self,
        facing: Facing,
        ends: [[i32; 3]; 2],
        art: [Range<i32>; 2],
        shade: f32,
    ) -> Option<Face> {
        let corner = self.drawing.paint(art[0].start, art[1].start);
        let tile = corner.texel().map(Texel::tile)?;
        let art = art.map(|span| (span.start % TILE) as u8..((span.end - 1) % TILE + 1) as u8);
        let [min, max] = ends.map(|end| end.map(|at| at as i16));
        Some(Face::tile(facing, min, max, tile, art, shade))
    }

    /// The height of the top of a drawn row.
    fn level(&self, row: i32) -> i32 {
        let top = if self.down { 0 } else { self.height };
        top - row * self.height / CELL
    }

    /// The x of a distance along the flight.
    fn edge(&self, along: i32) -> i32 {
        match self.towards {
            Facing::East => along,
            _ => CELL - along,
        }
    }

    fn columns(&self, along: Range<i32>) -> Range<i32> {
        let (start, end) = (self.edge(along.start), self.edge(along.end));
        start.min(end)..start.max(end)
    }

    fn backwards(&self) -> Facing {
        match self.towards {
            Facing::East => Facing::West,
            _ => Facing::East,
        }
    }
}

pub(super) fn place(site: &mut Site) {
    for (class, towards, down) in FLIGHTS {
        let height = class_height(class, site.shapes).saturating_abs();
        let (ground, reason) = match down {
            true => (Ground::Open, "a stairwell"),
            false => (Ground::Commonest, "a flight of stairs"),
        };
        let mut models = BTreeMap::new();
        for (x, y) in free_cells(site, class) {
            let cell = Rect::new(x, y, 2, 2);
            let model = (models.entry(site.drawing(cell))).or_insert_with_key(|drawing| {
                let stairs = Stairs {
                    drawing: drawing.clone(),
                    towards,
                    down,
                    height: height.clamp(STEP as i16, MAX_HEIGHT).into(),
                };
                Kind::Stairs(stairs).into_model()
            });
            site.place(model, [x * TILE, 0, y * TILE], cell);
            let reason = site.reason(reason);
            for (x, y) in cell.tiles() {
                site.claim(x, y, ground, reason);
            }
        }
    }
}
