//! What each class means for the geometry.

use vxcook_model::shapes::{Class, Shapes};

/// Keeps the bands of one chunk's walls countable in 16 bits.
const MAX_HEIGHT: i16 = 1024;

/// How a class wears its art.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    /// A floor that things can stand on.
    Flat,
    /// A box with the art on its top.
    Topped,
    /// A box with the art folded up its front.
    Upright,
    /// Scenery with a model of its own, and a plain box until it gets one.
    Modelled,
}

impl Form {
    pub fn of(class: Class) -> Self {
        use Class::*;
        match class {
            Ground | Void | Water | Grass | Flower => Self::Flat,
            Ledge | Roof | Bed | Backrest => Self::Topped,
            Wall | Cliff | Tree | Fence | Sign | Counter | Table | Desk => Self::Upright,
            _ => Self::Modelled,
        }
    }
}

/// A class's height in pixels, on a tileset with this profile.
pub(crate) fn class_height(class: Class, shapes: &Shapes) -> i16 {
    match shapes.heights.get(&class) {
        Some(&height) => height.clamp(-MAX_HEIGHT, MAX_HEIGHT),
        None => vxcook_spec::class_height(class.name()).unwrap_or(0) as i16,
    }
}
