//! Where a map's warps and connections lead.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::terrain::Terrain;
use crate::game::{Cell, Direction, LAST_MAP, PlayMap, Warp};

/// The maps that one names, looked up once.
#[derive(Debug)]
pub(super) struct Links {
    /// By warp.
    pub targets: Vec<Target>,
    pub has_lift: bool,
    /// By [`Direction`], each with its top left in cells of this map.
    pub neighbours: [Option<(usize, Cell)>; 4],
}

/// Where a warp leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Target {
    Map(usize),
    /// To wherever the player came in from.
    WayOut,
    /// To a map that is not there, so back through the last door, as a lift does.
    Lift,
}

impl Links {
    pub fn new(here: &PlayMap, terrains: &[&Terrain], by_name: &BTreeMap<&str, usize>) -> Self {
        let target = |warp: &Warp| match &*warp.to_map {
            LAST_MAP => Target::WayOut,
            name => by_name.get(name).copied().map_or(Target::Lift, Target::Map),
        };
        let neighbour = |way: Direction| {
            let (name, offset) = here.connections[way as usize].as_ref()?;
            let next = *by_name.get(&**name)?;
            let size = terrains[next].map.size;
            Some((next, here.neighbour_origin(way, *offset, size)))
        };
        let targets: Vec<Target> = here.warps.iter().map(target).collect();
        Self {
            has_lift: targets.contains(&Target::Lift),
            targets,
            neighbours: Direction::ALL.map(neighbour),
        }
    }
}
