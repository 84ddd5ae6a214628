//! Carries the ring on around the neighbouring maps, whose own rings a host does not draw.

use std::collections::BTreeSet;

use vxcook_spec::{BLOCK_PX, BLOCK_TILES};

use crate::geometry::{Drawing, Rect};
use crate::shapes::{PlainBox, Scenery};
use crate::stages::classify::{RingBlocks, tile_height};
use crate::stages::measure::site::Site;

/// How many blocks from the map's edge can be seen at the resting pitch, and a little more.
const REACH: i32 = 6;

/// `rings` is in step with `neighbours`, and has none for a map of another tileset.
pub(crate) fn place(site: &mut Site, neighbours: &[Rect], rings: &[Option<RingBlocks>]) {
    let (seen, mut done) = (site.body.grown(REACH * BLOCK_TILES), BTreeSet::new());
    for (neighbour, ring) in neighbours.iter().zip(rings) {
        let Some(RingBlocks { block, depth }) = *ring else {
            continue;
        };
        let tiles = site.tileset.blocks[usize::from(block)];
        let block = PlainBox::Block {
            drawing: Drawing::new(site.tileset, BLOCK_TILES as usize, tiles),
            height: tile_height(tiles[0], site.tileset, site.shapes).into(),
        };
        let model = Scenery::PlainBox(block).into_model();
        let around = neighbour.grown(depth * BLOCK_TILES).intersection(seen);
        for (x, y) in around
            .tiles()
            .filter(|(x, y)| (x | y) & (BLOCK_TILES - 1) == 0)
        {
            let is_drawn =
                site.area.contains(x, y) || neighbours.iter().any(|it| it.contains(x, y));
            if !is_drawn && done.insert((x, y)) {
                let [east, south] = [x, y].map(|tiles| tiles / BLOCK_TILES * BLOCK_PX);
                site.place_beyond(&model, [east, 0, south]);
            }
        }
    }
}
