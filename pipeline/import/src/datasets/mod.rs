//! The datasets. Their records are written with the field names that gen1recomp uses.

mod art;
mod audio;
mod battle;
mod items;
mod maps;
mod palettes;
mod reader;
mod species;
mod text;
mod tilesets;
mod trainers;

use std::collections::BTreeMap;

pub use art::{Font, Glyph, ImagePath, Sprite};
pub use maps::{Connection, MapRecord, Object, Sign, Warp};
pub(crate) use maps::{Role, StoredMap};
pub use palettes::Palettes;
pub(crate) use reader::Reader;
pub use species::Species;
pub(crate) use text::FAR_TEXT;
pub use tilesets::Tileset;
pub(crate) use tilesets::TilesetHeader;

pub use crate::compat::Map;

use crate::error::Result;
use crate::{Image, Manifest, Table, json};

/// Everything decoded from a cartridge.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Import {
    /// Tilesets by id.
    pub tilesets: Table<Tileset>,
    /// Maps by id.
    pub maps: Table<MapRecord>,
    /// The font's layout.
    pub font: Font,
    /// Overworld sprites by constant: those of the sprite table in order, then the player's rides.
    pub sprites: Table<Sprite>,
    /// The Super Game Boy's palettes.
    pub palettes: Palettes,
    /// Species by id.
    pub pokemon: Table<Species>,
    /// The other datasets, which only a guest reads, as JSON text by name.
    pub tables: BTreeMap<&'static str, String>,
    /// Every picture, by its key in `gfx.json`.
    pub images: BTreeMap<String, Image>,
    /// The sound banks, one after another.
    pub programs: Vec<u8>,
}

type TableDecoder = fn(&Reader) -> Result<String>;

const TABLES: [(&str, TableDecoder); 10] = [
    ("text", text::texts),
    ("text_pointers", |reader| {
        Ok(json::compact(&reader.manifest.text.pointers))
    }),
    ("trainer_headers", trainers::headers),
    ("constants", |reader| {
        Ok(json::text(&reader.manifest.constants))
    }),
    ("field", field),
    ("moves", battle::moves),
    ("type_chart", battle::type_chart),
    ("encounters", battle::encounters),
    ("items", items::decode),
    ("trainers", trainers::decode),
];

pub(crate) fn decode(rom: &[u8], manifest: &Manifest) -> Result<Import> {
    let reader = &Reader::new(rom, manifest);
    let tables = || -> Result<BTreeMap<_, _>> {
        TABLES
            .iter()
            .map(|&(name, decode)| Ok((name, decode(reader).map_err(|error| error.within(name))?)))
            .collect()
    };
    let (tables, (pictures, import)) = rayon::join(tables, || {
        rayon::join(
            || species::pictures(reader),
            || without_tables_and_pictures(reader),
        )
    });
    let mut import = import?;
    import.tables.extend(tables?);
    import.images.extend(pictures?);
    Ok(import)
}

fn without_tables_and_pictures(reader: &Reader) -> Result<Import> {
    let mut images = Vec::new();
    let (audio, programs) = audio::decode(reader).map_err(|error| error.within("audio"))?;
    art::decode_field(reader, &mut images)?;
    Ok(Import {
        tilesets: tilesets::decode(reader, &mut images)?,
        maps: maps::decode(reader)?,
        font: art::decode_font(reader, &mut images)?,
        sprites: art::decode_sprites(reader, &mut images)?,
        palettes: palettes::decode(reader)?,
        pokemon: species::decode(reader)?,
        tables: BTreeMap::from([("audio", audio)]),
        // The first of the entries that share a sheet describes it.
        images: images.into_iter().rev().collect(),
        programs,
    })
}

fn field(reader: &Reader) -> Result<String> {
    let source = json::raw(&"canonical Pokemon Red ROM + bundled port metadata");
    let mut field = reader.manifest.field.clone();
    field.insert("source".into(), source);
    Ok(json::compact(&field))
}
