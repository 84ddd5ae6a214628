//! Checks that the parts of a world fit together.

use std::collections::BTreeSet;

use vxcook_model::{Diagnostic, Direction, Map, Place, Ring, Tileset, Warp, World};
use vxcook_spec::CELL_PX;

use super::reading::Read;
use super::{Draft, Part};
use crate::names;
use crate::project::ProjectFile;
use crate::report::{Report, suggest};
use crate::source::map::unusable_id;

/// What the checks find in an untouched cartridge, by map and message. None of it is the user's doing.
pub(super) type Oddities = BTreeSet<(String, String)>;

pub(super) fn oddities(world: &World) -> Oddities {
    let draft = Draft {
        world: world.clone(),
        ..Draft::default()
    };
    let findings = world.maps.values().flat_map(|map| {
        links(&draft, map)
            .into_iter()
            .map(|finding| (map.id.clone(), finding.message))
    });
    findings.collect()
}

pub(super) fn all(draft: &mut Draft, read: &Read, project: &ProjectFile) {
    let oddities = read.imported().map(|imported| &imported.oddities);
    let mut diagnostics = Vec::new();
    for map in draft.world.maps.values() {
        let mut findings = links(draft, map);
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
            let mut report = Report::new(file.as_ref().unwrap_or(&draft.project_file));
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

fn contains(map: &Map, x: i32, y: i32) -> bool {
    let [columns, rows] = map.size_in_cells();
    (0..columns).contains(&x) && (0..rows).contains(&y)
}

fn extent(map: &Map) -> String {
    let [x, y] = map.size_in_cells().map(|cells| cells - 1);
    format!("its cells run from 0,0 to {x},{y}")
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

/// Events and connections.
fn links(draft: &Draft, map: &Map) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    let warps = map
        .warps
        .iter()
        .zip(1..)
        .map(|(warp, number)| ("warp", number, warp.x, warp.y));
    let signs = map
        .signs
        .iter()
        .zip(1..)
        .map(|(sign, number)| ("sign", number, sign.x, sign.y));
    let objects = map
        .objects
        .iter()
        .map(|object| ("object", object.index, object.x, object.y));
    for (kind, number, x, y) in warps
        .chain(signs)
        .chain(objects)
        .filter(|&(.., x, y)| !contains(map, x, y))
    {
        let message = format!("{kind} {number} at cell {x},{y} is outside the map");
        findings.push(
            Diagnostic::error(message)
                .at(Place::Cell(x, y))
                .hint(format!("move or delete it; {}", extent(map))),
        );
    }
    for (warp, number) in map.warps.iter().zip(1..) {
        findings.extend(
            dangling(draft, warp, number).map(|error| error.at(Place::Cell(warp.x, warp.y))),
        );
    }
    let sprites = &draft.world.game.sprite_sheets;
    for object in map
        .objects
        .iter()
        .filter(|object| !object.sprite.is_empty() && !sprites.contains_key(&object.sprite))
    {
        let hint = suggest(&object.sprite, sprites.keys().map(String::as_str));
        findings.push(
            Diagnostic::error(format!("unknown sprite `{}`", object.sprite))
                .at(Place::Cell(object.x, object.y))
                .hint(hint),
        );
    }
    for prop in map.props.iter().filter(|prop| {
        prop.scatter.is_none()
            && !contains(map, prop.x.div_euclid(CELL_PX), prop.y.div_euclid(CELL_PX))
    }) {
        let warning = Diagnostic::warning(format!(
            "prop `{}` (id {}) stands outside the map",
            prop.name, prop.id
        ));
        findings.push(
            warning
                .at(Place::Cell(
                    prop.x.div_euclid(CELL_PX),
                    prop.y.div_euclid(CELL_PX),
                ))
                .hint(extent(map)),
        );
    }
    connections(draft, map, &mut findings);
    findings
}

fn dangling(draft: &Draft, warp: &Warp, number: u32) -> Option<Diagnostic> {
    let Warp {
        dest_map,
        dest_warp,
        ..
    } = warp;
    if dest_map == Warp::LAST_MAP || draft.broken_maps.contains(dest_map) {
        return None;
    }
    let Some(destination) = draft.world.maps.get(dest_map) else {
        // The hint is costly, and this runs on every load for the cartridge's own dead ends.
        let known =
            draft.world.maps.keys().map(String::as_str).filter(|id| {
                id.get(..1) == dest_map.get(..1) || id.get(1..3) == dest_map.get(1..3)
            });
        let hint = vxcook_model::did_you_mean(dest_map, known.chain([Warp::LAST_MAP]));
        let error = Diagnostic::error(format!(
            "warp {number} leads to the unknown map `{dest_map}`"
        ));
        return Some(error.hint(
            hint.unwrap_or_else(|| format!("add maps/{dest_map}.tmj, or change `destMap`")),
        ));
    };
    let count = destination.warps.len();
    (!(1..=count).contains(&(*dest_warp as usize))).then(|| {
        Diagnostic::error(format!(
            "warp {number} leads to warp {dest_warp} of {dest_map}, which has {count}"
        ))
        .hint(format!(
            "change `destWarp`, which counts from 1, or add a warp to {dest_map} to arrive on"
        ))
    })
}

/// The block in the middle of a side.
fn edge(map: &Map, side: Direction) -> Place {
    let [width, height] = [map.width, map.height].map(i32::from);
    match side {
        Direction::North => Place::Block(width / 2, 0),
        Direction::South => Place::Block(width / 2, height - 1),
        Direction::West => Place::Block(0, height / 2),
        Direction::East => Place::Block(width - 1, height / 2),
    }
}

fn connections(draft: &Draft, map: &Map, findings: &mut Vec<Diagnostic>) {
    for (side, connection) in map
        .connections
        .iter()
        .filter(|(_, connection)| !draft.broken_maps.contains(&connection.map))
    {
        let (name, opposite, other) = (side.name(), side.opposite().name(), &connection.map);
        let Some(neighbour) = draft.world.maps.get(other) else {
            let hint = suggest(other, draft.world.maps.keys().map(String::as_str));
            findings.push(
                Diagnostic::error(format!(
                    "the {name} connection leads to the unknown map `{other}`"
                ))
                .at(edge(map, *side))
                .hint(hint),
            );
            continue;
        };
        let expected = -connection.offset;
        let message = match neighbour
            .connections
            .get(&side.opposite())
            .filter(|back| back.map == map.id)
        {
            None => format!("the {name} connection to {other} is one-sided"),
            // Each of the two maps would say so.
            Some(back) if back.offset != expected && map.id <= *other => {
                format!(
                    "the {name} connection to {other} has the offset {}, and the one back has {}",
                    connection.offset, back.offset
                )
            }
            Some(_) => continue,
        };
        findings.push(
            Diagnostic::warning(message)
                .at(edge(map, *side))
                .hint(format!(
                    "give {other} a {opposite} connection: `connect{}` = `{}, {expected}`",
                    names::label(&opposite.to_uppercase()),
                    map.id
                )),
        );
    }
}
