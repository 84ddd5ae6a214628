//! Classify and measure. They take less time than loading their results would, so only salsa
//! remembers them.

use std::sync::Arc;

use vxcook_voxelize::classify::{Classified, classify};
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

#[salsa::tracked]
pub(crate) fn measured(db: &dyn Db, map: MapInput) -> Arc<Measured> {
    let classified = classified(db, map);
    let surroundings = Surroundings {
        neighbours: map.neighbours(db).clone(),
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
