//! What Polished Map needs around a `.blk` to open it: the folders of a pokered tree.
//!
//! It takes the nearest folder with a Makefile for the project. It finds a map's size and tileset
//! from the name of its file, and a tileset's art and blocks from the tileset's name in lower case.

use std::fmt::Write;
use std::path::PathBuf;

use vxcook_model::{Map, Tileset, World};

use super::tileset;
use crate::Staged;
use crate::source::polished::{MAKEFILE, art_path, blockset_path};

const MAKEFILE_TEXT: &str = "# Polished Map finds a project by this file.\nall:\n\tvxcook cook\n";

/// Adds the files that are missing for these maps and tilesets.
pub(super) fn stage(staged: &mut Staged, world: &World, maps: &[&Map], tilesets: &[&Tileset]) {
    let mut add = |path: PathBuf, bytes: &dyn Fn() -> Vec<u8>| {
        if !staged.is_taken(&path) && !staged.added().any(|added| added == path) {
            staged.add(path, bytes());
        }
    };
    add(MAKEFILE.into(), &|| MAKEFILE_TEXT.into());
    add("constants/map_constants.asm".into(), &|| {
        sizes(world).into()
    });
    for Map {
        id, label, tileset, ..
    } in maps
    {
        let header = format!(
            "; For Polished Map. A cook does not read this file.\n\tmap_header {label}, {id}, {tileset}\n"
        );
        add(format!("data/maps/headers/{id}.asm").into(), &|| {
            header.clone().into()
        });
    }
    let used = maps
        .iter()
        .filter_map(|map| world.tilesets.get(&map.tileset));
    for tileset in used
        .map(|tileset| &**tileset)
        .chain(tilesets.iter().copied())
    {
        add(art_path(&tileset.id), &|| tileset::png(tileset));
        add(blockset_path(&tileset.id), &|| tileset.blocks.concat());
    }
}

/// Of every map, so that the file need not change when another is ejected.
fn sizes(world: &World) -> String {
    let mut text = String::from("; For Polished Map. A cook does not read this file.\n");
    for map in world.maps.values() {
        let _ = writeln!(
            text,
            "\tmap_const {}, {}, {}",
            map.id, map.width, map.height
        );
    }
    text
}
