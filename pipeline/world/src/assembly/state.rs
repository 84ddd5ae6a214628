//! What the assembler holds while it reads.

use std::collections::{BTreeSet, HashMap};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use vxcook_model::Diagnostic;

use super::charmap::Charmap;
use super::limits::{MAX_FAULTS, MAX_ITEMS, MAX_NAME_BYTES, MAX_SYMBOLS, MAX_WORK};
use super::problem::{Problem, Result, Weight, shortened};
use super::program::{Fault, Item, Kind, Position, Program, describe_unknown};
use super::source::Source;
use super::symbols::{Meaning, Name, Offset, Term, Token, Value};
use crate::Files;

/// The release of RGBDS that a tree is told it is built with.
const VERSION: [(&str, i32); 3] = [
    ("__RGBDS_MAJOR__", 1),
    ("__RGBDS_MINOR__", 0),
    ("__RGBDS_PATCH__", 0),
];

pub(super) struct Assembler<'a> {
    pub files: &'a dyn Files,
    pub root: &'a Path,
    pub program: Program,
    pub sources: HashMap<PathBuf, (u32, Arc<Source>)>,
    /// The files that were included ahead of any section, by this unit and by earlier ones.
    pub preludes: [BTreeSet<u32>; 2],
    pub at: Position,
    pub depth: usize,
    work: usize,
    /// The macro that is being expanded.
    pub call: Option<Call>,
    /// What `\@` stands for, or 0 outside macros and loops.
    pub unique: u32,
    pub uniques: u32,
    /// The last label that is not local, and the last that is.
    pub scope: [Option<Name>; 2],
    /// The next address, if there is a section.
    pub offset: Option<Offset>,
    runs: u32,
    /// For each `PUSHS`: how many items there were, and the address.
    pub sections: Vec<(usize, Option<Offset>)>,
    /// The sections that were written in the middle of others.
    pub set_aside: Vec<Item>,
    pub charmap: usize,
    pub charmap_names: HashMap<String, usize>,
    pub charmap_stack: Vec<usize>,
    pub options: Options,
    pub options_stack: Vec<Options>,
    pub rs: Name,
    /// Expressions that name something not yet defined. Their data hold their place in this list.
    pub pending: Vec<Box<[Token]>>,
    last_fault: Option<(Position, u32)>,
}

/// What `OPT` sets, as far as it bears on the data.
#[derive(Clone, Copy)]
pub(super) struct Options {
    /// The fractional bits of a fixed-point number.
    pub precision: u8,
    /// Other digits for a `%` number, and for a row of pixels.
    pub bits: [u8; 2],
    pub shades: [u8; 4],
}

pub(super) struct Call {
    pub name: Name,
    pub arguments: Vec<String>,
    pub shift: usize,
}

impl<'a> Assembler<'a> {
    pub fn new(files: &'a dyn Files, root: &'a Path, precision: Option<u8>) -> Self {
        let mut program = Program {
            charmaps: vec![Charmap::default()],
            ..Program::default()
        };
        for (text, number) in VERSION.into_iter().chain([("_RS", 0)]) {
            let name = program.symbols.name(text);
            program.symbols[name].meaning = Meaning::Term(number.into());
        }
        Self {
            files,
            root,
            rs: program.symbols.name("_RS"),
            program,
            sources: HashMap::new(),
            preludes: Default::default(),
            at: Position::default(),
            depth: 0,
            work: 0,
            call: None,
            unique: 0,
            uniques: 0,
            scope: [None; 2],
            offset: None,
            runs: 0,
            sections: Vec::new(),
            set_aside: Vec::new(),
            charmap: 0,
            charmap_names: [("main".to_owned(), 0)].into(),
            charmap_stack: Vec::new(),
            options: Options {
                precision: precision
                    .filter(|bits| (1..32).contains(bits))
                    .unwrap_or(16),
                bits: *b"01",
                shades: *b"0123",
            },
            options_stack: Vec::new(),
            pending: Vec::new(),
            last_fault: None,
        }
    }

    pub fn define_text(&mut self, name: &str, text: &str) {
        let name = self.program.symbols.name(name);
        self.program.symbols[name].meaning = Meaning::Text(text.into());
    }

    /// Counts work that is about to be done against the limits.
    pub fn charge(&mut self, bytes: usize) -> Result<()> {
        self.work = self.work.saturating_add(bytes);
        let excess = if self.work > MAX_WORK {
            format!("{} MiB of text", MAX_WORK >> 20)
        } else if self.program.items.len() + self.set_aside.len() > MAX_ITEMS {
            format!("{MAX_ITEMS} data and instructions")
        } else if self.program.symbols.all().len() > MAX_SYMBOLS {
            format!("{MAX_SYMBOLS} names")
        } else {
            return Ok(());
        };
        Err(Problem::fatal(
            format!("the tree expands to more than {excess}"),
            "look for a `REPT` or a `FOR` with a wrong count",
        ))
    }

    /// The symbol that a word means here: `.loop` is local to the last label.
    pub fn symbol(&mut self, word: &str) -> Result<Name> {
        if word.len() > MAX_NAME_BYTES {
            return Err(Problem::new(
                format!(
                    "the name `{}` has over {MAX_NAME_BYTES} letters",
                    shortened(word)
                ),
                "shorten it",
            ));
        }
        let symbols = &mut self.program.symbols;
        Ok(match self.scope[0].filter(|_| word.starts_with('.')) {
            Some(scope) => symbols.name(&[&symbols[scope].text, word].concat()),
            None => symbols.name(word),
        })
    }

    /// What a word stands for, with the symbols that the assembler itself keeps.
    pub fn meaning(&mut self, word: &str) -> Result<(Option<Name>, Meaning)> {
        let scope = |label: Option<Name>| {
            label.map_or(Meaning::Undefined, |label| {
                Meaning::Text(Arc::clone(&self.program.symbols[label].text))
            })
        };
        let built_in = match word {
            "_NARG" => self.call.as_ref().map_or(Meaning::Undefined, |call| {
                Meaning::Term(((call.arguments.len() - call.shift) as i32).into())
            }),
            "." => scope(self.scope[0]),
            ".." => scope(self.scope[1]),
            "__SCOPE__" => {
                Meaning::Text(["", ".", ".."][self.scope.iter().flatten().count()].into())
            }
            "__LINE__" => Meaning::Term((self.at.line as i32).into()),
            // A cook is the same on any day.
            "__FILE__" | "__DATE__" | "__TIME__" | "__ISO_8601_LOCAL__" | "__ISO_8601_UTC__" => {
                Meaning::Text("\"\"".into())
            }
            "__RGBDS_VERSION__" => Meaning::Text("v1.0.0".into()),
            _ if word.starts_with("__UTC_") => Meaning::Term(0.into()),
            _ => {
                let name = self.symbol(word)?;
                return Ok((Some(name), self.program.symbols[name].meaning.clone()));
            }
        };
        Ok((None, built_in))
    }

    /// The value of `@`.
    pub fn here(&mut self) -> Term {
        let meaning = Meaning::Label(self.offset.unwrap_or_default());
        Value::Address(self.program.symbols.unlisted("@", meaning), 0).into()
    }

    /// Adds an item that takes so many bytes, if that is known.
    pub fn emit(&mut self, kind: Kind, bytes: Option<usize>) {
        self.program.items.push(Item { kind, at: self.at });
        match (&mut self.offset, bytes) {
            (Some(offset), Some(bytes)) => offset.bytes = offset.bytes.wrapping_add(bytes as i32),
            (Some(_), None) => self.start_run(),
            (None, _) => {}
        }
    }

    pub fn start_run(&mut self) {
        self.runs += 1;
        self.offset = Some(Offset {
            run: self.runs,
            bytes: 0,
        });
    }

    /// Gives a problem its place.
    pub fn describe(&self, problem: Problem) -> Diagnostic {
        match problem {
            Problem::Known(fault) => self.program.fault(fault),
            Problem::New(_, words) => {
                let [message, hint] = *words;
                self.program
                    .locate(self.at, Diagnostic::error(message).hint(hint))
            }
        }
    }

    /// Records a problem. A line has one fault, however much its macro then gets wrong.
    pub fn record(&mut self, problem: Problem) -> u32 {
        let is_quiet = match problem {
            Problem::Known(fault) => return fault,
            Problem::New(weight, _) => weight == Weight::Quiet,
        };
        match self.last_fault {
            Some((at, fault)) if at == self.at || self.has_enough_faults() => fault,
            _ => {
                let error = self.describe(problem);
                self.program.faults.push(Fault { error, is_quiet });
                let fault = self.program.faults.len() as u32 - 1;
                self.last_fault = Some((self.at, fault));
                fault
            }
        }
    }

    fn has_enough_faults(&self) -> bool {
        self.program.faults.len() >= MAX_FAULTS
    }

    /// Leaves a fault in place of a line's data, unless the problem is fatal.
    pub fn recover<T>(&mut self, result: Result<T>) -> Result<Option<T>> {
        match result {
            Ok(value) => Ok(Some(value)),
            Err(problem) if problem.is_fatal() => Err(problem),
            Err(problem) => {
                let fault = self.record(problem);
                self.emit(Kind::Fault(fault), Some(0));
                Ok(None)
            }
        }
    }

    pub fn unknown(&self, kind: &str, word: &str) -> Problem {
        if let Some((at, fault)) = self.last_fault
            && (at == self.at || self.has_enough_faults())
        {
            // It would not be recorded, and the search for a hint is costly.
            return Problem::Known(fault);
        }
        let [message, hint] = describe_unknown(&self.program.symbols, kind, word);
        Problem::new(message, hint)
    }

    /// The file that an `INCLUDE` or an `INCBIN` names.
    pub fn path(&self, typed: &str) -> Result<PathBuf> {
        let path = crate::paths::join(Path::new(""), typed);
        match path
            .components()
            .all(|part| matches!(part, Component::Normal(_)))
        {
            true => Ok(self.root.join(path)),
            false => Err(Problem::new(
                format!("`{}` is not a path inside the tree", shortened(typed)),
                "move the file into the tree",
            )),
        }
    }
}
