//! One statement: a label, a definition, a directive, an instruction or the use of a macro.

use std::sync::Arc;

use super::charmap::Charmap;
use super::expression::{Operand, eat};
use super::flow::Flow;
use super::keyword::{Keyword, lowered};
use super::limits::{LINE_WORK, MAX_DEPTH, MAX_NAME_BYTES};
use super::problem::{Problem, Result, Weight, shortened};
use super::program::{Binary, Constant, Datum, Kind};
use super::source::split_name;
use super::state::Assembler;
use super::symbols::{Meaning, Name, Term, Value};

/// How a definition gives its name a value.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Assignment {
    Constant,
    Text,
    Variable,
    /// Such as `+=`, with its operator.
    Compound(&'static str),
    /// `RB`, `RW` or `RL`, with its width.
    Reserve(i32),
}

impl Assignment {
    /// The assignment that `text` starts with, and the rest.
    fn split(text: &str) -> Option<(Self, &str)> {
        let text = text.trim_ascii_start();
        let (word, rest) = split_name(text);
        let assignment = match lowered(word, &mut [0; 16]) {
            b"equ" => Self::Constant,
            b"equs" => Self::Text,
            b"set" => Self::Variable,
            b"rb" => Self::Reserve(1),
            b"rw" => Self::Reserve(2),
            b"rl" => Self::Reserve(4),
            _ if !word.is_empty() => return None,
            _ if !text.bytes().take(3).any(|byte| byte == b'=') => return None,
            _ => {
                let marks = ["", "+", "-", "*", "/", "%", "<<", ">>", "&", "|", "^"];
                return marks.into_iter().find_map(|mark| {
                    let assignment = if mark.is_empty() {
                        Self::Variable
                    } else {
                        Self::Compound(mark)
                    };
                    Some((assignment, text.strip_prefix(mark)?.strip_prefix('=')?))
                });
            }
        };
        Some((assignment, rest))
    }
}

impl Assembler<'_> {
    pub fn statement(&mut self, mut text: &str, is_indented: bool) -> Result<Flow> {
        let mut starts_line = !is_indented;
        loop {
            // Colons are left of a label, or are an anonymous one.
            text = text.trim_start_matches([':', ' ', '\t']);
            let (word, rest) = split_name(text.strip_prefix('#').unwrap_or(text));
            if word.is_empty() {
                return match text {
                    "" => Ok(Flow::Next),
                    _ => Err(Problem::expected("a label or a directive", text)),
                };
            }
            let name = self.symbol(word)?;
            let symbol = &self.program.symbols[name];
            let has_colon = rest.starts_with(':')
                || symbol.keyword.is_none() && rest.trim_ascii_start().starts_with(':');
            match (&symbol.meaning, symbol.keyword) {
                (Meaning::Macro(source, body), _) if !has_colon => {
                    let (source, body) = (Arc::clone(source), body.clone());
                    let arguments = rest.strip_prefix('?').unwrap_or(rest);
                    return self
                        .invoke(name, &source, body, arguments)
                        .map(|()| Flow::Next);
                }
                (Meaning::Text(meaning), _)
                    if !matches!(Assignment::split(rest), Some((Assignment::Text, _))) =>
                {
                    let meaning = Arc::clone(meaning);
                    return self.nested(|this| this.substituted(&meaning, rest));
                }
                (_, Some(keyword)) if !has_colon || keyword == Keyword::Instruction => {
                    return self
                        .directive(keyword, rest.trim_start_matches('?').trim_ascii_start());
                }
                _ => {}
            }
            let is_label = has_colon || word.contains('.');
            let after = rest.trim_start_matches([':', ' ', '\t']);
            // After a label, `set` and `rl` are instructions.
            let is_instruction = is_label && Keyword::of(split_name(after).0).is_some();
            if let Some((assignment, value)) = Assignment::split(after).filter(|_| !is_instruction)
            {
                return self.define(name, assignment, value).map(|()| Flow::Next);
            }
            // Old versions take any name at the very start of a line for a label.
            let is_old_label = starts_line && self.offset.is_some() && self.is_statement(after);
            if !is_label && !is_old_label {
                let problem = self.unknown("macro", word);
                // Among the constants, a line that is lost may renumber all that follow it.
                return Err(problem.weighing(if self.offset.is_some() {
                    Weight::Loud
                } else {
                    Weight::Fatal
                }));
            }
            self.label(word)?;
            (text, starts_line) = (after, false);
        }
    }

    fn is_statement(&self, text: &str) -> bool {
        let word = split_name(text).0;
        let meaning = self
            .program
            .name(word)
            .map(|name| &self.program.symbols[name].meaning);
        text.is_empty()
            || Keyword::of(word).is_some()
            || matches!(meaning, Some(Meaning::Macro(..) | Meaning::Text(_)))
    }

    /// Reads a statement that starts with an `EQUS`.
    fn substituted(&mut self, meaning: &str, rest: &str) -> Result<Flow> {
        self.charge(meaning.len() + rest.len() + LINE_WORK)?;
        if meaning.contains('\n') {
            return self.run_text(&[meaning, rest].concat());
        }
        let text = [&self.expand(meaning)?, rest].concat();
        self.statement(&text, true)
    }

    pub fn label(&mut self, word: &str) -> Result<()> {
        let name = self.symbol(word)?;
        self.scope = match word.contains('.') {
            true => [self.scope[0], Some(name)],
            false => [Some(name), None],
        };
        // The first stands. Units may each have a label of one name, so only one file's are refused.
        if let Meaning::Label(_) = self.program.symbols[name].meaning {
            let earlier = self
                .program
                .items
                .iter()
                .rev()
                .take_while(|item| item.at.file == self.at.file);
            let mut looked = 0;
            let is_twice = (earlier.inspect(|_| looked += 1))
                .any(|item| matches!(item.kind, Kind::Label(label) if label == name));
            self.charge(looked)?;
            if is_twice && !word.contains('.') {
                self.record(Problem::new(
                    format!("the label `{word}` is defined twice"),
                    "rename one of the two",
                ));
            }
        } else {
            self.program.symbols[name].meaning = Meaning::Label(self.offset.unwrap_or_default());
        }
        self.emit(Kind::Label(name), Some(0));
        Ok(())
    }

    fn define(&mut self, name: Name, assignment: Assignment, text: &str) -> Result<()> {
        let meaning = match self.assigned(name, assignment, text) {
            Ok(meaning) => meaning,
            Err(problem) if problem.is_fatal() => return Err(problem),
            // Whatever uses the symbol gets this one fault.
            Err(problem) => Meaning::Term(Value::Fault(self.record(problem)).into()),
        };
        self.program.symbols[name].meaning = meaning;
        Ok(())
    }

    fn assigned(&mut self, name: Name, assignment: Assignment, text: &str) -> Result<Meaning> {
        let operand = match assignment {
            Assignment::Reserve(_) if text.trim_ascii().is_empty() => 1.into(),
            _ => self.operand(text)?,
        };
        let mut term = match assignment {
            Assignment::Text => return Ok(Meaning::Text(self.string(&operand)?)),
            Assignment::Constant | Assignment::Variable => self.term(&operand),
            Assignment::Compound(mark) => {
                self.binary(mark, self.term_of(name), self.term(&operand))?
            }
            Assignment::Reserve(width) => {
                let start = self.term_of(self.rs);
                let end = self.binary(
                    "+",
                    start,
                    self.number(&operand)?.wrapping_mul(width).into(),
                )?;
                self.program.symbols[self.rs].meaning = Meaning::Term(end);
                start
            }
        };
        if let Value::Address(used, _) | Value::Unknown(Some(used)) = term.value
            && !self.program.is_defined(used)
        {
            return Err(self.unknown("name", self.program.text(used)));
        }
        if matches!(assignment, Assignment::Constant | Assignment::Reserve(_)) {
            term.name = Some(name);
            if let Value::Number(value) = term.value {
                self.charge(size_of::<Constant>())?;
                self.program.constants.push(Constant {
                    name,
                    value,
                    at: self.at,
                    is_listed: self.call.is_some(),
                });
            }
        }
        Ok(Meaning::Term(term))
    }

    fn directive(&mut self, keyword: Keyword, text: &str) -> Result<Flow> {
        match keyword {
            Keyword::Instruction => self.instruction(text)?,
            Keyword::Data(width) => self.data(width, text)?,
            Keyword::Space => self.space(text)?,
            Keyword::Incbin => self.incbin(text)?,
            Keyword::Include => {
                let path = self.operand(text)?;
                self.include(&self.string(&path)?)?;
            }
            Keyword::Def | Keyword::Redef => {
                let (word, rest) = split_name(text.trim_start_matches('#'));
                let (assignment, value) = (Assignment::split(rest).filter(|_| !word.is_empty()))
                    .ok_or_else(|| Problem::expected("a name and `EQU`, `EQUS` or `=`", text))?;
                let name = self.symbol(word)?;
                self.define(name, assignment, value)?;
            }
            Keyword::Purge => {
                for word in text.split(',') {
                    let name = self.symbol(word.trim_ascii().trim_start_matches('#'))?;
                    self.program.symbols[name].meaning = Meaning::Undefined;
                }
            }
            Keyword::Shift => {
                let by = if text.is_empty() {
                    1
                } else {
                    self.constant(text)?
                };
                if let Some(call) = &mut self.call {
                    call.shift = call
                        .shift
                        .saturating_add_signed(by as isize)
                        .min(call.arguments.len());
                }
            }
            Keyword::Break => return Ok(Flow::Break),
            Keyword::Section | Keyword::EndSection | Keyword::PushSection | Keyword::PopSection => {
                self.section(keyword)?
            }
            Keyword::RsReset | Keyword::RsSet => {
                let start = if keyword == Keyword::RsSet {
                    self.constant(text)?
                } else {
                    0
                };
                self.program.symbols[self.rs].meaning = Meaning::Term(start.into());
            }
            Keyword::Charmap => self.map_character(text)?,
            Keyword::NewCharmap
            | Keyword::SetCharmap
            | Keyword::PushCharmap
            | Keyword::PopCharmap => self.choose_charmap(keyword, text)?,
            Keyword::Options | Keyword::PushOptions | Keyword::PopOptions => {
                self.set_options(keyword, text)
            }
            Keyword::Fail => {
                let message = self.operand(text)?;
                return Err(Problem::new(
                    format!(
                        "the tree refuses this line: {}",
                        shortened(&self.string(&message)?)
                    ),
                    "a build would stop here too",
                ));
            }
            Keyword::Gap => self.emit(Kind::Gap, None),
            Keyword::Ignored if split_name(text).0.eq_ignore_ascii_case("DEF") => {
                return self.statement(text, true);
            }
            Keyword::Ignored => {}
        }
        Ok(Flow::Next)
    }

    fn instruction(&mut self, operands: &str) -> Result<()> {
        let last = operands.rsplit(',').next().unwrap_or_default();
        let mention = match split_name(last.trim_ascii()) {
            // Shorter words are registers and conditions.
            (word, "") if word.len() > 2 => Some(self.symbol(word)?),
            _ => None,
        };
        self.emit(Kind::Instruction(mention), None);
        Ok(())
    }

    fn data(&mut self, width: u8, text: &str) -> Result<()> {
        let tokens = self.tokens(text)?;
        let rest = &mut &tokens[..];
        if rest.is_empty() {
            self.datum(width, 0.into());
        }
        while !rest.is_empty() {
            let start = *rest;
            match self.expression(rest)? {
                Operand::Text(text) => {
                    let len = self.program.charmaps[self.charmap].codes(&text).count();
                    self.emit(
                        Kind::Text((*text).into(), self.charmap as u32),
                        Some(len * usize::from(width)),
                    );
                }
                Operand::Term(Term {
                    value: Value::Unknown(Some(_)),
                    ..
                }) => {
                    let used = &start[..start.len() - rest.len()];
                    self.charge(size_of_val(used))?;
                    self.datum(width, Value::Pending(self.pending.len() as u32).into());
                    self.pending.push(used.into());
                }
                Operand::Term(term) => self.datum(width, term),
            }
            if eat(rest, "::") {
                return self.joined_statement(text);
            }
            self.end_operand(rest)?;
        }
        Ok(())
    }

    /// Reads what follows the `::` that joins another statement to some data.
    fn joined_statement(&mut self, line: &str) -> Result<()> {
        let mut in_string = false;
        let at = line.as_bytes().windows(2).position(|pair| {
            in_string ^= pair[0] == b'"';
            !in_string && pair == b"::"
        });
        self.nested(|this| this.statement(&line[at.unwrap_or(line.len())..], true))
            .map(drop)
    }

    fn datum(&mut self, width: u8, Term { value, name }: Term) {
        self.emit(
            Kind::Datum(Datum { width, value, name }),
            Some(width.into()),
        );
    }

    fn space(&mut self, text: &str) -> Result<()> {
        /// More than this pads a bank or reserves memory, and is no part of a table.
        const MAX_FILLED: i32 = 256;
        let is_aligned = split_name(text).0.eq_ignore_ascii_case("ALIGN");
        let terms: Vec<Term> = match is_aligned {
            true => Vec::new(),
            false => self
                .operands(text)?
                .iter()
                .map(|operand| self.term(operand))
                .collect(),
        };
        match terms.first().map(|count| count.value) {
            Some(Value::Number(count @ 0..=MAX_FILLED)) => {
                let mut fill = terms[1..].iter().copied().cycle();
                (0..count).for_each(|_| self.datum(1, fill.next().unwrap_or(0.into())));
            }
            Some(Value::Number(count)) => self.emit(Kind::Gap, count.try_into().ok()),
            _ => self.emit(Kind::Gap, None),
        }
        Ok(())
    }

    fn incbin(&mut self, text: &str) -> Result<()> {
        let operands = self.operands(text)?;
        let path = operands
            .first()
            .ok_or_else(|| Problem::expected("a quoted path", ""))?;
        let size = |index: usize| -> Result<Option<usize>> {
            let number = operands
                .get(index)
                .map(|operand| self.number(operand))
                .transpose()?;
            Ok(number.map(|number| number.max(0) as usize))
        };
        let binary = Binary {
            path: self.path(&self.string(path)?)?,
            start: size(1)?.unwrap_or(0),
            len: size(2)?,
        };
        let len = binary.len;
        self.emit(Kind::Binary(Box::new(binary)), len);
        Ok(())
    }

    fn section(&mut self, keyword: Keyword) -> Result<()> {
        match keyword {
            Keyword::PushSection if self.sections.len() == MAX_DEPTH => {
                return Err(Problem::too_deep());
            }
            Keyword::PushSection => self.sections.push((self.program.items.len(), self.offset)),
            _ => self.emit(Kind::Gap, None),
        }
        self.start_run();
        if let Some((len, offset)) = self.sections.pop_if(|_| keyword == Keyword::PopSection) {
            self.set_aside.extend(self.program.items.drain(len..));
            self.offset = offset;
        }
        Ok(())
    }

    fn map_character(&mut self, text: &str) -> Result<()> {
        // The text may be written as a character, which must not be looked up here.
        let quoted = text
            .strip_prefix('\'')
            .and_then(|rest| rest.split_once("',"));
        let quoted = quoted.map(|(character, codes)| format!("\"{character}\",{codes}"));
        let operands = self.operands(quoted.as_deref().unwrap_or(text))?;
        let [character, codes @ ..] = &operands[..] else {
            return Err(Problem::expected("a string and its code", ""));
        };
        let character = self.string(character)?;
        if codes.is_empty() || !(1..=MAX_NAME_BYTES).contains(&character.len()) {
            return Err(Problem::expected("a short string and its code", text));
        }
        let codes = codes
            .iter()
            .map(|code| self.number(code))
            .collect::<Result<_>>()?;
        // Each byte may become a node, which is far larger.
        self.charge(character.len() * 64)?;
        self.program.charmaps[self.charmap].insert(&character, codes);
        Ok(())
    }

    fn choose_charmap(&mut self, keyword: Keyword, text: &str) -> Result<()> {
        let (name, base) = text.split_once(',').unwrap_or((text, ""));
        let find = |name: &str| {
            let known = self.charmap_names.get(name.trim_ascii()).copied();
            known.ok_or_else(|| Problem::expected("the name of a charmap", name))
        };
        match keyword {
            Keyword::NewCharmap => {
                let charmap = match base {
                    "" => Charmap::default(),
                    _ => self.program.charmaps[find(base)?].clone(),
                };
                self.charge(charmap.size())?;
                self.charmap = self.program.charmaps.len();
                self.program.charmaps.push(charmap);
                self.charmap_names
                    .insert(name.trim_ascii().into(), self.charmap);
            }
            Keyword::SetCharmap => self.charmap = find(name)?,
            Keyword::PushCharmap => {
                let chosen = if name.is_empty() {
                    self.charmap
                } else {
                    find(name)?
                };
                self.charmap_stack
                    .push(std::mem::replace(&mut self.charmap, chosen));
            }
            _ => self.charmap = self.charmap_stack.pop().unwrap_or(0),
        }
        Ok(())
    }

    fn set_options(&mut self, keyword: Keyword, text: &str) {
        match keyword {
            Keyword::PushOptions => self.options_stack.push(self.options),
            Keyword::PopOptions => self.options = self.options_stack.pop().unwrap_or(self.options),
            _ => {}
        }
        for option in text.split(',') {
            let option = option.trim_ascii().trim_start_matches('-');
            match *option.as_bytes() {
                [b'b', zero, one] => self.options.bits = [zero, one],
                [b'g', a, b, c, d] => self.options.shades = [a, b, c, d],
                [b'Q', ..] => {
                    if let Ok(bits @ 1..32) = option[1..].trim_start_matches('.').parse() {
                        self.options.precision = bits;
                    }
                }
                _ => {}
            }
        }
    }
}
