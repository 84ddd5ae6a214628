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
pub(crate) use audio::{DEFAULT_BANKS, SoundHeader};
pub use maps::{Connection, MapRecord, Object, Sign, Warp};
pub(crate) use maps::{Role, StoredMap};
pub use palettes::Palettes;
pub(crate) use palettes::color;
pub(crate) use reader::Reader;
pub(crate) use species::GAPS;
pub use species::Species;
pub(crate) use text::{FAR_TEXT, RUN_CODE, TextReader};
pub use tilesets::Tileset;
pub(crate) use tilesets::TilesetHeader;

pub use crate::compat::Map;

use crate::error::{Error, Result};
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
    /// The sound banks, one after another. There are none if a hack's sound cannot be read.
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

/// The datasets, and a warning for each part of a hack that could not be decoded. The `stock` ROM
/// and manifest supply such parts.
pub(crate) fn decode(
    rom: &[u8],
    manifest: &Manifest,
    stock: Option<(&[u8], &Manifest)>,
) -> Result<(Import, Vec<Error>)> {
    let mut reader = Reader::new(rom, manifest);
    reader.stock = stock.map(|(rom, manifest)| Box::new(Reader::new(rom, manifest)));
    let tables = || -> Result<BTreeMap<_, _>> {
        let tables = TABLES.iter().map(|&(name, decode)| {
            let table = reader.part(&format!("dataset `{name}`"), decode)?;
            Ok((name, table.unwrap_or_else(|| "{}".into())))
        });
        tables.collect()
    };
    let (tables, (pictures, import)) = rayon::join(tables, || {
        rayon::join(
            || reader.part("battle pictures", species::pictures),
            || without_tables_and_pictures(&reader),
        )
    });
    let mut import = import?;
    import.tables.extend(tables?);
    import.images.extend(pictures?.unwrap_or_default());
    for (_, species) in &mut import.pokemon.0 {
        for picture in [&mut species.sprite_front, &mut species.sprite_back] {
            picture.take_if(|path| !import.images.contains_key(path.key()));
        }
    }
    Ok((import, reader.into_losses()))
}

fn without_tables_and_pictures(reader: &Reader) -> Result<Import> {
    let mut images = art::decode_small_art(reader)?;
    let (audio, programs) =
        (reader.part("sound", audio::decode)?).unwrap_or(("{}".into(), Vec::new()));
    Ok(Import {
        tilesets: tilesets::decode(reader, &mut images)?,
        maps: maps::decode(reader)?,
        font: art::font(reader),
        sprites: art::decode_sprites(reader, &mut images)?,
        palettes: palettes::decode(reader)?,
        pokemon: Table(reader.part("species", species::decode)?.unwrap_or_default()),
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
