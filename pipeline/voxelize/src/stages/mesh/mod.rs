//! Stage 3: turns a chunk's plan into lists of quads.
//!
//! Columns are meshed on the spot. Models come ready-made from [`Models`], and are only placed.

mod baked_floor;
mod boxes;
mod chunk;
mod models;
mod painted;
mod run;
#[cfg(test)]
mod tests;
mod tiles;
mod weld;

use std::collections::BTreeSet;
use std::mem::take;
use std::sync::Arc;

use vxcook_model::Digest;
use vxcook_spec::pak::Vertex;
use vxcook_spec::{CHUNK_PX, CHUNK_TILES, Quality};

pub(crate) use baked_floor::BakedFloor;
use boxes::Boxes;
pub(crate) use chunk::Group;
pub use chunk::{ChunkMeshes, MAX_SPAN_QUADS, Span, Stamp};
pub(crate) use models::Layer;
pub use models::Models;
use models::{Built, FaceSort};
use run::{Instance, Mesh, Solids};
pub(crate) use run::{Placement, Run, Step};
use tiles::Tiles;

use super::measure::{ChunkPlan, Scope, Surface};
use crate::geometry::{Bounds, Quad, Rect};

/// A bake costs a draw call, so it has to save at least this many quads.
pub(crate) const MIN_BAKE_SAVING: usize = 16;
/// A chunk whose models cost the psp quality more quads than this is grouped in quarters, so that
/// the parts of it that are off screen are not drawn.
const MAX_WHOLE_QUADS: usize = 512;

/// One chunk, meshed.
#[derive(Debug)]
#[doc(hidden)]
#[non_exhaustive]
pub struct Meshed {
    pub meshes: ChunkMeshes,
    /// What the spans point into.
    pub(crate) runs: Vec<Run>,
    /// What the runs place.
    pub(crate) models: Vec<Arc<Built>>,
    /// What the bake page shows, if a mesh has one.
    pub(crate) floor: BakedFloor,
}

/// Meshes one chunk.
#[doc(hidden)]
pub fn mesh(plan: &ChunkPlan, models: &Models) -> Meshed {
    let built = build(plan, models);
    let instances_of = |scope| instances(plan, &built, scope);
    let mut chunk = Meshed {
        meshes: ChunkMeshes::default(),
        runs: Vec::new(),
        models: built.clone(),
        floor: BakedFloor::default(),
    };
    let columns = [
        Tiles::from_fn(|x, y| plan.column(x, y).surface != Surface::Absent),
        Tiles::from_fn(|x, y| plan.column(x, y).round),
    ];
    // The ring comes first, so that the map proper wins where the two meet at equal depth.
    for scope in [Scope::Ring, Scope::Body] {
        let instances = instances_of(scope);
        if scope == Scope::Body {
            chunk.floor = BakedFloor::of(plan);
        }
        let mut writer = Writer {
            plan,
            scope,
            columns: columns.map(|tiles| tiles.part(plan.body, scope == Scope::Body)),
            chunk: &mut chunk,
        };
        for (tiles, instances) in portions(plan, instances) {
            writer.add_group(tiles, &instances);
        }
        let cells = plan.placed.iter().filter_map(|placed| match placed.scope {
            Scope::Stamp(cell) if scope == Scope::Body => Some(cell),
            _ => None,
        });
        if let (Some(painted), Scope::Body) = (&plan.painted, scope) {
            for (page, quads) in (0..).zip(painted::quads(painted)) {
                writer.add_painted((page, painted.frame_ticks), quads);
            }
        }
        for cell in cells.collect::<BTreeSet<_>>() {
            writer.add_stamp(cell, &instances_of(Scope::Stamp(cell)));
        }
    }
    chunk
}

/// Estimates the meshes that a chunk's models end up in, without meshing its columns.
///
/// Each has a digest that it shares only with meshes of the same models in the same places, and
/// the bytes that it takes at least.
#[doc(hidden)]
pub fn estimate(plan: &ChunkPlan, models: &Models) -> Vec<(Digest, u64)> {
    let built = build(plan, models);
    let scopes = [Scope::Ring, Scope::Body].into_iter();
    let portions = scopes.flat_map(|scope| portions(plan, instances(plan, &built, scope)));
    let mut meshes = Vec::new();
    for (_, instances) in portions {
        for layer in Layer::ALL {
            let (mut members, mut quads) = (Vec::new(), 0);
            for instance in &instances {
                if let lasting @ 1.. = instance.lasting(layer) {
                    members.push(instance.identity(layer));
                    quads += lasting;
                }
            }
            if quads > 0 {
                meshes.push((Digest::of(&members), (quads * size_of::<Quad>()) as u64));
            }
        }
    }
    meshes
}

fn build(plan: &ChunkPlan, models: &Models) -> Vec<Arc<Built>> {
    let get = |model| models.get(model, plan.sheet_rows);
    plan.models.iter().map(get).collect()
}

fn instances<'a>(plan: &'a ChunkPlan, built: &'a [Arc<Built>], scope: Scope) -> Vec<Instance<'a>> {
    let placed = plan.placed.iter().filter(|placed| placed.scope == scope);
    let solids = Solids::new(plan, scope);
    placed
        .map(|placed| Instance::new(built, placed.model, placed.at, solids))
        .collect()
}

/// The rectangles of tiles that get groups of their own, each with the models that it draws.
fn portions<'a>(plan: &ChunkPlan, instances: Vec<Instance<'a>>) -> Vec<(Rect, Vec<Instance<'a>>)> {
    let thinning = Quality::Psp.dials().detail_divisor as usize;
    let cost = count(&instances, [Layer::Terrain, Layer::TreeCoarse])
        + count(&instances, [Layer::Grass, Layer::Flower]) / thinning;
    if cost <= MAX_WHOLE_QUADS {
        return vec![(Tiles::CHUNK, instances)];
    }
    let half = CHUNK_TILES / 2;
    let quarter = |(x, y)| (Rect::new(x * half, y * half, half, half), Vec::new());
    let mut quarters: Vec<_> = Rect::new(0, 0, 2, 2).tiles().map(quarter).collect();
    for instance in instances {
        let Bounds { min, max } = instance.bounds();
        let is_far = |axis: usize, chunk: i16| {
            let middle = i32::from(min[axis]).midpoint(max[axis].into());
            usize::from(middle - i32::from(chunk) * CHUNK_PX >= CHUNK_PX / 2)
        };
        let index = is_far(2, plan.position.y) * 2 + is_far(0, plan.position.x);
        quarters[index].1.push(instance);
    }
    quarters
}

fn count(instances: &[Instance], layers: [Layer; 2]) -> usize {
    let quads = |instance: &Instance| layers.map(|layer| instance.quads(layer).len());
    instances.iter().flat_map(quads).sum()
}

/// Adds the meshes of a chunk's ring or body. Each gets a run of its own, so that the pak can
/// store equal ones once and sort them by the qualities that draw them.
struct Writer<'a> {
    plan: &'a ChunkPlan,
    scope: Scope,
    /// The scope's tiles that have a column, and those of them with round scenery.
    columns: [Tiles; 2],
    chunk: &'a mut Meshed,
}

impl Writer<'_> {
    fn add_group(&mut self, tiles: Rect, instances: &[Instance]) {
        let columns = self.columns.map(|all| all.part(tiles, true));
        let mut boxes = Boxes::of(self.plan, columns, &self.chunk.floor);
        let bounds = instances.iter().map(Instance::bounds);
        let Bounds { min, max } = bounds.fold(boxes.bounds(), Bounds::union);
        let [terrain, bake, kept] = self.add_terrain(tiles, instances, &mut boxes);
        let [grass, flowers] =
            [Layer::Grass, Layer::Flower].map(|layer| self.store(Mesh::scatter(instances, layer)));
        let group = Group {
            ring: self.scope == Scope::Ring,
            bounds: [min[0], min[1], min[2], max[0], max[1], max[2]],
            terrain,
            bake,
            kept,
            trees: [
                self.add(instances, Layer::TreeFine, Vec::new()),
                self.add(instances, Layer::TreeCoarse, Vec::new()),
                self.add(instances, Layer::TreeBox, boxes.round),
            ],
            water: self.add(&[], Layer::Terrain, boxes.water),
            grass,
            flowers,
            own_page: None,
        };
        self.chunk.meshes.groups.push(group);
    }

    fn add_painted(&mut self, own_page: (u16, u8), [mut quads, fine, coarse]: [Vec<Quad>; 3]) {
        // The pak numbers a map's pages by its records, so a page that nothing shows gets a speck.
        if quads.is_empty() && fine.is_empty() {
            let [x, z] =
                [self.plan.position.x, self.plan.position.y].map(|at| at * CHUNK_PX as i16);
            quads.push(
                [Vertex {
                    uv: [0; 2],
                    color: u32::MAX,
                    position: [x, 0, z],
                    padding: 0,
                }; 4],
            );
        }
        let Bounds { min, max } = Bounds::of_quads(quads.iter().chain(&fine).chain(&coarse));
        let group = Group {
            bounds: [min[0], min[1], min[2], max[0], max[1], max[2]],
            terrain: self.add(&[], Layer::Terrain, quads),
            trees: [
                self.add(&[], Layer::TreeFine, fine),
                self.add(&[], Layer::TreeCoarse, coarse),
                Vec::new(),
            ],
            own_page: Some(own_page),
            ..Group::default()
        };
        self.chunk.meshes.groups.push(group);
    }

    /// The terrain and, if they draw fewer quads, a ground bake and the terrain to keep with it.
    fn add_terrain(
        &mut self,
        tiles: Rect,
        instances: &[Instance],
        boxes: &mut Boxes,
    ) -> [Vec<Span>; 3] {
        let own = [
            (FaceSort::Baked, take(&mut boxes.baked)),
            (FaceSort::Back, take(&mut boxes.back)),
            (FaceSort::Front, take(&mut boxes.front)),
        ];
        let terrain = Mesh::gather(instances, Layer::Terrain, own);
        let kept = terrain.kept(self.next_run());
        let terrain = self.store(terrain);
        let grid = self.chunk.floor.quads(self.plan, tiles);
        match kept {
            Some((kept, left_out))
                if !grid.is_empty() && left_out >= grid.len() + MIN_BAKE_SAVING =>
            {
                [terrain, self.add(&[], Layer::Terrain, grid), vec![kept]]
            }
            _ => [terrain, Vec::new(), Vec::new()],
        }
    }

    fn add_stamp(&mut self, cell: [i16; 2], instances: &[Instance]) {
        let spans = self.add(instances, Layer::Terrain, Vec::new());
        let stamps = spans.into_iter().map(|span| Stamp { cell, span });
        self.chunk.meshes.stamps.extend(stamps);
    }

    /// Adds one layer of the models, along with quads of the chunk's own.
    fn add(&mut self, instances: &[Instance], layer: Layer, own: Vec<Quad>) -> Vec<Span> {
        if own.is_empty() && instances.iter().all(|it| it.quads(layer).is_empty()) {
            return Vec::new();
        }
        self.store(Mesh::gather(instances, layer, [(FaceSort::Front, own)]))
    }

    fn store(&mut self, mesh: Mesh) -> Vec<Span> {
        let spans = mesh.spans(self.next_run());
        if !spans.is_empty() {
            self.chunk.runs.push(mesh.run);
        }
        spans
    }

    fn next_run(&self) -> u16 {
        self.chunk.runs.len() as u16
    }
}
