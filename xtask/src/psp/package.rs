//! The file formats between the linker's ELF and an EBOOT.PBP.

use std::collections::BTreeSet;
use std::ops::Range;

use anyhow::{Context, ensure};

const IMPORT_BYTES: usize = 20;

/// A value in PARAM.SFO.
enum Value {
    Number(u32),
    /// With the room that the system expects it to have.
    Text(&'static str, usize),
}

/// Sorted by key, as the format demands.
const PARAMETERS: [(&str, Value); 9] = [
    ("BOOTABLE", Value::Number(1)),
    ("CATEGORY", Value::Text("MG", 4)),
    ("DISC_ID", Value::Text("VXCK00001", 16)),
    ("DISC_VERSION", Value::Text("1.00", 8)),
    // Asking for no more keeps every model, and every emulator, at the first PSP's 32 MB.
    ("MEMSIZE", Value::Number(0)),
    ("PARENTAL_LEVEL", Value::Number(1)),
    ("PSP_SYSTEM_VER", Value::Text("1.00", 8)),
    ("REGION", Value::Number(0x8000)),
    ("TITLE", Value::Text("Voxelmon", 128)),
];

/// Fills in how many functions each system library is asked for, which only the linker has decided.
/// A program without the counts loads and does nothing.
pub fn count_imports(elf: &mut [u8]) -> anyhow::Result<()> {
    let mut count = || {
        let (_, imports) = section(elf, ".lib.stub")?;
        let (address, ids) = section(elf, ".rodata.sceNid")?;
        // The libraries' lists of function ids lie end to end.
        let entries = imports.step_by(IMPORT_BYTES);
        let mut lists: Vec<_> = entries
            .map(|entry| Some((word(elf, entry + 12)?, entry)))
            .collect::<Option<_>>()?;
        lists.sort_unstable();
        let mut end = address + ids.len();
        for (start, entry) in lists.into_iter().rev() {
            let functions = u16::try_from(end.checked_sub(start)? / 4).ok()?;
            elf[entry + 10..][..2].copy_from_slice(&functions.to_le_bytes());
            end = start;
        }
        Some(())
    };
    count().context("the PSP program has no sound table of imports")
}

/// Fails if a module has a kind of relocation that a PSP's loader lacks. An emulator would not.
pub fn check_relocations(prx: &[u8]) -> anyhow::Result<()> {
    const PRX_RELOCATIONS: usize = 0x7000_00a0;
    /// None, 16 bits, 32 bits, a jump, and the high and low halves of an address.
    const KNOWN: [u8; 6] = [0, 1, 2, 4, 5, 6];
    let tables = headers(prx).into_iter().flatten();
    let tables = tables.filter(|header| word(prx, header + 4) == Some(PRX_RELOCATIONS));
    let tables = tables.filter_map(|header| {
        prx.get(word(prx, header + 16)?..)?
            .get(..word(prx, header + 20)?)
    });
    let kinds: BTreeSet<_> = tables
        .flat_map(|it| it.as_chunks::<8>().0)
        .map(|it| it[4])
        .collect();
    ensure!(
        !kinds.is_empty() && kinds.iter().all(|kind| KNOWN.contains(kind)),
        "the PSP program has relocations of the types {kinds:?}, and a PSP loads only {KNOWN:?}"
    );
    Ok(())
}

/// An EBOOT.PBP with this icon and this module.
pub fn pbp(icon: &[u8], prx: &[u8]) -> Vec<u8> {
    let sfo = sfo();
    // Between them would be an animation, two backgrounds and a tune; an archive comes last.
    let parts: [&[u8]; 8] = [&sfo, icon, &[], &[], &[], &[], prx, &[]];
    let mut bytes = b"\0PBP\0\0\x01\0".to_vec();
    let mut offset = bytes.len() + 4 * parts.len();
    for part in parts {
        bytes.extend((offset as u32).to_le_bytes());
        offset += part.len();
    }
    bytes.extend(parts.concat());
    bytes
}

fn sfo() -> Vec<u8> {
    const HEADER_BYTES: usize = 20;
    let (mut index, mut keys, mut values) = (Vec::new(), Vec::new(), Vec::new());
    for (key, value) in PARAMETERS {
        let (format, bytes, room) = match value {
            Value::Number(number) => (0x0404_u16, number.to_le_bytes().to_vec(), 4),
            Value::Text(text, room) => (0x0204, [text.as_bytes(), &[0]].concat(), room),
        };
        index.extend([keys.len() as u16, format].map(u16::to_le_bytes).concat());
        index.extend(words([bytes.len(), room, values.len()]));
        keys.extend(key.bytes().chain([0]));
        values.extend(bytes.into_iter().chain([0].into_iter().cycle()).take(room));
    }
    keys.resize(keys.len().next_multiple_of(4), 0);
    let keys_at = HEADER_BYTES + index.len();
    let header = words([0x0101, keys_at, keys_at + keys.len(), PARAMETERS.len()]);
    [b"\0PSF".to_vec(), header, index, keys, values].concat()
}

fn words<const N: usize>(numbers: [usize; N]) -> Vec<u8> {
    numbers.map(|it| (it as u32).to_le_bytes()).concat()
}

/// The address and the bytes of a section of a 32-bit little-endian ELF.
fn section(elf: &[u8], name: &str) -> Option<(usize, Range<usize>)> {
    let names = word(elf, headers(elf)?.nth(word(elf, 50)? & 0xffff)? + 16)?;
    headers(elf)?.find_map(|header| {
        let mut own = elf.get(names + word(elf, header)?..)?.split(|&it| it == 0);
        let (start, len) = (word(elf, header + 16)?, word(elf, header + 20)?);
        (own.next()? == name.as_bytes()).then_some((word(elf, header + 12)?, start..start + len))
    })
}

/// Where each section's header is.
fn headers(elf: &[u8]) -> Option<impl Iterator<Item = usize> + use<>> {
    let half = |at: usize| word(elf, at).map(|both| both & 0xffff);
    let (table, size, count) = (word(elf, 32)?, half(46)?, half(48)?);
    Some((0..count).map(move |at| table + at * size))
}

fn word(bytes: &[u8], at: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_relocation_that_a_psp_lacks_is_refused() {
        let module = |kind| {
            let header = words([0, 0, 0, 0, 0, 0, 0, 0, 52, 0, 0, 40 << 16, 1]);
            let section = words([0, 0x7000_00a0, 0, 0, 92, 16, 0, 0, 0, 0]);
            [header, section, words([0, 2, 4, kind])].concat()
        };
        check_relocations(&module(6)).unwrap();
        let error = check_relocations(&module(7)).unwrap_err().to_string();
        assert!(error.contains("{2, 7}"), "{error}");
        assert!(check_relocations(&[]).is_err());
    }
}
