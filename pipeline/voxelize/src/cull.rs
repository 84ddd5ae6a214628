//! Stage 6: drops the undersides that no camera can get below.

use vxcook_spec::CULL_HEIGHT;

use crate::chunk::{ChunkLayout, Span};

/// Shortens each span by its downward faces that top out at or below the cull height.
///
/// Grass and flowers list no undersides, and so keep theirs: they are not drawn where they stand.
pub fn cull(layout: &ChunkLayout) -> ChunkLayout {
    let mut layout = layout.clone();
    layout.spans_mut().for_each(drop_undersides);
    layout.stamps.retain(|stamp| stamp.span.quads > 0);
    layout
}

fn drop_undersides(span: &mut Span) {
    let hidden = span
        .undersides
        .partition_point(|&(top, _)| i32::from(top) <= CULL_HEIGHT);
    let quads: u32 = span
        .undersides
        .drain(..hidden)
        .map(|(_, quads)| quads)
        .sum();
    span.first += quads;
    span.quads -= quads;
}
