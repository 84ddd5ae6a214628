//! What is wrong with a request, and what to do about it.

use vxcook_model::Diagnostic;

/// What is wrong with a request, a share code or a generator, and what to do about it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}; {hint}")]
#[non_exhaustive]
pub struct Error {
    /// What is wrong.
    pub message: String,
    /// The remedy.
    pub hint: String,
}

impl Error {
    /// A problem and its remedy, each in lower case and with no full stop.
    pub fn new(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            hint: hint.into(),
        }
    }
}

impl From<Error> for Diagnostic {
    fn from(error: Error) -> Self {
        Self::error(error.message).hint(error.hint)
    }
}
