//! As much of RGBDS's syntax as the tree's data files use.

use std::ops::RangeInclusive;
use std::path::{Component, Path, PathBuf};

use vxcook_model::{Diagnostic, Place, did_you_mean};

use crate::data::excerpt;
use crate::text::decode;

const CONFLICT_MARKERS: [&str; 3] = ["<<<<<<<", "=======", ">>>>>>>"];
/// What may stand in any file.
const DIRECTIVES: [&str; 9] = [
    "DB",
    "ASSERT",
    "STATIC_ASSERT",
    "DEF",
    "REDEF",
    "EXPORT",
    "PURGE",
    "SECTION",
    "const_def",
];

/// An assembly file.
pub(super) struct Source {
    pub path: PathBuf,
    /// Without its comments. It ends early if one is never closed.
    text: String,
    is_cut_short: bool,
}

/// A directive or a macro's use.
pub(super) struct Statement<'a> {
    pub file: &'a Path,
    line: u32,
    /// The labels on and directly above it.
    pub labels: Vec<&'a str>,
    pub name: &'a str,
    pub arguments: Vec<&'a str>,
}

impl Source {
    pub fn new(path: PathBuf, bytes: &[u8]) -> Self {
        let (text, is_cut_short) = without_comments(&decode(bytes));
        Self {
            path,
            text,
            is_cut_short,
        }
    }

    /// Everything that a release build assembles, outside macro definitions.
    pub fn statements(&self) -> Result<Vec<Statement<'_>>, Diagnostic> {
        if self.is_cut_short {
            let line = self.text.split('\n').count() as u32;
            let error =
                Statement::parse(&self.path, line, "").error("this comment is never closed");
            return Err(error.hint("end it with `*/`"));
        }
        let mut statements = Vec::new();
        let mut labels = Vec::new();
        let mut in_macro = false;
        // Whether each open `IF` is on a branch that is taken.
        let mut branches: Vec<bool> = Vec::new();
        for (line, text) in (1..).zip(self.text.lines()) {
            let mut statement = Statement::parse(&self.path, line, text);
            if CONFLICT_MARKERS
                .iter()
                .any(|marker| text.starts_with(marker))
            {
                return Err(statement
                    .error("this is the marker of a merge conflict")
                    .hint("finish the merge"));
            } else if in_macro || statement.is("MACRO") {
                in_macro = !statement.is("ENDM");
            } else if statement.is("IF") {
                branches.push(statement.condition()?);
            } else if statement.is("ELSE") || statement.is("ENDC") {
                let taken = branches
                    .pop()
                    .ok_or_else(|| statement.error("this has no `IF`").hint("remove it"))?;
                branches.extend(statement.is("ELSE").then_some(!taken));
            } else if ["ELIF", "REPT", "FOR"]
                .iter()
                .any(|name| statement.is(name))
            {
                return Err(statement
                    .error(format!("`{}` is not understood here", statement.name))
                    .hint("write the lines out"));
            } else if !branches.contains(&false) {
                labels.append(&mut statement.labels);
                if !statement.name.is_empty() {
                    statements.push(Statement {
                        labels: std::mem::take(&mut labels),
                        ..statement
                    });
                }
            }
        }
        Ok(statements)
    }
}

impl<'a> Statement<'a> {
    fn parse(file: &'a Path, line: u32, text: &'a str) -> Self {
        let mut code = text.trim();
        let mut labels = Vec::new();
        if let Some((label, rest)) = code.split_once(':').filter(|(label, _)| is_name(label)) {
            labels.push(label);
            code = rest.trim_start_matches(':').trim();
        }
        let (name, rest) = code.split_once(char::is_whitespace).unwrap_or((code, ""));
        Self {
            file,
            line,
            labels,
            name,
            arguments: rest.split_terminator(',').map(str::trim).collect(),
        }
    }

    /// Keywords may be written in either case.
    pub fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        self.locate(Diagnostic::error(message))
    }

    pub fn warning(&self, message: impl Into<String>) -> Diagnostic {
        self.locate(Diagnostic::warning(message))
    }

    fn locate(&self, finding: Diagnostic) -> Diagnostic {
        finding.in_file(self.file).at(Place::Text(self.line, 1))
    }

    /// For a statement that is none of `known`: an error if it looks like a slip for one of them,
    /// and otherwise a warning, since a hack may have macros of its own.
    pub fn check_name(&self, known: &[&str]) -> Option<Diagnostic> {
        if known.contains(&self.name) || DIRECTIVES.iter().any(|name| self.is(name)) {
            return None;
        }
        let message = format!("unknown macro `{}`", excerpt(self.name));
        Some(match did_you_mean(self.name, known.iter().copied()) {
            Some(slip) => self.error(message).hint(slip),
            None => self
                .warning(message)
                .hint("the line is skipped; if it adds to the map, write out what it stands for"),
        })
    }

    fn condition(&self) -> Result<bool, Diagnostic> {
        match self.arguments[..] {
            ["DEF(_DEBUG)" | "0"] => Ok(false),
            ["!DEF(_DEBUG)" | "1"] => Ok(true),
            _ => Err(self
                .error("this condition cannot be evaluated")
                .hint("only `DEF(_DEBUG)` is understood; keep the branch that you want")),
        }
    }

    fn argument(&self, index: usize) -> Result<&'a str, Diagnostic> {
        self.arguments.get(index).copied().ok_or_else(|| {
            self.error(format!("`{}` has too few arguments", excerpt(self.name)))
                .hint("compare it with the same macro in a stock file")
        })
    }

    fn mismatch(&self, index: usize, wanted: &str) -> Diagnostic {
        self.error(format!(
            "expected {wanted}, found `{}`",
            excerpt(self.arguments[index])
        ))
        .hint(format!("write {wanted} as argument {}", index + 1))
    }

    pub fn word(&self, index: usize) -> Result<&'a str, Diagnostic> {
        Some(self.argument(index)?)
            .filter(|word| is_name(word))
            .ok_or_else(|| self.mismatch(index, "a name"))
    }

    pub fn number<T: TryFrom<i32>>(
        &self,
        index: usize,
        range: RangeInclusive<i32>,
    ) -> Result<T, Diagnostic> {
        let number = sum(self.argument(index)?)
            .filter(|number| range.contains(number))
            .and_then(|number| number.try_into().ok());
        number.ok_or_else(|| {
            self.mismatch(
                index,
                &format!("a number from {} to {}", range.start(), range.end()),
            )
        })
    }

    /// A tile id, or -1 for none.
    pub fn tile(&self, index: usize) -> Result<Option<u8>, Diagnostic> {
        Ok(u8::try_from(self.number::<i32>(index, -1..=255)?)
            .ok()
            .filter(|&tile| tile != u8::MAX))
    }

    /// A quoted path that stays inside the tree.
    pub fn path(&self) -> Result<&'a Path, Diagnostic> {
        let path = self
            .argument(0)?
            .strip_prefix('"')
            .and_then(|rest| rest.strip_suffix('"'))
            .map(Path::new);
        path.filter(|path| {
            self.arguments.len() == 1
                && path
                    .components()
                    .all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
        })
        .ok_or_else(|| self.mismatch(0, "one quoted path inside the tree"))
    }
}

/// Drops `;` and `/* */` comments, keeps every line break, and says whether a comment is left open.
fn without_comments(text: &str) -> (String, bool) {
    let mut code = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(at) = rest.find([';', '/', '"']) {
        code += &rest[..at];
        rest = &rest[at..];
        let (len, is_code) = match rest.as_bytes() {
            [b';', ..] => (rest.find('\n').unwrap_or(rest.len()), false),
            [b'/', b'*', ..] => match rest[2..].find("*/") {
                Some(end) => (end + 4, false),
                None => return (code, true),
            },
            [b'"', ..] => (string_len(rest), true),
            _ => (1, true),
        };
        code.extend(
            rest[..len]
                .chars()
                .filter(|&letter| is_code || letter == '\n'),
        );
        rest = &rest[len..];
    }
    (code + rest, false)
}

/// The length of the string that `text` starts with. The end of its line closes it too.
fn string_len(text: &str) -> usize {
    let mut is_escaped = false;
    let end = text[1..].find(|letter| {
        let ends = letter == '\n' || (letter == '"' && !is_escaped);
        is_escaped = letter == '\\' && !is_escaped;
        ends
    });
    end.map_or(text.len(), |end| end + 2)
}

fn is_name(text: &str) -> bool {
    (1..=200).contains(&text.len())
        && text
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// Numbers joined by `+` and `-`, as people write when they shift events.
fn sum(text: &str) -> Option<i32> {
    let (mut total, mut sign) = (0i32, 1);
    for (index, term) in text.split_inclusive(['+', '-']).enumerate() {
        let digits = term.trim_end_matches(['+', '-']).trim();
        if index > 0 || !digits.is_empty() {
            total = total.checked_add(sign * literal(digits)?)?;
        }
        sign = if term.ends_with('-') { -1 } else { 1 };
    }
    (!text.is_empty() && !text.ends_with(['+', '-'])).then_some(total)
}

fn literal(text: &str) -> Option<i32> {
    let prefixed = [("$", 16), ("0x", 16), ("%", 2)]
        .into_iter()
        .find_map(|(prefix, radix)| Some((text.strip_prefix(prefix)?, radix)));
    let (digits, radix) = prefixed.unwrap_or((text, 10));
    i32::from_str_radix(digits, radix).ok()
}
