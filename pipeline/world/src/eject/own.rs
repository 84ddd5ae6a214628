//! Which files are the project's own.

use std::path::{Path, PathBuf};

use vxcook_model::Origins;

use crate::names;

/// The first of a part's files that lies in the project's `folder`.
pub(super) fn own_file<'a>(paths: Option<&'a Vec<PathBuf>>, folder: &str) -> Option<&'a Path> {
    (paths?.iter().map(PathBuf::as_path)).find(|path| is_in(path, folder))
}

pub(super) fn is_in(path: &Path, folder: &str) -> bool {
    (path.iter().next()).is_some_and(|top| top.eq_ignore_ascii_case(folder))
}

/// The project's Tiled file of a map.
pub(super) fn own_tiled_map<'a>(origins: &'a Origins, id: &str) -> Option<&'a Path> {
    own_file(origins.maps.get(id), "maps").filter(|path| names::extension(path) != "blk")
}
