//! Notices early that a world cannot fit the format.

use std::collections::HashSet;

use vxcook_model::{Diagnostic, Digest};
use vxcook_spec::pak::MeshKind;

use super::arrange::{Bake, Chunk};
use super::limits::{check_count, check_size};
use crate::geometry::Quad;

/// What a pak takes at least, going by the chunks seen so far.
///
/// One tally takes either estimated or finished meshes, since it cannot match the two up.
#[derive(Debug, Default)]
pub struct LeastSize {
    /// Each with the first of its quads that is stored.
    meshes: HashSet<(Digest, u32)>,
    bakes: HashSet<Bake>,
    bytes: u64,
}

impl LeastSize {
    /// Bytes of vertices.
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// Counts what [`crate::stages::mesh::estimate`] answers.
    ///
    /// # Errors
    /// If the pak can no longer fit.
    #[doc(hidden)]
    pub fn add_estimated(&mut self, meshes: &[(Digest, u64)]) -> Result<(), Diagnostic> {
        for &(digest, bytes) in meshes {
            self.add(digest, 0, bytes);
        }
        check_size(self.bytes).map(drop)
    }

    /// Counts a finished chunk.
    ///
    /// # Errors
    /// If the pak can no longer fit.
    pub fn add_finished(&mut self, chunk: &Chunk<'_>) -> Result<(), Diagnostic> {
        let records = chunk.layout.records.iter();
        let meshes = records.flat_map(|record| record.meshes.iter().zip(MeshKind::ALL));
        // Kept terrain is drawn from the terrain's own vertices.
        let stored = meshes.filter(|&(span, kind)| span.quads > 0 && kind != MeshKind::TerrainKeep);
        for (span, _) in stored {
            let bytes = u64::from(span.quads) * size_of::<Quad>() as u64;
            self.add(chunk.runs[usize::from(span.run)].digest, span.first, bytes);
        }
        self.bakes.extend(chunk.bake);
        check_count("pages", self.bakes.len())?;
        check_size(self.bytes).map(drop)
    }

    fn add(&mut self, digest: Digest, first: u32, bytes: u64) {
        if self.meshes.insert((digest, first)) {
            self.bytes += bytes;
        }
    }
}
