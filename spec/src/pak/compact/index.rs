//! Where each stretch of the expanded pak comes from.

use alloc::vec::Vec;
use core::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::table::BakeSize;
use crate::generated::constants::compact::HEADER_SIZE;
use crate::pak::records::Section;

/// The sections that hold what they do in VXPK 9, in the index's order.
pub const PLAIN_SECTIONS: [Section; 6] = [
    Section::Meta,
    Section::Game,
    Section::Audio,
    Section::Palettes,
    Section::Colors,
    Section::Glyphs,
];

/// The start of the file. The index follows it, then the blocks.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
pub struct Header {
    /// [`MAGIC`](super::MAGIC).
    pub magic: [u8; 4],
    /// [`VERSION`](super::VERSION).
    pub version: u16,
    /// Zero.
    pub padding: u16,
    /// Bytes in the whole file.
    pub file_len: u32,
    /// Bytes in the index.
    pub index_len: u32,
    /// The CRC-32 of the index.
    pub index_checksum: u32,
}

const _: () = assert!(size_of::<Header>() == HEADER_SIZE);

/// The checked index. Every number in it names something that exists.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(in crate::pak) struct Index {
    pub(super) header: Header,
    pub(super) blocks: Vec<Block>,
    /// Ascending and disjoint. The gaps are zero.
    pub(super) regions: Vec<Region>,
    /// Every map's pieces, one map after another.
    pub(super) pieces: Vec<Piece>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Block {
    pub offset: u32,
    pub stored: u32,
    pub len: u32,
    pub checksum: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Piece {
    pub block: u32,
    /// Among its map's shared quads.
    pub quads: Range<u32>,
}

/// A stretch of the expanded pak.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Region {
    pub start: u32,
    pub len: u32,
    pub section: Section,
    pub content: Content,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Content {
    Bytes {
        block: u32,
    },
    /// The index list that all meshes share.
    Indices,
    /// A placement list, over these of [`Index::pieces`].
    Quads {
        block: u32,
        pieces: Range<u32>,
    },
    /// Tile ids from `skip` on in a block, naming tiles of the page `terrain`.
    Bake {
        block: u32,
        skip: u16,
        size: BakeSize,
        terrain: u16,
    },
}

/// Something that a compact pak's bytes go to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Share {
    /// What it is.
    pub name: &'static str,
    /// Its blocks. One that serves twice counts where it first does.
    pub blocks: u32,
    /// Their stored bytes.
    pub bytes: u32,
}

impl Index {
    pub fn shares(&self) -> Vec<Share> {
        let index = Share {
            name: "index",
            blocks: 0,
            bytes: HEADER_SIZE as u32 + self.header.index_len,
        };
        let regions = self.regions.iter().filter_map(|region| {
            Some(match (&region.content, region.section) {
                (Content::Indices, _) => return None,
                (Content::Quads { block, .. }, _) => ("placements", *block),
                (Content::Bake { block, .. }, _) => ("bakes", *block),
                (Content::Bytes { block }, Section::Atlas) => ("pages", *block),
                (Content::Bytes { block }, section) => (section.tag(), *block),
            })
        });
        let pieces = self.pieces.iter().map(|piece| ("pieces", piece.block));
        let (mut shares, mut counted) = (alloc::vec![index], alloc::vec![false; self.blocks.len()]);
        for (name, block) in regions.chain(pieces) {
            if shares.last().is_some_and(|last| last.name != name) {
                shares.push(Share {
                    name,
                    blocks: 0,
                    bytes: 0,
                });
            }
            if let Some(share) = shares.last_mut()
                && !core::mem::replace(&mut counted[block as usize], true)
            {
                share.blocks += 1;
                share.bytes += self.blocks[block as usize].stored;
            }
        }
        shares
    }
}
