//! One song, effect or cry as it plays.

use vxcook_spec::audio::SFX_TEMPO;

use super::PITCH_NOISE;
use super::bank::{Cursor, Instruments};
use super::channel::{Channel, Ensemble, Step};
use super::clock::{Metronome, UNITS_PER_FRAME};
use super::mixer::{Bus, CHANNELS};
use super::voice::Voice;

/// A channel earns commands as it sounds and may save up a few. One that runs out is spinning
/// without playing, and is ended. This bounds the work per sample whatever the program.
const COMMANDS_PER_SAMPLE: u32 = 4;
const COMMANDS_SAVED: u32 = 4096;

/// How an op asked for a program to be played.
#[derive(Clone, Copy, Debug)]
pub(super) struct Style {
    pub loops: bool,
    pub detune: i32,
    pub noise_detune: u8,
    /// Time units per frame of an effect.
    pub tempo: u32,
    stereo: bool,
}

impl Style {
    pub fn song(loops: bool) -> Self {
        Self {
            loops,
            stereo: true,
            ..Self::effect(0, SFX_TEMPO)
        }
    }

    pub fn effect(pitch: i32, tempo: i32) -> Self {
        Self {
            loops: false,
            detune: pitch,
            noise_detune: u8::try_from(pitch.wrapping_sub(PITCH_NOISE)).unwrap_or(0),
            tempo: SFX_TEMPO.unsigned_abs() + tempo.max(0).unsigned_abs(),
            stereo: false,
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Player {
    tracks: [Option<Track>; CHANNELS],
    ensemble: Ensemble,
    engine: usize,
    stereo: bool,
    rate: u32,
}

/// A channel and the note it is on.
#[derive(Clone, Debug)]
struct Track {
    channel: Channel,
    metronome: Metronome,
    allowance: u32,
    voice: Voice,
    /// The song's panning when the note began.
    panning: u8,
    /// In samples from the note's start: where it is, when it next changes and when it ends.
    now: u32,
    next_change: u32,
    end: u32,
}

impl Player {
    /// A header has three bytes per channel: its number and its program's address. The first
    /// number's top two bits count the channels after it.
    pub fn new(
        programs: &[u8],
        mut header: Cursor,
        engine: usize,
        style: Style,
        rate: u32,
    ) -> Option<Self> {
        let count = usize::from(header.clone().byte(programs)? >> 6) + 1;
        let mut tracks = [const { None }; CHANNELS];
        for track in &mut tracks[..count] {
            let (_, number) = header.nibbles(programs)?;
            let address = header.word(programs)?;
            *track = Some(Track {
                channel: Channel::new(number, header.at(address), style),
                metronome: Metronome::new(rate),
                allowance: COMMANDS_SAVED,
                voice: Voice::Silent,
                panning: 0,
                now: 0,
                next_change: 0,
                end: 0,
            });
        }
        let ensemble = Ensemble {
            tempo: UNITS_PER_FRAME as u16,
            panning: 0xff,
        };
        Some(Self {
            tracks,
            ensemble,
            engine,
            stereo: style.stereo,
            rate,
        })
    }

    pub fn is_over(&self) -> bool {
        self.tracks.iter().all(Option::is_none)
    }

    /// Brings every channel up to date and returns how many frames can be played unchanged.
    /// Finding that the last channel has ended takes one silent frame.
    pub fn prepare(&mut self, programs: &[u8], engines: &[Instruments]) -> usize {
        let instruments = &engines[self.engine];
        let runs = self.tracks.iter_mut().filter_map(|slot| {
            let run = slot
                .as_mut()?
                .prepare(programs, instruments, &mut self.ensemble, self.rate);
            if run.is_none() {
                *slot = None;
            }
            run
        });
        runs.min().unwrap_or(1) as usize
    }

    /// Plays `length` frames, which [`Self::prepare`] has allowed.
    pub fn play(&mut self, length: usize, bus: &mut Bus) {
        for (track, lane) in self.tracks.iter_mut().zip(&mut bus.lanes) {
            let Some(track) = track else { continue };
            track.now += length as u32;
            if track.voice.play(&mut lane.levels[..length]) {
                let sides = track.panning >> track.channel.generator as u8;
                lane.heard = [0x10, 0x01].map(|side| !self.stereo || sides & side != 0);
            }
        }
    }
}

impl Track {
    fn prepare(
        &mut self,
        programs: &[u8],
        instruments: &Instruments,
        ensemble: &mut Ensemble,
        rate: u32,
    ) -> Option<u32> {
        while self.now >= self.end {
            self.allowance = self.allowance.checked_sub(1)?;
            if let Step::Note(note, units) = self.channel.step(programs, ensemble)? {
                self.voice = Voice::new(note, programs, instruments, rate);
                self.panning = ensemble.panning;
                (self.now, self.next_change) = (0, 0);
                self.end = self.metronome.advance(units);
                let earned = self.end.min(COMMANDS_SAVED) * COMMANDS_PER_SAMPLE;
                self.allowance = (self.allowance + earned).min(COMMANDS_SAVED);
            }
        }
        if self.now >= self.next_change {
            self.next_change = self.voice.update(self.now, programs, rate).min(self.end);
        }
        Some(self.next_change - self.now)
    }
}
