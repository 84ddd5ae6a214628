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
        let mut bakes = Vec::new();
        let placed = chunks.iter().map(|chunk| {
            let page = chunk.bake.map(|&bake| position_or_push(&mut bakes, bake));
            (
                chunk.pos,
                chunk.layout,
                page.map_or(format::NONE, |page| page as u16),
            )
        });
        let Arranged {
            records,
            stamps,
            runs,
        } = Arranged::new(&placed.collect::<Vec<_>>());
        let stretch = |used: UsedRun| Stretch {
            first_vertex: used.first_vertex,
            run: chunks[used.chunk].runs[used.run],
            bytes: used.quads.start * QUAD_BYTES..used.quads.end * QUAD_BYTES,
        };
        Self {
            records,
            stamps,
            bakes,
            stretches: runs.into_iter().map(stretch).collect(),
        }
    }
}

/// A map's records, and the order of its runs. Both formats have the same.
#[derive(Default)]
pub(super) struct Arranged {
    pub records: Vec<ChunkRecord>,
    pub stamps: Vec<Stamp>,
    pub runs: Vec<UsedRun>,
}

/// The quads of a chunk's run that some mesh uses.
pub(super) struct UsedRun {
    pub chunk: usize,
    pub run: usize,
    pub quads: Range<u32>,
    first_vertex: u32,
}

impl Arranged {
    /// Each chunk comes with the number of its bake page.
    pub fn new(chunks: &[(ChunkPos, &ChunkLayout, u16)]) -> Self {
        let mut uses: Vec<_> = chunks
            .iter()
            .map(|(_, layout, _)| uses_of(layout))
            .collect();
        let mut arranged = Self {
            runs: place_runs(&mut uses),
            ..Self::default()
        };
        // A map that has pages of its own has no bakes, and lists its terrain page before them.
        let mut first_own: u16 = 1;
        for (&(pos, layout, bake_page), uses) in chunks.iter().zip(&uses) {
            arranged.records.extend(layout.records.iter().map(|record| {
                let [min_x, min_y, min_z, max_x, max_y, max_z] = record.bounds;
                ChunkRecord {
                    x: pos.x,
                    y: pos.y,
                    min: [min_x, min_y, min_z],
                    max: [max_x, max_y, max_z],
                    bake_page: match record.own_page() {
                        Some((page, _)) => first_own.saturating_add(page),
                        None if record.baked => bake_page,
                        None => format::NONE,
                    },
                    flags: match record.own_page() {
                        Some((_, ticks)) => format::CHUNK_FLAG_OWN_PAGE | ticks << 8,
                        None => u16::from(record.ring) * format::CHUNK_FLAG_RING,
                    },
                    meshes: record.meshes.each_ref().map(|span| mesh_range(span, uses)),
                }
            }));
            let own_pages = layout
                .records
                .iter()
                .filter_map(|record| Some(record.own_page()?.0 + 1));
            first_own = first_own.saturating_add(own_pages.max().unwrap_or(0));
            let stamps = layout.stamps.iter().filter(|stamp| stamp.span.quads > 0);
            arranged.stamps.extend(stamps.map(|stamp| Stamp {
                x: stamp.cell[0],
                y: stamp.cell[1],
                mesh: mesh_range(&stamp.span, uses),
            }));
        }
        arranged
    }
}

/// Where an item is in a short list, which gets it if it lacks it.
pub(super) fn position_or_push<T: PartialEq>(list: &mut Vec<T>, item: T) -> usize {
    list.iter()
        .position(|known| *known == item)
        .unwrap_or_else(|| {
            list.push(item);
            list.len() - 1
        })
}

/// How each of a chunk's runs is used, if at all.
fn uses_of(layout: &ChunkLayout) -> Vec<Option<Use>> {
    let meshes = layout.records.iter().flat_map(|record| {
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
    let stamps = layout
        .stamps
        .iter()
        .map(|stamp| (&stamp.span, Need::Always));
    let mut uses: Vec<Option<Use>> = Vec::new();
    for (span, need) in meshes.chain(stamps).filter(|(span, _)| span.quads > 0) {
        let quads = span.first..span.first + span.quads;
        uses.resize(uses.len().max(usize::from(span.run) + 1), None);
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
fn place_runs(uses: &mut [Vec<Option<Use>>]) -> Vec<UsedRun> {
    let mut runs = Vec::new();
    for (chunk, uses) in uses.iter_mut().enumerate() {
        let numbered = uses.iter_mut().enumerate();
        runs.extend(numbered.filter_map(|(run, used)| Some((chunk, run, used.as_mut()?))));
    }
    runs.sort_by_key(|(.., used)| used.need);
    let mut next_vertex: u32 = 0;
    runs.into_iter()
        .map(|(chunk, run, used)| {
            used.first_vertex = next_vertex;
            // A map this large is refused when the pak's size is checked.
            next_vertex = next_vertex.saturating_add(used.quads.len() as u32 * QUAD_VERTICES);
            UsedRun {
                chunk,
                run,
                quads: used.quads.clone(),
                first_vertex: used.first_vertex,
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
