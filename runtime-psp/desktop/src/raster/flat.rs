//! Texels, blending, and what is drawn without depth.

use std::ops::Range;

use vxcook_core::draw::{ALPHA_CUTOFF, Rect, Texture, Tile};
use vxcook_spec::pak::{PALETTE_COLORS, swizzled_offset};
use vxcook_spec::{SCREEN_HEIGHT, SCREEN_WIDTH, TILE_PX};

use crate::Picture;

pub(super) const OPAQUE: u32 = 0xff00_0000;

/// A texture with its palette.
#[derive(Clone, Copy)]
pub(super) struct Sampler<'a> {
    texels: &'a [u8],
    width: usize,
    height: usize,
    palette: &'a [u32; PALETTE_COLORS],
    cutoff: u32,
}

impl<'a> Sampler<'a> {
    pub fn new(texture: &Texture<'a>, palette: &'a [u32; PALETTE_COLORS]) -> Self {
        let (width, height) = (texture.width.into(), texture.height.into());
        Self {
            texels: texture.texels,
            width,
            height,
            palette,
            cutoff: ALPHA_CUTOFF,
        }
    }

    /// The palette's first colour everywhere, however faint.
    pub fn plain(palette: &'a [u32; PALETTE_COLORS]) -> Self {
        Self {
            texels: &[0],
            width: 1,
            height: 1,
            palette,
            cutoff: 0,
        }
    }

    /// The colour of the nearest texel, unless it is cut out.
    #[inline(always)]
    pub fn at(&self, x: f64, y: f64) -> Option<u32> {
        let x = ((x as i32).max(0) as usize).min(self.width - 1);
        let y = ((y as i32).max(0) as usize).min(self.height - 1);
        let color = self.palette[usize::from(self.texels[swizzled_offset(self.width, x, y)])];
        (color >> 24 >= self.cutoff).then_some(color)
    }
}

/// The pixels whose centres lie from `start` up to `end`, of `limit` in all.
#[inline(always)]
pub(super) fn centres(start: f64, end: f64, limit: usize) -> Range<usize> {
    let first_from = |edge: f64| {
        let edge = (edge - 0.5).clamp(0.0, limit as f64);
        let whole = edge as i32;
        (whole + i32::from((whole as f64) < edge)) as usize
    };
    first_from(start)..first_from(end)
}

#[inline]
pub(super) fn blend(under: u32, over: u32) -> u32 {
    let alpha = over >> 24;
    let channel = |shift: u32| {
        ((over >> shift & 0xff) * alpha + (under >> shift & 0xff) * (255 - alpha) + 127) / 255
    };
    OPAQUE | channel(16) << 16 | channel(8) << 8 | channel(0)
}

pub(super) fn rect(picture: &mut Picture, rect: &Rect) {
    let [left, top] = stretched(picture, rect.min.map(f64::from));
    let [right, bottom] = stretched(picture, rect.max.map(f64::from));
    for y in centres(top, bottom, picture.height) {
        let row = &mut picture.pixels[y * picture.width..][centres(left, right, picture.width)];
        if rect.color >= OPAQUE {
            row.fill(rect.color);
        } else {
            row.iter_mut()
                .for_each(|pixel| *pixel = blend(*pixel, rect.color));
        }
    }
}

pub(super) fn tile(picture: &mut Picture, tile: &Tile<'_>, texture: Sampler<'_>) {
    let [min, max] = [tile.min, tile.max].map(|it| stretched(picture, it.map(f64::from)));
    let texel = |axis: usize, pixel: usize| {
        let inside = (pixel as f64 + 0.5 - min[axis]) / (max[axis] - min[axis]) * TILE_PX as f64;
        f64::from(tile.texel[axis]) + inside.min((TILE_PX - 1) as f64)
    };
    for y in centres(min[1], max[1], picture.height) {
        for x in centres(min[0], max[0], picture.width) {
            if let Some(color) = texture.at(texel(0, x), texel(1, y)) {
                picture.pixels[y * picture.width + x] = color | OPAQUE;
            }
        }
    }
}

fn stretched(picture: &Picture, [x, y]: [f64; 2]) -> [f64; 2] {
    [
        x * (picture.width as f64 / SCREEN_WIDTH as f64),
        y * (picture.height as f64 / SCREEN_HEIGHT as f64),
    ]
}
