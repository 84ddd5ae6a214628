//! Checks a map's blocks against its tileset.

use vxcook_model::{Diagnostic, Map, Place, Ring, Tileset, Warp, World};

use super::links::contains;
use super::subject::Subject;

/// Everything that the stages rely on: a tileset, and only blocks that it has.
pub(super) fn check(subject: &Subject) -> Vec<Diagnostic> {
    let Subject { db, world, map, .. } = *subject;
    if world.broken_tilesets(db).contains(&map.tileset) {
        return Vec::new();
    }
    let Some(tileset) = subject.tileset() else {
        let hint = subject.hint(&map.tileset, world.tilesets(db).keys(), &[]);
        return vec![Diagnostic::error(format!("unknown tileset `{}`", map.tileset)).hint(hint)];
    };
    let is_unknown = |block: u8| usize::from(block) >= tileset.blocks.len();
    let mut findings = Vec::new();
    if is_unknown(map.blocks.iter().copied().max().unwrap_or(0)) {
        for (at, &block) in map
            .blocks
            .iter()
            .enumerate()
            .filter(|&(_, &block)| is_unknown(block))
        {
            let (x, y) = (at % usize::from(map.width), at / usize::from(map.width));
            findings
                .push(unknown_block("block", block, tileset).at(Place::Block(x as i32, y as i32)));
        }
    }
    let beyond = |tile: &&u8| usize::from(**tile) >= tileset.tiles.len();
    findings.extend(map.pins.tiles.keys().filter(beyond).map(|tile| {
        let last = tileset.tiles.len().saturating_sub(1);
        let mut warning = Diagnostic::warning(format!("the pin of tile {tile} does nothing"));
        warning.file = subject.tracked.files(db).last().cloned();
        warning.hint(format!("{} has the tiles 0 to {last}", tileset.id))
    }));
    if is_unknown(map.border_block) {
        findings.push(unknown_block("border block", map.border_block, tileset));
    }
    if let Ring::TreeWall(block) = tileset.ring
        && is_unknown(block)
    {
        findings.push(unknown_block("ring block", block, tileset));
    }
    findings
}

fn unknown_block(kind: &str, block: u8, tileset: &Tileset) -> Diagnostic {
    let last = tileset.blocks.len().saturating_sub(1);
    Diagnostic::error(format!("unknown {kind} {block}"))
        .hint(format!("{} has the blocks 0 to {last}", tileset.id))
}

/// Warps that stayed behind when the cartridge's door under them was painted over.
pub(super) fn stranded_warps(subject: &Subject, stock: &World) -> Vec<Diagnostic> {
    let map = subject.map;
    let original = stock.maps.get(&map.id);
    let Some(original) = original.filter(|original| original.blocks != map.blocks) else {
        return Vec::new();
    };
    let stock_tileset = stock.tilesets.get(&original.tileset).map(|it| &**it);
    let is_stranded = |warp: &Warp| {
        (original.warps.iter()).any(|old| (old.x, old.y) == (warp.x, warp.y))
            && is_on_door(stock_tileset, original, warp) == Some(true)
            && is_on_door(subject.tileset(), map, warp) == Some(false)
    };
    let stranded = map
        .warps
        .iter()
        .zip(1..)
        .filter(|(warp, _)| is_stranded(warp));
    let warnings = stranded.map(|(warp, number): (_, u32)| {
        Diagnostic::warning(format!("warp {number} is no longer on a door"))
            .at(Place::Cell(warp.x, warp.y))
            .hint(format!(
                "move it to where the way to {} is now",
                warp.dest_map
            ))
    });
    warnings.collect()
}

/// Whether the tile that decides a warp's cell is a door or the like, if there is such a tile.
fn is_on_door(tileset: Option<&Tileset>, map: &Map, warp: &Warp) -> Option<bool> {
    let tileset = tileset?;
    let [x, y] = contains(map, warp.x, warp.y).then_some([warp.x as usize, warp.y as usize])?;
    let block = map.blocks.get(y / 2 * usize::from(map.width) + x / 2)?;
    let tile = tileset.blocks.get(usize::from(*block))?[(y % 2 * 2 + 1) * 4 + x % 2 * 2];
    Some(tileset.doors.contains(&tile) || tileset.warps.contains(&tile))
}
