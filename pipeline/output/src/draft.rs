//! Replacing a file so that a reader, or a kill, finds either the old one or the new one.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::NamedTempFile;

const PREFIX: &str = ".vxcook-draft";

/// A file being written under a name of its own, which is removed unless it is committed.
#[derive(Debug)]
pub struct Draft {
    file: NamedTempFile,
    target: PathBuf,
}

impl Draft {
    /// Starts an empty file beside `target`, making the folder if need be.
    pub fn new(target: &Path) -> io::Result<Self> {
        // Renaming over a device such as /dev/null would replace it.
        if fs::metadata(target).is_ok_and(|found| !found.is_file()) {
            return Err(io::Error::other("it is not a regular file"));
        }
        let folder = folder_of(target);
        fs::create_dir_all(folder)?;
        // tempfile's own files would be private to their owner.
        let file = (tempfile::Builder::new().prefix(PREFIX))
            .make_in(folder, |path| File::create_new(path))?;
        // The lock tells `remove_abandoned_drafts` that the writer is alive. Where locks do not
        // work it cannot take one either, and so removes nothing.
        let _ = file.as_file().try_lock();
        Ok(Self {
            file,
            target: target.to_owned(),
        })
    }

    /// The file, to write to. Sync it before the commit if it must outlast a power cut.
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

    /// Puts the file in its place, and hands it back. A link there is replaced, not followed.
    pub fn commit(self) -> io::Result<File> {
        let _ = self.file().unlock();
        let replaced = cfg!(unix).then(|| File::open(&self.target).ok()).flatten();
        // Unlike `persist`, the standard rename replaces an open file on Windows.
        let (file, draft) = self.file.keep()?;
        rename(&draft, &self.target).inspect_err(|_| drop(fs::remove_file(&draft)))?;
        replaced.into_iter().for_each(close_in_background);
        Ok(file)
    }
}

/// Windows may refuse while a game, a virus scanner or another cook has the target open, which soon
/// passes. So may a drive of its own that another system has mounted.
fn rename(from: &Path, to: &Path) -> io::Result<()> {
    use io::ErrorKind::{PermissionDenied, ResourceBusy};
    const RETRIES: u32 = 50;
    for _ in 0..RETRIES {
        match fs::rename(from, to) {
            Err(error) if matches!(error.kind(), PermissionDenied | ResourceBusy) => {
                std::thread::sleep(Duration::from_millis(20));
            }
            done => return done,
        }
    }
    fs::rename(from, to)
}

/// A replaced file's pages are freed when its last handle closes, which for a pak takes
/// milliseconds that nobody needs to wait for.
fn close_in_background(file: File) {
    const WORTH_A_THREAD: u64 = 1 << 20;
    if file.metadata().is_ok_and(|it| it.len() >= WORTH_A_THREAD) {
        let _ = std::thread::Builder::new().spawn(move || drop(file));
    }
}

/// Writes a whole file through a [`Draft`].
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<File> {
    let draft = Draft::new(path)?;
    draft.reserve(bytes.len() as u64)?;
    draft.file().write_all(bytes)?;
    draft.commit()
}

/// Replaces a file unless it is equal. No reader sees half of it, and no link is followed.
///
/// # Errors
/// If its folder cannot be written to.
pub fn replace_if_different(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let same_size = |file: fs::Metadata| file.is_file() && file.len() == bytes.len() as u64;
    if fs::metadata(path).is_ok_and(same_size) && fs::read(path).is_ok_and(|old| old == bytes) {
        return Ok(());
    }
    replace(path, bytes).map(drop)
}

/// Whether this is the name of a [`Draft`].
pub fn is_draft(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(PREFIX.as_bytes())
}

/// Removes the drafts that killed processes left beside `target`.
pub fn remove_abandoned_drafts(target: &Path) {
    /// A live draft is unlocked for a moment at its start and at its end.
    const GRACE: Duration = Duration::from_secs(2);
    let entries = fs::read_dir(folder_of(target)).into_iter().flatten();
    for entry in entries.flatten() {
        let abandoned = is_draft(&entry.file_name())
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

#[cfg(test)]
mod tests {
    use std::time::SystemTime;

    use super::*;

    #[test]
    fn two_drafts_of_one_file_do_not_mix() {
        let folder = tempfile::tempdir().unwrap();
        let target = folder.path().join("new/file");
        let [one, other] = [(); 2].map(|()| Draft::new(&target).unwrap());
        one.file().write_all(b"one").unwrap();
        other.file().write_all(b"the other").unwrap();
        assert!(!target.exists());
        one.commit().unwrap();
        drop(other);
        assert_eq!(fs::read(&target).unwrap(), b"one");
        assert_eq!(fs::read_dir(target.parent().unwrap()).unwrap().count(), 1);
    }

    #[test]
    fn only_a_draft_whose_writer_has_gone_is_removed() {
        let folder = tempfile::tempdir().unwrap();
        let target = folder.path().join("file");
        let live = Draft::new(&target).unwrap();
        live.file().set_modified(SystemTime::UNIX_EPOCH).unwrap();
        let abandoned = folder.path().join(format!("{PREFIX}-left"));
        let file = File::create(&abandoned).unwrap();
        file.set_modified(SystemTime::UNIX_EPOCH).unwrap();
        drop(file);
        remove_abandoned_drafts(&target);
        assert!(!abandoned.exists());
        live.commit().unwrap();
    }
}
