//! Round scenery, props, stairs and furniture.
//!
//! Each kind has a pass, which claims tiles and writes one recipe for each distinct drawing, and
//! a builder, which turns a recipe into faces when a chunk first needs them.

mod bookcase;
mod cutout;
mod figure;
mod floor;
mod mask;
mod region;
mod relief;
mod round;
mod stairs;
mod standee;
#[cfg(test)]
mod tests;

use serde::Serialize;
use vxcook_spec::{CELL_PX, TILE_PX};

pub(crate) use floor::Floor;

use crate::measure::Site;
use crate::model::{self, Face, Facing, Grid, Lighting, Model, ModelRef, Paint};

/// Pixels along a tile's side.
const TILE: i32 = TILE_PX;
/// Pixels along a cell's side.
const CELL: i32 = CELL_PX;

/// Everything that one piece of scenery's model depends on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Recipe(Kind);

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
enum Kind {
    Round(round::Round),
    Standee(standee::Standee),
    Relief(relief::Relief),
    Stairs(stairs::Stairs),
    Bookcase(bookcase::Bookcase),
    Figure(figure::Slab),
}

impl Recipe {
    pub(crate) fn build(&self) -> Model {
        let terrain = match &self.0 {
            Kind::Round(round) => return round.build(),
            Kind::Standee(standee) => standee.faces(),
            Kind::Relief(relief) => relief.faces(),
            Kind::Stairs(stairs) => stairs.faces(),
            Kind::Bookcase(bookcase) => bookcase.faces(),
            Kind::Figure(slab) => slab.faces(),
        };
        Model {
            terrain,
            ..Model::default()
        }
    }
}

impl Kind {
    fn into_model(self) -> ModelRef {
        ModelRef::new(model::Recipe::Scenery(Recipe(self)))
    }
}

/// Places round hulls, stairs, bookcases, figures and mounted objects.
pub(crate) fn place_before_volumes(site: &mut Site) {
    round::place(site);
    stairs::place(site);
    bookcase::place(site);
    figure::place(site);
}

/// Places standees, posts and reliefs.
pub(crate) fn place_after_volumes(site: &mut Site) {
    standee::place(site);
    relief::place(site);
}

/// The faces of a grid that rests on something at a height of 0, which hides its soles.
fn resting_faces(
    grid: &Grid,
    lighting: &Lighting,
    mut skin: impl FnMut([i32; 3], Facing, Paint) -> Paint,
) -> Vec<Face> {
    grid.faces_with(lighting, |at, facing, paint| match (facing, at[1]) {
        (Facing::Down, 0) => Paint::AIR,
        _ => skin(at, facing, paint),
    })
}
