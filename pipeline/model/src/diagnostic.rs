//! What is wrong with the input, where, and what to do about it.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// A finding about the input. It is plain data, so a cached stage can repeat it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Diagnostic {
    /// Whether it stops the cook.
    pub severity: Severity,
    /// The file at fault. A stage knows no files, so the driver fills this in from `map`.
    pub file: Option<PathBuf>,
    /// The map that it is about.
    pub map: Option<String>,
    /// Where in the file or map.
    pub place: Option<Place>,
    /// What is wrong: one sentence in lower case, with no full stop.
    pub message: String,
    /// The remedy.
    pub hint: Option<String>,
}

/// Whether a finding stops the cook.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// No pak is written.
    Error,
    /// The pak is written, but may not be what was meant.
    Warning,
}

/// A place in a file or on a map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Place {
    /// A line and a column in characters, both from 1.
    Text(u32, u32),
    /// A pixel of a picture, from 0.
    Pixel(i32, i32),
    /// An 8 px tile, from 0.
    Tile(i32, i32),
    /// A 16 px cell, from 0.
    Cell(i32, i32),
    /// A 32 px block, from 0.
    Block(i32, i32),
}

impl Diagnostic {
    /// A finding that stops the cook.
    pub fn error(message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            file: None,
            map: None,
            place: None,
            message: message.into(),
            hint: None,
        }
    }

    /// A finding that lets the cook go on.
    pub fn warning(message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Warning,
            ..Self::error(message)
        }
    }

    /// Names the file.
    #[must_use]
    pub fn in_file(mut self, file: impl Into<PathBuf>) -> Self {
        self.file = Some(file.into());
        self
    }

    /// Names the map.
    #[must_use]
    pub fn on_map(mut self, map: impl Into<String>) -> Self {
        self.map = Some(map.into());
        self
    }

    /// Names the place.
    #[must_use]
    pub fn at(mut self, place: Place) -> Self {
        self.place = Some(place);
        self
    }

    /// Gives the remedy.
    #[must_use]
    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }

    /// Whether it stops the cook.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl std::fmt::Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Text(line, column) => write!(f, "line {line}, column {column}"),
            Self::Pixel(x, y) => write!(f, "pixel {x},{y}"),
            Self::Tile(x, y) => write!(f, "tile {x},{y}"),
            Self::Cell(x, y) => write!(f, "cell {x},{y}"),
            Self::Block(x, y) => write!(f, "block {x},{y}"),
        }
    }
}

/// The known name that `typed` is most likely a slip for, as a hint.
pub fn did_you_mean<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let typed = typed.to_lowercase();
    let slips = |name: &str| {
        let name = name.to_lowercase();
        // A first word that the two share, such as `SPRITE_`, says nothing of how alike they are.
        let own = match typed.split_once('_').zip(name.split_once('_')) {
            Some(((first, rest), (other, _))) if first == other => rest,
            _ => &typed,
        };
        let allowed = (own.chars().count() / 3).max(1);
        (name.len().abs_diff(typed.len()) <= allowed)
            .then(|| strsim::osa_distance(&typed, &name))
            .filter(|&distance| distance <= allowed)
    };
    known
        .into_iter()
        .filter_map(|name| Some((slips(name)?, name)))
        .min()
        .map(|(_, name)| format!("did you mean `{name}`?"))
}
