//! `.world` files, which lay maps out side by side.

use std::path::{Path, PathBuf};

use vxcook_model::Diagnostic;

use super::document::{list, number, text};
use crate::{Files, data, files, paths};

const MAX_DEPTH: usize = 32;
const MAX_PATTERNS: usize = 64;
/// The most bytes of a compiled pattern.
const MAX_PATTERN_BYTES: usize = 1 << 16;

/// Where the world at `path` puts each of `maps`: its position in that list, and Tiled's 0,0 in pixels.
pub(crate) fn read_world(
    files: &dyn Files,
    path: &Path,
    maps: &[PathBuf],
) -> Result<Vec<(usize, [i64; 2])>, Diagnostic> {
    let file = files::require(files, path, "the Tiled world")?;
    let root = data::parse_json(&crate::text::decode(&file.bytes), MAX_DEPTH)?;
    let pixels = |owner, key| i64::from(number(owner, key) as i32);
    let mut placed = Vec::new();
    for entry in list(&root, "maps") {
        let named = paths::beside(files, path, text(entry, "fileName"));
        let found = maps.iter().position(|map| *map == named);
        placed.extend(found.map(|map| (map, ["x", "y"].map(|key| pixels(entry, key)))));
    }
    for pattern in list(&root, "patterns").iter().take(MAX_PATTERNS) {
        let regex = regex_lite::RegexBuilder::new(text(pattern, "regexp"))
            .size_limit(MAX_PATTERN_BYTES)
            .build();
        let regex = regex.map_err(|error| {
            Diagnostic::error(format!("the pattern is no regular expression: {error}"))
                .at(pattern.at.into())
                .hint("write it as for Tiled, with a group for the column and one for the row")
        })?;
        let position = |map: &Path| {
            let found = regex.captures(map.file_name()?.to_str()?)?;
            let along = |group, multiplier, offset| {
                let step = pattern
                    .get(multiplier)
                    .map_or(1, |_| pixels(pattern, multiplier));
                let count: i32 = found.get(group)?.as_str().parse().ok()?;
                Some(i64::from(count) * step + pixels(pattern, offset))
            };
            Some([
                along(1, "multiplierX", "offsetX")?,
                along(2, "multiplierY", "offsetY")?,
            ])
        };
        let beside = maps
            .iter()
            .enumerate()
            .filter(|(_, map)| map.parent() == path.parent());
        placed.extend(beside.filter_map(|(at, map)| Some((at, position(map)?))));
    }
    Ok(placed)
}
