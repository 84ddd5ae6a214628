//! A tiny world for the tests of the geometry stages, drawn as text with a letter for each tile.

use vxcook_model::shapes::{Class, Shapes};
use vxcook_model::{Map, Ring, Tile, TileAnimation, Tileset};
use vxcook_spec::pak::MeshKind;

use crate::chunk::{ChunkMesh, Quad, Span};
use crate::classify::{RingBlocks, classify_within};
use crate::measure::{Explanation, Measured, Surroundings, measure_in_color};
use crate::mesh::{Models, mesh};

/// The letters in order of tile id: speckled floor, plain floor, water, grass, flower, door,
/// black, ledge, counter, and seven unpinned walls.
const LETTERS: &str = "._~\"*D#LCabcdefg";

/// The id of the tile that a letter stands for.
pub fn tile(letter: char) -> u8 {
    LETTERS.find(letter).expect("a tile's letter") as u8
}

pub struct Fixture {
    pub map: Map,
    pub tileset: Tileset,
    pub shapes: Shapes,
    pub surroundings: Surroundings,
    pub mend: bool,
}

impl Fixture {
    /// An outdoor map with no ring. Floor pads it to whole blocks.
    pub fn new<S: AsRef<str>>(rows: &[S]) -> Self {
        let longest = rows.iter().map(|row| row.as_ref().len()).max();
        let (width, height) = (longest.unwrap_or(0).div_ceil(4), rows.len().div_ceil(4));
        let at = |x, y: usize| rows.get(y).and_then(|row| row.as_ref().chars().nth(x));
        let block = |index: usize| {
            let (left, top) = (index % width * 4, index / width * 4);
            std::array::from_fn(|i| at(left + i % 4, top + i / 4).map_or(0, tile))
        };
        let tileset = Tileset {
            blocks: (0..width * height).map(block).collect(),
            ..tileset()
        };
        let map = Map {
            id: "TEST".into(),
            width: width as u16,
            height: height as u16,
            blocks: (0..=u8::MAX).take(width * height).collect(),
            border_block: u8::MAX,
            ..Map::default()
        };
        let mut shapes = Shapes::default();
        shapes.pins.insert(tile('L'), Class::Ledge);
        shapes.pins.insert(tile('C'), Class::Counter);
        Self {
            map,
            tileset,
            shapes,
            surroundings: Surroundings::default(),
            mend: false,
        }
    }

    /// Adds a ring of one block, made of one tile.
    pub fn ringed(mut self, letter: char) -> Self {
        self.tileset.ring = Ring::TreeWall(self.tileset.blocks.len() as u8);
        self.tileset.blocks.push([tile(letter); 16]);
        self
    }

    pub fn measure(&self) -> Measured {
        let Self {
            map,
            tileset,
            shapes,
            surroundings,
            mend,
        } = self;
        let ring = RingBlocks::of(map, tileset, *mend);
        let classified = classify_within(ring, map, tileset, shapes);
        let rings = vec![ring; surroundings.neighbours.len()];
        let mend = mend.then_some(&rings[..]);
        measure_in_color(map, [tileset; 2], shapes, &classified, surroundings, mend)
    }

    pub fn explain(&self, x: i32, y: i32) -> Explanation {
        self.measure().explain(x, y).expect("a tile of the map")
    }

    pub fn meshes(&self) -> Vec<ChunkMesh> {
        let models = Models::default();
        let plans = self.measure().plans;
        plans.values().map(|plan| mesh(plan, &models)).collect()
    }

    /// Every quad of one kind, in the ring or in the body.
    pub fn quads(&self, kind: MeshKind, ring: bool) -> Vec<Quad> {
        let mut found = Vec::new();
        for chunk in self.meshes() {
            for record in chunk
                .layout
                .records
                .iter()
                .filter(|record| record.ring == ring)
            {
                found.extend_from_slice(span_quads(&chunk, &record.meshes[kind as usize]));
            }
        }
        found
    }
}

pub fn span_quads<'a>(chunk: &'a ChunkMesh, span: &Span) -> &'a [Quad] {
    match span.quads as usize {
        0 => &[],
        quads => &chunk.runs[usize::from(span.run)][span.first as usize..][..quads],
    }
}

/// The least and the greatest corner of a quad.
pub fn extent(quad: &Quad) -> [[i16; 3]; 2] {
    [i16::min, i16::max].map(|pick| {
        std::array::from_fn(|axis| {
            quad.iter()
                .map(|vertex| vertex.position[axis])
                .fold(quad[0].position[axis], pick)
        })
    })
}

pub fn tileset() -> Tileset {
    let mut random = fastrand::Rng::with_seed(1);
    let mut speckled = || -> Tile { [(); 8].map(|()| [(); 8].map(|()| random.u8(0..4))) };
    let mut tiles: Vec<Tile> = (0..32).map(|_| speckled()).collect();
    tiles[usize::from(tile('_'))] = [[1; 8]; 8];
    tiles[usize::from(tile('#'))] = [[3; 8]; 8];
    let water = tile('~');
    Tileset {
        id: "TEST".into(),
        animations: vec![TileAnimation::ripple(water, &tiles[usize::from(water)])],
        tiles,
        walkable: "._\"*D".chars().map(tile).collect(),
        water: [water].into(),
        doors: [tile('D')].into(),
        grass: Some(tile('"')),
        flower: Some(tile('*')),
        outdoor: true,
        ..Tileset::default()
    }
}
