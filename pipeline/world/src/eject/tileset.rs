//! A tileset's art, tile properties and blocks.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::{Value, json};
use vxcook_model::{BLOCK_SIDE, GREYS, Ring, TILE_SIDE, TileAnimation, Tileset};

use super::json::{self, properties};
use crate::loader::Hop;
use crate::source::sheet::Mark;
use crate::{names, picture};

/// Blocks in a row of a blockset or of its picture.
pub(super) const BLOCKS_PER_ROW: usize = 8;
/// Pixels along a side of a block.
pub(super) const BLOCK: usize = BLOCK_SIDE * TILE_SIDE;
const COLUMNS: usize = Tileset::SHEET_COLUMNS;

/// The art, in four greys.
pub(super) fn png(tileset: &Tileset) -> Vec<u8> {
    let (width, rows) = (
        COLUMNS * TILE_SIDE,
        tileset.tiles.len().div_ceil(COLUMNS).max(1),
    );
    let pixels = (0..width * rows * TILE_SIDE).map(|at| {
        let (x, y) = (at % width, at / width);
        let tile = tileset.tile((y / TILE_SIDE * COLUMNS + x / TILE_SIDE) as u8);
        GREYS[usize::from(tile[y % TILE_SIDE][x % TILE_SIDE])]
    });
    picture::encode(width, &pixels.collect::<Vec<_>>(), None)
}

/// The Tiled tileset that says what each tile means.
pub(super) fn tiles_tsj(tileset: &Tileset, hops: &BTreeSet<Hop>) -> Value {
    let name = format!("tiles_{}", tileset.id);
    let count = tileset.tiles.len();
    let mut root = json::tileset(&name, &format!("{name}.png"), TILE_SIDE, COLUMNS, count);
    let ring = match tileset.ring {
        Ring::BorderBlock => "border".to_owned(),
        Ring::TreeWall(block) => block.to_string(),
    };
    root["properties"] = properties([("outdoor", json!(tileset.outdoor)), ("ring", json!(ring))]);
    let tiles = (0..=u8::MAX).take(count).filter_map(|tile| {
        let marks = Mark::ALL
            .into_iter()
            .filter(|&(mark, _)| has(tileset, tile, mark));
        let named = marks.map(|(_, name)| (name, json!(true)));
        let named: Vec<_> = named.chain(ledge(hops, tile)).collect();
        (!named.is_empty()).then(|| json!({ "id": tile, "properties": properties(named) }))
    });
    root["tiles"] = tiles.collect();
    root
}

fn has(tileset: &Tileset, tile: u8, mark: Mark) -> bool {
    match mark {
        Mark::Walkable => tileset.walkable.contains(&tile),
        Mark::Grass => tileset.grass == Some(tile),
        Mark::Water => tileset.water.contains(&tile),
        Mark::Shore => tileset.shore.contains(&tile),
        Mark::Door => tileset.doors.contains(&tile),
        Mark::Warp => tileset.warps.contains(&tile),
        Mark::Counter => tileset.counters.contains(&tile),
        Mark::Flower => tileset.flower == Some(tile),
        Mark::Animated => {
            (tileset.animations).contains(&TileAnimation::ripple(tile, tileset.tile(tile)))
        }
    }
}

fn ledge(hops: &BTreeSet<Hop>, tile: u8) -> Vec<(&'static str, Value)> {
    let own: Vec<&Hop> = hops.iter().filter(|hop| hop.ledge == tile).collect();
    let from: Vec<String> = own.iter().map(|hop| hop.from.to_string()).collect();
    own.first().map_or_else(Vec::new, |hop| {
        vec![
            ("ledge", json!(hop.direction)),
            ("ledgeFrom", json!(from.join(", "))),
        ]
    })
}

/// The Tiled tileset that maps are painted with.
pub(super) fn blocks_tsj(tileset: &Tileset) -> Value {
    let name = format!("blocks_{}", tileset.id);
    let count = tileset.blocks.len();
    let mut root = json::tileset(&name, &format!("{name}.png"), BLOCK, BLOCKS_PER_ROW, count);
    root["properties"] = properties([("gen1Tileset", json!(tileset.id))]);
    root
}

/// The blocks as a map that is painted from `sheet`, a Tiled tileset or a bare picture.
pub(super) fn blockset_tmj(tileset: &Tileset, sheet: &Path) -> Value {
    const MAX_ROWS: usize = Tileset::MAX_BLOCKS / BLOCKS_PER_ROW;
    let source = format!("../{}", json::path(sheet));
    let mut entry = match names::extension(sheet).as_str() {
        "png" => {
            let name = format!("tiles_{}", tileset.id);
            json::tileset(&name, &source, TILE_SIDE, COLUMNS, tileset.tiles.len())
        }
        _ => json!({ "source": source }),
    };
    entry["firstgid"] = json!(1);
    // A blank row leaves room for new blocks.
    let rows = (tileset.blocks.len().div_ceil(BLOCKS_PER_ROW) + 1).min(MAX_ROWS);
    let [width, height] = [BLOCKS_PER_ROW * BLOCK_SIDE, rows * BLOCK_SIDE];
    let tiles = (0..width * height).map(|at| tile_at(tileset, at % width, at / width));
    let mut root = json::map(
        "Gen1Blockset",
        ([width, height], TILE_SIDE),
        entry,
        ("tiles", tiles),
    );
    root["properties"] = properties([
        ("blockCount", json!(tileset.blocks.len())),
        ("blocksPerRow", json!(BLOCKS_PER_ROW)),
    ]);
    root
}

/// The tile at a column and row of the blocks, laid out in rows of [`BLOCKS_PER_ROW`].
pub(super) fn tile_at(tileset: &Tileset, x: usize, y: usize) -> Option<u8> {
    let block = tileset
        .blocks
        .get(y / BLOCK_SIDE * BLOCKS_PER_ROW + x / BLOCK_SIDE)?;
    Some(block[y % BLOCK_SIDE * BLOCK_SIDE + x % BLOCK_SIDE])
}
