//! Reading a ROM as the console sees it: one bank at a time.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

pub(crate) const BANK_BYTES: usize = 0x4000;

/// Where the switchable bank appears. Bank 0 is always visible below it.
pub(crate) const WINDOW: u16 = 0x4000;

/// A bank and an address in the console's memory. Manifests write it as a pair or as an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
pub(crate) struct Location {
    pub bank: u8,
    pub address: u16,
}

impl Location {
    /// The place of a byte of the ROM's file.
    pub fn of_offset(offset: usize) -> Self {
        let window = if offset < BANK_BYTES { 0 } else { WINDOW };
        Self {
            bank: (offset / BANK_BYTES) as u8,
            address: window + (offset % BANK_BYTES) as u16,
        }
    }

    /// Where this is in the ROM's file.
    pub fn offset(self) -> usize {
        usize::from(self.canonical().bank) * BANK_BYTES + usize::from(self.address % WINDOW)
    }

    /// With bank 0 for an address that is the same whichever bank is switched in.
    pub fn canonical(self) -> Self {
        match self.address {
            WINDOW..0x8000 => self,
            _ => Self { bank: 0, ..self },
        }
    }

    pub fn plus(self, bytes: u16) -> Self {
        let address = self.address.wrapping_add(bytes);
        Self { address, ..self }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:02X}:{:04X}", self.bank, self.address)
    }
}

/// A read position that cannot leave its bank.
#[derive(Clone, Copy)]
pub(crate) struct Cursor<'a> {
    rom: &'a [u8],
    at: Location,
    /// From `at` to the end of the bank.
    rest: &'a [u8],
}

impl<'a> Cursor<'a> {
    pub fn new(rom: &'a [u8], at: Location) -> Result<Self> {
        let bank = match at.address {
            ..WINDOW => Some(0),
            WINDOW..0x8000 if at.bank > 0 => Some(usize::from(at.bank)),
            _ => None,
        };
        let rest = bank
            .and_then(|bank| rom.chunks_exact(BANK_BYTES).nth(bank))
            .map(|bank| &bank[usize::from(at.address % WINDOW)..])
            .ok_or_else(|| Error::manifest(format!("{at} is outside the ROM")))?;
        Ok(Self { rom, at, rest })
    }

    pub fn location(&self) -> Location {
        self.at
    }

    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    /// Another address, with the same bank switched in.
    pub fn jump(&self, address: u16) -> Result<Self> {
        Self::new(self.rom, Location { address, ..self.at })
    }

    /// An address in another bank.
    pub fn switch(&self, bank: u8, address: u16) -> Result<Self> {
        Self::new(self.rom, Location { bank, address })
    }

    pub fn skip(mut self, count: usize) -> Result<Self> {
        self.take(count)?;
        Ok(self)
    }

    pub fn take(&mut self, count: usize) -> Result<&'a [u8]> {
        let Some((taken, rest)) = self.rest.split_at_checked(count) else {
            return Err(self.overrun());
        };
        self.rest = rest;
        self.at.address += count as u16;
        Ok(taken)
    }

    #[cold]
    fn overrun(&self) -> Error {
        Error::manifest(format!(
            "the data at {} runs past the end of its bank",
            self.at
        ))
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        Ok(self.rows(1)?[0])
    }

    pub fn rows<const N: usize>(&mut self, count: usize) -> Result<&'a [[u8; N]]> {
        Ok(self.take(count * N)?.as_chunks().0)
    }

    /// Rows after a byte that counts them.
    pub fn counted<const N: usize>(&mut self) -> Result<&'a [[u8; N]]> {
        let count = self.byte()?;
        self.rows(count.into())
    }

    pub fn byte(&mut self) -> Result<u8> {
        Ok(self.take(1)?[0])
    }

    pub fn word(&mut self) -> Result<u16> {
        self.array().map(u16::from_le_bytes)
    }

    /// Reads a pointer and follows it.
    pub fn pointer(&mut self) -> Result<Self> {
        let address = self.word()?;
        self.jump(address)
    }

    /// Reads an address and its bank, and follows them.
    pub fn far_pointer(&mut self) -> Result<Self> {
        let (address, bank) = (self.word()?, self.byte()?);
        self.switch(bank, address)
    }

    /// Follows one entry of a table of pointers.
    pub fn entry(self, index: usize) -> Result<Self> {
        self.skip(index * 2)?.pointer()
    }

    /// Reads up to a row that starts with `end`, and that byte too. No list has over 255 rows.
    pub fn rows_until<const N: usize>(&mut self, end: u8) -> Result<&'a [[u8; N]]> {
        let Some(count) = self
            .rest
            .iter()
            .step_by(N)
            .take(256)
            .position(|&first| first == end)
        else {
            return Err(Error::manifest(format!(
                "the list at {} has no end",
                self.at
            )));
        };
        let rows = self.rows(count)?;
        self.byte()?;
        Ok(rows)
    }

    pub fn until(&mut self, end: u8) -> Result<&'a [u8]> {
        Ok(self.rows_until::<1>(end)?.as_flattened())
    }
}

/// The first place with these bytes, where `None` is any byte. Fewer than three tell nothing.
pub(crate) fn find(rom: &[u8], pattern: &[Option<u8>]) -> Option<Location> {
    let known = || {
        (0..)
            .zip(pattern)
            .filter_map(|(at, byte)| Some((at, (*byte)?)))
    };
    let (lead, byte): (usize, u8) = known().nth(2)?;
    let mut starts = memchr::memchr_iter(byte, rom).filter_map(|at| at.checked_sub(lead));
    let start =
        starts.find(|start| known().all(|(at, byte)| rom.get(start + at) == Some(&byte)))?;
    Some(Location::of_offset(start))
}

/// Binary-coded decimal, most significant digits first.
pub(crate) fn decimal(bytes: [u8; 3]) -> u32 {
    bytes.iter().fold(0, |value, &pair| {
        value * 100 + u32::from(pair >> 4) * 10 + u32::from(pair & 15)
    })
}

/// Bit `index` of a flag array. Bits past its end are clear.
pub(crate) fn flag(flags: &[u8], index: usize) -> bool {
    flags
        .get(index / 8)
        .is_some_and(|byte| byte >> (index % 8) & 1 == 1)
}
