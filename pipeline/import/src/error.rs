//! Why a cartridge could not be imported.

use std::fmt::Display;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a cartridge could not be imported. The caller knows the files, so it adds their names.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    /// The input at fault.
    pub subject: Subject,
    /// The line and column in that input, from 1, if it is text.
    pub position: Option<(u32, u32)>,
    /// What is wrong.
    pub message: String,
    /// The remedy.
    pub hint: Option<String>,
}

/// One of an import's inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    /// The ROM, or the archive around it.
    Rom,
    /// An IPS, BPS or UPS patch.
    Patch,
    /// The manifest.
    Manifest,
    /// The `.sym` file.
    Symbols,
}

impl Error {
    #[cold]
    pub(crate) fn new(subject: Subject, message: impl Into<String>) -> Self {
        Self {
            subject,
            position: None,
            message: message.into(),
            hint: None,
        }
    }

    pub(crate) fn rom(message: impl Into<String>) -> Self {
        Self::new(Subject::Rom, message)
    }

    /// Past the SHA-1 gate the ROM is the intended one, so whatever fails is the manifest's fault.
    pub(crate) fn manifest(message: impl Into<String>) -> Self {
        Self::new(Subject::Manifest, message)
    }

    pub(crate) fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }

    /// Names what was being read.
    pub(crate) fn within(mut self, what: impl Display) -> Self {
        self.message = format!("{what}: {}", self.message);
        self
    }
}

/// Fails with a message about the manifest unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            return Err($crate::Error::manifest(format!($($message)+)));
        }
    };
}
pub(crate) use ensure;
