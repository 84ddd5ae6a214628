//! The tree's whole-screen palettes, and the tile colours and roofs of a hack for the Game Boy Color.

use std::collections::BTreeMap;
use std::sync::Arc;

use vxcook_model::{Diagnostic, Palette, Rgb, TilesetColors};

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

    // Tables of another shape leave the colours to the pack.
    tree.overlay.tileset_colors = tileset_colors(catalog).unwrap_or_default();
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

fn tileset_colors(catalog: &Catalog) -> Option<BTreeMap<String, TilesetColors>> {
    /// The tiles that a tileset has colours for. The rest are the text box's.
    const TILES: usize = 0x60;
    let table = |label| catalog.program.table(&[label]);
    let mut list = table("MapPalettes")?;
    let all: Vec<Palette> = std::iter::from_fn(|| colors(&mut list).ok())
        .take(256)
        .collect();
    let (mut sets, mut assignments) = (table("MapPaletteSets")?, table("MapPaletteAssignments")?);
    let tilesets = catalog.tilesets.iter().map(|id| {
        let mut palettes = [Palette::default(); TilesetColors::GROUPS];
        for (palette, number) in palettes
            .iter_mut()
            .zip(row(&mut sets, TilesetColors::GROUPS)?)
        {
            *palette = *all.get(usize::from(number))?;
        }
        // The higher bits are the tile's other attributes.
        let groups = row(&mut assignments, TILES)?
            .into_iter()
            .map(|group| group & 7);
        let colors = TilesetColors {
            groups: (0..).zip(groups).collect(),
            palettes,
            roof_group: None,
        };
        Some((id.clone(), colors))
    });
    tilesets.collect()
}

/// The next row of a table that holds either its rows or pointers to them.
fn row(table: &mut Cursor, len: usize) -> Option<Vec<u8>> {
    let is_pointer = { *table }.next_datum().ok()??.width == 2;
    let place = if is_pointer {
        &mut table.pointer("row").ok()?.1
    } else {
        table
    };
    (0..len).map(|_| place.byte("row").ok()).collect()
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
