//! Paths that were typed into a file, perhaps on another platform.

use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};

use crate::text::composed;
use crate::{File, Files};

/// The path that `typed` means when seen from the folder `base`.
///
/// Either slash separates folders, and `..` is resolved by name, as Tiled does.
pub(crate) fn join(base: &Path, typed: &str) -> PathBuf {
    let mut path = PathBuf::new();
    let typed = match cfg!(windows) {
        true => typed.to_owned(),
        false => typed.replace('\\', "/"),
    };
    for part in base.join(typed).components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if path.file_name().is_some() => drop(path.pop()),
            _ => path.push(part),
        }
    }
    path
}

/// The path that a file refers to, in the letter case that it has on disk.
pub(crate) fn beside(files: &dyn Files, file: &Path, typed: &str) -> PathBuf {
    respell(files, join(file.parent().unwrap_or(Path::new("")), typed))
}

/// Repairs the letter case and accents of a path that names nothing, as Windows and macOS would.
pub(crate) fn respell(files: &dyn Files, path: PathBuf) -> PathBuf {
    const MAX_PARTS: usize = 64;
    let missing = files
        .read(&path)
        .is_err_and(|error| error.kind() == std::io::ErrorKind::NotFound);
    match missing && path.components().count() <= MAX_PARTS {
        true => find_ignoring_case(files, &path).unwrap_or(path),
        false => path,
    }
}

/// Reads a file by whichever letter case its path has on disk, and gives that path.
pub(crate) fn read_respelt(files: &dyn Files, path: &Path) -> std::io::Result<(PathBuf, File)> {
    match files.read(path) {
        Ok(file) => Ok((path.to_owned(), file)),
        Err(_) => {
            let path = respell(files, path.to_owned());
            files.read(&path).map(|file| (path, file))
        }
    }
}

fn folded(name: &OsStr) -> String {
    composed(&name.to_string_lossy()).to_lowercase()
}

fn find_ignoring_case(files: &dyn Files, path: &Path) -> Option<PathBuf> {
    let wanted = folded(path.file_name()?);
    let mut folder = path.parent()?.to_owned();
    let entries = match files.list(&folder) {
        Ok(entries) => entries,
        Err(_) => {
            folder = find_ignoring_case(files, &folder)?;
            files.list(&folder).ok()?
        }
    };
    let found = entries.iter().find(|entry| folded(&entry.name) == wanted)?;
    Some(folder.join(&found.name))
}
