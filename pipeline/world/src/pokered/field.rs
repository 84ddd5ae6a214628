//! The rules for walking that a tree keeps in tables, where play starts, and each map's song.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde_json::{Value as Json, json};
use vxcook_model::{Diagnostic, Start};

use super::catalog::Catalog;
use super::tree::{Tree, list};
use crate::assembly::{Cursor, Datum, Kind, Value};
use crate::cartridge;

const END: u8 = 0xff;
/// In the order of the game's tables.
const FACINGS: [&str; 4] = ["down", "up", "left", "right"];
/// The tileset of the ledges whose entries name none.
const LEDGE_TILESET: &str = "OVERWORLD";

pub(super) fn read<'a>(tree: &mut Tree<'a>, catalog: &Catalog<'a>) {
    let mut field = tree.table("field");
    let mut set = |path: &[&str], value: Option<Json>| {
        let Some(value) = value else { return };
        let slot = path.iter().fold(&mut field, |table, key| {
            if !table.is_object() {
                *table = json!({});
            }
            &mut table[key]
        });
        *slot = value;
    };
    set(
        &["ledges"],
        tree.optional(&["LedgeTiles"], |_, table| ledges(catalog, table)),
    );
    set(
        &["cutTreeSwaps"],
        tree.optional(&["CutTreeBlockSwaps"], |tree, table| {
            cuts(tree, catalog, table)
        }),
    );
    // Hacks often rework the code that reads these, and a cook shows nothing of them.
    let mut quietly =
        |path: &[&str], label: &str, read: &dyn Fn(Cursor<'a>) -> Result<Json, Diagnostic>| {
            set(
                path,
                catalog
                    .program
                    .table(&[label])
                    .and_then(|table| read(table).ok()),
            );
        };
    quietly(&["tilePairs", "land"], "TilePairCollisionsLand", &|table| {
        pairs(catalog, table)
    });
    quietly(
        &["tilePairs", "water"],
        "TilePairCollisionsWater",
        &|table| pairs(catalog, table),
    );
    quietly(
        &["warpCarpets", "tiles"],
        "WarpTileListPointers",
        &|mut table| {
            let tiles = |facing| Ok((facing, list(tree.files, table.pointer("tiles")?.1, &[END])?));
            FACINGS.into_iter().map(tiles).collect()
        },
    );
    quietly(&["waterTilesets"], "WaterTilesets", &|table| {
        let numbers = list(tree.files, table, &[END])?;
        Ok(numbers
            .iter()
            .filter_map(|&number| catalog.tilesets.get(usize::from(number)).cloned())
            .collect())
    });
    for (id, tileset) in &mut tree.overlay.world.tilesets {
        let has_water = field["waterTilesets"]
            .as_array()
            .is_some_and(|ids| ids.contains(&json!(id)));
        if has_water && !tree.stock.tilesets.contains_key(id) {
            Arc::make_mut(tileset).water = cartridge::new_tileset(id).water;
        }
    }
    if let Some(known) = field["warpCarpets"]["function2Tilesets"].as_array() {
        let added = tilesets_tested(catalog, "ExtraWarpCheck")
            .into_iter()
            .filter(|id| !tree.stock.tilesets.contains_key(*id));
        field["warpCarpets"]["function2Tilesets"] =
            known.iter().cloned().chain(added.map(Json::from)).collect();
    }
    tree.store("field", &field);
    start(tree, catalog);
    songs(tree, catalog);
}

/// The tilesets that the routine after a label compares something with.
fn tilesets_tested<'a>(catalog: &Catalog<'a>, label: &str) -> BTreeSet<&'a str> {
    let routine = catalog.program.table(&[label]).map(Cursor::bounded);
    let mentions = routine
        .iter()
        .flat_map(Cursor::rest)
        .filter_map(|item| match item.kind {
            Kind::Instruction(Some(name)) => Some(catalog.program.text(name)),
            _ => None,
        });
    mentions
        .filter(|name| catalog.tilesets.iter().any(|id| id == name))
        .collect()
}

/// A row's bytes, with the tileset that a hack may put ahead of them.
type Row<'a, const N: usize> = (Option<&'a str>, [u8; N]);

/// The rows of a table up to its end.
fn rows<'a, const N: usize>(
    catalog: &Catalog,
    mut table: Cursor<'a>,
) -> Result<Vec<Row<'a, N>>, Diagnostic> {
    let mut rows = Vec::new();
    loop {
        let mut ahead = table;
        let (first, name) = ahead.named_byte("end of the table")?;
        if first == END {
            return Ok(rows);
        }
        let tileset = name.filter(|name| catalog.tilesets.iter().any(|id| id == name));
        table = if tileset.is_some() { ahead } else { table };
        let mut row = [0; N];
        for byte in &mut row {
            *byte = table.byte("rest of the row")?;
        }
        rows.push((tileset, row));
    }
}

fn ledges(catalog: &Catalog, table: Cursor) -> Result<Json, Diagnostic> {
    let mut tested = tilesets_tested(catalog, "HandleLedges");
    tested.insert(LEDGE_TILESET);
    let mut entries = Vec::new();
    for (own, [facing, standing, ledge, _]) in rows(catalog, table)? {
        let facing = FACINGS[usize::from(facing / 4 % 4)];
        for tileset in own.map_or_else(|| tested.clone(), |own| [own].into()) {
            let mut entry = json!({ "facing": facing, "input": facing, "ledgeTile": ledge, "standingTile": standing });
            if tileset != LEDGE_TILESET {
                entry["tileset"] = tileset.into();
            }
            entries.push(entry);
        }
    }
    Ok(entries.into())
}

fn cuts(tree: &mut Tree, catalog: &Catalog, table: Cursor) -> Result<Json, Diagnostic> {
    let rows = rows::<2>(catalog, table)?;
    for (id, tileset) in &mut tree.overlay.world.tilesets {
        let own = rows
            .iter()
            .filter(|(only, _)| only.is_none_or(|only| only == id));
        let blocks = own
            .map(|(_, [before, _])| *before)
            .filter(|&block| usize::from(block) < tileset.blocks.len());
        let blocks = blocks.collect();
        Arc::make_mut(tileset).cuttable_blocks = blocks;
    }
    let entry = |&(tileset, [before, after]): &(Option<&str>, [u8; 2])| match tileset {
        Some(tileset) => json!({ "before": before, "after": after, "tileset": tileset }),
        None => json!({ "before": before, "after": after }),
    };
    Ok(rows.iter().map(entry).collect())
}

fn pairs(catalog: &Catalog, table: Cursor) -> Result<Json, Diagnostic> {
    let rows = rows::<2>(catalog, table)?.into_iter();
    rows.map(|(tileset, [a, b])| {
        let tileset = tileset.ok_or_else(|| table.error("a row of this table names no tileset"))?;
        Ok(json!({ "a": a, "b": b, "tileset": tileset }))
    })
    .collect()
}

fn start(tree: &mut Tree, catalog: &Catalog) {
    let read = |mut row: Cursor| {
        let (number, written) = row.named_byte("map").ok()?;
        let map = written
            .filter(|id| catalog.maps.contains_key(id))
            .or(catalog.map_id(number.into(), None))?;
        row.datum("view").ok()?;
        let [y, x] = [row.byte("row").ok()?, row.byte("column").ok()?];
        Some(Start {
            map: map.into(),
            cell: Some([x.into(), y.into()]),
        })
    };
    let world = &mut tree.overlay.world;
    let own = tree
        .program
        .table(&["NewGameWarp", "FirstMapSpec"])
        .and_then(read);
    let game = Arc::make_mut(&mut world.game);
    game.start = own
        .into_iter()
        .chain(game.start.take())
        .find(|start| world.maps.contains_key(&start.map));
}

/// A tree's music is not read, so a map keeps a song only if the cartridge has one of that name.
fn songs(tree: &mut Tree, catalog: &Catalog) {
    let world = &mut tree.overlay.world;
    let (Some(sound), Some(table)) = (&mut world.sound, tree.program.table(&["MapSongBanks"]))
    else {
        return;
    };
    let labels: Vec<&str> = (table.bounded().rest().iter())
        .filter_map(|item| match item.kind {
            Kind::Datum(Datum {
                value: Value::Bank(Some(label)),
                ..
            }) => Some(tree.program.text(label)),
            _ => None,
        })
        .collect();
    let Ok(mut manifest) = serde_json::from_slice::<Json>(&sound.manifest) else {
        return;
    };
    if labels.len() != catalog.map_count() || !manifest["mapSongs"].is_object() {
        return;
    }
    let mut is_changed = false;
    for (id, map) in &world.maps {
        let Some(&song) = labels.get(map.index as usize) else {
            continue;
        };
        if manifest["songs"].get(song).is_some() && manifest["mapSongs"][id] != song {
            manifest["mapSongs"][id] = song.into();
            is_changed = true;
        }
    }
    if is_changed {
        Arc::make_mut(sound).manifest = manifest.to_string().into_bytes();
    }
}
