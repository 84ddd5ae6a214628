//! `cargo xtask player` and `cargo xtask browser`: the browser player, and its checks.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, ensure};

use crate::dist::licences;
use crate::{checkout, npm, psp};

const TARGET: &str = "wasm32-unknown-unknown";
/// Twice what a script may use.
const STACK_BYTES: usize = 512 << 10;

/// The arguments of `cargo xtask player`.
#[derive(Debug, clap::Args)]
pub struct PlayerArgs {
    /// Build the one that runs JavaScript guests, which needs clang and llvm-ar
    #[arg(long)]
    script: bool,
}

/// The arguments of `cargo xtask browser`.
#[derive(Debug, clap::Args)]
pub struct BrowserArgs {
    /// Run only the checks whose names match
    pattern: Option<String>,
    /// Run the linters and the type checker instead
    #[arg(long)]
    lint: bool,
    /// Chromium or Chrome [default: the one on PATH]
    #[arg(long, value_name = "FILE")]
    browser: Option<PathBuf>,
}

/// Builds the player and prints its path.
pub fn run_player(args: PlayerArgs) -> anyhow::Result<()> {
    println!("{}", player(args.script)?.display());
    Ok(())
}

/// Drives the page in Chromium, and has Khronos's validator read an export.
pub fn run_browser(args: BrowserArgs) -> anyhow::Result<()> {
    let home = checkout::root().join("runtime-psp/web");
    npm::install(&home)?;
    if args.lint {
        checkout::run(cargo("clippy", false)?.args(["--", "-D", "warnings"]))?;
        return checkout::run(npm::command(&home)?.args(["run", "--silent", "lint"]));
    }
    let mut node = Command::new("node");
    node.current_dir(&home)
        .env("VXCOOK_BIN", checkout::whole_vxcook()?)
        .env("VXCOOK_PLAYER", player(false)?)
        .env("VXCOOK_SCRIPT_PLAYER", player(true)?)
        .env(
            "VXCOOK_BROWSER",
            args.browser.map_or_else(npm::browser, Ok)?,
        )
        .arg("--test-reporter=spec")
        .args(args.pattern.map(|it| format!("--test-name-pattern={it}")))
        .arg("checks/all.js");
    checkout::run(&mut node)
}

/// The path of player.wasm or player-js.wasm, built if it is stale.
pub fn player(scripts: bool) -> anyhow::Result<PathBuf> {
    let mut cargo = cargo("rustc", scripts)?;
    cargo.args(["--crate-type", "cdylib", "--"]);
    cargo.arg(format!("-Clink-arg=-zstack-size={STACK_BYTES}"));
    checkout::run(&mut cargo).context("the player did not build")?;
    let built = target_dir().join(TARGET).join("player/vxcook_web.wasm");
    let mut wasm = fs::read(built).context("cannot read the player")?;
    // Whoever publishes a game passes this file on, so the notices travel inside it.
    let own = fs::read_to_string(checkout::root().join("LICENSE"))?;
    let others = licences::of(&[("runtime-psp/web/Cargo.toml", TARGET)])?;
    wasm.extend(custom_section("licenses", &format!("{own}\n{others}")));
    let path = target_dir().join(if scripts {
        "player-js.wasm"
    } else {
        "player.wasm"
    });
    vxcook_output::replace_if_different(&path, &wasm)?;
    Ok(path)
}

fn target_dir() -> PathBuf {
    checkout::root().join("target/player")
}

fn cargo(verb: &str, scripts: bool) -> anyhow::Result<Command> {
    let mut cargo = psp::cargo_with_library()?;
    cargo
        .args([
            verb,
            "--locked",
            "--package",
            "vxcook-web",
            "--profile",
            "player",
        ])
        .args(["--target", TARGET, "-Zbuild-std=core,alloc", "--target-dir"])
        .arg(target_dir());
    if scripts {
        for tool in ["clang", "llvm-ar"] {
            ensure!(
                Command::new(tool).arg("--version").output().is_ok(),
                "a player that runs scripts needs {tool}; install clang and llvm, and put them on PATH"
            );
        }
        cargo
            .env("CC_wasm32_unknown_unknown", "clang")
            .env("AR_wasm32_unknown_unknown", "llvm-ar")
            .env_remove("CFLAGS");
    } else {
        cargo.arg("--no-default-features");
    }
    Ok(cargo)
}

/// A section of a WebAssembly module that nothing runs.
fn custom_section(name: &str, text: &str) -> Vec<u8> {
    // LEB128, padded to its longest.
    let length =
        |len: usize| [0, 7, 14, 21, 28].map(|at| (len >> at) as u8 & 0x7f | u8::from(at < 28) << 7);
    let body = [&length(name.len()), name.as_bytes(), text.as_bytes()].concat();
    [&[0][..], &length(body.len()), &body].concat()
}
