//! What the two parsers share: the place in the text, limits, numbers and duplicate keys.

use vxcook_model::Diagnostic;

use super::value::{Entry, Kind, Position, excerpt};

/// The error is boxed to keep the common result small.
pub(super) type Parsed<T> = Result<T, Box<Diagnostic>>;

/// How many values a file may hold, counting each use of a Lua local in full.
const MAX_VALUES: usize = 4_000_000;
/// Beyond this many, further repeated keys would only bury the first.
const MAX_WARNINGS: usize = 100;

pub(super) struct Cursor<'a> {
    /// The text that has not been read. It always starts on a character.
    pub rest: &'a str,
    /// The text from `position` on. Lines are counted only when a position is asked for.
    counted: &'a str,
    position: Position,
    max_depth: usize,
    /// How much of [`MAX_VALUES`] is used.
    pub values: usize,
    pub warnings: Vec<Diagnostic>,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str, max_depth: usize) -> Self {
        Self {
            rest: text,
            counted: text,
            position: Position { line: 1, column: 1 },
            max_depth,
            values: 0,
            warnings: Vec::new(),
        }
    }

    pub fn position(&mut self) -> Position {
        let mut passed = &self.counted[..self.counted.len() - self.rest.len()];
        if let Some(end) = passed.bytes().rposition(|byte| byte == b'\n') {
            let lines = passed.as_bytes()[..=end].iter().filter(|&&b| b == b'\n');
            self.position.line += lines.count() as u32;
            self.position.column = 1;
            passed = &passed[end + 1..];
        }
        self.position.column += passed.chars().count() as u32;
        self.counted = self.rest;
        self.position
    }

    pub fn peek(&self) -> Option<u8> {
        self.rest.as_bytes().first().copied()
    }

    pub fn take(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        self.rest = rest;
        taken
    }

    /// `keep` must treat all bytes beyond ASCII alike, so that no character is split.
    pub fn take_while(&mut self, keep: impl Fn(u8) -> bool) -> &'a str {
        let length = self.rest.bytes().position(|byte| !keep(byte));
        self.take(length.unwrap_or(self.rest.len()))
    }

    pub fn take_char(&mut self) -> Option<char> {
        let next = self.rest.chars().next()?;
        self.take(next.len_utf8());
        Some(next)
    }

    pub fn take_word(&mut self) -> &'a str {
        self.take_while(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
    }

    /// Takes exactly `digits` hexadecimal digits.
    pub fn take_hex(&mut self, digits: usize) -> Option<u32> {
        let text = self.rest.get(..digits)?;
        let mut values = text.chars().map(|digit| digit.to_digit(16));
        let number = values.try_fold(0, |sum, digit| Some(sum << 4 | digit?))?;
        self.take(digits);
        Some(number)
    }

    /// Skips `token` if it comes next.
    #[inline]
    pub fn eat(&mut self, token: &str) -> bool {
        let rest = self.rest.strip_prefix(token);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    /// Skips white space, including the kinds that come with text pasted from a web page.
    pub fn skip_space(&mut self) {
        self.take_while(|byte| byte.is_ascii_whitespace());
        if self.peek().is_some_and(|byte| !byte.is_ascii_graphic()) {
            let invisible = |c: char| matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}');
            self.rest = (self.rest).trim_start_matches(|c: char| c.is_whitespace() || invisible(c));
        }
    }

    pub fn skip_line(&mut self) {
        self.take(self.rest.find('\n').unwrap_or(self.rest.len()));
    }

    /// Counts `values` more values, the deepest of them `depth` levels down.
    pub fn spend(&mut self, values: usize, depth: usize, at: Position) -> Parsed<()> {
        self.values += values;
        let message = if depth > self.max_depth {
            format!("tables are nested more than {} deep", self.max_depth)
        } else if self.values > MAX_VALUES {
            format!("the file holds more than {MAX_VALUES} values")
        } else {
            return Ok(());
        };
        Err(error(at, message, "check that this is the file you meant"))
    }

    /// Reads a decimal or hexadecimal number without a sign.
    pub fn number(&mut self) -> Parsed<Kind> {
        let at = self.position();
        let bytes = self.rest.as_bytes();
        let hex = matches!(bytes, [b'0', b'x' | b'X', ..]);
        let exponent = if hex { b'p' } else { b'e' };
        let continues = |index: usize| match bytes[index] {
            b'+' | b'-' => index > 0 && bytes[index - 1].to_ascii_lowercase() == exponent,
            byte => byte.is_ascii_alphanumeric() || byte == b'.',
        };
        let end = (0..bytes.len()).find(|&index| !continues(index));
        let text = self.take(end.unwrap_or(bytes.len()));
        let float = match text.parse() {
            Ok(integer) => return Ok(Kind::Integer(integer)),
            Err(_) if hex => hexadecimal(&text[2..]),
            Err(_) => text.parse().ok(),
        };
        float
            .filter(|n| n.is_finite())
            .map(Kind::number)
            .ok_or_else(|| {
                let message = format!("`{}` is not a number", excerpt(text));
                error(at, message, "write a number such as 12, 0x0c or 1.5")
            })
    }

    /// Keeps the last entry of each key, and warns of the others.
    pub fn drop_repeats(&mut self, entries: &mut Vec<Entry>) {
        let mut order: Vec<usize> = (0..entries.len()).collect();
        order.sort_by_key(|&index| &entries[index].key);
        let mut repeats: Vec<[usize; 2]> = (order.windows(2))
            .filter(|pair| entries[pair[0]].key == entries[pair[1]].key)
            .map(|pair| [pair[0], pair[1]])
            .collect();
        if repeats.is_empty() {
            return;
        }
        repeats.sort_unstable();
        for &[first, second] in repeats.iter().take(MAX_WARNINGS - self.warnings.len()) {
            let (first, second) = (&entries[first], &entries[second]);
            let message = format!("the key `{}` is given twice", excerpt(&first.key));
            let hint = format!(
                "this replaces the one on line {}; merge the two",
                first.at.line
            );
            let warning = Diagnostic::warning(message).at(second.at.into()).hint(hint);
            self.warnings.push(warning);
        }
        let mut replaced = repeats.iter().map(|pair| pair[0]).peekable();
        let mut indices = 0..;
        entries.retain(|_| replaced.next_if_eq(&indices.next().unwrap_or(0)).is_none());
    }

    /// The error for finding something other than `wanted` here.
    pub fn expected(&mut self, wanted: &str, hint: &str) -> Box<Diagnostic> {
        let at = self.position();
        if self.rest.is_empty() {
            let message = format!("expected {wanted}, but the file ends here");
            return error(
                at,
                message,
                "a closing bracket is missing, or the file was cut short",
            );
        }
        let hint = if self.rest.starts_with("<<<<<<<") {
            "resolve the merge conflict in this file"
        } else if self.rest.starts_with("```") {
            "remove the lines of ``` that came with the pasted text"
        } else if self.rest.starts_with(['“', '”', '‘', '’']) {
            "replace curly quotes with straight ones"
        } else {
            hint
        };
        let found = match self.take_word() {
            "" => self.take_char().map(String::from).unwrap_or_default(),
            word => word.to_owned(),
        };
        error(
            at,
            format!("expected {wanted}, found `{}`", excerpt(&found)),
            hint,
        )
    }
}

pub(super) fn error(at: Position, message: impl Into<String>, hint: &str) -> Box<Diagnostic> {
    Box::new(Diagnostic::error(message).at(at.into()).hint(hint))
}

pub(super) fn unclosed_string(at: Position) -> Box<Diagnostic> {
    error(
        at,
        "this string is never closed",
        "add the closing quote, unless the file was cut short",
    )
}

pub(super) fn bad_escape(at: Position) -> Box<Diagnostic> {
    error(
        at,
        "this string has an unknown escape",
        r"write a backslash as `\\`",
    )
}

/// The digits after `0x`, with an optional fraction and binary exponent.
fn hexadecimal(text: &str) -> Option<f64> {
    let (digits, exponent) = text.split_once(['p', 'P']).unwrap_or((text, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    if whole.is_empty() && fraction.is_empty() {
        return None;
    }
    let mut all = whole.chars().chain(fraction.chars());
    let mantissa = all.try_fold(0.0, |sum, c| Some(sum * 16.0 + f64::from(c.to_digit(16)?)))?;
    let exponent = i64::from(exponent.parse::<i16>().ok()?) - 4 * fraction.len() as i64;
    // Built from its bits, so that no platform's `pow` is involved.
    let scale = (-1022..=1023)
        .contains(&exponent)
        .then(|| (exponent + 1023) << 52)?;
    Some(mantissa * f64::from_bits(scale as u64))
}
