//! Everywhere that the player can go, by the rules that the playtest walks by.
//!
//! A [`Terrain`] divides one map into areas, within which every cell leads to every other. It is
//! the costly part, and holds until that map changes. A [`Walk`] joins the areas of a world.

mod graph;
mod links;
mod terrain;
#[cfg(test)]
mod tests;
mod walk;

pub use terrain::{Footing, Terrain};
pub use walk::{Door, Pit, Seam, Trip, Walk};
