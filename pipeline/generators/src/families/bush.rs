//! Stems from the ground under a low mass of leaves.

use super::foliage::{Clump, Foliage};
use super::wood::Wood;
use super::{BLOOMS, Palettes, SCALES};
use crate::toolkit::{Canvas, Vec3, render, vec3};
use crate::{Context, Entity, Generator, ParamSpec, Params, Rng, Role};

crate::roles! {
    STEM = "stem", 0x7d5a3a;
    STEM_MARK = "stem.mark", 0x5e4030;
    LEAF = "leaf.deep", 0x235c44;
    LEAF_DARK = "leaf.dark", 0x327a48;
    LEAF_MID = "leaf.mid", 0x4c9e4c;
    LEAF_LIGHT = "leaf.light", 0x7fc45c;
    BERRY = "berry", 0xd62f45;
    PETAL = "petal", 0xff9ec4;
    HEART = "petal.heart", 0xffe27a;
}

const SEASONS: Palettes<4, 4> = Palettes([
    ("spring", [0x37763e, 0x55993f, 0x82c04c, 0xbfe570]),
    ("summer", [0x235c44, 0x327a48, 0x4c9e4c, 0x7fc45c]),
    ("autumn", [0x6e2a30, 0xa03a32, 0xd05c36, 0xf09a48]),
    ("winter", [0x234c44, 0x35664f, 0xc6d8e4, 0xf6faff]),
]);

const PARAMS: &[ParamSpec] = &[
    ParamSpec::int("shape.height", [8, 28], 12).help("From the ground to the top"),
    ParamSpec::int("shape.width", [10, 64], 16).help("From west to east; a wide bush is a hedge"),
    ParamSpec::int("shape.depth", [10, 32], 16).help("From north to south"),
    ParamSpec::share("shape.wild", 0.5).help("From clipped to unkempt"),
    ParamSpec::choice("look.season", &SEASONS.names(), "summer")
        .help("Fresh, dark, red or snowed-on leaves"),
    ParamSpec::share("look.berries", 0.0).help("How many berries it carries"),
    ParamSpec::share("look.flowers", 0.3).help("How many flowers it carries"),
    ParamSpec::choice("look.bloom", &BLOOMS.names(), "pink").help("The flowers' colour"),
];

pub(super) struct Bush;

impl Generator for Bush {
    fn id(&self) -> &str {
        "vxcook/bush"
    }

    fn version(&self) -> &str {
        "1.0.0"
    }

    fn description(&self) -> &str {
        "A shrub or a hedge, with flowers or berries"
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
        &[
            "leaf.deep",
            "leaf.dark",
            "leaf.mid",
            "leaf.light",
            "berry",
            "petal",
            "petal.heart",
        ]
    }

    fn code(&self) -> &str {
        include_str!("bush.rs")
    }

    fn generate(&self, params: &Params, rng: &mut Rng, context: Context) -> Entity {
        let size = Vec3::from(
            ["shape.width", "shape.height", "shape.depth"].map(|path| params.number(path)),
        );
        let shrub = Shrub::grow(size, params, rng);
        let mut entity = render(self, context, size.times(vec3(0.8, 1.5, 0.8)), |canvas| {
            shrub.draw(canvas)
        });
        entity.recolor(LEAF, SEASONS.get(params.choice("look.season")));
        entity.recolor(PETAL, BLOOMS.get(params.choice("look.bloom")));
        entity
    }
}

struct Shrub {
    stems: Wood,
    foliage: Foliage,
    berries: Vec<(Vec3, Vec3)>,
    flowers: Vec<(Vec3, Vec3)>,
}

impl Shrub {
    fn grow(size: Vec3, params: &Params, rng: &mut Rng) -> Self {
        let wild = params.number("shape.wild");
        // A long bush is a row of round plants that have grown together.
        let girth = size.x.min(size.z);
        let run = vec3(size.x - girth, 0.0, size.z - girth);
        let plants = (run.length() / (girth * 0.5)).ceil() as usize + 1;
        let radii = vec3(girth / 2.0, size.y * 0.6, girth / 2.0);
        let mut stems = Wood::new(STEM, rng);
        let mut clumps = Vec::new();
        for plant in 0..plants {
            let foot = run * (plant as f32 / (plants - 1).max(1) as f32 - 0.5);
            let middle = foot + Vec3::UP * (size.y * 0.36);
            clumps.push(Clump {
                centre: middle,
                radii: radii * (0.95 - 0.4 * wild),
                shade: -0.3 * wild,
            });
            let phase = rng.between(0.0, 1.0);
            for out in (0..11).rev().map(|index| Vec3::spread(index, 16, phase)) {
                let out = out + Vec3::jitter(rng, 0.3 * wild);
                let share = 0.42 * (1.0 + rng.within(0.35 * wild));
                let centre = middle + out.times(radii) * (0.56 + 0.16 * wild);
                let outwards = vec3(out.x, 0.0, out.z);
                stems.add_bowed(
                    [foot + outwards * 1.5, centre],
                    outwards * -0.5,
                    [0.45, 0.2],
                );
                clumps.push(Clump {
                    centre,
                    radii: radii * share,
                    shade: out.y * 0.2 + rng.within(0.1),
                });
            }
        }
        let foliage = Foliage {
            clumps,
            seed: rng.next_u32(),
            leaves: LEAF,
            leaf: 1.2,
        };
        Self {
            stems,
            berries: foliage.spots(0.08 * params.number("look.berries"), rng),
            flowers: foliage.spots(0.12 * params.number("look.flowers"), rng),
            foliage,
        }
    }

    fn draw(&self, canvas: &mut Canvas) {
        self.foliage.draw(canvas);
        if canvas.refinement() == 1 {
            for &(at, out) in &self.berries {
                canvas.line(at - out, at, BERRY);
            }
            for &(at, out) in &self.flowers {
                canvas.line(at - out * 0.7, at + out * 0.2, PETAL);
            }
        } else {
            for &(at, out) in &self.berries {
                for offset in (0..3).map(|index| Vec3::spread(index, 3, at.x) * 0.42) {
                    canvas.ball(at + out * 0.3 + offset, 0.36, BERRY);
                }
            }
            for &(at, out) in &self.flowers {
                canvas.flower(at + out * 0.45, out, 0.95, [PETAL, HEART]);
            }
        }
        self.stems.draw(canvas);
    }
}
