//! One quad of a model.

use std::ops::Range;

use vxcook_model::TILE_SIDE;
use vxcook_spec::ao;

use super::drawing::{Paint, Texel};

/// The height at which a face is no longer darkened by the ground.
pub(crate) const CONTACT_HEIGHT: i16 = ao::CONTACT_RISE_PX as i16;

/// The way that a face's front points. Winding says nothing, since no runtime culls by it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Facing {
    Up,
    Down,
    South,
    North,
    East,
    West,
}

impl Facing {
    /// Every facing.
    pub const ALL: [Self; 6] = [
        Self::Up,
        Self::Down,
        Self::South,
        Self::North,
        Self::East,
        Self::West,
    ];

    /// One step out of the face: east, up and south.
    pub(crate) fn normal(self) -> [i32; 3] {
        match self {
            Self::Up => [0, 1, 0],
            Self::Down => [0, -1, 0],
            Self::South => [0, 0, 1],
            Self::North => [0, 0, -1],
            Self::East => [1, 0, 0],
            Self::West => [-1, 0, 0],
        }
    }

    /// This side of the box from `min` to `max`, as seen from outside with the sky or the north
    /// at the top: bottom left, bottom right, top right, top left.
    pub(crate) fn corners(self, [x0, y0, z0]: [i16; 3], [x1, y1, z1]: [i16; 3]) -> [[i16; 3]; 4] {
        match self {
            Self::Up => [[x0, y1, z1], [x1, y1, z1], [x1, y1, z0], [x0, y1, z0]],
            Self::Down => [[x1, y0, z1], [x0, y0, z1], [x0, y0, z0], [x1, y0, z0]],
            Self::South => [[x0, y0, z1], [x1, y0, z1], [x1, y1, z1], [x0, y1, z1]],
            Self::North => [[x1, y0, z0], [x0, y0, z0], [x0, y1, z0], [x1, y1, z0]],
            Self::East => [[x1, y0, z1], [x1, y0, z0], [x1, y1, z0], [x1, y1, z1]],
            Self::West => [[x0, y0, z0], [x0, y0, z1], [x0, y1, z1], [x0, y1, z0]],
        }
    }
}

/// One quad of a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Face {
    /// East, up and south, in pixels. A triangle repeats its last corner.
    pub corners: [[i16; 3]; 4],
    /// Each corner's place on the sheet in 256ths of a texel. `None` samples the white swatch.
    pub uv: Option<[[u16; 2]; 4]>,
    /// Each corner's red, green and blue, which multiply the texel.
    pub colors: [[u8; 3]; 4],
    /// The way that it points, or mostly points.
    pub facing: Facing,
}

impl Face {
    /// Steps of [`Face::uv`] in a texel.
    pub(crate) const UV_STEPS: u16 = 256;
    /// The longest side that merging makes. The PSP drops a triangle that reaches far off screen.
    pub(crate) const MAX_SIDE: i16 = 32;
    /// How far inside its art a face samples, so that rounding never reaches the next texel.
    pub(crate) const INSET: u16 = 5;

    /// The `facing` side of the box from `min` to `max`, in one colour.
    pub(crate) fn flat(
        facing: Facing,
        min: [i16; 3],
        max: [i16; 3],
        paint: Paint,
        shade: f32,
    ) -> Self {
        let centre = |texel: Texel| {
            texel
                .position()
                .map(|at| at * Self::UV_STEPS + Self::UV_STEPS / 2)
        };
        Self {
            corners: facing.corners(min, max),
            uv: paint.texel().map(|texel| [centre(texel); 4]),
            colors: [paint.tint().map(|channel| dim(channel, shade)); 4],
            facing,
        }
    }

    /// The `facing` side of the box from `min` to `max`, covered by the pixels `[columns, rows]`
    /// of a tile. They read the right way round from outside.
    pub fn tile(
        facing: Facing,
        min: [i16; 3],
        max: [i16; 3],
        tile: u8,
        [columns, rows]: [Range<u8>; 2],
        shade: f32,
    ) -> Self {
        let [left, top] = Texel::new(tile, 0, 0).position();
        let span = |origin: u16, range: Range<u8>| {
            let end = range.end.clamp(1, TILE_SIDE as u8);
            let [start, end] = [range.start.min(end - 1), end].map(|at| origin + u16::from(at));
            [
                start * Self::UV_STEPS + Self::INSET,
                end * Self::UV_STEPS - Self::INSET,
            ]
        };
        let ([u0, u1], [v0, v1]) = (span(left, columns), span(top, rows));
        Self {
            corners: facing.corners(min, max),
            uv: Some([[u0, v1], [u1, v1], [u1, v0], [u0, v0]]),
            colors: [[dim(u8::MAX, shade); 3]; 4],
            facing,
        }
    }

    /// Moves it.
    #[must_use]
    pub fn moved(mut self, by: [i16; 3]) -> Self {
        for corner in &mut self.corners {
            *corner = std::array::from_fn(|axis| corner[axis].saturating_add(by[axis]));
        }
        self
    }

    /// Darkens the corners that are close to the ground, which lies at a height of 0.
    #[must_use]
    pub(crate) fn with_ground_contact(mut self) -> Self {
        for (corner, color) in self.corners.iter().zip(&mut self.colors) {
            let below = CONTACT_HEIGHT - corner[1].clamp(0, CONTACT_HEIGHT);
            if below > 0 {
                let light = 1.0 - ao::CONTACT * f32::from(below) / f32::from(CONTACT_HEIGHT);
                *color = color.map(|channel| dim(channel, light));
            }
        }
        self
    }
}

/// A colour channel under `light`, rounded to the nearest.
#[inline]
pub(crate) fn dim(channel: u8, light: f32) -> u8 {
    (f32::from(channel) * light + 0.5) as u8
}
