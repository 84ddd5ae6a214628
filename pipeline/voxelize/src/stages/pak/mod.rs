//! Stage 7: the two writers, for VXPK 9 and for the [`compact`] pak, and the records that they share.

mod arrange;
#[doc(hidden)]
pub mod compact;
mod contents;
mod expand;
pub mod gamedata;
mod layout;
mod least;
mod limits;
mod pages;
mod pool;
mod records;
#[doc(hidden)]
pub mod sections;
#[cfg(test)]
mod tests;
mod vxpk;

pub use arrange::{Bake, Chunk, MapGeometry};
pub use contents::{Contents, CookedMap};
pub use expand::expand;
pub use layout::{Blob, Content, Extent, Layout};
pub use least::LeastSize;
#[doc(hidden)]
pub use limits::check_count;
pub use limits::check_size;
pub use records::{ChunkLayout, Record};
pub use vxpk::{lay_out, lay_out_with_pages};
