//! Reads a project's cartridge and files into the world model.

pub mod cartridge;
pub mod color_pack;
pub mod data;
pub mod profile;
pub mod sound;
