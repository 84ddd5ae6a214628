//! The little geometry that cameras need.

pub use vxcook_spec::vector::Vec3;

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

/// The same direction with a length of one. Zero stays zero.
#[inline]
pub(crate) fn unit_or_zero(vector: Vec3) -> Vec3 {
    vector * (1.0 / vector.length().max(f32::EPSILON))
}

/// The length of a vector's shadow on the ground.
pub(crate) fn level_length(vector: Vec3) -> f32 {
    Vec3 { y: 0.0, ..vector }.length()
}

impl Bounds {
    /// The smallest box around both.
    pub fn union(self, other: Self) -> Self {
        Self {
            min: self.min.corners(other.min)[0],
            max: self.max.corners(other.max)[1],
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
        let nearest = point.corners(self.min)[1].corners(self.max)[0];
        level_length(nearest - point)
    }
}
