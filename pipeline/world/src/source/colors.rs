//! `colors.toml`: palettes, and the tiles, maps, sprites and species that wear them.

use std::collections::BTreeMap;
use std::path::Path;

use vxcook_model::{Diagnostic, Palette, Rgb, Tileset, TilesetColors};

use crate::data::Kind;
use crate::report::{Mention, Report};
use crate::settings::{self, Setting};
use crate::{Files, hex};

pub(crate) const GROUPS: usize = TilesetColors::GROUPS;

#[derive(Debug, Default)]
pub(crate) struct ColorsFile {
    pub palettes: Vec<(String, Palette)>,
    pub tilesets: Vec<(Mention, Vec<Group>)>,
    pub maps: Vec<MapEntry>,
    pub sprites: Vec<(Mention, Palette)>,
    pub species: Vec<(Mention, Palette)>,
}

/// One of a tileset's palettes, and the tiles that wear it.
#[derive(Debug)]
pub(crate) struct Group {
    pub name: Mention,
    pub colors: Option<Palette>,
    pub tiles: Vec<u8>,
}

#[derive(Debug)]
pub(crate) struct MapEntry {
    pub map: Mention,
    pub roof: Option<[Rgb; 2]>,
    /// Tiles that wear another group on this map.
    pub groups: Vec<(Mention, Vec<u8>)>,
}

pub(crate) fn read(
    files: &dyn Files,
    path: &Path,
    report: &mut Report,
) -> Result<ColorsFile, Diagnostic> {
    let mut file = ColorsFile::default();
    for section in settings::read(files, path, "colors.toml", report)? {
        let read: fn(&mut ColorsFile, &Setting, &mut Report) = match section.key.as_str() {
            "palettes" => |file, entry, report| {
                file.palettes
                    .extend(colors(entry, report).map(|found| (entry.key.clone(), found)))
            },
            "sprites" => |file, entry, report| {
                file.sprites
                    .extend(colors(entry, report).map(|found| (entry.subject(), found)))
            },
            "species" => |file, entry, report| {
                file.species
                    .extend(colors(entry, report).map(|found| (entry.subject().constant(), found)));
            },
            "tilesets" => |file, entry, report| {
                file.tilesets
                    .push((entry.subject().constant(), groups(entry, report)))
            },
            "maps" => |file, entry, report| file.maps.push(map(entry, report)),
            _ => {
                section.unknown(
                    &["palettes", "tilesets", "maps", "sprites", "species"],
                    report,
                );
                continue;
            }
        };
        for entry in section.table(report) {
            read(&mut file, entry, report);
        }
    }
    Ok(file)
}

fn groups(tileset: &Setting, report: &mut Report) -> Vec<Group> {
    let mut groups = Vec::new();
    let mut owners = BTreeMap::new();
    for entry in tileset.table(report) {
        let mut group = Group {
            name: entry.subject(),
            colors: None,
            tiles: Vec::new(),
        };
        for setting in entry.table(report) {
            match setting.key.as_str() {
                // Damaged colours are reported here, and not again as missing ones.
                "colors" => group.colors = Some(colors(setting, report).unwrap_or_default()),
                "tiles" => group.tiles = tiles(setting, report),
                _ => setting.unknown(&["colors", "tiles"], report),
            }
        }
        for &tile in &group.tiles {
            if let Some(other) = owners
                .insert(tile, &entry.key)
                .filter(|&other| *other != entry.key)
            {
                let message = format!("tile {tile} is in both `{other}` and `{}`", entry.key);
                report.add(
                    Diagnostic::error(message)
                        .at(entry.place())
                        .hint("a tile wears one palette"),
                );
            }
        }
        groups.push(group);
    }
    groups
}

fn map(entry: &Setting, report: &mut Report) -> MapEntry {
    let mut map = MapEntry {
        map: entry.subject().constant(),
        roof: None,
        groups: Vec::new(),
    };
    for setting in entry.table(report) {
        match setting.key.as_str() {
            "roof" => map.roof = colors(setting, report),
            "groups" => {
                map.groups = setting
                    .table(report)
                    .iter()
                    .map(|group| (group.subject(), tiles(group, report)))
                    .collect()
            }
            _ => setting.unknown(&["roof", "groups"], report),
        }
    }
    map
}

/// Tile numbers, and ranges such as `"16-23"`.
fn tiles(setting: &Setting, report: &mut Report) -> Vec<u8> {
    let mut listed = [false; Tileset::MAX_TILES];
    for item in setting.list() {
        let range = match &item.value.kind {
            Kind::Integer(tile) => u8::try_from(*tile).ok().map(|tile| tile..=tile),
            Kind::Text(text) => text.split_once('-').and_then(|(first, last)| {
                Some(first.trim().parse().ok()?..=last.trim().parse().ok()?)
            }),
            _ => None,
        };
        match range.filter(|range| !range.is_empty()) {
            Some(range) => range.for_each(|tile| listed[usize::from(tile)] = true),
            None => {
                report.add(item.expected("tile numbers from 0 to 255, or ranges such as \"16-23\""))
            }
        }
    }
    (0..=u8::MAX)
        .filter(|&tile| listed[usize::from(tile)])
        .collect()
}

fn colors<const N: usize>(setting: &Setting, report: &mut Report) -> Option<[Rgb; N]> {
    let color = |item: &Setting| {
        let Kind::Text(text) = &item.value.kind else {
            return None;
        };
        hex::parse(text.trim().trim_start_matches('#'))
    };
    let found: Option<Vec<Rgb>> = setting.list().iter().map(color).collect();
    let found = found.and_then(|found| found.try_into().ok());
    report.ok(found.ok_or_else(|| {
        setting.expected(&format!(
            "{N} colours such as \"#88c070\", the lightest first"
        ))
    }))
}
