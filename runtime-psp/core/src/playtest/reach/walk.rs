//! The areas of a world, joined by seams and warps.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec;
use alloc::vec::Vec;

use super::graph::Graph;
use super::links::{Links, Target};
use super::terrain::{Exit, Terrain};
use crate::game::{Cell, Direction, Warp};

/// Where the player can go from some starts. A map is known by its place in the list of terrains.
///
/// Each start belongs to a round, and what a walk reaches has the first round that reached it.
#[derive(Debug)]
pub struct Walk<'a> {
    terrains: Vec<&'a Terrain>,
    links: Vec<Links>,
    /// By map, the maps with a warp into it.
    entrances: Vec<Vec<usize>>,
    /// By map, whether a warp may yet depend on the map that the player came from.
    remembers: Vec<bool>,
    /// Each state with the cell at which it was first entered, in the order of `graph`.
    states: Vec<(State, Cell)>,
    /// By map.
    numbers: Vec<BTreeMap<State, usize>>,
    graph: Graph,
    starts: BTreeSet<(usize, Spot)>,
    /// By map.
    rounds: Vec<Rounds>,
    trips: BTreeSet<Trip>,
}

/// The first round that reached a map, each of its areas and each of its warps.
#[derive(Debug)]
struct Rounds {
    map: Option<u8>,
    areas: Vec<Option<u8>>,
    warps: Vec<Option<u8>>,
}

/// All that decides where the player can go next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct State {
    map: usize,
    spot: Spot,
    came_from: Option<usize>,
    last_door: Option<Door>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Spot {
    /// Standing in an area.
    Area(usize),
    /// On the way through a warp.
    Warp(usize),
}

/// A map, and one of its warps counted from 0.
pub type Door = (usize, usize);

/// A warp that the player takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Trip {
    /// The warp.
    pub from: Door,
    /// The warp that they arrive on, unless it leads nowhere.
    pub to: Option<Door>,
    /// Where that one then leads.
    pub back: Option<Door>,
}

/// Ground that the player can enter and never leave.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Pit {
    /// The map on which it is entered.
    pub map: usize,
    /// The cell at which it is entered.
    pub cell: Cell,
    /// How many cells it has.
    pub size: usize,
}

/// The cells along a connection, on the near side.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Seam {
    /// Those that touch the neighbour.
    pub touching: Vec<Cell>,
    /// Those from which a step leads across.
    pub crossings: Vec<Cell>,
    /// Whether any is open ground.
    pub is_open_here: bool,
    /// Whether any has open ground beyond it.
    pub is_open_there: bool,
}

impl<'a> Walk<'a> {
    /// A walk that has yet to start. The terrains are in the order of their maps' numbers.
    pub fn new(terrains: Vec<&'a Terrain>) -> Self {
        let by_name: BTreeMap<&str, usize> = (terrains.iter().enumerate())
            .map(|(map, terrain)| (&*terrain.map.name, map))
            .collect();
        let links: Vec<Links> = (terrains.iter())
            .map(|terrain| Links::new(&terrain.map, &terrains, &by_name))
            .collect();
        let mut entrances = vec![Vec::new(); terrains.len()];
        for (map, links) in links.iter().enumerate() {
            for target in &links.targets {
                if let Target::Map(inside) = *target {
                    entrances[inside].push(map);
                }
            }
        }
        entrances.iter_mut().for_each(Vec::dedup);
        let unreached = |terrain: &&Terrain| Rounds {
            map: None,
            areas: vec![None; terrain.sizes.len()],
            warps: vec![None; terrain.map.warps.len()],
        };
        let mut walk = Self {
            remembers: Vec::new(),
            links,
            entrances,
            states: Vec::new(),
            numbers: vec![BTreeMap::new(); terrains.len()],
            graph: Graph::default(),
            starts: BTreeSet::new(),
            rounds: terrains.iter().map(unreached).collect(),
            trips: BTreeSet::new(),
            terrains,
        };
        walk.remembers = walk.maps_that_remember();
        walk
    }

    /// Puts the player on a map as a playtest does, and follows every way from there.
    pub fn start(&mut self, map: usize, cell: Option<Cell>, round: u8) {
        let cell = self.terrains[map].found.free_cell(cell);
        let fresh = State {
            map,
            spot: Spot::Area(0),
            came_from: None,
            last_door: None,
        };
        if let Some(start) = self.standing(fresh, cell) {
            self.starts.insert((map, start.0.spot));
            self.number(start);
        }
        let (mut next, mut numbers) = (Vec::new(), Vec::new());
        while let Some(&(state, _)) = self.states.get(self.graph.len()) {
            let rounds = &mut self.rounds[state.map];
            rounds.map = Some(rounds.map.map_or(round, |first| first.min(round)));
            match state.spot {
                Spot::Area(area) => {
                    rounds.areas[area].get_or_insert(round);
                    self.leave(state, area, &mut next);
                }
                Spot::Warp(warp) => {
                    rounds.warps[warp].get_or_insert(round);
                    self.travel(state, warp, &mut next);
                }
            }
            numbers.extend(next.drain(..).map(|it| self.number(it)));
            self.graph.push(numbers.drain(..));
        }
    }

    /// The first round that reached a map.
    pub fn round_of(&self, map: usize) -> Option<u8> {
        self.rounds[map].map
    }

    /// The first round in which the player stood on a cell.
    pub fn round_at(&self, map: usize, cell: Cell) -> Option<u8> {
        self.rounds[map].areas[self.terrains[map].area(cell)?]
    }

    /// The first round in which the player took a warp.
    pub fn round_through(&self, (map, warp): Door) -> Option<u8> {
        *self.rounds[map].warps.get(warp)?
    }

    /// The first round in which the player stood beside a cell.
    pub fn round_beside(&self, map: usize, cell: Cell) -> Option<u8> {
        let beside = Direction::ALL.map(|way| self.round_at(map, way.from(cell, 1)));
        beside.into_iter().flatten().min()
    }

    /// The first round in which the player could talk to someone on a cell.
    pub fn round_in_earshot(&self, map: usize, cell: Cell) -> Option<u8> {
        let across = Direction::ALL
            .into_iter()
            .filter(|way| self.terrains[map].map.is_counter(way.from(cell, 1)))
            .filter_map(|way| self.round_at(map, way.from(cell, 2)));
        across.chain(self.round_beside(map, cell)).min()
    }

    /// Every warp that was taken, once for each place that it led to.
    pub fn trips(&self) -> &BTreeSet<Trip> {
        &self.trips
    }

    /// A map's connection on a side: north, south, west or east, from 0.
    pub fn seam(&self, map: usize, side: usize) -> Seam {
        let (here, way) = (self.terrains[map], Direction::ALL[side]);
        let mut seam = Seam::default();
        let Some((next, origin)) = self.links[map].neighbours[side] else {
            return seam;
        };
        let (there, [width, height]) = (self.terrains[next], here.map.size);
        let edge = (0..here.map.size[side / 2]).map(|along| match way {
            Direction::Up => [along, 0],
            Direction::Down => [along, height - 1],
            Direction::Left => [0, along],
            Direction::Right => [width - 1, along],
        });
        for cell in edge {
            let beyond = relative(way.from(cell, 1), origin);
            if !there.map.contains(beyond) {
                continue;
            }
            let behind = way.from(cell, -1);
            let by_ledge = here.map.is_walkable(behind) && here.map.has_ledge(behind, way);
            let from = Some(cell).filter(|&cell| here.map.is_walkable(cell));
            let from = from.or(by_ledge.then_some(behind));
            seam.touching.push(cell);
            seam.is_open_here |= from.is_some();
            seam.is_open_there |= there.takes_arrivals(beyond);
            seam.crossings
                .extend(from.filter(|_| there.takes_arrivals(beyond)));
        }
        seam
    }

    /// The places with no way back to a start. A game may leave its opening behind for good, so
    /// the largest part of the world is none if it spans several maps.
    pub fn pits(&self) -> Vec<Pit> {
        let (components, count) = self.graph.components();
        let mut members = vec![Vec::new(); count];
        let (mut entries, mut has_way_out) = (vec![None; count], vec![false; count]);
        for (number, (&(state, cell), &component)) in
            self.states.iter().zip(&components).enumerate()
        {
            members[component].push((state.map, state.spot));
            entries[component].get_or_insert((state.map, cell));
            has_way_out[component] |= self.starts.contains(&(state.map, state.spot))
                || (self.graph.targets(number).iter()).any(|&to| components[to] != component);
        }
        for members in &mut members {
            members.sort_unstable();
            members.dedup();
        }
        let size = |members: &Vec<(usize, Spot)>| -> usize {
            let sizes = members.iter().map(|&(map, spot)| match spot {
                Spot::Area(area) => self.terrains[map].sizes[area],
                Spot::Warp(_) => 0,
            });
            sizes.sum()
        };
        let largest = members.iter().map(size).max();
        let mut seen = BTreeSet::new();
        let mut pits: Vec<Pit> = (0..count)
            .filter(|&component| !has_way_out[component] && seen.insert(&members[component]))
            .filter_map(|component| {
                let ((map, cell), size) = (entries[component]?, size(&members[component]));
                let is_world = Some(size) == largest
                    && members[component].iter().any(|&(other, _)| other != map);
                (!is_world).then_some(Pit { map, cell, size })
            })
            .collect();
        pits.sort();
        pits
    }

    fn number(&mut self, (mut state, cell): (State, Cell)) -> usize {
        state.came_from.take_if(|_| !self.remembers[state.map]);
        *self.numbers[state.map].entry(state).or_insert_with(|| {
            self.states.push((state, cell));
            self.states.len() - 1
        })
    }

    fn standing(&self, state: State, cell: Cell) -> Option<(State, Cell)> {
        let spot = Spot::Area(self.terrains[state.map].area(cell)?);
        Some((State { spot, ..state }, cell))
    }

    fn leave(&self, state: State, area: usize, next: &mut Vec<(State, Cell)>) {
        let terrain = self.terrains[state.map];
        for exit in terrain.exits(area) {
            match exit {
                Exit::Step(cell) => next.extend(self.standing(state, cell)),
                Exit::Warp(warp) => {
                    let spot = Spot::Warp(warp);
                    next.push((State { spot, ..state }, terrain.map.warps[warp].cell));
                }
                Exit::Stride(cell, way) if terrain.map.contains(cell) => {
                    next.extend(self.land(state, cell, way));
                }
                Exit::Stride(cell, way) => {
                    if let Some((map, origin)) = self.links[state.map].neighbours[way as usize]
                        && self.terrains[map].takes_arrivals(relative(cell, origin))
                    {
                        next.extend(self.land(State { map, ..state }, relative(cell, origin), way));
                    }
                }
            }
        }
    }

    /// What can follow a step this way onto a cell.
    fn land(
        &self,
        state: State,
        cell: Cell,
        way: Direction,
    ) -> impl Iterator<Item = (State, Cell)> {
        let terrain = self.terrains[state.map];
        let through = |warp: &Warp| {
            let spot = Spot::Warp(terrain.number_of(warp)?);
            Some((State { spot, ..state }, cell))
        };
        let next = match terrain.map.warp_on_entering(cell) {
            Some(warp) => [through(warp), None],
            None => [
                self.standing(state, cell),
                (terrain.map.warp_on_pushing(cell, way, true)).and_then(through),
            ],
        };
        next.into_iter().flatten()
    }

    fn travel(&mut self, state: State, warp: usize, next: &mut Vec<(State, Cell)>) {
        let arrival = self.through(state, warp);
        let back = arrival.and_then(|(state, warp)| self.through(state, warp));
        let door = |(state, warp): (State, usize)| (state.map, warp);
        self.trips.insert(Trip {
            from: (state.map, warp),
            to: arrival.map(door),
            back: back.map(door),
        });
        // A warp that leads nowhere leaves the player on it.
        let (state, warp) = arrival.unwrap_or((state, warp));
        let terrain = self.terrains[state.map];
        let cell = terrain.map.warps[warp].cell;
        let doorstep = terrain.found.doorstep(cell);
        match doorstep.filter(|&below| arrival.is_some() && !terrain.is_occupied(below)) {
            Some(below) => next.extend(self.land(state, below, Direction::Down)),
            None => next.extend(self.standing(state, cell)),
        }
    }

    /// The state in which a warp leaves the player, and the warp that they arrive on.
    fn through(&self, state: State, number: usize) -> Option<(State, usize)> {
        let here = &self.terrains[state.map].map;
        let warp = &here.warps[number];
        let numbered = |map: usize| (map, warp.to_warp.wrapping_sub(1));
        let (map, arrival) = match self.links[state.map].targets[number] {
            Target::Map(map) => numbered(map),
            Target::WayOut => numbered(self.way_out(state.map, warp, state.came_from)?),
            Target::Lift => state.last_door?,
        };
        let warps = &self.terrains[map].map.warps;
        let state = State {
            map,
            spot: state.spot,
            came_from: here.outdoor.then_some(state.map).or(state.came_from),
            last_door: self.links[map].has_lift.then_some((state.map, number)),
        };
        (arrival < warps.len()).then_some((state, arrival))
    }

    fn way_out(&self, map: usize, warp: &Warp, came_from: Option<usize>) -> Option<usize> {
        let entrances = self.entrances[map].iter().copied();
        (self.terrains[map].map).way_out(warp, came_from, entrances, |it| {
            &self.terrains[it].map.warps
        })
    }

    /// Forgetting where the player came from, wherever it cannot matter, saves walking the world
    /// once for each outdoor map.
    fn maps_that_remember(&self) -> Vec<bool> {
        let mut leading_to = vec![Vec::new(); self.terrains.len()];
        let mut open = Vec::new();
        for (map, terrain) in self.terrains.iter().enumerate() {
            let seams = self.links[map].neighbours;
            let mut onward: Vec<usize> = seams.iter().flatten().map(|&(next, _)| next).collect();
            for (warp, &target) in terrain.map.warps.iter().zip(&self.links[map].targets) {
                let (next, depends) = match target {
                    Target::Map(next) => (Some(next), false),
                    Target::Lift => (None, true),
                    Target::WayOut => {
                        let usual = self.way_out(map, warp, None);
                        let differs = |&from: &usize| self.way_out(map, warp, Some(from)) != usual;
                        let may_differ = self.entrances[map].iter().any(differs);
                        (usual, usual.is_none() || may_differ)
                    }
                };
                open.extend(depends.then_some(map));
                onward.extend(next.filter(|_| !terrain.map.outdoor));
            }
            onward
                .into_iter()
                .for_each(|next| leading_to[next].push(map));
        }
        let mut remembers = vec![false; self.terrains.len()];
        while let Some(map) = open.pop() {
            if !core::mem::replace(&mut remembers[map], true) {
                open.extend(&leading_to[map]);
            }
        }
        remembers
    }
}

fn relative([x, y]: Cell, origin: Cell) -> Cell {
    [x - origin[0], y - origin[1]]
}
