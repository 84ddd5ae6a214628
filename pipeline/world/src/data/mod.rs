//! Reads data files written in Lua or JSON.
//!
//! [`parse`] turns either form into a [`Value`] that knows its line and column, and a [`Reader`]
//! takes typed values out of it while collecting diagnostics. No code is ever run: a Lua file may
//! hold `local` constants and one `return`, made of literals.
//!
//! ```
//! use vxcook_world::data::Reader;
//!
//! let mut reader = Reader::new("lamp.lua");
//! let root = reader.parse(b"return { hieght = 12 }").unwrap();
//! reader.record(&root, &["height"]);
//! assert_eq!(reader.finish()[0].hint.as_deref(), Some("did you mean `height`?"));
//! ```

mod cursor;
mod json;
mod lua;
mod reader;
#[cfg(test)]
mod tests;
mod value;

use std::path::Path;

use vxcook_model::Diagnostic;

use crate::text::decode_leniently;
use cursor::Cursor;
pub use reader::Reader;
pub(crate) use value::excerpt;
pub use value::{Entry, Kind, Position, Value};

/// The largest file that is read.
pub(crate) const MAX_BYTES: usize = 64 << 20;
/// How deeply tables and lists may nest.
pub(crate) const MAX_DEPTH: usize = 64;
/// How many values a file may hold, counting each use of a Lua local in full.
pub(crate) const MAX_VALUES: usize = 4_000_000;

/// A parsed file.
#[derive(Clone, Debug)]
pub struct Document {
    /// The file's value.
    pub root: Value,
    /// One warning for each key that a table repeats. The last value counts, as in Lua.
    pub warnings: Vec<Diagnostic>,
}

/// Parses `bytes` as Lua or JSON, whichever they are. `file` is only named in diagnostics.
///
/// # Errors
/// The first syntax error, or the limit that the file exceeds.
pub fn parse(file: &Path, bytes: &[u8]) -> Result<Document, Diagnostic> {
    let mut document = parse_bytes(bytes).map_err(|error| error.in_file(file))?;
    for warning in &mut document.warnings {
        warning.file = Some(file.to_owned());
    }
    Ok(document)
}

fn parse_bytes(bytes: &[u8]) -> Result<Document, Diagnostic> {
    if bytes.len() > MAX_BYTES {
        let message = format!("the file is larger than {} MiB", MAX_BYTES >> 20);
        return Err(Diagnostic::error(message).hint("check that this is the file you meant"));
    }
    let text = decode_leniently(bytes);
    let start = text.trim_start();
    if start.is_empty() {
        return Err(Diagnostic::error("the file is empty")
            .hint("write `{}` in JSON, or `return {}` in Lua"));
    }
    let mut cursor = Cursor::new(&text);
    let root = if ["--", "return", "local"]
        .iter()
        .any(|word| start.starts_with(word))
    {
        lua::parse(&mut cursor)
    } else {
        json::parse(&mut cursor)
    };
    Ok(Document {
        root: root.map_err(|error| *error)?,
        warnings: cursor.warnings,
    })
}
