//! Streams a pak from the cache into a file, hashing it on the way.

use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use blake3::hazmat::{self, ChainingValue, HasherExt, Mode};
use vxcook_model::Digest;

use super::PakView;
use crate::system::{NewFile, System};
use crate::{Observer, Phase};

/// Each thread reads, hashes and writes this much at a time, while it is still in the processor's
/// cache. A power of two, so that a segment is a subtree of BLAKE3's tree.
const SEGMENT: u64 = 1 << 20;

/// Why a pak was not written.
#[derive(Debug)]
pub(crate) enum WriteError {
    /// The cache has lost blobs, and now knows which.
    Damaged,
    Cancelled,
    Io(io::Error),
}

impl From<io::Error> for WriteError {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

/// Writes the pak beside `target`, ready to be committed.
pub(crate) fn write_pak(
    system: &dyn System,
    pak: &PakView,
    target: &Path,
    observer: &dyn Observer,
) -> Result<(Box<dyn NewFile>, Digest), WriteError> {
    let _span = tracing::info_span!("write pak").entered();
    observer.begin(Phase::Writing, pak.size());
    let draft = system.create(target, pak.size())?;

    // Threads take turns along the file, which suits a disk better than one half each.
    let next = AtomicU64::new(0);
    let mut segments = Vec::new();
    for share in rayon::broadcast(|_| write_segments(pak, &*draft, &next, observer)) {
        segments.extend(share?);
    }
    segments.sort_unstable();
    let subtrees: Option<Vec<ChainingValue>> = segments.into_iter().map(|(_, hash)| hash).collect();
    Ok((draft, root_digest(&subtrees.ok_or(WriteError::Damaged)?)))
}

/// Writes segments until none is left. Gives each one's offset and, unless it is damaged, its hash.
fn write_segments(
    pak: &PakView,
    file: &dyn NewFile,
    next: &AtomicU64,
    observer: &dyn Observer,
) -> Result<Vec<(u64, Option<ChainingValue>)>, WriteError> {
    let mut buffer = vec![0; SEGMENT as usize];
    let mut hashes = Vec::new();
    loop {
        let offset = next.fetch_add(SEGMENT, Ordering::Relaxed);
        if offset >= pak.size() {
            return Ok(hashes);
        }
        if observer.cancelled() {
            return Err(WriteError::Cancelled);
        }
        let segment = &mut buffer[..(pak.size() - offset).min(SEGMENT) as usize];
        if pak.read_at(offset, segment).is_err() {
            hashes.push((offset, None));
            continue;
        }
        hashes.push((offset, Some(segment_hash(segment, offset, pak.size()))));
        file.write_at(segment, offset)?;
        observer.advance(segment.len() as u64);
    }
}

fn segment_hash(segment: &[u8], offset: u64, total: u64) -> ChainingValue {
    if total <= SEGMENT {
        return blake3::hash(segment).into();
    }
    blake3::Hasher::new()
        .set_input_offset(offset)
        .update(segment)
        .finalize_non_root()
}

/// The BLAKE3 of the whole file, from its segments' hashes.
fn root_digest(segments: &[ChainingValue]) -> Digest {
    fn halves(segments: &[ChainingValue]) -> (ChainingValue, ChainingValue) {
        let (left, right) = segments.split_at(segments.len().next_power_of_two() / 2);
        (subtree(left), subtree(right))
    }
    fn subtree(segments: &[ChainingValue]) -> ChainingValue {
        if let [only] = segments {
            return *only;
        }
        let (left, right) = halves(segments);
        hazmat::merge_subtrees_non_root(&left, &right, Mode::Hash)
    }
    if let [only] = segments {
        return Digest(*only);
    }
    let (left, right) = halves(segments);
    Digest(hazmat::merge_subtrees_root(&left, &right, Mode::Hash).into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn segment_hashes_add_up_to_the_plain_hash() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut all = vec![0; 7 * SEGMENT as usize];
        rng.fill(&mut all);
        for total in [
            1,
            SEGMENT,
            SEGMENT + 1,
            2 * SEGMENT,
            3 * SEGMENT - 5,
            4 * SEGMENT + 9,
            7 * SEGMENT,
        ] {
            let bytes = &all[..total as usize];
            let segments: Vec<_> = (bytes.chunks(SEGMENT as usize).zip(0..))
                .map(|(segment, number)| segment_hash(segment, number * SEGMENT, total))
                .collect();
            assert_eq!(
                root_digest(&segments),
                Digest::of_bytes(bytes),
                "{total} bytes"
            );
        }
    }
}
