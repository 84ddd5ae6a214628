//! A Tiled file as JSON, whichever syntax it was saved in.

use std::path::Path;
use std::sync::Arc;

use serde_json::Value;
use vxcook_model::{Diagnostic, Place};

use crate::text::Lines;
use crate::{Files, files};

const MAX_BYTES: usize = 16 << 20;
/// Every use copies a template, so its size is multiplied.
const MAX_TEMPLATE_BYTES: usize = 16 << 10;

/// Reads a file that must hold a `kind`: a map, a tileset or a template.
pub(super) fn read(files: &dyn Files, path: &Path, kind: &str) -> Result<Value, Diagnostic> {
    Ok(read_with_source(files, path, kind)?.0)
}

/// The same, with the bytes to find places in.
pub(super) fn read_with_source(
    files: &dyn Files,
    path: &Path,
    kind: &str,
) -> Result<(Value, Source), Diagnostic> {
    let file = files::require(files, path, &format!("the Tiled {kind}"))?;
    let root = parse(&file.bytes, kind).map_err(|error| error.in_file(path))?;
    Ok((root, Source(file.bytes)))
}

/// A file's bytes. The parsers keep no positions, so a place is searched for when it is needed.
#[derive(Clone, Debug)]
pub(crate) struct Source(Arc<[u8]>);

impl Source {
    /// Where the property `name` stands, if only one has that name.
    pub fn place_of(&self, name: &str) -> Option<Place> {
        let text = crate::text::decode(&self.0).ok()?;
        let quoted = format!("\"{name}\"");
        let mut found = text.match_indices(&quoted).map(|(at, _)| at).filter(|&at| {
            let before = text[..at].trim_end_matches([' ', ':', '=', '"']);
            before.ends_with("name")
        });
        let at = found.next().filter(|_| found.next().is_none())?;
        Some(Lines::new(&text).place(at))
    }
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
    } else if source.trim_start().starts_with("```") {
        "remove the lines of ``` that came with the pasted text"
    } else if message.contains("recursion limit") {
        "lists and objects may nest 128 deep; use fewer groups within groups"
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
