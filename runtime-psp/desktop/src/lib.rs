//! The desktop host: software renderer, trace replay and preview window.

#[cfg(feature = "window")]
pub mod window;

pub mod shots;

mod file;
mod hashes;
mod picture;
mod raster;
mod replay;
mod trace;
mod wav;

pub use self::file::{ARENA_BYTES, FileSource, open};
pub use self::hashes::Hashes;
pub use self::picture::Picture;
#[doc(hidden)]
pub use self::raster::Halves;
pub use self::raster::Renderer;
#[doc(hidden)]
pub use self::replay::Recorder;
pub use self::replay::{Audience, RecordError, record, replay};
pub use self::trace::{LineError, Step, Trace};
pub use self::wav::WavFile;
