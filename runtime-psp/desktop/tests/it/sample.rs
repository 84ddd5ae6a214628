//! A small pak with one of everything, and shorthand for driving a runtime over it.

use bytemuck::{Pod, bytes_of, cast_slice};
use vxcook_core::{Runtime, Source, Surface};
use vxcook_desktop::{Picture, Renderer};
use vxcook_spec::pak::*;
use vxcook_spec::{CHUNK_PX, Op, camera};

/// Each map is a row of chunks with a ring chunk to its west.
pub const MAPS: u32 = 3;
pub const SPRITE_PAGE: i32 = 2;
const BAKE_PAGE: u16 = 3;
/// The `palette` op's only palette, which is also the last map's own.
pub const OWN_PALETTE: usize = 4;

/// What a texel looks like. The mesh kinds use their own number as their texel.
pub fn color(palette: usize, texel: u8) -> u32 {
    u32::from_le_bytes([texel * 16, palette as u8 * 50, 200, 255])
}

/// A pak whose maps are `chunks` long, with each mesh's quad repeated `quads` times.
pub fn pak(chunks: i16, quads: u16) -> Vec<u8> {
    let mut pool = Pool {
        vertices: Vec::new(),
        quads,
    };
    let (mut maps, mut records, mut stamps) = (Vec::new(), Vec::new(), Vec::new());
    for id in 0..MAPS {
        maps.push(MapEntry {
            id,
            first: records.len() as u32,
            count: chunks as u32 + 1,
        });
        records.extend((0..chunks).chain([-1]).map(|x| pool.record(x)));
        stamps.push(Stamp {
            x: 6,
            y: 4,
            mesh: pool.mesh([96, 64], 16, 1, 10),
        });
    }
    let stamp_maps: Vec<_> = (0..MAPS)
        .map(|id| MapEntry {
            id,
            first: id,
            count: 1,
        })
        .collect();
    let palettes = (0..=OWN_PALETTE).flat_map(|palette| {
        (0..=255).map(move |texel| if texel < 16 { color(palette, texel) } else { 0 })
    });
    let meta = Meta {
        maps: MAPS,
        pages: 4,
        palettes: 5,
        stamps: MAPS,
        glyphs: 1,
        emote_page: SPRITE_PAGE as u32,
        screen_width: 480,
        screen_height: 272,
        flags: 7,
        padding: 0,
    };
    let stamp_header = StampHeader {
        maps: MAPS as u16,
        padding: 0,
        stamps: MAPS,
    };
    assemble([
        (1, bytes_of(&meta).into()),
        (1, game(chunks)),
        (1, Vec::new()),
        (MAPS, pool.section(&maps, &records)),
        (5, counted(5, &palettes.collect::<Vec<_>>())),
        (1, colors()),
        (
            1,
            bytes_of(&Glyph {
                code_point: 'A' as u16,
                tile: 1,
            })
            .into(),
        ),
        (
            MAPS,
            [
                bytes_of(&stamp_header),
                cast_slice(&stamp_maps),
                cast_slice(&stamps),
            ]
            .concat(),
        ),
        (4, atlas()),
    ])
}

struct Pool {
    vertices: Vec<Vertex>,
    quads: u16,
}

impl Pool {
    /// The ground fills the chunk. The other meshes are squares in a row above it.
    fn record(&mut self, x: i16) -> ChunkRecord {
        let (side, west) = (CHUNK_PX as i16, x * CHUNK_PX as i16);
        let meshes = MeshKind::ALL.map(|kind| match kind {
            MeshKind::Terrain | MeshKind::GroundBake => self.mesh([west, 0], side, 0, kind as u16),
            _ => self.mesh([west + 12 * kind as i16, 32], 8, 1, kind as u16),
        });
        let (min, max) = ([west, 0, 0], [west + side, 1, side]);
        ChunkRecord {
            x,
            y: 0,
            min,
            max,
            bake_page: BAKE_PAGE,
            flags: u16::from(x < 0),
            meshes,
        }
    }

    fn mesh(&mut self, [x, z]: [i16; 2], side: i16, y: i16, texel: u16) -> MeshRange {
        let first_vertex = self.vertices.len() as u32;
        let quad = [[0, 0], [side, 0], [side, side], [0, side]].map(|[east, south]| Vertex {
            uv: [texel * 2048 + 1024, 0],
            color: u32::MAX,
            position: [x + east, y, z + south],
            padding: 0,
        });
        self.vertices.extend(quad.repeat(self.quads.into()));
        MeshRange {
            first_vertex,
            vertices: self.quads * 4,
            indices: self.quads * 6,
            first_index: 0,
        }
    }

    fn section(&self, maps: &[MapEntry], records: &[ChunkRecord]) -> Vec<u8> {
        let indices = (0..self.quads).flat_map(|quad| [0, 1, 2, 0, 2, 3].map(|it| quad * 4 + it));
        let indices: Vec<_> = indices.collect();
        let tables = padded([cast_slice(maps), cast_slice(records)].concat());
        let vertex_offset = (CHUNK_HEADER_SIZE + tables.len()) as u32;
        let vertex_len = (self.vertices.len() * VERTEX_SIZE) as u32;
        let header = ChunkHeader {
            maps: maps.len() as u16,
            chunks: records.len() as u32,
            vertex_offset,
            vertex_len,
            index_offset: vertex_offset + vertex_len,
            index_len: indices.len() as u32 * 2,
            ..ChunkHeader::default()
        };
        [
            bytes_of(&header),
            &tables,
            cast_slice(&self.vertices),
            cast_slice(&indices),
        ]
        .concat()
    }
}

fn game(chunks: i16) -> Vec<u8> {
    let east = serde_json::json!({"east": {"map": "B", "offset": 0}});
    let game = serde_json::json!({"cookedMaps": ["A", "B"], "maps": {
        "A": {"index": 0, "width": chunks * 4, "height": 4, "connections": east},
        "B": {"index": 2, "width": chunks * 4, "height": 4, "connections": []},
    }});
    game.to_string().into()
}

fn colors() -> Vec<u8> {
    let header = ColorHeader {
        version: COLOR_VERSION,
        maps: MAPS as u16,
        pages: 4,
        ..ColorHeader::default()
    };
    let palette = |id| {
        if id == MAPS - 1 {
            OWN_PALETTE as u16
        } else {
            NONE
        }
    };
    let maps: Vec<_> = (0..MAPS)
        .map(|id| MapColor {
            id,
            palette: palette(id),
            terrain_page: NONE,
        })
        .collect();
    [bytes_of(&header), cast_slice(&maps), cast_slice(&[NONE; 4])].concat()
}

/// In every page a texel is its column. The terrain's second frame is all 15.
fn atlas() -> Vec<u8> {
    let frame = swizzle(16, 16, &(0..=255).map(|at: u8| at % 16).collect::<Vec<_>>());
    let kinds = [
        PageKind::Terrain,
        PageKind::Ui,
        PageKind::Sprites,
        PageKind::Terrain,
    ];
    let pages = (0..).zip(kinds).map(|(number, kind)| Page {
        width: 16,
        height: 16,
        kind: kind as u16,
        frames: if number == 0 { 2 } else { 1 },
        offset: 80 + number * 512,
        frame_len: 256,
    });
    let texels = [frame, vec![15; 256]].concat().repeat(kinds.len());
    [padded(counted(4, &pages.collect::<Vec<_>>())), texels].concat()
}

fn assemble(sections: [(u32, Vec<u8>); 9]) -> Vec<u8> {
    let start = HEADER_SIZE + sections.len() * SECTION_ENTRY_SIZE;
    let (mut table, mut body) = (Vec::new(), Vec::new());
    for (tag, (count, bytes)) in SECTION_TAGS.into_iter().zip(sections) {
        table.push(SectionEntry {
            tag,
            offset: (start + body.len()) as u32,
            len: bytes.len() as u32,
            count,
        });
        body.extend(padded(bytes));
    }
    let header = Header {
        magic: MAGIC,
        version: VERSION,
        sections: 9,
        file_len: (start + body.len()) as u32,
        padding: 0,
    };
    [bytes_of(&header), cast_slice(&table), &body].concat()
}

fn counted<T: Pod>(count: u16, items: &[T]) -> Vec<u8> {
    [bytes_of(&count), cast_slice(items)].concat()
}

fn padded(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.resize(bytes.len().next_multiple_of(ALIGN), 0);
    bytes
}

/// A runtime that looks straight down on the middle of the first map's first chunk.
pub fn showing<S: Source>(source: S, arena_bytes: usize) -> Runtime<S> {
    let mut runtime = Runtime::open(source, arena_bytes).unwrap();
    runtime.op(Op::MapShow {
        slot: 0,
        map: 0,
        x: 0,
        y: 0,
    });
    look_at(&mut runtime, 64);
    runtime
}

pub fn look_at(surface: &mut impl Surface, x: i32) {
    surface.op(Op::Cam {
        x: x * 16,
        y: 64 * 16,
    });
}

pub fn settle_at(runtime: &mut Runtime<impl Source>, rung: i32) {
    runtime.op(Op::Pitch { rung });
    (0..camera::TWEEN_TICKS).for_each(|_| runtime.tick());
}

pub fn picture(runtime: &mut Runtime<impl Source>) -> Picture {
    Renderer::default().draw(&runtime.frame().unwrap()).clone()
}
