//! The tree's tilesets.

use std::path::{Path, PathBuf};

use vxcook_model::{Block, Diagnostic, TILE_SIDE, Tile, Tileset};

use super::assembly::Statement;
use super::{Labels, Tree, shared};
use crate::cartridge;
use crate::picture::{Picture, tile_at};
use crate::report::Report;

pub(super) const CONSTANTS: &str = "constants/tileset_constants.asm";
const HEADERS: &str = "data/tilesets/tileset_headers.asm";
const GRAPHICS: &str = "gfx/tilesets.asm";
const COLLISION: &str = "data/tilesets/collision_tile_ids.asm";

pub(super) fn read(tree: &mut Tree) -> Result<(), Diagnostic> {
    let sources = [
        tree.source(CONSTANTS)?,
        tree.source(HEADERS)?,
        tree.source(GRAPHICS)?,
        tree.source(COLLISION)?,
    ];
    let [constants, headers, graphics, collision] =
        sources.each_ref().map(|source| source.statements());
    let (constants, headers, graphics, collision) = (constants?, headers?, graphics?, collision?);
    let labels = Labels::new(graphics.iter().chain(&collision));
    let mut flowers = [Tile::default(); 3];
    for (frame, flower) in (1..).zip(&mut flowers) {
        *flower = tiles(
            tree,
            &tree
                .root
                .join(format!("gfx/tilesets/flower/flower{frame}.png")),
            1,
        )?[0];
    }

    let mut ids = constants.iter().filter(|statement| statement.is("const"));
    for header in headers.iter().filter(|statement| statement.is("tileset")) {
        let id = ids
            .next()
            .ok_or_else(|| {
                header
                    .error("this tileset has no constant")
                    .hint(format!("add one to {CONSTANTS}"))
            })?
            .word(0)?;
        match tileset(tree, id, header, &labels) {
            Ok((mut tileset, origins)) => {
                cartridge::animate(&mut tileset, &flowers);
                tree.world
                    .tilesets
                    .insert(id.into(), shared(tileset, tree.base.tilesets.get(id)));
                tree.origins.tilesets.insert(id.into(), origins);
            }
            Err(error) => tree.diagnostics.push(error),
        }
    }
    Ok(())
}

fn tileset(
    tree: &mut Tree,
    id: &str,
    header: &Statement,
    labels: &Labels,
) -> Result<(Tileset, Vec<PathBuf>), Diagnostic> {
    let name = header.word(0)?;
    // The .2bpp that the build includes is made from this, and may be stale.
    let art = tree
        .included(labels.find(&format!("{name}_GFX"), header, GRAPHICS)?)?
        .with_extension("png");
    let (blockset, bytes) =
        tree.bytes(labels.find(&format!("{name}_Block"), header, GRAPHICS)?)?;
    let (blocks @ [_, ..], []) = bytes.as_chunks::<{ size_of::<Block>() }>() else {
        return Err(bad_blockset(&blockset, bytes.len()));
    };
    if blocks.len() > Tileset::MAX_BLOCKS {
        return Err(bad_blockset(&blockset, bytes.len()));
    }
    let walkable = labels.find(&format!("{name}_Coll"), header, COLLISION)?;
    let tileset = Tileset {
        tiles: tiles(tree, &art, Tileset::SHEET_COLUMNS)?,
        blocks: blocks.to_vec(),
        walkable: (0..walkable.arguments.len())
            .filter_map(|index| walkable.tile(index).transpose())
            .collect::<Result<_, _>>()?,
        counters: (1..=3)
            .filter_map(|index| header.tile(index).transpose())
            .collect::<Result<_, _>>()?,
        grass: header.tile(4)?,
        animation_name: Some(header.word(5)?.into()),
        ..tree
            .base
            .tilesets
            .get(id)
            .map_or_else(|| cartridge::new_tileset(id), |stock| (**stock).clone())
    };
    Ok((
        tileset,
        vec![art, blockset, walkable.file.into(), header.file.into()],
    ))
}

fn bad_blockset(path: &Path, length: usize) -> Diagnostic {
    Diagnostic::error(format!(
        "the blockset has {length} bytes, which is not 1 to 256 blocks of 16"
    ))
    .in_file(path)
    .hint("save it again from the editor")
}

/// At least one row of tiles.
fn tiles(tree: &mut Tree, path: &Path, columns: usize) -> Result<Vec<Tile>, Diagnostic> {
    const MAX_HEIGHT: usize = Tileset::MAX_TILES / Tileset::SHEET_COLUMNS * TILE_SIDE;
    let mut report = Report::new(path);
    let sheet = Picture::read(tree.files, path)?.shades(path, &mut report);
    tree.diagnostics.extend(report.finish());
    let (width, height) = (usize::from(sheet.width), usize::from(sheet.height));
    if width != columns * TILE_SIDE
        || height % TILE_SIDE != 0
        || !(TILE_SIDE..=MAX_HEIGHT).contains(&height)
    {
        return Err(
            Diagnostic::error(format!("the sheet is {width}×{height} pixels"))
                .in_file(path)
                .hint(format!(
                    "make it {} wide and a multiple of 8 high, up to {MAX_HEIGHT}",
                    columns * TILE_SIDE
                )),
        );
    }
    Ok((0..columns * height / TILE_SIDE)
        .map(|tile| {
            tile_at(
                &sheet,
                tile % columns * TILE_SIDE,
                tile / columns * TILE_SIDE,
            )
        })
        .collect())
}
