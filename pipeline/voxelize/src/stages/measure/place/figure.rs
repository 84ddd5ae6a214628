//! Finds the profile's figures and mounted objects, and restores the tiles under them.

use std::collections::BTreeMap;

use vxcook_model::shapes::Figure;
use vxcook_spec::TILE_PX;

use super::region::is_blocked;
use crate::geometry::Rect;
use crate::shapes::{Scenery, Setting, Slab};
use crate::stages::classify::{Form, Spot};
use crate::stages::measure::site::Site;

pub(super) fn place(site: &mut Site) {
    let scenery = &site.shapes.scenery;
    for figure in &scenery.figures {
        place_all(site, figure, Setting::Standing);
    }
    for figure in &scenery.mounted {
        place_all(site, figure, Setting::Mounted);
    }
}

fn place_all(site: &mut Site, figure: &Figure, setting: Setting) {
    let columns = usize::from(figure.width);
    let Some(rows @ 1..) = figure.tiles.len().checked_div(columns) else {
        return;
    };
    let mut models = BTreeMap::new();
    for (x, y) in site.area.tiles() {
        let tiles = Rect::new(x, y, columns as i32, rows as i32);
        if site.tile(x, y) != Some(figure.tiles[0]) || !shows(site, tiles, figure) {
            continue;
        }
        let (lift, reason) = match setting {
            Setting::Standing => (seat_height(site, tiles), "a figure is lifted off it"),
            Setting::Mounted => (0, "a mounted object is lifted off it"),
        };
        let model = models.entry(lift == 0).or_insert_with(|| {
            Scenery::Figure(Slab::new(figure, site.drawing(tiles), setting, lift == 0)).into_model()
        });
        site.place(model, [x * TILE_PX, lift.into(), y * TILE_PX], tiles);
        let reason = site.reason(reason);
        for ((x, y), &tile) in tiles.tiles().zip(&figure.under) {
            let on_sheet = usize::from(tile) < site.tileset.tiles.len();
            if let Some(spot) = site.get(x, y).filter(|_| on_sheet) {
                site.replace(x, y, Spot { tile, ..spot }, reason);
            }
        }
    }
}

fn shows(site: &Site, tiles: Rect, figure: &Figure) -> bool {
    (tiles.tiles().zip(&figure.tiles))
        .all(|((x, y), &tile)| (site.get(x, y)).is_some_and(|at| at.tile == tile && !at.claimed))
}

/// The height of the tallest pinned box just south of a figure that is on furniture.
fn seat_height(site: &Site, tiles: Rect) -> i16 {
    if !is_blocked(site, tiles.x, tiles.bottom() - 1) {
        return 0;
    }
    let below = (tiles.x..tiles.right()).filter_map(|x| site.get(x, tiles.bottom()));
    let boxes = below.filter(|spot| spot.is_pinned() && spot.form() == Form::Upright);
    boxes.fold(0, |tallest, spot| tallest.max(spot.height))
}
