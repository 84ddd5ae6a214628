//! Which lines are read, and how often: files, macros, conditions and loops.

use std::ops::Range;
use std::sync::Arc;

use vxcook_model::Diagnostic;

use super::expansion::split_arguments;
use super::limits::{LINE_WORK, MAX_DEPTH};
use super::problem::{Problem, Result, Weight};
use super::program::{Kind, Position, Program};
use super::source::{Line, Role, Source, split_label, split_name};
use super::state::{Assembler, Call};
use super::symbols::{Meaning, Name, Term, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Flow {
    Next,
    /// Leave the innermost loop.
    Break,
}

/// Lines to read.
#[derive(Clone, Copy)]
struct Block<'s> {
    source: &'s Arc<Source>,
    end: usize,
    /// Whether they are a file's own, and not those of a macro that it uses.
    is_file: bool,
}

impl Assembler<'_> {
    /// Reads one of the files that a build assembles.
    pub fn unit(&mut self, path: &str) -> std::result::Result<(), Diagnostic> {
        let included = std::mem::take(&mut self.preludes[0]);
        self.preludes[1].extend(included);
        (self.offset, self.scope) = (None, [None; 2]);
        self.at = Position {
            file: self.program.files.len() as u32,
            line: 1,
        };
        self.program.files.push(self.root.join(path));
        self.include(path)
            .map_err(|problem| self.describe(problem))?;
        self.emit(Kind::Gap, None);
        Ok(())
    }

    pub fn include(&mut self, typed: &str) -> Result<()> {
        let outer = self.at;
        let (file, source) = self.source(typed)?;
        // Each unit of an old tree starts by including the same constants.
        if self.offset.is_none() {
            if self.preludes[1].contains(&file) {
                return Ok(());
            }
            self.preludes[0].insert(file);
        }
        self.nested(|this| {
            this.at.file = file;
            this.run(&source, 0..source.lines.len(), true)
        })?;
        self.at = outer;
        Ok(())
    }

    fn source(&mut self, typed: &str) -> Result<(u32, Arc<Source>)> {
        let path = self.path(typed)?;
        if let Some(known) = self.sources.get(&path) {
            return Ok(known.clone());
        }
        /// What asking for a file counts for, so that a tree cannot ask for millions.
        const FILE_WORK: usize = 4096;
        self.charge(FILE_WORK)?;
        let (found, content) = crate::paths::read_respelt(self.files, &path).map_err(|error| {
            Problem::new(
                format!("cannot read {typed}: {error}"),
                "create that file, or correct its name",
            )
        })?;
        self.charge(content.bytes.len())?;
        let file = self.program.files.len() as u32;
        self.program.files.push(found);
        let source =
            Source::new(&crate::text::decode(&content.bytes)).map_err(|(line, problem)| {
                self.at = Position { file, line };
                problem
            })?;
        Ok(self
            .sources
            .entry(path)
            .or_insert((file, Arc::new(source)))
            .clone())
    }

    /// Reads the text of an `EQUS` that holds several lines.
    pub fn run_text(&mut self, text: &str) -> Result<Flow> {
        let source = Arc::new(Source::new(text).map_err(|(_, problem)| problem)?);
        self.run(&source, 0..source.lines.len(), false)
    }

    pub fn invoke(
        &mut self,
        name: Name,
        source: &Arc<Source>,
        body: Range<usize>,
        arguments: &str,
    ) -> Result<()> {
        let call = Call {
            name,
            arguments: split_arguments(arguments),
            shift: 0,
        };
        let outer = self.call.replace(call);
        let result = self.run_anew(source, body, false);
        self.call = outer;
        result.map(drop)
    }

    /// Reads the body of a macro or a loop, with a `\@` of its own.
    fn run_anew(
        &mut self,
        source: &Arc<Source>,
        lines: Range<usize>,
        is_file: bool,
    ) -> Result<Flow> {
        self.charge(LINE_WORK)?;
        self.uniques += 1;
        let outer = std::mem::replace(&mut self.unique, self.uniques);
        let result = self.nested(|this| this.run(source, lines, is_file));
        self.unique = outer;
        result
    }

    /// Only a fatal problem is returned.
    fn run(&mut self, source: &Arc<Source>, lines: Range<usize>, is_file: bool) -> Result<Flow> {
        let block = Block {
            source,
            end: lines.end,
            is_file,
        };
        // The conditions whose chosen branch is being read.
        let mut open: Vec<Line> = Vec::new();
        let mut at = lines.start;
        while at < lines.end {
            let line = self.enter(block, at)?;
            let mut next = at + 1;
            let result = match line.role {
                Role::Ignored => Ok(Flow::Next),
                Role::Statement => (self.expand(source.text(line)))
                    .and_then(|text| self.statement(&text, line.is_indented)),
                Role::If if open.len() == MAX_DEPTH => Err(Problem::too_deep()),
                Role::If => self.choose(block, at).map(|(branch, is_open)| {
                    open.extend(is_open.then_some(line));
                    next = branch + 1;
                    Flow::Next
                }),
                Role::Elif | Role::Else | Role::Endc if open.pop().is_none() => Err(stray("`IF`")),
                Role::Elif | Role::Else => {
                    next = self.find(block, at, &[Role::Endc])? + 1;
                    Ok(Flow::Next)
                }
                Role::Endc => Ok(Flow::Next),
                Role::Macro => {
                    next = self.find(block, at, &[Role::Endm])? + 1;
                    self.define_macro(source, at..next - 1).map(|()| Flow::Next)
                }
                Role::Rept | Role::For => {
                    next = self.find(block, at, &[Role::Endr])? + 1;
                    self.repeat(block, at..next - 1).map(|()| Flow::Next)
                }
                Role::Endm => Err(stray("`MACRO`")),
                Role::Endr => Err(stray("`REPT` or `FOR`")),
            };
            if self.recover(result)? == Some(Flow::Break) {
                return Ok(Flow::Break);
            }
            at = next;
        }
        // Old versions let this pass, so the branch stands.
        if let Some(line) = open.pop().filter(|_| is_file) {
            self.at.line = line.number;
            self.record(unclosed(Role::Endc).weighing(Weight::Loud));
        }
        Ok(Flow::Next)
    }

    /// Moves to a line.
    fn enter(&mut self, block: Block, at: usize) -> Result<Line> {
        let line = block.source.lines[at];
        if block.is_file {
            self.at.line = line.number;
        }
        self.charge(block.source.text(line).len() + LINE_WORK)?;
        Ok(line)
    }

    /// The next line after `start` with one of these roles, outside any block of the same kind.
    /// The last role is the one that closes a block.
    fn find(&mut self, block: Block, start: usize, roles: &[Role]) -> Result<usize> {
        let closer = roles[roles.len() - 1];
        let mut depth = 0;
        let found = block.source.lines[start + 1..block.end]
            .iter()
            .position(|line| {
                let is_found = depth == 0 && roles.contains(&line.role);
                depth += match (closer, line.role) {
                    (Role::Endc, Role::If) | (Role::Endr, Role::Rept | Role::For) => 1,
                    _ => -i32::from(line.role == closer),
                };
                is_found
            });
        let skipped = found.ok_or_else(|| unclosed(closer))?;
        self.charge(skipped)?;
        Ok(start + 1 + skipped)
    }

    /// The text after a line's keyword, expanded. A label ahead of the keyword is defined.
    fn header(&mut self, block: Block, at: usize) -> Result<String> {
        let text = self.expand(block.source.text(block.source.lines[at]))?;
        let (label, rest) = split_label(&text);
        if !label.is_empty() {
            self.label(label)?;
        }
        Ok(split_name(rest)
            .1
            .trim_start_matches('?')
            .trim_ascii_start()
            .to_owned())
    }

    /// The line that the chosen branch follows, and whether there is such a branch.
    fn choose(&mut self, block: Block, mut at: usize) -> Result<(usize, bool)> {
        loop {
            match self.enter(block, at)?.role {
                Role::Else => return Ok((at, true)),
                Role::Endc => return Ok((at, false)),
                _ => {}
            }
            let condition = self.header(block, at).and_then(|text| self.constant(&text));
            at = match self.recover(condition)? {
                Some(0) => self.find(block, at, &[Role::Elif, Role::Else, Role::Endc])?,
                Some(_) => return Ok((at, true)),
                None => self.find(block, at, &[Role::Endc])?,
            };
        }
    }

    /// `lines` starts with `MACRO name` or `name: MACRO`.
    fn define_macro(&mut self, source: &Arc<Source>, lines: Range<usize>) -> Result<()> {
        let text = self.expand(source.text(source.lines[lines.start]))?;
        let word = match split_label(&text) {
            ("", rest) => {
                split_name(split_name(rest).1.trim_start_matches(['?', ' ', '\t', '#'])).0
            }
            (label, _) => label,
        };
        if word.is_empty() {
            return Err(Problem::expected("the macro's name", ""));
        }
        let name = self.symbol(word)?;
        self.program.symbols[name].meaning =
            Meaning::Macro(Arc::clone(source), lines.start + 1..lines.end);
        Ok(())
    }

    /// `lines` starts with `REPT count` or `FOR name, [start,] stop[, step]`.
    fn repeat(&mut self, block: Block, lines: Range<usize>) -> Result<()> {
        let header = self.header(block, lines.start)?;
        let (variable, bounds) = match block.source.lines[lines.start].role {
            Role::For => {
                let (word, rest) = split_name(&header);
                let bounds = rest
                    .trim_ascii_start()
                    .strip_prefix(',')
                    .filter(|_| !word.is_empty());
                let bounds =
                    bounds.ok_or_else(|| Problem::expected("a name and a comma", &header))?;
                (Some(self.symbol(word)?), bounds)
            }
            _ => (None, &*header),
        };
        let operands = self.operands(bounds)?;
        let numbers: Vec<_> = operands
            .iter()
            .map(|bound| self.number(bound))
            .collect::<Result<_>>()?;
        let [mut value, stop, step] = match numbers[..] {
            [stop] => [0, stop, 1],
            [start, stop] if variable.is_some() => [start, stop, 1],
            [start, stop, step] if variable.is_some() && step != 0 => [start, stop, step],
            _ => {
                return Err(Problem::expected(
                    "a count, or a start, a stop and a step",
                    bounds,
                ));
            }
        }
        .map(i64::from);
        let (header_at, body) = (self.at, lines.start + 1..lines.end);
        loop {
            if let Some(variable) = variable {
                self.program.symbols[variable].meaning = Meaning::Term((value as i32).into());
            }
            self.at = header_at;
            if (stop - value).signum() != step.signum()
                || self.run_anew(block.source, body.clone(), block.is_file)? == Flow::Break
            {
                return Ok(());
            }
            value += step;
        }
    }

    /// Works out what had to wait for a later definition, and finds each label.
    pub fn link(mut self) -> Program {
        let mut items = std::mem::take(&mut self.program.items);
        items.append(&mut self.set_aside);
        let pending = std::mem::take(&mut self.pending);
        for (item, index) in items.iter_mut().zip(0..) {
            self.at = item.at;
            match &mut item.kind {
                Kind::Label(label) => drop(self.program.symbols[*label].item.get_or_insert(index)),
                Kind::Datum(datum) => {
                    let result = match datum.value {
                        Value::Pending(index) => (self
                            .expression(&mut &pending[index as usize][..]))
                        .map(|operand| self.term(&operand)),
                        Value::Address(name, 0) => Ok(self.term_of(name)),
                        Value::Address(name, bytes) => {
                            self.binary("+", self.term_of(name), bytes.into())
                        }
                        _ => continue,
                    };
                    let term = result
                        .unwrap_or_else(|problem| Term::from(Value::Fault(self.record(problem))));
                    (datum.value, datum.name) = (term.value, term.name);
                }
                _ => {}
            }
        }
        self.program.items = items;
        self.program
    }
}

fn stray(opener: &str) -> Problem {
    Problem::new(format!("this has no {opener}"), "remove it")
}

fn unclosed(closer: Role) -> Problem {
    let keyword = format!("{closer:?}").to_uppercase();
    Problem::fatal(
        "this block is never closed",
        format!("end it with `{keyword}`; if the file was cut short, restore it"),
    )
}
