//! The rules of walking that a hack keeps in tables: ledges, water, bushes, steps and doormats.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::build::Build;
use crate::cursor::Cursor;
use crate::error::Result;
use crate::{Name, json};

const END: u8 = 0xff;
/// In the order of the game's facings.
const WAYS: [&str; 4] = ["down", "up", "left", "right"];

type Decoder = fn(Cursor, &[Name]) -> Result<Value>;

/// Each table's label, its place in the `field` dataset, and what it is to a user.
const TABLES: [(&str, &str, &str, Decoder); 6] = [
    ("LedgeTiles", "/ledges", "ledges", ledges),
    (
        "WaterTilesets",
        "/waterTilesets",
        "tilesets with water",
        water,
    ),
    ("CutTreeBlockSwaps", "/cutTreeSwaps", "bushes", bushes),
    (
        "TilePairCollisionsLand",
        "/tilePairs/land",
        "steps on land",
        pairs,
    ),
    (
        "TilePairCollisionsWater",
        "/tilePairs/water",
        "steps from water",
        pairs,
    ),
    (
        "WarpTileListPointers",
        "/warpCarpets/tiles",
        "doormats",
        doormats,
    ),
];

pub(super) fn fit(build: &mut Build) {
    let stock: Value = serde_json::to_value(&build.stock.field).unwrap_or_default();
    let mut field = stock.clone();
    rename(&mut field, &build.renamed);
    for (label, path, what, decode) in TABLES {
        let Some(part) = field.pointer_mut(path) else {
            continue;
        };
        let tilesets = &build.manifest.constants.tileset_order;
        let decoded = build.table(label).and_then(|table| {
            decode(table, tilesets).map_err(|error| error.within(format_args!("`{label}`")))
        });
        match decoded {
            Ok(value) => *part = value,
            Err(fault) => build.warn(fault, &format!("{what} are as in the stock game")),
        }
    }
    // What is unchanged keeps its very text, and so its bytes in the pak.
    for (key, value) in field.as_object().into_iter().flatten() {
        if stock[key] != *value {
            (build.manifest.field).insert(key.as_str().into(), json::raw(value));
        }
    }
}

/// Replaces ids wherever they stand, as keys or as strings.
pub(super) fn rename(value: &mut Value, renamed: &BTreeMap<Name, Name>) {
    let new = |id: &mut String| {
        if let Some(new) = renamed.get(id.as_str()) {
            *id = new.to_string();
        }
    };
    match value {
        Value::String(id) => new(id),
        Value::Array(items) => items.iter_mut().for_each(|item| rename(item, renamed)),
        Value::Object(members) if !renamed.is_empty() => {
            for (mut key, mut value) in std::mem::take(members) {
                new(&mut key);
                rename(&mut value, renamed);
                members.insert(key, value);
            }
        }
        _ => {}
    }
}

fn ledges(mut table: Cursor, _: &[Name]) -> Result<Value> {
    let rows = table.rows_until(END)?.iter();
    let ledges = rows.map(|&[facing, standing, ledge, button]| {
        // The pad's top four bits are in the same order.
        let [facing, input] =
            [facing / 4, button.leading_zeros() as u8].map(|way| WAYS[usize::from(way % 4)]);
        json!({"facing": facing, "input": input, "ledgeTile": ledge, "standingTile": standing})
    });
    Ok(ledges.collect())
}

fn water(mut table: Cursor, tilesets: &[Name]) -> Result<Value> {
    let listed = table.until(END)?.iter();
    Ok(json!(
        listed
            .filter_map(|&at| tilesets.get(usize::from(at)))
            .collect::<Vec<_>>()
    ))
}

fn bushes(mut table: Cursor, _: &[Name]) -> Result<Value> {
    let rows = table.rows_until(END)?.iter();
    Ok(rows
        .map(|[before, after]| json!({"after": after, "before": before}))
        .collect())
}

fn pairs(mut table: Cursor, tilesets: &[Name]) -> Result<Value> {
    let pairs = table
        .rows_until(END)?
        .iter()
        .filter_map(|&[tileset, a, b]| {
            Some(json!({"a": a, "b": b, "tileset": tilesets.get(usize::from(tileset))?}))
        });
    Ok(pairs.collect())
}

fn doormats(table: Cursor, _: &[Name]) -> Result<Value> {
    let ways = WAYS.into_iter().enumerate();
    ways.map(|(index, way)| Ok((way, table.entry(index)?.until(END)?)))
        .collect()
}
