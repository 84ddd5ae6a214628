//! Lays map files over the cartridge's maps, and numbers the new ones.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use vxcook_model::{Diagnostic, Digest, Map, Place, World};

use super::doors;
use super::draft::{Draft, MapPart, duplicate};
use super::game::Edits;
use super::parse::Read;
use crate::names;
use crate::source::blk;
use crate::source::map::{MAX_INDEX, MapFile};

/// The first number that no cartridge uses.
const FIRST_NEW_INDEX: u32 = 1000;

struct Entry<'a> {
    path: &'a Path,
    map: Arc<Map>,
    has_index: bool,
    /// None for a .blk.
    file: Option<&'a MapFile>,
}

impl Entry<'_> {
    fn place_of(&self, property: &str) -> Option<Place> {
        self.file?.properties.place_of(property)
    }
}

pub(super) fn apply(draft: &mut Draft, read: &Read, edits: &mut Edits) {
    let empty = World::default();
    let base = read.base().map_or(&empty, |(world, _)| world);
    let mut entries = Vec::new();
    for (path, outcome) in &read.own.maps {
        let Some(file) = &outcome.value else {
            draft.break_map(blk::map_id(&names::stem(path), base), path);
            continue;
        };
        let by_name = || base.maps.get(&blk::map_id(&file.map.id, base));
        let original = base.maps.get(&file.map.id);
        let original = original.or_else(|| (!file.has_id).then(by_name).flatten());
        let map = merge(file, original);
        if outcome.diagnostics.iter().any(Diagnostic::is_error) {
            draft.broken_maps.insert(map.id.clone());
        }
        edits.note_texts(&map, original.map(|map| &**map), &file.texts);
        edits.note_references(&map);
        entries.push(Entry {
            path,
            map,
            has_index: file.has_index || original.is_some(),
            file: Some(file),
        });
    }
    for (path, outcome) in &read.own.blks {
        match outcome
            .value
            .as_ref()
            .map(|file| file.to_map(base, draft.world.tilesets.keys().map(String::as_str)))
        {
            Some(Ok(map)) => entries.push(Entry {
                path,
                has_index: base.maps.contains_key(&map.id),
                map: Arc::new(map),
                file: None,
            }),
            failed => {
                draft.diagnostics.extend(
                    failed
                        .and_then(Result::err)
                        .map(|error| error.in_file(path)),
                );
                let stem = names::stem(path);
                let name = stem.split('.').next().unwrap_or_default();
                draft.break_map(blk::map_id(name, base), path);
            }
        }
    }
    insert(draft, entries);
}

/// What the file leaves unsaid stays as the cartridge has it.
fn merge(file: &MapFile, original: Option<&Arc<Map>>) -> Arc<Map> {
    let mut map = Arc::clone(&file.map);
    let source = original.and_then(|original| original.source.as_ref());
    if map.source.as_ref() != source {
        Arc::make_mut(&mut map).source = source.cloned();
    }
    let Some(original) = original else { return map };
    if map.id != original.id {
        Arc::make_mut(&mut map).id.clone_from(&original.id);
    }
    if !file.has_label {
        Arc::make_mut(&mut map).label.clone_from(&original.label);
    }
    if !file.has_index {
        Arc::make_mut(&mut map).index = original.index;
    }
    if !file.has_border && map.tileset == original.tileset {
        Arc::make_mut(&mut map).border_block = original.border_block;
    }
    if map.outdoor.is_none() && original.outdoor.is_some() {
        Arc::make_mut(&mut map).outdoor = original.outdoor;
    }
    map
}

fn insert(draft: &mut Draft, mut entries: Vec<Entry<'_>>) {
    // Of a file and its copy, the one that is named after the map is the original.
    entries.sort_by_key(|entry| {
        entry
            .path
            .file_stem()
            .is_none_or(|stem| *stem != *entry.map.id)
    });
    let mut placed = BTreeMap::<&str, &Entry<'_>>::new();
    let mut unnumbered = BTreeSet::new();
    for entry in &entries {
        let Entry {
            path,
            map,
            has_index,
            ..
        } = entry;
        if let Some(first) = placed.get(&*map.id) {
            let mut error = duplicate(&format!("map id {}", map.id), first.path);
            error.place = entry.place_of("mapId");
            let hint = "keep one file; for a new map, rename it and remove any `mapId`, `label` and `index`";
            draft.report(path, error.hint(hint));
            draft
                .broken_maps
                .insert(names::constant(&names::stem(path)));
            continue;
        }
        placed.insert(&map.id, entry);
        unnumbered.extend((!has_index).then_some(&*map.id));
        let origins = draft.origins.maps.entry(map.id.clone()).or_default();
        // A .blk file leaves the events where they were.
        origins.retain(|_| names::extension(path) == "blk");
        origins.insert(0, path.to_path_buf());
        draft.world.maps.insert(map.id.clone(), Arc::clone(map));
    }
    number(draft, &unnumbered, &placed);
    let tiled =
        (placed.iter()).filter_map(|(&id, it)| Some((id, (it.path, &it.file?.annotations))));
    doors::apply(draft, &tiled.collect());
}

/// A new map's number follows from its id alone, so other maps can come and go.
fn number(draft: &mut Draft, unnumbered: &BTreeSet<&str>, placed: &BTreeMap<&str, &Entry<'_>>) {
    let mut numbered: Vec<&Map> = draft
        .world
        .maps
        .values()
        .map(|map| &**map)
        .filter(|map| !unnumbered.contains(&*map.id))
        .collect();
    numbered.sort_by_key(|map| map.index);
    for pair in numbered
        .windows(2)
        .filter(|pair| pair[0].index == pair[1].index)
    {
        // The copy is the one that the cartridge does not have.
        let is_new = |map: &Map| map.source.is_none() && placed.contains_key(&*map.id);
        let [map, other] = if is_new(pair[0]) || !placed.contains_key(&*pair[1].id) {
            [pair[0], pair[1]]
        } else {
            [pair[1], pair[0]]
        };
        let mut error = Diagnostic::error(format!(
            "duplicate index {}: both {} and {} have it",
            map.index, map.id, other.id
        ));
        error.place = placed
            .get(&*map.id)
            .and_then(|entry| entry.place_of("index"));
        error.file = draft.source_of(&map.id, MapPart::Header);
        draft.diagnostics.push(
            error
                .on_map(&map.id)
                .hint("remove the map's `index` property, and it gets a free number"),
        );
    }
    if unnumbered.is_empty() {
        return;
    }
    let mut taken: BTreeSet<u32> = numbered.iter().map(|map| map.index).collect();
    for (id, map) in draft
        .world
        .maps
        .iter_mut()
        .filter(|(id, _)| unnumbered.contains(id.as_str()))
    {
        Arc::make_mut(map).index = free_index(id, &mut taken);
    }
}

/// Takes a number that follows from the id, so that other maps keep theirs.
pub(super) fn free_index(id: &str, taken: &mut BTreeSet<u32>) -> u32 {
    let [a, b, c, d, ..] = Digest::of_bytes(id.as_bytes()).0;
    let wanted =
        FIRST_NEW_INDEX + u32::from_le_bytes([a, b, c, d]) % (MAX_INDEX + 1 - FIRST_NEW_INDEX);
    let free = (wanted..=MAX_INDEX)
        .chain(FIRST_NEW_INDEX..wanted)
        .find(|&index| taken.insert(index));
    free.expect("a project has fewer files than there are numbers")
}
