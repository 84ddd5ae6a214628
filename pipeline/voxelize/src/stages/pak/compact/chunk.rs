//! One chunk as placements. The quads of its own columns become placements too, of the few
//! distinct ones among them.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use vxcook_spec::pak::compact::{BAKE_PICTURE_TILES, encode_quad};

use crate::geometry::Quad;
use crate::stages::measure::ChunkPlan;
use crate::stages::mesh::{BakedFloor, ChunkMeshes, Layer, Meshed, Placement, Step};
use crate::stages::pak::records::ChunkLayout;

/// A chunk that is ready for the compact pak.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FactoredChunk {
    pub(super) layout: ChunkLayout,
    pub(super) runs: Vec<Vec<Item>>,
    /// Its distinct own quads, encoded, and where each ends.
    #[serde(with = "serde_bytes")]
    own: Vec<u8>,
    own_ends: Vec<u32>,
    /// Its bake's pictures, and how many are in a row.
    pub(super) bake: Option<(Vec<[u8; BAKE_PICTURE_TILES]>, u8)>,
}

/// Part of a run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Item {
    /// One of the own quads, moved east and south.
    Own(u32, [i16; 2]),
    Placed(Placed),
    Interleaved(Vec<Placed>),
}

/// Quads of a layer of one of the plan's models, moved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Placed {
    /// The model's position times the number of layers, plus the layer.
    pub layer: u32,
    pub first: u32,
    pub count: u16,
    pub at: [i16; 3],
}

impl FactoredChunk {
    /// `meshes` is what the cull has left of the chunk's.
    pub fn new(plan: &ChunkPlan, meshed: &Meshed, meshes: &ChunkMeshes) -> Self {
        let mut chunk = Self {
            layout: meshes.into(),
            runs: Vec::new(),
            own: Vec::new(),
            own_ends: Vec::new(),
            bake: meshes.is_baked().then(|| {
                let floor = BakedFloor::of(plan);
                let columns = floor.page_columns() as u8;
                (floor.pictures, columns)
            }),
        };
        let mut known = FxHashMap::with_capacity_and_hasher(128, Default::default());
        for run in &meshed.runs {
            let placed = |placement: &Placement| {
                let layer = (placement.model * Layer::ALL.len() + run.layer as usize) as u32;
                let (at, end) = (placement.at, placement.quads.end);
                (placement.quads.clone().step_by(u16::MAX.into())).map(move |first| Placed {
                    layer,
                    first: first as u32,
                    count: (end - first).min(u16::MAX.into()) as u16,
                    at,
                })
            };
            let mut items = Vec::new();
            for step in &run.steps {
                match step {
                    Step::Own(quads) => {
                        items.extend(quads.iter().map(|quad| chunk.own_item(quad, &mut known)))
                    }
                    Step::Placed(placement) => items.extend(placed(placement).map(Item::Placed)),
                    Step::Interleaved(all) => {
                        items.push(Item::Interleaved(all.iter().flat_map(placed).collect()))
                    }
                }
            }
            chunk.runs.push(items);
        }
        chunk
    }

    /// The encoded own quads.
    pub(super) fn own(&self) -> impl Iterator<Item = &[u8]> {
        let starts = [0].into_iter().chain(self.own_ends.iter().copied());
        (starts.zip(&self.own_ends)).map(|(start, &end)| &self.own[start as usize..end as usize])
    }

    #[inline]
    fn own_item(&mut self, quad: &Quad, known: &mut FxHashMap<[u64; 8], u32>) -> Item {
        let [x, _, z] = quad[0].position;
        let mut moved = *quad;
        for vertex in &mut moved {
            vertex.position[0] -= x;
            vertex.position[2] -= z;
        }
        let number = known.entry(bytemuck::cast(moved)).or_insert_with(|| {
            encode_quad(&moved, &mut self.own);
            self.own_ends.push(self.own.len() as u32);
            self.own_ends.len() as u32 - 1
        });
        Item::Own(*number, [x, z])
    }
}
