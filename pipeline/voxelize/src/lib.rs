//! The seven cook stages as plain functions. They know neither salsa, nor files, nor any game.
//!
//! [`geometry`] is used by [`shapes`], and both by the [`stages`].
#![cfg_attr(test, allow(deprecated))]

mod compat;
#[cfg(test)]
mod fixture;
pub mod geometry;
pub mod shapes;
pub mod stages;

pub use compat::{bake, chunk, cull, mesh, model, pak};
pub use stages::{atlas, classify, color, measure};
