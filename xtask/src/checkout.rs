//! Where things are in the checkout, and how to build and run them.

use std::process::Command;

use anyhow::{Context, ensure};
pub use xtask_launcher::{cargo, root, vxcook, whole_vxcook};

/// Runs a command to its end and fails if it does.
pub fn run(command: &mut Command) -> anyhow::Result<()> {
    let program = command.get_program().display().to_string();
    let status = command
        .status()
        .with_context(|| format!("cannot start {program}"))?;
    ensure!(status.success(), "{program} failed: {status}");
    Ok(())
}
