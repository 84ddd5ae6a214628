//! Stands up tall grass and flowers.

use std::collections::BTreeMap;

use vxcook_model::shapes::Class;
use vxcook_spec::TILE_PX;

use crate::geometry::Rect;
use crate::shapes::{ModelRef, Plant, Recipe};
use crate::stages::measure::site::Site;

/// Stands a tuft on each grass tile of a cell that the game counts as tall grass.
pub(super) fn place_grass(site: &mut Site) {
    let tileset = site.tileset;
    let mut tufts = BTreeMap::new();
    for (x, y) in site.free_tiles(Class::Grass) {
        let Some(spot) = site.get(x, y) else { continue };
        let asked_for = spot.rule.is_the_maps_own();
        if site.body.contains(x, y) && (asked_for || site.tile(x & !1, y | 1) == tileset.grass) {
            let recipe = || ModelRef::new(Recipe::Grass(Plant::grass(tileset, spot.tile)));
            stand(site, tufts.entry(spot.tile).or_insert_with(recipe), x, y);
        }
    }
}

/// Stands each flower up, and lays the ground beside it where it was drawn.
pub(super) fn place_flowers(site: &mut Site) {
    let tileset = site.tileset;
    let mut flowers = BTreeMap::new();
    for (x, y) in site.free_tiles(Class::Flower) {
        let Some(tile) = site.tile(x, y) else {
            continue;
        };
        let around = [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)].into_iter();
        let ground = site.vote_ground(around.filter(|&(x, y)| !site.is_free(x, y, Class::Flower)));
        let reason = site.reason("a flower");
        site.claim(x, y, ground, reason);
        if site.body.contains(x, y) {
            let recipe = || ModelRef::new(Recipe::Flower(Plant::flower(tileset, tile)));
            stand(site, flowers.entry(tile).or_insert_with(recipe), x, y);
        }
    }
}

fn stand(site: &mut Site, plant: &ModelRef, x: i32, y: i32) {
    site.place(plant, [x * TILE_PX, 0, y * TILE_PX], Rect::new(x, y, 1, 1));
}
