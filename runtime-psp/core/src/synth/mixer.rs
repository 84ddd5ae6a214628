//! Sums the channels into 16-bit samples.

use vxcook_spec::audio;

/// The most frames mixed at once.
pub(super) const BLOCK: usize = 64;
pub(super) const CHANNELS: usize = 4;
/// One channel at its loudest. Both a pulse's fifteenths and a quiet wave's 32nds divide it.
pub(super) const CHANNEL_FULL: i16 = audio::MIX_UNIT as i16;
/// The levels that a fade walks down.
pub(super) const FULL_LEVEL: i32 = audio::FADE_LEVELS as i32;

const BUS_FULL: u32 = CHANNEL_FULL as u32 * CHANNELS as u32;
/// 32767 is a multiple of the seven levels, which keeps the scaling inside 32 bits.
const SAMPLE_PER_LEVEL: u32 = i16::MAX as u32 / FULL_LEVEL as u32;

/// The levels of a song's or an effect's channels during one run.
#[derive(Clone, Debug, Default)]
pub(super) struct Bus {
    pub lanes: [Lane; CHANNELS],
}

#[derive(Clone, Debug)]
pub(super) struct Lane {
    pub levels: [i16; BLOCK],
    /// On the left and on the right.
    pub heard: [bool; 2],
}

impl Default for Lane {
    fn default() -> Self {
        Self {
            levels: [0; BLOCK],
            heard: [false; 2],
        }
    }
}

impl Bus {
    fn add_to(&self, sums: &mut [i32], side: usize, gain: i32) {
        for lane in self.lanes.iter().filter(|lane| lane.heard[side]) {
            for (sum, &level) in sums.iter_mut().zip(&lane.levels) {
                *sum += i32::from(level) * gain;
            }
        }
    }

    fn levels_at(&self, frame: usize, side: usize) -> [i16; CHANNELS] {
        self.lanes.each_ref().map(|lane| {
            if lane.heard[side] {
                lane.levels[frame]
            } else {
                0
            }
        })
    }

    fn is_centred(&self) -> bool {
        self.lanes.iter().all(|lane| lane.heard[0] == lane.heard[1])
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Mixer {
    song: Bus,
    effect: Bus,
    /// The last tie of each sign and its sample: a square wave repeats its ties for a long time.
    ties: [(Tie, i16); 2],
}

impl Mixer {
    /// The song's bus and the effect's, with nothing heard on them.
    pub fn buses(&mut self) -> (&mut Bus, &mut Bus) {
        for lane in self.song.lanes.iter_mut().chain(&mut self.effect.lanes) {
            lane.heard = [false; 2];
        }
        (&mut self.song, &mut self.effect)
    }

    /// Mixes the effect with the song at `level`.
    pub fn mix(&mut self, level: i32, out: &mut [[i16; 2]]) {
        self.mix_side(0, level, out);
        if self.song.is_centred() {
            out.iter_mut().for_each(|frame| frame[1] = frame[0]);
        } else {
            self.mix_side(1, level, out);
        }
    }

    fn mix_side(&mut self, side: usize, level: i32, out: &mut [[i16; 2]]) {
        let sums = &mut [0; BLOCK][..out.len()];
        self.song.add_to(sums, side, level);
        self.effect.add_to(sums, side, FULL_LEVEL);
        for (index, (frame, &sum)) in out.iter_mut().zip(&*sums).enumerate() {
            frame[side] = scale(sum).unwrap_or_else(|| {
                let tie = Tie {
                    song: self.song.levels_at(index, side),
                    level,
                    effect: self.effect.levels_at(index, side),
                };
                let known = &mut self.ties[usize::from(sum < 0)];
                if known.0 != tie {
                    *known = (tie, tie.sample());
                }
                known.1
            });
        }
    }
}

/// The nearest sample, or `None` if the sum lies exactly between two.
fn scale(sum: i32) -> Option<i16> {
    let raised = sum.unsigned_abs() * SAMPLE_PER_LEVEL + BUS_FULL / 2;
    let size = (raised / BUS_FULL) as i32;
    let sample = if sum < 0 { -size } else { size };
    (!raised.is_multiple_of(BUS_FULL))
        .then_some(sample.clamp(i16::MIN.into(), i16::MAX.into()) as i16)
}

/// Levels that sum to halfway between two samples. Summing them as doubles picks the side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Tie {
    song: [i16; CHANNELS],
    level: i32,
    effect: [i16; CHANNELS],
}

impl Tie {
    fn sample(self) -> i16 {
        let mean = |levels: [i16; CHANNELS]| {
            let parts = levels.map(|level| f64::from(level) / f64::from(CHANNEL_FULL));
            parts.iter().sum::<f64>() / CHANNELS as f64
        };
        let song = mean(self.song) * f64::from(self.level) / f64::from(FULL_LEVEL);
        let sample = (song + mean(self.effect)) * f64::from(i16::MAX);
        (sample + 0.5f64.copysign(sample)) as i16
    }
}
