//! The small part of the mesh stage's result, which is all that the cull reads.

use serde::{Deserialize, Serialize};

/// The most quads in one draw call, whose index count is 16 bits wide.
pub const MAX_SPAN_QUADS: u32 = u16::MAX as u32 / 6;

/// What a chunk draws. The quads themselves are in its runs.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[doc(hidden)]
pub struct ChunkMeshes {
    pub(crate) groups: Vec<Group>,
    /// A cell may have several.
    pub(crate) stamps: Vec<Stamp>,
}

impl ChunkMeshes {
    /// Whether any of them shows the chunk's bake page.
    pub fn is_baked(&self) -> bool {
        self.groups.iter().any(|group| !group.bake.is_empty())
    }
}

/// Meshes that are in or out of view together: a chunk's ring, its body, or a quarter of either.
/// Each is a list of draw calls.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Group {
    /// Whether it is part of the border ring, which only the current map shows.
    pub ring: bool,
    /// The least x, y and z, then the greatest, of all its quads before the cull.
    pub bounds: [i16; 6],
    pub terrain: Vec<Span>,
    /// The quads that show the ground bake.
    pub bake: Vec<Span>,
    /// The terrain that is still drawn beside the bake.
    pub kept: Vec<Span>,
    /// Round scenery: fine, coarse, and as boxes.
    pub trees: [Vec<Span>; 3],
    pub water: Vec<Span>,
    pub grass: Vec<Span>,
    pub flowers: Vec<Span>,
    /// Which of the chunk's own pages it shows in place of the map's, and each frame's ticks.
    pub own_page: Option<(u16, u8)>,
}

/// A mesh that a guest can remove.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    /// The cell that the `stamp` op names.
    pub cell: [i16; 2],
    /// Its quads.
    pub span: Span,
}

/// Consecutive quads of one run: a draw call. Spans may overlap.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    /// Which of the chunk's runs. It means nothing when `quads` is 0.
    pub run: u16,
    /// The first quad.
    pub first: u32,
    /// How many quads, at most [`MAX_SPAN_QUADS`].
    pub quads: u32,
    /// The span starts with its downward faces, lowest first: each height they top out at,
    /// and how many do. The cull drops a prefix of them without touching a vertex.
    pub undersides: Vec<(i16, u32)>,
}
