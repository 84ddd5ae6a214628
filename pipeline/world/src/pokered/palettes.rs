//! The tree's whole-screen palettes, and the roofs of a hack for the Game Boy Color.

use std::sync::Arc;

use vxcook_model::{Diagnostic, Palette, Rgb};

use super::catalog::Catalog;
use super::tree::Tree;
use crate::assembly::Cursor;
use crate::cartridge;

pub(super) fn read<'a>(tree: &mut Tree<'a>, catalog: &Catalog<'a>) {
    let program = tree.program;
    let palettes = tree.optional(&["SuperPalettes"], |tree, table| {
        tree.overlay
            .origins
            .colors
            .push(program.path(table.at).to_owned());
        palettes(catalog, table)
    });
    let world = &mut tree.overlay.world;
    let colors = Arc::make_mut(&mut world.colors);
    colors.screen_palettes = palettes.unwrap_or(std::mem::take(&mut colors.screen_palettes));
    colors.map_palettes.clear();
    // The game gives a town the palette that follows its number.
    let towns = program.number("NUM_CITY_MAPS").unwrap_or(0);
    for map in world
        .maps
        .values()
        .filter(|map| (map.index as i32) < towns && !tree.stock.maps.contains_key(&map.id))
    {
        let position = Some(map.index as usize + 1)
            .filter(|&position| position < colors.screen_palettes.len());
        colors
            .map_palettes
            .extend(position.map(|position| (map.id.clone(), position)));
    }
    cartridge::complete_map_palettes(world);

    if let Some(table) = program.table(&["RoofPalettes"]) {
        tree.overlay
            .origins
            .colors
            .push(program.path(table.at).to_owned());
        if let Err(error) = roofs(tree, catalog, table) {
            tree.warn(error);
        }
    }
}

fn palettes(catalog: &Catalog, table: Cursor) -> Result<Vec<(String, Palette)>, Diagnostic> {
    const MAX_PALETTES: i32 = 256;
    let first = catalog.program.name("PAL_ROUTE");
    let names = first
        .map(|first| catalog.series(first, "PAL_"))
        .unwrap_or_default();
    let mut table = table.bounded();
    let mut palettes = Vec::new();
    for number in 0..MAX_PALETTES {
        if number > 0 && { table }.next_datum()?.is_none() {
            break;
        }
        let name = names.get(&number).map_or_else(
            || format!("{number:02X}"),
            |name| name["PAL_".len()..].into(),
        );
        palettes.push((name, colors(&mut table)?));
    }
    Ok(palettes)
}

fn roofs(tree: &mut Tree, catalog: &Catalog, table: Cursor) -> Result<(), Diagnostic> {
    let mut table = table.bounded();
    for number in 0.. {
        let Some(datum) = table.next_datum()? else {
            break;
        };
        let roof = colors(&mut table.follow(datum, "roof")?.1)?;
        tree.overlay
            .roofs
            .extend(catalog.map_id(number, None).map(|id| (id.to_owned(), roof)));
    }
    Ok(())
}

/// Five bits a channel, red lowest, rounded to eight.
fn colors<const N: usize>(place: &mut Cursor) -> Result<[Rgb; N], Diagnostic> {
    let mut colors = [Rgb::default(); N];
    for color in &mut colors {
        let bits = place.number("colour")?;
        *color = [0, 5, 10].map(|shift| (((bits >> shift & 31) * 255 + 15) / 31) as u8);
    }
    Ok(colors)
}
