//! `vxcook replay`.

use std::fs;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, anyhow, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use vxcook_desktop::{Hashes, Picture, Trace};
use vxcook_spec::Quality;

const MAX_TEXT_BYTES: u64 = 64 << 20;

/// The arguments of `vxcook replay`.
#[derive(Debug, clap::Args)]
pub struct Args {
    /// The pak to play
    pak: PathBuf,
    /// The .vtrace of ops to apply
    #[arg(long, value_name = "FILE")]
    trace: PathBuf,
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
    #[arg(long, value_name = "HZ", default_value_t = 44_100, value_parser = clap::value_parser!(u32).range(1_000..=192_000))]
    rate: u32,
}

/// Runs the command.
pub fn run(_context: &crate::Context, args: Args) -> anyhow::Result<()> {
    let mut runtime = vxcook_desktop::open(&args.pak).with_context(|| cannot("read", &args.pak))?;
    runtime.set_quality(args.quality);
    runtime.scene().synth().set_rate(args.rate);
    let trace =
        Trace::parse(&read_text(&args.trace)?).with_context(|| cannot("read", &args.trace))?;
    let expected = args
        .hashes
        .as_deref()
        .filter(|_| args.assert)
        .map(read_hashes)
        .transpose()?;
    create_folders(&args)?;

    let mut hashes = Hashes::default();
    let mut pcm = Vec::new();
    let on_mark = |name: &str, picture: &Picture| {
        hashes.0.push((name.into(), picture.hash()));
        args.shots
            .as_ref()
            .map_or(Ok(()), |folder| save(picture, folder, name))
    };
    vxcook_desktop::replay(
        &trace,
        &mut runtime,
        args.wav.as_ref().map(|_| &mut pcm),
        on_mark,
    )
    .with_context(|| cannot("replay", &args.pak))?;

    if let Some(path) = &args.wav {
        vxcook_desktop::save_wav(path, &pcm, args.rate).with_context(|| cannot("write", path))?;
    }
    match (&args.hashes, expected) {
        (Some(path), Some(expected)) => return compare(&hashes, &expected, path),
        (Some(path), None) => {
            fs::write(path, hashes.to_string()).with_context(|| cannot("write", path))?
        }
        (None, _) => {}
    }
    Ok(write!(std::io::stdout(), "{hashes}")?)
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
    eprintln!("all {} marks match {}", hashes.0.len(), path.display());
    Ok(())
}

fn create_folders(args: &Args) -> anyhow::Result<()> {
    let files = [&args.hashes, &args.wav].into_iter().flatten();
    let mut folders = files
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
        let unit = match bytes[..] {
            [0xff, 0xfe, ..] => u16::from_le_bytes,
            [0xfe, 0xff, ..] => u16::from_be_bytes,
            _ => return Ok(String::from_utf8_lossy(&bytes).into_owned()),
        };
        let units: Vec<_> = bytes.as_chunks().0.iter().map(|&pair| unit(pair)).collect();
        String::from_utf16(&units).map_err(|_| anyhow!("it is not text; save it as UTF-8"))
    };
    read().with_context(|| cannot("read", path))
}

/// Writes `folder/NAME.png`.
pub(super) fn save(picture: &Picture, folder: &Path, name: &str) -> anyhow::Result<()> {
    let path = folder.join(format!("{name}.png"));
    picture.save(&path).with_context(|| cannot("write", &path))
}

pub(super) fn cannot(verb: &str, path: &Path) -> String {
    format!("cannot {verb} {}", path.display())
}

/// Reads a quality rung's name.
pub(super) fn quality_parser() -> impl TypedValueParser<Value = Quality> {
    PossibleValuesParser::new(Quality::ALL.map(|rung| rung.dials().name)).map(|name| {
        let mut rungs = Quality::ALL.into_iter();
        rungs
            .find(|rung| rung.dials().name == name)
            .unwrap_or_default()
    })
}
