//! Classify and measure. They take less time than loading their results would, so only salsa
//! remembers them.

use std::sync::Arc;

use vxcook_voxelize::classify::{Classified, Rect, classify};
use vxcook_voxelize::measure::{Measured, Surroundings, measure};
use vxcook_world::db::TrackedMap;

use super::props;
use super::selected::{neighbours, tree_boxes};
use crate::database::Db;

#[salsa::tracked]
fn classified<'db>(db: &'db dyn Db, map: TrackedMap<'db>) -> Classified {
    let _span = tracing::info_span!("classify", map = map.id(db)).entered();
    let tileset = map.tileset(db);
    classify(map.map(db), tileset.tileset(db), tileset.shapes(db))
}

/// All that a map needs of its neighbours' tiles, so that other edits to them stop here.
#[salsa::tracked]
fn sunken_beyond<'db>(db: &'db dyn Db, map: TrackedMap<'db>) -> Vec<([i32; 2], i16)> {
    let [width, height] = map.map(db).size_in_tiles();
    let body = Rect::new(0, 0, width, height);
    (neighbours(db, map).iter())
        .flat_map(|other| classified(db, other.map).sunken_along(other.area, body))
        .collect()
}

#[salsa::tracked]
pub(crate) fn measured<'db>(db: &'db dyn Db, map: TrackedMap<'db>) -> Arc<Measured> {
    let classified = classified(db, map);
    let surroundings = Surroundings {
        neighbours: neighbours(db, map).iter().map(|it| it.area).collect(),
        sunken: sunken_beyond(db, map).clone(),
        tree_boxes: tree_boxes(db),
        extras: props(db, map).placed.clone(),
    };
    let _span = tracing::info_span!("measure", map = map.id(db)).entered();
    let tileset = map.tileset(db);
    Arc::new(measure(
        map.map(db),
        tileset.tileset(db),
        tileset.shapes(db),
        classified,
        &surroundings,
    ))
}
