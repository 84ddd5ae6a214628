//! Hashes of frames and sound, and the files that keep them.

use std::fmt;

use crate::LineError;
use crate::trace::content_lines;

const FNV_OFFSET: u64 = 0xcbf2_9ce4_8422_2325;
const FNV_PRIME: u64 = 0x100_0000_01b3;

/// FNV-1a 64 of the bytes added so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Fnv(pub u64);

impl Default for Fnv {
    fn default() -> Self {
        Self(FNV_OFFSET)
    }
}

impl Fnv {
    /// The hash with more bytes added.
    #[must_use]
    pub fn with(self, bytes: &[u8]) -> Self {
        let add = |hash: u64, &byte| (hash ^ u64::from(byte)).wrapping_mul(FNV_PRIME);
        Self(bytes.iter().fold(self.0, add))
    }
}

/// Each mark's name and its frame's hash. It displays as its own file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Hashes(pub Vec<(String, u64)>);

impl Hashes {
    /// Reads `NAME HEX` lines.
    pub fn parse(text: &str) -> Result<Self, LineError> {
        let entry = |(line, text): (usize, &str)| {
            let words = text.split_once(char::is_whitespace);
            let entry = words.and_then(|(name, hex)| {
                Some((name.into(), u64::from_str_radix(hex.trim(), 16).ok()?))
            });
            entry.ok_or_else(|| LineError {
                line,
                problem: "a line is a mark's name and its hash in hexadecimal".into(),
            })
        };
        content_lines(text)
            .map(entry)
            .collect::<Result<_, _>>()
            .map(Self)
    }

    /// A sentence for each mark that is not as `expected`.
    pub fn differences(&self, expected: &Self) -> Vec<String> {
        let drawn = self
            .0
            .iter()
            .filter_map(|(name, hash)| match expected.get(name) {
                Some(wanted) if wanted == *hash => None,
                Some(wanted) => Some(format!("{name} is {hash:016x}, not {wanted:016x}")),
                None => Some(format!("{name} has no recorded hash")),
            });
        let missed = expected
            .0
            .iter()
            .filter(|(name, _)| self.get(name).is_none());
        drawn
            .chain(missed.map(|(name, _)| format!("{name} was never reached")))
            .collect()
    }

    fn get(&self, mark: &str) -> Option<u64> {
        self.0
            .iter()
            .find(|(name, _)| name == mark)
            .map(|entry| entry.1)
    }
}

impl fmt::Display for Hashes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0
            .iter()
            .try_for_each(|(name, hash)| writeln!(f, "{name} {hash:016x}"))
    }
}
