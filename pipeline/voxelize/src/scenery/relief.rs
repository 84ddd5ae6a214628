//! Reliefs: things drawn from above, which are cut out and raised where they lie.

use std::collections::BTreeMap;

use serde::Serialize;
use vxcook_model::shapes::Class;

use super::mask::Mask;
use super::region::Region;
use super::{Floor, Kind, TILE, cutout, resting_faces};
use crate::classify::{Rect, class_height};
use crate::measure::Site;
use crate::model::{Drawing, Face, Grid, Lighting};

const LIGHTING: Lighting = Lighting {
    shades: [1.0, 0.55, 0.9, 0.62, 0.75, 0.75],
    ground_contact: true,
};

/// The tallest that a profile can make a relief.
const MAX_HEIGHT: i16 = 32;

/// A relief, with its origin under the drawing's top-left corner.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(super) struct Relief {
    drawing: Drawing,
    mask: Mask,
    height: i32,
}

impl Relief {
    pub fn faces(&self) -> Vec<Face> {
        let mut grid = Grid::new([0..self.mask.width, 0..self.height, 0..self.mask.height]);
        for (x, z) in self.mask.pixels() {
            let column = [x..x + 1, 0..self.height, z..z + 1];
            grid.fill(column, self.drawing.paint(x, z));
        }
        resting_faces(&grid, &LIGHTING, |_, _, paint| paint)
    }
}

pub(super) fn place(site: &mut Site) {
    let height = class_height(Class::Relief, site.shapes).clamp(1, MAX_HEIGHT);
    let mut models = BTreeMap::new();
    for region in Region::touching(site, Class::Relief) {
        let known = models.entry(region.pattern(site));
        let Some(model) = known.or_insert_with_key(|pattern| {
            let (drawing, mask) = cutout::cut(site, &region, pattern)?;
            let relief = Relief {
                drawing,
                mask,
                height: height.into(),
            };
            Some(Kind::Relief(relief).into_model())
        }) else {
            continue;
        };
        let Rect { x, y, .. } = region.bounds;
        let floor = Floor::around(site, region.bounds);
        site.place(model, [x * TILE, floor.level(), y * TILE], region.bounds);
        let reason = site.reason("a raised drawing");
        for &(x, y) in &region.tiles {
            floor.lay(site, x, y, reason);
        }
    }
}
