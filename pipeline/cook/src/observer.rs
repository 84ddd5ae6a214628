//! How a caller follows a cook, and stops it.

use std::sync::Arc;

use crate::{PakView, Snapshot};

/// Follows a cook. Its methods are called from worker threads.
pub trait Observer: Sync {
    /// Asked often; `true` ends the cook and leaves the last pak as it was.
    fn cancelled(&self) -> bool {
        false
    }

    /// A phase begins, with this many units of work.
    fn begin(&self, _phase: Phase, _units: u64) {}

    /// Some units of the phase are done.
    fn advance(&self, _units: u64) {}

    /// A watcher has loaded a save, and is about to cook it. If that succeeds, the report has this snapshot.
    #[doc(hidden)]
    fn loaded(&self, _snapshot: &Arc<Snapshot>) {}

    /// The new pak can be read from the cache, although its file is not written yet.
    fn laid_out(&self, _pak: &PakView) {}
}

/// Follows nothing.
impl Observer for () {}

/// The parts of a cook that can take long.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Phase {
    /// The units are chunks.
    Meshing,
    /// The units are bytes of the pak.
    Writing,
    /// Takes the place of meshing for the compact pak. The units are maps.
    Packing,
}
