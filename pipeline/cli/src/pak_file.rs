//! A pak on disk, as `inspect` and `diff` read it.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;

use anyhow::{Context as _, ensure};
use serde::Deserialize;
use vxcook_spec::pak::{MAGIC, Pak, Section};

/// A pak's bytes, aligned for the zero-copy reader.
pub struct PakFile {
    words: Vec<u32>,
    len: usize,
    name: String,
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

impl PakFile {
    /// Reads the file, unless its start shows that it is something else.
    pub fn read(path: &Path) -> anyhow::Result<Self> {
        let name = path.display().to_string();
        let unreadable = || format!("cannot read {name}");
        let metadata = std::fs::metadata(path).with_context(unreadable)?;
        let not_a_pak = format!("{name} is not a pak; `vxcook cook` writes one");
        ensure!(
            metadata.is_file() && u32::try_from(metadata.len()).is_ok(),
            "{not_a_pak}"
        );
        let mut file = std::fs::File::open(path).with_context(unreadable)?;
        let mut magic = [0; MAGIC.len()];
        ensure!(
            file.read_exact(&mut magic).is_ok() && magic == MAGIC,
            "{not_a_pak}"
        );

        let len = metadata.len() as usize;
        let mut words = vec![0_u32; len.div_ceil(size_of::<u32>())];
        let bytes = &mut bytemuck::cast_slice_mut(&mut words)[..len];
        (&magic[..])
            .chain(file)
            .read_exact(bytes)
            .with_context(unreadable)?;
        Ok(Self { words, len, name })
    }

    /// The file's bytes.
    pub fn bytes(&self) -> &[u8] {
        &bytemuck::cast_slice(&self.words)[..self.len]
    }

    /// Checks every range.
    pub fn parse(&self) -> anyhow::Result<Pak<'_>> {
        Pak::parse(self.bytes()).with_context(|| format!("cannot use {}", self.name))
    }
}

/// The GAME section's maps by id. A pak whose section is not as the cook writes it has none.
pub fn game_maps(pak: &Pak<'_>) -> BTreeMap<String, GameMap> {
    #[derive(Deserialize)]
    struct Game {
        maps: BTreeMap<String, GameMap>,
    }
    let json = pak.bytes(pak.directory().section(Section::Game));
    serde_json::from_slice(json)
        .map(|game: Game| game.maps)
        .unwrap_or_default()
}

/// The id of the map with this index, or else the index.
pub fn map_name(maps: &BTreeMap<String, GameMap>, index: u32) -> String {
    let found = maps.iter().find(|(_, map)| map.index == index);
    found.map_or_else(|| format!("#{index}"), |(id, _)| id.clone())
}
