//! Finds round scenery, and the floor that it stands on.

use std::collections::BTreeMap;

use vxcook_model::shapes::Class;
use vxcook_model::{Ring, Tileset};
use vxcook_spec::TILE_PX;

use super::floor::Floor;
use super::region::free_cells;
use crate::geometry::{DARK, Drawing, Mask, Rect};
use crate::shapes::round::{Round, Style, outline};
use crate::shapes::{ModelRef, Scenery};
use crate::stages::classify::{Spot, class_height};
use crate::stages::measure::site::{Ground, Site};

/// How many tiles into the ring scenery is carved. The rest is backdrop, and stays as boxes.
const CARVED_RING: i32 = 4;

/// How many tiles away a room's floor still counts as around a hull.
const FLOOR_SEARCH: i32 = 2;

/// Each class, with the columns and rows of tiles in its drawing. The canopy comes first because
/// only its top-left cell need have its class.
const DRAWINGS: [(Class, i32, i32); 5] = [
    (Class::Canopy, 4, 4),
    (Class::Planter, 2, 4),
    (Class::Cylinder, 2, 2),
    (Class::Stump, 2, 2),
    (Class::Can, 2, 2),
];

pub(super) fn place(site: &mut Site) {
    let mut pass = Pass::new(site);
    for (class, columns, rows) in DRAWINGS {
        pass.known.clear();
        for (x, y) in free_cells(site, class) {
            let tiles = Rect::new(x, y, columns, rows);
            if is_whole(site, class, tiles) {
                pass.place(site, class, tiles);
            }
        }
    }
}

/// Whether every cell of the drawing is there. Part of one is left as boxes.
fn is_whole(site: &Site, class: Class, tiles: Rect) -> bool {
    let fits = |x, y| {
        site.is_free(x, y, class) || class == Class::Canopy && site.is_free(x, y, Class::Cylinder)
    };
    let mut cells = tiles.tiles().filter(|(x, y)| (x | y) & 1 == 0);
    cells.all(|(x, y)| fits(x, y))
}

struct Pass {
    /// The tiles of a [`Ring::TreeWall`]. They fill hundreds of cells of every map, in the ring
    /// and as hedges, so cells that are drawn with them alone stay as boxes.
    wall: [bool; Tileset::MAX_TILES],
    /// The map's plain floors, found when the first hull needs them.
    floors: Option<Vec<u8>>,
    /// By tile ids, the current class's models and the floors that suit each, the best first.
    known: BTreeMap<u128, Option<(ModelRef, Vec<u8>)>>,
}

impl Pass {
    fn new(site: &Site) -> Self {
        let mut wall = [false; Tileset::MAX_TILES];
        if let Ring::TreeWall(block) = site.tileset.ring {
            let block = site.tileset.blocks.get(usize::from(block));
            for &tile in block.into_iter().flatten() {
                wall[usize::from(tile)] = true;
            }
        }
        Self {
            wall,
            floors: None,
            known: BTreeMap::new(),
        }
    }

    fn place(&mut self, site: &mut Site, class: Class, tiles: Rect) {
        let is_near = site.body.grown(CARVED_RING).contains(tiles.x, tiles.y);
        if class == Class::Canopy {
            unite(site, tiles, if is_near { class } else { Class::Cylinder });
        }
        if site.tree_boxes || !is_near {
            return;
        }
        let ids = || tiles.tiles().map(|(x, y)| site.tile(x, y).unwrap_or(0));
        if class == Class::Cylinder && ids().all(|id| self.wall[usize::from(id)]) {
            return;
        }
        let key = ids().fold(0, |key, id| key << 8 | u128::from(id));
        let Some((model, floors)) = self.known.entry(key).or_insert_with(|| {
            let floors = self.floors.get_or_insert_with(|| site.ground_tiles());
            design(site, class, tiles, floors)
        }) else {
            return;
        };
        // A drawing that is taller than it is wide stands where its foot is drawn.
        let plot = Rect::new(
            tiles.x,
            tiles.bottom() - tiles.width,
            tiles.width,
            tiles.width,
        );
        site.place(model, [plot.x * TILE_PX, 0, plot.y * TILE_PX], plot);
        let (floor, reason) = (floor(site, tiles, floors), site.reason("a round hull"));
        for (x, y) in tiles.tiles() {
            if plot.contains(x, y) {
                site.claim_round(x, y, floor.ground(x, y), reason);
            } else {
                floor.lay(site, x, y, reason);
            }
        }
    }
}

/// Gives all of a canopy's round tiles one class, so that as a box it has a level top.
fn unite(site: &mut Site, tiles: Rect, class: Class) {
    let height = class_height(class, site.shapes);
    let reason = site.reason("part of a canopy");
    for (x, y) in tiles.tiles() {
        if let Some(spot) = site.get(x, y).filter(|spot| spot.height > 0) {
            let united = Spot {
                class,
                height,
                ..spot
            };
            site.replace(x, y, united, reason);
        }
    }
}

/// The model for a drawing and the floors that suit it, unless the drawing is blank.
fn design(site: &Site, class: Class, tiles: Rect, floors: &[u8]) -> Option<(ModelRef, Vec<u8>)> {
    let scenery = &site.shapes.scenery;
    let style = match class {
        Class::Stump => Style::Stump {
            cap: scenery.stump_cap,
        },
        Class::Can => Style::Can(scenery.can),
        Class::Planter => Style::Planter,
        Class::Canopy if site.mends => Style::Tree,
        _ => Style::Ball,
    };
    let drawing = site.drawing(tiles);
    let outline = outline::of(&drawing);
    if outline.is_empty() {
        return None;
    }
    let floors = matching_floors(site, &drawing, &outline, floors);
    Some((
        Scenery::Round(Round { drawing, style }).into_model(),
        floors,
    ))
}

/// The floors, by how like they are to the light pixels around the outline. Dark ones are a shadow.
///
/// Neighbours cannot decide, since a tree in a wood has only trees around it.
fn matching_floors(site: &Site, drawing: &Drawing, outline: &Mask, floors: &[u8]) -> Vec<u8> {
    let background: Vec<_> = (Rect::new(0, 0, outline.width, outline.height).tiles())
        .filter(|&(x, y)| !outline.get(x, y) && drawing.shade(x, y) < DARK)
        .map(|(x, y)| {
            (
                (x % TILE_PX) as usize,
                (y % TILE_PX) as usize,
                drawing.shade(x, y),
            )
        })
        .collect();
    let distance = |&floor: &u8| -> u32 {
        let art = site.tileset.tile(floor);
        let errors = (background.iter()).map(|&(x, y, shade)| art[y][x].abs_diff(shade));
        errors.map(|error| u32::from(error).pow(2)).sum()
    };
    let mut floors = floors.to_vec();
    floors.retain(|_| !background.is_empty());
    floors.sort_by_cached_key(distance);
    floors
}

/// The best of `floors` for the hull drawn in `tiles`. A room's floors may differ only in colour,
/// which the shades do not tell, so there it has to be one that lies nearby.
fn floor(site: &Site, tiles: Rect, floors: &[u8]) -> Floor {
    let nearby = || tiles.grown(FLOOR_SEARCH).tiles();
    let lies_near = |&&floor: &&u8| nearby().any(|(x, y)| site.tile(x, y) == Some(floor));
    // A drawing with a whole tile of floor in it has said what it stands on.
    let is_shown = |&&floor: &&u8| {
        site.mends
            && site.tileset.walkable.contains(&floor)
            && tiles.tiles().any(|(x, y)| site.tile(x, y) == Some(floor))
    };
    let best = floors
        .iter()
        .find(is_shown)
        .or_else(|| match site.is_outdoor() {
            true => floors.first(),
            false => floors.iter().find(lies_near),
        });
    best.map_or(Floor::Land([Ground::Commonest; 4]), |&tile| {
        Floor::of(site, tiles, tile)
    })
}
