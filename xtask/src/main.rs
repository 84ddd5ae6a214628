//! `cargo xtask`: the repository's chores, and every `vxcook` command built optimised.

mod bench;
mod checkout;
mod codegen;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::Parser;

/// The repository's chores. Any other command, such as `cook`, goes to vxcook and works on the
/// demo world in inputs/; `cargo xtask vxcook --help` lists those.
#[derive(Debug, Parser)]
#[command(bin_name = "cargo xtask")]
enum Chore {
    /// Generate the Rust and the reference tables from spec/
    Codegen(codegen::Args),
    /// Time whole cooks against the peer and against a plain copy of the pak
    Bench(bench::Args),
    #[command(external_subcommand)]
    Vxcook(Vec<OsString>),
}

fn main() -> ExitCode {
    let done = match Chore::parse() {
        Chore::Codegen(args) => codegen::run(args).map(|()| ExitCode::SUCCESS),
        Chore::Bench(args) => bench::run(args).map(|()| ExitCode::SUCCESS),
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
    let status = checkout::vxcook()?.args(args).status()?;
    let code = status.code().and_then(|code| u8::try_from(code).ok());
    Ok(code.map_or(ExitCode::FAILURE, ExitCode::from))
}
