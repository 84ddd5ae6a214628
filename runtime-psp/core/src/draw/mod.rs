//! One frame, with every decision made. A back end only draws it.
//!
//! Triangles are double-sided and flat-lit. Texels are sampled without filtering, looked up in a
//! palette, dropped if their alpha is under [`ALPHA_CUTOFF`] and multiplied by the vertex colour.
//! Nearer wins the depth test, and of two equals the first.

mod cards;
mod font;
mod pending;
mod screen;
mod world;

use alloc::vec::Vec;

use vxcook_spec::pak::{PALETTE_COLORS, Vertex};
use vxcook_spec::sky;

pub(crate) use self::pending::PendingFrame;
pub use self::screen::label_rects;
use crate::camera::Camera;
use crate::math::Vec3;

/// A texel whose colour has less alpha than this is not drawn.
pub const ALPHA_CUTOFF: u32 = 0x80;
/// The two triangles of a card or a shadow.
pub const QUAD_INDICES: [u16; 6] = [0, 1, 2, 0, 2, 3];

/// One frame. Its vertices, indices and texels are the pak's own, 16-aligned in the arena.
#[derive(Clone, Debug)]
pub struct DrawList<'a> {
    /// Where it is seen from.
    pub camera: Camera,
    /// Opaque bands, top to bottom, that cover the screen. Some may be empty.
    pub backdrop: [Rect; sky::BANDS.len()],
    /// The palettes that textures name, already tinted.
    pub palettes: Vec<Palette>,
    /// What to draw, in order.
    pub items: Vec<Item<'a>>,
}

/// A colour for each texel value, as ABGR, aligned for the PSP.
#[derive(Clone, Debug, PartialEq, Eq)]
#[repr(C, align(16))]
pub struct Palette(pub [u32; PALETTE_COLORS]);

/// One thing to draw.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Item<'a> {
    /// Opaque triangles that test and write depth.
    Mesh(Mesh<'a>),
    /// An untextured quad that is blended where it passes the depth test, and writes no depth.
    Shadow {
        /// Its corners, in order around it.
        corners: [Vec3; 4],
        /// Its colour, as ABGR.
        color: u32,
    },
    /// A card that is blended only where something nearer hides it, and writes no depth.
    Ghost(Card<'a>),
    /// An opaque card that tests and writes depth.
    Card(Card<'a>),
    /// A tile of the UI, over everything before it.
    Tile(Tile<'a>),
    /// A rectangle, blended over everything before it.
    Rect(Rect),
}

/// Cooked triangles.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mesh<'a> {
    /// Their vertices, in the map's own space.
    pub vertices: &'a [Vertex],
    /// Three for each triangle. Every one names a vertex.
    pub indices: &'a [u16],
    /// What they sample.
    pub texture: Texture<'a>,
    /// From the map's space to the world's.
    pub offset: Vec3,
    /// If not zero, each vertex is replaced by [`Camera::pulled`]. Always zero on the `psp` rung.
    pub pull: f32,
    /// For [`Camera::projection`].
    pub depth_bias: f32,
}

/// A picture standing in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Card<'a> {
    /// Its corners in the world, already leaned and pulled, for [`QUAD_INDICES`].
    pub vertices: [Vertex; 4],
    /// What it samples.
    pub texture: Texture<'a>,
}

/// Eight by eight texels, stretched over a square of the screen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tile<'a> {
    /// The square's left and top. It covers the pixels whose centres are inside it.
    pub min: [f32; 2],
    /// Its right and bottom.
    pub max: [f32; 2],
    /// The first texel's column and row. The whole tile is inside the texture.
    pub texel: [u16; 2],
    /// What it samples.
    pub texture: Texture<'a>,
}

/// Pixels of the screen in one colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rect {
    /// The first column and row.
    pub min: [u16; 2],
    /// One past the last column and row.
    pub max: [u16; 2],
    /// Its colour, as ABGR.
    pub color: u32,
}

/// One frame of a page, and its palette.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Texture<'a> {
    /// Swizzled, one byte each.
    pub texels: &'a [u8],
    /// Texels across, which need not be a power of two.
    pub width: u16,
    /// Texels down, which need not be a power of two.
    pub height: u16,
    /// A position in [`DrawList::palettes`].
    pub palette: usize,
}

/// A colour with its red, green and blue multiplied by another's.
#[inline]
pub fn modulate(color: u32, by: u32) -> u32 {
    let channel = |shift: u32| ((color >> shift & 0xff) * (by >> shift & 0xff) + 127) / 255;
    color & 0xff00_0000 | channel(16) << 16 | channel(8) << 8 | channel(0)
}
