//! Meshes a chunk's columns: their tops, their roofs, and their sides in bands of one tile.

use vxcook_spec::{CHUNK_PX, TILE_PX, ao, shade};

use super::baked_floor::BakedFloor;
use super::tiles::Tiles;
use super::weld::{Panel, weld};
use crate::geometry::{Bounds, Face, Facing, Lighting, Quad, dim, quad};
use crate::stages::measure::{ChunkPlan, Column, Heights, Surface, TileTraits};

const TILE: i16 = TILE_PX as i16;

/// The quads of some of a chunk's columns.
#[derive(Default)]
pub(super) struct Boxes {
    /// Floor that a bake can stand in for.
    pub baked: Vec<Quad>,
    /// Walls that look north.
    pub back: Vec<Quad>,
    /// The rest of the terrain.
    pub front: Vec<Quad>,
    pub water: Vec<Quad>,
    /// Round scenery as boxes.
    pub round: Vec<Quad>,
}

impl Boxes {
    /// Meshes the columns on the `solid` tiles, and the boxes of the `round` ones.
    pub fn of(plan: &ChunkPlan, [solid, round]: [Tiles; 2], floor: &BakedFloor) -> Self {
        let mut boxes = Self::default();
        let count = solid.count();
        if count == 0 {
            return boxes;
        }
        let [mut baked, mut kept, mut water] = [(); 3].map(|()| Vec::with_capacity(count));
        boxes.front.reserve(count);
        let solid = Mesher::new(plan, false, solid);
        solid.tiles.each(|x, y| {
            let panels = match plan.column(x, y).surface {
                Surface::Roof => return solid.roof(x, y, &mut boxes.front),
                Surface::Water => &mut water,
                _ if floor.replaces(x, y) => &mut baked,
                _ => &mut kept,
            };
            panels.push(solid.top(x, y));
        });
        solid.emit(&mut baked, Facing::Up, &mut boxes.baked);
        solid.emit(&mut kept, Facing::Up, &mut boxes.front);
        solid.emit(&mut water, Facing::Up, &mut boxes.water);
        solid.walls(Facing::North, &mut kept, &mut boxes.back);
        for facing in [Facing::South, Facing::East, Facing::West] {
            solid.walls(facing, &mut kept, &mut boxes.front);
        }

        let round = Mesher::new(plan, true, round);
        round.tiles.each(|x, y| kept.push(round.top(x, y)));
        round.emit(&mut kept, Facing::Up, &mut boxes.round);
        for facing in [Facing::North, Facing::South, Facing::East, Facing::West] {
            round.walls(facing, &mut kept, &mut boxes.round);
        }
        boxes
    }

    pub fn bounds(&self) -> Bounds {
        let all = [
            &self.baked,
            &self.back,
            &self.front,
            &self.water,
            &self.round,
        ];
        Bounds::of_quads(all.into_iter().flatten())
    }
}

/// Meshes some of a chunk's columns, either as they are or as the boxes of round scenery.
struct Mesher<'a> {
    plan: &'a ChunkPlan,
    round: bool,
    heights: &'a Heights,
    tiles: Tiles,
    /// The brightness of a floor's corner and of a lid's, by how many taller tiles shade it.
    top_lights: [[u8; 3]; 2],
    /// The chunk's north-west corner in pixels.
    origin: [i16; 2],
}

impl<'a> Mesher<'a> {
    fn new(plan: &'a ChunkPlan, round: bool, tiles: Tiles) -> Self {
        let lights = |shade: f32| {
            let light = |taller: f32| shade * (1.0 - ao::STEP * taller).max(ao::FLOOR);
            [0.0, 1.0, 2.0].map(|taller| dim(u8::MAX, light(taller)))
        };
        Self {
            plan,
            round,
            heights: if round {
                &plan.box_heights
            } else {
                &plan.heights
            },
            tiles,
            top_lights: [shade::UP, shade::VOLUME_TOP].map(lights),
            origin: [plan.position.x, plan.position.y].map(|at| at * CHUNK_PX as i16),
        }
    }

    /// Welds `panels` and moves them to `quads`.
    fn emit(&self, panels: &mut Vec<Panel>, facing: Facing, quads: &mut Vec<Quad>) {
        weld(panels);
        let faces = panels.drain(..).map(|panel| panel.face(facing));
        let sheet_rows = self.plan.sheet_rows;
        quads.extend(faces.map(|face| quad(&face, sheet_rows)));
    }

    #[inline]
    fn corner(&self, x: i32, y: i32) -> [i16; 2] {
        [
            self.origin[0] + x as i16 * TILE,
            self.origin[1] + y as i16 * TILE,
        ]
    }

    /// A level top. Each corner is darkened by the taller tiles beside it.
    #[inline(always)]
    fn top(&self, x: i32, y: i32) -> Panel {
        let (column, height) = (self.plan.column(x, y), self.heights.at(x, y));
        let (tile, is_lid) = match self.round {
            true => (column.round_tile, false),
            false => (column.top, column.surface == Surface::Lid),
        };
        let lights = &self.top_lights[usize::from(is_lid)];
        let light = (self.heights.occlusion(x, y)).map(|taller| lights[usize::from(taller)]);
        let [west, north] = self.corner(x, y);
        Panel::new(self.art(tile), [west, north, height], 0..TILE, light)
    }

    /// A slope, and the gables that close its open ends.
    fn roof(&self, x: i32, y: i32, quads: &mut Vec<Quad>) {
        let (column, eaves) = (self.plan.column(x, y), self.heights.at(x, y));
        let [west, north] = self.corner(x, y);
        let (min, max) = ([west, eaves, north], [west + TILE, eaves, north + TILE]);
        let whole = |facing, shade| Face::tile(facing, min, max, column.top, [0..8, 0..8], shade);
        let mut slope = whole(Facing::Up, shade::GABLE);
        for (corner, rise) in slope.corners.iter_mut().zip(column.rises) {
            corner[1] += i16::from(rise);
        }
        quads.push(quad(&slope, self.plan.sheet_rows));

        let [south_west, south_east, north_east, north_west] = column.rises;
        let ends = [
            (Facing::West, shade::WEST, [south_west, north_west]),
            (Facing::East, shade::EAST, [north_east, south_east]),
        ];
        for (bit, (facing, shade, rises)) in ends.into_iter().enumerate() {
            if column.open_ends >> bit & 1 != 0 {
                let gable = raised(whole(facing, shade), rises);
                quads.push(quad(&gable, self.plan.sheet_rows));
            }
        }
    }

    /// The sides that look one way, wherever the neighbour is lower. `panels` is scratch space.
    fn walls(&self, facing: Facing, panels: &mut Vec<Panel>, quads: &mut Vec<Quad>) {
        let [dx, _, dy] = facing.normal();
        let tiles = self.tiles.filter(|y| self.heights.above(y, [dx, dy]));
        let mut walls = Vec::with_capacity(tiles.count());
        tiles.each(|x, y| {
            let (foot, top) = (self.heights.at(x + dx, y + dy), self.heights.at(x, y));
            walls.push(self.wall(x, y, facing, foot..top));
        });
        walls.sort_unstable_by_key(|wall| (wall.depth, wall.left));
        for plane in walls.chunk_by(|a, b| a.depth == b.depth) {
            let lowest = plane.iter().map(|wall| wall.span.start).min().unwrap_or(0);
            let highest = plane.iter().map(|wall| wall.span.end).max().unwrap_or(0);
            for band in (lowest.div_euclid(TILE)..=(highest - 1).div_euclid(TILE)).rev() {
                panels.extend(
                    plane
                        .iter()
                        .filter_map(|wall| self.band(wall, band, facing)),
                );
            }
            self.emit(panels, facing, quads);
        }
    }

    fn wall(&self, x: i32, y: i32, facing: Facing, span: std::ops::Range<i16>) -> Wall<'a> {
        let [dx, _, dy] = facing.normal();
        let [west, north] = self.corner(x, y);
        let (left, depth) = match facing {
            Facing::North => (-west - TILE, north),
            Facing::East => (-north - TILE, west + TILE),
            Facing::West => (north, west),
            _ => (west, north + TILE),
        };
        Wall {
            column: self.plan.column(x, y),
            left,
            depth,
            span,
            beside: [
                self.heights.at(x - dy, y + dx),
                self.heights.at(x + dy, y - dx),
            ],
        }
    }

    /// The part of a wall within one band. Its art is cropped to fit, never squeezed.
    fn band(&self, wall: &Wall, band: i16, facing: Facing) -> Option<Panel> {
        let ceiling = (band + 1) * TILE;
        let (low, high) = (
            wall.span.start.max(ceiling - TILE),
            wall.span.end.min(ceiling),
        );
        if low >= high {
            return None;
        }
        let is_folded = matches!(wall.column.surface, Surface::Lid | Surface::Roof);
        let shade = match facing {
            // The front is the drawing itself, whose light is already painted in.
            Facing::South if is_folded => 1.0,
            _ => Lighting::TERRAIN.shades[facing as usize],
        };
        let tile = match self.round {
            true => wall.column.round_tile,
            false => self
                .plan
                .band_tile(wall.column, band.into(), facing == Facing::North),
        };
        let light =
            |neighbour: i16, height: i16| match (neighbour > height, height == wall.span.start) {
                (true, true) => shade * ao::CORNER,
                (false, false) => shade,
                _ => shade * ao::CREASE,
            };
        let [left, right] = wall.beside;
        let light = [
            light(left, low),
            light(right, low),
            light(right, high),
            light(left, high),
        ];
        let light = light.map(|light| dim(u8::MAX, light));
        let rows = ceiling - high..ceiling - low;
        Some(Panel::new(
            self.art(tile),
            [wall.left, -high, wall.depth],
            rows,
            light,
        ))
    }

    #[inline]
    fn art(&self, tile: u8) -> (u8, TileTraits) {
        (tile, self.plan.traits[usize::from(tile)])
    }
}

/// One side of a column, in the coordinates of a [`Panel`].
struct Wall<'a> {
    column: &'a Column,
    left: i16,
    depth: i16,
    /// The heights between which it shows.
    span: std::ops::Range<i16>,
    /// The heights of the columns to its left and right.
    beside: [i16; 2],
}

/// Lifts the top right and top left corners of a wall that has no height, and crops its art to suit.
fn raised(mut wall: Face, rises: [u8; 2]) -> Face {
    let tallest = rises.into_iter().fold(TILE_PX as u8, u8::max);
    for (corner, rise) in [2, 3].into_iter().zip(rises) {
        wall.corners[corner][1] += i16::from(rise);
        if let Some(uv) = &mut wall.uv {
            let (bottom, top) = (uv[0][1], uv[corner][1]);
            uv[corner][1] = bottom - (bottom - top) / u16::from(tallest) * u16::from(rise);
        }
    }
    wall
}
