//! `cargo xtask player` and `cargo xtask browser`: the browser player, and its checks.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Context;

use crate::{checkout, npm, psp};

const TARGET: &str = "wasm32-unknown-unknown";

/// The arguments of `cargo xtask player`.
#[derive(Debug, clap::Args)]
pub struct PlayerArgs {}

/// The arguments of `cargo xtask browser`.
#[derive(Debug, clap::Args)]
pub struct BrowserArgs {
    /// Run only the checks whose names match
    pattern: Option<String>,
    /// Run the linter and the type checker on the JavaScript instead
    #[arg(long)]
    lint: bool,
    /// Chromium or Chrome [default: the one on PATH]
    #[arg(long, value_name = "FILE")]
    browser: Option<PathBuf>,
}

/// Builds the player and prints its path.
pub fn run_player(_: PlayerArgs) -> anyhow::Result<()> {
    println!("{}", player()?.display());
    Ok(())
}

/// Drives the page in Chromium, and has Khronos's validator read an export.
pub fn run_browser(args: BrowserArgs) -> anyhow::Result<()> {
    let home = checkout::root().join("runtime-psp/web");
    npm::install(&home)?;
    if args.lint {
        return checkout::run(npm::command(&home)?.args(["run", "--silent", "lint"]));
    }
    let mut node = Command::new("node");
    node.current_dir(&home)
        .env("VXCOOK_BIN", checkout::whole_vxcook()?)
        .env("VXCOOK_PLAYER", player()?)
        .env(
            "VXCOOK_BROWSER",
            args.browser.map_or_else(npm::browser, Ok)?,
        )
        .arg("--test-reporter=spec")
        .args(args.pattern.map(|it| format!("--test-name-pattern={it}")))
        .arg("checks/all.js");
    checkout::run(&mut node)
}

/// The path of player.wasm, built if it is stale.
pub fn player() -> anyhow::Result<PathBuf> {
    let target_dir = checkout::root().join("target/player");
    let mut cargo = psp::cargo_with_library()?;
    cargo
        .args(["rustc", "--locked", "--package", "vxcook-web"])
        .args(["--crate-type", "cdylib", "--profile", "player"])
        .args(["--target", TARGET, "-Zbuild-std=core,alloc", "--target-dir"])
        .arg(&target_dir);
    checkout::run(&mut cargo).context("the player did not build")?;
    Ok(target_dir.join(TARGET).join("player/vxcook_web.wasm"))
}
