//! Looking at, checking and trimming a cache folder.
//!
//! Whatever deletes waits for running cooks, and touches only files that a cook made.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Serialize;

use crate::cache::Store;
use crate::catalog::{Catalog, Pack, Place, State};
use crate::evict::{Limits, MAX_SMALL_PACKS};
use crate::folder::{self, Access, Folder, file_len};
use crate::index::Patience;
use crate::load::read_record;
use crate::record::{self, PackId};
use crate::{Blob, Options, index};

/// How long a clean-up waits for running cooks.
const LOCK_PATIENCE: Duration = Duration::from_secs(60);
/// Nobody waits on a clean-up as on a cook, and it should not miss what the index knows.
pub(crate) const PATIENCE: Patience = Patience {
    open: Duration::from_secs(20),
    close: Duration::from_secs(20),
};

/// What a cache holds.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Info {
    /// Pack files, each with its record.
    pub packs: usize,
    /// Distinct actions.
    pub actions: usize,
    /// Distinct blobs.
    pub blobs: usize,
    /// The size of the packs and records, which is what the cap limits.
    pub bytes: u64,
    /// The size of the index.
    pub index_bytes: u64,
}

/// What [`verify`] found.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Verified {
    /// How many blobs match their digests.
    pub blobs: usize,
    /// The damaged files, now deleted.
    pub damaged: Vec<PathBuf>,
}

/// What a clean-up deleted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Removed {
    /// How many packs.
    pub packs: usize,
    /// The size of those packs and their records.
    pub bytes: u64,
}

/// Counts what the cache in `dir` holds, changing nothing.
pub fn info(dir: &Path) -> Info {
    let folder = Folder::new(dir);
    let mut catalog = Catalog::default();
    for id in folder.list().records {
        if let Ok((record, _)) = read_record(&folder, id, file_len(&folder.pack(id))) {
            catalog.insert(
                id,
                Pack {
                    record,
                    ..Pack::new(Place::Folder, State::Sealed, 0)
                },
            );
        }
    }
    let Removed { packs, bytes } = contents(&folder);
    Info {
        packs,
        bytes,
        actions: catalog.action_count(),
        blobs: catalog.blob_count(),
        index_bytes: index::size(&folder.index()),
    }
}

/// Checks every record, blob and note against its BLAKE3 digest, and deletes what is damaged.
pub fn verify(dir: &Path) -> io::Result<Verified> {
    let mut verified = Verified::default();
    let Some((folder, _lock)) = lock(dir)? else {
        return Ok(verified);
    };
    let store = Store::new(Some(folder.clone()), Options::default(), PATIENCE);
    for id in folder.list().records {
        match check_pack(&store, &folder, id) {
            Ok(blobs) => verified.blobs += blobs,
            Err(path) => {
                store.handles.close_all();
                folder.remove(id)?;
                verified.damaged.push(path);
            }
        }
    }
    for path in folder.list_notes() {
        if record::without_digest(&fs::read(&path)?).is_none() {
            folder::remove_file(&path)?;
            verified.damaged.push(path);
        }
    }
    Ok(verified)
}

/// Deletes leftovers, then the least recently used packs until `max_bytes` is enough.
pub fn gc(dir: &Path, max_bytes: u64) -> io::Result<Removed> {
    let Some((folder, _lock)) = lock(dir)? else {
        return Ok(Removed::default());
    };
    let before = contents(&folder);
    let store = Store::new(Some(folder.clone()), Options::default(), PATIENCE);
    store.index.start();
    store.refresh();
    store.load_all();
    store.remove_unfinished(&folder)?;
    store.evict(
        &BTreeSet::new(),
        Limits {
            bytes: max_bytes,
            small_packs: MAX_SMALL_PACKS,
        },
    )?;
    let after = contents(&folder);
    Ok(Removed {
        packs: before.packs.saturating_sub(after.packs),
        bytes: before.bytes.saturating_sub(after.bytes),
    })
}

/// Empties the cache. Its tag and lock files stay, because other processes may hold them.
pub fn clear(dir: &Path) -> io::Result<Removed> {
    let Some((folder, _lock)) = lock(dir)? else {
        return Ok(Removed::default());
    };
    let removed = contents(&folder);
    remove_dir(&folder.stamps())?;
    let listing = folder.list();
    listing
        .records
        .into_iter()
        .try_for_each(|id| folder.remove(id))?;
    listing
        .unfinished
        .iter()
        .chain(&folder.list_notes())
        .try_for_each(|path| folder::remove_file(path))?;
    // An idle watcher keeps its index, and drops the stale rows at its next cook.
    if let Ok(_index_lock) = folder.lock_index() {
        remove_dir(&folder.index())?;
    }
    Ok(removed)
}

/// The cache in `dir` and an exclusive lock on it, or `None` if there is no cache.
fn lock(dir: &Path) -> io::Result<Option<(Folder, File)>> {
    let folder = Folder::new(dir);
    if !folder.is_ours() {
        return Ok(None);
    }
    match folder.lock(Access::Exclusive, LOCK_PATIENCE) {
        Ok(lock) => Ok(Some((folder, lock))),
        Err(error) if error.kind() == io::ErrorKind::WouldBlock => Err(io::Error::new(
            error.kind(),
            "a cook is still using it; try again when that has finished",
        )),
        Err(error) => Err(error),
    }
}

fn contents(folder: &Folder) -> Removed {
    let listing = folder.list();
    let sealed = listing
        .records
        .iter()
        .flat_map(|id| [folder.pack(*id), folder.record(*id)]);
    let bytes = sealed
        .chain(listing.unfinished)
        .map(|path| file_len(&path))
        .sum();
    Removed {
        packs: listing.records.len(),
        bytes,
    }
}

/// How many blobs a sound pack has, or which of its two files is damaged.
fn check_pack(store: &Store, folder: &Folder, id: PackId) -> Result<usize, PathBuf> {
    let (record, _) = read_record(folder, id, u64::MAX).map_err(|_| folder.record(id))?;
    let mut buffer = Vec::new();
    for slot in &record.slots {
        buffer.resize(slot.blob.len as usize, 0);
        if store
            .read_slot(id, &Place::Folder, slot, &mut buffer)
            .is_err()
            || Blob::of(&buffer) != slot.blob
        {
            return Err(folder.pack(id));
        }
    }
    Ok(record.slots.len())
}

fn remove_dir(dir: &Path) -> io::Result<()> {
    if dir.exists() {
        fs::remove_dir_all(dir)
    } else {
        Ok(())
    }
}
