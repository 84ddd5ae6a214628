//! Checks a map's events and connections.

use vxcook_model::{Diagnostic, Direction, Map, Place, Warp, did_you_mean};
use vxcook_spec::CELL_PX;

use super::subject::Subject;
use crate::loader::draft::MapPart;
use crate::names;

/// What is wrong with a map's events and connections.
pub(super) fn check(subject: &Subject) -> Vec<Diagnostic> {
    let Subject { db, world, map, .. } = *subject;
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
        let finding = match &*warp.dest_map {
            Warp::LAST_MAP => exit(subject, warp, number),
            _ => dangling(subject, warp, number, &findings),
        };
        findings.extend(finding.map(|error| error.at(Place::Cell(warp.x, warp.y))));
    }
    let sprites = world.sprites(db);
    for object in map
        .objects
        .iter()
        .filter(|object| !object.sprite.is_empty() && !sprites.contains(&object.sprite))
    {
        let hint = subject.hint(&object.sprite, sprites, &findings);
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
    connections(subject, &mut findings);
    findings
}

/// Only a warning, since the player may also have come from further away.
fn exit(subject: &Subject, warp: &Warp, number: u32) -> Option<Diagnostic> {
    let (id, count) = subject.tracked.outside(subject.db).as_ref()?;
    let wanted = warp.dest_warp;
    (wanted as usize > *count).then(|| {
        Diagnostic::warning(format!(
            "warp {number} leads back to warp {wanted} of {id}, which has {count}"
        ))
        .hint(format!("give it the number of the door's warp on {id}"))
    })
}

fn dangling(
    subject: &Subject,
    warp: &Warp,
    number: u32,
    found: &[Diagnostic],
) -> Option<Diagnostic> {
    let Subject { db, world, .. } = *subject;
    let (dest_map, dest_warp) = (&warp.dest_map, warp.dest_warp);
    if world.broken_maps(db).contains(dest_map) {
        return None;
    }
    let Some(destination) = world.maps(db).get(dest_map) else {
        let known = world.maps(db).keys().map(String::as_str);
        let slip = || did_you_mean(dest_map, known.chain([Warp::LAST_MAP]));
        let hint = subject.may_suggest(found).then(slip).flatten();
        let error = Diagnostic::error(format!(
            "warp {number} leads to the unknown map `{dest_map}`"
        ));
        return Some(
            error.hint(hint.unwrap_or_else(|| match subject.is_assembly() {
                true => "give that map a header, or lead the warp elsewhere".into(),
                false => format!("add maps/{dest_map}.tmj, or change `destMap`"),
            })),
        );
    };
    let count = destination.map(db).warps.len();
    let number_name = if subject.is_assembly() {
        "the warp's number"
    } else {
        "`destWarp`, which counts from 1"
    };
    (!(1..=count).contains(&(dest_warp as usize))).then(|| {
        Diagnostic::error(format!(
            "warp {number} leads to warp {dest_warp} of {dest_map}, which has {count}"
        ))
        .hint(format!(
            "change {number_name}, or add a warp to {dest_map} to arrive on"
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

fn connections(subject: &Subject, findings: &mut Vec<Diagnostic>) {
    let Subject { db, world, map, .. } = *subject;
    for (side, connection) in map
        .connections
        .iter()
        .filter(|(_, connection)| !world.broken_maps(db).contains(&connection.map))
    {
        let (name, opposite, other) = (side.name(), side.opposite().name(), &connection.map);
        let Some(tracked) = world.maps(db).get(other) else {
            let hint = subject.hint(other, world.maps(db).keys(), findings);
            findings.push(
                Diagnostic::error(format!(
                    "the {name} connection leads to the unknown map `{other}`"
                ))
                .at(edge(map, *side))
                .hint(hint),
            );
            continue;
        };
        let neighbour = tracked.map(db);
        let along = |map: &Map| match side {
            Direction::North | Direction::South => i32::from(map.width),
            Direction::West | Direction::East => i32::from(map.height),
        };
        let (first, last) = (1 - along(neighbour), along(map) - 1);
        if !(first..=last).contains(&connection.offset) {
            findings.push(
                Diagnostic::warning(format!("the {name} connection does not touch {other}"))
                    .at(edge(map, *side))
                    .hint(format!(
                        "its offset counts blocks; use one from {first} to {last}"
                    )),
            );
        }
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
        let header = MapPart::Header.among(tracked.files(db));
        let line = if header.is_some_and(|file| names::extension(&file) == "asm") {
            format!(
                "`connection {opposite}, {}, {}, {expected}`",
                map.label, map.id
            )
        } else {
            let property = names::label(&opposite.to_uppercase());
            format!("`connect{property}` = `{}, {expected}`", map.id)
        };
        let warning = Diagnostic::warning(message).at(edge(map, *side));
        let article = if *side == Direction::West { "an" } else { "a" };
        findings.push(warning.hint(format!(
            "give {other} {article} {opposite} connection: {line}"
        )));
    }
}

pub(super) fn contains(map: &Map, x: i32, y: i32) -> bool {
    let [columns, rows] = map.size_in_cells();
    (0..columns).contains(&x) && (0..rows).contains(&y)
}

pub(super) fn extent(map: &Map) -> String {
    let [x, y] = map.size_in_cells().map(|cells| cells - 1);
    format!("its cells run from 0,0 to {x},{y}")
}
