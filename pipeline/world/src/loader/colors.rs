//! Colours the finished maps: the colour pack first, then `colors.toml` and the maps' own choices.

use std::collections::BTreeMap;
use std::sync::Arc;

use vxcook_model::{ColorPack, Colors, Diagnostic, GREYS, TilesetColors};

use super::base;
use super::draft::Draft;
use super::parse::Read;
use crate::color_pack::{self, Hack};
use crate::report::{Report, hint_for};
use crate::source::colors::{ColorsFile, GROUPS, Group, MapEntry};

/// The group whose middle colours a map can replace.
const ROOF: &str = "roof";

pub(super) fn apply(draft: &mut Draft, read: &Read) {
    let pack = read
        .pack
        .as_ref()
        .and_then(|(_, outcome)| outcome.value.as_ref());
    let cartridge = read.imported().map(|imported| &imported.cartridge);
    let hack = Hack {
        tree: base::tree(read.db),
        lineages: Some(base::lineages(read.db)),
    };
    draft
        .diagnostics
        .extend(color_pack::apply(&mut draft.world, pack, cartridge, hack));
    draft
        .origins
        .colors
        .extend(read.pack.iter().map(|(path, _)| path.clone()));
    let mut colors = std::mem::take(&mut draft.world.colors);
    let mut is_complete = read.pack.is_none() || pack.is_some();
    if let Some((path, outcome)) = &read.own.colors {
        let mut report = Report::new(path);
        is_complete &= !outcome.diagnostics.iter().any(Diagnostic::is_error);
        if let Some(file) = outcome.value.as_ref().filter(|_| is_complete) {
            lay_over(Arc::make_mut(&mut colors), file, draft, &mut report);
        }
        draft.diagnostics.extend(report.finish());
        draft.origins.colors.push(path.clone());
    }
    if is_complete {
        choose_palettes(&mut colors, draft, read);
    }
    draft.world.colors = colors;
}

fn choose_palettes(colors: &mut Arc<Colors>, draft: &mut Draft, read: &Read) {
    for (path, file) in read
        .own
        .maps
        .iter()
        .filter_map(|(path, outcome)| Some((path, outcome.value.as_ref()?)))
    {
        let Some(typed) = &file.palette else { continue };
        let names = colors.screen_palettes.iter().map(|(name, _)| name);
        match names
            .clone()
            .position(|name| name.eq_ignore_ascii_case(typed))
        {
            Some(position) if colors.map_palettes.get(&file.map.id) == Some(&position) => {}
            Some(position) => drop(
                Arc::make_mut(colors)
                    .map_palettes
                    .insert(file.map.id.clone(), position),
            ),
            None => {
                let hint = hint_for(typed, names, draft.diagnostics.len());
                let error = Diagnostic::error(format!("unknown palette `{typed}`"));
                draft.report(path, error.hint(hint));
            }
        }
    }
    for id in draft.world.maps.keys() {
        if !colors.screen_palettes.is_empty() && !colors.map_palettes.contains_key(id) {
            Arc::make_mut(colors).map_palettes.insert(id.clone(), 0);
        }
    }
}

fn lay_over(colors: &mut Colors, file: &ColorsFile, draft: &Draft, report: &mut Report) {
    for (name, palette) in &file.palettes {
        match colors
            .screen_palettes
            .iter_mut()
            .find(|(known, _)| known.eq_ignore_ascii_case(name))
        {
            Some(known) => known.1 = *palette,
            None => colors.screen_palettes.push((name.clone(), *palette)),
        }
    }
    let world = &draft.world;
    let mut pack = colors.pack.take().unwrap_or_default();
    let mut names = BTreeMap::new();
    for (tileset, groups) in &file.tilesets {
        if draft.knows_tileset(&tileset.name) {
            names.insert(
                tileset.name.as_str(),
                color_tileset(&mut pack, &tileset.name, groups, report),
            );
        } else {
            report.unknown(tileset, "tileset", world.tilesets.keys());
        }
    }
    for entry in &file.maps {
        match world.maps.get(&entry.map.name) {
            Some(map) => color_map(
                &mut pack,
                entry,
                &map.tileset,
                names.get(&*map.tileset).unwrap_or(&BTreeMap::new()),
                report,
            ),
            None if draft.knows_map(&entry.map.name) => {}
            None => report.unknown(&entry.map, "map", world.maps.keys()),
        }
    }
    for (sprite, palette) in &file.sprites {
        match world
            .art
            .sprites
            .keys()
            .find(|&key| crate::names::sprite(key) == crate::names::sprite(&sprite.name))
        {
            Some(key) => drop(pack.sprites.insert(key.clone(), *palette)),
            None => report.unknown(sprite, "sprite", world.art.sprites.keys()),
        }
    }
    for (species, palette) in &file.species {
        match world.art.species.contains_key(&species.name) {
            true => drop(pack.species.insert(species.name.clone(), *palette)),
            false => report.unknown(species, "species", world.art.species.keys()),
        }
    }
    colors.pack = Some(pack).filter(|pack| *pack != ColorPack::default());
}

/// A group that is named by a digit is that group of the colour pack.
fn numbered(name: &str) -> Option<u8> {
    name.parse()
        .ok()
        .filter(|&number| usize::from(number) < GROUPS)
}

/// Returns each group's number by name. A tileset that the pack colours keeps what is not listed.
fn color_tileset(
    pack: &mut ColorPack,
    id: &str,
    groups: &[Group],
    report: &mut Report,
) -> BTreeMap<String, u8> {
    let is_new = !pack.tilesets.contains_key(id);
    let colors = pack.tilesets.entry(id.to_owned()).or_insert(TilesetColors {
        groups: BTreeMap::new(),
        palettes: [GREYS; GROUPS],
        roof_group: None,
    });
    let mut numbers = BTreeMap::new();
    for (position, group) in groups.iter().enumerate() {
        let name = &group.name.name;
        let (number, remedy) = match is_new {
            // Unlisted tiles wear the last group, which the first one takes.
            true => (
                (position < GROUPS).then(|| ((position + GROUPS - 1) % GROUPS) as u8),
                "a tileset has at most eight",
            ),
            false if name == ROOF => (colors.roof_group, "the colour pack gives it no roof"),
            false => (
                numbered(name),
                "the colour pack's groups are named 0 to 7, and `roof`",
            ),
        };
        let Some(number) = number else {
            report.add(
                Diagnostic::error(format!("{id} has no room for the group `{name}`"))
                    .at(group.name.place)
                    .hint(remedy),
            );
            continue;
        };
        match group.colors {
            Some(palette) => colors.palettes[usize::from(number)] = palette,
            None if is_new => report.add(
                Diagnostic::error(format!("the group `{name}` has no `colors`"))
                    .at(group.name.place),
            ),
            None => {}
        }
        colors
            .groups
            .extend(group.tiles.iter().map(|&tile| (tile, number)));
        if name == ROOF {
            colors.roof_group = Some(number);
        }
        numbers.insert(name.clone(), number);
    }
    numbers
}

fn color_map(
    pack: &mut ColorPack,
    entry: &MapEntry,
    tileset: &str,
    numbers: &BTreeMap<String, u8>,
    report: &mut Report,
) {
    let roof_group = pack
        .tilesets
        .get(tileset)
        .and_then(|colors| colors.roof_group);
    if entry.roof.is_some() && roof_group.is_none() {
        let message = format!(
            "{} cannot have roof colours, because {tileset} has no group `{ROOF}`",
            entry.map.name
        );
        report.add(
            Diagnostic::error(message)
                .at(entry.map.place)
                .hint(format!("add [tilesets.{tileset}.{ROOF}]")),
        );
    }
    let map = pack.maps.entry(entry.map.name.clone()).or_default();
    map.roof = entry.roof.or(map.roof);
    for (group, tiles) in &entry.groups {
        let by_name = numbers
            .get(&group.name)
            .copied()
            .or(roof_group.filter(|_| group.name == ROOF));
        match by_name.or(numbered(&group.name)) {
            Some(number) => map.groups.extend(tiles.iter().map(|&tile| (tile, number))),
            None => report.unknown(group, "group", numbers.keys()),
        }
    }
}
