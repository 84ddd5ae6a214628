//! Intent tapes: a playtest written down, which drives the guest with no pad.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;
use core::ops::RangeInclusive;

use vxcook_spec::pak::{Directory, Source};
use vxcook_spec::{Op, TICK_HZ, camera};

use crate::{Guest, Order, Surface, TimeOfDay};

const MAX_BYTES: usize = 1 << 20;
/// A tape may wait, hold and walk for about an hour in all.
const MAX_TICKS: u32 = 3600 * TICK_HZ;
const STEP_TICKS: u32 = 16;
/// A walk that lands no step for this long has met something that will not move.
const PATIENCE: u32 = 10 * TICK_HZ;
const MAX_NAME_CHARS: usize = 64;
/// In the order of their bits.
const BUTTONS: [&str; 8] = ["up", "down", "left", "right", "a", "b", "start", "select"];

/// A tape and how far it has been played.
#[derive(Clone, Debug)]
pub struct Tape {
    commands: Vec<(usize, Command)>,
    next: usize,
    /// Within the current command: ticks, cells walked, and ticks since the last step.
    ticks: u32,
    walked: u32,
    stalled: u32,
    started: bool,
}

#[derive(Clone, Debug)]
enum Command {
    /// A direction's button, and cells.
    Walk(u8, u32),
    /// Buttons and ticks. A wait holds none, and a press is a hold and a wait.
    Hold(u8, u32),
    Mark(String),
    Order(Order),
}

/// What a host does after [`Tape::advance`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue<'a> {
    /// The guest has played a tick with these buttons: render its sound and advance the scene.
    Tick(u8),
    /// Draw the scene. The name is unique in the tape and safe in a file name.
    Mark(&'a str),
    /// The tape is over.
    End,
}

/// A line of a tape that cannot be read or carried out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TapeError {
    /// Counted from 1.
    pub line: usize,
    /// What is wrong, and the remedy.
    pub message: String,
}

impl fmt::Display for TapeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.message)
    }
}

impl core::error::Error for TapeError {}

impl Tape {
    /// Reads a tape of up to 1 MiB.
    pub fn parse(text: &str) -> Result<Self, TapeError> {
        if text.len() > MAX_BYTES {
            return Err(TapeError {
                line: 1,
                message: "a tape may be at most 1 MiB".into(),
            });
        }
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let mut commands = Vec::new();
        let mut marks = alloc::collections::BTreeSet::new();
        let mut ticks = 0;
        for (line, text) in (1..).zip(text.split(['\n', '\r'])) {
            let words: Vec<_> = text
                .split('#')
                .next()
                .unwrap_or_default()
                .split_whitespace()
                .collect();
            let Some((verb, arguments)) = words.split_first() else {
                continue;
            };
            let error = |message| TapeError { line, message };
            let command = Command::parse(&verb.to_lowercase(), arguments).map_err(error)?;
            match &command {
                Command::Mark(name) if !marks.insert(name.to_lowercase()) => {
                    return Err(error(format!(
                        "there is a mark `{name}` already; rename one"
                    )));
                }
                Command::Walk(_, cells) => ticks += cells * STEP_TICKS,
                Command::Hold(_, held) => ticks += held,
                _ => {}
            }
            if ticks > MAX_TICKS {
                return Err(error("the tape is over an hour long; split it".into()));
            }
            let release = matches!(command, Command::Hold(1.., _)).then_some(Command::Hold(0, 1));
            commands.extend(
                [command]
                    .into_iter()
                    .chain(release)
                    .map(|command| (line, command)),
            );
        }
        Ok(Self {
            commands,
            next: 0,
            ticks: 0,
            walked: 0,
            stalled: 0,
            started: false,
        })
    }

    /// Plays up to the next thing that the host has to do.
    pub fn advance(
        &mut self,
        guest: &mut dyn Guest,
        surface: &mut (impl Surface + ?Sized),
    ) -> Result<Cue<'_>, TapeError> {
        let Some((line, command)) = self.commands.get(self.next) else {
            return Ok(Cue::End);
        };
        let error = |message| TapeError {
            line: *line,
            message,
        };
        let mut buttons = 0;
        match command {
            // Before the first tick there is nothing to draw.
            Command::Mark(_) if !self.started => {}
            Command::Mark(name) => {
                self.next += 1;
                return Ok(Cue::Mark(name));
            }
            Command::Walk(held, _) | Command::Hold(held, _) => buttons = *held,
            Command::Order(order) => guest.obey(order).map_err(error)?,
        }

        let steps = guest.steps();
        guest.tick(buttons, &mut Forward(surface));
        let landed = guest.steps().saturating_sub(steps);
        self.started = true;
        self.ticks += 1;
        self.walked += landed;
        self.stalled = if landed == 0 { self.stalled + 1 } else { 0 };
        let done = match command {
            Command::Walk(..) if self.stalled == PATIENCE => {
                let place = guest
                    .place()
                    .map(|(map, [x, y])| format!(" on {map} at {x},{y}"));
                let place = place.unwrap_or_default();
                return Err(error(format!(
                    "the walk is stuck{place}; go round what is ahead, or close the text or menu first"
                )));
            }
            Command::Walk(_, cells) => self.walked >= *cells,
            Command::Hold(_, ticks) => self.ticks >= *ticks,
            Command::Mark(_) => false,
            _ => true,
        };
        if done || matches!(command, Command::Mark(_)) {
            self.next += usize::from(done);
            (self.ticks, self.walked, self.stalled) = (0, 0, 0);
        }
        Ok(Cue::Tick(buttons))
    }
}

/// Lets a surface of any size pass as a `dyn` one.
struct Forward<'a, S: ?Sized>(&'a mut S);

impl<S: Surface + ?Sized> Surface for Forward<'_, S> {
    fn op(&mut self, op: Op<'_>) {
        self.0.op(op);
    }

    fn expect_maps(&mut self, maps: &[u32]) {
        self.0.expect_maps(maps);
    }

    fn pak(&mut self) -> Option<(&Directory<'static>, &mut dyn Source)> {
        self.0.pak()
    }
}

impl Command {
    fn parse(verb: &str, arguments: &[&str]) -> Result<Self, String> {
        const BUTTON: &str = "u|d|l|r|a|b|start|select";
        let ticks = |word: &str| number(word, 1..=MAX_TICKS);
        let (usage, command) = match verb {
            "walk" => ("walk u|d|l|r CELLS".into(), Self::walk(arguments)),
            "press" => (
                format!("press {BUTTON}"),
                one(arguments).and_then(button).map(|it| Self::Hold(it, 1)),
            ),
            "hold" => (
                format!("hold {BUTTON} TICKS"),
                match arguments {
                    [name, count] => button(name)
                        .zip(ticks(count))
                        .map(|(it, ticks)| Self::Hold(it, ticks)),
                    _ => None,
                },
            ),
            "wait" => (
                "wait TICKS".into(),
                one(arguments)
                    .and_then(ticks)
                    .map(|ticks| Self::Hold(0, ticks)),
            ),
            "mark" => (
                "mark NAME, in letters, digits, - and _".into(),
                one(arguments).and_then(Self::mark),
            ),
            "goto" => (
                "goto MAP [X Y]".into(),
                Self::go_to(arguments).map(Self::Order),
            ),
            "pitch" => {
                let level = one(arguments)
                    .and_then(|word| number(word, 0..=camera::PITCH_DEGREES.len() as u32 - 1));
                (
                    "pitch 0|1|2|3|4".into(),
                    level.map(|level| Self::Order(Order::Pitch(level as usize))),
                )
            }
            "time" => {
                let named = |word: &str| {
                    TimeOfDay::ALL
                        .into_iter()
                        .find(|time| time.name().eq_ignore_ascii_case(word))
                };
                (
                    "time morning|day|evening|night".into(),
                    one(arguments)
                        .and_then(named)
                        .map(|time| Self::Order(Order::Time(Some(time)))),
                )
            }
            "battle" => {
                let species = arguments.first().map(ToString::to_string);
                (
                    "battle [SPECIES]".into(),
                    (arguments.len() < 2).then_some(Self::Order(Order::Battle(species))),
                )
            }
            _ => {
                let verb: String = verb
                    .chars()
                    .filter(|char| !char.is_control())
                    .take(MAX_NAME_CHARS)
                    .collect();
                return Err(format!(
                    "unknown command `{verb}`; use walk, press, hold, wait, mark, goto, pitch, time or battle"
                ));
            }
        };
        command.ok_or_else(|| format!("this `{verb}` cannot be read; write it as: {usage}"))
    }

    fn walk(arguments: &[&str]) -> Option<Self> {
        let [way, cells] = arguments else { return None };
        let way = button(way).filter(|&bit| bit <= vxcook_spec::button::RIGHT)?;
        Some(Self::Walk(way, number(cells, 1..=MAX_TICKS)?))
    }

    fn mark(name: &str) -> Option<Self> {
        let plain = name
            .chars()
            .all(|char| char.is_alphanumeric() || "-_.".contains(char));
        (plain && !name.starts_with('.') && name.chars().count() <= MAX_NAME_CHARS)
            .then(|| Self::Mark(name.into()))
    }

    fn go_to(arguments: &[&str]) -> Option<Order> {
        match *arguments {
            [map] => Some(Order::GoTo(map.into(), None)),
            [map, x, y] => Some(Order::GoTo(
                map.into(),
                Some([x.parse().ok()?, y.parse().ok()?]),
            )),
            _ => None,
        }
    }
}

fn one<'a>(arguments: &[&'a str]) -> Option<&'a str> {
    arguments.first().copied().filter(|_| arguments.len() == 1)
}

fn number(word: &str, range: RangeInclusive<u32>) -> Option<u32> {
    word.parse().ok().filter(|number| range.contains(number))
}

/// A button's bit, by its name or a direction's initial.
fn button(word: &str) -> Option<u8> {
    let named = |name: &&str| name.eq_ignore_ascii_case(word);
    let bit = BUTTONS
        .iter()
        .position(named)
        .or_else(|| ["u", "d", "l", "r"].iter().position(named));
    Some(1 << bit?)
}
