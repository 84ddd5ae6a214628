//! Refuses a world that the pak's 16-bit numbers cannot count, before any of it is meshed.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use vxcook_model::{Diagnostic, Digest};
use vxcook_spec::{BLOCK_TILES, CHUNK_TILES};
use vxcook_voxelize::stages::atlas::sure_bake;
use vxcook_voxelize::stages::pak::check_count;
use vxcook_world::db::{TrackedMap, world};

use crate::database::{Database, Db};
use crate::queries;

/// A world with fewer chunks and palettes than this is not looked at closely.
const SMALL: usize = 1 << 15;

/// Goes by what the pak will have at least. Laying it out counts exactly.
pub(crate) fn refuse_overflow(db: &Database) -> Result<(), Diagnostic> {
    let maps = queries::cooked(db);
    let chunks = maps.iter().map(|map| {
        let sides = [map.map(db).width, map.map(db).height].map(usize::from);
        let [columns, rows] = sides.map(|it| it.div_ceil((CHUNK_TILES / BLOCK_TILES) as usize));
        columns * rows
    });
    let chunks: usize = chunks.sum();
    if chunks + world(db).colors(db).screen_palettes.len() < SMALL {
        return Ok(());
    }
    check_count("palettes", queries::bindings(db).palettes.len())?;
    let flat = queries::flat_pages(db).pages.len();
    if check_count("pages", flat + chunks).is_ok() {
        return Ok(());
    }
    let bakes = Mutex::new(BTreeSet::<Digest>::new());
    maps.par_iter().try_for_each_with(db.clone(), |db, &map| {
        let of_map = sure_bakes(db, map);
        let mut bakes = bakes.lock().unwrap_or_else(PoisonError::into_inner);
        bakes.extend(of_map);
        check_count("pages", flat + bakes.len())
    })
}

/// The digests of the ground bakes that a map is sure to have.
#[salsa::tracked]
fn sure_bakes<'db>(db: &'db dyn Db, map: TrackedMap<'db>) -> BTreeSet<Digest> {
    let terrain = &queries::terrain_page_of(db, map).still.pixels;
    let plans = queries::measured(db, map).plans.values();
    let bakes = plans.filter_map(|plan| sure_bake(plan, terrain));
    bakes.map(|page| Digest::of_bytes(&page.pixels)).collect()
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use vxcook_cache::Cache;

    use super::*;
    use crate::Options;
    use crate::database::Shared;
    use crate::sources::Sources;
    use crate::tests::memory::{Memory, ROOT};

    #[test]
    fn the_sure_bakes_are_most_of_the_real_ones_and_no_others() {
        let sources = Sources::new(Arc::new(Memory::demo()), ROOT.as_ref());
        let shared = Shared::new(&Options::new(ROOT), Arc::new(sources));
        let db = &Database::new(shared, Cache::in_memory(), |_, _| {});
        let (mut sure, mut real) = (0, 0);
        for &map in queries::cooked(db) {
            let terrain = &queries::terrain_page_of(db, map).still.pixels;
            for &chunk in queries::chunks(db, map) {
                let is_sure = sure_bake(chunk.plan(db), terrain).is_some();
                let is_real = queries::bake_key(db, chunk).is_some();
                assert!(is_real || !is_sure, "{}", map.id(db));
                (sure, real) = (sure + usize::from(is_sure), real + usize::from(is_real));
            }
        }
        assert!(sure * 2 > real, "{sure} of {real}");
    }
}
