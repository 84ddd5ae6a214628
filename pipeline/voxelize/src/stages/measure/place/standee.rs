//! Finds the props that stand up, and what each stands on.

use std::collections::BTreeMap;

use vxcook_model::shapes::Class;
use vxcook_spec::{BLOCK_TILES, TILE_PX};

use super::cutout;
use super::floor::Floor;
use super::region::{Pattern, Region, is_blocked};
use crate::geometry::Rect;
use crate::shapes::{ModelRef, Scenery, Standee};
use crate::stages::classify::{Form, Spot};
use crate::stages::measure::site::{Reason, Site};

/// The classes that stand up, and how thick each is. Touching tiles of two classes are two props.
const DEPTHS: [(Class, i32); 8] = [
    (Class::Billboard, 10),
    (Class::Console, 10),
    (Class::Stool, 10),
    (Class::Prop, 5),
    (Class::Signpost, 2),
    (Class::Bike, 2),
    (Class::Cutout, 1),
    (Class::Post, 6),
];

/// How many tiles to either side to look for the bare top of the furniture under a prop.
const TABLETOP_SEARCH: i32 = 3;

/// A cut-out that is thinner than this is mostly outline from above, as it should be.
const MIN_SOLID_DEPTH: i32 = 5;

pub(super) fn place(site: &mut Site) {
    for (class, depth) in DEPTHS {
        let mut pass = Pass {
            depth,
            models: BTreeMap::new(),
        };
        if class == Class::Prop && !site.tileset.cuttable_blocks.is_empty() {
            for region in Region::by_cell(site, class) {
                if is_removable(site, &region) {
                    pass.place_removable(site, &region);
                }
            }
        }
        // A fence's art touches from cell to cell, and would stand up as one tall drawing.
        let regions = match class {
            Class::Post => Region::by_cell(site, class),
            _ => Region::touching(site, class),
        };
        for region in regions {
            pass.place(site, &region);
        }
    }
}

/// The placing of one class.
struct Pass {
    depth: i32,
    models: BTreeMap<(Pattern, bool), Option<ModelRef>>,
}

impl Pass {
    fn place(&mut self, site: &mut Site, region: &Region) {
        let support = Support::under(site, region);
        let Some(model) = self.model(site, region, support.is_none()) else {
            return;
        };
        let Rect { x, y, .. } = region.bounds;
        let floor = Floor::around(site, region.bounds);
        let (lift, rows) = support.map_or((floor.level(), 0), |it| {
            (it.spot.height.into(), it.rows_south)
        });
        site.place(
            &model,
            [x * TILE_PX, lift, (y + rows) * TILE_PX],
            region.bounds,
        );
        match support {
            Some(support) if support.is_furniture() => {
                let reason = site.reason("a cut-out that stands on furniture");
                support.extend_under(site, region, reason);
            }
            _ => claim(site, region, floor, "a standing cut-out"),
        }
    }

    fn place_removable(&mut self, site: &mut Site, region: &Region) {
        if let Some(model) = self.model(site, region, true) {
            let Rect { x, y, .. } = region.bounds;
            let floor = Floor::around(site, region.bounds);
            site.place_stamp(
                &model,
                [x * TILE_PX, floor.level(), y * TILE_PX],
                [x / 2, y / 2],
            );
            claim(site, region, floor, "a removable cut-out");
        }
    }

    fn model(&mut self, site: &mut Site, region: &Region, on_ground: bool) -> Option<ModelRef> {
        let known = self.models.entry((region.pattern(site), on_ground));
        let model = known.or_insert_with_key(|(pattern, _)| {
            let (drawing, mask) = cutout::cut(site, region, pattern)?;
            let standee = Standee {
                drawing,
                mask,
                depth: self.depth,
                single: matches!(region.class, Class::Cutout | Class::Console),
                // A post's dark top sets it off from the next in its row.
                solid: self.depth >= MIN_SOLID_DEPTH && region.class != Class::Post,
                on_ground,
            };
            Some(Scenery::Standee(standee).into_model())
        });
        model.clone()
    }
}

fn claim(site: &mut Site, region: &Region, floor: Floor, reason: &str) {
    let reason = site.reason(reason);
    for &(x, y) in &region.tiles {
        floor.lay(site, x, y, reason);
    }
}

/// Whether the prop tiles of a cell are a bush to cut. The same block may hold a statue on its
/// plinth, or one half of a tall plant.
fn is_removable(site: &Site, cell: &Region) -> bool {
    let is_own = |tile| (cell.tiles.iter()).any(|&(x, y)| site.tile(x, y) == tile);
    let is_other_half = |x, y| site.is_free(x, y, Class::Prop) && !is_own(site.tile(x, y));
    let goes_on = |&(x, y): &(i32, i32)| is_other_half(x, y - 1) || is_other_half(x, y + 1);
    is_cuttable(site, cell.bounds)
        && !cell.tiles.iter().any(goes_on)
        && Support::under(site, cell).is_none()
}

fn is_cuttable(site: &Site, Rect { x, y, .. }: Rect) -> bool {
    let blocks = Rect::new(0, 0, site.map.width.into(), site.map.height.into());
    let index = blocks.index(x.div_euclid(BLOCK_TILES), y.div_euclid(BLOCK_TILES));
    let block = index.and_then(|index| site.map.blocks.get(index));
    block.is_some_and(|block| site.tileset.cuttable_blocks.contains(block))
}

/// The pinned box that a prop is drawn just above, and so stands on.
#[derive(Clone, Copy)]
struct Support {
    spot: Spot,
    /// How far its top lies from the row that the prop's feet are drawn in.
    rows_south: i32,
}

impl Support {
    fn under(site: &Site, region: &Region) -> Option<Self> {
        let (x, feet) = (region.bounds.x, region.bounds.bottom() - 1);
        if region.class == Class::Post || !is_blocked(site, x, feet) {
            return None;
        }
        // A bookcase's body stands in front of the rows that its drawing leaves empty.
        let is_vacated = |spot: &Spot| spot.class == Class::Bookcase && spot.height == 0;
        let (rows_south, spot) = (1..)
            .map_while(|rows| Some((rows, site.get(x, feet + rows)?)))
            .find(|(_, spot)| !is_vacated(spot))?;
        let is_box = spot.form() == Form::Upright || spot.class == Class::Bookcase;
        (is_box && spot.is_pinned() && spot.height > 0).then_some(Self { spot, rows_south })
    }

    /// A prop hides the back of its furniture, but a statue has only floor behind its plinth.
    fn is_furniture(self) -> bool {
        use Class::{Bookcase, Cliff, Wall};
        !matches!(self.spot.class, Wall | Cliff | Bookcase)
    }

    /// Turns the prop's tiles into more of the furniture, with the art of the same row if it can.
    fn extend_under(self, site: &mut Site, region: &Region, reason: Reason) {
        let bare = |x, y| {
            let spot = site.get(x, y)?;
            (spot.is_pinned() && spot.class == self.spot.class).then_some(spot.tile)
        };
        let art = |&(x, y): &(i32, i32)| {
            let mut beside = (1..=TABLETOP_SEARCH).flat_map(|away| [x - away, x + away]);
            let tile = beside.find_map(|x| bare(x, y));
            tile.or_else(|| bare(x, region.bounds.bottom()))
                .unwrap_or(self.spot.tile)
        };
        let tiles: Vec<u8> = region.tiles.iter().map(art).collect();
        for (&(x, y), tile) in region.tiles.iter().zip(tiles) {
            site.replace(x, y, Spot { tile, ..self.spot }, reason);
        }
    }
}
