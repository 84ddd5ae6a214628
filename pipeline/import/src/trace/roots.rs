//! The tables that a fit reads and the manifest has no address for.
//!
//! The manifest does say what they hold, which finds them in the stock ROM.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::cursor::{Location, WINDOW, find};
use crate::fit::find_map_tables;
use crate::manifest::member;
use crate::{Manifest, Name};

/// Bytes, of which some may be anything.
type Pattern = Vec<Option<u8>>;

/// Each table's label, place and length.
pub(super) fn unlisted(rom: &[u8], stock: &Manifest) -> Vec<(Name, Location, usize)> {
    let field = serde_json::to_value(&stock.field).unwrap_or_default();
    let byte = |value: &Value| {
        let tileset = || {
            stock
                .constants
                .tileset_order
                .iter()
                .position(|id| *value == **id)
        };
        Some(value.as_u64().or_else(|| Some(tileset()? as u64))? as u8)
    };
    let rows = |path: &str, keys: &[&str]| -> Pattern {
        let rows = field
            .pointer(path)
            .and_then(Value::as_array)
            .into_iter()
            .flatten();
        let cells = rows.flat_map(|row| match keys {
            [] => vec![byte(row)],
            _ => keys.iter().map(|&key| byte(&row[key])).collect(),
        });
        cells.chain([Some(0xff)]).collect()
    };
    let number = |id| stock.dex_order.iter().position(|known| known == id);
    let dex = (stock.constants.species_order.iter())
        .map(|id| Some(number(id).map_or(0, |at| at + 1) as u8));
    let patterns = [
        (
            "LedgeTiles",
            rows("/ledges", &["", "standingTile", "ledgeTile", ""]),
        ),
        ("WaterTilesets", rows("/waterTilesets", &[])),
        (
            "CutTreeBlockSwaps",
            rows("/cutTreeSwaps", &["before", "after"]),
        ),
        (
            "TilePairCollisionsLand",
            rows("/tilePairs/land", &["tileset", "a", "b"]),
        ),
        (
            "TilePairCollisionsWater",
            rows("/tilePairs/water", &["tileset", "a", "b"]),
        ),
        ("PokedexOrder", dex.collect()),
        ("MapSongBanks", songs(stock)),
    ];
    let mut roots: Vec<_> = (patterns.into_iter())
        .map(|(label, pattern)| (label, find(rom, &pattern), pattern.len()))
        .collect();
    // The four pointers come just before the first list.
    let doormats = find(rom, &rows("/warpCarpets/tiles/down", &[]));
    roots.push((
        "WarpTileListPointers",
        doormats.map(|at| at.plus(8u16.wrapping_neg())),
        8,
    ));
    roots.push(("ToggleableObjectStates", toggles(rom, stock), 256));
    let count = stock.constants.map_order.len();
    let tables = find_map_tables(rom, stock, |label| stock.symbols.get(label).copied());
    roots.extend(tables.map(|(label, at)| (label, at, count)));
    let found = roots
        .into_iter()
        .filter_map(|(label, at, length)| Some((label.into(), at?, length)));

    let waves = member::<BTreeMap<Name, Location>>(&stock.audio, "waveBanks")
        .ok()
        .flatten();
    let waves = (waves.into_iter().flatten())
        .map(|(engine, at)| (format!("Audio{engine}_WavePointers.wave0").into(), at, 80));
    found.chain(waves).collect()
}

fn songs(stock: &Manifest) -> Pattern {
    let played = member::<BTreeMap<Name, Name>>(&stock.audio, "mapSongs")
        .ok()
        .flatten();
    let headers = member::<BTreeMap<Name, Location>>(&stock.audio, "musicHeaders")
        .ok()
        .flatten();
    let rows = stock.constants.map_order.iter().take(48).flat_map(|id| {
        let header = || headers.as_ref()?.get(played.as_ref()?.get(id)?);
        let number = header().map(|at| (at.address.wrapping_sub(WINDOW) / 3) as u8);
        [number, header().map(|at| at.bank)]
    });
    rows.collect()
}

/// The table starts with the first hidden object of the first map.
fn toggles(rom: &[u8], stock: &Manifest) -> Option<Location> {
    let objects = &stock.maps.get(stock.constants.map_order.first()?)?.objects;
    let first = objects
        .iter()
        .position(|object| object.hidden == Some(true))?;
    let row = [0, (first + 1) as u8, 0x11];
    let mut places = memchr::memmem::find_iter(rom, &row);
    places
        .find(|&at| is_toggle_table(&rom[at..]))
        .map(Location::of_offset)
}

/// Each row is a map, one of its objects, and whether that starts hidden or shown.
pub(super) fn is_toggle_table(bytes: &[u8]) -> bool {
    let rows = bytes.as_chunks::<3>().0.iter().take(8);
    let rows = rows.filter(|row| matches!(row, [0..=0xfe, 1..=16, 0x11 | 0x15]));
    rows.count() == 8
}
