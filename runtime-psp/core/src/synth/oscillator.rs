//! The two things that move on every sample: a phase and a noise register.

/// A position in a wave's cycle, in 2^64ths.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Phase {
    position: u64,
    step: u64,
}

impl Phase {
    /// Sets the cycles per sample.
    pub fn tune(&mut self, cycles: f64) {
        const ONE: f64 = (1u128 << 64) as f64;
        let fraction = cycles - f64::from(cycles as u32);
        self.step = (fraction * ONE) as u64;
    }

    /// Fills `out` from a table that holds one cycle.
    pub fn play(&mut self, cycle: &[i16; 32], out: &mut [i16]) {
        for level in out {
            *level = cycle[(self.position >> 59) as usize];
            self.position = add_as_double(self.position, self.step);
        }
    }
}

/// Adds two fractions, keeping the 53 leading bits that a double would.
///
/// Round pitches land exactly on a wave's edge at regular intervals, and this rounding decides on
/// which side. Only the low word is touched, apart from a carry, so it is cheap on a 32-bit CPU.
#[inline]
fn add_as_double(position: u64, step: u64) -> u64 {
    let (sum, wrapped) = position.overflowing_add(step);
    let spare_bits = if wrapped {
        12
    } else {
        11u32.saturating_sub(((sum >> 32) as u32).leading_zeros())
    };
    if spare_bits == 0 {
        return sum;
    }
    let mask = (1u32 << spare_bits) - 1;
    let odd = (sum as u32 >> spare_bits) & 1;
    sum.wrapping_add(u64::from((mask >> 1) + odd)) & !u64::from(mask)
}

/// The noise channel's shift register.
#[derive(Clone, Copy, Debug)]
pub(super) struct Noise {
    register: u32,
    /// The bits that feedback is written to: 14, and 6 as well for the short, metallic sequence.
    taps: u32,
    /// CPU cycles between shifts, times the sample rate.
    period: u64,
    elapsed: u64,
}

impl Noise {
    const CPU_HERTZ: u64 = vxcook_spec::audio::CHIP_CLOCK as u64;
    /// From this exponent on, the register stands still.
    const STOPPED: u8 = 14;

    /// `setting` is the hardware's: an exponent, the short-sequence bit and a divisor.
    pub fn new(setting: u8, rate: u32) -> Self {
        let divisor = (u64::from(setting & 7) * 16).max(8);
        let exponent = setting >> 4;
        Self {
            register: 0x7fff,
            taps: if setting & 8 == 0 { 0x4000 } else { 0x4040 },
            period: if exponent < Self::STOPPED {
                (divisor << exponent) * u64::from(rate)
            } else {
                u64::MAX
            },
            elapsed: 0,
        }
    }

    pub fn play(&mut self, amplitude: i16, out: &mut [i16]) {
        for level in out {
            self.elapsed += Self::CPU_HERTZ;
            while self.elapsed >= self.period {
                self.elapsed -= self.period;
                let shifted = self.register >> 1;
                let feedback = ((self.register ^ shifted) & 1).wrapping_neg();
                self.register = (shifted & !self.taps) | (feedback & self.taps);
            }
            *level = if self.register & 1 == 0 {
                amplitude
            } else {
                -amplitude
            };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_phase_rounds_as_a_double_does() {
        for period in (8..2048).step_by(15) {
            let cycles = 131_072.0 / f64::from(period) / 44_100.0;
            let mut phase = Phase::default();
            phase.tune(cycles);
            let mut double = 0.0;
            for _ in 0..2_000 {
                phase.play(&[0; 32], &mut [0]);
                double = (double + cycles) % 1.0;
                assert_eq!(phase.position, (double * 2f64.powi(64)) as u64);
            }
        }
    }
}
