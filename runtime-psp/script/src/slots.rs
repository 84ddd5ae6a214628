//! Saves for a file system that cannot replace a file in one step, such as a memory stick's.
//!
//! Two files take turns. Each holds a checksum, a serial number and the text, and a save overwrites
//! the one that a load would not pick. However that write ends, the other file is still whole.

use alloc::string::String;
use alloc::vec::Vec;

use vxcook_core::checksum;

/// The bytes of a slot before its text.
pub const HEADING_BYTES: usize = 8;

/// The text of the newest slot that is whole. A missing file counts as an empty one.
pub fn load(slots: &[Vec<u8>; 2]) -> Option<String> {
    newest(slots).map(|(_, _, text)| text.into())
}

/// Which slot to overwrite, and with what.
pub fn save(slots: &[Vec<u8>; 2], text: &str) -> (usize, Vec<u8>) {
    let (serial, slot) = newest(slots).map_or((0, 0), |it| (it.0.wrapping_add(1), 1 - it.1));
    let body = [&serial.to_le_bytes(), text.as_bytes()].concat();
    (slot, [&checksum(&body).to_le_bytes(), &body[..]].concat())
}

/// Its serial number, place and text.
fn newest(slots: &[Vec<u8>; 2]) -> Option<(u32, usize, &str)> {
    let whole = slots.iter().enumerate().filter_map(|(slot, bytes)| {
        let (sum, body) = bytes.split_first_chunk()?;
        let (serial, text) = body.split_first_chunk()?;
        let text = str::from_utf8(text).ok()?;
        (u32::from_le_bytes(*sum) == checksum(body)).then_some((
            u32::from_le_bytes(*serial),
            slot,
            text,
        ))
    });
    // Serial numbers wrap, and the two slots' differ by one.
    whole.reduce(|first, second| match second.0 == first.0.wrapping_add(1) {
        true => second,
        false => first,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_that_ends_at_any_byte_leaves_the_old_save_or_the_new() {
        let mut slots = [Vec::new(), Vec::new()];
        let mut old = None;
        for text in ["first", "", "the third, and longer", "é"] {
            let (slot, bytes) = save(&slots, text);
            for len in 0..bytes.len() {
                slots[slot] = bytes[..len].to_vec();
                assert_eq!(load(&slots).as_deref(), old, "{text} cut at {len}");
                assert_eq!(save(&slots, text).0, slot);
            }
            slots[slot] = bytes;
            old = Some(text);
            assert_eq!(load(&slots).as_deref(), old);
        }
    }
}
