//! The generators under `vxcook/`.
//!
//! Each draws its whole design from the rng first, and then one seed for detail, so that every
//! scale shows the same individual.

mod broadleaf;
mod bush;
mod conifer;
mod foliage;
mod grass;
mod house;
mod rock;
mod wood;

use std::sync::Arc;

use crate::Generator;

const SCALES: &[u32] = &[20, 50, 100];

pub(crate) fn all() -> [Arc<dyn Generator>; 6] {
    [
        Arc::new(broadleaf::Broadleaf),
        Arc::new(bush::Bush),
        Arc::new(conifer::Conifer),
        Arc::new(grass::Grass),
        Arc::new(house::House),
        Arc::new(rock::Rock),
    ]
}

/// Named sets of colours, of which a parameter picks one.
struct Palettes<const N: usize, const COLORS: usize>([(&'static str, [u32; COLORS]); N]);

impl<const N: usize, const COLORS: usize> Palettes<N, COLORS> {
    const fn names(&self) -> [&'static str; N] {
        let mut names = [""; N];
        let mut index = 0;
        while index < N {
            names[index] = self.0[index].0;
            index += 1;
        }
        names
    }

    /// The colours called `name`, or else the first.
    fn get(&self, name: &str) -> &[u32] {
        &self
            .0
            .iter()
            .find(|set| set.0 == name)
            .unwrap_or(&self.0[0])
            .1
    }
}

/// Petals and the heart of a flower.
const BLOOMS: Palettes<5, 2> = Palettes([
    ("pink", [0xff9ec4, 0xffe27a]),
    ("white", [0xfffaf0, 0xfbc440]),
    ("yellow", [0xffd93e, 0xd9822b]),
    ("red", [0xe8483f, 0x4a2c2a]),
    ("blue", [0x7f9cf5, 0xfff3b8]),
]);
