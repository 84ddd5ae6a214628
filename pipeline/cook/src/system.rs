//! The cook's one door to the disk and the clock.

use std::fs::{self, File, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};
use vxcook_cache::Cache;
use vxcook_model::Digest;
use vxcook_output::Draft;
use vxcook_world::{Disk, Files};

/// A file can change again within one tick of its clock and keep its times. FAT's tick, the
/// longest, is two seconds; a younger file is always read again.
const CLOCK_TICK: Duration = Duration::from_millis(2100);

/// All that a cook does outside its own memory.
pub(crate) trait System: Files + Send {
    /// The time since 1970, by the clock that dates files.
    fn now(&self) -> Duration;

    fn stat(&self, path: &Path) -> Option<Stat>;

    /// The digest of a file of any size.
    fn digest(&self, path: &Path) -> io::Result<Digest>;

    /// The path with every link followed, if there is such a file.
    fn real_path(&self, path: &Path) -> Option<PathBuf>;

    /// A symbolic link at `path`, or up to `depth` folders below it.
    fn first_link(&self, path: &Path, depth: usize) -> Option<PathBuf>;

    /// Starts a file of `len` bytes that replaces `target` once it is committed.
    fn create(&self, target: &Path, len: u64) -> io::Result<Box<dyn NewFile>>;

    /// The cache in `folder`, or without one a cache that leaves nothing behind.
    fn cache(&self, folder: Option<&Path>, options: vxcook_cache::Options) -> Cache;

    /// A file's metadata, if any further change to the file would show in it.
    fn settled_stat(&self, path: &Path) -> Option<Stat> {
        let (now, stat) = (self.now(), self.stat(path)?);
        let (status_changed, _) = stat.identity?;
        (stat.modified.max(status_changed).saturating_add(CLOCK_TICK) < now).then_some(stat)
    }
}

/// A file being written, which nobody sees before it is committed.
pub(crate) trait NewFile: Sync {
    fn write_at(&self, bytes: &[u8], offset: u64) -> io::Result<()>;

    /// Makes it outlast a power cut.
    fn sync(&self) -> io::Result<()>;

    fn commit(self: Box<Self>) -> io::Result<Option<Stat>>;
}

/// A file's metadata.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Stat {
    pub len: u64,
    pub modified: Duration,
    /// When its status changed, and its inode. Unlike `modified`, tools that copy or restore files
    /// cannot set these back. Windows does not tell them, so there only a source's bytes are trusted.
    pub identity: Option<(Duration, u64)>,
}

impl Stat {
    fn of(metadata: &Metadata) -> Option<Self> {
        #[cfg(unix)]
        let identity = {
            use std::os::unix::fs::MetadataExt;
            let seconds = metadata.ctime().try_into().ok()?;
            let time = Duration::new(seconds, metadata.ctime_nsec().try_into().ok()?);
            Some((time, metadata.ino()))
        };
        #[cfg(not(unix))]
        let identity = None;
        Some(Self {
            len: metadata.len(),
            modified: metadata.modified().ok()?.duration_since(UNIX_EPOCH).ok()?,
            identity,
        })
    }
}

impl System for Disk {
    fn now(&self) -> Duration {
        (SystemTime::now().duration_since(UNIX_EPOCH)).unwrap_or_default()
    }

    fn stat(&self, path: &Path) -> Option<Stat> {
        Stat::of(&fs::metadata(path).ok()?)
    }

    fn digest(&self, path: &Path) -> io::Result<Digest> {
        let mut hasher = blake3::Hasher::new();
        Ok(Digest(
            hasher.update_reader(File::open(path)?)?.finalize().into(),
        ))
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        path.canonicalize().ok()
    }

    fn first_link(&self, path: &Path, depth: usize) -> Option<PathBuf> {
        if path.is_symlink() {
            return Some(path.to_owned());
        }
        let below = depth.checked_sub(1)?;
        (fs::read_dir(path).ok()?.flatten())
            .filter(|entry| entry.file_type().is_ok_and(|kind| !kind.is_file()))
            .find_map(|entry| self.first_link(&entry.path(), below))
    }

    fn create(&self, target: &Path, len: u64) -> io::Result<Box<dyn NewFile>> {
        vxcook_output::remove_abandoned_drafts(target);
        let draft = Draft::new(target)?;
        draft.reserve(len)?;
        Ok(Box::new(draft))
    }

    fn cache(&self, folder: Option<&Path>, options: vxcook_cache::Options) -> Cache {
        folder.map_or_else(Cache::temporary, |folder| Cache::open(folder, options))
    }
}

impl NewFile for Draft {
    #[cfg(unix)]
    fn write_at(&self, bytes: &[u8], offset: u64) -> io::Result<()> {
        std::os::unix::fs::FileExt::write_all_at(self.file(), bytes, offset)
    }

    #[cfg(windows)]
    fn write_at(&self, mut bytes: &[u8], mut offset: u64) -> io::Result<()> {
        while !bytes.is_empty() {
            let written = std::os::windows::fs::FileExt::seek_write(self.file(), bytes, offset)?;
            if written == 0 {
                return Err(io::ErrorKind::WriteZero.into());
            }
            bytes = &bytes[written..];
            offset += written as u64;
        }
        Ok(())
    }

    fn sync(&self) -> io::Result<()> {
        self.file().sync_all()
    }

    fn commit(self: Box<Self>) -> io::Result<Option<Stat>> {
        Ok(Stat::of(&Draft::commit(*self)?.metadata()?))
    }
}
