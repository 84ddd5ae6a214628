//! What assembly comes to: a row of labels, data and instructions.

use std::path::{Path, PathBuf};

use vxcook_model::{Diagnostic, Place, did_you_mean};

use super::charmap::Charmap;
use super::problem::shortened;
use super::symbols::{Meaning, Name, Symbols, Term, Value};

/// Every section of a build, one after another.
#[derive(Debug, Default)]
pub(crate) struct Program {
    pub(super) items: Vec<Item>,
    pub(super) symbols: Symbols,
    pub(super) constants: Vec<Constant>,
    pub(super) charmaps: Vec<Charmap>,
    pub(super) files: Vec<PathBuf>,
    pub(super) faults: Vec<Fault>,
}

#[derive(Debug)]
pub(crate) struct Item {
    pub kind: Kind,
    pub at: Position,
}

/// A line of a file. What a macro makes is at the line that uses the macro.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Position {
    pub file: u32,
    pub line: u32,
}

#[derive(Debug)]
pub(crate) enum Kind {
    Label(Name),
    Datum(Datum),
    /// A string of a `db`, and which charmap was in force.
    Text(Box<str>, u32),
    Binary(Box<Binary>),
    /// With its last operand, if that is a name.
    Instruction(Option<Name>),
    /// A line that could not be assembled.
    Fault(u32),
    /// The end of a section, or space whose content is not known.
    Gap,
}

/// A byte, a word or a long word.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Datum {
    pub width: u8,
    pub value: Value,
    /// The constant that it was written as, alone or as the last part of `A | B`.
    pub name: Option<Name>,
}

/// An `INCBIN`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Binary {
    pub path: PathBuf,
    pub start: usize,
    pub len: Option<usize>,
}

/// A number that `EQU` has named.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Constant {
    pub name: Name,
    pub value: i32,
    pub at: Position,
    /// Whether a macro such as `const` defined it.
    pub is_listed: bool,
}

#[derive(Debug)]
pub(super) struct Fault {
    pub error: Diagnostic,
    pub is_quiet: bool,
}

impl Binary {
    /// The part of its file that it takes, where each of `whole` is `unit` bytes.
    pub fn part<'a, T>(&self, whole: &'a [T], unit: usize) -> &'a [T] {
        let rest = whole.get(self.start / unit..).unwrap_or_default();
        self.len
            .and_then(|len| rest.get(..len / unit))
            .unwrap_or(rest)
    }
}

impl Program {
    pub fn items(&self) -> &[Item] {
        &self.items
    }

    /// In the order of their definitions.
    pub fn constants(&self) -> &[Constant] {
        &self.constants
    }

    pub fn text(&self, name: Name) -> &str {
        &self.symbols[name].text
    }

    pub fn name(&self, text: &str) -> Option<Name> {
        self.symbols.find(text)
    }

    pub fn is_defined(&self, name: Name) -> bool {
        self.symbols.is_defined(name)
    }

    /// The value of a constant or a variable.
    pub fn number(&self, text: &str) -> Option<i32> {
        match self.symbols[self.name(text)?].meaning {
            Meaning::Term(Term {
                value: Value::Number(number),
                ..
            }) => Some(number),
            _ => None,
        }
    }

    /// Each character of a [`Kind::Text`], with its code if the charmap gives it one.
    pub fn characters<'a>(
        &'a self,
        text: &'a str,
        charmap: u32,
    ) -> impl Iterator<Item = (&'a str, Option<u8>)> {
        let characters = self.charmaps[charmap as usize].split(text);
        characters.map(|(character, codes)| (character, codes.first().map(|&code| code as u8)))
    }

    /// Every file that was read.
    pub fn paths(&self) -> &[PathBuf] {
        &self.files
    }

    pub fn path(&self, at: Position) -> &Path {
        self.files
            .get(at.file as usize)
            .map_or(Path::new(""), |path| path)
    }

    pub fn locate(&self, at: Position, finding: Diagnostic) -> Diagnostic {
        finding.in_file(self.path(at)).at(Place::Text(at.line, 1))
    }

    pub fn fault(&self, fault: u32) -> Diagnostic {
        self.faults[fault as usize].error.clone()
    }

    /// The lines that `rgbasm` would refuse.
    pub fn faults(&self) -> impl Iterator<Item = &Diagnostic> {
        (self.faults.iter().filter(|fault| !fault.is_quiet)).map(|fault| &fault.error)
    }

    /// The error for a name that nothing defines, where a `kind` of thing is wanted.
    pub fn unknown(&self, at: Position, kind: &str, name: Name) -> Diagnostic {
        let [message, hint] = describe_unknown(&self.symbols, kind, self.text(name));
        self.locate(at, Diagnostic::error(message).hint(hint))
    }
}

/// A message and a hint.
pub(super) fn describe_unknown(symbols: &Symbols, kind: &str, typed: &str) -> [String; 2] {
    // A tree has tens of thousands of names, and a slip seldom spoils both ends of one.
    let [start, end] = [
        |text: &str| text.bytes().next(),
        |text: &str| text.bytes().last(),
    ];
    let near = symbols.all().iter().filter(|symbol| {
        let is_macro = matches!(symbol.meaning, Meaning::Macro(..) | Meaning::Text(_));
        !matches!(symbol.meaning, Meaning::Undefined)
            && symbol.text.len().abs_diff(typed.len()) <= 2
            && match kind {
                "macro" => is_macro,
                _ => start(&symbol.text) == start(typed) || end(&symbol.text) == end(typed),
            }
    });
    /// Enough for any real tree, and a bound on the time that a made-up one can take.
    const MAX_COMPARED: usize = 5000;
    let hint = did_you_mean(typed, near.take(MAX_COMPARED).map(|symbol| &*symbol.text));
    [
        format!("unknown {kind} `{}`", shortened(typed)),
        hint.unwrap_or_else(|| "define it, or include the file that does".into()),
    ]
}
