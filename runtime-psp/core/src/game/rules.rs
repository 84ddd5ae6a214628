//! The walking rules, apart from time and from where people have strayed to.
//!
//! The guest follows them a step at a time, and `vxcook check` follows them everywhere at once.

use super::{Cell, Direction, Object, PlayMap, Warp};

/// A warp to wherever the player came in from.
pub(crate) const LAST_MAP: &str = "LAST_MAP";
/// How many steps from home a character may stray.
const LEASH: i32 = 3;

/// How many steps apart two cells are.
pub(crate) fn distance(a: Cell, b: Cell) -> i32 {
    (a[0] - b[0]).abs() + (a[1] - b[1]).abs()
}

impl PlayMap {
    /// The warp that pushing this way takes. Open ground ahead takes it only in mid-stride.
    pub fn warp_on_pushing(&self, from: Cell, way: Direction, walked_up: bool) -> Option<&Warp> {
        self.warp_on_leaving(from, way)
            .filter(|_| walked_up || !self.is_walkable(way.from(from, 1)))
    }

    /// How many cells a step covers: two over a ledge.
    pub fn stride(&self, from: Cell, way: Direction) -> i32 {
        1 + i32::from(self.has_ledge(from, way))
    }

    /// Whether the player may enter a cell. A door works even if its tile is not marked walkable.
    pub fn is_open(&self, cell: Cell) -> bool {
        self.is_walkable(cell) || self.is_door(cell) && self.warp_at(cell).is_some()
    }

    /// Whether the ground allows a step within the map.
    pub fn allows_step(&self, from: Cell, to: Cell) -> bool {
        self.is_open(to) && self.is_level(from, to)
    }

    /// The cell that the player steps down to after arriving on a door.
    pub fn doorstep(&self, arrival: Cell) -> Option<Cell> {
        let below = Direction::Down.from(arrival, 1);
        (self.is_door(arrival) && self.allows_step(arrival, below)).then_some(below)
    }

    /// The top left of a neighbour of this `size`, in cells of this map.
    pub fn neighbour_origin(&self, way: Direction, offset: i32, size: [i32; 2]) -> Cell {
        match way {
            Direction::Up => [offset, -size[1]],
            Direction::Down => [offset, self.size[1]],
            Direction::Left => [-size[0], offset],
            Direction::Right => [self.size[0], offset],
        }
    }

    /// Whether the ground allows a character to wander from one cell to the next.
    pub fn allows_wandering(&self, object: &Object, from: Cell, to: Cell) -> bool {
        // Nobody should have to wait for a doorstep to clear.
        let by_a_warp = self.warps.iter().any(|warp| distance(warp.cell, to) <= 1);
        self.is_walkable(to)
            && self.is_level(from, to)
            && !by_a_warp
            && distance(to, object.cell) <= LEASH
    }

    /// The free cell nearest to `wanted`. Without one, a cell by the entrance nearest to the
    /// middle, since the middle itself may be walled in.
    pub fn free_cell(&self, wanted: Option<Cell>) -> Cell {
        let is_free = |cell: &Cell| {
            self.is_walkable(*cell)
                && self.warp_on_entering(*cell).is_none()
                && self.objects.iter().all(|object| object.cell != *cell)
        };
        let middle = self.size.map(|side| side / 2);
        let doorsteps =
            (self.warps.iter()).flat_map(|warp| Direction::ALL.map(|way| way.from(warp.cell, 1)));
        let doorstep = || {
            doorsteps
                .filter(is_free)
                .min_by_key(|&cell| distance(cell, middle))
        };
        let goal = wanted.or_else(doorstep).unwrap_or(middle);
        if is_free(&goal) {
            return goal;
        }
        let nearest = self
            .cells()
            .filter(is_free)
            .min_by_key(|&cell| distance(cell, goal));
        nearest.unwrap_or(middle)
    }

    /// Which of `maps` a [`LAST_MAP`] warp leads to. The player may have jumped straight indoors,
    /// or come through a tunnel, so a map whose matching warp arrives on this way out beats the
    /// one that they came from. A gate has one at each end.
    pub fn way_out<M: Copy, W: AsRef<[Warp]>>(
        &self,
        warp: &Warp,
        came_from: Option<M>,
        maps: impl Iterator<Item = M>,
        warps_of: impl Fn(M) -> W,
    ) -> Option<M> {
        let steps_from_arrival = |map: M| {
            let warps = warps_of(map);
            let door = (warps.as_ref().get(warp.to_warp.wrapping_sub(1)))
                .filter(|door| door.to_map == self.name)?;
            let arrival = self.warps.get(door.to_warp.wrapping_sub(1))?;
            (arrival.to_map == LAST_MAP).then(|| distance(arrival.cell, warp.cell))
        };
        let matching = (came_from.into_iter().chain(maps))
            .filter_map(|map| Some((map, steps_from_arrival(map)?)));
        let nearest = matching.min_by_key(|&(_, steps)| steps);
        nearest.map(|(map, _)| map).or(came_from)
    }
}

impl Object {
    /// The ways that it wanders, if it does.
    pub fn ways(&self) -> &'static [Direction] {
        match self.range.as_str() {
            "UP_DOWN" => &Direction::ALL[..2],
            "LEFT_RIGHT" => &Direction::ALL[2..],
            _ => &Direction::ALL,
        }
    }
}
