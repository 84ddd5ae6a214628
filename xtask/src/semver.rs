//! `cargo xtask semver`: holds the public Rust items to those of a release.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, ensure};

use crate::checkout;

const VERSION: &str = "0.51.0";
/// The libraries that have been released. A crate joins them with the first release that has it.
const LIBRARIES: [&str; 11] = [
    "vxcook-cache",
    "vxcook-cook",
    "vxcook-core",
    "vxcook-desktop",
    "vxcook-generators",
    "vxcook-goldens",
    "vxcook-import",
    "vxcook-model",
    "vxcook-spec",
    "vxcook-voxelize",
    "vxcook-world",
];
/// How cargo-semver-checks wants a library described.
const RUSTDOC_FLAGS: &str = "-Zunstable-options --output-format=json --cap-lints=allow \
                             --document-private-items --document-hidden-items";

/// The arguments of `cargo xtask semver`.
#[derive(Debug, clap::Args)]
pub struct Args {
    /// The released commit
    #[arg(long, value_name = "COMMIT", default_value = "508539b")]
    baseline: String,
}

/// Runs the chore.
pub fn run(args: Args) -> anyhow::Result<()> {
    let (root, home) = (checkout::root(), checkout::root().join("target/semver"));
    let program = install(&home)?;
    let released = home.join(format!("released-{}", args.baseline));
    if !released.is_dir() {
        let mut archive = Command::new("git");
        archive.args(["archive", "--end-of-options", &args.baseline]);
        let archive = archive.current_dir(root).output()?;
        ensure!(archive.status.success(), "git has no `{}`", args.baseline);
        let sources = tempfile::tempdir()?;
        tar::Archive::new(&archive.stdout[..]).unpack(&sources)?;
        fs::rename(describe(sources.path(), &home)?, &released)?;
    }
    let current = describe(root, &home)?;
    let is_broken = |library: &&str| {
        eprintln!("{library}:");
        let file = format!("{}.json", library.replace('-', "_"));
        let mut check = Command::new(&program);
        check.args(["semver-checks", "--release-type", "minor"]);
        check.arg("--baseline-rustdoc").arg(released.join(&file));
        check.arg("--current-rustdoc").arg(current.join(&file));
        checkout::run(&mut check).is_err()
    };
    let broken: Vec<_> = LIBRARIES.into_iter().filter(is_broken).collect();
    ensure!(broken.is_empty(), "{} failed", broken.join(", "));
    Ok(())
}

/// cargo-semver-checks, built the first time.
fn install(home: &Path) -> anyhow::Result<PathBuf> {
    let home = home.join(VERSION);
    let name = format!("cargo-semver-checks{}", env::consts::EXE_SUFFIX);
    let program = home.join("bin").join(name);
    if !program.is_file() {
        let mut install = checkout::cargo();
        install.args(["install", "cargo-semver-checks", "--version", VERSION]);
        install.args(["--locked", "--root"]).arg(&home);
        checkout::run(&mut install).context("cannot install cargo-semver-checks")?;
    }
    Ok(program)
}

/// The folder with rustdoc's JSON for each library of a checkout. Left to itself,
/// cargo-semver-checks would build the dependencies anew for each library on each side.
fn describe(sources: &Path, home: &Path) -> anyhow::Result<PathBuf> {
    let target = home.join("target");
    // Cargo tells the two checkouts apart only by their files' times, hence the clean.
    for verb in [&["clean"][..], &["doc", "--no-deps", "--lib"]] {
        let mut cargo = checkout::cargo();
        cargo.current_dir(sources).args(verb);
        cargo.args(LIBRARIES.iter().flat_map(|name| ["--package", name]));
        cargo.env("CARGO_TARGET_DIR", &target);
        cargo.envs([("RUSTC_BOOTSTRAP", "1"), ("RUSTDOCFLAGS", RUSTDOC_FLAGS)]);
        checkout::run(&mut cargo)?;
    }
    Ok(target.join("doc"))
}
