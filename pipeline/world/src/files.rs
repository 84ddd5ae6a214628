//! The one door to the outside: files, folders and the environment.

use std::ffi::OsString;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use vxcook_model::{Diagnostic, Digest};

/// Everything that a load may look at.
///
/// A load is a function of the answers given here, so whoever records the calls knows what to
/// watch. One load may ask for the same path more than once.
pub trait Files: Sync {
    /// A regular file of at most [`File::MAX_BYTES`].
    fn read(&self, path: &Path) -> io::Result<File>;

    /// What a folder holds, sorted by name.
    fn list(&self, dir: &Path) -> io::Result<Vec<DirEntry>>;

    /// An environment variable.
    fn var(&self, name: &str) -> Option<OsString>;
}

/// A file's content.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    /// The bytes.
    pub bytes: Arc<[u8]>,
    /// Their hash.
    pub digest: Digest,
}

impl File {
    /// The largest file that is read.
    pub const MAX_BYTES: u64 = 64 << 20;

    /// Hashes the bytes.
    pub fn new(bytes: impl Into<Arc<[u8]>>) -> Self {
        let bytes = bytes.into();
        let digest = Digest::of_bytes(&bytes);
        Self { bytes, digest }
    }
}

/// A name in a folder.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct DirEntry {
    /// The name, without the folder.
    pub name: OsString,
    /// Whether it is a folder, or a link to one.
    pub is_dir: bool,
}

/// The real file system and environment.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disk;

impl Files for Disk {
    fn read(&self, path: &Path) -> io::Result<File> {
        let too_large = || {
            let message = format!("it is larger than {} MiB", File::MAX_BYTES >> 20);
            io::Error::new(io::ErrorKind::FileTooLarge, message)
        };
        // Asked before opening, because opening a pipe blocks.
        let metadata = std::fs::metadata(path)?;
        if metadata.is_dir() {
            return Err(io::Error::new(
                io::ErrorKind::IsADirectory,
                "it is a folder",
            ));
        }
        if !metadata.is_file() {
            return Err(io::Error::new(
                io::ErrorKind::InvalidInput,
                "it is not a regular file",
            ));
        }
        if metadata.len() > File::MAX_BYTES {
            return Err(too_large());
        }
        let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
        std::fs::File::open(path)?
            .take(File::MAX_BYTES + 1)
            .read_to_end(&mut bytes)?;
        if bytes.len() as u64 > File::MAX_BYTES {
            return Err(too_large());
        }
        Ok(File::new(bytes))
    }

    fn list(&self, dir: &Path) -> io::Result<Vec<DirEntry>> {
        let mut entries = Vec::new();
        let dir = if dir.as_os_str().is_empty() {
            Path::new(".")
        } else {
            dir
        };
        for entry in std::fs::read_dir(dir)? {
            let entry = entry?;
            let is_dir = match entry.file_type() {
                Ok(kind) if !kind.is_symlink() => kind.is_dir(),
                _ => entry.path().is_dir(),
            };
            entries.push(DirEntry {
                name: entry.file_name(),
                is_dir,
            });
        }
        entries.sort();
        Ok(entries)
    }

    fn var(&self, name: &str) -> Option<OsString> {
        std::env::var_os(name)
    }
}

/// Reads a file that has to be there. `what` names it in the error, as in "the profile".
pub(crate) fn require(files: &dyn Files, path: &Path, what: &str) -> Result<File, Diagnostic> {
    files
        .read(path)
        .map_err(|error| unreadable(path, what, &error))
}

/// The error for a file that could not be read.
pub(crate) fn unreadable(path: &Path, what: &str, error: &io::Error) -> Diagnostic {
    let message = match error.kind() {
        io::ErrorKind::NotFound => format!("{what} is missing"),
        _ => format!("cannot read {what}: {error}"),
    };
    Diagnostic::error(message)
        .in_file(path)
        .hint("check the path, and that you may read the file")
}
