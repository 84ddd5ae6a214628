//! Numbers in groups of seven bits, lowest first.

use alloc::vec::Vec;

/// Appends a number.
#[inline]
pub fn put(out: &mut Vec<u8>, mut number: u32) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

/// Appends a list: its length, then its numbers.
pub fn put_all(out: &mut Vec<u8>, numbers: &[u32]) {
    put(out, numbers.len() as u32);
    numbers.iter().for_each(|&number| put(out, number));
}

/// Appends a difference. The sign goes in the lowest bit, so that small ones of either sign are short.
#[inline]
pub(super) fn put_signed(out: &mut Vec<u8>, number: i16) {
    put(out, u32::from((number << 1 ^ number >> 15) as u16));
}

/// Takes numbers off the front of some bytes. `None` means that they are not what was expected.
pub(super) struct Cursor<'a>(pub &'a [u8]);

impl<'a> Cursor<'a> {
    #[inline]
    pub fn byte(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    #[inline]
    pub fn number(&mut self) -> Option<u32> {
        let mut number = 0;
        for shift in [0, 7, 14, 21] {
            let byte = u32::from(self.byte()?);
            number |= (byte & 0x7f) << shift;
            if byte < 0x80 {
                return Some(number);
            }
        }
        let last = self.byte().filter(|&byte| byte < 0x10)?;
        Some(number | u32::from(last) << 28)
    }

    #[inline]
    pub fn short(&mut self) -> Option<u16> {
        self.number()?.try_into().ok()
    }

    #[inline]
    pub fn signed(&mut self) -> Option<i16> {
        let bits = self.short()?;
        Some((bits >> 1) as i16 ^ -((bits & 1) as i16))
    }

    pub fn bytes(&mut self, len: usize) -> Option<&'a [u8]> {
        self.0.split_off(..len)
    }

    /// A length, then that many items. Each takes at least a byte, which bounds the memory.
    pub fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let count = Some(self.number()? as usize).filter(|&count| count <= self.0.len())?;
        let mut items = Vec::new();
        items.try_reserve_exact(count).ok()?;
        for _ in 0..count {
            items.push(item(self)?);
        }
        Some(items)
    }
}
