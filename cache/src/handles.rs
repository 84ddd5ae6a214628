//! A bounded set of open pack files, and positional reads and writes.

use std::fs::File;
use std::io;
use std::sync::{Arc, Mutex};

use crate::folder::Folder;
use crate::record::PackId;
use crate::unpoisoned;

/// Well under the 256 descriptors that macOS grants a process.
const MAX_OPEN: usize = 64;

/// Open packs, the most recently used last.
#[derive(Default)]
pub(crate) struct Handles(Mutex<Vec<(PackId, Arc<File>)>>);

impl Handles {
    pub fn open(&self, folder: &Folder, id: PackId) -> io::Result<Arc<File>> {
        if let Some(file) = self.find(id) {
            return Ok(file);
        }
        // Writable if possible: the pack may belong to a group that is still open.
        let path = folder.pack(id);
        let file = File::options()
            .read(true)
            .write(true)
            .open(&path)
            .or_else(|_| File::open(&path))?;
        Ok(self.keep(id, file))
    }

    pub fn create(&self, folder: &Folder, id: PackId) -> io::Result<()> {
        self.keep(id, File::create_new(folder.pack(id))?);
        Ok(())
    }

    /// Lets go of every file, so that deleting one frees its space.
    pub fn close_all(&self) {
        unpoisoned(self.0.lock()).clear();
    }

    fn find(&self, id: PackId) -> Option<Arc<File>> {
        let mut open = unpoisoned(self.0.lock());
        let at = open.iter().rposition(|(known, _)| *known == id)?;
        open[at..].rotate_left(1);
        open.last().map(|(_, file)| file.clone())
    }

    fn keep(&self, id: PackId, file: File) -> Arc<File> {
        let file = Arc::new(file);
        let mut open = unpoisoned(self.0.lock());
        if open.len() == MAX_OPEN {
            open.remove(0);
        }
        open.push((id, file.clone()));
        file
    }
}

#[cfg(unix)]
pub(crate) fn read_at(file: &File, into: &mut [u8], offset: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, into, offset)
}

#[cfg(unix)]
pub(crate) fn write_at(file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::write_all_at(file, bytes, offset)
}

#[cfg(windows)]
pub(crate) fn read_at(file: &File, into: &mut [u8], offset: u64) -> io::Result<()> {
    use std::os::windows::fs::FileExt;
    let mut done = 0;
    while done < into.len() {
        match file.seek_read(&mut into[done..], offset + done as u64)? {
            0 => return Err(io::ErrorKind::UnexpectedEof.into()),
            count => done += count,
        }
    }
    Ok(())
}

#[cfg(windows)]
pub(crate) fn write_at(file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
    use std::os::windows::fs::FileExt;
    let mut done = 0;
    while done < bytes.len() {
        match file.seek_write(&bytes[done..], offset + done as u64)? {
            0 => return Err(io::ErrorKind::WriteZero.into()),
            count => done += count,
        }
    }
    Ok(())
}
