//! The shown maps' part of a frame.

use alloc::vec::Vec;

use vxcook_spec::pak::{ChunkRecord, Map, MeshKind, MeshRange};
use vxcook_spec::{animation, pull};

use super::pending::{FrameInputs, PendingItem, PendingTexture};
use crate::detail::{record_bounds, stamp_bounds};
use crate::math::Vec3;
use crate::stream::{Extent, MapPart};

/// The meshes in view, by when they are drawn.
#[derive(Default)]
pub(super) struct Passes {
    pub solid: Vec<PendingItem>,
    pub water: Vec<PendingItem>,
    pub grass: Vec<PendingItem>,
    pub flowers: Vec<PendingItem>,
}

/// A map in a slot.
struct Placed<'a> {
    inputs: &'a FrameInputs<'a>,
    map: Map<'a>,
    offset: Vec3,
    current: bool,
    texture: PendingTexture,
}

pub(super) fn passes(inputs: &FrameInputs<'_>) -> Passes {
    let slots = inputs.state.maps.iter().enumerate();
    let placed = slots.filter_map(|(slot, shown)| {
        let shown = shown.as_ref()?;
        let map = inputs.directory.map(shown.id)?;
        let page = inputs.page(map.terrain_page?.into())?;
        let texture = inputs.texture(
            page,
            inputs.state.tick / animation::FRAME_TICKS,
            map.palette,
        );
        Some(Placed {
            inputs,
            map,
            offset: shown.offset,
            current: slot == 0,
            texture,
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
        let FrameInputs { camera, stream, .. } = self.inputs;
        for record in self.map.records {
            if (record.is_ring() && !self.current)
                || !camera.sees(record_bounds(record).moved(self.offset))
            {
                continue;
            }
            let ring = record.is_ring();
            for (kind, mesh) in stream.detail().meshes(record, camera.at_rest()) {
                match kind {
                    _ if record.own_page().is_some() => {
                        passes.solid.extend(self.on_own_page(record, mesh))
                    }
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
        let FrameInputs { camera, state, .. } = self.inputs;
        for stamp in self.map.stamps {
            if stamp.mesh.indices > 0
                && camera.sees(stamp_bounds(stamp).moved(self.offset))
                && !state
                    .removed_stamps
                    .contains(&(self.map.id, stamp.x, stamp.y))
            {
                passes.solid.extend(self.plain(false, stamp.mesh));
            }
        }
    }

    fn plain(&self, ring: bool, mesh: MeshRange) -> Option<PendingItem> {
        self.item(ring, mesh, self.texture, 0.0, 0.0)
    }

    fn pulled(&self, ring: bool, mesh: MeshRange, pull: f32) -> Option<PendingItem> {
        if self.inputs.stream.detail().dials.depth_bias {
            self.item(
                ring,
                mesh,
                self.texture,
                0.0,
                self.inputs.camera.depth_bias(pull),
            )
        } else {
            self.item(ring, mesh, self.texture, pull, 0.0)
        }
    }

    fn on_own_page(&self, record: &ChunkRecord, mesh: MeshRange) -> Option<PendingItem> {
        let (page, ticks) = record.own_page()?;
        let page = self.inputs.page(page.into())?;
        let frame = self.inputs.state.tick / ticks % u32::from(page.1.frames);
        let part = MapPart {
            map: self.map.id,
            ring: record.is_ring(),
        };
        let texture = PendingTexture {
            texels: self
                .inputs
                .stream
                .need(part, Extent::frame(page.1, frame))?,
            ..self.inputs.texture(page, frame, None)
        };
        self.item(part.ring, mesh, texture, 0.0, 0.0)
    }

    fn bake(&self, record: &ChunkRecord, mesh: MeshRange) -> Option<PendingItem> {
        let FrameInputs { camera, stream, .. } = self.inputs;
        let page = self.inputs.page(record.bake_page.into())?;
        let part = MapPart {
            map: self.map.id,
            ring: record.is_ring(),
        };
        // A map's bake pages lie together, so they are loaded with the map and not one by one.
        let texels = stream.need(part, Extent::frame(page.1, 0))?;
        let texture = PendingTexture {
            texels,
            ..self.inputs.texture(page, 0, self.map.palette)
        };
        self.item(
            part.ring,
            mesh,
            texture,
            0.0,
            -camera.depth_bias(pull::BAKE_SETBACK),
        )
    }

    fn item(
        &self,
        ring: bool,
        mesh: MeshRange,
        texture: PendingTexture,
        pull: f32,
        depth_bias: f32,
    ) -> Option<PendingItem> {
        let need = |extent| {
            self.inputs.stream.need(
                MapPart {
                    map: self.map.id,
                    ring,
                },
                extent,
            )
        };
        let (vertices, indices) = (need(Extent::vertices(mesh))?, need(Extent::indices(mesh))?);
        Some(PendingItem::Mesh {
            vertices,
            indices,
            texture,
            offset: self.offset,
            pull,
            depth_bias,
        })
    }
}
