//! The shown maps' part of a frame.

use alloc::vec::Vec;

use vxcook_spec::pak::{ChunkRecord, Map, MeshKind, MeshRange};
use vxcook_spec::{animation, pull};

use super::sketch::{Paint, Stroke, Subject};
use crate::detail::{record_bounds, stamp_bounds};
use crate::math::Vec3;
use crate::stream::{Extent, Part};

/// The meshes in view, by when they are drawn.
#[derive(Default)]
pub(super) struct Passes {
    pub solid: Vec<Stroke>,
    pub water: Vec<Stroke>,
    pub grass: Vec<Stroke>,
    pub flowers: Vec<Stroke>,
}

/// A map in a slot.
struct Placed<'a> {
    subject: &'a Subject<'a>,
    map: Map<'a>,
    offset: Vec3,
    current: bool,
    paint: Paint,
}

pub(super) fn passes(subject: &Subject<'_>) -> Passes {
    let slots = subject.stage.maps.iter().enumerate();
    let placed = slots.filter_map(|(slot, shown)| {
        let shown = shown.as_ref()?;
        let map = subject.directory.map(shown.id)?;
        let page = subject.page(map.terrain_page?.into())?;
        let paint = subject.paint(
            page,
            subject.stage.tick / animation::FRAME_TICKS,
            map.palette,
        );
        Some(Placed {
            subject,
            map,
            offset: shown.offset,
            current: slot == 0,
            paint,
        })
    });
    let maps: Vec<_> = placed.collect();
    let mut passes = Passes::default();
    maps.iter().for_each(|map| map.chunks(&mut passes));
    maps.iter().for_each(|map| map.stamps(&mut passes));
    passes
}

impl Placed<'_> {
    fn chunks(&self, passes: &mut Passes) {
        let Subject { camera, stream, .. } = self.subject;
        for record in self.map.records {
            if (record.is_ring() && !self.current)
                || !camera.sees(record_bounds(record).moved(self.offset))
            {
                continue;
            }
            let ring = record.is_ring();
            for (kind, mesh) in stream.detail().meshes(record, camera.at_rest()) {
                match kind {
                    MeshKind::GroundBake => passes.solid.extend(self.bake(record, mesh)),
                    MeshKind::Water => passes.water.extend(self.plain(ring, mesh)),
                    MeshKind::Grass => {
                        passes
                            .grass
                            .extend(self.pulled(ring, mesh, camera.card_pull()))
                    }
                    MeshKind::Flower => {
                        passes
                            .flowers
                            .extend(self.pulled(ring, mesh, camera.flower_pull()))
                    }
                    _ => passes.solid.extend(self.plain(ring, mesh)),
                }
            }
        }
    }

    fn stamps(&self, passes: &mut Passes) {
        let Subject { camera, stage, .. } = self.subject;
        for stamp in self.map.stamps {
            if stamp.mesh.indices > 0
                && camera.sees(stamp_bounds(stamp).moved(self.offset))
                && !stage
                    .removed_stamps
                    .contains(&(self.map.id, stamp.x, stamp.y))
            {
                passes.solid.extend(self.plain(false, stamp.mesh));
            }
        }
    }

    fn plain(&self, ring: bool, mesh: MeshRange) -> Option<Stroke> {
        self.stroke(ring, mesh, self.paint, 0.0, 0.0)
    }

    fn pulled(&self, ring: bool, mesh: MeshRange, pull: f32) -> Option<Stroke> {
        if self.subject.stream.detail().dials.depth_bias {
            self.stroke(
                ring,
                mesh,
                self.paint,
                0.0,
                self.subject.camera.depth_bias(pull),
            )
        } else {
            self.stroke(ring, mesh, self.paint, pull, 0.0)
        }
    }

    fn bake(&self, record: &ChunkRecord, mesh: MeshRange) -> Option<Stroke> {
        let Subject { camera, stream, .. } = self.subject;
        let page = self.subject.page(record.bake_page.into())?;
        let part = Part {
            map: self.map.id,
            ring: record.is_ring(),
        };
        // A map's bake pages lie together, so they are loaded with the map and not one by one.
        let texels = stream.need(part, Extent::frame(page.1, 0))?;
        let paint = Paint {
            texels,
            ..self.subject.paint(page, 0, self.map.palette)
        };
        self.stroke(
            part.ring,
            mesh,
            paint,
            0.0,
            -camera.depth_bias(pull::BAKE_SETBACK),
        )
    }

    fn stroke(
        &self,
        ring: bool,
        mesh: MeshRange,
        paint: Paint,
        pull: f32,
        depth_bias: f32,
    ) -> Option<Stroke> {
        let need = |extent| {
            self.subject.stream.need(
                Part {
                    map: self.map.id,
                    ring,
                },
                extent,
            )
        };
        let (vertices, indices) = (need(Extent::vertices(mesh))?, need(Extent::indices(mesh))?);
        Some(Stroke::Mesh {
            vertices,
            indices,
            paint,
            offset: self.offset,
            pull,
            depth_bias,
        })
    }
}
