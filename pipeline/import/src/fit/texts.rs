//! Finding the words that a map's text pointer leads to.
//!
//! A pointer leads to words, to a command that goes on in another bank, or to code. Code is not
//! run: its words are those that it holds or loads the address of.

use std::collections::BTreeMap;

use super::build::Build;
use crate::Name;
use crate::cursor::{Cursor, Location};
use crate::datasets::{FAR_TEXT, RUN_CODE, Reader, TextReader};
use crate::error::{Error, ensure};
use crate::symbols::Symbols;

const LD_HL: u8 = 0x21;
/// `call`, `jp` and `jr`, by which a trainer's header goes to the routine that uses it.
const JUMPS: [u8; 3] = [0xcd, 0xc3, 0x18];
/// How much of a text's code is searched for words.
const MAX_CODE_BYTES: usize = 256;
/// Bytes below this print nothing in the stock game.
const FIRST_CHARACTER: u8 = 0x49;

/// How a hack writes the pointers in its tables of texts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pointers {
    Near,
    BankFirst,
    BankLast,
}

impl Pointers {
    pub const ALL: [Self; 3] = [Self::Near, Self::BankFirst, Self::BankLast];

    /// Follows one entry of a table.
    pub fn entry<'a>(self, table: Cursor<'a>, index: usize) -> Option<Cursor<'a>> {
        match self {
            Self::Near => table.entry(index).ok(),
            Self::BankLast => table.skip(index * 3).ok()?.far_pointer().ok(),
            Self::BankFirst => {
                let mut row = table.skip(index * 3).ok()?;
                let (bank, address) = (row.byte().ok()?, row.word().ok()?);
                row.switch(bank, address).ok()
            }
        }
    }
}

/// A trainer's challenge.
#[derive(Clone)]
pub(super) struct Trainer {
    /// How many cells ahead they see the player.
    pub range: u8,
    /// What they say before the battle, after it, and on losing.
    pub texts: [Name; 3],
}

/// What a text pointer leads to.
#[derive(Clone, Default)]
pub(super) struct Speech {
    /// The labels of the words that it may print, the likeliest first.
    pub texts: Vec<Name>,
    pub is_code: bool,
    pub trainer: Option<Trainer>,
}

/// The texts that have been found so far.
pub(super) struct Texts<'a> {
    symbols: &'a Symbols,
    reader: TextReader,
    pub pointers: Pointers,
    /// Each place that was tried, with the label of its words if it has any.
    tried: BTreeMap<Location, Option<Name>>,
    found: BTreeMap<Name, Found>,
}

struct Found {
    at: Location,
    placeholders: Vec<(u8, Name)>,
    /// A byte in it that the manifest has no meaning for.
    unknown: Option<u8>,
}

impl<'a> Texts<'a> {
    pub fn new(build: &Build<'a, '_>) -> Self {
        Self {
            symbols: build.symbols,
            reader: TextReader::new(&Reader::new(build.rom, build.stock)),
            pointers: Pointers::Near,
            tried: BTreeMap::new(),
            found: BTreeMap::new(),
        }
    }

    /// What the text at `at` says. Its code, if any, is at most `room` bytes long.
    pub fn speech(&mut self, at: Cursor, room: usize) -> Speech {
        let code = match at.rest() {
            [RUN_CODE, ..] => {
                let length = self.symbols.extent(at.location()).unwrap_or(room);
                length.min(MAX_CODE_BYTES).min(at.rest().len())
            }
            // A hack's own kind of script may name a trainer.
            [0x80..=0xff, ..] => {
                let trainer = at.skip(1).and_then(|mut at| at.pointer()).ok();
                let trainer = trainer.and_then(|header| self.trainer(header));
                return Speech {
                    texts: trainer.iter().map(|it| it.texts[0].clone()).collect(),
                    is_code: true,
                    trainer,
                };
            }
            _ => {
                return Speech {
                    texts: self.words(at).into_iter().collect(),
                    ..Speech::default()
                };
            }
        };
        let mut speech = Speech {
            is_code: true,
            ..Speech::default()
        };
        for mut at in (1..code).filter_map(|offset| at.skip(offset).ok()) {
            match at.byte() {
                Ok(LD_HL) => {
                    let Some(target) = at.pointer().ok().filter(|&at| self.may_start(at)) else {
                        continue;
                    };
                    let is_passed_on = at.rest().first().is_some_and(|next| JUMPS.contains(next));
                    if let Some(trainer) = is_passed_on.then(|| self.trainer(target)).flatten() {
                        speech.texts.push(trainer.texts[0].clone());
                        speech.trainer.get_or_insert(trainer);
                    } else if self.may_be_words(target) {
                        speech.texts.extend(self.words(target));
                    }
                }
                Ok(FAR_TEXT) => speech.texts.extend(self.far(at)),
                _ => {}
            }
        }
        speech
    }

    /// A quick guess that adds nothing to the texts.
    pub fn may_be_words(&self, at: Cursor) -> bool {
        let far = at.skip(1).and_then(|mut pointer| pointer.far_pointer());
        match at.rest() {
            [0, letters @ ..] => letters
                .iter()
                .take(4)
                .all(|code| matches!(code, 0x4f..=0x57 | 0x7f..)),
            [FAR_TEXT..0x50, ..] => far
                .is_ok_and(|far| matches!(far.rest(), [0, 1..=0xff, ..] | [1, _, 0xc0..=0xff, ..])),
            _ => false,
        }
    }

    fn may_start(&self, at: Cursor) -> bool {
        !self.symbols.are_complete || self.symbols.at(at.location()).next().is_some()
    }

    fn trainer(&mut self, mut header: Cursor) -> Option<Trainer> {
        let [_, range, _, flags_page] = header.array().ok()?;
        if range & 15 != 0 || flags_page < 0xc0 {
            return None;
        }
        let pointers = self.pointers;
        let [before, after, lost] = [0, 1, 2].map(|index| {
            let at = pointers.entry(header, index)?;
            // What is said afterwards may be code, but never another trainer's.
            self.words(at).or_else(|| {
                let far = at
                    .rest()
                    .iter()
                    .take(64)
                    .position(|&byte| byte == FAR_TEXT)?;
                self.far(at.skip(far + 1).ok()?)
            })
        });
        let before = before?;
        let [after, lost] = [after, lost].map(|text| text.unwrap_or(before.clone()));
        Some(Trainer {
            range: range >> 4,
            texts: [before, after, lost],
        })
    }

    /// The label of the words that are printed from here on.
    fn words(&mut self, at: Cursor) -> Option<Name> {
        let mut operand = at.skip(1).ok()?;
        match at.rest()[0] {
            FAR_TEXT => self.far(operand),
            // The commands that hacks add are mostly shorter ways to go on elsewhere.
            0x18..0x50 => self.far(operand).or_else(|| {
                let target = operand.pointer().ok().filter(|&at| self.may_start(at))?;
                self.inline(target)
            }),
            _ => self.inline(at),
        }
    }

    fn far(&mut self, mut pointer: Cursor) -> Option<Name> {
        let target = pointer.far_pointer().ok()?;
        self.may_start(target).then(|| self.inline(target))?
    }

    fn inline(&mut self, at: Cursor) -> Option<Name> {
        // Padding would be read to the end of its bank.
        if at.rest().starts_with(&[0, 0]) {
            return None;
        }
        let place = at.location().canonical();
        if let Some(known) = self.tried.get(&place) {
            return known.clone();
        }
        let labels = self.symbols.at(place);
        let label = labels.min_by_key(|label| (!label.starts_with('_'), label.contains('.')));
        let label = (label.cloned())
            .unwrap_or_else(|| format!("_Text_{:02X}_{:04X}", place.bank, place.address).into());
        let label = self.add(&label, at, false).then_some(label);
        self.tried.insert(place, label.clone());
        label
    }

    /// Notes a text, unless these bytes are not one. One that the manifest lists may be empty.
    fn add(&mut self, label: &Name, at: Cursor, is_listed: bool) -> bool {
        let mut placeholders = Vec::new();
        let text = self.reader.read(at, &mut |command, address| {
            ensure!(address >= 0x8000, "a text prints from memory only");
            let kind = if command == 1 { "RAM" } else { "NUM" };
            let placeholder = match self.symbols.at(Location { bank: 0, address }).next() {
                Some(variable) => format!("{{{kind}:{variable}}}"),
                None => format!("{{{kind}:${address:04X}}}"),
            };
            placeholders.push((command, Name::from(placeholder)));
            Ok(placeholders[placeholders.len() - 1].1.clone())
        });
        let Ok(text) = text else { return false };
        let odd = || text.codes.iter().filter(|&&code| code < FIRST_CHARACTER);
        let is_text = is_listed || !text.words.is_empty() && odd().count() * 3 <= text.codes.len();
        if is_text {
            let found = Found {
                at: at.location(),
                placeholders,
                unknown: odd()
                    .copied()
                    .find(|&code| !self.reader.is_latin(code))
                    .or(text.unknown_command),
            };
            self.found.insert(label.clone(), found);
        }
        is_text
    }

    /// Adds the texts that no map points to, such as those of battles.
    pub fn add_labelled(&mut self, build: &Build) {
        for label in &build.stock.text.labels {
            if let Some(at) = self.symbols.get(label).and_then(|at| build.at(at).ok()) {
                self.add(label, at, true);
            }
        }
        for (label, at) in self.symbols.iter() {
            if let Ok(at) = build.at(at)
                && label.starts_with('_')
                && !label.contains('.')
                && !self.has(label)
                && at.rest().first() == Some(&0)
            {
                self.add(label, at, false);
            }
        }
    }

    pub fn has(&self, label: &str) -> bool {
        self.found.contains_key(label)
    }

    /// Writes the texts into the manifest: the stock ones in their order, then the others.
    pub fn finish(mut self, build: &mut Build) {
        let stock = &build.stock.text;
        let mut strange =
            (self.found.iter()).filter_map(|(label, text)| Some((label, text.unknown?)));
        if let Some((label, code)) = strange.next() {
            let fault = match strange.count() {
                0 => format!("`{label}` uses a code of the hack's own, ${code:02X}"),
                more => format!(
                    "`{label}` and {more} more texts use codes of the hack's own, such as ${code:02X}"
                ),
            };
            let hint = "say what each code prints under `charmap` in a copy of the manifest, or name the source tree";
            build.warn(
                Error::rom(fault).hint(hint),
                "some words are wrong or missing",
            );
        }
        let (kept, gone): (Vec<_>, Vec<_>) = stock.labels.iter().partition(|label| self.has(label));
        if let Some(first) = gone.first().filter(|_| self.symbols.are_complete) {
            let fault = match gone.len() - 1 {
                0 => format!("there is no text `{first}`"),
                more => format!("there is no text `{first}`, nor {more} more of the stock game's"),
            };
            let hint = "signs and characters are unaffected, since their own pointers are followed";
            build.warn(
                Error::manifest(fault).hint(hint),
                "a guest cannot print that by name",
            );
        }
        let kept: Vec<_> = kept
            .into_iter()
            .filter_map(|label| self.found.remove_entry(label))
            .collect();
        let texts = &mut build.manifest.text;
        (texts.labels, texts.dynamic) = Default::default();
        for (label, text) in kept.into_iter().chain(self.found) {
            let commands =
                |list: &[(u8, Name)]| list.iter().map(|(command, _)| *command).collect::<Vec<_>>();
            let usual = (stock.dynamic.get(&label))
                .filter(|usual| commands(usual) == commands(&text.placeholders));
            texts
                .dynamic
                .insert(label.clone(), usual.cloned().unwrap_or(text.placeholders));
            build.manifest.symbols.insert(label.clone(), text.at);
            texts.labels.push(label);
        }
    }
}
