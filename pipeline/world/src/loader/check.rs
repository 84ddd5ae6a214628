//! Checks that the parts of a world fit together.

use std::collections::BTreeSet;

use vxcook_model::{Diagnostic, Map, Place, Ring, Tileset, Warp, World, did_you_mean};

use super::links::{self, Outside, contains, extent};
use super::reading::Read;
use super::{Draft, Part};
use crate::names;
use crate::project::ProjectFile;
use crate::report::{Report, suggest};
use crate::sound::Mentions;
use crate::source::map::unusable_id;

/// What the checks find in an untouched cartridge, by map and message. None of it is the user's doing.
pub(super) type Oddities = BTreeSet<(String, String)>;

pub(super) fn oddities(world: &World) -> Oddities {
    let draft = Draft {
        world: world.clone(),
        ..Draft::default()
    };
    let outside = Outside::of(world);
    let findings = world.maps.values().flat_map(|map| {
        links::check(&draft, &outside, map)
            .into_iter()
            .map(|finding| (map.id.clone(), finding.message))
    });
    findings.collect()
}

pub(super) fn all(draft: &mut Draft, read: &Read, project: &ProjectFile) {
    let oddities = read.imported().map(|imported| &imported.oddities);
    let outside = Outside::of(&draft.world);
    let mut diagnostics = Vec::new();
    for map in draft.world.maps.values() {
        let mut findings = links::check(draft, &outside, map);
        findings.retain(|finding| {
            !oddities
                .is_some_and(|known| known.contains(&(map.id.clone(), finding.message.clone())))
        });
        for finding in &mut findings {
            let is_event = matches!(finding.place, Some(Place::Cell(..)));
            finding.file =
                draft.source_of(&map.id, if is_event { Part::Events } else { Part::Header });
        }
        findings.extend(blocks(draft, map));
        if let Some(imported) = read
            .imported()
            .filter(|_| !draft.broken_maps.contains(&map.id))
        {
            findings.extend(stranded_warps(&draft.world, &imported.cartridge.world, map));
        }
        if !findings.is_empty() {
            let file = draft.source_of(&map.id, Part::Blocks);
            let file = file.as_ref().unwrap_or(&draft.project_file);
            point_out_of_blk(draft, map, &mut findings);
            let mut report = Report::new(file);
            findings
                .into_iter()
                .for_each(|finding| report.add(finding.on_map(&map.id)));
            diagnostics.extend(report.finish());
        }
    }
    let mut report = Report::new(&draft.project_file);
    settings(draft, project, &mut report);
    draft
        .diagnostics
        .extend(diagnostics.into_iter().chain(report.finish()));
    if let Some((_, mentions)) = read.sound.as_ref().and_then(|sound| sound.value.as_ref()) {
        let warnings = unheard(draft, mentions);
        draft.diagnostics.extend(warnings);
    }
}

/// Says how to get at the events of a map whose only file is a .blk.
fn point_out_of_blk(draft: &Draft, map: &Map, findings: &mut [Diagnostic]) {
    let events = draft.source_of(&map.id, Part::Events);
    if events.is_some_and(|file| names::extension(&file) == "blk") {
        for finding in findings {
            if let (Some(hint), Some(Place::Cell(..))) = (&mut finding.hint, finding.place) {
                *hint += &format!(
                    "; a .blk has no events, so make it a Tiled map with `vxcook eject {}`",
                    map.id
                );
            }
        }
    }
}

/// Songs and cries for maps and species that do not exist.
fn unheard(draft: &Draft, mentions: &Mentions) -> Vec<Diagnostic> {
    let (maps, species) = (&draft.world.maps, &draft.world.art.species);
    let songs = (mentions.maps.iter().filter(|(id, _)| !draft.knows_map(id)))
        .map(|(id, warning)| (warning, suggest(id, maps.keys().map(String::as_str))));
    // A guest may have creatures that the pak has no picture of, so only a likely slip counts.
    let cries = (mentions
        .species
        .iter()
        .filter(|(id, _)| !species.contains_key(id)))
    .filter_map(|(id, warning)| {
        Some((
            warning,
            did_you_mean(id, species.keys().map(String::as_str))?,
        ))
    });
    songs
        .chain(cries)
        .map(|(warning, hint)| warning.clone().hint(hint))
        .collect()
}

fn settings(draft: &Draft, project: &ProjectFile, report: &mut Report) {
    let world = &draft.world;
    if world.maps.is_empty() && draft.broken_maps.is_empty() {
        return report.add(
            Diagnostic::error("the project has no maps")
                .hint("add one to maps/, or a [cartridge] to this file"),
        );
    }
    // Commands name files after these, and a manifest or a source tree can say anything.
    let ids = world.maps.keys().chain(world.tilesets.keys());
    for id in ids.filter(|id| !names::is_plain(id)) {
        report.add(unusable_id(id).hint("rename it in the manifest or the source tree"));
    }
    for named in project
        .maps_named
        .iter()
        .filter(|named| !draft.knows_map(&named.name))
    {
        report.add(named.unknown("map", world.maps.keys()));
    }
    let start = world
        .game
        .start
        .as_ref()
        .and_then(|start| world.maps.get(&start.map));
    if let (Some(map), Some([x, y])) = (start, project.start_cell)
        && !contains(map, x.into(), y.into())
    {
        report.add(
            Diagnostic::error(format!("the start cell {x},{y} is outside {}", map.id))
                .hint(extent(map)),
        );
    }
}

/// Everything that the stages rely on: a tileset, and only blocks that it has.
fn blocks(draft: &Draft, map: &Map) -> Vec<Diagnostic> {
    if draft.broken_tilesets.contains(&map.tileset) {
        return Vec::new();
    }
    let Some(tileset) = draft.world.tilesets.get(&map.tileset) else {
        let hint = suggest(
            &map.tileset,
            draft.world.tilesets.keys().map(String::as_str),
        );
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
        warning.file = (draft.origins.maps.get(&map.id)).and_then(|files| files.last().cloned());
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
fn stranded_warps(world: &World, stock: &World, map: &Map) -> Vec<Diagnostic> {
    let original = stock.maps.get(&map.id);
    let Some(original) = original.filter(|original| original.blocks != map.blocks) else {
        return Vec::new();
    };
    let is_stranded = |warp: &Warp| {
        (original.warps.iter()).any(|old| (old.x, old.y) == (warp.x, warp.y))
            && is_on_door(stock, original, warp) == Some(true)
            && is_on_door(world, map, warp) == Some(false)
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
fn is_on_door(world: &World, map: &Map, warp: &Warp) -> Option<bool> {
    let tileset = world.tilesets.get(&map.tileset)?;
    let [x, y] = contains(map, warp.x, warp.y).then_some([warp.x as usize, warp.y as usize])?;
    let block = map.blocks.get(y / 2 * usize::from(map.width) + x / 2)?;
    let tile = tileset.blocks.get(usize::from(*block))?[(y % 2 * 2 + 1) * 4 + x % 2 * 2];
    Some(tileset.doors.contains(&tile) || tileset.warps.contains(&tile))
}
