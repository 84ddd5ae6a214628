//! Released items that the project itself no longer uses.

use std::io;
use std::path::Path;

#[deprecated = "renamed to `MapRecord`"]
pub use crate::datasets::MapRecord as Map;

/// Replaces a file unless it is equal. No reader sees half of it, and no link is followed.
///
/// # Errors
/// If its folder cannot be written to.
pub fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    vxcook_output::replace_if_different(path, bytes)
}
