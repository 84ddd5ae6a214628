//! The typewriter box at the foot of the screen.

use alloc::string::String;
use alloc::vec::Vec;

use vxcook_spec::{Op, button, pak, ui};

use super::Pad;
use crate::game::Game;

const TOP: i32 = 12;
const ROWS: [i32; 2] = [TOP + 2, TOP + 4];
const WIDTH: usize = ui::COLUMNS as usize - 2;
const SPACE: i32 = 0x7f;
const TICKS_PER_LETTER: u32 = 2;
const BLINK_TICKS: u32 = 30;
/// Longer texts are cut off.
const MAX_CHARS: usize = 8192;
/// As many as fit above the box.
const MAX_CHOICES: usize = 5;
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
    /// Offered once the last line is typed.
    choices: Vec<Vec<char>>,
    pub chosen: usize,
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
    choices: Vec<Vec<char>>,
    chosen: usize,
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
            choices: Vec::new(),
            chosen: 0,
        }
    }

    /// Ends the text in a question.
    pub fn with_choices<'a>(mut self, choices: impl Iterator<Item = &'a str>, game: &Game) -> Self {
        let cut = |choice| letters(choice, game).into_iter().take(WIDTH - 1).collect();
        self.choices = choices.take(MAX_CHOICES).map(cut).collect();
        self
    }

    fn is_asking(&self) -> bool {
        !self.choices.is_empty() && self.line + 1 == self.lines.len() && self.is_typed()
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
        if self.is_asking() {
            let last = self.choices.len() - 1;
            let lower = self.chosen + usize::from(pad.presses(button::DOWN));
            self.chosen = match pad.presses(button::B) {
                true => last,
                false => (lower.saturating_sub(pad.presses(button::UP).into())).min(last),
            };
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
            arrow: waited > 1 && (waited / BLINK_TICKS).is_multiple_of(2) && !self.is_asking(),
            choices: Vec::from_iter(self.choices.iter().filter(|_| self.is_asking()).cloned()),
            chosen: self.chosen,
        }
    }
}

impl View {
    /// Sends what differs from the view on show.
    pub fn send(&self, mut shown: Option<&Self>, game: &Game, send: &mut dyn FnMut(Op<'_>)) {
        let tile = |character, usual| glyph(game, character, usual);
        let (space, right) = (tile(' ', SPACE), ui::COLUMNS - 1);
        if (shown.take_if(|it| !it.choices.is_empty() && it.choices != self.choices)).is_some() {
            send(Op::UiClear);
        }
        if shown.is_none_or(|it| (&it.choices, it.chosen) != (&self.choices, self.chosen)) {
            self.send_choices(game, send);
        }
        let new_line = shown.is_none_or(|shown| {
            (&shown.finished, &shown.live, shown.live_row)
                != (&self.finished, &self.live, self.live_row)
        });
        if new_line {
            frame([0, TOP, ui::COLUMNS, ui::ROWS - TOP], game, send);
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

    /// A box of their own, above the text and to the right.
    fn send_choices(&self, game: &Game, send: &mut dyn FnMut(Op<'_>)) {
        let Some(longest) = self.choices.iter().map(Vec::len).max() else {
            return;
        };
        let (width, height) = (longest as i32 + 3, 2 * self.choices.len() as i32 + 1);
        let (left, top) = (ui::COLUMNS - width, TOP - height);
        frame([left, top, width, height], game, send);
        for (row, choice) in self.choices.iter().enumerate() {
            let y = top + 1 + 2 * row as i32;
            let cursor = match row == self.chosen {
                true => glyph(game, '▶', 0xed),
                false => glyph(game, ' ', SPACE),
            };
            let letters = choice.iter().map(|&letter| glyph(game, letter, SPACE));
            for (x, tile) in (left + 1..).zip([cursor].into_iter().chain(letters)) {
                send(Op::UiTile { x, y, tile });
            }
        }
    }
}

/// A font that does not name its frame has it where the cartridge's does.
fn glyph(game: &Game, character: char, usual: i32) -> i32 {
    game.glyph(character).unwrap_or(usual)
}

/// Draws an empty box.
fn frame([x, y, width, height]: [i32; 4], game: &Game, send: &mut dyn FnMut(Op<'_>)) {
    for ([across, down], character, usual) in [
        ([0, 0], '─', 0x7a),
        ([0, 1], '│', 0x7c),
        ([1, 1], ' ', SPACE),
    ] {
        send(Op::UiFill {
            x: x + across,
            y: y + down,
            width: width - 2 * across,
            height: height - 2 * down,
            tile: glyph(game, character, usual),
        });
    }
    let (right, bottom) = (x + width - 1, y + height - 1);
    for (x, y, corner, usual) in [
        (x, y, '┌', 0x79),
        (right, y, '┐', 0x7b),
        (x, bottom, '└', 0x7d),
        (right, bottom, '┘', 0x7e),
    ] {
        let tile = glyph(game, corner, usual);
        send(Op::UiTile { x, y, tile });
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
