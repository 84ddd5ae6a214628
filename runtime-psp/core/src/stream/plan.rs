//! Turns the meshes that a rung draws into a few large reads.

use alloc::vec::Vec;

use vxcook_spec::pak::{ALIGN, Map, MeshKind, MeshRange, Page, VERTEX_SIZE};

use crate::detail::{Detail, record_bounds, stamp_bounds};
use crate::math::Bounds;

/// Neighbouring ranges are read as one up to this size. Larger pieces would be harder to place,
/// and would make a first frame wait for more that it does not show.
const PIECE_BYTES: u32 = 256 * 1024;
/// A gap this small costs less to read through than to seek over.
const BRIDGED_BYTES: u32 = 2048;

/// One of the three bulky parts of a pak.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Pool {
    Vertices,
    Indices,
    Atlas,
}

/// Bytes of a pool. They start aligned, as the directory has checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Extent {
    pub pool: Pool,
    pub start: u32,
    pub end: u32,
}

/// A map is loaded in two parts, because only the current map shows its ring.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct MapPart {
    pub map: u32,
    pub ring: bool,
}

/// What one part needs, apart from its terrain page, which other maps share.
#[derive(Clone, Debug, Default)]
pub(crate) struct Plan {
    /// Sorted and disjoint, each with the part of the map that it draws.
    pub pieces: Vec<(Extent, Bounds)>,
    pub meshes: Vec<MeshRange>,
}

impl Plan {
    pub fn new(map: &Map<'_>, ring: bool, pages: &[Page], detail: Detail) -> Self {
        let mut plan = Self::default();
        for record in map.records.iter().filter(|record| record.is_ring() == ring) {
            let bounds = record_bounds(record);
            let only_at_rest = |&(kind, _): &(MeshKind, _)| {
                matches!(kind, MeshKind::GroundBake | MeshKind::TerrainKeep)
            };
            let at_rest = detail.meshes(record, true).filter(only_at_rest);
            for (kind, mesh) in detail.meshes(record, false).chain(at_rest) {
                plan.add(mesh, bounds);
                if kind == MeshKind::GroundBake || record.own_page().is_some() {
                    let page = pages.get(usize::from(record.bake_page));
                    plan.pieces
                        .extend(page.map(|page| (Extent::page(page), bounds)));
                }
            }
        }
        for stamp in map
            .stamps
            .iter()
            .filter(|stamp| !ring && stamp.mesh.indices > 0)
        {
            plan.add(stamp.mesh, stamp_bounds(stamp));
        }
        plan.merge();
        plan
    }

    fn add(&mut self, mesh: MeshRange, bounds: Bounds) {
        self.meshes.push(mesh);
        self.pieces.extend([
            (Extent::vertices(mesh), bounds),
            (Extent::indices(mesh), bounds),
        ]);
    }

    fn merge(&mut self) {
        self.pieces.sort_unstable_by_key(|piece| piece.0);
        self.pieces
            .dedup_by(|(next, next_bounds), (piece, bounds)| {
                let overlaps = next.start < piece.end;
                let joins = next.pool == piece.pool
                    && (overlaps
                        || next.start - piece.end <= BRIDGED_BYTES
                            && next.end - piece.start <= PIECE_BYTES);
                if joins {
                    piece.end = piece.end.max(next.end);
                    *bounds = bounds.union(*next_bounds);
                }
                joins
            });
        self.pieces.shrink_to_fit();
    }

    /// The piece that holds `extent`.
    pub fn piece_around(&self, extent: Extent) -> Option<Extent> {
        let begun =
            |(piece, _): &(Extent, _)| (piece.pool, piece.start) <= (extent.pool, extent.start);
        let (piece, _) = self.pieces[..self.pieces.partition_point(begun)].last()?;
        piece.contains(extent).then_some(*piece)
    }
}

impl Extent {
    pub fn vertices(mesh: MeshRange) -> Self {
        Self::of(
            Pool::Vertices,
            mesh.first_vertex,
            mesh.vertices.into(),
            VERTEX_SIZE as u32,
        )
    }

    pub fn indices(mesh: MeshRange) -> Self {
        Self::of(
            Pool::Indices,
            mesh.first_index,
            mesh.indices.into(),
            size_of::<u16>() as u32,
        )
    }

    /// Every frame of a page.
    pub fn page(page: &Page) -> Self {
        Self::of(
            Pool::Atlas,
            page.offset,
            page.frame_len.saturating_mul(page.frames.into()),
            1,
        )
    }

    pub fn frame(page: &Page, frame: u32) -> Self {
        Self::of(
            Pool::Atlas,
            page.offset + page.frame_len * frame,
            page.frame_len,
            1,
        )
    }

    // Budgets plan over records that no reader has checked, so this saturates.
    fn of(pool: Pool, first: u32, count: u32, size: u32) -> Self {
        let end = first.saturating_add(count).saturating_mul(size);
        Self {
            pool,
            start: first.saturating_mul(size),
            end,
        }
    }

    pub fn contains(self, inner: Self) -> bool {
        self.pool == inner.pool && self.start <= inner.start && inner.end <= self.end
    }

    pub fn len(self) -> usize {
        (self.end - self.start) as usize
    }

    /// The bytes it takes in the arena.
    pub fn room(self) -> usize {
        self.len().next_multiple_of(ALIGN)
    }
}
