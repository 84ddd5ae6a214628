//! Reads RGBDS assembly, in the syntax of any version since 0.3, into the data that it stands for.
//!
//! Macros, conditions and loops are expanded and expressions worked out, as `rgbasm` would. Nothing
//! is encoded or placed: an address stays a label, a string stays text, an instruction is only
//! noted, and the file of an `INCBIN` is not opened. A number remembers the constant that it was
//! written as.
//!
//! A line that cannot be assembled leaves a [`Kind::Fault`] in place of its data. It becomes an
//! error only for whoever reads that far, so a slip in code that nothing here shows stops nothing.

mod charmap;
mod cursor;
mod directives;
mod expansion;
mod expression;
mod flow;
mod functions;
mod keyword;
mod limits;
mod problem;
mod program;
mod source;
mod state;
mod symbols;
#[cfg(test)]
mod tests;
mod tokens;

use std::path::Path;

use vxcook_model::Diagnostic;

pub(crate) use cursor::Cursor;
pub(crate) use program::{Binary, Constant, Datum, Kind, Position, Program};
pub(crate) use symbols::{Name, Value};

use crate::Files;

/// What a build passes to `rgbasm`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Build {
    /// `-D`: names and their text.
    pub defines: Vec<(String, String)>,
    /// `-Q`: the fractional bits of a fixed-point number.
    pub precision: Option<u8>,
    /// The files of `-P` and then those that are assembled, by their paths in the tree.
    pub files: Vec<String>,
}

/// Assembles a build's files, which all see one another's symbols.
///
/// The error is a fault after which the rest cannot be trusted, such as a block that is never closed.
pub(crate) fn assemble(
    files: &dyn Files,
    root: &Path,
    build: &Build,
) -> Result<Program, Diagnostic> {
    let mut state = state::Assembler::new(files, root, build.precision);
    for (name, text) in &build.defines {
        state.define_text(name, text);
    }
    for path in &build.files {
        state.unit(path)?;
    }
    Ok(state.link())
}
