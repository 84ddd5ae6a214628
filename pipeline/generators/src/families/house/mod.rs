//! A house that faces south: walls in bays, a pitched roof, and a gabled porch around its door.

mod openings;
mod roof;
mod wall;

use super::{Palettes, SCALES};
use crate::toolkit::{Canvas, Vec3, render, vec3};
use crate::{Context, Entity, Generator, ParamSpec, Params, Rng, Role};
use openings::Window;
use roof::{Covering, Roof};
use wall::{Facing, Wall};

crate::roles! {
    WALL = "wall", 0xfaf0dc;
    WALL_DARK = "wall.dark", 0xeadcc0;
    WALL_LIGHT = "wall.light", 0xfff9ec;
    MORTAR = "wall.mortar", 0xcdbfa6;
    ROOF = "roof", 0xd9604a;
    ROOF_DARK = "roof.dark", 0xb8483e;
    ROOF_LIGHT = "roof.light", 0xee8260;
    ROOF_GAP = "roof.gap", 0x8a3438;
    PAINT = "paint", 0x3f7fb0;
    PAINT_DARK = "paint.dark", 0x2c5c88;
    GLASS = "glass", 0x4a7ca4;
    GLINT = "glass.glint", 0xa6d8ee;
    STONE = "stone", 0xa3a8b0;
    STONE_DARK = "stone.dark", 0x848a98;
    STONE_LIGHT = "stone.light", 0xc2c5c8;
    JOINT = "stone.joint", 0x626878;
    TIMBER = "timber", 0x6e4632;
    TIMBER_DARK = "timber.dark", 0x553428;
    FRAME = "frame", 0xfffdf6;
    BRASS = "brass", 0xf2c44c;
    SOOT = "soot", 0x2c2a32;
    POT = "pot", 0xc8764c;
    LEAF = "leaf", 0x4c9e4c;
    PETAL = "petal", 0xf0587c;
}

const WALLS: Palettes<5, 4> = Palettes([
    ("plaster", [0xfaf0dc, 0xeadcc0, 0xfff9ec, 0xcdbfa6]),
    ("timber", [0xfaf0dc, 0xeadcc0, 0xfff9ec, 0xcdbfa6]),
    ("brick", [0xbc6248, 0xa04e3e, 0xd07a56, 0xdcc8b0]),
    ("stone", [0xc4bca8, 0xa69e90, 0xdad4c2, 0x7c766e]),
    ("boards", [0xc8945c, 0xb07c4c, 0xdcab70, 0x7a5236]),
]);
const ROOFS: Palettes<4, 4> = Palettes([
    ("tile", [0xd9604a, 0xb8483e, 0xee8260, 0x8a3438]),
    ("slate", [0x66789a, 0x526284, 0x8496b4, 0x38425e]),
    ("shingle", [0x9c6c48, 0x82563a, 0xb8885a, 0x563628]),
    ("thatch", [0xdcb560, 0xc4984a, 0xefd284, 0x9a7238]),
]);
const PAINTS: [[u32; 2]; 4] = [
    [0x3f7fb0, 0x2c5c88],
    [0x3f9468, 0x2a6c50],
    [0xc4483e, 0x922f32],
    [0x2f9c9c, 0x207074],
];
const LAMPLIGHT: [u32; 2] = [0xffc850, 0xfff0b0];

const PARAMS: &[ParamSpec] = &[
    ParamSpec::int("shape.width", [32, 112], 48).help("The walls from west to east"),
    ParamSpec::int("shape.depth", [24, 64], 32).help("The walls from north to south"),
    ParamSpec::int("shape.storeys", [1, 3], 1).help("Each is 20 voxels high"),
    ParamSpec::flag("shape.porch", true).help("Whether the door has a gable of its own"),
    ParamSpec::choice("roof.form", &["gable", "hip"], "gable").help("Two slopes or four"),
    ParamSpec::number("roof.pitch", [0.5, 1.5], 0.25, 0.75).help("Rise over run"),
    ParamSpec::int("roof.overhang", [1, 5], 2).help("How far the eaves reach beyond the walls"),
    ParamSpec::int("roof.chimneys", [0, 2], 1).help("How many stand on the ridge"),
    ParamSpec::choice("roof.covering", &ROOFS.names(), "tile").help("What the roof is made of"),
    ParamSpec::choice("look.wall", &WALLS.names(), "timber").help("What the walls are made of"),
    ParamSpec::flag("look.shutters", true).help("Whether the windows have shutters"),
    ParamSpec::share("look.flowers", 0.6).help("The share of windows with a flower box"),
    ParamSpec::flag("look.lit", false).help("Whether lamps burn behind the windows"),
];

const PLINTH: f32 = 2.0;
const STOREY: f32 = 20.0;
/// The least width of wall that holds a window or the door.
const BAY: f32 = 16.0;
const PORCH_DEPTH: f32 = 3.0;

pub(super) struct House;

impl Generator for House {
    fn id(&self) -> &str {
        "vxcook/house"
    }

    fn version(&self) -> &str {
        "1.0.0"
    }

    fn description(&self) -> &str {
        "A cottage or a town house whose door faces south"
    }

    fn roles(&self) -> &[Role] {
        ROLES
    }

    fn params(&self) -> &[ParamSpec] {
        PARAMS
    }

    fn scales(&self) -> &[u32] {
        SCALES
    }

    fn loose_roles(&self) -> &[&str] {
        &["leaf", "petal"]
    }

    fn code(&self) -> &str {
        concat!(
            include_str!("mod.rs"),
            include_str!("openings.rs"),
            include_str!("roof.rs"),
            include_str!("wall.rs")
        )
    }

    fn generate(&self, params: &Params, rng: &mut Rng, context: Context) -> Entity {
        let plan = Plan::draft(params, rng);
        let reach = plan.body.corners[1] + vec3(10.0, plan.body.roof.ridge() + 14.0, 12.0);
        let mut entity = render(self, context, reach, |canvas| plan.draw(canvas));
        entity.recolor(WALL, WALLS.get(params.choice("look.wall")));
        entity.recolor(ROOF, ROOFS.get(params.choice("roof.covering")));
        entity.recolor(PAINT, &PAINTS[rng.below(PAINTS.len())]);
        if params.flag("look.lit") {
            entity.recolor(GLASS, &LAMPLIGHT);
        }
        entity
    }
}

/// Four walls under one roof.
struct Wing {
    /// North-west and south-east, on the ground.
    corners: [Vec3; 2],
    roof: Roof,
}

struct Plan {
    body: Wing,
    porch: Option<Wing>,
    facing: Facing,
    storeys: usize,
    /// How far east of the anchor the door's middle is.
    door: f32,
    chimneys: Vec<f32>,
    shutters: bool,
    flowers: f32,
    seed: u32,
}

impl Plan {
    fn draft(params: &Params, rng: &mut Rng) -> Self {
        let [width, depth, overhang] =
            ["shape.width", "shape.depth", "roof.overhang"].map(|path| params.number(path));
        let storeys = params.count("shape.storeys");
        let least = vec3((-width / 2.0).floor(), 0.0, (-depth / 2.0).floor());
        let most = least + vec3(width, 0.0, depth);
        let eaves = vec3(overhang, 0.0, overhang);
        let roof = Roof {
            corners: [least - eaves, most + eaves],
            eaves: PLINTH + STOREY * storeys as f32,
            pitch: params.number("roof.pitch"),
            runs_south: false,
            hipped: params.choice("roof.form") == "hip",
            covering: Covering::named(params.choice("roof.covering")),
            seed: rng.next_u32(),
        };
        let bays = wall::bays(width);
        let door = least.x + bays[rng.below(bays.len())];
        let porch = params.flag("shape.porch").then(|| {
            let corners = [
                vec3(door - BAY / 2.0, 0.0, 0.0),
                vec3(door + BAY / 2.0, 0.0, most.z + PORCH_DEPTH),
            ];
            let roof = Roof {
                corners: [
                    corners[0] - vec3(2.0, 0.0, 0.0),
                    corners[1] + vec3(2.0, 0.0, 2.0),
                ],
                pitch: (roof.pitch + 0.25)
                    .min((roof.ridge() - roof.eaves - 1.0) / (BAY / 2.0 + 2.0)),
                runs_south: true,
                hipped: false,
                ..roof
            };
            Wing { corners, roof }
        });
        // Chimneys keep to the ridge, which a hipped roof shortens.
        let ridge = if roof.hipped {
            (width - depth) / 2.0
        } else {
            width / 2.0 - 6.0
        };
        let first =
            (ridge.max(4.0) * rng.between(0.7, 1.0)).round() * if door > 0.0 { -1.0 } else { 1.0 };
        Self {
            body: Wing {
                corners: [least, most],
                roof,
            },
            porch,
            facing: Facing::named(params.choice("look.wall")),
            storeys,
            door,
            chimneys: [first, -first][..params.count("roof.chimneys")].to_vec(),
            shutters: params.flag("look.shutters"),
            flowers: params.number("look.flowers"),
            seed: rng.next_u32(),
        }
    }

    fn draw(&self, canvas: &mut Canvas) {
        let wings = || [&self.body].into_iter().chain(&self.porch);
        for wing in wings() {
            canvas.fill(wing.corners[0], wing.corners[1] + Vec3::UP, STONE_DARK);
            for wall in Wall::around(wing.corners, self.seed) {
                wall.draw(canvas, self.facing, &wing.roof);
            }
        }
        let mut rng = Rng::new(self.seed);
        for (side, wall) in Wall::around(self.body.corners, self.seed)
            .iter()
            .enumerate()
        {
            self.draw_openings(canvas, wall, side == 0, &mut rng);
        }
        if let Some(porch) = &self.porch {
            let [front, ..] = Wall::around(porch.corners, self.seed);
            self.draw_entrance(canvas, &front, BAY / 2.0);
            openings::attic_light(canvas, &front, &porch.roof);
        }
        for wing in wings().rev() {
            wing.roof.draw(canvas, &self.body.roof);
        }
        for &east in &self.chimneys {
            self.body.roof.draw_chimney(canvas, east);
        }
    }

    fn draw_openings(&self, canvas: &mut Canvas, wall: &Wall, is_front: bool, rng: &mut Rng) {
        for bay in wall::bays(wall.length) {
            if is_front && self.body.corners[0].x + bay == self.door {
                if self.porch.is_none() {
                    self.draw_entrance(canvas, wall, bay);
                }
                continue;
            }
            for storey in 0..self.storeys {
                let window = Window {
                    shutters: self.shutters,
                    flowers: rng.chance(self.flowers),
                };
                window.draw(canvas, wall, bay, PLINTH + STOREY * storey as f32);
            }
        }
        openings::attic_light(canvas, wall, &self.body.roof);
    }

    /// The door, and the windows above it.
    fn draw_entrance(&self, canvas: &mut Canvas, wall: &Wall, middle: f32) {
        openings::door(canvas, wall, middle);
        for storey in 1..self.storeys {
            let window = Window {
                shutters: false,
                flowers: false,
            };
            window.draw(canvas, wall, middle, PLINTH + STOREY * storey as f32);
        }
    }
}
