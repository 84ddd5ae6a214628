//! How a manifest came to describe its ROM, which decides what a fault costs and who is to blame.

use crate::Subject;
use crate::error::Error;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Origin {
    /// It was written for this very ROM, so any fault is an error.
    #[default]
    Written,
    /// It was fitted to the `.sym` file of a build.
    Symbols,
    /// It was fitted to a patched ROM by following its pointers.
    Patch,
}

impl Origin {
    /// The error for a label that has no address.
    pub fn missing(self, label: &str) -> Error {
        let error = Error::manifest(format!("there is no symbol `{label}`"));
        match self {
            Self::Written => error.hint("add its bank and address to the manifest's `symbols`"),
            Self::Symbols => error.hint(format!(
                "if the hack has it under another name, add a line `BANK:ADDRESS {label}` to the .sym file"
            )),
            Self::Patch => Error::manifest(format!("`{label}` has moved or gone, and cannot be found")),
        }
    }

    /// A fault that the cook goes on with, as a warning that says what it costs.
    pub fn loss(self, fault: Error, cost: &str) -> Error {
        let hint = match self {
            Self::Patch => "the hack's source tree, or its .sym file, tells more than a patch can",
            _ => "the hack has changed how this is stored; its source tree may still be readable",
        };
        Error {
            subject: self.blame(fault.subject),
            message: format!("{}, so {cost}", fault.message),
            hint: fault.hint.or(Some(hint.into())),
            position: None,
        }
    }

    /// A fault that leaves nothing to cook.
    pub fn refusal(self, fault: Error) -> Error {
        let (what, hint) = match self {
            Self::Written => return fault,
            Self::Symbols => (
                "cannot fit the manifest to this build",
                "use the .sym file built with this very ROM; if it is, name the hack's source tree instead",
            ),
            Self::Patch => (
                "cannot follow the patched ROM's tables",
                "check that the patch is meant for this game; if it is, name the hack's source tree, or its .sym file",
            ),
        };
        Error::new(self.blame(fault.subject), format!("{what}: {fault}")).hint(hint)
    }

    fn blame(self, subject: Subject) -> Subject {
        match (self, subject) {
            (Self::Symbols, Subject::Manifest) => Subject::Symbols,
            (Self::Patch, _) => Subject::Patch,
            _ => subject,
        }
    }
}
