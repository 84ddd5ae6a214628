//! `cargo xtask windows`: the Windows build, made on Linux with MinGW and tried under Wine.

mod wine;

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, ensure};

use crate::{checkout, psp};
use wine::Wine;

/// The platform, as Cargo names it.
pub const TARGET: &str = "x86_64-pc-windows-gnu";
/// What compiles and links for it.
pub const COMPILER: &str = "x86_64-w64-mingw32-gcc";
/// How to get that.
pub const COMPILER_HINT: &str = "install MinGW, which in Debian is gcc-mingw-w64-x86-64-win32";

/// The arguments of `cargo xtask windows`.
#[derive(Debug, clap::Args)]
pub struct Args {
    /// Hold this project's paks to Linux's, instead of the demo's; it may be repeated
    #[arg(long, value_name = "DIR")]
    project: Vec<PathBuf>,
    /// Only compare the paks
    #[arg(long, conflicts_with = "tests")]
    no_tests: bool,
    /// Arguments for the test programs, such as a name
    #[arg(last = true)]
    tests: Vec<OsString>,
}

/// Runs the tests under Wine, and checks that both systems cook the same bytes.
pub fn run(args: Args) -> anyhow::Result<()> {
    ensure!(has_compiler(), "cannot find {COMPILER}; {COMPILER_HINT}");
    let wine = Wine::start(&home().join("wine"))?;
    // This also builds vxcook.exe.
    let mut tests = cargo("test")?;
    tests.args(["--workspace", "--tests", "--no-fail-fast"]);
    // The snapshot tests would otherwise ask Cargo, which does not run under Wine.
    tests.env("INSTA_WORKSPACE_ROOT", checkout::root());
    match args.no_tests {
        true => tests.arg("--no-run"),
        false => tests.arg("--").args(&args.tests),
    };
    checkout::run(wine.runs_for(&mut tests))?;

    let mut projects = args.project;
    if projects.is_empty() {
        projects.push(checkout::root().join("inputs"));
    }
    let (here, there) = (checkout::whole_vxcook()?, built("debug"));
    for project in &projects {
        for format in ["vxpk9", "compact"] {
            let linux = cook(Command::new(&here), project, format)?;
            let windows = cook(wine.command(&there), project, format)?;
            let name = project.display();
            ensure!(
                linux == windows,
                "{name} gives another {format} pak under Wine"
            );
            println!("{name}: the same {} bytes of {format}", linux.len());
        }
    }
    Ok(())
}

/// Whether this machine can build for Windows.
pub fn has_compiler() -> bool {
    Command::new(COMPILER).arg("--version").output().is_ok()
}

/// The optimised vxcook.exe, built if it is stale.
pub fn whole_vxcook() -> anyhow::Result<PathBuf> {
    checkout::run(cargo("build")?.args(["--release", "--package", "vxcook"]))?;
    Ok(built("release"))
}

fn home() -> PathBuf {
    checkout::root().join("target/windows")
}

fn built(profile: &str) -> PathBuf {
    home().join(TARGET).join(profile).join("vxcook.exe")
}

/// It builds the standard library too, since not every toolchain can fetch that of Windows.
fn cargo(verb: &str) -> anyhow::Result<Command> {
    let mut cargo = psp::cargo_with_library()?;
    cargo.args([verb, "--locked", "--target", TARGET, "-Zbuild-std"]);
    cargo.arg("--target-dir").arg(home());
    Ok(cargo)
}

/// The pak of a cook from nothing. With `--out` elsewhere, the project's own pak stays.
fn cook(mut vxcook: Command, project: &Path, format: &str) -> anyhow::Result<Vec<u8>> {
    let (scratch, lock) = (tempfile::tempdir()?, project.join("vxcook.lock"));
    let (out, locked) = (scratch.path().join("cooked.vxpak"), fs::read(&lock).ok());
    vxcook.args(["cook", "--no-cache", "--format", format, "--project"]);
    let cooked = checkout::run(vxcook.arg(project).arg("--out").arg(&out));
    // The cook has recorded its format there.
    match locked {
        Some(bytes) => drop(vxcook_output::replace(&lock, &bytes)?),
        None => _ = fs::remove_file(&lock),
    }
    cooked?;
    fs::read(&out).context("the cook left no pak")
}
