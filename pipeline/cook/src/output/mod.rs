//! The files that a cook writes.

mod links;
mod pak_file;
mod view;

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use vxcook_model::Digest;

use crate::system::{NewFile, Stat, System};

pub use links::refuse_links;
pub(crate) use links::refuse_links_in;
pub(crate) use pak_file::{WriteError, write_pak};
pub use view::PakView;

pub(crate) const GAMEDATA: &str = "gamedata.json";

/// Whether a cook may have made the file or folder of this name, wherever it is.
pub(crate) fn is_ours(name: &OsStr) -> bool {
    name.to_str().is_some_and(|name| {
        name.starts_with(".vxcook")
            || name.ends_with(".vxpak")
            || [GAMEDATA, crate::lock::FILE_NAME].contains(&name)
    })
}

pub(crate) fn gamedata_path(pak: &Path) -> PathBuf {
    pak.with_file_name(GAMEDATA)
}

/// A file as a cook left it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Written {
    pub len: u64,
    pub digest: Digest,
    stat: Option<Stat>,
}

impl Written {
    /// A file that should hold these bytes, and has not been looked at.
    pub fn expected(bytes: &[u8]) -> Self {
        Self {
            len: bytes.len() as u64,
            digest: Digest::of_bytes(bytes),
            stat: None,
        }
    }

    pub fn commit(file: Box<dyn NewFile>, len: u64, digest: Digest) -> io::Result<Self> {
        let stat = file.commit()?;
        Ok(Self { len, digest, stat })
    }

    /// Whether the file still holds these bytes. Reads it only if its metadata has changed.
    pub fn is_intact(&mut self, system: &dyn System, path: &Path) -> bool {
        let stat = system.stat(path);
        let is_intact = stat.is_some_and(|stat| stat.len == self.len)
            && (stat == self.stat || system.digest(path).is_ok_and(|it| it == self.digest));
        if is_intact {
            self.stat = stat;
        }
        is_intact
    }
}

pub(crate) fn replace(system: &dyn System, path: &Path, bytes: &[u8]) -> io::Result<Option<Stat>> {
    let file = system.create(path, bytes.len() as u64)?;
    file.write_at(bytes, 0)?;
    file.commit()
}

pub(crate) fn replace_if_different(
    system: &dyn System,
    path: &Path,
    bytes: &[u8],
) -> io::Result<Written> {
    let mut written = Written::expected(bytes);
    if !written.is_intact(system, path) {
        written.stat = replace(system, path, bytes)?;
    }
    Ok(written)
}
