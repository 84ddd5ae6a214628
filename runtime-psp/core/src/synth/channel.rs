//! Reads a channel program into notes.

use vxcook_spec::audio::NOTE_PERIODS;

use super::bank::Cursor;
use super::clock::{UNITS_PER_FRAME, UNITS_PER_SECOND};
use super::player::Style;
use super::voice::{Bend, Envelope, Timbre};

const REGISTER_MASK: i32 = 0x7ff;
/// The deepest nesting of calls, and of counted loops.
const NESTING: usize = 8;

/// Which of the four sound generators a channel drives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Generator {
    SweptPulse,
    Pulse,
    Wave,
    Noise,
}

/// What the channels of one song have in common.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ensemble {
    pub tempo: u16,
    /// One bit per generator: the high four for the left, the low four for the right.
    pub panning: u8,
}

/// What one command amounts to.
pub(super) enum Step {
    /// A setting or a jump.
    Quiet,
    /// Something that takes this many time units.
    Note(Note, u64),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Note {
    Rest,
    Tone {
        register: u16,
        timbre: Timbre,
        bend: Bend,
    },
    Noise {
        envelope: Envelope,
        setting: u8,
    },
    Drum(u8),
}

#[derive(Clone, Debug)]
pub(super) struct Channel {
    pub generator: Generator,
    cursor: Cursor,
    style: Style,
    /// Channels 5 to 8 keep their own time and start out reading raw registers.
    is_effect: bool,
    reads_notes: bool,
    speed: u8,
    octave: i32,
    sharpened: bool,
    envelope: Envelope,
    /// The duties of four successive frames, two bits each from the top.
    duties: u8,
    wave: u8,
    wave_level: u8,
    vibrato: Bend,
    sweep: Option<Bend>,
    /// The next note's slide: the frames it leaves out, and the register it ends on.
    slide: Option<(u8, u16)>,
    returns: [u16; NESTING],
    depth: usize,
    /// The address after each counted loop under way, and its passes left. Zero passes is free.
    loops: [(u16, u8); NESTING],
}

impl Channel {
    /// `number` counts from 0, as a header stores it.
    pub fn new(number: u8, cursor: Cursor, style: Style) -> Self {
        use Generator::{Noise, Pulse, SweptPulse, Wave};
        Self {
            generator: [SweptPulse, Pulse, Wave, Noise][usize::from(number & 3)],
            cursor,
            style,
            is_effect: number >= 4,
            reads_notes: number < 4,
            speed: 12,
            octave: 4,
            sharpened: false,
            envelope: Envelope::new((12, 0)),
            duties: 0b1010_1010,
            wave: 0,
            wave_level: 1,
            vibrato: Bend::None,
            sweep: None,
            slide: None,
            returns: [0; NESTING],
            depth: 0,
            loops: [(0, 0); NESTING],
        }
    }

    /// Carries out one command. `None` is the end of the program, however it came about.
    pub fn step(&mut self, programs: &[u8], ensemble: &mut Ensemble) -> Option<Step> {
        let command = self.cursor.byte(programs)?;
        let units = self.units((command & 15) + 1, ensemble);
        let note = match command {
            ..0xc0 if self.reads_notes || !self.is_effect => {
                self.named_note(programs, command >> 4, units)?
            }
            0x20..0x30 => self.raw_note(programs, units)?,
            0xc0..0xd0 => Note::Rest,
            0xfd.. => return self.jump(programs, command).map(|()| Step::Quiet),
            _ => return self.set(programs, command, ensemble).map(|()| Step::Quiet),
        };
        Some(Step::Note(note, units))
    }

    fn units(&self, length: u8, ensemble: &Ensemble) -> u64 {
        let tempo = match (self.is_effect, self.generator) {
            (false, _) => u64::from(ensemble.tempo),
            (true, Generator::Noise) => UNITS_PER_FRAME,
            (true, _) => u64::from(self.style.tempo),
        };
        let speed = if self.is_effect && !self.reads_notes {
            1
        } else {
            self.speed
        };
        u64::from(length * speed) * tempo
    }

    fn named_note(&mut self, programs: &[u8], name: u8, units: u64) -> Option<Note> {
        const NUMBER_FOLLOWS: u8 = 11;
        Some(match (self.generator, name) {
            (Generator::Noise, NUMBER_FOLLOWS) => Note::Drum(self.cursor.byte(programs)?),
            (Generator::Noise, _) => Note::Drum(name),
            _ => self.tone(self.register(name, self.octave), self.envelope, units),
        })
    }

    fn raw_note(&mut self, programs: &[u8], units: u64) -> Option<Note> {
        let envelope = Envelope::new(self.cursor.nibbles(programs)?);
        if self.generator == Generator::Noise {
            let setting = self
                .cursor
                .byte(programs)?
                .wrapping_add(self.style.noise_detune);
            return Some(Note::Noise { envelope, setting });
        }
        let register = self.cursor.word(programs)?;
        Some(self.tone(self.detuned(register.into()), envelope, units))
    }

    fn tone(&mut self, register: u16, envelope: Envelope, units: u64) -> Note {
        let slide = self.slide.take().map(|(spared, target)| {
            let frames = units as f64 / UNITS_PER_SECOND as f64 * 60.0 - f64::from(spared);
            Bend::Slide {
                target,
                frames: frames.max(1.0),
            }
        });
        let timbre = match self.generator {
            Generator::Wave => Timbre::Wave {
                number: self.wave,
                level: self.wave_level,
            },
            _ => Timbre::Pulse {
                envelope,
                duties: self.duties,
            },
        };
        let bend = self.sweep.or(slide).unwrap_or(self.vibrato);
        Note::Tone {
            register,
            timbre,
            bend,
        }
    }

    fn register(&self, name: u8, octave: i32) -> u16 {
        let period = NOTE_PERIODS[usize::from(name).min(NOTE_PERIODS.len() - 1)];
        self.detuned((-period >> (octave - 1).max(0)) + i32::from(self.sharpened))
    }

    fn detuned(&self, register: i32) -> u16 {
        (register.wrapping_add(self.style.detune) & REGISTER_MASK) as u16
    }

    fn set(&mut self, programs: &[u8], command: u8, ensemble: &mut Ensemble) -> Option<()> {
        match command {
            0x10 => {
                let sweep = Bend::sweep(self.cursor.nibbles(programs)?);
                self.sweep = (self.generator == Generator::SweptPulse).then_some(sweep);
            }
            0xd0..0xe0 => {
                self.speed = command & 15;
                match self.generator {
                    Generator::Noise => {}
                    Generator::Wave => {
                        (self.wave_level, self.wave) = self.cursor.nibbles(programs)?
                    }
                    _ => self.envelope = Envelope::new(self.cursor.nibbles(programs)?),
                }
            }
            0xe0..0xe8 => self.octave = 8 - i32::from(command & 7),
            0xe8 => self.sharpened = !self.sharpened,
            0xe9 => {}
            0xea => {
                let delay = self.cursor.byte(programs)?;
                self.vibrato = match self.cursor.nibbles(programs)? {
                    (0, _) => Bend::None,
                    (depth, pace) => Bend::Vibrato { delay, depth, pace },
                };
            }
            0xeb => {
                let spared = self.cursor.byte(programs)?;
                let (octave, name) = self.cursor.nibbles(programs)?;
                self.slide = Some((spared, self.register(name, 8 - i32::from(octave))));
            }
            0xec => self.duties = (self.cursor.byte(programs)? & 3) * 0b0101_0101,
            0xed => ensemble.tempo = self.cursor.word(programs)?.swap_bytes(),
            0xee => ensemble.panning = self.cursor.byte(programs)?,
            // A nested sound and the master volume: both take a byte and are not played.
            0xef | 0xf0 => _ = self.cursor.byte(programs)?,
            0xf8 => self.reads_notes = !self.reads_notes,
            0xfc => self.duties = self.cursor.byte(programs)?,
            _ => return None,
        }
        Some(())
    }

    fn jump(&mut self, programs: &[u8], command: u8) -> Option<()> {
        match command {
            0xfd => {
                let target = self.cursor.word(programs)?;
                *self.returns.get_mut(self.depth)? = self.cursor.address;
                self.depth += 1;
                self.cursor.address = target;
            }
            0xfe => {
                let passes = self.cursor.byte(programs)?;
                let target = self.cursor.word(programs)?;
                if self.goes_round_again(passes)? {
                    self.cursor.address = target;
                }
            }
            _ => {
                self.depth = self.depth.checked_sub(1)?;
                self.cursor.address = self.returns[self.depth];
            }
        }
        Some(())
    }

    /// Counts one pass of the loop that ends at the cursor. Zero passes means endless.
    fn goes_round_again(&mut self, passes: u8) -> Option<bool> {
        if passes == 0 {
            return self.style.loops.then_some(true);
        }
        let end = self.cursor.address;
        let running = self
            .loops
            .iter()
            .position(|&(at, left)| at == end && left > 0);
        let left = running.map_or(passes, |slot| self.loops[slot].1) - 1;
        let slot = running.or_else(|| self.loops.iter().position(|&(_, left)| left == 0))?;
        self.loops[slot] = (end, left);
        Some(left > 0)
    }
}
