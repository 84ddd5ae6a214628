//! A script and all that it imports, as the one file that hosts are given.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

const MAGIC: &str = "voxguest 1 ";
/// No file name or source holds this character, so it parts the fields.
const SEPARATOR: char = '\0';

/// The heading with a checksum, the save's name, then each file's path and text, the entry first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bundle(String);

impl Bundle {
    /// Its file's name, beside the pak.
    pub const FILE_NAME: &str = "voxelmon.guest";
    /// The largest that is read.
    pub const MAX_BYTES: usize = 5 << 20;
    /// Two bundles that start with this many equal bytes are equal.
    pub const HEADING_BYTES: usize = MAGIC.len() + 8;

    /// Packs the files of the game that is called `game`, the entry first.
    pub fn new<'a>(game: &str, files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        // Any file system takes this name, and the checksum tells apart what it has dropped.
        let letters = game.chars().filter(char::is_ascii_alphanumeric).take(16);
        let letters = String::from_iter(letters).to_uppercase();
        let mut body = format!("\0{letters}{:08X}", checksum(game.as_bytes()));
        for field in files.into_iter().flat_map(<[&str; 2]>::from) {
            body.push(SEPARATOR);
            body.push_str(&field.replace(SEPARATOR, "\u{fffd}"));
        }
        Self(format!("{MAGIC}{:08x}{body}", checksum(body.as_bytes())))
    }

    /// Reads the file.
    pub fn parse(bytes: impl Into<Vec<u8>>) -> Result<Self, String> {
        let is_whole = |bundle: &Self| {
            let halves = bundle.0.split_at_checked(Self::HEADING_BYTES);
            halves.is_some_and(|(heading, body)| {
                heading == format!("{MAGIC}{:08x}", checksum(body.as_bytes()))
            }) && bundle
                .save_name()
                .chars()
                .all(|it| it.is_ascii_alphanumeric())
                && bundle.files().next().is_some()
        };
        let bundle = String::from_utf8(bytes.into()).ok().map(Self);
        bundle.filter(is_whole).ok_or_else(|| {
            Self::FILE_NAME.to_string() + " is damaged or from another vxcook; stage the game again"
        })
    }

    /// The file's content.
    pub fn as_bytes(&self) -> &[u8] {
        self.0.as_bytes()
    }

    /// What the game's save is filed under, in ASCII letters and digits.
    pub fn save_name(&self) -> &str {
        self.0.split(SEPARATOR).nth(1).unwrap_or_default()
    }

    /// Each file's path and text, the entry first.
    pub fn files(&self) -> impl Iterator<Item = (&str, &str)> {
        let mut fields = self.0.split(SEPARATOR).skip(2);
        core::iter::from_fn(move || fields.next().zip(fields.next()))
    }
}

/// FNV-1a, which tells a changed or cut file from the one before.
pub fn checksum(bytes: &[u8]) -> u32 {
    (bytes.iter()).fold(0x811c_9dc5, |hash, &byte| {
        (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_what_it_writes_and_refuses_any_cut_or_changed_copy() {
        let files = [("game.js", "import './é.js'"), ("é.js", "")];
        let bundle = Bundle::new("../My Gäme", files);
        let bytes = bundle.as_bytes();
        assert_eq!(Bundle::parse(bytes).as_ref(), Ok(&bundle));
        assert!(bundle.files().eq(files));
        assert!(bundle.save_name().starts_with("MYGME"));
        assert_ne!(bundle.save_name(), Bundle::new("My Gme", files).save_name());
        for at in 0..bytes.len() {
            let mut changed = bytes.to_vec();
            changed[at] ^= 1;
            assert!(Bundle::parse(changed).is_err() && Bundle::parse(&bytes[..at]).is_err());
        }
    }
}
