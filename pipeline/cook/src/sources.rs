//! A project's files as the loader gets them, and the record of which it used. That has missing
//! files and folder listings too, so that the next cook or the watcher can tell whether to look.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde::{Deserialize, Serialize};
use vxcook_model::Digest;
use vxcook_world::db::{self, Content, Db};
use vxcook_world::{DirEntry, File, Files};

use crate::output;
use crate::system::{Stat, System};

/// A system's files, with relative paths starting at the project's folder.
pub(crate) struct Sources {
    pub system: Arc<dyn System>,
    root: PathBuf,
    /// Each file's settled metadata from just before it was last read.
    stats: Mutex<BTreeMap<PathBuf, Option<Stat>>>,
}

impl Sources {
    pub fn new(system: Arc<dyn System>, root: &Path) -> Self {
        Self {
            system,
            root: root.to_owned(),
            stats: Mutex::default(),
        }
    }

    /// Brings the database's inputs up to date.
    pub fn refresh(&self, db: &mut dyn Db) {
        db::refresh(db, self, |path| {
            self.stat_when_read(path)
                .is_some_and(|stat| self.settled_stat(path) == Some(stat))
        });
    }

    /// What the project, as the database has it, is loaded from.
    pub fn seen(&self, db: &dyn Db) -> Seen {
        let mut seen = Seen::default();
        for (path, content) in db::inputs_in_use(db) {
            let path = path.to_owned();
            match content {
                Content::File(file) => {
                    let digest = file.as_ref().ok().map(|file| file.digest);
                    let stat = self.stat_when_read(&path);
                    seen.files.insert(path, SeenFile { digest, stat });
                }
                Content::Folder(listing) => {
                    (seen.folders).insert(path, listing_digest(listing.as_deref().ok()));
                }
                Content::Variable(value) => {
                    let name = path.to_string_lossy().into_owned();
                    seen.variables.insert(name, variable_digest(value.as_ref()));
                }
            }
        }
        seen
    }

    fn settled_stat(&self, path: &Path) -> Option<Stat> {
        self.system.settled_stat(&self.root.join(path))
    }

    fn stat_when_read(&self, path: &Path) -> Option<Stat> {
        *self.stats().get(path)?
    }

    fn stats(&self) -> MutexGuard<'_, BTreeMap<PathBuf, Option<Stat>>> {
        self.stats.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Files for Sources {
    fn read(&self, path: &Path) -> io::Result<File> {
        let stat = self.settled_stat(path);
        let file = self.system.read(&self.root.join(path));
        (self.stats()).insert(path.to_owned(), stat.filter(|_| file.is_ok()));
        file
    }

    /// Leaves out what cooks write, or every cook would call for another.
    fn list(&self, dir: &Path) -> io::Result<Vec<DirEntry>> {
        let mut entries = self.system.list(&self.root.join(dir))?;
        let is_dist = |name: &OsString| name == "dist" && dir.as_os_str().is_empty();
        entries.retain(|entry| !output::is_ours(&entry.name) && !is_dist(&entry.name));
        Ok(entries)
    }

    fn var(&self, name: &str) -> Option<OsString> {
        self.system.var(name)
    }
}

/// Everything that one load looked at.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Seen {
    pub files: BTreeMap<PathBuf, SeenFile>,
    pub folders: BTreeMap<PathBuf, Option<Digest>>,
    variables: BTreeMap<String, Option<Digest>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct SeenFile {
    /// `None` if it could not be read.
    pub digest: Option<Digest>,
    stat: Option<Stat>,
}

/// The digest of each file that a load read.
pub(crate) type Digests = BTreeMap<PathBuf, Digest>;

impl Seen {
    /// Whether a load would now see exactly the same. Brings the metadata of files that were only
    /// touched up to date, so that they need no hashing next time.
    pub fn is_current(&mut self, sources: &Sources) -> bool {
        (self.variables.iter())
            .all(|(name, was)| variable_digest(sources.var(name).as_ref()) == *was)
            && (self.folders.iter())
                .all(|(path, was)| listing_digest(sources.list(path).as_deref().ok()) == *was)
            && (self.files.iter_mut()).all(|(path, file)| file.is_current(sources, path))
    }

    /// Whether a file that had content is now gone or empty, as it is in the middle of a save.
    pub fn is_mid_save(&self, sources: &Sources) -> bool {
        let empty = Digest::of_bytes(&[]);
        self.files.iter().any(|(path, file)| {
            file.digest.is_some_and(|digest| {
                let now = sources.system.stat(&sources.root.join(path));
                now.is_none_or(|now| now.len == 0 && digest != empty)
            })
        })
    }

    pub fn digests(&self) -> Digests {
        (self.files.iter())
            .filter_map(|(path, file)| Some((path.clone(), file.digest?)))
            .collect()
    }
}

impl SeenFile {
    fn is_current(&mut self, sources: &Sources, path: &Path) -> bool {
        let stat = sources.settled_stat(path);
        if stat.is_some() && stat == self.stat {
            return true;
        }
        // Not through `sources`, whose record is of the reads that reach the database.
        let file = sources.system.read(&sources.root.join(path));
        let same = file.ok().map(|file| file.digest) == self.digest;
        if same {
            self.stat = stat.filter(|_| self.digest.is_some());
        }
        same
    }
}

/// How a file differs between two loads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Change {
    Added,
    Edited,
    Removed,
}

/// The entries that differ between two sets of digests.
pub(crate) fn changes<'a, K: Ord, V: PartialEq>(
    before: &'a BTreeMap<K, V>,
    after: &'a BTreeMap<K, V>,
) -> BTreeMap<&'a K, Change> {
    let removed =
        (before.keys().filter(|key| !after.contains_key(key))).map(|key| (key, Change::Removed));
    let others = after
        .iter()
        .filter_map(|(key, digest)| match before.get(key) {
            None => Some((key, Change::Added)),
            Some(old) => (old != digest).then_some((key, Change::Edited)),
        });
    removed.chain(others).collect()
}

fn listing_digest(listing: Option<&[DirEntry]>) -> Option<Digest> {
    let entries = listing?
        .iter()
        .map(|entry| (entry.name.as_encoded_bytes(), entry.is_dir));
    Some(Digest::of(&entries.collect::<Vec<_>>()))
}

fn variable_digest(value: Option<&OsString>) -> Option<Digest> {
    // A relative path in a variable means something else from another folder.
    let path = std::path::absolute(value?).ok()?;
    Some(Digest::of_bytes(path.as_os_str().as_encoded_bytes()))
}
