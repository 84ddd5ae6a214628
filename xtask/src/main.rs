//! `cargo xtask`: the repository's chores, and every `vxcook` command built optimised.

mod bench;
mod checkout;
mod codegen;
mod dist;
mod goldens;
mod ppsspp;
mod psp;

use std::ffi::OsString;
use std::process::{Command, ExitCode};

use clap::Parser;

/// The repository's chores. Any other command, such as `cook`, goes to vxcook and works on the
/// demo world in inputs/; `cargo xtask vxcook --help` lists those.
#[derive(Debug, Parser)]
#[command(bin_name = "cargo xtask")]
enum Chore {
    /// Generate the Rust and the reference tables from spec/
    Codegen(codegen::Args),
    /// Check the demo world's pak, frames and sound against goldens/
    Goldens(goldens::Args),
    /// Time whole cooks against Pocket Voxel and against a plain copy of the pak
    Bench(bench::Args),
    /// Build the PSP program and print its path
    Eboot(psp::EbootArgs),
    /// Build the PSP program, then stage or run the game with `vxcook psp`
    Psp(psp::Args),
    /// Check the PSP program in PPSSPP, without a display
    Ppsspp(ppsspp::Args),
    /// Pack vxcook, the PSP program and the manual into an archive under dist/
    Dist,
    /// Run every check that a change must pass, installing what they need
    Ci,
    #[command(external_subcommand)]
    Vxcook(Vec<OsString>),
}

fn main() -> ExitCode {
    let done = match Chore::parse() {
        Chore::Codegen(args) => codegen::run(args).map(|()| ExitCode::SUCCESS),
        Chore::Goldens(args) => goldens::run(args).map(|()| ExitCode::SUCCESS),
        Chore::Bench(args) => bench::run(args).map(|()| ExitCode::SUCCESS),
        Chore::Eboot(args) => psp::run_eboot(args).map(|()| ExitCode::SUCCESS),
        Chore::Psp(args) => psp::command(args).and_then(|mut it| exit_code(&mut it)),
        Chore::Ppsspp(args) => ppsspp::run(args).map(|()| ExitCode::SUCCESS),
        Chore::Dist => dist::run().map(|()| ExitCode::SUCCESS),
        Chore::Ci => exit_code(Command::new("bash").arg(checkout::root().join(".ci/run"))),
        Chore::Vxcook(args) => forward(&args),
    };
    done.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}

/// Runs `vxcook` and passes its exit status on.
fn forward(args: &[OsString]) -> anyhow::Result<ExitCode> {
    let args = args.strip_prefix(&["vxcook".into()]).unwrap_or(args);
    let mut vxcook = if args.iter().any(|word| word == "init") {
        Command::new(checkout::vxcook_binary_with_current_demo()?)
    } else {
        checkout::vxcook()?
    };
    exit_code(vxcook.args(args))
}

fn exit_code(command: &mut Command) -> anyhow::Result<ExitCode> {
    let status = command.status()?;
    let code = status.code().and_then(|code| u8::try_from(code).ok());
    Ok(code.map_or(ExitCode::FAILURE, ExitCode::from))
}
