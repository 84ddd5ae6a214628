//! Classify and measure. They take less time than loading their results would, so only salsa
//! remembers them.

use std::sync::Arc;

use vxcook_voxelize::classify::{Classified, Rect, classify};
use vxcook_voxelize::measure::{Measured, Surroundings, measure};

use super::props;
use crate::database::Db;
use crate::inputs::{MapInput, WorldInput};
use crate::report::{Stage, Subject};

#[salsa::tracked]
fn classified(db: &dyn Db, map: MapInput) -> Classified {
    let _span = tracing::info_span!("classify", map = map.id(db)).entered();
    db.shared()
        .journal
        .ran(Stage::Classify, Subject::Map(map.id(db).clone()));
    let tileset = map.tileset(db);
    classify(map.map(db), tileset.tileset(db), tileset.shapes(db))
}

/// A map's cooked neighbours, and where each lies in its tiles.
pub(super) fn neighbours(db: &dyn Db, map: MapInput) -> impl Iterator<Item = (MapInput, Rect)> {
    let cooked = WorldInput::get(db).cooked(db);
    let connected = (map.map(db).connections.values()).filter_map(move |seam| {
        cooked
            .iter()
            .copied()
            .find(|other| *other.id(db) == seam.map)
    });
    connected.zip(map.neighbours(db).iter().copied())
}

/// All that a map needs of its neighbours' tiles, so that other edits to them stop here.
#[salsa::tracked]
fn sunken_beyond(db: &dyn Db, map: MapInput) -> Vec<([i32; 2], i16)> {
    let [width, height] = map.map(db).size_in_tiles();
    let body = Rect::new(0, 0, width, height);
    neighbours(db, map)
        .flat_map(|(other, area)| classified(db, other).sunken_along(area, body))
        .collect()
}

#[salsa::tracked]
pub(crate) fn measured(db: &dyn Db, map: MapInput) -> Arc<Measured> {
    let classified = classified(db, map);
    let surroundings = Surroundings {
        neighbours: map.neighbours(db).clone(),
        sunken: sunken_beyond(db, map).clone(),
        tree_boxes: *WorldInput::get(db).tree_boxes(db),
        extras: props(db, map).placed.clone(),
    };
    let _span = tracing::info_span!("measure", map = map.id(db)).entered();
    db.shared()
        .journal
        .ran(Stage::Measure, Subject::Map(map.id(db).clone()));
    let tileset = map.tileset(db);
    Arc::new(measure(
        map.map(db),
        tileset.tileset(db),
        tileset.shapes(db),
        classified,
        &surroundings,
    ))
}
