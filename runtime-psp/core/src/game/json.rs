//! JSON that is read where it lies.
//!
//! Nothing here recurses or builds a tree. Text that is not what was asked for reads as absent.

use alloc::borrow::Cow;
use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;

/// The deepest nesting of objects and arrays in a member of a document, which makes 64 levels.
const MAX_DEPTH: u32 = 63;

/// The text of one value. The empty text stands for a missing one.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Json<'a>(&'a str);

impl<'a> Json<'a> {
    /// A whole document and some of its members, in one pass, if it is one object with its
    /// brackets and quotes closed.
    pub fn document<const N: usize>(bytes: &'a [u8], keys: [&str; N]) -> Option<(Self, [Self; N])> {
        let text = str::from_utf8(bytes).ok()?;
        let text = text.trim_end_matches('\0').trim_ascii();
        let (mut rest, mut found) = (text.strip_prefix('{')?, [Self::default(); N]);
        while let Some(key) = take_value(&mut rest) {
            let (key, value) = (key.text()?, take_value(&mut rest)?);
            if let Some(place) = keys.iter().position(|wanted| *wanted == key) {
                found[place] = value;
            }
        }
        (rest.trim_ascii() == "}").then_some((Self(text), found))
    }

    pub fn members(self) -> impl Iterator<Item = (Cow<'a, str>, Self)> {
        let mut values = self.inside('{');
        core::iter::from_fn(move || Some((values.next()?.text()?, values.next()?)))
    }

    pub fn items(self) -> impl Iterator<Item = Self> {
        self.inside('[')
    }

    pub fn get(self, key: &str) -> Self {
        let [value] = self.fields([key]);
        value
    }

    /// Several members in one pass.
    pub fn fields<const N: usize>(self, keys: [&str; N]) -> [Self; N] {
        let mut found = [Self::default(); N];
        let mut missing = N;
        for (key, value) in self.members() {
            if let Some(place) = keys.iter().position(|wanted| *wanted == key) {
                missing -= usize::from(found[place].0.is_empty());
                found[place] = value;
                if missing == 0 {
                    break;
                }
            }
        }
        found
    }

    pub fn number<T: core::str::FromStr>(self) -> Option<T> {
        self.0.parse().ok()
    }

    /// An array of numbers. One that does not fit keeps its place as zero.
    pub fn numbers<T: core::str::FromStr + Default>(self) -> Vec<T> {
        self.items()
            .map(|item| item.number().unwrap_or_default())
            .collect()
    }

    pub fn flag(self) -> Option<bool> {
        self.0.parse().ok()
    }

    pub fn text(self) -> Option<Cow<'a, str>> {
        let raw = self.0.strip_prefix('"')?.strip_suffix('"')?;
        Some(if raw.contains('\\') {
            unescape(raw).into()
        } else {
            raw.into()
        })
    }

    /// The text, or an empty one.
    pub fn string(self) -> String {
        self.text().unwrap_or_default().into_owned()
    }

    /// Whether this is an array that holds `text`.
    pub fn lists(self, text: &str) -> bool {
        self.items()
            .any(|item| item.text().is_some_and(|item| item == text))
    }

    fn inside(self, bracket: char) -> impl Iterator<Item = Self> {
        let mut rest = self.0.strip_prefix(bracket).unwrap_or_default();
        core::iter::from_fn(move || take_value(&mut rest))
    }
}

/// Cuts the next value off `rest`, along with the separators before it.
fn take_value<'a>(rest: &mut &'a str) -> Option<Json<'a>> {
    let is_separator = |byte: u8| byte.is_ascii_whitespace() || byte == b',' || byte == b':';
    let start = rest.bytes().position(|byte| !is_separator(byte))?;
    let text = rest.get(start..)?;
    let length = match text.as_bytes()[0] {
        b'{' | b'[' | b'"' => enclosed_length(text.as_bytes())?,
        b'}' | b']' => return None,
        _ => text
            .bytes()
            .position(|byte| is_separator(byte) || byte == b'}' || byte == b']')?,
    };
    let (value, after) = text.split_at_checked(length)?;
    *rest = after;
    Some(Json(value))
}

fn enclosed_length(bytes: &[u8]) -> Option<usize> {
    let (mut depth, mut at) = (0u32, 0);
    loop {
        // Brackets and braces differ in one bit.
        at += skip(bytes.get(at..)?, 0x20, [b'"', b'{', b'}']);
        match bytes.get(at)? {
            b'{' | b'[' if depth == MAX_DEPTH => return None,
            b'{' | b'[' => depth += 1,
            b'}' | b']' => depth = depth.checked_sub(1)?,
            b'"' => loop {
                at += 1;
                at += skip(bytes.get(at..)?, 0, [b'"', b'\\']);
                match bytes.get(at)? {
                    b'"' => break,
                    b'\\' => at += 1,
                    _ => {}
                }
            },
            _ => {}
        }
        at += 1;
        if depth == 0 {
            return Some(at);
        }
    }
}

/// How many bytes can be passed over, a word at a time, since none with the bits of `set` set is
/// among `wanted`. Every save reads all of the game data this way.
#[inline]
fn skip<const N: usize>(bytes: &[u8], set: u8, wanted: [u8; N]) -> usize {
    const WORD: usize = size_of::<usize>();
    let each = |byte: u8| usize::from_le_bytes([byte; WORD]);
    let words = bytes.as_chunks::<WORD>().0;
    for (number, &word) in words.iter().enumerate() {
        let found = wanted.iter().fold(0, |found, &wanted| {
            let unlike = (usize::from_le_bytes(word) | each(set)) ^ each(wanted);
            // The top bit of the first zero byte, and of none before it.
            found | unlike.wrapping_sub(each(1)) & !unlike & each(0x80)
        });
        if found != 0 {
            return number * WORD + found.trailing_zeros() as usize / 8;
        }
    }
    words.len() * WORD
}

/// No font has characters beyond 16 bits, so each half of one becomes a replacement.
fn unescape(raw: &str) -> String {
    let mut text = String::with_capacity(raw.len());
    let mut chars = raw.chars();
    while let Some(char) = chars.next() {
        text.push(match (char == '\\').then(|| chars.next()).flatten() {
            None => char,
            Some('b') => '\x08',
            Some('f') => '\x0c',
            Some('n') => '\n',
            Some('r') => '\r',
            Some('t') => '\t',
            Some('u') => {
                let digits = chars
                    .by_ref()
                    .take(4)
                    .map(|digit| digit.to_digit(16).unwrap_or(0));
                let code = digits.fold(0, |code, digit| code << 4 | digit);
                char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER)
            }
            Some(other) => other,
        });
    }
    text
}

/// A copy of an object, indexed so that finding a member reads none of the others.
#[derive(Clone, Debug, Default)]
pub(crate) struct Table {
    text: Box<str>,
    /// Each member's key and value, as offsets in the text, in the order of the keys.
    members: Box<[[[u32; 2]; 2]]>,
}

impl Table {
    pub fn new(object: Json<'_>) -> Self {
        let span = |part: Json<'_>| {
            let start = part.0.as_ptr().addr() - object.0.as_ptr().addr();
            [start as u32, (start + part.0.len()) as u32]
        };
        let mut values = object.inside('{');
        let pairs = core::iter::from_fn(|| Some([span(values.next()?), span(values.next()?)]));
        let mut members: Box<[_]> = pairs.collect();
        members.sort_by(|a, b| key(object.0, a[0]).cmp(&key(object.0, b[0])));
        Self {
            text: object.0.into(),
            members,
        }
    }

    pub fn get(&self, wanted: &str) -> Json<'_> {
        let found = self
            .members
            .binary_search_by(|member| key(&self.text, member[0]).as_ref().cmp(wanted));
        found
            .map(|place| part(&self.text, self.members[place][1]))
            .unwrap_or_default()
    }

    pub fn keys(&self) -> impl Iterator<Item = Cow<'_, str>> {
        self.members.iter().map(|member| key(&self.text, member[0]))
    }
}

fn part(text: &str, [start, end]: [u32; 2]) -> Json<'_> {
    Json(text.get(start as usize..end as usize).unwrap_or_default())
}

fn key(text: &str, span: [u32; 2]) -> Cow<'_, str> {
    part(text, span).text().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_found_past_brackets_and_escapes() {
        let text =
            br#" { "z": "}\"\\", "caf\u00e9": [1, -2, {"n": 3}], "a" : true, "t": "a\fb" } "#;
        let (document, [t]) = Json::document(text, ["t"]).unwrap();
        assert_eq!(t.string(), "a\x0cb");
        assert_eq!(document.get("z").string(), "}\"\\");
        assert_eq!(document.get("a").flag(), Some(true));
        assert_eq!(document.get("n").number::<i32>(), None);
        let table = Table::new(document);
        assert_eq!(table.get("café").numbers::<i32>(), [1, -2, 0]);
        assert_eq!(table.get("t").string(), "a\x0cb");
    }

    #[test]
    fn a_value_ends_in_the_same_place_wherever_it_lies_in_a_word() {
        for (before, within) in (0..17).flat_map(|a| (0..17).map(move |b| (a, b))) {
            let (gap, text) = (
                " ".repeat(before),
                "é\u{2}".repeat(within / 3) + &"#|"[..within % 3],
            );
            let value = alloc::format!(r#"[{gap}"{text}\"]{text}\\",{gap}{{"{text}":[]}}]"#);
            for after in ["", "]\"}", ",[1, 2, 3, 4, 5]"] {
                let all = alloc::format!("{value}{after}");
                assert_eq!(enclosed_length(all.as_bytes()), Some(value.len()), "{all}");
            }
            assert_eq!(enclosed_length(&value.as_bytes()[..value.len() - 1]), None);
        }
    }

    #[test]
    fn unfinished_and_bottomless_documents_are_refused() {
        let deep = alloc::format!(r#"{{"a":{}{}}}"#, "[".repeat(64), "]".repeat(64));
        for text in ["", "[]", r#"{"a": "b}"#, r#"{"a": [1}"#, "{} x", &deep] {
            assert!(Json::document(text.as_bytes(), []).is_none(), "{text}");
        }
    }
}
