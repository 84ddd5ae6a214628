//! Projects a hull's drawing onto boxes: from the front, from the sides and from above.
//!
//! A point's art and light depend on nothing but its place, so quads that overlap agree.

use std::ops::Range;

use vxcook_spec::TILE_PX;

use super::hull::Hull;
use crate::geometry::{Face, Facing, Lighting, Paint, Texel};

const STEPS: i32 = Face::UV_STEPS as i32;
/// How much darker a hull is at the ground than at its top. It stands in for ground contact,
/// which would cut every quad that crosses its upper edge in two.
const FOOT_DARKENING: f32 = 0.16;

pub(super) struct Projection<'a> {
    hull: &'a Hull<'a>,
    /// The drawn rows that a top shows, and the z that they are spread over.
    top: (Range<i32>, Range<i32>),
}

/// A part of a side whose art is one rectangle of the sheet.
struct Decal {
    across: Range<i32>,
    along: Range<i32>,
    /// From the drawing's pixels to the sheet's.
    shift: [i32; 2],
}

impl<'a> Projection<'a> {
    pub fn new(hull: &'a Hull) -> Self {
        let widest = hull.rows().filter_map(|row| hull.layer(row));
        let depth = widest.map(|layer| layer.depth()).max().unwrap_or(1);
        let back = (hull.width() - depth + 1) / 2;
        let rows = match &hull.cap {
            Some((rows, _)) => rows.clone(),
            None => {
                let first = hull.rows().start;
                // The lowest third is trunk and shadow, which are not seen from above.
                let crown = (hull.rows().len() as i32).min(hull.width()) * 2 / 3;
                first..first + crown.max(1)
            }
        };
        Self {
            hull,
            top: (rows, back..back + depth),
        }
    }

    /// Adds the quads for one side of a box.
    pub fn paint(&self, extent: &[Range<i32>; 3], facing: Facing, faces: &mut Vec<Face>) {
        let [across, along] = match facing {
            Facing::Up | Facing::Down => [0, 2],
            Facing::South | Facing::North => [0, 1],
            Facing::East | Facing::West => [2, 1],
        };
        let row = |at: i32| self.row(along, at);
        for decal in self.decals(&extent[across], &extent[along], row) {
            let mut part = extent.clone();
            (part[across], part[along]) = (decal.across.clone(), decal.along.clone());
            let min = part.clone().map(|span| span.start as i16);
            let max = part.map(|span| span.end as i16);
            let shade = Lighting::DRAWN.shades[facing as usize];
            let mut face = Face::flat(facing, min, max, Paint::color([u8::MAX; 3]), shade);
            let columns = [decal.across.start, decal.across.end].map(|x| x * STEPS);
            let rows = self.rows_of(&decal.along, row);
            face.uv = Some(face.corners.map(|corner| {
                let u = inset(i32::from(corner[across]) * STEPS, columns);
                let v = inset(row(corner[along].into()), rows);
                [u + decal.shift[0] * STEPS, v + decal.shift[1] * STEPS].map(|at| at as u16)
            }));
            faces.push(self.darkened(face));
        }
    }

    /// The drawn row, in steps of a pixel, at a place on the y or the z axis.
    fn row(&self, axis: usize, at: i32) -> i32 {
        let (rows, depth) = &self.top;
        match axis {
            1 => (self.hull.height() - at) * STEPS,
            _ => {
                let spread = (at - depth.start) * rows.len() as i32 * STEPS;
                rows.start * STEPS + spread / depth.len() as i32
            }
        }
    }

    /// The drawn pixel row in the middle of the pixel that starts `at`.
    fn middle_row(&self, at: i32, row: impl Fn(i32) -> i32) -> i32 {
        ((row(at) + row(at + 1)) / (2 * STEPS)).clamp(0, self.hull.height() - 1)
    }

    /// The part of the drawing, in steps, that a decal may sample: its rows, within its tiles.
    fn rows_of(&self, along: &Range<i32>, row: impl Fn(i32) -> i32 + Copy) -> [i32; 2] {
        let [a, b] = [along.start, along.end - 1].map(|at| self.middle_row(at, row) / TILE_PX);
        let [top, bottom] = [a.min(b), a.max(b) + 1].map(|tile| tile * TILE_PX * STEPS);
        let [a, b] = [along.start, along.end].map(|at| row(at).clamp(top, bottom));
        [a.min(b), a.max(b)]
    }

    /// Cuts a side wherever neighbours in the drawing are not neighbours on the sheet.
    fn decals(
        &self,
        across: &Range<i32>,
        along: &Range<i32>,
        row: impl Fn(i32) -> i32 + Copy,
    ) -> Vec<Decal> {
        let mut decals = Vec::<Decal>::new();
        for at in along.clone() {
            let y = self.middle_row(at, row);
            let mut start = across.start;
            while start < across.end {
                let shift = self.shift(start, y);
                let mut seams = (start / TILE_PX + 1..).map(|tile| tile * TILE_PX);
                let end = seams.find(|&x| x >= across.end || self.shift(x, y) != shift);
                let span = start..end.map_or(across.end, |end| end.min(across.end));
                start = span.end;
                let goes_on = |decal: &&mut Decal| {
                    decal.along.end == at && decal.across == span && decal.shift == shift
                };
                match decals.iter_mut().find(goes_on) {
                    Some(decal) => decal.along.end += 1,
                    None => decals.push(Decal {
                        across: span,
                        along: at..at + 1,
                        shift,
                    }),
                }
            }
        }
        decals
    }

    fn shift(&self, x: i32, y: i32) -> [i32; 2] {
        let texel = self.hull.drawing.paint(x, y).texel();
        let [u, v] = texel.map_or([0; 2], Texel::position).map(i32::from);
        [u - x, v - y]
    }

    fn darkened(&self, mut face: Face) -> Face {
        for (corner, color) in face.corners.iter().zip(&mut face.colors) {
            let below_top = 1.0 - f32::from(corner[1]) / self.hull.height() as f32;
            let light = 1.0 - FOOT_DARKENING * below_top;
            *color = color.map(|channel| (f32::from(channel) * light + 0.5) as u8);
        }
        face
    }
}

/// Keeps a texture coordinate just within a span, so that rounding never samples beyond it.
fn inset(at: i32, [start, end]: [i32; 2]) -> i32 {
    let margin = i32::from(Face::INSET);
    at.min(end - margin).max(start + margin)
}
