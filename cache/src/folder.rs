//! The files of a cache folder, and the lock on them.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use crate::record::{self, PackId};

const VERSION: &str = "v1";
const TAG_FILE: &str = "CACHEDIR.TAG";
const TAG: &str = "Signature: 8a477f597d28d172789f06886806bc55\n# This folder is a vxcook cache.\n";
const LOCK_POLL: Duration = Duration::from_millis(5);

/// The versioned folder inside a cache directory. Nothing is written outside it.
#[derive(Clone)]
pub(crate) struct Folder {
    pub root: PathBuf,
}

/// The names in the folder of packs.
#[derive(Default)]
pub(crate) struct Listing {
    pub records: BTreeSet<PackId>,
    /// Packs without a record and drafts: in progress, or left by a killed process.
    pub unfinished: Vec<PathBuf>,
}

/// How a lock is held.
#[derive(Clone, Copy)]
pub(crate) enum Access {
    Shared,
    Exclusive,
}

impl Folder {
    pub fn new(dir: &Path) -> Self {
        Self {
            root: dir.join(VERSION),
        }
    }

    pub fn create(&self) -> io::Result<()> {
        fs::create_dir_all(self.packs())?;
        fs::create_dir_all(self.notes())?;
        if !self.is_tagged() {
            fs::write(self.root.join(TAG_FILE), TAG)?;
        }
        let ignore = self.root.join(".gitignore");
        if !ignore.exists() {
            fs::write(ignore, "*\n")?;
        }
        Ok(())
    }

    pub fn is_tagged(&self) -> bool {
        fs::read(self.root.join(TAG_FILE)).is_ok_and(|tag| tag == TAG.as_bytes())
    }

    /// Whether a cook has used this folder, even if its tag has been damaged since.
    pub fn is_ours(&self) -> bool {
        self.is_tagged() || self.lock_file().is_file()
    }

    pub fn packs(&self) -> PathBuf {
        self.root.join("packs")
    }

    pub fn notes(&self) -> PathBuf {
        self.root.join("notes")
    }

    pub fn stamps(&self) -> PathBuf {
        self.root.join("stamps")
    }

    pub fn index(&self) -> PathBuf {
        self.root.join("index.sled")
    }

    pub fn pack(&self, id: PackId) -> PathBuf {
        self.packs().join(format!("{id}.pack"))
    }

    pub fn record(&self, id: PackId) -> PathBuf {
        self.packs().join(format!("{id}.record"))
    }

    fn lock_file(&self) -> PathBuf {
        self.root.join("vxcook.lock")
    }

    /// Takes the lock, or fails with `WouldBlock` once `patience` has run out.
    pub fn lock(&self, access: Access, patience: Duration) -> io::Result<File> {
        lock(&self.lock_file(), access, patience)
    }

    /// Keeps other processes out of sled's folder.
    pub fn lock_index(&self) -> io::Result<File> {
        lock(
            &self.root.join("index.lock"),
            Access::Exclusive,
            Duration::ZERO,
        )
    }

    pub fn list(&self) -> Listing {
        let mut listing = Listing::default();
        let mut packs = Vec::new();
        let folders = [self.packs(), self.notes()].map(fs::read_dir);
        for file in folders.into_iter().flatten().flatten().flatten() {
            match parse_name(&file.file_name()) {
                Some((id, "record")) => drop(listing.records.insert(id)),
                Some((id, "pack")) => packs.push(id),
                _ if vxcook_output::is_draft(&file.file_name()) => {
                    listing.unfinished.push(file.path())
                }
                _ => {}
            }
        }
        packs.retain(|id| !listing.records.contains(id));
        listing
            .unfinished
            .extend(packs.into_iter().map(|id| self.pack(id)));
        listing
    }

    pub fn list_notes(&self) -> Vec<PathBuf> {
        let files = fs::read_dir(self.notes()).into_iter().flatten().flatten();
        let notes = files.filter(|file| matches!(parse_name(&file.file_name()), Some((_, "note"))));
        notes.map(|file| file.path()).collect()
    }

    /// Deletes the record first, so that it never names a pack that has gone.
    pub fn remove(&self, id: PackId) -> io::Result<()> {
        remove_file(&self.record(id))?;
        remove_file(&self.pack(id))
    }

    /// A record's modification time is its last use, for whoever cannot open the index.
    pub fn touch(&self, id: PackId) -> io::Result<()> {
        File::options()
            .write(true)
            .open(self.record(id))?
            .set_modified(SystemTime::now())
    }

    pub fn touched(&self, id: PackId) -> u64 {
        let modified = fs::metadata(self.record(id)).and_then(|file| file.modified());
        modified.map_or(0, record::nanos)
    }
}

fn parse_name(name: &std::ffi::OsStr) -> Option<(PackId, &str)> {
    let (stem, extension) = name.to_str()?.split_once('.')?;
    Some((PackId::parse(stem)?, extension))
}

fn lock(path: &Path, access: Access, patience: Duration) -> io::Result<File> {
    let writable = File::options()
        .read(true)
        .append(true)
        .create(true)
        .open(path);
    let file = writable.or_else(|error| File::open(path).map_err(|_| error))?;
    let start = Instant::now();
    loop {
        let attempt = match access {
            Access::Shared => file.try_lock_shared(),
            Access::Exclusive => file.try_lock(),
        };
        match attempt {
            Ok(()) => return Ok(file),
            Err(TryLockError::WouldBlock) if start.elapsed() < patience => {
                std::thread::sleep(LOCK_POLL)
            }
            Err(error) => return Err(error.into()),
        }
    }
}

/// Deletes a file unless it has gone already.
pub(crate) fn remove_file(path: &Path) -> io::Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
        _ => Ok(()),
    }
}

pub(crate) fn file_len(path: &Path) -> u64 {
    fs::metadata(path).map_or(0, |file| file.len())
}

/// Every file under a folder, sorted. Links are not followed.
pub(crate) fn files_under(dir: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(dir).into_iter().flatten().flatten() {
        match entry.file_type() {
            Ok(kind) if kind.is_dir() => files.extend(files_under(&entry.path())),
            Ok(kind) if kind.is_file() => files.push(entry.path()),
            _ => {}
        }
    }
    files.sort();
    files
}
