//! A source tree while it is read, and what comes of it.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use serde_json::Value;
use vxcook_model::{Diagnostic, Origins, Rgb, Severity, TilesetColors, World};

use crate::Files;
use crate::assembly::{Binary, Cursor, Kind, Program};

/// A cartridge's world with a tree laid over it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Overlay {
    pub world: World,
    /// Of the parts that the tree defines.
    pub origins: Origins,
    /// By map id, the colours of its roofs, if the tree has such a table.
    pub roofs: BTreeMap<String, [Rgb; 2]>,
    /// By tileset id, the colours of its tiles, if the tree has such tables. None has a roof group.
    pub tileset_colors: BTreeMap<String, TilesetColors>,
    /// The maps that are left out of the world, each with its error. Several may share one.
    pub broken: BTreeMap<String, Diagnostic>,
    pub warnings: Vec<Diagnostic>,
    /// By map id, where its blocks are.
    pub(super) layouts: BTreeMap<String, Arc<[Part]>>,
}

/// A stretch of bytes after a label.
#[derive(Clone, Debug)]
pub(super) enum Part {
    Byte(u8),
    /// With the error to give if it cannot be read, which lacks only the cause.
    File(Binary, Box<Diagnostic>),
}

pub(super) struct Tree<'a> {
    pub files: &'a dyn Files,
    pub root: &'a Path,
    pub program: &'a Program,
    pub stock: &'a World,
    pub overlay: Overlay,
}

impl<'a> Tree<'a> {
    pub fn new(
        files: &'a dyn Files,
        root: &'a Path,
        program: &'a Program,
        stock: &'a World,
    ) -> Self {
        let overlay = Overlay {
            world: stock.clone(),
            ..Overlay::default()
        };
        Self {
            files,
            root,
            program,
            stock,
            overlay,
        }
    }

    /// A table that nothing can be shown without. Trees keep it in a file with `file_name`.
    pub fn required(&self, label: &str, file_name: &str) -> Result<Cursor<'a>, Diagnostic> {
        self.program.table(&[label]).ok_or_else(|| {
            let usual = self
                .program
                .paths()
                .iter()
                .find(|path| path.ends_with(file_name));
            // A file that the tree includes and lacks is the likeliest cause.
            let lost = self
                .program
                .faults()
                .find(|fault| fault.message.contains(file_name));
            lost.cloned().unwrap_or_else(|| {
                Diagnostic::error(format!("the table `{label}` is missing"))
                    .in_file(usual.map_or(self.root, |path| path))
                    .hint("restore it from version control, or give it that label again")
            })
        })
    }

    /// Reads a table that the cartridge can stand in for. A stock tree has it under the first label.
    pub fn optional<T>(
        &mut self,
        labels: &[&str],
        read: impl FnOnce(&mut Self, Cursor<'a>) -> Result<T, Diagnostic>,
    ) -> Option<T> {
        let problem = match self.program.table(labels).map(|table| read(self, table)) {
            Some(Ok(value)) => return Some(value),
            Some(Err(error)) => error,
            None => Diagnostic::warning(format!(
                "the table `{}` is missing, so the cartridge's is used",
                labels[0]
            ))
            .in_file(self.root)
            .hint("if it was renamed, put that label beside its new one"),
        };
        self.warn(problem);
        None
    }

    pub fn warn(&mut self, finding: Diagnostic) {
        self.overlay.warnings.push(Diagnostic {
            severity: Severity::Warning,
            ..finding
        });
    }

    /// One of the guest's tables, which is an object.
    pub fn table(&self, name: &str) -> Value {
        let text = self.stock.game.tables.get(name);
        let table = text.and_then(|text| serde_json::from_str(text).ok());
        Value::Object(table.unwrap_or_default())
    }

    /// A table that ends up equal keeps its text, and so the pak keeps its bytes.
    pub fn store(&mut self, name: &str, table: &Value) {
        if *table != self.table(name) {
            let tables = &mut Arc::make_mut(&mut self.overlay.world.game).tables;
            tables.insert(name.to_owned(), table.to_string().into());
        }
    }

    pub fn finish(mut self) -> Overlay {
        /// A tree for a dialect that is not known here would otherwise bury all else.
        const MAX_FAULTS: usize = 10;
        let program = self.program;
        for fault in program.faults().take(MAX_FAULTS) {
            self.warn(fault.clone());
        }
        let Overlay {
            warnings, broken, ..
        } = &mut self.overlay;
        let is_same = |a: &Diagnostic, b: &Diagnostic| {
            (&a.file, a.place, &a.message) == (&b.file, b.place, &b.message)
        };
        warnings.retain(|warning| !broken.values().any(|error| is_same(error, warning)));
        warnings.sort();
        warnings.dedup();
        self.overlay
    }
}

/// The bytes between a label and the next that has some of its own.
pub(super) fn parts(place: Cursor) -> Result<Vec<Part>, Diagnostic> {
    let mut place = place.bounded();
    let mut parts = Vec::new();
    while let Some(part) = next_part(&mut place)? {
        parts.push(part);
    }
    Ok(parts)
}

pub(super) fn next_part(place: &mut Cursor) -> Result<Option<Part>, Diagnostic> {
    if let Some(datum) = place.next_datum()? {
        return Ok(Some(Part::Byte(place.number_of(datum, "number")? as u8)));
    }
    Ok(match place.item() {
        Some(Kind::Binary(binary)) => {
            let error = place.error(format!("cannot read {}", binary.path.display()));
            let error = error.hint("create that file, or correct its name");
            Some(Part::File((**binary).clone(), Box::new(error)))
        }
        _ => None,
    })
}

impl Part {
    /// Adds its bytes to `bytes`, and gives the path of its file.
    pub fn read(
        &self,
        files: &dyn Files,
        bytes: &mut Vec<u8>,
    ) -> Result<Option<std::path::PathBuf>, Diagnostic> {
        /// More than the largest map or blockset has.
        const MAX_BYTES: usize = 1 << 16;
        match self {
            Self::Byte(byte) => bytes.push(*byte),
            Self::File(binary, error) => {
                let (path, file) =
                    crate::paths::read_respelt(files, &binary.path).map_err(|cause| {
                        Diagnostic {
                            message: format!("{}: {cause}", error.message),
                            ..(**error).clone()
                        }
                    })?;
                let part = binary.part(&file.bytes, 1);
                bytes.extend(part.iter().take(MAX_BYTES.saturating_sub(bytes.len())));
                return Ok(Some(path));
            }
        }
        Ok(None)
    }
}

/// The bytes up to one of `ends`, however many labels and lines they run across.
pub(super) fn list(
    files: &dyn Files,
    mut place: Cursor,
    ends: &[u8],
) -> Result<Vec<u8>, Diagnostic> {
    const MAX_LEN: usize = 1024;
    let mut bytes = Vec::new();
    for _ in 0..MAX_LEN {
        let known = bytes.len();
        let Some(part) = next_part(&mut place)? else {
            break;
        };
        part.read(files, &mut bytes)?;
        if let Some(end) = bytes[known..].iter().position(|byte| ends.contains(byte)) {
            bytes.truncate(known + end);
            return Ok(bytes);
        }
    }
    Err(place
        .error("this list has no end")
        .hint(format!("end it with `db ${:02X}`", ends[0])))
}
