//! Writing files so that a reader, or a crash, finds either the old one or the new one.

mod links;
mod pak_file;
mod view;

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;
use vxcook_model::Digest;

use crate::sources::Stat;

pub use links::refuse_links;
pub(crate) use pak_file::{WriteError, write_pak};
pub use view::PakView;

pub(crate) const GAMEDATA: &str = "gamedata.json";
const DRAFT_PREFIX: &str = ".vxcook-draft-";

/// Whether a cook may have made the file or folder of this name.
pub(crate) fn is_ours(name: &OsStr) -> bool {
    name.to_str().is_some_and(|name| {
        name.starts_with(".vxcook")
            || name.ends_with(".vxpak")
            || ["dist", GAMEDATA, crate::lock::FILE_NAME].contains(&name)
    })
}

pub(crate) fn gamedata_path(pak: &Path) -> PathBuf {
    pak.with_file_name(GAMEDATA)
}

/// A file as a cook left it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Written {
    pub len: u64,
    pub digest: Digest,
    stat: Option<Stat>,
}

impl Written {
    /// Whether the file still holds these bytes. Reads it only if its metadata has changed.
    pub fn is_intact(&mut self, path: &Path) -> bool {
        let stat = Stat::at(path);
        if stat.is_some() && stat == self.stat {
            return true;
        }
        let intact = self.matches(path).unwrap_or(false);
        if intact {
            self.stat = stat;
        }
        intact
    }

    fn matches(&self, path: &Path) -> io::Result<bool> {
        Ok(fs::metadata(path)?.len() == self.len
            && blake3::Hasher::new()
                .update_reader(File::open(path)?)?
                .finalize()
                == self.digest.0)
    }
}

/// A file being written under a temporary name, which is removed unless it is committed.
#[derive(Debug)]
pub(crate) struct Draft {
    file: NamedTempFile,
    target: PathBuf,
}

impl Draft {
    pub fn new(target: &Path) -> io::Result<Self> {
        // Renaming over a device such as /dev/null would replace it.
        if fs::metadata(target).is_ok_and(|found| !found.is_file()) {
            return Err(io::Error::other("it is not a regular file"));
        }
        let folder = folder_of(target);
        fs::create_dir_all(folder)?;
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let file = builder.prefix(DRAFT_PREFIX).tempfile_in(folder)?;
        // The lock tells `remove_abandoned_drafts` that the writer is alive. Where locks do not
        // work it cannot take one either, and so removes nothing.
        let _ = file.as_file().try_lock();
        Ok(Self {
            file,
            target: target.to_owned(),
        })
    }

    pub fn with_bytes(target: &Path, bytes: &[u8]) -> io::Result<Self> {
        let draft = Self::new(target)?;
        draft.reserve(bytes.len() as u64)?;
        draft.file().write_all(bytes)?;
        Ok(draft)
    }

    pub fn file(&self) -> &File {
        self.file.as_file()
    }

    /// Sets the length. On Linux it also allocates the blocks: a full disk then shows at once, and
    /// ext4 does not stall the rename to allocate them.
    pub fn reserve(&self, len: u64) -> io::Result<()> {
        #[cfg(target_os = "linux")]
        match rustix::fs::fallocate(self.file(), rustix::fs::FallocateFlags::empty(), 0, len) {
            Ok(()) => return Ok(()),
            Err(full @ (rustix::io::Errno::NOSPC | rustix::io::Errno::DQUOT)) => {
                return Err(full.into());
            }
            Err(_) => {}
        }
        self.file().set_len(len)
    }

    /// Puts the file in its place.
    pub fn commit(self, digest: Digest) -> io::Result<Written> {
        let _ = self.file().unlock();
        let replaced = cfg!(unix).then(|| File::open(&self.target).ok()).flatten();
        // Unlike `persist`, the standard rename replaces an open file on Windows.
        let (file, draft) = self.file.keep()?;
        fs::rename(&draft, &self.target).inspect_err(|_| drop(fs::remove_file(&draft)))?;
        replaced.into_iter().for_each(close_in_background);
        let metadata = file.metadata()?;
        Ok(Written {
            len: metadata.len(),
            digest,
            stat: Stat::of(&metadata),
        })
    }
}

/// A replaced file's pages are freed when its last handle closes, which for a pak takes
/// milliseconds that nobody needs to wait for.
fn close_in_background(file: File) {
    const WORTH_A_THREAD: u64 = 1 << 20;
    if file.metadata().is_ok_and(|it| it.len() >= WORTH_A_THREAD) {
        let _ = std::thread::Builder::new().spawn(move || drop(file));
    }
}

pub(crate) fn replace(path: &Path, bytes: &[u8]) -> io::Result<Written> {
    Draft::with_bytes(path, bytes)?.commit(Digest::of_bytes(bytes))
}

pub(crate) fn replace_if_different(path: &Path, bytes: &[u8]) -> io::Result<Written> {
    let mut found = Written {
        len: bytes.len() as u64,
        digest: Digest::of_bytes(bytes),
        stat: None,
    };
    if found.is_intact(path) {
        Ok(found)
    } else {
        replace(path, bytes)
    }
}

/// Removes the drafts that killed cooks left beside `target`.
pub(crate) fn remove_abandoned_drafts(target: &Path) {
    /// A live draft is unlocked for a moment at its start and at its end.
    const GRACE: Duration = Duration::from_secs(2);
    for entry in fs::read_dir(folder_of(target))
        .into_iter()
        .flatten()
        .flatten()
    {
        let abandoned = entry
            .file_name()
            .to_string_lossy()
            .starts_with(DRAFT_PREFIX)
            && entry.metadata().is_ok_and(|found| {
                let age = found.modified().ok().and_then(|time| time.elapsed().ok());
                found.is_file() && age.is_some_and(|age| age > GRACE)
            })
            && File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok());
        if abandoned {
            let _ = fs::remove_file(entry.path());
        }
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}
