//! A tileset's blocks: a .bst file, or a Tiled map on which each 4×4 patch is a block.

use std::path::Path;

use vxcook_model::{BLOCK_SIDE, Block, Diagnostic, Place, Tileset};
use vxcook_spec::TILE_PX;

use super::map::main_layer;
use super::sheet::Traits;
use crate::report::Report;
use crate::tiled::{self, Grid};
use crate::{Files, files, names};

const MAX_BLOCKS: usize = Tileset::MAX_BLOCKS;

#[derive(Debug)]
pub(crate) struct Blockset {
    pub tileset: String,
    pub blocks: Vec<Block>,
    pub traits: Traits,
}

pub(crate) fn read(
    files: &dyn Files,
    path: &Path,
    report: &mut Report,
) -> Result<Blockset, Diagnostic> {
    let tileset = names::tileset(&names::stem(path));
    if names::extension(path) != "bst" {
        return read_tiled(&tiled::TileMap::read(files, path)?, tileset, report);
    }
    let bytes = files::require(files, path, "the blockset")?.bytes;
    match bytes.as_chunks() {
        (blocks, []) if (1..=MAX_BLOCKS).contains(&blocks.len()) => Ok(Blockset {
            tileset,
            blocks: blocks.to_vec(),
            traits: Traits::default(),
        }),
        _ => Err(Diagnostic::error(format!(
            "the file has {} bytes, and a blockset has 16 for each of 1 to {MAX_BLOCKS} blocks",
            bytes.len()
        ))
        .hint("save it again")),
    }
}

fn read_tiled(
    document: &tiled::TileMap,
    by_name: String,
    report: &mut Report,
) -> Result<Blockset, Diagnostic> {
    if document.tile_size != [f64::from(TILE_PX); 2] {
        return Err(Diagnostic::error("a blockset is painted in 8×8 tiles")
            .hint("set the tile size in Map > Map Properties; a map belongs in maps/"));
    }
    let grid = main_layer(document, "tiles", report)?;
    let mut properties = document
        .properties
        .reader("the blockset".to_owned(), None, report);
    let tileset = properties
        .word("gen1Tileset")
        .map_or(by_name, |id| names::constant(&id));
    let per_row = properties
        .number("blocksPerRow", 1..=MAX_BLOCKS as i64)
        .unwrap_or(grid.width.div_ceil(BLOCK_SIDE));
    let count = properties
        .number("blockCount", 0..=MAX_BLOCKS as i64)
        .unwrap_or(0);
    let traits = Traits::read(&mut properties);
    properties.finish();
    let mut blocks = vec![Block::default(); count];
    paint(document, grid, per_row, &mut blocks, report);
    if blocks.is_empty() && !report.has_errors() {
        return Err(Diagnostic::error("the blockset has no blocks")
            .hint("paint a 4×4 patch of tiles in its top-left corner"));
    }
    Ok(Blockset {
        tileset,
        blocks,
        traits,
    })
}

/// Painting beyond the last block adds blocks. An empty cell is tile 0.
fn paint(
    document: &tiled::TileMap,
    grid: &Grid,
    per_row: usize,
    blocks: &mut Vec<Block>,
    report: &mut Report,
) {
    let mut sheet = None;
    for ([x, y], cell) in grid.positioned() {
        let Some(gid) = cell.gid() else { continue };
        let [x, y] = [x + grid.origin[0], y + grid.origin[1]];
        let mut fault = |message: String, hint: &str| {
            report.add(Diagnostic::error(message).at(Place::Tile(x, y)).hint(hint))
        };
        let [column, row] = [x, y].map(|at| usize::try_from(at).unwrap_or(usize::MAX));
        let block = (row / BLOCK_SIDE)
            .saturating_mul(per_row)
            .saturating_add(column / BLOCK_SIDE);
        if column / BLOCK_SIDE >= per_row || block >= MAX_BLOCKS {
            fault(
                format!("the tile lies outside the {MAX_BLOCKS} blocks in rows of {per_row}"),
                "add blocks at the bottom, which keeps the others' numbers",
            );
            continue;
        }
        let found = document
            .tile(gid)
            .filter(|(owner, _)| *sheet.get_or_insert(&owner.id) == &owner.id);
        match (
            found.and_then(|(_, tile)| u8::try_from(tile).ok()),
            cell.flip(),
        ) {
            (None, _) => fault(
                "the tile is not one of this tileset's 256".to_owned(),
                "paint it again from the tileset's own sheet",
            ),
            (Some(tile), Some(flip)) => fault(
                format!("tile {tile} is {flip}"),
                "tiles cannot be flipped; draw the mirror image as a tile of its own",
            ),
            (Some(tile), None) => {
                blocks.resize(blocks.len().max(block + 1), Block::default());
                blocks[block][row % BLOCK_SIDE * BLOCK_SIDE + column % BLOCK_SIDE] = tile;
            }
        }
    }
}
