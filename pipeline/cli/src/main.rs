//! The `vxcook` command line.

// These macros panic on a closed pipe.
#![deny(clippy::print_stdout, clippy::print_stderr)]

mod arguments;
mod changes;
mod chart;
mod classes;
mod commands;
mod companion;
mod context;
mod flat;
mod guest;
mod humanize;
mod logging;
mod outputs;
mod pak_file;
mod progress;
mod reach;
mod report;
mod review;
mod stdout;
mod survey;

use std::process::ExitCode;

use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser};

use crate::context::Context;

/// With the system's allocator, a cook spends a tenth of its time there.
#[global_allocator]
static HEAP: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Cooks a tile world into one pak of voxel meshes, textures and sound
#[derive(Debug, Parser)]
#[command(name = "vxcook", version)]
struct Cli {
    #[command(flatten)]
    context: Context,
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    let matches = Cli::command().get_matches();
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let report = cli.command.reporter();
    let Err(error) = run(cli, &matches) else {
        return ExitCode::SUCCESS;
    };
    if !error.is::<report::Reported>() {
        report(&error);
    }
    if progress::interrupted() {
        progress::INTERRUPTED_STATUS.into()
    } else {
        ExitCode::FAILURE
    }
}

fn run(cli: Cli, matches: &ArgMatches) -> anyhow::Result<()> {
    outputs::guard(&cli.context, matches)?;
    let _logging = logging::start(cli.context.verbose, cli.command.timings())?;
    cli.command.run(&cli.context)?;
    stdout::finish()
}
