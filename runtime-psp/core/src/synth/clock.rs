//! Converting between the programs' clocks and samples.

use vxcook_spec::audio;

/// Programs count time in 256ths of a 60 Hz frame.
pub(super) const UNITS_PER_FRAME: u64 = audio::FRAME_TICKS as u64;
pub(super) const UNITS_PER_SECOND: u64 = audio::TICKS_PER_SECOND as u64;

/// A run that nothing will interrupt.
pub(super) const FOREVER: u32 = u32::MAX;

/// Hands out lengths in samples such that their rounding errors never add up.
#[derive(Clone, Copy, Debug)]
pub(super) struct Metronome {
    rate: u32,
    /// The part of a sample owed so far, in parts of `UNITS_PER_SECOND`.
    carry: u64,
}

impl Metronome {
    pub fn new(rate: u32) -> Self {
        Self {
            rate,
            carry: UNITS_PER_SECOND / 2,
        }
    }

    /// The samples that the next `units` last.
    pub fn advance(&mut self, units: u64) -> u32 {
        let total = self.carry + units * u64::from(self.rate);
        self.carry = total % UNITS_PER_SECOND;
        u32::try_from(total / UNITS_PER_SECOND).unwrap_or(FOREVER)
    }
}

/// The first sample at or after `count` beats of a clock of `hertz`.
pub(super) fn beat_start(count: u32, hertz: u32, rate: u32) -> u32 {
    let sample = (u64::from(count) * u64::from(rate)).div_ceil(u64::from(hertz));
    u32::try_from(sample).unwrap_or(FOREVER)
}

/// The first sample of a note's 60 Hz frame.
///
/// A frame is `sample / rate * 60` in doubles, which now and then falls just short of a whole
/// number and so starts one sample late.
pub(super) fn frame_start(frame: u32, rate: u32) -> u32 {
    let sample = beat_start(frame, 60, rate);
    let late = f64::from(sample) / f64::from(rate) * 60.0 < f64::from(frame);
    sample.saturating_add(u32::from(late))
}
