//! Bookcases: drawings that are tall rather than deep, folded up onto one cell of floor.

use std::collections::BTreeMap;

use serde::Serialize;
use vxcook_model::shapes::{Backfill, Class};

use super::mask::{EDGES, Mask, Pixel};
use super::{Floor, Kind, TILE, resting_faces};
use crate::classify::{Form, Rect, Spot};
use crate::measure::Site;
use crate::model::{BLACK, Drawing, Face, Facing, Grid, Lighting, Paint};

const LIGHTING: Lighting = Lighting {
    shades: [0.85, 0.5, 1.0, 0.68, 0.8, 0.8],
    ground_contact: true,
};

/// A longer column of tiles shows several bookcases, one behind another.
const MAX_ROWS: i32 = 4;
/// The rows of tiles that a body stands on.
const BODY_ROWS: i32 = 2;
/// A longer run is built in pieces, which bounds the size of a model.
const MAX_COLUMNS: i32 = 32;
/// A framed area that is wider or taller than this is part of the front, and not a pane.
const MAX_PANE_PX: i32 = 24;

/// Bookcases side by side, with the origin at the north-west corner of their body.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(super) struct Bookcase {
    drawing: Drawing,
    depth: i32,
    relief: bool,
}

impl Bookcase {
    pub fn faces(&self) -> Vec<Face> {
        let (width, height) = (self.drawing.width(), self.drawing.height());
        let mut grid = Grid::new([0..width, 0..height, 0..self.depth]);
        for (x, y) in Rect::new(0, 0, width, height).tiles() {
            let up = height - 1 - y;
            let column = [x..x + 1, up..up + 1, 0..self.depth];
            grid.fill(column, self.drawing.paint(x, y));
        }
        for (x, y) in self.panes() {
            grid.set([x, height - 1 - y, self.depth - 1], Paint::AIR);
        }
        // The ends and the top are not drawn, so they are made from the nearest tile.
        let plainest = self.plainest_row();
        resting_faces(&grid, &LIGHTING, |[x, y, z], facing, paint| {
            let (along, row) = (z % TILE, height - 1 - y);
            match facing {
                Facing::Up if row == 0 => {
                    let from_front = z - (self.depth - TILE);
                    self.drawing.paint(x, z.min(plainest).max(from_front))
                }
                Facing::West if x == 0 => self.drawing.paint(along, row),
                Facing::East if x == width - 1 => self.drawing.paint(x - along, row),
                _ => paint,
            }
        })
    }

    /// The row of the top tiles to repeat, so that they make one deep lid and not two.
    fn plainest_row(&self) -> i32 {
        let shade = |x, y| self.drawing.shade(x, y);
        let columns = || 0..self.drawing.width();
        let roughness = |&y: &i32| {
            let unlike =
                (0..TILE).filter(|&other| columns().any(|x| shade(x, y) != shade(x, other)));
            let marks =
                columns().filter(|&x| shade(x, y) == BLACK || shade(x, y) != shade(x + 1, y));
            let is_outline = columns().all(|x| shade(x, y) == BLACK);
            (is_outline, unlike.count(), marks.count())
        };
        // Of equal rows the middle one wins, since those near the edges are trim.
        let rows = [4, 3, 5, 2, 6, 1, 7, 0].into_iter();
        rows.min_by_key(roughness).unwrap_or(0)
    }

    /// The pixels that sink: small areas that a black frame closes in.
    fn panes(&self) -> Vec<Pixel> {
        if !self.relief {
            return Vec::new();
        }
        let (width, height) = (self.drawing.width(), self.drawing.height());
        let light = Mask::from_fn(width, height, |x, y| self.drawing.shade(x, y) != BLACK);
        let is_small = |part: &Vec<Pixel>| {
            let extent = |axis: fn(&Pixel) -> i32| {
                let places = part.iter().map(axis);
                places.clone().max().unwrap_or(0) - places.min().unwrap_or(0)
            };
            extent(|pixel| pixel.0).max(extent(|pixel| pixel.1)) < MAX_PANE_PX
        };
        let framed = light.enclosed().parts(&EDGES);
        framed.into_iter().filter(is_small).flatten().collect()
    }
}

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
            depth: rows * TILE,
            relief: site.shapes.scenery.bookcase_relief,
        };
        let model = (models.entry(bookcase))
            .or_insert_with_key(|bookcase| Kind::Bookcase(bookcase.clone()).into_model());
        site.place(model, [body.x * TILE, 0, body.y * TILE], body);
        claim(site, bank.tiles, body, (drawn.height * TILE) as i16);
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
