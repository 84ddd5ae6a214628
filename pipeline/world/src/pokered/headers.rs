//! Which maps a tree has, and what their headers say.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use vxcook_model::{Connection, Diagnostic, Direction, Map};

use super::catalog::Catalog;
use super::events::{self, Mention};
use super::tree::{Tree, parts};
use crate::assembly::{Cursor, Datum, Kind, Name, Value};

/// A label that a map's header follows.
pub(super) struct Header<'a> {
    /// Without its `_h`.
    label: &'a str,
    place: Cursor<'a>,
    /// The constant that its tileset is written as.
    pub tileset: Option<Name>,
    /// The map whose size it uses.
    sized_as: Option<&'a str>,
    /// The maps whose entries in the table of headers point at it.
    listed_as: Vec<&'a str>,
}

/// A map's table of texts, and the ones that its events use.
pub(super) struct Mentions<'a> {
    pub id: &'a str,
    pub label: &'a str,
    pub table: Option<Cursor<'a>>,
    pub texts: Vec<Mention>,
}

/// Finds the headers that the game's table lists, and then any that it does not list yet.
pub(super) fn find<'a>(
    tree: &mut Tree<'a>,
    catalog: &mut Catalog<'a>,
) -> Result<Vec<Header<'a>>, Diagnostic> {
    let program = tree.program;
    let mut listed = Vec::new();
    let mut table = program.table(&["MapHeaderPointers"]).map(Cursor::bounded);
    while let Some(table) = &mut table
        && let Some(datum) = table.next_datum()?
    {
        listed.push((datum, *table));
    }
    let mut labels: Vec<Name> = (listed.iter())
        .filter_map(|(datum, _)| match datum.value {
            Value::Address(label, 0) => Some(label),
            _ => None,
        })
        .collect();
    let listed_count = labels.len();
    labels.extend(program.items().iter().filter_map(|item| match item.kind {
        Kind::Label(label) if program.text(label).ends_with("_h") => Some(label),
        _ => None,
    }));

    let mut headers: Vec<Header> = Vec::new();
    let mut positions = BTreeMap::new();
    for (index, label) in labels.into_iter().enumerate() {
        let Some(place) = program
            .after(label)
            .filter(|_| !positions.contains_key(&label))
        else {
            continue;
        };
        let mut ahead = place;
        let [tileset, height] = [(); 2].map(|()| {
            ahead
                .next_datum()
                .ok()
                .flatten()
                .and_then(|datum| datum.name)
        });
        let sized_as = height.and_then(|name| program.text(name).strip_suffix("_HEIGHT"));
        if let Some(id) = sized_as {
            catalog.add_map(id, place.at);
        }
        let sized_as = sized_as.filter(|id| catalog.maps.contains_key(id));
        if index < listed_count || sized_as.is_some() {
            positions.insert(label, headers.len());
            let label = program.text(label);
            headers.push(Header {
                label: label.strip_suffix("_h").unwrap_or(label),
                place: place.own(),
                tileset,
                sized_as,
                listed_as: Vec::new(),
            });
        }
    }

    let is_in_step = listed.len() == catalog.map_count();
    if let Some(table) = table.filter(|_| !is_in_step) {
        let message = format!(
            "the table of headers has {} entries, and there are {} maps",
            listed.len(),
            catalog.map_count()
        );
        tree.warn(
            table
                .warning(message)
                .hint("give each map constant one entry, in the same order"),
        );
    }
    for (number, (datum, row)) in (0..).zip(listed) {
        let id = catalog.map_id(number, None).filter(|_| is_in_step);
        match (row.follow(datum, "header"), id) {
            (Ok((label, _)), _) => headers[positions[&label]].listed_as.extend(id),
            (Err(error), Some(id))
                if catalog.maps[id].has_size && matches!(datum.value, Value::Address(_, 0)) =>
            {
                tree.overlay
                    .broken
                    .insert(id.into(), lost_header(tree, datum).unwrap_or(error));
            }
            (Err(error), None) if matches!(datum.value, Value::Address(_, 0)) => {
                return Err(lost_header(tree, datum).unwrap_or(error));
            }
            (Err(_), _) => {}
        }
    }
    if headers.is_empty() && program.table(&["MapGroupPointers"]).is_some() {
        return Err(
            Diagnostic::error("the tree is of a later game, such as Gold or Crystal")
                .in_file(tree.root)
                .hint("vxcook reads trees of Red, Blue and Yellow"),
        );
    }
    if headers.is_empty() {
        return Err(program.faults().next().cloned().unwrap_or_else(|| {
            Diagnostic::error("the tree has no map headers")
                .in_file(tree.root)
                .hint("restore the file that includes them from version control")
        }));
    }
    Ok(headers)
}

/// The fault, if there is one, of the line that should have defined a header's label.
fn lost_header(tree: &Tree, pointer: Datum) -> Option<Diagnostic> {
    let Value::Address(label, _) = pointer.value else {
        return None;
    };
    let name = tree.program.text(label).trim_end_matches("_h");
    let is_its_file = |fault: &&Diagnostic| {
        let stem = fault
            .file
            .as_deref()
            .map(crate::names::stem)
            .unwrap_or_default();
        crate::names::alike(&stem, name) || fault.message.contains(&format!("/{name}.asm"))
    };
    tree.program.faults().find(is_its_file).cloned()
}

/// Reads every map but for its blocks. `tilesets` has the error of each one that is broken.
pub(super) fn read<'a>(
    tree: &mut Tree<'a>,
    catalog: &Catalog<'a>,
    headers: &[Header<'a>],
    tilesets: &[Option<Diagnostic>],
) -> Vec<Mentions<'a>> {
    tree.overlay.world.maps.clear();
    let mut owners: BTreeMap<&str, &Header> = BTreeMap::new();
    for header in headers {
        let is_own = |id: &&str| header.listed_as.is_empty() || header.listed_as.contains(id);
        if let Some(id) = header.sized_as.filter(is_own) {
            owners.entry(id).or_insert(header);
        }
    }
    // The table fills its gaps with other maps' headers, and a stock tree has an unused header that
    // takes another's size. Such an entry is a map only if something leads to it.
    let mut spares = BTreeMap::new();
    let sized: BTreeSet<&str> = owners.keys().copied().collect();
    for header in headers {
        let mut is_spare = header.sized_as.is_some_and(|id| sized.contains(id));
        for &id in header
            .listed_as
            .iter()
            .filter(|id| catalog.maps[*id].has_size && !sized.contains(*id))
        {
            match std::mem::replace(&mut is_spare, true) {
                true => spares.insert(id, header),
                false => owners.insert(id, header),
            };
        }
    }

    let mut all = Vec::new();
    while let Some((id, header)) = owners.pop_first() {
        match map(tree, catalog, id, header, tilesets) {
            Ok((map, mentions)) => {
                let warps = map.warps.iter().map(|warp| &warp.dest_map);
                let reached =
                    warps.chain(map.connections.values().map(|connection| &connection.map));
                owners.extend(reached.filter_map(|id| spares.remove_entry(&**id)));
                tree.overlay.world.maps.insert(id.into(), Arc::new(map));
                all.push(mentions);
            }
            Err(error) => drop(tree.overlay.broken.insert(id.into(), error)),
        }
    }
    all
}

fn map<'a>(
    tree: &mut Tree<'a>,
    catalog: &Catalog<'a>,
    id: &'a str,
    header: &Header<'a>,
    tilesets: &[Option<Diagnostic>],
) -> Result<(Map, Mentions<'a>), Diagnostic> {
    let (program, constant) = (tree.program, catalog.maps[id]);
    let mut place = header.place;
    let number = usize::from(place.byte("tileset")?);
    // The last entry stands for every number beyond the table.
    if let Some(error) = &tilesets[number.min(tilesets.len() - 1)] {
        return Err(error.clone());
    }
    let mut side = |what| match place.number(what)? {
        blocks @ 1..=255 => Ok(blocks as u16),
        blocks => Err(program
            .locate(
                constant.at,
                Diagnostic::error(format!("the {what} of {id} is {blocks}")),
            )
            .hint("write a number of blocks from 1 to 255")),
    };
    let (height, width) = (side("height")?, side("width")?);
    let (_, blocks) = place.pointer("blocks")?;
    let table = place.pointer("texts").ok().map(|(_, table)| table);
    place.datum("script")?;
    let connections = connections(tree, catalog, &mut place)?;
    let (_, events) = place.pointer("events")?;
    let mut map = Map {
        id: id.into(),
        label: header.label.into(),
        index: constant.number,
        source: tree
            .stock
            .maps
            .get(id)
            .and_then(|stock| stock.source.clone()),
        tileset: catalog.tilesets[number].clone(),
        width,
        height,
        connections,
        ..Map::default()
    };
    let texts = events::read(tree, catalog, events, &mut map)?;
    tree.overlay
        .layouts
        .insert(id.into(), parts(blocks)?.into());
    let files = [events.at, header.place.at, constant.at].map(|at| program.path(at).to_owned());
    tree.overlay.origins.maps.insert(id.into(), files.into());
    let label = header.label;
    Ok((
        map,
        Mentions {
            id,
            label,
            table,
            texts,
        },
    ))
}

fn connections<'a>(
    tree: &mut Tree,
    catalog: &Catalog<'a>,
    place: &mut Cursor<'a>,
) -> Result<BTreeMap<Direction, Connection>, Diagnostic> {
    let sides = place.byte("sides that connect")?;
    let flags = *place;
    let mut connections = BTreeMap::new();
    let is_connection = |place: &Cursor| {
        Ok({ *place }
            .next_datum()?
            .is_some_and(|datum| datum.width == 1))
    };
    let mismatch = || {
        flags
            .error("the sides that this header names are not those that it has connections for")
            .hint("name each side that has one, and list them north, south, west, east")
    };
    for (side, bit) in Direction::ALL.into_iter().zip([8, 4, 2, 1]) {
        if sides & bit == 0 {
            continue;
        }
        if !is_connection(place)? {
            return Err(mismatch());
        }
        let (number, written) = place.named_byte("map")?;
        for what in [
            "strip's source",
            "strip's place",
            "strip's length",
            "neighbour's width",
        ] {
            place.datum(what)?;
        }
        let [y, x] = [place.number("shift")?, place.number("shift")?];
        place.datum("window")?;
        // The header has how far the player's cell shifts on crossing, which is the offset negated.
        let shift = match if matches!(side, Direction::North | Direction::South) {
            x
        } else {
            y
        } {
            wrapped @ 128..=255 => wrapped - 256,
            cells => cells.clamp(-512, 512),
        };
        match catalog.map_id(number.into(), written) {
            Some(map) => drop(connections.insert(
                side,
                Connection {
                    map: map.into(),
                    offset: -shift / 2,
                },
            )),
            None => tree.warn(
                place
                    .warning(format!(
                        "the {} connection leads to {number}, which is no map's number",
                        side.name()
                    ))
                    .hint("name a map's constant"),
            ),
        }
    }
    match is_connection(place)? {
        true => Err(mismatch()),
        false => Ok(connections),
    }
}
