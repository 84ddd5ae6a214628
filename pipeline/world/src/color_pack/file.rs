//! The colour pack's file.

use std::collections::BTreeMap;
use std::path::PathBuf;

use vxcook_model::{Diagnostic, MapColors, Palette, Rgb, TilesetColors, did_you_mean};

use crate::data::{Entry, Position, Reader, Value, excerpt};
use crate::hex;

/// A colour pack as its file has it, before it meets a world.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pack {
    pub(super) path: PathBuf,
    pub(super) warnings: Vec<Diagnostic>,
    pub(super) tilesets: BTreeMap<String, TilesetColors>,
    pub(super) species: BTreeMap<String, Palette>,
    pub(super) roofs_by_index: BTreeMap<u32, [Rgb; 2]>,
    pub(super) sprite_palettes: BTreeMap<u8, Palette>,
    pub(super) sprites_by_index: BTreeMap<u8, SpriteChoice>,
    pub(super) sprites_by_sheet: BTreeMap<String, (Position, Palette)>,
    pub(super) maps: BTreeMap<String, MapEntry>,
    pub(super) screen_palettes: Vec<(String, Palette)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SpriteChoice {
    Palette(u8),
    /// RED++ varies these from one character to the next. A page has one palette, so each sheet
    /// draws lots once, by its name.
    Random,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct MapEntry {
    pub(super) at: Position,
    pub(super) colors: MapColors,
    pub(super) screen_palette: Option<String>,
}

const KEYS: &[&str] = &[
    "source", "order", "palettes", "pokemon", "world", "sprites", "maps",
];
const WORLD_KEYS: &[&str] = &[
    "tileGroups",
    "groupColors",
    "roofGroup",
    "roofByMapIndex",
    "spritePalettes",
    "spriteAssignment",
];
const MAP_KEYS: &[&str] = &["palette", "roof", "tileGroups"];
const LAST_GROUP: u8 = 7;

type Named<'a> = BTreeMap<&'a str, Palette>;

impl Pack {
    pub(super) fn sprite_palette(&self, sheet: &str, choice: SpriteChoice) -> Option<Palette> {
        let number = match choice {
            SpriteChoice::Palette(number) => number,
            SpriteChoice::Random => {
                let hash = format!("sprites/{sheet}")
                    .bytes()
                    .fold(0u8, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte));
                hash % 4
            }
        };
        self.sprite_palettes.get(&number).copied()
    }
}

pub(super) fn read(reader: &mut Reader, root: &Value) -> Pack {
    let mut pack = Pack::default();
    reader.record(root, KEYS);
    if !KEYS.iter().any(|key| root.get(key).is_some()) {
        reader.report(
            root.at,
            Diagnostic::error("this is not a colour pack")
                .hint("name a file such as gen1recomp's data/palettes_gbc.lua"),
        );
    }
    let named: Named = entries(reader, root, "palettes")
        .into_iter()
        .filter_map(|entry| Some((&*entry.key, colors(reader, &entry.value)?)))
        .collect();
    for entry in entries(reader, root, "pokemon") {
        pack.species.extend(
            palette(reader, &entry.value, &named).map(|palette| (entry.key.clone(), palette)),
        );
    }
    for entry in entries(reader, root, "sprites") {
        pack.sprites_by_sheet.extend(
            palette(reader, &entry.value, &named)
                .map(|palette| (entry.key.clone(), (entry.at, palette))),
        );
    }
    let mut screen_palettes = BTreeMap::new();
    for entry in entries(reader, root, "maps") {
        let Some(map) = reader.record(&entry.value, MAP_KEYS) else {
            continue;
        };
        let screen_palette = map.get("palette").and_then(|value| {
            Some((
                reader.text(value)?.to_owned(),
                palette(reader, value, &named)?,
            ))
        });
        let colors = MapColors {
            groups: map
                .get("tileGroups")
                .map(|value| groups(reader, value))
                .unwrap_or_default(),
            roof: map.get("roof").and_then(|value| colors(reader, value)),
        };
        pack.maps.insert(
            entry.key.clone(),
            MapEntry {
                at: entry.at,
                colors,
                screen_palette: screen_palette.clone().map(|(name, _)| name),
            },
        );
        screen_palettes.extend(screen_palette);
    }
    pack.screen_palettes = screen_palettes.into_iter().collect();
    if let Some(world) = root
        .get("world")
        .and_then(|world| reader.record(world, WORLD_KEYS))
    {
        pack.tilesets = tilesets(reader, world, &named);
        read_numbered(reader, world, &named, &mut pack);
    }
    pack
}

fn tilesets(reader: &mut Reader, world: &Value, named: &Named) -> BTreeMap<String, TilesetColors> {
    let mut tilesets = BTreeMap::new();
    for entry in entries(reader, world, "tileGroups") {
        let of_tileset = |key| world.get(key).and_then(|table| table.get(&entry.key));
        let Some(palettes) = of_tileset("groupColors") else {
            let error = Diagnostic::error(format!(
                "`{}` has tile groups but no colours",
                excerpt(&entry.key)
            ));
            reader.report(
                entry.at,
                error.hint("add its eight palettes to `world.groupColors`"),
            );
            continue;
        };
        let Some(palettes) = reader.array(palettes) else {
            continue;
        };
        let colors = TilesetColors {
            groups: groups(reader, &entry.value),
            palettes: palettes
                .each_ref()
                .map(|value| palette(reader, value, named).unwrap_or_default()),
            roof_group: of_tileset("roofGroup").and_then(|value| reader.int(value, 0..=LAST_GROUP)),
        };
        tilesets.insert(entry.key.clone(), colors);
    }
    tilesets
}

/// The tables that go by a cartridge's numbers.
fn read_numbered(reader: &mut Reader, world: &Value, named: &Named, pack: &mut Pack) {
    for (index, value) in world
        .get("roofByMapIndex")
        .map(|table| reader.numbered(table, 0..=u32::MAX))
        .unwrap_or_default()
    {
        pack.roofs_by_index
            .extend(colors(reader, value).map(|roof| (index, roof)));
    }
    let numbered = |reader: &mut Reader, key| {
        world
            .get(key)
            .map(|table| reader.numbered(table, 0..=u8::MAX))
            .unwrap_or_default()
    };
    for (number, value) in numbered(reader, "spritePalettes") {
        pack.sprite_palettes
            .extend(palette(reader, value, named).map(|palette| (number, palette)));
    }
    for (index, value) in numbered(reader, "spriteAssignment") {
        let listed = |number: &u8| pack.sprite_palettes.contains_key(number);
        let choice = match value
            .as_i64()
            .and_then(|number| u8::try_from(number).ok())
            .filter(listed)
        {
            Some(number) => Some(SpriteChoice::Palette(number)),
            None if value.as_str() == Some("random") && [0, 1, 2, 3].iter().all(listed) => {
                Some(SpriteChoice::Random)
            }
            None => reader.mismatch(
                value,
                "a key of `spritePalettes`, or \"random\" if it has 0 to 3",
            ),
        };
        pack.sprites_by_index
            .extend(choice.map(|choice| (index, choice)));
    }
}

fn entries<'v>(reader: &mut Reader, parent: &'v Value, key: &str) -> Vec<&'v Entry> {
    parent
        .get(key)
        .map(|table| reader.table(table))
        .unwrap_or_default()
        .iter()
        .filter(|entry| !entry.is_note())
        .collect()
}

fn groups(reader: &mut Reader, value: &Value) -> BTreeMap<u8, u8> {
    let tiles = reader.numbered(value, 0..=u8::MAX);
    tiles
        .into_iter()
        .filter_map(|(tile, group)| Some((tile, reader.int(group, 0..=LAST_GROUP)?)))
        .collect()
}

/// Four colours, or the name of one of `palettes`.
fn palette(reader: &mut Reader, value: &Value, named: &Named) -> Option<Palette> {
    let Some(name) = value.as_str() else {
        return colors(reader, value);
    };
    if !named.contains_key(name) {
        let error = Diagnostic::error(format!("unknown palette `{}`", excerpt(name)));
        reader.report_unknown(value.at, error, || {
            did_you_mean(name, named.keys().copied())
                .unwrap_or_else(|| "add it to `palettes`".into())
        });
    }
    named.get(name).copied()
}

fn colors<const N: usize>(reader: &mut Reader, value: &Value) -> Option<[Rgb; N]> {
    Some(
        reader
            .array(value)?
            .each_ref()
            .map(|value| color(reader, value).unwrap_or_default()),
    )
}

fn color(reader: &mut Reader, value: &Value) -> Option<Rgb> {
    let Some(text) = value.as_str() else {
        return Some(
            reader
                .array(value)?
                .each_ref()
                .map(|channel| reader.int(channel, 0..=u8::MAX).unwrap_or(0)),
        );
    };
    let color = text.strip_prefix('#').and_then(hex::parse);
    color.or_else(|| reader.mismatch(value, "a colour such as \"#88c070\" or [136, 192, 112]"))
}
