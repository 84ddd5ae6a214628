//! Released paths and names. Nothing else uses them.

use vxcook_spec::pak::{Directory, Source};

use crate::game::{Error, Game};

/// The playtest guest and its tapes, under their first names.
pub mod guest {
    pub use crate::playtest::Playtest as Guest;
    pub use crate::{Cue, Tape, TapeError, TimeOfDay};
}

impl Game {
    /// Like [`Self::open`], for a pak whose directory has been read already.
    pub fn open_with(
        directory: Directory<'_>,
        source: &mut (impl Source + ?Sized),
    ) -> Result<Self, Error> {
        Self::read(&directory, source)
    }
}
