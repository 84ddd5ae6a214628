//! The pak format.

/// A vertex as the PSP's graphics engine reads it.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Vertex {
    /// The fraction of the page's width and height, times 32768.
    pub uv: [u16; 2],
    /// The colour that multiplies the texel, as ABGR.
    pub color: u32,
    /// East, up and south, in pixels.
    pub position: [i16; 3],
    /// Zero.
    pub padding: i16,
}
