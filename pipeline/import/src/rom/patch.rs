//! IPS, BPS and UPS patches.

use super::{MAX_BYTES, Rom};
use crate::Subject;
use crate::error::{Error, Result};

const IPS_MAGIC: &[u8] = b"PATCH";
const BPS_MAGIC: &[u8] = b"BPS1";
const UPS_MAGIC: &[u8] = b"UPS1";

pub(super) fn is_patch(file: &[u8]) -> bool {
    [IPS_MAGIC, BPS_MAGIC, UPS_MAGIC]
        .iter()
        .any(|magic| file.starts_with(magic))
}

pub(super) fn apply(rom: &Rom, patch: &[u8]) -> Result<Vec<u8>> {
    if let Some(records) = patch.strip_prefix(IPS_MAGIC) {
        ips(rom.bytes(), Stream(records)).ok_or_else(damaged)
    } else if patch.starts_with(BPS_MAGIC) {
        checksummed(rom, patch, bps)
    } else if patch.starts_with(UPS_MAGIC) {
        checksummed(rom, patch, ups)
    } else {
        Err(Error::new(Subject::Patch, "this is not an IPS, BPS or UPS patch")
            .hint("unpack it if it is an archive, or apply it with another tool and name the result as the ROM"))
    }
}

fn damaged() -> Error {
    Error::new(
        Subject::Patch,
        "the patch is cut short or damaged, or makes a ROM of over 8 MiB",
    )
    .hint("download it again")
}

fn ips(base: &[u8], mut patch: Stream) -> Option<Vec<u8>> {
    /// A run costs eight bytes of patch, so a small file could otherwise ask for terabytes.
    const MAX_WRITTEN: usize = 16 * MAX_BYTES;
    const END: usize = u32::from_be_bytes(*b"\0EOF") as usize;

    let mut rom = base.to_vec();
    let mut written = 0;
    loop {
        let start = patch.big_endian(3)?;
        if start == END {
            // A final size may follow.
            rom.truncate(patch.big_endian(3).unwrap_or(rom.len()));
            return Some(rom);
        }
        let literal = patch.big_endian(2)?;
        let length = if literal == 0 {
            patch.big_endian(2)?
        } else {
            literal
        };
        let end = start + length;
        written += length;
        if end > MAX_BYTES || written > MAX_WRITTEN {
            return None;
        }
        rom.resize(rom.len().max(end), 0);
        match literal {
            0 => rom[start..end].fill(patch.take(1)?[0]),
            _ => rom[start..end].copy_from_slice(patch.take(length)?),
        }
    }
}

/// BPS and UPS both end in the CRC-32 of their source, their result and themselves.
fn checksummed(
    rom: &Rom,
    patch: &[u8],
    apply: fn(&[u8], Stream) -> Option<Vec<u8>>,
) -> Result<Vec<u8>> {
    let (body, footer) = patch[BPS_MAGIC.len()..]
        .split_last_chunk::<12>()
        .ok_or_else(damaged)?;
    let [source_crc, target_crc, patch_crc] =
        [0, 1, 2].map(|index| u32::from_le_bytes(footer.as_chunks().0[index]));
    if crc32fast::hash(&patch[..patch.len() - 4]) != patch_crc {
        return Err(damaged());
    }
    let actual = crc32fast::hash(rom.bytes());
    if actual == target_crc && actual != source_crc {
        return Err(
            Error::new(Subject::Patch, "the ROM already has this patch applied")
                .hint("leave the patch out"),
        );
    }
    if actual != source_crc {
        let name = rom
            .game()
            .map_or("this ROM".into(), |game| format!("this ROM, {game},"));
        let message = format!(
            "the patch is for another ROM: it needs one with CRC-32 {source_crc:08x}, and {name} has {actual:08x}"
        );
        return Err(Error::new(Subject::Patch, message)
            .hint("use the game and release that the patch's notes name"));
    }
    apply(rom.bytes(), Stream(body))
        .filter(|target| crc32fast::hash(target) == target_crc)
        .ok_or_else(damaged)
}

/// Each record skips some bytes, and then has the bits to flip in those that follow, up to a zero.
fn ups(source: &[u8], mut patch: Stream) -> Option<Vec<u8>> {
    let _source_size = patch.number()?;
    let size = patch.number().filter(|&size| size <= MAX_BYTES)?;
    let mut target = source.to_vec();
    target.resize(size, 0);
    let mut at = 0usize;
    while !patch.0.is_empty() {
        at = at.checked_add(patch.number()?)?;
        let length = patch.0.iter().position(|&flips| flips == 0)?;
        // A patch that shortens the ROM goes on past its end, so that it can be undone.
        let bytes = target.get_mut(at..).unwrap_or_default().iter_mut();
        (bytes.zip(patch.take(length + 1)?)).for_each(|(byte, flips)| *byte ^= flips);
        at = at.checked_add(length + 1)?;
    }
    Some(target)
}

fn bps(source: &[u8], mut patch: Stream) -> Option<Vec<u8>> {
    let _source_size = patch.number()?;
    let size = patch.number().filter(|&size| size <= MAX_BYTES)?;
    let notes = patch.number()?;
    patch.take(notes)?;
    let mut target = Vec::with_capacity(size);
    let (mut source_at, mut target_at) = (0, 0);
    while !patch.0.is_empty() {
        let action = patch.number()?;
        let length = (action >> 2) + 1;
        if length > size - target.len() {
            return None;
        }
        match action & 3 {
            0 => target.extend_from_slice(source.get(target.len()..)?.get(..length)?),
            1 => target.extend_from_slice(patch.take(length)?),
            2 => {
                source_at = patch.moved(source_at)?;
                target.extend_from_slice(source.get(source_at..)?.get(..length)?);
                source_at += length;
            }
            _ => {
                target_at = patch.moved(target_at)?;
                // Byte by byte, since a copy may overlap its own output.
                for _ in 0..length {
                    target.push(*target.get(target_at)?);
                    target_at += 1;
                }
            }
        }
    }
    (target.len() == size).then_some(target)
}

struct Stream<'a>(&'a [u8]);

impl<'a> Stream<'a> {
    fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }

    fn big_endian(&mut self, count: usize) -> Option<usize> {
        Some(
            self.take(count)?
                .iter()
                .fold(0, |value, &byte| value << 8 | usize::from(byte)),
        )
    }

    /// The variable-length number of BPS and UPS. Four bytes reach past any cartridge's size.
    fn number(&mut self) -> Option<usize> {
        let mut value = 0;
        for shift in [0, 7, 14, 21] {
            let byte = self.take(1)?[0];
            value += usize::from(byte & 0x7f) << shift;
            if byte & 0x80 != 0 {
                return Some(value);
            }
            value += 0x80 << shift;
        }
        None
    }

    /// A position after a step whose lowest bit is its sign.
    fn moved(&mut self, from: usize) -> Option<usize> {
        let step = self.number()?;
        if step & 1 == 1 {
            from.checked_sub(step >> 1)
        } else {
            from.checked_add(step >> 1)
        }
    }
}
