//! Parts each cell of a painted map into water, land, and art that stands.

mod key;
mod parted;
mod water;

use vxcook_model::painting::Painting;

pub use parted::Parted;

/// Classifies a painted map.
#[doc(hidden)]
pub fn classify_painting(painting: &Painting) -> Parted {
    let mut parted = Parted::of(painting);
    key::lift_scenery(painting, &mut parted);
    water::sink(painting, &mut parted);
    parted
}
