//! Last use, and eviction of the least recently used packs.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::io;
use std::sync::atomic::Ordering;
use std::time::Duration;

use crate::cache::Store;
use crate::catalog::{Pack, Place, State};
use crate::folder::{self, Access, Folder};
use crate::index::{Use, shortened};
use crate::record::{self, PackId};
use crate::warnings::Trouble;
use crate::write::Action;
use crate::{Blob, Key};

/// A pack with no more actions than this is what one edit leaves.
const FEW_ACTIONS: usize = 8;
/// How many such packs are kept beyond those that the current cook uses.
pub(crate) const MAX_SMALL_PACKS: usize = 512;
/// A pack is copied to drop what it wastes only if that is over one part in this many of the rest.
const WORTH_COPYING: u64 = 8;
/// A process notes a pack's use on its record at most once in this many nanoseconds.
const TOUCH_INTERVAL: u64 = 60_000_000_000;

#[derive(Clone, Copy)]
pub(crate) struct Limits {
    pub bytes: u64,
    pub small_packs: usize,
}

impl Store {
    /// Marks packs as used now, and sends the cook's one batch to the index.
    pub fn record_use(&self, used: &BTreeSet<PackId>) {
        let now = record::now();
        let mut batch = Vec::new();
        let mut stale = Vec::new();
        for (&id, pack) in &mut self.catalog_mut().packs {
            let is_used = used.contains(&id);
            if is_used {
                pack.last_used = now;
            }
            if pack.state != State::Sealed || (pack.indexed && !is_used) {
                continue;
            }
            if is_used && now.abs_diff(pack.touched) > TOUCH_INTERVAL {
                pack.touched = now;
                stale.push(id);
            }
            let keys = (!pack.indexed).then(|| {
                pack.record
                    .actions
                    .iter()
                    .map(|(key, _)| shortened(key))
                    .collect()
            });
            pack.indexed = true;
            batch.push(Use {
                id,
                time: pack.last_used,
                keys,
            });
        }
        if let Some(folder) = &self.folder {
            stale.into_iter().for_each(|id| drop(folder.touch(id)));
        }
        self.index.record(batch);
    }

    /// Cleans up after a cook, if there is cause and no other cook is running.
    pub fn tidy(&self, used: &[Key], spared: &BTreeSet<PackId>, can_lock: bool) {
        let limits = Limits {
            bytes: self.max_bytes.load(Ordering::Relaxed),
            small_packs: MAX_SMALL_PACKS,
        };
        let is_full = || self.catalog().bytes() > limits.bytes;
        let is_over = is_full() || !self.victims(spared, limits).is_empty();
        if !is_over && !self.loader.saw_unfinished.load(Ordering::Acquire) {
            return;
        }
        let mut _lock = None;
        if let Some(folder) = &self.folder {
            // Where there are no locks at all, the cap must still hold.
            match folder.lock(Access::Exclusive, Duration::ZERO) {
                Ok(lock) => _lock = Some(lock),
                Err(error) if can_lock || error.kind() == io::ErrorKind::WouldBlock => return,
                Err(_) => {}
            }
            if _lock.is_some() {
                let _ = self.remove_unfinished(folder);
            }
        }
        if is_over {
            // Going a little further means that the next edits need no eviction.
            let lower = Limits {
                bytes: limits.bytes / 8 * 7,
                small_packs: limits.small_packs / 8 * 7,
            };
            let _ = self.evict(spared, lower);
            if is_full() && self.repack(used, lower.bytes) {
                let spared = self.catalog().packs_of(used);
                self.record_use(&spared);
                let _ = self.evict(&spared, lower);
            }
            if self.folder.is_some() && self.catalog().bytes() / 8 * 7 > limits.bytes {
                let message = format!(
                    "this cook alone needs {:.1} MB of cache, which is kept although `max_size` under [cache] is less",
                    self.catalog().bytes() as f64 / 1e6
                );
                self.warnings.add(Trouble::OverCap, message);
            }
        }
    }

    /// A pack stays whole for as long as a cook uses any of it. This copies what is `used` out of
    /// the most wasteful ones, until `wanted` bytes would be enough. Says whether it copied any.
    fn repack(&self, used: &[Key], wanted: u64) -> bool {
        let mut packs = self.catalog().waste(used);
        packs.sort_by_key(|(waste, _)| Reverse(*waste));
        let (mut excess, mut has_copied) = (self.catalog().bytes().saturating_sub(wanted), false);
        for (waste, actions) in packs {
            let blobs = actions.values().flat_map(|entry| entry.blobs.iter());
            let needed: u64 = blobs.map(|blob| u64::from(blob.len)).sum();
            if excess == 0 || waste <= needed / WORTH_COPYING {
                continue;
            }
            for (key, entry) in &actions {
                let read = |blob: &Blob| {
                    let mut bytes = vec![0; blob.len as usize];
                    self.read(blob, &mut bytes).map(|()| bytes)
                };
                if let Ok(blobs) = entry.blobs.iter().map(read).collect::<Result<Vec<_>, _>>() {
                    self.put(
                        "",
                        &[Action::new(
                            *key,
                            entry,
                            &Vec::from_iter(blobs.iter().map(Vec::as_slice)),
                        )],
                    );
                }
            }
            self.seal_all();
            (excess, has_copied) = (excess.saturating_sub(waste), true);
        }
        has_copied
    }

    /// Deletes what killed processes have left. The lock must be held exclusively.
    pub fn remove_unfinished(&self, folder: &Folder) -> io::Result<()> {
        let catalog = self.catalog();
        let unpublished = catalog
            .packs
            .iter()
            .filter(|(_, pack)| !pack.is_published());
        let own: BTreeSet<_> = unpublished.map(|(id, _)| folder.pack(*id)).collect();
        drop(catalog);
        folder
            .list()
            .unfinished
            .iter()
            .filter(|path| !own.contains(*path))
            .try_for_each(|path| folder::remove_file(path))
    }

    /// Deletes the least recently used packs until the limits hold.
    pub fn evict(&self, spared: &BTreeSet<PackId>, limits: Limits) -> io::Result<()> {
        let _span = tracing::debug_span!("cache evict").entered();
        self.learn_last_use();
        let victims = self.victims(spared, limits);
        let in_folder = |id: &PackId| {
            self.catalog()
                .packs
                .get(id)
                .is_some_and(|pack| matches!(pack.place, Place::Folder))
        };
        let files: Vec<_> = victims.iter().copied().filter(in_folder).collect();
        self.forget(&victims);
        let Some(folder) = &self.folder else {
            return Ok(());
        };
        files.into_iter().try_for_each(|id| folder.remove(id))
    }

    /// Takes in other processes' use, from the index and from the records' times.
    fn learn_last_use(&self) {
        let Some(folder) = &self.folder else { return };
        let index = self.index.reader();
        let ids: Vec<_> = self.catalog().packs.keys().copied().collect();
        for id in ids {
            let indexed = index.as_ref().and_then(|index| index.last_use(id));
            let time = folder.touched(id).max(indexed.unwrap_or(0));
            if let Some(pack) = self.catalog_mut().packs.get_mut(&id) {
                pack.last_used = pack.last_used.max(time);
            }
        }
    }

    fn victims(&self, spared: &BTreeSet<PackId>, limits: Limits) -> Vec<PackId> {
        let catalog = self.catalog();
        let mut bytes = catalog.bytes();
        let may_go =
            |(id, pack): &(&PackId, &Pack)| pack.state != State::Open && !spared.contains(id);
        let mut candidates: Vec<_> = catalog.packs.iter().filter(may_go).collect();
        candidates.sort_by_key(|(_, pack)| pack.last_used);
        let mut small_packs = candidates.iter().filter(|(_, pack)| is_small(pack)).count();
        let mut victims = Vec::new();
        for (id, pack) in candidates {
            if bytes > limits.bytes || (is_small(pack) && small_packs > limits.small_packs) {
                bytes -= pack.bytes();
                small_packs -= usize::from(is_small(pack));
                victims.push(*id);
            }
        }
        victims
    }
}

fn is_small(pack: &Pack) -> bool {
    pack.listed.len() + pack.record.actions.len() <= FEW_ACTIONS
}
