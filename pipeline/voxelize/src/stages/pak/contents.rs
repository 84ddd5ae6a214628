//! What a pak is made from.

use std::sync::Arc;

use vxcook_model::Sound;

use super::arrange::MapGeometry;
use crate::stages::atlas::{FlatPages, Page};
use crate::stages::color::Bindings;

/// Everything that goes into a pak.
#[derive(Debug)]
pub struct Contents<'a> {
    /// The cooked maps, at least one, in the order of [`Bindings::maps`].
    pub maps: &'a [CookedMap<'a>],
    /// The pages that are not terrain.
    pub flat: &'a FlatPages,
    /// The palettes.
    pub bindings: &'a Bindings,
    /// The GAME section.
    pub gamedata: Arc<[u8]>,
    /// The AUDI section.
    pub sound: Option<&'a Sound>,
}

/// One map's share of a pak.
#[derive(Debug)]
pub struct CookedMap<'a> {
    /// The number that ops use.
    pub index: u32,
    /// Its chunks.
    pub geometry: &'a MapGeometry,
    /// Its terrain page. Equal pages are stored once.
    pub terrain: &'a Page,
}
