//! Stands counters whose top shows its art once, and never that of the front or of the floor.

use std::collections::{BTreeMap, BTreeSet};

use vxcook_model::shapes::{Class, Template};
use vxcook_spec::TILE_PX;

use crate::geometry::{Mask, Rect};
use crate::shapes::{Counter, Scenery};
use crate::stages::classify::{Form, Rule, class_height};
use crate::stages::measure::place::floor::Floor;
use crate::stages::measure::site::Site;

type Tiles = BTreeSet<(i32, i32)>;

pub(crate) fn place(site: &mut Site) {
    let height = i32::from(class_height(Class::Counter, site.shapes));
    let mut tiles = Tiles::from_iter(site.free_tiles_in(site.body, Class::Counter));
    // A front that ends within a tile has no row where the top begins.
    if tiles.is_empty() || height <= 0 || height % TILE_PX != 0 {
        return;
    }
    let borrowed = take_in_inlays(site, &mut tiles);
    let reason = site.reason("a counter");
    for plot in plots(&tiles) {
        // The box behind it may be where its top is drawn.
        let is_backed = || {
            let mut behind = (plot.x..plot.right()).filter_map(|x| site.get(x, plot.y - 1));
            behind.any(|it| it.is_pinned() && it.form() == Form::Upright)
        };
        let top_px = plot.height * TILE_PX - height;
        if top_px < 0 || top_px == 0 && is_backed() || plot.height > Template::MAX_TILES as i32 {
            continue;
        }
        let drawing = site.drawing(plot);
        let own = Mask::from_fn(drawing.width(), drawing.height(), |x, y| {
            !borrowed.contains(&(plot.x + x / TILE_PX, plot.y + y / TILE_PX))
        });
        let counter = Counter {
            drawing,
            own,
            height,
        };
        let at = [plot.x * TILE_PX, 0, plot.y * TILE_PX];
        site.place(&Scenery::Counter(counter).into_model(), at, plot);
        let floor = Floor::around(site, plot);
        for (x, y) in plot.tiles() {
            site.claim_built(x, y, floor.ground(x, y), height as i16, reason);
        }
    }
}

/// A plain table top may be drawn with a tile of the floor. That has the floor's colours, and would
/// stand as a wall. This adds such tiles and returns them. It also adds the boxes beside them, and
/// any between two rows of the counter, such as a notice.
fn take_in_inlays(site: &Site, counter: &mut Tiles) -> Tiles {
    let floors = site.ground_tiles();
    let is_floor_art = |x, y| {
        let spot = site
            .get(x, y)
            .filter(|it| it.rule == Rule::Fallback && !it.claimed);
        spot.is_some_and(|it| floors.contains(&it.tile))
    };
    let is_box = |x, y| {
        site.get(x, y)
            .is_some_and(|it| it.form() == Form::Upright && !it.claimed)
    };
    let mut borrowed = Tiles::new();
    for (x, north) in counter.clone() {
        for y in north + 1.. {
            let is_rim = is_floor_art(x - 1, y) || is_floor_art(x + 1, y);
            let is_inlaid = is_box(x, y) && (is_rim || counter.contains(&(x, y + 1)));
            if !(is_floor_art(x, y) || is_inlaid) || !counter.insert((x, y)) {
                break;
            }
            borrowed.extend(is_floor_art(x, y).then_some((x, y)));
        }
    }
    borrowed
}

/// The tiles as rectangles, each of neighbouring columns that begin and end in the same rows.
fn plots(tiles: &Tiles) -> Vec<Rect> {
    let mut by_rows = BTreeMap::<_, Vec<Rect>>::new();
    let sorted = Vec::from_iter(tiles.iter().copied());
    for column in sorted.chunk_by(|a, b| (a.0, a.1 + 1) == *b) {
        let ((x, y), rows) = (column[0], column.len() as i32);
        let plots = by_rows.entry((y, rows)).or_default();
        match plots.last_mut() {
            Some(plot) if plot.right() == x && plot.width < Template::MAX_TILES as i32 => {
                plot.width += 1
            }
            _ => plots.push(Rect::new(x, y, 1, rows)),
        }
    }
    by_rows.into_values().flatten().collect()
}
