//! Masses of leaves: lumps at the native scale, and single leaves over them at finer ones.

use crate::Rng;
use crate::toolkit::{Canvas, Vec3, noise, vec3};

/// The leaf roles, counted from the darkest.
const TONES: u8 = 4;

/// An ellipsoid of leaves.
#[derive(Clone, Copy)]
pub(super) struct Clump {
    pub centre: Vec3,
    pub radii: Vec3,
    /// Makes it lighter or darker than its neighbours.
    pub shade: f32,
}

pub(super) struct Foliage {
    pub clumps: Vec<Clump>,
    pub seed: u32,
    /// The first of four leaf roles, darkest first.
    pub leaves: u8,
    /// A leaf's length.
    pub leaf: f32,
}

impl Foliage {
    pub fn draw(&self, canvas: &mut Canvas) {
        let is_fine = canvas.refinement() > 1;
        for clump in &self.clumps {
            let radii = clump.radii - Vec3::ONE * if is_fine { 0.6 } else { 0.0 };
            let reach = radii * 1.15;
            canvas.paint(clump.centre - reach, clump.centre + reach, |at| {
                let local = (at - clump.centre).over(radii);
                match local.length() {
                    1.15.. => None,
                    ..0.7 => Some(self.leaves + 1),
                    distance if distance > self.bulge(at) => None,
                    _ => Some(
                        self.leaves
                            + self
                                .tone(clump, local, at, 0.0)
                                .saturating_sub(is_fine.into()),
                    ),
                }
            });
        }
        if is_fine {
            self.draw_leaves(canvas);
        }
    }

    fn draw_leaves(&self, canvas: &mut Canvas) {
        let has_ribs = canvas.refinement() >= 10;
        let length = self.leaf + 1.4 * canvas.grain();
        let mut rng = Rng::new(self.seed);
        for (clump, at, out) in self.surface(3.0 / (length * length)) {
            let out = (out + Vec3::jitter(&mut rng, 0.3)).unit();
            // Leaves hang down the clump like shingles, with their tips lifted.
            let hanging = Vec3::jitter(&mut rng, 0.7) - Vec3::UP;
            let across = hanging.cross(out).unit();
            let along = (out.cross(across) + out * 0.5).unit() * (length * rng.between(0.85, 1.15));
            let tone = self.tone(
                clump,
                (at - clump.centre).over(clump.radii),
                at,
                rng.within(0.5) + 0.05,
            );
            let roles = [tone, tone.saturating_sub(has_ribs.into())].map(|tone| self.leaves + tone);
            let base = at - along * 0.5 + out * rng.between(-0.3, 0.15);
            canvas.leaf(base, along, across * (self.leaf * 0.3), roles);
        }
    }

    /// Places for fruit or flowers, with the way out. `density` is how many a voxel's face holds.
    pub fn spots(&self, density: f32, rng: &mut Rng) -> Vec<(Vec3, Vec3)> {
        const MOST: f32 = 0.12;
        let spots = self
            .surface(MOST)
            .filter(|(_, at, out)| at.y > 1.5 && out.y > -0.5);
        spots
            .filter(|_| rng.chance(density / MOST))
            .map(|(_, at, out)| (at, out))
            .collect()
    }

    /// Points spread over the outside of the foliage, each with its clump and the way out.
    fn surface(&self, density: f32) -> impl Iterator<Item = (&Clump, Vec3, Vec3)> {
        self.clumps.iter().flat_map(move |clump| {
            let Vec3 { x, y, z } = clump.radii;
            let count = (4.19 * (x * y + y * z + z * x) * density) as usize;
            (0..count).filter_map(move |index| {
                let out = Vec3::spread(index, count, clump.centre.x + clump.centre.y);
                let offset = out.times(clump.radii);
                let at = clump.centre + offset * self.bulge(clump.centre + offset);
                let buries = |other: &Clump| {
                    !std::ptr::eq(other, clump)
                        && (at - other.centre).over(other.radii).length() < 0.9
                };
                (!self.clumps.iter().any(buries)).then_some((clump, at, out))
            })
        })
    }

    /// How far the surface lies from a clump's centre, as a share of its radius.
    fn bulge(&self, at: Vec3) -> f32 {
        1.0 + 0.14 * noise(self.seed, at * 0.42)
    }

    fn tone(&self, clump: &Clump, local: Vec3, at: Vec3, shift: f32) -> u8 {
        let light = local.dot(vec3(0.12, 0.9, 0.2))
            + clump.shade
            + shift
            + 0.3 * noise(!self.seed, at * (1.1 / self.leaf));
        (((light + 0.95) * 1.8) as u8).min(TONES - 1)
    }
}
