//! The manifest: where a ROM's tables are and what their entries are called.

use std::collections::{BTreeMap, HashMap};
use std::marker::PhantomData;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::cursor::Location;
use crate::error::{Error, Result, ensure};
use crate::origin::Origin;
use crate::rom::UNKNOWN_ROM_HINT;
use crate::{Name, Rom};

const FORMAT: u32 = 2;
const MAX_BYTES: usize = 16 << 20;
/// The games count everything in bytes.
const MAX_ENTRIES: usize = 256;

/// An object whose members are handed on unread.
pub(crate) type Members = BTreeMap<Name, Box<RawValue>>;

/// A ROM manifest in gen1recomp's format.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Manifest<'a> {
    pub(crate) rom_sha1: Name,
    format: u32,
    pub(crate) symbols: HashMap<Name, Location>,
    pub(crate) charmap: BTreeMap<u8, Name>,
    pub(crate) constants: Constants,
    pub(crate) tile_animations: Vec<Name>,
    pub(crate) tilesets: Vec<TilesetEntry>,
    pub(crate) maps: BTreeMap<Name, MapEntry>,
    pub(crate) sprites: Sprites,
    pub(crate) font_charmap: Vec<crate::datasets::Glyph>,
    pub(crate) move_effects: Vec<Name>,
    pub(crate) sfx_keys: BTreeMap<u8, Name>,
    pub(crate) items: Vec<Name>,
    pub(crate) num_items: u8,
    pub(crate) hms: Vec<Name>,
    pub(crate) tms: Vec<Name>,
    pub(crate) tmhm_moves: Vec<Name>,
    pub(crate) type_name_labels: Vec<Name>,
    pub(crate) growth_rates: Vec<Name>,
    pub(crate) palette_order: Vec<Name>,
    pub(crate) dex_order: Vec<Name>,
    pub(crate) dex_entry_labels: BTreeMap<Name, Name>,
    pub(crate) pokemon_assets: BTreeMap<Name, SpeciesPictures>,
    pub(crate) trainers: Vec<Name>,
    pub(crate) trainer_pics: Vec<TrainerPicture>,
    #[serde(default)]
    pub(crate) trainer_party_overrides: BTreeMap<Name, Vec<LeveledSpecies>>,
    pub(crate) text: Texts,
    pub(crate) field: Members,
    pub(crate) audio: Members,
    #[serde(skip)]
    pub(crate) origin: Origin,
    /// The parts of a hack that could not be fitted, and why.
    #[serde(skip)]
    pub(crate) unfit: BTreeMap<&'static str, Error>,
    /// Nothing is borrowed, but programs name the type with its lifetime.
    #[serde(skip)]
    source: PhantomData<&'a [u8]>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Constants {
    pub map_order: Vec<Name>,
    pub maps: BTreeMap<Name, MapSize>,
    pub move_order: Vec<Name>,
    pub species_order: Vec<Name>,
    pub sprite_order: Vec<Name>,
    pub tileset_order: Vec<Name>,
    pub types: BTreeMap<Name, u8>,
    #[serde(flatten)]
    others: serde_json::Map<String, serde_json::Value>,
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
pub(crate) struct MapSize {
    pub height: u8,
    pub index: u8,
    pub width: u8,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct TilesetEntry {
    pub name: Option<Name>,
    pub id: Name,
    pub block_count: u16,
    pub image_base: Name,
    pub image_width: u16,
    pub image_height: u16,
    /// A hack's art need not end where its blocks begin.
    #[serde(skip)]
    pub art_bytes: Option<usize>,
    #[serde(skip)]
    pub collision_bank: Option<u8>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct MapEntry {
    pub label: Name,
    pub block_length: u16,
    pub sign_texts: Vec<Name>,
    pub objects: Vec<ObjectEntry>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ObjectEntry {
    pub text: Name,
    pub name: Option<Name>,
    pub hidden: Option<bool>,
    pub item: Option<Name>,
    pub trainer_class: Option<Name>,
    pub pokemon: Option<Name>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Sprites {
    pub order: Vec<SpriteEntry>,
    pub bike: Option<SpriteEntry>,
    pub surf_pikachu: Option<SpriteEntry>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct SpriteEntry {
    pub id: Option<Name>,
    pub label: Name,
    pub image_base: Name,
    pub image_height: u16,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct SpeciesPictures {
    pub front: Option<Name>,
    pub front_label: Option<Name>,
    pub back: Option<Name>,
    pub back_label: Option<Name>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(untagged)]
pub(crate) enum TrainerPicture {
    Drawn {
        path: Name,
    },
    /// Manifests write `false` or `null`.
    Missing(serde::de::IgnoredAny),
}

impl Default for TrainerPicture {
    fn default() -> Self {
        Self::Missing(serde::de::IgnoredAny)
    }
}

impl TrainerPicture {
    pub fn path(&self) -> Option<&Name> {
        match self {
            Self::Drawn { path } => Some(path),
            Self::Missing(_) => None,
        }
    }
}

/// A member of a party, or something met in the wild.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct LeveledSpecies {
    pub level: u8,
    pub species: Name,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Texts {
    pub labels: Vec<Name>,
    /// By label: each command that prints from memory, and what stands for it.
    pub dynamic: BTreeMap<Name, Vec<(u8, Name)>>,
    pub pointers: Members,
    pub trainer_headers: BTreeMap<Name, Members>,
}

impl<'a> Manifest<'a> {
    /// Reads a manifest's JSON.
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let _span = tracing::info_span!("manifest").entered();
        ensure!(
            bytes.len() <= MAX_BYTES,
            "a manifest may be at most {} MiB",
            MAX_BYTES >> 20
        );
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        let manifest: Self = serde_json::from_str(&text).map_err(unreadable)?;
        manifest.check()?;
        Ok(manifest)
    }

    /// Whether it is for this very ROM.
    pub(crate) fn describes(&self, rom: &Rom) -> bool {
        self.rom_sha1.eq_ignore_ascii_case(rom.sha1())
    }

    fn check(&self) -> Result<()> {
        ensure!(
            self.format == FORMAT,
            "the manifest has format {}, and only format {FORMAT} is understood",
            self.format
        );
        let constants = &self.constants;
        let lengths = [
            ("maps", self.maps.len()),
            ("mapOrder", constants.map_order.len()),
            ("moveOrder", constants.move_order.len()),
            ("speciesOrder", constants.species_order.len()),
            ("spriteOrder", constants.sprite_order.len()),
            ("tilesetOrder", constants.tileset_order.len()),
            ("types", constants.types.len()),
            ("items", self.items.len()),
            ("hms", self.hms.len()),
            ("tms", self.tms.len()),
            ("typeNameLabels", self.type_name_labels.len()),
            ("paletteOrder", self.palette_order.len()),
            ("dexOrder", self.dex_order.len()),
            ("trainers", self.trainers.len()),
        ];
        for (key, length) in lengths {
            ensure!(
                length <= MAX_ENTRIES,
                "`{key}` has {length} entries; a cartridge has at most {MAX_ENTRIES}"
            );
        }
        // These become file names when a map or tileset is ejected.
        for id in self.maps.keys().chain(&constants.tileset_order) {
            ensure!(
                !id.is_empty()
                    && id
                        .bytes()
                        .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_'),
                "{id:?} is no id for a map or tileset: use letters, digits and `_`",
                id = &**id
            );
        }
        Ok(())
    }
}

fn unreadable(error: serde_json::Error) -> Error {
    let text = error.to_string();
    let reason = text
        .rsplit_once(" at line ")
        .map_or(&*text, |(reason, _)| reason);
    let reason: String = reason.chars().take(200).collect();
    let position = (error.line() as u32, error.column().max(1) as u32);
    Error {
        position: Some(position),
        ..Error::manifest(format!("cannot read the ROM manifest: {reason}"))
    }
    .hint("a manifest is a JSON file such as gen1recomp's tools/rom_manifest.json")
}

/// Reads one member of a part that is otherwise handed on unread.
pub(crate) fn member<'a, T: Deserialize<'a>>(members: &'a Members, key: &str) -> Result<Option<T>> {
    members
        .get(key)
        .map(|value| serde_json::from_str(value.get()))
        .transpose()
        .map_err(|error| Error::manifest(format!("cannot read `{key}`: {error} of that value")))
}

/// Picks a ROM's manifest among the JSON files of a folder.
///
/// A manifest written for this very ROM wins, and then one for what it was before its patches.
/// Failing that, a hack gets the manifest of the game named in its header, or else Red's, which
/// [`crate::import`] refuses unless it is fitted.
pub fn find_manifest<'p, B: AsRef<[u8]>>(
    rom: &Rom,
    candidates: &'p [PathBuf],
    read: impl Fn(&Path) -> Option<B>,
) -> Result<&'p Path> {
    let named = |game: crate::Game| {
        candidates.iter().find(|path| {
            path.file_name()
                .is_some_and(|name| name.eq_ignore_ascii_case(game.manifest_name()))
        })
    };
    let written_for = |rom: &Rom| {
        rom.game().and_then(named).or_else(|| {
            (candidates.iter())
                .find(|path| read(path).is_some_and(|bytes| describes(bytes.as_ref(), rom)))
        })
    };
    let stock = rom.earlier().last().unwrap_or(rom);
    let found = ([rom].into_iter().chain(rom.earlier()).find_map(written_for)).or_else(|| {
        let guess = stock.titled_game().unwrap_or(crate::Game::Red);
        named(guess).filter(|_| stock.game().is_none())
    });
    found
        .map(PathBuf::as_path)
        .ok_or_else(|| match stock.game() {
            Some(game) => Error::manifest(format!(
                "the ROM is {game}, but its manifest, {}, is not in this folder",
                game.manifest_name()
            ))
            .hint(
                "copy that file here from gen1recomp's tools folder, or name a gen1recomp checkout",
            ),
            None => Error::rom(format!(
                "there is no manifest for this ROM: {}",
                rom.description()
            ))
            .hint(UNKNOWN_ROM_HINT),
        })
}

fn describes(manifest: &[u8], rom: &Rom) -> bool {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Identity {
        rom_sha1: Name,
    }

    serde_json::from_str::<Identity>(&encoding_rs::UTF_8.decode(manifest).0)
        .is_ok_and(|identity| identity.rom_sha1.eq_ignore_ascii_case(rom.sha1()))
}
