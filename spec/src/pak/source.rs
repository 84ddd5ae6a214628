//! Where a pak's bytes come from.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

/// A pak that can be read in pieces: a file, bytes in memory, or one made up on demand.
#[expect(
    clippy::len_without_is_empty,
    reason = "an empty source is just a bad pak"
)]
pub trait Source {
    /// How many bytes it has.
    fn len(&self) -> u64;

    /// Fills all of `into` with the bytes from `offset` on.
    fn read_at(&mut self, offset: u64, into: &mut [u8]) -> Result<(), SourceError>;

    /// Gets a new handle after a read has failed, as reads do once a console has slept.
    /// What it then reads may be a different pak.
    fn reopen(&mut self) -> Result<(), SourceError> {
        Ok(())
    }

    /// The GAME section, if it was made from bytes that are still at hand and need no inflating.
    #[doc(hidden)]
    fn game_section(&self) -> Option<&[u8]> {
        None
    }
}

/// What went wrong with a [`Source`], in words for the user.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceError(pub String);

impl fmt::Display for SourceError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl core::error::Error for SourceError {}

impl Source for &[u8] {
    fn len(&self) -> u64 {
        <[u8]>::len(self) as u64
    }

    fn read_at(&mut self, offset: u64, into: &mut [u8]) -> Result<(), SourceError> {
        let rest = usize::try_from(offset).ok().and_then(|at| self.get(at..));
        let bytes = rest.and_then(|rest| rest.get(..into.len()));
        into.copy_from_slice(bytes.ok_or_else(|| SourceError("the pak ends too soon".into()))?);
        Ok(())
    }
}

impl Source for Vec<u8> {
    fn len(&self) -> u64 {
        Vec::len(self) as u64
    }

    fn read_at(&mut self, offset: u64, into: &mut [u8]) -> Result<(), SourceError> {
        self.as_slice().read_at(offset, into)
    }
}

impl<S: Source + ?Sized> Source for Box<S> {
    fn len(&self) -> u64 {
        S::len(self)
    }

    fn read_at(&mut self, offset: u64, into: &mut [u8]) -> Result<(), SourceError> {
        S::read_at(self, offset, into)
    }

    fn reopen(&mut self) -> Result<(), SourceError> {
        S::reopen(self)
    }

    fn game_section(&self) -> Option<&[u8]> {
        S::game_section(self)
    }
}
