//! The runtime core: scene, cameras, draw list, chip synth and playtest guest.
//!
//! A host opens a [`Runtime`] on a [`Source`]. Each tick it lets a guest send ops, renders audio
//! and calls [`Runtime::tick`]. To show a frame it draws [`Runtime::frame`], then spends spare
//! time in [`Runtime::read_ahead`].
#![no_std]

extern crate alloc;

pub mod budget;
pub mod draw;
pub mod game;
pub mod guest;
pub mod launch;
pub mod synth;

mod camera;
mod detail;
mod math;
mod runtime;
mod scene;
mod stream;
mod surface;

pub use vxcook_spec::pak::{Error, Source, SourceError};

pub use self::camera::Camera;
pub use self::math::{Bounds, Matrix, Vec3};
pub use self::runtime::{Counters, Runtime};
pub use self::scene::Scene;
pub use self::surface::Surface;
