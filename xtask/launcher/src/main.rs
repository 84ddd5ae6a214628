//! `cargo xtask`: hands a chore to the `xtask` program, and any other command to `vxcook`.

use std::ffi::OsString;
use std::io;
use std::process::{Command, ExitCode};

use xtask_launcher::{CHORES, chores, exit_code, vxcook};

fn main() -> ExitCode {
    let args: Vec<OsString> = std::env::args_os().skip(1).collect();
    launch(&args).unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::FAILURE
    })
}

fn launch(args: &[OsString]) -> io::Result<ExitCode> {
    let first = args.first().map(|word| word.to_string_lossy());
    match first.as_deref().unwrap_or("help") {
        "vxcook" => exit_code(&mut vxcook(&args[1..])?),
        word if word == "help" || word.starts_with('-') || CHORES.contains(&word) => {
            exit_code(Command::new(chores()?).args(args))
        }
        _ => exit_code(&mut vxcook(args)?),
    }
}
