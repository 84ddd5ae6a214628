//! Things that are drawn on water and pinned as boxes, which would lift that water with them.

use std::collections::BTreeMap;

use vxcook_model::shapes::Class;
use vxcook_spec::TILE_PX;

use crate::geometry::{BLACK, EDGES, Mask, Rect};
use crate::shapes::{Relief, Scenery, Vessel};
use crate::stages::classify::{Spot, class_height};
use crate::stages::measure::place::cutout;
use crate::stages::measure::place::region::Region;
use crate::stages::measure::site::Site;

/// A thing is in the water if that touches it this many times more than all else does.
const WATER_RATIO: usize = 3;
/// The least height that has room for a hull and its decks.
const LOWEST_VESSEL: i16 = 16;
const TALLEST_VESSEL: i16 = 64;
/// How far the posts of a breakwater rise from the water.
const POST_PX: i32 = 5;

pub(crate) fn place(site: &mut Site) {
    if site.has(Class::Water) {
        vessels(site);
        breakwaters(site);
    }
}

/// A tall box with its art on top, in the water, is a vessel.
fn vessels(site: &mut Site) {
    let height = class_height(Class::Roof, site.shapes).min(TALLEST_VESSEL);
    for region in Region::touching(site, Class::Roof) {
        let water = water_around(site, &region.tiles, |it| it.class == Class::Roof);
        let Some(water) = water.filter(|_| height >= LOWEST_VESSEL) else {
            continue;
        };
        let (drawing, outline) = cutout::outline(site, &region.pattern(site));
        if !outline.is_empty() {
            let vessel = Vessel {
                drawing,
                outline,
                height: height.into(),
            };
            let Rect { x, y, .. } = region.bounds;
            let at = [x * TILE_PX, water.height.into(), y * TILE_PX];
            site.place(&Scenery::Vessel(vessel).into_model(), at, region.bounds);
            flood(site, &region.tiles, water, "a vessel");
        }
    }
}

/// A wall in the water that is one tile repeated both ways has no face to stand up. It is posts, seen from above.
fn breakwaters(site: &mut Site) {
    let mut by_art = BTreeMap::<u8, Vec<_>>::new();
    for (x, y) in site.free_tiles_in(site.body, Class::Wall) {
        if let Some(spot) = site.get(x, y).filter(|it| it.is_pinned()) {
            by_art.entry(spot.tile).or_default().push((x, y));
        }
    }
    for (id, tiles) in by_art {
        let is_same = |x, y| site.tile(x, y) == Some(id);
        let repeats = |&(x, y): &(i32, i32)| {
            (is_same(x - 1, y) || is_same(x + 1, y)) && (is_same(x, y - 1) || is_same(x, y + 1))
        };
        let water = tiles
            .iter()
            .all(repeats)
            .then(|| water_around(site, &tiles, |it| it.tile == id));
        let Some(water) = water.flatten() else {
            continue;
        };
        let drawing = site.drawing(Rect::new(tiles[0].0, tiles[0].1, 1, 1));
        let mask = Mask::from_fn(TILE_PX, TILE_PX, |x, y| drawing.shade(x, y) == BLACK);
        let posts = Relief {
            drawing,
            mask,
            height: POST_PX,
        };
        let model = Scenery::Relief(posts).into_model();
        for &(x, y) in &tiles {
            let at = [x * TILE_PX, water.height.into(), y * TILE_PX];
            site.place(&model, at, Rect::new(x, y, 1, 1));
        }
        flood(site, &tiles, water, "a breakwater");
    }
}

/// The water that a thing lies in, if it does.
fn water_around(site: &Site, tiles: &[(i32, i32)], is_own: impl Fn(Spot) -> bool) -> Option<Spot> {
    let around = tiles
        .iter()
        .flat_map(|(x, y)| EDGES.map(|(dx, dy)| (x + dx, y + dy)));
    let spots = around
        .filter(|&(x, y)| site.body.contains(x, y))
        .filter_map(|(x, y)| site.get(x, y));
    let (water, other): (Vec<_>, Vec<_>) = spots
        .filter(|&it| !is_own(it))
        .partition(|it| it.is_free(Class::Water));
    let open = water
        .iter()
        .find(|it| site.tileset.water.contains(&it.tile));
    open.copied()
        .filter(|_| water.len() >= WATER_RATIO * other.len())
}

fn flood(site: &mut Site, tiles: &[(i32, i32)], water: Spot, reason: &str) {
    let reason = site.reason(reason);
    for &(x, y) in tiles {
        site.replace(x, y, water, reason);
    }
}
