//! The CHNK and STMP sections: every map's records over one pool of vertices.

use bytemuck::{bytes_of, cast_slice};
use rustc_hash::{FxBuildHasher, FxHashMap};
use vxcook_spec::pak::{
    self as format, ChunkHeader, ChunkRecord, MapEntry, MeshRange, Stamp, StampHeader,
};

use super::contents::CookedMap;
use super::layout::{Content, Section, aligned};
use super::pages::Pages;

/// A quad's two triangles.
const QUAD_CORNERS: [u16; 6] = [0, 1, 2, 0, 2, 3];

/// The geometry of all maps, with equal runs stored once.
pub(super) struct Pool {
    vertices: Section,
    maps: Vec<MapEntry>,
    pub records: Vec<ChunkRecord>,
    stamp_maps: Vec<MapEntry>,
    stamps: Vec<Stamp>,
}

impl Pool {
    pub fn fill(maps: &[CookedMap<'_>], pages: &Pages<'_>) -> Self {
        let mut pool = Self {
            vertices: Section::new(0),
            maps: Vec::new(),
            records: Vec::new(),
            stamp_maps: Vec::new(),
            stamps: Vec::new(),
        };
        let stretches = maps.iter().map(|map| map.geometry.stretches.len()).sum();
        // Every save waits for this, and digests need no strong hash.
        let mut stored = FxHashMap::with_capacity_and_hasher(stretches, FxBuildHasher);
        for (place, map) in maps.iter().enumerate() {
            let first_vertices: Vec<u32> = (map.geometry.stretches.iter())
                .map(|stretch| {
                    *stored
                        .entry((stretch.run.digest, stretch.bytes.clone()))
                        .or_insert_with(|| {
                            let content = Content::Stored(stretch.run, stretch.bytes.clone());
                            (pool.vertices.push(content) / format::VERTEX_SIZE as u64) as u32
                        })
                })
                .collect();
            pool.add_records(map, &first_vertices, pages.bakes_of(place));
        }
        pool
    }

    /// Adds a map's records, given where each of its stretches and bakes ended up.
    fn add_records(&mut self, map: &CookedMap<'_>, first_vertices: &[u32], bake_pages: &[u16]) {
        let geometry = map.geometry;
        let moved = |range: MeshRange| {
            if range.vertices == 0 {
                return range;
            }
            let stretch = geometry
                .stretches
                .partition_point(|it| it.first_vertex <= range.first_vertex)
                - 1;
            let into_stretch = range.first_vertex - geometry.stretches[stretch].first_vertex;
            MeshRange {
                first_vertex: first_vertices[stretch].saturating_add(into_stretch),
                ..range
            }
        };
        let entry = |first: usize, count: usize| MapEntry {
            id: map.index,
            first: first as u32,
            count: count as u32,
        };

        self.maps
            .push(entry(self.records.len(), geometry.records.len()));
        self.records.extend(geometry.records.iter().map(|record| {
            ChunkRecord {
                bake_page: bake_pages
                    .get(usize::from(record.bake_page))
                    .copied()
                    .unwrap_or(format::NONE),
                meshes: record.meshes.map(moved),
                ..*record
            }
        }));
        if !geometry.stamps.is_empty() {
            self.stamp_maps
                .push(entry(self.stamps.len(), geometry.stamps.len()));
        }
        self.stamps
            .extend(geometry.stamps.iter().map(|stamp| Stamp {
                mesh: moved(stamp.mesh),
                ..*stamp
            }));
    }

    pub fn stamp_count(&self) -> usize {
        self.stamps.len()
    }

    pub fn stamp_section(&self) -> Section {
        let header = StampHeader {
            maps: self.stamp_maps.len() as u16,
            padding: 0,
            stamps: self.stamps.len() as u32,
        };
        Section::of_bytes(
            self.stamp_maps.len(),
            &[
                bytes_of(&header),
                cast_slice(&self.stamp_maps),
                cast_slice(&self.stamps),
            ],
        )
    }

    /// The directory, the one index list that every mesh shares, then the vertices.
    pub fn chunk_section(self) -> Section {
        let indices = self.shared_indices();
        let directory =
            format::CHUNK_HEADER_SIZE + size_of_val(&*self.maps) + size_of_val(&*self.records);
        let index_offset = aligned(directory as u64);
        let index_len = size_of_val(&*indices) as u64;
        let header = ChunkHeader {
            maps: self.maps.len() as u16,
            padding: 0,
            chunks: self.records.len() as u32,
            vertex_offset: aligned(index_offset + index_len) as u32,
            vertex_len: self.vertices.size() as u32,
            index_offset: index_offset as u32,
            index_len: index_len as u32,
            reserved: [0; 2],
        };
        let mut section = Section::of_bytes(
            self.maps.len(),
            &[
                bytes_of(&header),
                cast_slice(&self.maps),
                cast_slice(&self.records),
            ],
        );
        section.push(Content::Bytes(cast_slice(&indices).into()));
        section.append(self.vertices);
        section
    }

    fn shared_indices(&self) -> Vec<u16> {
        let meshes = self.records.iter().flat_map(|record| &record.meshes);
        let stamps = self.stamps.iter().map(|stamp| &stamp.mesh);
        let most_vertices = meshes.chain(stamps).map(|mesh| mesh.vertices).max();
        (0..most_vertices.unwrap_or(0))
            .step_by(4)
            .flat_map(|first| QUAD_CORNERS.map(|corner| first + corner))
            .collect()
    }
}
