//! Small named values that one cook leaves for the next.
//!
//! They are files rather than rows in sled, which an idle watcher keeps locked.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Mutex;
use std::{fs, io};

use crate::folder::Folder;
use crate::{record, unpoisoned};

/// The notes that have not been saved yet.
#[derive(Default)]
pub(crate) struct Notes(Mutex<BTreeMap<String, Vec<u8>>>);

impl Notes {
    pub fn get(&self, folder: Option<&Folder>, name: &str) -> Option<Vec<u8>> {
        let unsaved = unpoisoned(self.0.lock()).get(name).cloned();
        unsaved
            .or_else(|| record::without_digest(&fs::read(path(folder?, name)).ok()?).map(Vec::from))
    }

    pub fn set(&self, name: &str, value: Vec<u8>) {
        unpoisoned(self.0.lock()).insert(name.to_owned(), value);
    }

    pub fn save(&self, folder: &Folder) -> io::Result<()> {
        let mut unsaved = unpoisoned(self.0.lock());
        while let Some(note) = unsaved.first_entry() {
            let bytes = record::with_digest(note.get().clone());
            vxcook_output::replace(&path(folder, note.key()), &bytes)?;
            note.remove();
        }
        Ok(())
    }
}

fn path(folder: &Folder, name: &str) -> PathBuf {
    folder.notes().join(format!(
        "{}.note",
        &blake3::hash(name.as_bytes()).to_hex()[..32]
    ))
}
