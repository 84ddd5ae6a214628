//! Copies meshes, pages and sections out of a pak of either format.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use bytemuck::Pod;

use super::compact::Expander;
use super::error::Place;
use super::{Directory, Error, MeshRange, Section, Source, Span, Vertex};

/// A pak of either format, for tools that want its contents rather than frames.
#[derive(Debug)]
pub struct Reader<S> {
    source: S,
    directory: Directory<'static>,
    expander: Expander,
}

impl<S: Source> Reader<S> {
    /// Reads and checks the tables.
    pub fn open(mut source: S) -> Result<Self, Error> {
        let directory = Directory::read(&mut source)?;
        Ok(Self {
            source,
            directory,
            expander: Expander::default(),
        })
    }

    /// The pak's tables.
    pub fn directory(&self) -> &Directory<'static> {
        &self.directory
    }

    /// The bytes of a section, or of another span that the directory gives.
    pub fn bytes(&mut self, span: Span) -> Result<Vec<u8>, Error> {
        self.items(span, 0, span.len)
    }

    /// A mesh's vertices and its indices, which name only those vertices.
    pub fn mesh(&mut self, mesh: MeshRange) -> Result<(Vec<Vertex>, Vec<u16>), Error> {
        if mesh.indices == 0 {
            return Ok((Vec::new(), Vec::new()));
        }
        let (vertices, indices) = (self.directory.vertex_pool(), self.directory.index_pool());
        let vertices = self.items(vertices, mesh.first_vertex, mesh.vertices.into())?;
        let indices: Vec<u16> = self.items(indices, mesh.first_index, mesh.indices.into())?;
        Place::of(Section::Chunks).require(
            indices.iter().all(|&index| index < mesh.vertices),
            "an index names a vertex outside its mesh",
        )?;
        Ok((vertices, indices))
    }

    /// One swizzled frame of a page.
    pub fn texels(&mut self, page: u16, frame: u16) -> Result<Vec<u8>, Error> {
        let found = self.directory.pages().get(usize::from(page)).copied();
        let found = found.unwrap_or_default();
        let place = Place::of(Section::Atlas).at("page", page.into());
        place.require(frame < found.frames, "it has no such frame")?;
        let first = found.offset + u32::from(frame) * found.frame_len;
        self.items(
            self.directory.section(Section::Atlas),
            first,
            found.frame_len,
        )
    }

    /// Reads all the rest of the pak, to find any damage that opening it could not.
    pub fn check(&mut self) -> Result<(), Error> {
        const WINDOW: u32 = 1 << 18;
        if self.directory.compact.is_some() {
            for span in Section::ALL.map(|section| self.directory.section(section)) {
                for first in (0..span.len).step_by(WINDOW as usize) {
                    self.items::<u8>(span, first, WINDOW.min(span.len - first))?;
                }
            }
            return Ok(());
        }
        // Most meshes share one index list, so most checks would be repeats.
        let mut meshes = BTreeMap::new();
        for map in self.directory.maps() {
            meshes.extend(
                map.meshes()
                    .map(|it| ((it.first_index, it.indices, it.vertices), (it, map.id))),
            );
        }
        meshes.into_values().try_for_each(|(mesh, map)| {
            let pool = self.directory.index_pool();
            mesh.check_indices(
                &self.items(pool, mesh.first_index, mesh.indices.into())?,
                map,
            )
        })
    }

    fn items<T: Pod>(&mut self, pool: Span, first: u32, count: u32) -> Result<Vec<T>, Error> {
        let size = size_of::<T>() as u64;
        let inside = (u64::from(first) + u64::from(count)) * size <= pool.len.into();
        Place::of(Section::Chunks).require(inside, "a mesh lies outside the pools")?;
        let offset = pool.offset + first * size as u32;
        (self.expander).items(&self.directory, &mut self.source, offset, count as usize)
    }
}
