//! Holds each map against the PSP's memory and triangle budgets.

use std::cell::LazyCell;

use vxcook_core::budget::resident_bytes;
use vxcook_model::{Diagnostic, Place};
use vxcook_spec::budget::ARENA_BYTES;
use vxcook_spec::pak::Directory;
use vxcook_world::PspSettings;

use crate::PakView;
use crate::database::Database;
use crate::queries;

/// An error for each map that does not fit, and a warning for each that would be slow.
pub(crate) fn check(db: &Database, pak: &PakView, psp: &PspSettings) -> Vec<Diagnostic> {
    let most_bytes = psp.memory_budget.unwrap_or(ARENA_BYTES as u64);
    let most_triangles = queries::triangle_budget(db);
    // Only the finished pak knows what maps share, and it is rarely worth asking.
    let directory = LazyCell::new(|| Directory::read(&mut pak.clone()).ok());
    let exact_bytes = |shown: &[u32]| {
        let directory = directory.as_ref()?;
        let maps: Vec<_> = shown
            .iter()
            .filter_map(|&index| directory.map(index))
            .collect();
        Some(resident_bytes(
            &maps,
            directory.pages(),
            directory.meta().flags,
        ))
    };

    let mut found = Vec::new();
    for &map in queries::cooked(db) {
        let (id, cost) = (map.id(db), queries::cost(db, map));
        if cost.most_bytes > most_bytes
            && let bytes = exact_bytes(&cost.shown).unwrap_or(cost.most_bytes)
            && bytes > most_bytes
        {
            let message = format!(
                "{id} and its neighbours need {bytes} bytes on the PSP, and the budget is {most_bytes}"
            );
            let hint = "split the map or thin out its trees and props; a world that is not for the PSP can raise `memory_budget` under [psp]";
            found.push(Diagnostic::error(message).on_map(id).hint(hint));
        }
        if let Some(view) = cost.slow_view {
            let (triangles, [x, y]) = (view.triangles, view.cell);
            let message = format!(
                "a view of {id} has {triangles} triangles on the PSP, and the budget is {most_triangles}"
            );
            let hint = "it may run under 30 frames a second; thin out the scenery there, or raise `triangle_budget` under [psp]";
            found.push(
                Diagnostic::warning(message)
                    .on_map(id)
                    .at(Place::Cell(x, y))
                    .hint(hint),
            );
        }
    }
    found
}
