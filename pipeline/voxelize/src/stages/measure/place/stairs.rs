//! Finds the cells that are flights of stairs.

use std::collections::BTreeMap;

use vxcook_model::shapes::Class;
use vxcook_spec::TILE_PX;

use super::region::free_cells;
use crate::geometry::{Facing, Rect};
use crate::shapes::Scenery;
use crate::shapes::stairs::{STEP, Stairs};
use crate::stages::classify::class_height;
use crate::stages::measure::site::{Ground, Site};

/// Each class, the side that its flight leads to, and whether it leads down.
const FLIGHTS: [(Class, Facing, bool); 4] = [
    (Class::StairE, Facing::East, false),
    (Class::StairW, Facing::West, false),
    (Class::StairDownE, Facing::East, true),
    (Class::StairDownW, Facing::West, true),
];

/// The tallest that a profile can make a flight.
const MAX_HEIGHT: i16 = 128;

pub(super) fn place(site: &mut Site) {
    for (class, towards, down) in FLIGHTS {
        let height = class_height(class, site.shapes).saturating_abs();
        let (ground, reason) = match down {
            true => (Ground::Open, "a stairwell"),
            false => (Ground::Commonest, "a flight of stairs"),
        };
        let mut models = BTreeMap::new();
        for (x, y) in free_cells(site, class) {
            let cell = Rect::new(x, y, 2, 2);
            let model = (models.entry(site.drawing(cell))).or_insert_with_key(|drawing| {
                let stairs = Stairs {
                    drawing: drawing.clone(),
                    towards,
                    down,
                    height: height.clamp(STEP as i16, MAX_HEIGHT).into(),
                };
                Scenery::Stairs(stairs).into_model()
            });
            site.place(model, [x * TILE_PX, 0, y * TILE_PX], cell);
            let reason = site.reason(reason);
            for (x, y) in cell.tiles() {
                site.claim(x, y, ground, reason);
            }
        }
    }
}
