//! Gathers what is wrong with one file.

use std::path::{Path, PathBuf};

use vxcook_model::{Diagnostic, Place, did_you_mean};

/// One damaged file must not bury the findings about all the others.
const MAX_FINDINGS: usize = 50;
/// A suggestion compares a name with every known one, so only this many findings get one.
pub(crate) const MAX_SUGGESTIONS: usize = 100;
/// The hint for an unknown name after that.
pub(crate) const NO_SUGGESTION: &str = "correct the name";

/// The findings about one file.
#[derive(Debug)]
pub(crate) struct Report {
    file: PathBuf,
    findings: Vec<Diagnostic>,
    errors: usize,
    left_out: usize,
}

/// What a reader made of its input. Without a value, one of the diagnostics is an error.
#[derive(Debug)]
pub(crate) struct Outcome<T> {
    pub value: Option<T>,
    pub diagnostics: Vec<Diagnostic>,
}

impl Report {
    pub fn new(file: &Path) -> Self {
        Self {
            file: file.to_owned(),
            findings: Vec::new(),
            errors: 0,
            left_out: 0,
        }
    }

    /// Runs a reader on `file`. A reader returns the error that stops it and reports the rest.
    pub fn run<T>(
        file: &Path,
        read: impl FnOnce(&mut Self) -> Result<T, Diagnostic>,
    ) -> Outcome<T> {
        let mut report = Self::new(file);
        let result = read(&mut report);
        let value = report.ok(result);
        Outcome {
            value,
            diagnostics: report.finish(),
        }
    }

    /// Notes a finding, against this file unless it names another.
    pub fn add(&mut self, mut finding: Diagnostic) {
        self.errors += usize::from(finding.is_error());
        if self.is_full() {
            self.left_out += 1;
            return;
        }
        finding.file.get_or_insert_with(|| self.file.clone());
        self.findings.push(finding);
    }

    /// Notes [`Mention::unknown`], whose suggestion is made only if it will be shown.
    pub fn unknown<'a>(
        &mut self,
        mention: &Mention,
        kind: &str,
        known: impl IntoIterator<Item = &'a String>,
    ) {
        let is_shown = !self.is_full();
        self.add(mention.unknown(kind, known.into_iter().take_while(|_| is_shown)));
    }

    /// Notes the error, if there is one.
    pub fn ok<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|error| self.add(error)).ok()
    }

    /// Whether further findings are only counted.
    pub fn is_full(&self) -> bool {
        self.findings.len() == MAX_FINDINGS
    }

    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    pub fn finish(mut self) -> Vec<Diagnostic> {
        if self.left_out > 0 {
            let message = format!("{} more findings in this file are not shown", self.left_out);
            let summary = match self.has_errors() {
                true => Diagnostic::error(message),
                false => Diagnostic::warning(message),
            };
            self.findings.push(summary.in_file(self.file));
        }
        self.findings
    }
}

/// A name that was typed somewhere, and can only be checked once everything is read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Mention {
    pub name: String,
    pub place: Place,
}

impl Mention {
    /// The same name as a constant.
    pub fn constant(self) -> Self {
        Self {
            name: crate::names::constant(&self.name),
            ..self
        }
    }

    /// The error for a name that is none of the `known` things of its `kind`.
    pub fn unknown<'a>(
        &self,
        kind: &str,
        known: impl IntoIterator<Item = &'a String>,
    ) -> Diagnostic {
        let hint = suggest(&self.name, known.into_iter().map(String::as_str));
        Diagnostic::error(format!("unknown {kind} `{}`", self.name))
            .at(self.place)
            .hint(hint)
    }
}

/// As [`suggest`], unless so much has been `found` already that nobody would read it.
pub(crate) fn hint_for<'a>(
    typed: &str,
    known: impl IntoIterator<Item = &'a String>,
    found: usize,
) -> String {
    match found < MAX_SUGGESTIONS {
        true => suggest(typed, known.into_iter().map(String::as_str)),
        false => NO_SUGGESTION.to_owned(),
    }
}

/// A hint for a name that is none of `known`: the likely slip, else the choices.
pub(crate) fn suggest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const MAX_LISTED: usize = 12;
    let mut known: Vec<&str> = known.into_iter().collect();
    if known.len() > MAX_LISTED {
        // `SPRITE_BOY` is more likely to mean `SPRITE_LITTLE_BOY` than the first in the alphabet.
        let word = typed.rsplit('_').next().unwrap_or(typed);
        known.sort_by_key(|name| !name.split('_').any(|it| it.eq_ignore_ascii_case(word)));
    }
    did_you_mean(typed, known.iter().copied()).unwrap_or_else(|| match known.len() {
        0 => "the project defines none".to_owned(),
        1..=MAX_LISTED => format!("expected one of: {}", known.join(", ")),
        count => format!(
            "there are {count}, such as {}",
            known[..MAX_LISTED].join(", ")
        ),
    })
}
