//! A straight trunk under tiers of drooping boughs.

use super::wood::Wood;
use super::{Palettes, SCALES};
use crate::toolkit::{Canvas, Vec3, noise, render, vec3};
use crate::{Context, Entity, Generator, ParamSpec, Params, Rng, Role};

crate::roles! {
    BARK = "bark", 0x7d5238;
    BARK_MARK = "bark.mark", 0x573628;
    NEEDLE = "needle.deep", 0x17473f;
    NEEDLE_DARK = "needle.dark", 0x22664e;
    NEEDLE_MID = "needle.mid", 0x338a5c;
    NEEDLE_LIGHT = "needle.light", 0x62b574;
    SNOW = "snow", 0xf6faff;
    CONE = "cone", 0xa8703e;
    CONE_SCALE = "cone.scale", 0x6e4428;
}

const NEEDLES: Palettes<3, 4> = Palettes([
    ("green", [0x17473f, 0x22664e, 0x338a5c, 0x62b574]),
    ("blue", [0x1f4650, 0x2f6870, 0x4b9092, 0x8cc4bc]),
    ("gold", [0x6e4a22, 0xa8742a, 0xd6a238, 0xf2d062]),
]);

const PARAMS: &[ParamSpec] = &[
    ParamSpec::int("shape.height", [20, 96], 44).help("From the ground to the tip"),
    ParamSpec::number("shape.spread", [0.3, 0.8], 0.05, 0.55)
        .help("The lowest tier's width as a share of the height"),
    ParamSpec::number("shape.trunk", [0.05, 0.5], 0.05, 0.15)
        .help("The share of the height that is bare trunk"),
    ParamSpec::int("shape.tiers", [3, 9], 5).help("Rings of boughs"),
    ParamSpec::share("shape.ragged", 0.5).help("How deep the gaps between boughs are"),
    ParamSpec::choice("look.needles", &NEEDLES.names(), "green")
        .help("A fir, a blue spruce or a larch in autumn"),
    ParamSpec::share("look.snow", 0.0).help("How much of the boughs lies under snow"),
    ParamSpec::share("look.cones", 0.15).help("The share of boughs that carry a cone"),
];

pub(super) struct Conifer;

impl Generator for Conifer {
    fn id(&self) -> &str {
        "vxcook/tree.conifer"
    }

    fn version(&self) -> &str {
        "1.0.0"
    }

    fn description(&self) -> &str {
        "A fir, spruce or larch, with cones or snow"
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
            "needle.deep",
            "needle.dark",
            "needle.mid",
            "needle.light",
            "snow",
            "cone",
            "cone.scale",
        ]
    }

    fn code(&self) -> &str {
        include_str!("conifer.rs")
    }

    fn generate(&self, params: &Params, rng: &mut Rng, context: Context) -> Entity {
        let tree = Tree::grow(params, rng);
        let reach = vec3(0.6, 1.25, 0.6) * params.number("shape.height");
        let mut entity = render(self, context, reach, |canvas| tree.draw(canvas));
        entity.recolor(NEEDLE, NEEDLES.get(params.choice("look.needles")));
        entity
    }
}

struct Tree {
    wood: Wood,
    tiers: Vec<Tier>,
    cones: Vec<Vec3>,
    snow: f32,
    seed: u32,
}

/// A hollow-sided cone whose rim is a star.
struct Tier {
    rim: f32,
    apex: f32,
    radius: f32,
    /// How far each bough reaches, as a share of the radius.
    boughs: Vec<f32>,
    phase: f32,
    ragged: f32,
}

impl Tier {
    /// How far the rim lies from the trunk at a heading.
    fn reach(&self, turns: f32) -> f32 {
        let place = (turns - self.phase + 2.0) * self.boughs.len() as f32;
        let bough = self.boughs[place as usize % self.boughs.len()];
        let off_centre = (place.fract() - 0.5).abs() * 2.0;
        self.radius * bough * (1.0 - self.ragged * off_centre)
    }

    /// The height of the upper side, at this share of the way from the trunk to the rim.
    fn top(&self, out: f32) -> f32 {
        self.rim + 1.0 + (self.apex - self.rim - 1.0) * (1.0 - out) * (1.0 - 0.35 * out)
    }

    fn point(&self, turns: f32, out: f32) -> Vec3 {
        Vec3::heading(turns) * (self.reach(turns) * out) + Vec3::UP * self.top(out)
    }
}

impl Tree {
    fn grow(params: &Params, rng: &mut Rng) -> Self {
        let height = params.number("shape.height") * rng.between(0.9, 1.06);
        let bare = height * params.number("shape.trunk");
        let widest = height * params.number("shape.spread") / 2.0 * rng.between(1.0, 1.2);
        let count = params.count("shape.tiers");
        let spacing = (height - bare) / (count as f32 + 0.5);
        let tier = |index: usize| {
            let rim = bare + spacing * (index as f32 + rng.within(0.1));
            let radius =
                widest * (1.0 - index as f32 / (count as f32 + 0.5)) * rng.between(0.94, 1.06)
                    + 0.6;
            Tier {
                rim,
                apex: (rim + spacing * 2.2).min(height),
                radius,
                boughs: (0..5 + (radius / 3.0) as usize)
                    .map(|_| rng.between(0.88, 1.06))
                    .collect(),
                phase: rng.between(0.0, 1.0),
                ragged: 0.5 * params.number("shape.ragged"),
            }
        };
        let tiers: Vec<Tier> = (0..count).map(tier).collect();

        let mut wood = Wood::new(BARK, rng);
        let girth = height * 0.042;
        wood.add(
            [Vec3::default(), Vec3::UP * (height - spacing * 1.3)],
            [girth, 0.3],
        );
        wood.add_roots(girth * 0.85, rng);
        let mut cones = Vec::new();
        for tier in &tiers[..count - 1] {
            for bough in 0..tier.boughs.len() {
                let turns = tier.phase + (bough as f32 + 0.5) / tier.boughs.len() as f32;
                if rng.chance(params.number("look.cones")) {
                    cones.push(tier.point(turns, 0.88) - Vec3::UP * 2.0);
                }
            }
        }
        Self {
            wood,
            tiers,
            cones,
            snow: params.number("look.snow"),
            seed: rng.next_u32(),
        }
    }

    fn draw(&self, canvas: &mut Canvas) {
        let is_fine = canvas.refinement() > 1;
        for tier in &self.tiers {
            self.draw_mass(canvas, tier);
            if is_fine {
                self.draw_sprays(canvas, tier);
            }
        }
        for &cone in &self.cones {
            let ends = [cone + Vec3::UP * 0.4, cone - Vec3::UP * 1.2];
            let radii = if is_fine { [0.6, 0.3] } else { [0.0; 2] };
            canvas.rough_limb(ends, radii, CONE, |at, depth| {
                let is_gap = ((at.y + at.x * 0.5 + 100.0) * 2.2).fract() < 0.35;
                (depth >= 0.0).then_some(if is_gap { CONE_SCALE } else { CONE })
            });
        }
        self.wood.draw(canvas);
    }

    fn draw_mass(&self, canvas: &mut Canvas, tier: &Tier) {
        let is_fine = canvas.refinement() > 1;
        let inset = if is_fine { 0.7 } else { 0.0 };
        let corner = vec3(1.1, 0.0, 1.1) * tier.radius;
        canvas.columns(corner * -1.0, corner, |canvas, foot| {
            let turns = libm::atan2f(foot.z, foot.x) / std::f32::consts::TAU;
            let out = foot.length() / (tier.reach(turns) - inset).max(0.75);
            if out > 1.0 {
                return;
            }
            let top = tier.top(out) - inset * 0.5;
            let bottom = tier.rim - 0.5 + inset + (tier.apex - tier.rim) * 0.12 * (1.0 - out);
            let role = self.role(foot + Vec3::UP * top, out, if is_fine { -0.2 } else { 0.0 });
            let skin = if role == SNOW { 1.5 } else { 2.5 };
            canvas.pillar(foot, [bottom, top], NEEDLE + 1);
            canvas.pillar(foot, [bottom.max(top - skin), top], role);
        });
    }

    /// Twigs that run down a tier, with needles to both sides.
    fn draw_sprays(&self, canvas: &mut Canvas, tier: &Tier) {
        const LENGTH: f32 = 2.4;
        let mut rng = Rng::new(self.seed ^ tier.rim.to_bits());
        let k = canvas.refinement() as f32;
        let count = (tier.radius * (tier.radius + tier.apex - tier.rim) * (0.5 + 0.1 * k)) as usize;
        for index in 0..count {
            let turns = (index as f32 * Vec3::GOLDEN_TURN).fract();
            let out = ((index + 1) as f32 / count as f32).sqrt();
            let tip = tier.point(turns, out) + Vec3::UP * rng.between(-0.5, 0.2);
            let slope = (tier.point(turns, out + 0.05) - tier.point(turns, out)).unit();
            let along = (slope + Vec3::heading(turns) * 0.4 + Vec3::jitter(&mut rng, 0.3)).unit();
            let role = self.role(tip, out, rng.within(0.15) + 0.05);
            let base = tip - along * LENGTH;
            let side = along.cross(Vec3::UP).unit();
            let pairs = (LENGTH * k / 3.0) as usize;
            canvas.line(base, tip, role);
            for pair in 0..pairs {
                let share = pair as f32 / pairs as f32;
                let root = base.towards(tip, share);
                for side in [side, side * -1.0] {
                    canvas.line(
                        root,
                        root + (side + along * 0.8) * (0.7 - 0.35 * share),
                        role,
                    );
                }
            }
        }
    }

    /// Boughs get lighter towards their tips, and snow lies further in.
    fn role(&self, at: Vec3, out: f32, shift: f32) -> u8 {
        let patch = noise(self.seed, at * 0.35);
        if self.snow > 0.0 && out + 0.25 * patch < 0.45 + 0.6 * self.snow {
            return SNOW;
        }
        let is_leader = self.tiers.last().is_some_and(|top| at.y > top.rim + 2.0);
        let light = if is_leader { out.max(0.7) } else { out } + shift + 0.12 * patch;
        NEEDLE
            + [0.3, 0.58, 0.84]
                .iter()
                .filter(|&&edge| light > edge)
                .count() as u8
    }
}
