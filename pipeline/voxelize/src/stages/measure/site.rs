//! The map as the placers see it and change it.

use vxcook_model::shapes::{Class, Shapes};
use vxcook_model::{Diagnostic, Map, Place, Tileset};
use vxcook_spec::TILE_PX;

use super::plan::Scope;
use crate::geometry::{Drawing, Rect};
use crate::shapes::ModelRef;
use crate::stages::classify::{Classified, Form, Rule, Spot};

/// What a map's geometry depends on besides the map, its tileset and their profile.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Surroundings {
    /// The cooked maps that it connects to, in its own tiles. The ring opens towards them.
    pub neighbours: Vec<Rect>,
    /// Their tiles at the seams that lie below the ground, each with its height.
    pub sunken: Vec<([i32; 2], i16)>,
    /// Whether round scenery stays as boxes.
    pub tree_boxes: bool,
    /// Further models, each with the place of its origin in pixels. A generated prop's height
    /// counts from the top of the tile under it.
    pub extras: Vec<(ModelRef, [i16; 3])>,
}

/// A map and its ring, while the placers claim its tiles and stand models on them.
///
/// Coordinates are tiles, and negative in the ring. Changes outside [`Site::area`] are ignored.
pub(crate) struct Site<'a> {
    pub map: &'a Map,
    pub tileset: &'a Tileset,
    /// The same as its page shows it, which differs if it is in full colour.
    pub shown: &'a Tileset,
    pub shapes: &'a Shapes,
    /// Whether round scenery stays as boxes, and so is not to be claimed.
    pub tree_boxes: bool,
    /// Whether the mending placers run.
    pub mends: bool,
    /// The map proper.
    pub body: Rect,
    /// The body and the ring.
    pub area: Rect,
    pub(super) spots: Vec<Spot>,
    /// In step with `spots`.
    pub(super) marks: Vec<Mark>,
    pub(super) reasons: Vec<String>,
    pub(super) placements: Vec<Placement>,
    pub(super) diagnostics: Vec<Diagnostic>,
    /// A bit for each class that occurs.
    classes: u64,
}

/// What lies under a claimed tile.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Ground {
    /// This tile, flat.
    Tile(u8),
    /// The ground tile that the map uses most.
    #[default]
    Commonest,
    /// Nothing: the model brings its own floor, as a stairwell does.
    Open,
}

/// A sentence that `explain` gives for a tile. The default says nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Reason(pub(super) u16);

/// What the placers have recorded about a tile.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Mark {
    pub ground: Ground,
    pub reason: Reason,
    /// Whether the tile stands as a box at the lowest level of detail.
    pub round: bool,
}

/// A model in its place.
pub(super) struct Placement {
    pub model: ModelRef,
    pub at: [i16; 3],
    pub footprint: Rect,
    /// Unless its footprint decides that.
    pub scope: Option<Scope>,
}

impl<'a> Site<'a> {
    pub fn new(
        map: &'a Map,
        tileset: &'a Tileset,
        shapes: &'a Shapes,
        classified: &Classified,
    ) -> Self {
        let spots = classified.spots.clone();
        Self {
            map,
            tileset,
            shown: tileset,
            shapes,
            tree_boxes: false,
            mends: false,
            body: classified.body,
            area: classified.area,
            marks: vec![Mark::default(); spots.len()],
            classes: spots.iter().fold(0, |all, spot| all | bit(spot.class)),
            spots,
            reasons: vec![String::new()],
            placements: Vec::new(),
            diagnostics: Vec::new(),
        }
    }

    /// Whether the map lies under the sky.
    pub fn is_outdoor(&self) -> bool {
        self.map.outdoor.unwrap_or(self.tileset.outdoor)
    }

    #[inline]
    pub fn get(&self, x: i32, y: i32) -> Option<Spot> {
        self.area.index(x, y).map(|index| self.spots[index])
    }

    #[inline]
    pub fn tile(&self, x: i32, y: i32) -> Option<u8> {
        self.get(x, y).map(|spot| spot.tile)
    }

    /// Whether a tile is of `class` and unclaimed.
    #[inline]
    pub fn is_free(&self, x: i32, y: i32, class: Class) -> bool {
        self.get(x, y).is_some_and(|spot| spot.is_free(class))
    }

    /// A row of the area, from column `area.x`.
    pub fn row(&self, y: i32) -> &[Spot] {
        let start = self.area.index(self.area.x, y);
        start.map_or(&[], |at| &self.spots[at..][..self.area.width as usize])
    }

    /// Whether any tile is of a class, or was.
    pub fn has(&self, class: Class) -> bool {
        self.classes & bit(class) != 0
    }

    /// The unclaimed tiles of a class, in reading order. It is instant if the map never had any.
    pub fn free_tiles(&self, class: Class) -> Vec<(i32, i32)> {
        self.free_tiles_in(self.area, class)
    }

    /// The same, within a part of the area.
    pub fn free_tiles_in(&self, part: Rect, class: Class) -> Vec<(i32, i32)> {
        let mut found = Vec::new();
        if self.has(class) {
            for y in part.y..part.bottom() {
                let row =
                    (part.x..part.right()).zip(&self.row(y)[(part.x - self.area.x) as usize..]);
                found.extend(row.filter_map(|(x, spot)| spot.is_free(class).then_some((x, y))));
            }
        }
        found
    }

    /// The art of a rectangle, for a recipe. Beyond the area it shows tile 0.
    pub fn drawing(&self, rect: Rect) -> Drawing {
        let tiles = rect.tiles().map(|(x, y)| self.tile(x, y).unwrap_or(0));
        Drawing::new(self.tileset, rect.width as usize, tiles)
    }

    /// The tiles that serve as unclaimed plain ground, in order of first appearance.
    pub fn ground_tiles(&self) -> Vec<u8> {
        let mut seen = [false; Tileset::MAX_TILES];
        let ground = self.spots.iter().filter(|spot| spot.is_free(Class::Ground));
        ground
            .map(|spot| spot.tile)
            .filter(|&tile| !std::mem::replace(&mut seen[usize::from(tile)], true))
            .collect()
    }

    /// The floor that most of `voters` show. Of equals, the first to reach its count wins.
    pub fn vote_ground(&self, voters: impl IntoIterator<Item = (i32, i32)>) -> Ground {
        let floors = voters.into_iter().filter_map(|(x, y)| self.get(x, y));
        let floors = floors
            .filter(|spot| spot.form() == Form::Flat && spot.class != Class::Void && !spot.claimed);
        commonest(floors.map(|spot| spot.tile)).map_or(Ground::Commonest, Ground::Tile)
    }

    /// Registers what `explain` says of the tiles that get this reason, such as
    /// "the building template `inn`". Ask once for each kind of thing, not for each tile.
    pub fn reason(&mut self, text: &str) -> Reason {
        let known = self.reasons.iter().position(|known| known == text);
        let index = known.unwrap_or_else(|| {
            self.reasons.push(text.to_owned());
            self.reasons.len() - 1
        });
        Reason(u16::try_from(index).unwrap_or(0))
    }

    /// Takes a tile for a model: it gets no box, only `ground` at a height of 0.
    /// It keeps its class and height.
    pub fn claim(&mut self, x: i32, y: i32, ground: Ground, reason: Reason) {
        if let Some(index) = self.area.index(x, y) {
            self.spots[index].claimed = true;
            self.marks[index] = Mark {
                ground,
                reason,
                round: false,
            };
        }
    }

    /// Claims a tile for a round hull. At the lowest level of detail it is still its class's box.
    pub fn claim_round(&mut self, x: i32, y: i32, ground: Ground, reason: Reason) {
        self.claim(x, y, ground, reason);
        if let Some(index) = self.area.index(x, y) {
            self.marks[index].round = true;
        }
    }

    /// Claims a tile for a template. It becomes a pinned wall whose height is `support`, which is
    /// where things that stand on the model go.
    pub fn claim_built(&mut self, x: i32, y: i32, ground: Ground, support: i16, reason: Reason) {
        self.claim(x, y, ground, reason);
        if let Some(index) = self.area.index(x, y) {
            let spot = &mut self.spots[index];
            (spot.class, spot.height) = (Class::Wall, support);
            spot.rule = Rule::Template;
        }
    }

    /// Replaces a tile: its art, its class or its height.
    pub fn replace(&mut self, x: i32, y: i32, spot: Spot, reason: Reason) {
        if let Some(index) = self.area.index(x, y) {
            self.spots[index] = spot;
            self.marks[index].reason = reason;
            self.classes |= bit(spot.class);
        }
    }

    /// Stands a model with its origin at `at`, in pixels.
    ///
    /// The whole model joins the chunk that holds the middle of `footprint`. It is part of the
    /// ring if that is outside the body, and left out if a neighbouring map covers it.
    pub fn place(&mut self, model: &ModelRef, at: [i32; 3], footprint: Rect) {
        self.placements.push(Placement {
            model: model.clone(),
            at: at.map(|at| at as i16),
            footprint,
            scope: None,
        });
    }

    /// Stands a model of the ring outside the area. It joins the nearest chunk.
    pub fn place_beyond(&mut self, model: &ModelRef, at: [i32; 3]) {
        let x = (at[0] / TILE_PX).clamp(self.area.x, self.area.right() - 1);
        let y = (at[2] / TILE_PX).clamp(self.area.y, self.area.bottom() - 1);
        self.placements.push(Placement {
            model: model.clone(),
            at: at.map(|at| at as i16),
            footprint: Rect::new(x, y, 1, 1),
            scope: Some(Scope::Ring),
        });
    }

    /// Stands a model that the `stamp` op removes from `cell`. Only its terrain faces are used.
    pub fn place_stamp(&mut self, model: &ModelRef, at: [i32; 3], cell: [i32; 2]) {
        self.placements.push(Placement {
            model: model.clone(),
            at: at.map(|at| at as i16),
            footprint: Rect::new(cell[0] * 2, cell[1] * 2, 2, 2),
            scope: Some(Scope::Stamp(cell.map(|at| at as i16))),
        });
    }

    /// Reports a finding at a tile of this map.
    pub fn warn(&mut self, x: i32, y: i32, finding: Diagnostic) {
        let finding = finding.on_map(&self.map.id).at(Place::Tile(x, y));
        self.diagnostics.push(finding);
    }
}

/// The tile that occurs most. Of equals, the first to reach its count wins.
pub(super) fn commonest(tiles: impl Iterator<Item = u8>) -> Option<u8> {
    let mut counts = [0u32; Tileset::MAX_TILES];
    let (mut best, mut most) = (None, 0);
    for tile in tiles {
        counts[usize::from(tile)] += 1;
        if counts[usize::from(tile)] > most {
            (best, most) = (Some(tile), counts[usize::from(tile)]);
        }
    }
    best
}

fn bit(class: Class) -> u64 {
    1 << class as u32
}
