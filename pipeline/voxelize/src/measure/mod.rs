//! Stage 2: decides what stands on every tile, and writes a plan for each chunk.
//!
//! Passes claim tiles in a fixed order. What none of them claims stays a box.

mod columns;
mod explain;
mod floor;
mod plan;
mod site;
#[cfg(test)]
mod tests;
mod volumes;

use std::collections::BTreeMap;
use std::sync::Arc;

use vxcook_model::shapes::Shapes;
use vxcook_model::{Diagnostic, Map, Tileset};
use vxcook_spec::TILE_PX;

pub use explain::Explanation;
pub use plan::ChunkPlan;
pub(crate) use plan::{Column, Heights, Scope, Surface, TileTraits};
pub(crate) use site::{Ground, Reason, Site};

use crate::chunk::ChunkPos;
use crate::classify::{Classified, Rect};
use crate::model::{ModelRef, Recipe};
use crate::{buildings, scenery};

/// Measures a map. `classified` must have been made from the same map, tileset and shapes.
pub fn measure(
    map: &Map,
    tileset: &Tileset,
    shapes: &Shapes,
    classified: &Classified,
    surroundings: &Surroundings,
) -> Measured {
    let mut site = Site::new(map, tileset, shapes, classified);
    site.tree_boxes = surroundings.tree_boxes;
    check_pins(&mut site);
    buildings::place(&mut site);
    volumes::fold_doors(&mut site);
    scenery::place_before_volumes(&mut site);
    let volumes = volumes::Volumes::measure(&site);
    scenery::place_after_volumes(&mut site);
    floor::plant_grass(&mut site);
    floor::plant_flowers(&mut site);
    floor::lay_ground(&mut site);
    place_extras(&mut site, &volumes, &surroundings.extras);
    Measured {
        plans: columns::plans(&site, &volumes, surroundings),
        diagnostics: std::mem::take(&mut site.diagnostics),
        survey: explain::Survey::new(site, volumes),
    }
}

/// What a map's geometry depends on besides the map, its tileset and their profile.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Surroundings {
    /// The cooked maps that it connects to, in its own tiles. The ring opens towards them.
    pub neighbours: Vec<Rect>,
    /// Their tiles at the seams that lie below the ground, each with its height.
    pub sunken: Vec<([i32; 2], i16)>,
    /// Whether round scenery stays as boxes.
    pub tree_boxes: bool,
    /// Further models, each with the place of its origin in pixels. A generated prop's height
    /// counts from the top of the tile under it.
    pub extras: Vec<(ModelRef, [i16; 3])>,
}

/// A measured map.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Measured {
    /// A plan for each chunk that has anything in it.
    pub plans: BTreeMap<ChunkPos, Arc<ChunkPlan>>,
    /// What the passes found wrong.
    pub diagnostics: Vec<Diagnostic>,
    survey: explain::Survey,
}

impl Measured {
    /// How the tile at `x`, `y` got its shape. There is none beyond the ring.
    pub fn explain(&self, x: i32, y: i32) -> Option<Explanation> {
        self.survey.explain(x, y)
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
