//! Groups of tiles that show one drawing, and what the map has around them.

use vxcook_model::shapes::Class;

use crate::geometry::{EDGES, Rect, flood};
use crate::stages::measure::site::Site;

/// How many tiles a region reaches from its first. A wider field of one class is cut up, which
/// bounds the size of any model.
const REACH: i32 = 32;

/// Unclaimed tiles of one class.
pub(super) struct Region {
    pub class: Class,
    pub tiles: Vec<(i32, i32)>,
    pub bounds: Rect,
}

/// A region's width and its tile ids in reading order, with `None` where it has a gap.
pub(super) type Pattern = (i32, Vec<Option<u8>>);

impl Region {
    /// Each group of touching tiles of `class`. None lies partly in the ring.
    pub fn touching(site: &Site, class: Class) -> Vec<Self> {
        Self::grouped(site, class, |(x, y)| Rect::new(x, y, 0, 0).grown(REACH))
    }

    /// The tiles of `class` in each cell.
    pub fn by_cell(site: &Site, class: Class) -> Vec<Self> {
        Self::grouped(site, class, |(x, y)| Rect::new(x & !1, y & !1, 2, 2))
    }

    /// The tiles of `class` that touch `first`, unless there are over `most`.
    pub fn small(site: &Site, first: (i32, i32), class: Class, most: usize) -> Option<Self> {
        let mut tiles = Vec::new();
        flood([first], neighbours, |(x, y)| {
            let is_new =
                tiles.len() <= most && site.is_free(x, y, class) && !tiles.contains(&(x, y));
            is_new.then(|| tiles.push((x, y))).is_some()
        });
        (1..=most).contains(&tiles.len()).then(|| Self {
            class,
            bounds: Rect::around(&tiles),
            tiles,
        })
    }

    /// Floods from each tile that has no region yet, as far as the `limit` for that tile.
    fn grouped(site: &Site, class: Class, limit: impl Fn((i32, i32)) -> Rect) -> Vec<Self> {
        let free = site.free_tiles(class);
        if free.is_empty() {
            return Vec::new();
        }
        let mut taken = vec![false; site.area.width as usize * site.area.height as usize];
        let mut take = |(x, y): (i32, i32)| {
            let index = site.area.index(x, y).filter(|_| site.is_free(x, y, class));
            index.is_some_and(|index| !std::mem::replace(&mut taken[index], true))
        };
        let mut regions = Vec::new();
        for first in free {
            let (limit, in_body) = (limit(first), site.body.contains(first.0, first.1));
            let allowed = |(x, y)| limit.contains(x, y) && site.body.contains(x, y) == in_body;
            let mut tiles = Vec::new();
            flood([first], neighbours, |tile| {
                (allowed(tile) && take(tile))
                    .then(|| tiles.push(tile))
                    .is_some()
            });
            if !tiles.is_empty() {
                let bounds = Rect::around(&tiles);
                regions.push(Self {
                    class,
                    tiles,
                    bounds,
                });
            }
        }
        regions
    }

    /// What tells its drawing from any other of the tileset.
    pub fn pattern(&self, site: &Site) -> Pattern {
        let mut ids = vec![None; (self.bounds.width * self.bounds.height) as usize];
        for &(x, y) in &self.tiles {
            if let Some(index) = self.bounds.index(x, y) {
                ids[index] = site.tile(x, y);
            }
        }
        (self.bounds.width, ids)
    }
}

/// Whether the cell that holds a tile cannot be walked on.
///
/// This tells a thing that stands on furniture from a seat that is only drawn up against it.
pub(super) fn is_blocked(site: &Site, x: i32, y: i32) -> bool {
    let deciding = site.tile(x & !1, y | 1);
    !deciding.is_some_and(|tile| site.tileset.walkable.contains(&tile))
}

/// The top-left tiles of the cells whose top-left tile is unclaimed and of `class`.
pub(super) fn free_cells(site: &Site, class: Class) -> Vec<(i32, i32)> {
    let mut tiles = site.free_tiles(class);
    tiles.retain(|(x, y)| (x | y) & 1 == 0);
    tiles
}

fn neighbours((x, y): (i32, i32)) -> impl Iterator<Item = (i32, i32)> {
    EDGES.into_iter().map(move |(dx, dy)| (x + dx, y + dy))
}
