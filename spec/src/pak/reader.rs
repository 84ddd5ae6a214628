//! Copies meshes, pages and sections out of a pak of either format.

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

    fn items<T: Pod>(&mut self, pool: Span, first: u32, count: u32) -> Result<Vec<T>, Error> {
        let size = size_of::<T>() as u64;
        let inside = (u64::from(first) + u64::from(count)) * size <= pool.len.into();
        Place::of(Section::Chunks).require(inside, "a mesh lies outside the pools")?;
        let offset = pool.offset + first * size as u32;
        (self.expander).items(&self.directory, &mut self.source, offset, count as usize)
    }
}
