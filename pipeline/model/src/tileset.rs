//! A tileset: art, blocks and what each tile means for walking.

use std::collections::BTreeSet;

use serde::Serialize;
use vxcook_spec::{BLOCK_TILES, TILE_PX, animation};

use crate::Ring;

/// Pixels along a side of a [`Tile`].
pub const TILE_SIDE: usize = TILE_PX as usize;

/// Tiles along a side of a [`Block`].
pub const BLOCK_SIDE: usize = BLOCK_TILES as usize;

/// An 8×8 tile as rows of shades: 0 is the lightest, 3 the darkest.
pub type Tile = [[u8; TILE_SIDE]; TILE_SIDE];

/// The tile ids of a 4×4 block, row by row.
pub type Block = [u8; BLOCK_SIDE * BLOCK_SIDE];

/// One tileset. Tilesets that share a sheet each hold a copy of it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Tileset {
    /// The constant that maps name, such as `COAST`.
    pub id: String,
    /// Art by tile id: at most 256 tiles, in whole rows of [`Tileset::SHEET_COLUMNS`].
    /// A block may name a tile beyond these; see [`Tileset::tile`].
    pub tiles: Vec<Tile>,
    /// Blocks by id, at most 256.
    pub blocks: Vec<Block>,
    /// A cell can be walked on if its bottom-left tile is one of these.
    pub walkable: BTreeSet<u8>,
    /// Open water.
    pub water: BTreeSet<u8>,
    /// Tiles that count as water although they draw its edge.
    pub shore: BTreeSet<u8>,
    /// Doors, which fold into the wall above them.
    pub doors: BTreeSet<u8>,
    /// Tiles that take a warp when stepped on.
    pub warps: BTreeSet<u8>,
    /// Tiles that can be talked across, in the source's order.
    pub counters: Vec<u8>,
    /// Tall grass.
    pub grass: Option<u8>,
    /// The tile that stands up as a flower.
    pub flower: Option<u8>,
    /// Tiles whose art changes over time.
    pub animations: Vec<TileAnimation>,
    /// The animation's constant, which only a guest reads.
    pub animation_name: Option<String>,
    /// Blocks whose pinned props can be removed at run time, such as a bush to cut.
    pub cuttable_blocks: BTreeSet<u8>,
    /// Whether maps of this tileset lie under the sky, unless they say otherwise.
    pub outdoor: bool,
    /// What surrounds its maps.
    pub ring: Ring,
}

impl Tileset {
    /// Tiles in a row of a sheet.
    pub const SHEET_COLUMNS: usize = 16;
    /// How many tile ids there are.
    pub const MAX_TILES: usize = 256;
    /// How many block ids there are.
    pub const MAX_BLOCKS: usize = 256;

    /// A tile's art. An id beyond the sheet is blank.
    pub fn tile(&self, id: u8) -> &Tile {
        self.tiles
            .get(usize::from(id))
            .unwrap_or(&[[0; TILE_SIDE]; TILE_SIDE])
    }
}

/// A tile's art at each step of the animation.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct TileAnimation {
    /// The tile that it replaces.
    pub tile: u8,
    /// Its art at each step.
    pub frames: [Tile; animation::FRAMES],
}

impl TileAnimation {
    /// Water: the art sways east and back.
    pub fn ripple(tile: u8, art: &Tile) -> Self {
        let frames = animation::WATER_SHIFTS.map(|shift| {
            art.map(|mut row| {
                row.rotate_right(shift.into());
                row
            })
        });
        Self { tile, frames }
    }

    /// A flower: three drawings take turns.
    pub fn sway(tile: u8, drawings: &[Tile; 3]) -> Self {
        let frames = animation::FLOWER_FRAMES.map(|number| drawings[usize::from(number) - 1]);
        Self { tile, frames }
    }
}

/// A tileset in full colour. Shapes are still read from its shades.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[doc(hidden)]
#[non_exhaustive]
pub struct ColoredTiles {
    /// The same tileset, with entries of the palette in place of shades.
    pub tileset: Tileset,
    pub palette: Vec<crate::color::Rgb>,
}

impl ColoredTiles {
    pub fn new(tileset: Tileset, palette: Vec<crate::color::Rgb>) -> Self {
        Self { tileset, palette }
    }
}
