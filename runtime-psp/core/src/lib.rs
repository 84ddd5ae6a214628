//! The runtime core: scene, cameras, draw list and chip synth.
//!
//! A host opens a [`Runtime`] on a [`Source`]. Each tick it lets a [`Guest`] send ops, renders audio
//! and calls [`Runtime::tick`]. To show a frame it draws [`Runtime::frame`], then spends spare
//! time in [`Runtime::read_ahead`].
//!
//! The default feature `playtest` adds the built-in guest, which nothing else here depends on.
#![no_std]

extern crate alloc;

pub mod budget;
pub mod draw;
#[cfg(feature = "playtest")]
pub mod game;
pub mod launch;
#[cfg(feature = "playtest")]
pub mod playtest;
pub mod synth;

mod bundle;
mod camera;
#[cfg(feature = "playtest")]
mod compat;
mod detail;
mod guests;
mod math;
mod runtime;
mod scene;
mod stream;
mod surface;
mod tape;

pub use vxcook_spec::pak::{Error, Source, SourceError};

#[doc(hidden)]
pub use self::bundle::{Bundle, checksum};
pub use self::camera::Camera;
#[cfg(feature = "playtest")]
pub use self::compat::guest;
pub use self::guests::{Guest, Order, TimeOfDay};
pub use self::math::{Bounds, Matrix, Vec3};
pub use self::runtime::{Counters, Runtime};
pub use self::scene::Scene;
pub use self::surface::Surface;
pub use self::tape::{Cue, Tape, TapeError};
