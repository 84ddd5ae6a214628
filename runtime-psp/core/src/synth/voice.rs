//! Turns one note into levels.

use super::bank::{Cursor, Instruments};
use super::channel::Note;
use super::clock::{FOREVER, Metronome, UNITS_PER_FRAME, beat_start, frame_start};
use super::mixer::CHANNEL_FULL;
use super::oscillator::{Noise, Phase};

/// The eighths of its cycle during which a pulse is high, first eighth in the top bit.
const DUTY_SHAPES: [u8; 4] = [0b0000_0001, 0b1000_0001, 0b1000_0111, 0b0111_1110];
/// One step of a wave at its four levels: mute, full, half and quarter.
const WAVE_GAINS: [i16; 4] = [0, CHANNEL_FULL / 8, CHANNEL_FULL / 16, CHANNEL_FULL / 32];
const LOUDEST: u8 = 15;
const HIGHEST_REGISTER: u16 = 0x7ff;
const ENVELOPE_HERTZ: u32 = 64;
const SWEEP_HERTZ: u32 = 128;

/// A note as it sounds.
#[derive(Clone, Debug)]
pub(super) enum Voice {
    Silent,
    Tone(Tone),
    Noise(Burst),
    Drum(Drum),
}

impl Voice {
    pub fn new(note: Note, programs: &[u8], instruments: &Instruments, rate: u32) -> Self {
        let voice = match note {
            Note::Rest => None,
            Note::Tone {
                register,
                timbre,
                bend,
            } => Tone::new(register, timbre, bend, programs, instruments).map(Self::Tone),
            Note::Noise { envelope, setting } => {
                Some(Self::Noise(Burst::new(envelope, setting, rate)))
            }
            Note::Drum(number) => instruments
                .drum(programs, number)
                .and_then(|cursor| Drum::strike(cursor, Metronome::new(rate), 0, programs, rate))
                .map(Self::Drum),
        };
        voice.unwrap_or(Self::Silent)
    }

    /// Makes the changes that are due `now` samples into the note, and returns when the next is.
    pub fn update(&mut self, now: u32, programs: &[u8], rate: u32) -> u32 {
        let next = match self {
            Self::Silent => None,
            Self::Tone(tone) => tone.update(now, rate),
            Self::Noise(burst) => Some(burst.envelope.update(now, rate)),
            Self::Drum(drum) => drum.update(now, programs, rate),
        };
        next.unwrap_or_else(|| {
            *self = Self::Silent;
            FOREVER
        })
    }

    /// Writes the next levels, and says whether there were any.
    pub fn play(&mut self, out: &mut [i16]) -> bool {
        match self {
            Self::Silent => return false,
            Self::Tone(tone) => tone.phase.play(&tone.cycle, out),
            Self::Noise(burst) | Self::Drum(Drum { burst, .. }) => {
                burst.noise.play(burst.envelope.amplitude(), out);
            }
        }
        true
    }
}

/// A volume that steps towards silence or towards full.
#[derive(Clone, Copy, Debug)]
pub(super) struct Envelope {
    volume: u8,
    rises: bool,
    /// 64ths of a second per step; zero holds the volume.
    pace: u8,
    steps_taken: u8,
}

impl Envelope {
    pub fn new((volume, fade): (u8, u8)) -> Self {
        Self {
            volume,
            rises: fade & 8 != 0,
            pace: fade & 7,
            steps_taken: 0,
        }
    }

    fn amplitude(&self) -> i16 {
        i16::from(self.volume) * (CHANNEL_FULL / LOUDEST as i16)
    }

    fn update(&mut self, now: u32, rate: u32) -> u32 {
        let goal = if self.rises { LOUDEST } else { 0 };
        while self.pace != 0 && self.volume != goal {
            let beats = u32::from(self.steps_taken + 1) * u32::from(self.pace);
            let due = beat_start(beats, ENVELOPE_HERTZ, rate);
            if now < due {
                return due;
            }
            self.steps_taken += 1;
            self.volume = if self.rises {
                self.volume + 1
            } else {
                self.volume - 1
            };
        }
        FOREVER
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Timbre {
    Pulse { envelope: Envelope, duties: u8 },
    Wave { number: u8, level: u8 },
}

/// How a note's pitch moves. Only one of these applies at a time.
#[derive(Clone, Copy, Debug)]
pub(super) enum Bend {
    None,
    Vibrato { delay: u8, depth: u8, pace: u8 },
    Slide { target: u16, frames: f64 },
    Sweep { pace: u8, falls: bool, shift: u8 },
}

impl Bend {
    pub fn sweep((pace, amount): (u8, u8)) -> Self {
        match amount & 7 {
            0 => Self::None,
            shift => Self::Sweep {
                pace: pace & 7,
                falls: amount & 8 != 0,
                shift,
            },
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Tone {
    register: u16,
    timbre: Timbre,
    bend: Bend,
    phase: Phase,
    cycle: [i16; 32],
    /// The register that `phase` is tuned to, which is fractional during a slide.
    tuned_to: Option<u64>,
    frames_begun: u32,
    next_frame: u32,
    sweeps_done: u32,
}

impl Tone {
    fn new(
        register: u16,
        timbre: Timbre,
        bend: Bend,
        programs: &[u8],
        instruments: &Instruments,
    ) -> Option<Self> {
        let cycle = match timbre {
            Timbre::Pulse { .. } => [0; 32],
            Timbre::Wave { number, level } => {
                let gain = WAVE_GAINS[usize::from(level & 3)];
                instruments.wave(programs, number)?.map(|step| step * gain)
            }
        };
        Some(Self {
            register,
            timbre,
            bend,
            phase: Phase::default(),
            cycle,
            tuned_to: None,
            frames_begun: 0,
            next_frame: 0,
            sweeps_done: 0,
        })
    }

    /// `None` once a sweep has left the register's range, which silences the note.
    fn update(&mut self, now: u32, rate: u32) -> Option<u32> {
        while now >= self.next_frame {
            self.frames_begun += 1;
            self.next_frame = frame_start(self.frames_begun, rate);
        }
        let frame = self.frames_begun - 1;
        let mut next = self.next_frame.min(self.sweep(now, rate)?);

        if let Timbre::Pulse { envelope, duties } = &mut self.timbre {
            next = next.min(envelope.update(now, rate));
            let shape = DUTY_SHAPES[usize::from(*duties >> (6 - frame % 4 * 2) & 3)];
            let high = envelope.amplitude();
            for (eighth, steps) in self.cycle.as_chunks_mut::<4>().0.iter_mut().enumerate() {
                *steps = [if shape << eighth & 0x80 == 0 {
                    -high
                } else {
                    high
                }; 4];
            }
        }

        let register = self.bent_register(frame);
        if self.tuned_to.replace(register.to_bits()) != Some(register.to_bits()) {
            let clock = match self.timbre {
                Timbre::Pulse { .. } => 131_072.0,
                Timbre::Wave { .. } => 65_536.0,
            };
            self.phase
                .tune(clock / (2048.0 - register) / f64::from(rate));
        }
        Some(next)
    }

    /// Moves the register by the sweeps that are due, and returns when the next one is.
    fn sweep(&mut self, now: u32, rate: u32) -> Option<u32> {
        let Bend::Sweep { pace, falls, shift } = self.bend else {
            return Some(FOREVER);
        };
        loop {
            let change = self.register >> shift;
            let swept = if falls {
                self.register - change
            } else {
                self.register + change
            };
            // The hardware looks one sweep ahead.
            if swept > HIGHEST_REGISTER {
                return None;
            }
            if pace == 0 {
                return Some(FOREVER);
            }
            let due = beat_start((self.sweeps_done + 1) * u32::from(pace), SWEEP_HERTZ, rate);
            if now < due {
                return Some(due);
            }
            self.sweeps_done += 1;
            self.register = swept;
        }
    }

    fn bent_register(&self, frame: u32) -> f64 {
        match self.bend {
            Bend::None | Bend::Sweep { .. } => self.register.into(),
            Bend::Slide { target, frames } => {
                let (from, to) = (f64::from(self.register), f64::from(target));
                from + (to - from) * (f64::from(frame) / frames).min(1.0)
            }
            Bend::Vibrato { delay, depth, pace } => {
                let swings = (frame + 1).saturating_sub(delay.into()) / (u32::from(pace) + 1);
                // Only the register's low byte swings.
                let [high, low] = self.register.to_be_bytes();
                let low = match swings {
                    0 => low,
                    _ if swings % 2 == 1 => low.saturating_add(depth.div_ceil(2)),
                    _ => low.saturating_sub(depth / 2),
                };
                u16::from_be_bytes([high, low]).into()
            }
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Burst {
    envelope: Envelope,
    noise: Noise,
}

impl Burst {
    fn new(envelope: Envelope, setting: u8, rate: u32) -> Self {
        Self {
            envelope,
            noise: Noise::new(setting, rate),
        }
    }
}

/// A series of noise bursts, read from the bank as it plays.
#[derive(Clone, Debug)]
pub(super) struct Drum {
    burst: Burst,
    start: u32,
    end: u32,
    rest: Cursor,
    metronome: Metronome,
}

impl Drum {
    /// Reads the burst that begins `start` samples into the note.
    fn strike(
        mut cursor: Cursor,
        mut metronome: Metronome,
        start: u32,
        programs: &[u8],
        rate: u32,
    ) -> Option<Self> {
        let (2, length) = cursor.nibbles(programs)? else {
            return None;
        };
        let envelope = Envelope::new(cursor.nibbles(programs)?);
        let burst = Burst::new(envelope, cursor.byte(programs)?, rate);
        let end = start + metronome.advance(u64::from(length + 1) * UNITS_PER_FRAME);
        Some(Self {
            burst,
            start,
            end,
            rest: cursor,
            metronome,
        })
    }

    fn update(&mut self, now: u32, programs: &[u8], rate: u32) -> Option<u32> {
        if now >= self.end {
            *self = Self::strike(self.rest, self.metronome, self.end, programs, rate)?;
        }
        let next_step = self.burst.envelope.update(now - self.start, rate);
        Some(next_step.saturating_add(self.start).min(self.end))
    }
}
