//! The runtime core: scene, cameras, draw list, chip synth and playtest guest.
#![no_std]

extern crate alloc;

pub mod game;
pub mod guest;
pub mod synth;

mod surface;

pub use surface::Surface;
