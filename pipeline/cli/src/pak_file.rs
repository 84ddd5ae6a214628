//! A pak on disk, as `inspect` and `diff` read it.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context as _, ensure};
use serde::Deserialize;
use vxcook_spec::pak::{Directory, Format, MeshRange, Reader, Section, Span, Vertex};

/// A pak's bytes.
pub struct PakFile {
    bytes: Vec<u8>,
    name: String,
}

/// A pak of either format that has been checked whole, so that reading it cannot fail.
pub struct Pak<'a> {
    directory: Directory<'static>,
    reader: Mutex<Reader<&'a [u8]>>,
}

/// What the GAME section says about a map.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct GameMap {
    pub index: u32,
    pub width: u16,
    pub height: u16,
    /// By side. Lua's empty table may also be written as a list.
    pub connections: serde_json::Value,
}

/// The format of a file, if it starts like a pak.
pub fn format_of(path: &Path) -> std::io::Result<Option<Format>> {
    let mut start = Vec::new();
    if path.metadata()?.is_file() {
        std::fs::File::open(path)?.take(4).read_to_end(&mut start)?;
    }
    Ok(Format::of(&start))
}

impl PakFile {
    /// Reads the file, unless its start shows that it is something else.
    pub fn read(path: &Path) -> anyhow::Result<Self> {
        let name = path.display().to_string();
        let unreadable = || format!("cannot read {name}");
        let len = path.metadata().with_context(unreadable)?.len();
        ensure!(
            format_of(path).with_context(unreadable)?.is_some() && u32::try_from(len).is_ok(),
            "{name} is not a pak; `vxcook cook` writes one"
        );
        let bytes = std::fs::read(path).with_context(unreadable)?;
        Ok(Self { bytes, name })
    }

    /// The file's bytes.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Checks every range, and every block of a compact pak.
    pub fn parse(&self) -> anyhow::Result<Pak<'_>> {
        let checked = Reader::open(self.bytes()).and_then(|mut it| it.check().map(|()| it));
        let reader = checked.with_context(|| format!("cannot use {}", self.name))?;
        Ok(Pak {
            directory: reader.directory().clone(),
            reader: Mutex::new(reader),
        })
    }
}

impl<'a> Pak<'a> {
    pub fn directory(&self) -> &Directory<'static> {
        &self.directory
    }

    pub fn bytes(&self, span: Span) -> Vec<u8> {
        self.reader().bytes(span).unwrap_or_default()
    }

    pub fn mesh(&self, mesh: MeshRange) -> (Vec<Vertex>, Vec<u16>) {
        self.reader().mesh(mesh).unwrap_or_default()
    }

    /// One swizzled frame of a page, if it has that one.
    pub fn texels(&self, page: u16, frame: u16) -> Option<Vec<u8>> {
        self.reader().texels(page, frame).ok()
    }

    fn reader(&self) -> MutexGuard<'_, Reader<&'a [u8]>> {
        self.reader.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The GAME section's maps by id. A pak whose section is not as the cook writes it has none.
pub fn game_maps(pak: &Pak<'_>) -> BTreeMap<String, GameMap> {
    #[derive(Deserialize)]
    struct Game {
        maps: BTreeMap<String, GameMap>,
    }
    let json = pak.bytes(pak.directory().section(Section::Game));
    serde_json::from_slice(&json)
        .map(|game: Game| game.maps)
        .unwrap_or_default()
}

/// The id of the map with this index, or else the index.
pub fn map_name(maps: &BTreeMap<String, GameMap>, index: u32) -> String {
    let found = maps.iter().find(|(_, map)| map.index == index);
    found.map_or_else(|| format!("#{index}"), |(id, _)| id.clone())
}
