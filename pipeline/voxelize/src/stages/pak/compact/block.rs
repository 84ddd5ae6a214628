//! Compresses bytes into blocks.

use std::cell::RefCell;

use libdeflater::{CompressionLvl, Compressor};
use serde::{Deserialize, Serialize};

use crate::stages::atlas::Page;

/// Of libdeflate's twelve levels. Higher ones cost a cold cook far more than they save.
const LEVEL: i32 = 1;
/// A PSP inflates a page's block between two frames.
const STREAM_BLOCK_BYTES: usize = 32 << 10;
/// Deflate's own tables would outweigh what it saves on less.
const LEAST_DEFLATED_BYTES: usize = 48;

/// Bytes as the pak stores them.
#[derive(Clone, Debug, Eq, Serialize, Deserialize)]
pub struct Block {
    /// Before compression.
    pub(super) len: u32,
    pub(super) checksum: u32,
    #[serde(with = "serde_bytes")]
    pub(super) stored: Box<[u8]>,
}

impl PartialEq for Block {
    fn eq(&self, other: &Self) -> bool {
        // At every save, each map's pieces are compared with the ones that are numbered already.
        std::ptr::eq(self, other) || (self.len, &self.stored) == (other.len, &other.stored)
    }
}

impl std::hash::Hash for Block {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.checksum.hash(state);
    }
}

impl Block {
    /// Deflates `bytes`, unless that makes them no shorter.
    pub(super) fn new(bytes: &[u8]) -> Self {
        // Making a compressor takes longer than compressing most blocks. This one gives the same
        // bytes on every processor.
        thread_local! {
            static COMPRESSOR: RefCell<Compressor> =
                Compressor::new(CompressionLvl::new(LEVEL).expect("it has this level")).into();
        }
        let deflated = (bytes.len() >= LEAST_DEFLATED_BYTES).then(|| {
            let mut out = vec![0; bytes.len() - 1];
            let len = COMPRESSOR.with_borrow_mut(|it| it.deflate_compress(bytes, &mut out));
            len.ok().map(|len| out[..len].into())
        });
        let stored: Box<[u8]> = deflated.flatten().unwrap_or_else(|| bytes.into());
        Self {
            len: bytes.len() as u32,
            checksum: crc32fast::hash(&stored),
            stored,
        }
    }
}

/// The blocks that inflate to `bytes`.
pub fn deflate(bytes: &[u8]) -> Vec<Block> {
    bytes.chunks(STREAM_BLOCK_BYTES).map(Block::new).collect()
}

/// Cuts JSON where an object ends, so that a longer or shorter value changes only its own segment.
pub fn json_segments(mut json: &[u8]) -> impl Iterator<Item = &[u8]> {
    const LEAST: usize = STREAM_BLOCK_BYTES * 3 / 4;
    std::iter::from_fn(move || {
        let rest = json.get(LEAST..).unwrap_or_default();
        let end = rest.windows(3).position(|next| next == br#"},""#);
        let segment = json.split_off(..end.map_or(json.len(), |end| LEAST + end))?;
        (!segment.is_empty()).then_some(segment)
    })
}

/// A page, compressed.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct PackedPage {
    /// Its width, height, kind and frames.
    pub(super) fields: [u16; 4],
    pub(super) blocks: Vec<Block>,
}

impl PackedPage {
    pub fn new(page: &Page) -> Self {
        Self {
            fields: [page.width, page.height, page.kind as u16, page.frames],
            blocks: deflate(&page.texels),
        }
    }
}
