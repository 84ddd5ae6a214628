//! The seven cook stages as plain functions. They know neither salsa, nor files, nor any game.

pub mod atlas;
pub mod chunk;
pub mod color;
pub mod pak;
