//! The value that Lua, JSON, TOML and XML are all read into.

use vxcook_model::Place;

/// A value and where it was written.
#[derive(Clone, Debug, PartialEq)]
pub struct Value {
    /// What it holds.
    pub kind: Kind,
    /// Where it starts.
    pub at: Position,
}

/// What a [`Value`] holds.
#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    /// `null` or `nil`.
    Null,
    /// `true` or `false`.
    Bool(bool),
    /// A whole number, however it was spelt: `16`, `0x10` and `16.0` are alike.
    Integer(i64),
    /// Any other number. It is always finite.
    Float(f64),
    /// A string.
    Text(String),
    /// A JSON array, or a Lua table whose keys are exactly 1 to n.
    List(Vec<Value>),
    /// A JSON object or any other Lua table, `{}` included, in the file's order with unique keys.
    Table(Vec<Entry>),
}

/// A key of a table, and its value.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// The key. A Lua number is written in decimal.
    pub key: String,
    /// Where the key starts.
    pub at: Position,
    /// The value.
    pub value: Value,
}

/// A place in a text file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    /// The line, from 1.
    pub line: u32,
    /// The column in characters, from 1.
    pub column: u32,
}

impl From<Position> for Place {
    fn from(position: Position) -> Self {
        Self::Text(position.line, position.column)
    }
}

/// Turns byte offsets into lines and columns.
pub(crate) struct Lines<'a> {
    text: &'a str,
    starts: Vec<usize>,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        let after_breaks = text.match_indices('\n').map(|(at, _)| at + 1);
        Self {
            text,
            starts: std::iter::once(0).chain(after_breaks).collect(),
        }
    }

    pub fn position(&self, offset: usize) -> Position {
        /// Beyond this a column counts bytes, so that one endless line stays cheap.
        const MAX_COUNTED: usize = 1024;
        let line = self.starts.partition_point(|&start| start <= offset);
        let start = self.starts[line - 1];
        let column = match self.text.get(start..offset) {
            Some(before) if before.len() <= MAX_COUNTED => before.chars().count(),
            _ => offset - start,
        };
        Position {
            line: line as u32,
            column: column as u32 + 1,
        }
    }
}

impl Value {
    /// Stands in for a value that is not there.
    pub(crate) const NULL: &Self = &Self {
        kind: Kind::Null,
        at: Position { line: 1, column: 1 },
    };

    /// The value under `key`, if this is a table that has one other than `null`.
    pub fn get(&self, key: &str) -> Option<&Self> {
        let entry = self.as_table()?.iter().find(|entry| entry.key == key)?;
        (!matches!(entry.value.kind, Kind::Null)).then_some(&entry.value)
    }

    /// The entries of a table. An empty list counts, since Lua cannot tell the two apart.
    pub(crate) fn as_table(&self) -> Option<&[Entry]> {
        match &self.kind {
            Kind::Table(entries) => Some(entries),
            Kind::List(items) if items.is_empty() => Some(&[]),
            _ => None,
        }
    }

    /// The items of a list. An empty table counts, since Lua cannot tell the two apart.
    pub(crate) fn as_list(&self) -> Option<&[Self]> {
        match &self.kind {
            Kind::List(items) => Some(items),
            Kind::Table(entries) if entries.is_empty() => Some(&[]),
            _ => None,
        }
    }

    /// The text of a string.
    pub fn as_str(&self) -> Option<&str> {
        match &self.kind {
            Kind::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The value of a whole number.
    pub fn as_i64(&self) -> Option<i64> {
        match self.kind {
            Kind::Integer(number) => Some(number),
            _ => None,
        }
    }

    pub(crate) fn as_bool(&self) -> Option<bool> {
        match self.kind {
            Kind::Bool(flag) => Some(flag),
            _ => None,
        }
    }

    /// The value of any number.
    pub(crate) fn as_f64(&self) -> Option<f64> {
        match self.kind {
            Kind::Integer(number) => Some(number as f64),
            Kind::Float(number) => Some(number),
            _ => None,
        }
    }

    /// The same data without positions.
    pub fn to_json(&self) -> serde_json::Value {
        match &self.kind {
            Kind::Null => serde_json::Value::Null,
            Kind::Bool(flag) => (*flag).into(),
            Kind::Integer(number) => (*number).into(),
            Kind::Float(number) => (*number).into(),
            Kind::Text(text) => text.as_str().into(),
            Kind::List(items) => items.iter().map(Self::to_json).collect(),
            Kind::Table(entries) => entries
                .iter()
                .map(|entry| (entry.key.as_str(), entry.value.to_json()))
                .collect(),
        }
    }

    /// What to call it in a message.
    pub(super) fn describe(&self) -> String {
        match &self.kind {
            Kind::Null => "nothing".into(),
            Kind::Bool(flag) => format!("`{flag}`"),
            Kind::Integer(number) => number.to_string(),
            Kind::Float(number) => format!("{number:?}"),
            Kind::Text(text) => format!("the string \"{}\"", excerpt(text)),
            Kind::List(_) => "a list".into(),
            Kind::Table(_) => "a table".into(),
        }
    }
}

impl Kind {
    /// A finite number in its plainest form.
    pub(crate) fn number(number: f64) -> Self {
        const EXACT: f64 = (1_u64 << 53) as f64;
        if number.fract() == 0.0 && number.abs() <= EXACT {
            Self::Integer(number as i64)
        } else {
            Self::Float(number)
        }
    }
}

/// The start of a user's text, safe to print on one line.
pub(crate) fn excerpt(text: &str) -> String {
    const LONGEST: usize = 40;
    let printable = |c: char| if c.is_control() { '?' } else { c };
    let mut shown: String = text.chars().take(LONGEST).map(printable).collect();
    if text.chars().nth(LONGEST).is_some() {
        shown.push('…');
    }
    shown
}
