//! What is drawn around a map.

use serde::Serialize;
use vxcook_model::{Map, Ring, Tileset};

/// The block that surrounds a map, and how many deep.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct RingBlocks {
    pub(crate) block: u8,
    pub(crate) depth: i32,
}

impl RingBlocks {
    /// There is none if the tileset lacks the block. With `mend`, a map whose border block is water
    /// lies in the sea, although its tileset has a wall of trees.
    pub fn of(map: &Map, tileset: &Tileset, mend: bool) -> Option<Self> {
        let tiles = |block: u8| tileset.blocks.get(usize::from(block));
        let is_sea = tiles(map.border_block)
            .is_some_and(|tiles| tiles.iter().all(|it| tileset.water.contains(it)));
        let (block, depth) = match tileset.ring {
            Ring::TreeWall(block) if !(mend && is_sea) => (block, 1),
            _ => (map.border_block, 3),
        };
        tiles(block).map(|_| Self { block, depth })
    }
}
