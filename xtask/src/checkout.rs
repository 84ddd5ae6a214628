//! Where things are in the checkout, and how to build and run them.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, ensure};

/// The top of the checkout.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .parent()
        .expect("xtask lies inside the checkout")
}

/// Cargo, started at the top of the checkout.
pub fn cargo() -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.current_dir(root());
    // `cargo run` has set these for xtask. ring's build watches them, so passing them on would
    // rebuild the network stack at each change between `cargo xtask` and plain `cargo build`.
    for (name, _) in std::env::vars_os() {
        let text = name.to_string_lossy();
        if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
            command.env_remove(name);
        }
    }
    command
}

/// Runs a command to its end and fails if it does.
pub fn run(command: &mut Command) -> anyhow::Result<()> {
    let program = command.get_program().display().to_string();
    let status = command
        .status()
        .with_context(|| format!("cannot start {program}"))?;
    ensure!(status.success(), "{program} failed: {status}");
    Ok(())
}

/// The optimised `vxcook` binary, built if its code has changed. `VXCOOK_BIN` names another one.
///
/// Its copy of the demo world may be stale, so that editing inputs/ does not cost a build.
pub fn vxcook_binary() -> anyhow::Result<PathBuf> {
    build_vxcook(cargo().env("VXCOOK_KEEP_DEMO", "1"))
}

/// Like [`vxcook_binary`], but its `init` writes the demo world as it is now.
pub fn vxcook_binary_with_current_demo() -> anyhow::Result<PathBuf> {
    build_vxcook(&mut cargo())
}

fn build_vxcook(cargo: &mut Command) -> anyhow::Result<PathBuf> {
    if let Some(path) = std::env::var_os("VXCOOK_BIN") {
        return Ok(std::path::absolute(path)?);
    }
    let output = cargo
        .args(["build", "--release", "--package", "vxcook"])
        .arg("--message-format=json-render-diagnostics")
        .stderr(std::process::Stdio::inherit())
        .output()
        .context("cannot start cargo")?;
    ensure!(output.status.success(), "vxcook did not build");
    String::from_utf8_lossy(&output.stdout)
        .lines()
        .filter_map(|line| serde_json::from_str::<serde_json::Value>(line).ok())
        .find_map(|message| message["executable"].as_str().map(PathBuf::from))
        .context("cargo did not say where it put vxcook")
}

/// `vxcook`, working on the demo world and writing under the checkout unless told otherwise.
pub fn vxcook() -> anyhow::Result<Command> {
    let mut command = Command::new(vxcook_binary()?);
    command.env("VXCOOK_CHECKOUT", root());
    Ok(command)
}
