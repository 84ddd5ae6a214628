//! A pak read straight from its layout and the cache.

use std::io;
use std::sync::Arc;

use vxcook_cache::Cache;
use vxcook_spec::pak::{Source, SourceError};
use vxcook_voxelize::pak::{Content, Layout};

use crate::queries::to_cache;

/// A pak that can be read before, or without, writing its file.
#[derive(Clone)]
pub struct PakView {
    layout: Arc<Layout>,
    cache: Arc<Cache>,
}

impl PakView {
    pub(crate) fn new(layout: Arc<Layout>, cache: Arc<Cache>) -> Self {
        Self { layout, cache }
    }

    /// The pak's length in bytes.
    pub fn size(&self) -> u64 {
        self.layout.size
    }

    /// Fills `into` with the bytes from `offset` on.
    ///
    /// # Errors
    /// If the range is not inside the pak, or the cache has lost part of it. Every blob of the
    /// range is still tried, so the cache learns of all the damage at once.
    pub fn read_at(&self, offset: u64, into: &mut [u8]) -> io::Result<()> {
        let end = (offset
            .checked_add(into.len() as u64)
            .filter(|&end| end <= self.size()))
        .ok_or(io::ErrorKind::UnexpectedEof)?;
        let pieces = &self.layout.pieces;
        let first = pieces.partition_point(|piece| piece.end() <= offset);
        let mut whole_blob = Vec::new();
        let mut filled = 0;
        let mut intact = true;
        for piece in pieces[first..]
            .iter()
            .take_while(|piece| piece.offset < end)
        {
            let start = piece.offset.max(offset);
            let skip = (start - piece.offset) as usize;
            let len = (piece.end().min(end) - start) as usize;
            let at = (start - offset) as usize;
            into[filled..at].fill(0);
            filled = at + len;
            let part = &mut into[at..filled];
            match &piece.content {
                Content::Bytes(bytes) => part.copy_from_slice(&bytes[skip..skip + len]),
                Content::Stored(blob, _) if blob.len as usize == len => {
                    intact &= self.cache.read(&to_cache(*blob), part).is_ok();
                }
                // A blob is verified whole, so a part of one takes a detour.
                Content::Stored(blob, range) => {
                    if whole_blob.len() < blob.len as usize {
                        whole_blob.resize(blob.len as usize, 0);
                    }
                    intact &= self
                        .cache
                        .read(&to_cache(*blob), &mut whole_blob[..blob.len as usize])
                        .is_ok();
                    part.copy_from_slice(&whole_blob[range.start as usize + skip..][..len]);
                }
            }
        }
        into[filled..].fill(0);
        if intact {
            Ok(())
        } else {
            Err(io::Error::other("the cache has lost part of the pak"))
        }
    }
}

impl Source for PakView {
    fn len(&self) -> u64 {
        self.size()
    }

    fn read_at(&mut self, offset: u64, into: &mut [u8]) -> Result<(), SourceError> {
        Self::read_at(self, offset, into).map_err(|error| SourceError(error.to_string()))
    }
}

impl std::fmt::Debug for PakView {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "PakView({} bytes)", self.size())
    }
}
