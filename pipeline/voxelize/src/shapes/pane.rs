//! Windows, doors and shelves, which are set one voxel into the front that they are drawn on.

use crate::geometry::{Pixel, Rect};

/// Three tiles. Black lines also border whole walls and cabinet sides, which must stay flush, and
/// size is what tells those from a pane.
const MAX_SIDE_PX: i32 = 24;

/// Whether an area that black lines close in is small enough to sink.
pub(super) fn is_pane(area: &[Pixel]) -> bool {
    let bounds = Rect::around(area);
    bounds.width.max(bounds.height) <= MAX_SIDE_PX
}
