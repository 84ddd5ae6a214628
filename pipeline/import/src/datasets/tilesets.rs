//! Tilesets.

use serde::Serialize;

use super::reader::listed;
use super::{ImagePath, Reader};
use crate::cursor::{Cursor, WINDOW};
use crate::error::{Result, ensure};
use crate::graphics::{Images, TILE_BYTES};
use crate::manifest::TilesetEntry;
use crate::{Image, Name, Table};

/// No tile; it also ends lists of tiles.
const NONE: u8 = 0xff;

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
    walkable: Cursor<'a>,
    counters: [u8; 3],
    grass: u8,
    animation: u8,
}

impl<'a> TilesetHeader<'a> {
    const BYTES: usize = 12;

    pub fn read(reader: &Reader<'a>, index: usize) -> Result<Self> {
        let mut row = reader.symbol("Tilesets")?.skip(index * Self::BYTES)?;
        let bank = row.byte()?;
        Ok(Self {
            blocks: reader.at(bank, row.word()?)?,
            art: reader.at(bank, row.word()?)?,
            // Red and Blue keep these lists in bank 0, Yellow in bank 1.
            walkable: row
                .word()
                .and_then(|address| reader.at(u8::from(address >= WINDOW), address))?,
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
    for frame in 1..=3 {
        let flower = Image::read(reader.symbol(&format!("FlowerTile{frame}"))?, 8, 8)?;
        images.push((format!("tilesets/flower{frame}"), flower));
    }
    images.push((
        "tilesets/spinners".into(),
        Image::read(reader.symbol("SpinnerArrowAnimTiles")?, 32, 8)?,
    ));
    let tilesets = entries.iter().enumerate().map(|(index, entry)| {
        let tileset = tileset(reader, index, entry, images)
            .map_err(|error| error.within(format_args!("tileset {}", entry.id)))?;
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
    let mut warp_tiles = sorted(
        reader
            .symbol("WarpTileIDPointers")?
            .entry(index)?
            .until(NONE)?,
    );
    warp_tiles.dedup();
    Ok(Tileset {
        id: entry.id.clone(),
        source: format!("ROM:Tilesets[{index}]"),
        image,
        image_width: entry.image_width,
        image_height: entry.image_height,
        tiles_per_row: entry.image_width / 8,
        blocks: header.blocks.rows(entry.block_count.into())?.to_vec(),
        walkable: sorted(header.walkable.until(NONE)?),
        counter_tiles: header
            .counters
            .into_iter()
            .filter(|&tile| tile != NONE)
            .collect(),
        grass_tile: (header.grass != NONE).then_some(header.grass),
        door_tiles: doors(reader, index)?,
        warp_tiles,
        animation: listed(
            &reader.manifest.tile_animations,
            header.animation,
            "tileAnimations",
        )?,
    })
}

/// The art has no stored length: it ends where the blocks begin, without its trailing blank tiles.
fn sheet(header: &mut TilesetHeader, entry: &TilesetEntry) -> Result<Image> {
    let (width, height) = (entry.image_width, entry.image_height);
    ensure!(
        width == 128 && height <= 128,
        "a tileset is 128 pixels wide and at most 128 high, not {width}x{height}"
    );
    let length = usize::from(
        header
            .blocks
            .location()
            .address
            .wrapping_sub(header.art.location().address),
    );
    ensure!(
        length.is_multiple_of(TILE_BYTES) && length <= usize::from(width * height / 4),
        "the art at {} does not fit a sheet of {width}x{height}",
        header.art.location()
    );
    Image::from_tiles(header.art.take(length)?, width, height)
}

fn doors(reader: &Reader, index: usize) -> Result<Vec<u8>> {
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
