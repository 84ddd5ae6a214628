//! `cargo xtask codegen`.

/// The arguments of `cargo xtask codegen`.
#[derive(Debug, clap::Args)]
pub struct Args {}

/// Runs the chore.
pub fn run(_args: Args) -> anyhow::Result<()> {
    anyhow::bail!("this chore is not built yet")
}
