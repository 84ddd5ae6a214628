//! Stage 3: turns a chunk's plan into quads.
//!
//! Columns are meshed on the spot. Models come ready-made from [`Models`] and are copied.

mod boxes;
mod copy;
mod models;
#[cfg(test)]
mod tests;
mod vertex;
mod weld;

use std::collections::BTreeSet;

use vxcook_spec::pak::MeshKind;

pub use models::Models;

use crate::bake::BakedFloor;
use crate::chunk::{ChunkMesh, MAX_SPAN_QUADS, Quad, Record, Span, Stamp};
use crate::measure::{ChunkPlan, Scope};
use boxes::Boxes;
use copy::{Instance, Mesh, Solids};
use models::{Bounds, Layer, Part};

/// A bake costs a page and a draw call, so it has to save at least this many quads.
const MIN_BAKE_SAVING: usize = 32;

/// Meshes one chunk.
pub fn mesh(plan: &ChunkPlan, models: &Models) -> ChunkMesh {
    let models: Vec<_> = plan
        .models
        .iter()
        .map(|model| models.get(model, plan.sheet_rows))
        .collect();
    let instances = |scope: Scope| -> Vec<Instance> {
        let placed = plan.placed.iter().filter(|placed| placed.scope == scope);
        let solids = Solids::new(plan, scope);
        placed
            .map(|placed| Instance::new(&models[placed.model], placed.at, solids))
            .collect()
    };
    let mut chunk = ChunkMesh::default();
    // The ring comes first, so that the map proper wins where the two meet at equal depth.
    for scope in [Scope::Ring, Scope::Body] {
        add_records(&mut chunk, plan, scope, &instances(scope));
    }
    let cells = plan.placed.iter().filter_map(|placed| match placed.scope {
        Scope::Stamp(cell) => Some(cell),
        Scope::Ring | Scope::Body => None,
    });
    let mut run = Run::new(&chunk, 0);
    for cell in cells.collect::<BTreeSet<_>>() {
        let mesh = Mesh::gather(
            &instances(Scope::Stamp(cell)),
            Layer::Terrain,
            &[],
            &mut run.quads,
        );
        let spans = mesh.spans(run.index).into_iter();
        chunk
            .layout
            .stamps
            .extend(spans.map(|span| Stamp { cell, span }));
    }
    run.finish(&mut chunk);
    chunk
}

/// Meshes the ring or the body: a run that the psp rung draws, a run of which it draws the starts,
/// and a run that it never draws.
fn add_records(chunk: &mut ChunkMesh, plan: &ChunkPlan, scope: Scope, instances: &[Instance]) {
    let floor = match scope {
        Scope::Body => BakedFloor::of(plan),
        _ => BakedFloor::default(),
    };
    let boxes = Boxes::of(plan, scope, &floor);
    let mut spans: [Vec<Span>; 9] = Default::default();
    let room = |layers: [Layer; 2]| -> usize {
        let quads = |instance: &Instance| layers.map(|layer| instance.quads(layer).len());
        instances.iter().flat_map(quads).sum()
    };

    let mut run = Run::new(
        chunk,
        boxes.len() + room([Layer::Terrain, Layer::TreeCoarse]),
    );
    let own = [
        (Part::Baked, &boxes.baked[..]),
        (Part::Back, &boxes.back),
        (Part::Front, &boxes.front),
    ];
    let terrain = Mesh::gather(instances, Layer::Terrain, &own, &mut run.quads);
    spans[MeshKind::Terrain as usize] = terrain.spans(run.index);
    let grid = floor.quads(plan);
    if let Some((kept, left_out)) = terrain.kept(run.index)
        && !grid.is_empty()
        && left_out >= grid.len() + MIN_BAKE_SAVING
    {
        spans[MeshKind::TerrainKeep as usize] = vec![kept];
        spans[MeshKind::GroundBake as usize] = run.add(&[], Layer::Terrain, &grid);
    }
    spans[MeshKind::TreeCoarse as usize] = run.add(instances, Layer::TreeCoarse, &[]);
    spans[MeshKind::Water as usize] = run.add(&[], Layer::Terrain, &boxes.water);
    run.finish(chunk);

    let mut run = Run::new(chunk, room([Layer::Grass, Layer::Flower]));
    for (kind, layer) in [
        (MeshKind::Grass, Layer::Grass),
        (MeshKind::Flower, Layer::Flower),
    ] {
        spans[kind as usize] = copy::scatter(instances, layer, run.index, &mut run.quads);
    }
    run.finish(chunk);

    let mut run = Run::new(
        chunk,
        boxes.round.len() + room([Layer::TreeFine, Layer::TreeBox]),
    );
    spans[MeshKind::TreeHull as usize] = run.add(instances, Layer::TreeFine, &[]);
    spans[MeshKind::TreeBox as usize] = run.add(instances, Layer::TreeBox, &boxes.round);
    run.finish(chunk);

    let bounds = instances
        .iter()
        .map(Instance::bounds)
        .fold(boxes.bounds(), Bounds::union);
    push_records(chunk, scope, bounds, &spans);
}

/// Deals each kind's spans out over as many records as the longest needs.
fn push_records(chunk: &mut ChunkMesh, scope: Scope, bounds: Bounds, spans: &[Vec<Span>; 9]) {
    for index in 0..spans.iter().map(Vec::len).max().unwrap_or(0) {
        let meshes = spans
            .each_ref()
            .map(|spans| spans.get(index).cloned().unwrap_or_default());
        debug_assert!(meshes.iter().all(|span| span.quads <= MAX_SPAN_QUADS));
        let ([x0, y0, z0], [x1, y1, z1]) = (bounds.min, bounds.max);
        chunk.layout.records.push(Record {
            ring: scope == Scope::Ring,
            bounds: [x0, y0, z0, x1, y1, z1],
            baked: meshes[MeshKind::GroundBake as usize].quads > 0,
            meshes,
        });
    }
}

/// The chunk's next run, which is left out if it stays empty.
struct Run {
    index: u16,
    quads: Vec<Quad>,
}

impl Run {
    fn new(chunk: &ChunkMesh, room: usize) -> Self {
        Self {
            index: chunk.runs.len() as u16,
            quads: Vec::with_capacity(room),
        }
    }

    /// Adds one layer of the models, and quads of the chunk's own.
    fn add(&mut self, instances: &[Instance], layer: Layer, own: &[Quad]) -> Vec<Span> {
        Mesh::gather(instances, layer, &[(Part::Front, own)], &mut self.quads).spans(self.index)
    }

    fn finish(self, chunk: &mut ChunkMesh) {
        if !self.quads.is_empty() {
            chunk.runs.push(self.quads);
        }
    }
}
