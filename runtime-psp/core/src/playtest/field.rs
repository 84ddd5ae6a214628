//! The player on a map: walking, hopping, crossing seams and using what is ahead.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use vxcook_spec::button;

use super::Pad;
use super::people::People;
use super::travel::Surroundings;
use super::walker::Walker;
use crate::game::{Cell, Direction, Effect, Game, PlayMap, Warp};

/// A tap shorter than this turns the player without a step.
const TURN_TICKS: u8 = 5;
const BUMP_TICKS: u8 = 20;
const RUN_SPEED: i32 = 2;

#[derive(Clone, Debug)]
pub(super) struct Field {
    pub map: PlayMap,
    pub surroundings: Surroundings,
    pub player: Walker,
    pub people: People,
    /// The bushes cut since the last warp or jump, by map number.
    pub cut: Vec<(i32, Cell)>,
    /// The outdoor map that the player last warped from.
    pub came_from: Option<String>,
    /// The map and cell of the last warp that was taken.
    pub last_door: Option<(String, Cell)>,
    pub ignores_walls: bool,
    /// Cells walked so far, which tapes count.
    pub steps: u32,
    /// Whether a step landed on the last tick, so that the next follows without a turn.
    in_stride: bool,
    turning: u8,
    bumping: u8,
}

/// Something that the field cannot do by itself.
pub(super) enum Event {
    Sound(Effect),
    Notice(String),
    Speech(String),
    /// The player has addressed this character, who has no text.
    Silence(usize),
    Menu,
    Warp(Warp),
}

impl Field {
    pub fn new(game: &Game, map: PlayMap, cell: Option<Cell>) -> Self {
        let cell = map.free_cell(cell);
        Self {
            surroundings: Surroundings::of(game, &map, cell),
            player: Walker::new(cell, Direction::Down, game.player_sheet()),
            people: People::of(game, &map),
            map,
            cut: Vec::new(),
            came_from: None,
            last_door: None,
            ignores_walls: false,
            steps: 0,
            in_stride: false,
            turning: 0,
            bumping: 0,
        }
    }

    /// Starts afresh somewhere else.
    pub fn jump(&mut self, game: &Game, map: PlayMap, cell: Option<Cell>) {
        *self = Self {
            ignores_walls: self.ignores_walls,
            ..Self::new(game, map, cell)
        };
    }

    /// Comes out of a warp, and steps clear if it is a door.
    pub fn arrive(&mut self, game: &Game, map: PlayMap, cell: Cell) {
        if self.map.outdoor {
            self.came_from = Some(self.map.name.clone());
        }
        self.last_door = Some((self.map.name.clone(), self.player.cell));
        self.cut.clear();
        self.player = Walker::new(cell, self.player.facing, self.player.sheet);
        self.enter(game, map);
        self.in_stride = false;
        if (self.map.doorstep(cell)).is_some_and(|below| self.people.at(below).is_none()) {
            self.player.step(Direction::Down, 1, 1);
        }
    }

    /// Takes a new version of the current map.
    pub fn reload(&mut self, game: &Game, map: PlayMap) {
        let (cell, earlier) = (self.player.cell, self.people.clone());
        // A cell that was already blocked, such as some doorways, is no reason to move.
        let was_open = self.map.is_walkable(cell);
        let renumbered = self
            .cut
            .iter()
            .filter(|&&(number, cell)| number == self.map.number && map.stamps.contains(&cell));
        self.cut = renumbered.map(|&(_, cell)| (map.number, cell)).collect();
        self.enter(game, map);
        self.people.carry_over(&earlier, &self.map);
        self.player.sheet = game.player_sheet();
        if !self.map.contains(cell)
            || was_open && !self.ignores_walls && !self.map.is_walkable(cell)
        {
            self.player = Walker::new(
                self.map.free_cell(Some(cell)),
                self.player.facing,
                self.player.sheet,
            );
        }
    }

    fn enter(&mut self, game: &Game, mut map: PlayMap) {
        for &(number, cell) in &self.cut {
            if number == map.number {
                map.clear(cell);
            }
        }
        self.people = People::of(game, &map);
        self.surroundings = Surroundings::of(game, &map, self.player.cell);
        self.map = map;
    }

    pub fn tick(&mut self, game: &Game, pad: Pad) -> Option<Event> {
        self.people.tick(&self.map, &self.player);
        self.turning = self.turning.saturating_sub(1);
        self.bumping = self.bumping.saturating_sub(1);
        let event = match self.player.is_moving() {
            true => None,
            false if pad.presses(button::A) => self.interact(game),
            false => self.steer(game, pad),
        };
        self.in_stride = self.player.advance();
        if !self.in_stride {
            return event;
        }
        self.steps += self.player.stride() as u32;
        self.surroundings.look_from(self.player.cell);
        self.map
            .warp_on_entering(self.player.cell)
            .cloned()
            .map(Event::Warp)
    }

    fn steer(&mut self, game: &Game, pad: Pad) -> Option<Event> {
        let facing = self.player.facing;
        // With two directions held, keep going the same way.
        let way = [facing]
            .into_iter()
            .chain(Direction::ALL)
            .find(|way| pad.holds(way.button()))?;
        self.player.facing = way;
        if way != facing && !self.in_stride {
            self.turning = TURN_TICKS;
        }
        if self.turning > 0 {
            return None;
        }

        let from = self.player.cell;
        let walked_up = self.in_stride && way == facing;
        if let Some(warp) = self.map.warp_on_pushing(from, way, walked_up) {
            return Some(Event::Warp(warp.clone()));
        }
        let hops = !self.ignores_walls && self.map.stride(from, way) > 1;
        let (cells, speed) = match hops {
            true => (2, 1),
            false => (1, if pad.holds(button::B) { RUN_SPEED } else { 1 }),
        };
        let to = way.from(from, cells);
        let clear = match self.map.contains(to) {
            true => {
                self.ignores_walls || self.map.allows_step(from, to) && self.people.at(to).is_none()
            }
            false => match self.cross(game, way, to) {
                Ok(crossed) => crossed,
                Err(notice) => return Some(notice),
            },
        };
        if clear {
            self.player.step(way, cells, speed);
            return hops.then_some(Event::Sound(Effect::Ledge));
        }
        (self.bumping == 0).then(|| {
            self.bumping = BUMP_TICKS;
            Event::Sound(Effect::Bump)
        })
    }

    /// Makes the next map the current one if `to` is free there. The player is then just off it.
    fn cross(&mut self, game: &Game, way: Direction, to: Cell) -> Result<bool, Event> {
        let Some((name, _)) = &self.map.connections[way as usize] else {
            return Ok(false);
        };
        let missing = || Event::Notice(format!("{name} is not in this pak"));
        let origin = self.surroundings.neighbours[way as usize]
            .ok_or_else(missing)?
            .origin;
        // Pushing against a blocked seam should not parse the next map on every tick.
        if self.bumping > 0 && !self.in_stride {
            return Ok(false);
        }
        let next = game.map(name).ok_or_else(missing)?;
        let shifted = |[x, y]: Cell| [x - origin[0], y - origin[1]];
        let to = shifted(to);
        let open = next.is_walkable(to) || self.cut.contains(&(next.number, to));
        if !(open || self.ignores_walls && next.contains(to)) {
            return Ok(false);
        }
        self.player.cell = shifted(self.player.cell);
        self.enter(game, next);
        Ok(true)
    }

    fn interact(&mut self, game: &Game) -> Option<Event> {
        let facing = self.player.facing;
        let ahead = facing.from(self.player.cell, 1);
        let across = self.map.is_counter(ahead).then(|| facing.from(ahead, 1));
        // Story scripts choose some texts, and those are shown by name.
        let speech = |id: &str| {
            game.speech(&self.map, id)
                .unwrap_or_else(|| script_name(&self.map, id))
        };

        if let Some(index) = self.people.at(ahead).or_else(|| self.people.at(across?)) {
            let person = &mut self.people.all[index];
            if person.walker.is_moving() {
                return None;
            }
            if person.object.text.is_empty() {
                return Some(Event::Silence(index));
            }
            person.walker.facing = facing.opposite();
            self.people.speaker = Some(index);
            return Some(Event::Speech(speech(&person.object.text)));
        }
        if let Some((_, id)) = self.map.signs.iter().find(|(cell, _)| *cell == ahead) {
            return Some(Event::Speech(speech(id)));
        }
        self.map.stamps.contains(&ahead).then(|| {
            self.map.clear(ahead);
            self.cut.push((self.map.number, ahead));
            Event::Sound(Effect::Cut)
        })
    }
}

/// A text's id without what every id of its map starts with, such as `(NURSE)`.
fn script_name(map: &PlayMap, id: &str) -> String {
    let prefix = format!("TEXT_{}_", map.label.to_uppercase());
    let name = id.strip_prefix(&prefix).unwrap_or(id);
    format!("({})", name.replace('_', " "))
}
