//! A map's table: its records, and what its blocks hold. Nothing in it depends on other maps.

use alloc::vec::Vec;

use super::varint::{Cursor, put, put_all, put_signed};
use crate::generated::constants::pak::{MESH_KINDS, NONE};
use crate::generated::constants::{BLOCK_PX, BLOCK_TILES, CHUNK_PX};
use crate::pak::records::{ChunkRecord, MeshRange, Stamp};

/// The tile ids in one picture of a bake, which is a block of the map.
pub const BAKE_PICTURE_TILES: usize = (BLOCK_TILES * BLOCK_TILES) as usize;

/// One map as in a pak of its own: vertices count from its first, and a record's page is a
/// position among its bakes, followed by its other pages.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MapTable {
    /// The quads in each piece.
    pub pieces: Vec<u32>,
    /// The quads that each placement list expands to.
    pub lists: Vec<u32>,
    /// The bakes in each block of tile ids.
    pub bakes: Vec<Vec<BakeSize>>,
    /// Its chunks.
    pub records: Vec<ChunkRecord>,
    /// Its removable meshes.
    pub stamps: Vec<Stamp>,
}

/// A bake page: pictures of 4 by 4 tiles, in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BakeSize {
    /// Pictures in a row.
    pub columns: u8,
    /// Pictures in all.
    pub pictures: u8,
}

impl BakeSize {
    /// The page's width and height.
    pub fn texels(self) -> [u16; 2] {
        [self.columns, self.pictures.div_ceil(self.columns)]
            .map(|it| u16::from(it) * BLOCK_PX as u16)
    }
}

impl MapTable {
    /// Its bytes.
    pub fn encode(&self) -> Vec<u8> {
        let out = &mut Vec::new();
        put_all(out, &self.pieces);
        put_all(out, &self.lists);
        put(out, self.bakes.len() as u32);
        for block in &self.bakes {
            put(out, block.len() as u32);
            out.extend(block.iter().flat_map(|bake| [bake.columns, bake.pictures]));
        }
        put(out, self.records.len() as u32);
        self.records
            .iter()
            .for_each(|record| put_record(out, record));
        put(out, self.stamps.len() as u32);
        for stamp in &self.stamps {
            put_signed(out, stamp.x);
            put_signed(out, stamp.y);
            put_mesh(out, stamp.mesh);
        }
        core::mem::take(out)
    }

    /// The table in `bytes`, unless they are something else.
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let cursor = &mut Cursor(bytes);
        let bake = |cursor: &mut Cursor<'_>| {
            let (columns, pictures) = (cursor.byte()?, cursor.byte()?);
            let fits = (1..=4).contains(&columns) && (1..=16).contains(&pictures);
            fits.then_some(BakeSize { columns, pictures })
        };
        let table = Self {
            pieces: cursor.list(Cursor::number)?,
            lists: cursor.list(Cursor::number)?,
            bakes: cursor.list(|cursor| cursor.list(bake))?,
            records: cursor.list(record)?,
            stamps: cursor.list(|cursor| {
                let (x, y, mesh) = (cursor.signed()?, cursor.signed()?, mesh(cursor)?);
                Some(Stamp { x, y, mesh })
            })?,
        };
        cursor.0.is_empty().then_some(table)
    }
}

fn put_record(out: &mut Vec<u8>, record: &ChunkRecord) {
    put_signed(out, record.x);
    put_signed(out, record.y);
    for (min, corner) in record.min.into_iter().zip(corner(record)) {
        put_signed(out, min.wrapping_sub(corner));
    }
    for (max, min) in record.max.into_iter().zip(record.min) {
        put(out, max.wrapping_sub(min).cast_unsigned().into());
    }
    put(out, record.bake_page.wrapping_sub(NONE).into());
    put(out, record.flags.into());
    let present = record
        .meshes
        .iter()
        .rev()
        .map(|mesh| u32::from(mesh.vertices > 0));
    put(out, present.fold(0, |mask, bit| mask << 1 | bit));
    for &mesh in record.meshes.iter().filter(|mesh| mesh.vertices > 0) {
        put_mesh(out, mesh);
    }
}

fn record(cursor: &mut Cursor<'_>) -> Option<ChunkRecord> {
    let mut record = ChunkRecord {
        x: cursor.signed()?,
        y: cursor.signed()?,
        ..ChunkRecord::default()
    };
    record.min = corner(&record);
    for min in &mut record.min {
        *min = min.wrapping_add(cursor.signed()?);
    }
    for (max, min) in record.max.iter_mut().zip(record.min) {
        *max = min.wrapping_add_unsigned(cursor.short()?);
    }
    record.bake_page = cursor.short()?.wrapping_add(NONE);
    record.flags = cursor.short()?;
    let present = cursor.number().filter(|mask| mask >> MESH_KINDS == 0)?;
    for kind in (0..MESH_KINDS).filter(|kind| present >> kind & 1 != 0) {
        record.meshes[kind] = mesh(cursor)?;
    }
    Some(record)
}

fn corner(record: &ChunkRecord) -> [i16; 3] {
    [record.x, 0, record.y].map(|chunks| chunks.wrapping_mul(CHUNK_PX as i16))
}

fn put_mesh(out: &mut Vec<u8>, mesh: MeshRange) {
    put(out, mesh.first_vertex / 4);
    put(out, u32::from(mesh.vertices / 4));
}

fn mesh(cursor: &mut Cursor<'_>) -> Option<MeshRange> {
    let (first, quads) = (cursor.number()?, cursor.short()?);
    Some(MeshRange {
        first_vertex: first.checked_mul(4)?,
        vertices: quads.checked_mul(4)?,
        indices: quads.checked_mul(6)?,
        first_index: 0,
    })
}
