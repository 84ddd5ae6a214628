//! Where Polished Map keeps a tileset, in a project that has a Makefile.

use std::path::PathBuf;

pub(crate) const MAKEFILE: &str = "Makefile";

pub(crate) fn art_path(tileset: &str) -> PathBuf {
    format!("gfx/tilesets/{}.png", tileset.to_ascii_lowercase()).into()
}

pub(crate) fn blockset_path(tileset: &str) -> PathBuf {
    format!("gfx/blocksets/{}.bst", tileset.to_ascii_lowercase()).into()
}
