//! Stairs: a cell drawn from the side becomes a flight of steps, or a well with steps in it.

use std::ops::Range;

use serde::Serialize;
use vxcook_spec::{CELL_PX, TILE_PX};

use crate::geometry::{DARK, Drawing, Face, Facing, Paint, Rect, Texel, WHITE};

/// The drawn width and height of a step.
pub(crate) const STEP: i32 = 4;
/// A shade with fewer pixels than this in the middle of a drawing is a highlight.
const MIN_MATERIAL_PIXELS: usize = 12;

mod shade {
    pub const FRONT: f32 = 1.0;
    pub const BACK: f32 = 0.68;
    pub const TREAD: f32 = 1.0;
    pub const RISER: f32 = 0.68;
    pub const TALL_END: f32 = 0.78;
    pub const WELL_FAR_WALL: f32 = 0.9;
    pub const WELL_NEAR_WALL: f32 = 0.55;
    pub const WELL_TREAD: f32 = 0.95;
    /// How much darker each pixel along a stairwell is than the last.
    pub const WELL_DIMMING: f32 = 0.04;
    /// The edge of a tread, as a share of the light on the rest.
    pub const NOSING: f32 = 0.55;
    /// Nearly black: the opening that the flight leaves by.
    pub const WELL_END: f32 = 0.15;
}

/// A flight, with its origin at the cell's north-west corner.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Stairs {
    pub drawing: Drawing,
    pub towards: Facing,
    pub down: bool,
    pub height: i32,
}

impl Stairs {
    pub fn faces(&self) -> Vec<Face> {
        let (mut faces, material) = (Vec::new(), self.material());
        for near in (0..CELL_PX).step_by(STEP as usize) {
            if self.down {
                self.sunken_step(near, material, &mut faces);
            } else {
                self.rising_step(near, material, &mut faces);
            }
        }
        let (x, art) = (self.edge(CELL_PX), self.columns(CELL_PX - 1..CELL_PX));
        if self.down {
            let facing = self.backwards();
            faces.extend(self.wall(facing, x, art, 0..CELL_PX, shade::WELL_END));
            faces
        } else {
            faces.extend(self.wall(self.towards, x, art, 0..CELL_PX, shade::TALL_END));
            faces.into_iter().map(Face::with_ground_contact).collect()
        }
    }

    /// The step that starts `near` pixels along the flight.
    fn rising_step(&self, near: i32, material: Paint, faces: &mut Vec<Face>) {
        let (columns, top) = (self.columns(near..near + STEP), CELL_PX - near - STEP);
        let side = |facing, z, shade| self.wall(facing, z, columns.clone(), top..CELL_PX, shade);
        faces.extend(side(Facing::South, CELL_PX, shade::FRONT));
        faces.extend(side(Facing::North, 0, shade::BACK));
        let tread = |along, shade| self.tread(along, top, material, shade);
        faces.push(tread(near..near + 1, shade::TREAD * shade::NOSING));
        faces.push(tread(near + 1..near + STEP, shade::TREAD));
        faces.push(self.riser(self.backwards(), near, top, material));
    }

    fn sunken_step(&self, near: i32, material: Paint, faces: &mut Vec<Face>) {
        let (columns, bottom) = (self.columns(near..near + STEP), near + STEP);
        let side = |facing, z, shade| self.wall(facing, z, columns.clone(), 0..bottom, shade);
        faces.extend(side(Facing::South, 0, shade::WELL_FAR_WALL));
        faces.extend(side(Facing::North, CELL_PX, shade::WELL_NEAR_WALL));
        let light = shade::WELL_TREAD - shade::WELL_DIMMING * near as f32;
        let tread = |along, shade| self.tread(along, bottom, material, shade);
        faces.push(tread(near..bottom - 1, light));
        faces.push(tread(bottom - 1..bottom, light * shade::NOSING));
        faces.push(self.riser(self.towards, near, near, material));
    }

    /// What the steps are made of: the commoner light shade, if there is plenty of it. The rows that
    /// are level with a tread will not do, as they often show a banister or the room behind.
    fn material(&self) -> Paint {
        let pixels = || Rect::new(STEP, STEP, CELL_PX - STEP * 2, CELL_PX - STEP).tiles();
        let of = |shade| pixels().filter(move |&(x, y)| self.drawing.shade(x, y) == shade);
        let light = (WHITE..DARK).max_by_key(|&shade| of(shade).count());
        let light = light.filter(|&shade| of(shade).count() >= MIN_MATERIAL_PIXELS);
        let (x, y) = of(light.unwrap_or(DARK)).last().unwrap_or((0, 0));
        self.drawing.paint(x, y)
    }

    /// A strip of a step's top, level with the top of a drawn row.
    fn tread(&self, along: Range<i32>, row: i32, material: Paint, shade: f32) -> Face {
        let (columns, y) = (self.columns(along), self.level(row));
        let ends = [[columns.start, y, 0], [columns.end, y, CELL_PX]];
        let [min, max] = ends.map(|end| end.map(|at| at as i16));
        Face::flat(Facing::Up, min, max, material, shade)
    }

    /// The face between two treads, from the top of a drawn row down.
    fn riser(&self, facing: Facing, along: i32, row: i32, material: Paint) -> Face {
        let x = self.edge(along);
        let ends = [
            [x, self.level(row + STEP), 0],
            [x, self.level(row), CELL_PX],
        ];
        let [min, max] = ends.map(|end| end.map(|at| at as i16));
        Face::flat(facing, min, max, material, shade::RISER)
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
            rows.start..rows.end.min(TILE_PX),
            rows.start.max(TILE_PX)..rows.end,
        ];
        let bands = bands.into_iter().filter(|band| !band.is_empty());
        bands.filter_map(move |band| {
            let (low, high) = (self.level(band.end), self.level(band.start));
            let ends = match facing {
                Facing::East | Facing::West => [[at, low, 0], [at, high, CELL_PX]],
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
        let art =
            art.map(|span| (span.start % TILE_PX) as u8..((span.end - 1) % TILE_PX + 1) as u8);
        let [min, max] = ends.map(|end| end.map(|at| at as i16));
        Some(Face::tile(facing, min, max, tile, art, shade))
    }

    /// The height of the top of a drawn row.
    fn level(&self, row: i32) -> i32 {
        let top = if self.down { 0 } else { self.height };
        top - row * self.height / CELL_PX
    }

    /// The x of a distance along the flight.
    fn edge(&self, along: i32) -> i32 {
        match self.towards {
            Facing::East => along,
            _ => CELL_PX - along,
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
