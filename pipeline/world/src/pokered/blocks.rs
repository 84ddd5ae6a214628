//! The blocks of a tree's maps.

use std::path::Path;
use std::sync::Arc;

use vxcook_model::{Diagnostic, Map, Place, Severity, Tileset, World};

use super::tree::{Overlay, Part};
use crate::Files;

/// Reads the blocks of a surveyed tree's maps.
pub(crate) fn with_blocks(files: &dyn Files, survey: &Overlay, stock: &World) -> Overlay {
    let mut overlay = survey.clone();
    for (id, map) in &survey.world.maps {
        let stock = stock.maps.get(id);
        match fill(
            files,
            &mut overlay,
            Map::clone(map),
            &survey.layouts[id],
            stock,
        ) {
            Ok(map) => {
                let stock = stock.filter(|stock| ***stock == map).cloned();
                overlay
                    .world
                    .maps
                    .insert(id.clone(), stock.unwrap_or_else(|| Arc::new(map)));
            }
            Err(error) => {
                overlay.world.maps.remove(id);
                overlay.broken.insert(id.clone(), error);
            }
        }
    }
    overlay
}

fn fill(
    files: &dyn Files,
    overlay: &mut Overlay,
    mut map: Map,
    layout: &[Part],
    stock: Option<&Arc<Map>>,
) -> Result<Map, Diagnostic> {
    let origins = overlay.origins.maps.entry(map.id.clone()).or_default();
    let mut path = None;
    for part in layout {
        path = path.or(part.read(files, &mut map.blocks)?);
    }
    origins.splice(..0, path);
    let (path, constants) = (origins[0].clone(), origins[origins.len() - 1].clone());
    let (len, area) = (
        map.blocks.len(),
        usize::from(map.width) * usize::from(map.height),
    );
    // An editor empties the file before it writes it.
    if len == 0 {
        return Err(Diagnostic::error("the file has no blocks")
            .in_file(path)
            .hint("save the map again"));
    }
    // The game ignores what is left over, and makes up a shortfall from whatever comes next.
    map.blocks.resize(area, map.border_block);
    if len != area && stock.is_none_or(|stock| stock.blocks != map.blocks) {
        let message = format!(
            "the file has {len} blocks, and {} is {}×{}, which needs {area}",
            map.id, map.width, map.height
        );
        let hint = format!(
            "save the map again at that size, or change its size in {}",
            constants.file_name().unwrap_or_default().display()
        );
        overlay
            .warnings
            .push(Diagnostic::warning(message).in_file(&path).hint(hint));
    }
    if let Some(tileset) = overlay.world.tilesets.get_mut(&map.tileset) {
        overlay.warnings.extend(make_room(tileset, &map, &path));
    }
    Ok(map)
}

/// The game draws a block beyond the blockset from whatever follows it. Here it is blank.
fn make_room(tileset: &mut Arc<Tileset>, map: &Map, path: &Path) -> Option<Diagnostic> {
    let count = tileset.blocks.len();
    let blocks = || {
        map.blocks
            .iter()
            .chain([&map.border_block])
            .map(|&block| usize::from(block))
    };
    let (at, first) = blocks().enumerate().find(|&(_, block)| block >= count)?;
    Arc::make_mut(tileset)
        .blocks
        .resize(blocks().max()? + 1, Default::default());
    let width = usize::from(map.width);
    let is_border = at == map.blocks.len();
    let kind = if is_border { "border block" } else { "block" };
    Some(Diagnostic {
        severity: Severity::Warning,
        file: Some(path.to_owned()),
        map: Some(map.id.clone()),
        place: (!is_border).then_some(Place::Block((at % width) as i32, (at / width) as i32)),
        message: format!("unknown {kind} {first}: {} has {count} blocks", map.tileset),
        hint: Some("place another block, or add this one to the blockset".into()),
    })
}
