//! What lies where a model was drawn: more of the floor or the water around it.

use vxcook_model::Tileset;
use vxcook_model::shapes::Class;

use crate::geometry::Rect;
use crate::stages::classify::{Rule, Spot};
use crate::stages::measure::site::{Ground, Reason, Site, commonest};

/// What to lay under a model.
#[derive(Clone, Copy)]
pub(super) enum Floor {
    /// The tiles of one cell, in reading order.
    Land([Ground; 4]),
    /// The model floats on this.
    Water(Spot),
}

impl Floor {
    /// Standing a drawing up uncovers `tiles`, and no art says what was there. Their neighbours vote.
    pub fn around(site: &Site, tiles: Rect) -> Self {
        Self::voted(site, tiles, |_, _| true)
    }

    /// The same for a template's plot. That may be large and mostly bare, as under a lamp, so the
    /// verge of a path will not do: it would lie in stripes. A field is told from
    /// a verge by repeating from cell to cell in both directions.
    pub fn under_plot(site: &Site, plot: Rect) -> Self {
        let repeats = |x, y, [dx, dy]: [i32; 2]| {
            [site.tile(x - dx, y - dy), site.tile(x + dx, y + dy)].contains(&site.tile(x, y))
        };
        Self::voted(site, plot, |x, y| {
            !site.is_outdoor() || repeats(x, y, [2, 0]) && repeats(x, y, [0, 2])
        })
    }

    /// Polls the tiles that touch `tiles`. Land that is `preferred` outvotes any other.
    fn voted(site: &Site, tiles: Rect, preferred: impl Fn(i32, i32) -> bool) -> Self {
        let ends = (tiles.x..tiles.right()).flat_map(|x| [(x, tiles.y - 1), (x, tiles.bottom())]);
        let sides = (tiles.y..tiles.bottom()).flat_map(|y| [(tiles.x - 1, y), (tiles.right(), y)]);
        let vote = |class, any: bool| {
            let voters = ends.clone().chain(sides.clone());
            let counts =
                |&(x, y): &(i32, i32)| site.is_free(x, y, class) && (any || preferred(x, y));
            match site.vote_ground(voters.filter(counts)) {
                Ground::Tile(tile) => Some(tile),
                _ => None,
            }
        };
        let stated = &site.shapes.scenery.prop_ground;
        let stated = (site.tile(tiles.x, tiles.bottom() - 1)).and_then(|tile| stated.get(&tile));
        let land = vote(Class::Ground, false)
            .or_else(|| vote(Class::Ground, true))
            .or_else(|| vote(Class::Grass, true));
        let water = match (stated, land) {
            (Some(&tile), _) => is_water(site, tile).then_some(tile),
            (None, Some(_)) => None,
            (None, None) => vote(Class::Water, true),
        };
        match (water, land) {
            (Some(tile), _) => {
                Self::Water(Spot::new(tile, Class::Water, Rule::WaterTile, site.shapes))
            }
            (None, Some(tile)) => Self::of(site, tiles, tile),
            (None, None) => Self::Land([Ground::Commonest; 4]),
        }
    }

    /// The floor that `tile` is part of. Indoors that is often a pattern of a whole cell, which is
    /// taken from the cells next to `tiles`.
    pub fn of(site: &Site, tiles: Rect, tile: u8) -> Self {
        let mut patterns = Vec::new();
        if !site.is_outdoor() {
            let corners = tiles.grown(2).tiles().filter(|(x, y)| (x | y) & 1 == 0);
            patterns.extend(corners.filter_map(|(x, y)| bare_cell(site, x, y)));
            patterns.retain(|pattern| pattern.contains(&tile));
            patterns.sort_unstable();
        }
        let repeated = patterns.chunk_by(|a, b| a == b).filter(|run| run.len() > 1);
        let commonest = repeated.max_by_key(|run| run.len());
        Self::Land(commonest.map_or([tile; 4], |run| run[0]).map(Ground::Tile))
    }

    /// The height that a model stands at.
    pub fn level(self) -> i32 {
        match self {
            Self::Land(_) => 0,
            Self::Water(water) => water.height.into(),
        }
    }

    /// Takes a tile for a model. Water is not claimed, since only so does it sink and ripple.
    pub fn lay(self, site: &mut Site, x: i32, y: i32, reason: Reason) {
        match self {
            Self::Land(_) => site.claim(x, y, self.ground(x, y), reason),
            Self::Water(water) => site.replace(x, y, water, reason),
        }
    }

    /// The part of it that lies at a tile.
    pub fn ground(self, x: i32, y: i32) -> Ground {
        match self {
            Self::Land(cell) => cell[((y & 1) * 2 + (x & 1)) as usize],
            Self::Water(water) => Ground::Tile(water.tile),
        }
    }
}

/// Settles what lies under each claimed tile: the profile's choice, the pass's, or the commonest.
pub(super) fn lay_ground(site: &mut Site) {
    let floors = site.spots.iter().filter(|spot| spot.is_free(Class::Ground));
    let usual = commonest(floors.map(|spot| spot.tile));
    // On a map with no plain ground at all, any floor is better than a hole.
    let usual = usual.or(site.tileset.walkable.first().copied());
    let mut chosen = [None; Tileset::MAX_TILES];
    for (&prop, &ground) in &site.shapes.scenery.prop_ground {
        chosen[usize::from(prop)] = Some(ground);
    }
    for (spot, mark) in site.spots.iter().zip(&mut site.marks) {
        if spot.claimed {
            mark.ground = match (mark.ground, chosen[usize::from(spot.tile)]) {
                (Ground::Open, _) => Ground::Open,
                (_, Some(tile)) | (Ground::Tile(tile), None) => Ground::Tile(tile),
                (Ground::Commonest, None) => Ground::Tile(usual.unwrap_or(spot.tile)),
            };
        }
    }
}

fn is_water(site: &Site, tile: u8) -> bool {
    match site.shapes.pins.get(&tile) {
        Some(&class) => class == Class::Water,
        None => site.tileset.water.contains(&tile),
    }
}

/// The tiles of a cell that is nothing but floor.
fn bare_cell(site: &Site, x: i32, y: i32) -> Option<[u8; 4]> {
    let floor = |dx, dy| {
        let spot = site.get(x + dx, y + dy)?;
        spot.is_free(Class::Ground).then_some(spot.tile)
    };
    Some([floor(0, 0)?, floor(1, 0)?, floor(0, 1)?, floor(1, 1)?])
}
