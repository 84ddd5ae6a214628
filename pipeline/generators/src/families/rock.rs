//! Stones cut from ellipsoids by flat facets.

use super::{Palettes, SCALES};
use crate::toolkit::{Canvas, Vec3, hash, noise, render, vec3};
use crate::{Context, Entity, Generator, ParamSpec, Params, Rng, Role};

crate::roles! {
    CRACK = "stone.crack", 0x4c5262;
    DARK = "stone.dark", 0x7c8494;
    MID = "stone.mid", 0x9ea5b0;
    LIGHT = "stone.light", 0xc4c8cc;
    MOSS = "moss", 0x4f8f48;
    MOSS_LIGHT = "moss.light", 0x79b354;
    LICHEN = "lichen", 0xdcd9a0;
}

const STONES: Palettes<4, 4> = Palettes([
    ("granite", [0x4c5262, 0x7c8494, 0x9ea5b0, 0xc4c8cc]),
    ("sandstone", [0x7a4630, 0xb87648, 0xd69c62, 0xeec48a]),
    ("basalt", [0x22242e, 0x3e4250, 0x545a68, 0x747a88]),
    ("chalk", [0x8c8878, 0xc6c2b0, 0xe0dccb, 0xf6f3e6]),
]);

const PARAMS: &[ParamSpec] = &[
    ParamSpec::int("shape.width", [6, 64], 16).help("The main stone's size from west to east"),
    ParamSpec::number("shape.height", [0.3, 1.8], 0.05, 0.75)
        .help("Its height as a share of its width"),
    ParamSpec::number("shape.depth", [0.5, 1.3], 0.05, 0.85)
        .help("Its depth as a share of its width"),
    ParamSpec::share("shape.angular", 0.7).help("From a river stone to a freshly broken one"),
    ParamSpec::int("shape.stones", [0, 8], 2).help("Smaller stones around it"),
    ParamSpec::choice("look.stone", &STONES.names(), "granite").help("The kind of rock"),
    ParamSpec::share("look.strata", 0.0).help("How strongly it is layered"),
    ParamSpec::share("look.cracks", 0.4).help("How much of it is cracked"),
    ParamSpec::share("look.moss", 0.2).help("How much of its top is overgrown"),
];

pub(super) struct Rock;

impl Generator for Rock {
    fn id(&self) -> &str {
        "vxcook/rock"
    }

    fn version(&self) -> &str {
        "1.0.1"
    }

    fn description(&self) -> &str {
        "A boulder, a slab or a standing stone, with smaller ones around it"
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

    fn code(&self) -> &str {
        include_str!("rock.rs")
    }

    fn generate(&self, params: &Params, rng: &mut Rng, context: Context) -> Entity {
        let size = vec3(
            1.0,
            params.number("shape.height"),
            params.number("shape.depth"),
        ) * params.number("shape.width");
        let angular = params.number("shape.angular");
        let surface = Surface {
            seed: rng.next_u32(),
            bedding: (Vec3::UP + Vec3::jitter(rng, 0.18)).unit(),
            strata: params.number("look.strata"),
            cracks: params.number("look.cracks"),
            moss: params.number("look.moss"),
        };
        let mut stones = vec![Stone::cut(Vec3::default(), size, angular, rng)];
        let phase = rng.between(0.0, 0.4);
        for index in 0..params.count("shape.stones") {
            let width = (size.x * rng.between(0.22, 0.42)).max(3.0);
            let out = Vec3::heading(phase + index as f32 * Vec3::GOLDEN_TURN);
            let foot = out.times(size) * rng.between(0.5, 0.62);
            stones.push(Stone::cut(foot, vec3(1.0, 0.75, 0.9) * width, angular, rng));
        }
        let reach = size.times(vec3(0.7, 1.4, 0.7)) + Vec3::ONE * (size.x * 0.3 + 2.0);
        let mut entity = render(self, context, reach, |canvas| {
            // Weathering can take all of a small stone, and must leave this.
            canvas.fill(vec3(-1.0, 0.0, -1.0), Vec3::ONE, MID);
            stones.iter().for_each(|stone| stone.draw(canvas, &surface));
        });
        entity.recolor(CRACK, STONES.get(params.choice("look.stone")));
        entity
    }
}

struct Stone {
    centre: Vec3,
    radii: Vec3,
    /// How far out the uncut stone reaches, in radii.
    roundness: f32,
    /// Each facet's normal, and its distance from the centre in radii.
    facets: Vec<(Vec3, f32)>,
}

impl Stone {
    fn cut(foot: Vec3, size: Vec3, angular: f32, rng: &mut Rng) -> Self {
        const FACETS: usize = 15;
        let phase = rng.between(0.0, 1.0);
        let facet = |index| {
            let normal = (Vec3::spread(index, FACETS, phase) + Vec3::jitter(rng, 0.3)).unit();
            (normal, 1.02 - angular * rng.between(0.05, 0.36))
        };
        Self {
            // Its lowest part is buried, so that it lies on a broad base.
            centre: foot + Vec3::UP * (size.y * 0.27),
            radii: size.times(vec3(0.5, 0.75, 0.5)),
            roundness: 1.0 + 0.25 * angular,
            facets: (0..FACETS).map(facet).collect(),
        }
    }

    fn draw(&self, canvas: &mut Canvas, surface: &Surface) {
        let thickness = self.radii.x.min(self.radii.y).min(self.radii.z);
        let reach = self.radii * self.roundness + Vec3::ONE;
        let k = canvas.refinement();
        canvas.paint(self.centre - reach, self.centre + reach, |at| {
            let local = (at - self.centre).over(self.radii);
            let length = local.length();
            let (mut normal, mut depth) =
                (local * (1.0 / length.max(1e-3)), self.roundness - length);
            for &(facet, distance) in &self.facets {
                if distance - facet.dot(local) < depth {
                    (normal, depth) = (facet, distance - facet.dot(local));
                }
            }
            match depth * thickness {
                ..-0.9 => None,
                1.8.. => Some(DARK),
                depth => surface.role(at, normal, depth, k),
            }
        });
    }
}

/// What weather has done to the stones.
struct Surface {
    seed: u32,
    /// The normal of the layers.
    bedding: Vec3,
    strata: f32,
    cracks: f32,
    moss: f32,
}

impl Surface {
    /// What is at a point that lies `depth` under a facet.
    fn role(&self, at: Vec3, normal: Vec3, mut depth: f32, k: usize) -> Option<u8> {
        let noise = |salt: u32, frequency: f32| noise(self.seed.wrapping_add(salt), at * frequency);
        let grain = 1.0 / k as f32;
        let layer = hash(
            self.seed,
            [(at.dot(self.bedding) * 0.5 + 100.0) as i32, 0, 0],
        ) * 2.0
            - 1.0;
        depth += 0.25 * noise(0, 0.25) + 0.6 * self.strata * layer;
        let (mottle, grit) = match k {
            1 => (0.0, 0.0),
            _ => (noise(1, 0.9), noise(2, (k as f32 * 0.5).min(3.5))),
        };
        depth += 0.09 * mottle + 0.04 * grit;

        let growth = normal.y * 0.55 + 0.6 * noise(3, 0.2) + 0.12 * mottle + 0.1 * grit - 1.05
            + 1.2 * self.moss;
        if self.moss > 0.0 && growth > 0.0 {
            let cushion = if k == 1 {
                0.0
            } else {
                growth.min(0.2) + 0.1 * grit
            };
            let role = if growth + 0.3 * grit > 0.22 {
                MOSS_LIGHT
            } else {
                MOSS
            };
            return (depth + cushion >= 0.0).then_some(role);
        }
        let fissure = (noise(4, 0.15) + 0.05 * mottle).abs() / (0.012 + 0.05 * grain);
        if fissure < 1.0 && noise(5, 0.13) < 1.7 * self.cracks - 0.85 && self.cracks > 0.0 {
            let groove = if k == 1 { 0.0 } else { 0.45 };
            return (depth >= groove).then_some(if k == 1 { DARK } else { CRACK });
        }
        if depth < 0.0 {
            return None;
        }
        if k > 1 && noise(6, 0.7) + 0.25 * grit > 0.72 {
            return Some(LICHEN);
        }
        let facing = normal.dot(vec3(-0.25, 0.9, 0.2)) - 0.25;
        let light =
            facing * (1.0 - self.strata) + layer * self.strata + 0.12 * mottle + 0.25 * grit;
        Some(match light {
            ..-0.25 => DARK,
            0.4.. => LIGHT,
            _ => MID,
        })
    }
}
