//! Which maps are cooked, and under which settings.

use std::collections::{BTreeMap, BTreeSet};

use vxcook_model::{Diagnostic, did_you_mean};
use vxcook_spec::BLOCK_TILES;
use vxcook_spec::pak::Format;
use vxcook_voxelize::classify::Rect;
use vxcook_world::Project;
use vxcook_world::db::{TrackedMap, project, world};

use crate::database::Db;
use crate::options::Settings;

#[salsa::tracked]
pub(crate) fn settings(db: &dyn Db) -> Settings {
    let shared = db.shared();
    (shared.options.settings_for(&project(db)))
        .or_format(Project::tracked_format(db))
        .mending(Project::tracked_mend(db, shared.locked_mend))
}

#[salsa::tracked(returns(copy))]
pub(super) fn mends(db: &dyn Db) -> bool {
    settings(db).mends()
}

#[salsa::tracked(returns(copy))]
pub(crate) fn keep_hidden(db: &dyn Db) -> bool {
    settings(db).keep_hidden
}

#[salsa::tracked(returns(copy))]
pub(super) fn tree_boxes(db: &dyn Db) -> bool {
    settings(db).tree_boxes
}

#[salsa::tracked(returns(copy))]
pub(crate) fn is_compact(db: &dyn Db) -> bool {
    settings(db).format() == Format::Compact
}

/// The ids of the maps to cook, and an error for each name that is no map's.
#[salsa::tracked]
pub(crate) fn selection(db: &dyn Db) -> (BTreeSet<String>, Vec<Diagnostic>) {
    let maps = world(db).maps(db);
    let Some(names) = settings(db)
        .maps
        .as_ref()
        .filter(|_| !db.shared().selects_all)
    else {
        return (maps.keys().cloned().collect(), Vec::new());
    };
    let (mut chosen, mut errors) = (BTreeSet::new(), Vec::new());
    for name in names {
        match find_map(maps, name) {
            Ok(id) => drop(chosen.insert(id.to_owned())),
            Err(error) => errors.push(error),
        }
    }
    if names.is_empty() {
        errors.push(
            Diagnostic::error("there is no map to cook")
                .in_file(Project::FILE_NAME)
                .hint("put one in maps/, or name one with --maps"),
        );
    }
    (chosen, errors)
}

/// Every map, in the order of their indices.
#[salsa::tracked]
pub(super) fn by_index(db: &dyn Db) -> Vec<TrackedMap<'_>> {
    let mut maps: Vec<_> = world(db).maps(db).values().copied().collect();
    maps.sort_by_cached_key(|map| map.map(db).index);
    maps
}

/// The maps that get geometry, in the same order.
#[salsa::tracked]
pub(crate) fn cooked(db: &dyn Db) -> Vec<TrackedMap<'_>> {
    let (maps, (chosen, _)) = (by_index(db).iter().copied(), selection(db));
    maps.filter(|map| chosen.contains(map.id(db))).collect()
}

/// A cooked map that another is connected to.
#[derive(PartialEq, salsa::SalsaValue)]
pub(super) struct Neighbour<'db> {
    pub map: TrackedMap<'db>,
    /// Where it lies, in the other's tiles.
    pub area: Rect,
}

#[salsa::tracked]
pub(super) fn neighbours<'db>(db: &'db dyn Db, map: TrackedMap<'db>) -> Vec<Neighbour<'db>> {
    let own = map.map(db);
    let connected =
        (own.connections.iter()).filter(|(_, seam)| selection(db).0.contains(&seam.map));
    let neighbours = connected.map(|(side, seam)| {
        let map = world(db).maps(db)[&seam.map];
        let size = [map.map(db).width, map.map(db).height];
        let origin = side.neighbour_origin(seam.offset, [own.width, own.height], size);
        let [x, y] = origin.map(|blocks| blocks * BLOCK_TILES);
        let [width, height] = map.map(db).size_in_tiles();
        let area = Rect::new(x, y, width, height);
        Neighbour { map, area }
    });
    neighbours.collect()
}

/// The id of the map that a user means, in any letter case.
pub(crate) fn find_map<'a, M>(
    maps: &'a BTreeMap<String, M>,
    name: &str,
) -> Result<&'a str, Diagnostic> {
    let ids = || maps.keys().map(String::as_str);
    let exact = maps.get_key_value(name).map(|(id, _)| id.as_str());
    (exact.or_else(|| ids().find(|id| id.eq_ignore_ascii_case(name)))).ok_or_else(|| {
        let some = ids().take(5).collect::<Vec<_>>().join(", ");
        let hint = did_you_mean(name, ids()).unwrap_or_else(|| format!("its maps include {some}"));
        Diagnostic::error(format!("the project has no map `{name}`")).hint(hint)
    })
}
