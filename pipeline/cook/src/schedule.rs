//! Runs the queries on every core, so that the serial pak query finds them all done.
//!
//! This is the only place where rayon meets salsa: always around queries, never inside one.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use rayon::prelude::*;
use vxcook_cache::Key;
use vxcook_model::Diagnostic;
use vxcook_voxelize::measure::Measured;
use vxcook_voxelize::stages::mesh::estimate;
use vxcook_voxelize::stages::pak::{Layout, LeastSize};

use crate::database::{Database, Db};
use crate::inputs::{MapInput, WorldInput};
use crate::queries::{self, Chunk};
use crate::report::{Stage, Units};
use crate::{Failure, Observer, Phase, Shard};

/// Downloads the cooked maps' generated props in one batch.
pub(crate) fn prefetch_props(db: &Database) {
    let _span = tracing::info_span!("fetch").entered();
    let maps = WorldInput::get(db).cooked(db).iter();
    let keys = maps.flat_map(|&map| queries::entity_keys(db, map));
    let keys: Vec<Key> = keys.copied().collect();
    db.shared().cache.prefetch(&keys);
}

/// Classifies and measures the cooked maps, and gives what they have to say.
pub(crate) fn measure(db: &Database) -> Vec<Diagnostic> {
    let maps = WorldInput::get(db).cooked(db).clone();
    let (for_maps, for_the_rest) = (db.clone(), db.clone());
    let measure_maps = move || {
        let of_map = |db: &mut Database, &map: &MapInput| {
            let said = queries::props(db, map)
                .diagnostics
                .iter()
                .chain(&queries::measured(db, map).diagnostics);
            said.map(|diagnostic| diagnostic.clone().on_map(map.id(db)))
                .collect::<Vec<_>>()
        };
        maps.par_iter()
            .map_with(for_maps, of_map)
            .flatten_iter()
            .collect()
    };
    let (diagnostics, ()) = rayon::join(measure_maps, move || {
        queries::flat_pages(&for_the_rest);
        queries::gamedata(&for_the_rest);
    });
    db.shared().cache.seal(queries::ENTITY_GROUP);
    diagnostics
}

/// The cooked maps, or a shard's share of them, largest first so that no core ends up alone
/// with a large one.
pub(crate) fn share(db: &Database, shard: Option<Shard>) -> Vec<MapInput> {
    let mut maps = WorldInput::get(db).cooked(db).clone();
    maps.sort_by_key(|&map| Reverse(queries::measured(db, map).plans.len()));
    let placed = maps.into_iter().enumerate();
    placed
        .filter(|&(place, _)| shard.is_none_or(|shard| shard.holds(place)))
        .map(|(_, map)| map)
        .collect()
}

/// Remembers which maps' chunks are done, so that an edit to one map visits only that one.
#[derive(Default)]
pub(crate) struct Schedule {
    done: HashMap<MapInput, (Weak<Measured>, vxcook_model::Digest, bool)>,
    cooks: usize,
}

/// Dropping unused models visits every plan, so only one cook in this many does it.
const SWEEP_EVERY: usize = 16;
/// Estimating a pak's size builds every model, which a warm cook otherwise never does. It takes
/// more than this many of the largest trees to fill the format.
const MANY_PLACEMENTS: usize = 1 << 15;
/// Few enough to share the large maps out, and enough that a watched cook makes few handles.
const COSTS_PER_JOB: usize = 8;

impl Schedule {
    /// Meshes, culls and bakes every chunk of these maps.
    pub fn mesh(
        &mut self,
        db: &Database,
        maps: &[MapInput],
        remote: bool,
        observer: &dyn Observer,
    ) -> Result<(), Failure> {
        let keep_hidden = *WorldInput::get(db).keep_hidden(db);
        let state = |map| {
            (
                Arc::downgrade(queries::measured(db, map)),
                queries::terrain_page_of(db, map).still_digest,
                keep_hidden,
            )
        };
        let is_done = |map: &MapInput| {
            let now = state(*map);
            (self.done.get(map))
                .is_some_and(|then| then.0.ptr_eq(&now.0) && (then.1, then.2) == (now.1, now.2))
        };
        let stale: Vec<MapInput> = maps.iter().copied().filter(|map| !is_done(map)).collect();
        let total: usize = stale
            .iter()
            .map(|&map| queries::measured(db, map).plans.len())
            .sum();
        refuse_if_too_large(db, &stale)?;
        observer.begin(Phase::Meshing, total as u64);

        if remote {
            prefetch(db, &stale, |db, chunk| Some(queries::mesh_key(db, chunk)));
            // Only a chunk's mesh says whether it has a bake, and asking must not mesh it here.
            prefetch(db, &stale, |db, chunk| {
                db.shared().cache.get(&queries::mesh_key(db, chunk))?;
                queries::bake_key(db, chunk).filter(|_| !db.shared().verify)
            });
        }
        let size = Mutex::new(LeastSize::default());
        (stale.par_iter().with_max_len(1))
            .try_for_each_with(db.clone(), |db, &map| mesh_map(db, map, &size, observer))?;
        self.done
            .extend(stale.into_iter().map(|map| (map, state(map))));
        self.cooks += 1;
        if self.cooks.is_multiple_of(SWEEP_EVERY) {
            let plans = maps
                .iter()
                .flat_map(|&map| queries::measured(db, map).plans.values());
            db.shared().models.sweep(plans.map(|plan| &**plan));
        }
        Ok(())
    }
}

/// Finds from the plans alone that the models of these maps cannot fit a pak.
fn refuse_if_too_large(db: &Database, maps: &[MapInput]) -> Result<(), Diagnostic> {
    let plans = maps
        .iter()
        .flat_map(|&map| queries::measured(db, map).plans.values());
    if plans.clone().map(|plan| plan.placements()).sum::<usize>() < MANY_PLACEMENTS {
        return Ok(());
    }
    let _span = tracing::info_span!("estimate").entered();
    let (plans, models): (Vec<_>, _) = (plans.collect(), &db.shared().models);
    let meshes: Vec<_> = (plans.par_iter())
        .flat_map_iter(|plan| estimate(plan, models))
        .collect();
    LeastSize::default().add_estimated(&meshes)
}

fn mesh_map(
    db: &Database,
    map: MapInput,
    size: &Mutex<LeastSize>,
    observer: &dyn Observer,
) -> Result<(), Failure> {
    let places = 0..queries::chunks(db, map).len();
    places
        .into_par_iter()
        .try_for_each_with(db.clone(), |db, place| {
            if observer.cancelled() {
                return Err(Failure::CANCELLED);
            }
            let chunk = queries::finished(db, queries::chunks(db, map)[place]);
            observer.advance(1);
            let mut size = size.lock().unwrap_or_else(PoisonError::into_inner);
            Ok(size.add_finished(&chunk)?)
        })?;
    queries::geometry(db, map);
    tracing::info_span!("seal").in_scope(|| db.shared().cache.seal(map.id(db)));
    Ok(())
}

/// Lays the pak out, and meanwhile works out what each map costs the PSP, which takes its
/// neighbours' chunks too.
pub(crate) fn lay_out(db: &Database, maps: &[MapInput]) -> Result<Arc<Layout>, Diagnostic> {
    let (for_layout, for_costs) = (db.clone(), db.clone());
    let cost_maps = move || {
        // The largest maps come first, and would otherwise all go to one core.
        (maps.par_iter().with_max_len(COSTS_PER_JOB)).for_each_with(for_costs, |db, &map| {
            queries::cost(db, map);
        });
    };
    rayon::join(move || queries::layout(&for_layout).clone(), cost_maps).0
}

fn prefetch(db: &Database, maps: &[MapInput], key_of: impl Fn(&dyn Db, Chunk<'_>) -> Option<Key>) {
    let _span = tracing::info_span!("fetch").entered();
    let chunks = maps.iter().flat_map(|&map| queries::chunks(db, map));
    let keys: Vec<Key> = chunks.filter_map(|&chunk| key_of(db, chunk)).collect();
    db.shared().cache.prefetch(&keys);
}

/// The cache entries behind these maps, and how many results each stage has for them.
pub(crate) fn tally(db: &Database, maps: &[MapInput]) -> (Vec<Key>, Units) {
    let geometry = || maps.iter().map(|&map| queries::geometry(db, map));
    let mut keys: Vec<Key> = geometry()
        .flat_map(|geometry| &geometry.keys)
        .copied()
        .collect();
    let chunks = geometry().map(|geometry| geometry.chunks).sum();
    let bakes = keys.len() - chunks;
    keys.extend(maps.iter().flat_map(|&map| &queries::props(db, map).keys));
    let pages: BTreeSet<_> = (maps.iter())
        .map(|&map| {
            (
                map.tileset(db).id(db),
                queries::terrain_page_of(db, map).still_digest,
            )
        })
        .collect();
    let tilesets = pages
        .iter()
        .map(|(tileset, _)| tileset)
        .collect::<BTreeSet<_>>()
        .len();
    let culled = if *WorldInput::get(db).keep_hidden(db) {
        0
    } else {
        chunks
    };
    let units = [
        (Stage::Classify, maps.len()),
        (Stage::Measure, maps.len()),
        (Stage::Mesh, chunks),
        (Stage::Atlas, tilesets + bakes + 1),
        (Stage::Color, pages.len() + 1),
        (Stage::Cull, culled),
        (Stage::Pak, 1),
    ];
    (keys, units.into())
}
