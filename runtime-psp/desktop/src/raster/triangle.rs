//! Fills triangles, row by row, with perspective-correct texture and colour.
//!
//! Cooked quads often end in the middle of a neighbour's edge. In `f32` such joints crack open at
//! stray pixels, and faces that nothing should show get through, so the work is in `f64`.

use std::ops::Range;

use vxcook_core::draw::modulate;

use super::flat::{OPAQUE, Sampler, blend, centres};
use crate::Picture;

/// In [`Corner::outside`]: nearer than the near plane.
const TOO_NEAR: u8 = 1;
/// Moves every triangle by far more than a rounding error and far less than a pixel. Seen from
/// above, many edges would otherwise run exactly through pixel centres, where rounding decides.
const NUDGE: [f64; 2] = [-1.0e-7, -0.618_034e-7];
/// Depths this close are equal but for rounding, so the first one drawn stays.
const DEPTH_TIE: f64 = 1.0e-11;

/// What is drawn on.
#[derive(Debug)]
pub(super) struct Target {
    pub picture: Picture,
    pub depth: Vec<f64>,
    /// The rows that get triangles.
    pub rows: Range<usize>,
}

pub(super) struct Brush<'a> {
    pub texture: Sampler<'a>,
    pub pass: Pass,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pass {
    /// Replaces what is behind it.
    Opaque,
    /// Blends over what is behind it.
    Decal,
    /// Blends over what is in front of it.
    Hidden,
}

/// A vertex in clip space.
#[derive(Clone, Copy, Debug)]
pub(super) struct Corner {
    clip: [f64; 4],
    texel: [f64; 2],
    color: u32,
    /// A bit for each side of the view that it is beyond.
    outside: u8,
}

/// A vertex on the screen.
#[derive(Clone, Copy)]
struct Point<'a> {
    x: f64,
    y: f64,
    inverse_w: f64,
    corner: &'a Corner,
}

/// A value that changes evenly across the screen, from a triangle's top point.
#[derive(Clone, Copy)]
struct Slope {
    start: f64,
    across: f64,
    down: f64,
}

/// Everything that varies over a triangle. All but depth are divided by `w`.
struct Slopes {
    depth: Slope,
    inverse_w: Slope,
    texel: [Slope; 2],
    /// Red, green and blue, unless the triangle has one colour.
    color: Option<[Slope; 3]>,
}

impl Corner {
    #[inline(always)]
    pub fn new(clip: [f64; 4], texel: [f64; 2], color: u32) -> Self {
        let [x, y, z, w] = clip;
        let outside = u8::from(z < -w)
            | u8::from(x < -w) << 1
            | u8::from(x > w) << 2
            | u8::from(y < -w) << 3
            | u8::from(y > w) << 4;
        Self {
            clip,
            texel,
            color,
            outside,
        }
    }

    /// Where the edge from this corner to one that is too near meets the near plane.
    fn cut_towards(&self, near: &Self) -> Self {
        let margin = |corner: &Self| corner.clip[2] + corner.clip[3];
        let share = margin(self) / (margin(self) - margin(near));
        let mix = |from: f64, to: f64| from + (to - from) * share;
        let (from, to) = (self.color.to_le_bytes(), near.color.to_le_bytes());
        let color = std::array::from_fn(|at| (mix(from[at].into(), to[at].into()) + 0.5) as u8);
        Self {
            clip: std::array::from_fn(|at| mix(self.clip[at], near.clip[at])),
            texel: std::array::from_fn(|at| mix(self.texel[at], near.texel[at])),
            color: u32::from_le_bytes(color),
            outside: 0,
        }
    }
}

impl Target {
    #[inline]
    pub fn triangle(&mut self, corners: [&Corner; 3], brush: &Brush<'_>) {
        let [a, b, c] = corners;
        if a.outside & b.outside & c.outside != 0 {
            return;
        }
        if (a.outside | b.outside | c.outside) & TOO_NEAR == 0 {
            return self.fill(corners, brush);
        }
        let mut kept = Vec::with_capacity(4);
        for (from, to) in [(a, b), (b, c), (c, a)] {
            match (from.outside & TOO_NEAR == 0, to.outside & TOO_NEAR == 0) {
                (true, true) => kept.push(*from),
                (true, false) => kept.extend([*from, from.cut_towards(to)]),
                (false, true) => kept.push(to.cut_towards(from)),
                (false, false) => {}
            }
        }
        for last in 2..kept.len() {
            self.fill([&kept[0], &kept[last - 1], &kept[last]], brush);
        }
    }

    fn fill(&mut self, [a, b, c]: [&Corner; 3], brush: &Brush<'_>) {
        let (mut top, mut middle, mut bottom) = (self.project(a), self.project(b), self.project(c));
        if middle.y < top.y {
            (top, middle) = (middle, top);
        }
        if bottom.y < middle.y {
            (middle, bottom) = (bottom, middle);
        }
        if middle.y < top.y {
            (top, middle) = (middle, top);
        }
        if bottom.y < self.rows.start as f64 || top.y > self.rows.end as f64 {
            return;
        }
        // Most triangles of a distant tree cover no pixel's centre, and never need their slopes.
        let mut slopes = None;
        // An edge is always walked downwards, so two triangles that share it agree on every pixel.
        let lean = |from: Point<'_>, to: Point<'_>| (to.x - from.x) / (to.y - from.y);
        for (from, to) in [(top, middle), (middle, bottom)] {
            let (long, short) = (lean(top, bottom), lean(from, to));
            let rows = centres(from.y, to.y, self.rows.end);
            for y in rows.start.max(self.rows.start)..rows.end {
                let centre = y as f64 + 0.5;
                let one = top.x + long * (centre - top.y);
                let other = from.x + short * (centre - from.y);
                let columns = centres(one.min(other), one.max(other), self.picture.width);
                if !columns.is_empty() {
                    let slopes = slopes.get_or_insert_with(|| Slopes::new(top, middle, bottom));
                    self.row(y, columns, top, slopes, brush);
                }
            }
        }
    }

    #[inline(always)]
    fn project<'a>(&self, corner: &'a Corner) -> Point<'a> {
        let [x, y, _, w] = corner.clip;
        let inverse_w = 1.0 / w;
        Point {
            x: (0.5 + x * inverse_w * 0.5) * self.picture.width as f64 + NUDGE[0],
            y: (0.5 - y * inverse_w * 0.5) * self.picture.height as f64 + NUDGE[1],
            inverse_w,
            corner,
        }
    }

    #[inline(always)]
    fn row(
        &mut self,
        y: usize,
        columns: Range<usize>,
        top: Point<'_>,
        slopes: &Slopes,
        brush: &Brush<'_>,
    ) {
        let start = y * self.picture.width;
        let pixels = &mut self.picture.pixels[start..][columns.clone()];
        let depths = &mut self.depth[start..][columns.clone()];
        let down = y as f64 + 0.5 - top.y;
        for ((x, pixel), nearest) in (columns.start as i32..).zip(pixels).zip(depths) {
            let across = x as f64 + 0.5 - top.x;
            let here = |slope: &Slope| slope.start + (slope.down * down + slope.across * across);
            let depth = here(&slopes.depth);
            let shows = if brush.pass == Pass::Hidden {
                depth > *nearest + DEPTH_TIE
            } else {
                depth < *nearest - DEPTH_TIE
            };
            if !shows {
                continue;
            }
            let w = 1.0 / here(&slopes.inverse_w);
            let Some(texel) = brush
                .texture
                .at(here(&slopes.texel[0]) * w, here(&slopes.texel[1]) * w)
            else {
                continue;
            };
            let channel = |slope: &Slope| u32::from((here(slope) * w + 0.5) as u8);
            let shade = match &slopes.color {
                Some([red, green, blue]) => {
                    channel(red) | channel(green) << 8 | channel(blue) << 16
                }
                None => top.corner.color,
            };
            let color = modulate(texel, shade);
            if brush.pass == Pass::Opaque {
                (*pixel, *nearest) = (color | OPAQUE, depth);
            } else {
                *pixel = blend(*pixel, color);
            }
        }
    }
}

impl Slopes {
    #[inline(always)]
    fn new(top: Point<'_>, middle: Point<'_>, bottom: Point<'_>) -> Self {
        let (x1, y1) = (middle.x - top.x, middle.y - top.y);
        let (x2, y2) = (bottom.x - top.x, bottom.y - top.y);
        let inverse_area = 1.0 / (x1 * y2 - x2 * y1);
        let slope = |[start, one, two]: [f64; 3]| {
            let start = start * top.inverse_w;
            let (one, two) = (
                one * middle.inverse_w - start,
                two * bottom.inverse_w - start,
            );
            Slope {
                start,
                across: (one * y2 - two * y1) * inverse_area,
                down: (two * x1 - one * x2) * inverse_area,
            }
        };
        let (a, b, c) = (top.corner, middle.corner, bottom.corner);
        let texel = |axis: usize| slope([a.texel[axis], b.texel[axis], c.texel[axis]]);
        let channel = |shift: u32| slope([a, b, c].map(|it| f64::from((it.color >> shift) as u8)));
        let shaded = a.color != b.color || a.color != c.color;
        Self {
            depth: slope([a.clip[2], b.clip[2], c.clip[2]]),
            inverse_w: slope([1.0; 3]),
            texel: [texel(0), texel(1)],
            color: shaded.then(|| [channel(0), channel(8), channel(16)]),
        }
    }
}
