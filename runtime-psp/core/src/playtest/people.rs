//! The characters of the current map.

use alloc::vec::Vec;

use super::walker::Walker;
use crate::game::{Cell, Direction, Game, Object, PlayMap};

/// Ticks between one whim and the next.
const PAUSE: core::ops::Range<u32> = 40..180;

#[derive(Clone, Debug)]
pub(super) struct People {
    pub all: Vec<Person>,
    /// Who the player is talking to.
    pub speaker: Option<usize>,
    /// Whether a script has stopped all wandering.
    pub hold_still: bool,
    /// Until a script has heard that the map was entered.
    pub is_new: bool,
    /// Seeded by the map alone, so that a tape replays alike however the map was reached.
    dice: u32,
}

#[derive(Clone, Debug)]
pub(super) struct Person {
    pub walker: Walker,
    pub object: Object,
    pause: u32,
}

impl People {
    pub fn of(game: &Game, map: &PlayMap) -> Self {
        let dice = (map.number as u32).wrapping_mul(0x9e37_79b9);
        let mut people = Self {
            all: Vec::new(),
            speaker: None,
            hold_still: false,
            is_new: true,
            dice,
        };
        for object in &map.objects {
            people.add(game, object.clone());
        }
        people
    }

    pub fn add(&mut self, game: &Game, object: Object) {
        let facing = Direction::named(&object.range).unwrap_or(Direction::Down);
        let walker = Walker::new(object.cell, facing, game.sheet(&object.sprite));
        let pause = self.roll(PAUSE);
        self.all.push(Person {
            walker,
            object,
            pause,
        });
    }

    /// Leaves each character who has not been edited where they were in `earlier`.
    pub fn carry_over(&mut self, earlier: &Self, map: &PlayMap) {
        for (person, before) in self.all.iter_mut().zip(&earlier.all) {
            if person.object == before.object && map.is_walkable(before.walker.cell) {
                let sheet = person.walker.sheet;
                *person = before.clone();
                person.walker.sheet = sheet;
            }
        }
    }

    pub fn at(&self, cell: Cell) -> Option<usize> {
        self.all
            .iter()
            .position(|person| person.walker.occupies(cell))
    }

    pub fn end_conversation(&mut self) {
        self.speaker = None;
    }

    pub fn tick(&mut self, map: &PlayMap, player: &Walker) {
        for index in 0..self.all.len() {
            let person = &mut self.all[index];
            person.walker.advance();
            if self.hold_still || !person.object.walks || person.walker.is_moving() {
                continue;
            }
            match person.pause.checked_sub(1) {
                Some(left) => person.pause = left,
                None => self.wander(index, map, player),
            }
        }
    }

    fn wander(&mut self, index: usize, map: &PlayMap, player: &Walker) {
        let ways = self.all[index].object.ways();
        let way = ways[self.roll(0..ways.len() as u32) as usize];
        let (pause, from) = (self.roll(PAUSE), self.all[index].walker.cell);
        let to = way.from(from, 1);
        let open = map.allows_wandering(&self.all[index].object, from, to);
        let free = self.at(to).is_none() && !player.occupies(to);
        let person = &mut self.all[index];
        (person.walker.facing, person.pause) = (way, pause);
        if open && free {
            person.walker.step(way, 1, 1);
        }
    }

    fn roll(&mut self, range: core::ops::Range<u32>) -> u32 {
        self.dice = self
            .dice
            .wrapping_mul(1_664_525)
            .wrapping_add(1_013_904_223);
        range.start + (self.dice >> 16) % (range.end - range.start)
    }
}
