//! The seven cook stages as plain functions. They know neither salsa, nor files, nor any game.

pub mod atlas;
pub mod bake;
mod buildings;
pub mod chunk;
pub mod classify;
pub mod color;
pub mod cull;
#[cfg(test)]
mod fixture;
pub mod measure;
pub mod mesh;
pub mod model;
pub mod pak;
mod scenery;
