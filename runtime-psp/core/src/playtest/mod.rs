//! The playtest guest: enough of a game to walk a world and look at it.
//!
//! It reads a [`Game`] and the pad, and reaches the scene through ops alone. It has no clock but
//! its ticks and one seeded source of chance, so the same buttons give the same ops everywhere.

mod battle;
mod director;
mod field;
mod menu;
mod overlay;
mod people;
#[doc(hidden)]
pub mod reach;
mod send;
#[cfg(test)]
mod tests;
mod textbox;
mod travel;
mod walker;

use alloc::string::{String, ToString};
use alloc::vec::Vec;

use vxcook_spec::pak::{Directory, Source};
use vxcook_spec::{Op, button, camera};

use crate::game::{Effect, Error, Game};
use crate::{Guest, Order, Surface, TimeOfDay};
use battle::Battle;
#[doc(hidden)]
pub use director::{Director, Happening, Place};
use field::{Event, Field};
use menu::{Choice, Menu};
#[doc(hidden)]
pub use overlay::Banner;
use overlay::Overlay;
use send::Sent;
use textbox::TextBox;
use travel::Journey;

/// A player in a world.
#[derive(Clone, Debug)]
pub struct Playtest {
    game: Game,
    field: Field,
    mode: Mode,
    pitch: usize,
    time: TimeOfDay,
    held: u8,
    /// Buttons pressed during a step, which act when it lands.
    waiting: u8,
    /// The choice that closed the last text.
    answer: usize,
    /// One-off ops, sent with the next tick's.
    outbox: Vec<Op<'static>>,
    overlay: Overlay,
    sent: Sent,
}

#[derive(Clone, Debug)]
enum Mode {
    Walking,
    Travelling(Journey),
    Reading(TextBox),
    Menu(Menu),
    Battle(Battle),
}

/// The buttons of one tick.
#[derive(Clone, Copy, Debug, Default)]
struct Pad {
    held: u8,
    pressed: u8,
}

impl Pad {
    fn holds(self, buttons: u8) -> bool {
        self.held & buttons != 0
    }

    fn presses(self, buttons: u8) -> bool {
        self.pressed & buttons != 0
    }
}

impl Playtest {
    /// Starts on the named map, or else where the pak says.
    pub fn new(game: Game, map: Option<&str>) -> Result<Self, Error> {
        let (mut start, mut cell) = game.start()?;
        if let Some(name) = map {
            let chosen = game.find_map(name)?;
            cell = cell.filter(|_| chosen.name == start.name);
            start = chosen;
        }
        Ok(Self {
            field: Field::new(&game, start, cell),
            outbox: game.sounds.instruments().collect(),
            game,
            mode: Mode::Walking,
            pitch: camera::REST_PITCH,
            time: TimeOfDay::default(),
            held: 0,
            waiting: 0,
            answer: 0,
            overlay: Overlay::default(),
            sent: Sent::default(),
        })
    }

    /// Plays one sixtieth of a second with these [`button`]s held, and sends what changed.
    pub fn tick(&mut self, buttons: u8, surface: &mut (impl Surface + ?Sized)) {
        self.advance(buttons, |this, pad| match this.walk(pad) {
            Some(event) => this.react(event),
            None => Mode::Walking,
        });
        self.present(surface);
    }

    /// Plays a tick, with `walk` if nothing is open.
    fn advance(&mut self, buttons: u8, walk: impl FnOnce(&mut Self, Pad) -> Mode) {
        let pad = Pad {
            held: buttons,
            pressed: buttons & !self.held,
        };
        self.held = buttons;
        self.mode = match core::mem::replace(&mut self.mode, Mode::Walking) {
            Mode::Walking => walk(self, pad),
            Mode::Travelling(journey) => self.travel(journey),
            Mode::Reading(text) => self.read(text, pad),
            Mode::Menu(menu) => self.browse(menu, pad),
            Mode::Battle(mut battle) => match battle.tick(pad, &self.game, &mut self.outbox) {
                true => Mode::Battle(battle),
                false => Mode::Walking,
            },
        };
        self.overlay.tick();
    }

    fn present(&mut self, surface: &mut (impl Surface + ?Sized)) {
        self.send(&mut |op| surface.op(op));
        surface.expect_maps(self.prefetch());
    }

    /// Takes the game data of a newly cooked pak, which the scene must take too.
    ///
    /// The player stays put unless the map is gone or the cell is now blocked, and the song plays
    /// on unless it has changed. After an error the old data is still in use.
    pub fn swap(&mut self, game: Game) -> Result<(), Error> {
        match game.map(&self.field.map.name) {
            Some(map) => self.field.reload(&game, map),
            None => {
                let (map, cell) = game.start()?;
                self.overlay
                    .notify(alloc::format!("{} is gone", self.field.map.name));
                self.field.jump(&game, map, cell);
            }
        }
        // The others hold pages, cells or names of the old pak.
        if !matches!(self.mode, Mode::Menu(Menu::Settings { .. })) {
            self.mode = Mode::Walking;
        }
        self.outbox = game.sounds.instruments().collect();
        self.sent
            .forget(game.sounds.checksum != self.game.sounds.checksum);
        self.game = game;
        Ok(())
    }

    /// Shows a host's message, such as a cook's errors, until it is replaced or `None`.
    pub fn show_message(&mut self, message: Option<&str>) {
        self.overlay.set_message(message);
    }

    /// Shows one line for a moment.
    pub fn notify(&mut self, line: &str) {
        self.overlay.notify(line.into());
    }

    /// The numbers of the maps that may be shown next but are not yet, the likeliest first.
    pub fn prefetch(&self) -> &[u32] {
        self.field.surroundings.upcoming()
    }

    /// The id of the player's map, and the cell that they stand on or are stepping to.
    pub fn position(&self) -> (&str, [i32; 2]) {
        (&self.field.map.name, self.field.player.cell)
    }

    /// Picks a pitch level, from 0 for straight down.
    pub fn set_pitch(&mut self, level: usize) {
        self.pitch = level.min(camera::PITCH_DEGREES.len() - 1);
    }

    /// The light outdoors.
    pub fn time_of_day(&self) -> TimeOfDay {
        self.time
    }

    /// Changes the light outdoors.
    pub fn set_time_of_day(&mut self, time: TimeOfDay) {
        self.time = time;
    }

    /// Stages a battle near the player. False if the pak has no picture of the species.
    pub fn stage_battle(&mut self, species: Option<&str>) -> bool {
        let battle = Battle::new(&self.game, &self.field, species, &mut self.outbox);
        battle
            .map(|battle| self.mode = Mode::Battle(battle))
            .is_some()
    }

    fn walk(&mut self, mut pad: Pad) -> Option<Event> {
        self.waiting |= pad.pressed & (button::A | button::START);
        if pad.presses(button::SELECT) {
            self.pitch = (self.pitch + 1) % camera::PITCH_DEGREES.len();
        }
        if !self.field.player.is_moving() {
            pad.pressed |= core::mem::take(&mut self.waiting);
            if pad.presses(button::START) {
                return Some(Event::Menu);
            }
        }
        self.field.tick(&self.game, pad)
    }

    fn react(&mut self, event: Event) -> Mode {
        match event {
            Event::Silence(_) => {}
            Event::Menu => {
                self.play(Effect::Press);
                return Mode::Menu(Menu::default());
            }
            Event::Sound(effect) => self.play(effect),
            Event::Notice(line) => self.overlay.notify(line),
            Event::Speech(text) => {
                self.play(Effect::Press);
                return Mode::Reading(TextBox::new(&text, &self.game));
            }
            Event::Warp(warp) => match Journey::through(&warp, &self.game, &self.field) {
                Ok(journey) => {
                    self.play(if journey.leads_outdoors() {
                        Effect::DoorOut
                    } else {
                        Effect::DoorIn
                    });
                    return Mode::Travelling(journey);
                }
                Err(reason) => self.overlay.notify(reason),
            },
        }
        Mode::Walking
    }

    fn travel(&mut self, mut journey: Journey) -> Mode {
        self.waiting = 0;
        match journey.tick(&self.game, &mut self.field) {
            true => Mode::Travelling(journey),
            false => Mode::Walking,
        }
    }

    fn read(&mut self, mut text: TextBox, pad: Pad) -> Mode {
        if text.tick(pad) {
            self.play(Effect::Press);
        }
        if text.is_closed() {
            self.answer = text.chosen;
            self.field.people.end_conversation();
            return Mode::Walking;
        }
        Mode::Reading(text)
    }

    fn browse(&mut self, mut menu: Menu, pad: Pad) -> Mode {
        if pad.presses(button::A) {
            self.play(Effect::Press);
        }
        let turned = |place: usize, by: usize, of: usize| (place + by) % of;
        match menu.tick(pad, self.game.map_names(), &self.field.map.name) {
            None => {}
            Some(Choice::Close) => return Mode::Walking,
            Some(Choice::Pitch { back }) => {
                let levels = camera::PITCH_DEGREES.len();
                self.pitch = turned(self.pitch, if back { levels - 1 } else { 1 }, levels);
            }
            Some(Choice::Time { back }) => {
                let times = TimeOfDay::ALL.len();
                self.time = TimeOfDay::ALL
                    [turned(self.time as usize, if back { times - 1 } else { 1 }, times)];
            }
            Some(Choice::Walls) => self.field.ignores_walls ^= true,
            Some(Choice::Battle) if self.stage_battle(None) => return self.mode.clone(),
            Some(Choice::Battle) => self.notify("this pak has no battle pictures"),
            Some(Choice::Map(name)) => match self.game.map(&name) {
                Some(map) => {
                    self.field.jump(&self.game, map, None);
                    return Mode::Walking;
                }
                None => self
                    .overlay
                    .notify(alloc::format!("{name} is damaged; cook again")),
            },
        }
        Mode::Menu(menu)
    }

    fn play(&mut self, effect: Effect) {
        self.outbox.extend(self.game.sounds.effect(effect));
    }
}

impl Guest for Playtest {
    fn tick(&mut self, buttons: u8, surface: &mut dyn Surface) {
        self.tick(buttons, surface);
    }

    fn swap_pak(&mut self, pak: &Directory<'_>, source: &mut dyn Source) -> Result<(), String> {
        let swapped = Game::read(pak, source).and_then(|game| self.swap(game));
        swapped.map_err(|error| error.to_string())
    }

    fn show_message(&mut self, message: Option<&str>) {
        self.show_message(message);
    }

    fn notify(&mut self, line: &str) {
        self.notify(line);
    }

    fn place(&self) -> Option<(String, [i32; 2])> {
        Some((self.field.map.name.clone(), self.field.player.cell))
    }

    fn steps(&self) -> u32 {
        self.field.steps
    }

    fn obey(&mut self, order: &Order) -> Result<(), String> {
        match order {
            Order::GoTo(map, cell) => {
                let map = self.game.find_map(map).map_err(|it| it.to_string())?;
                let cell = cell.map(|cell| cell.map(i32::from));
                self.field.jump(&self.game, map, cell);
                self.mode = Mode::Walking;
            }
            Order::Pitch(level) => self.set_pitch(*level),
            Order::Time(time) => self.time = time.unwrap_or(self.time.next()),
            Order::Battle(species) if self.stage_battle(species.as_deref()) => {}
            Order::Battle(species) => {
                let species = species.as_deref().unwrap_or("any species");
                return Err(alloc::format!("the pak has no battle picture of {species}"));
            }
        }
        Ok(())
    }
}
