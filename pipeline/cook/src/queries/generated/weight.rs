//! Refuses a map whose props cannot fit the PSP, from a sample of them.
//!
//! The budget is otherwise checked on the finished pak, and a distinct tree takes ten milliseconds
//! to build. The estimate errs low, so a map that is only a little over is still refused there.

use std::collections::BTreeMap;

use vxcook_generators::Request;
use vxcook_model::Diagnostic;
use vxcook_spec::budget::ARENA_BYTES;
use vxcook_voxelize::geometry::{Facing, Quad};
use vxcook_voxelize::shapes::Recipe;
use vxcook_world::db::project;

use super::entities::{Wanted, entity};
use crate::database::Db;
use crate::queries::selected::tree_boxes;

/// Fewer distinct props of one generator are built in a second or two, and are not estimated.
const MANY: usize = 200;
/// How many of them are built. The heaviest quarter is left out of the mean.
const SAMPLE: usize = 24;

pub(super) fn refusal(db: &dyn Db, map: &str, copies: &[Request]) -> Option<Diagnostic> {
    if copies.len() < MANY || tree_boxes(db) {
        return None;
    }
    // In the order of their keys, which is as good as random and the same in every cook.
    let mut by_generator = BTreeMap::<&str, BTreeMap<_, _>>::new();
    for request in copies {
        let distinct = by_generator.entry(request.generator().id()).or_default();
        distinct.insert(request.key(), request);
    }
    by_generator.retain(|_, distinct| distinct.len() >= MANY);
    let weights = by_generator.values().map(|distinct| {
        let sample = distinct.values().take(SAMPLE);
        let weigh = |&request: &&Request| resident_bytes(db, Wanted::new(db, request.clone()));
        let mut weights: Vec<u64> = sample.map(weigh).collect();
        weights.sort_unstable();
        let lighter = &weights[..SAMPLE / 4 * 3];
        lighter.iter().sum::<u64>() * distinct.len() as u64 / lighter.len() as u64
    });
    let (bytes, budget) = (weights.sum::<u64>(), memory_budget(db));
    let count: usize = by_generator.values().map(BTreeMap::len).sum();
    (bytes / 5 * 4 > budget).then(|| {
        Diagnostic::error(format!(
            "{count} props of {map} would need about {bytes} bytes on the PSP, and the budget is {budget}"
        ))
        .hint("split the map or thin out its props; a world that is not for the PSP can raise `memory_budget` under [psp]")
    })
}

#[salsa::tracked(returns(copy))]
fn memory_budget(db: &dyn Db) -> u64 {
    (project(db).psp.memory_budget).unwrap_or(ARENA_BYTES as u64)
}

/// The vertices of one copy at the PSP's level of detail, without its undersides.
#[salsa::tracked(returns(copy))]
fn resident_bytes<'db>(db: &'db dyn Db, wanted: Wanted<'db>) -> u64 {
    entity(db, wanted).as_ref().map_or(0, |voxels| {
        let faces = Recipe::Generated(voxels.clone()).build().tree_coarse;
        let seen = faces.iter().filter(|face| face.facing != Facing::Down);
        (seen.count() * size_of::<Quad>()) as u64
    })
}
