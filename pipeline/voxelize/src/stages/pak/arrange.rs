//! One map's chunks, arranged the way the pak stores them.

use std::ops::Range;

use vxcook_spec::pak::{self as format, ChunkRecord, MeshKind, MeshRange, Stamp};

use super::layout::Blob;
use super::records::ChunkLayout;
use crate::geometry::Quad;
use crate::stages::measure::ChunkPos;
use crate::stages::mesh::Span;

const QUAD_BYTES: u32 = size_of::<Quad>() as u32;
const QUAD_VERTICES: u32 = 4;
const QUAD_INDICES: u32 = 6;

/// A chunk's stored, swizzled bake page.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bake {
    /// Texels in a row.
    pub width: u16,
    /// Rows.
    pub height: u16,
    /// The texels.
    pub texels: Blob,
}

/// One finished chunk.
#[derive(Debug)]
pub struct Chunk<'a> {
    /// Where it is.
    pub pos: ChunkPos,
    /// What the cull left of it.
    pub layout: &'a ChunkLayout,
    /// The runs that the layout points into.
    pub runs: &'a [Blob],
    /// Its bake page, if a record names one.
    pub bake: Option<&'a Bake>,
}

/// One map's records as they would be in a pak that held no other map.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MapGeometry {
    /// Vertices count from the map's first, and `bake_page` is a position in `bakes`.
    pub records: Vec<ChunkRecord>,
    /// Removable meshes, with vertices counted the same way.
    pub stamps: Vec<Stamp>,
    /// Distinct bake pages.
    pub bakes: Vec<Bake>,
    /// The map's vertices in order: first what the psp quality draws, then the rest.
    pub(super) stretches: Vec<Stretch>,
}

/// The part of a run that some mesh uses.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Stretch {
    pub first_vertex: u32,
    pub run: Blob,
    pub bytes: Range<u32>,
}

/// When a run is needed, in the order of storing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Need {
    /// By the psp quality, for the current map only.
    Ring,
    /// By the psp quality, wherever the map is shown.
    Always,
    /// By the psp quality in part: it draws the start of each span.
    Detail,
    /// By higher qualities only.
    Fine,
    /// By runtimes that draw distant trees as boxes.
    Boxes,
}

/// A run of one chunk, and the quads of it that are used.
#[derive(Clone, Debug)]
struct Use {
    need: Need,
    quads: Range<u32>,
    first_vertex: u32,
}

impl MapGeometry {
    /// Arranges chunks so that what one quality draws is a few long reads.
    pub fn arrange(chunks: &[Chunk<'_>]) -> Self {
        let mut uses: Vec<Vec<Option<Use>>> = chunks.iter().map(uses_of).collect();
        let mut geometry = Self {
            records: Vec::new(),
            stamps: Vec::new(),
            bakes: Vec::new(),
            stretches: place_runs(chunks, &mut uses),
        };
        for (chunk, uses) in chunks.iter().zip(&uses) {
            geometry.add_records(chunk, uses);
        }
        geometry
    }

    fn add_records(&mut self, chunk: &Chunk<'_>, uses: &[Option<Use>]) {
        let bake_page = chunk.bake.map_or(format::NONE, |bake| {
            let known = self.bakes.iter().position(|known| known == bake);
            known.unwrap_or_else(|| {
                self.bakes.push(*bake);
                self.bakes.len() - 1
            }) as u16
        });
        self.records
            .extend(chunk.layout.records.iter().map(|record| {
                let [min_x, min_y, min_z, max_x, max_y, max_z] = record.bounds;
                ChunkRecord {
                    x: chunk.pos.x,
                    y: chunk.pos.y,
                    min: [min_x, min_y, min_z],
                    max: [max_x, max_y, max_z],
                    bake_page: if record.baked {
                        bake_page
                    } else {
                        format::NONE
                    },
                    flags: if record.ring {
                        format::CHUNK_FLAG_RING
                    } else {
                        0
                    },
                    meshes: record.meshes.each_ref().map(|span| mesh_range(span, uses)),
                }
            }));
        let stamps = chunk
            .layout
            .stamps
            .iter()
            .filter(|stamp| stamp.span.quads > 0);
        self.stamps.extend(stamps.map(|stamp| Stamp {
            x: stamp.cell[0],
            y: stamp.cell[1],
            mesh: mesh_range(&stamp.span, uses),
        }));
    }
}

/// How each of a chunk's runs is used, if at all.
fn uses_of(chunk: &Chunk<'_>) -> Vec<Option<Use>> {
    let meshes = chunk.layout.records.iter().flat_map(|record| {
        record.meshes.iter().zip(MeshKind::ALL).map(|(span, kind)| {
            let need = match kind {
                MeshKind::TreeHull => Need::Fine,
                MeshKind::TreeBox => Need::Boxes,
                MeshKind::Grass | MeshKind::Flower => Need::Detail,
                _ if record.ring => Need::Ring,
                _ => Need::Always,
            };
            (span, need)
        })
    });
    let stamps = chunk
        .layout
        .stamps
        .iter()
        .map(|stamp| (&stamp.span, Need::Always));
    let mut uses: Vec<Option<Use>> = vec![None; chunk.runs.len()];
    for (span, need) in meshes.chain(stamps).filter(|(span, _)| span.quads > 0) {
        let quads = span.first..span.first + span.quads;
        let used = uses[usize::from(span.run)].get_or_insert(Use {
            need,
            quads: quads.clone(),
            first_vertex: 0,
        });
        used.need = used.need.min(need);
        used.quads = used.quads.start.min(quads.start)..used.quads.end.max(quads.end);
    }
    uses
}

/// Gives each used run its first vertex.
fn place_runs(chunks: &[Chunk<'_>], uses: &mut [Vec<Option<Use>>]) -> Vec<Stretch> {
    let mut runs: Vec<(&Blob, &mut Use)> = (chunks.iter().zip(uses))
        .flat_map(|(chunk, uses)| chunk.runs.iter().zip(uses))
        .filter_map(|(run, used)| Some((run, used.as_mut()?)))
        .collect();
    runs.sort_by_key(|(_, used)| used.need);
    let mut next_vertex: u32 = 0;
    runs.into_iter()
        .map(|(run, used)| {
            used.first_vertex = next_vertex;
            // A map this large is refused when the pak's size is checked.
            next_vertex = next_vertex.saturating_add(used.quads.len() as u32 * QUAD_VERTICES);
            Stretch {
                first_vertex: used.first_vertex,
                run: *run,
                bytes: used.quads.start * QUAD_BYTES..used.quads.end * QUAD_BYTES,
            }
        })
        .collect()
}

fn mesh_range(span: &Span, uses: &[Option<Use>]) -> MeshRange {
    match uses.get(usize::from(span.run)) {
        Some(Some(used)) if span.quads > 0 => MeshRange {
            first_vertex: used
                .first_vertex
                .saturating_add((span.first - used.quads.start) * QUAD_VERTICES),
            vertices: (span.quads * QUAD_VERTICES) as u16,
            indices: (span.quads * QUAD_INDICES) as u16,
            first_index: 0,
        },
        _ => MeshRange::default(),
    }
}
