//! What a guest talks to.

use vxcook_spec::Op;
use vxcook_spec::pak::{Directory, Source};

/// Takes a guest's ops: the scene, or something that records them on their way to it.
pub trait Surface {
    /// Applies one op. Arguments that make no sense are ignored.
    fn op(&mut self, op: Op<'_>);

    /// Names the maps that may be shown next, such as those behind nearby doors, in place of the
    /// ones named before. It is a hint for reading ahead, not an op, and changes no frame.
    fn expect_maps(&mut self, _maps: &[u32]) {}

    /// The pak behind the scene, for a guest that reads its data while it runs.
    #[doc(hidden)]
    fn pak(&mut self) -> Option<(&Directory<'static>, &mut dyn Source)> {
        None
    }
}
