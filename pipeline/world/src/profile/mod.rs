//! The voxel profile and pin files, which say what shape each tile takes.
//!
//! A [`Profile`] covers a whole world. A pin file adjusts one tileset ([`read_tileset_pins`]) or
//! one map (`read_map_pins`). Each may be Lua or JSON, and `docs/profile.md` lists the keys.

mod entry;
mod fields;
mod furniture;
mod map_pins;
mod scenery;
mod template;
#[cfg(test)]
mod tests;
mod write;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use vxcook_model::shapes::Shapes;
use vxcook_model::{Diagnostic, did_you_mean};

use crate::data::{Entry, Position, Reader, Value, excerpt};
pub(crate) use map_pins::read_map_pins;
pub(crate) use write::write_tileset_pins;

/// The only `version` of the format.
const VERSION: i64 = 1;

/// The shapes of every tileset of a world.
#[derive(Clone, Debug, Default)]
pub struct Profile {
    file: PathBuf,
    /// What holds for a tileset that the profile does not name.
    common: Shapes,
    tilesets: BTreeMap<String, (Position, Shapes)>,
}

impl Profile {
    /// Reads a profile, leaving out whatever is faulty. `file` is only named in diagnostics.
    pub fn read(file: &Path, bytes: &[u8]) -> (Self, Vec<Diagnostic>) {
        let mut reader = Reader::new(file);
        let mut profile = Self {
            file: file.to_owned(),
            ..Self::default()
        };
        if let Some(root) = reader.parse(bytes) {
            profile.read_root(&mut reader, &root);
        }
        (profile, reader.finish())
    }

    /// The shapes of the tileset `id`, whether or not the profile names it.
    pub fn shapes(&self, id: &str) -> Shapes {
        let named = self.tilesets.get(id);
        named.map_or(&self.common, |(_, shapes)| shapes).clone()
    }

    /// Warns of each tileset that the profile names and that is not among `known`.
    pub(crate) fn check_tilesets<'a>(
        &self,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Vec<Diagnostic> {
        let known: Vec<&str> = known.into_iter().collect();
        let mut reader = Reader::new(&self.file);
        for (id, (at, _)) in (self.tilesets.iter()).filter(|(id, _)| !known.contains(&id.as_str()))
        {
            let warning = Diagnostic::warning(format!("there is no tileset `{}`", excerpt(id)));
            reader.report_unknown(*at, warning, || {
                did_you_mean(id, known.iter().copied()).unwrap_or_else(|| "remove its entry".into())
            });
        }
        reader.finish()
    }

    fn read_root(&mut self, reader: &mut Reader, root: &Value) {
        reader.record(root, &["version", "heights", "tilesets", "buildings"]);
        if let Some(version) = root.get("version").filter(|v| v.as_i64() != Some(VERSION)) {
            reader.mismatch::<()>(version, "version 1");
        }
        if let Some(heights) = root.get("heights") {
            entry::read_heights(reader, heights, &mut self.common);
        }
        for named in by_tileset(reader, root, "tilesets") {
            entry::read(reader, &named.value, &[], self.tileset(named));
        }
        for named in by_tileset(reader, root, "buildings") {
            template::read_list(reader, &named.value, &mut self.tileset(named).buildings);
        }
    }

    fn tileset(&mut self, named: &Entry) -> &mut Shapes {
        let slot = self.tilesets.entry(named.key.clone());
        &mut slot.or_insert_with(|| (named.at, self.common.clone())).1
    }
}

fn by_tileset<'v>(reader: &mut Reader, root: &'v Value, key: &str) -> Vec<&'v Entry> {
    let entries = root.get(key).map_or(&[][..], |table| reader.table(table));
    entries.iter().filter(|entry| !entry.is_note()).collect()
}

/// Lays a tileset's pin file over `shapes`. `file` is only named in diagnostics.
pub fn read_tileset_pins(file: &Path, bytes: &[u8], shapes: &mut Shapes) -> Vec<Diagnostic> {
    let mut reader = Reader::new(file);
    if let Some(root) = reader.parse(bytes) {
        if root.get("replace").and_then(|flag| reader.bool(flag)) == Some(true) {
            *shapes = Shapes::default();
        }
        for tile in root
            .get("unpin")
            .map_or(Vec::new(), |tiles| reader.bytes(tiles))
        {
            shapes.pins.remove(&tile);
            shapes.conditional_pins.remove(&tile);
        }
        entry::read(&mut reader, &root, &["replace", "unpin"], shapes);
    }
    reader.finish()
}
