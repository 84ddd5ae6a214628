//! One map, divided into areas.

use alloc::collections::BTreeSet;
use alloc::vec;
use alloc::vec::Vec;

use super::graph::Graph;
use crate::game::{Cell, Direction, Game, Object, PlayMap, Warp};

/// A map with its bushes cut and its water crossed, and where each of its areas leads.
#[derive(Debug)]
pub struct Terrain {
    /// As the player finds it.
    pub(super) found: PlayMap,
    /// As the player can make it.
    pub(super) map: PlayMap,
    /// The cells of those who never make way.
    occupied: BTreeSet<Cell>,
    /// Each cell's area, row by row.
    areas: Vec<usize>,
    /// How many cells each area has.
    pub(super) sizes: Vec<usize>,
    /// Each area's ways out, in order.
    exits: Vec<(usize, Exit)>,
}

/// What a cell offers to stand on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Footing {
    /// Ground, or a door.
    Open,
    /// It takes surfing.
    Water,
    /// It takes cutting.
    Bush,
    /// A wall, a ledge or a solid prop.
    Blocked,
}

/// What a push in one direction does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Exit {
    /// A plain step to this cell.
    Step(Cell),
    /// A step to a cell with a warp, or off the map.
    Stride(Cell, Direction),
    /// This warp, counted from 0.
    Warp(usize),
}

impl Terrain {
    /// Divides a map, if the game has it. The characters at `making_way` are walked through.
    pub fn new(game: &Game, name: &str, making_way: &[Cell]) -> Option<Self> {
        let found = game.map(name)?;
        let mut map = found.clone();
        map.walk_on(&game.water_tiles(name));
        cut_bushes(&mut map);
        let wanders = |object: &Object| {
            let can_go = |way: &Direction| {
                found.allows_wandering(object, object.cell, way.from(object.cell, 1))
            };
            object.walks && object.ways().iter().any(can_go)
        };
        let occupied = (found.objects.iter())
            .filter(|object| !wanders(object) && !making_way.contains(&object.cell))
            .map(|object| object.cell)
            .collect();
        let mut terrain = Self {
            found,
            map,
            occupied,
            areas: Vec::new(),
            sizes: Vec::new(),
            exits: Vec::new(),
        };
        terrain.divide();
        Some(terrain)
    }

    /// What a cell offers to stand on.
    pub fn footing(&self, cell: Cell) -> Footing {
        match (self.found.is_open(cell), self.map.is_open(cell)) {
            (true, _) => Footing::Open,
            (false, true) if self.is_bush(cell) => Footing::Bush,
            (false, true) => Footing::Water,
            (false, false) => Footing::Blocked,
        }
    }

    /// Whether a character who never makes way stands on a cell.
    pub fn is_occupied(&self, cell: Cell) -> bool {
        self.occupied.contains(&cell)
    }

    /// Where a jump to the map puts the player.
    pub fn entrance(&self) -> Cell {
        self.found.free_cell(None)
    }

    fn divide(&mut self) {
        let (mut graph, mut exits) = (Graph::default(), Vec::new());
        for (index, cell) in self.map.cells().enumerate() {
            // A warp can put the player anywhere, even in a wall.
            let is_stood_on = self.map.is_walkable(cell) || self.map.warp_at(cell).is_some();
            let pushes = Direction::ALL.map(|way| is_stood_on.then(|| self.push(cell, way))?);
            graph.push(pushes.iter().filter_map(|push| match push {
                Some(Exit::Step(to)) => self.index(*to),
                _ => None,
            }));
            let leaving = pushes.into_iter().flatten();
            exits.extend(
                (leaving.filter(|exit| !matches!(exit, Exit::Step(_)))).map(|exit| (index, exit)),
            );
        }
        let (areas, count) = graph.components();
        let width = self.map.size[0] as usize;
        self.sizes = vec![0; count];
        for (index, &area) in areas.iter().enumerate() {
            self.sizes[area] += 1;
            let beyond = graph.targets(index).iter().filter(|&&to| areas[to] != area);
            let cell = |to: usize| [(to % width) as i32, (to / width) as i32];
            exits.extend(beyond.map(|&to| (index, Exit::Step(cell(to)))));
        }
        self.exits = (exits.into_iter())
            .map(|(index, exit)| (areas[index], exit))
            .collect();
        self.exits.sort_unstable();
        self.exits.dedup();
        self.areas = areas;
    }

    /// What pushing this way does, from a standstill.
    fn push(&self, from: Cell, way: Direction) -> Option<Exit> {
        if let Some(warp) = self.map.warp_on_pushing(from, way, false) {
            return self.number_of(warp).map(Exit::Warp);
        }
        let stride = self.map.stride(from, way);
        let to = way.from(from, stride);
        if !self.map.contains(to) {
            return self.map.connections[way as usize]
                .as_ref()
                .map(|_| Exit::Stride(to, way));
        }
        // A bush is cut from beside it, and so not from beyond a ledge.
        let is_clear = self.map.allows_step(from, to)
            && !self.is_occupied(to)
            && (stride == 1 || !self.is_bush(to));
        is_clear.then(|| match self.map.warp_at(to) {
            Some(_) => Exit::Stride(to, way),
            None => Exit::Step(to),
        })
    }

    /// Whether a step from another map can end on a cell.
    pub(super) fn takes_arrivals(&self, cell: Cell) -> bool {
        self.map.is_walkable(cell) && !self.is_bush(cell)
    }

    pub(super) fn is_bush(&self, cell: Cell) -> bool {
        self.found.stamps.contains(&cell)
    }

    pub(super) fn number_of(&self, warp: &Warp) -> Option<usize> {
        self.map.warps.iter().position(|it| it.cell == warp.cell)
    }

    pub(super) fn area(&self, cell: Cell) -> Option<usize> {
        self.index(cell).map(|index| self.areas[index])
    }

    pub(super) fn exits(&self, area: usize) -> impl Iterator<Item = Exit> + '_ {
        let first = self.exits.partition_point(|&(of, _)| of < area);
        let own = self.exits[first..].iter();
        own.map_while(move |&(of, exit)| (of == area).then_some(exit))
    }

    fn index(&self, cell @ [x, y]: Cell) -> Option<usize> {
        (self.map.contains(cell)).then(|| y as usize * self.map.size[0] as usize + x as usize)
    }
}

/// Cuts each bush that has ground beside it, and then those behind it. A sign is read instead.
fn cut_bushes(map: &mut PlayMap) {
    let can_cut = |map: &PlayMap, bush: Cell| {
        (Direction::ALL.iter()).any(|way| map.is_walkable(way.from(bush, 1)))
            && map.signs.iter().all(|(cell, _)| *cell != bush)
    };
    while let Some(bush) = map.stamps.iter().copied().find(|&bush| can_cut(map, bush)) {
        map.clear(bush);
    }
}
