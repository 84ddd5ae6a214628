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
use vxcook_world::db::TrackedMap;

use super::selected::keep_hidden;
use super::stored::{Action, key};
use super::{measured, terrain_page_of};
use crate::database::{Db, cache};
use crate::report::Stage;

/// A chunk is known by its place, so salsa keeps one result for each however often it is edited.
#[salsa::tracked]
pub(crate) struct Chunk<'db> {
    #[returns(copy)]
    pub map: TrackedMap<'db>,
    #[returns(copy)]
    pub pos: ChunkPos,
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
pub(crate) fn chunks<'db>(db: &'db dyn Db, map: TrackedMap<'db>) -> Vec<Chunk<'db>> {
    let plans = &measured(db, map).plans;
    plans
        .iter()
        .map(|(&pos, plan)| Chunk::new(db, map, pos, Arc::clone(plan)))
        .collect()
}

/// How many chunks a map has. It reads all that they are made from, so salsa runs it whenever
/// some of them may need work, and that tells the driver which maps to share out.
#[salsa::tracked(returns(copy))]
pub(crate) fn workload<'db>(db: &'db dyn Db, map: TrackedMap<'db>) -> usize {
    let _ = (cache(db), keep_hidden(db), terrain_page_of(db, map));
    measured(db, map).plans.len()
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
fn culled<'db>(db: &'db dyn Db, chunk: Chunk<'db>) -> ChunkLayout {
    (&cull(&meshed(db, chunk).meshes)).into()
}

#[salsa::tracked]
fn unculled<'db>(db: &'db dyn Db, chunk: Chunk<'db>) -> ChunkLayout {
    (&meshed(db, chunk).meshes).into()
}

/// The key of the chunk's bake, if it has one.
pub(crate) fn bake_key(db: &dyn Db, chunk: Chunk<'_>) -> Option<Key> {
    let page = || terrain_page_of(db, chunk.map(db)).still_digest;
    is_baked(db, chunk).then(|| key("bake", &[chunk.plan(db).digest(), page()]))
}

fn is_baked(db: &dyn Db, chunk: Chunk<'_>) -> bool {
    meshed(db, chunk).meshes.is_baked()
}

/// A chunk's ground as a page of its own, which makes it the atlas stage's work.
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
        layout: if keep_hidden(db) {
            unculled(db, chunk)
        } else {
            culled(db, chunk)
        },
        runs: &meshed(db, chunk).runs,
        bake: is_baked(db, chunk)
            .then(|| baked(db, chunk).as_ref())
            .flatten(),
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
pub(crate) fn geometry<'db>(db: &'db dyn Db, map: TrackedMap<'db>) -> Geometry {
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
