//! Adds the maps of the `[tiled]` table to the world.

use std::collections::BTreeSet;
use std::sync::Arc;

use vxcook_model::Start;

use super::draft::{Draft, duplicate};
use super::game::Edits;
use super::inputs::{Db, file};
use super::maps::free_index;
use super::painted_files::{found, painted_file, world_file};
use crate::names;
use crate::painted::links::{self, Linked};
use crate::painted::walking;
use crate::project::ProjectFile;
use crate::report::Outcome;
use crate::source::speech;

/// Comes before the profile is applied, which may give this tileset heights.
pub(super) fn add_tileset(draft: &mut Draft, db: &dyn Db) {
    if !found(db).maps.is_empty() {
        draft
            .world
            .tilesets
            .insert(walking::TILESET.to_owned(), Arc::new(walking::tileset()));
    }
}

/// Comes after the art, since the characters wear whatever sprites there are.
pub(super) fn add_maps(draft: &mut Draft, db: &dyn Db, edits: &mut Edits) {
    let found = found(db);
    draft.diagnostics.extend_from_slice(&found.diagnostics);
    let (mut maps, mut positions) = (Vec::new(), Vec::new());
    let mut said = BTreeSet::new();
    for (id, path) in &found.maps {
        let Outcome { value, diagnostics } = painted_file(db, file(db, path));
        // Every map that uses a damaged tileset finds the same fault.
        draft
            .diagnostics
            .extend(diagnostics.iter().filter(|&it| said.insert(it)).cloned());
        positions.push(None);
        match (
            value,
            draft.origins.maps.get(id).and_then(|paths| paths.first()),
        ) {
            (_, Some(first)) => {
                draft.report(path, duplicate(&format!("map `{id}`"), &first.clone()))
            }
            (None, _) => draft.break_map(id.clone(), path),
            (Some(painted), _) => {
                draft.origins.maps.insert(id.clone(), vec![path.clone()]);
                draft
                    .extras
                    .paintings
                    .insert(id.clone(), Arc::clone(&painted.painting));
                positions.pop();
                positions.push(Some(maps.len()));
                maps.push(Linked::new(id, painted));
            }
        }
    }
    for path in &found.worlds {
        let Outcome { value, diagnostics } = world_file(db, file(db, path));
        draft.diagnostics.extend_from_slice(diagnostics);
        let placed = value
            .iter()
            .flatten()
            .filter_map(|&(map, at)| Some((positions[map]?, at)));
        links::join_edges(&mut maps, &placed.collect::<Vec<_>>());
    }
    links::join_doors(&mut maps, |id| draft.world.maps.contains_key(id));
    let mut taken = draft
        .world
        .maps
        .values()
        .filter(|_| !maps.is_empty())
        .map(|map| map.index)
        .collect();
    let sheets = || {
        draft
            .world
            .art
            .sprites
            .keys()
            .map(|sheet| names::sprite(sheet))
    };
    let others: Vec<String> = sheets()
        .filter(|sprite| sprite != "SPRITE_PLAYER" || draft.world.art.sprites.len() == 1)
        .collect();
    for linked in maps {
        let (mut map, members) = linked.finish();
        map.index = free_index(&map.id, &mut taken);
        for (at, character) in map.objects.iter_mut().enumerate() {
            let own = others
                .iter()
                .find(|&sprite| *sprite == names::sprite(&character.sprite));
            character.sprite = own
                .or(others.get(at % others.len().max(1)))
                .cloned()
                .unwrap_or_default();
        }
        let texts = speech::lift(&mut map);
        edits.note_texts(&map, None, &texts);
        draft.extras.members.insert(map.id.clone(), members.into());
        draft.world.maps.insert(map.id.clone(), Arc::new(map));
    }
}

/// Starts play where an object says, unless the project file or a cartridge has a say.
pub(super) fn choose_start(draft: &mut Draft, db: &dyn Db, project: &ProjectFile) {
    if project.start_cell.is_some() || project.start_map.is_none() && project.cartridge.is_some() {
        return;
    }
    let named = found(db).maps.iter().rev().filter(|(id, _)| {
        project
            .start_map
            .as_ref()
            .is_none_or(|named| named.name == *id)
    });
    let starts = named.filter_map(|(id, path)| {
        let (map, painted) = (
            draft.world.maps.get(id)?,
            painted_file(db, file(db, path)).value.as_ref()?,
        );
        let (cell, is_marked) = painted.start()?;
        let rank = (
            is_marked,
            painted.painting.outdoor,
            painted.has_clue,
            map.warps.len(),
            map.connections.len(),
            map.blocks.len(),
        );
        Some((
            rank,
            Start {
                map: id.clone(),
                cell: Some(cell),
            },
        ))
    });
    if let Some((_, start)) = starts.max_by_key(|(rank, _)| *rank) {
        Arc::make_mut(&mut draft.world.game).start = Some(start);
    }
}
