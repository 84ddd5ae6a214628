//! The part of Lua that is data: `local` constants and a `return`, made of literals.

use std::collections::BTreeMap;

use vxcook_model::did_you_mean;

use super::cursor::{Cursor, Parsed, bad_escape, error, unclosed_string};
use super::value::{Entry, Kind, Position, Value, excerpt};

const DATA_ONLY: &str = "the file is read as data and never run, so write the value out in full";
const FIELD_HINT: &str = "check for a missing comma; calls and arithmetic are not evaluated";
/// Copying this much text counts as one value, which bounds what locals can expand to.
const BYTES_PER_VALUE: usize = 16;

pub(super) fn parse(cursor: &mut Cursor) -> Parsed<Value> {
    let locals = BTreeMap::new();
    Parser { cursor, locals }.file()
}

struct Parser<'c, 'a> {
    cursor: &'c mut Cursor<'a>,
    locals: BTreeMap<&'a str, Value>,
}

impl Parser<'_, '_> {
    fn file(&mut self) -> Parsed<Value> {
        while self.keyword("local")? {
            self.skip_blanks()?;
            let name = self.cursor.take_word();
            self.expect("=", "write a constant as `local name = value`")?;
            let value = self.expression(0)?;
            self.locals.insert(name, value);
            self.symbol(";")?;
        }
        if !self.keyword("return")? {
            return Err(self.cursor.expected("`local` or `return`", DATA_ONLY));
        }
        let root = self.expression(0)?;
        self.symbol(";")?;
        self.skip_blanks()?;
        if self.cursor.rest.is_empty() {
            Ok(root)
        } else {
            let hint = "look for a bracket too many above";
            Err(self.cursor.expected("the end of the file", hint))
        }
    }

    /// A term, or strings joined by `..`.
    fn expression(&mut self, depth: usize) -> Parsed<Value> {
        let mut value = self.term(depth)?;
        while self.symbol("..")? {
            match (&mut value.kind, self.term(depth)?.kind) {
                (Kind::Text(text), Kind::Text(more)) => *text += &more,
                _ => return Err(error(value.at, "only strings can be joined", DATA_ONLY)),
            }
        }
        Ok(value)
    }

    fn term(&mut self, depth: usize) -> Parsed<Value> {
        self.skip_blanks()?;
        let at = self.cursor.position();
        self.cursor.spend(1, depth, at)?;
        let kind = match self.cursor.rest.as_bytes() {
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => self.cursor.number()?,
            [b'{', ..] => self.table(depth + 1)?,
            [quote @ (b'"' | b'\''), ..] => Kind::Text(self.quoted(*quote, at)?),
            [b'[', b'[' | b'=', ..] => match self.long_bracket()? {
                Some(text) => Kind::Text(text.to_owned()),
                None => return Err(self.cursor.expected("a value", DATA_ONLY)),
            },
            [b'-', ..] => self.negation(depth + 1, at)?,
            [b'(', ..] => {
                self.cursor.take(1);
                let inner = self.expression(depth + 1)?;
                self.expect(")", DATA_ONLY)?;
                inner.kind
            }
            [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => self.name(depth, at)?,
            _ => {
                return Err(self
                    .cursor
                    .expected("a value", "check the commas around here"));
            }
        };
        Ok(Value { kind, at })
    }

    fn negation(&mut self, depth: usize, at: Position) -> Parsed<Kind> {
        self.cursor.take(1);
        match self.term(depth)?.kind {
            Kind::Integer(number) => Ok(Kind::Integer(number.wrapping_neg())),
            Kind::Float(number) => Ok(Kind::Float(-number)),
            _ => Err(error(at, "only a number can be negated", DATA_ONLY)),
        }
    }

    fn name(&mut self, depth: usize, at: Position) -> Parsed<Kind> {
        let name = match self.cursor.take_word() {
            "true" => return Ok(Kind::Bool(true)),
            "false" => return Ok(Kind::Bool(false)),
            "nil" => return Ok(Kind::Null),
            name => name,
        };
        let Some(value) = self.locals.get(name) else {
            let guess = did_you_mean(name, self.locals.keys().copied());
            let message = format!("`{}` is not a value or a local constant", excerpt(name));
            return Err(error(at, message, guess.as_deref().unwrap_or(DATA_ONLY)));
        };
        charge(self.cursor, value, depth, at)?;
        Ok(value.kind.clone())
    }

    fn table(&mut self, depth: usize) -> Parsed<Kind> {
        self.cursor.take(1);
        let (mut items, mut entries) = (Vec::new(), Vec::new());
        let mut named = false;
        while !self.symbol("}")? {
            let at = self.cursor.position();
            let key = self.key(depth)?;
            let value = self.expression(depth)?;
            match key {
                Some(Key::Number(key)) => entries.push(Entry {
                    key: key.to_string(),
                    at,
                    value,
                }),
                Some(Key::Name(key)) => {
                    named |= !matches!(value.kind, Kind::Null);
                    entries.push(Entry { key, at, value });
                }
                None => items.push(value),
            }
            if !self.cursor.eat(",") && !self.cursor.eat(";") && self.cursor.peek() != Some(b'}') {
                return Err(self.cursor.expected("`,` or `}`", FIELD_HINT));
            }
        }
        Ok(self.normalise(items, entries, named))
    }

    /// A table is a list exactly if its keys are 1 to n, however they were written.
    fn normalise(&mut self, items: Vec<Value>, mut entries: Vec<Entry>, named: bool) -> Kind {
        let present = |value: &Value| !matches!(value.kind, Kind::Null);
        if entries.is_empty() && !items.is_empty() && items.iter().all(present) {
            return Kind::List(items);
        }
        entries.extend(
            items
                .into_iter()
                .zip(1_usize..)
                .map(|(value, index)| Entry {
                    key: index.to_string(),
                    at: value.at,
                    value,
                }),
        );
        self.cursor.drop_repeats(&mut entries);
        entries.retain(|entry| present(&entry.value));
        let index = |entry: &Entry| entry.key.parse::<usize>().unwrap_or(0);
        let dense = |entry| (1..=entries.len()).contains(&index(entry));
        if named || entries.is_empty() || !entries.iter().all(dense) {
            return Kind::Table(entries);
        }
        entries.sort_by_cached_key(index);
        Kind::List(entries.into_iter().map(|entry| entry.value).collect())
    }

    /// Reads `name =` or `[key] =`, if either comes next.
    fn key(&mut self, depth: usize) -> Parsed<Option<Key>> {
        match self.cursor.rest.as_bytes() {
            [b'[', b'[' | b'=', ..] => Ok(None),
            [b'[', ..] => {
                self.cursor.take(1);
                let value = self.expression(depth)?;
                self.expect("]", DATA_ONLY)?;
                self.expect("=", "write an entry as `[key] = value`")?;
                match value.kind {
                    Kind::Integer(number) => Ok(Some(Key::Number(number))),
                    Kind::Float(number) => Ok(Some(Key::Name(number.to_string()))),
                    Kind::Text(name) => Ok(Some(Key::Name(name))),
                    _ => Err(error(
                        value.at,
                        "this cannot be a key",
                        "use a string or a number",
                    )),
                }
            }
            [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => {
                let start = self.cursor.rest;
                let name = self.cursor.take_word();
                if self.symbol("=")? {
                    return Ok(Some(Key::Name(name.to_owned())));
                }
                self.cursor.rest = start;
                Ok(None)
            }
            _ => Ok(None),
        }
    }

    fn quoted(&mut self, quote: u8, at: Position) -> Parsed<String> {
        self.cursor.take(1);
        // Escapes give bytes, and several of them may spell one character.
        let mut bytes = Vec::new();
        loop {
            let plain = |byte| byte != quote && byte != b'\\' && byte != b'\n';
            bytes.extend_from_slice(self.cursor.take_while(plain).as_bytes());
            match self.cursor.take_char() {
                Some('\\') => escape(self.cursor, &mut bytes).ok_or_else(|| bad_escape(at))?,
                Some('\n') | None => return Err(unclosed_string(at)),
                Some(_) => break,
            }
        }
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }

    /// Reads `[[text]]` or `[==[text]==]`, if that comes next.
    fn long_bracket(&mut self) -> Parsed<Option<&str>> {
        let Some(after) = self.cursor.rest.strip_prefix('[') else {
            return Ok(None);
        };
        let level = after.bytes().take_while(|&byte| byte == b'=').count();
        let Some(body) = after[level..].strip_prefix('[') else {
            return Ok(None);
        };
        let close = format!("]{}]", &after[..level]);
        let Some((text, rest)) = body.split_once(&close) else {
            let hint = format!("end it with `{}`", excerpt(&close));
            return Err(error(
                self.cursor.position(),
                "this bracket is never closed",
                &hint,
            ));
        };
        self.cursor.rest = rest;
        Ok(Some(text.strip_prefix('\n').unwrap_or(text)))
    }

    fn skip_blanks(&mut self) -> Parsed<()> {
        loop {
            self.cursor.skip_space();
            if !self.cursor.eat("--") {
                return Ok(());
            }
            if self.long_bracket()?.is_none() {
                self.cursor.skip_line();
            }
        }
    }

    #[inline]
    fn symbol(&mut self, symbol: &str) -> Parsed<bool> {
        self.skip_blanks()?;
        Ok(self.cursor.eat(symbol))
    }

    fn expect(&mut self, symbol: &str, hint: &str) -> Parsed<()> {
        if self.symbol(symbol)? {
            Ok(())
        } else {
            Err(self.cursor.expected(&format!("`{symbol}`"), hint))
        }
    }

    fn keyword(&mut self, keyword: &str) -> Parsed<bool> {
        self.skip_blanks()?;
        let start = self.cursor.rest;
        let found = self.cursor.take_word() == keyword;
        if !found {
            self.cursor.rest = start;
        }
        Ok(found)
    }
}

enum Key {
    Number(i64),
    Name(String),
}

/// Counts a copy of `value` against the limits before it is made.
fn charge(cursor: &mut Cursor, value: &Value, depth: usize, at: Position) -> Parsed<()> {
    cursor.spend(1, depth, at)?;
    match &value.kind {
        Kind::Text(text) => cursor.spend(text.len() / BYTES_PER_VALUE, depth, at),
        Kind::List(items) => {
            (items.iter()).try_for_each(|item| charge(cursor, item, depth + 1, at))
        }
        Kind::Table(entries) => entries.iter().try_for_each(|entry| {
            cursor.spend(entry.key.len() / BYTES_PER_VALUE, depth, at)?;
            charge(cursor, &entry.value, depth + 1, at)
        }),
        _ => Ok(()),
    }
}

/// Reads what follows a backslash.
fn escape(cursor: &mut Cursor, bytes: &mut Vec<u8>) -> Option<()> {
    let digits = cursor
        .rest
        .bytes()
        .take(3)
        .take_while(u8::is_ascii_digit)
        .count();
    if digits > 0 {
        bytes.push(cursor.take(digits).parse().ok()?);
        return Some(());
    }
    match cursor.take_char()? {
        'a' => bytes.push(0x07),
        'b' => bytes.push(0x08),
        'f' => bytes.push(0x0c),
        'n' => bytes.push(b'\n'),
        'r' => bytes.push(b'\r'),
        't' => bytes.push(b'\t'),
        'v' => bytes.push(0x0b),
        'x' => bytes.push(cursor.take_hex(2)? as u8),
        'z' => cursor.skip_space(),
        'u' => {
            let digits = cursor.eat("{").then(|| cursor.take_word())?;
            let decoded = char::from_u32(u32::from_str_radix(digits, 16).ok()?)?;
            bytes.extend_from_slice(decoded.encode_utf8(&mut [0; 4]).as_bytes());
            cursor.eat("}").then_some(())?;
        }
        plain @ ('\\' | '"' | '\'' | '\n') => bytes.push(plain as u8),
        _ => return None,
    }
    Some(())
}
