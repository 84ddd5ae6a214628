//! Small rooms drawn as text, taken through the classify and measure stages.

mod buildings;
mod furniture;
mod props;
mod round;

use std::collections::BTreeSet;

use vxcook_model::shapes::{Can, Class, Figure, FlatPart, Shapes, ThinRows};
use vxcook_model::{Map, Tileset};

use crate::geometry::{Face, Facing, Rect};
use crate::shapes::{Model, Recipe};
use crate::stages::classify::{Spot, classify};
use crate::stages::measure::site::Site;
use crate::stages::measure::{Measured, Scope, Surroundings, measure};

/// Tiles along the room's side.
const SIDE: i32 = 12;
/// Walkable floors.
const WHITE_FLOOR: u8 = 0;
const GREY_FLOOR: u8 = 1;

/// A room of white floor with no ring, in which every block is different.
struct Room {
    map: Map,
    tileset: Tileset,
    shapes: Shapes,
    tree_boxes: bool,
}

/// A model in its place.
struct Placed {
    model: Model,
    at: [i16; 3],
    scope: Scope,
}

impl Room {
    fn new() -> Self {
        let blocks = (SIDE / 4) as u8;
        Self {
            map: Map {
                width: blocks.into(),
                height: blocks.into(),
                blocks: (0..blocks * blocks).collect(),
                border_block: u8::MAX,
                ..Map::default()
            },
            tileset: Tileset {
                tiles: vec![[[0; 8]; 8], [[1; 8]; 8]],
                blocks: vec![[WHITE_FLOOR; 16]; usize::from(blocks * blocks)],
                walkable: BTreeSet::from([WHITE_FLOOR, GREY_FLOOR]),
                ..Tileset::default()
            },
            shapes: Shapes::default(),
            tree_boxes: false,
        }
    }

    /// Adds a drawing in the shades ` `, `.`, `o` and `#` to the sheet, as its own rectangle of
    /// tiles pinned to `class`, and puts it at each of `places`. Returns its tile ids.
    fn draw(&mut self, class: Class, art: &[&str], places: &[(i32, i32)]) -> Vec<u8> {
        let shade = |x: i32, y: i32| {
            let pixel = char::from(art[y as usize].as_bytes()[x as usize]);
            " .o#".find(pixel).expect("a shade") as u8
        };
        let size = [art[0].len(), art.len()].map(|pixels| pixels as i32 / 8);
        self.paint(class, size, shade, places)
    }

    fn paint(
        &mut self,
        class: Class,
        [columns, rows]: [i32; 2],
        mut shade: impl FnMut(i32, i32) -> u8,
        places: &[(i32, i32)],
    ) -> Vec<u8> {
        let first = self.tileset.tiles.len().next_multiple_of(16);
        (self.tileset.tiles).resize(first + rows as usize * 16, [[0; 8]; 8]);
        let mut ids = Vec::new();
        for (column, row) in Rect::new(0, 0, columns, rows).tiles() {
            let id = (first as i32 + row * 16 + column) as u8;
            self.tileset.tiles[usize::from(id)] = std::array::from_fn(|y| {
                std::array::from_fn(|x| shade(column * 8 + x as i32, row * 8 + y as i32))
            });
            self.shapes.pins.insert(id, class);
            for (x, y) in places {
                self.put(x + column, y + row, id);
            }
            ids.push(id);
        }
        ids
    }

    fn put(&mut self, x: i32, y: i32, tile: u8) {
        let block = &mut self.tileset.blocks[(y / 4 * (SIDE / 4) + x / 4) as usize];
        block[(y % 4 * 4 + x % 4) as usize] = tile;
    }

    fn measure(&self) -> Measured {
        let surroundings = Surroundings {
            tree_boxes: self.tree_boxes,
            ..Surroundings::default()
        };
        let (map, tileset, shapes) = (&self.map, &self.tileset, &self.shapes);
        let classified = classify(map, tileset, shapes);
        measure(map, tileset, shapes, &classified, &surroundings)
    }

    fn placed(&self) -> Vec<Placed> {
        let mut found = Vec::new();
        for plan in self.measure().plans.values() {
            for placed in &plan.placed {
                if let recipe @ Recipe::Scenery(_) = plan.models[placed.model].recipe() {
                    found.push(Placed {
                        model: recipe.build(),
                        at: placed.at,
                        scope: placed.scope,
                    });
                }
            }
        }
        found
    }

    fn only(&self) -> Placed {
        let mut placed = self.placed();
        assert_eq!(placed.len(), 1);
        placed.remove(0)
    }

    /// The tile on top of a column.
    fn top(&self, x: i32, y: i32) -> u8 {
        let plans = self.measure().plans;
        let mut plans = plans.values();
        let plan = plans.find(|plan| (plan.position.x, plan.position.y) == (0, 0));
        plan.expect("the room's chunk").column(x, y).top
    }

    /// The shade in the top left corner of a face, which for a top is the north-west.
    fn shade_at(&self, face: &Face) -> u8 {
        let [u, v] = face.uv.expect("art")[3].map(|at| usize::from(at / 256));
        self.tileset.tiles[v / 8 * 16 + u / 8][v % 8][u % 8]
    }

    /// A tile as the placers leave it.
    fn spot(&self, x: i32, y: i32) -> Spot {
        let classified = classify(&self.map, &self.tileset, &self.shapes);
        let mut site = Site::new(&self.map, &self.tileset, &self.shapes, &classified);
        site.tree_boxes = self.tree_boxes;
        super::all(&mut site);
        site.get(x, y).expect("a tile of the room")
    }
}

impl Placed {
    /// The least and the greatest corner of its terrain faces, on the map.
    fn bounds(&self) -> [[i16; 3]; 2] {
        bounds(self.model.terrain.iter().map(|face| face.moved(self.at)))
    }
}

fn bounds(faces: impl IntoIterator<Item = Face>) -> [[i16; 3]; 2] {
    let corners = faces.into_iter().flat_map(|face| face.corners);
    corners.fold([[i16::MAX; 3], [i16::MIN; 3]], |[min, max], corner| {
        [
            std::array::from_fn(|axis| min[axis].min(corner[axis])),
            std::array::from_fn(|axis| max[axis].max(corner[axis])),
        ]
    })
}

/// Where the nearest face lies, to an eye in the south that looks at the pixel `[x, y]`, or to
/// one above that looks at `[x, z]`.
fn surface(faces: &[Face], facing: Facing, pixel: [i16; 2]) -> Option<i16> {
    let (depth, plane) = match facing {
        Facing::Up => (1, [0, 2]),
        _ => (2, [0, 1]),
    };
    let faces = faces.iter().filter(|face| face.facing == facing);
    let hits = faces.filter_map(|&face| {
        let [min, max] = bounds([face]);
        let mut axes = plane.into_iter().zip(pixel);
        (axes.all(|(axis, at)| (min[axis]..max[axis]).contains(&at))).then_some(min[depth])
    });
    hits.max()
}

#[test]
fn no_art_or_setting_panics() {
    let mut rng = fastrand::Rng::with_seed(7);
    let mut models = 0;
    for _ in 0..150 {
        let mut room = Room::new();
        let mut ids = Vec::new();
        for _ in 0..3 {
            let class = Class::ALL[rng.usize(Class::Cylinder as usize..Class::ALL.len())];
            let (ink, place) = (rng.f32().powi(4), (rng.i32(0..5) * 2, rng.i32(0..9)));
            let shade = |_, _| u8::from(rng.f32() < ink) * rng.u8(1..4);
            ids = room.paint(class, [4, 4], shade, &[place]);
            let heights = [i16::MIN, -3, 0, 1, 16, 255];
            (room.shapes.heights).insert(class, heights[rng.usize(..heights.len())]);
        }
        let mut number = || [rng.u8(..18), rng.u8(..)][usize::from(rng.u8(..) < 32)];
        let scenery = &mut room.shapes.scenery;
        scenery.stump_cap = number();
        scenery.can = Can {
            cap: number(),
            base: number(),
            height: number(),
            well: number(),
            taper: number(),
        };
        let figure = Figure {
            width: number() % 3,
            tiles: ids[..2].to_vec(),
            under: vec![number()],
            mask: (0..number()).map(|pixel| pixel % 3 == 0).collect(),
            depth: Some(number()),
            thin: Some(ThinRows {
                rows: number(),
                depth: number(),
            }),
            flat: Some(FlatPart {
                columns: [number(), number()],
                rows: [number(), number()],
            }),
        };
        match number() % 2 {
            0 => scenery.figures.push(figure),
            _ => scenery.mounted.push(figure),
        }
        models += room.placed().len();
    }
    assert!(models > 200, "only {models} models were built");
}
