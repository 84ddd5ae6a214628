//! A pak read straight from its layout and the cache.

use std::io;
use std::sync::Arc;

use vxcook_cache::{Blob, Cache};
use vxcook_spec::pak::{Source, SourceError};
use vxcook_voxelize::stages::pak::{Content, Layout};

use crate::queries::to_cache;

/// How many blobs a [`Source`] keeps: more than one view has chunks.
const KEPT_BLOBS: usize = 48;

/// A pak that can be read before, or without, writing its file.
pub struct PakView {
    layout: Arc<Layout>,
    pub(crate) gamedata: Arc<[u8]>,
    cache: Arc<Cache>,
    recent: Recent,
}

/// The blobs read last, the newest at the end. A blob is verified whole, but read in parts.
struct Recent {
    blobs: Vec<(Blob, Vec<u8>)>,
    most: usize,
}

impl Recent {
    fn keeping(most: usize) -> Self {
        Self {
            blobs: Vec::new(),
            most,
        }
    }

    fn get(&mut self, blob: Blob, cache: &Cache) -> Option<&[u8]> {
        let bytes = match self.blobs.iter().rposition(|(known, _)| *known == blob) {
            Some(place) => self.blobs.remove(place).1,
            None => {
                let oldest = (self.blobs.len() >= self.most).then(|| self.blobs.remove(0).1);
                let mut bytes = oldest.unwrap_or_default();
                bytes.resize(blob.len as usize, 0);
                cache.read(&blob, &mut bytes).ok()?;
                bytes
            }
        };
        self.blobs.push((blob, bytes));
        self.blobs.last().map(|(_, bytes)| bytes.as_slice())
    }
}

impl PakView {
    pub(crate) fn new(layout: Arc<Layout>, gamedata: Arc<[u8]>, cache: Arc<Cache>) -> Self {
        Self {
            layout,
            gamedata,
            cache,
            recent: Recent::keeping(KEPT_BLOBS),
        }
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
        self.read_with(&mut Recent::keeping(1), offset, into)
    }

    fn read_with(&self, recent: &mut Recent, offset: u64, into: &mut [u8]) -> io::Result<()> {
        let end = (offset
            .checked_add(into.len() as u64)
            .filter(|&end| end <= self.size()))
        .ok_or(io::ErrorKind::UnexpectedEof)?;
        let pieces = &self.layout.pieces;
        let first = pieces.partition_point(|piece| piece.end() <= offset);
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
                Content::Stored(blob, range) => match recent.get(to_cache(*blob), &self.cache) {
                    Some(whole) => {
                        part.copy_from_slice(&whole[range.start as usize + skip..][..len]);
                    }
                    None => intact = false,
                },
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
        let mut recent = std::mem::replace(&mut self.recent, Recent::keeping(0));
        let read = self.read_with(&mut recent, offset, into);
        self.recent = recent;
        read.map_err(|error| SourceError(error.to_string()))
    }

    fn game_section(&self) -> Option<&[u8]> {
        Some(&self.gamedata)
    }
}

impl Clone for PakView {
    fn clone(&self) -> Self {
        Self::new(
            self.layout.clone(),
            self.gamedata.clone(),
            self.cache.clone(),
        )
    }
}

impl std::fmt::Debug for PakView {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "PakView({} bytes)", self.size())
    }
}

#[cfg(test)]
mod tests {
    use vxcook_cache::Key;

    use super::*;

    #[test]
    fn only_the_blobs_read_last_are_kept() {
        let cache = Cache::temporary();
        let entry = cache.put("map", Key([0; 32]), &[], &[b"one", b"two", b"three"]);
        let mut recent = Recent::keeping(2);
        for at in [0, 1, 0, 2] {
            recent.get(entry.blobs[at], &cache).unwrap();
        }
        let kept: Vec<_> = recent.blobs.iter().map(|(_, bytes)| &bytes[..]).collect();
        assert_eq!(kept, [&b"one"[..], b"three"]);
    }
}
