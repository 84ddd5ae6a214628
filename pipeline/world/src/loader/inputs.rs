//! Files, folder listings and variables as salsa inputs.
//!
//! Only reading a file tells which others it names, so an input is made when it is first asked
//! for. From then on it changes only in [`refresh`], and a whole load sees one version of it.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use salsa::{Accumulator, Setter};

use crate::{DirEntry, File, Files};

/// A database that can load a project.
#[salsa::db]
pub trait Db: salsa::Database {
    /// All that its queries know of the outside.
    fn inputs(&self) -> &Inputs;
}

#[salsa::input]
pub(super) struct Input {
    /// For a variable, its name.
    pub path: PathBuf,
    pub content: Content,
}

/// What an input holds. Salsa cannot delete one, so a file's absence is a value too.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Content {
    /// A file's bytes.
    File(Result<File, (io::ErrorKind, String)>),
    /// A folder's listing.
    Folder(Result<Vec<DirEntry>, (io::ErrorKind, String)>),
    /// An environment variable's value.
    Variable(Option<OsString>),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    File,
    Folder,
    Variable,
}

/// An input that a query has read.
#[salsa::accumulator]
pub(super) struct Asked(pub Input);

/// A thread that wants a file which another is reading waits for that one alone.
type Slots = BTreeMap<(Kind, PathBuf), Arc<OnceLock<Input>>>;

/// A database's inputs. As [`Files`], it makes the running query depend on each that is asked for.
pub struct Inputs {
    /// The project's folder.
    pub(super) root: PathBuf,
    outside: Arc<dyn Files + Send>,
    slots: Mutex<Slots>,
}

impl Inputs {
    /// For the project in `root`, with new inputs taken from `outside`.
    pub fn new(root: &Path, outside: Arc<dyn Files + Send>) -> Self {
        Self {
            root: root.to_owned(),
            outside,
            slots: Mutex::default(),
        }
    }

    fn get(&self, db: &dyn salsa::Database, kind: Kind, path: &Path) -> Input {
        let slot = Arc::clone(self.slots().entry((kind, path.to_owned())).or_default());
        *slot.get_or_init(|| Input::new(db, path.to_owned(), kind.read(&*self.outside, path)))
    }

    fn ask(&self, kind: Kind, path: &Path) -> Content {
        let content = salsa::with_attached_database(|db| {
            let input = self.get(db, kind, path);
            Asked(input).accumulate(db);
            input.content(db).clone()
        });
        content.expect("a reader asks for files on its query's own thread")
    }

    fn slots(&self) -> MutexGuard<'_, Slots> {
        self.slots.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The input for the file at `path`.
pub(super) fn file(db: &dyn Db, path: &Path) -> Input {
    db.inputs().get(db, Kind::File, path)
}

/// Reads every input from `outside` again, except files that are known to be untouched.
pub fn refresh(db: &mut dyn Db, outside: &dyn Files, is_untouched: impl Fn(&Path) -> bool) {
    let mut changed = Vec::new();
    for ((kind, path), slot) in db.inputs().slots().iter() {
        if let Some(&input) = slot.get()
            && !(*kind == Kind::File && is_untouched(path))
            && let content = kind.read(outside, path)
            // A salsa setter does not compare.
            && content != *input.content(db)
        {
            changed.push((input, content));
        }
    }
    for (input, content) in changed {
        input.set_content(db).to(content);
    }
}

impl Kind {
    fn read(self, outside: &dyn Files, path: &Path) -> Content {
        let kept = |error: io::Error| (error.kind(), error.to_string());
        match self {
            Self::File => Content::File(outside.read(path).map_err(kept)),
            Self::Folder => Content::Folder(outside.list(path).map_err(kept)),
            Self::Variable => Content::Variable(outside.var(&path.to_string_lossy())),
        }
    }
}

impl Files for Inputs {
    fn read(&self, path: &Path) -> io::Result<File> {
        match self.ask(Kind::File, path) {
            Content::File(file) => file.map_err(|(kind, message)| io::Error::new(kind, message)),
            _ => unreachable!("an input keeps its kind"),
        }
    }

    fn list(&self, dir: &Path) -> io::Result<Vec<DirEntry>> {
        match self.ask(Kind::Folder, dir) {
            Content::Folder(list) => list.map_err(|(kind, message)| io::Error::new(kind, message)),
            _ => unreachable!("an input keeps its kind"),
        }
    }

    fn var(&self, name: &str) -> Option<OsString> {
        match self.ask(Kind::Variable, Path::new(name)) {
            Content::Variable(value) => value,
            _ => unreachable!("an input keeps its kind"),
        }
    }
}
