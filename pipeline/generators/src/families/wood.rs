//! Trunks and branches.

use crate::Rng;
use crate::toolkit::{Canvas, Vec3, noise, vec3};

/// A tapering piece of wood.
#[derive(Clone, Copy)]
pub(super) struct Limb {
    pub ends: [Vec3; 2],
    pub radii: [f32; 2],
}

/// A skeleton, and its bark.
pub(super) struct Wood {
    pub limbs: Vec<Limb>,
    seed: u32,
    /// The bark's role. The next one is its marks.
    bark: u8,
    /// Whether the marks are a birch's bands, and not furrows.
    pub banded: bool,
}

impl Wood {
    pub fn new(bark: u8, rng: &mut Rng) -> Self {
        Self {
            limbs: Vec::new(),
            seed: rng.next_u32(),
            bark,
            banded: false,
        }
    }

    pub fn add(&mut self, ends: [Vec3; 2], radii: [f32; 2]) {
        self.limbs.push(Limb { ends, radii });
    }

    /// Adds a branch that bows by `bend` at its middle.
    pub fn add_bowed(&mut self, [from, to]: [Vec3; 2], bend: Vec3, [first, last]: [f32; 2]) {
        const PIECES: usize = 4;
        for piece in 0..PIECES {
            let shares = [piece, piece + 1].map(|joint| joint as f32 / PIECES as f32);
            self.add(
                shares.map(|share| from.towards(to, share) + bend * (4.0 * share * (1.0 - share))),
                shares.map(|share| first + (last - first) * share),
            );
        }
    }

    /// Adds roots around a trunk that stands at the origin.
    pub fn add_roots(&mut self, trunk: f32, rng: &mut Rng) {
        let phase = rng.between(0.0, 1.0);
        for root in 0..5 {
            let out = Vec3::heading(phase + root as f32 / 5.0 + rng.within(0.04));
            let tip = out * (trunk * rng.between(1.6, 2.1));
            self.add(
                [out * (trunk * 0.3) + Vec3::UP * (trunk * 1.1), tip],
                [trunk * 0.62, trunk * 0.3],
            );
        }
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        let is_fine = canvas.refinement() > 1;
        let stretch = match (self.banded, canvas.refinement()) {
            (true, 1) => vec3(0.5, 0.9, 0.5),
            (true, _) => vec3(0.6, 1.8, 0.6),
            (false, 1) => vec3(0.9, 0.15, 0.9),
            (false, 2) => vec3(1.5, 0.2, 1.5),
            (false, _) => vec3(2.4, 0.3, 2.4),
        };
        for limb in &self.limbs {
            canvas.rough_limb(limb.ends, limb.radii, self.bark, |at, depth| {
                let grain = noise(self.seed, at.times(stretch));
                let is_furrowed = is_fine && !self.banded;
                let relief = if is_furrowed {
                    grain * (limb.radii[0] * 0.15).min(0.28)
                } else {
                    0.0
                };
                let is_mark = grain < if self.banded { -0.42 } else { -0.15 };
                (depth + relief >= 0.0).then_some(self.bark + u8::from(is_mark))
            });
        }
    }
}
