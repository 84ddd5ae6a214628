//! A map: blocks, events and connections.

use std::collections::BTreeMap;

use serde::Serialize;
use vxcook_spec::{BLOCK_PX, BLOCK_TILES, CELL_PX};

use crate::Prop;
use crate::shapes::Class;

/// One map. Sizes are in blocks (32 px) and event positions in cells (16 px).
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Map {
    /// The constant that warps and connections use, such as `HARBOR_TOWN`.
    pub id: String,
    /// The name that text tables use, such as `HarborTown`.
    pub label: String,
    /// The number that ops and the pak use. Unique in a world.
    pub index: u32,
    /// Where a cartridge keeps the map, for the GAME section. Overlays leave it as it is.
    pub source: Option<String>,
    /// The tileset's id.
    pub tileset: String,
    /// Blocks from west to east.
    pub width: u16,
    /// Blocks from north to south.
    pub height: u16,
    /// Block ids, row by row.
    pub blocks: Vec<u8>,
    /// The block that lies beyond the edge for collision and tile lookups.
    pub border_block: u8,
    /// Whether the map lies under the sky. `None` follows [`crate::Tileset::outdoor`].
    pub outdoor: Option<bool>,
    /// Neighbours that the player walks into.
    pub connections: BTreeMap<Direction, Connection>,
    /// Doors and stairs; [`Warp::dest_warp`] counts these from 1.
    pub warps: Vec<Warp>,
    /// Cells with something to read.
    pub signs: Vec<Sign>,
    /// Characters and items.
    pub objects: Vec<Object>,
    /// Pins that hold on this map only.
    pub pins: MapPins,
    /// Generated scenery, in the order of the objects' ids.
    pub props: Vec<Prop>,
}

impl Map {
    /// Its columns and rows of tiles.
    pub fn size_in_tiles(&self) -> [i32; 2] {
        [self.width, self.height].map(|blocks| i32::from(blocks) * BLOCK_TILES)
    }

    /// Its columns and rows of cells.
    pub fn size_in_cells(&self) -> [i32; 2] {
        [self.width, self.height].map(|blocks| i32::from(blocks) * (BLOCK_PX / CELL_PX))
    }
}

/// A side of a map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Direction {
    North,
    South,
    West,
    East,
}

impl Direction {
    /// Every side.
    pub const ALL: [Self; 4] = [Self::North, Self::South, Self::West, Self::East];

    /// The side that faces this one across a seam.
    pub fn opposite(self) -> Self {
        match self {
            Self::North => Self::South,
            Self::South => Self::North,
            Self::West => Self::East,
            Self::East => Self::West,
        }
    }

    /// The lower-case name.
    pub fn name(self) -> &'static str {
        match self {
            Self::North => "north",
            Self::South => "south",
            Self::West => "west",
            Self::East => "east",
        }
    }

    /// Where a neighbour on this side starts, in blocks from the map's north-west corner.
    pub fn neighbour_origin(self, offset: i32, map: [u16; 2], neighbour: [u16; 2]) -> [i32; 2] {
        match self {
            Self::North => [offset, -i32::from(neighbour[1])],
            Self::South => [offset, i32::from(map[1])],
            Self::West => [-i32::from(neighbour[0]), offset],
            Self::East => [i32::from(map[0]), offset],
        }
    }
}

/// A seam to another map.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Connection {
    /// The neighbour's id.
    pub map: String,
    /// How many blocks east or south of this map's corner the neighbour starts.
    pub offset: i32,
}

/// A cell that leads elsewhere.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Warp {
    /// The cell's column.
    pub x: i32,
    /// The cell's row.
    pub y: i32,
    /// A map's id, or [`Warp::LAST_MAP`].
    pub dest_map: String,
    /// Which of the destination's warps to arrive on, from 1.
    pub dest_warp: u32,
}

impl Warp {
    /// The destination that means "back outside".
    pub const LAST_MAP: &str = "LAST_MAP";
}

/// A cell with something to read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Sign {
    /// The cell's column.
    pub x: i32,
    /// The cell's row.
    pub y: i32,
    /// The text's constant.
    pub text: String,
}

/// A character or an item on a map.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Object {
    /// Its number on the map, from 1.
    pub index: u32,
    /// Its constant.
    pub name: Option<String>,
    /// The cell's column.
    pub x: i32,
    /// The cell's row.
    pub y: i32,
    /// A key of [`crate::Game::sprite_sheets`].
    pub sprite: String,
    /// `STAY` or `WALK`.
    pub movement: String,
    /// Which way it faces or may walk.
    pub range: String,
    /// The constant of what it says.
    pub text: String,
    /// Whether a script has to reveal it first.
    pub hidden: bool,
    /// The item that it is.
    pub item: Option<String>,
    /// The trainer class that it is.
    pub trainer_class: Option<String>,
    /// Which of that class's parties it has.
    pub trainer_party: Option<u32>,
    /// The creature that it is.
    pub pokemon: Option<String>,
    /// That creature's level.
    pub level: Option<u32>,
}

/// Pins that outrank the tileset's on one map.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct MapPins {
    /// By tile id.
    pub tiles: BTreeMap<u8, Class>,
    /// By position, `[x, y]` in tiles. These outrank everything, building templates included.
    pub places: BTreeMap<[i32; 2], Class>,
}

/// What surrounds the maps of a tileset in the diorama.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub enum Ring {
    /// Each map's own border block, three blocks deep.
    #[default]
    BorderBlock,
    /// A wall of this block, one block deep, whatever the map's border block is.
    TreeWall(u8),
}
