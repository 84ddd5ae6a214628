//! A walk of one world, with the maps that it is about.

use std::collections::{BTreeMap, BTreeSet};

use vxcook_core::playtest::reach::{Footing, Terrain, Walk};
use vxcook_model::{Map, World};
use vxcook_world::notes::Code;

use crate::terrains::Terrains;
use crate::{Finding, events, ways};

/// Of more maps than this that are cut off together, only the way in is reported.
const MOST_LISTED: usize = 4;

#[derive(Debug)]
pub(crate) struct Tour<'a> {
    /// In the order of their numbers. The walk knows a map by its place here.
    pub maps: Vec<&'a Map>,
    pub terrains: Vec<&'a Terrain>,
    pub walk: Walk<'a>,
    places: BTreeMap<&'a str, usize>,
}

impl<'a> Tour<'a> {
    /// The round that sets out from the world's start.
    const START: u8 = 0;
    /// The round that sets out from maps that are allowed to be out of reach.
    pub const ALLOWED: u8 = 1;
    /// The round that sets out from maps that only the cartridge's scripts lead to.
    pub const SCRIPTED: u8 = 2;

    /// Walks from the start.
    pub fn new(world: &'a World, terrains: &'a Terrains) -> Self {
        let mut all: Vec<_> = (world.maps.values())
            .filter_map(|map| Some((&**map, terrains.get(&map.id)?)))
            .collect();
        all.sort_by_key(|(map, _)| map.index);
        let (maps, terrains): (Vec<&Map>, Vec<&Terrain>) = all.into_iter().unzip();
        let mut tour = Self {
            places: maps.iter().map(|map| &*map.id).zip(0..).collect(),
            walk: Walk::new(terrains.clone()),
            maps,
            terrains,
        };
        let start = world.game.start.as_ref().and_then(|start| {
            let cell = start.cell.map(|cell| cell.map(i32::from));
            Some((tour.place_of(&start.map)?, cell))
        });
        if let Some((map, cell)) = start.or(tour.maps.first().map(|_| (0, None))) {
            tour.walk.start(map, cell, Self::START);
        }
        tour
    }

    pub fn place_of(&self, map: &str) -> Option<usize> {
        self.places.get(map).copied()
    }

    /// Walks on from each chosen map that no earlier round reached, and names those.
    pub fn visit(&mut self, round: u8, is_chosen: impl Fn(&str) -> bool) -> BTreeSet<String> {
        let places: Vec<usize> = (0..self.maps.len())
            .filter(|&map| self.walk.round_of(map).is_none() && is_chosen(&self.maps[map].id))
            .collect();
        for &map in &places {
            if self.walk.round_of(map).is_none() {
                self.walk.start(map, None, round);
            }
        }
        places
            .iter()
            .map(|&map| self.maps[map].id.clone())
            .collect()
    }

    /// All that is wrong. What is out of reach on a map that is itself out of reach is left out.
    pub fn findings(&self, scripted: &BTreeSet<String>) -> Vec<Finding> {
        let rounds: Vec<Option<u8>> = (self.maps.iter().enumerate())
            .map(|(place, map)| {
                let round = self.walk.round_of(place);
                round.filter(|&round| round < Self::SCRIPTED || scripted.contains(&map.id))
            })
            .collect();
        let mut findings = self.unreachable_maps(&rounds);
        for (place, &round) in rounds.iter().enumerate() {
            events::check(self, place, round, &mut findings);
            ways::check_connections(self, place, round, &mut findings);
        }
        ways::check_trips(self, &mut findings);
        ways::check_pits(self, &mut findings);
        findings.sort();
        findings.dedup();
        findings
    }

    pub fn cells(&self, map: &str) -> Vec<(Footing, bool)> {
        let Some(place) = self.place_of(map) else {
            return Vec::new();
        };
        let (map, terrain) = (self.maps[place], self.terrains[place]);
        let is_reached = |round: Option<u8>| round.is_some_and(|round| round < Self::SCRIPTED);
        let doors: Vec<[i32; 2]> = (map.warps.iter().enumerate())
            .filter(|&(warp, _)| is_reached(self.walk.round_through((place, warp))))
            .map(|(_, warp)| [warp.x, warp.y])
            .collect();
        let [columns, rows] = map.size_in_cells();
        let cells = (0..rows).flat_map(|y| (0..columns).map(move |x| [x, y]));
        let state = |cell| match terrain.is_occupied(cell) {
            true => (Footing::Blocked, false),
            false => (
                terrain.footing(cell),
                is_reached(self.walk.round_at(place, cell)) || doors.contains(&cell),
            ),
        };
        cells.map(state).collect()
    }

    /// The maps that a map's warps and connections name.
    fn links(&self, map: usize) -> impl Iterator<Item = usize> {
        let Map {
            warps, connections, ..
        } = self.maps[map];
        let names = warps.iter().map(|warp| &warp.dest_map);
        (names.chain(connections.values().map(|seam| &seam.map))).filter_map(|id| self.place_of(id))
    }

    fn unreachable_maps(&self, rounds: &[Option<u8>]) -> Vec<Finding> {
        let mut leading_in: BTreeMap<usize, usize> = BTreeMap::new();
        for from in (0..rounds.len()).filter(|&map| rounds[map] < Some(Self::SCRIPTED)) {
            for to in self.links(from).filter(|_| rounds[from].is_some()) {
                leading_in.entry(to).or_insert(from);
            }
        }
        let mut left: BTreeSet<usize> = (0..rounds.len())
            .filter(|&map| rounds[map].is_none())
            .collect();
        let mut heads = Vec::from_iter(left.iter().copied());
        heads.sort_by_key(|map| !leading_in.contains_key(map));
        let mut findings = Vec::new();
        for head in heads {
            let mut group = Vec::from_iter(left.take(&head));
            let mut next = 0;
            while let Some(&map) = group.get(next) {
                group.extend(self.links(map).filter(|linked| left.remove(linked)));
                next += 1;
            }
            let beyond = if group.len() > MOST_LISTED {
                format!(", nor can {} maps beyond it", group.drain(1..).len())
            } else {
                String::new()
            };
            for map in group {
                let id = |map: usize| &self.maps[map].id;
                let remedy = match leading_in.get(&map) {
                    Some(&from) => format!("open the way to it on {}", id(from)),
                    None if map != head => {
                        format!("open the way to {}, which leads to it", id(head))
                    }
                    None => {
                        "give a map that can be reached a warp or a connection to it".to_owned()
                    }
                };
                findings.push(Finding::new(
                    Code::UnreachableMap,
                    self.maps[map],
                    self.terrains[map].entrance(),
                    format!("{} cannot be reached from the start{beyond}", id(map)),
                    remedy,
                ));
            }
        }
        findings
    }
}
