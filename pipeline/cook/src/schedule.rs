//! Runs the queries on every core, so that the serial pak query finds them all done.
//!
//! rayon runs around queries, never inside one.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;
use vxcook_cache::Key;
use vxcook_model::Diagnostic;
use vxcook_voxelize::stages::mesh::estimate;
use vxcook_voxelize::stages::pak::{Layout, LeastSize};
use vxcook_world::db::TrackedMap;

use crate::database::{Database, Db, cache};
use crate::queries::{self, Chunk, compact};
use crate::report::{Stage, Units};
use crate::{Failure, Observer, Phase, Shard};

/// Downloads the cooked maps' generated props in one batch.
pub(crate) fn prefetch_props(db: &Database) {
    let _span = tracing::info_span!("fetch").entered();
    let maps = queries::cooked(db).iter();
    let keys = maps.flat_map(|&map| queries::entity_keys(db, map));
    let keys: Vec<Key> = keys.copied().collect();
    cache(db).prefetch(&keys);
}

/// Classifies and measures the cooked maps, and gives what they have to say.
pub(crate) fn measure(db: &Database) -> Vec<Diagnostic> {
    let maps = queries::cooked(db).clone();
    let (for_maps, for_the_rest) = (db.clone(), db.clone());
    let measure_maps = move || {
        let of_map = |db: &mut Database, &map: &TrackedMap| {
            let said = queries::props(db, map)
                .diagnostics
                .iter()
                .chain(&queries::measured(db, map).diagnostics)
                .chain(
                    queries::own_pages(db, map)
                        .into_iter()
                        .flat_map(|own| &own.diagnostics),
                );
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
    cache(db).seal(queries::ENTITY_GROUP);
    diagnostics
}

/// The cooked maps, or a shard's share of them, largest first so that no core ends up alone
/// with a large one.
pub(crate) fn share(db: &Database, shard: Option<Shard>) -> Vec<TrackedMap<'_>> {
    let mut maps = queries::cooked(db).clone();
    maps.sort_by_cached_key(|&map| match queries::is_compact(db) {
        true => Reverse(map.map(db).blocks.len()),
        false => Reverse(queries::measured(db, map).plans.len()),
    });
    let placed = maps.into_iter().enumerate();
    placed
        .filter(|&(place, _)| shard.is_none_or(|shard| shard.holds(place)))
        .map(|(_, map)| map)
        .collect()
}

/// Estimating a pak's size builds every model, which a warm cook otherwise never does. It takes
/// more than this many of the largest trees to fill the format.
const MANY_PLACEMENTS: usize = 1 << 15;
/// Few enough to share the large maps out, and enough that a watched cook makes few handles.
const COSTS_PER_JOB: usize = 8;

/// Meshes, culls and bakes every chunk of these maps.
pub(crate) fn mesh(
    db: &Database,
    maps: &[TrackedMap],
    observer: &dyn Observer,
) -> Result<(), Failure> {
    let (options, journal) = (&db.shared().options, &db.shared().journal);
    let mut work: Vec<_> = (maps.iter().map(|&map| (map, queries::workload(db, map)))).collect();
    journal.with(|entries| work.retain(|(map, _)| entries.to_mesh.contains(map.id(db))));
    let (stale, chunks): (Vec<_>, Vec<_>) = work.into_iter().unzip();
    refuse_if_too_large(db, &stale)?;
    observer.begin(Phase::Meshing, chunks.iter().sum::<usize>() as u64);

    if options.remote_cache.is_some() {
        prefetch(db, &stale, |db, chunk| Some(queries::mesh_key(db, chunk)));
        // Only a chunk's mesh says whether it has a bake, and asking must not mesh it here.
        prefetch(db, &stale, |db, chunk| {
            cache(db).get(&queries::mesh_key(db, chunk))?;
            queries::bake_key(db, chunk).filter(|_| !options.verify)
        });
    }
    let size = Mutex::new(LeastSize::default());
    (stale.par_iter().with_max_len(1))
        .try_for_each_with(db.clone(), |db, &map| mesh_map(db, map, &size, observer))?;
    journal.with(|entries| entries.to_mesh.clear());
    Ok(())
}

/// Takes these maps through every stage for the compact pak, and gives what they have to say.
pub(crate) fn pack(
    db: &Database,
    maps: &[TrackedMap],
    observer: &dyn Observer,
) -> Result<Vec<Diagnostic>, Failure> {
    let options = &db.shared().options;
    if options.remote_cache.is_some() {
        let _span = tracing::info_span!("fetch").entered();
        let keys = maps
            .par_iter()
            .map_with(db.clone(), |db, &map| compact::map_key(db, map));
        let keys: Vec<Key> = keys.collect();
        cache(db).prefetch(&keys);
        let models: BTreeSet<Key> = keys
            .iter()
            .flat_map(|key| compact::model_keys(db, key))
            .collect();
        cache(db).prefetch(&Vec::from_iter(models));
    }
    observer.begin(Phase::Packing, maps.len() as u64);
    // Each thread takes the next map, so the large ones are begun first and none is left for last.
    let next = AtomicUsize::new(0);
    let work = |(thread, db): (usize, Database)| {
        if thread == 0 && options.shard.is_none() {
            compact::common_keys(&db);
        }
        let mut said = Vec::new();
        while let Some(&map) = maps.get(next.fetch_add(1, Ordering::Relaxed)) {
            if observer.cancelled() {
                return Err(Failure::CANCELLED);
            }
            compact::pages_of(&db, map);
            let measured = &compact::packed(&db, map).stored.diagnostics;
            let found = queries::props(&db, map).diagnostics.iter().chain(measured);
            let found = found.chain(
                queries::own_pages(&db, map)
                    .into_iter()
                    .flat_map(|own| &own.diagnostics),
            );
            said.extend(found.map(|diagnostic| diagnostic.clone().on_map(map.id(&db))));
            observer.advance(1);
        }
        Ok(said)
    };
    let handles = vec![db.clone(); rayon::current_num_threads()];
    let said = handles
        .into_par_iter()
        .with_max_len(1)
        .enumerate()
        .map(work);
    let said = said.collect::<Result<Vec<_>, _>>()?;
    cache(db).seal(queries::ENTITY_GROUP);
    cache(db).seal(queries::VALUE_GROUP);
    Ok(said.concat())
}

/// Drops the models that no cooked map places any longer.
pub(crate) fn sweep_models(db: &Database) {
    // The compact pak keeps no plans, and needs a model again only to mesh an edited chunk.
    let maps = queries::cooked(db)
        .iter()
        .filter(|_| !queries::is_compact(db));
    let plans = maps.flat_map(|&map| queries::measured(db, map).plans.values());
    db.shared().models.sweep(plans.map(|plan| &**plan));
}

/// Finds from the plans alone that the models of these maps cannot fit a pak.
fn refuse_if_too_large(db: &Database, maps: &[TrackedMap]) -> Result<(), Diagnostic> {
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
    map: TrackedMap,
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
    tracing::info_span!("seal").in_scope(|| cache(db).seal(map.id(db)));
    Ok(())
}

/// Lays the pak out, and meanwhile works out what each map costs the PSP, which takes its
/// neighbours' chunks too.
pub(crate) fn lay_out(db: &Database, maps: &[TrackedMap]) -> Result<Arc<Layout>, Diagnostic> {
    let (for_layout, for_costs) = (db.clone(), db.clone());
    let cost_maps = move || {
        // The largest maps come first, and would otherwise all go to one core.
        (maps.par_iter().with_max_len(COSTS_PER_JOB)).for_each_with(for_costs, |db, &map| {
            queries::cost(db, map);
        });
    };
    rayon::join(move || queries::layout(&for_layout).clone(), cost_maps).0
}

fn prefetch(
    db: &Database,
    maps: &[TrackedMap],
    key_of: impl Fn(&dyn Db, Chunk<'_>) -> Option<Key>,
) {
    let _span = tracing::info_span!("fetch").entered();
    let chunks = maps.iter().flat_map(|&map| queries::chunks(db, map));
    let keys: Vec<Key> = chunks.filter_map(|&chunk| key_of(db, chunk)).collect();
    cache(db).prefetch(&keys);
}

/// The cache entries behind these maps, and how many results each stage has for them.
pub(crate) fn tally(db: &Database, maps: &[TrackedMap]) -> (Vec<Key>, Units) {
    let (mut keys, mut chunks, mut bakes) = (Vec::new(), 0, 0);
    for &map in maps {
        if queries::is_compact(db) {
            let packed = compact::packed(db, map);
            keys.extend(packed.keys.iter().chain(&compact::pages_of(db, map).keys));
            chunks += packed.stored.chunks;
        } else {
            let geometry = queries::geometry(db, map);
            keys.extend(&geometry.keys);
            chunks += geometry.chunks;
            bakes += geometry.keys.len() - geometry.chunks;
        }
    }
    if queries::is_compact(db) && db.shared().options.shard.is_none() {
        keys.extend(compact::common_keys(db));
    }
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
    let culled = if queries::keep_hidden(db) { 0 } else { chunks };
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
