//! What a guest talks to.

use vxcook_spec::Op;

/// Takes a guest's ops: the scene, or something that records them on their way to it.
pub trait Surface {
    /// Applies one op. Arguments that make no sense are ignored.
    fn op(&mut self, op: Op<'_>);
}
