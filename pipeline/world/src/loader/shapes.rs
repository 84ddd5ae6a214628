//! Gives each tileset its shapes and each map its pins, from the profile and the pin files.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use vxcook_model::shapes::Shapes;
use vxcook_model::{Diagnostic, Place, Tileset};
use vxcook_spec::TILE_PX;

use super::memo::{Memo, Same};
use super::reading::Read;
use super::{Draft, duplicate};
use crate::profile::{self, Profile};
use crate::report::{Outcome, suggest};
use crate::{Files, files, names};

/// By tileset, profile and pin file.
pub(super) type ShapesMemo =
    Memo<(String, Option<Same<Outcome<Profile>>>, Option<PathBuf>), Pinned>;

pub(super) struct Pinned {
    shapes: Arc<Shapes>,
    /// What the pin file says by itself.
    own: Shapes,
    diagnostics: Vec<Diagnostic>,
}

pub(super) fn apply(
    draft: &mut Draft,
    read: &Read,
    pin_files: &[PathBuf],
    memo: &mut ShapesMemo,
    files: &dyn Files,
) {
    let by_owner = sort_pin_files(draft, pin_files);
    let parsed = read.profile.as_ref().map(|(_, outcome)| outcome);
    let profile = parsed.and_then(|outcome| outcome.value.as_ref());
    let ids: Vec<String> = draft.world.tilesets.keys().cloned().collect();
    let keys = ids.iter().map(|id| {
        (
            id.clone(),
            parsed.cloned().map(Same),
            by_owner.get(id).cloned(),
        )
    });
    let results = memo.all(keys.collect(), files, |(id, _, path), files| {
        pin(
            profile
                .map(|profile| profile.shapes(id))
                .unwrap_or_default(),
            path.as_ref(),
            files,
        )
    });
    for (id, pinned) in ids.iter().zip(results) {
        draft.diagnostics.extend_from_slice(&pinned.diagnostics);
        if let Some(stock) = read
            .imported()
            .and_then(|imported| imported.cartridge.world.tilesets.get(id))
        {
            let picture = draft
                .origins
                .tilesets
                .get(id)
                .and_then(|paths| paths.first());
            let warnings = stale_pins(stock, &draft.world.tilesets[id], &pinned);
            draft
                .diagnostics
                .extend(warnings.into_iter().map(|warning| Diagnostic {
                    file: picture.cloned(),
                    ..warning
                }));
        }
        let paths = read
            .profile
            .iter()
            .map(|(path, _)| path)
            .chain(by_owner.get(id));
        draft
            .origins
            .shapes
            .insert(id.clone(), paths.cloned().collect());
        draft
            .world
            .shapes
            .insert(id.clone(), Arc::clone(&pinned.shapes));
    }
    if let Some(profile) = profile {
        let known = ids.iter().chain(&draft.broken_tilesets).map(String::as_str);
        draft.diagnostics.extend(profile.check_tilesets(known));
    }
    for (id, path) in by_owner.into_iter().filter(|(id, _)| !ids.contains(id)) {
        let Some(map) = draft.world.maps.get_mut(&id) else {
            continue;
        };
        match files::require(files, &path, "the pin file") {
            Ok(file) => draft.diagnostics.extend(profile::read_map_pins(
                &path,
                &file.bytes,
                Arc::make_mut(map),
            )),
            Err(error) => draft.diagnostics.push(error),
        }
        draft.origins.maps.entry(id).or_default().push(path);
    }
}

/// The pin file of each tileset or map. A tileset wins a name that both have.
fn sort_pin_files(draft: &mut Draft, paths: &[PathBuf]) -> BTreeMap<String, PathBuf> {
    let mut by_owner = BTreeMap::new();
    for path in paths {
        let id = names::constant(&names::stem(path));
        if !draft.knows_tileset(&id) && !draft.knows_map(&id) {
            let known = draft.world.tilesets.keys().chain(draft.world.maps.keys());
            let hint = suggest(&id, known.map(String::as_str));
            draft.report(
                path,
                Diagnostic::error(format!("there is no tileset or map {id} for these pins"))
                    .hint(hint),
            );
        } else if let Some(first) = by_owner.insert(id.clone(), path.clone()) {
            draft.report(path, duplicate(&format!("pin file for {id}"), &first));
        }
    }
    by_owner
}

fn pin(mut shapes: Shapes, path: Option<&PathBuf>, files: &dyn Files) -> Pinned {
    let mut own = Shapes::default();
    let diagnostics = match path.map(|path| (path, files::require(files, path, "the pin file"))) {
        None => Vec::new(),
        Some((_, Err(error))) => vec![error],
        Some((path, Ok(file))) => {
            profile::read_tileset_pins(path, &file.bytes, &mut own);
            profile::read_tileset_pins(path, &file.bytes, &mut shapes)
        }
    };
    Pinned {
        shapes: Arc::new(shapes),
        own,
        diagnostics,
    }
}

/// Warns of redrawn tiles whose pins were made for the cartridge's art.
fn stale_pins(stock: &Arc<Tileset>, tileset: &Arc<Tileset>, pinned: &Pinned) -> Vec<Diagnostic> {
    /// A sheet that is redrawn throughout has got the point across by then.
    const MAX_WARNINGS: usize = 5;
    const COLUMNS: i32 = Tileset::SHEET_COLUMNS as i32;
    if Arc::ptr_eq(stock, tileset) {
        return Vec::new();
    }
    let inherited = pinned
        .shapes
        .pins
        .iter()
        .filter(|(tile, _)| !pinned.own.pins.contains_key(tile));
    let stale = inherited.filter(|&(&tile, _)| stock.tile(tile) != tileset.tile(tile));
    let warnings = stale.take(MAX_WARNINGS).map(|(&tile, class)| {
        let (id, class) = (&tileset.id, class.name());
        Diagnostic::warning(format!(
            "tile {tile} of {id} was redrawn, so its pin as `{class}` may be stale"
        ))
        .at(Place::Pixel(
            i32::from(tile) % COLUMNS * TILE_PX,
            i32::from(tile) / COLUMNS * TILE_PX,
        ))
        .hint(format!(
            "confirm or change it in pins/{id}.json: {{ \"{class}\": [{tile}] }}"
        ))
    });
    warnings.collect()
}
