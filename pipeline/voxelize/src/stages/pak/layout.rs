//! A file described as extents, and the container that puts sections in it.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::{bytes_of, cast_slice};
use vxcook_model::{Diagnostic, Digest};
use vxcook_spec::pak::{self as format, Header, SectionEntry};

use super::limits::check_size;

const SECTIONS: usize = format::SECTION_TAGS.len();

/// A blob in the caller's store.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Blob {
    /// The hash of its bytes, by which equal blobs are stored once.
    pub digest: Digest,
    /// How many bytes it has.
    pub len: u32,
}

/// A whole pak, without its bulk.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    /// The file's length.
    pub size: u64,
    /// In ascending order. The gaps between them are zero.
    pub pieces: Vec<Extent>,
}

/// Bytes at a place in the file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Extent {
    /// Where they start.
    pub offset: u64,
    /// What they are.
    pub content: Content,
}

/// The bytes of an [`Extent`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Content {
    /// These.
    Bytes(Arc<[u8]>),
    /// This range of a stored blob.
    Stored(Blob, Range<u32>),
}

impl Extent {
    /// The offset after its last byte.
    pub fn end(&self) -> u64 {
        self.offset + self.content.size()
    }
}

impl Content {
    pub(super) fn size(&self) -> u64 {
        match self {
            Self::Bytes(bytes) => bytes.len() as u64,
            Self::Stored(_, range) => range.len() as u64,
        }
    }
}

impl Layout {
    /// Puts the sections, given in the format's order, behind a header.
    pub(super) fn of(sections: [Section; SECTIONS]) -> Result<Self, Diagnostic> {
        let mut file = Section::new(0);
        let mut size = (format::HEADER_SIZE + SECTIONS * format::SECTION_ENTRY_SIZE) as u64;
        let mut table = Vec::new();
        for (section, tag) in sections.iter().zip(format::SECTION_TAGS) {
            let offset = aligned(size);
            table.push(SectionEntry {
                tag,
                offset: offset as u32,
                len: section.size as u32,
                count: section.count as u32,
            });
            size = offset + section.size;
        }
        let header = Header {
            magic: format::MAGIC,
            version: format::VERSION,
            sections: SECTIONS as u16,
            file_len: check_size(size)?,
            padding: 0,
        };
        file.push(Content::Bytes(
            [bytes_of(&header), cast_slice(&table)].concat().into(),
        ));
        for section in sections {
            file.append(section);
        }
        Ok(Self {
            size,
            pieces: file.pieces,
        })
    }
}

/// Extents placed one after another, each at the format's alignment.
#[derive(Debug)]
pub(super) struct Section {
    /// What the section table says it holds.
    count: usize,
    size: u64,
    pieces: Vec<Extent>,
}

impl Section {
    pub fn new(count: usize) -> Self {
        Self {
            count,
            size: 0,
            pieces: Vec::new(),
        }
    }

    /// A section that starts with these parts, with no gap between them.
    pub fn of_bytes(count: usize, parts: &[&[u8]]) -> Self {
        Self::of_shared(count, parts.concat().into())
    }

    pub fn of_shared(count: usize, bytes: Arc<[u8]>) -> Self {
        let mut section = Self::new(count);
        section.push(Content::Bytes(bytes));
        section
    }

    pub fn size(&self) -> u64 {
        self.size
    }

    /// Adds an extent and gives its offset.
    pub fn push(&mut self, content: Content) -> u64 {
        let extent = Extent {
            offset: aligned(self.size),
            content,
        };
        self.size = extent.end();
        let offset = extent.offset;
        self.pieces.push(extent);
        offset
    }

    pub fn append(&mut self, other: Self) {
        let start = aligned(self.size);
        self.size = start + other.size;
        self.pieces
            .extend(other.pieces.into_iter().map(|extent| Extent {
                offset: start + extent.offset,
                ..extent
            }));
    }
}

pub(super) fn aligned(offset: u64) -> u64 {
    offset.next_multiple_of(format::ALIGN as u64)
}
