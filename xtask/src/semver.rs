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
/// Items that are now re-exported from another crate, where cargo-semver-checks cannot see them.
/// `pipeline/cli/tests/it/released.rs` uses each by its released path.
const RE_EXPORTED: [&str; 3] = [
    "struct vxcook_core::Vec3,",
    "struct vxcook_generators::toolkit::Vec3,",
    "function vxcook_generators::toolkit::vec3,",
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
    let mut broken = Vec::new();
    for library in LIBRARIES {
        let file = format!("{}.json", library.replace('-', "_"));
        let mut check = Command::new(&program);
        check.args(["semver-checks", "--release-type=minor", "--color=never"]);
        check.arg("--baseline-rustdoc").arg(released.join(&file));
        check.arg("--current-rustdoc").arg(current.join(&file));
        let output = check.output().context("cannot start cargo-semver-checks")?;
        let said = [output.stdout, output.stderr].concat();
        let said = String::from_utf8_lossy(&said);
        if output.status.success() || names_only_re_exports(&said) {
            eprintln!("{library}: no break");
        } else {
            eprintln!("{library}:\n{said}");
            broken.push(library);
        }
    }
    ensure!(broken.is_empty(), "{} failed", broken.join(", "));
    Ok(())
}

/// Whether a report has failures, and all of them are among [`RE_EXPORTED`].
fn names_only_re_exports(report: &str) -> bool {
    let lists = report.split("Failed in:\n").skip(1);
    let is_item = |line: &&str| line.starts_with("  ") && !line.starts_with("   ");
    let mut items = lists
        .flat_map(|it| it.lines().take_while(is_item))
        .peekable();
    let is_known = |item: &str| RE_EXPORTED.iter().any(|it| item.trim().starts_with(it));
    items.peek().is_some() && items.all(is_known)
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

#[test]
fn only_the_listed_re_exports_are_excused() {
    let known = "Failed in:\n  struct vxcook_core::Vec3, previously in file a.rs:7\n";
    assert!(names_only_re_exports(&format!("{known}    Parsing\n")));
    assert!(!names_only_re_exports(&format!(
        "{known}  struct vxcook_core::Bounds, previously\n"
    )));
    assert!(!names_only_re_exports("error: cannot read the file\n"));
}
