//! Which script is a game's guest.

use std::path::{Path, PathBuf};

use vxcook_model::Diagnostic;

use super::file::ProjectFile;
use super::scripts;
use crate::Disk;

/// A script on disk, and the game that it is.
#[doc(hidden)]
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GuestScript {
    /// The file that is run.
    pub entry: PathBuf,
    /// The folder that its modules must lie in.
    pub root: PathBuf,
    /// What its save is filed under.
    pub game: String,
}

impl GuestScript {
    /// The `given` script, or else that of the project in `dir`, which need not hold one.
    pub fn find(dir: &Path, given: Option<&Path>) -> Option<Self> {
        let file = ProjectFile::read(dir, &Disk).value.unwrap_or_default();
        let entry = given.or(file.script.as_deref())?;
        let root = scripts::root(dir, entry);
        let folder = || root.file_name().unwrap_or_default().display().to_string();
        let name = Some(file.project.name).filter(|name| !name.is_empty());
        let mut game = file.save.or(name).unwrap_or_else(folder);
        // Another script in the same folder would not know what to make of the game's save.
        if file.script.as_deref() != Some(entry) {
            game += &entry.file_name().unwrap_or_default().to_string_lossy();
        }
        Some(Self {
            entry: entry.to_owned(),
            root: root.to_owned(),
            game,
        })
    }

    /// Each of its files' path from the root and its text, the entry first.
    pub fn read(&self) -> Result<Vec<(String, String)>, Diagnostic> {
        let files = scripts::read(&Disk, &self.root, &self.entry)?;
        // What is read here gets published, and a project may come from a stranger.
        let root = self
            .root
            .canonicalize()
            .unwrap_or_else(|_| self.root.clone());
        let leaves = |path: &PathBuf| path.canonicalize().is_ok_and(|it| !it.starts_with(&root));
        match (files.iter().skip(1).map(|it| root.join(&it.0))).find(leaves) {
            Some(link) => Err(Diagnostic::error(
                "the module is a link out of the project's folder",
            )
            .in_file(link)
            .hint("copy the file in")),
            None => Ok(files),
        }
    }
}
