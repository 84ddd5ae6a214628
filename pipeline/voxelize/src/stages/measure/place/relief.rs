//! Finds the drawings that are raised where they lie.

use std::collections::BTreeMap;

use vxcook_model::shapes::Class;
use vxcook_spec::TILE_PX;

use super::cutout;
use super::floor::Floor;
use super::region::Region;
use crate::geometry::Rect;
use crate::shapes::{Relief, Scenery};
use crate::stages::classify::class_height;
use crate::stages::measure::site::Site;

/// The tallest that a profile can make a relief.
const MAX_HEIGHT: i16 = 32;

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
            Some(Scenery::Relief(relief).into_model())
        }) else {
            continue;
        };
        let Rect { x, y, .. } = region.bounds;
        let floor = Floor::around(site, region.bounds);
        site.place(
            model,
            [x * TILE_PX, floor.level(), y * TILE_PX],
            region.bounds,
        );
        let reason = site.reason("a raised drawing");
        for &(x, y) in &region.tiles {
            floor.lay(site, x, y, reason);
        }
    }
}
