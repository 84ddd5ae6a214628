//! The cache as a cook sees it.

use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, RwLock, RwLockReadGuard, RwLockWriteGuard};
use std::time::Duration;

use crate::catalog::Catalog;
use crate::folder::{Access, Folder};
use crate::handles::Handles;
use crate::index::{Index, Patience};
use crate::load::Loader;
use crate::notes::Notes;
use crate::remote::Remote;
use crate::warnings::{Trouble, Warnings};
use crate::write::{Action, Writers};
use crate::{Blob, Damaged, Entry, Key, Options, unpoisoned};

/// How long a cook waits for a clean-up before it carries on without the lock.
const LOCK_PATIENCE: Duration = Duration::from_secs(5);

/// A build cache. Any number of threads and processes may use one at a time.
pub struct Cache {
    pub(crate) store: Arc<Store>,
}

/// The state behind a [`Cache`] and its sessions.
pub(crate) struct Store {
    /// `None` for a temporary cache.
    pub folder: Option<Folder>,
    pub max_bytes: AtomicU64,
    /// Whether it does without a temporary file too.
    pub is_in_memory: bool,
    catalog: RwLock<Catalog>,
    pub loader: Loader,
    pub writers: Writers,
    pub handles: Handles,
    pub index: Index,
    pub notes: Notes,
    pub warnings: Warnings,
    /// Keeps this process's record writes in the order of their contents.
    pub repairing: Mutex<()>,
    remote: Option<Remote>,
}

impl Cache {
    /// A cache in `dir`. Nothing is read or made until it is used.
    pub fn open(dir: &Path, options: Options) -> Self {
        Self::new(Some(dir), options, Patience::COOK)
    }

    /// A cache that starts empty and leaves nothing behind.
    pub fn temporary() -> Self {
        Self::new(None, Options::default(), Patience::COOK)
    }

    pub(crate) fn new(dir: Option<&Path>, options: Options, patience: Patience) -> Self {
        let store = Arc::new(Store::new(dir.map(Folder::new), options, patience));
        Self { store }
    }

    /// A cache that starts empty and never touches a disk.
    #[doc(hidden)]
    pub fn in_memory() -> Self {
        let mut cache = Self::temporary();
        (Arc::get_mut(&mut cache.store).into_iter()).for_each(|store| store.is_in_memory = true);
        cache
    }

    /// Changes the cap, from the end of the next cook on.
    #[doc(hidden)]
    pub fn set_max_bytes(&self, max_bytes: u64) {
        self.store.max_bytes.store(max_bytes, Ordering::Relaxed);
    }

    /// Has the index of a cache that exists opened in the background, so that a cook finds it ready.
    #[doc(hidden)]
    pub fn open_ahead(&self) {
        if (self.store.folder.as_ref()).is_some_and(|folder| folder.index().is_dir()) {
            self.store.index.start();
        }
    }

    /// Starts a cook: holds off clean-ups, and notices what other processes have done.
    pub fn begin(&self) -> Session {
        let lock = self.store.lock_shared();
        self.store.loader.expire();
        self.store.index.start();
        Session {
            store: self.store.clone(),
            lock,
        }
    }

    /// The result of an action, if it is known. No blob is read.
    pub fn get(&self, key: &Key) -> Option<Entry> {
        self.store.get(key)
    }

    /// The key of every action that is stored locally, in order.
    pub fn keys(&self) -> Vec<Key> {
        self.store.refresh();
        self.store.load_all();
        self.store.catalog().keys()
    }

    /// Downloads those of `keys` that only the remote cache has.
    pub fn prefetch(&self, keys: &[Key]) {
        if let Some(remote) = &self.store.remote {
            remote.download(&self.store, keys);
        }
    }

    /// Stores the result of an action in the open pack of `group`. It is readable at once.
    ///
    /// # Panics
    /// If a blob has 4 GiB or more.
    pub fn put(&self, group: &str, key: Key, meta: &[u8], blobs: &[&[u8]]) -> Entry {
        let entry = Entry {
            meta: meta.into(),
            blobs: blobs.iter().map(|bytes| Blob::of(bytes)).collect(),
        };
        self.store.put(group, &[Action::new(key, &entry, blobs)]);
        entry
    }

    /// Like [`Self::put`] for several results of one blob each, which then share their writes.
    #[doc(hidden)]
    pub fn put_all(&self, group: &str, results: &[(Key, &[u8])]) -> Vec<Entry> {
        let entry = |&(_, bytes): &(Key, &[u8])| Entry {
            meta: Default::default(),
            blobs: [Blob::of(bytes)].into(),
        };
        let entries: Vec<Entry> = results.iter().map(entry).collect();
        let actions = (results.iter().zip(&entries))
            .map(|((key, bytes), entry)| Action::new(*key, entry, std::slice::from_ref(bytes)));
        if !results.is_empty() {
            self.store.put(group, &actions.collect::<Vec<_>>());
        }
        entries
    }

    /// Finishes the open pack of `group`, so that other processes can use it.
    pub fn seal(&self, group: &str) {
        self.store.seal(group);
    }

    /// Has the packs sealed so far indexed in the background, so that the end of the process need
    /// not wait for that.
    pub fn index_sealed(&self) {
        self.store.record_use(&Default::default());
    }

    /// Reads and verifies a blob. After [`Damaged`], every action that uses it misses until a new
    /// [`put`](Self::put) brings it back.
    ///
    /// # Panics
    /// If `into` is not as long as the blob.
    pub fn read(&self, blob: &Blob, into: &mut [u8]) -> Result<(), Damaged> {
        assert_eq!(
            into.len(),
            blob.len as usize,
            "the buffer must be as long as the blob"
        );
        self.store.read(blob, into)
    }

    /// The value that a cook last left under `name`.
    pub fn note(&self, name: &str) -> Option<Vec<u8>> {
        self.store.notes.get(self.store.folder.as_ref(), name)
    }

    /// Leaves a value for later cooks. It is saved by [`Session::finish`].
    pub fn set_note(&self, name: &str, value: Vec<u8>) {
        self.store.notes.set(name, value);
    }

    /// One line for each new kind of trouble that the cache has worked around.
    pub fn take_warnings(&self) -> Vec<String> {
        self.store.warnings.take()
    }
}

/// One cook's hold on the cache. Dropping it keeps the work done so far.
pub struct Session {
    store: Arc<Store>,
    lock: Option<File>,
}

impl Session {
    /// Ends a cook that needed the actions `used`: saves its work and notes, uploads, and evicts
    /// other actions if the cache has outgrown its cap.
    pub fn finish(mut self, used: &[Key]) {
        let _span = tracing::debug_span!("cache finish").entered();
        let store = &self.store;
        store.refresh();
        store.seal_all();
        if let Some(folder) = &store.folder
            && let Err(error) = store.notes.save(folder)
        {
            store.warn_unwritable(&error);
        }
        let spared = store.catalog().packs_of(used);
        store.record_use(&spared);
        if let Some(remote) = &store.remote {
            remote.upload(store, used);
        }
        let had_lock = self.lock.take().is_some();
        store.tidy(used, &spared, had_lock);
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.store.seal_all();
    }
}

impl Store {
    pub fn new(folder: Option<Folder>, options: Options, patience: Patience) -> Self {
        Self {
            index: Index::new(folder.clone(), patience),
            folder,
            max_bytes: options.max_bytes.into(),
            is_in_memory: false,
            catalog: RwLock::default(),
            loader: Loader::default(),
            writers: Writers::default(),
            handles: Handles::default(),
            notes: Notes::default(),
            warnings: Warnings::default(),
            repairing: Mutex::default(),
            remote: options.remote.map(Remote::new),
        }
    }

    pub fn catalog(&self) -> RwLockReadGuard<'_, Catalog> {
        unpoisoned(self.catalog.read())
    }

    pub fn catalog_mut(&self) -> RwLockWriteGuard<'_, Catalog> {
        unpoisoned(self.catalog.write())
    }

    pub fn get(&self, key: &Key) -> Option<Entry> {
        self.refresh();
        self.load_for(key);
        let look = || self.catalog().entry(key).cloned();
        look().or_else(|| {
            // A blob that was lost from the action's own pack may have come back in any other.
            let is_known = self.catalog().knows(key);
            is_known.then(|| self.load_all()).and_then(|()| look())
        })
    }

    pub fn warn_unwritable(&self, error: &io::Error) {
        let place = self
            .folder
            .as_ref()
            .map_or_else(std::env::temp_dir, |folder| folder.root.clone());
        let message = format!(
            "cannot write to the cache in {}: {error}; new work is not kept. Free some space or choose a folder with --cache",
            place.display()
        );
        self.warnings.add(Trouble::Unwritable, message);
    }

    pub fn warn_damaged(&self) {
        self.warnings.add(
            Trouble::Damaged,
            "part of the cache was damaged or missing; that work is done again",
        );
    }

    fn lock_shared(&self) -> Option<File> {
        let folder = self.folder.as_ref()?;
        // A folder that cannot be made is reported when something is to be written there.
        let _ = folder.create();
        let lock = folder.lock(Access::Shared, LOCK_PATIENCE);
        if lock
            .as_ref()
            .is_err_and(|error| error.kind() == io::ErrorKind::WouldBlock)
        {
            self.warnings.add(
                Trouble::Busy,
                "another process keeps the cache locked; cooking without waiting for it",
            );
        }
        lock.ok()
    }
}
