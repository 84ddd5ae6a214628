//! The stages of a painted map, up to its plans and its pages. Its chunks then go the usual way.

use vxcook_model::Digest;
use vxcook_model::painting::Rgba;
use vxcook_voxelize::stages::atlas::Page;
use vxcook_voxelize::stages::classify::{Parted, classify_painting};
use vxcook_voxelize::stages::color::{self, OwnPages};
use vxcook_voxelize::stages::measure::{Measured, measure_painting};
use vxcook_world::db::TrackedMap;

use super::generated::props;
use crate::database::Db;

#[salsa::tracked(returns(copy))]
pub(super) fn painting_digest<'db>(db: &'db dyn Db, map: TrackedMap<'db>) -> Option<Digest> {
    Some(map.painting(db).as_ref()?.digest())
}

#[salsa::tracked(no_eq)]
fn parted<'db>(db: &'db dyn Db, map: TrackedMap<'db>) -> Option<Parted> {
    let _span = tracing::info_span!("classify", map = map.id(db)).entered();
    Some(classify_painting(map.painting(db).as_ref()?))
}

#[salsa::tracked(no_eq)]
fn measured_painting<'db>(db: &'db dyn Db, map: TrackedMap<'db>) -> Option<Measured> {
    let (painting, parted) = (map.painting(db).as_ref()?, parted(db, map).as_ref()?);
    let _span = tracing::info_span!("measure", map = map.id(db)).entered();
    let tileset = map.tileset(db);
    Some(measure_painting(
        painting,
        parted,
        tileset.tileset(db),
        tileset.shapes(db),
        &props(db, map).placed,
    ))
}

pub(super) fn measured<'db>(db: &'db dyn Db, map: TrackedMap<'db>) -> Option<&'db Measured> {
    map.painting(db).as_ref()?;
    measured_painting(db, map).as_ref()
}

#[salsa::tracked]
fn painted_pages<'db>(db: &'db dyn Db, map: TrackedMap<'db>) -> Option<OwnPages> {
    let (painting, measured) = (map.painting(db).as_ref()?, measured(db, map)?);
    let _span = tracing::info_span!("color", map = map.id(db)).entered();
    Some(color::own_pages(painting, measured))
}

/// The pages of a map, if it is painted.
pub(crate) fn own_pages<'db>(db: &'db dyn Db, map: TrackedMap<'db>) -> Option<&'db OwnPages> {
    map.painting(db).as_ref()?;
    painted_pages(db, map).as_ref()
}

/// The pages that a map's records name, in their order: each one's position among the map's own
/// pages, the page, and its number in `palettes`.
pub(super) fn named_pages<'db>(
    db: &'db dyn Db,
    map: TrackedMap<'db>,
    palettes: &[color::Clut],
) -> Vec<(usize, &'db Page, usize)> {
    let Some(own) = own_pages(db, map) else {
        return Vec::new();
    };
    let number = |clut| {
        palettes
            .iter()
            .rposition(|known| known == clut)
            .unwrap_or(0)
    };
    let numbers: Vec<usize> = own.palettes.iter().map(number).collect();
    own.of_chunks
        .values()
        .flatten()
        .map(|&at| (at, &own.pages[at].0, numbers[own.pages[at].1]))
        .collect()
}

/// The width and the pixels of a painted map from straight above.
pub(crate) fn flat_painting<'db>(
    db: &'db dyn Db,
    map: TrackedMap<'db>,
) -> Option<(usize, Vec<Rgba>)> {
    let painting = map.painting(db).as_ref()?;
    Some((
        painting.view[2] as usize,
        color::flat_painting(painting, measured(db, map)?, own_pages(db, map)?),
    ))
}
