//! The plan of a chunk: all that the mesh and the bake may know of a map.

use bytemuck::NoUninit;
use serde::{Deserialize, Serialize};
use vxcook_model::{Digest, TILE_SIDE, Tileset};
use vxcook_spec::CHUNK_TILES;

use super::painted::PaintedPlan;
use crate::geometry::Rect;
use crate::shapes::ModelRef;

/// Tiles along a chunk.
const SIDE: usize = CHUNK_TILES as usize;

/// A chunk's column and row on its map. The border ring has negative ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ChunkPos {
    /// The row. It comes first so that chunks sort in reading order.
    pub y: i16,
    /// The column.
    pub x: i16,
}

/// What stands in one chunk. Equal plans give equal meshes.
///
/// Tiles are counted from the chunk's north-west corner.
#[derive(Clone, Debug)]
pub struct ChunkPlan {
    pub(super) digest: Digest,
    pub(crate) position: ChunkPos,
    /// Rows of tiles on the sheet, which texture coordinates are scaled by.
    pub(crate) sheet_rows: u8,
    /// The part of the chunk and its rim that is the map proper.
    pub(crate) body: Rect,
    /// Row by row.
    pub(crate) columns: [[Column; SIDE]; SIDE],
    pub(crate) heights: Heights,
    /// The heights if round scenery stood as boxes.
    pub(crate) box_heights: Heights,
    /// The art of walls; see [`Column::fold`]. Each band has a front tile and a back tile.
    pub(crate) folds: Vec<[u8; 2]>,
    /// By tile id. Tiles that the columns do not show have the default.
    pub(crate) traits: [TileTraits; Tileset::MAX_TILES],
    pub(crate) models: Vec<ModelRef>,
    pub(crate) placed: Vec<Placed>,
    /// On a painted map, what it has in place of columns.
    pub(crate) painted: Option<std::sync::Arc<PaintedPlan>>,
}

impl ChunkPlan {
    /// A hash of the whole plan.
    pub fn digest(&self) -> Digest {
        self.digest
    }

    /// How many models stand in the chunk.
    pub fn placements(&self) -> usize {
        self.placed.len()
    }

    /// The column at a tile of the chunk.
    #[inline]
    pub(crate) fn column(&self, x: i32, y: i32) -> &Column {
        &self.columns[y as usize][x as usize]
    }

    /// The tile that a band of a column's front or back shows. Band 0 starts at the ground.
    #[inline]
    pub(crate) fn band_tile(&self, column: &Column, band: i32, back: bool) -> u8 {
        match column.fold {
            0 => column.side,
            fold => {
                self.folds[usize::from(fold) - 1 + (band + 1).max(0) as usize][usize::from(back)]
            }
        }
    }

    pub(super) fn empty(position: ChunkPos, tileset: &Tileset) -> Self {
        let rows = tileset.tiles.len().div_ceil(Tileset::SHEET_COLUMNS);
        Self {
            digest: Digest::default(),
            position,
            sheet_rows: rows.min(Tileset::SHEET_COLUMNS) as u8,
            body: Rect::default(),
            columns: Default::default(),
            heights: Heights::default(),
            box_heights: Heights::default(),
            folds: Vec::new(),
            traits: [TileTraits::default(); Tileset::MAX_TILES],
            models: Vec::new(),
            placed: Vec::new(),
            painted: None,
        }
    }

    pub(super) fn add_model(&mut self, model: &ModelRef, at: [i16; 3], scope: Scope) {
        let model = self
            .models
            .iter()
            .position(|known| known == model)
            .unwrap_or_else(|| {
                self.models.push(model.clone());
                self.models.len() - 1
            });
        self.placed.push(Placed { model, at, scope });
    }

    /// Computes the digest.
    pub(super) fn seal(&mut self) {
        // Naming every field makes a new one a compile error until it is hashed.
        let Self {
            digest,
            position,
            sheet_rows,
            body,
            columns,
            heights,
            box_heights,
            folds,
            traits,
            models,
            placed,
            painted,
        } = self;
        let models: Vec<_> = models.iter().map(ModelRef::digest).collect();
        let varying = (
            position,
            sheet_rows,
            body,
            folds,
            models,
            placed,
            painted.as_deref(),
        );
        let bytes = postcard::to_extend(&varying, Vec::with_capacity(8192));
        let mut bytes = bytes.expect("a plan's sequences have known lengths");
        // Every platform that cooks is little-endian, as the pak's vertices already require.
        bytes.extend_from_slice(bytemuck::cast_slice(columns.as_flattened()));
        bytes.extend_from_slice(bytemuck::cast_slice(heights.0.as_flattened()));
        bytes.extend_from_slice(bytemuck::cast_slice(box_heights.0.as_flattened()));
        bytes.extend_from_slice(bytemuck::cast_slice(traits));
        // BLAKE3 hashes eight whole KiB side by side, which is quicker than five and a bit.
        bytes.resize(bytes.len().next_multiple_of(4096), 0);
        *digest = Digest::of_bytes(&bytes);
    }
}

impl PartialEq for ChunkPlan {
    fn eq(&self, other: &Self) -> bool {
        self.digest == other.digest
    }
}

impl Eq for ChunkPlan {}

/// What is built on one tile. A field that its surface does not use is zero.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, NoUninit)]
pub(crate) struct Column {
    /// Where its bands start in [`ChunkPlan::folds`], counted from 1: first the one below the
    /// ground, then each upwards. With 0, every band shows `side`.
    pub fold: u16,
    pub surface: Surface,
    /// The tile on its top.
    pub top: u8,
    /// The tile on its sides, unless it has a fold.
    pub side: u8,
    /// Whether it is a box at the lowest level of round scenery.
    pub round: bool,
    /// The tile on that box.
    pub round_tile: u8,
    /// How far a roof's corners rise above the wall: south-west, south-east, north-east, north-west.
    pub rises: [u8; 4],
    /// A bit each for the west and the east end of a roof, if no equal roof goes on from it.
    pub open_ends: u8,
}

/// What a column's top is.
#[repr(u8)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, NoUninit)]
pub(crate) enum Surface {
    /// There is no column.
    #[default]
    Absent,
    /// Art seen from above, at any height.
    Floor,
    Water,
    /// The top of a box whose art is folded up its front.
    Lid,
    /// A slope on such a box.
    Roof,
}

/// The heights of a chunk's columns, and of a rim of one tile around them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Heights([[i16; SIDE + 2]; SIDE + 2]);

impl Heights {
    /// The tiles that have a height.
    pub const EXTENT: Rect = Rect {
        x: -1,
        y: -1,
        width: CHUNK_TILES + 2,
        height: CHUNK_TILES + 2,
    };

    #[inline]
    pub fn at(&self, x: i32, y: i32) -> i16 {
        self.0[(y + 1) as usize][(x + 1) as usize]
    }

    /// How many taller tiles shade each corner of a top: south-west, south-east, north-east and
    /// north-west. Behind both of its edges, the diagonal neighbour adds nothing.
    #[inline]
    pub fn occlusion(&self, x: i32, y: i32) -> [u8; 4] {
        // The tile is within the chunk. Saying so spares the bounds checks below.
        let (x, y) = (x as usize % SIDE, y as usize % SIDE);
        let height = self.0[y + 1][x + 1];
        let taller = |column: usize, row: usize| u8::from(self.0[y + row][x + column] > height);
        let (north, south, west, east) = (taller(1, 0), taller(1, 2), taller(0, 1), taller(2, 1));
        [
            (south + west + taller(0, 2)).min(2),
            (south + east + taller(2, 2)).min(2),
            (north + east + taller(2, 0)).min(2),
            (north + west + taller(0, 0)).min(2),
        ]
    }

    /// A bit for each tile of a row that stands above its neighbour `dx`, `dy` away.
    #[inline]
    pub fn above(&self, y: i32, [dx, dy]: [i32; 2]) -> u16 {
        let row = |dx: i32, dy: i32| &self.0[(y + 1 + dy) as usize][(1 + dx) as usize..][..SIDE];
        let (own, other) = (row(0, 0), row(dx, dy));
        // In two steps, since the compiler vectorises each.
        let bits: [u16; SIDE] = std::array::from_fn(|x| if own[x] > other[x] { 1 << x } else { 0 });
        bits.into_iter().sum()
    }

    #[inline]
    pub(super) fn set(&mut self, x: i32, y: i32, height: i16) {
        self.0[(y + 1) as usize][(x + 1) as usize] = height;
    }
}

/// The little that merging and baking need to know of a tile's art.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, NoUninit)]
pub(crate) struct TileTraits {
    /// Each row is one shade, so the tile can be stretched sideways.
    pub even_rows: bool,
    /// Each column is one shade, so it can be stretched up and down.
    pub even_columns: bool,
    pub animated: bool,
}

impl TileTraits {
    pub(super) fn of(tileset: &Tileset, tile: u8) -> Self {
        let art = tileset.tile(tile);
        let animated = tileset.animations.iter().any(|moving| moving.tile == tile);
        Self {
            even_rows: !animated && art.iter().all(|row| *row == [row[0]; TILE_SIDE]),
            even_columns: !animated && *art == [art[0]; TILE_SIDE],
            animated,
        }
    }
}

/// A model in its place.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Placed {
    /// Its position in [`ChunkPlan::models`].
    pub model: usize,
    /// Its origin in the map's pixels.
    pub at: [i16; 3],
    pub scope: Scope,
}

/// When something is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(crate) enum Scope {
    /// Only while its map is the current one.
    Ring,
    /// Always.
    Body,
    /// Until the guest removes the stamp of this cell.
    Stamp([i16; 2]),
}
