//! One map, with what its tileset and the walking rules say about it.

use alloc::collections::BTreeSet;
use alloc::string::String;
use alloc::vec::Vec;

use super::Game;
use super::json::Json;

/// The tileset that a cartridge's rules mean when they name none.
const OVERWORLD: &str = "OVERWORLD";
/// Signs, warps and characters beyond this many of each are left out.
const MAX_EVENTS: usize = 1024;

/// A 16 px square: its column and row.
pub(crate) type Cell = [i32; 2];

/// In the order of the pad's bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Direction {
    Up,
    Down,
    Left,
    Right,
}

impl Direction {
    pub const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];
    pub const NAMES: [&str; 4] = ["up", "down", "left", "right"];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|&way| Self::NAMES[way as usize].eq_ignore_ascii_case(name))
    }

    pub fn button(self) -> u8 {
        1 << self as u8
    }

    pub fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }

    /// The point `distance` this way from another.
    pub fn from(self, [x, y]: [i32; 2], distance: i32) -> [i32; 2] {
        match self {
            Self::Up => [x, y - distance],
            Self::Down => [x, y + distance],
            Self::Left => [x - distance, y],
            Self::Right => [x + distance, y],
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct PlayMap {
    pub name: String,
    pub label: String,
    pub number: i32,
    /// In cells.
    pub size: [i32; 2],
    pub outdoor: bool,
    pub palette: Option<i32>,
    /// By [`Direction`]: the next map, and how many cells along the edge it starts.
    pub connections: [Option<(String, i32)>; 4],
    pub warps: Vec<Warp>,
    pub signs: Vec<(Cell, String)>,
    pub objects: Vec<Object>,
    /// The bushes still standing.
    pub stamps: Vec<Cell>,
    /// The cut ones, and the tile that each leaves.
    cleared: Vec<(Cell, u8)>,
    solid: BTreeSet<Cell>,
    blocks: Vec<u8>,
    border_block: u8,
    tileset: Tileset,
    /// By [`Direction`]: the tiles that make a warp of the cell before them. Without these, the
    /// edge of the map does.
    carpets: Option<[Vec<u8>; 4]>,
    /// Whether the game has no such rules at all, so that stepping on a warp is enough.
    plain_warps: bool,
}

#[derive(Clone, Debug)]
struct Tileset {
    /// The tile that decides each cell of each block: the one at its bottom left.
    blocks: Vec<[u8; 4]>,
    walkable: Vec<u8>,
    counters: Vec<u8>,
    doors: Vec<u8>,
    warps: Vec<u8>,
    grass: Option<u8>,
    heights: Vec<i16>,
    ledges: Vec<Ledge>,
    /// Walkable tiles on different levels, which cannot be crossed from one to the other.
    steps: Vec<[u8; 2]>,
}

#[derive(Clone, Debug)]
pub(crate) struct Warp {
    pub cell: Cell,
    pub to_map: String,
    /// Counted from 1.
    pub to_warp: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Object {
    /// What a script calls it.
    pub name: String,
    /// Whether only a script brings it on.
    hidden: bool,
    pub cell: Cell,
    pub sprite: String,
    pub walks: bool,
    /// A facing, or the ways that it wanders.
    pub range: String,
    pub text: String,
}

#[derive(Clone, Debug)]
pub(super) struct Ledge {
    tileset: Option<String>,
    way: Direction,
    from: Option<u8>,
    over: u8,
}

impl Ledge {
    pub fn read(json: Json<'_>) -> Option<Self> {
        let [tileset, way, from, over] =
            json.fields(["tileset", "facing", "standingTile", "ledgeTile"]);
        Some(Self {
            tileset: tileset.text().map(Into::into),
            way: Direction::named(&way.text()?)?,
            from: from.number(),
            over: over.number()?,
        })
    }
}

/// Coordinates are read as 16 bits, so that no sum of them overflows.
pub(super) fn cell(x: Json<'_>, y: Json<'_>) -> Option<Cell> {
    Some([x.number::<i16>()?.into(), y.number::<i16>()?.into()])
}

fn events<T>(list: Json<'_>, read: impl Fn(Json<'_>) -> Option<T>) -> Vec<T> {
    list.items().filter_map(read).take(MAX_EVENTS).collect()
}

fn warp(json: Json<'_>) -> Option<Warp> {
    let [x, y, to_map, to_warp] = json.fields(["x", "y", "destMap", "destWarp"]);
    Some(Warp {
        cell: cell(x, y)?,
        to_map: to_map.string(),
        to_warp: to_warp.number()?,
    })
}

fn sign(json: Json<'_>) -> Option<(Cell, String)> {
    let [x, y, text] = json.fields(["x", "y", "text"]);
    Some((cell(x, y)?, text.string()))
}

fn object(json: Json<'_>) -> Option<Object> {
    let [name, x, y, sprite, movement, range, text, hidden] = json.fields([
        "name", "x", "y", "sprite", "movement", "range", "text", "hidden",
    ]);
    Some(Object {
        name: name.string(),
        hidden: hidden.flag() == Some(true),
        cell: cell(x, y)?,
        sprite: sprite.string(),
        walks: movement.string() == "WALK",
        range: range.string(),
        text: text.string(),
    })
}

fn connection(json: Json<'_>) -> Option<(String, i32)> {
    let [map, offset] = json.fields(["map", "offset"]);
    Some((map.text()?.into(), i32::from(offset.number::<i16>()?) * 2))
}

impl Game {
    /// Parses a map, if it is cooked and sound.
    pub(crate) fn map(&self, name: &str) -> Option<PlayMap> {
        let (number, size) = self.outline(name)?;
        let [
            label,
            tileset,
            blocks,
            border,
            outdoor,
            connections,
            cell_offsets,
            warps,
            signs,
            objects,
        ] = self.maps.get(name).fields([
            "label",
            "tileset",
            "blocks",
            "borderBlock",
            "outdoor",
            "connections",
            "cellOffsets",
            "warps",
            "signs",
            "objects",
        ]);
        let blocks = blocks.numbers();
        if blocks.len() as u64 != ((size[0] + 1) / 2) as u64 * ((size[1] + 1) / 2) as u64
            || blocks.is_empty()
        {
            return None;
        }
        let tileset = tileset.string();
        let outdoor = outdoor
            .flag()
            .or_else(|| self.tilesets.get(&tileset).get("outdoor").flag());
        let solid = self
            .playtest
            .get("solid")
            .get(name)
            .items()
            .filter_map(|pair| {
                let mut pair = pair.items();
                cell(pair.next()?, pair.next()?)
            });
        Some(PlayMap {
            name: name.into(),
            label: label.string(),
            number,
            size,
            outdoor: outdoor.unwrap_or(tileset == OVERWORLD),
            palette: self.map_palettes.get(name).number(),
            connections: ["north", "south", "west", "east"].map(|side| {
                let (map, offset) = connection(connections.get(side))?;
                Some((
                    map,
                    cell_offsets
                        .get(side)
                        .number::<i16>()
                        .map_or(offset, i32::from),
                ))
            }),
            warps: events(warps, warp),
            signs: events(signs, sign),
            objects: events(objects, |it| object(it).filter(|it| !it.hidden)),
            stamps: self.assets.stamps.get(&(number as u32))?.clone(),
            cleared: Vec::new(),
            solid: solid.collect(),
            blocks,
            border_block: border.number().unwrap_or(0),
            carpets: self.carpets(name, &tileset),
            plain_warps: !self.carpets.get("function2Tilesets").items().any(|_| true),
            tileset: self.tileset(&tileset),
        })
    }

    /// A cooked map's number and its size in cells, without parsing the rest.
    pub(crate) fn outline(&self, name: &str) -> Option<(i32, [i32; 2])> {
        let [number, width, height, cells] = self
            .maps
            .get(name)
            .fields(["index", "width", "height", "cells"]);
        let number = number
            .number()
            .filter(|number| self.assets.stamps.contains_key(number))?;
        let size = [width.number::<u16>()?, height.number()?].map(|blocks| i32::from(blocks) * 2);
        // A painted map may end in half a block.
        let size = <[u16; 2]>::try_from(cells.numbers()).map_or(size, |cells| cells.map(i32::from));
        Some((number as i32, size))
    }

    /// Whether the world has the map, cooked or not.
    pub(crate) fn has_map(&self, name: &str) -> bool {
        self.maps.keys().any(|known| known == name)
    }

    /// The numbers of a map and its neighbours, as far as they are cooked.
    pub(crate) fn shown_with(&self, name: &str) -> Vec<u32> {
        let sides = self.maps.get(name).get("connections").members();
        let neighbours = sides.filter_map(|(_, side)| self.outline(&side.get("map").text()?));
        let all = self
            .outline(name)
            .into_iter()
            .chain(neighbours.take(Direction::ALL.len()));
        all.map(|(number, _)| number as u32).collect()
    }

    /// A map's characters, the hidden ones too, without parsing the rest.
    pub(crate) fn objects(&self, name: &str) -> Vec<Object> {
        events(self.maps.get(name).get("objects"), object)
    }

    /// A map's warps, without parsing the rest.
    pub(crate) fn warps(&self, name: &str) -> Vec<Warp> {
        events(self.maps.get(name).get("warps"), warp)
    }

    /// The tiles that can be surfed on a map. A cartridge lists the same ones for every tileset,
    /// and means them only where they move.
    pub(crate) fn water_tiles(&self, name: &str) -> Vec<u8> {
        let tileset = self
            .tilesets
            .get(&self.maps.get(name).get("tileset").string());
        let [animation, water, shore] = tileset.fields(["animation", "waterTiles", "shoreTiles"]);
        match animation.string().as_str() {
            "TILEANIM_NONE" => Vec::new(),
            _ => [water.numbers(), shore.numbers()].concat(),
        }
    }

    fn tileset(&self, name: &str) -> Tileset {
        let [blocks, walkable, counters, doors, warps, grass, heights] =
            self.tilesets.get(name).fields([
                "blocks",
                "walkable",
                "counterTiles",
                "doorTiles",
                "warpTiles",
                "grassTile",
                "groundHeights",
            ]);
        let blocks = blocks.items().map(|block| {
            let tiles = block.numbers::<u8>();
            [4, 6, 12, 14].map(|place| tiles.get(place).copied().unwrap_or(0))
        });
        // A world with no overworld is not a cartridge, and its unnamed ledges hold everywhere.
        let has_overworld = self.tilesets.keys().any(|key| key == OVERWORLD);
        let ledges = self.ledges.iter().filter(|ledge| match &ledge.tileset {
            Some(tileset) => tileset == name,
            None => name == OVERWORLD || !has_overworld,
        });
        let steps = self.tile_pairs.get("land").items().filter_map(|pair| {
            let [tileset, a, b] = pair.fields(["tileset", "a", "b"]);
            (tileset.text()? == name).then_some([a.number()?, b.number()?])
        });
        Tileset {
            blocks: blocks.take(256).collect(),
            walkable: walkable.numbers(),
            counters: counters.numbers(),
            doors: doors.numbers(),
            warps: warps.numbers(),
            grass: grass.number(),
            heights: heights.numbers(),
            ledges: ledges.cloned().collect(),
            steps: steps.collect(),
        }
    }

    fn carpets(&self, map: &str, tileset: &str) -> Option<[Vec<u8>; 4]> {
        let rules = &self.carpets;
        let [odd_map, odd_tile] = rules.get("ssAnneBow").fields(["map", "tile"]);
        if odd_map.string() == map {
            return Some(Direction::ALL.map(|_| odd_tile.number().into_iter().collect()));
        }
        let listed =
            rules.get("function2Maps").lists(map) || rules.get("function2Tilesets").lists(tileset);
        (listed && !rules.get("edgeMaps").lists(map)).then(|| {
            rules
                .get("tiles")
                .fields(Direction::NAMES)
                .map(Json::numbers)
        })
    }
}

impl PlayMap {
    pub fn contains(&self, [x, y]: Cell) -> bool {
        (0..self.size[0]).contains(&x) && (0..self.size[1]).contains(&y)
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let [width, height] = self.size;
        (0..height).flat_map(move |y| (0..width).map(move |x| [x, y]))
    }

    /// Takes away the bush on a cell, which becomes ground like that beside it.
    pub fn clear(&mut self, cell: Cell) {
        let beside = Direction::ALL.map(|way| way.from(cell, 1));
        let ground = beside
            .into_iter()
            .find(|&cell| self.is_walkable(cell))
            .map(|cell| self.tile(cell));
        self.cleared.extend(ground.map(|tile| (cell, tile)));
        self.stamps.retain(|&stamp| stamp != cell);
    }

    /// Makes more tiles walkable.
    pub fn walk_on(&mut self, tiles: &[u8]) {
        self.tileset.walkable.extend(tiles);
    }

    fn tile(&self, cell @ [x, y]: Cell) -> u8 {
        if let Some(&(_, tile)) = self.cleared.iter().find(|(cleared, _)| *cleared == cell) {
            return tile;
        }
        let block = match self.contains(cell) {
            true => self.blocks[(y / 2 * ((self.size[0] + 1) / 2) + x / 2) as usize],
            false => self.border_block,
        };
        let corners = self.tileset.blocks.get(usize::from(block));
        corners.map_or(0, |corners| corners[((y & 1) * 2 + (x & 1)) as usize])
    }

    pub fn is_walkable(&self, cell: Cell) -> bool {
        self.contains(cell)
            && self.tileset.walkable.contains(&self.tile(cell))
            && !self.solid.contains(&cell)
            && !self.stamps.contains(&cell)
    }

    pub fn is_counter(&self, cell: Cell) -> bool {
        self.tileset.counters.contains(&self.tile(cell))
    }

    pub fn is_door(&self, cell: Cell) -> bool {
        self.tileset.doors.contains(&self.tile(cell))
    }

    pub fn is_grass(&self, cell: Cell) -> bool {
        self.tileset.grass == Some(self.tile(cell))
    }

    /// Whether two cells are on the same level.
    pub fn is_level(&self, from: Cell, to: Cell) -> bool {
        let (a, b) = (self.tile(from), self.tile(to));
        !self
            .tileset
            .steps
            .iter()
            .any(|&pair| pair == [a, b] || pair == [b, a])
    }

    pub fn has_ledge(&self, from: Cell, way: Direction) -> bool {
        let (standing, ahead) = (self.tile(from), way.from(from, 1));
        let fits = |ledge: &Ledge| {
            ledge.way == way
                && ledge.over == self.tile(ahead)
                && ledge.from.is_none_or(|tile| tile == standing)
        };
        self.contains(ahead) && self.tileset.ledges.iter().any(fits)
    }

    /// How high a character stands, in pixels.
    pub fn ground(&self, cell: Cell) -> i32 {
        let height = self.tileset.heights.get(usize::from(self.tile(cell)));
        height
            .filter(|_| self.contains(cell))
            .map_or(0, |&height| height.max(0).into())
    }

    pub fn warp_at(&self, cell: Cell) -> Option<&Warp> {
        self.warps.iter().find(|warp| warp.cell == cell)
    }

    /// The warp that stepping on a cell takes: a door, stairs or a hole.
    pub fn warp_on_entering(&self, cell: Cell) -> Option<&Warp> {
        let warp = self.warp_at(cell)?;
        let inland = Direction::ALL
            .iter()
            .all(|way| self.contains(way.from(cell, 1)));
        let marked = self.is_door(cell) || self.tileset.warps.contains(&self.tile(cell));
        (marked || self.plain_warps && inland).then_some(warp)
    }

    /// The warp that walking on from a cell takes: a doormat, or the mouth of a cave or gate.
    pub fn warp_on_leaving(&self, cell: Cell, way: Direction) -> Option<&Warp> {
        let (warp, ahead) = (self.warp_at(cell)?, way.from(cell, 1));
        let carpeted = self
            .carpets
            .as_ref()
            .is_some_and(|tiles| tiles[way as usize].contains(&self.tile(ahead)));
        // Stairs beside a wall must not take the player straight back.
        let stairs = self.tileset.warps.contains(&self.tile(cell))
            && !self.is_door(cell)
            && !self.plain_warps;
        (!stairs && (carpeted || !self.contains(ahead))).then_some(warp)
    }
}
