//! Which of a map's meshes a quality rung draws. Drawing, loading and budgets all ask here.

use vxcook_spec::pak::{
    ChunkRecord, META_FLAG_COARSE_TREES, META_FLAG_TREE_BOXES, MeshKind, MeshRange, NONE, Stamp,
};
use vxcook_spec::{CELL_PX, Dials, Quality, mesh};

use crate::math::{Bounds, Vec3};

const QUAD_INDICES: u16 = 6;
const QUAD_VERTICES: u16 = 4;

/// A quality rung, applied to what one pak has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Detail {
    pub dials: Dials,
    trees: MeshKind,
}

impl Detail {
    pub fn new(quality: Quality, meta_flags: u32) -> Self {
        let dials = quality.dials();
        let all_levels = META_FLAG_TREE_BOXES | META_FLAG_COARSE_TREES;
        // Without a coarse level the fine one is drawn: slower, but never treeless.
        let coarse = dials.coarse_trees && meta_flags & all_levels == all_levels;
        Self {
            dials,
            trees: if coarse {
                MeshKind::TreeCoarse
            } else {
                MeshKind::TreeHull
            },
        }
    }

    /// The meshes that a record shows, in drawing order.
    pub fn meshes(
        self,
        record: &ChunkRecord,
        at_rest: bool,
    ) -> impl Iterator<Item = (MeshKind, MeshRange)> {
        let baked = at_rest
            && self.dials.baked_ground
            && record.bake_page != NONE
            && record.mesh(MeshKind::GroundBake).indices > 0;
        let ground: &[_] = if baked {
            &[MeshKind::GroundBake, MeshKind::TerrainKeep]
        } else {
            &[MeshKind::Terrain]
        };
        let rest = [
            self.trees,
            MeshKind::Water,
            MeshKind::Grass,
            MeshKind::Flower,
        ];
        (ground.iter().copied().chain(rest))
            .map(move |kind| match kind {
                MeshKind::Grass | MeshKind::Flower => (kind, self.thinned(record.mesh(kind))),
                _ => (kind, record.mesh(kind)),
            })
            .filter(|(_, mesh)| mesh.indices > 0)
    }

    /// The first of a mesh's quads, which the cook orders so that any prefix is spread evenly.
    fn thinned(self, mesh: MeshRange) -> MeshRange {
        if self.dials.detail_divisor == 1 {
            return mesh;
        }
        let quads = (mesh.indices / QUAD_INDICES).div_ceil(self.dials.detail_divisor as u16);
        let vertices = mesh.vertices.min(quads * QUAD_VERTICES);
        MeshRange {
            vertices,
            indices: quads * QUAD_INDICES,
            ..mesh
        }
    }
}

pub(crate) fn record_bounds(record: &ChunkRecord) -> Bounds {
    Bounds {
        min: record.min.into(),
        max: record.max.into(),
    }
}

/// A stamp records only its cell, so it is taken to fill a generous box around that.
pub(crate) fn stamp_bounds(stamp: &Stamp) -> Bounds {
    let reach = Vec3::new(1.0, 1.0, 1.0) * mesh::STAMP_REACH_PX as f32;
    let corner = Vec3::from([stamp.x, 0, stamp.y]) * CELL_PX as f32;
    Bounds {
        min: corner - reach,
        max: corner + reach,
    }
}
