//! Sound, written to a file as it is made.

use std::fs::File;
use std::io::{self, BufWriter};
use std::path::Path;

use vxcook_spec::TICK_HZ;

/// Two channels of 16 bits.
const FRAME_BYTES: u64 = 4;
/// A WAV file's lengths are 32 bits, and its header counts too.
const MAX_DATA_BYTES: u64 = u32::MAX as u64 - 1024;

/// A 16-bit stereo WAV file.
pub struct WavFile(hound::WavWriter<BufWriter<File>>);

impl WavFile {
    /// Starts a file for `ticks` of sound, unless the format cannot hold that much.
    pub fn create(path: &Path, rate: u32, ticks: u32) -> io::Result<Self> {
        let frames = u64::from(ticks) * u64::from(rate) / u64::from(TICK_HZ);
        if frames > MAX_DATA_BYTES / FRAME_BYTES {
            return Err(io::Error::other(
                "a WAV file holds 4 GiB at most; use a lower rate",
            ));
        }
        let spec = hound::WavSpec {
            channels: 2,
            sample_rate: rate,
            bits_per_sample: 16,
            sample_format: hound::SampleFormat::Int,
        };
        hound::WavWriter::create(path, spec)
            .map(Self)
            .map_err(io_error)
    }

    /// Appends left and right samples in turn.
    pub fn write(&mut self, samples: &[i16]) -> io::Result<()> {
        let write = |&sample| self.0.write_sample(sample);
        samples.iter().try_for_each(write).map_err(io_error)
    }

    /// Writes the lengths into the header.
    pub fn finish(self) -> io::Result<()> {
        self.0.finalize().map_err(io_error)
    }
}

fn io_error(error: hound::Error) -> io::Error {
    match error {
        hound::Error::IoError(error) => error,
        other => io::Error::other(other),
    }
}
