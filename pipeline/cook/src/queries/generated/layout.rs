//! Where on a map the copies of a prop stand, and which cells they block.

use std::collections::{BTreeMap, BTreeSet};

use vxcook_generators::{Rng, hash_seed};
use vxcook_model::{Diagnostic, Map, Prop, Tileset};
use vxcook_spec::{BLOCK_PX, CELL_PX};

/// How far a scattered copy strays from the middle of its square, as a share of the spacing.
const JITTER: f32 = 0.4;
/// A solid prop blocks a cell by covering this many of its pixels.
const BLOCKING_AREA: i32 = CELL_PX * CELL_PX / 4;

/// One copy of a prop.
pub(super) struct Spot {
    /// Pixels east and south.
    pub at: [i32; 2],
    pub seed: u32,
}

pub(super) struct Ground<'a> {
    map: &'a Map,
    tileset: &'a Tileset,
    /// Cells that scatters leave free although they can be walked on.
    reserved: BTreeSet<[i32; 2]>,
}

impl<'a> Ground<'a> {
    pub fn new(map: &'a Map, tileset: &'a Tileset) -> Self {
        let warps = map.warps.iter().map(|warp| [warp.x, warp.y]);
        let characters = map.objects.iter().map(|object| [object.x, object.y]);
        Self {
            map,
            tileset,
            reserved: warps.chain(characters).collect(),
        }
    }

    pub fn reserve(&mut self, cells: &BTreeSet<[i32; 2]>) {
        self.reserved.extend(cells);
    }

    /// The copies of a prop, unless there could be more than `room`.
    ///
    /// A scatter's grid starts at the map's corner, and each square draws from its own position.
    /// So resizing the rectangle adds and removes copies, and changes none.
    pub fn spots(&self, prop: &Prop, (kind, seed): (&str, u32), room: usize) -> Option<Vec<Spot>> {
        let Some(scatter) = prop.scatter else {
            return (room > 0).then(|| {
                vec![Spot {
                    at: [prop.x, prop.y],
                    seed,
                }]
            });
        };
        let spacing = scatter.spacing as i32;
        let extent = [
            (prop.x, scatter.width, self.map.width),
            (prop.y, scatter.height, self.map.height),
        ]
        .map(|(start, side, blocks)| {
            start.max(0)..(start + side as i32).min(i32::from(blocks) * BLOCK_PX)
        });
        let [columns, rows] = extent
            .clone()
            .map(|pixels| pixels.start / spacing..(pixels.end + spacing - 1) / spacing);
        if columns.len() * rows.len() > room {
            return None;
        }
        let spot = |square @ [column, row]: [i32; 2]| {
            let mut rng = Rng::new(hash_seed(&format!("{kind} {seed} {column} {row}")));
            Spot {
                at: square.map(|square| {
                    ((square as f32 + 0.5 + rng.within(JITTER)) * spacing as f32) as i32
                }),
                seed: rng.next_u32(),
            }
        };
        let is_kept = |&Spot { at: [x, y], .. }: &Spot| {
            extent[0].contains(&x) && extent[1].contains(&y) && self.is_open(cell_of([x, y]))
        };
        let squares = rows.flat_map(|row| columns.clone().map(move |column| [column, row]));
        Some(squares.map(spot).filter(is_kept).collect())
    }

    /// The cell that a prop stands in, and those that it covers a good part of.
    pub fn blocked(&self, footprint: &[[i32; 2]], at: [i32; 2]) -> Vec<[i32; 2]> {
        let mut areas = BTreeMap::from([(cell_of(at), BLOCKING_AREA)]);
        for [east, south] in footprint {
            *areas
                .entry(cell_of([at[0] + east, at[1] + south]))
                .or_default() += 1;
        }
        areas.retain(|&cell, area| *area >= BLOCKING_AREA && self.tile_under(cell).is_some());
        areas.into_keys().collect()
    }

    /// A warning if one of the cells has a warp.
    pub fn blocked_warp(&self, cells: &[[i32; 2]]) -> Option<Diagnostic> {
        let warp = self
            .map
            .warps
            .iter()
            .find(|warp| cells.contains(&[warp.x, warp.y]))?;
        let warning =
            Diagnostic::warning(format!("it blocks the warp at cell {},{}", warp.x, warp.y));
        Some(warning.hint("move it, or turn `solid` off"))
    }

    fn is_open(&self, cell: [i32; 2]) -> bool {
        let is_walkable = self
            .tile_under(cell)
            .is_some_and(|tile| self.tileset.walkable.contains(&tile));
        is_walkable && !self.reserved.contains(&cell)
    }

    /// The bottom-left tile of a cell, which decides whether it can be walked on.
    fn tile_under(&self, [x, y]: [i32; 2]) -> Option<u8> {
        let (x, y) = (usize::try_from(x).ok()?, usize::try_from(y).ok()?);
        let block = self
            .map
            .blocks
            .chunks(self.map.width.max(1).into())
            .nth(y / 2)?
            .get(x / 2)?;
        Some(self.tileset.blocks.get(usize::from(*block))?[(y % 2 * 2 + 1) * 4 + x % 2 * 2])
    }
}

fn cell_of(pixel: [i32; 2]) -> [i32; 2] {
    pixel.map(|at| at.div_euclid(CELL_PX))
}
