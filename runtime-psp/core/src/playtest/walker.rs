//! Someone who moves from cell to cell.

use vxcook_spec::{CELL_PX, Op, POSITION_ONE, entity};

use crate::game::{Cell, Direction, Game, PlayMap, Sheet};

const HOP_PX: i32 = 10;
/// A full sheet has three standing frames (down, up, left) and then three walking ones.
const FACINGS: i32 = 3;

#[derive(Clone, Debug)]
pub(super) struct Walker {
    /// Where they stand, or where the step under way will land.
    pub cell: Cell,
    pub facing: Direction,
    pub sheet: Option<Sheet>,
    /// The step's length and what remains of it, in pixels.
    length: i32,
    remaining: i32,
    speed: i32,
    left_foot: bool,
}

impl Walker {
    pub fn new(cell: Cell, facing: Direction, sheet: Option<Sheet>) -> Self {
        Self {
            cell,
            facing,
            sheet,
            length: 0,
            remaining: 0,
            speed: 1,
            left_foot: false,
        }
    }

    pub fn is_moving(&self) -> bool {
        self.remaining > 0
    }

    /// The cells that the step under way covers.
    pub fn stride(&self) -> i32 {
        self.length / CELL_PX
    }

    /// Starts a step of one cell or a hop of two, at `speed` pixels a tick.
    pub fn step(&mut self, way: Direction, cells: i32, speed: i32) {
        self.cell = way.from(self.cell, cells);
        (self.facing, self.speed) = (way, speed);
        self.length = cells * CELL_PX;
        self.remaining = self.length;
        self.left_foot ^= true;
    }

    /// Moves on, and says whether that landed a step.
    pub fn advance(&mut self) -> bool {
        let was_moving = self.is_moving();
        self.remaining = (self.remaining - self.speed).max(0);
        was_moving && !self.is_moving()
    }

    pub fn occupies(&self, cell: Cell) -> bool {
        cell == self.cell || self.is_moving() && cell == self.origin()
    }

    fn origin(&self) -> Cell {
        self.facing.from(self.cell, -self.stride())
    }

    /// The top left of the cell that they fill, in pixels.
    pub fn pixel(&self) -> [i32; 2] {
        self.facing
            .from(self.cell.map(|at| at * CELL_PX), -self.remaining)
    }

    fn lift(&self, map: &PlayMap) -> i32 {
        let ground = map.ground(self.cell);
        if !self.is_moving() {
            return ground;
        }
        let slope = (map.ground(self.origin()) - ground) * self.remaining / self.length;
        let arc = 4 * HOP_PX * self.remaining * (self.length - self.remaining) / self.length.pow(2);
        ground + slope + if self.stride() > 1 { arc } else { 0 }
    }

    /// The op that shows them in a slot.
    pub fn op(&self, slot: i32, map: &PlayMap, flags: i32) -> Op<'static> {
        let Some(sheet) = self.sheet else {
            return Op::EntHide { slot };
        };
        let turns = sheet.frames >= FACINGS;
        let walks = sheet.frames >= 2 * FACINGS;
        let striding =
            walks && (CELL_PX / 4..CELL_PX * 3 / 4).contains(&(self.remaining % CELL_PX));
        let (frame, mirrored) = match self.facing {
            _ if !turns => (0, false),
            Direction::Down => (0, striding && self.left_foot),
            Direction::Up => (1, striding && self.left_foot),
            Direction::Left => (2, false),
            Direction::Right => (2, true),
        };
        // The op places the feet, which stand in the middle of the cell.
        let [x, y] = self.pixel().map(|at| (at + CELL_PX / 2) * POSITION_ONE);
        Op::Ent {
            slot,
            sheet: sheet.page,
            frame: frame + FACINGS * i32::from(striding),
            x,
            y,
            lift: self.lift(map),
            flags: flags
                | (entity::MIRROR * i32::from(mirrored))
                | (entity::WALKER * i32::from(walks)),
        }
    }
}

impl Game {
    /// An op for each character of a map whose corner is at `origin`, in pixels, as the player finds
    /// them. The slots are used again and again, so a picture takes them in batches.
    #[doc(hidden)]
    pub fn characters(&self, name: &str, origin: [i32; 2]) -> alloc::vec::Vec<Op<'static>> {
        let map = self.map(name);
        let placed = map
            .iter()
            .flat_map(|map| map.objects.iter().map(move |it| (map, it)));
        let ops = placed
            .zip((0..entity::SLOTS as i32).cycle())
            .map(|((map, object), slot)| {
                let facing = Direction::named(&object.range).unwrap_or(Direction::Down);
                let mut op =
                    Walker::new(object.cell, facing, self.sheet(&object.sprite)).op(slot, map, 0);
                if let Op::Ent { x, y, .. } = &mut op {
                    *x = x.saturating_add(origin[0].saturating_mul(POSITION_ONE));
                    *y = y.saturating_add(origin[1].saturating_mul(POSITION_ONE));
                }
                op
            });
        ops.collect()
    }
}
