//! What is replaced in a line before it is read: a macro's arguments, and `{symbols}`.

use std::borrow::Cow;
use std::fmt::Write;

use super::limits::{MAX_DEPTH, MAX_LINE_BYTES};
use super::problem::{Problem, Result, Weight};
use super::source::character_len;
use super::state::Assembler;
use super::symbols::{Meaning, Term, Value};

impl Assembler<'_> {
    pub fn expand<'t>(&mut self, line: &'t str) -> Result<Cow<'t, str>> {
        if line.len() > MAX_LINE_BYTES {
            return Err(Problem::too_long());
        }
        if !line.bytes().any(|byte| matches!(byte, b'\\' | b'{')) {
            return Ok(Cow::Borrowed(line));
        }
        let mut expanded = String::with_capacity(line.len() + 32);
        // Where each open brace is in `expanded`.
        let mut braces = Vec::new();
        let (mut rest, mut in_string) = (line, false);
        while let Some(at) = rest
            .bytes()
            .position(|byte| matches!(byte, b'\\' | b'{' | b'}' | b'"' | b'\''))
        {
            expanded.push_str(&rest[..at]);
            let (mark, after) = rest[at..].split_at(1);
            let is_quoted = in_string && braces.is_empty();
            rest = after;
            match mark {
                "\\" => rest = self.escape(after, is_quoted, &mut expanded)?,
                "{" if braces.len() == MAX_DEPTH => return Err(Problem::too_deep()),
                "{" => braces.push(expanded.len()),
                "}" if !braces.is_empty() => {
                    let inner = expanded.split_off(braces.pop().unwrap_or(0));
                    let text = self.interpolate(&inner)?;
                    self.charge(text.len())?;
                    match in_string && braces.is_empty() {
                        true => push_escaped(&mut expanded, &text, &['\\', '"', '\n']),
                        false => expanded.push_str(&text),
                    }
                }
                "'" if !in_string && after.starts_with("\"'") => {
                    expanded.push_str("'\"'");
                    rest = &after[2..];
                }
                _ => {
                    in_string ^= mark == "\"";
                    expanded.push_str(mark);
                }
            }
            if expanded.len() > MAX_LINE_BYTES {
                return Err(Problem::too_long());
            }
        }
        if !braces.is_empty() {
            return Err(Problem::expected("`}`", ""));
        }
        self.charge(expanded.len())?;
        Ok(Cow::Owned(expanded + rest))
    }

    /// Expands what follows a backslash, and returns the rest of the line.
    fn escape<'t>(
        &mut self,
        after: &'t str,
        is_quoted: bool,
        expanded: &mut String,
    ) -> Result<&'t str> {
        let (number, len) = match after.as_bytes() {
            [digit @ b'1'..=b'9', ..] => (Some(i32::from(digit - b'0')), 1),
            [b'#', ..] => (None, 1),
            [b'<', ..] => {
                let end = after
                    .find('>')
                    .ok_or_else(|| Problem::expected("`>`", ""))?;
                let inner = self.nested(|this| this.expand(&after[1..end]))?;
                (Some(self.constant(&inner)?), end + 1)
            }
            [b'@', ..] if self.unique > 0 => {
                let _ = write!(expanded, "_u{}", self.unique);
                return Ok(&after[1..]);
            }
            _ => {
                let len = after.chars().next().map_or(0, char::len_utf8);
                expanded.push('\\');
                expanded.push_str(&after[..len]);
                return Ok(&after[len..]);
            }
        };
        let Some(call) = &self.call else {
            return Err(Problem::new(
                "this uses a macro's argument outside a macro",
                "write the value out",
            ));
        };
        let arguments = &call.arguments[call.shift..];
        let text = match number {
            None => Cow::Owned(arguments.join(",")),
            Some(number) => {
                let index = match number {
                    ..0 => arguments.len().checked_sub(number.unsigned_abs() as usize),
                    _ => (number as usize).checked_sub(1),
                };
                let argument = index.and_then(|index| arguments.get(index)).ok_or_else(|| {
                    Problem::new(
                        format!("`{}` has too few arguments", self.program.text(call.name)),
                        format!("it uses argument {number}; compare the line with others of its kind"),
                    )
                })?;
                Cow::Borrowed(argument.as_str())
            }
        };
        match is_quoted {
            true => push_escaped(expanded, &text, &['"']),
            false => expanded.push_str(&text),
        }
        Ok(&after[len..])
    }

    /// What `{inner}` stands for.
    fn interpolate(&mut self, inner: &str) -> Result<String> {
        let (format, word) = inner.split_once(':').unwrap_or(("", inner));
        let word = word.trim_start_matches('#');
        match self.meaning(word)?.1 {
            Meaning::Text(text) => format_text(format, &text),
            Meaning::Term(Term {
                value: Value::Number(number),
                ..
            }) => format_number(format, number, self.options.precision),
            Meaning::Term(Term {
                value: Value::Fault(fault),
                ..
            }) => Err(Problem::Known(fault)),
            Meaning::Undefined => Err(self.unknown("name", word)),
            _ => {
                Err(Problem::expected("a constant between the braces", word)
                    .weighing(Weight::Quiet))
            }
        }
    }

    /// Does something one level deeper.
    pub fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_DEPTH {
            return Err(Problem::too_deep());
        }
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        result
    }
}

/// Adds text to a string literal. What is escaped already stays so, unless `\` is among `special`.
fn push_escaped(literal: &mut String, text: &str, special: &[char]) {
    let mut is_escaped = false;
    for letter in text.chars() {
        if special.contains(&letter) && !is_escaped {
            literal.push('\\');
        }
        is_escaped = letter == '\\' && !is_escaped && !special.contains(&'\\');
        literal.push(if letter == '\n' { 'n' } else { letter });
    }
}

/// The arguments of a macro: commas divide them, except in strings and parentheses.
pub(super) fn split_arguments(text: &str) -> Vec<String> {
    let mut arguments = Vec::new();
    let mut argument = String::new();
    let (mut rest, mut parentheses, mut in_string) = (text, 0u32, false);
    while let Some(at) = rest
        .bytes()
        .position(|byte| matches!(byte, b',' | b'(' | b')' | b'"' | b'\'' | b'\\'))
    {
        argument.push_str(&rest[..at]);
        rest = &rest[at..];
        let mut kept = 0..1;
        match rest.as_bytes() {
            [b'\\', b',' | b'(' | b')', ..] if !in_string => kept = 1..2,
            [b'\\', b'\\' | b'"', ..] => kept = 0..2,
            [b'"', ..] => in_string = !in_string,
            _ if in_string => {}
            [b'\'', ..] => kept = 0..character_len(rest).unwrap_or(1),
            [b'(', ..] => parentheses += 1,
            [b')', ..] => parentheses = parentheses.saturating_sub(1),
            [b',', ..] if parentheses == 0 => {
                arguments.push(argument.trim_ascii().to_owned());
                argument.clear();
                kept = 1..1;
            }
            _ => {}
        }
        argument.push_str(&rest[kept.clone()]);
        rest = &rest[kept.end..];
    }
    argument.push_str(rest);
    arguments.extend(Some(argument.trim_ascii().to_owned()).filter(|last| !last.is_empty()));
    arguments
}

/// A format such as `+#08.2q8f`: sign, prefix, alignment, padding, width, fraction, precision, type.
#[derive(Default)]
struct Format {
    sign: &'static str,
    is_exact: bool,
    is_left: bool,
    is_padded: bool,
    width: usize,
    fraction: Option<usize>,
    precision: Option<usize>,
    kind: Option<char>,
}

impl Format {
    fn parse(text: &str) -> Result<Self> {
        fn eat(rest: &mut &str, mark: char) -> bool {
            rest.strip_prefix(mark).map(|after| *rest = after).is_some()
        }
        fn digits(rest: &mut &str) -> usize {
            let (digits, after) =
                rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
            *rest = after;
            digits.parse::<u8>().map_or(0, usize::from)
        }
        let rest = &mut { text };
        let format = Self {
            sign: if eat(rest, '+') {
                "+"
            } else if eat(rest, ' ') {
                " "
            } else {
                ""
            },
            is_exact: eat(rest, '#'),
            is_left: eat(rest, '-'),
            is_padded: eat(rest, '0'),
            width: digits(rest),
            fraction: eat(rest, '.').then(|| digits(rest)),
            precision: eat(rest, 'q').then(|| digits(rest)),
            kind: rest.chars().next(),
        };
        match rest.len() <= 1 && "duxXbofs".contains(*rest) {
            true => Ok(format),
            false => Err(Problem::expected("a format such as `d` or `02x`", text)),
        }
    }

    fn pad(&self, prefix: &str, body: &str) -> String {
        let room = self.width.saturating_sub(prefix.len() + body.len());
        match (self.is_left, self.is_padded) {
            (true, _) => [prefix, body, &" ".repeat(room)].concat(),
            (_, true) => [prefix, &"0".repeat(room), body].concat(),
            _ => [&" ".repeat(room), prefix, body].concat(),
        }
    }
}

pub(super) fn format_text(format: &str, text: &str) -> Result<String> {
    let format = Format::parse(format)?;
    let mut body = String::new();
    let special: &[char] = if format.is_exact {
        &['\\', '"', '{', '\n']
    } else {
        &[]
    };
    match special {
        [] => body.push_str(text),
        _ => push_escaped(&mut body, text, special),
    }
    Ok(format.pad("", &body))
}

pub(super) fn format_number(format: &str, number: i32, precision: u8) -> Result<String> {
    let format = Format::parse(format)?;
    let (magnitude, bits) = (number.unsigned_abs(), number.cast_unsigned());
    let (base, body) = match format.kind {
        Some('d') => ("", magnitude.to_string()),
        Some('u') => ("", bits.to_string()),
        Some('x') => ("$", format!("{bits:x}")),
        Some('b') => ("%", format!("{bits:b}")),
        Some('o') => ("&", format!("{bits:o}")),
        Some('f') => {
            let one = 1u64 << format.precision.unwrap_or(precision.into()).min(31);
            (
                "",
                format!(
                    "{:.*}",
                    format.fraction.unwrap_or(5),
                    f64::from(magnitude) / one as f64
                ),
            )
        }
        _ => ("$", format!("{bits:X}")),
    };
    let sign = if number < 0 && base.is_empty() && format.kind != Some('u') {
        "-"
    } else {
        format.sign
    };
    let base = if format.is_exact || format.kind.is_none() {
        base
    } else {
        ""
    };
    Ok(format.pad(&[sign, base].concat(), &body))
}
