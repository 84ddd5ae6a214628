//! Which tilesets a hack has, and how much art and how many blocks each holds.

use std::collections::BTreeMap;

use super::build::Build;
use super::maps::FoundMap;
use super::names::{self, Sheets};
use crate::Name;
use crate::cursor::{Cursor, Location, WINDOW, find};
use crate::error::{Error, Result};
use crate::graphics::TILE_BYTES;
use crate::manifest::TilesetEntry;

const TABLE: &str = "Tilesets";
const ROW_BYTES: usize = 12;
const BLOCK_BYTES: usize = 16;
const MAX_BLOCKS: usize = 256;
/// What the game copies to the screen, whatever a tileset holds.
const LOADED_BYTES: usize = 0x60 * TILE_BYTES;
const MAX_ART_BYTES: usize = 256 * TILE_BYTES;

struct Header<'a> {
    blocks: Cursor<'a>,
    art: Cursor<'a>,
    /// The row does not say which bank this is in.
    collision: u16,
}

pub(super) fn fit(build: &mut Build, maps: &mut Vec<FoundMap>) -> Result<()> {
    let stock = &build.stock.tilesets;
    let headers = headers(build, maps).map_err(|error| build.origin().refusal(error))?;
    for map in maps.extract_if(.., |map| usize::from(map.stored.tileset) >= headers.len()) {
        let (id, used, count) = (map.id, map.stored.tileset, headers.len());
        let fault = format!("{id} uses tileset {used}, and `{TABLE}` has {count} rows");
        build.warn(Error::rom(fault), "that map is left out");
    }

    let collision_bank = collision_bank(build);
    let labels: Vec<_> = (headers.iter())
        .map(|header| labels(build, header, collision_bank))
        .collect();
    let stock_labels = (stock.iter()).map(|entry| &**entry.name.as_ref().unwrap_or(&entry.id));
    // A renamed tileset keeps its id, since shapes and colours go by it. The game itself takes
    // number 0 for the overworld.
    let rows = names::pair(&labels, &stock_labels.collect::<Vec<_>>(), |row, at| {
        let count = stored_blocks(build, &headers[row]);
        row + at == 0 || count.is_none_or(|count| count == usize::from(stock[at].block_count))
    });
    let kept = rows.iter().map(|row| Some(stock[row.stock?].id.clone()));
    let ids = names::ids(kept.collect(), |index| match &rows[index].label {
        Some(label) => names::constant(label),
        None => format!("TILESET_{index:02X}"),
    });

    let mut sheets = Sheets::default();
    let mut entries = Vec::new();
    for (index, ((header, row), id)) in headers.iter().zip(rows).zip(&ids).enumerate() {
        let twin = row.stock.map(|at| &stock[at]);
        let users = (maps.iter()).filter(|map| usize::from(map.stored.tileset) == index);
        let art_bytes = art_bytes(build, header);
        let own_bank = (row.label.as_ref())
            .and_then(|label| build.symbols.get(&format!("{label}_Coll")))
            .filter(|at| at.address == header.collision);
        entries.push(TilesetEntry {
            id: id.clone(),
            block_count: block_count(build, header, twin, id, users),
            image_base: sheets.name(
                header.art.location(),
                twin.map(|twin| &twin.image_base),
                id,
                index,
            ),
            image_width: 128,
            image_height: (twin.map_or(8, |twin| twin.image_height))
                .max(art_bytes.div_ceil(16 * TILE_BYTES) as u16 * 8),
            art_bytes: Some(art_bytes),
            collision_bank: Some(own_bank.map_or(collision_bank, |at| at.bank)),
            name: row.label,
        });
        if twin.is_none() {
            build.hack.new_tilesets.insert(id.clone());
        }
    }
    build.manifest.tilesets = entries;
    build.manifest.constants.tileset_order = ids;
    Ok(())
}

fn headers<'a>(build: &mut Build<'a, '_>, maps: &[FoundMap]) -> Result<Vec<Header<'a>>> {
    if build.symbols.get(TABLE).is_none() {
        let found = find_table(build).map(|at| (TABLE.into(), at));
        build.manifest.symbols.extend(found);
    }
    let table = build.table(TABLE)?;
    let used = maps.iter().map(|map| usize::from(map.stored.tileset) + 1);
    let count = (build.row_count(table, ROW_BYTES))
        .unwrap_or(used.fold(build.stock.tilesets.len(), usize::max));
    let header = |index: usize| -> Option<Header<'a>> {
        let mut row = table.skip(index * ROW_BYTES).ok()?;
        let [bank, pointers @ .., _, _, _, _, _] = row.array::<ROW_BYTES>().ok()?;
        let [blocks, art, collision] =
            [0, 1, 2].map(|at| u16::from_le_bytes(pointers.as_chunks().0[at]));
        let follow = |address| {
            build
                .at(Location { bank, address })
                .ok()
                .filter(|_| address >= WINDOW)
        };
        Some(Header {
            blocks: follow(blocks)?,
            art: follow(art)?,
            collision: Some(collision).filter(|&address| address < 2 * WINDOW)?,
        })
    };
    let headers: Vec<_> = (0..count).map_while(header).collect();
    let served = (maps.iter()).filter(|map| usize::from(map.stored.tileset) < headers.len());
    if served.count() * 2 <= maps.len() {
        return Err(Error::manifest(format!(
            "`{TABLE}` at {} leads to only {} of {count} tilesets",
            table.location(),
            headers.len()
        )));
    }
    for header in headers.iter().filter(|_| build.symbols.are_complete) {
        let blocks = header.blocks.location();
        for stem in build.symbols.stems(header.art.location(), "_GFX") {
            if let Some(at) = build.symbols.get(&format!("{stem}_Block"))
                && build.symbols.at(blocks).next().is_none()
            {
                return Err(Error::manifest(format!(
                    "the symbols put `{stem}_Block` at {at}, but the ROM points to {blocks}"
                )));
            }
        }
    }
    Ok(headers)
}

/// The table starts with the first tileset's bank and pointers.
fn find_table(build: &Build) -> Option<Location> {
    let first = build.stock.tilesets.first()?.name.as_ref()?;
    let [blocks, art] = ["Block", "GFX"].map(|part| build.symbols.get(&format!("{first}_{part}")));
    let (blocks, art) = (blocks?, art?);
    let words = [blocks, art].map(|at| at.address.to_le_bytes());
    let row = [&[art.bank][..], words.as_flattened()].concat();
    find(build.rom, &row.into_iter().map(Some).collect::<Vec<_>>())
}

/// Lists outside bank 0 are in the one bank that the game's code names, which is 1 in Yellow.
fn collision_bank(build: &Build) -> u8 {
    let mut votes = BTreeMap::new();
    for (name, at) in build.symbols.iter() {
        if name.ends_with("_Coll") && at.bank > 0 {
            *votes.entry(at.bank).or_insert(0) += 1;
        }
    }
    let winner = votes.into_iter().max_by_key(|&(_, count)| count);
    winner.map_or(1, |(bank, _)| bank)
}

/// Tilesets share art, blocks or collision, so a row's labels are those that fit most of the three.
fn labels(build: &Build, header: &Header, collision_bank: u8) -> Vec<Name> {
    let collision = Location {
        bank: collision_bank,
        address: header.collision,
    };
    let stems = [
        build.symbols.stems(header.blocks.location(), "_Block"),
        build.symbols.stems(header.art.location(), "_GFX"),
        build.symbols.stems(collision, "_Coll"),
    ];
    let votes = |stem: &Name| stems.iter().filter(|stems| stems.contains(stem)).count();
    let most = stems.iter().flatten().map(votes).max();
    let mut labels: Vec<_> = (stems
        .iter()
        .flatten()
        .filter(|stem| Some(votes(stem)) == most))
    .cloned()
    .collect();
    labels.sort();
    labels.dedup();
    labels
}

fn art_bytes(build: &Build, header: &Header) -> usize {
    let art = header.art.location();
    // Without a label after it, art ends where its blocks begin, unless those were moved away.
    let up_to_blocks = (header.blocks.location().address.checked_sub(art.address))
        .map(usize::from)
        .filter(|&bytes| bytes > 0 && bytes <= MAX_ART_BYTES / 2);
    let bytes = build.symbols.extent(art).or(up_to_blocks);
    let most = MAX_ART_BYTES.min(header.art.rest().len());
    bytes.unwrap_or(LOADED_BYTES).min(most) / TILE_BYTES * TILE_BYTES
}

/// How many blocks the labels say that a tileset has.
fn stored_blocks(build: &Build, header: &Header) -> Option<usize> {
    let bytes = build.symbols.extent(header.blocks.location());
    // The last blockset of a bank has no label after it; there, padding ends it.
    let unpadded = || {
        let mut room = header.blocks.rest().as_chunks::<BLOCK_BYTES>().0.iter();
        let last = room.rposition(|block| block.iter().any(|&tile| tile != 0 && tile != 0xff));
        last.map_or(0, |last| last + 1)
    };
    let count = bytes.map(|bytes| bytes / BLOCK_BYTES);
    (build.symbols.are_complete).then(|| count.unwrap_or_else(unpadded).min(MAX_BLOCKS))
}

/// The game does not know where a blockset ends, so it has every block that a map places.
fn block_count<'a>(
    build: &mut Build,
    header: &Header,
    twin: Option<&TilesetEntry>,
    id: &Name,
    users: impl Iterator<Item = &'a FoundMap<'a>>,
) -> u16 {
    let usual = twin.map_or(1, |twin| twin.block_count.into());
    let stored = stored_blocks(build, header);
    let is_exact = build.symbols.extent(header.blocks.location()).is_some();
    let known = stored.unwrap_or(0).max(if is_exact { 1 } else { usual });
    let mut count = known;
    for map in users {
        let blocks = map.blocks(build).iter().copied();
        let last = blocks.fold(map.stored.border_block, u8::max);
        count = count.max(usize::from(last) + 1);
        if is_exact && usize::from(last) >= known {
            let fault = format!(
                "{} places block {last}, and {id} has {known} blocks",
                map.id
            );
            let cost = "it shows the bytes that follow them, as the game does";
            build.warn(Error::rom(fault), cost);
        }
    }
    count.min(MAX_BLOCKS) as u16
}
