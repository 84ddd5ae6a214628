//! What a guest knows about a pak: its maps, texts, sheets and sounds.
//!
//! The GAME section is indexed once and never becomes a tree. The tables that a playtest reads are
//! kept as text, and one map or line of speech is parsed when it is needed. So play reads no file,
//! and cannot stall or fail when the pak is being replaced.

mod json;
mod map;
mod rules;
mod sound;

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use vxcook_spec::CELL_PX;
use vxcook_spec::pak::{self, Directory, Section, Source};

use json::{Json, Table};
pub(crate) use map::{Cell, Direction, Object, PlayMap, Warp};
pub(crate) use rules::{LAST_MAP, distance};
pub(crate) use sound::{Effect, Program, Sounds};

/// The largest GAME section that is read.
const MAX_BYTES: u32 = 64 << 20;

/// Why a pak cannot be played.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The pak itself could not be read.
    Pak(pak::Error),
    /// Its GAME section is not a JSON object of at most 64 MiB and 64 levels.
    Damaged,
    /// It has no map to walk on.
    NoMaps,
    /// The map that was asked for is not in it.
    NoSuchMap {
        /// The name that was asked for.
        name: String,
        /// Some maps that it has, the most alike first.
        known: Vec<String>,
    },
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Pak(error) => error.fmt(f),
            Self::Damaged => {
                f.write_str("the pak's game data is damaged or over 64 MiB; cook it again")
            }
            Self::NoMaps => f.write_str("the pak has no map to walk on; cook it with at least one"),
            Self::NoSuchMap { name, known } => {
                write!(
                    f,
                    "the pak has no map `{name}`; its maps include {}",
                    known.join(", ")
                )
            }
        }
    }
}

impl core::error::Error for Error {}

impl From<pak::Error> for Error {
    fn from(error: pak::Error) -> Self {
        Self::Pak(error)
    }
}

/// A pak's game data.
#[derive(Clone, Debug)]
pub struct Game {
    /// The maps that have geometry, in the order of their numbers.
    names: Vec<String>,
    maps: Table,
    tilesets: Table,
    text: Table,
    text_pointers: Table,
    /// Only the walking rules of the section's `field`.
    ledges: Vec<map::Ledge>,
    tile_pairs: Table,
    carpets: Table,
    atlas: Table,
    map_palettes: Table,
    playtest: Table,
    assets: Assets,
    pub(crate) sounds: Sounds,
}

/// What the guest needs from the pak's other sections.
#[derive(Clone, Debug, Default)]
pub(crate) struct Assets {
    /// By map number, for every map that has geometry.
    pub stamps: BTreeMap<u32, Vec<Cell>>,
    pub page_heights: Vec<u16>,
    pub glyphs: BTreeMap<u16, u16>,
}

/// A character's page, and how many 16 px frames are stacked on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Sheet {
    pub page: i32,
    pub frames: i32,
}

/// Something with a battle picture.
#[derive(Clone, Debug)]
pub(crate) struct Species {
    pub name: String,
    pub front: i32,
    pub back: Option<i32>,
}

impl Game {
    /// Reads and indexes a pak's game data.
    pub fn open(source: &mut (impl Source + ?Sized)) -> Result<Self, Error> {
        Self::read(&Directory::read(source)?, source)
    }

    /// Like [`Self::open`], for a pak whose directory has been read already.
    #[doc(hidden)]
    pub fn read(
        directory: &Directory<'_>,
        source: &mut (impl Source + ?Sized),
    ) -> Result<Self, Error> {
        let stamps = directory.maps().map(|map| {
            let cells = map
                .stamps
                .iter()
                .map(|stamp| [stamp.x, stamp.y].map(i32::from));
            (map.id, cells.collect())
        });
        let glyphs = directory.read_span(directory.section(Section::Glyphs), source)?;
        let glyphs = glyphs
            .as_chunks()
            .0
            .iter()
            .map(|&[a, b, c, d]| (u16::from_le_bytes([a, b]), u16::from_le_bytes([c, d])));
        let assets = Assets {
            stamps: stamps.collect(),
            page_heights: directory.pages().iter().map(|page| page.height).collect(),
            glyphs: glyphs.collect(),
        };
        let sounds = Sounds::new(
            &directory.read_span(directory.audio_json(), source)?,
            &directory.read_span(directory.audio_programs(), source)?,
        );
        let section = directory.section(Section::Game);
        if section.len > MAX_BYTES {
            return Err(Error::Damaged);
        }
        match source.game_section() {
            Some(json) => Self::index(json, assets, sounds),
            None => Self::index(&directory.read_span(section, source)?, assets, sounds),
        }
    }

    /// Game data to walk by, without a pak. `stamps` has an entry for the number of each map.
    #[doc(hidden)]
    pub fn of_rules(json: &[u8], stamps: BTreeMap<u32, Vec<[i32; 2]>>) -> Result<Self, Error> {
        let assets = Assets {
            stamps,
            ..Assets::default()
        };
        Self::index(json, assets, Sounds::default())
    }

    pub(crate) fn index(json: &[u8], assets: Assets, sounds: Sounds) -> Result<Self, Error> {
        let keys = [
            "field",
            "maps",
            "tilesets",
            "text",
            "text_pointers",
            "atlas",
            "mapPalette",
            "vxcook",
        ];
        let (_, members) = Json::document(json, keys).ok_or(Error::Damaged)?;
        let [
            field,
            maps,
            tilesets,
            text,
            text_pointers,
            atlas,
            map_palettes,
            playtest,
        ] = members;
        let [ledges, tile_pairs, carpets] = field.fields(["ledges", "tilePairs", "warpCarpets"]);
        let maps = Table::new(maps);
        let mut cooked: Vec<(u32, String)> = (maps.keys())
            .filter_map(|name| Some((maps.get(&name).get("index").number()?, name.into())))
            .filter(|(number, _)| assets.stamps.contains_key(number))
            .collect();
        cooked.sort();
        Ok(Self {
            names: cooked.into_iter().map(|(_, name)| name).collect(),
            maps,
            tilesets: Table::new(tilesets),
            text: Table::new(text),
            text_pointers: Table::new(text_pointers),
            ledges: ledges.items().filter_map(map::Ledge::read).collect(),
            tile_pairs: Table::new(tile_pairs),
            carpets: Table::new(carpets),
            atlas: Table::new(atlas),
            map_palettes: Table::new(map_palettes),
            playtest: Table::new(playtest),
            assets,
            sounds,
        })
    }

    /// Whether a map is under a roof, and so has no sky.
    pub fn is_indoors(&self, name: &str) -> bool {
        self.map(name).is_some_and(|map| !map.outdoor)
    }

    /// The ids of the maps that can be walked on, in the order of their numbers.
    pub fn map_names(&self) -> &[String] {
        &self.names
    }

    /// The map that a user means, whatever their case and separators.
    pub(crate) fn find_map(&self, typed: &str) -> Result<PlayMap, Error> {
        const SUGGESTIONS: usize = 5;
        let plain = |name: &str| -> Vec<char> {
            name.chars()
                .filter(|char| char.is_alphanumeric())
                .flat_map(char::to_uppercase)
                .collect()
        };
        let wanted = plain(typed);
        let alike = || self.map(self.names.iter().find(|name| plain(name) == wanted)?);
        self.map(typed).or_else(alike).ok_or_else(|| {
            let mut known = self.names.clone();
            known.sort_by_cached_key(|name| {
                let name = plain(name);
                name.windows(2)
                    .chain(wanted.windows(2))
                    .filter(|pair| {
                        !(name.windows(2).any(|it| it == *pair)
                            && wanted.windows(2).any(|it| it == *pair))
                    })
                    .count()
            });
            known.truncate(SUGGESTIONS);
            Error::NoSuchMap {
                name: typed.into(),
                known,
            }
        })
    }

    /// The project's start, or else the first map.
    pub(crate) fn start(&self) -> Result<(PlayMap, Option<Cell>), Error> {
        let [name, x, y] = self.playtest.get("start").fields(["map", "x", "y"]);
        if let Some(map) = self.map(&name.string()) {
            return Ok((map, map::cell(x, y)));
        }
        let first = self.names.iter().find_map(|name| self.map(name));
        Ok((first.ok_or(Error::NoMaps)?, None))
    }

    /// What a sign or a character of a map says.
    pub(crate) fn speech(&self, map: &PlayMap, id: &str) -> Option<String> {
        let [key, label] = self
            .text_pointers
            .get(&map.label)
            .get(id)
            .fields(["text", "label"]);
        let keys = [key.string(), format!("_{}", label.string())];
        keys.iter()
            .find_map(|key| self.text.get(key).text())
            .map(Into::into)
    }

    /// The sheet of an object's sprite, such as `SPRITE_GIRL`.
    pub(crate) fn sheet(&self, sprite: &str) -> Option<Sheet> {
        let named = self.playtest.get("sprites").get(sprite).text();
        let key =
            named.unwrap_or_else(|| sprite.trim_start_matches("SPRITE_").to_lowercase().into());
        self.sheet_on(self.atlas.get("sprites").get(&key))
    }

    pub(crate) fn player_sheet(&self) -> Option<Sheet> {
        let sheets = self.atlas.get("sprites");
        let named = sheets.fields([&self.playtest.get("player").string(), "red", "player"]);
        let mut pages = named
            .into_iter()
            .chain(sheets.members().map(|(_, page)| page));
        pages.find_map(|page| self.sheet_on(page))
    }

    fn sheet_on(&self, page: Json<'_>) -> Option<Sheet> {
        let page: u16 = page.number()?;
        let height = *self.assets.page_heights.get(usize::from(page))?;
        Some(Sheet {
            page: page.into(),
            frames: i32::from(height) / CELL_PX,
        })
    }

    /// Every species with a front picture, by name.
    pub(crate) fn species(&self) -> Vec<Species> {
        let backs = Table::new(self.atlas.get("picBack"));
        let mut all: Vec<_> = (self.atlas.get("picFront").members())
            .filter_map(|(name, front)| {
                let back = backs.get(&name).number();
                Some(Species {
                    name: name.into(),
                    front: front.number()?,
                    back,
                })
            })
            .collect();
        all.sort_by(|a, b| a.name.cmp(&b.name));
        all
    }

    /// The UI tile that shows a character.
    pub(crate) fn glyph(&self, character: char) -> Option<i32> {
        let code = u16::try_from(character).ok()?;
        self.assets.glyphs.get(&code).map(|&tile| tile.into())
    }
}
