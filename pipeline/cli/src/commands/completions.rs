//! `vxcook completions`.

use std::io::Write;

use clap::CommandFactory;
use clap_complete::Shell;

use crate::stdout::Stdout;

/// The arguments of `vxcook completions`.
#[derive(Debug, clap::Args)]
pub struct Args {
    /// The shell to print a script for
    shell: Shell,
}

/// Runs the command.
pub fn run(args: &Args) -> anyhow::Result<()> {
    // Through a buffer, because clap_complete panics if it cannot write.
    let mut script = Vec::new();
    let mut command = crate::Cli::command();
    clap_complete::generate(args.shell, &mut command, "vxcook", &mut script);
    Ok(Stdout.write_all(&script)?)
}
