//! A trunk that forks into limbs, each ending in a clump of leaves.

use super::foliage::{Clump, Foliage};
use super::wood::Wood;
use super::{Palettes, SCALES};
use crate::toolkit::{Canvas, Vec3, render, vec3};
use crate::{Context, Entity, Generator, ParamSpec, Params, Rng, Role};

crate::roles! {
    BARK = "bark", 0x8f6340;
    BARK_MARK = "bark.mark", 0x6b4632;
    LEAF = "leaf.deep", 0x27614a;
    LEAF_DARK = "leaf.dark", 0x37814c;
    LEAF_MID = "leaf.mid", 0x55a84f;
    LEAF_LIGHT = "leaf.light", 0x8fd160;
    FRUIT = "fruit", 0xe2453a;
    PETAL = "petal", 0xfffaf4;
    HEART = "petal.heart", 0xf5c242;
}

const SEASONS: Palettes<4, 4> = Palettes([
    ("spring", [0xb85a86, 0xe07fa8, 0xf7a8c6, 0xffd3e2]),
    ("summer", [0x27614a, 0x37814c, 0x55a84f, 0x8fd160]),
    ("autumn", [0x93402c, 0xc8622e, 0xec9434, 0xfbc94e]),
    ("winter", [0x27614a, 0x37814c, 0x55a84f, 0x8fd160]),
]);
const BARKS: Palettes<2, 2> = Palettes([
    ("oak", [0x8f6340, 0x6b4632]),
    ("birch", [0xf1eee4, 0x4c4a4c]),
]);

const PARAMS: &[ParamSpec] = &[
    ParamSpec::int("shape.height", [20, 80], 36).help("From the ground to the top of the crown"),
    ParamSpec::number("shape.spread", [0.4, 1.1], 0.05, 0.8)
        .help("The crown's width as a share of the height"),
    ParamSpec::number("shape.trunk", [0.15, 0.55], 0.05, 0.35)
        .help("The share of the height that is bare trunk"),
    ParamSpec::number("shape.girth", [0.5, 1.8], 0.1, 1.0)
        .help("Multiplies the thickness of the wood"),
    ParamSpec::share("shape.lean", 0.2).help("How far the trunk leans and bends"),
    ParamSpec::int("shape.limbs", [5, 20], 10).help("Clumps of leaves; more are smaller"),
    ParamSpec::choice("look.season", &SEASONS.names(), "summer")
        .help("Blossom, green leaves, gold leaves or bare twigs"),
    ParamSpec::choice("look.bark", &BARKS.names(), "oak")
        .help("Brown and furrowed, or white and banded"),
    ParamSpec::share("look.fruit", 0.0).help("How much fruit hangs in summer and autumn"),
];

pub(super) struct Broadleaf;

impl Generator for Broadleaf {
    fn id(&self) -> &str {
        "vxcook/tree.broadleaf"
    }

    fn version(&self) -> &str {
        "1.0.0"
    }

    fn description(&self) -> &str {
        "An oak, birch, cherry or apple tree in any season"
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
            "fruit",
            "petal",
            "petal.heart",
        ]
    }

    fn code(&self) -> &str {
        include_str!("broadleaf.rs")
    }

    fn generate(&self, params: &Params, rng: &mut Rng, context: Context) -> Entity {
        let tree = Tree::grow(params, rng);
        let reach = vec3(1.0, 1.25, 1.0) * params.number("shape.height");
        let mut entity = render(self, context, reach, |canvas| tree.draw(canvas));
        entity.recolor(LEAF, SEASONS.get(params.choice("look.season")));
        entity.recolor(BARK, BARKS.get(params.choice("look.bark")));
        entity
    }
}

struct Tree {
    wood: Wood,
    foliage: Foliage,
    fruit: Vec<(Vec3, Vec3)>,
    blossom: Vec<(Vec3, Vec3)>,
    /// The ends of bare branches, with the way that each points.
    tips: Vec<(Vec3, Vec3)>,
}

impl Tree {
    fn grow(params: &Params, rng: &mut Rng) -> Self {
        let height = params.number("shape.height") * rng.between(0.94, 1.04);
        let bare = height * params.number("shape.trunk");
        let width = height * params.number("shape.spread") / 2.0;
        let crown = vec3(
            width * rng.between(0.9, 1.08),
            (height - bare) / 2.0,
            width * rng.between(0.9, 1.08),
        );
        let lean =
            Vec3::heading(rng.between(0.0, 1.0)) * (params.number("shape.lean") * height * 0.2);
        let middle = lean + Vec3::UP * (bare + crown.y);
        let girth = height * 0.058 * params.number("shape.girth");

        let mut wood = Wood::new(BARK, rng);
        wood.banded = params.choice("look.bark") == "birch";
        let fork = lean * 0.6 + Vec3::UP * (bare * 0.9);
        wood.add_bowed(
            [Vec3::default(), fork],
            lean * -0.15,
            [girth * 1.1, girth * 0.85],
        );
        wood.add([fork, middle], [girth * 0.85, girth * 0.4]);
        wood.add_roots(girth, rng);

        let count = params.count("shape.limbs");
        let size = (2.3 / count as f32).sqrt().min(0.6);
        let phase = rng.between(0.0, 1.0);
        let mut clumps = vec![Clump {
            centre: middle,
            radii: crown * 0.62,
            shade: -0.4,
        }];
        // The lowest directions of the sphere are left to the trunk.
        for out in (0..count)
            .rev()
            .map(|index| Vec3::spread(index, count + count / 5, phase))
        {
            let size = size * rng.between(0.85, 1.15);
            let out = out + Vec3::jitter(rng, 0.14);
            let centre = middle + out.times(crown) * (1.0 - size * 0.85);
            let radii = vec3(crown.x, crown.y.min(width * 1.3) * 0.95, crown.z) * size;
            let start = fork.towards(middle, (out.y * 0.6 + 0.35).clamp(0.0, 1.0));
            let sag = vec3(out.x, -0.6, out.z) * (width * 0.08);
            wood.add_bowed([start, centre], sag, [girth * 0.52, girth * 0.22]);
            clumps.push(Clump {
                centre,
                radii,
                shade: out.y * 0.2 + rng.within(0.1) - 0.05,
            });
        }

        let foliage = Foliage {
            clumps,
            seed: rng.next_u32(),
            leaves: LEAF,
            leaf: 1.6,
        };
        let mut tree = Self {
            wood,
            foliage,
            fruit: Vec::new(),
            blossom: Vec::new(),
            tips: Vec::new(),
        };
        match params.choice("look.season") {
            "spring" => tree.blossom = tree.foliage.spots(0.04, rng),
            "winter" => tree.shed(middle, girth, rng),
            _ => tree.fruit = tree.foliage.spots(0.04 * params.number("look.fruit"), rng),
        }
        tree
    }

    /// Puts twigs in the place of the leaves.
    fn shed(&mut self, middle: Vec3, girth: f32, rng: &mut Rng) {
        for clump in self.foliage.clumps.drain(..).skip(1) {
            let out = (clump.centre - middle).unit() + Vec3::UP * 0.6;
            for _ in 0..2 {
                let way = (out + Vec3::jitter(rng, 1.0)).unit();
                let tip = clump.centre + way.times(clump.radii) * 0.85;
                self.wood
                    .add([clump.centre, tip], [girth * 0.22, girth * 0.06]);
                self.tips.push((clump.centre.towards(tip, 0.5), way));
                self.tips.push((tip, way));
            }
        }
    }

    fn draw(&self, canvas: &mut Canvas) {
        let k = canvas.refinement();
        self.foliage.draw(canvas);
        for &(at, out) in &self.fruit {
            canvas.ball(at - out * 0.1, if k == 1 { 0.95 } else { 0.85 }, FRUIT);
        }
        for &(at, out) in &self.blossom {
            match k {
                1 => canvas.dot(at - out * 0.4, PETAL),
                _ => canvas.flower(at + out * 0.4, out, 0.9, [PETAL, HEART]),
            }
        }
        let mut rng = Rng::new(self.foliage.seed);
        for &(at, way) in &self.tips {
            for _ in 0..k / 3 + usize::from(k > 1) {
                canvas.line(
                    at,
                    at + (way + Vec3::jitter(&mut rng, 0.9)).unit() * 1.8,
                    BARK_MARK,
                );
            }
        }
        // Wood comes last, since a leaf drawn across a twig would cut it off.
        self.wood.draw(canvas);
    }
}
