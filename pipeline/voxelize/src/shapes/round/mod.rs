//! Round scenery: trees, stumps, bins and pots, carved by turning each drawn row into a disc.

mod coarse;
mod fine;
mod hull;
pub(crate) mod outline;
mod projection;

use serde::Serialize;

use self::hull::Hull;
pub(crate) use self::hull::Style;
use super::model::Model;
use crate::geometry::Drawing;

/// A hull as deep as it is wide, with its origin at the north-west corner of that square.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Round {
    pub drawing: Drawing,
    pub style: Style,
}

impl Round {
    pub fn build(&self) -> Model {
        let hull = Hull::carve(&self.drawing, self.style);
        Model {
            tree_fine: fine::faces(&hull),
            tree_coarse: coarse::faces(&hull),
            ..Model::default()
        }
    }
}
