//! Everything a cook reads, in one value.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;

use crate::shapes::Shapes;
use crate::{Art, Colors, Map, Tileset};

/// A whole world. Parts sit behind `Arc` so that a reload shares whatever did not change.
///
/// A reader hands over a world only if it is sound: every map names a tileset that is present,
/// holds `width * height` blocks and places only blocks that its tileset has.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct World {
    /// Maps by id, such as `HARBOR_TOWN`.
    pub maps: BTreeMap<String, Arc<Map>>,
    /// Tilesets by id.
    pub tilesets: BTreeMap<String, Arc<Tileset>>,
    /// What the voxel profile says about each tileset. Every tileset has an entry.
    pub shapes: BTreeMap<String, Arc<Shapes>>,
    /// Sprites, battle pictures and the font.
    pub art: Arc<Art>,
    /// Palettes and what uses them.
    pub colors: Arc<Colors>,
    /// Music and effects, if the world has any.
    pub sound: Option<Arc<Sound>>,
    /// Tables that only a guest reads.
    pub game: Arc<Game>,
}

/// The chip synth's input.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Sound {
    /// `audio.json`: where each song, effect and cry starts.
    pub manifest: Vec<u8>,
    /// `programs.bin`: the sound banks, one after another.
    pub programs: Vec<u8>,
}

/// What the pak carries for a guest without the cook interpreting it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Game {
    /// JSON text by its key in the GAME section; see [`Game::TABLES`]. A missing table is `{}`.
    pub tables: BTreeMap<String, Arc<str>>,
    /// The sheet in [`Art::sprites`] that each of the objects' sprite names stands for.
    pub sprite_sheets: BTreeMap<String, String>,
    /// The sheet in [`Art::sprites`] that the player wears.
    pub player_sheet: Option<String>,
    /// Where a playtest begins.
    pub start: Option<Start>,
}

impl Game {
    /// The keys of [`Game::tables`], in the order of the GAME section.
    pub const TABLES: [&str; 11] = [
        "constants",
        "encounters",
        "moves",
        "pokemon",
        "items",
        "type_chart",
        "trainers",
        "text",
        "text_pointers",
        "trainer_headers",
        "field",
    ];
}

/// Where a playtest begins.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Start {
    /// The map's id.
    pub map: String,
    /// The cell; without one the guest picks a walkable cell.
    pub cell: Option<[u16; 2]>,
}

/// The file each part of a [`World`] came from, for diagnostics and `explain`.
///
/// Kept apart from the world so that moving a file changes no cache key.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Origins {
    /// By map id: the file with its blocks first, then any that hold its events or pins.
    pub maps: BTreeMap<String, Vec<PathBuf>>,
    /// By tileset id: its art, blockset and tile properties.
    pub tilesets: BTreeMap<String, Vec<PathBuf>>,
    /// By tileset id: the profile, then any file that overrides its pins.
    pub shapes: BTreeMap<String, Vec<PathBuf>>,
    /// Sprites, pictures and the font.
    pub art: Vec<PathBuf>,
    /// The colour pack and palettes.
    pub colors: Vec<PathBuf>,
    /// Music and effects.
    pub sound: Vec<PathBuf>,
    /// Text and other guest tables.
    pub game: Vec<PathBuf>,
}
