//! Splits a sound file into sections of words that know their place.

use std::ops::RangeInclusive;
use std::path::Path;

use vxcook_model::{Diagnostic, Place, did_you_mean};

/// What a section defines, in the order that sections are assembled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Waveform,
    Drum,
    Song,
    Effect,
    Cry,
    Play,
}

pub(super) const HEADINGS: [(&str, Kind); 6] = [
    ("waveform", Kind::Waveform),
    ("drum", Kind::Drum),
    ("song", Kind::Song),
    ("effect", Kind::Effect),
    ("cry", Kind::Cry),
    ("play", Kind::Play),
];

/// Longer words are cut short when a message quotes them.
const QUOTED_CHARS: usize = 40;

/// A heading, its name and the words up to the next heading.
pub(super) struct Section<'a> {
    pub kind: Kind,
    pub name: Word<'a>,
    body: Vec<Word<'a>>,
}

/// Cuts `text` at each line that starts with a heading.
pub(super) fn sections<'a>(
    file: &'a Path,
    text: &'a str,
    findings: &mut Vec<Diagnostic>,
) -> Vec<Section<'a>> {
    let mut sections: Vec<Section<'a>> = Vec::new();
    for (line, text) in (1..).zip(text.lines()) {
        let mut words = split(file, line, text).into_iter().peekable();
        let Some(&first) = words.peek() else { continue };
        if let Some(&(_, kind)) = HEADINGS.iter().find(|(heading, _)| first.is(heading)) {
            let Some(name) = words.nth(1) else {
                let error = first.error(format!("{} needs a name", first.quoted()));
                findings
                    .push(error.hint(format!("write it on the same line: `{} NAME`", first.text)));
                break;
            };
            sections.push(Section {
                kind,
                name,
                body: Vec::new(),
            });
        }
        let Some(section) = sections.last_mut() else {
            findings.push(first.unknown("heading", HEADINGS.map(|(heading, _)| heading)));
            break;
        };
        section.body.extend(words);
    }
    sections
}

/// The words of a line. A bar line is a word by itself, and a word that starts with `#` starts a
/// comment; elsewhere `#` is a sharp.
fn split<'a>(file: &'a Path, line: u32, text: &'a str) -> Vec<Word<'a>> {
    let mut words = Vec::new();
    let mut start = None;
    for (column, (at, char)) in (1..).zip(text.char_indices().chain([(text.len(), ' ')])) {
        let separates = char.is_whitespace() || char == ',' || char == '|';
        match start {
            None if char == '#' => break,
            None if !separates => start = Some((column, at)),
            Some((column, from)) if separates => {
                words.push(Word {
                    file,
                    line,
                    column,
                    text: &text[from..at],
                });
                start = None;
            }
            _ => {}
        }
        if char == '|' {
            words.push(Word {
                file,
                line,
                column,
                text: "|",
            });
        }
    }
    words
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Word<'a> {
    pub file: &'a Path,
    pub line: u32,
    column: u32,
    pub text: &'a str,
}

impl<'a> Word<'a> {
    pub fn is(&self, keyword: &str) -> bool {
        self.text.eq_ignore_ascii_case(keyword)
    }

    pub fn quoted(&self) -> String {
        let shown = self.text.chars().take(QUOTED_CHARS);
        format!(
            "`{}`",
            shown.filter(|char| !char.is_control()).collect::<String>()
        )
    }

    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        self.locate(Diagnostic::error(message))
    }

    pub fn warning(&self, message: impl Into<String>) -> Diagnostic {
        self.locate(Diagnostic::warning(message))
    }

    fn locate(&self, finding: Diagnostic) -> Diagnostic {
        finding
            .in_file(self.file)
            .at(Place::Text(self.line, self.column))
    }

    /// Says that this is none of `known`, suggesting the closest or else the first few.
    pub fn unknown<'k>(&self, what: &str, known: impl IntoIterator<Item = &'k str>) -> Diagnostic {
        const LISTED: usize = 12;
        let known: Vec<_> = known.into_iter().collect();
        let hint =
            did_you_mean(self.text, known.iter().copied()).unwrap_or_else(|| match known.len() {
                0 => format!("define it with `{what} NAME`"),
                1..=LISTED => format!("the choices are {}", known.join(", ")),
                _ => format!("the choices include {}", known[..LISTED].join(", ")),
            });
        self.error(format!("unknown {what} {}", self.quoted()))
            .hint(hint)
    }

    /// The parts before and after a colon.
    pub fn split_length(self) -> (Self, Option<Self>) {
        let Some((head, text)) = self.text.split_once(':') else {
            return (self, None);
        };
        let column = self.column + head.chars().count() as u32 + 1;
        (
            Self { text: head, ..self },
            Some(Self {
                text,
                column,
                ..self
            }),
        )
    }

    /// A decimal number, or a hexadecimal one after `0x`.
    pub fn number(&self, what: &str, range: RangeInclusive<u32>) -> Result<u32, Diagnostic> {
        let parsed = match self.text.split_at_checked(2) {
            Some(("0x" | "0X", digits)) => u32::from_str_radix(digits, 16),
            _ => self.text.parse(),
        };
        parsed
            .ok()
            .filter(|number| range.contains(number))
            .ok_or_else(|| {
                let (low, high) = range.into_inner();
                self.error(format!("{what} cannot be {}", self.quoted()))
                    .hint(format!("use a whole number from {low} to {high}"))
            })
    }

    pub fn byte(&self, what: &str, range: RangeInclusive<u8>) -> Result<u8, Diagnostic> {
        let (low, high) = range.into_inner();
        Ok(self.number(what, low.into()..=high.into())? as u8)
    }
}

/// The words of a section that are still to be read.
pub(super) struct Words<'a> {
    last: Word<'a>,
    rest: &'a [Word<'a>],
}

impl<'a> Words<'a> {
    pub fn new(section: &'a Section<'a>) -> Self {
        Self {
            last: section.name,
            rest: &section.body,
        }
    }

    /// The next word, unless it is `keyword`.
    pub fn next_before(&mut self, keyword: &str) -> Option<Word<'a>> {
        self.rest.first().filter(|word| !word.is(keyword))?;
        self.next()
    }

    /// The next word, which must be there.
    pub fn expect(&mut self, what: &str) -> Result<Word<'a>, Diagnostic> {
        let last = self.last;
        self.next().ok_or_else(|| {
            last.error(format!("{what} is missing"))
                .hint(format!("add it after {}", last.quoted()))
        })
    }

    pub fn byte(&mut self, what: &str, range: RangeInclusive<u8>) -> Result<u8, Diagnostic> {
        self.expect(what)?.byte(what, range)
    }

    /// The position of the next word in `choices`.
    pub fn choice(&mut self, what: &str, choices: &[&str]) -> Result<u8, Diagnostic> {
        let word = self.expect(&format!("the {what}"))?;
        match choices.iter().position(|choice| word.is(choice)) {
            Some(position) => Ok(position as u8),
            None => Err(word.unknown(what, choices.iter().copied())),
        }
    }

    /// The word that was read last.
    pub fn last_read(&self) -> Word<'a> {
        self.last
    }
}

impl<'a> Iterator for Words<'a> {
    type Item = Word<'a>;

    fn next(&mut self) -> Option<Word<'a>> {
        self.last = *self.rest.split_off_first()?;
        Some(self.last)
    }
}
