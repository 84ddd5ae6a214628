//! Why a line cannot be assembled.

use super::limits::{MAX_DEPTH, MAX_LINE_BYTES};

pub(super) type Result<T> = std::result::Result<T, Problem>;

/// A fault that has no place yet.
#[derive(Debug)]
pub(super) enum Problem {
    New(Weight, Box<[String; 2]>),
    /// The line uses a symbol whose definition has this fault.
    Known(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Weight {
    /// `rgbasm` may know better, as it does of addresses. Only a reader of the line is told.
    Quiet,
    /// `rgbasm` would refuse the line.
    Loud,
    /// Nothing after it can be trusted.
    Fatal,
}

impl Problem {
    pub fn new(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self::New(Weight::Loud, Box::new([message.into(), hint.into()]))
    }

    pub fn weighing(self, weight: Weight) -> Self {
        match self {
            Self::New(_, words) => Self::New(weight, words),
            known => known,
        }
    }

    pub fn fatal(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self::new(message, hint).weighing(Weight::Fatal)
    }

    pub fn is_fatal(&self) -> bool {
        matches!(self, Self::New(Weight::Fatal, _))
    }

    pub fn expected(wanted: &str, found: &str) -> Self {
        let found = match found.trim() {
            "" => "the end of the line".to_owned(),
            text => format!("`{}`", shortened(text)),
        };
        Self::new(
            format!("expected {wanted}, found {found}"),
            "compare the line with others of its kind",
        )
    }

    pub fn too_deep() -> Self {
        Self::fatal(
            format!("this nests more than {MAX_DEPTH} deep"),
            "look for a macro, an `EQUS` or an `INCLUDE` that names itself",
        )
    }

    pub fn too_long() -> Self {
        Self::fatal(
            format!(
                "this expands to a line of over {} KiB",
                MAX_LINE_BYTES >> 10
            ),
            "split it, or look for text that is doubled again and again",
        )
    }
}

/// As much of the user's text as a message should quote.
pub(super) fn shortened(text: &str) -> String {
    const MAX_CHARS: usize = 60;
    let mut letters = text.chars();
    let mut short: String = letters.by_ref().take(MAX_CHARS).collect();
    short.extend(letters.next().map(|_| '…'));
    short.replace(char::is_control, " ")
}
