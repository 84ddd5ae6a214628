//! The compact pak. Its checksums would stop nearly every mutation, so an input is only the parts,
//! and the file is built around them.
//!
//! A part is a u16 length, the u16 length that it claims to inflate to, and its bytes. The first is
//! the index after its table of blocks, and the others are the blocks.

use bytemuck::bytes_of;
use vxcook_core::{Runtime, Surface};
use vxcook_desktop::Renderer;
use vxcook_spec::pak::compact::{
    self, BakeSize, Header, ListWriter, MapTable, Placement, encode_quad, put,
};
use vxcook_spec::pak::{
    ChunkRecord, ColorHeader, MapColor, MeshRange, Meta, Reader, Section, Vertex,
};
use vxcook_spec::{Op, SCREEN_HEIGHT, SCREEN_WIDTH};

/// A few bytes can stand for gigabytes, which are no more likely to fail, only slower.
const MAX_READ_BYTES: u32 = 1 << 18;
const ARENA_BYTES: usize = 1 << 18;

pub fn run(input: &[u8]) -> bool {
    let file = file(input);
    let Ok(mut reader) = Reader::open(&file[..]) else {
        return false;
    };
    let is_whole = Section::ALL.map(|section| {
        let mut span = reader.directory().section(section);
        span.len = span.len.min(MAX_READ_BYTES);
        reader.bytes(span).is_ok()
    });
    let Ok(mut runtime) = Runtime::open(&file[..], ARENA_BYTES) else {
        return false;
    };
    runtime.op(Op::MapShow {
        slot: 0,
        map: 0,
        x: 0,
        y: 0,
    });
    // An odd slice leaves a quad half expanded.
    let has_read_ahead = (0..4).all(|_| runtime.read_ahead(333).is_ok());
    let is_drawn = runtime
        .frame()
        .map(|frame| _ = Renderer::new(30, 17).draw(&frame))
        .is_ok();
    is_whole == [true; Section::ALL.len()] && has_read_ahead && is_drawn
}

fn file(mut input: &[u8]) -> Vec<u8> {
    let mut parts = Vec::new();
    while let Some((&[a, b, c, d], rest)) = input.split_first_chunk() {
        let (bytes, rest) = rest.split_at(rest.len().min(u16::from_le_bytes([a, b]).into()));
        parts.push((bytes, u16::from_le_bytes([c, d])));
        input = rest;
    }
    let (body, blocks) = parts
        .split_first()
        .map_or((&[][..], &[][..]), |(first, rest)| (first.0, rest));
    let (mut index, mut stored) = (Vec::new(), Vec::new());
    put(&mut index, blocks.len() as u32);
    for &(bytes, len) in blocks {
        put(&mut index, bytes.len() as u32);
        put(&mut index, len.into());
        index.extend(crc32fast::hash(bytes).to_le_bytes());
        stored.extend_from_slice(bytes);
    }
    index.extend_from_slice(body);
    let header = Header {
        magic: compact::MAGIC,
        version: compact::VERSION,
        padding: 0,
        file_len: (compact::HEADER_SIZE + index.len() + stored.len()) as u32,
        index_len: index.len() as u32,
        index_checksum: crc32fast::hash(&index),
    };
    [bytes_of(&header), &index, &stored].concat()
}

/// One map with a bake, a plain placement and an interleaved group.
pub fn seeds() -> Vec<Vec<u8>> {
    /// A terrain page of one row of tiles, all of texel 1.
    const DEFLATED_PAGE: &[u8] = &[99, 100, 28, 5, 163, 96, 20, 140, 84, 0, 0];
    let meta = Meta {
        maps: 1,
        pages: 2,
        palettes: 1,
        emote_page: u32::MAX,
        screen_width: SCREEN_WIDTH as u32,
        screen_height: SCREEN_HEIGHT as u32,
        ..Meta::default()
    };
    let colors = ColorHeader {
        version: 1,
        maps: 1,
        pages: 2,
        ..ColorHeader::default()
    };
    let colors = [bytes_of(&colors), bytes_of(&MapColor::default()), &[0; 4]].concat();
    let palettes = [&[1, 0][..], &[0xff; 1024]].concat();

    let mut piece = Vec::new();
    for side in [4, 8, 16] {
        let corner = |[x, z]: [i16; 2]| Vertex {
            color: u32::MAX,
            position: [x * side, 0, z * side],
            ..Vertex::default()
        };
        encode_quad(&[[0, 0], [1, 0], [1, 1], [0, 1]].map(corner), &mut piece);
    }
    let mut list = ListWriter::default();
    let placement = |first, count| Placement {
        first,
        count,
        at: [8, count as i16, -8],
    };
    list.push(&[placement(0, 3)]);
    list.push(&[placement(2, 1), placement(0, 3), placement(1, 2)]);
    let mesh = MeshRange {
        vertices: 9 * 4,
        indices: 9 * 6,
        ..MeshRange::default()
    };
    let table = MapTable {
        pieces: vec![3],
        lists: vec![list.quads],
        bakes: vec![vec![BakeSize {
            columns: 2,
            pictures: 1,
        }]],
        records: vec![ChunkRecord {
            max: [32; 3],
            meshes: [mesh; 9],
            ..ChunkRecord::default()
        }],
        stamps: Vec::new(),
    };
    let table = table.encode();

    let mut index = Vec::new();
    let sections = [
        &[1, 1, 0][..],
        &[1, 0],
        &[1, 0],
        &[1, 1, 1],
        &[1, 1, 2],
        &[0, 0],
    ];
    let (pages, map) = ([1, 128, 8, 0, 1, 1, 3], [1, 1, 0, 1, 0, table.len() as u32]);
    for number in [&sections.concat()[..], &pages, &map].concat() {
        put(&mut index, number);
    }
    index.extend(table);
    index.extend([4, 5, 6]);
    let parts = [
        &index[..],
        bytes_of(&meta),
        &palettes,
        &colors,
        DEFLATED_PAGE,
        &piece,
        &list.bytes,
        &[3; 16],
    ];
    let framed = parts.map(|bytes| {
        let len = if bytes == DEFLATED_PAGE {
            128 * 8
        } else {
            bytes.len()
        };
        [
            &(bytes.len() as u16).to_le_bytes()[..],
            &(len as u16).to_le_bytes(),
            bytes,
        ]
        .concat()
    });
    vec![framed.concat()]
}
