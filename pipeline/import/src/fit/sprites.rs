//! Which overworld sprites a hack has.

use super::build::Build;
use super::maps::FoundMap;
use super::names::{self, Sheets};
use crate::cursor::{Location, find};
use crate::error::{Error, Result};
use crate::manifest::SpriteEntry;

const TABLE: &str = "SpriteSheetPointerTable";
/// The three standing frames of a character.
const STANDING_BYTES: u8 = 192;
const WALKER_HEIGHT: u16 = 96;

pub(super) fn fit(build: &mut Build, maps: &[FoundMap]) {
    let rows = rows(build, maps).unwrap_or_else(|fault| {
        build.warn(fault, "no character is shown");
        Vec::new()
    });
    let (stock, stock_ids) = (
        &build.stock.sprites.order,
        &build.stock.constants.sprite_order,
    );
    let stem = |label: &'_ str| label.strip_suffix("Sprite").unwrap_or(label).to_owned();
    let labels: Vec<Vec<_>> = (rows.iter())
        .map(|&(art, _)| {
            build
                .symbols
                .at(art)
                .map(|label| stem(label).into())
                .collect()
        })
        .collect();
    let stock_labels: Vec<_> = stock.iter().map(|entry| stem(&entry.label)).collect();
    let stock_labels: Vec<_> = stock_labels.iter().map(String::as_str).collect();
    let pairs = names::pair(&labels, &stock_labels, |_, _| true);
    let kept = (pairs.iter()).map(|row| {
        stock_ids
            .get(row.stock.filter(|_| !row.is_renamed)?)
            .cloned()
    });
    let ids = names::ids(kept.collect(), |index| match &pairs[index].label {
        Some(label) => format!("SPRITE_{}", names::constant(label)),
        None => format!("SPRITE_{:02X}", index + 1),
    });

    let mut sheets = Sheets::default();
    let mut entries = Vec::new();
    for (index, ((row, id), (art, bytes))) in pairs.into_iter().zip(&ids).zip(rows).enumerate() {
        let twin = row.stock.map(|at| &stock[at]);
        // The table has the size of the standing frames only.
        let is_walker = match build.symbols.extent(art) {
            Some(extent) => extent >= 2 * usize::from(bytes),
            None => {
                twin.is_some_and(|twin| twin.image_height >= WALKER_HEIGHT)
                    || (maps.iter().flat_map(|map| &map.stored.objects)).any(|object| {
                        usize::from(object.sprite()) == index + 1
                            && object.walks()
                            && twin.is_none()
                    })
            }
        };
        let stock_sheet = twin
            .filter(|_| !row.is_renamed)
            .map(|twin| &twin.image_base);
        entries.push(SpriteEntry {
            id: Some(id.clone()),
            label: row.label.unwrap_or_default(),
            image_base: sheets.name(art, stock_sheet, id.trim_start_matches("SPRITE_"), index),
            image_height: match is_walker && bytes == STANDING_BYTES {
                true => WALKER_HEIGHT,
                false => u16::from(bytes / 4),
            },
        });
        (build.hack.stock_sprites).extend(row.stock.map(|at| (id.clone(), at as u8)));
    }
    build.manifest.sprites.order = entries;
    build.manifest.constants.sprite_order = ids;
}

/// Where each sprite's art is, and how many bytes its standing frames have.
fn rows(build: &mut Build, maps: &[FoundMap]) -> Result<Vec<(Location, u8)>> {
    if build.symbols.get(TABLE).is_none() {
        let found = find_table(build).map(|at| (TABLE.into(), at));
        build.manifest.symbols.extend(found);
    }
    let table = build.table(TABLE)?;
    let objects = maps.iter().flat_map(|map| &map.stored.objects);
    let used = objects.map(|object| usize::from(object.sprite()));
    let known_count = build.row_count(table, 4);
    let count = known_count.unwrap_or(used.fold(build.stock.sprites.order.len(), usize::max));
    let rows = table
        .rest()
        .as_chunks()
        .0
        .iter()
        .take(count.min(u8::MAX.into()));
    let mut rows: Vec<_> = rows
        .map(|&[low, high, bytes, bank]| {
            let address = u16::from_le_bytes([low, high]);
            (Location { bank, address }, bytes)
        })
        .collect();
    let is_sound =
        |&(art, bytes): &(Location, u8)| bytes > 0 && bytes % 64 == 0 && build.at(art).is_ok();
    while known_count.is_none() && rows.pop_if(|row| !is_sound(row)).is_some() {}
    let sound = rows.iter().filter(|row| is_sound(row)).count();
    if sound * 2 <= count.min(build.stock.sprites.order.len()) {
        let at = table.location();
        return Err(Error::manifest(format!(
            "`{TABLE}` at {at} leads to only {sound} of {count} sprites"
        )));
    }
    Ok(rows)
}

/// The table starts with the player's row.
fn find_table(build: &Build) -> Option<Location> {
    let player = build
        .symbols
        .get(&build.stock.sprites.order.first()?.label)?;
    let [low, high] = player.address.to_le_bytes();
    find(
        build.rom,
        &[low, high, STANDING_BYTES, player.bank].map(Some),
    )
}
