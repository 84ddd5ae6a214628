//! Appending to packs and sealing them.
//!
//! A pack counts once its record has been renamed into place. Nothing is synced: whatever a power
//! cut leaves is verified before use.

use std::collections::{BTreeMap, HashSet};
use std::io;
use std::sync::{Arc, Mutex};

use crate::cache::Store;
use crate::catalog::{Pack, Place, State};
use crate::folder::Folder;
use crate::handles::write_at;
use crate::record::{self, PackId, Slot};
use crate::{Blob, Entry, Key, unpoisoned};

/// Blobs are gathered until there are this many bytes, since a short write costs as much as that.
const WRITE_BYTES: usize = 32 << 10;
/// A temporary pack is closed at this size, so that eviction can free it.
const TEMPORARY_PACK_BYTES: u64 = 32 << 20;

type Group = Mutex<Option<OpenPack>>;

#[derive(Default)]
pub(crate) struct Writers {
    groups: Mutex<BTreeMap<String, Arc<Group>>>,
    /// Shared by all groups, because each temporary pack holds a descriptor.
    temporary: Group,
}

struct OpenPack {
    id: PackId,
    place: Place,
    len: u64,
    stored: HashSet<Blob>,
}

/// An action on its way into a pack.
pub(crate) struct Action<'a> {
    key: Key,
    entry: &'a Entry,
    bytes: &'a [&'a [u8]],
    checksums: Vec<u64>,
}

impl<'a> Action<'a> {
    pub fn new(key: Key, entry: &'a Entry, bytes: &'a [&'a [u8]]) -> Self {
        Self {
            key,
            entry,
            bytes,
            checksums: bytes.iter().map(|bytes| record::checksum(bytes)).collect(),
        }
    }
}

impl Store {
    /// Stores actions in the folder, failing that in a temporary file, failing that in memory.
    pub fn put(&self, group: &str, actions: &[Action]) {
        self.refresh();
        if let Some(folder) = &self.folder {
            match self.put_in_folder(folder, group, actions) {
                Ok(()) => return,
                Err(error) => self.warn_unwritable(&error),
            }
        }
        if self.is_in_memory || self.put_in_temporary(actions).is_err() {
            actions.iter().for_each(|action| self.put_in_memory(action));
        }
    }

    pub fn seal(&self, name: &str) {
        let group = unpoisoned(self.writers.groups.lock()).get(name).cloned();
        if let Some(group) = group {
            let mut open = unpoisoned(group.lock());
            self.close(&mut open);
        }
    }

    pub fn seal_all(&self) {
        let groups: Vec<_> = unpoisoned(self.writers.groups.lock())
            .values()
            .cloned()
            .collect();
        for group in groups {
            let mut open = unpoisoned(group.lock());
            self.close(&mut open);
        }
        let in_use =
            |group: &Arc<Group>| Arc::strong_count(group) > 1 || unpoisoned(group.lock()).is_some();
        unpoisoned(self.writers.groups.lock()).retain(|_, group| in_use(group));
    }

    pub fn write_record(&self, folder: &Folder, id: PackId) -> io::Result<()> {
        let bytes = self
            .catalog()
            .packs
            .get(&id)
            .map(|pack| record::encode(&pack.record));
        let Some(bytes) = bytes else { return Ok(()) };
        vxcook_output::replace(&folder.record(id), &bytes)?;
        if let Some(pack) = self.catalog_mut().packs.get_mut(&id) {
            pack.state = State::Sealed;
            pack.record_len = bytes.len() as u64;
            pack.touched = record::now();
        }
        Ok(())
    }

    fn put_in_folder(&self, folder: &Folder, name: &str, actions: &[Action]) -> io::Result<()> {
        let group = unpoisoned(self.writers.groups.lock())
            .entry(name.to_owned())
            .or_default()
            .clone();
        let mut group = unpoisoned(group.lock());
        let pack = match &mut *group {
            Some(pack) => pack,
            None => {
                let id = PackId::new();
                let create = || self.handles.create(folder, id);
                create().or_else(|_| folder.create().and_then(|()| create()))?;
                group.insert(self.open_pack(id, Place::Folder))
            }
        };
        let file = self.handles.open(folder, pack.id)?;
        self.append(pack, actions, |bytes, offset| {
            write_at(&file, bytes, offset)
        })
    }

    fn put_in_temporary(&self, actions: &[Action]) -> io::Result<()> {
        let mut group = unpoisoned(self.writers.temporary.lock());
        if group
            .as_ref()
            .is_some_and(|pack| pack.len > TEMPORARY_PACK_BYTES)
        {
            self.close(&mut group);
        }
        let pack = match &mut *group {
            Some(pack) => pack,
            None => group.insert(self.open_pack(
                PackId::new(),
                Place::Temporary(tempfile::tempfile()?.into()),
            )),
        };
        let Place::Temporary(file) = pack.place.clone() else {
            unreachable!("the temporary group holds only temporary packs")
        };
        self.append(pack, actions, |bytes, offset| {
            write_at(&file, bytes, offset)
        })
    }

    fn put_in_memory(&self, action: &Action) {
        let mut pack = Pack::new(
            Place::Memory(action.bytes.concat().into()),
            State::Private,
            record::now(),
        );
        for (&blob, &checksum) in action.entry.blobs.iter().zip(&action.checksums) {
            pack.record.slots.push(Slot {
                blob,
                offset: pack.record.pack_len,
                checksum,
            });
            pack.record.pack_len += u64::from(blob.len);
        }
        pack.record.actions.push((action.key, action.entry.clone()));
        self.catalog_mut().insert(PackId::new(), pack);
    }

    fn open_pack(&self, id: PackId, place: Place) -> OpenPack {
        self.catalog_mut()
            .insert(id, Pack::new(place.clone(), State::Open, record::now()));
        OpenPack {
            id,
            place,
            len: 0,
            stored: HashSet::new(),
        }
    }

    /// Writes the blobs that the pack lacks. On failure the pack is as it was.
    fn append(
        &self,
        pack: &mut OpenPack,
        actions: &[Action],
        write: impl Fn(&[u8], u64) -> io::Result<()>,
    ) -> io::Result<()> {
        if self
            .catalog()
            .packs
            .get(&pack.id)
            .is_some_and(|known| known.record.has_holes)
        {
            pack.stored.clear();
        }
        let (mut slots, mut added) = (Vec::new(), HashSet::new());
        let (mut gathered, mut written) = (Vec::new(), pack.len);
        let mut flush = |bytes: &[u8]| {
            written += bytes.len() as u64;
            write(bytes, written - bytes.len() as u64)
        };
        let mut offset = pack.len;
        for action in actions {
            let blobs = action.entry.blobs.iter().zip(action.bytes);
            for ((&blob, bytes), &checksum) in blobs.zip(&action.checksums) {
                if pack.stored.contains(&blob) || !added.insert(blob) {
                    continue;
                }
                if gathered.len() + bytes.len() > WRITE_BYTES {
                    flush(&gathered)?;
                    gathered.clear();
                }
                match bytes.len() > WRITE_BYTES {
                    true => flush(bytes)?,
                    false => gathered.extend_from_slice(bytes),
                }
                slots.push(Slot {
                    blob,
                    offset,
                    checksum,
                });
                offset += u64::from(blob.len);
            }
        }
        flush(&gathered)?;
        pack.len = offset;
        pack.stored.extend(added);
        let actions = actions.iter().map(|it| (it.key, it.entry.clone()));
        self.catalog_mut().append(pack.id, offset, slots, actions);
        Ok(())
    }

    fn close(&self, group: &mut Option<OpenPack>) {
        let Some(OpenPack { id, place, .. }) = group.take() else {
            return;
        };
        let mut is_empty = true;
        if let Some(pack) = self.catalog_mut().packs.get_mut(&id) {
            pack.state = State::Private;
            is_empty = pack.record.actions.is_empty();
        }
        let (Place::Folder, Some(folder)) = (place, &self.folder) else {
            return;
        };
        if is_empty {
            self.forget(&[id]);
            let _ = folder.remove(id);
        } else if let Err(error) = self.write_record(folder, id) {
            self.warn_unwritable(&error);
        }
    }
}
