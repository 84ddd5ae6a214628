//! What the voxel profile says about one tileset.

pub(crate) mod building;
mod class;
mod scenery;

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

pub use crate::compat::Part;
pub use building::*;
pub use class::Class;
pub use scenery::*;

/// What the voxel profile says about one tileset.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Shapes {
    /// Heights in pixels that replace the spec's: the profile's, then the tileset's own.
    pub heights: BTreeMap<Class, i16>,
    /// The class of each pinned tile id.
    pub pins: BTreeMap<u8, Class>,
    /// By tile id, pins that hold only next to certain tiles. The first that holds wins.
    pub conditional_pins: BTreeMap<u8, Vec<ConditionalPin>>,
    /// Building templates, in the order in which they claim tiles.
    pub buildings: Vec<Template>,
    /// How props, round scenery and furniture are modelled.
    pub scenery: Scenery,
}

/// A pin that depends on the tile above or below.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct ConditionalPin {
    /// Which neighbour decides.
    pub side: Side,
    /// The pin holds if that neighbour is one of these.
    pub tiles: BTreeSet<u8>,
    /// The class that the tile then takes.
    pub class: Class,
}

/// A neighbour on the flat map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Side {
    /// One tile to the north.
    Above,
    /// One tile to the south.
    Below,
}
