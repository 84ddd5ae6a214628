//! The compact pak's queries. Its parts are small, so they are kept whole, in memory and in the cache.
//!
//! A map is stored under the digest of all that it is measured from, so a new process measures only
//! the maps that have changed. Of those it meshes only the chunks whose plans are new.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use vxcook_cache::Key;
use vxcook_model::{Diagnostic, Digest};
use vxcook_spec::pak::compact::MapTable;
use vxcook_voxelize::shapes::ModelRef;
use vxcook_voxelize::stages::atlas::Page;
use vxcook_voxelize::stages::cull::cull;
use vxcook_voxelize::stages::measure::{ChunkPlan, ChunkPos};
use vxcook_voxelize::stages::mesh::mesh;
use vxcook_voxelize::stages::pak::compact::{
    self, Block, Contents, CookedMap, FactoredChunk, ModelId, ModelPieces, PackedMap, PackedPage,
};
use vxcook_voxelize::stages::pak::{Layout, sections};
use vxcook_world::db::{TrackedMap, world};

use super::maps::{measure_digest, measure_map};
use super::pages::{Coloring, bindings, coloring, flat_pages, terrain_page};
use super::painted::{named_pages, own_pages};
use super::pak::gamedata;
use super::selected::{cooked, keep_hidden};
use super::stored::{key, load, store, value, values};
use crate::database::Db;
use crate::report::{Stage, Subject};

/// A map, from classify to its blocks.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Packed {
    pub stored: StoredMap,
    /// In step with the packed map's models.
    models: Vec<Arc<ModelPieces>>,
    pub table: MapTable,
    /// The cache entries that another process needs in order not to measure it.
    pub keys: Vec<Key>,
}

/// What the cache has of a map.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct StoredMap {
    map: PackedMap,
    pub chunks: usize,
    /// What measuring it found.
    pub diagnostics: Vec<Diagnostic>,
}

#[salsa::tracked(returns(copy))]
pub(crate) fn map_key<'db>(db: &'db dyn Db, map: TrackedMap<'db>) -> Key {
    key(
        "packed map",
        &[measure_digest(db, map), Digest::of(&keep_hidden(db))],
    )
}

/// The entries of the models that a stored map places.
pub(crate) fn model_keys(db: &dyn Db, map: &Key) -> Vec<Key> {
    let models = load::<StoredMap>(db, map)
        .into_iter()
        .flat_map(|it| it.map.models);
    models.map(model_key).collect()
}

#[salsa::tracked]
pub(crate) fn packed<'db>(db: &'db dyn Db, map: TrackedMap<'db>) -> Packed {
    let key = map_key(db, map);
    let loaded = load::<StoredMap>(db, &key).and_then(|stored| {
        let models = stored.map.models.iter();
        let models = models.map(|&id| loaded_pieces(db, StoredModel::new(db, id)).clone());
        Some((models.collect::<Option<_>>()?, stored))
    });
    let (models, stored) = loaded.unwrap_or_else(|| {
        let (models, stored) = pack(db, map);
        (
            models,
            store(db, key, format_args!("geometry of {}", map.id(db)), stored),
        )
    });
    Packed {
        keys: (stored
            .map
            .models
            .iter()
            .map(|&id| model_key(id))
            .chain([key]))
        .collect(),
        table: stored.map.table(),
        models,
        stored,
    }
}

fn pack<'db>(db: &'db dyn Db, map: TrackedMap<'db>) -> (Vec<Arc<ModelPieces>>, StoredMap) {
    let id = map.id(db);
    (db.shared().journal).count(Stage::Measure, Subject::Map(id.clone()), 1);
    let measured = measure_map(db, map);
    let (places, plans): (Vec<ChunkPos>, Vec<&ChunkPlan>) =
        (measured.plans.iter().map(|(&pos, plan)| (pos, &**plan))).unzip();
    let hidden = Digest::of(&keep_hidden(db));
    let keys = (plans.iter()).map(|plan| key("factored chunk", &[plan.digest(), hidden]));
    let what = |at: usize| format!("mesh of chunk {},{} of {id}", places[at].x, places[at].y);
    let run = |at: usize| factor(db, plans[at], Subject::Chunk(id.clone(), places[at]));
    let chunks = tracing::info_span!("mesh", map = id)
        .in_scope(|| values(db, &Vec::from_iter(keys), what, run));
    let chunks: Vec<_> = plans.into_iter().zip(chunks).collect();
    let _span = tracing::info_span!("pack", map = id).entered();
    let (packed, models) = PackedMap::new(&chunks, |model, sheet_rows| {
        Arc::clone(pieces(db, PlacedModel::new(db, model.clone(), sheet_rows)))
    });
    let stored = StoredMap {
        map: packed,
        chunks: chunks.len(),
        diagnostics: measured.diagnostics.clone(),
    };
    (models, stored)
}

fn factor(db: &dyn Db, plan: &ChunkPlan, chunk: Subject) -> FactoredChunk {
    let journal = &db.shared().journal;
    journal.count(Stage::Mesh, chunk.clone(), 1);
    let meshed = mesh(plan, &db.shared().models);
    if keep_hidden(db) {
        return FactoredChunk::new(&meshed, &meshed.meshes);
    }
    journal.count(Stage::Cull, chunk, 1);
    FactoredChunk::new(&meshed, &cull(&meshed.meshes))
}

/// A model whose recipe is at hand.
#[salsa::interned]
struct PlacedModel<'db> {
    model: ModelRef,
    #[returns(copy)]
    sheet_rows: u8,
}

/// A model that a stored map names.
#[salsa::interned]
struct StoredModel<'db> {
    #[returns(copy)]
    id: ModelId,
}

fn model_key(id: ModelId) -> Key {
    key("pieces", &[Digest::of(&id)])
}

#[salsa::tracked]
fn pieces<'db>(db: &'db dyn Db, placed: PlacedModel<'db>) -> Arc<ModelPieces> {
    let (model, sheet_rows) = (placed.model(db), placed.sheet_rows(db));
    let key = model_key((model.digest(), sheet_rows));
    Arc::new(value(db, key, "copy of a model", || {
        ModelPieces::new(model, sheet_rows, &db.shared().models)
    }))
}

#[salsa::tracked]
fn loaded_pieces<'db>(db: &'db dyn Db, model: StoredModel<'db>) -> Option<Arc<ModelPieces>> {
    load(db, &model_key(model.id(db))).map(Arc::new)
}

/// Something compressed, and the cache entries that hold it.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Compressed<T> {
    items: Vec<T>,
    pub keys: Vec<Key>,
}

fn deflated<'a>(
    db: &dyn Db,
    what: &str,
    segments: impl IntoIterator<Item = &'a [u8]>,
) -> Compressed<Block> {
    let _span = tracing::info_span!("deflate", what).entered();
    let (mut items, mut keys) = (Vec::new(), Vec::new());
    for bytes in segments {
        let key = key("deflate", &[Digest::of_bytes(bytes)]);
        items.extend(value(db, key, what, || compact::deflate(bytes)));
        keys.push(key);
    }
    Compressed { items, keys }
}

fn packed_pages(db: &dyn Db, pages: &[Page]) -> Compressed<PackedPage> {
    let _span = tracing::info_span!("deflate", what = "pages").entered();
    let digest = |page: &Page| {
        let Page {
            width,
            height,
            kind,
            frames,
            texels,
        } = page;
        Digest::of(&(
            width,
            height,
            *kind as u16,
            frames,
            Digest::of_bytes(texels),
        ))
    };
    let key = key("packed pages", &Vec::from_iter(pages.iter().map(digest)));
    Compressed {
        items: value(db, key, "copy of a page", || {
            pages.iter().map(PackedPage::new).collect()
        }),
        keys: vec![key],
    }
}

/// A map's pages, its terrain page first.
pub(crate) fn pages_of<'db>(db: &'db dyn Db, map: TrackedMap<'db>) -> &'db Compressed<PackedPage> {
    match map.painting(db) {
        Some(_) => packed_own_pages(db, map),
        None => packed_terrain_page(db, coloring(db, map)),
    }
}

/// Each is stored by itself, since an edit changes only one or two.
#[salsa::tracked]
fn packed_own_pages<'db>(db: &'db dyn Db, map: TrackedMap<'db>) -> Compressed<PackedPage> {
    let own = own_pages(db, map)
        .into_iter()
        .flat_map(|own| &own.pages)
        .map(|(page, _)| page);
    let mut all = Compressed {
        items: Vec::new(),
        keys: Vec::new(),
    };
    for page in [&terrain_page(db, coloring(db, map)).page]
        .into_iter()
        .chain(own)
    {
        let Compressed { items, keys } = packed_pages(db, std::slice::from_ref(page));
        all.items.extend(items);
        all.keys.extend(keys);
    }
    all
}

#[salsa::tracked]
fn packed_terrain_page<'db>(db: &'db dyn Db, coloring: Coloring<'db>) -> Compressed<PackedPage> {
    packed_pages(db, std::slice::from_ref(&terrain_page(db, coloring).page))
}

#[salsa::tracked]
fn packed_flat_pages(db: &dyn Db) -> Compressed<PackedPage> {
    packed_pages(db, &flat_pages(db).pages)
}

#[salsa::tracked]
fn packed_gamedata(db: &dyn Db) -> Compressed<Block> {
    deflated(db, "game data", compact::json_segments(gamedata(db)))
}

#[salsa::tracked]
fn packed_audio(db: &dyn Db) -> Compressed<Block> {
    deflated(
        db,
        "sound",
        [&*sections::audio(world(db).sound(db).as_deref())],
    )
}

#[salsa::tracked]
fn packed_palettes(db: &dyn Db) -> Compressed<Block> {
    deflated(db, "set of palettes", [&*sections::palettes(bindings(db))])
}

/// Compresses what belongs to no map, and gives its cache entries.
pub(crate) fn common_keys(db: &dyn Db) -> Vec<Key> {
    let sections = [packed_gamedata(db), packed_audio(db), packed_palettes(db)];
    let keys = sections.into_iter().flat_map(|section| &section.keys);
    keys.chain(&packed_flat_pages(db).keys).copied().collect()
}

pub(super) fn lay_out(db: &dyn Db) -> Result<Layout, Diagnostic> {
    let maps = cooked(db).iter().map(|&map| {
        let (packed, pages) = (packed(db, map), &pages_of(db, map).items);
        let own = named_pages(db, map, &bindings(db).palettes).into_iter();
        let own = own.map(|(at, _, palette)| (&pages[1 + at], Some(palette)));
        CookedMap {
            index: map.map(db).index,
            packed: &packed.stored.map,
            models: &packed.models,
            pages: [(&pages[0], None)].into_iter().chain(own).collect(),
        }
    });
    compact::lay_out(&Contents {
        maps: &maps.collect::<Vec<_>>(),
        flat: flat_pages(db),
        flat_pages: &packed_flat_pages(db).items,
        bindings: bindings(db),
        gamedata: &packed_gamedata(db).items,
        audio: &packed_audio(db).items,
        palettes: &packed_palettes(db).items,
    })
}
