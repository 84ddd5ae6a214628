//! A file as the lines that the assembler sees: without comments, and joined where they continue.

use super::keyword::{Keyword, lowered};
use super::problem::Problem;

const CONFLICT_MARKERS: [&str; 3] = ["<<<<<<<", "=======", ">>>>>>>"];

#[derive(Debug)]
pub(super) struct Source {
    code: String,
    /// Without the blank ones.
    pub lines: Vec<Line>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Line {
    start: u32,
    end: u32,
    /// Where it starts in the file, from 1.
    pub number: u32,
    pub role: Role,
    pub is_indented: bool,
}

/// What a line means for the flow. It is known before anything is expanded, as in `rgbasm`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Statement,
    /// Such as an assertion, whose text need not even be expanded.
    Ignored,
    If,
    Elif,
    Else,
    Endc,
    Macro,
    Endm,
    Rept,
    For,
    Endr,
}

impl Source {
    /// The error comes with its line's number.
    pub fn new(text: &str) -> Result<Self, (u32, Problem)> {
        let mut scanner = Scanner {
            rest: text,
            number: 1,
            code: String::with_capacity(text.len()),
        };
        let mut lines = Vec::new();
        while !scanner.rest.is_empty() {
            let (start, number) = (scanner.code.len(), scanner.number);
            if CONFLICT_MARKERS
                .iter()
                .any(|mark| scanner.rest.starts_with(mark))
            {
                let problem =
                    Problem::fatal("this is the marker of a merge conflict", "finish the merge");
                return Err((number, problem));
            }
            scanner
                .line()
                .map_err(|problem| (scanner.number, problem))?;
            let written = scanner.code[start..].trim_ascii_end();
            let code = written.trim_ascii_start();
            if !code.is_empty() {
                let end = start + written.len();
                lines.push(Line {
                    start: (end - code.len()) as u32,
                    end: end as u32,
                    number,
                    role: role(code),
                    is_indented: code.len() < written.len(),
                });
            }
        }
        Ok(Self {
            code: scanner.code,
            lines,
        })
    }

    pub fn text(&self, line: Line) -> &str {
        &self.code[line.start as usize..line.end as usize]
    }
}

struct Scanner<'a> {
    rest: &'a str,
    number: u32,
    code: String,
}

impl Scanner<'_> {
    fn keep(&mut self, len: usize) {
        self.code.push_str(&self.rest[..len]);
        self.skip(len);
    }

    fn skip(&mut self, len: usize) {
        self.rest = &self.rest[len..];
    }

    fn keep_until(&mut self, stops: impl Fn(u8) -> bool) {
        let len = self.rest.bytes().position(stops);
        self.keep(len.unwrap_or(self.rest.len()));
    }

    fn skip_line_break(&mut self) {
        self.skip(1);
        self.number += 1;
    }

    fn line(&mut self) -> Result<(), Problem> {
        loop {
            self.keep_until(|byte| matches!(byte, b'\n' | b';' | b'/' | b'"' | b'\'' | b'\\'));
            match self.rest.as_bytes() {
                [] => return Ok(()),
                [b'\n', ..] => {
                    self.skip_line_break();
                    return Ok(());
                }
                [b';', ..] => self.skip(line_len(self.rest)),
                [b'/', b'*', ..] => self.block_comment()?,
                [b'\\', ..] => self.backslash(),
                [b'"', ..] => self.string()?,
                [b'\'', ..] => self.keep(character_len(self.rest).unwrap_or(1)),
                _ => self.keep(1),
            }
        }
    }

    fn block_comment(&mut self) -> Result<(), Problem> {
        let len = (self.rest[2..].find("*/"))
            .ok_or_else(|| Problem::fatal("this comment is never closed", "end it with `*/`"))?;
        self.number += self.rest[..len + 2].matches('\n').count() as u32;
        self.skip(len + 4);
        Ok(())
    }

    /// Joins the next line to this one, or keeps an escape whole.
    fn backslash(&mut self) {
        let after = self.rest[1..].trim_start_matches([' ', '\t']);
        match after.as_bytes() {
            [] | [b';' | b'\n', ..] => {
                self.rest = &after[line_len(after)..];
                if !self.rest.is_empty() {
                    self.skip_line_break();
                }
            }
            _ => self.keep(1 + self.rest[1..].chars().next().map_or(0, char::len_utf8)),
        }
    }

    /// Rewrites raw strings and those of several lines as plain ones.
    fn string(&mut self) -> Result<(), Problem> {
        let is_raw = self.code.ends_with('#') && !self.code.ends_with("\\#");
        let is_long = self.rest.starts_with("\"\"\"");
        let quotes = if is_long { "\"\"\"" } else { "\"" };
        let first_line = self.number;
        self.code.truncate(self.code.len() - usize::from(is_raw));
        self.code.push('"');
        self.skip(quotes.len());
        loop {
            self.keep_until(|byte| matches!(byte, b'\n' | b'"' | b'\\' | b'{' | b'}'));
            match self.rest.as_bytes() {
                _ if self.rest.starts_with(quotes) => {
                    self.code.push('"');
                    self.skip(quotes.len());
                    return Ok(());
                }
                [] if is_long => {
                    self.number = first_line;
                    return Err(Problem::fatal(
                        "this string is never closed",
                        "end it with `\"\"\"`",
                    ));
                }
                [b'\n', ..] if is_long => {
                    self.code.push_str("\\n");
                    self.skip_line_break();
                }
                [] | [b'\n', ..] => return Ok(()),
                [b'\\', ..] if !is_raw => self.backslash(),
                [b'{' | b'}', ..] if !is_raw => self.keep(1),
                _ => {
                    self.code.push('\\');
                    self.keep(1);
                }
            }
        }
    }
}

fn line_len(text: &str) -> usize {
    text.find('\n').unwrap_or(text.len())
}

/// The length of the `'x'` that `text` starts with, unless that is a lone apostrophe.
pub(super) fn character_len(text: &str) -> Option<usize> {
    const MAX_BYTES: usize = 32;
    let bytes = text.as_bytes();
    let mut at = 1;
    while at < MAX_BYTES {
        match bytes.get(at)? {
            b'\n' => return None,
            b'\'' => return Some(at + 1),
            b'\\' if *bytes.get(at + 1)? != b'\n' => at += 2,
            _ => at += 1,
        }
    }
    None
}

/// The name that `text` starts with, which may be empty, and the rest.
pub(super) fn split_name(text: &str) -> (&str, &str) {
    let starts = |byte: u8| byte.is_ascii_alphabetic() || matches!(byte, b'_' | b'.');
    let continues =
        |byte: u8| starts(byte) || byte.is_ascii_digit() || matches!(byte, b'#' | b'@' | b'$');
    match text.bytes().next().is_some_and(starts) {
        true => text.split_at(
            text.bytes()
                .position(|byte| !continues(byte))
                .unwrap_or(text.len()),
        ),
        false => ("", text),
    }
}

/// The label that a line starts with, if it has one, and the rest.
pub(super) fn split_label(code: &str) -> (&str, &str) {
    let end = code
        .bytes()
        .position(|byte| matches!(byte, b':' | b' ' | b'\t' | b'"'));
    match end.map(|end| code.split_at(end)) {
        Some((label, rest)) if rest.starts_with(':') || label.starts_with('.') => {
            (label, rest.trim_start_matches(':').trim_ascii_start())
        }
        _ => ("", code),
    }
}

fn role(code: &str) -> Role {
    let (label, rest) = split_label(code);
    let (word, rest) = split_name(rest);
    if rest.starts_with(['\\', '{']) {
        return Role::Statement;
    }
    match lowered(word, &mut [0; 16]) {
        b"if" => Role::If,
        b"elif" => Role::Elif,
        b"else" => Role::Else,
        b"endc" => Role::Endc,
        b"macro" => Role::Macro,
        b"endm" => Role::Endm,
        b"rept" => Role::Rept,
        b"for" => Role::For,
        b"endr" => Role::Endr,
        b"export" => Role::Statement,
        _ if label.is_empty() && Keyword::of(word) == Some(Keyword::Ignored) => Role::Ignored,
        _ => Role::Statement,
    }
}
