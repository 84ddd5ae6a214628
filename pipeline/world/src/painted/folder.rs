//! Finds the maps and worlds in someone's folders.

use std::collections::BTreeSet;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use vxcook_model::Diagnostic;

use super::rules::TiledTable;
use crate::{Files, files, names, paths};

const MAX_DEPTH: usize = 8;
const MAX_ENTRIES: usize = 50_000;
/// Folders that hold what tools made, and so often a second copy of every map.
const MADE: [&str; 5] = ["node_modules", "dist", "target", "build", "__macosx"];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Found {
    /// Each with its id.
    pub maps: Vec<(String, PathBuf)>,
    pub worlds: Vec<PathBuf>,
    pub diagnostics: Vec<Diagnostic>,
}

pub(crate) fn find(files: &dyn Files, table: &TiledTable) -> Found {
    let (mut found, mut maps, mut entries) = (Found::default(), Vec::new(), 0);
    for root in &table.maps {
        let mut pending = vec![(root.clone(), 0)];
        while let Some((dir, depth)) = pending.pop() {
            let listed = match files.list(&dir) {
                Ok(listed) => listed,
                Err(error)
                    if depth == 0
                        && (error.kind() == ErrorKind::NotADirectory
                            || files.read(&dir).is_ok()) =>
                {
                    maps.push(dir);
                    break;
                }
                Err(error) => {
                    let error = files::unreadable(&dir, "the folder of maps", &error);
                    found
                        .diagnostics
                        .push(error.hint("correct `maps` under [tiled] in vxcook.toml"));
                    continue;
                }
            };
            entries += listed.len();
            if entries > MAX_ENTRIES || depth > MAX_DEPTH {
                let message = format!(
                    "a folder of maps may nest {MAX_DEPTH} deep and hold {MAX_ENTRIES} entries"
                );
                found.diagnostics.push(
                    Diagnostic::error(message)
                        .in_file(dir)
                        .hint("name the folder that holds only the maps"),
                );
                break;
            }
            for entry in listed {
                let (name, path) = (
                    entry.name.to_string_lossy().to_lowercase(),
                    dir.join(&entry.name),
                );
                if name.starts_with(['.', '#', '~'])
                    || table
                        .skip
                        .iter()
                        .any(|skipped| path.ends_with(paths::join(Path::new(""), skipped)))
                {
                    continue;
                }
                match (entry.is_dir, names::extension(&path).as_str()) {
                    (true, _) if !MADE.contains(&&*name) => pending.push((path, depth + 1)),
                    (false, "world") => found.worlds.push(path),
                    (false, "tmx" | "tmj") => maps.push(path),
                    (false, "json")
                        if files
                            .read(&path)
                            .is_ok_and(|file| looks_like_a_map(&file.bytes)) =>
                    {
                        maps.push(path)
                    }
                    _ => {}
                }
            }
        }
    }
    // The shallowest keeps the plain name, and a saved map wins over its export.
    maps.sort_by_cached_key(|path| {
        (
            path.components().count(),
            names::extension(path) == "json",
            path.clone(),
        )
    });
    let (mut ids, mut stems) = (BTreeSet::new(), BTreeSet::new());
    for path in maps
        .into_iter()
        .filter(|path| stems.insert(path.with_extension("")))
    {
        let mut id = id_of(&path);
        let mut folders = path.ancestors().skip(1);
        while !ids.insert(id.clone()) {
            id = format!("{}_{id}", folders.next().map_or_else(String::new, id_of));
        }
        found.maps.push((id, path));
    }
    found.maps.sort();
    found.worlds.sort();
    found
}

/// A game keeps much else as JSON, and only a whole parse could tell for sure.
fn looks_like_a_map(bytes: &[u8]) -> bool {
    let text = crate::text::decode(bytes);
    ["\"orientation\"", "\"layers\"", "\"tilewidth\""]
        .iter()
        .all(|key| text.contains(key))
}

pub(super) fn is_map_name(path: &Path) -> bool {
    matches!(names::extension(path).as_str(), "tmx" | "tmj" | "json")
}

/// `harbor town (old).tmx` gives `HARBOR_TOWN__OLD_`.
pub(super) fn id_of(path: &Path) -> String {
    let id = names::constant(&names::stem(path));
    let id: String = id
        .chars()
        .map(|letter| {
            if letter.is_alphanumeric() {
                letter
            } else {
                '_'
            }
        })
        .collect();
    id[..id.floor_char_boundary(60)].to_owned()
}
