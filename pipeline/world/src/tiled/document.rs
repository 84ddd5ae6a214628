//! A Tiled file as JSON, whichever syntax it was saved in.

use std::path::Path;

use serde_json::Value;
use vxcook_model::{Diagnostic, Place};

use crate::{Files, files};

const MAX_BYTES: usize = 16 << 20;

/// Reads a file that must hold a `kind`: a map, a tileset or a template.
pub(super) fn read(files: &dyn Files, path: &Path, kind: &str) -> Result<Value, Diagnostic> {
    let file = files::require(files, path, &format!("the Tiled {kind}"))?;
    parse(&file.bytes, kind).map_err(|error| error.in_file(path))
}

fn parse(bytes: &[u8], kind: &str) -> Result<Value, Diagnostic> {
    if bytes.len() > MAX_BYTES {
        return Err(Diagnostic::error(format!(
            "a Tiled file may hold at most {} MiB",
            MAX_BYTES >> 20
        )));
    }
    let source = crate::text::decode(bytes)?;
    let root = match source.trim_start().chars().next() {
        None => return Err(Diagnostic::error("the file is empty").hint("save it again from Tiled")),
        Some('<') => super::xml::to_json(&source)?,
        Some(_) => serde_json::from_str(&source).map_err(|error| syntax_error(&source, &error))?,
    };
    let unlabelled = text(&root, "type").is_empty() && root.get("tilewidth").is_some();
    match text(&root, "type") == kind || unlabelled {
        true => Ok(root),
        false => Err(Diagnostic::error(format!("the file is not a Tiled {kind}"))
            .hint("maps go in maps/, blocksets in blocksets/ and tilesets in tilesets/")),
    }
}

fn syntax_error(source: &str, error: &serde_json::Error) -> Diagnostic {
    let message = error.to_string();
    let message = message.split(" at line ").next().unwrap_or(&message);
    let hint = if source.contains("\n<<<<<<<") {
        "resolve the merge conflict in it"
    } else if error.is_eof() {
        "the file is cut short; save it again from Tiled"
    } else {
        "repair it here, or save it again from Tiled"
    };
    Diagnostic::error(format!("not valid JSON: {message}"))
        .at(Place::Text(
            error.line() as u32,
            error.column().max(1) as u32,
        ))
        .hint(hint)
}

/// A member that is text; empty if it is missing.
pub(super) fn text<'a>(parent: &'a Value, key: &str) -> &'a str {
    parent[key].as_str().unwrap_or("")
}

/// A member that is a number, as XML's attributes are too; zero if it is missing.
pub(super) fn number(parent: &Value, key: &str) -> f64 {
    let number = parent[key]
        .as_f64()
        .or_else(|| text(parent, key).trim().parse().ok());
    number.filter(|number| number.is_finite()).unwrap_or(0.0)
}

/// A member that is a list; empty if it is missing.
pub(super) fn list<'a>(parent: &'a Value, key: &str) -> &'a [Value] {
    parent[key].as_array().map_or(&[], Vec::as_slice)
}
