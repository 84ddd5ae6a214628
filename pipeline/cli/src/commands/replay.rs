//! `vxcook replay`.

use std::fs;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;

use anyhow::{Context as _, ensure};
use vxcook_core::game::Game;
use vxcook_core::playtest::Playtest;
use vxcook_core::{Guest, Runtime, Source, Tape};
use vxcook_desktop::{Audience, Hashes, Picture, Recorder, Trace, WavFile};
use vxcook_spec::Quality;
use vxcook_spec::audio::DEFAULT_RATE;

use crate::arguments::quality_parser;
use crate::guest::{GuestFiles, Hosting};
use crate::humanize::{cannot, count};
use crate::outputs::save_picture;
use crate::stdout::Stdout;

const MAX_TEXT_BYTES: u64 = 64 << 20;

/// The arguments of `vxcook replay`.
#[derive(Debug, clap::Args)]
pub struct Args {
    /// The pak to play
    pak: PathBuf,
    #[command(flatten)]
    input: Input,
    /// Have this JavaScript file play the buttons of the trace or tape
    #[arg(long, value_name = "FILE")]
    guest: Option<PathBuf>,
    /// The file of the script's save [default: it starts with none, and keeps none]
    #[arg(long, value_name = "FILE", requires = "guest")]
    save: Option<PathBuf>,
    /// The quality rung to draw at
    #[arg(long, default_value = "psp", value_parser = quality_parser())]
    quality: Quality,
    /// Write MARK.png here for each mark
    #[arg(long, value_name = "DIR")]
    shots: Option<PathBuf>,
    /// Write the frames' hashes here as well as to stdout
    #[arg(long, value_name = "FILE")]
    hashes: Option<PathBuf>,
    /// Compare with the --hashes file instead of writing it
    #[arg(long, requires = "hashes")]
    assert: bool,
    /// Write the sound here
    #[arg(long, value_name = "FILE")]
    wav: Option<PathBuf>,
    /// The sound's sample rate
    #[arg(long, value_name = "HZ", default_value_t = DEFAULT_RATE, value_parser = clap::value_parser!(u32).range(1_000..=192_000))]
    rate: u32,
    /// Write the ops that were played here, as a trace
    #[arg(long, value_name = "FILE")]
    save_trace: Option<PathBuf>,
}

/// What to play.
#[derive(Debug, clap::Args)]
#[group(required = true, multiple = false)]
struct Input {
    /// A .vtrace of ops to apply
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// A .tape for the guest to walk
    #[arg(long, value_name = "FILE")]
    tape: Option<PathBuf>,
}

/// Where a replay's frames and sound go.
struct Outputs<'a> {
    hashes: Hashes,
    shots: Option<&'a Path>,
    wav: Option<(WavFile, &'a Path)>,
}

/// Runs the command.
pub fn run(_context: &crate::Context, args: Args) -> anyhow::Result<()> {
    let mut runtime = vxcook_desktop::open(&args.pak).with_context(|| cannot("read", &args.pak))?;
    runtime.set_quality(args.quality);
    runtime.scene().synth().set_rate(args.rate);
    let recorded = args.hashes.as_deref().filter(|_| args.assert);
    let expected = recorded.map(read_hashes).transpose()?;
    prepare_outputs(&args)?;
    let hosting = Hosting {
        save: args.save.clone(),
        ..Hosting::default()
    };
    let has_failed = hosting.has_failed.clone();
    let guest = (args.guest.as_deref()).map(|path| GuestFiles::at(path)?.start(hosting));
    let trace = args.input.read(&mut runtime, &args.pak, guest.transpose()?);
    // A script's error has been shown, and is why its tape got stuck. Its frames show it too.
    let has_failed = has_failed.load(Ordering::Relaxed);
    ensure!(!has_failed || trace.is_ok(), crate::report::Reported);
    let trace = trace?;
    if let Some(path) = &args.save_trace {
        fs::write(path, trace.to_string()).with_context(|| cannot("write", path))?;
    }

    let wav = args.wav.as_deref().map(|path| {
        let file = WavFile::create(path, args.rate, trace.ticks());
        anyhow::Ok((file.with_context(|| cannot("write", path))?, path))
    });
    let mut outputs = Outputs {
        hashes: Hashes::default(),
        shots: args.shots.as_deref(),
        wav: wav.transpose()?,
    };
    vxcook_desktop::replay(&trace, &mut runtime, &mut outputs)
        .with_context(|| cannot("replay", &args.pak))?;

    let Outputs { hashes, wav, .. } = outputs;
    if let Some((file, path)) = wav {
        file.finish().with_context(|| cannot("write", path))?;
    }
    ensure!(!has_failed, crate::report::Reported);
    match (&args.hashes, expected) {
        (Some(path), Some(expected)) => return compare(&hashes, &expected, path),
        (Some(path), None) => {
            fs::write(path, hashes.to_string()).with_context(|| cannot("write", path))?;
        }
        (None, _) => {}
    }
    if hashes.0.is_empty() && args.shots.is_some() {
        crate::report::say(format_args!(
            "warning: there is no mark, so no picture was written"
        ));
    }
    Ok(write!(Stdout, "{hashes}")?)
}

impl Input {
    /// The trace, or the one that a guest makes of its buttons or of the tape.
    fn read(
        &self,
        runtime: &mut Runtime<impl Source>,
        pak: &Path,
        guest: Option<Box<dyn Guest>>,
    ) -> anyhow::Result<Trace> {
        let path = self.trace.as_ref().or(self.tape.as_ref());
        let path = path.context("give --trace or --tape")?;
        let text = read_text(path)?;
        let unreadable = |other: &str| match path.extension() {
            Some(ending) if ending.to_string_lossy().ends_with(other) => {
                format!(
                    "{}; if it is a {other}, use --{other}",
                    cannot("read", path)
                )
            }
            _ => cannot("read", path),
        };
        if self.trace.is_some() {
            let trace = Trace::parse(&text).with_context(|| unreadable("tape"))?;
            return match guest {
                Some(mut guest) => Ok(Recorder::over(runtime).buttons(&trace, &mut *guest)?),
                None => Ok(trace),
            };
        }
        let tape = Tape::parse(&text).with_context(|| unreadable("trace"))?;
        let mut guest = match guest {
            Some(guest) => guest,
            None => {
                let game = Game::open(runtime.source());
                let playtest = game.and_then(|game| Playtest::new(game, None));
                Box::new(playtest.with_context(|| cannot("play", pak))?)
            }
        };
        (Recorder::over(runtime).tape(tape, &mut *guest)).with_context(|| cannot("play", path))
    }
}

impl Audience for Outputs<'_> {
    type Error = anyhow::Error;

    fn see(&mut self, mark: &str, picture: &Picture) -> anyhow::Result<()> {
        self.hashes.0.push((mark.into(), picture.hash()));
        self.shots
            .map_or(Ok(()), |folder| save_picture(picture, folder, mark))
    }

    fn is_listening(&self) -> bool {
        self.wav.is_some()
    }

    fn hear(&mut self, samples: &[i16]) -> anyhow::Result<()> {
        self.wav.as_mut().map_or(Ok(()), |(file, path)| {
            file.write(samples).with_context(|| cannot("write", path))
        })
    }
}

fn compare(hashes: &Hashes, expected: &Hashes, path: &Path) -> anyhow::Result<()> {
    let differences = hashes.differences(expected);
    ensure!(
        differences.is_empty(),
        "the frames differ from {}:\n  {}\nlook at them with --shots; replay without --assert to record them",
        path.display(),
        differences.join("\n  ")
    );
    ensure!(!hashes.0.is_empty(), "there is no mark to compare");
    let marks = count(hashes.0.len(), "mark");
    crate::report::say(format_args!(
        "checked {marks}; none differs from {}",
        path.display()
    ));
    Ok(())
}

/// Makes the outputs' folders, and refuses an output that would replace an input.
fn prepare_outputs(args: &Args) -> anyhow::Result<()> {
    let given = [&args.input.trace, &args.input.tape, &args.guest]
        .into_iter()
        .flatten();
    let (recorded, written) = match args.assert {
        true => (&args.hashes, &None),
        false => (&None, &args.hashes),
    };
    let inputs = given.chain(recorded).chain([&args.pak]);
    let inputs: Vec<_> = inputs.filter_map(|path| path.canonicalize().ok()).collect();
    let files = || {
        [written, &args.wav, &args.save_trace, &args.save]
            .into_iter()
            .flatten()
    };
    for file in files() {
        ensure!(
            !file.canonicalize().is_ok_and(|path| inputs.contains(&path)),
            "{} is one of the inputs; write to another file",
            file.display()
        );
    }
    let mut folders = files()
        .filter_map(|file| file.parent())
        .chain(args.shots.as_deref());
    folders.try_for_each(|it| fs::create_dir_all(it).with_context(|| cannot("create", it)))
}

fn read_hashes(path: &Path) -> anyhow::Result<Hashes> {
    Hashes::parse(&read_text(path)?).with_context(|| cannot("read", path))
}

/// A text file in any encoding that an editor or a shell's redirection saves.
fn read_text(path: &Path) -> anyhow::Result<String> {
    let read = || {
        let mut bytes = Vec::new();
        fs::File::open(path)?
            .take(MAX_TEXT_BYTES + 1)
            .read_to_end(&mut bytes)?;
        ensure!(
            bytes.len() as u64 <= MAX_TEXT_BYTES,
            "it is over {} MiB",
            MAX_TEXT_BYTES >> 20
        );
        Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
    };
    read().with_context(|| cannot("read", path))
}
