//! Chance that depends on a place, and not on the order in which places are visited.

use super::Vec3;

/// A number from 0 to 1 for a point of the whole-number lattice.
#[inline]
pub fn hash(seed: u32, [x, y, z]: [i32; 3]) -> f32 {
    let mut bits = seed
        ^ (x as u32).wrapping_mul(0x8da6_b343)
        ^ (y as u32).wrapping_mul(0xd816_3841)
        ^ (z as u32).wrapping_mul(0xcb1a_b31f);
    bits = (bits ^ bits >> 16).wrapping_mul(0x7feb_352d);
    bits = (bits ^ bits >> 15).wrapping_mul(0x846c_a68b);
    (bits >> 8) as f32 / (1 << 24) as f32
}

/// Smooth noise from -1 to 1, whose features are about 1 across.
pub fn noise(seed: u32, at: Vec3) -> f32 {
    let split = |at: f32| {
        let cell = at as i32 - i32::from(at < 0.0);
        let part = at - cell as f32;
        (cell, part * part * (3.0 - 2.0 * part))
    };
    let [(x, u), (y, v), (z, w)] = [split(at.x), split(at.y), split(at.z)];
    let mix = |a: f32, b: f32, share: f32| a + (b - a) * share;
    let row = |y, z| mix(hash(seed, [x, y, z]), hash(seed, [x + 1, y, z]), u);
    let layer = |z| mix(row(y, z), row(y + 1, z), v);
    mix(layer(z), layer(z + 1), w) * 2.0 - 1.0
}
