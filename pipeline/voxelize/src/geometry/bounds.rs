//! Boxes around quads.

use vxcook_spec::pak::Vertex;

use super::quad::Quad;

/// A box in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bounds {
    pub min: [i16; 3],
    pub max: [i16; 3],
}

impl Bounds {
    /// Holds nothing, and adds nothing to a union.
    pub const EMPTY: Self = Self {
        min: [i16::MAX; 3],
        max: [i16::MIN; 3],
    };

    #[inline]
    pub fn of(points: impl IntoIterator<Item = [i16; 3]>) -> Self {
        let points = points.into_iter().map(|at| Self { min: at, max: at });
        points.fold(Self::EMPTY, Self::union)
    }

    /// It compares whole vertices, which the compiler vectorises.
    pub fn of_quads<'a>(quads: impl Iterator<Item = &'a Quad>) -> Self {
        let (mut min, mut max) = ([i16::MAX; 8], [i16::MIN; 8]);
        quads.flatten().for_each(|&vertex| {
            let lanes: [i16; 8] = bytemuck::cast(vertex);
            min = std::array::from_fn(|lane| min[lane].min(lanes[lane]));
            max = std::array::from_fn(|lane| max[lane].max(lanes[lane]));
        });
        let [min, max] = [min, max].map(|lanes| bytemuck::cast::<_, Vertex>(lanes).position);
        Self { min, max }
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self {
            min: std::array::from_fn(|axis| self.min[axis].min(other.min[axis])),
            max: std::array::from_fn(|axis| self.max[axis].max(other.max[axis])),
        }
    }

    #[inline]
    pub fn moved(self, by: [i16; 3]) -> Self {
        let moved = |at: [i16; 3]| std::array::from_fn(|axis| at[axis].saturating_add(by[axis]));
        match self {
            Self::EMPTY => self,
            Self { min, max } => Self {
                min: moved(min),
                max: moved(max),
            },
        }
    }
}
