//! The tileset that tells a guest where a painted map can be walked on.
//!
//! It has a tile for each kind of cell and a block for each four of those. So a painted map is an
//! ordinary map too, and guests and checks need not know the difference.

use vxcook_model::painting::{Painting, Shape, Wetness};
use vxcook_model::shapes::Class;
use vxcook_model::{TILE_SIDE, Tileset};

pub(crate) const TILESET: &str = "PAINTED";
pub(super) const FLOOR: u8 = 0;
const BLOCKED: u8 = 1;
const WATER: u8 = 2;
const GRASS: u8 = 3;
/// The block whose cells are all blocked.
pub(super) const BORDER_BLOCK: u8 = 0b0101_0101;

pub(crate) fn tileset() -> Tileset {
    let block = |id: u8| std::array::from_fn(|at| id >> (2 * (at / 8 * 2 + at % 4 / 2)) & 3);
    let shade = |id: usize| [0, 2, 1, 1].get(id).copied().unwrap_or(0);
    Tileset {
        id: TILESET.to_owned(),
        tiles: (0..Tileset::SHEET_COLUMNS)
            .map(|id| [[shade(id); TILE_SIDE]; TILE_SIDE])
            .collect(),
        blocks: (0..=u8::MAX).map(block).collect(),
        walkable: [FLOOR, GRASS].into(),
        water: [WATER].into(),
        grass: Some(GRASS),
        outdoor: true,
        ..Tileset::default()
    }
}

/// The tile of each cell of a map.
#[derive(Clone, Debug, Default)]
pub(crate) struct Walking {
    pub size: [i32; 2],
    tiles: Vec<u8>,
}

impl Walking {
    pub(super) fn of(painting: &Painting, size: [i32; 2]) -> Self {
        let cells =
            (0..size[1]).flat_map(|y| (0..size[0]).filter_map(move |x| painting.index([x, y])));
        let tile = |index: usize| match painting.cells[index] {
            cell if cell.blocked && cell.wetness == Wetness::Water => WATER,
            cell if cell.blocked => BLOCKED,
            cell if cell.shape == Some(Shape::Class(Class::Grass)) => GRASS,
            _ => FLOOR,
        };
        Self {
            size,
            tiles: cells.map(tile).collect(),
        }
    }

    pub(super) fn index(&self, [x, y]: [i32; 2]) -> Option<usize> {
        ((0..self.size[0]).contains(&x) && (0..self.size[1]).contains(&y))
            .then(|| (y * self.size[0] + x) as usize)
    }

    pub(super) fn is_open(&self, cell: [i32; 2]) -> bool {
        self.index(cell)
            .is_some_and(|at| matches!(self.tiles[at], FLOOR | GRASS))
    }

    pub(super) fn open(&mut self, cell: [i32; 2]) {
        self.index(cell)
            .into_iter()
            .for_each(|at| self.tiles[at] = FLOOR);
    }

    /// Its blocks, row by row. An odd side ends in half a block, whose other half is blocked.
    pub(super) fn blocks(&self) -> Vec<u8> {
        let [width, height] = self.size.map(|cells| (cells + 1) / 2);
        let tile = |cell| self.index(cell).map_or(BLOCKED, |at| self.tiles[at]);
        let block = |at: i32| {
            (0..4)
                .map(|corner| {
                    tile([at % width * 2 + corner % 2, at / width * 2 + corner / 2]) << (2 * corner)
                })
                .sum()
        };
        (0..width * height).map(block).collect()
    }

    /// The open cell nearest to `wanted`.
    pub(super) fn nearest_open(&self, wanted: [i32; 2]) -> Option<[i32; 2]> {
        let cells = (0..self.size[1]).flat_map(|y| (0..self.size[0]).map(move |x| [x, y]));
        cells
            .filter(|&cell| self.is_open(cell))
            .min_by_key(|&cell| distance(cell, wanted))
    }

    /// A cell with room around it near the middle, and not in a pocket among the scenery.
    pub(super) fn good_start(&self) -> Option<[i32; 2]> {
        let room = |[x, y]: [i32; 2]| {
            (0..25)
                .filter(|at| self.is_open([x + at % 5 - 2, y + at / 5 - 2]))
                .count()
        };
        let cells = (0..self.size[1]).flat_map(|y| (0..self.size[0]).map(move |x| [x, y]));
        let middle = self.size.map(|side| side / 2);
        cells
            .filter(|&cell| self.is_open(cell))
            .min_by_key(|&cell| (20_usize.saturating_sub(room(cell)), distance(cell, middle)))
    }
}

pub(super) fn distance(a: [i32; 2], b: [i32; 2]) -> u64 {
    u64::from(a[0].abs_diff(b[0])) + u64::from(a[1].abs_diff(b[1]))
}
