//! The two formats of a pak.

use core::fmt;
use core::str::FromStr;

use crate::generated::constants::{compact, pak};

/// How a pak is stored. Both draw the same frames.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Every quad written out, as Pocket Voxel reads it.
    #[default]
    Vxpk9,
    /// Shared pieces and placements, compressed.
    Compact,
}

impl Format {
    /// The format of the file that starts with these bytes.
    pub fn of(start: &[u8]) -> Option<Self> {
        match *start.first_chunk()? {
            pak::MAGIC => Some(Self::Vxpk9),
            compact::MAGIC => Some(Self::Compact),
            _ => None,
        }
    }

    /// Its name on the command line and in `vxcook.toml`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Vxpk9 => "vxpk9",
            Self::Compact => "compact",
        }
    }
}

impl FromStr for Format {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let mut all = [Self::Vxpk9, Self::Compact].into_iter();
        (all.find(|format| format.name() == name)).ok_or("the formats are `compact` and `vxpk9`")
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
