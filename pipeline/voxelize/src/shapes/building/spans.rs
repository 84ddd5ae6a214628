//! Rows and columns of a template, and the figures that its builders share.

use std::ops::Range;

use vxcook_model::shapes::{Span, Template};
use vxcook_spec::TILE_PX;

use crate::geometry::Lighting;

/// The furthest that a model reaches in any direction.
pub(super) const MAX_PX: i32 = Template::MAX_TILES as i32 * TILE_PX;

/// The facade is the drawing itself, so it keeps its full brightness.
pub(super) const LIGHTING: Lighting = Lighting {
    shades: [0.95, 0.5, 1.0, 0.68, 0.78, 0.78],
    ground_contact: true,
};

/// A span as a range. It always has at least its first member.
pub(super) fn range(Span(first, last): Span) -> Range<i32> {
    i32::from(first)..i32::from(last.max(first)) + 1
}

/// The member of `range` that is `steps` after its first, going round as often as needed.
pub(super) fn cycle(range: &Range<i32>, steps: i32) -> i32 {
    range.start + steps.rem_euclid(range.len().max(1) as i32)
}
