//! Packs one map's chunks into blocks that depend on no other map.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use vxcook_spec::pak::compact::{BakeSize, ListWriter, MapTable, Placement};
use vxcook_spec::pak::{NONE, swizzled_len};

use super::block::Block;
use super::chunk::{FactoredChunk, Item, Own, Placed};
use super::pieces::{ModelId, ModelPieces, pieces};
use crate::geometry::Quad;
use crate::shapes::ModelRef;
use crate::stages::measure::ChunkPlan;
use crate::stages::mesh::Layer;
use crate::stages::pak::arrange::{Arranged, UsedRun};
use crate::stages::pak::sections::meta_flags;

/// A list ends once it is this long, so that a PSP decodes one between two frames.
const LIST_BYTES: usize = 6 << 10;
/// Bakes in a block of tile ids, which then has at most 16 KiB.
const BLOCK_BAKES: usize = 64;
/// Once a map has this many distinct own quads, later chunks start afresh. Otherwise a mesh of a
/// huge map could draw on more pieces than the runtime keeps decoded.
const OWN_QUADS_IN_REACH: usize = 4096;

/// One map's share of a compact pak, but for its models and pages.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PackedMap {
    #[serde(with = "serde_bytes")]
    pub(super) table: Vec<u8>,
    /// The pieces of its own quads, which come before its models'.
    pub(super) own: Vec<Block>,
    /// The models that it places.
    pub models: Vec<ModelId>,
    /// The layers whose pieces follow, each with its model's position in `models`.
    pub(super) layers: Vec<(usize, usize)>,
    /// Its placement lists, then the tile ids of its bakes.
    pub(super) blocks: Vec<Block>,
    pub(super) totals: Totals,
}

/// What the pak's header and limits need to know of a map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Totals {
    pub records: usize,
    pub stamps: usize,
    pub bakes: usize,
    pub meta_flags: u32,
    pub expanded_bytes: u64,
}

impl PackedMap {
    /// Packs chunks that come in reading order. `pieces_of` is given a model and its sheet's rows,
    /// and its answers come back in step with [`Self::models`].
    pub fn new(
        chunks: &[(&ChunkPlan, FactoredChunk)],
        pieces_of: impl Fn(&ModelRef, u8) -> Arc<ModelPieces>,
    ) -> (Self, Vec<Arc<ModelPieces>>) {
        let (mut bakes, mut numbers) = (Vec::new(), FxHashMap::default());
        let placed = chunks.iter().map(|(plan, chunk)| {
            let page = chunk.bake.as_ref().map_or(NONE, |bake| {
                *numbers.entry(bake).or_insert_with(|| {
                    bakes.push(bake);
                    (bakes.len() - 1) as u16
                })
            });
            (plan.position, &chunk.layout, page)
        });
        let Arranged {
            records,
            stamps,
            runs,
        } = Arranged::new(&placed.collect::<Vec<_>>());
        let mut table = MapTable {
            records,
            stamps,
            ..MapTable::default()
        };

        let (own, own_numbers) = own_quads(chunks);
        let own = pieces(&own, |quad, out| out.extend_from_slice(quad));
        table.pieces.extend(own.iter().map(|piece| piece.quads));
        let mut shared = Shared {
            quads: table.pieces.iter().sum(),
            pieces: &mut table.pieces,
            models: Vec::new(),
            layers: Vec::new(),
            model_numbers: FxHashMap::default(),
            firsts: FxHashMap::default(),
        };
        let mut lists = Vec::new();
        for used in &runs {
            let (plan, chunk) = &chunks[used.chunk];
            let first_of = |layer| shared.first(plan, layer, &pieces_of);
            write_run(
                used,
                &chunk.runs[used.run],
                &own_numbers[used.chunk],
                first_of,
                &mut lists,
            );
        }
        let Shared { models, layers, .. } = shared;
        table.lists = lists.iter().map(|list| list.quads).collect();
        let mut blocks: Vec<_> = lists.iter().map(|list| Block::new(&list.bytes)).collect();

        for bakes in bakes.chunks(BLOCK_BAKES) {
            let tiles = bakes
                .iter()
                .flat_map(|(pictures, _)| pictures.as_flattened());
            blocks.push(Block::new(&tiles.copied().collect::<Vec<_>>()));
            let sizes = bakes.iter().map(|(pictures, columns)| BakeSize {
                columns: *columns,
                pictures: pictures.len() as u8,
            });
            table.bakes.push(sizes.collect());
        }
        let texels = table
            .bakes
            .iter()
            .flatten()
            .map(|bake| bake.texels().map(usize::from));
        let quads: u64 = runs.iter().map(|used| used.quads.len() as u64).sum();
        let totals = Totals {
            records: table.records.len(),
            stamps: table.stamps.len(),
            bakes: bakes.len(),
            meta_flags: meta_flags(&table.records),
            expanded_bytes: quads * size_of::<Quad>() as u64
                + texels
                    .map(|[width, height]| swizzled_len(width, height) as u64)
                    .sum::<u64>(),
        };
        let (models, pieces) = models.into_iter().unzip();
        let packed = Self {
            table: table.encode(),
            own: own.into_iter().map(|piece| piece.block).collect(),
            models,
            layers,
            blocks,
            totals,
        };
        (packed, pieces)
    }

    /// Its records. A map whose vertices outnumber 32 bits has none.
    pub fn table(&self) -> MapTable {
        MapTable::decode(&self.table).unwrap_or_default()
    }
}

/// The map's distinct own quads, and for each chunk the number of each of its own among them.
fn own_quads<'a>(chunks: &'a [(&ChunkPlan, FactoredChunk)]) -> (Vec<&'a [u8]>, Vec<Vec<u32>>) {
    let mut quads = Vec::new();
    let mut known = FxHashMap::with_capacity_and_hasher(chunks.len() * 32, Default::default());
    let numbers = chunks.iter().map(|(_, chunk)| {
        if known.len() >= OWN_QUADS_IN_REACH {
            known.clear();
        }
        let number = |quad| {
            *known.entry(quad).or_insert_with(|| {
                quads.push(quad);
                quads.len() as u32 - 1
            })
        };
        chunk.own().map(number).collect()
    });
    let numbers = numbers.collect();
    (quads, numbers)
}

/// Numbers a map's shared quads, adding each layer of a model when it is first placed.
struct Shared<'a> {
    quads: u32,
    pieces: &'a mut Vec<u32>,
    models: Vec<(ModelId, Arc<ModelPieces>)>,
    layers: Vec<(usize, usize)>,
    model_numbers: FxHashMap<ModelId, usize>,
    firsts: FxHashMap<(ModelId, usize), u32>,
}

impl Shared<'_> {
    fn first(
        &mut self,
        plan: &ChunkPlan,
        layer: u32,
        pieces_of: impl Fn(&ModelRef, u8) -> Arc<ModelPieces>,
    ) -> u32 {
        let (model, layer) = (
            layer as usize / Layer::ALL.len(),
            layer as usize % Layer::ALL.len(),
        );
        let model = &plan.models[model];
        let id = (model.digest(), plan.sheet_rows);
        *self.firsts.entry((id, layer)).or_insert_with(|| {
            let number = *self.model_numbers.entry(id).or_insert_with(|| {
                self.models.push((id, pieces_of(model, plan.sheet_rows)));
                self.models.len() - 1
            });
            self.layers.push((number, layer));
            let first = self.quads;
            for piece in &self.models[number].1.0[layer] {
                self.pieces.push(piece.quads);
                self.quads += piece.quads;
            }
            first
        })
    }
}

/// Adds the used quads of a run to the last list, and to new ones as they fill.
fn write_run(
    used: &UsedRun,
    items: &[Item],
    own_numbers: &[u32],
    mut first_of: impl FnMut(u32) -> u32,
    lists: &mut Vec<ListWriter>,
) {
    let mut placement = |placed: &Placed, culled: u16| Placement {
        first: first_of(placed.layer) + placed.first + u32::from(culled),
        count: placed.count - culled,
        at: placed.at,
    };
    // The cull takes only a prefix, and only of models.
    let mut to_cull = used.quads.start;
    for item in items {
        match item {
            Item::Own(bytes) => {
                for &own in bytes.as_chunks::<8>().0 {
                    let Own { quad, at: [x, z] } = bytemuck::cast(own);
                    open_list(lists).push(&[Placement {
                        first: own_numbers[quad as usize],
                        count: 1,
                        at: [x, 0, z],
                    }]);
                }
            }
            Item::Placed(placed) => {
                let culled = to_cull.min(placed.count.into()) as u16;
                to_cull -= u32::from(culled);
                if culled < placed.count {
                    open_list(lists).push(&[placement(placed, culled)]);
                }
            }
            Item::Interleaved(all) => {
                open_list(lists).push(&Vec::from_iter(all.iter().map(|it| placement(it, 0))))
            }
        }
    }
}

/// The last list, or a new one if that is full.
#[inline]
fn open_list(lists: &mut Vec<ListWriter>) -> &mut ListWriter {
    if (lists.last()).is_none_or(|list| list.bytes.len() >= LIST_BYTES) {
        let list = lists.push_mut(ListWriter::default());
        list.bytes.reserve(2 * LIST_BYTES);
    }
    let last = lists.len() - 1;
    &mut lists[last]
}
