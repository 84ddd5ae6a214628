//! Finds the banks of bookcases, and frees the floor that their drawings covered.

use std::collections::BTreeMap;

use vxcook_model::shapes::{Backfill, Class};
use vxcook_spec::TILE_PX;

use super::floor::Floor;
use crate::geometry::Rect;
use crate::shapes::{Bookcase, Scenery};
use crate::stages::classify::{Form, Spot};
use crate::stages::measure::site::Site;

/// A longer column of tiles shows several bookcases, one behind another.
const MAX_ROWS: i32 = 4;
/// The rows of tiles that a body stands on.
const BODY_ROWS: i32 = 2;
/// A longer run is built in pieces, which bounds the size of a model.
const MAX_COLUMNS: i32 = 32;

/// The pinned tiles of bookcases that stand side by side and are equally tall.
struct Bank {
    tiles: Rect,
    /// Whether the row above is their cornice, which shares its tiles with other furniture.
    has_cornice: bool,
}

pub(super) fn place(site: &mut Site) {
    let mut models = BTreeMap::new();
    for bank in banks(site) {
        let Rect { x, y, width, .. } = bank.tiles;
        let (cornice, bottom) = (i32::from(bank.has_cornice), bank.tiles.bottom());
        let drawn = Rect::new(x, y - cornice, width, bank.tiles.height + cornice);
        let rows = bank.tiles.height.min(BODY_ROWS);
        let body = Rect::new(x, bottom - rows, width, rows);
        let bookcase = Bookcase {
            drawing: site.drawing(drawn),
            depth: rows * TILE_PX,
            relief: site.shapes.scenery.bookcase_relief,
        };
        let model = (models.entry(bookcase))
            .or_insert_with_key(|bookcase| Scenery::Bookcase(bookcase.clone()).into_model());
        site.place(model, [body.x * TILE_PX, 0, body.y * TILE_PX], body);
        claim(site, bank.tiles, body, (drawn.height * TILE_PX) as i16);
    }
}

/// The banks from north to south, so that each is backfilled from tiles that are already final.
fn banks(site: &Site) -> Vec<Bank> {
    let is_shelf = |x, y| site.is_free(x, y, Class::Bookcase);
    let mut columns = Vec::new();
    for (x, front) in site.free_tiles(Class::Bookcase) {
        if is_shelf(x, front + 1) {
            continue;
        }
        let north = (0..).map(|up| front - up).take_while(|&y| is_shelf(x, y));
        let north = north.last().unwrap_or(front);
        for bottom in (north..=front).rev().step_by(MAX_ROWS as usize) {
            let top = north.max(bottom + 1 - MAX_ROWS);
            let has_cornice = top == north && site.get(x, top - 1).is_some_and(is_cornice);
            columns.push((top, bottom, x, has_cornice));
        }
    }
    columns.sort_unstable();
    let mut banks = Vec::<Bank>::new();
    for (top, bottom, x, has_cornice) in columns {
        let tiles = Rect::new(x, top, 1, bottom - top + 1);
        let starts_piece = x % MAX_COLUMNS == 0 || x == site.body.right();
        match banks.last_mut() {
            Some(bank)
                if !starts_piece
                    && bank.has_cornice == has_cornice
                    && Rect::new(bank.tiles.right(), bank.tiles.y, 1, bank.tiles.height)
                        == tiles =>
            {
                bank.tiles.width += 1;
            }
            _ => banks.push(Bank { tiles, has_cornice }),
        }
    }
    banks
}

fn is_cornice(spot: Spot) -> bool {
    let is_unpinned_solid = !spot.is_pinned() && spot.form() != Form::Flat;
    !spot.claimed && (is_unpinned_solid || spot.class == Class::Table)
}

/// Claims the tiles, leaving each with the height that a prop on it would stand at.
fn claim(site: &mut Site, tiles: Rect, body: Rect, height: i16) {
    let reason = site.reason("a bookcase");
    let floor = Floor::around(site, tiles);
    let backfills = site.shapes.scenery.bookcase_backfill == Backfill::Above;
    for (x, y) in tiles.tiles() {
        let is_body = body.contains(x, y);
        let above = site.get(x, tiles.y - 1);
        let filling = above.filter(|spot| !spot.claimed && spot.form() != Form::Modelled);
        if let Some(filling) = filling.filter(|_| backfills && !is_body) {
            let reason = site.reason("the ground behind a bookcase");
            site.replace(x, y, filling, reason);
        } else if let Some(spot) = site.get(x, y) {
            let height = if is_body { height } else { 0 };
            site.replace(x, y, Spot { height, ..spot }, reason);
            site.claim(x, y, floor.ground(x, y), reason);
        }
    }
}
