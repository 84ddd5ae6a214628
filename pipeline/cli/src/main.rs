//! The `vxcook` command line.

mod arguments;
mod classes;
mod commands;
mod context;
mod logging;
mod pak_file;
mod progress;
mod report;
mod survey;
mod words;

use std::process::ExitCode;

use clap::Parser;

use crate::context::Context;

/// Cooks a Game Boy tile world into one pak of voxel meshes, textures and sound
#[derive(Debug, Parser)]
#[command(name = "vxcook", version)]
struct Cli {
    #[command(flatten)]
    context: Context,
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    let Err(error) = run(Cli::parse()) else {
        return ExitCode::SUCCESS;
    };
    // `vxcook inspect | head` has done what was asked.
    let cause = error.downcast_ref::<std::io::Error>();
    if cause.is_some_and(|cause| cause.kind() == std::io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    if !error.is::<report::Reported>() {
        report::error(&error);
    }
    if progress::interrupted() {
        progress::INTERRUPTED_STATUS.into()
    } else {
        ExitCode::FAILURE
    }
}

fn run(cli: Cli) -> anyhow::Result<()> {
    let _logging = logging::start(cli.context.verbose, cli.command.timings())?;
    cli.command.run(&cli.context)
}
