//! Tilesets.

use std::collections::BTreeMap;

use serde::Serialize;

use super::reader::or_unnamed;
use super::{ImagePath, Reader};
use crate::cursor::Cursor;
use crate::error::{Result, ensure};
use crate::graphics::{Images, TILE_BYTES};
use crate::manifest::TilesetEntry;
use crate::{Image, Name, Table};

/// No tile; it also ends lists of tiles.
const NONE: u8 = 0xff;

type TileLists = BTreeMap<Name, Vec<u8>>;

/// A tileset.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Tileset {
    id: Name,
    source: String,
    /// Its sheet of tiles.
    pub image: ImagePath,
    image_width: u16,
    image_height: u16,
    tiles_per_row: u16,
    /// The tiles of each block, row by row.
    pub blocks: Vec<[u8; 16]>,
    /// Tiles that can be walked on.
    pub walkable: Vec<u8>,
    /// Tiles that can be talked across.
    pub counter_tiles: Vec<u8>,
    /// Tall grass.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grass_tile: Option<u8>,
    /// Doors.
    pub door_tiles: Vec<u8>,
    /// Tiles that take a warp when stepped on.
    pub warp_tiles: Vec<u8>,
    /// The constant that says which tiles move.
    pub animation: Name,
}

/// A row of the `Tilesets` table.
pub(crate) struct TilesetHeader<'a> {
    pub blocks: Cursor<'a>,
    pub art: Cursor<'a>,
    pub walkable: Cursor<'a>,
    counters: [u8; 3],
    grass: u8,
    animation: u8,
}

impl<'a> TilesetHeader<'a> {
    const BYTES: usize = 12;

    pub fn read(reader: &Reader<'a>, index: usize) -> Result<Self> {
        let mut row = reader.symbol("Tilesets")?.skip(index * Self::BYTES)?;
        let bank = row.byte()?;
        let entry = reader.manifest.tilesets.get(index);
        // Red and Blue keep these lists in bank 0, Yellow in bank 1.
        let collision_bank = entry.and_then(|entry| entry.collision_bank).unwrap_or(1);
        Ok(Self {
            blocks: reader.at(bank, row.word()?)?,
            art: reader.at(bank, row.word()?)?,
            walkable: reader.at(collision_bank, row.word()?)?,
            counters: row.array()?,
            grass: row.byte()?,
            animation: row.byte()?,
        })
    }
}

pub(super) fn decode(reader: &Reader, images: &mut Images) -> Result<Table<Tileset>> {
    let entries = &reader.manifest.tilesets;
    ensure!(
        entries
            .iter()
            .map(|entry| &entry.id)
            .eq(&reader.manifest.constants.tileset_order),
        "`tilesets` and `constants.tilesetOrder` list different tilesets"
    );
    let warps = reader.part("warp tiles", |reader| by_tileset(reader, warp_tiles))?;
    let doors = reader.part("doors", |reader| by_tileset(reader, door_tiles))?;
    let of = |lists: &Option<TileLists>, id: &Name| {
        let list = lists.as_ref().and_then(|lists| lists.get(id));
        list.cloned().unwrap_or_default()
    };
    let tilesets = entries.iter().enumerate().map(|(index, entry)| {
        let tileset = tileset(reader, index, entry, images)
            .map_err(|error| error.within(format_args!("tileset {}", entry.id)))?;
        let tileset = Tileset {
            door_tiles: of(&doors, &entry.id),
            warp_tiles: of(&warps, &entry.id),
            ..tileset
        };
        Ok((entry.id.clone(), tileset))
    });
    tilesets.collect()
}

fn tileset(
    reader: &Reader,
    index: usize,
    entry: &TilesetEntry,
    images: &mut Images,
) -> Result<Tileset> {
    ensure!(
        (1..=256).contains(&entry.block_count),
        "`blockCount` is {}, not from 1 to 256",
        entry.block_count
    );
    let mut header = TilesetHeader::read(reader, index)?;
    let image = ImagePath(format!("tilesets/{}", entry.image_base));
    images.push((image.0.clone(), sheet(&mut header, entry)?));
    let count = usize::from(entry.block_count);
    let mut blocks = match reader.is_hack() {
        // A map may place a block that would lie past the end of the bank.
        true => header
            .blocks
            .rest()
            .as_chunks()
            .0
            .iter()
            .take(count)
            .copied()
            .collect(),
        false => header.blocks.rows(count)?.to_vec(),
    };
    blocks.resize(count, [0; 16]);
    let walkable = reader.part(&format!("walkable tiles of {}", entry.id), |_| {
        { header.walkable }.until(NONE).map(sorted)
    })?;
    let animation = reader
        .manifest
        .tile_animations
        .get(usize::from(header.animation));
    Ok(Tileset {
        id: entry.id.clone(),
        source: format!("ROM:Tilesets[{index}]"),
        image,
        image_width: entry.image_width,
        image_height: entry.image_height,
        tiles_per_row: entry.image_width / 8,
        blocks,
        walkable: walkable.unwrap_or_default(),
        counter_tiles: header
            .counters
            .into_iter()
            .filter(|&tile| tile != NONE)
            .collect(),
        grass_tile: (header.grass != NONE).then_some(header.grass),
        door_tiles: Vec::new(),
        warp_tiles: Vec::new(),
        animation: or_unnamed(animation, header.animation, "TILEANIM"),
    })
}

/// The art has no stored length: it ends where the blocks begin, without its trailing blank tiles.
fn sheet(header: &mut TilesetHeader, entry: &TilesetEntry) -> Result<Image> {
    let (width, height) = (entry.image_width, entry.image_height);
    ensure!(
        width == 128 && height <= 128,
        "a tileset is 128 pixels wide and at most 128 high, not {width}x{height}"
    );
    let [art, blocks] = [header.art, header.blocks].map(|at| at.location().address);
    let length = entry.art_bytes.unwrap_or(blocks.wrapping_sub(art).into());
    ensure!(
        length.is_multiple_of(TILE_BYTES) && length <= usize::from(width * height / 4),
        "the art at {} does not fit a sheet of {width}x{height}",
        header.art.location()
    );
    Image::from_tiles(header.art.take(length)?, width, height)
}

fn by_tileset(reader: &Reader, tiles: fn(&Reader, usize) -> Result<Vec<u8>>) -> Result<TileLists> {
    let ids = reader.manifest.constants.tileset_order.iter().enumerate();
    let lists = ids.map(|(index, id)| Ok((id.clone(), tiles(reader, index)?)));
    Ok(reader
        .records("tilesets' lists of tiles", lists)?
        .into_iter()
        .collect())
}

fn warp_tiles(reader: &Reader, index: usize) -> Result<Vec<u8>> {
    let list = reader.symbol("WarpTileIDPointers")?.entry(index);
    let mut tiles = (list.and_then(|mut list| list.until(NONE)).map(sorted))
        .map_err(|error| error.within("`WarpTileIDPointers`"))?;
    tiles.dedup();
    Ok(tiles)
}

fn door_tiles(reader: &Reader, index: usize) -> Result<Vec<u8>> {
    let mut table = reader.symbol("DoorTileIDPointers")?;
    match table
        .rows_until(NONE)?
        .iter()
        .find(|[tileset, _, _]| usize::from(*tileset) == index)
    {
        Some(&[_, low, high]) => Ok(sorted(
            table.jump(u16::from_le_bytes([low, high]))?.until(0)?,
        )),
        None => Ok(Vec::new()),
    }
}

fn sorted(tiles: &[u8]) -> Vec<u8> {
    let mut tiles = tiles.to_vec();
    tiles.sort_unstable();
    tiles
}
