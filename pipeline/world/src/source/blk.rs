//! A map as a .blk file: one block id for each byte, and nothing else.

use std::path::Path;
use std::sync::Arc;

use vxcook_model::{Diagnostic, Map, World};

use super::map::{MAX_SIDE, unusable_id};
use crate::{Files, files, names};

/// A .blk file, and what its name says: `Name.WxH.tileset.blk`, the last two being optional.
#[derive(Debug)]
pub(crate) struct BlkFile {
    name: String,
    size: Option<[u16; 2]>,
    tileset: Option<String>,
    blocks: Arc<[u8]>,
}

pub(crate) fn read(files: &dyn Files, path: &Path) -> Result<BlkFile, Diagnostic> {
    let stem = names::stem(path);
    let mut parts = stem.split('.');
    let name = parts.next().unwrap_or_default().to_owned();
    let blocks = files::require(files, path, "the map")?.bytes;
    let mut file = BlkFile {
        name,
        size: None,
        tileset: None,
        blocks,
    };
    for part in parts {
        let size = part
            .split_once(['x', 'X'])
            .and_then(|(width, height)| Some([width.parse::<usize>().ok()?, height.parse().ok()?]));
        match size {
            Some(size) if size.iter().all(|side| (1..=MAX_SIDE).contains(side)) => {
                file.size = Some(size.map(|side| side as u16))
            }
            Some(_) => {
                return Err(Diagnostic::error(format!(
                    "the size {part} is not within 1 to {MAX_SIDE} blocks a side"
                )));
            }
            None => file.tileset = Some(part.to_owned()),
        }
    }
    Ok(file)
}

/// The id of the map that a file of this name stands for: `Route1` finds `ROUTE_1`.
pub(crate) fn map_id(name: &str, base: &World) -> String {
    let id = names::constant(name);
    if base.maps.contains_key(&id) {
        return id;
    }
    let known = base
        .maps
        .values()
        .find(|map| names::alike(name, &map.id) || names::alike(name, &map.label));
    known.map_or(id, |map| map.id.clone())
}

impl BlkFile {
    /// The cartridge's map of the same name with these blocks, or a new map without a number.
    pub fn to_map<'a>(
        &self,
        base: &World,
        mut tilesets: impl Iterator<Item = &'a str>,
    ) -> Result<Map, Diagnostic> {
        let id = map_id(&self.name, base);
        let original = base.maps.get(&id);
        let mut map = match original {
            Some(original) => Map::clone(original),
            None if !names::is_plain(&id) => return Err(unusable_id(&id).hint("rename the file")),
            None if self.size.is_some() && self.tileset.is_some() => Map {
                label: names::label(&id),
                id,
                ..Map::default()
            },
            None => {
                let slip = vxcook_model::did_you_mean(&id, base.maps.keys().map(String::as_str));
                return Err(Diagnostic::error(format!(
                    "there is no map {id} to take the size and tileset from"
                ))
                .hint(slip.unwrap_or_else(|| {
                    format!("name a new map's file like {}.10x9.TILESET.blk", self.name)
                })));
            }
        };
        if let Some(size) = self.size {
            [map.width, map.height] = size;
        }
        if let Some(typed) = &self.tileset {
            let known = tilesets.find(|id| names::alike(typed, id));
            map.tileset = known.map_or_else(|| names::constant(typed), str::to_owned);
        }
        let expected = usize::from(map.width) * usize::from(map.height);
        if self.blocks.len() == expected {
            map.blocks = self.blocks.to_vec();
        } else if !original.is_some_and(|original| self.is_stock_shortfall(original)) {
            let message = format!(
                "the file has {} bytes, and {}×{} blocks need {expected}",
                self.blocks.len(),
                map.width,
                map.height
            );
            return Err(Diagnostic::error(message).on_map(&map.id).hint(format!(
                "save it again, or put a new size in its name: {}.WIDTHxHEIGHT.blk",
                self.name
            )));
        }
        Ok(map)
    }

    /// One stock file lacks its last row, which the cartridge fills with the border block.
    fn is_stock_shortfall(&self, original: &Map) -> bool {
        let missing = original
            .blocks
            .strip_prefix(&*self.blocks)
            .unwrap_or_default();
        self.size
            .is_none_or(|size| size == [original.width, original.height])
            && missing.len() == usize::from(original.width)
            && missing.iter().all(|&block| block == original.border_block)
    }
}
