//! A whole file of Lua or JSON.

use std::path::Path;

use vxcook_model::Diagnostic;

use super::cursor::Cursor;
use super::value::Value;
use super::{json, lua};
use crate::text::decode;

/// How deeply tables and lists may nest.
const MAX_DEPTH: usize = 64;
/// The largest file that is read.
pub(super) const MAX_BYTES: usize = 64 << 20;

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
    let text = decode(bytes);
    let start = text.trim_start();
    if start.is_empty() {
        return Err(Diagnostic::error("the file is empty")
            .hint("write `{}` in JSON, or `return {}` in Lua"));
    }
    let mut cursor = Cursor::new(&text, MAX_DEPTH);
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

/// Parses JSON that another program saved, and that may nest `max_depth` deep.
pub(crate) fn parse_json(text: &str, max_depth: usize) -> Result<Value, Diagnostic> {
    json::parse(&mut Cursor::new(text, max_depth)).map_err(|error| *error)
}
