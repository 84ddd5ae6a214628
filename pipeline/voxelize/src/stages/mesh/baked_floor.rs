//! The ground bake: a chunk's level floor as a few quads over a page of its own.
//!
//! The bake changes no pixel. It stands in only for still, unshadowed tiles at ground level, and
//! its page holds each distinct block of them once. The runtime draws it slightly sunk, so it may
//! pass under the tiles that are kept as geometry.

use vxcook_spec::pak::{UV_ONE, Vertex};
use vxcook_spec::{BLOCK_PX, BLOCK_TILES, CHUNK_PX, CHUNK_TILES, TILE_PX};

use super::tiles::Tiles;
use crate::geometry::{Face, Facing, Quad, Rect};
use crate::stages::measure::{ChunkPlan, Surface};

/// The narrowest page that the PSP samples correctly, and the widest that is made, in blocks.
const PAGE_COLUMNS: [usize; 2] = [2, 4];
/// A block with fewer tiles to replace is not worth its texels.
const MIN_TILES: u32 = 4;

/// The tiles of a block, and also the blocks of a chunk.
const BLOCK: Rect = Rect {
    x: 0,
    y: 0,
    width: BLOCK_TILES,
    height: BLOCK_TILES,
};
const _: () = assert!(CHUNK_TILES == BLOCK_TILES * BLOCK_TILES);

/// Which of a chunk's tiles a bake stands in for.
#[derive(Debug, Default)]
pub(crate) struct BakedFloor {
    replaced: Tiles,
    /// The tile ids of each block on the page. They are sorted, so that chunks made of the same
    /// blocks share a page.
    pub pictures: Vec<[u8; 16]>,
    /// Tiles of one block that one quad draws, with that block's picture.
    patches: Vec<(Rect, [u8; 16])>,
}

impl BakedFloor {
    pub fn of(plan: &ChunkPlan) -> Self {
        let mut floor = Self::default();
        for (x, y) in BLOCK.tiles() {
            floor.add_block(plan, x * BLOCK_TILES, y * BLOCK_TILES);
        }
        floor.pictures.sort_unstable();
        floor.pictures.dedup();
        floor
    }

    /// How many fewer quads the floor takes with the bake.
    pub fn saving(&self) -> usize {
        self.replaced.count() - self.patches.len()
    }

    #[inline]
    pub fn replaces(&self, x: i32, y: i32) -> bool {
        self.replaced.contains(x, y)
    }

    /// The page's width and height in tiles, and its tile ids in reading order. A block that no
    /// quad shows has none.
    pub fn page(&self) -> ([usize; 2], Vec<Option<u8>>) {
        let [columns, rows] = self.page_size().map(|side| (side / TILE_PX) as usize);
        let mut tiles = vec![None; columns * rows];
        for (slot, picture) in self.pictures.iter().enumerate() {
            let [left, top] = self.slot_origin(slot).map(|at| at / TILE_PX);
            for ((x, y), &tile) in BLOCK.tiles().zip(picture) {
                tiles[(top + y) as usize * columns + (left + x) as usize] = Some(tile);
            }
        }
        ([columns, rows], tiles)
    }

    /// The quads that show the page on some of the chunk's blocks.
    pub fn quads(&self, plan: &ChunkPlan, within: Rect) -> Vec<Quad> {
        let origin = [plan.position.x, plan.position.y].map(|at| i32::from(at) * CHUNK_PX);
        let quad = |(tiles, picture): &(Rect, [u8; 16])| {
            let slot = self.pictures.partition_point(|other| other < picture);
            let [left, top] = self.slot_origin(slot);
            let [x, y, width, height] =
                [tiles.x, tiles.y, tiles.width, tiles.height].map(|tiles| tiles * TILE_PX);
            let [page_width, page_height] = self.page_size();
            let [u0, u1] = page_span(left + x % BLOCK_PX, width, page_width);
            let [v0, v1] = page_span(top + y % BLOCK_PX, height, page_height);
            let [min, max] = [[x, y], [x + width, y + height]]
                .map(|[x, y]| [(origin[0] + x) as i16, 0, (origin[1] + y) as i16]);
            let corners = Facing::Up.corners(min, max);
            let uv = [[u0, v1], [u1, v1], [u1, v0], [u0, v0]];
            std::array::from_fn(|corner| Vertex {
                uv: uv[corner],
                color: u32::MAX,
                position: corners[corner],
                padding: 0,
            })
        };
        let patches = self
            .patches
            .iter()
            .filter(|(tiles, _)| within.overlaps(*tiles));
        patches.map(quad).collect()
    }

    fn add_block(&mut self, plan: &ChunkPlan, left: i32, top: i32) {
        if !plan.body.contains(left, top) {
            return;
        }
        // A bit for each tile: those to replace, and those that the bake may pass under.
        let (mut wanted, mut allowed) = (0u16, 0u16);
        let mut picture = [0; 16];
        for (bit, (x, y)) in BLOCK.tiles().enumerate() {
            let (x, y) = (left + x, top + y);
            let (column, height) = (plan.column(x, y), plan.heights.at(x, y));
            allowed |= u16::from(column.surface != Surface::Absent && height >= 0) << bit;
            if column.surface == Surface::Floor && height == 0 {
                picture[bit] = column.top;
                let is_still = !plan.traits[usize::from(column.top)].animated;
                wanted |= u16::from(is_still && plan.heights.occlusion(x, y) == [0; 4]) << bit;
            }
        }
        if wanted.count_ones() < MIN_TILES {
            return;
        }
        self.pictures.push(picture);
        for row in 0..BLOCK_TILES {
            self.replaced.0[(top + row) as usize] |= (wanted >> (row * BLOCK_TILES) & 0xf) << left;
        }
        while wanted != 0 {
            let patch = largest_patch(wanted, allowed);
            wanted &= !bits(patch);
            let tiles = Rect::new(left + patch.x, top + patch.y, patch.width, patch.height);
            self.patches.push((tiles, picture));
        }
    }

    pub fn page_columns(&self) -> usize {
        PAGE_COLUMNS[usize::from(self.pictures.len() > PAGE_COLUMNS[0] * PAGE_COLUMNS[0])]
    }

    fn page_size(&self) -> [i32; 2] {
        let columns = self.page_columns();
        [columns, self.pictures.len().div_ceil(columns).max(1)]
            .map(|blocks| blocks as i32 * BLOCK_PX)
    }

    fn slot_origin(&self, slot: usize) -> [i32; 2] {
        let columns = self.page_columns();
        [slot % columns, slot / columns].map(|blocks| blocks as i32 * BLOCK_PX)
    }
}

/// The rectangle of `allowed` tiles, from the first wanted row down, that holds most `wanted` ones.
fn largest_patch(wanted: u16, allowed: u16) -> Rect {
    if wanted == u16::MAX {
        return BLOCK;
    }
    let first = wanted.trailing_zeros() as i32;
    let (column, row) = (first % BLOCK_TILES, first / BLOCK_TILES);
    let mut best = (0, Rect::new(column, row, 1, 1));
    for left in (0..=column).rev() {
        for (right, bottom) in
            Rect::new(column, row, BLOCK_TILES - column, BLOCK_TILES - row).tiles()
        {
            let patch = Rect::new(left, row, right - left + 1, bottom - row + 1);
            let (tiles, gain) = (bits(patch), (bits(patch) & wanted).count_ones());
            if tiles & !allowed == 0 && gain > best.0 {
                best = (gain, patch);
            }
        }
    }
    best.1
}

/// A bit for each tile of a rectangle within a block.
fn bits(patch: Rect) -> u16 {
    let row = ((1 << patch.width) - 1) << patch.x;
    (patch.y..patch.bottom()).fold(0, |bits, y| bits | row << (y * BLOCK_TILES))
}

/// The texture coordinates just inside `length` texels from `start`, on a page of `side` texels.
fn page_span(start: i32, length: i32, side: i32) -> [u16; 2] {
    let (steps, inset) = (i32::from(Face::UV_STEPS), i32::from(Face::INSET));
    let ends = [start * steps + inset, (start + length) * steps - inset];
    ends.map(|at| (at * (UV_ONE as i32 / steps) / side) as u16)
}
