//! Stage 2: decides what stands on every tile, and writes a plan for each chunk.
//!
//! Placers claim tiles in a fixed order. What none of them claims stays a box.

mod columns;
mod explain;
mod painted;
mod place;
mod plan;
mod site;
#[cfg(test)]
mod tests;
mod volumes;

use std::collections::BTreeMap;
use std::sync::Arc;

use vxcook_model::painting::Painting;
use vxcook_model::shapes::Shapes;
use vxcook_model::{Diagnostic, Map, Tileset};
use vxcook_spec::{CELL_PX, CHUNK_PX, TILE_PX};

pub use explain::Explanation;
pub(crate) use painted::{
    ChunkArt, Floor, LIGHT_STEPS, PAGE_COLORS, PageArt, PaintedPlan, SolidPart,
};
pub use plan::{ChunkPlan, ChunkPos};
pub(crate) use plan::{Column, Heights, Scope, Surface, TileTraits};
use site::Site;
pub use site::Surroundings;

use super::classify::{Classified, Parted, RingBlocks};
use crate::geometry::Rect;
use crate::shapes::{ModelRef, Recipe};

/// Measures a map. `classified` must have been made from the same map, tileset and shapes.
pub fn measure(
    map: &Map,
    tileset: &Tileset,
    shapes: &Shapes,
    classified: &Classified,
    surroundings: &Surroundings,
) -> Measured {
    measure_in_color(map, [tileset; 2], shapes, classified, surroundings, None)
}

/// The same, for a tileset in shades and that tileset as its page shows it.
///
/// With `mend` it runs the mending placers too. That has the ring of each neighbour of the same tileset.
#[doc(hidden)]
pub fn measure_in_color(
    map: &Map,
    [tileset, shown]: [&Tileset; 2],
    shapes: &Shapes,
    classified: &Classified,
    surroundings: &Surroundings,
    mend: Option<&[Option<RingBlocks>]>,
) -> Measured {
    let mut site = Site::new(map, tileset, shapes, classified);
    site.shown = shown;
    site.tree_boxes = surroundings.tree_boxes;
    site.mends = mend.is_some();
    check_pins(&mut site);
    let volumes = place::all(&mut site);
    place::backdrop(
        &mut site,
        &surroundings.neighbours,
        mend.unwrap_or_default(),
    );
    place_extras(&mut site, &volumes, &surroundings.extras);
    Measured {
        plans: columns::plans(&site, &volumes, surroundings),
        diagnostics: std::mem::take(&mut site.diagnostics),
        decisions: explain::Decisions::new(site, volumes),
        art: BTreeMap::new(),
        cells: Rect::default(),
    }
}

/// Measures a painted map. Its props sample the swatch on the page of `tileset`.
#[doc(hidden)]
pub fn measure_painting(
    painting: &Painting,
    parted: &Parted,
    tileset: &Tileset,
    shapes: &Shapes,
    props: &[(ModelRef, [i16; 3])],
) -> Measured {
    let (mut plans, mut art) = (BTreeMap::new(), BTreeMap::new());
    for ([y, x], (painted, pages)) in painted::plans(painting, parted, shapes) {
        let position = ChunkPos { y, x };
        let mut plan = ChunkPlan::empty(position, tileset);
        plan.painted = Some(Arc::new(painted));
        plans.insert(position, plan);
        art.insert(position, pages);
    }
    for (model, at) in props {
        let [x, y] = [at[0], at[2]].map(|at| at.div_euclid(CHUNK_PX as i16));
        let position = ChunkPos { y, x };
        let plan = plans
            .entry(position)
            .or_insert_with(|| ChunkPlan::empty(position, tileset));
        plan.add_model(model, *at, Scope::Body);
    }
    let sealed = plans.into_iter().map(|(position, mut plan)| {
        plan.seal();
        (position, Arc::new(plan))
    });
    Measured {
        plans: sealed.collect(),
        diagnostics: Vec::new(),
        decisions: explain::Decisions::default(),
        // Whole blocks, as the map counts them.
        cells: Rect::new(
            painting.origin[0],
            painting.origin[1],
            painting.size[0] + 1,
            painting.size[1] + 1,
        ),
        art,
    }
}

/// A measured map.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Measured {
    /// A plan for each chunk that has anything in it.
    pub plans: BTreeMap<ChunkPos, Arc<ChunkPlan>>,
    /// What the placers found wrong.
    pub diagnostics: Vec<Diagnostic>,
    decisions: explain::Decisions,
    /// What goes on the pages of each chunk, if the map is painted.
    pub(crate) art: BTreeMap<ChunkPos, ChunkArt>,
    /// The cells of a painted map.
    cells: Rect,
}

impl Measured {
    /// How the tile at `x`, `y` got its shape. There is none beyond the ring.
    pub fn explain(&self, x: i32, y: i32) -> Option<Explanation> {
        let cell = [x, y].map(|at| at.div_euclid(CELL_PX / TILE_PX));
        let [x_chunk, y_chunk] = cell.map(|at| at.div_euclid(CHUNK_PX / CELL_PX) as i16);
        let plan = self.plans.get(&ChunkPos {
            y: y_chunk,
            x: x_chunk,
        });
        match plan.and_then(|plan| plan.painted.as_deref()) {
            None if self.art.is_empty() => self.decisions.explain(x, y),
            plan => (self.cells.contains(cell[0], cell[1])).then(|| explain::painted(plan, cell)),
        }
    }

    /// The cells with a bush that can be cut.
    #[doc(hidden)]
    pub fn stamps(&self) -> Vec<[i32; 2]> {
        let placed = self.plans.values().flat_map(|plan| &plan.placed);
        let cells = placed.filter_map(|placed| match placed.scope {
            plan::Scope::Stamp(cell) => Some(cell.map(i32::from)),
            _ => None,
        });
        cells.collect()
    }
}

fn check_pins(site: &mut Site) {
    let (map, body) = (site.map, site.body);
    for &[x, y] in map.pins.places.keys() {
        if !site.area.contains(x, y) {
            let size = format!("{} by {} tiles", body.width, body.height);
            let finding = Diagnostic::warning("a pin lies outside the map, and does nothing")
                .hint(format!("move it or remove it: the map is {size}"));
            site.warn(x, y, finding);
        }
    }
}

fn place_extras(site: &mut Site, volumes: &volumes::Volumes, extras: &[(ModelRef, [i16; 3])]) {
    for (model, at) in extras {
        let mut at = at.map(i32::from);
        let tile = |pixel: i32, tiles: i32| pixel.div_euclid(TILE_PX).min(tiles - 1).max(0);
        let (x, y) = (tile(at[0], site.body.width), tile(at[2], site.body.height));
        if let (Recipe::Generated(_), Some(index)) = (model.recipe(), site.area.index(x, y))
            && !site.spots[index].claimed
        {
            let wall = volumes.strip(index).map(|strip| strip.wall_height());
            at[1] += i32::from(wall.unwrap_or(site.spots[index].height));
        }
        site.place(model, at, Rect::new(x, y, 1, 1));
    }
}
