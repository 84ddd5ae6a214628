//! Stage 6: drops the undersides that no camera can get below.

use vxcook_spec::CULL_HEIGHT;

use super::mesh::{ChunkMeshes, Span};

/// Shortens each span by its downward faces that top out at or below the cull height.
///
/// Grass and flowers keep theirs: they are not drawn where they stand.
#[doc(hidden)]
pub fn cull(meshes: &ChunkMeshes) -> ChunkMeshes {
    let mut meshes = meshes.clone();
    for group in &mut meshes.groups {
        let solid = group.trees.iter_mut().chain([&mut group.terrain]);
        solid.flatten().for_each(drop_undersides);
    }
    meshes.stamps.retain_mut(|stamp| {
        drop_undersides(&mut stamp.span);
        stamp.span.quads > 0
    });
    meshes
}

pub(crate) fn drop_undersides(span: &mut Span) {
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
