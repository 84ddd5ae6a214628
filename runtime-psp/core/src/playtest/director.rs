//! The playtest under a script's direction.
//!
//! Where the playtest would show a text, take a door or open its menu, it reports that instead. The
//! script then asks for the same, or for something of its own. Errors are sentences for its author.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use vxcook_spec::Op;
use vxcook_spec::pak::{Directory, Source};

use super::field::Event;
use super::textbox::TextBox;
use super::travel::Journey;
use super::walker::Walker;
use super::{Mode, Pad, Playtest};
use crate::game::{Cell, Direction, Effect, Error, Game, Warp};
use crate::{Guest, Surface};

/// The name that stands for the player among those of the characters.
const PLAYER: &str = "player";

/// A playtest that reports to a script and takes its orders.
#[derive(Debug)]
pub struct Director {
    playtest: Playtest,
    /// The last one that was reported.
    door: Option<Warp>,
    has_swapped: bool,
}

/// Something for the script to respond to.
#[derive(Debug)]
#[non_exhaustive]
pub struct Happening {
    /// `enter`, `reload`, `step`, `talk`, `door` or `menu`.
    pub kind: &'static str,
    /// The player's map.
    pub map: String,
    /// The character who is talked to, or the map that a door leads to.
    pub name: String,
    /// What they would say, or `entered` for a door that the player has stepped onto.
    pub text: String,
    /// Where the character or sign is on the map as drawn, or else where the player is.
    pub cell: Cell,
}

/// Where someone is.
#[derive(Debug)]
#[non_exhaustive]
pub struct Place {
    /// The current map.
    pub map: String,
    /// Where they stand, or where their step will land.
    pub cell: Cell,
    /// `up`, `down`, `left` or `right`.
    pub facing: &'static str,
    /// Whether a step is under way.
    pub is_moving: bool,
}

impl Director {
    /// Starts on the named map, or else where the pak says.
    pub fn new(game: Game, map: Option<&str>) -> Result<Self, Error> {
        Ok(Self {
            playtest: Playtest::new(game, map)?,
            door: None,
            has_swapped: false,
        })
    }

    /// For a tape's orders and questions.
    pub fn guest(&mut self) -> &mut dyn Guest {
        &mut self.playtest
    }

    /// Carries on in a newly cooked pak.
    pub fn swap_pak(&mut self, pak: &Directory<'_>, source: &mut dyn Source) -> Result<(), String> {
        self.playtest.swap_pak(pak, source)?;
        self.has_swapped = true;
        Ok(())
    }

    /// Closes whatever an earlier script has left open. The player stays in place.
    pub fn restart(&mut self) {
        self.playtest.mode = Mode::Walking;
        self.playtest.field.people.end_conversation();
        self.playtest
            .outbox
            .extend([Op::UiClear, Op::UiOverlayClear]);
        self.playtest.sent.forget_screen();
    }

    /// Plays a tick. In a scene nobody walks of their own accord.
    pub fn advance(&mut self, buttons: u8, in_scene: bool) -> Vec<Happening> {
        let steps = self.playtest.field.steps;
        self.playtest.field.people.hold_still = in_scene;
        let mut held_back = None;
        self.playtest.advance(buttons, |playtest, mut pad| {
            if in_scene {
                (pad, playtest.waiting) = (Pad::default(), 0);
            } else {
                playtest.field.people.end_conversation();
            }
            match playtest.walk(pad) {
                Some(event @ (Event::Sound(_) | Event::Notice(_))) => return playtest.react(event),
                event => held_back = event,
            }
            Mode::Walking
        });

        let field = &mut self.playtest.field;
        let is_new = core::mem::take(&mut field.people.is_new);
        let has_landed = field.steps > steps;
        let plain = |kind| Happening {
            kind,
            map: field.map.name.clone(),
            name: String::new(),
            text: String::new(),
            cell: field.player.cell,
        };
        let mut all = Vec::new();
        match core::mem::take(&mut self.has_swapped) {
            true => all.push(plain("reload")),
            false => all.extend(is_new.then(|| plain("enter"))),
        }
        all.extend((has_landed && !in_scene).then(|| plain("step")));
        let talk = |person: Option<usize>, text| {
            let object = person.map(|index| &field.people.all[index].object);
            Happening {
                name: object.map(|it| it.name.clone()).unwrap_or_default(),
                cell: object.map_or(field.player.facing.from(field.player.cell, 1), |it| it.cell),
                text,
                ..plain("talk")
            }
        };
        all.extend(held_back.map(|event| match event {
            Event::Speech(text) => talk(field.people.speaker, text),
            Event::Silence(person) => talk(Some(person), String::new()),
            Event::Warp(warp) => Happening {
                name: self.door.insert(warp).to_map.clone(),
                text: if has_landed { "entered" } else { "" }.into(),
                ..plain("door")
            },
            Event::Menu | Event::Sound(_) | Event::Notice(_) => plain("menu"),
        }));
        all
    }

    /// Sends what the tick has changed.
    pub fn present(&mut self, surface: &mut dyn Surface) {
        self.playtest.present(surface);
    }

    /// Whether the player is moving, or something is open.
    pub fn is_busy(&self) -> bool {
        !matches!(self.playtest.mode, Mode::Walking) || self.playtest.field.player.is_moving()
    }

    /// Opens a text, which ends in a question if there are choices.
    pub fn say<'a>(&mut self, text: &str, choices: impl Iterator<Item = &'a str>) {
        let playtest = &mut self.playtest;
        playtest.play(Effect::Press);
        let text = TextBox::new(text, &playtest.game);
        playtest.mode = Mode::Reading(text.with_choices(choices, &playtest.game));
    }

    /// The place of the choice that closed the last text.
    pub fn answer(&self) -> usize {
        self.playtest.answer
    }

    /// Goes through the door that was last reported.
    pub fn take_door(&mut self) {
        if let Some(warp) = self.door.take() {
            self.playtest.mode = self.playtest.react(Event::Warp(warp));
        }
    }

    /// Opens the playtest's menu.
    pub fn open_menu(&mut self) {
        self.playtest.mode = self.playtest.react(Event::Menu);
    }

    /// Plays an effect, and says whether the pak has it.
    pub fn play_sound(&mut self, name: &str) -> bool {
        let op = self.playtest.game.sounds.named_effect([name]);
        self.playtest.outbox.extend(op);
        op.is_some()
    }

    /// Fails unless the world has a map, and the map has a character, if one is named.
    pub fn check(&self, map: &str, who: &str) -> Result<(), String> {
        let game = &self.playtest.game;
        if !game.has_map(map) {
            return Err(match game.find_map(map) {
                Ok(alike) => format!("there is no map `{map}`; write it as {}", alike.name),
                Err(error) => error.to_string(),
            });
        }
        // A cook of a few maps leaves the others unknown.
        if who.is_empty() || game.outline(map).is_none() {
            return Ok(());
        }
        let mut names: Vec<_> = game.objects(map).into_iter().map(|it| it.name).collect();
        names.retain(|name| !name.is_empty());
        match names.iter().any(|name| name == who) {
            true => Ok(()),
            false if names.is_empty() => Err(format!("{map} has no character with a name")),
            false => Err(format!("{map} has no `{who}`; it has {}", names.join(", "))),
        }
    }

    /// Where the player or a character of the current map is.
    pub fn locate(&mut self, who: &str) -> Result<Place, String> {
        let map = self.playtest.field.map.name.clone();
        let walker = self.walker(who)?;
        Ok(Place {
            map,
            cell: walker.cell,
            facing: Direction::NAMES[walker.facing as usize],
            is_moving: walker.is_moving(),
        })
    }

    /// Turns someone who stands still, and perhaps starts a step that stays on the map.
    pub fn step(&mut self, who: &str, way: &str, walks: bool) -> Result<(), String> {
        let way = direction(way)?;
        let to = way.from(self.walker(who)?.cell, 1);
        let walks = walks && self.playtest.field.map.contains(to);
        match self.walker(who)? {
            walker if walker.is_moving() => {}
            walker if walks => walker.step(way, 1, 1),
            walker => walker.facing = way,
        }
        Ok(())
    }

    /// Puts a character on the current map or takes them off it.
    pub fn show(&mut self, who: &str, shown: bool) {
        let Playtest { game, field, .. } = &mut self.playtest;
        let people = &mut field.people;
        let present = people.all.iter().any(|it| it.object.name == who);
        if present && !shown {
            people.end_conversation();
            people.all.retain(|person| person.object.name != who);
        } else if shown && !present {
            let objects = game.objects(&field.map.name).into_iter();
            (objects.filter(|it| it.name == who)).for_each(|object| people.add(game, object));
        }
    }

    /// Takes the player to the free cell nearest to `cell`, at once or through a fade.
    pub fn warp(&mut self, map: &str, cell: Cell, facing: &str, fades: bool) -> Result<(), String> {
        let Playtest {
            game, field, mode, ..
        } = &mut self.playtest;
        let (facing, map) = (direction(facing)?, game.find_map(map));
        let map = map.map_err(|error| error.to_string())?;
        let cell = map.free_cell(Some([0, 1].map(|it| cell[it].clamp(0, map.size[it]))));
        *mode = match fades {
            true => Mode::Travelling(Journey::to(map, cell)),
            false => {
                field.jump(game, map, Some(cell));
                Mode::Walking
            }
        };
        field.player.facing = facing;
        Ok(())
    }

    fn walker(&mut self, who: &str) -> Result<&mut Walker, String> {
        let field = &mut self.playtest.field;
        if who == PLAYER {
            return Ok(&mut field.player);
        }
        let person = field.people.all.iter_mut().find(|it| it.object.name == who);
        (person.map(|person| &mut person.walker))
            .ok_or_else(|| format!("nobody called `{who}` is on show on {}", field.map.name))
    }
}

fn direction(name: &str) -> Result<Direction, String> {
    Direction::named(name).ok_or_else(|| format!("`{name}` is not up, down, left or right"))
}
