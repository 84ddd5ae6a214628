//! Groups of tiles that show one drawing, and what the map has around them.

use vxcook_model::shapes::Class;

use super::mask::EDGES;
use crate::classify::Rect;
use crate::measure::Site;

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
        let (mut regions, mut pending) = (Vec::new(), Vec::new());
        for first in free {
            if !take(first) {
                continue;
            }
            let (limit, in_body) = (limit(first), site.body.contains(first.0, first.1));
            let allowed =
                |&(x, y): &(i32, i32)| limit.contains(x, y) && site.body.contains(x, y) == in_body;
            let mut tiles = Vec::with_capacity(4);
            pending.push(first);
            while let Some(tile) = pending.pop() {
                tiles.push(tile);
                pending.extend(neighbours(tile).filter(allowed).filter(|&next| take(next)));
            }
            regions.push(Self::new(class, tiles));
        }
        regions
    }

    fn new(class: Class, tiles: Vec<(i32, i32)>) -> Self {
        let (mut min, mut max) = ((i32::MAX, i32::MAX), (i32::MIN, i32::MIN));
        for &(x, y) in &tiles {
            (min, max) = ((min.0.min(x), min.1.min(y)), (max.0.max(x), max.1.max(y)));
        }
        let bounds = Rect::new(min.0, min.1, max.0 - min.0 + 1, max.1 - min.1 + 1);
        Self {
            class,
            tiles,
            bounds,
        }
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
