//! The typewriter box at the foot of the screen.

use alloc::string::String;
use alloc::vec::Vec;

use vxcook_spec::{Op, button, pak, ui};

use super::Pad;
use crate::game::Game;

const TOP: i32 = 12;
const ROWS: [i32; 2] = [TOP + 2, TOP + 4];
const WIDTH: usize = ui::COLUMNS as usize - 2;
const TICKS_PER_LETTER: u32 = 2;
const BLINK_TICKS: u32 = 30;
/// Longer texts are cut off.
const MAX_CHARS: usize = 8192;
/// The letters that a cartridge's font joins to an apostrophe, and their tiles.
const LIGATURES: [(char, u16); 7] = [
    ('d', 0xbb),
    ('l', 0xbc),
    ('s', 0xbd),
    ('t', 0xbe),
    ('v', 0xbf),
    ('r', 0xe4),
    ('m', 0xe5),
];

#[derive(Clone, Debug)]
pub(super) struct TextBox {
    lines: Vec<Line>,
    line: usize,
    /// Ticks since the line began, hurried along while a button is held.
    clock: u32,
}

#[derive(Clone, Debug)]
struct Line {
    /// One character per tile.
    letters: Vec<char>,
    /// Counted from the top of its page.
    row: usize,
}

/// All that decides what the box shows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct View {
    finished: Vec<char>,
    live: String,
    live_row: i32,
    revealed: i32,
    arrow: bool,
}

impl TextBox {
    /// A form feed starts a page, and a newline or vertical tab a line. Long lines wrap.
    pub fn new(text: &str, game: &Game) -> Self {
        let mut lines = Vec::new();
        for page in fill_in(text).split('\x0c') {
            let paragraphs = page.trim_end().split(['\n', '\x0b']);
            let wrapped = paragraphs.flat_map(|paragraph| wrap(&letters(paragraph, game), WIDTH));
            lines.extend(
                wrapped
                    .enumerate()
                    .map(|(row, letters)| Line { letters, row }),
            );
        }
        while lines.len() > 1 && lines.last().is_some_and(|line| line.letters.is_empty()) {
            lines.pop();
        }
        Self {
            lines,
            line: 0,
            clock: 0,
        }
    }

    pub fn is_closed(&self) -> bool {
        self.line >= self.lines.len()
    }

    /// Types on, and says whether a press turned the page.
    pub fn tick(&mut self, pad: Pad) -> bool {
        const BUTTONS: u8 = button::A | button::B;
        if !self.is_typed() {
            self.clock += if pad.holds(BUTTONS) {
                TICKS_PER_LETTER
            } else {
                1
            };
            return false;
        }
        let room_below = self
            .lines
            .get(self.line + 1)
            .is_some_and(|next| next.row == 1);
        if room_below || pad.presses(BUTTONS) {
            (self.line, self.clock) = (self.line + 1, 0);
            return !room_below && !self.is_closed();
        }
        self.clock = self.clock.saturating_add(1);
        false
    }

    fn typing_ticks(&self) -> u32 {
        self.lines[self.line].letters.len() as u32 * TICKS_PER_LETTER
    }

    fn is_typed(&self) -> bool {
        self.clock >= self.typing_ticks()
    }

    pub fn view(&self) -> View {
        let line = &self.lines[self.line];
        let above = (line.row > 0).then(|| self.lines[self.line - 1].letters.clone());
        let waited = self.clock.saturating_sub(self.typing_ticks());
        View {
            finished: above.unwrap_or_default(),
            live: line.letters.iter().collect(),
            live_row: ROWS[line.row.min(1)],
            revealed: (self.clock.min(self.typing_ticks()) / TICKS_PER_LETTER) as i32,
            arrow: waited > 1 && (waited / BLINK_TICKS).is_multiple_of(2),
        }
    }
}

impl View {
    /// Sends what differs from the view on show.
    pub fn send(&self, shown: Option<&Self>, game: &Game, send: &mut dyn FnMut(Op<'_>)) {
        // A font that does not name its frame has it where the cartridge's does.
        let tile = |character, usual| game.glyph(character).unwrap_or(usual);
        let (space, edge) = (tile(' ', 0x7f), tile('─', 0x7a));
        let (right, bottom) = (ui::COLUMNS - 1, ui::ROWS - 1);
        let mut fill = |x, y, width, height, tile| {
            send(Op::UiFill {
                x,
                y,
                width,
                height,
                tile,
            })
        };
        let height = ui::ROWS - TOP;
        let new_line = shown.is_none_or(|shown| {
            (&shown.finished, &shown.live, shown.live_row)
                != (&self.finished, &self.live, self.live_row)
        });
        if new_line {
            fill(0, TOP, ui::COLUMNS, height, edge);
            fill(0, TOP + 1, ui::COLUMNS, height - 2, tile('│', 0x7c));
            fill(1, TOP + 1, ui::COLUMNS - 2, height - 2, space);
            let corners = [
                (0, TOP, '┌', 0x79),
                (right, TOP, '┐', 0x7b),
                (0, bottom, '└', 0x7d),
                (right, bottom, '┘', 0x7e),
            ];
            for (x, y, corner, usual) in corners {
                send(Op::UiTile {
                    x,
                    y,
                    tile: tile(corner, usual),
                });
            }
            for (x, &letter) in (1..).zip(&self.finished) {
                send(Op::UiTile {
                    x,
                    y: ROWS[0],
                    tile: tile(letter, space),
                });
            }
            send(Op::UiText {
                x: 1,
                y: self.live_row,
                text: &self.live,
            });
        }
        if new_line || shown.is_some_and(|shown| shown.revealed != self.revealed) {
            send(Op::UiReveal {
                count: self.revealed,
            });
        }
        if shown.is_some_and(|shown| shown.arrow) != self.arrow {
            let tile = if self.arrow { tile('▼', 0xee) } else { space };
            send(Op::UiTile {
                x: right - 1,
                y: ROWS[1],
                tile,
            });
        }
    }
}

/// Replaces what a running game would fill in, such as `{PLAYER}`.
fn fill_in(text: &str) -> String {
    let mut filled = String::new();
    let mut rest = text;
    while let Some((before, (token, after))) = rest
        .split_once('{')
        .and_then(|(before, after)| Some((before, after.split_once('}')?)))
    {
        filled.push_str(before);
        filled.push_str(match token {
            "PLAYER" | "RIVAL" => token,
            "COLON" => ":",
            "SCROLL" | "_CONT" => "\n",
            _ => "…",
        });
        rest = after;
    }
    filled.chars().chain(rest.chars()).take(MAX_CHARS).collect()
}

/// The characters that the font has for a text, one per tile.
fn letters(text: &str, game: &Game) -> Vec<char> {
    let drawn = |letter: &char| game.glyph(*letter).is_some();
    let mut letters = Vec::new();
    let mut chars = text.chars().filter(|&char| char != '\r').peekable();
    while let Some(char) = chars.next() {
        let joined = LIGATURES
            .iter()
            .find(|(second, _)| char == '\'' && chars.peek() == Some(second));
        let ligature =
            joined.and_then(|(_, tile)| char::from_u32(u32::from(pak::LIGATURE_BASE + tile)));
        match ligature.filter(drawn) {
            Some(ligature) => letters.extend(chars.next().map(|_| ligature)),
            None => letters.push(
                [char, char.to_ascii_uppercase()]
                    .into_iter()
                    .find(drawn)
                    .unwrap_or(' '),
            ),
        }
    }
    letters
}

/// Breaks at spaces where it can. An empty text is one empty line.
pub(super) fn wrap(mut text: &[char], width: usize) -> Vec<Vec<char>> {
    let mut lines = Vec::new();
    while text.len() > width {
        let space = text[..=width]
            .iter()
            .rposition(|&char| char == ' ')
            .filter(|&at| at > 0);
        lines.push(text[..space.unwrap_or(width)].to_vec());
        text = &text[space.map_or(width, |at| at + 1)..];
    }
    if lines.is_empty() || !text.is_empty() {
        lines.push(text.to_vec());
    }
    lines
}
