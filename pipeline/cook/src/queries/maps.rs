//! Classify and measure. They take less time than loading their results would, so only salsa
//! remembers them.

use std::sync::Arc;

use vxcook_model::Digest;
use vxcook_voxelize::classify::{Classified, Rect, RingBlocks, classify_within};
use vxcook_voxelize::measure::{Measured, Surroundings, measure_in_color};
use vxcook_world::db::{TrackedMap, TrackedTileset};

use super::selected::{mends, neighbours, tree_boxes};
use super::{painted, props};
use crate::database::Db;

#[salsa::tracked]
fn classified<'db>(db: &'db dyn Db, map: TrackedMap<'db>) -> Classified {
    let _span = tracing::info_span!("classify", map = map.id(db)).entered();
    let tileset = map.tileset(db);
    classify_within(
        ring(db, map),
        map.map(db),
        tileset.tileset(db),
        tileset.shapes(db),
    )
}

#[salsa::tracked(returns(copy))]
fn ring<'db>(db: &'db dyn Db, map: TrackedMap<'db>) -> Option<RingBlocks> {
    RingBlocks::of(map.map(db), map.tileset(db).tileset(db), mends(db))
}

/// The ring of each neighbour that has the map's tileset, if the project is mended.
fn neighbours_rings<'db>(db: &'db dyn Db, map: TrackedMap<'db>) -> Option<Vec<Option<RingBlocks>>> {
    let rings = neighbours(db, map).iter().map(|other| {
        let is_alike = other.map.tileset(db) == map.tileset(db);
        is_alike.then(|| ring(db, other.map)).flatten()
    });
    mends(db).then(|| rings.collect())
}

/// All that a map needs of its neighbours' tiles, so that other edits to them stop here.
#[salsa::tracked]
fn sunken_beyond<'db>(db: &'db dyn Db, map: TrackedMap<'db>) -> Vec<([i32; 2], i16)> {
    let [width, height] = map.map(db).size_in_tiles();
    let body = Rect::new(0, 0, width, height);
    (neighbours(db, map).iter())
        .filter(|other| other.map.painting(db).is_none())
        .flat_map(|other| classified(db, other.map).sunken_along(other.area, body))
        .collect()
}

#[salsa::tracked]
pub(crate) fn measured<'db>(db: &'db dyn Db, map: TrackedMap<'db>) -> Arc<Measured> {
    Arc::new(measure_map(db, map))
}

/// Measures a map without keeping its plans. [`measure_digest`] must cover all that it reads.
pub(super) fn measure_map<'db>(db: &'db dyn Db, map: TrackedMap<'db>) -> Measured {
    if let Some(measured) = painted::measured(db, map) {
        return measured.clone();
    }
    let (classified, surroundings) = (classified(db, map), surroundings(db, map));
    let _span = tracing::info_span!("measure", map = map.id(db)).entered();
    let tileset = map.tileset(db);
    let shown = tileset.colored(db).as_ref().map(|it| &it.tileset);
    measure_in_color(
        map.map(db),
        [tileset.tileset(db), shown.unwrap_or(tileset.tileset(db))],
        tileset.shapes(db),
        classified,
        &surroundings,
        neighbours_rings(db, map).as_deref(),
    )
}

/// A hash of everything that a map's plans are made from.
pub(super) fn measure_digest<'db>(db: &'db dyn Db, map: TrackedMap<'db>) -> Digest {
    let Surroundings {
        neighbours,
        sunken,
        tree_boxes,
        extras,
    } = surroundings(db, map);
    let extras: Vec<_> = extras
        .iter()
        .map(|(model, at)| (model.digest(), at))
        .collect();
    let tileset = tileset_digest(db, map.tileset(db));
    Digest::of(&(
        map.map(db),
        painted::painting_digest(db, map),
        tileset,
        neighbours,
        sunken,
        tree_boxes,
        extras,
        neighbours_rings(db, map),
    ))
}

#[salsa::tracked(returns(copy))]
fn tileset_digest<'db>(db: &'db dyn Db, tileset: TrackedTileset<'db>) -> Digest {
    Digest::of(&(
        tileset.tileset(db),
        tileset.shapes(db),
        tileset.colored(db).as_ref().map(|it| &it.tileset.tiles),
    ))
}

fn surroundings<'db>(db: &'db dyn Db, map: TrackedMap<'db>) -> Surroundings {
    Surroundings {
        neighbours: neighbours(db, map).iter().map(|it| it.area).collect(),
        sunken: sunken_beyond(db, map).clone(),
        tree_boxes: tree_boxes(db),
        extras: props(db, map).placed.clone(),
    }
}
