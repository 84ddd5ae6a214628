//! Finding a cartridge's image in a file, and telling which cartridge it is.

mod archive;
mod patch;

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use sha1::{Digest as _, Sha1};

use crate::error::{Error, Result};

/// The largest cartridge that a header can describe.
const MAX_BYTES: usize = 8 << 20;
/// Room for a doubled dump of that, with a prefix.
const MAX_FILE_BYTES: usize = 2 * MAX_BYTES + COPIER_PREFIX;
/// Some copiers put a block of their own ahead of the image.
const COPIER_PREFIX: usize = 512;

const TITLE: usize = 0x134;
const SIZE_CODE: usize = 0x148;
const HEADER_CHECKSUM: usize = 0x14d;

pub(crate) const UNKNOWN_ROM_HINT: &str = "use a clean dump of the English Red, Blue or Yellow; \
    for a hack or translation, add the .sym file of its build, or name the clean dump and the patch";

/// A cartridge's image.
#[derive(Clone, Debug)]
pub struct Rom<'a> {
    bytes: Cow<'a, [u8]>,
    sha1: String,
    /// What it was before its last patch.
    unpatched: Option<Arc<Self>>,
}

impl<'a> Rom<'a> {
    /// Finds the image in a file by its content: bare, zipped, after a copier's 512-byte prefix,
    /// or dumped at more than its size.
    pub fn open(file: &'a [u8]) -> Result<Self> {
        if archive::is_zip(file) {
            let file = archive::extract(file)?;
            return Ok(Self::new(Cow::Owned(image(&file)?.to_vec())));
        }
        Ok(Self::new(Cow::Borrowed(image(file)?)))
    }

    /// Applies an IPS, BPS or UPS patch.
    pub fn patched(&self, patch: &[u8]) -> Result<Self> {
        let file = patch::apply(self, patch)?;
        let image = image(&file).map_err(|error| {
            Error::new(
                crate::Subject::Patch,
                format!("the patch does not leave a usable ROM: {error}"),
            )
            .hint("check that the patch is meant for this game")
        })?;
        Ok(Self {
            unpatched: Some(Arc::new(self.clone())),
            ..Self::new(Cow::Owned(image.to_vec()))
        })
    }

    /// What it was before each patch, back to the file.
    pub(crate) fn earlier(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(self.unpatched.as_deref(), |rom| rom.unpatched.as_deref())
    }

    fn new(bytes: Cow<'a, [u8]>) -> Self {
        let sha1 = sha1(&bytes);
        Self {
            bytes,
            sha1,
            unpatched: None,
        }
    }

    /// The image.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The image's SHA-1, in lower-case hex.
    pub(crate) fn sha1(&self) -> &str {
        &self.sha1
    }

    /// The game, if this is a clean dump of a known one.
    pub fn game(&self) -> Option<Game> {
        Game::from_sha1(&self.sha1)
    }

    /// The game that the header names, which hacks and translations keep.
    pub(crate) fn titled_game(&self) -> Option<Game> {
        let title = self.title();
        Game::ALL
            .into_iter()
            .find(|game| title.starts_with(game.title()))
    }

    fn title(&self) -> String {
        let letters = self.bytes[TITLE..]
            .iter()
            .take(15)
            .take_while(|byte| (b' '..=b'~').contains(byte));
        letters.map(|&byte| char::from(byte)).collect()
    }

    pub(crate) fn description(&self) -> String {
        format!(
            "its title is {:?} and its SHA-1 is {}",
            self.title(),
            self.sha1
        )
    }
}

pub(crate) fn sha1(bytes: &[u8]) -> String {
    Sha1::digest(bytes)
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}

fn image(file: &[u8]) -> Result<&[u8]> {
    if file.len() > MAX_FILE_BYTES {
        return Err(Error::rom(format!(
            "this is not a Game Boy ROM: it has {} bytes, and a cartridge holds at most 8 MiB",
            file.len()
        ))
        .hint("name the .gb or .gbc file, or a zip that holds it"));
    }
    let (file, size) = locate(file).ok_or_else(|| not_a_rom(file))?;
    let Some((image, excess)) = file.split_at_checked(size) else {
        return Err(Error::rom(format!(
            "the ROM is truncated: it has {} bytes, and its header says {size}",
            file.len()
        ))
        .hint("dump or copy it again"));
    };
    // Other excess is kept, since a hack may outgrow its header.
    let overdumped = excess.chunks(size).all(|copy| image.starts_with(copy))
        || excess.iter().all(|&byte| byte == excess[0])
        || Game::from_sha1(&sha1(image)).is_some();
    Ok(if overdumped { image } else { file })
}

/// The file from where the image starts, and the size in the image's header.
fn locate(file: &[u8]) -> Option<(&[u8], usize)> {
    [0, COPIER_PREFIX].into_iter().find_map(|start| {
        let image = file.get(start..)?;
        let stored = *image.get(HEADER_CHECKSUM)?;
        let size_code = image[SIZE_CODE];
        (stored == header_checksum(image) && size_code <= 8).then(|| (image, 0x8000 << size_code))
    })
}

/// The console refuses to start a cartridge without this, so every real image has it.
pub(crate) fn header_checksum(image: &[u8]) -> u8 {
    image[TITLE..HEADER_CHECKSUM]
        .iter()
        .fold(0u8, |sum, byte| sum.wrapping_sub(*byte).wrapping_sub(1))
}

fn not_a_rom(file: &[u8]) -> Error {
    let unpack = "unpack it first; only zip archives are read directly";
    let (reason, hint) = match file {
        [] => ("the file is empty", "dump or copy the ROM again"),
        [b'7', b'z', 0xbc, 0xaf, ..] => ("it is a 7z archive", unpack),
        [b'R', b'a', b'r', b'!', ..] => ("it is a RAR archive", unpack),
        [0x1f, 0x8b, ..] => ("it is a gzip archive", unpack),
        _ if patch::is_patch(file) => (
            "it is a patch",
            "name the game as the ROM, and this file as a patch",
        ),
        _ if file.len() <= HEADER_CHECKSUM => (
            "it is too short to hold a cartridge header",
            "dump or copy the ROM again",
        ),
        _ => (
            "it has no valid cartridge header",
            "name the .gb or .gbc file, or a zip that holds it",
        ),
    };
    Error::rom(format!("this is not a Game Boy ROM: {reason}")).hint(hint)
}

/// A game whose English release is known by its SHA-1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Game {
    Red,
    Blue,
    Yellow,
}

impl Game {
    const ALL: [Self; 3] = [Self::Red, Self::Blue, Self::Yellow];

    pub(crate) fn from_sha1(sha1: &str) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|game| game.sha1().eq_ignore_ascii_case(sha1))
    }

    fn sha1(self) -> &'static str {
        match self {
            Self::Red => "ea9bcae617fdf159b045185467ae58b2e4a48b9a",
            Self::Blue => "d7037c83e1ae5b39bde3c30787637ba1d4c48ce2",
            Self::Yellow => "cc7d03262ebfaf2f06772c1a480c7d9d5f4a38e1",
        }
    }

    fn title(self) -> &'static str {
        match self {
            Self::Red => "POKEMON RED",
            Self::Blue => "POKEMON BLUE",
            Self::Yellow => "POKEMON YEL",
        }
    }

    /// What gen1recomp calls the game's manifest.
    pub(crate) fn manifest_name(self) -> &'static str {
        match self {
            Self::Red => "rom_manifest.json",
            Self::Blue => "rom_manifest_blue.json",
            Self::Yellow => "rom_manifest_yellow.json",
        }
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Pokémon {self:?}")
    }
}
