//! The game's name in the PSP's menu, which is a value in the EBOOT's PARAM.SFO.

const ENTRY_BYTES: usize = 16;
const HEADER_BYTES: usize = 20;

/// Writes as much of `title` as there is room for. An EBOOT without a title is left as it is.
pub fn set(eboot: &mut [u8], title: &str) -> Option<()> {
    let word = |at: usize| Some(u32::from_le_bytes(*eboot.get(at..)?.first_chunk()?) as usize);
    let sfo = word(8)?;
    let (keys, values) = (sfo + word(sfo + 8)?, sfo + word(sfo + 12)?);
    let entries = (sfo + HEADER_BYTES..keys.min(eboot.len())).step_by(ENTRY_BYTES);
    let key_of = |entry| eboot.get(keys + (word(entry)? & 0xffff)..);
    let entry = (entries.into_iter())
        .find(|&entry| key_of(entry).is_some_and(|key| key.starts_with(b"TITLE\0")))?;
    let (room, at) = (word(entry + 8)?, values + word(entry + 12)?);

    let title = title.replace(char::is_control, " ");
    let len = title.floor_char_boundary(room.checked_sub(1)?);
    let value = eboot.get_mut(at..at + room)?;
    value.fill(0);
    value[..len].copy_from_slice(&title.as_bytes()[..len]);
    let with_zero = (len as u32 + 1).to_le_bytes();
    eboot[entry + 4..][..4].copy_from_slice(&with_zero);
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn eboot(title: &[u8; 8], len: u32) -> Vec<u8> {
        let numbers = [0, 0, 12, 0, 0, 36, 44, 1, 0x0204_0000, len, 8, 0];
        let numbers = numbers.map(u32::to_le_bytes).concat();
        [&numbers[..], b"TITLE\0\0\0", title, b"rest"].concat()
    }

    #[test]
    fn a_title_is_cut_between_characters() {
        for (title, expected) in [
            ("A\nB", eboot(b"A B\0\0\0\0\0", 4)),
            ("Tower élan", eboot(b"Tower \0\0", 7)),
        ] {
            let mut bytes = eboot(b"Voxels\0\0", 7);
            set(&mut bytes, title).unwrap();
            assert_eq!(bytes, expected);
        }
    }

    #[test]
    fn a_cut_eboot_is_left_alone() {
        let whole = eboot(b"Voxels\0\0", 7);
        for len in 0..whole.len() - 4 {
            let mut bytes = whole[..len].to_vec();
            assert_eq!(set(&mut bytes, "Town"), None);
            assert_eq!(bytes, whole[..len]);
        }
    }
}
