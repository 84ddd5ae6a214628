//! Takes typed values out of a parsed file and collects what is wrong with them.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use vxcook_model::{Diagnostic, did_you_mean};

use super::document;
use super::value::{Entry, Kind, Position, Value, excerpt};

/// How many errors are kept for one file, and how many warnings.
const MAX_FINDINGS: usize = 100;

/// Reads one file. An accessor that finds a fault notes it and gives `None` or nothing, so that
/// reading goes on and every fault is reported at once.
#[derive(Debug)]
pub struct Reader {
    file: PathBuf,
    diagnostics: Vec<Diagnostic>,
    /// How many errors and how many warnings there have been, kept or not.
    counts: [usize; 2],
}

impl Reader {
    /// Starts on `file`, which is only named in diagnostics.
    pub fn new(file: impl Into<PathBuf>) -> Self {
        Self {
            file: file.into(),
            diagnostics: Vec::new(),
            counts: [0; 2],
        }
    }

    /// The file being read.
    pub fn file(&self) -> &Path {
        &self.file
    }

    /// Parses the file's bytes, noting a syntax error or repeated keys.
    pub fn parse(&mut self, bytes: &[u8]) -> Option<Value> {
        match document::parse(&self.file, bytes) {
            Ok(document) => {
                self.diagnostics.extend(document.warnings);
                Some(document.root)
            }
            Err(error) => {
                self.diagnostics.push(error);
                None
            }
        }
    }

    /// Everything noted, in the file's order. Past 100 errors or 100 warnings, the rest are counted.
    pub fn finish(mut self) -> Vec<Diagnostic> {
        self.diagnostics.sort_by_key(|diagnostic| diagnostic.place);
        self.diagnostics.dedup();
        let left_out = self.counts.map(|count| count.saturating_sub(MAX_FINDINGS));
        let message = format!(
            "{} more findings in this file are not shown",
            left_out[0] + left_out[1]
        );
        match left_out {
            [0, 0] => {}
            [0, _] => self
                .diagnostics
                .push(Diagnostic::warning(message).in_file(self.file)),
            _ => self
                .diagnostics
                .push(Diagnostic::error(message).in_file(self.file)),
        }
        self.diagnostics
    }

    /// Notes a finding of the caller's own at a place in this file.
    pub fn report(&mut self, at: Position, diagnostic: Diagnostic) {
        let count = &mut self.counts[usize::from(!diagnostic.is_error())];
        *count += 1;
        if *count <= MAX_FINDINGS {
            (self.diagnostics).push(diagnostic.in_file(&self.file).at(at.into()));
        }
    }

    /// Notes a finding about an unknown name. Its hint is costly, and made only if it is kept.
    pub(crate) fn report_unknown(
        &mut self,
        at: Position,
        finding: Diagnostic,
        hint: impl FnOnce() -> String,
    ) {
        let is_kept = self.counts[usize::from(!finding.is_error())] < MAX_FINDINGS;
        let hint = is_kept.then(hint);
        self.report(at, Diagnostic { hint, ..finding });
    }

    /// Notes that `value` is not what was `wanted`, such as "a list".
    pub fn mismatch<T>(&mut self, value: &Value, wanted: &str) -> Option<T> {
        let error = Diagnostic::error(format!("expected {wanted}, found {}", value.describe()));
        self.report(value.at, error.hint(format!("write {wanted} here")));
        None
    }

    /// `true` or `false`.
    pub fn bool(&mut self, value: &Value) -> Option<bool> {
        match value.kind {
            Kind::Bool(flag) => Some(flag),
            _ => self.mismatch(value, "`true` or `false`"),
        }
    }

    /// A whole number within `range`.
    pub(crate) fn int<T>(&mut self, value: &Value, range: RangeInclusive<T>) -> Option<T>
    where
        T: TryFrom<i64> + PartialOrd + std::fmt::Display,
    {
        let number = value.as_i64().and_then(|number| T::try_from(number).ok());
        number.filter(|number| range.contains(number)).or_else(|| {
            let wanted = format!("a whole number from {} to {}", range.start(), range.end());
            self.mismatch(value, &wanted)
        })
    }

    /// A string.
    pub fn text<'v>(&mut self, value: &'v Value) -> Option<&'v str> {
        value.as_str().or_else(|| self.mismatch(value, "a string"))
    }

    /// One of some names, each with its meaning. `what` says what they are, such as "class".
    pub fn choice<T: Copy>(&mut self, value: &Value, what: &str, names: &[(&str, T)]) -> Option<T> {
        let text = self.text(value)?;
        let found = names.iter().find(|(name, _)| *name == text);
        if found.is_none() {
            let known: Vec<&str> = names.iter().map(|(name, _)| *name).collect();
            let error = Diagnostic::error(format!("unknown {what} `{}`", excerpt(text)));
            self.report_unknown(value.at, error, || suggest(text, &known));
        }
        found.map(|&(_, meaning)| meaning)
    }

    /// The items of a list.
    pub fn list<'v>(&mut self, value: &'v Value) -> &'v [Value] {
        (value.as_list().or_else(|| self.mismatch(value, "a list"))).unwrap_or_default()
    }

    /// A list of exactly `N` items.
    pub fn array<'v, const N: usize>(&mut self, value: &'v Value) -> Option<&'v [Value; N]> {
        let Some(items) = value.as_list() else {
            return self.mismatch(value, &format!("a list of {N}"));
        };
        let array = items.try_into().ok();
        if array.is_none() {
            let error = Diagnostic::error(format!("expected {N} items, found {}", items.len()));
            self.report(value.at, error.hint(format!("write a list of {N} here")));
        }
        array
    }

    /// A list of numbers from 0 to 255, such as tile ids, without the faulty ones.
    pub fn bytes(&mut self, value: &Value) -> Vec<u8> {
        let items = self.list(value);
        items
            .iter()
            .filter_map(|item| self.int(item, 0..=u8::MAX))
            .collect()
    }

    /// The entries of a table whose keys are the user's own names.
    pub fn table<'v>(&mut self, value: &'v Value) -> &'v [Entry] {
        (value.as_table().or_else(|| self.mismatch(value, "a table"))).unwrap_or_default()
    }

    /// Checks that `value` is a table and warns of keys other than `known`; read those with
    /// [`Value::get`]. `$schema` and keys that start with `_` or `//` are notes and pass.
    pub fn record<'v>(&mut self, value: &'v Value, known: &[&str]) -> Option<&'v Value> {
        for entry in self.table(value) {
            if !known.contains(&entry.key.as_str()) && !entry.is_note() {
                self.unknown_key(entry, known);
            }
        }
        value.as_table().map(|_| value)
    }

    /// Warns that `entry` is ignored, and suggests which of `known` was meant.
    pub(crate) fn unknown_key(&mut self, entry: &Entry, known: &[&str]) {
        let message = format!("unknown key `{}` is ignored", excerpt(&entry.key));
        let warning = Diagnostic::warning(message);
        self.report_unknown(entry.at, warning, || suggest(&entry.key, known));
    }

    /// The value under a key that `table` must have.
    pub fn required<'v>(&mut self, table: &'v Value, key: &str) -> Option<&'v Value> {
        let value = table.get(key);
        if value.is_none() {
            let error = Diagnostic::error(format!("`{key}` is missing"));
            self.report(table.at, error.hint(format!("add `{key}` to this table")));
        }
        value
    }

    /// A map keyed by numbers within `range`: a table with decimal or `0x` keys, or a list, whose
    /// keys count from 1 as they did in Lua.
    pub(crate) fn numbered<'v, T>(
        &mut self,
        value: &'v Value,
        range: RangeInclusive<T>,
    ) -> Vec<(T, &'v Value)>
    where
        T: TryFrom<i64> + PartialOrd + std::fmt::Display + Clone,
    {
        let keyed: Vec<(Kind, Position, &Value)> = match &value.kind {
            Kind::List(items) => (items.iter().zip(1..))
                .map(|(item, index)| (Kind::Integer(index), item.at, item))
                .collect(),
            _ => (self.table(value).iter())
                .filter(|entry| !entry.is_note())
                .map(|entry| (numeric_key(&entry.key), entry.at, &entry.value))
                .collect(),
        };
        (keyed.into_iter())
            .filter(|(_, _, item)| !matches!(item.kind, Kind::Null))
            .filter_map(|(kind, at, item)| {
                Some((self.int(&Value { kind, at }, range.clone())?, item))
            })
            .collect()
    }
}

impl Entry {
    /// Whether the key is one that people use for remarks in JSON.
    pub(crate) fn is_note(&self) -> bool {
        self.key == "$schema" || self.key.starts_with('_') || self.key.starts_with("//")
    }
}

fn numeric_key(key: &str) -> Kind {
    let digits = key.trim();
    let number = match digits.strip_prefix("0x").or(digits.strip_prefix("0X")) {
        Some(digits) => i64::from_str_radix(digits, 16),
        None => digits.parse(),
    };
    number.map_or_else(|_| Kind::Text(key.to_owned()), Kind::Integer)
}

fn suggest(typed: &str, known: &[&str]) -> String {
    did_you_mean(typed, known.iter().copied())
        .unwrap_or_else(|| format!("expected one of: {}", known.join(", ")))
}
