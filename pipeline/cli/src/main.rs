//! The `vxcook` command line.

mod commands;
mod context;
mod report;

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
    let cli = Cli::parse();
    match cli.command.run(&cli.context) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            if !error.is::<report::Reported>() {
                eprintln!("error: {error:#}");
            }
            ExitCode::FAILURE
        }
    }
}
