//! The colour pack: RED++'s colour for each tile, sprite and picture.

mod file;
mod hack;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use vxcook_model::{ColorPack, Diagnostic, MapColors, Palette, World, did_you_mean};

pub use self::file::Pack;
use self::file::SpriteChoice;
pub(crate) use self::hack::Hack;
use crate::cartridge::{self, Cartridge, Input, Sprite};
use crate::data::{Position, Reader};

/// Reads a colour pack in Lua or JSON. Its warnings come when it is applied to a world.
pub fn read(input: Input) -> Result<Pack, Vec<Diagnostic>> {
    let mut reader = Reader::new(input.path);
    let pack = reader
        .parse(input.bytes)
        .map(|root| file::read(&mut reader, &root));
    let warnings = reader.finish();
    match pack {
        Some(pack) if !warnings.iter().any(Diagnostic::is_error) => Ok(Pack {
            path: input.path.into(),
            warnings,
            ..pack
        }),
        _ => Err(warnings),
    }
}

/// Colours a world whose maps and art are final.
pub(crate) fn apply(
    world: &mut World,
    pack: Option<&Pack>,
    cartridge: Option<&Cartridge>,
    hack: Hack,
) -> Vec<Diagnostic> {
    if cartridge.is_some() {
        cartridge::complete_map_palettes(world);
    }
    let Some(pack) = pack else { return Vec::new() };
    let mut reader = Reader::new(&pack.path);
    let mut colors = ColorPack {
        tilesets: pack.tilesets.clone(),
        species: pack.species.clone(),
        ..ColorPack::default()
    };
    colors
        .species
        .retain(|id, _| world.art.species.contains_key(id));
    let mut diagnostics = pack.warnings.clone();
    if let Some(cartridge) = cartridge {
        for (id, tileset) in &mut colors.tilesets {
            tileset
                .groups
                .extend(cartridge::tileset_groups(id).iter().copied());
        }
        hack.color_tilesets(&mut colors, world);
        // A tree numbers its sprites in a way of its own.
        let numbered = if hack.tree.is_some() {
            &cartridge.world
        } else {
            &*world
        };
        colors.sprites = pack.numbered_sprites(numbered, cartridge, &mut diagnostics);
        hack.color_sprites(&mut colors, pack, cartridge);
    }
    colors
        .tilesets
        .retain(|id, _| world.tilesets.contains_key(id));
    for (sheet, &(at, palette)) in &pack.sprites_by_sheet {
        if is_known(&mut reader, at, "sprite sheet", sheet, &world.art.sprites) {
            colors.sprites.insert(sheet.clone(), palette);
        }
    }
    for (id, map) in &world.maps {
        let Some(tileset) = colors.tilesets.get(&map.tileset) else {
            continue;
        };
        let fixes = cartridge.map_or(&[][..], |_| cartridge::map_groups(id));
        let roof = (tileset.roof_group).and_then(|_| hack.roof(pack, cartridge, world, map));
        colors.maps.insert(
            id.clone(),
            MapColors {
                groups: fixes.iter().copied().collect(),
                roof,
            },
        );
    }
    pack.apply_named_maps(world, &mut colors, &mut reader);
    colors.maps.retain(|_, map| *map != MapColors::default());
    pack.apply_screen_palettes(world);
    Arc::make_mut(&mut world.colors).pack = Some(colors);
    diagnostics.extend(reader.finish());
    diagnostics
}

impl Pack {
    fn numbered_sprites(
        &self,
        world: &World,
        cartridge: &Cartridge,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> BTreeMap<String, Palette> {
        let mut choices: BTreeMap<&String, SpriteChoice> = BTreeMap::new();
        // The tables pad themselves with unused sprites on other sprites' sheets. Those come last,
        // and cannot conflict.
        let objects = world.maps.values().flat_map(|map| &map.objects);
        let placed: BTreeSet<&str> = objects.map(|object| &*object.sprite).collect();
        let is_shown = |sprite: &Sprite| {
            sprite.index.is_none_or(|index| index == 0) || placed.contains(&*sprite.id)
        };
        let (shown, unused): (Vec<_>, Vec<_>) = cartridge
            .sprites
            .iter()
            .partition(|sprite| is_shown(sprite));
        for sprite in shown.into_iter().chain(unused) {
            let sheet = &sprite.sheet;
            let is_ride = ["SPRITE_RED_BIKE", "SPRITE_SURFING_PIKACHU"].contains(&&*sprite.id);
            let choice = match sprite.index {
                None if cartridge.hack.is_some() && !is_ride => Some(SpriteChoice::Random),
                index => self.numbered_choice(cartridge, index),
            };
            let Some(choice) = choice else {
                continue;
            };
            let held = choices.entry(sheet).or_insert(choice);
            match (*held, choice) {
                (SpriteChoice::Random, _) => *held = choice,
                (SpriteChoice::Palette(first), SpriteChoice::Palette(second))
                    if first != second
                        && cartridge.hack.is_none()
                        && is_shown(sprite)
                        && !self.sprites_by_sheet.contains_key(sheet) =>
                {
                    let message = format!(
                        "sprites that share the sheet `{sheet}` are given palettes {first} and {second}, and a sheet can wear only one"
                    );
                    diagnostics.push(
                        Diagnostic::error(message)
                            .in_file(&self.path)
                            .hint("choose one under `sprites`, by the sheet's name"),
                    );
                }
                _ => {}
            }
        }
        let palettes = choices.into_iter().filter_map(|(sheet, choice)| {
            Some((sheet.clone(), self.sprite_palette(sheet, choice)?))
        });
        palettes.collect()
    }

    /// The pack numbers sprites as Red does. Yellow inserts ten of its own ahead of the objects.
    fn numbered_choice(&self, cartridge: &Cartridge, index: Option<u8>) -> Option<SpriteChoice> {
        const INSERTED: std::ops::Range<u8> = 60..70;
        // The nearest of RED++'s red, blue, green and brown, from Pikachu to James.
        const PALETTES: [u8; 10] = [0, 1, 3, 2, 2, 0, 0, 0, 0, 1];
        let is_yellow = (cartridge.sprites.iter())
            .any(|sprite| sprite.index == Some(INSERTED.start) && sprite.sheet == "pikachu");
        // The player's rides wear the player's palette.
        let index = match index.unwrap_or(0) {
            index if is_yellow && INSERTED.contains(&index) => {
                return Some(SpriteChoice::Palette(
                    PALETTES[usize::from(index - INSERTED.start)],
                ));
            }
            index if is_yellow && index >= INSERTED.end => index - INSERTED.len() as u8,
            index => index,
        };
        self.sprites_by_index.get(&index).copied()
    }

    fn apply_named_maps(&self, world: &World, colors: &mut ColorPack, reader: &mut Reader) {
        for (id, entry) in &self.maps {
            if !is_known(reader, entry.at, "map", id, &world.maps)
                || entry.colors == MapColors::default()
            {
                continue;
            }
            let tileset = &world.maps[id].tileset;
            let lacking = match colors.tilesets.get(tileset) {
                None => "tileGroups",
                Some(tileset) if entry.colors.roof.is_some() && tileset.roof_group.is_none() => {
                    "roofGroup"
                }
                Some(_) => {
                    let map = colors.maps.entry(id.clone()).or_default();
                    map.groups.extend(&entry.colors.groups);
                    map.roof = entry.colors.roof.or(map.roof);
                    continue;
                }
            };
            let error = Diagnostic::error(format!(
                "{id} cannot have these colours, because its tileset has no `{lacking}`"
            ));
            reader.report(
                entry.at,
                error.hint(format!("add {tileset} to `world.{lacking}`")),
            );
        }
    }

    fn apply_screen_palettes(&self, world: &mut World) {
        let colors = Arc::make_mut(&mut world.colors);
        for (name, palette) in &self.screen_palettes {
            let known = colors
                .screen_palettes
                .iter()
                .position(|(known, _)| known == name);
            let position = known.unwrap_or(colors.screen_palettes.len());
            match known {
                Some(_) => colors.screen_palettes[position].1 = *palette,
                None => colors.screen_palettes.push((name.clone(), *palette)),
            }
            let wearers = self.maps.iter().filter(|(id, map)| {
                map.screen_palette.as_ref() == Some(name) && world.maps.contains_key(*id)
            });
            colors
                .map_palettes
                .extend(wearers.map(|(id, _)| (id.clone(), position)));
        }
    }
}

fn is_known<T>(
    reader: &mut Reader,
    at: Position,
    kind: &str,
    name: &str,
    known: &BTreeMap<String, T>,
) -> bool {
    if !known.contains_key(name) {
        let shown = crate::data::excerpt(name);
        let warning = Diagnostic::warning(format!("there is no {kind} `{shown}` to colour"));
        reader.report_unknown(at, warning, || {
            did_you_mean(name, known.keys().map(String::as_str))
                .unwrap_or_else(|| "remove this entry".into())
        });
    }
    known.contains_key(name)
}
