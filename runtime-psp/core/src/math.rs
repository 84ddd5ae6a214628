//! The little geometry that cameras need.

use core::ops::{Add, Mul, Sub};

/// A point or a direction, in world pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vec3 {
    /// East.
    pub x: f32,
    /// Up.
    pub y: f32,
    /// South.
    pub z: f32,
}

/// A 4 by 4 matrix as its columns, which is how the PSP takes one.
pub type Matrix = [[f32; 4]; 4];

/// A box whose sides follow the axes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bounds {
    /// The least corner.
    pub min: Vec3,
    /// The greatest corner.
    pub max: Vec3,
}

impl Vec3 {
    /// The vector with these parts.
    #[inline]
    pub const fn new(x: f32, y: f32, z: f32) -> Self {
        Self { x, y, z }
    }

    #[inline]
    pub(crate) fn dot(self, other: Self) -> f32 {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    pub(crate) fn cross(self, other: Self) -> Self {
        Self::new(
            self.y * other.z - self.z * other.y,
            self.z * other.x - self.x * other.z,
            self.x * other.y - self.y * other.x,
        )
    }

    #[inline]
    pub(crate) fn length(self) -> f32 {
        libm::sqrtf(self.dot(self))
    }

    /// The same direction with a length of one. Zero stays zero.
    #[inline]
    pub(crate) fn unit(self) -> Self {
        self * (1.0 / self.length().max(f32::EPSILON))
    }

    /// The length of its shadow on the ground.
    pub(crate) fn level_length(self) -> f32 {
        Self { y: 0.0, ..self }.length()
    }

    fn zip(self, other: Self, pick: fn(f32, f32) -> f32) -> Self {
        Self::new(
            pick(self.x, other.x),
            pick(self.y, other.y),
            pick(self.z, other.z),
        )
    }
}

impl From<[i16; 3]> for Vec3 {
    #[inline]
    fn from([x, y, z]: [i16; 3]) -> Self {
        Self::new(x.into(), y.into(), z.into())
    }
}

impl Add for Vec3 {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y, self.z + other.z)
    }
}

impl Sub for Vec3 {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y, self.z - other.z)
    }
}

impl Mul<f32> for Vec3 {
    type Output = Self;

    #[inline]
    fn mul(self, factor: f32) -> Self {
        Self::new(self.x * factor, self.y * factor, self.z * factor)
    }
}

impl Bounds {
    /// The smallest box around both.
    pub fn union(self, other: Self) -> Self {
        Self {
            min: self.min.zip(other.min, f32::min),
            max: self.max.zip(other.max, f32::max),
        }
    }

    pub(crate) fn moved(self, by: Vec3) -> Self {
        Self {
            min: self.min + by,
            max: self.max + by,
        }
    }

    pub(crate) fn centre(self) -> Vec3 {
        (self.min + self.max) * 0.5
    }

    /// The corner that lies farthest along `direction`.
    pub(crate) fn farthest(self, direction: Vec3) -> Vec3 {
        let end = |towards: f32, min, max| if towards < 0.0 { min } else { max };
        Vec3::new(
            end(direction.x, self.min.x, self.max.x),
            end(direction.y, self.min.y, self.max.y),
            end(direction.z, self.min.z, self.max.z),
        )
    }

    /// How far `point` is from the box, along the ground.
    pub(crate) fn level_distance(self, point: Vec3) -> f32 {
        let nearest = point.zip(self.min, f32::max).zip(self.max, f32::min);
        (nearest - point).level_length()
    }
}
