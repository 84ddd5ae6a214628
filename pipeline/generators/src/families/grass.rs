//! A tuft of arching blades, some of which flower or carry seed.

use super::{BLOOMS, Palettes, SCALES};
use crate::toolkit::{Canvas, Vec3, render, vec3};
use crate::{Context, Entity, Generator, ParamSpec, Params, Rng, Role};

crate::roles! {
    BLADE = "blade.dark", 0x2f7a45;
    STALK = "blade.mid", 0x4ba04a;
    BLADE_LIGHT = "blade.light", 0x86cc58;
    STRAW = "straw.dark", 0x9c8444;
    STRAW_MID = "straw.mid", 0xc9ad5c;
    STRAW_LIGHT = "straw.light", 0xecd88a;
    PETAL = "petal", 0xfffaf0;
    HEART = "petal.heart", 0xfbc440;
    EAR = "ear", 0x7a4a2e;
}

const GREENS: Palettes<3, 3> = Palettes([
    ("meadow", [0x2f7a45, 0x4ba04a, 0x86cc58]),
    ("marsh", [0x245c48, 0x3a7f55, 0x69aa68]),
    ("dune", [0x5c8468, 0x86a87c, 0xbcd09a]),
]);

const PARAMS: &[ParamSpec] = &[
    ParamSpec::int("shape.height", [4, 24], 10).help("The length of the longest blades"),
    ParamSpec::int("shape.width", [2, 32], 8).help("The width of the patch that they grow from"),
    ParamSpec::int("shape.blades", [4, 60], 10)
        .help("How many there are; finer scales add more between them"),
    ParamSpec::share("shape.arch", 0.5).help("From upright reeds to a fountain"),
    ParamSpec::choice("look.green", &GREENS.names(), "meadow").help("The blades' colour"),
    ParamSpec::share("look.dry", 0.0).help("The share of blades that have turned to straw"),
    ParamSpec::int("look.flowers", [0, 12], 1).help("How many stalks end in a flower"),
    ParamSpec::choice("look.bloom", &BLOOMS.names(), "white").help("The flowers' colour"),
    ParamSpec::int("look.ears", [0, 12], 0)
        .help("How many stalks end in a brown ear, as bulrushes do"),
];

pub(super) struct Grass;

impl Generator for Grass {
    fn id(&self) -> &str {
        "vxcook/grass"
    }

    fn version(&self) -> &str {
        "1.0.0"
    }

    fn description(&self) -> &str {
        "A tuft of grass, wild flowers or reeds"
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
        &["petal", "petal.heart", "ear"]
    }

    fn code(&self) -> &str {
        include_str!("grass.rs")
    }

    fn generate(&self, params: &Params, rng: &mut Rng, context: Context) -> Entity {
        let tuft = Tuft::grow(params, rng);
        let reach =
            Vec3::ONE * (params.number("shape.height") * 1.2 + params.number("shape.width") + 4.0);
        let mut entity = render(self, context, reach, |canvas| tuft.draw(canvas));
        entity.recolor(BLADE, GREENS.get(params.choice("look.green")));
        entity.recolor(PETAL, BLOOMS.get(params.choice("look.bloom")));
        entity
    }
}

struct Tuft {
    blades: Vec<Blade>,
    flowers: Vec<Blade>,
    ears: Vec<Blade>,
    seed: u32,
}

#[derive(Clone, Copy)]
struct Blade {
    root: Vec3,
    /// The level direction that it leans in.
    out: Vec3,
    length: f32,
    arch: f32,
    /// The first of its three roles, darkest first.
    roles: u8,
}

impl Tuft {
    fn grow(params: &Params, rng: &mut Rng) -> Self {
        let [height, width, arch] =
            ["shape.height", "shape.width", "shape.arch"].map(|path| params.number(path));
        let mut sow = |path: &str, [shortest, longest]: [f32; 2], arch: f32| -> Vec<Blade> {
            let (count, phase) = (params.count(path), rng.between(0.0, 1.0));
            let blade = |index: usize| {
                let turns = phase + index as f32 * Vec3::GOLDEN_TURN;
                let edge = ((index as f32 + 0.3) / count as f32).sqrt();
                Blade {
                    root: Vec3::heading(turns) * (edge * width / 2.0) + Vec3::UP * 0.01,
                    out: Vec3::heading(turns + rng.within(0.08)),
                    length: height * rng.between(shortest, longest) * (1.0 - 0.25 * edge),
                    arch: arch * (0.15 + edge) * rng.between(0.7, 1.3),
                    roles: if rng.chance(params.number("look.dry")) {
                        STRAW
                    } else {
                        BLADE
                    },
                }
            };
            (0..count).map(blade).collect()
        };
        Self {
            blades: sow("shape.blades", [0.65, 1.1], arch),
            flowers: sow("look.flowers", [1.0, 1.25], arch * 0.5),
            ears: sow("look.ears", [1.1, 1.3], arch * 0.25),
            seed: rng.next_u32(),
        }
    }

    fn draw(&self, canvas: &mut Canvas) {
        let k = canvas.refinement();
        let mut rng = Rng::new(self.seed);
        for blade in &self.blades {
            for _ in 0..k.min(6) / 2 {
                let sibling = Blade {
                    root: blade.root + Vec3::heading(rng.between(0.0, 1.0)) * 0.7,
                    out: (blade.out + blade.out.cross(Vec3::UP) * rng.within(0.5)).unit(),
                    length: blade.length * rng.between(0.5, 0.9),
                    arch: blade.arch * rng.between(0.6, 1.1),
                    ..*blade
                };
                sibling.draw(canvas, 0.26);
            }
            blade.draw(canvas, 0.36);
        }
        for stalk in self.flowers.iter().chain(&self.ears) {
            for step in 0..8 {
                let [from, to] = [step, step + 1].map(|step| stalk.point(step as f32 / 8.0));
                canvas.limb(from, to, [0.13; 2], STALK);
            }
        }
        for stalk in &self.ears {
            let radius = if k == 1 { 0.0 } else { 0.5 };
            canvas.limb(stalk.point(0.76), stalk.point(0.93), [radius; 2], EAR);
        }
        for stalk in &self.flowers {
            let head = stalk.point(1.0);
            if k == 1 {
                for way in [vec3(1.0, 0.0, 0.0), vec3(0.0, 0.0, 1.0)] {
                    canvas.line(head - way, head + way, PETAL);
                }
                canvas.dot(head, HEART);
            } else {
                canvas.flower(
                    head,
                    (Vec3::UP + stalk.out * 0.35).unit(),
                    1.5,
                    [PETAL, HEART],
                );
            }
        }
    }
}

impl Blade {
    fn point(&self, share: f32) -> Vec3 {
        let bend = self.arch * share;
        let rise = share * (1.0 - 0.3 * bend * share);
        self.root + (Vec3::UP * rise + self.out * (bend * (0.25 + 0.5 * share))) * self.length
    }

    /// A ribbon that reaches `width` to each side and comes to a point.
    fn draw(&self, canvas: &mut Canvas, width: f32) {
        let k = canvas.refinement();
        let steps = (self.length * k as f32 * 1.5) as usize + 1;
        let across = self.out.cross(Vec3::UP) * if k > 2 { width } else { 0.0 };
        for step in 0..steps {
            let [share, next] = [step, step + 1].map(|step| step as f32 / steps as f32);
            let role = self.roles + u8::from(share > 0.3) + u8::from(share > 0.7);
            let (at, side) = (self.point(share), across * (1.0 - share * share * share));
            canvas.line(at, self.point(next), role);
            canvas.line(at, at + side, role);
            // One half of a blade is folded away from the light.
            canvas.line(
                at,
                at - side,
                if k > 2 {
                    (role - 1).max(self.roles)
                } else {
                    role
                },
            );
        }
    }
}
