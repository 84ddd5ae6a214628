//! Finds or fetches what a PSP build needs. What is fetched goes under target/psp-tools.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, bail};

use crate::checkout;

const CARGO_PSP_VERSION: &str = "0.2.8";
const LIBRARY: &str = "lib/rustlib/src/rust/library";

/// The program that turns an ELF into a module that a PSP loads.
pub fn prxgen() -> anyhow::Result<PathBuf> {
    let root = home().join(format!("cargo-psp-{CARGO_PSP_VERSION}"));
    let program = root.join(format!("bin/prxgen{}", std::env::consts::EXE_SUFFIX));
    if !program.is_file() {
        eprintln!("installing prxgen from cargo-psp {CARGO_PSP_VERSION}");
        let mut install = checkout::cargo();
        install
            .args(["install", "cargo-psp", "--version", CARGO_PSP_VERSION])
            .args([
                "--bin", "prxgen", "--locked", "--debug", "--quiet", "--root",
            ])
            .arg(&root)
            // It runs for a moment, so the quickest build is the best.
            .env("CARGO_PROFILE_DEV_DEBUG", "false");
        checkout::run(&mut install).context("cannot install prxgen")?;
    }
    Ok(program)
}

/// The standard library's source, unless the toolchain has its own.
pub fn library_source() -> anyhow::Result<Option<PathBuf>> {
    let has_library = |root: &Path| root.join(LIBRARY).join("Cargo.lock").is_file();
    let sysroot = PathBuf::from(rustc(&["--print", "sysroot"])?);
    if has_library(&sysroot) {
        return Ok(None);
    }
    let version = rustc(&["--version"])?;
    let version = version.split(' ').nth(1).unwrap_or_default();
    let copy = home().join(format!("rust-src-{version}"));
    let succeeds = |command: &mut Command| {
        let status = command.stdout(std::io::stderr()).status();
        status.is_ok_and(|status| status.success())
    };
    if !has_library(&copy) {
        eprintln!("fetching the source of Rust {version}'s standard library");
        // This one comes first because it leaves the toolchain as it is.
        succeeds(
            Command::new("micromamba")
                .args(["create", "--yes", "--quiet", "--no-deps"])
                .args(["--channel", "conda-forge", "--prefix"])
                .arg(&copy)
                .arg(format!("rust-src={version}")),
        );
    }
    if has_library(&copy) {
        return Ok(Some(copy.join(LIBRARY)));
    }
    if succeeds(Command::new("rustup").args(["component", "add", "rust-src"]))
        && has_library(&sysroot)
    {
        return Ok(None);
    }
    bail!(
        "a PSP build needs the standard library's source in {}; run `rustup component add rust-src`, or install your system's rust-src package",
        sysroot.join(LIBRARY).display()
    )
}

fn home() -> PathBuf {
    checkout::root().join("target/psp-tools")
}

fn rustc(args: &[&str]) -> anyhow::Result<String> {
    let output = Command::new(std::env::var_os("RUSTC").unwrap_or_else(|| "rustc".into()))
        .current_dir(checkout::root())
        .args(args)
        .output()
        .context("cannot start rustc")?;
    Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}
