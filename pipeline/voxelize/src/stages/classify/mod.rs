//! Stage 1: gives every tile of a map, and of the ring around it, a class and a height.
//!
//! The first rule that applies decides: a pin on the position, the map's pin on the tile, a
//! conditional pin, the profile's pin, the tileset's grass and flower, all-black art, a cell of
//! water, a walkable cell, and last the tile's own meaning, which falls back to a wall.

mod class;
mod painted;
mod ring;
#[cfg(test)]
mod tests;

use vxcook_model::shapes::{Class, ConditionalPin, Shapes, Side};
use vxcook_model::{Block, Map, TILE_SIDE, Tileset};
use vxcook_spec::BLOCK_TILES;

use crate::geometry::BLACK;
pub use crate::geometry::Rect;

pub(crate) use class::{Form, class_height};
pub use painted::{Parted, classify_painting};
#[doc(hidden)]
pub use ring::RingBlocks;

/// Classifies a map's body and its ring.
pub fn classify(map: &Map, tileset: &Tileset, shapes: &Shapes) -> Classified {
    classify_within(RingBlocks::of(map, tileset, false), map, tileset, shapes)
}

/// The same, within this ring.
#[doc(hidden)]
pub fn classify_within(
    ring: Option<RingBlocks>,
    map: &Map,
    tileset: &Tileset,
    shapes: &Shapes,
) -> Classified {
    let [width, height] = map.size_in_tiles();
    let body = Rect::new(0, 0, width, height);
    let (ring_block, ring_depth) = ring.map_or((0, 0), |it| (it.block, it.depth));
    let area = body.grown(BLOCK_TILES * ring_depth);
    let rules = Rules::new(map, tileset, shapes);
    let mut spots = Vec::with_capacity(area.width as usize * area.height as usize);
    for y in area.y..area.bottom() {
        for left in (area.x..area.right()).step_by(BLOCK_TILES as usize) {
            let block = match body.contains(left, y) {
                true => block_at(map, tileset, left, y),
                false => &tileset.blocks[usize::from(ring_block)],
            };
            spots.extend((left..left + BLOCK_TILES).map(|x| rules.spot(block, x, y)));
        }
    }
    for (&[x, y], &class) in &map.pins.places {
        if let Some(index) = area.index(x, y) {
            spots[index] = Spot::new(spots[index].tile, class, Rule::PlacePin, shapes);
        }
    }
    Classified { body, area, spots }
}

/// The height of a tile's class, by its id alone.
pub(crate) fn tile_height(tile: u8, tileset: &Tileset, shapes: &Shapes) -> i16 {
    class_height(tile_rule(tile, tileset, shapes).0, shapes)
}

/// By tile id, how high a character stands on a cell whose bottom-left tile it is.
pub fn ground_heights(tileset: &Tileset, shapes: &Shapes) -> Vec<i16> {
    let height = |tile| match tile_rule(tile, tileset, shapes) {
        // A flight of stairs is a warp, and is stepped onto at floor level.
        (Class::StairE | Class::StairW | Class::StairDownE | Class::StairDownW, _) => 0,
        (class, _) => class_height(class, shapes).max(0),
    };
    let ids = (0..=u8::MAX).take(tileset.tiles.len());
    ids.map(height).collect()
}

/// The tiles of a map and its ring, classified.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Classified {
    pub(crate) body: Rect,
    /// The body and the ring.
    pub(crate) area: Rect,
    /// The area's tiles in reading order.
    pub(crate) spots: Vec<Spot>,
}

impl Classified {
    /// The tiles that touch another map and lie below the ground, such as water, with their heights.
    /// They, `own` and `other` all count from the other map's corner.
    pub fn sunken_along(&self, own: Rect, other: Rect) -> Vec<([i32; 2], i16)> {
        let seam = own.intersection(other.grown(1));
        let sunken = seam.tiles().filter_map(|(x, y)| {
            let height = self.spots[self.area.index(x - own.x, y - own.y)?].height;
            (height < 0).then_some(([x, y], height))
        });
        sunken.collect()
    }
}

/// One tile in its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Spot {
    pub tile: u8,
    pub class: Class,
    /// The class's height, or what a model on the tile offers to things that stand on it.
    pub height: i16,
    pub rule: Rule,
    /// Whether a model stands here instead of the class's box.
    pub claimed: bool,
}

impl Spot {
    pub fn new(tile: u8, class: Class, rule: Rule, shapes: &Shapes) -> Self {
        Self {
            tile,
            class,
            height: class_height(class, shapes),
            rule,
            claimed: false,
        }
    }

    /// Whether the class was stated rather than inferred.
    #[inline]
    pub fn is_pinned(self) -> bool {
        self.rule <= Rule::TilesetPin
    }

    /// Whether it is of `class` and no model has claimed it.
    #[inline]
    pub fn is_free(self, class: Class) -> bool {
        self.class == class && !self.claimed
    }

    #[inline]
    pub fn form(self) -> Form {
        Form::of(self.class)
    }
}

/// Why a tile has its class. Pins come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rule {
    /// No template may cover such a tile.
    PlacePin,
    MapPin,
    ConditionalPin,
    ProfilePin,
    /// A template's model stands on it.
    Template,
    /// The tileset names it as its grass or its flower.
    TilesetPin,
    BlackArt,
    WaterCell,
    WalkableCell,
    WaterTile,
    WalkableTile,
    Fallback,
    DoorFold,
    BeyondSheet,
}

impl Rule {
    /// Whether the map itself, rather than its tileset, asks for the class.
    pub fn is_the_maps_own(self) -> bool {
        matches!(self, Self::PlacePin | Self::MapPin)
    }

    /// What `explain` says of it.
    pub fn describe(self) -> &'static str {
        match self {
            Self::PlacePin => "the map pins this position",
            Self::MapPin => "the map pins this tile",
            Self::ConditionalPin => "the profile pins this tile, given the one above or below it",
            Self::ProfilePin => "the profile pins this tile",
            Self::Template => "it is part of a template",
            Self::TilesetPin => "the tileset names it as its grass or its flower",
            Self::BlackArt => "its art is all black",
            Self::WaterCell => "its cell is water",
            Self::WalkableCell => "its cell can be walked on",
            Self::WaterTile => "the tileset lists it as water",
            Self::WalkableTile => "the tileset lists it as walkable",
            Self::Fallback => "it has no pin and cannot be walked on",
            Self::DoorFold => "it is a door, folded into the wall above",
            Self::BeyondSheet => "it lies beyond the tileset's sheet",
        }
    }
}

/// The rules that do not depend on position, resolved for every tile id.
struct Rules<'a> {
    map: &'a Map,
    tileset: &'a Tileset,
    shapes: &'a Shapes,
    by_tile: [Spot; Tileset::MAX_TILES],
    conditions: [&'a [ConditionalPin]; Tileset::MAX_TILES],
    /// What a cell makes of its unpinned tiles, by its bottom-left tile.
    by_cell: [Option<Spot>; Tileset::MAX_TILES],
}

impl<'a> Rules<'a> {
    fn new(map: &'a Map, tileset: &'a Tileset, shapes: &'a Shapes) -> Self {
        let by_tile = std::array::from_fn(|id| {
            let tile = id as u8;
            let is_black = || tileset.tile(tile) == &[[BLACK; TILE_SIDE]; TILE_SIDE];
            let (class, rule) = match (map.pins.tiles.get(&tile), tile_rule(tile, tileset, shapes))
            {
                _ if id >= tileset.tiles.len() => (Class::Void, Rule::BeyondSheet),
                (Some(&class), _) => (class, Rule::MapPin),
                (None, (_, rule)) if rule > Rule::TilesetPin && is_black() => {
                    (Class::Void, Rule::BlackArt)
                }
                (None, found) => found,
            };
            Spot::new(tile, class, rule, shapes)
        });
        let mut conditions = [&[][..]; Tileset::MAX_TILES];
        for (&tile, pins) in &shapes.conditional_pins {
            let rule = by_tile[usize::from(tile)].rule;
            if !matches!(rule, Rule::MapPin | Rule::BeyondSheet) {
                conditions[usize::from(tile)] = pins;
            }
        }
        let mut by_cell = [None; Tileset::MAX_TILES];
        for &tile in &tileset.walkable {
            let ground = Spot::new(tile, Class::Ground, Rule::WalkableCell, shapes);
            by_cell[usize::from(tile)] = Some(ground);
        }
        for &tile in tileset.water.iter().chain(&tileset.shore) {
            by_cell[usize::from(tile)] =
                Some(Spot::new(tile, Class::Water, Rule::WaterCell, shapes));
        }
        Self {
            map,
            tileset,
            shapes,
            by_tile,
            conditions,
            by_cell,
        }
    }

    #[inline]
    fn spot(&self, block: &Block, x: i32, y: i32) -> Spot {
        let tile = tile_of(block, x, y);
        for pin in self.conditions[usize::from(tile)] {
            let y = if pin.side == Side::Above {
                y - 1
            } else {
                y + 1
            };
            let neighbour = tile_of(block_at(self.map, self.tileset, x, y), x, y);
            if pin.tiles.contains(&neighbour) {
                return Spot::new(tile, pin.class, Rule::ConditionalPin, self.shapes);
            }
        }
        let own = self.by_tile[usize::from(tile)];
        match (
            own.rule,
            self.by_cell[usize::from(tile_of(block, x & !1, y | 1))],
        ) {
            (Rule::WaterTile | Rule::WalkableTile | Rule::Fallback, Some(cell)) => {
                Spot { tile, ..cell }
            }
            _ => own,
        }
    }
}

/// A tile's class by its id alone.
fn tile_rule(tile: u8, tileset: &Tileset, shapes: &Shapes) -> (Class, Rule) {
    if let Some(&class) = shapes.pins.get(&tile) {
        (class, Rule::ProfilePin)
    } else if tileset.grass == Some(tile) {
        (Class::Grass, Rule::TilesetPin)
    } else if tileset.flower == Some(tile) {
        (Class::Flower, Rule::TilesetPin)
    } else if tileset.water.contains(&tile) || tileset.shore.contains(&tile) {
        (Class::Water, Rule::WaterTile)
    } else if tileset.walkable.contains(&tile) {
        (Class::Ground, Rule::WalkableTile)
    } else {
        (Class::Wall, Rule::Fallback)
    }
}

/// The block that holds a tile, which is the border block beyond the map's edge.
#[inline]
fn block_at<'a>(map: &Map, tileset: &'a Tileset, x: i32, y: i32) -> &'a Block {
    let blocks = Rect::new(0, 0, map.width.into(), map.height.into());
    let index = blocks.index(x.div_euclid(BLOCK_TILES), y.div_euclid(BLOCK_TILES));
    let id = index.and_then(|index| map.blocks.get(index));
    let id = id.copied().unwrap_or(map.border_block);
    tileset.blocks.get(usize::from(id)).unwrap_or(&[0; 16])
}

#[inline]
fn tile_of(block: &Block, x: i32, y: i32) -> u8 {
    block[(y.rem_euclid(BLOCK_TILES) * BLOCK_TILES + x.rem_euclid(BLOCK_TILES)) as usize]
}
