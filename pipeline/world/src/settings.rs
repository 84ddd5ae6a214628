//! TOML files as a tree that knows where each value stands.

use std::ops::RangeInclusive;
use std::path::Path;

use toml::Spanned;
use toml::de::{DeTable, DeValue};
use vxcook_model::{Diagnostic, Place};

use crate::report::{Mention, Report, suggest};
use crate::text::{self, Lines};
use crate::{Files, files};

const MAX_BYTES: usize = 4 << 20;
const MAX_DEPTH: usize = 16;

/// A key and its value. The members of a list share the list's key.
#[derive(Debug)]
pub(crate) struct Setting {
    pub key: String,
    pub place: Place,
    pub value: Value,
}

#[derive(Debug)]
pub(crate) enum Value {
    Text(String),
    Integer(i64),
    Flag(bool),
    List(Vec<Setting>),
    /// In the order of the file.
    Table(Vec<Setting>),
    /// A kind that no setting takes.
    Other,
}

/// Reads a file's top-level settings. `what` names it in messages.
pub(crate) fn read(
    files: &dyn Files,
    path: &Path,
    what: &str,
    report: &mut Report,
) -> Result<Vec<Setting>, Diagnostic> {
    let bytes = files::require(files, path, what)?.bytes;
    if bytes.is_empty() {
        report.add(Diagnostic::warning("the file is empty").hint("save it again, or delete it"));
    }
    parse(&bytes)
}

/// Parses a file into its top-level settings.
pub(crate) fn parse(bytes: &[u8]) -> Result<Vec<Setting>, Diagnostic> {
    if bytes.len() > MAX_BYTES {
        return Err(Diagnostic::error(format!(
            "a TOML file may hold at most {} MiB",
            MAX_BYTES >> 20
        )));
    }
    let text = text::decode(bytes)?
        .replace("\r\n", "\n")
        .replace('\r', "\n");
    let lines = Lines::new(&text);
    match DeTable::parse(&text) {
        Ok(table) => Ok(members(table.get_ref(), &lines, 0)),
        Err(error) => {
            let mut found =
                Diagnostic::error(format!("not valid TOML: {}", error.message().trim_end()));
            found.place = error.span().map(|span| lines.place(span.start));
            let line = match found.place {
                Some(Place::Text(line, _)) => text.lines().nth(line as usize - 1),
                _ => None,
            };
            found.hint = Some(remedy(line.unwrap_or(""), error.message()).to_owned());
            Err(found)
        }
    }
}

/// What most likely mends a `line` that the parser refused with `message`.
fn remedy(line: &str, message: &str) -> &'static str {
    if ["<<<<<<<", "=======", ">>>>>>>"]
        .iter()
        .any(|mark| line.starts_with(mark))
    {
        "resolve the merge conflict in it"
    } else if line.starts_with("```") {
        "remove the lines of ``` that came with the pasted text"
    } else if line.contains(['\u{a0}', '\u{200b}', '\u{3000}']) {
        "the line holds a no-break or other unusual space; type it again"
    } else if line.contains(['“', '”', '‘', '’']) {
        "use straight quotes"
    } else if message.contains("escape") || message.contains("unicode") {
        r"put a path with backslashes in single quotes: 'C:\games\red.gb'"
    } else if message.contains("duplicate") {
        "keep one of the two"
    } else if message.contains("recurs") {
        "lists and tables may nest 16 deep"
    } else {
        "a line is a [heading], a # comment, or key = value with any text in quotes"
    }
}

fn members(table: &DeTable<'_>, lines: &Lines<'_>, depth: usize) -> Vec<Setting> {
    let mut members: Vec<Setting> = table
        .iter()
        .map(|(key, value)| setting(key.get_ref(), key.span().start, value, lines, depth))
        .collect();
    members.sort_by_key(|member| member.place);
    members
}

fn setting(
    key: &str,
    offset: usize,
    value: &Spanned<DeValue<'_>>,
    lines: &Lines<'_>,
    depth: usize,
) -> Setting {
    let value = match value.get_ref() {
        _ if depth == MAX_DEPTH => Value::Other,
        DeValue::String(text) => Value::Text(text.to_string()),
        DeValue::Integer(number) => i64::from_str_radix(number.as_str(), number.radix())
            .map_or(Value::Other, Value::Integer),
        DeValue::Boolean(flag) => Value::Flag(*flag),
        DeValue::Array(items) => {
            let key = &key[..key.floor_char_boundary(64)];
            Value::List(
                items
                    .iter()
                    .map(|item| setting(key, item.span().start, item, lines, depth + 1))
                    .collect(),
            )
        }
        DeValue::Table(table) => Value::Table(members(table, lines, depth + 1)),
        DeValue::Float(_) | DeValue::Datetime(_) => Value::Other,
    };
    Setting {
        key: key.to_owned(),
        place: lines.place(offset),
        value,
    }
}

impl Setting {
    /// The error for a value of the wrong kind.
    pub fn expected(&self, what: &str) -> Diagnostic {
        Diagnostic::error(format!("`{}` must be {what}", self.key)).at(self.place)
    }

    /// Reports that the key is none of `known`.
    pub fn unknown(&self, known: &[&str], report: &mut Report) {
        let hint = suggest(&self.key, known.iter().copied());
        report.add(
            Diagnostic::error(format!("unknown key `{}`", self.key))
                .at(self.place)
                .hint(hint),
        );
    }

    /// The key, as the name of something in the world.
    pub fn subject(&self) -> Mention {
        Mention {
            name: self.key.clone(),
            place: self.place,
        }
    }

    pub fn text(&self, report: &mut Report) -> Option<String> {
        report.ok(match &self.value {
            Value::Text(text) => Ok(text.clone()),
            _ => Err(self.expected("text in quotes")),
        })
    }

    /// The value, as the name of something in the world.
    pub fn mention(&self, report: &mut Report) -> Option<Mention> {
        self.text(report).map(|name| Mention {
            name,
            place: self.place,
        })
    }

    pub fn flag(&self, report: &mut Report) -> Option<bool> {
        report.ok(match self.value {
            Value::Flag(flag) => Ok(flag),
            _ => Err(self.expected("true or false, without quotes")),
        })
    }

    pub fn number<T: TryFrom<i64>>(
        &self,
        range: RangeInclusive<i64>,
        report: &mut Report,
    ) -> Option<T> {
        let number = match self.value {
            Value::Integer(number) if range.contains(&number) => T::try_from(number).ok(),
            _ => None,
        };
        report.ok(number.ok_or_else(|| {
            let (least, most) = (range.start(), range.end());
            let error = self.expected(&format!("a whole number from {least} to {most}"));
            match self.value {
                Value::Text(_) => error.hint("write it without quotes"),
                _ => error,
            }
        }))
    }

    /// The members of a list. A lone value counts as a list of one.
    pub fn list(&self) -> &[Self] {
        match &self.value {
            Value::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    pub fn table(&self, report: &mut Report) -> &[Self] {
        match &self.value {
            Value::Table(members) => members,
            _ => {
                report.add(self.expected("a table"));
                &[]
            }
        }
    }
}
