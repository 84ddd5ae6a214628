//! Remembers a result for as long as the files that it read stay the same.

use std::collections::HashMap;
use std::ffi::OsString;
use std::hash::Hash;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;
use vxcook_model::Digest;

use crate::{DirEntry, File, Files};

/// The results of one reader, by the arguments that it was given.
pub(super) struct Memo<K, V> {
    entries: HashMap<K, Arc<Entry<V>>>,
}

struct Entry<V> {
    seen: Vec<Answer>,
    value: Arc<V>,
}

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self {
            entries: HashMap::new(),
        }
    }
}

impl<K: Eq + Hash + Sync, V: Send + Sync> Memo<K, V> {
    /// The result for each key, in order. Results for all other keys are forgotten.
    pub fn all(
        &mut self,
        keys: Vec<K>,
        files: &dyn Files,
        read: impl Fn(&K, &dyn Files) -> V + Sync,
    ) -> Vec<Arc<V>> {
        /// Checking an entry is too little work to hand to another thread by itself.
        const MIN_BATCH: usize = 16;
        let entries: Vec<Arc<Entry<V>>> = keys
            .par_iter()
            .with_min_len(MIN_BATCH)
            .map(|key| match self.entries.get(key) {
                Some(entry) if entry.seen.iter().all(|answer| answer.holds(files)) => {
                    Arc::clone(entry)
                }
                _ => {
                    let recorder = Recorder {
                        files,
                        seen: Mutex::default(),
                    };
                    let value = Arc::new(read(key, &recorder));
                    let seen = recorder
                        .seen
                        .into_inner()
                        .unwrap_or_else(PoisonError::into_inner);
                    Arc::new(Entry { seen, value })
                }
            })
            .collect();
        let values = entries
            .iter()
            .map(|entry| Arc::clone(&entry.value))
            .collect();
        self.entries = keys.into_iter().zip(entries).collect();
        values
    }

    /// The result for one key, if there is a key.
    pub fn one(
        &mut self,
        key: Option<K>,
        files: &dyn Files,
        read: impl Fn(&K, &dyn Files) -> V + Sync,
    ) -> Option<Arc<V>> {
        self.all(key.into_iter().collect(), files, read).pop()
    }
}

/// A shared value that equals only itself, as a key that is quick to compare.
#[derive(Debug)]
pub(super) struct Same<T>(pub Arc<T>);

impl<T> PartialEq for Same<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Eq for Same<T> {}

impl<T> Hash for Same<T> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.0).hash(state);
    }
}

/// A question to the outside and the answer that it got.
enum Answer {
    Read(PathBuf, Result<Digest, io::ErrorKind>),
    List(PathBuf, Result<Vec<DirEntry>, io::ErrorKind>),
    Var(String, Option<OsString>),
}

impl Answer {
    fn holds(&self, files: &dyn Files) -> bool {
        match self {
            Self::Read(path, was) => {
                *was == files
                    .read(path)
                    .map(|file| file.digest)
                    .map_err(|error| error.kind())
            }
            Self::List(dir, was) => *was == files.list(dir).map_err(|error| error.kind()),
            Self::Var(name, was) => *was == files.var(name),
        }
    }
}

struct Recorder<'a> {
    files: &'a dyn Files,
    seen: Mutex<Vec<Answer>>,
}

impl Recorder<'_> {
    fn note(&self, answer: Answer) {
        self.seen
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .push(answer);
    }
}

impl Files for Recorder<'_> {
    fn read(&self, path: &Path) -> io::Result<File> {
        let result = self.files.read(path);
        let digest = result
            .as_ref()
            .map(|file| file.digest)
            .map_err(io::Error::kind);
        self.note(Answer::Read(path.to_owned(), digest));
        result
    }

    fn list(&self, dir: &Path) -> io::Result<Vec<DirEntry>> {
        let result = self.files.list(dir);
        self.note(Answer::List(
            dir.to_owned(),
            result.as_ref().cloned().map_err(io::Error::kind),
        ));
        result
    }

    fn var(&self, name: &str) -> Option<OsString> {
        let value = self.files.var(name);
        self.note(Answer::Var(name.to_owned(), value.clone()));
        value
    }
}
