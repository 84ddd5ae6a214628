//! Why a pak could not be read.

use core::fmt;

use super::{Section, SourceError, VERSION};

/// Why a pak could not be read.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The source failed.
    Source(SourceError),
    /// The file is something else.
    NotAPak,
    /// The file is in another version of the format.
    Version(u16),
    /// The file is not as long as its header says.
    Length {
        /// What the header says.
        declared: u32,
        /// How long the file is.
        actual: u64,
    },
    /// The file contradicts itself.
    Damaged {
        /// Where, unless it is in the header.
        section: Option<Section>,
        /// Which kind of record, and which one.
        record: Option<(&'static str, usize)>,
        /// What is wrong.
        problem: &'static str,
    },
    /// There is no room for what has to be read.
    OutOfMemory {
        /// The bytes asked for.
        needed: usize,
    },
    /// The bytes in memory do not start on a multiple of four, so they cannot be used in place.
    Unaligned,
    /// The file is in another version of the compact format.
    CompactVersion(u16),
    /// The file is a compact pak, which cannot be used in place.
    Compact,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Source(error) => error.fmt(f),
            Self::NotAPak => f.write_str("this is not a pak; `vxcook cook` writes one"),
            Self::Version(version) => {
                write!(
                    f,
                    "the pak is in version {version} of the format, not {VERSION}; cook it again"
                )
            }
            Self::Length { declared, actual } => {
                write!(
                    f,
                    "the pak has {actual} bytes but should have {declared}; copy or cook it again"
                )
            }
            Self::Damaged {
                section,
                record,
                problem,
            } => {
                let tag = section.map(Section::tag);
                write!(f, "the pak is damaged in {}", tag.unwrap_or("its header"))?;
                if let Some((kind, number)) = record {
                    write!(f, ", at {kind} {number}")?;
                }
                write!(f, ": {problem}; copy or cook it again")
            }
            Self::OutOfMemory { needed } => {
                write!(
                    f,
                    "there is no memory for {needed} bytes of the pak; `vxcook inspect` lists what each map needs"
                )
            }
            Self::CompactVersion(version) => write!(
                f,
                "the pak is in version {version} of its format, and this program reads {}; cook it again, or use the vxcook that cooked it",
                super::compact::READER_MARK
            ),
            Self::Compact => {
                f.write_str("this is a compact pak, and VXPK 9 is needed; cook with --format vxpk9")
            }
            Self::Unaligned => f.write_str("the pak's bytes are not aligned in memory"),
        }
    }
}

impl core::error::Error for Error {}

impl From<SourceError> for Error {
    fn from(error: SourceError) -> Self {
        Self::Source(error)
    }
}

/// Where a check is being made.
#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    section: Option<Section>,
    record: Option<(&'static str, usize)>,
}

impl Place {
    pub(super) fn of(section: Section) -> Self {
        Self {
            section: Some(section),
            record: None,
        }
    }

    pub(super) fn at(self, kind: &'static str, number: usize) -> Self {
        Self {
            record: Some((kind, number)),
            ..self
        }
    }

    pub(super) fn require(self, holds: bool, problem: &'static str) -> Result<(), Error> {
        self.expect(holds.then_some(()), problem)
    }

    #[inline]
    pub(super) fn expect<T>(self, found: Option<T>, problem: &'static str) -> Result<T, Error> {
        match found {
            Some(found) => Ok(found),
            None => Err(Error::Damaged {
                section: self.section,
                record: self.record,
                problem,
            }),
        }
    }
}
