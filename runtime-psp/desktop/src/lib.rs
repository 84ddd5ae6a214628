//! The desktop host: software renderer, trace replay and preview window.

pub mod window;

pub mod shots;

mod file;
mod picture;
mod raster;
mod replay;
mod trace;

pub use self::file::{ARENA_BYTES, FileSource, open};
pub use self::picture::Picture;
pub use self::raster::Renderer;
pub use self::replay::{Hashes, replay, save_wav};
pub use self::trace::{LineError, Trace};
