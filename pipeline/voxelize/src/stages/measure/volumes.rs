//! Reads heights from the walls that no pin or template accounts for.
//!
//! Seen from above, a wall is drawn as a strip of tiles from north to south, and stands as tall as
//! that strip is long. A strip that repeats itself is a row of shorter things, and stands as tall
//! as one of them. Strips that touch form a region, and the unsure ones take its usual height.

use vxcook_model::Tileset;
use vxcook_model::shapes::Class;
use vxcook_spec::TILE_PX;
use vxcook_spec::mesh::VOLUME_MAX_ROWS;

use super::site::Site;
use crate::geometry::Rect;
use crate::stages::classify::{Form, Rule, Spot};

/// The most rows of a strip that become its roof.
const MAX_ROOF_ROWS: i32 = 2;
/// The height in rows of a strip that repeats a single tile.
const MIN_REPEAT_ROWS: i32 = 2;
/// The most rows at the foot of a repeating strip that are only its trim.
const MAX_TRIM_ROWS: i32 = 2;

/// Makes each door part of the wall above it. A door can be walked on, so it would lie flat.
pub(super) fn fold_doors(site: &mut Site) {
    let mut is_door = [false; Tileset::MAX_TILES];
    for &tile in &site.tileset.doors {
        is_door[usize::from(tile)] = true;
    }
    let area = site.area;
    for y in (area.y..area.bottom()).step_by(2) {
        for x in (area.x..area.right()).step_by(2) {
            let class = match site.get(x, y - 1).filter(|above| !above.claimed) {
                Some(above) if above.class == Class::Bookcase => Class::Bookcase,
                Some(above) if above.form() == Form::Upright => Class::Wall,
                _ => continue,
            };
            let door = site.tile(x, y + 1);
            if door.is_some_and(|tile| is_door[usize::from(tile)]) {
                let cell = Rect::new(x, y, 2, 2).tiles();
                for index in cell.filter_map(|(x, y)| area.index(x, y)) {
                    let spot = &mut site.spots[index];
                    if !spot.is_pinned() {
                        *spot = Spot::new(spot.tile, class, Rule::DoorFold, site.shapes);
                    }
                }
            }
        }
    }
}

/// The measured walls of a site.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Volumes {
    strips: Vec<Strip>,
    /// For each tile of the site, its strip's position, or [`Volumes::NONE`].
    strip_of: Vec<u32>,
}

/// Wall tiles in one column, without a gap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Strip {
    pub x: i32,
    /// The first row.
    pub north: i32,
    /// The last row, which is the foot of the wall.
    pub front: i32,
    /// How many rows tall it stands, with its roof.
    pub rows: i32,
    /// How many of those are a sloping roof.
    pub roof_rows: i32,
    /// Whether its tiles repeat.
    pub repeats: bool,
    /// Whether it took its region's height.
    pub adopted: bool,
    has_door: bool,
}

impl Volumes {
    const NONE: u32 = u32::MAX;

    pub fn measure(site: &Site) -> Self {
        let (mut volumes, mut regions) = Self::find_strips(site);
        let mut polls = vec![Poll::default(); volumes.strips.len()];
        for (index, strip) in (0..).zip(&mut volumes.strips) {
            strip.read_height(site);
            polls[regions.root(index) as usize].count(strip);
        }
        for (index, strip) in (0..).zip(&mut volumes.strips) {
            strip.settle(&polls[regions.root(index) as usize], site);
        }
        volumes
    }

    /// The strip that the site's tile at `index` belongs to.
    #[inline]
    pub fn strip(&self, index: usize) -> Option<&Strip> {
        self.strips.get(self.strip_of[index] as usize)
    }

    fn find_strips(site: &Site) -> (Self, Regions) {
        let width = site.area.width as usize;
        let mut strips = Vec::new();
        let mut strip_of = vec![Self::NONE; site.spots.len()];
        let mut regions = Regions(Vec::new());
        for (row, y) in (site.area.y..site.area.bottom()).enumerate() {
            let mut west = Self::NONE;
            for (column, spot) in site.row(y).iter().enumerate() {
                if spot.form() != Form::Upright || spot.is_pinned() || spot.claimed {
                    west = Self::NONE;
                    continue;
                }
                let index = row * width + column;
                let mut id = index
                    .checked_sub(width)
                    .map_or(Self::NONE, |at| strip_of[at]);
                if id == Self::NONE {
                    id = regions.add();
                    let x = site.area.x + column as i32;
                    strips.push(Strip {
                        x,
                        north: y,
                        ..Strip::default()
                    });
                }
                strips[id as usize].front = y;
                strips[id as usize].has_door |= spot.rule == Rule::DoorFold;
                if west != Self::NONE {
                    regions.join(west, id);
                }
                (strip_of[index], west) = (id, id);
            }
        }
        (Self { strips, strip_of }, regions)
    }
}

impl Strip {
    /// Rows from north to south.
    pub fn length(&self) -> i32 {
        self.front - self.north + 1
    }

    /// Pixels up to the eaves, or to the top if it is flat.
    pub fn wall_height(&self) -> i16 {
        ((self.rows - self.roof_rows) * TILE_PX) as i16
    }

    /// The strip's own reading.
    fn read_height(&mut self, site: &Site) {
        let up = |rows: i32| site.tile(self.x, self.front - rows);
        let period = (1..self.length()).find(|&rows| up(rows) == up(0));
        // A distinct foot under a repeating body is trim, not a taller wall.
        // The taller the foot, the longer the body has to repeat to show it.
        let is_trim = |foot: i32| {
            self.length() > 2 * foot && (foot..2 * foot).all(|rows| up(rows) == up(rows + 1))
        };
        let period = period.or_else(|| (1..=MAX_TRIM_ROWS).any(is_trim).then_some(MIN_REPEAT_ROWS));
        let rows = period.map_or(self.length(), |rows| rows.max(MIN_REPEAT_ROWS));
        (self.rows, self.repeats) = (rows.min(VOLUME_MAX_ROWS), period.is_some());
    }

    /// Takes the region's height where that is more credible, and splits off the roof.
    fn settle(&mut self, region: &Poll, site: &Site) {
        let (usual_rows, usually_repeats) = region.result();
        self.adopted = self.has_door || (self.repeats && usual_rows > self.rows);
        if self.adopted {
            self.rows = usual_rows;
        }
        let is_facade = match self.has_door {
            true => !usually_repeats,
            false => self.adopted || !self.repeats,
        };
        let flat_roof = site.tile(self.x, self.north) == site.tile(self.x, self.north + 1);
        if site.is_outdoor() && is_facade && !flat_roof {
            self.roof_rows = MAX_ROOF_ROWS.min(self.rows - 1);
        }
    }
}

/// By height in rows, how many of a region's strips read it, and how many of those repeat.
#[derive(Clone, Copy, Default)]
struct Poll([[u32; 2]; VOLUME_MAX_ROWS as usize + 1]);

impl Poll {
    fn count(&mut self, strip: &Strip) {
        let [all, repeating] = &mut self.0[strip.rows as usize];
        *all += 1;
        *repeating += u32::from(strip.repeats);
    }

    /// The commonest height, the taller of equals, and whether it mostly comes from repeats.
    fn result(&self) -> (i32, bool) {
        let winner = (0..).zip(self.0).max_by_key(|&(_, [all, _])| all);
        let (rows, [all, repeating]) = winner.unwrap_or_default();
        (rows, repeating * 2 > all)
    }
}

/// Which strips touch, as a forest of parents.
struct Regions(Vec<u32>);

impl Regions {
    fn add(&mut self) -> u32 {
        let id = self.0.len() as u32;
        self.0.push(id);
        id
    }

    fn root(&mut self, mut id: u32) -> u32 {
        while self.0[id as usize] != id {
            self.0[id as usize] = self.0[self.0[id as usize] as usize];
            id = self.0[id as usize];
        }
        id
    }

    fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b) as usize] = a.min(b);
    }
}
