//! Things that share their tiles with furniture or a wall, and that a profile's mask lifts off.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::Serialize;
use vxcook_model::shapes::{Figure, FlatPart, ThinRows};

use super::mask::Mask;
use super::region::is_blocked;
use super::{Kind, TILE, resting_faces};
use crate::classify::{Form, Rect, Spot};
use crate::measure::Site;
use crate::model::{Drawing, Face, Grid, Lighting};

/// The thickness of a thing that states none.
const CARD_DEPTH: u8 = 2;

/// Where a thing goes once it is lifted off.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Setting {
    /// On its feet, on the furniture that it was drawn into.
    Standing,
    /// In front of its wall, as high as it was drawn.
    Mounted,
}

/// A lifted thing, with its origin under the pattern's top-left corner.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(super) struct Slab {
    drawing: Drawing,
    mask: Mask,
    /// The drawn row that lies lowest.
    feet: i32,
    /// From its back to its front.
    depth: Range<i32>,
    thin: Option<ThinRows>,
    flat: Option<FlatPart>,
    on_ground: bool,
}

impl Slab {
    fn new(figure: &Figure, drawing: Drawing, setting: Setting, on_ground: bool) -> Self {
        let (width, height) = (drawing.width(), drawing.height());
        let mask = Mask::from_fn(width, height, |x, y| {
            figure.mask.get((y * width + x) as usize) == Some(&true)
        });
        let depth = i32::from(figure.depth.unwrap_or(CARD_DEPTH).max(1));
        let lowest = mask.rows().next_back().unwrap_or(0);
        let row_front = (lowest / TILE + 1) * TILE;
        let (feet, front) = match (setting, figure.depth) {
            (Setting::Mounted, _) => (height - 1, height + depth),
            // A solid thing grows backwards, so that it never overhangs the aisle.
            (Setting::Standing, Some(_)) => (lowest, row_front),
            (Setting::Standing, None) => (lowest, row_front - (TILE - depth) / 2),
        };
        Self {
            drawing,
            mask,
            feet,
            depth: front - depth..front,
            thin: figure.thin,
            flat: figure.flat,
            on_ground,
        }
    }

    pub fn faces(&self) -> Vec<Face> {
        let mut grid = Grid::new([0..self.mask.width, 0..self.feet + 1, self.depth.clone()]);
        let flat = self.flat.map_or_else(Rect::default, |part| {
            let [[left, right], [top, bottom]] =
                [part.columns, part.rows].map(|ends| ends.map(i32::from));
            Rect::new(left, top, right - left + 1, bottom - top + 1)
        });
        for (x, row) in self.mask.pixels().filter(|&(x, y)| !flat.contains(x, y)) {
            let y = self.feet - row;
            let column = [x..x + 1, y..y + 1, self.depth_of(row)];
            grid.fill(column, self.drawing.paint(x, row));
        }
        self.lay_flat(flat, &mut grid);
        let lighting = Lighting {
            ground_contact: self.on_ground,
            ..Lighting::DRAWN
        };
        resting_faces(&grid, &lighting, |_, _, paint| paint)
    }

    fn depth_of(&self, row: i32) -> Range<i32> {
        match self.thin {
            Some(thin) if row < thin.rows.into() => {
                let depth = i32::from(thin.depth);
                let back = self.depth.start + (self.depth.len() as i32 - depth) / 2;
                back..back + depth
            }
            _ => self.depth.clone(),
        }
    }

    /// Spreads `part` over the whole depth, at the height of its last row.
    fn lay_flat(&self, part: Rect, grid: &mut Grid) {
        let (y, depth) = (self.feet - (part.bottom() - 1), self.depth.len() as i32);
        for (step, z) in (0..).zip(self.depth.clone()) {
            let row = part.y + (2 * step + 1) * part.height / (2 * depth);
            for x in (part.x..part.right()).filter(|&x| self.mask.get(x, row)) {
                grid.set([x, y.max(0), z], self.drawing.paint(x, row));
            }
        }
    }
}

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
            Kind::Figure(Slab::new(figure, site.drawing(tiles), setting, lift == 0)).into_model()
        });
        site.place(model, [x * TILE, lift.into(), y * TILE], tiles);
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
