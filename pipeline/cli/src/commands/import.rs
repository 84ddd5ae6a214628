//! `vxcook import`.

/// The arguments of `vxcook import`.
#[derive(Debug, clap::Args)]
pub struct Args {}

/// Runs the command.
pub fn run(_context: &crate::Context, _args: Args) -> anyhow::Result<()> {
    anyhow::bail!("this command is not built yet")
}
