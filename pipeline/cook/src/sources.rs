//! The cook's one door to its inputs. It notes everything that a load looks at, missing files and
//! folder listings included, so that the next cook or the watcher can tell whether anything changed.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::{self, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};
use vxcook_model::Digest;
use vxcook_world::{DirEntry, Disk, File, Files};

use crate::output;

/// A file can change again within one tick of its clock and keep its times. FAT's tick, the
/// longest, is two seconds; a younger file is always read again.
const CLOCK_TICK: Duration = Duration::from_millis(2100);

/// The files of one load. Relative paths start at the project's folder.
#[derive(Debug, Default)]
pub(crate) struct Sources {
    root: PathBuf,
    /// The last load's files, reused while their metadata stays the same.
    earlier: BTreeMap<PathBuf, Arc<OnceLock<Read>>>,
    files: Mutex<BTreeMap<PathBuf, Arc<OnceLock<Read>>>>,
    folders: Mutex<BTreeMap<PathBuf, Result<Vec<DirEntry>, ReadError>>>,
    variables: Mutex<BTreeMap<String, Option<OsString>>>,
}

#[derive(Clone, Debug)]
struct Read {
    file: Result<File, ReadError>,
    stat: Option<Stat>,
}

/// An I/O error that can be given out more than once.
#[derive(Clone, Debug)]
struct ReadError(io::ErrorKind, String);

impl Sources {
    pub fn new(root: &Path) -> Self {
        Self {
            root: root.to_owned(),
            ..Self::default()
        }
    }

    /// Forgets the last load, apart from files that may not need reading again.
    pub fn begin(&mut self) {
        self.earlier = std::mem::take(&mut locked(&self.files));
        locked(&self.folders).clear();
        locked(&self.variables).clear();
    }

    /// What has been looked at since [`Self::begin`].
    pub fn seen(&self) -> Seen {
        let files = locked(&self.files);
        let files = files.iter().filter_map(|(path, read)| {
            let read = read.get()?;
            let digest = read.file.as_ref().ok().map(|file| file.digest);
            Some((
                path.clone(),
                SeenFile {
                    digest,
                    stat: read.stat,
                },
            ))
        });
        Seen {
            files: files.collect(),
            folders: (locked(&self.folders).iter())
                .map(|(path, listing)| (path.clone(), listing_digest(listing.as_deref().ok())))
                .collect(),
            variables: (locked(&self.variables).iter())
                .map(|(name, value)| (name.clone(), variable_digest(value.as_ref())))
                .collect(),
        }
    }

    fn read_once(&self, path: &Path) -> Read {
        let full = self.root.join(path);
        let stat = Stat::if_settled(&full);
        let earlier = self.earlier.get(path).and_then(|read| read.get());
        match earlier {
            Some(read) if stat.is_some() && read.stat == stat && read.file.is_ok() => read.clone(),
            _ => Read {
                file: Disk.read(&full).map_err(ReadError::from),
                stat,
            },
        }
    }
}

impl Files for Sources {
    fn read(&self, path: &Path) -> io::Result<File> {
        let slot = Arc::clone(locked(&self.files).entry(path.to_owned()).or_default());
        Ok(slot.get_or_init(|| self.read_once(path)).file.clone()?)
    }

    fn list(&self, dir: &Path) -> io::Result<Vec<DirEntry>> {
        let mut folders = locked(&self.folders);
        let listing = (folders.entry(dir.to_owned()))
            .or_insert_with(|| list(&self.root.join(dir)).map_err(ReadError::from));
        Ok(listing.clone()?)
    }

    fn var(&self, name: &str) -> Option<OsString> {
        let mut variables = locked(&self.variables);
        variables
            .entry(name.to_owned())
            .or_insert_with(|| Disk.var(name))
            .clone()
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
    pub fn is_current(&mut self, root: &Path) -> bool {
        let variables = (self.variables.iter())
            .all(|(name, digest)| variable_digest(Disk.var(name).as_ref()) == *digest);
        variables
            && self.folders.iter().all(|(path, digest)| {
                listing_digest(list(&root.join(path)).as_deref().ok()) == *digest
            })
            && self
                .files
                .iter_mut()
                .all(|(path, file)| file.is_current(&root.join(path)))
    }

    /// Whether a file that had content is now gone or empty, as it is in the middle of a save.
    pub fn is_mid_save(&self, root: &Path) -> bool {
        let empty = Digest::of_bytes(&[]);
        self.files.iter().any(|(path, file)| {
            file.digest.is_some_and(|digest| {
                fs::metadata(root.join(path)).map_or(true, |now| now.len() == 0 && digest != empty)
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
    fn is_current(&mut self, path: &Path) -> bool {
        let stat = Stat::if_settled(path);
        if stat.is_some() && stat == self.stat && self.digest.is_some() {
            return true;
        }
        let same = Disk.read(path).ok().map(|file| file.digest) == self.digest;
        if same {
            self.stat = stat;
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

/// The metadata that changes whenever a file does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Stat {
    len: u64,
    modified: Duration,
    /// Unlike `modified`, tools that copy or restore files cannot set this back.
    status_changed: Duration,
    inode: u64,
}

impl Stat {
    pub fn of(metadata: &Metadata) -> Option<Self> {
        let modified = metadata.modified().ok()?.duration_since(UNIX_EPOCH).ok()?;
        #[cfg(unix)]
        let (status_changed, inode) = {
            use std::os::unix::fs::MetadataExt;
            let seconds = metadata.ctime().try_into().ok()?;
            (
                Duration::new(seconds, metadata.ctime_nsec().try_into().ok()?),
                metadata.ino(),
            )
        };
        #[cfg(not(unix))]
        let (status_changed, inode) = (modified, 0);
        Some(Self {
            len: metadata.len(),
            modified,
            status_changed,
            inode,
        })
    }

    pub fn at(path: &Path) -> Option<Self> {
        Self::of(&fs::metadata(path).ok()?)
    }

    /// The file's metadata, if it is old enough that any further change would show in it.
    fn if_settled(path: &Path) -> Option<Self> {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).ok()?;
        Self::at(path).filter(|stat| {
            stat.modified
                .max(stat.status_changed)
                .saturating_add(CLOCK_TICK)
                < now
        })
    }
}

/// Lists a folder without what cooks write into it, or every cook would call for another.
fn list(dir: &Path) -> io::Result<Vec<DirEntry>> {
    let mut entries = Disk.list(dir)?;
    entries.retain(|entry| !output::is_ours(&entry.name));
    Ok(entries)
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

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl From<io::Error> for ReadError {
    fn from(error: io::Error) -> Self {
        Self(error.kind(), error.to_string())
    }
}

impl From<ReadError> for io::Error {
    fn from(error: ReadError) -> Self {
        Self::new(error.0, error.1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_save_during_a_load_is_seen_by_the_next_load_only() {
        let (root, map) = (tempfile::tempdir().unwrap(), Path::new("map"));
        fs::write(root.path().join(map), "before").unwrap();
        let mut sources = Sources::new(root.path());
        sources.read(map).unwrap();
        fs::write(root.path().join(map), "after!").unwrap();

        assert_eq!(*sources.read(map).unwrap().bytes, *b"before");
        let mut seen = sources.seen();
        assert_eq!(seen.digests()[map], Digest::of_bytes(b"before"));
        assert!(!seen.is_current(root.path()));
        sources.begin();
        assert_eq!(*sources.read(map).unwrap().bytes, *b"after!");
    }

    #[test]
    fn a_file_that_was_emptied_or_deleted_is_taken_for_a_save_in_progress() {
        let root = tempfile::tempdir().unwrap();
        let colors = root.path().join("colors");
        fs::write(&colors, "before").unwrap();
        fs::write(root.path().join("always empty"), "").unwrap();
        let sources = Sources::new(root.path());
        for name in ["colors", "always empty", "never there"] {
            let _ = sources.read(Path::new(name));
        }
        let is_mid_save = || sources.seen().is_mid_save(root.path());

        assert!(!is_mid_save());
        fs::write(&colors, "").unwrap();
        assert!(is_mid_save());
        fs::write(&colors, "after").unwrap();
        assert!(!is_mid_save());
        fs::remove_file(&colors).unwrap();
        assert!(is_mid_save());
    }
}
