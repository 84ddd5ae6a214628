//! A pokered or pokeyellow source tree as an overlay.
//!
//! The tree is [assembled](assemble) as its Makefile says, and its tables are then read as the game
//! reads them, from their labels. So nothing here knows what a file or a macro is called.
//!
//! Reading takes three steps, each of which opens files of its own, so that a save repeats only
//! the later ones: [`assemble`] opens the assembly, [`survey`] the art and the blocksets, and
//! [`with_blocks`] the `.blk` files.

mod art;
mod blocks;
mod catalog;
mod events;
mod field;
mod headers;
mod makefile;
mod palettes;
mod speech;
#[cfg(test)]
mod tests;
mod texts;
mod tilesets;
mod tree;

use std::path::Path;

use vxcook_model::{Diagnostic, World};

pub(crate) use blocks::with_blocks;
pub(crate) use tree::Overlay;

use crate::Files;
use crate::assembly::{self, Program};
use crate::cartridge::Cartridge;
use catalog::Catalog;
use tree::Tree;

/// Assembles the tree at `root`, as the version of the game that `stock` is.
pub(crate) fn assemble(
    files: &dyn Files,
    root: &Path,
    stock: &World,
) -> Result<Program, Diagnostic> {
    assembly::assemble(files, root, &makefile::read(files, root, stock)?)
}

/// Lays all that a tree says over a cartridge, except for the maps' blocks.
///
/// Whatever the tree leaves as it was stays equal to the cartridge's.
pub(crate) fn survey(
    files: &dyn Files,
    root: &Path,
    program: &Program,
    stock: &Cartridge,
) -> Result<Overlay, Diagnostic> {
    let mut tree = Tree::new(files, root, program, &stock.world);
    let mut catalog = Catalog::new(program);
    let headers = headers::find(&mut tree, &mut catalog)?;
    let tilesets = tilesets::read(&mut tree, &mut catalog, &headers)?;
    art::read_sprites(&mut tree, &mut catalog, stock)?;
    let mentions = headers::read(&mut tree, &catalog, &headers, &tilesets);
    let characters = texts::read(&mut tree, &mentions);
    art::read_font(&mut tree, &characters);
    field::read(&mut tree, &catalog);
    palettes::read(&mut tree, &catalog);
    Ok(tree.finish())
}
