//! The bytes of a channel program.

use vxcook_spec::audio::NOTE_PERIODS;

/// The cartridge's command bytes.
pub(super) mod op {
    pub const SWEEP: u8 = 0x10;
    pub const RAW_NOTE: u8 = 0x20;
    pub const DRUM: u8 = 0xb0;
    pub const REST: u8 = 0xc0;
    pub const NOTE_TYPE: u8 = 0xd0;
    pub const OCTAVE: u8 = 0xe0;
    pub const VIBRATO: u8 = 0xea;
    pub const SLIDE: u8 = 0xeb;
    pub const DUTY: u8 = 0xec;
    pub const TEMPO: u8 = 0xed;
    pub const LOOP: u8 = 0xfe;
    pub const END: u8 = 0xff;
}

/// A program that can still be put anywhere in a bank.
#[derive(Default)]
pub(super) struct Code {
    bytes: Vec<u8>,
    /// Where each address is stored, and the offset that it points to.
    addresses: Vec<(usize, usize)>,
}

impl Code {
    pub fn len(&self) -> usize {
        self.bytes.len()
    }

    pub fn push(&mut self, bytes: &[u8]) {
        self.bytes.extend(bytes);
    }

    pub fn push_address(&mut self, offset: usize) {
        self.addresses.push((self.len(), offset));
        self.push(&[0, 0]);
    }

    pub fn append(&mut self, other: &Self) {
        let base = self.len();
        self.addresses.extend(
            other
                .addresses
                .iter()
                .map(|(at, to)| (base + at, base + to)),
        );
        self.push(&other.bytes);
    }

    /// The bytes as they must be to start at `address`.
    pub fn placed_at(&self, address: usize) -> Vec<u8> {
        let mut bytes = self.bytes.clone();
        for &(at, to) in &self.addresses {
            bytes[at..at + 2].copy_from_slice(&((address + to) as u16).to_le_bytes());
        }
        bytes
    }
}

/// The frequency register of a note in one of the chip's octaves.
pub(super) fn register(octave: u8, semitone: u8) -> u16 {
    ((-NOTE_PERIODS[usize::from(semitone)] >> octave) & 0x7ff) as u16
}

/// The semitones above C0 of a name such as `F#5`.
pub(super) fn semitones(name: &str) -> Option<i32> {
    let name = name.to_lowercase();
    let mut chars = name.chars();
    let letter = "c.d.ef.g.a.b".find(chars.next().filter(char::is_ascii_alphabetic)?)?;
    let octave = chars.next_back()?.to_digit(10)?;
    let accidental = match chars.as_str() {
        "" => 0,
        "#" | "♯" => 1,
        "b" | "♭" => -1,
        _ => return None,
    };
    Some(octave as i32 * 12 + letter as i32 + accidental)
}
