//! What the mesh stage hands on: runs of quads, and a small layout that says what they are.
//!
//! Every mesh is a list of quads, drawn as the triangles 0 1 2 and 0 2 3, so a whole pak shares
//! one index list. The runs are bulky and go straight to the cache; later stages read only the
//! layout.

use serde::{Deserialize, Serialize};

/// Four corners. A triangle repeats its last corner.
pub type Quad = [vxcook_spec::pak::Vertex; 4];

/// The most quads in one mesh range, whose index count is 16 bits wide.
pub const MAX_SPAN_QUADS: u32 = u16::MAX as u32 / 6;

/// A chunk's column and row on its map. The border ring has negative ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ChunkPos {
    /// The row. It comes first so that chunks sort in reading order.
    pub y: i16,
    /// The column.
    pub x: i16,
}

/// One chunk, meshed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ChunkMesh {
    /// The quads that the layout's spans point into.
    pub runs: Vec<Vec<Quad>>,
    /// What they are.
    pub layout: ChunkLayout,
}

/// How a chunk's runs make up pak records.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ChunkLayout {
    /// The border ring and the map proper take separate records, and a dense chunk takes several.
    pub records: Vec<Record>,
    /// Removable meshes. A cell may have several.
    pub stamps: Vec<Stamp>,
}

/// One chunk record of the pak.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    /// Whether it is part of the border ring, which only the current map shows.
    pub ring: bool,
    /// The least x, y and z, then the greatest, of all its quads before the cull.
    pub bounds: [i16; 6],
    /// Whether it names the chunk's bake page.
    pub baked: bool,
    /// Its meshes, in the pak's order of mesh kinds.
    pub meshes: [Span; 9],
}

/// A mesh that a guest can remove.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    /// The cell that the `stamp` op names.
    pub cell: [i16; 2],
    /// Its quads.
    pub span: Span,
}

/// Consecutive quads of one run. Spans may overlap, and then share bytes in the pak.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    /// The position in [`ChunkMesh::runs`]. It means nothing when `quads` is 0.
    pub run: u16,
    /// The first quad.
    pub first: u32,
    /// How many quads, at most [`MAX_SPAN_QUADS`].
    pub quads: u32,
    /// The span starts with its downward faces, lowest first: each height they top out at,
    /// and how many do. The cull drops a prefix of them without touching a vertex.
    pub undersides: Vec<(i16, u32)>,
}
