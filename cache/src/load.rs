//! Brings the catalog up to date with the folder.
//!
//! The index says which pack holds a key, and a pack's record is read when one of its keys is asked
//! for. A record that the index lacks is read at once, which is also how a lost index is rebuilt.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{fs, io};

use crate::cache::Store;
use crate::catalog::{Pack, Place, State};
use crate::folder::{Folder, file_len};
use crate::record::{self, PackId, Record};
use crate::{Key, unpoisoned};

#[derive(Default)]
pub(crate) struct Loader {
    fresh: AtomicBool,
    loading: Mutex<()>,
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
        // Each turn leaves one pack read or forgotten, so this ends.
        let unread = || self.catalog().unread_with(key);
        while let Some(id) = unread() {
            self.load(id);
        }
    }

    pub fn load_all(&self) {
        let unread = self.catalog().ids_in(State::Unread);
        unread.into_iter().for_each(|id| self.load(id));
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

        // An empty cache, or one that has not changed, need not wait for sled.
        let index = (!new.is_empty()).then(|| self.index.reader()).flatten();
        for id in new {
            let Some(mut pack) = unread_pack(folder, id) else {
                continue;
            };
            let listed = index.as_ref().and_then(|index| index.keys_of(id));
            let indexed = listed.is_some();
            (pack.indexed, pack.listed) = (indexed, listed.unwrap_or_default());
            self.catalog_mut().insert(id, pack);
            if !indexed {
                self.load(id);
            }
        }
    }

    fn load(&self, id: PackId) {
        let Some(folder) = &self.folder else { return };
        let known = self
            .catalog()
            .packs
            .get(&id)
            .map(|pack| (pack.record.pack_len, pack.last_used, pack.indexed));
        let Some((file_len, last_used, indexed)) = known else {
            return;
        };
        match read_record(folder, id, file_len) {
            Ok((record, record_len)) => {
                let pack = Pack {
                    record,
                    record_len,
                    indexed,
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
