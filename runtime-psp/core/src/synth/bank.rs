//! Reading the sound banks through the Game Boy's addresses.

use vxcook_spec::audio::{BANK_SIZE, DRUMS};

/// A wave table has six entries; later numbers share the last.
const LAST_WAVE: u8 = 5;
const WAVE_BYTES: u16 = 16;

/// A place in a bank. Reads beyond the bank give `None`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Cursor {
    bank: u8,
    pub address: u16,
}

impl Cursor {
    pub fn new(bank: i32, address: i32) -> Option<Self> {
        Some(Self {
            bank: bank.try_into().ok()?,
            address: address.try_into().ok()?,
        })
    }

    /// Another address in the same bank.
    pub fn at(self, address: u16) -> Self {
        Self { address, ..self }
    }

    pub fn byte(&mut self, programs: &[u8]) -> Option<u8> {
        let offset = usize::from(self.address).wrapping_sub(BANK_SIZE);
        if offset >= BANK_SIZE {
            return None;
        }
        self.address += 1;
        programs
            .get(usize::from(self.bank) * BANK_SIZE + offset)
            .copied()
    }

    pub fn word(&mut self, programs: &[u8]) -> Option<u16> {
        Some(u16::from_le_bytes([
            self.byte(programs)?,
            self.byte(programs)?,
        ]))
    }

    /// The high and low halves of a byte.
    pub fn nibbles(&mut self, programs: &[u8]) -> Option<(u8, u8)> {
        self.byte(programs).map(|byte| (byte >> 4, byte & 15))
    }
}

/// Where one sound engine keeps its waves and drums.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Instruments {
    pub waves: Option<Cursor>,
    pub drums: [Option<Cursor>; DRUMS],
}

impl Instruments {
    /// The 32 steps of a wave, from -8 to 7.
    pub fn wave(&self, programs: &[u8], number: u8) -> Option<[i16; 32]> {
        let table = self.waves?;
        let offset = u16::from(number.min(LAST_WAVE)) * WAVE_BYTES;
        let mut cursor = table.at(table.address.checked_add(offset)?);
        let mut steps = [0; 32];
        for pair in steps.as_chunks_mut::<2>().0 {
            let (first, second) = cursor.nibbles(programs)?;
            *pair = [i16::from(first) - 8, i16::from(second) - 8];
        }
        Some(steps)
    }

    /// The start of a drum's noise bursts.
    pub fn drum(&self, programs: &[u8], number: u8) -> Option<Cursor> {
        let mut header = (*self.drums.get(usize::from(number))?)?;
        header.byte(programs)?;
        let address = header.word(programs)?;
        Some(header.at(address))
    }
}
