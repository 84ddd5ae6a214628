//! Brings the catalog up to date with the folder.
//!
//! Reading a few hundred records is quicker than opening sled, so the most recently used are read
//! at once. In a large cache the rest stay on disk, and the index says which one holds a key.

use std::cmp::Reverse;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{fs, io};

use crate::cache::Store;
use crate::catalog::{Pack, Place, State};
use crate::folder::{Folder, file_len};
use crate::record::{self, PackId, Record};
use crate::{Key, unpoisoned};

/// How many bytes of records are read without being asked for: several whole games' worth.
const EAGER_BYTES: u64 = if cfg!(test) { 16 << 10 } else { 12 << 20 };

#[derive(Default)]
pub(crate) struct Loader {
    fresh: AtomicBool,
    loading: Mutex<()>,
    /// Whether the catalog may have unread records.
    has_unread: AtomicBool,
    /// Whether the index is known to cover every unread record.
    unread_are_indexed: AtomicBool,
    /// Whether the last listing showed files that a killed process may have left.
    pub saw_unfinished: AtomicBool,
}

impl Loader {
    /// Makes the next use look at the folder again.
    pub fn expire(&self) {
        self.fresh.store(false, Ordering::Release);
    }
}

impl Store {
    pub fn refresh(&self) {
        let Some(folder) = &self.folder else { return };
        if self.loader.fresh.load(Ordering::Acquire) {
            return;
        }
        let _loading = unpoisoned(self.loader.loading.lock());
        if !self.loader.fresh.load(Ordering::Acquire) {
            self.follow_listing(folder);
            self.loader.fresh.store(true, Ordering::Release);
        }
    }

    /// Reads the unread record that holds `key`, if there is one.
    pub fn load_for(&self, key: &Key) {
        if !self.loader.has_unread.load(Ordering::Acquire) {
            return;
        }
        let _loading = unpoisoned(self.loader.loading.lock());
        let Some(index) = self.index.reader() else {
            return self.load_all();
        };
        if !self.loader.unread_are_indexed.swap(true, Ordering::AcqRel) {
            let unread = self.catalog().ids_in(State::Unread);
            unread
                .into_iter()
                .filter(|id| !index.covers(*id))
                .for_each(|id| self.load(id));
        }
        for id in index.packs_with(key) {
            if self
                .catalog()
                .packs
                .get(&id)
                .is_some_and(|pack| pack.state == State::Unread)
            {
                self.load(id);
            }
        }
    }

    pub fn load_all(&self) {
        let unread = self.catalog().ids_in(State::Unread);
        unread.into_iter().for_each(|id| self.load(id));
        self.loader.has_unread.store(false, Ordering::Release);
    }

    fn follow_listing(&self, folder: &Folder) {
        let _span = tracing::debug_span!("cache load").entered();
        let listing = folder.list();
        self.loader
            .saw_unfinished
            .store(!listing.unfinished.is_empty(), Ordering::Release);

        let catalog = self.catalog();
        let published = catalog.packs.iter().filter(|(_, pack)| pack.is_published());
        let gone: Vec<_> = published
            .map(|(id, _)| *id)
            .filter(|id| !listing.records.contains(id))
            .collect();
        let new: Vec<_> = listing
            .records
            .into_iter()
            .filter(|id| !catalog.packs.contains_key(id))
            .collect();
        drop(catalog);
        self.forget(&gone);

        let mut new: Vec<_> = new
            .into_iter()
            .filter_map(|id| Some((id, unread_pack(folder, id)?)))
            .collect();
        new.sort_by_key(|(_, pack)| Reverse(pack.last_used));
        let mut bytes = 0;
        let mut eager = Vec::new();
        for (id, pack) in new {
            bytes += pack.record_len;
            self.catalog_mut().insert(id, pack);
            if bytes <= EAGER_BYTES {
                eager.push(id);
            } else {
                self.loader
                    .unread_are_indexed
                    .store(false, Ordering::Release);
                self.loader.has_unread.store(true, Ordering::Release);
            }
        }
        eager.sort();
        eager.into_iter().for_each(|id| self.load(id));
    }

    fn load(&self, id: PackId) {
        let Some(folder) = &self.folder else { return };
        let known = self
            .catalog()
            .packs
            .get(&id)
            .map(|pack| (pack.record.pack_len, pack.last_used));
        let Some((file_len, last_used)) = known else {
            return;
        };
        match read_record(folder, id, file_len) {
            Ok((record, record_len)) => {
                let pack = Pack {
                    record,
                    record_len,
                    ..Pack::new(Place::Folder, State::Sealed, last_used)
                };
                self.catalog_mut().insert(id, pack);
            }
            Err(error) => {
                if error.kind() == io::ErrorKind::InvalidData {
                    self.warn_damaged();
                    let _ = folder.remove(id);
                }
                self.forget(&[id]);
            }
        }
    }

    /// Drops packs from the catalog and the index.
    pub fn forget(&self, ids: &[PackId]) {
        if !ids.is_empty() {
            self.catalog_mut().remove(ids);
            self.handles.close_all();
            self.index.forget(ids);
        }
    }
}

fn unread_pack(folder: &Folder, id: PackId) -> Option<Pack> {
    let file = fs::metadata(folder.record(id)).ok()?;
    let mut pack = Pack::new(
        Place::Folder,
        State::Unread,
        file.modified().map_or(0, record::nanos),
    );
    pack.record_len = file.len();
    pack.record.pack_len = file_len(&folder.pack(id));
    Some(pack)
}

/// A record and its length, provided that its pack of `file_len` bytes is long enough.
pub(crate) fn read_record(folder: &Folder, id: PackId, file_len: u64) -> io::Result<(Record, u64)> {
    let bytes = fs::read(folder.record(id))?;
    let fits = |slot: &record::Slot| slot.offset.saturating_add(slot.blob.len.into()) <= file_len;
    let record = record::decode::<Record>(&bytes).filter(|record| record.slots.iter().all(fits));
    Ok((
        record.ok_or(io::ErrorKind::InvalidData)?,
        bytes.len() as u64,
    ))
}
