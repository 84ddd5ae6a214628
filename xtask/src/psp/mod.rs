//! `cargo xtask eboot` and `cargo xtask psp`: the PSP program, built with a stable compiler.

mod package;
mod quickjs;
mod tools;

use std::ffi::OsString;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, ensure};

use crate::checkout;

/// Words of the program's own panic handler, which the linker drops if it picks the `psp` crate's.
const PANIC_WORDS: &[u8] = b"this is a bug in vxcook";

/// The arguments of `cargo xtask eboot`.
#[derive(Debug, clap::Args)]
pub struct EbootArgs {
    /// Run rustfmt and clippy on it instead
    #[arg(long)]
    lint: bool,
    /// Take the one that runs JavaScript too, which needs clang
    #[arg(long)]
    script: bool,
}

/// The arguments of `cargo xtask psp`.
#[derive(Debug, clap::Args)]
#[command(disable_help_flag = true)]
pub struct Args {
    /// Those of `vxcook psp`
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    rest: Vec<OsString>,
}

/// Builds the EBOOT and prints its path, or lints it.
pub fn run_eboot(args: EbootArgs) -> anyhow::Result<()> {
    if args.lint {
        checkout::run(
            checkout::cargo()
                .current_dir(home())
                .args(["fmt", "--check"]),
        )?;
        return checkout::run(cargo("clippy", args.script)?.args(["--", "-D", "warnings"]));
    }
    println!("{}", eboot(args.script)?.display());
    Ok(())
}

/// `vxcook psp`, which has the EBOOT that it needs built.
pub fn command(args: Args) -> anyhow::Result<Command> {
    Ok(checkout::vxcook(&[vec!["psp".into()], args.rest].concat())?)
}

/// The path of EBOOT.PBP or EBOOT-JS.PBP, built if it is stale. It fetches the tools that are missing.
pub fn eboot(with_script: bool) -> anyhow::Result<PathBuf> {
    let prxgen = tools::prxgen()?;
    checkout::run(&mut cargo("build", with_script)?).context("the PSP program did not build")?;
    let built = home().join("target/mipsel-sony-psp/release");
    let mut elf = fs::read(built.join("voxelmon")).context("cannot read the PSP program")?;
    ensure!(
        elf.windows(PANIC_WORDS.len()).any(|it| it == PANIC_WORDS),
        "the PSP program was linked without its panic handler; see runtime-psp/eboot/src/screen.rs"
    );
    package::count_imports(&mut elf)?;
    let (counted, prx) = (built.join("voxelmon.elf"), built.join("voxelmon.prx"));
    fs::write(&counted, elf)?;
    checkout::run(Command::new(prxgen).args([&counted, &prx]))?;

    let icon = fs::read(home().join("icon.png")).context("cannot read icon.png")?;
    let prx = fs::read(prx)?;
    package::check_relocations(&prx)?;
    let eboot = built.join(if with_script {
        "EBOOT-JS.PBP"
    } else {
        "EBOOT.PBP"
    });
    vxcook_output::replace(&eboot, &package::pbp(&icon, &prx))?;
    Ok(eboot)
}

fn home() -> PathBuf {
    checkout::root().join("runtime-psp/eboot")
}

/// Cargo in the program's folder, able to rebuild `core` for it.
fn cargo(verb: &str, with_script: bool) -> anyhow::Result<Command> {
    let mut command = cargo_with_library()?;
    command
        .current_dir(home())
        .args([verb, "--release", "--locked", "--target-dir", "target"]);
    if with_script {
        quickjs::enable(&mut command, &home())?;
    }
    Ok(command)
}

/// Cargo, able to rebuild `core` for a target that the toolchain has no library for.
pub fn cargo_with_library() -> anyhow::Result<Command> {
    let mut command = checkout::cargo();
    command
        .env("RUSTC_BOOTSTRAP", "1")
        // Flags meant for this machine's processor would stop the build.
        .env("CARGO_ENCODED_RUSTFLAGS", "")
        .env_remove("CARGO_BUILD_TARGET");
    if let Some(library) = tools::library_source()? {
        // Cargo has no other way to take that source from outside the toolchain.
        command.env("__CARGO_TESTS_ONLY_SRC_ROOT", library);
    }
    Ok(command)
}
