//! The compact pak's writer. It stores the mesh stage's placements as they are, and copies no model.
//!
//! Each step's result can be cached: a chunk is factored, a model becomes pieces, a map's chunks
//! are packed into blocks, and last the index is written around everyone's blocks.

mod block;
mod chunk;
mod file;
mod map;
mod pieces;
#[cfg(test)]
mod tests;

pub use block::{Block, PackedPage, deflate, json_segments};
pub use chunk::FactoredChunk;
pub use file::{Contents, CookedMap, lay_out};
pub use map::PackedMap;
pub use pieces::{ModelId, ModelPieces};
