//! Maps and their events.

use serde::Serialize;

use super::Reader;
use super::reader::{listed, or_unnamed};
use crate::cursor::{Cursor, WINDOW};
use crate::error::{Error, Result, ensure};
use crate::manifest::{MapEntry, ObjectEntry};
use crate::{Name, Table};

/// A map. Sizes are in blocks and event positions in cells.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[expect(missing_docs, reason = "the fields are those of the world model's map")]
pub struct MapRecord {
    pub id: Name,
    pub label: Name,
    pub index: u8,
    pub source: String,
    pub tileset: Name,
    pub width: u8,
    pub height: u8,
    pub blocks: Vec<u8>,
    pub border_block: u8,
    /// By `north`, `south`, `west` or `east`.
    pub connections: Table<Connection>,
    pub warps: Vec<Warp>,
    pub signs: Vec<Sign>,
    pub objects: Vec<Object>,
}

/// A seam to another map.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Connection {
    /// The neighbour.
    pub map: Name,
    /// How many blocks east or south of this map's corner it starts.
    pub offset: i32,
}

/// A cell that leads elsewhere.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[expect(
    missing_docs,
    reason = "the fields are those of the world model's warp"
)]
pub struct Warp {
    pub x: u8,
    pub y: u8,
    pub dest_map: Name,
    pub dest_warp: u32,
}

/// A cell with something to read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[expect(
    missing_docs,
    reason = "the fields are those of the world model's sign"
)]
pub struct Sign {
    pub x: u8,
    pub y: u8,
    pub text: Name,
}

/// A character or an item.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[expect(
    missing_docs,
    reason = "the fields are those of the world model's object"
)]
pub struct Object {
    pub index: u32,
    pub x: i32,
    pub y: i32,
    pub sprite: Name,
    pub movement: &'static str,
    pub range: &'static str,
    pub text: Name,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub item: Option<Name>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trainer_class: Option<Name>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trainer_party: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pokemon: Option<Name>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub level: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<Name>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hidden: Option<bool>,
}

/// A map's header and events as the ROM stores them, before anything is named.
pub(crate) struct StoredMap<'a> {
    pub tileset: u8,
    pub width: u8,
    pub height: u8,
    pub blocks: Cursor<'a>,
    pub texts: u16,
    pub events: Cursor<'a>,
    connections: Vec<(&'static str, [u8; 11])>,
    pub border_block: u8,
    warps: &'a [[u8; 4]],
    /// Row, column and text number.
    pub signs: &'a [[u8; 3]],
    pub objects: Vec<StoredObject>,
}

pub(crate) struct StoredObject {
    row: [u8; 5],
    pub text: u8,
    pub role: Role,
}

#[derive(Clone, Copy)]
pub(crate) enum Role {
    Plain,
    Item(u8),
    /// A trainer class and a party, or a species and a level.
    Opponent([u8; 2]),
}

impl<'a> StoredMap<'a> {
    pub fn read(mut header: Cursor<'a>) -> Result<Self> {
        let [tileset, height, width] = header.array()?;
        let blocks = header.pointer()?;
        let texts = header.word()?;
        let _script = header.word()?;
        // Hacks keep flags of their own in the upper four bits.
        let sides = header.byte()?;
        let connections = [("north", 8), ("south", 4), ("west", 2), ("east", 1)]
            .into_iter()
            .filter(|(_, bit)| sides & bit != 0)
            .map(|(side, _)| Ok((side, header.array()?)))
            .collect::<Result<_>>()?;
        let events = header.pointer()?;
        let mut at = events;
        let (border_block, warps, signs) = (at.byte()?, at.counted()?, at.counted()?);
        let objects = (0..at.byte()?)
            .map(|_| StoredObject::read(&mut at))
            .collect::<Result<_>>()?;
        Ok(Self {
            tileset,
            width,
            height,
            blocks,
            texts,
            events,
            connections,
            border_block,
            warps,
            signs,
            objects,
        })
    }

    /// Whether these bytes are a map, rather than whatever a stray pointer leads to.
    pub fn is_plausible(&self) -> bool {
        /// Twice what the stock game has room for.
        const MAX_EVENTS: usize = 64;
        const MAX_BLOCKS: usize = 2600;

        let pointers = [
            self.blocks.location().address,
            self.texts,
            self.events.location().address,
        ];
        let counts = [self.warps.len(), self.signs.len(), self.objects.len()];
        (1..=MAX_BLOCKS).contains(&(usize::from(self.width) * usize::from(self.height)))
            && self.tileset < 64
            && pointers
                .iter()
                .all(|address| (WINDOW..2 * WINDOW).contains(address))
            && counts.iter().all(|&count| count <= MAX_EVENTS)
            // The game puts up with a direction, from $D0 up, in place of a movement.
            && self.objects.iter().all(|object| object.row[3] >= 0xd0)
    }

    /// The numbers of the maps that its warps and connections lead to.
    pub fn destinations(&self) -> impl Iterator<Item = u8> {
        let neighbours = self.connections.iter().map(|(_, row)| row[0]);
        self.warps.iter().map(|warp| warp[3]).chain(neighbours)
    }

    /// The row and column of each warp and object, as they are stored.
    pub fn event_cells(&self) -> Vec<[u8; 2]> {
        let objects = self
            .objects
            .iter()
            .map(|object| [object.row[1], object.row[2]]);
        self.warps
            .iter()
            .map(|warp| [warp[0], warp[1]])
            .chain(objects)
            .collect()
    }
}

impl StoredObject {
    const ITEM: u8 = 0x80;
    const OPPONENT: u8 = 0x40;

    /// Its sprite's number, from 1.
    pub fn sprite(&self) -> u8 {
        self.row[0]
    }

    pub fn walks(&self) -> bool {
        self.row[3] == 0xfe
    }

    fn read(at: &mut Cursor) -> Result<Self> {
        let (row, text) = (at.array()?, at.byte()?);
        let role = if text & Self::OPPONENT != 0 {
            Role::Opponent(at.array()?)
        } else if text & Self::ITEM != 0 {
            Role::Item(at.byte()?)
        } else {
            Role::Plain
        };
        Ok(Self {
            row,
            text: text & !(Self::ITEM | Self::OPPONENT),
            role,
        })
    }
}

pub(super) fn decode(reader: &Reader) -> Result<Table<MapRecord>> {
    let maps = reader.manifest.maps.iter().map(|(id, entry)| {
        let map = map(reader, id, entry).map_err(|error| error.within(format_args!("map {id}")))?;
        Ok((id.clone(), map))
    });
    maps.collect()
}

fn map(reader: &Reader, id: &Name, entry: &MapEntry) -> Result<MapRecord> {
    let constants = &reader.manifest.constants;
    let size = constants
        .maps
        .get(id)
        .ok_or_else(|| Error::manifest("it is not in `constants.maps`"))?;
    let header = reader.symbol(&format!("{}_h", entry.label))?;
    let mut stored = StoredMap::read(header)?;
    let StoredMap {
        width,
        height,
        border_block,
        ..
    } = stored;
    ensure!(
        (width, height) == (size.width, size.height),
        "it is {width}x{height} in the ROM and {}x{} in the manifest",
        size.width,
        size.height
    );
    for (kind, found, named) in [
        ("signs", stored.signs.len(), entry.sign_texts.len()),
        ("objects", stored.objects.len(), entry.objects.len()),
    ] {
        ensure!(
            found == named,
            "it has {found} {kind} in the ROM and {named} in the manifest"
        );
    }
    let area = usize::from(width) * usize::from(height);
    ensure!(
        area > 0 && usize::from(entry.block_length) <= area,
        "{} blocks do not fit {width}x{height}",
        entry.block_length
    );
    let mut blocks = stored.blocks.take(entry.block_length.into())?.to_vec();
    // One stock map is stored a row short.
    blocks.resize(area, border_block);

    let connections = stored
        .connections
        .iter()
        .map(|&(side, row)| (side.into(), connection(reader, side, row)));
    let warps = stored.warps.iter().map(|&[y, x, warp, map]| Warp {
        x,
        y,
        dest_map: map_name(reader, map),
        dest_warp: u32::from(warp) + 1,
    });
    let signs = stored
        .signs
        .iter()
        .zip(&entry.sign_texts)
        .map(|(&[y, x, _], text)| Sign {
            x,
            y,
            text: text.clone(),
        });
    let objects =
        (1..)
            .zip(stored.objects.iter().zip(&entry.objects))
            .map(|(index, (stored, entry))| {
                object(reader, index, stored, entry)
                    .map_err(|error| error.within(format_args!("object {index}")))
            });
    Ok(MapRecord {
        id: id.clone(),
        label: entry.label.clone(),
        index: size.index,
        source: format!("ROM:{}", header.location()),
        tileset: listed(&constants.tileset_order, stored.tileset, "tilesetOrder")?,
        width,
        height,
        blocks,
        border_block,
        connections: connections.collect(),
        warps: warps.collect(),
        signs: signs.collect(),
        objects: objects.collect::<Result<_>>()?,
    })
}

fn map_name(reader: &Reader, index: u8) -> Name {
    let known = reader.manifest.constants.map_order.get(usize::from(index));
    match index {
        0xff => "LAST_MAP".into(),
        _ => or_unnamed(known, index, "UNUSED_MAP"),
    }
}

/// The ROM has how far the player's cell shifts on crossing, which is the offset negated.
fn connection(reader: &Reader, side: &str, row: [u8; 11]) -> Connection {
    let [map, .., y_shift, x_shift, _, _] = row;
    let cells = i32::from(
        if matches!(side, "north" | "south") {
            x_shift
        } else {
            y_shift
        }
        .cast_signed(),
    );
    Connection {
        map: map_name(reader, map),
        offset: -cells / 2,
    }
}

fn object(
    reader: &Reader,
    index: u32,
    stored: &StoredObject,
    entry: &ObjectEntry,
) -> Result<Object> {
    /// Objects count cells from outside the border.
    const BORDER_CELLS: i32 = 4;

    let [sprite, y, x, _, range] = stored.row;
    let sprites = &reader.manifest.constants.sprite_order;
    let number = match (
        stored.role,
        &entry.item,
        &entry.trainer_class,
        &entry.pokemon,
    ) {
        (Role::Plain, None, None, None) | (Role::Item(_), Some(_), None, None) => None,
        (Role::Opponent([_, number]), None, Some(_), None)
        | (Role::Opponent([_, number]), None, None, Some(_)) => Some(number),
        _ => {
            return Err(Error::manifest(
                "the ROM and the manifest disagree on whether it is an item or an opponent",
            ));
        }
    };
    Ok(Object {
        index,
        x: i32::from(x) - BORDER_CELLS,
        y: i32::from(y) - BORDER_CELLS,
        sprite: match usize::from(sprite).checked_sub(1) {
            Some(at) if !sprites.is_empty() => or_unnamed(sprites.get(at), sprite, "SPRITE"),
            _ => Name::default(),
        },
        movement: if stored.walks() { "WALK" } else { "STAY" },
        range: range_name(range),
        text: entry.text.clone(),
        item: entry.item.clone(),
        trainer_class: entry.trainer_class.clone(),
        trainer_party: number.filter(|_| entry.trainer_class.is_some()),
        pokemon: entry.pokemon.clone(),
        // Some hacks mark a species in the top bit.
        level: number
            .filter(|_| entry.pokemon.is_some())
            .map(|level| level & 0x7f),
        name: entry.name.clone(),
        hidden: entry.hidden,
    })
}

/// The game treats any byte that it does not know as no range at all.
fn range_name(range: u8) -> &'static str {
    match range {
        0x00 => "ANY_DIR",
        0x01 => "UP_DOWN",
        0x02 => "LEFT_RIGHT",
        0x10 => "BOULDER_MOVEMENT_BYTE_2",
        0xd0 => "DOWN",
        0xd1 => "UP",
        0xd2 => "LEFT",
        0xd3 => "RIGHT",
        _ => "NONE",
    }
}
