//! Turns the names that warps give their other ends into numbers.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use vxcook_model::{Diagnostic, Map, Place, Warp, World};

use super::draft::Draft;
use crate::notes::Allowance;
use crate::report::hint_for;
use crate::source::annotations::Annotations;
use crate::{names, text};

/// By map id, the Tiled file that it came from and what that says.
pub(super) type Annotated<'a> = BTreeMap<&'a str, (&'a Path, &'a Annotations)>;

pub(super) fn apply(draft: &mut Draft, annotated: &Annotated<'_>) {
    for (&id, &(path, annotations)) in annotated {
        let allowed = annotations.allowed.iter().map(|&(code, cell)| Allowance {
            code,
            map: Some(id.to_owned()),
            cell,
        });
        draft.notes.allowances.extend(allowed);
        for (index, door) in annotations.doors.iter().enumerate() {
            if !door.name.is_empty() {
                let names = draft.notes.doors.entry(id.to_owned()).or_default();
                names.insert(door.name.clone());
            }
            let warp = &draft.world.maps[id].warps[index];
            // A map that is unknown or broken has its own error.
            let is_sound = warp.dest_map == Warp::LAST_MAP
                || draft.world.maps.contains_key(&warp.dest_map)
                    && !draft.broken_maps.contains(&warp.dest_map);
            let Some(name) = door.other_end.as_deref().filter(|_| is_sound) else {
                continue;
            };
            let place = Place::Cell(warp.x, warp.y);
            match number_of(draft, annotated, id, warp, &text::composed(name)) {
                Ok(number) => {
                    let map = draft.world.maps.get_mut(id).map(Arc::make_mut);
                    map.into_iter()
                        .for_each(|map| map.warps[index].dest_warp = number);
                }
                Err(error) => draft.report(path, error.on_map(id).at(place)),
            }
        }
    }
}

/// The number of the warp called `name` that a warp of the map `id` leads to.
fn number_of(
    draft: &Draft,
    annotated: &Annotated<'_>,
    id: &str,
    warp: &Warp,
    name: &str,
) -> Result<u32, Diagnostic> {
    let (mut known, mut found) = (Vec::new(), Vec::new());
    for map in destinations(&draft.world, id, warp) {
        let doors = annotated.get(&*map.id).map_or(&[][..], |(_, it)| &it.doors);
        for ((door, other), number) in doors.iter().zip(&map.warps).zip(1..) {
            if door.name.is_empty() || warp.dest_map == Warp::LAST_MAP && other.dest_map != id {
                continue;
            }
            known.push(&door.name);
            found.extend(names::alike(&door.name, name).then_some((map, other, number)));
        }
    }
    let (dest, name) = (&warp.dest_map, format!("{name:.60}"));
    let Some(&(map, first, number)) = found.first() else {
        known.sort();
        known.dedup();
        let hint = match known.is_empty() {
            true => {
                format!("type `{name}` as the Name of the warp to arrive on, or give its number")
            }
            false => hint_for(&name, known, draft.diagnostics.len()),
        };
        return Err(Diagnostic::error(format!("{dest} has no warp named `{name}`")).hint(hint));
    };
    // The cells of one doorway may share a name.
    let is_apart = |&&(other_map, other, _): &&(&Map, &Warp, u32)| {
        other_map.id != map.id
            || (first.x.abs_diff(other.x)).saturating_add(first.y.abs_diff(other.y)) as usize
                >= found.len()
    };
    match found.iter().find(is_apart) {
        None => Ok(number),
        Some((other_map, other, _)) => Err(Diagnostic::error(format!(
            "two warps are named `{name}`: at {},{} of {} and at {},{} of {}",
            first.x, first.y, map.id, other.x, other.y, other_map.id
        ))
        .hint("rename one of them")),
    }
}

/// The maps that a warp of the map `id` may lead to.
fn destinations<'a>(world: &'a World, id: &str, warp: &Warp) -> Vec<&'a Map> {
    let all = world.maps.values().map(|map| &**map);
    match world.maps.get(&warp.dest_map) {
        Some(map) => vec![map],
        None => (all.filter(|map| map.warps.iter().any(|it| it.dest_map == id))).collect(),
    }
}
