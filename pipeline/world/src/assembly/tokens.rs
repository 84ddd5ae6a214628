//! The operands of a statement as tokens, with each `EQUS` expanded.

use super::limits::{LINE_WORK, MAX_LINE_BYTES};
use super::problem::{Problem, Result};
use super::source::{character_len, split_name};
use super::state::Assembler;
use super::symbols::{Meaning, Token};

/// Longer ones come before those that they start with.
const MARKS: [&str; 32] = [
    ",", "(", ")", "===", "!==", ">>>", "**", "++", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||",
    "::", "+", "-", "*", "/", "%", "&", "|", "^", "~", "!", "<", ">", "[", "]", ":",
];

impl Assembler<'_> {
    pub fn tokens(&mut self, text: &str) -> Result<Vec<Token>> {
        let mut tokens = Vec::with_capacity(8);
        self.push_tokens(text, &mut tokens)?;
        Ok(tokens)
    }

    fn push_tokens(&mut self, mut text: &str, tokens: &mut Vec<Token>) -> Result<()> {
        loop {
            text = text.trim_ascii_start();
            if tokens.len() > MAX_LINE_BYTES {
                return Err(Problem::too_long());
            }
            let follows_value = matches!(
                tokens.last(),
                Some(Token::Term(_) | Token::Symbol(_) | Token::Text(_) | Token::Mark(")"))
            );
            let (token, rest) = match text.as_bytes() {
                [] => return Ok(()),
                [b'"', ..] => {
                    let (string, rest) = string(text)?;
                    (Token::Text(string.into()), rest)
                }
                [b'\'', ..] => {
                    let len = character_len(text)
                        .ok_or_else(|| Problem::expected("a closing `'`", text))?;
                    let character = unescaped(&text[1..len - 1]);
                    (Token::Term(self.code_of(&character).into()), &text[len..])
                }
                [b'@', ..] => (Token::Term(self.here()), &text[1..]),
                [b'%' | b'&', ..] if !follows_value => self.literal(text)?,
                [b'0'..=b'9' | b'$' | b'`', ..] => self.literal(text)?,
                [b'#' | b'_' | b'.' | b'a'..=b'z' | b'A'..=b'Z', ..] => {
                    text = self.push_word(text, tokens)?;
                    continue;
                }
                _ => {
                    let mark = MARKS.into_iter().find(|mark| {
                        mark.as_bytes()[0] == text.as_bytes()[0] && text.starts_with(mark)
                    });
                    let mark =
                        mark.ok_or_else(|| Problem::expected("a value or an operator", text))?;
                    (Token::Mark(mark), &text[mark.len()..])
                }
            };
            tokens.push(token);
            text = rest;
        }
    }

    /// Reads the name that `text` starts with, and returns the rest.
    fn push_word<'t>(&mut self, text: &'t str, tokens: &mut Vec<Token>) -> Result<&'t str> {
        let raw = text.strip_prefix('#');
        let (word, rest) = split_name(raw.unwrap_or(text));
        if word.is_empty() {
            return Err(Problem::expected("a name", text));
        }
        let inside = rest.trim_ascii_start().strip_prefix('(');
        if let Some(inside) = inside.filter(|_| word.eq_ignore_ascii_case("DEF")) {
            let (word, rest) = split_name(inside.trim_ascii_start().trim_start_matches('#'));
            let closed = rest.trim_ascii_start().strip_prefix(')');
            let is_defined = !matches!(self.meaning(word)?.1, Meaning::Undefined);
            tokens.push(Token::Term(i32::from(is_defined).into()));
            return closed.ok_or_else(|| Problem::expected("a name and `)`", inside));
        }
        let token = match self.meaning(word)? {
            (_, Meaning::Text(text)) if raw.is_some() => Token::Text(text),
            (_, Meaning::Text(text)) => {
                self.charge(text.len() + LINE_WORK)?;
                self.nested(|this| {
                    let text = this.expand(&text)?;
                    this.push_tokens(&text, tokens)
                })?;
                return Ok(rest);
            }
            _ if inside.is_some() => Token::Function(word.to_ascii_uppercase().into()),
            (_, Meaning::Term(term)) => Token::Term(term),
            (Some(name), _) => Token::Symbol(name),
            (None, _) => return Err(self.unknown("name", word)),
        };
        tokens.push(token);
        Ok(rest)
    }

    /// The number that a character or a short string stands for.
    pub fn code_of(&self, text: &str) -> i32 {
        let codes = self.program.charmaps[self.charmap].codes(text);
        codes.fold(0, |number, code| number.wrapping_shl(8) | code)
    }

    fn literal<'t>(&self, text: &'t str) -> Result<(Token, &'t str)> {
        let (radix, prefix) = match text.as_bytes() {
            [b'$', ..] => (16, 1),
            [b'%', ..] => (2, 1),
            [b'&', ..] => (8, 1),
            [b'`', ..] => (4, 1),
            [b'0', b'x' | b'X', ..] => (16, 2),
            [b'0', b'b' | b'B', b'0' | b'1' | b'_', ..] => (2, 2),
            [b'0', b'o' | b'O', ..] => (8, 2),
            _ => (10, 0),
        };
        let own_digits: &[u8] = match radix {
            2 => &self.options.bits,
            4 => &self.options.shades,
            _ => &[],
        };
        let value = |digit: u8| {
            let own = own_digits
                .iter()
                .position(|&own| own == digit && digit.is_ascii());
            own.map(|value| value as u32)
                .or(char::from(digit).to_digit(radix))
        };
        let len = text[prefix..]
            .bytes()
            .take_while(|&byte| byte == b'_' || value(byte).is_some())
            .count();
        let (digits, mut rest) = text[prefix..].split_at(len);
        let values = || digits.bytes().filter_map(value);
        if values().next().is_none() {
            return Err(Problem::expected("digits", text));
        }
        let mut number = match radix {
            // A row of pixels, whose two bit planes are the two bytes.
            4 => values().fold(0u32, |planes, shade| {
                (planes << 1 & 0xfefe) | shade & 1 | (shade & 2) << 7
            }),
            _ => values().fold(0u32, |number, digit| {
                number.wrapping_mul(radix).wrapping_add(digit)
            }),
        };
        if let Some(after) = rest.strip_prefix('.').filter(|_| radix == 10) {
            let (fraction, after) = split_digits(after);
            let (bits, after) = after.strip_prefix(['q', 'Q']).map_or(("", after), |after| {
                split_digits(after.trim_start_matches('.'))
            });
            let bits = bits.parse().unwrap_or(self.options.precision).min(31);
            let real: f64 = format!("{number}.{}0", fraction.replace('_', ""))
                .parse()
                .unwrap_or(0.0);
            number = (real * f64::from(1u32 << bits)).round() as u64 as u32;
            rest = after;
        }
        Ok((Token::Term(number.cast_signed().into()), rest))
    }
}

fn split_digits(text: &str) -> (&str, &str) {
    let len = text
        .bytes()
        .take_while(|&byte| byte == b'_' || byte.is_ascii_digit());
    text.split_at(len.count())
}

/// The string that `text` starts with, and the rest.
fn string(text: &str) -> Result<(String, &str)> {
    let mut is_escaped = false;
    let len = text.bytes().skip(1).position(|byte| {
        let ends = byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        ends
    });
    let len = len.ok_or_else(|| Problem::new("this string is never closed", "end it with `\"`"))?;
    Ok((unescaped(&text[1..=len]), &text[len + 2..]))
}

fn unescaped(text: &str) -> String {
    if !text.contains('\\') {
        return text.to_owned();
    }
    let mut plain = String::with_capacity(text.len());
    let mut letters = text.chars();
    while let Some(letter) = letters.next() {
        match (letter == '\\').then(|| letters.next()).flatten() {
            None => plain.push(letter),
            Some('n') => plain.push('\n'),
            Some('r') => plain.push('\r'),
            Some('t') => plain.push('\t'),
            Some('0') => plain.push('\0'),
            Some(itself @ ('\\' | '"' | '\'' | '{' | '}' | ',')) => plain.push(itself),
            // The body of a macro that an `EQUS` holds keeps its `\1`.
            Some(other) => plain.extend(['\\', other]),
        }
    }
    plain
}
