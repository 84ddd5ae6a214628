//! Gives each tileset its shapes and each map its pins, from the profile and the pin files.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use vxcook_model::shapes::Shapes;
use vxcook_model::{Diagnostic, Map, MapPins, Place, Tileset};
use vxcook_spec::TILE_PX;

use super::base::lineages;
use super::draft::{Draft, duplicate};
use super::inputs::{Db, Input, file};
use super::parse::{Read, profile_file};
use crate::report::hint_for;
use crate::{files, names, profile};

struct Pinned {
    shapes: Arc<Shapes>,
    /// What the pin file says by itself.
    own: Shapes,
    /// How much of a hack's tileset is known.
    inherited: Option<Diagnostic>,
    diagnostics: Vec<Diagnostic>,
}

pub(super) fn apply(draft: &mut Draft, read: &Read, pin_files: &[PathBuf]) {
    let (db, mut by_owner) = (read.db, sort_pin_files(draft, pin_files));
    for (id, tileset) in &draft.world.tilesets {
        let path = by_owner.remove(id);
        let pinned = tileset_pins(db, id.clone(), path.as_ref().map(|path| file(db, path)));
        draft.diagnostics.extend_from_slice(&pinned.diagnostics);
        if let Some(stock) = read.base().and_then(|(base, _)| base.tilesets.get(id)) {
            let picture = (draft.origins.tilesets.get(id)).and_then(|paths| paths.first());
            let is_used = |_: &&Diagnostic| draft.world.maps.values().any(|map| map.tileset == *id);
            let inherited = pinned.inherited.iter().filter(is_used).cloned();
            for mut warning in inherited.chain(stale_pins(stock, tileset, pinned)) {
                warning.file = picture.cloned();
                draft.diagnostics.push(warning);
            }
        }
        let paths = read.profile.iter().map(|(path, _)| path.clone());
        (draft.origins.shapes).insert(id.clone(), paths.chain(path).collect());
        (draft.world.shapes).insert(id.clone(), Arc::clone(&pinned.shapes));
    }
    if let Some(profile) = read.profile.and_then(|(_, outcome)| outcome.value.as_ref()) {
        let known = draft.world.tilesets.keys().chain(&draft.broken_tilesets);
        // A hack may do without some of the tilesets that the profile was made for.
        let known = known.chain(
            read.imported()
                .into_iter()
                .flat_map(|it| it.cartridge.world.tilesets.keys()),
        );
        (draft.diagnostics).extend(profile.check_tilesets(known.map(String::as_str)));
    }
    for (id, path) in by_owner {
        let Some(map) = draft.world.maps.get_mut(&id) else {
            continue;
        };
        let (pins, diagnostics) =
            map_pins(db, id.clone(), [map.width, map.height], file(db, &path));
        let own = &mut Arc::make_mut(map).pins;
        own.tiles.extend(&pins.tiles);
        own.places.extend(&pins.places);
        draft.diagnostics.extend_from_slice(diagnostics);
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
            let hint = hint_for(&id, known, draft.diagnostics.len());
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

/// A tileset's shapes: the profile's, under those of its pin file.
#[salsa::tracked(no_eq)]
fn tileset_pins(db: &dyn Db, id: String, pin_file: Option<Input>) -> Pinned {
    let profile = (profile_file(db).as_ref()).and_then(|(_, outcome)| outcome.value.as_ref());
    let shapes_of = |id: &str| profile.map(|it| it.shapes(id)).unwrap_or_default();
    let mut shapes = shapes_of(&id);
    // A profile that was made for the hack knows better.
    let lineage =
        (lineages(db).get(&id)).filter(|it| it.is_variant_of(&id) || shapes.pins.is_empty());
    if let Some(lineage) = lineage {
        shapes = lineage.shapes(shapes_of);
    }
    let mut own = Shapes::default();
    let path = pin_file.map(|file| file.path(db));
    let diagnostics = match path.map(|it| (it, files::require(db.inputs(), it, "the pin file"))) {
        None => Vec::new(),
        Some((_, Err(error))) => vec![error],
        Some((path, Ok(file))) => {
            profile::read_tileset_pins(path, &file.bytes, &mut own);
            profile::read_tileset_pins(path, &file.bytes, &mut shapes)
        }
    };
    Pinned {
        shapes: Arc::new(shapes),
        inherited: (lineage.filter(|_| profile.is_some()))
            .and_then(|it| it.warning(&id, |tile| own.pins.contains_key(&tile))),
        own,
        diagnostics,
    }
}

/// What a pin file adds to a map of this id and size.
#[salsa::tracked(no_eq)]
fn map_pins(db: &dyn Db, id: String, size: [u16; 2], file: Input) -> (MapPins, Vec<Diagnostic>) {
    let (path, mut map) = (file.path(db), Map::default());
    (map.id, [map.width, map.height]) = (id, size);
    let diagnostics = match files::require(db.inputs(), path, "the pin file") {
        Ok(file) => profile::read_map_pins(path, &file.bytes, &mut map),
        Err(error) => vec![error],
    };
    (map.pins, diagnostics)
}

/// Warns of redrawn tiles whose pins were made for the base's art.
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
