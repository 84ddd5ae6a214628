//! The GAME section: the JSON that a guest reads.
//!
//! Maps and tilesets are rendered one by one, so that an edit renders only its own.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use vxcook_model::{Connection, Direction, Game, Map, Object, Sign, Tileset};

use crate::stages::atlas::FlatPages;

/// What the section is made of.
#[derive(Debug)]
pub struct GameData<'a> {
    /// The ids of the maps that have geometry in the pak.
    pub cooked_maps: &'a [&'a str],
    /// Every map's id and [`map_json`], since warps and seams also name maps that are not cooked.
    pub maps: &'a [(&'a str, &'a str)],
    /// Every tileset's id and [`tileset_json`].
    pub tilesets: &'a [(&'a str, &'a str)],
    /// The guest's own tables.
    pub game: &'a Game,
    /// The page numbers.
    pub flat: &'a FlatPages,
    /// Each map's whole-screen palette.
    pub map_palettes: &'a BTreeMap<String, usize>,
    /// By map id, cells that something standing on them blocks.
    pub solid: &'a BTreeMap<&'a str, &'a [[i32; 2]]>,
}

/// Renders the section.
pub fn gamedata(data: &GameData<'_>) -> String {
    let GameData { game, flat, .. } = *data;
    let atlas = json(&Atlas {
        sprites: &flat.sprites,
        pic_front: &flat.fronts,
        pic_back: &flat.backs,
        emote_page: flat.emotes,
        ui_page: FlatPages::UI_PAGE,
        terrain_page: 0,
    });
    let playtest = json(&Playtest {
        start: game.start.as_ref().map(|start| Start {
            map: &start.map,
            x: start.cell.map(|[x, _]| x),
            y: start.cell.map(|[_, y]| y),
        }),
        player: game.player_sheet.as_deref(),
        sprites: &game.sprite_sheets,
        solid: data.solid,
    });
    let (cooked_maps, map_palettes) = (json(data.cooked_maps), json(data.map_palettes));
    let (maps, tilesets) = (object(data.maps), object(data.tilesets));
    let mut members = Game::TABLES
        .map(|key| (key, game.tables.get(key).map_or("{}", |table| table)))
        .to_vec();
    // The format puts these after the first table.
    members.splice(
        1..1,
        [
            ("cookedMaps", &*cooked_maps),
            ("maps", &maps),
            ("tilesets", &tilesets),
        ],
    );
    members.extend([
        ("atlas", &*atlas),
        ("mapPalette", &map_palettes),
        ("vxcook", &playtest),
    ]);
    object(&members)
}

/// One map's record.
pub fn map_json(map: &Map) -> String {
    json(&MapRecord {
        id: &map.id,
        label: &map.label,
        index: map.index,
        source: map.source.as_deref(),
        tileset: &map.tileset,
        width: map.width,
        height: map.height,
        blocks: &map.blocks,
        border_block: map.border_block,
        outdoor: map.outdoor,
        connections: &map.connections,
        warps: (map.warps.iter())
            .map(|warp| WarpRecord {
                x: warp.x,
                y: warp.y,
                dest_map: &warp.dest_map,
                dest_warp: warp.dest_warp,
            })
            .collect(),
        signs: &map.signs,
        objects: map.objects.iter().map(ObjectRecord::of).collect(),
    })
}

/// One tileset's record, with the height that a character stands at on each tile.
pub fn tileset_json(tileset: &Tileset, ground_heights: &[i16]) -> String {
    json(&TilesetRecord {
        id: &tileset.id,
        blocks: &tileset.blocks,
        walkable: &tileset.walkable,
        counter_tiles: &tileset.counters,
        door_tiles: &tileset.doors,
        warp_tiles: &tileset.warps,
        animation: tileset.animation_name.as_deref(),
        grass_tile: tileset.grass,
        water_tiles: &tileset.water,
        shore_tiles: &tileset.shore,
        outdoor: tileset.outdoor,
        ground_heights,
    })
}

fn json<T: Serialize + ?Sized>(value: &T) -> String {
    serde_json::to_string(value).expect("these records have only text for keys")
}

/// An object whose values are JSON already.
fn object(members: &[(&str, &str)]) -> String {
    let mut text = String::with_capacity(
        members
            .iter()
            .map(|(key, value)| key.len() + value.len() + 5)
            .sum(),
    );
    text.push('{');
    for (place, (key, value)) in members.iter().enumerate() {
        text.extend([if place == 0 { "" } else { "," }, &json(key), ":", value]);
    }
    text.push('}');
    text
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Atlas<'a> {
    sprites: &'a BTreeMap<String, usize>,
    pic_front: &'a BTreeMap<String, usize>,
    pic_back: &'a BTreeMap<String, usize>,
    emote_page: Option<usize>,
    ui_page: usize,
    terrain_page: usize,
}

/// What the playtest guest needs beyond the tables that other guests know.
#[derive(Serialize)]
struct Playtest<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    start: Option<Start<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    player: Option<&'a str>,
    sprites: &'a BTreeMap<String, String>,
    solid: &'a BTreeMap<&'a str, &'a [[i32; 2]]>,
}

#[derive(Serialize)]
struct Start<'a> {
    map: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    x: Option<u16>,
    #[serde(skip_serializing_if = "Option::is_none")]
    y: Option<u16>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct MapRecord<'a> {
    id: &'a str,
    label: &'a str,
    index: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<&'a str>,
    tileset: &'a str,
    width: u16,
    height: u16,
    blocks: &'a [u8],
    border_block: u8,
    #[serde(skip_serializing_if = "Option::is_none")]
    outdoor: Option<bool>,
    connections: &'a BTreeMap<Direction, Connection>,
    warps: Vec<WarpRecord<'a>>,
    signs: &'a [Sign],
    objects: Vec<ObjectRecord<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct WarpRecord<'a> {
    x: i32,
    y: i32,
    dest_map: &'a str,
    dest_warp: u32,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ObjectRecord<'a> {
    index: u32,
    x: i32,
    y: i32,
    sprite: &'a str,
    movement: &'a str,
    range: &'a str,
    text: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a str>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    hidden: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    item: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    trainer_class: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    trainer_party: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pokemon: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    level: Option<u32>,
}

impl<'a> ObjectRecord<'a> {
    fn of(object: &'a Object) -> Self {
        Self {
            index: object.index,
            x: object.x,
            y: object.y,
            sprite: &object.sprite,
            movement: &object.movement,
            range: &object.range,
            text: &object.text,
            name: object.name.as_deref(),
            hidden: object.hidden,
            item: object.item.as_deref(),
            trainer_class: object.trainer_class.as_deref(),
            trainer_party: object.trainer_party,
            pokemon: object.pokemon.as_deref(),
            level: object.level,
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct TilesetRecord<'a> {
    id: &'a str,
    blocks: &'a [vxcook_model::Block],
    walkable: &'a BTreeSet<u8>,
    counter_tiles: &'a [u8],
    door_tiles: &'a BTreeSet<u8>,
    warp_tiles: &'a BTreeSet<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    animation: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    grass_tile: Option<u8>,
    water_tiles: &'a BTreeSet<u8>,
    shore_tiles: &'a BTreeSet<u8>,
    outdoor: bool,
    ground_heights: &'a [i16],
}
