//! One chunk as placements. The quads of its own columns become placements too, of the few
//! distinct ones among them.

use std::hash::{Hash, Hasher};

use bytemuck::{Pod, Zeroable};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use vxcook_spec::pak::compact::{BAKE_PICTURE_TILES, encode_quad};

use crate::geometry::Quad;
use crate::stages::mesh::{ChunkMeshes, Layer, Meshed, Placement, Step};
use crate::stages::pak::records::ChunkLayout;

/// Few chunks have more distinct ones.
const USUAL_OWN_QUADS: usize = 128;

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
    /// The bytes of some [`Own`]s. There are too many to store field by field.
    Own(#[serde(with = "serde_bytes")] Vec<u8>),
    Placed(Placed),
    Interleaved(Vec<Placed>),
}

/// One of a chunk's own quads, moved east and south.
#[repr(C, packed)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Own {
    pub quad: u32,
    pub at: [i16; 2],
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
    pub fn new(meshed: &Meshed, meshes: &ChunkMeshes) -> Self {
        let mut chunk = Self {
            layout: meshes.into(),
            runs: Vec::new(),
            own: Vec::with_capacity(USUAL_OWN_QUADS * 32),
            own_ends: Vec::with_capacity(USUAL_OWN_QUADS),
            bake: meshes.is_baked().then(|| {
                let floor = &meshed.floor;
                (floor.pictures.clone(), floor.page_columns() as u8)
            }),
        };
        let mut known = FxHashMap::with_capacity_and_hasher(USUAL_OWN_QUADS, Default::default());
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
            let mut items = Vec::with_capacity(run.steps.len());
            for step in &run.steps {
                match step {
                    Step::Own(quads) if quads.is_empty() => {}
                    Step::Own(quads) => {
                        let own = quads.iter().map(|quad| chunk.place_own(quad, &mut known));
                        let bytes: Vec<[u8; 8]> = own.map(bytemuck::cast).collect();
                        items.push(Item::Own(bytes.into_flattened()));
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
    fn place_own(&mut self, quad: &Quad, known: &mut FxHashMap<MovedQuad, u32>) -> Own {
        let ([x, _, z], moved) = (quad[0].position, MovedQuad::of(quad));
        let number = known.get(&moved).copied().unwrap_or_else(|| {
            let number = self.own_ends.len() as u32;
            encode_quad(&bytemuck::cast(moved.0), &mut self.own);
            self.own_ends.push(self.own.len() as u32);
            known.insert(moved, number);
            number
        });
        Own {
            quad: number,
            at: [x, z],
        }
    }
}

/// A quad whose first corner is moved to an x and a z of 0. It is made, hashed and compared in
/// whole words, since a processor stalls on reading a word that was just written in parts.
#[derive(Clone, Copy, Eq)]
struct MovedQuad([[u64; 2]; 4]);

impl MovedQuad {
    #[inline]
    fn of(quad: &Quad) -> Self {
        // A vertex's second word is its position and its padding. Y and the padding take the borrows.
        const X_AND_Z: u64 = 0x0000_ffff_0000_ffff;
        let corners: [[u64; 2]; 4] = bytemuck::cast(*quad);
        let origin = corners[0][1] & X_AND_Z;
        let moved = |at: u64| ((at | !X_AND_Z) - origin) & X_AND_Z | at & !X_AND_Z;
        Self(corners.map(|[paint, at]| [paint, moved(at)]))
    }
}

impl PartialEq for MovedQuad {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        let pairs = self.0.as_flattened().iter().zip(other.0.as_flattened());
        pairs.fold(0, |unlike, (a, b)| unlike | a ^ b) == 0
    }
}

impl Hash for MovedQuad {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.0.iter()).for_each(|&[paint, at]| state.write_u64(paint ^ at.rotate_left(13)));
    }
}
