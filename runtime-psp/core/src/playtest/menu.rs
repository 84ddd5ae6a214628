//! The menu behind START, and its list of maps.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use vxcook_spec::{button, camera};

use super::overlay::List;
use super::{Pad, Playtest};

const PAGE_ROWS: usize = 10;
const SETTINGS_ROWS: usize = 5;
/// A held direction repeats after this many ticks, and then every few.
const REPEAT_AFTER: u32 = 18;
const REPEAT_EVERY: u32 = 5;
const DIRECTIONS: u8 = button::UP | button::DOWN | button::LEFT | button::RIGHT;

#[derive(Clone, Debug)]
pub(super) enum Menu {
    Settings { row: usize },
    Maps { row: usize, held_for: u32 },
}

pub(super) enum Choice {
    Close,
    Map(String),
    Pitch { back: bool },
    Time { back: bool },
    Battle,
    Walls,
}

impl Default for Menu {
    fn default() -> Self {
        Self::Settings { row: 0 }
    }
}

impl Menu {
    pub fn tick(&mut self, mut pad: Pad, maps: &[String], current: &str) -> Option<Choice> {
        if pad.presses(button::START) {
            return Some(Choice::Close);
        }
        match self {
            Self::Settings { .. } if pad.presses(button::B) => return Some(Choice::Close),
            Self::Settings { row } => {
                *row = moved(*row, SETTINGS_ROWS, pad);
                let (chosen, back) = (pad.presses(button::A), pad.presses(button::LEFT));
                let changed = chosen || back || pad.presses(button::RIGHT);
                match *row {
                    0 if chosen => {
                        let row = maps.iter().position(|name| name == current).unwrap_or(0);
                        *self = Self::Maps { row, held_for: 0 };
                    }
                    1 if changed => return Some(Choice::Pitch { back }),
                    2 if changed => return Some(Choice::Time { back }),
                    3 if chosen => return Some(Choice::Battle),
                    4 if changed => return Some(Choice::Walls),
                    _ => {}
                }
            }
            Self::Maps { .. } if pad.presses(button::B) => *self = Self::default(),
            Self::Maps { row, .. } if pad.presses(button::A) => {
                return maps.get(*row).cloned().map(Choice::Map);
            }
            Self::Maps { row, held_for } => {
                *held_for = if pad.holds(DIRECTIONS) {
                    held_for.wrapping_add(1)
                } else {
                    0
                };
                if *held_for >= REPEAT_AFTER && held_for.is_multiple_of(REPEAT_EVERY) {
                    pad.pressed |= pad.held & DIRECTIONS;
                }
                let count = maps.len().max(1);
                let pages = count.div_ceil(PAGE_ROWS);
                let turn = usize::from(pad.presses(button::RIGHT))
                    + usize::from(pad.presses(button::LEFT)) * (pages - 1);
                let paged = (*row + turn * PAGE_ROWS) % (pages * PAGE_ROWS);
                *row = moved(paged.min(count - 1), count, pad);
            }
        }
        None
    }

    pub fn view(&self, guest: &Playtest) -> List {
        match *self {
            Self::Settings { row } => {
                let (map, [x, y]) = guest.position();
                let rows: [String; SETTINGS_ROWS] = [
                    "jump to a map".into(),
                    format!("pitch: {}", camera::PITCH_DEGREES[guest.pitch] as i32),
                    format!("time: {}", guest.time.name()),
                    "battle here".into(),
                    format!(
                        "walls: {}",
                        if guest.field.ignores_walls {
                            "off"
                        } else {
                            "on"
                        }
                    ),
                ];
                List {
                    title: format!("{map} {x},{y}"),
                    rows: rows.into(),
                    selected: row,
                }
            }
            Self::Maps { row, .. } => {
                let pages = guest.game.map_names().chunks(PAGE_ROWS);
                List {
                    title: format!("< maps {}/{} >", row / PAGE_ROWS + 1, pages.len()),
                    rows: pages
                        .clone()
                        .nth(row / PAGE_ROWS)
                        .map(Vec::from)
                        .unwrap_or_default(),
                    selected: row % PAGE_ROWS,
                }
            }
        }
    }
}

/// The row after an up or down press, wrapping round.
fn moved(row: usize, count: usize, pad: Pad) -> usize {
    (row + usize::from(pad.presses(button::DOWN))
        + usize::from(pad.presses(button::UP)) * (count - 1))
        % count
}
