//! JSON, with the comments and trailing commas that people add to it.

use super::cursor::{Cursor, Parsed, bad_escape, error, unclosed_string};
use super::value::{Entry, Kind, Value};

const VALUE_HINT: &str = "JSON strings take double quotes; a Lua file starts with `return`";
const COMMA_HINT: &str = "a comma or a closing bracket is missing before this";

pub(super) fn parse(cursor: &mut Cursor) -> Parsed<Value> {
    let root = value(cursor, 0)?;
    skip_blanks(cursor)?;
    if cursor.rest.is_empty() {
        Ok(root)
    } else {
        Err(cursor.expected("the end of the file", "look for a bracket too many above"))
    }
}

fn value(cursor: &mut Cursor, depth: usize) -> Parsed<Value> {
    skip_blanks(cursor)?;
    let at = cursor.position();
    cursor.spend(1, depth, at)?;
    let kind = match cursor.peek() {
        Some(b'0'..=b'9') => cursor.number()?,
        Some(b'"') => Kind::Text(string(cursor)?),
        Some(b'[') => Kind::List(sequence(cursor, "]", |cursor| value(cursor, depth + 1))?),
        Some(b'{') => {
            let mut entries = sequence(cursor, "}", |cursor| entry(cursor, depth + 1))?;
            cursor.drop_repeats(&mut entries);
            Kind::Table(entries)
        }
        _ if cursor.eat("-") => match cursor.number()? {
            Kind::Integer(number) => Kind::Integer(number.wrapping_neg()),
            Kind::Float(number) => Kind::Float(-number),
            other => other,
        },
        _ if cursor.eat("true") => Kind::Bool(true),
        _ if cursor.eat("false") => Kind::Bool(false),
        _ if cursor.eat("null") => Kind::Null,
        _ => return Err(cursor.expected("a value", VALUE_HINT)),
    };
    Ok(Value { kind, at })
}

/// Reads from an opening bracket to `close`.
fn sequence<T>(
    cursor: &mut Cursor,
    close: &str,
    item: impl Fn(&mut Cursor) -> Parsed<T>,
) -> Parsed<Vec<T>> {
    cursor.take(1);
    let mut items = Vec::new();
    loop {
        skip_blanks(cursor)?;
        if cursor.eat(close) {
            return Ok(items);
        }
        items.push(item(cursor)?);
        skip_blanks(cursor)?;
        if !cursor.eat(",") && !cursor.rest.starts_with(close) {
            return Err(cursor.expected(&format!("`,` or `{close}`"), COMMA_HINT));
        }
    }
}

fn entry(cursor: &mut Cursor, depth: usize) -> Parsed<Entry> {
    let at = cursor.position();
    if cursor.peek() != Some(b'"') {
        return Err(cursor.expected("a key in double quotes", VALUE_HINT));
    }
    let key = string(cursor)?;
    skip_blanks(cursor)?;
    if !cursor.eat(":") {
        return Err(cursor.expected("`:`", "write an entry as \"key\": value"));
    }
    let value = value(cursor, depth)?;
    Ok(Entry { key, at, value })
}

fn string(cursor: &mut Cursor) -> Parsed<String> {
    let at = cursor.position();
    cursor.take(1);
    let mut text = String::new();
    loop {
        text += cursor.take_while(|byte| !matches!(byte, b'"' | b'\\' | b'\n'));
        match cursor.take_char() {
            Some('"') => return Ok(text),
            Some('\\') => text.push(escape(cursor).ok_or_else(|| bad_escape(at))?),
            _ => return Err(unclosed_string(at)),
        }
    }
}

fn escape(cursor: &mut Cursor) -> Option<char> {
    Some(match cursor.take_char()? {
        'b' => '\u{8}',
        'f' => '\u{c}',
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        'u' => {
            let first = cursor.take_hex(4)?;
            if let Some(whole) = char::from_u32(first) {
                return Some(whole);
            }
            let second = cursor.eat("\\u").then(|| cursor.take_hex(4))??;
            char::decode_utf16([first as u16, second as u16])
                .next()?
                .ok()?
        }
        plain @ ('"' | '\\' | '/') => plain,
        _ => return None,
    })
}

fn skip_blanks(cursor: &mut Cursor) -> Parsed<()> {
    loop {
        cursor.skip_space();
        if cursor.eat("//") {
            cursor.skip_line();
        } else if cursor.rest.starts_with("/*") {
            let at = cursor.position();
            let unclosed = || error(at, "this comment is never closed", "end it with `*/`");
            cursor.take(cursor.rest[2..].find("*/").ok_or_else(unclosed)? + 4);
        } else {
            return Ok(());
        }
    }
}
