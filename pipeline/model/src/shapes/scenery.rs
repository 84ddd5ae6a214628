//! The profile's settings for props, round scenery and furniture.

use std::collections::BTreeMap;

use serde::Serialize;

/// How a tileset's props, round scenery and furniture are modelled.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Scenery {
    /// By the tile id of a prop, the tile to lay under it.
    pub prop_ground: BTreeMap<u8, u8>,
}
