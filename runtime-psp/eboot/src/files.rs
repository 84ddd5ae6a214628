//! Files beside the EBOOT.

use alloc::ffi::CString;
use alloc::format;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;
use core::ffi::CStr;
use core::fmt;

use psp::sys::{self, IoOpenFlags, IoWhence, SceUid};
use vxcook_core::{Source, SourceError};

/// A status of the system's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Error(i32);

impl Error {
    pub const NOT_FOUND: Self = Self(0x8001_0002_u32 as i32);
    pub const TOO_LARGE: Self = Self(0x8001_001b_u32 as i32);
    const CUT_SHORT: Self = Self(0);

    fn check(status: i32) -> Result<i32, Self> {
        if status < 0 {
            Err(Self(status))
        } else {
            Ok(status)
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::NOT_FOUND => f.write_str("there is no such file beside EBOOT.PBP"),
            Self::TOO_LARGE => f.write_str("the file is too large"),
            Self::CUT_SHORT => f.write_str("the file ends too soon"),
            Self(status) => write!(f, "the memory stick failed with error {status:08X}"),
        }
    }
}

impl From<Error> for SourceError {
    fn from(error: Error) -> Self {
        Self(format!(
            "{error}; copy the whole folder that `vxcook psp` makes"
        ))
    }
}

/// An open file.
#[derive(Debug)]
pub struct File(SceUid);

impl File {
    /// Opens a file to write at its end, or else from its start. It does not allocate.
    pub fn create(name: &CStr, append: bool) -> Result<Self, Error> {
        let place = match append {
            true => IoOpenFlags::APPEND,
            false => IoOpenFlags::TRUNC,
        };
        Self::with(name, IoOpenFlags::WR_ONLY | IoOpenFlags::CREAT | place)
    }

    fn open(name: &str) -> Result<Self, Error> {
        Self::with(&c_name(name)?, IoOpenFlags::RD_ONLY)
    }

    fn with(name: &CStr, flags: IoOpenFlags) -> Result<Self, Error> {
        // SAFETY: the name ends in a zero.
        let handle = unsafe { sys::sceIoOpen(name.as_ptr().cast(), flags, 0o666) };
        Error::check(handle.0).map(|_| Self(handle))
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<(), Error> {
        // SAFETY: the pointer and the length are one slice's.
        let status = unsafe { sys::sceIoWrite(self.0, bytes.as_ptr().cast(), bytes.len()) };
        let whole = Error::check(status)? as usize == bytes.len();
        whole.then_some(()).ok_or(Error::CUT_SHORT)
    }

    fn seek(&mut self, offset: u64, from: IoWhence) -> Result<u64, Error> {
        // SAFETY: it touches no memory.
        let place = unsafe { sys::sceIoLseek(self.0, offset as i64, from) };
        u64::try_from(place).map_err(|_| Error(place as i32))
    }

    fn read_at(&mut self, offset: u64, mut into: &mut [u8]) -> Result<(), Error> {
        self.seek(offset, IoWhence::Set)?;
        while !into.is_empty() {
            // SAFETY: the pointer and the length are one slice's.
            let read = unsafe { sys::sceIoRead(self.0, into.as_mut_ptr().cast(), into.len() as _) };
            match Error::check(read)? {
                0 => return Err(Error::CUT_SHORT),
                read => into = &mut into[read as usize..],
            }
        }
        Ok(())
    }
}

impl Drop for File {
    fn drop(&mut self) {
        // SAFETY: the handle is not used again.
        unsafe { sys::sceIoClose(self.0) };
    }
}

/// A whole file of at most `limit` bytes. It is open only for a moment.
pub fn read(name: &str, limit: usize) -> Result<Vec<u8>, Error> {
    let mut file = File::open(name)?;
    let len = file.seek(0, IoWhence::End)?;
    if len > limit as u64 {
        return Err(Error::TOO_LARGE);
    }
    let mut bytes = vec![0; len as usize];
    file.read_at(0, &mut bytes)?;
    Ok(bytes)
}

/// Writes a whole file. The error is a sentence that names it.
pub fn write(name: &str, bytes: &[u8]) -> Result<(), String> {
    c_name(name)
        .and_then(|name| File::create(&name, false)?.write(bytes))
        .map_err(|error| format!("cannot write {name}: {error}"))
}

/// What only a script needs.
#[cfg(feature = "script")]
pub mod for_script {
    use super::{Error, File, c_name, sys};

    /// Reads no more of a file than fills `into`.
    pub fn read_start(name: &str, into: &mut [u8]) -> Result<(), Error> {
        File::open(name)?.read_at(0, into)
    }

    /// Makes a folder if it can. If it cannot, writing there will say so.
    pub fn make_folder(name: &str) {
        if let Ok(name) = c_name(name) {
            // SAFETY: the name ends in a zero.
            unsafe { sys::sceIoMkdir(name.as_ptr().cast(), 0o777) };
        }
    }

    /// Waits until all that was written is on the memory stick.
    pub fn flush_stick() {
        // SAFETY: the name ends in a zero.
        unsafe { sys::sceIoSync(c"ms0:".as_ptr().cast(), 0) };
    }

    /// Writes a line to the console, which an emulator shows in its log.
    pub fn print(line: &str) {
        let line = [line, "\n"].concat();
        // SAFETY: the pointer and the length are one string's.
        unsafe { sys::sceIoWrite(sys::sceKernelStdout(), line.as_ptr().cast(), line.len()) };
    }
}

fn c_name(name: &str) -> Result<CString, Error> {
    CString::new(name).map_err(|_| Error::NOT_FOUND)
}

/// A pak, read in pieces.
#[derive(Debug)]
pub struct Pak {
    name: String,
    file: File,
    len: u64,
}

impl Pak {
    pub fn open(name: &str) -> Result<Self, SourceError> {
        let mut file = File::open(name)?;
        Ok(Self {
            name: name.into(),
            len: file.seek(0, IoWhence::End)?,
            file,
        })
    }

    /// Leaves it as sleep does: with a handle that the system no longer knows.
    pub fn lose_handle(&mut self) {
        self.file = File(SceUid(-1));
    }
}

impl Source for Pak {
    fn len(&self) -> u64 {
        self.len
    }

    fn read_at(&mut self, offset: u64, into: &mut [u8]) -> Result<(), SourceError> {
        Ok(self.file.read_at(offset, into)?)
    }

    fn reopen(&mut self) -> Result<(), SourceError> {
        // The old one goes first, since a new file may be given its number.
        self.lose_handle();
        *self = Self::open(&self.name)?;
        Ok(())
    }
}
