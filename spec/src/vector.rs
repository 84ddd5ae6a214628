//! Points and directions, for generators and cameras alike.
//!
//! SIMD libraries do not promise equal rounding on every platform, which paks and frames need.

use core::ops::{Add, Mul, Sub};

use libm::sqrtf;

/// A source of random offsets.
pub trait Jitter {
    /// A number from `-reach` to `reach`.
    fn within(&mut self, reach: f32) -> f32;
}

/// A point or a direction.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vec3 {
    /// Eastwards.
    pub x: f32,
    /// Upwards.
    pub y: f32,
    /// Southwards.
    pub z: f32,
}

/// A point or a direction.
#[inline]
pub const fn vec3(x: f32, y: f32, z: f32) -> Vec3 {
    Vec3 { x, y, z }
}

impl Vec3 {
    /// One step up.
    pub const UP: Self = vec3(0.0, 1.0, 0.0);
    /// One step along every axis.
    pub const ONE: Self = vec3(1.0, 1.0, 1.0);

    /// The vector with these coordinates.
    #[inline]
    pub const fn new(x: f32, y: f32, z: f32) -> Self {
        Self { x, y, z }
    }

    /// The level direction that is this many whole turns from east, towards south.
    pub fn heading(turns: f32) -> Self {
        let (sin, cos) = libm::sincosf(turns * core::f32::consts::TAU);
        vec3(cos, 0.0, sin)
    }

    /// One of `count` directions that cover a sphere evenly, from the top down.
    pub fn spread(index: usize, count: usize, phase: f32) -> Self {
        let y = 1.0 - (2 * index + 1) as f32 / count as f32;
        Self::heading(phase + index as f32 * Self::GOLDEN_TURN) * sqrtf(1.0 - y * y) + Self::UP * y
    }

    /// The share of a turn whose multiples never line up.
    pub const GOLDEN_TURN: f32 = 0.381_966;

    /// A point within `reach` of the origin along each axis.
    pub fn jitter(rng: &mut impl Jitter, reach: f32) -> Self {
        vec3(rng.within(reach), rng.within(reach), rng.within(reach))
    }

    /// The dot product.
    #[inline]
    pub fn dot(self, other: Self) -> f32 {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    /// The cross product.
    #[inline]
    pub fn cross(self, other: Self) -> Self {
        vec3(
            self.y * other.z - self.z * other.y,
            self.z * other.x - self.x * other.z,
            self.x * other.y - self.y * other.x,
        )
    }

    /// The distance from the origin.
    #[inline]
    pub fn length(self) -> f32 {
        sqrtf(self.dot(self))
    }

    /// The same direction with a length of 1. The origin gives [`Self::UP`].
    #[inline]
    pub fn unit(self) -> Self {
        match self.length() {
            length if length > 1e-6 => self * (1.0 / length),
            _ => Self::UP,
        }
    }

    /// Each coordinate multiplied by that of `other`.
    #[inline]
    pub fn times(self, other: Self) -> Self {
        vec3(self.x * other.x, self.y * other.y, self.z * other.z)
    }

    /// Each coordinate divided by that of `other`.
    #[inline]
    pub fn over(self, other: Self) -> Self {
        vec3(self.x / other.x, self.y / other.y, self.z / other.z)
    }

    /// The point that is `share` of the way to `other`.
    #[inline]
    pub fn towards(self, other: Self, share: f32) -> Self {
        self + (other - self) * share
    }

    /// The two opposite corners of the box between this point and `other`, least first.
    #[inline]
    pub fn corners(self, other: Self) -> [Self; 2] {
        [f32::min, f32::max].map(|pick| {
            vec3(
                pick(self.x, other.x),
                pick(self.y, other.y),
                pick(self.z, other.z),
            )
        })
    }
}

impl Add for Vec3 {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        vec3(self.x + other.x, self.y + other.y, self.z + other.z)
    }
}

impl Sub for Vec3 {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        vec3(self.x - other.x, self.y - other.y, self.z - other.z)
    }
}

impl Mul<f32> for Vec3 {
    type Output = Self;

    #[inline]
    fn mul(self, by: f32) -> Self {
        vec3(self.x * by, self.y * by, self.z * by)
    }
}

impl From<[f32; 3]> for Vec3 {
    #[inline]
    fn from([x, y, z]: [f32; 3]) -> Self {
        vec3(x, y, z)
    }
}

impl From<[i16; 3]> for Vec3 {
    #[inline]
    fn from([x, y, z]: [i16; 3]) -> Self {
        vec3(x.into(), y.into(), z.into())
    }
}

impl From<Vec3> for [f32; 3] {
    #[inline]
    fn from(Vec3 { x, y, z }: Vec3) -> Self {
        [x, y, z]
    }
}
