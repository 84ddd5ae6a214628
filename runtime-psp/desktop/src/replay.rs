//! Plays a trace into frames and sound, and keeps the frames' hashes.

use std::fmt;
use std::io;
use std::path::Path;

use vxcook_core::{Error, Runtime, Source, Surface};
use vxcook_spec::{Op, TICK_HZ};

use crate::trace::{Step, content_lines};
use crate::{LineError, Picture, Renderer, Trace};

/// Plays a trace and hands over each mark's frame. With `pcm`, it also appends the sound at the
/// synth's rate, left and right in turn.
pub fn replay<E: From<Error>>(
    trace: &Trace,
    runtime: &mut Runtime<impl Source>,
    mut pcm: Option<&mut Vec<i16>>,
    mut on_mark: impl FnMut(&str, &Picture) -> Result<(), E>,
) -> Result<(), E> {
    let rate = u64::from(runtime.scene().synth().rate());
    let frames_before = |tick: u64| (tick * rate / u64::from(TICK_HZ)) as usize;
    let mut renderer = Renderer::default();
    let mut ticks = 0;
    let mut unfinished = false;
    // A tick ends at its first mark, at the next tick or with the trace.
    for step in trace.steps.iter().chain([&Step::Tick { buttons: 0 }]) {
        if unfinished && !matches!(step, Step::Op { .. }) {
            if let Some(pcm) = &mut pcm {
                let start = pcm.len();
                pcm.resize(
                    start + 2 * (frames_before(ticks + 1) - frames_before(ticks)),
                    0,
                );
                runtime.render_audio(&mut pcm[start..]);
            }
            runtime.tick();
            ticks += 1;
            unfinished = false;
        }
        match step {
            Step::Tick { .. } => unfinished = true,
            Step::Op {
                code,
                numbers,
                text,
            } => {
                if let Some(op) = Op::decode(*code, numbers, text.as_deref()) {
                    runtime.op(op);
                }
            }
            Step::Mark(name) => on_mark(name, renderer.draw(&runtime.frame()?))?,
        }
    }
    Ok(())
}

/// Writes left and right samples in turn as a 16-bit WAV file.
pub fn save_wav(path: &Path, pcm: &[i16], rate: u32) -> io::Result<()> {
    let spec = hound::WavSpec {
        channels: 2,
        sample_rate: rate,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let write = || {
        let mut writer = hound::WavWriter::create(path, spec)?;
        pcm.iter()
            .try_for_each(|&sample| writer.write_sample(sample))?;
        writer.finalize()
    };
    write().map_err(io::Error::other)
}

/// Each mark's name and its frame's hash. It displays as its own file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Hashes(pub Vec<(String, u64)>);

impl Hashes {
    /// Reads `NAME HEX` lines.
    pub fn parse(text: &str) -> Result<Self, LineError> {
        let entry = |(line, text): (usize, &str)| {
            let words = text.split_once(char::is_whitespace);
            let entry = words.and_then(|(name, hex)| {
                Some((name.into(), u64::from_str_radix(hex.trim(), 16).ok()?))
            });
            entry.ok_or_else(|| LineError {
                line,
                problem: "a line is a mark's name and its hash in hexadecimal".into(),
            })
        };
        content_lines(text)
            .map(entry)
            .collect::<Result<_, _>>()
            .map(Self)
    }

    /// A sentence for each mark that is not as `expected`.
    pub fn differences(&self, expected: &Self) -> Vec<String> {
        let drawn = self
            .0
            .iter()
            .filter_map(|(name, hash)| match expected.get(name) {
                Some(wanted) if wanted == *hash => None,
                Some(wanted) => Some(format!("{name} is {hash:016x}, not {wanted:016x}")),
                None => Some(format!("{name} has no recorded hash")),
            });
        let missed = expected
            .0
            .iter()
            .filter(|(name, _)| self.get(name).is_none());
        drawn
            .chain(missed.map(|(name, _)| format!("{name} was never reached")))
            .collect()
    }

    fn get(&self, mark: &str) -> Option<u64> {
        self.0
            .iter()
            .find(|(name, _)| name == mark)
            .map(|entry| entry.1)
    }
}

impl fmt::Display for Hashes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0
            .iter()
            .try_for_each(|(name, hash)| writeln!(f, "{name} {hash:016x}"))
    }
}
