//! ROMs inside zip archives.

use std::io::{Cursor, Read as _};

use zip::ZipArchive;

use super::{COPIER_PREFIX, HEADER_CHECKSUM, MAX_FILE_BYTES, locate};
use crate::error::{Error, Result};

const MAX_ENTRIES: usize = 1000;
const MAX_ARCHIVE_BYTES: usize = 64 << 20;

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

pub(super) fn is_zip(file: &[u8]) -> bool {
    file.starts_with(b"PK\x03\x04") || file.starts_with(b"PK\x05\x06")
}

/// The one file in the archive that has a cartridge header.
pub(super) fn extract(file: &[u8]) -> Result<Vec<u8>> {
    let refuse = |message: String| Error::rom(message).hint("unpack the ROM and name it directly");
    let too_large = || {
        refuse(format!(
            "a zip may be at most {} MiB and hold {MAX_ENTRIES} files",
            MAX_ARCHIVE_BYTES >> 20
        ))
    };
    let unreadable = |error| refuse(format!("cannot read the zip: {error}"));
    if file.len() > MAX_ARCHIVE_BYTES {
        return Err(too_large());
    }
    let mut archive = ZipArchive::new(Cursor::new(file)).map_err(unreadable)?;
    if archive.len() > MAX_ENTRIES {
        return Err(too_large());
    }
    let mut roms = Vec::new();
    for index in 0..archive.len() {
        let (name, head) =
            read(&mut archive, index, COPIER_PREFIX + HEADER_CHECKSUM + 1).map_err(unreadable)?;
        if locate(&head).is_some() {
            roms.push((index, name));
        }
    }
    match &roms[..] {
        [] => Err(refuse("the zip holds no Game Boy ROM".into())),
        [(index, name)] => {
            let (_, rom) = read(&mut archive, *index, MAX_FILE_BYTES + 1).map_err(unreadable)?;
            if rom.len() > MAX_FILE_BYTES {
                return Err(refuse(format!(
                    "{name:?} in the zip is larger than any cartridge"
                )));
            }
            Ok(rom)
        }
        [(_, first), (_, second), ..] => Err(refuse(format!(
            "the zip holds {} ROMs, among them {first:?} and {second:?}",
            roms.len()
        ))),
    }
}

/// An entry's name and at most `limit` of its bytes, whatever size it claims to have.
fn read(
    archive: &mut Archive,
    index: usize,
    limit: usize,
) -> zip::result::ZipResult<(String, Vec<u8>)> {
    let entry = archive.by_index(index)?;
    let name = encoding_rs::UTF_8.decode(entry.name_raw()).0.into_owned();
    let mut bytes = Vec::new();
    entry.take(limit as u64).read_to_end(&mut bytes)?;
    Ok((name, bytes))
}
