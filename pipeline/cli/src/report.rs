//! Diagnostics on the terminal.

use vxcook_model::Diagnostic;

/// An error that has been shown already, so only the exit status is left to give.
#[derive(Debug)]
pub struct Reported;

impl std::fmt::Display for Reported {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("see the errors above")
    }
}

impl std::error::Error for Reported {}

/// Shows diagnostics, and fails if any is an error.
pub fn report(diagnostics: &[Diagnostic]) -> Result<(), Reported> {
    for diagnostic in diagnostics {
        eprintln!("{diagnostic:?}");
    }
    match diagnostics.iter().any(Diagnostic::is_error) {
        true => Err(Reported),
        false => Ok(()),
    }
}
