//! Mesh, cull and the ground bake, chunk by chunk. They see only the chunk's plan, so an edit
//! that leaves a plan equal stops here.

use std::sync::Arc;

use vxcook_cache::Key;
use vxcook_spec::pak::PageKind;
use vxcook_voxelize::stages::atlas::{self, Page};
use vxcook_voxelize::stages::cull::cull;
use vxcook_voxelize::stages::measure::{ChunkPlan, ChunkPos};
use vxcook_voxelize::stages::mesh::{ChunkMeshes, mesh};
use vxcook_voxelize::stages::pak::{self, Bake, Blob, ChunkLayout, MapGeometry};

use super::stored::{Action, key};
use super::{measured, terrain_page_of};
use crate::database::Db;
use crate::inputs::{MapInput, WorldInput};
use crate::report::{Stage, Subject};

/// A chunk is known by its place, so salsa keeps one result for each however often it is edited.
#[salsa::tracked]
pub(crate) struct Chunk<'db> {
    #[returns(copy)]
    map: MapInput,
    #[returns(copy)]
    pos: ChunkPos,
    #[tracked]
    pub plan: Arc<ChunkPlan>,
}

/// A chunk's meshes, with their quads left in the cache.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Meshed {
    meshes: ChunkMeshes,
    pub runs: Vec<Blob>,
}

#[salsa::tracked]
pub(crate) fn chunks(db: &dyn Db, map: MapInput) -> Vec<Chunk<'_>> {
    let plans = &measured(db, map).plans;
    plans
        .iter()
        .map(|(&pos, plan)| Chunk::new(db, map, pos, Arc::clone(plan)))
        .collect()
}

pub(crate) fn mesh_key(db: &dyn Db, chunk: Chunk<'_>) -> Key {
    key("mesh", &[chunk.plan(db).digest()])
}

#[salsa::tracked]
pub(crate) fn meshed<'db>(db: &'db dyn Db, chunk: Chunk<'db>) -> Meshed {
    let (meshes, runs) = action(db, chunk, Stage::Mesh, mesh_key(db, chunk)).result(db, || {
        let meshed = mesh(chunk.plan(db), &db.shared().models);
        let runs = pak::expand(&meshed);
        (meshed.meshes, runs)
    });
    Meshed { meshes, runs }
}

#[salsa::tracked]
pub(crate) fn culled<'db>(db: &'db dyn Db, chunk: Chunk<'db>) -> ChunkLayout {
    let meshes = &meshed(db, chunk).meshes;
    if *WorldInput::get(db).keep_hidden(db) {
        return meshes.into();
    }
    db.shared().journal.ran(
        Stage::Cull,
        Subject::Chunk(chunk.map(db).id(db).clone(), chunk.pos(db)),
    );
    (&cull(meshes)).into()
}

/// The key of the chunk's bake, if it has one.
pub(crate) fn bake_key(db: &dyn Db, chunk: Chunk<'_>) -> Option<Key> {
    meshed(db, chunk).meshes.is_baked().then(|| {
        key(
            "bake",
            &[
                chunk.plan(db).digest(),
                terrain_page_of(db, chunk.map(db)).still_digest,
            ],
        )
    })
}

#[salsa::tracked]
pub(crate) fn baked<'db>(db: &'db dyn Db, chunk: Chunk<'db>) -> Option<Bake> {
    let ((width, height), blobs) =
        action(db, chunk, Stage::Atlas, bake_key(db, chunk)?).result(db, || {
            let terrain = &terrain_page_of(db, chunk.map(db)).still;
            let bitmap = atlas::bake(chunk.plan(db), &terrain.pixels);
            let page = Page::new(PageKind::Terrain, &[bitmap]);
            ((page.width, page.height), vec![page.texels])
        });
    Some(Bake {
        width,
        height,
        texels: *blobs.first()?,
    })
}

/// The chunk meshed, culled and baked.
pub(crate) fn finished<'db>(db: &'db dyn Db, chunk: Chunk<'db>) -> pak::Chunk<'db> {
    pak::Chunk {
        pos: chunk.pos(db),
        layout: culled(db, chunk),
        runs: &meshed(db, chunk).runs,
        bake: baked(db, chunk).as_ref(),
    }
}

/// A map's finished chunks, arranged for the pak.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Geometry {
    pub arranged: MapGeometry,
    /// The cache entries that it is made of.
    pub keys: Vec<Key>,
    pub chunks: usize,
}

#[salsa::tracked]
pub(crate) fn geometry(db: &dyn Db, map: MapInput) -> Geometry {
    let chunks = chunks(db, map);
    let finished: Vec<_> = chunks.iter().map(|&chunk| finished(db, chunk)).collect();
    let keys = chunks
        .iter()
        .flat_map(|&chunk| [Some(mesh_key(db, chunk)), bake_key(db, chunk)]);
    Geometry {
        arranged: MapGeometry::arrange(&finished),
        keys: keys.flatten().collect(),
        chunks: chunks.len(),
    }
}

fn action<'db>(db: &'db dyn Db, chunk: Chunk<'db>, stage: Stage, key: Key) -> Action<'db> {
    Action {
        key,
        stage,
        map: chunk.map(db).id(db),
        chunk: chunk.pos(db),
    }
}
