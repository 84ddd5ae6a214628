//! Cuts a chunk's meshes into the records that the runtime reads.

use serde::{Deserialize, Serialize};
use vxcook_spec::pak::MeshKind;

use crate::stages::mesh::{ChunkMeshes, Group, Span, Stamp};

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

impl From<&ChunkMeshes> for ChunkLayout {
    fn from(meshes: &ChunkMeshes) -> Self {
        Self {
            records: meshes.groups.iter().flat_map(records).collect(),
            stamps: meshes.stamps.clone(),
        }
    }
}

/// A record holds one draw call of each kind, so a longer mesh goes on in the next.
fn records(group: &Group) -> impl Iterator<Item = Record> {
    let kinds = MeshKind::ALL.map(|kind| match kind {
        MeshKind::Terrain => &group.terrain,
        MeshKind::GroundBake => &group.bake,
        MeshKind::TerrainKeep => &group.kept,
        MeshKind::TreeHull => &group.trees[0],
        MeshKind::TreeCoarse => &group.trees[1],
        MeshKind::TreeBox => &group.trees[2],
        MeshKind::Water => &group.water,
        MeshKind::Grass => &group.grass,
        MeshKind::Flower => &group.flowers,
    });
    let count = kinds.iter().map(|spans| spans.len()).max().unwrap_or(0);
    (0..count).map(move |index| {
        let mut meshes = kinds.map(|spans| spans.get(index).cloned().unwrap_or_default());
        if let Some((page, ticks)) = group.own_page {
            let unused = &mut meshes[MeshKind::GroundBake as usize];
            (unused.run, unused.first) = (page + 1, ticks.into());
        }
        Record {
            ring: group.ring,
            bounds: group.bounds,
            baked: index < group.bake.len(),
            meshes,
        }
    })
}

impl Record {
    /// Which of its chunk's own pages it shows, and each frame's ticks. A record is released and
    /// cannot grow, so these lie in the span of the bake, which such a record never has.
    pub(super) fn own_page(&self) -> Option<(u16, u16)> {
        let span = &self.meshes[MeshKind::GroundBake as usize];
        Some((
            span.run.checked_sub(1).filter(|_| span.quads == 0)?,
            span.first as u16,
        ))
    }
}
