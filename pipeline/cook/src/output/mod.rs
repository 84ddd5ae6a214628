//! The files that a cook writes.

mod links;
mod pak_file;
mod view;

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use vxcook_model::Digest;

use crate::sources::Stat;

pub use links::refuse_links;
pub(crate) use pak_file::{WriteError, write_pak};
pub use view::PakView;

pub(crate) const GAMEDATA: &str = "gamedata.json";

/// Whether a cook may have made the file or folder of this name.
pub(crate) fn is_ours(name: &OsStr) -> bool {
    name.to_str().is_some_and(|name| {
        name.starts_with(".vxcook")
            || name.ends_with(".vxpak")
            || ["dist", GAMEDATA, crate::lock::FILE_NAME].contains(&name)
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
    pub fn of(file: &File, digest: Digest) -> io::Result<Self> {
        let metadata = file.metadata()?;
        Ok(Self {
            len: metadata.len(),
            digest,
            stat: Stat::of(&metadata),
        })
    }

    /// Whether the file still holds these bytes. Reads it only if its metadata has changed.
    pub fn is_intact(&mut self, path: &Path) -> bool {
        let stat = Stat::at(path);
        if stat.is_some() && stat == self.stat {
            return true;
        }
        let intact = self.matches(path).unwrap_or(false);
        if intact {
            self.stat = stat;
        }
        intact
    }

    fn matches(&self, path: &Path) -> io::Result<bool> {
        Ok(fs::metadata(path)?.len() == self.len
            && blake3::Hasher::new()
                .update_reader(File::open(path)?)?
                .finalize()
                == self.digest.0)
    }
}

pub(crate) fn replace_if_different(path: &Path, bytes: &[u8]) -> io::Result<Written> {
    vxcook_output::replace_if_different(path, bytes)?;
    Written::of(&File::open(path)?, Digest::of_bytes(bytes))
}
