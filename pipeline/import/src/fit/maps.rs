//! Which maps a hack has, and what they are called.

use std::collections::{BTreeMap, BTreeSet};

use super::build::Build;
use super::names::{self, Row};
use crate::cursor::{Cursor, Location, find};
use crate::datasets::StoredMap;
use crate::error::{Error, Result};
use crate::manifest::MapSize;
use crate::{Manifest, Name, Subject};

const POINTERS: &str = "MapHeaderPointers";
const BANKS: &str = "MapHeaderBanks";
/// The last number means "back outside".
const MAX_MAPS: usize = 255;
const MAX_LOST: usize = 24;

/// One of the hack's maps.
pub(super) struct FoundMap<'a> {
    pub id: Name,
    pub label: Name,
    pub index: u8,
    /// Its id in the stock manifest.
    pub stock: Option<Name>,
    pub stored: StoredMap<'a>,
}

/// A number in the map tables. Those of unused numbers lead to another map, or to anything at all.
struct Slot<'a> {
    header: Location,
    labels: Vec<Name>,
    stored: Option<StoredMap<'a>>,
}

/// Where the header of the map with this number is.
pub(crate) fn map_header(pointers: Cursor, banks: Cursor, index: usize) -> Result<Location> {
    Ok(Location {
        bank: banks.skip(index)?.byte()?,
        address: pointers.skip(index * 2)?.word()?,
    })
}

/// Finds the tables of map pointers and banks by what they hold, given each stock map's header.
pub(crate) fn find_map_tables(
    rom: &[u8],
    stock: &Manifest,
    header: impl Fn(&str) -> Option<Location>,
) -> [(&'static str, Option<Location>); 2] {
    let headers = (stock.constants.map_order.iter().take(10))
        .map(|id| header(&format!("{}_h", stock.maps.get(id)?.label)));
    let pointers = (headers.clone())
        .flat_map(|at| [0, 1].map(|byte| at.map(|at| at.address.to_le_bytes()[byte])));
    let banks = headers.map(|at| Some(at?.bank));
    [
        (POINTERS, find(rom, &pointers.collect::<Vec<_>>())),
        (BANKS, find(rom, &banks.collect::<Vec<_>>())),
    ]
}

pub(super) fn fit<'a>(build: &mut Build<'a, '_>) -> Result<Vec<FoundMap<'a>>> {
    let stock = build.stock;
    let order = &stock.constants.map_order;
    let mut slots = slots(build)?;
    drop_spares(&mut slots, stock);

    let labels: Vec<_> = slots.iter().map(|slot| slot.labels.clone()).collect();
    let stock_labels = (order.iter()).map(|id| stock.maps.get(id).map_or(&**id, |map| &*map.label));
    let rows = names::pair(&labels, &stock_labels.collect::<Vec<_>>(), |row, at| {
        let size = stock.constants.maps.get(&order[at]);
        match &slots[row].stored {
            Some(_) if order[at].ends_with("_COPY") => {
                (labels[row].iter()).any(|label| label.ends_with("Copy"))
            }
            Some(map) if !labels[row].is_empty() => {
                stock.maps.contains_key(&order[at])
                    && size.is_some_and(|size| (size.width, size.height) == (map.width, map.height))
            }
            Some(_) => stock.maps.contains_key(&order[at]),
            None => true,
        }
    });
    let is_reached = reached(&slots);
    let mut lost = Vec::new();
    for (index, (slot, row)) in slots.iter_mut().zip(&rows).enumerate() {
        let id = row.stock.map(|at| &order[at]);
        let entry = id.and_then(|id| stock.maps.get(id));
        check_labels(build, slot, entry.map(|entry| &entry.label))?;
        // The stock game has a spare copy of one map, under a label of its own.
        if id.is_some() && entry.is_none() && is_reached[index] == 0 {
            slot.stored = None;
        } else if slot.stored.is_none() && (row.label.is_some() || is_reached[index] > 0) {
            let name = row.label.as_ref().or(entry.and(id));
            lost.extend(name.map(|name| (name.clone(), slot.header)));
        }
    }
    if let Some((name, header)) = lost.first() {
        let fault = format!("`{POINTERS}` leads to no map at {header}, for {name}");
        // So many dead ends are no hack's doing: these are not its tables.
        if lost.len() > MAX_LOST {
            let fault = format!("{fault}, nor for {} more", lost.len() - 1);
            return Err(build.origin().refusal(Error::manifest(fault)));
        }
        let cost = match lost.len() {
            1 => "that map is left out".into(),
            count => format!("it and {} more maps are left out", count - 1),
        };
        build.warn(Error::rom(fault), &cost);
    }
    Ok(name(build, slots, &rows))
}

fn slots<'a>(build: &mut Build<'a, '_>) -> Result<Vec<Slot<'a>>> {
    let symbols = build.symbols;
    if symbols.get(POINTERS).and(symbols.get(BANKS)).is_none() {
        for (label, at) in find_map_tables(build.rom, build.stock, |label| symbols.get(label)) {
            (build.manifest.symbols).extend(at.map(|at| (label.into(), at)));
        }
    }
    let essential = |label| {
        build
            .table(label)
            .map_err(|error| build.origin().refusal(error))
    };
    let (pointers, banks) = (essential(POINTERS)?, essential(BANKS)?);
    let known_count = build.row_count(pointers, 2);
    let headers = (0..known_count.unwrap_or(MAX_MAPS))
        .map_while(|index| map_header(pointers, banks, index).ok());
    let mut slots: Vec<_> = headers
        .map(|header| {
            let labels = symbols.stems(header, "_h");
            let stored = (build.at(header).and_then(StoredMap::read).ok())
                .filter(|map| map.width > 0 && map.height > 0)
                .filter(|map| !labels.is_empty() || map.is_plausible());
            Slot {
                header,
                labels,
                stored,
            }
        })
        .collect();
    let usual = build.stock.constants.map_order.len();
    while slots.len() > known_count.unwrap_or(usual) && slots[slots.len() - 1].stored.is_none() {
        slots.pop();
    }

    let sound = slots.iter().filter(|slot| slot.stored.is_some()).count();
    let expected = match symbols.are_complete {
        true => symbols
            .iter()
            .filter(|(name, _)| name.ends_with("_h"))
            .count(),
        false => build.stock.maps.len(),
    };
    if sound * 2 <= expected {
        return Err(build.origin().refusal(Error::manifest(format!(
            "`{POINTERS}` at {} and `{BANKS}` at {} lead to only {sound} of {expected} maps",
            pointers.location(),
            banks.location()
        ))));
    }
    Ok(slots)
}

/// How many warps and connections lead to each number.
fn reached(slots: &[Slot]) -> [usize; 256] {
    let mut counts = [0; 256];
    let maps = slots.iter().filter_map(|slot| slot.stored.as_ref());
    for destination in maps.flat_map(StoredMap::destinations) {
        counts[usize::from(destination)] += 1;
    }
    counts
}

/// Unused numbers repeat a map's header. The map is the number that most ways lead to, and any
/// other is a map only if some way leads there too.
fn drop_spares(slots: &mut [Slot], stock: &Manifest) {
    let is_reached = reached(slots);
    let mut by_rank: Vec<usize> = (0..slots.len()).collect();
    by_rank.sort_by_key(|&index| {
        let id = stock.constants.map_order.get(index);
        let is_stock = id.is_some_and(|id| stock.maps.contains_key(id));
        std::cmp::Reverse((is_reached[index], is_stock))
    });
    let mut seen = BTreeSet::new();
    for index in by_rank {
        let slot = &mut slots[index];
        if !seen.insert(slot.header) {
            slot.labels.clear();
            slot.stored.take_if(|_| is_reached[index] == 0);
        }
    }
}

/// Symbols of another build put a map's labels beside what the ROM points to.
fn check_labels(build: &Build, slot: &Slot, stock: Option<&Name>) -> Result<()> {
    let (Some(map), Some(label)) = (&slot.stored, slot.labels.first().or(stock)) else {
        return Ok(());
    };
    for (suffix, pointer) in [("_h", slot.header), ("_Object", map.events.location())] {
        if let Some(at) = build.symbols.get(&format!("{label}{suffix}"))
            && build.symbols.are_complete
            && build.symbols.at(pointer).next().is_none()
        {
            return Err(build.origin().refusal(Error::new(
                Subject::Symbols,
                format!(
                    "the symbols put `{label}{suffix}` at {at}, but the ROM points to {pointer}"
                ),
            )));
        }
    }
    Ok(())
}

fn name<'a>(build: &mut Build<'a, '_>, slots: Vec<Slot<'a>>, rows: &[Row]) -> Vec<FoundMap<'a>> {
    let stock = build.stock;
    let stock_id = |row: &Row| Some(&stock.constants.map_order[row.stock?]);
    let kept = rows.iter().zip(&slots).map(|(row, slot)| {
        let id = stock_id(row).filter(|_| !row.is_renamed)?;
        // Nothing is to find a stock map's name on a number that has no map.
        (slot.stored.is_some() || !stock.maps.contains_key(id)).then(|| id.clone())
    });
    let ids = names::ids(kept.collect(), |index| match &rows[index].label {
        _ if slots[index].stored.is_none() => format!("UNUSED_MAP_{index:02X}"),
        Some(label) => names::constant(label),
        None => format!("MAP_{index:02X}"),
    });

    let (mut maps, mut sizes, mut labels) = (Vec::new(), BTreeMap::new(), BTreeSet::new());
    for (index, ((slot, row), id)) in (0..=u8::MAX).zip(slots.into_iter().zip(rows).zip(&ids)) {
        let stock_size = stock_id(row).and_then(|id| stock.constants.maps.get(id));
        let (width, height) = match &slot.stored {
            Some(map) => (map.width, map.height),
            None => stock_size.map_or((0, 0), |size| (size.width, size.height)),
        };
        let size = MapSize {
            height,
            index,
            width,
        };
        sizes.insert(id.clone(), size);
        let Some(stored) = slot.stored else { continue };
        let twin = stock_id(row).and_then(|id| stock.maps.get_key_value(id));
        let label = (row.label.as_ref().or(twin.map(|(_, map)| &map.label)))
            .map_or_else(|| format!("Map{index:02X}"), Name::to_string);
        let label = names::unique(label, index.into(), &mut labels);
        (build.manifest.symbols).insert(format!("{label}_h").into(), slot.header);
        if let (Some((stock_id, _)), Some(number)) = (twin, row.stock) {
            build.hack.stock_maps.insert(id.clone(), number as u8);
            if stock_id != id {
                build.renamed.insert(stock_id.clone(), id.clone());
            }
        }
        maps.push(FoundMap {
            id: id.clone(),
            label,
            index,
            stock: twin.map(|(id, _)| id.clone()),
            stored,
        });
    }
    build.manifest.constants.map_order = ids;
    build.manifest.constants.maps = sizes;
    maps
}

impl FoundMap<'_> {
    /// The blocks that are stored for it. The border block makes up for a short file.
    pub fn blocks<'a>(&self, build: &Build<'a, '_>) -> &'a [u8] {
        let map = &self.stored;
        let area = usize::from(map.width) * usize::from(map.height);
        let stock = self.stock.as_ref().and_then(|id| {
            let size = build.stock.constants.maps.get(id)?;
            ((size.width, size.height) == (map.width, map.height))
                .then(|| build.stock.maps[id].block_length.into())
        });
        let length = match build.symbols.are_complete {
            true => build.symbols.extent(map.blocks.location()),
            false => stock,
        };
        let rest = build
            .at(map.blocks.location())
            .map_or(&[][..], |at| at.rest());
        &rest[..length.unwrap_or(area).min(area).min(rest.len())]
    }
}
