//! Tiled maps in full colour, read where and as their own game keeps them.
//!
//! [`folder`] finds the maps, and [`guess`] fills in what the [`rules`] leave unsaid. Each map's
//! layers become [`marks`], of which some are [`standing`], and are then [`compose`]d into a
//! painting. [`links`] joins the maps by their edges and doors.

mod compose;
mod drawing;
mod events;
mod file;
pub(crate) mod folder;
mod guess;
pub(crate) mod links;
mod marks;
mod rules;
mod standing;
mod survey;
pub(crate) mod walking;

pub(crate) use file::{PaintedFile, read};
pub(crate) use rules::{Rules, TiledTable};
pub use survey::{TiledSurvey, survey_tiled};
