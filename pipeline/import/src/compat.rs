//! Released items that the project itself no longer uses.

use std::io;
use std::path::Path;

use crate::origin::Origin;
use crate::symbols::Symbols;
use crate::{Error, Manifest, Rom, fit};

#[deprecated = "renamed to `MapRecord`"]
pub use crate::datasets::MapRecord as Map;

impl Manifest<'_> {
    /// Makes a stock manifest describe a ROM rebuilt from the disassembly.
    ///
    /// Fails if the symbols are of another build. A dataset whose label is missing is then left out
    /// of an import.
    pub fn rebase(&mut self, rom: &Rom, sym_file: &[u8]) -> Result<(), Error> {
        if !self.describes(rom) {
            *self = fit::fit(rom, &Symbols::parse(sym_file)?, self, Origin::Symbols)?.0;
        }
        Ok(())
    }
}

/// Replaces a file unless it is equal. No reader sees half of it, and no link is followed.
///
/// # Errors
/// If its folder cannot be written to.
pub fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    vxcook_output::replace_if_different(path, bytes)
}
