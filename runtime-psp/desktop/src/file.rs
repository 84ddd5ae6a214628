//! A pak on disk.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use vxcook_core::{Error, Runtime, Source, SourceError};

/// An arena that holds the heaviest map and its neighbours at the top rung. Only the part in use
/// takes real memory.
pub const ARENA_BYTES: usize = 256 << 20;

/// A runtime on the pak at `path`.
pub fn open(path: &Path) -> Result<Runtime<FileSource>, Error> {
    Runtime::open(FileSource::open(path)?, ARENA_BYTES)
}

/// A pak on disk, read in pieces.
#[derive(Debug)]
pub struct FileSource {
    path: PathBuf,
    file: File,
    len: u64,
}

impl FileSource {
    /// Opens the file. Its errors do not repeat the path.
    pub fn open(path: &Path) -> Result<Self, SourceError> {
        // Opening a pipe would wait for a writer.
        if !path.metadata().map_err(failed)?.is_file() {
            return Err(SourceError("it is not a file".into()));
        }
        let file = File::open(path).map_err(failed)?;
        let len = file.metadata().map_err(failed)?.len();
        Ok(Self {
            path: path.to_owned(),
            file,
            len,
        })
    }
}

impl Source for FileSource {
    fn len(&self) -> u64 {
        self.len
    }

    fn read_at(&mut self, offset: u64, into: &mut [u8]) -> Result<(), SourceError> {
        self.file.seek(SeekFrom::Start(offset)).map_err(failed)?;
        self.file.read_exact(into).map_err(failed)
    }

    fn reopen(&mut self) -> Result<(), SourceError> {
        *self = Self::open(&self.path)?;
        Ok(())
    }
}

fn failed(error: io::Error) -> SourceError {
    SourceError(error.to_string())
}
