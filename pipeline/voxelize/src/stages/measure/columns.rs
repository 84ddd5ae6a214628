//! Turns a finished site into plans: picks the art of every top and wall, chunk by chunk.

use std::collections::BTreeMap;
use std::sync::Arc;

use vxcook_model::shapes::Class;
use vxcook_model::{TILE_SIDE, Tileset};
use vxcook_spec::mesh::VOLUME_MAX_ROWS;
use vxcook_spec::{CHUNK_TILES, TILE_PX};

use super::plan::{ChunkPlan, ChunkPos, Column, Heights, Scope, Surface, TileTraits};
use super::site::{Ground, Placement, Site, Surroundings, commonest};
use super::volumes::{Strip, Volumes};
use crate::geometry::{EDGES, Rect};
use crate::stages::classify::{Form, Rule, Spot};

/// The plan of every chunk that has anything in it.
pub(super) fn plans(
    site: &Site,
    volumes: &Volumes,
    surroundings: &Surroundings,
) -> BTreeMap<ChunkPos, Arc<ChunkPlan>> {
    let planner = Planner::new(site, volumes, surroundings);
    let neighbours = &surroundings.neighbours;
    let [west, north] = [site.area.x, site.area.y].map(|at| at.div_euclid(CHUNK_TILES));
    let [east, south] =
        [site.area.right(), site.area.bottom()].map(|end| (end - 1).div_euclid(CHUNK_TILES));
    let chunks = Rect::new(west, north, east - west + 1, south - north + 1);
    let mut placed = vec![Vec::new(); chunks.tiles().count()];
    for placement in &site.placements {
        let footprint = placement.footprint.intersection(site.area);
        let x = footprint.x + footprint.width / 2;
        let y = footprint.y + footprint.height / 2;
        let chunk = chunks.index(x.div_euclid(CHUNK_TILES), y.div_euclid(CHUNK_TILES));
        if let (Some(chunk), Some(scope)) = (chunk, scope_of(placement, site.body, neighbours)) {
            placed[chunk].push((placement, scope));
        }
    }
    let plans = chunks.tiles().zip(placed).filter_map(|((x, y), placed)| {
        let mut plan = planner.plan(x, y);
        for (placement, scope) in placed {
            plan.add_model(&placement.model, placement.at, scope);
        }
        let mut columns = plan.columns.as_flattened().iter();
        if plan.placed.is_empty() && columns.all(|column| column.surface == Surface::Absent) {
            return None;
        }
        plan.seal();
        Some((plan.position, Arc::new(plan)))
    });
    plans.collect()
}

fn scope_of(placement: &Placement, body: Rect, neighbours: &[Rect]) -> Option<Scope> {
    let covers = |map: &Rect| map.overlaps(placement.footprint);
    match placement.scope {
        Some(scope) => Some(scope),
        None if covers(&body) => Some(Scope::Body),
        None if neighbours.iter().any(covers) => None,
        None => Some(Scope::Ring),
    }
}

struct Planner<'a> {
    site: &'a Site<'a>,
    volumes: &'a Volumes,
    /// In step with the site's tiles.
    levels: Vec<Level>,
    traits: [TileTraits; Tileset::MAX_TILES],
}

/// How high a tile stands.
#[derive(Clone, Copy, Default)]
struct Level {
    height: i16,
    /// The height if round scenery stood as boxes.
    boxed: i16,
    /// Whether a neighbouring map lies here instead of the ring.
    ceded: bool,
}

impl<'a> Planner<'a> {
    fn new(site: &'a Site<'a>, volumes: &'a Volumes, surroundings: &Surroundings) -> Self {
        let level = |(index, spot): (usize, &Spot)| {
            let height = match volumes.strip(index) {
                _ if spot.claimed => 0,
                Some(strip) => strip.wall_height(),
                None => spot.height,
            };
            let boxed = if site.marks[index].round {
                spot.height
            } else {
                height
            };
            Level {
                height,
                boxed,
                ceded: false,
            }
        };
        let mut planner = Self {
            site,
            volumes,
            levels: site.spots.iter().enumerate().map(level).collect(),
            traits: std::array::from_fn(|tile| TileTraits::of(site.shown, tile as u8)),
        };
        for &neighbour in &surroundings.neighbours {
            planner.cede(neighbour);
        }
        // The land builds the bank, also where the water is another map's.
        for &([x, y], height) in &surroundings.sunken {
            let level = site
                .area
                .index(x, y)
                .map(|index| &mut planner.levels[index]);
            if let Some(level) = level.filter(|level| level.ceded) {
                (level.height, level.boxed) = (height, height);
            }
        }
        planner
    }

    /// Opens the ring. What stands beyond is unknown, so it is taken to be level with the ground or
    /// the water at the seam: walls there are closed, and nothing casts a shadow.
    fn cede(&mut self, neighbour: Rect) {
        let Site { body, area, .. } = *self.site;
        for (x, y) in neighbour.intersection(area).tiles() {
            if let (Some(index), false) = (area.index(x, y), body.contains(x, y)) {
                let seam = self.level(x.min(body.width - 1).max(0), y.min(body.height - 1).max(0));
                let height = seam.height.min(0);
                self.levels[index] = Level {
                    height,
                    boxed: height,
                    ceded: true,
                };
            }
        }
    }

    #[inline]
    fn level(&self, x: i32, y: i32) -> Level {
        let index = self.site.area.index(x, y);
        index.map_or_else(|| self.level_beyond(x, y), |index| self.levels[index])
    }

    /// Nothing stands beyond the ring, so water that reaches its edge is not shadowed there.
    #[cold]
    fn level_beyond(&self, x: i32, y: i32) -> Level {
        let area = self.site.area;
        let nearest = area.index(
            x.min(area.right() - 1).max(area.x),
            y.min(area.bottom() - 1).max(area.y),
        );
        let height = nearest.map_or(0, |index| self.levels[index].height.min(0));
        Level {
            height,
            boxed: height,
            ceded: false,
        }
    }

    fn plan(&self, chunk_x: i32, chunk_y: i32) -> ChunkPlan {
        let site = self.site;
        let position = ChunkPos {
            x: chunk_x as i16,
            y: chunk_y as i16,
        };
        let (left, top) = (chunk_x * CHUNK_TILES, chunk_y * CHUNK_TILES);
        let local = |rect: Rect| Rect::new(rect.x - left, rect.y - top, rect.width, rect.height);
        let mut plan = ChunkPlan::empty(position, site.tileset);
        if local(site.body).overlaps(Heights::EXTENT) {
            plan.body = local(site.body).intersection(Heights::EXTENT);
        }
        let known = local(site.area.grown(1)).intersection(Heights::EXTENT);
        known.tiles().for_each(|(x, y)| {
            let level = self.level(left + x, top + y);
            plan.heights.set(x, y, level.height);
            plan.box_heights.set(x, y, level.boxed);
        });
        let own = local(site.area).intersection(Heights::EXTENT.grown(-1));
        for y in own.y..own.bottom() {
            let walls = EDGES.map(|(dx, dy)| plan.heights.above(y, [dx, dy]));
            let walls = walls.into_iter().fold(0, |all, side| all | side);
            let first = site.area.index(left + own.x, top + y).unwrap_or(0);
            for (x, index) in (own.x..own.right()).zip(first..) {
                let has_walls = walls >> x & 1 != 0;
                let column = self.column([left + x, top + y], index, has_walls, &mut plan);
                plan.columns[y as usize][x as usize] = column;
            }
        }
        plan
    }

    /// `index` is the tile's place among the site's.
    #[inline]
    fn column(
        &self,
        [x, y]: [i32; 2],
        index: usize,
        has_walls: bool,
        plan: &mut ChunkPlan,
    ) -> Column {
        let mut column = Column::default();
        if self.levels[index].ceded {
            return column;
        }
        let (spot, mark) = (self.site.spots[index], self.site.marks[index]);
        let mut top = spot.tile;
        let bands = -1..(i32::from(self.levels[index].height) + TILE_PX - 1) / TILE_PX;
        if spot.claimed {
            let Ground::Tile(ground) = mark.ground else {
                return column;
            };
            (column.surface, top) = (Surface::Floor, ground);
            if mark.round {
                (column.round, column.round_tile) = (true, self.show(spot.tile, plan));
            }
        } else if let Some(strip) = self.volumes.strip(index) {
            top = self.cap_strip(strip, y, &mut column);
            if has_walls {
                column.fold = self.fold(bands.map(|band| self.strip_band(strip, band)), plan);
            }
        } else if spot.form() == Form::Upright {
            let pinned = PinnedBox::around(self.site, spot, x, y);
            (column.surface, top) = (Surface::Lid, pinned.top_tile());
            if has_walls {
                column.fold = self.fold(bands.map(|band| [pinned.band_tile(band); 2]), plan);
            }
        } else if spot.class == Class::Water {
            column.surface = Surface::Water;
        } else {
            column.surface = Surface::Floor;
        }
        column.top = self.show(top, plan);
        if has_walls && column.fold == 0 {
            column.side = self.show(if spot.claimed { top } else { spot.tile }, plan);
        }
        column
    }

    /// Notes that the chunk shows a tile, and answers with the id to draw.
    #[inline]
    fn show(&self, tile: u8, plan: &mut ChunkPlan) -> u8 {
        let on_sheet = usize::from(tile) < self.site.tileset.tiles.len();
        let tile = if on_sheet { tile } else { 0 };
        plan.traits[usize::from(tile)] = self.traits[usize::from(tile)];
        tile
    }

    fn fold(&self, bands: impl Iterator<Item = [u8; 2]>, plan: &mut ChunkPlan) -> u16 {
        let start = plan.folds.len();
        for tiles in bands {
            let tiles = tiles.map(|tile| self.show(tile, plan));
            plan.folds.push(tiles);
        }
        if plan.folds.len() > start {
            start as u16 + 1
        } else {
            0
        }
    }

    /// A strip's drawing stands up from its foot, and is read from its other end on the back.
    fn strip_band(&self, strip: &Strip, band: i32) -> [u8; 2] {
        let rows = [
            strip.north.max(strip.front - band),
            strip.front.min(strip.north + band),
        ];
        rows.map(|y| self.strip_tile(strip, y))
    }

    fn strip_tile(&self, strip: &Strip, y: i32) -> u8 {
        let own = || self.site.tile(strip.x, y.clamp(strip.north, strip.front));
        self.site.tile(strip.x, y).or_else(own).unwrap_or(0)
    }

    /// Shapes the top of a strip at row `y`, and answers with its tile.
    fn cap_strip(&self, strip: &Strip, y: i32, column: &mut Column) -> u8 {
        let length = strip.length();
        if strip.roof_rows == 0 {
            column.surface = Surface::Lid;
            let [first, second, third] =
                [0, 1, 2].map(|row| self.strip_tile(strip, strip.north + row));
            // Above a plain top, the first row is its rim, which would repeat as stripes.
            let has_rim = length > 2 && second == third;
            let row = y - strip.north;
            return if row == 0 || (row % 2 == 0 && !has_rim) {
                first
            } else {
                second
            };
        }
        column.surface = Surface::Roof;
        let [south, north] = roof_edges(strip, y);
        let ends = [strip.x - 1, strip.x + 1].map(|x| {
            // A free end slopes down as a hip.
            let is_free = self.level(x, y).height < strip.wall_height();
            let drop = if is_free { TILE_PX as u8 } else { 0 };
            let edges = [south, north].map(|rise| rise.saturating_sub(drop));
            (edges, edges != [0, 0] && !self.continues(strip, x, y))
        });
        let [
            ([south_west, north_west], west_open),
            ([south_east, north_east], east_open),
        ] = ends;
        column.rises = [south_west, south_east, north_east, north_west];
        column.open_ends = u8::from(west_open) | u8::from(east_open) << 1;
        // The drawing's first row is the ridge, and its later ones the eaves.
        let from_ridge = (2 * (strip.front - y) + 1 - length).abs();
        let row = (from_ridge * strip.roof_rows / length).min(strip.roof_rows - 1);
        self.strip_tile(strip, strip.north + row)
    }

    /// Whether the tile at `x`, `y` has the same roof as `strip` has in that row.
    fn continues(&self, strip: &Strip, x: i32, y: i32) -> bool {
        let index = self.site.area.index(x, y);
        let other = index.and_then(|index| self.volumes.strip(index));
        other.is_some_and(|other| {
            self.level(x, y).height == strip.wall_height()
                && roof_edges(other, y) == roof_edges(strip, y)
        })
    }
}

/// How far a roof has risen at the south and the north edge of row `y`. Its ridge is in the middle.
fn roof_edges(strip: &Strip, y: i32) -> [u8; 2] {
    let (length, peak) = (strip.length(), strip.roof_rows * TILE_PX);
    [strip.front - y, strip.front - y + 1].map(|from_eaves| {
        let climbed = from_eaves.min(length - from_eaves);
        ((4 * peak * climbed + length) / (2 * length)) as u8
    })
}

/// A pinned box, and the rows above and below it that are the same piece of furniture or wall.
struct PinnedBox<'a> {
    site: &'a Site<'a>,
    spot: Spot,
    x: i32,
    y: i32,
    front: i32,
}

impl<'a> PinnedBox<'a> {
    fn around(site: &'a Site<'a>, spot: Spot, x: i32, y: i32) -> Self {
        let mut pinned = Self {
            site,
            spot,
            x,
            y,
            front: y,
        };
        pinned.front += pinned.reach(1);
        pinned
    }

    /// The art that is left over once the front has been folded up.
    fn top_tile(&self) -> u8 {
        let north = self.y - self.reach(-1);
        let front_rows = i32::from(self.spot.height).div_euclid(TILE_PX);
        let mut row = self.y.min(self.front - front_rows);
        if row < north {
            if let Some(plain) = self.plain_wall(north) {
                return plain;
            }
            let is_box = self
                .pinned(north - 1)
                .is_some_and(|spot| spot.form() == Form::Upright);
            row = north - i32::from(is_box);
        }
        self.site.tile(self.x, row).unwrap_or(self.spot.tile)
    }

    /// The usual top tile along a room's back wall, whose lid would otherwise repeat each window.
    fn plain_wall(&self, north: i32) -> Option<u8> {
        const SEARCH: i32 = 16;
        let Self { site, x, .. } = *self;
        let is_back = |x| {
            site.get(x, north - 1)
                .is_none_or(|it| it.class == Class::Void)
        };
        let tile = |x| {
            let spot = site.get(x, north).filter(|_| is_back(x))?;
            (spot.is_free(Class::Wall) && spot.is_pinned()).then_some(spot.tile)
        };
        tile(x).filter(|_| !site.is_outdoor())?;
        // Bare wall is striped, or at least repeats from tile to tile, unlike what hangs on it.
        let is_striped = |&tile: &u8| {
            site.tileset
                .tile(tile)
                .iter()
                .all(|row| *row == [row[0]; TILE_SIDE])
        };
        let along = x - SEARCH..x + SEARCH;
        let striped = along.clone().filter_map(tile).filter(is_striped);
        let repeating = along.filter(|&x| tile(x) == tile(x + 1)).filter_map(tile);
        commonest(striped).or_else(|| commonest(repeating))
    }

    fn band_tile(&self, band: i32) -> u8 {
        self.member(self.front - band).unwrap_or(self.spot).tile
    }

    /// How many rows the box goes on for, to the north (-1) or the south (1).
    fn reach(&self, step: i32) -> i32 {
        let rows = (1..=VOLUME_MAX_ROWS).map(|rows| self.member(self.y + rows * step));
        rows.take_while(Option::is_some).count() as i32
    }

    fn member(&self, y: i32) -> Option<Spot> {
        self.pinned(y).filter(|spot| spot.class == self.spot.class)
    }

    fn pinned(&self, y: i32) -> Option<Spot> {
        let spot = self.site.get(self.x, y);
        spot.filter(|spot| spot.is_pinned() && spot.rule != Rule::Template)
    }
}
