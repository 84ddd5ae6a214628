//! TOML files as a tree that knows where each value stands.

use std::ops::RangeInclusive;
use std::path::Path;

use toml::Spanned;
use toml::de::{DeTable, DeValue};
use vxcook_model::{Diagnostic, Place};

use crate::data::{Entry, Kind, Lines, Value, excerpt};
use crate::report::{Mention, Report, suggest};
use crate::{Files, files, text};

const MAX_BYTES: usize = 4 << 20;
const MAX_DEPTH: usize = 16;

/// A key of a TOML file and its value. A date, which no setting takes, is `Kind::Null`.
pub(crate) type Setting = Entry;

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
    let text = text::decode(bytes);
    let lines = Lines::new(&text);
    match DeTable::parse(&text) {
        Ok(table) => Ok(members(table.get_ref(), &lines, 0)),
        Err(error) => {
            let mut found =
                Diagnostic::error(format!("not valid TOML: {}", error.message().trim_end()));
            found.place = error.span().map(|span| lines.position(span.start).into());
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
        .map(|(key, member)| Setting {
            key: key.get_ref().to_string(),
            at: lines.position(key.span().start),
            value: value(member, lines, depth),
        })
        .collect();
    members.sort_by_key(|member| member.at);
    members
}

fn value(parsed: &Spanned<DeValue<'_>>, lines: &Lines<'_>, depth: usize) -> Value {
    let kind = match parsed.get_ref() {
        _ if depth == MAX_DEPTH => Kind::Null,
        DeValue::String(text) => Kind::Text(text.to_string()),
        DeValue::Integer(number) => {
            i64::from_str_radix(number.as_str(), number.radix()).map_or(Kind::Null, Kind::Integer)
        }
        DeValue::Boolean(flag) => Kind::Bool(*flag),
        DeValue::Array(items) => Kind::List(
            items
                .iter()
                .map(|item| value(item, lines, depth + 1))
                .collect(),
        ),
        DeValue::Table(table) => Kind::Table(members(table, lines, depth + 1)),
        DeValue::Float(_) | DeValue::Datetime(_) => Kind::Null,
    };
    Value {
        kind,
        at: lines.position(parsed.span().start),
    }
}

impl Setting {
    pub(crate) fn place(&self) -> Place {
        self.at.into()
    }

    /// The error for a value of the wrong kind.
    pub(crate) fn expected(&self, what: &str) -> Diagnostic {
        Diagnostic::error(format!("`{}` must be {what}", self.key)).at(self.place())
    }

    /// Reports that the key is none of `known`.
    pub(crate) fn unknown(&self, known: &[&str], report: &mut Report) {
        let hint = suggest(&self.key, known.iter().copied());
        report.add(
            Diagnostic::error(format!("unknown key `{}`", self.key))
                .at(self.place())
                .hint(hint),
        );
    }

    /// The key, as the name of something in the world.
    pub(crate) fn subject(&self) -> Mention {
        Mention {
            name: self.key.clone(),
            place: self.place(),
        }
    }

    pub(crate) fn text(&self, report: &mut Report) -> Option<String> {
        report.ok(match &self.value.kind {
            Kind::Text(text) => Ok(text.clone()),
            _ => Err(self.expected("text in quotes")),
        })
    }

    /// The value, as the name of something in the world.
    pub(crate) fn mention(&self, report: &mut Report) -> Option<Mention> {
        self.text(report).map(|name| Mention {
            name,
            place: self.place(),
        })
    }

    pub(crate) fn flag(&self, report: &mut Report) -> Option<bool> {
        report.ok(match self.value.kind {
            Kind::Bool(flag) => Ok(flag),
            _ => Err(self.expected("true or false, without quotes")),
        })
    }

    pub(crate) fn number<T: TryFrom<i64>>(
        &self,
        range: RangeInclusive<i64>,
        report: &mut Report,
    ) -> Option<T> {
        let number = match self.value.kind {
            Kind::Integer(number) if range.contains(&number) => T::try_from(number).ok(),
            _ => None,
        };
        report.ok(number.ok_or_else(|| {
            let (least, most) = (range.start(), range.end());
            let error = self.expected(&format!("a whole number from {least} to {most}"));
            match self.value.kind {
                Kind::Text(_) => error.hint("write it without quotes"),
                _ => error,
            }
        }))
    }

    /// The members of a list, each under the list's key. A lone value counts as a list of one.
    pub(crate) fn list(&self) -> Vec<Self> {
        let Kind::List(items) = &self.value.kind else {
            return vec![self.clone()];
        };
        let member = |value: &Value| Self {
            key: excerpt(&self.key),
            at: value.at,
            value: value.clone(),
        };
        items.iter().map(member).collect()
    }

    pub(crate) fn table(&self, report: &mut Report) -> &[Self] {
        match &self.value.kind {
            Kind::Table(members) => members,
            _ => {
                report.add(self.expected("a table"));
                &[]
            }
        }
    }
}
