//! What this process knows of the packs. No I/O happens here.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::fs::File;
use std::sync::Arc;

use crate::index::{ShortKey, shortened};
use crate::record::{PackId, Record, Slot};
use crate::{Blob, Entry, Key};

/// The packs, and look-up tables derived from them in which the latest copy wins.
#[derive(Default)]
pub(crate) struct Catalog {
    pub packs: BTreeMap<PackId, Pack>,
    /// Each action's pack and its position in the record.
    actions: HashMap<Key, (PackId, usize)>,
    /// Each blob's pack and its position in the record.
    blobs: HashMap<Blob, (PackId, usize)>,
    /// The pack that the index lists each key in.
    listed: HashMap<ShortKey, PackId>,
}

pub(crate) struct Pack {
    pub place: Place,
    pub state: State,
    pub record: Record,
    pub record_len: u64,
    pub last_used: u64,
    /// When this process last wrote the use to the record's modification time.
    pub touched: u64,
    /// Whether the index has the pack's keys.
    pub indexed: bool,
    /// Those keys, until the record is read.
    pub listed: Vec<ShortKey>,
}

/// Where a pack's bytes are.
#[derive(Clone)]
pub(crate) enum Place {
    Folder,
    /// A nameless file, which the system deletes however the process ends.
    Temporary(Arc<File>),
    Memory(Arc<Vec<u8>>),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum State {
    /// Still being written.
    Open,
    /// Finished, but with no record on disk.
    Private,
    /// Its record is on disk and in memory.
    Sealed,
    /// Its record is on disk and has not been read.
    Unread,
}

impl Pack {
    pub fn new(place: Place, state: State, last_used: u64) -> Self {
        Self {
            place,
            state,
            record: Record::default(),
            record_len: 0,
            last_used,
            touched: 0,
            indexed: false,
            listed: Vec::new(),
        }
    }

    pub fn bytes(&self) -> u64 {
        self.record.pack_len + self.record_len
    }

    pub fn is_published(&self) -> bool {
        matches!(self.state, State::Sealed | State::Unread)
    }
}

impl Catalog {
    /// An action's entry, if all of its blobs are somewhere.
    pub fn entry(&self, key: &Key) -> Option<&Entry> {
        let (id, at) = self.actions.get(key)?;
        let record = &self.packs[id].record;
        let entry = &record.actions[*at].1;
        let whole =
            !record.has_holes || entry.blobs.iter().all(|blob| self.blobs.contains_key(blob));
        whole.then_some(entry)
    }

    /// Whether a record that has been read has this action, whole or not.
    pub fn knows(&self, key: &Key) -> bool {
        self.actions.contains_key(key)
    }

    /// The pack whose record must be read to know this action.
    pub fn unread_with(&self, key: &Key) -> Option<PackId> {
        let id = self.listed.get(&shortened(key))?;
        (self.packs[id].state == State::Unread).then_some(*id)
    }

    pub fn locate(&self, blob: &Blob) -> Option<(PackId, Place, Slot)> {
        let (id, at) = self.blobs.get(blob)?;
        let pack = &self.packs[id];
        Some((*id, pack.place.clone(), pack.record.slots[*at]))
    }

    pub fn keys(&self) -> Vec<Key> {
        let mut keys: Vec<Key> = self.actions.keys().copied().collect();
        keys.sort_unstable();
        keys
    }

    pub fn action_count(&self) -> usize {
        self.actions.len()
    }

    pub fn blob_count(&self) -> usize {
        self.blobs.len()
    }

    pub fn ids_in(&self, state: State) -> Vec<PackId> {
        self.packs
            .iter()
            .filter(|(_, pack)| pack.state == state)
            .map(|(id, _)| *id)
            .collect()
    }

    /// The packs that these actions need.
    pub fn packs_of(&self, keys: &[Key]) -> BTreeSet<PackId> {
        let mut ids = BTreeSet::new();
        for (id, at) in keys.iter().filter_map(|key| self.actions.get(key)) {
            ids.insert(*id);
            let record = &self.packs[id].record;
            if record.has_holes {
                let blobs = record.actions[*at].1.blobs.iter();
                ids.extend(blobs.filter_map(|blob| Some(self.blobs.get(blob)?.0)));
            }
        }
        ids
    }

    /// Those of these actions that are in each pack, with the bytes there that they do not need.
    pub fn waste(&self, keys: &[Key]) -> Vec<(u64, BTreeMap<Key, Entry>)> {
        let mut by_pack = BTreeMap::<PackId, BTreeMap<Key, Entry>>::new();
        for (key, entry) in keys.iter().filter_map(|key| Some((key, self.entry(key)?))) {
            let actions = by_pack.entry(self.actions[key].0).or_default();
            actions.insert(*key, entry.clone());
        }
        let waste = |(id, actions): (PackId, BTreeMap<Key, Entry>)| {
            let needed: HashSet<&Blob> = actions.values().flat_map(|it| it.blobs.iter()).collect();
            let slots = self.packs[&id].record.slots.iter();
            let idle = slots.filter(|slot| !needed.contains(&slot.blob));
            let bytes = idle.map(|slot| u64::from(slot.blob.len)).sum();
            (bytes, actions)
        };
        by_pack.into_iter().map(waste).collect()
    }

    pub fn bytes(&self) -> u64 {
        self.packs.values().map(Pack::bytes).sum()
    }

    /// Adds a pack, unless its record is known already.
    pub fn insert(&mut self, id: PackId, pack: Pack) {
        if self
            .packs
            .get(&id)
            .is_none_or(|known| known.state == State::Unread)
        {
            self.packs.insert(id, pack);
            self.enter(id, 0, 0);
        }
    }

    /// Adds actions, and the slots that were written for them, to an open pack.
    pub fn append(
        &mut self,
        id: PackId,
        pack_len: u64,
        slots: Vec<Slot>,
        actions: impl Iterator<Item = (Key, Entry)>,
    ) {
        let Some(Pack { record, .. }) = self.packs.get_mut(&id) else {
            return;
        };
        let (first_slot, first_action) = (record.slots.len(), record.actions.len());
        record.pack_len = pack_len;
        record.slots.extend(slots);
        record.actions.extend(actions);
        self.enter(id, first_slot, first_action);
    }

    pub fn remove(&mut self, ids: &[PackId]) {
        let before = self.packs.len();
        ids.iter().for_each(|id| drop(self.packs.remove(id)));
        if self.packs.len() != before {
            self.rebuild();
        }
    }

    /// Forgets the slots at these offsets, so that another copy is found or their actions miss.
    pub fn drop_slots(&mut self, id: PackId, damaged: &BTreeSet<(u64, u32)>) {
        let Some(Pack { record, .. }) = self.packs.get_mut(&id) else {
            return;
        };
        record
            .slots
            .retain(|slot| !damaged.contains(&(slot.offset, slot.blob.len)));
        record.has_holes = true;
        self.rebuild();
    }

    fn rebuild(&mut self) {
        self.actions.clear();
        self.blobs.clear();
        self.listed.clear();
        for id in self.packs.keys().copied().collect::<Vec<_>>() {
            self.enter(id, 0, 0);
        }
    }

    fn enter(&mut self, id: PackId, first_slot: usize, first_action: usize) {
        let Pack { record, listed, .. } = &self.packs[&id];
        self.listed.extend(listed.iter().map(|key| (*key, id)));
        for (at, slot) in record.slots.iter().enumerate().skip(first_slot) {
            self.blobs.insert(slot.blob, (id, at));
        }
        for (at, (key, _)) in record.actions.iter().enumerate().skip(first_action) {
            self.actions.insert(*key, (id, at));
        }
    }
}
