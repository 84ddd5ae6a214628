//! Rectangles, drawings, voxel grids and faces. It knows no shape and no stage.

mod bounds;
mod drawing;
mod face;
mod flood;
mod grid;
mod mask;
mod merge;
mod quad;
mod rect;
#[cfg(test)]
mod tests;

pub(crate) use bounds::Bounds;
pub(crate) use drawing::{BLACK, DARK, Drawing, GREY, Paint, Texel, WHITE};
pub(crate) use face::{CONTACT_HEIGHT, dim};
pub use face::{Face, Facing};
pub(crate) use flood::flood;
pub(crate) use grid::{Grid, Lighting};
pub(crate) use mask::{EDGES, EDGES_AND_CORNERS, Mask, Pixel};
pub use quad::Quad;
pub(crate) use quad::{moved, quad};
pub use rect::Rect;
