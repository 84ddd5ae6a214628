//! The paths and names of version 0.1.

/// The ground bake, now in [`crate::stages::atlas`].
pub mod bake {
    use vxcook_model::Bitmap;

    use crate::stages::measure::ChunkPlan;

    /// Paints the bake page of a chunk from the first frame of its terrain page.
    #[deprecated = "use `stages::atlas::bake`"]
    pub fn bake(plan: &ChunkPlan, terrain_page: &[u8]) -> Bitmap {
        crate::stages::atlas::bake(plan, terrain_page)
    }
}

/// A chunk's quads and records.
pub mod chunk {
    pub use crate::geometry::Quad;
    pub use crate::stages::measure::ChunkPos;
    pub use crate::stages::mesh::{MAX_SPAN_QUADS, Span, Stamp};
    pub use crate::stages::pak::{ChunkLayout, Record};

    /// One chunk, meshed.
    #[derive(Clone, Debug, Default, PartialEq, Eq)]
    pub struct ChunkMesh {
        /// The quads that the layout's spans point into.
        pub runs: Vec<Vec<Quad>>,
        /// What they are.
        pub layout: ChunkLayout,
    }
}

/// The cull, on records.
pub mod cull {
    use crate::stages::cull::drop_undersides;
    use crate::stages::pak::ChunkLayout;

    /// Shortens each span by its downward faces that top out at or below the cull height.
    #[deprecated = "use `stages::cull::cull`"]
    pub fn cull(layout: &ChunkLayout) -> ChunkLayout {
        let mut layout = layout.clone();
        let meshes = layout.records.iter_mut().flat_map(|it| &mut it.meshes);
        let stamps = layout.stamps.iter_mut().map(|stamp| &mut stamp.span);
        meshes.chain(stamps).for_each(drop_undersides);
        layout.stamps.retain(|stamp| stamp.span.quads > 0);
        layout
    }
}

/// The mesh stage, expanded for VXPK 9.
pub mod mesh {
    use vxcook_model::Digest;

    use super::chunk::ChunkMesh;
    use crate::stages::measure::ChunkPlan;
    pub use crate::stages::mesh::Models;
    use crate::stages::{mesh, pak};

    /// Meshes one chunk, and writes out every quad.
    #[deprecated = "use `stages::mesh::mesh` and `stages::pak::expand`"]
    pub fn mesh(plan: &ChunkPlan, models: &Models) -> ChunkMesh {
        let meshed = mesh::mesh(plan, models);
        ChunkMesh {
            runs: pak::expand(&meshed),
            layout: (&meshed.meshes).into(),
        }
    }

    /// The digest and the least size of each mesh that a chunk's models end up in.
    #[deprecated = "use `stages::mesh::estimate`"]
    pub fn foresee(plan: &ChunkPlan, models: &Models) -> Vec<(Digest, u64)> {
        mesh::estimate(plan, models)
    }
}

/// Faces and recipes, now in [`crate::geometry`] and [`crate::shapes`].
pub mod model {
    pub use crate::geometry::{Face, Facing};
    pub use crate::shapes::{Generated, Model, ModelRef, Plant, Recipe, Voxels};
}

/// Stage 7, now [`crate::stages::pak`].
pub mod pak {
    use vxcook_model::{Diagnostic, Digest};

    pub use crate::stages::pak::{
        Bake, Blob, Chunk, Content, Contents, CookedMap, Extent as Piece, Layout, LeastSize,
        MapGeometry, check_size, lay_out,
    };

    /// The GAME section.
    pub mod gamedata {
        pub use crate::stages::pak::gamedata::{
            GameData as Parts, gamedata, map_json, tileset_json,
        };
    }

    impl LeastSize {
        /// Counts what [`crate::mesh::foresee`] answers.
        ///
        /// # Errors
        /// If the pak can no longer fit.
        #[deprecated = "use `add_estimated`"]
        pub fn add_foreseen(&mut self, meshes: &[(Digest, u64)]) -> Result<(), Diagnostic> {
            self.add_estimated(meshes)
        }
    }
}
