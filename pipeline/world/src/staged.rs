//! New files for a project, which can be loaded before any of them is written.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs;
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use vxcook_model::Diagnostic;

use crate::{DirEntry, Disk, File, Files};

/// A project's folder as it would be with some more files. Relative paths start at the folder.
#[derive(Clone, Debug)]
pub struct Staged {
    root: PathBuf,
    added: BTreeMap<PathBuf, File>,
    retired: BTreeSet<PathBuf>,
}

impl Staged {
    /// The folder `root` as it is. It need not exist.
    pub fn new(root: impl Into<PathBuf>) -> Self {
        Self {
            root: root.into(),
            added: BTreeMap::new(),
            retired: BTreeSet::new(),
        }
    }

    /// Adds a file, by its path within the folder.
    pub fn add(&mut self, path: impl Into<PathBuf>, bytes: impl Into<Vec<u8>>) {
        self.added.insert(path.into(), File::new(bytes.into()));
    }

    /// Takes a file out of its folder's listing. Writing renames it, to the name returned here.
    pub(crate) fn retire(&mut self, path: &Path) -> PathBuf {
        self.retired.insert(path.to_owned());
        backup_of(path)
    }

    /// The files that were added, in the order of their names.
    pub fn added(&self) -> impl Iterator<Item = &Path> {
        self.added.keys().map(PathBuf::as_path)
    }

    /// Whether anything on disk has this name, even a link that leads nowhere.
    pub fn is_taken(&self, path: impl AsRef<Path>) -> bool {
        self.root.join(path).symlink_metadata().is_ok()
    }

    /// Writes every added file or none, and never replaces one.
    pub fn write(&self) -> Result<(), Vec<Diagnostic>> {
        let backups: Vec<_> = self.retired.iter().map(|path| backup_of(path)).collect();
        let new = self.added().chain(backups.iter().map(PathBuf::as_path));
        let refusals: Vec<_> = new.filter_map(|path| self.refusal(path)).collect();
        if !refusals.is_empty() {
            return Err(refusals);
        }
        let mut created = Vec::new();
        for (path, file) in &self.added {
            if let Err(error) = create(&self.root.join(path), &file.bytes, &mut created) {
                // Half a set would override the cartridge with half a tileset.
                created.iter().for_each(|path| drop(fs::remove_file(path)));
                let error = Diagnostic::error(format!("cannot write the file: {error}"));
                return Err(vec![error.in_file(path).hint("no file was written")]);
            }
        }
        for (path, backup) in self.retired.iter().zip(backups) {
            fs::rename(self.root.join(path), self.root.join(backup)).map_err(|error| {
                let error = Diagnostic::error(format!("cannot rename the file: {error}"));
                vec![
                    error
                        .in_file(path)
                        .hint("move it out of the project; a new file has replaced it"),
                ]
            })?;
        }
        Ok(())
    }

    fn refusal(&self, path: &Path) -> Option<Diagnostic> {
        let error = if !self.is_inside(path) {
            Diagnostic::error("the file would lie outside the project")
                .hint("replace the link on its path with a real folder")
        } else if self.is_taken(path) {
            Diagnostic::error("the file exists, and is never overwritten")
                .hint("move it away, or choose another folder")
        } else {
            return None;
        };
        Some(error.in_file(path))
    }

    /// Whether a path stays within the folder once links are followed.
    pub(crate) fn is_inside(&self, path: &Path) -> bool {
        let is_plain = |part| matches!(part, Component::Normal(_));
        let real = |folder: &Path| self.root.join(".").join(folder).canonicalize().ok();
        let nearest = path.ancestors().skip(1).find_map(real);
        path.components().all(is_plain)
            && (nearest.zip(real(Path::new("")))).is_none_or(|(at, root)| at.starts_with(root))
    }
}

fn backup_of(path: &Path) -> PathBuf {
    path.with_added_extension("bak")
}

fn create(path: &Path, bytes: &[u8], created: &mut Vec<PathBuf>) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut file = fs::File::create_new(path)?;
    created.push(path.to_owned());
    file.write_all(bytes)
}

impl Files for Staged {
    fn read(&self, path: &Path) -> io::Result<File> {
        match self.added.get(path) {
            Some(file) => Ok(file.clone()),
            None => Disk.read(&self.root.join(path)),
        }
    }

    fn list(&self, dir: &Path) -> io::Result<Vec<DirEntry>> {
        let entry = |path: &Path| {
            let mut parts = path.strip_prefix(dir).ok()?.iter();
            Some(DirEntry {
                name: parts.next()?.to_owned(),
                is_dir: parts.next().is_some(),
            })
        };
        let mut entries: Vec<DirEntry> = self.added().filter_map(entry).collect();
        match Disk.list(&self.root.join(dir)) {
            Ok(on_disk) => entries.extend(on_disk),
            Err(error) if entries.is_empty() => return Err(error),
            Err(_) => {}
        }
        entries.retain(|entry| !self.retired.contains(&dir.join(&entry.name)));
        entries.sort();
        entries.dedup();
        Ok(entries)
    }

    fn var(&self, name: &str) -> Option<OsString> {
        Disk.var(name)
    }
}
