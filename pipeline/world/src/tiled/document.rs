//! A Tiled file in the shape of its JSON, whichever syntax it was saved in.

use std::path::Path;

use vxcook_model::Diagnostic;

use super::xml;
use crate::data::{self, Value};
use crate::{Files, files};

const MAX_JSON_DEPTH: usize = 128;
const MAX_BYTES: usize = 16 << 20;
/// Every use copies a template, so its size is multiplied.
const MAX_TEMPLATE_BYTES: usize = 16 << 10;

/// Reads a file that must hold a `kind`: a map, a tileset or a template.
pub(super) fn read(files: &dyn Files, path: &Path, kind: &str) -> Result<Value, Diagnostic> {
    let file = files::require(files, path, &format!("the Tiled {kind}"))?;
    parse(&file.bytes, kind).map_err(|error| error.in_file(path))
}

fn parse(bytes: &[u8], kind: &str) -> Result<Value, Diagnostic> {
    let (most, in_words) = match kind {
        "template" => (MAX_TEMPLATE_BYTES, "16 KiB"),
        _ => (MAX_BYTES, "16 MiB"),
    };
    if bytes.len() > most {
        let message = format!("a Tiled {kind} may hold at most {in_words}");
        return Err(Diagnostic::error(message).hint("remove what is not needed, or split it"));
    }
    let source = crate::text::decode(bytes);
    let root = match source.trim_start().chars().next() {
        None => return Err(Diagnostic::error("the file is empty").hint("save it again from Tiled")),
        Some('<') => xml::parse(&source)?,
        Some(_) => data::parse_json(&source, MAX_JSON_DEPTH)?,
    };
    let unlabelled = text(&root, "type").is_empty() && root.get("tilewidth").is_some();
    match text(&root, "type") == kind || unlabelled {
        true => Ok(root),
        false => Err(Diagnostic::error(format!("the file is not a Tiled {kind}"))
            .hint("maps go in maps/, blocksets in blocksets/ and tilesets in tilesets/")),
    }
}

pub(super) fn check_orthogonal(map: &Value) -> Result<(), Diagnostic> {
    match text(map, "orientation") {
        "" | "orthogonal" => Ok(()),
        "staggered" => Err("isometric (staggered)"),
        other => Err(other),
    }
    .map_err(|kind| {
        Diagnostic::error(format!("the map is {kind:.40}"))
            .hint("set Orientation to Orthogonal in Map > Map Properties")
    })
}

pub(super) fn member<'a>(parent: &'a Value, key: &str) -> &'a Value {
    parent.get(key).unwrap_or(Value::NULL)
}

/// A member that is text; empty if it is missing.
pub(super) fn text<'a>(parent: &'a Value, key: &str) -> &'a str {
    member(parent, key).as_str().unwrap_or("")
}

/// A member that is a number, as XML's attributes are too; zero if it is missing.
pub(super) fn number(parent: &Value, key: &str) -> f64 {
    let number = member(parent, key)
        .as_f64()
        .or_else(|| text(parent, key).trim().parse().ok());
    number.filter(|number| number.is_finite()).unwrap_or(0.0)
}

/// A member that is a list; empty if it is missing.
pub(super) fn list<'a>(parent: &'a Value, key: &str) -> &'a [Value] {
    member(parent, key).as_list().unwrap_or_default()
}
