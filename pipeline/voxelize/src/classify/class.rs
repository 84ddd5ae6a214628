//! What each class means for the geometry.

use vxcook_model::shapes::{Class, Shapes};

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
    use Class::*;
    let usual = match class {
        Ground | Void | Grass | Flower => 0,
        Water => -2,
        Relief => 3,
        Ledge => 6,
        Bed => 7,
        Counter | Stool => 8,
        Can => 9,
        Fence => 10,
        Sign | Table | Backrest => 12,
        Desk => 24,
        Roof => 28,
        Cliff | Canopy | Planter | Bookcase => 32,
        _ => 16,
    };
    shapes.heights.get(&class).copied().unwrap_or(usual)
}
