//! A whole pak in memory.

use alloc::collections::BTreeSet;

use super::{Directory, Error, MeshRange, Section, Span, Vertex, parse};

/// A whole pak in memory, checked down to its last index and used in place.
#[derive(Clone, Debug)]
pub struct Pak<'a> {
    bytes: &'a [u8],
    directory: Directory<'a>,
    vertices: &'a [Vertex],
    indices: &'a [u16],
}

impl<'a> Pak<'a> {
    /// Checks `bytes`, which must start on a multiple of four.
    pub fn parse(mut bytes: &'a [u8]) -> Result<Self, Error> {
        let directory = parse::directory(&mut bytes)?;
        let vertices = bytemuck::try_cast_slice(slice(bytes, directory.vertex_pool));
        let indices = bytemuck::try_cast_slice(slice(bytes, directory.index_pool));
        let (Ok(vertices), Ok(indices)) = (vertices, indices) else {
            return Err(Error::Unaligned);
        };
        let pak = Self {
            bytes,
            directory,
            vertices,
            indices,
        };
        pak.check_indices()?;
        Ok(pak)
    }

    fn check_indices(&self) -> Result<(), Error> {
        // Most meshes share one index list, so most checks would be repeats.
        let mut seen = BTreeSet::new();
        for map in self.directory.maps() {
            for mesh in map.meshes() {
                if seen.insert((mesh.first_index, mesh.indices, mesh.vertices)) {
                    mesh.check_indices(self.mesh(mesh).unwrap_or_default().1, map.id)?;
                }
            }
        }
        Ok(())
    }

    /// Its tables.
    pub fn directory(&self) -> &Directory<'a> {
        &self.directory
    }

    /// The bytes of a section, or of another span that the directory gives.
    pub fn bytes(&self, span: Span) -> &'a [u8] {
        slice(self.bytes, span)
    }

    /// A mesh's vertices and indices.
    pub fn mesh(&self, mesh: MeshRange) -> Option<(&'a [Vertex], &'a [u16])> {
        let vertices = self.vertices.get(mesh.first_vertex as usize..)?;
        let indices = self.indices.get(mesh.first_index as usize..)?;
        Some((
            vertices.get(..mesh.vertices.into())?,
            indices.get(..mesh.indices.into())?,
        ))
    }

    /// One swizzled frame of a page.
    pub fn texels(&self, page: u16, frame: u16) -> Option<&'a [u8]> {
        let page = self.directory.pages.get(usize::from(page))?;
        let atlas = self.directory.section(Section::Atlas).offset;
        (frame < page.frames).then(|| {
            let offset = atlas + page.offset + u32::from(frame) * page.frame_len;
            self.bytes(Span {
                offset,
                len: page.frame_len,
            })
        })
    }
}

fn slice(bytes: &[u8], span: Span) -> &[u8] {
    let rest = bytes.get(span.offset as usize..);
    rest.and_then(|rest| rest.get(..span.len as usize))
        .unwrap_or_default()
}
