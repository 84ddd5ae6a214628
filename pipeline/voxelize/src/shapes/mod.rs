//! The builders: each turns a recipe, which holds all the art and numbers it reads, into a model.
//!
//! Nothing here knows a map. The placers in the measure stage write the recipes, and the mesh
//! stage builds each distinct one when a chunk first needs it.

mod bookcase;
pub(crate) mod building;
mod counter;
mod figure;
mod generated;
mod model;
mod pane;
mod plain_box;
mod plants;
mod recipe;
mod relief;
pub(crate) mod round;
pub(crate) mod solid;
pub(crate) mod stairs;
mod standee;
mod vessel;
mod voxels;

pub(crate) use bookcase::Bookcase;
pub(crate) use counter::Counter;
pub(crate) use figure::{Setting, Slab};
pub use generated::Generated;
pub use model::Model;
pub(crate) use plain_box::PlainBox;
pub use plants::Plant;
pub(crate) use recipe::Scenery;
pub use recipe::{ModelRef, Recipe};
pub(crate) use relief::Relief;
pub(crate) use standee::Standee;
pub(crate) use vessel::Vessel;
pub use voxels::Voxels;
