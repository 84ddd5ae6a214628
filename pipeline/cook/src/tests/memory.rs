//! A disk and a clock that exist only in memory.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;
use std::{fs, io};

use vxcook_cache::Cache;
use vxcook_model::Digest;
use vxcook_world::{DirEntry, File, Files};

use crate::system::{NewFile, Stat, System};
use crate::{Cooker, Options};

/// No real disk has this folder.
pub const ROOT: &str = "/in memory";

#[derive(Clone, Default)]
pub struct Memory(Arc<Mutex<State>>);

#[derive(Clone, Default)]
pub struct State {
    pub files: BTreeMap<PathBuf, (File, Stat)>,
    /// Stands still unless it is moved.
    pub now: Duration,
    /// As on Windows.
    pub hides_identity: bool,
    pub links: BTreeSet<PathBuf>,
    pub reads: Vec<PathBuf>,
}

fn demo_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../inputs")
}

impl Memory {
    /// The demo world, saved a minute ago.
    pub fn demo() -> Self {
        let memory = Self::default();
        let mut folders = vec![PathBuf::new()];
        while let Some(folder) = folders.pop() {
            for entry in fs::read_dir(demo_folder().join(&folder)).unwrap().flatten() {
                let name = folder.join(entry.file_name());
                match entry.path().is_dir() {
                    _ if name == Path::new("dist")
                        || crate::output::is_ours(&entry.file_name()) => {}
                    true => folders.push(name),
                    false => _ = memory.write(name, fs::read(entry.path()).unwrap()),
                }
            }
        }
        memory.wait();
        memory
    }

    /// The same files, from now on separate.
    pub fn copy(&self) -> Self {
        Self(Arc::new(Mutex::new(self.state().clone())))
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap()
    }

    pub fn wait(&self) {
        self.state().now += Duration::from_secs(60);
    }

    pub fn cooker(&self) -> Cooker {
        Cooker::on(Arc::new(self.clone()), Options::new(ROOT))
    }

    pub fn write(&self, name: impl AsRef<Path>, bytes: impl Into<Vec<u8>>) -> Stat {
        let (file, mut state) = (File::new(bytes.into()), self.state());
        let stat = Stat {
            len: file.bytes.len() as u64,
            modified: state.now,
            identity: Some((state.now, 0)),
        };
        state.files.insert(Path::new(ROOT).join(name), (file, stat));
        stat
    }

    pub fn remove(&self, name: &str) {
        self.state().files.remove(&Path::new(ROOT).join(name));
    }

    pub fn text(&self, name: &str) -> String {
        let bytes = self.read(&Path::new(ROOT).join(name)).unwrap().bytes;
        String::from_utf8(bytes.to_vec()).unwrap()
    }

    pub fn digest_of(&self, name: &str) -> Option<Digest> {
        self.digest(&Path::new(ROOT).join(name)).ok()
    }
}

impl Files for Memory {
    fn read(&self, path: &Path) -> io::Result<File> {
        let mut state = self.state();
        let (file, _) = state
            .files
            .get(path)
            .ok_or(io::ErrorKind::NotFound)?
            .clone();
        state.reads.push(path.to_owned());
        Ok(file)
    }

    fn list(&self, dir: &Path) -> io::Result<Vec<DirEntry>> {
        let entry = |path: &PathBuf| {
            let mut parts = path.strip_prefix(dir).ok()?.iter();
            let (name, is_dir) = (parts.next()?.to_owned(), parts.next().is_some());
            Some(DirEntry { name, is_dir })
        };
        let entries: BTreeSet<_> = self.state().files.keys().filter_map(entry).collect();
        match entries.is_empty() {
            true => Err(io::ErrorKind::NotFound.into()),
            false => Ok(Vec::from_iter(entries)),
        }
    }

    fn var(&self, _: &str) -> Option<OsString> {
        None
    }
}

impl System for Memory {
    fn now(&self) -> Duration {
        self.state().now
    }

    fn stat(&self, path: &Path) -> Option<Stat> {
        let state = self.state();
        let stat = state.files.get(path)?.1;
        let identity = stat.identity.filter(|_| !state.hides_identity);
        Some(Stat { identity, ..stat })
    }

    fn digest(&self, path: &Path) -> io::Result<Digest> {
        Ok(self.read(path)?.digest)
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        self.stat(path).map(|_| path.to_owned())
    }

    fn first_link(&self, path: &Path, _: usize) -> Option<PathBuf> {
        (self
            .state()
            .links
            .iter()
            .find(|link| link.starts_with(path)))
        .cloned()
    }

    fn create(&self, target: &Path, len: u64) -> io::Result<Box<dyn NewFile>> {
        let bytes = Mutex::new(vec![0; len as usize]);
        Ok(Box::new(Pending(self.clone(), target.to_owned(), bytes)))
    }

    fn cache(&self, _: Option<&Path>, _: vxcook_cache::Options) -> Cache {
        Cache::in_memory()
    }
}

struct Pending(Memory, PathBuf, Mutex<Vec<u8>>);

impl NewFile for Pending {
    fn write_at(&self, bytes: &[u8], offset: u64) -> io::Result<()> {
        self.2.lock().unwrap()[offset as usize..][..bytes.len()].copy_from_slice(bytes);
        Ok(())
    }

    fn sync(&self) -> io::Result<()> {
        Ok(())
    }

    fn commit(self: Box<Self>) -> io::Result<Option<Stat>> {
        Ok(Some(self.0.write(self.1, self.2.into_inner().unwrap())))
    }
}
