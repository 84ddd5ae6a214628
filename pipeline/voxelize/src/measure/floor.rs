//! The last passes: tall grass, flowers, and the ground under claimed tiles.

use std::collections::BTreeMap;

use vxcook_model::Tileset;
use vxcook_model::shapes::Class;
use vxcook_spec::TILE_PX;

use super::site::commonest;
use super::{Ground, Site};
use crate::classify::Rect;
use crate::model::{ModelRef, Plant, Recipe};

/// Stands a tuft on each grass tile of a cell that the game counts as tall grass.
pub(super) fn plant_grass(site: &mut Site) {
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
pub(super) fn plant_flowers(site: &mut Site) {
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

/// Settles what lies under each claimed tile: the profile's choice, the pass's, or the commonest.
pub(super) fn lay_ground(site: &mut Site) {
    let floors = site.spots.iter().filter(|spot| spot.is_free(Class::Ground));
    let usual = commonest(floors.map(|spot| spot.tile));
    // On a map with no plain ground at all, any floor is better than a hole.
    let usual = usual.or(site.tileset.walkable.first().copied());
    let mut chosen = [None; Tileset::MAX_TILES];
    for (&prop, &ground) in &site.shapes.scenery.prop_ground {
        chosen[usize::from(prop)] = Some(ground);
    }
    for (spot, mark) in site.spots.iter().zip(&mut site.marks) {
        if spot.claimed {
            mark.ground = match (mark.ground, chosen[usize::from(spot.tile)]) {
                (Ground::Open, _) => Ground::Open,
                (_, Some(tile)) | (Ground::Tile(tile), None) => Ground::Tile(tile),
                (Ground::Commonest, None) => Ground::Tile(usual.unwrap_or(spot.tile)),
            };
        }
    }
}
