//! `cargo xtask semver`: holds the public Rust items to those of a release.

use std::env;
use std::process::Command;

use anyhow::Context;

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

/// The arguments of `cargo xtask semver`.
#[derive(Debug, clap::Args)]
pub struct Args {
    /// The released commit
    #[arg(long, value_name = "COMMIT", default_value = "508539b")]
    baseline: String,
}

/// Runs the chore, installing cargo-semver-checks under target/ the first time.
pub fn run(args: Args) -> anyhow::Result<()> {
    let home = checkout::root().join(format!("target/cargo-semver-checks-{VERSION}"));
    let program = home.join(format!(
        "bin/cargo-semver-checks{}",
        env::consts::EXE_SUFFIX
    ));
    if !program.is_file() {
        let mut install = checkout::cargo();
        install
            .args(["install", "cargo-semver-checks", "--version", VERSION])
            .args(["--locked", "--debug", "--root"])
            .arg(&home)
            .env("CARGO_PROFILE_DEV_DEBUG", "false");
        checkout::run(&mut install).context("cannot install cargo-semver-checks")?;
    }
    let mut check = Command::new(program);
    check
        .current_dir(checkout::root())
        .args(["semver-checks", "--release-type", "minor", "--baseline-rev"])
        .arg(args.baseline)
        // Left to itself it skips every crate that is not published.
        .args(LIBRARIES.iter().flat_map(|name| ["--package", name]));
    checkout::run(&mut check)
}
