//! `cargo xtask ppsspp`: the real EBOOT in real PPSSPP, against the software renderer.

mod emulator;
mod frame;
mod live;
mod scripts;
mod tapes;

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use std::time::Duration;

use anyhow::{Context, ensure};
use tempfile::TempDir;
use vxcook_core::game::Game;
use vxcook_spec::camera::TWEEN_TICKS;
use vxcook_spec::pak::Directory;

use crate::{checkout, npm};
use emulator::Emulator;

/// The arguments of `cargo xtask ppsspp`.
#[derive(Debug, Default, clap::Args)]
pub struct Args {
    /// Visit every map of this pak and reload it, instead of checking the demo world
    #[arg(long, value_name = "FILE")]
    pak: Option<PathBuf>,
    /// Only play this tape; it may be given more than once
    #[arg(long, value_name = "FILE")]
    tape: Vec<PathBuf>,
    /// Have this script play the tapes, in place of the playtest
    #[arg(long, value_name = "FILE", requires = "tape")]
    guest: Option<PathBuf>,
    /// Only run the checks with this in their names
    #[arg(
        long,
        value_name = "TEXT",
        default_value = "",
        hide_default_value = true
    )]
    only: String,
    /// Where frames, tables and logs go [default: target/ppsspp]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The Chromium or Chrome that PPSSPP runs in [default: the one on PATH]
    #[arg(long, value_name = "FILE", env = "VXCOOK_BROWSER")]
    browser: Option<PathBuf>,
    /// The vxcook that cooks and draws the frames to compare with [default: a release build of this checkout]
    #[arg(long, value_name = "BINARY")]
    vxcook: Option<PathBuf>,
    /// Lint and type-check the driver, the script library and the quest instead
    #[arg(long, exclusive = true)]
    lint: bool,
}

/// What every check works with.
struct Rig {
    emulator: Emulator,
    eboot: PathBuf,
    vxcook: PathBuf,
    out: PathBuf,
    /// The longest that any tape has taken to load for a first frame on a map, and for a later one.
    loading: [Duration; 2],
}

enum Check {
    Tape(PathBuf),
    BadPaks,
    Pad,
    Reload,
    Swap,
    Quest,
    Limits,
}

/// Runs the checks, and fails if any does.
pub fn run(args: Args) -> anyhow::Result<()> {
    if args.lint {
        npm::install(&driver_home())?;
        return checkout::run(npm::command(&driver_home())?.args(["run", "--silent", "lint"]));
    }
    check(args).map(drop)
}

/// Visits every map of a pak, and gives the emulated time that loading took at most: for the first
/// frame after a warp, and for any frame while walking.
pub fn loading_times(pak: PathBuf, vxcook: PathBuf) -> anyhow::Result<[Duration; 2]> {
    check(Args {
        pak: Some(pak),
        vxcook: Some(vxcook),
        only: ".tape".into(),
        ..Args::default()
    })
}

fn check(args: Args) -> anyhow::Result<[Duration; 2]> {
    npm::install(&driver_home())?;
    let browser = args.browser.clone().map_or_else(npm::browser, Ok)?;
    let out = (args.out.clone()).unwrap_or_else(|| checkout::root().join("target/ppsspp"));
    let out = std::path::absolute(out)?;
    fs::create_dir_all(&out).with_context(|| format!("cannot create {}", out.display()))?;
    let mut checks = args.checks(&out)?;
    checks.retain(|check| check.name().contains(&args.only));
    ensure!(!checks.is_empty(), "there is no such check");

    let eboot = crate::psp::eboot(false)?;
    let vxcook = args.vxcook.map_or_else(checkout::whole_vxcook, Ok)?;
    let pak = args.pak.map_or_else(|| cook_demo(&vxcook, &out), Ok)?;
    let mut rig = Rig {
        emulator: Emulator::start(&browser, &out)?,
        eboot,
        vxcook,
        out,
        loading: Default::default(),
    };
    let mut failed = 0;
    for check in &checks {
        let outcome = match check {
            Check::Tape(tape) => match &args.guest {
                Some(script) => scripts::tape(&mut rig, &pak, tape, script),
                None => tapes::check(&mut rig, &pak, tape, None),
            },
            Check::Quest => scripts::quest(&mut rig, &pak),
            Check::Limits => scripts::limits(&mut rig, &pak),
            Check::BadPaks => live::bad_paks(&mut rig, &pak),
            Check::Pad => live::pad(&mut rig, &pak),
            Check::Reload => live::reload(&mut rig),
            Check::Swap => live::swap(&mut rig, &pak),
        };
        failed += usize::from(outcome.is_err());
        match outcome {
            Ok(words) => println!("ok      {}: {words}", check.name()),
            Err(error) => println!("FAILED  {}: {error:#}", check.name()),
        }
    }
    let [first, later] = rig.loading;
    if !first.is_zero() {
        println!(
            "loading took at most {first:.1?} for a map's first frame, and {later:.1?} in any other"
        );
    }
    println!("ppsspp: {} passed, {failed} failed", checks.len() - failed);
    ensure!(failed == 0, "see the files in {}", rig.out.display());
    Ok(rig.loading)
}

impl Args {
    fn checks(&self, out: &Path) -> anyhow::Result<Vec<Check>> {
        if !self.tape.is_empty() {
            return Ok(self.tape.iter().cloned().map(Check::Tape).collect());
        }
        if let Some(pak) = &self.pak {
            let texts = tapes_for(pak).with_context(|| format!("cannot read {}", pak.display()))?;
            let tapes = ["walk.tape", "tour.tape"].map(|name| out.join(name));
            (tapes.iter().zip(texts)).try_for_each(|(tape, text)| fs::write(tape, text))?;
            return Ok(tapes
                .map(Check::Tape)
                .into_iter()
                .chain([Check::Swap])
                .collect());
        }
        let mut tapes = Vec::new();
        for entry in fs::read_dir(checkout::root().join("goldens"))? {
            tapes.extend(Some(entry?.path()).filter(|it| it.extension() == Some("tape".as_ref())));
        }
        ensure!(!tapes.is_empty(), "there is no tape in goldens/");
        tapes.sort();
        let others = [
            Check::BadPaks,
            Check::Pad,
            Check::Reload,
            Check::Quest,
            Check::Limits,
        ];
        Ok(tapes.into_iter().map(Check::Tape).chain(others).collect())
    }
}

impl Check {
    fn name(&self) -> String {
        match self {
            Self::Tape(tape) => tape.file_name().unwrap_or_default().display().to_string(),
            Self::BadPaks => "bad-paks".into(),
            Self::Pad => "pad".into(),
            Self::Reload => "reload".into(),
            Self::Quest => "script-quest".into(),
            Self::Limits => "script-limits".into(),
            Self::Swap => "swap".into(),
        }
    }
}

impl Rig {
    /// Plays a tape on the desktop into `folder`, and lists its marks.
    fn replay(
        &self,
        pak: &Path,
        tape: &Path,
        folder: &Path,
        flags: &[&OsStr],
    ) -> anyhow::Result<Vec<String>> {
        let output = Command::new(&self.vxcook)
            .arg("replay")
            .args([pak, Path::new("--tape"), tape, Path::new("--shots"), folder])
            .args(flags)
            .arg("--wav")
            .arg(folder.join("sound.wav"))
            .stderr(Stdio::inherit())
            .output()?;
        ensure!(output.status.success(), "the desktop cannot play the tape");
        let hashes = String::from_utf8(output.stdout)?;
        let marks = hashes.lines().filter_map(|line| line.split(' ').next());
        Ok(marks.map(str::to_owned).collect())
    }
}

fn cook_demo(vxcook: &Path, out: &Path) -> anyhow::Result<PathBuf> {
    let (project, pak) = (copy_of_demo()?, out.join("demo.vxpak"));
    let mut cook = Command::new(vxcook);
    cook.args(["cook", "--no-cache", "--project"]);
    checkout::run(cook.args([project.path(), Path::new("--out"), &pak]))?;
    Ok(pak)
}

/// The demo world in a temporary folder, since a cook writes a lock file among the sources.
fn copy_of_demo() -> anyhow::Result<TempDir> {
    fn copy(from: &Path, to: &Path) -> std::io::Result<()> {
        if !from.is_dir() {
            return fs::copy(from, to).map(drop);
        }
        fs::create_dir_all(to)?;
        for entry in fs::read_dir(from)? {
            let name = entry?.file_name();
            if name != "dist" && name != ".vxcook" {
                copy(&from.join(&name), &to.join(&name))?;
            }
        }
        Ok(())
    }
    let folder = tempfile::tempdir()?;
    copy(&checkout::root().join("inputs"), folder.path())?;
    Ok(folder)
}

/// A tape that walks about the largest maps, and one with a mark on every map.
fn tapes_for(pak: &Path) -> anyhow::Result<[String; 2]> {
    const WALKED_MAPS: usize = 8;
    const WALK: &str = "hold d 64\nhold l 128\nhold d 64\nhold r 256\n";
    let mut file = fs::read(pak)?;
    let (directory, game) = (Directory::read(&mut file)?, Game::open(&mut file)?);
    let vertices = directory
        .maps()
        .map(|map| map.meshes().map(|it| u64::from(it.vertices)).sum::<u64>());
    let mut largest: Vec<_> = vertices.zip(game.map_names()).collect();
    largest.sort_by(|one, other| other.cmp(one));
    let walks = (largest.iter().take(WALKED_MAPS))
        .map(|(_, map)| format!("goto {map}\n{WALK}mark {map}\n"));
    let stops = (game.map_names().iter()).map(|map| format!("goto {map}\nmark {map}\n"));
    // At first the camera is still easing to its pitch.
    Ok([String::from_iter(walks), String::from_iter(stops)]
        .map(|it| format!("wait {TWEEN_TICKS}\n{it}")))
}

fn driver_home() -> PathBuf {
    checkout::root().join("xtask/ppsspp")
}
