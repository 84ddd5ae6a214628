//! The repository's chores, which `cargo xtask` builds and starts through `launcher/`.

mod animation;
mod bench;
mod checkout;
mod codegen;
mod dist;
mod goldens;
mod npm;
mod ppsspp;
mod psp;
mod semver;
mod watcher;
mod web;
mod windows;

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
    /// Build the browser player and print its path; `cargo xtask web` does so by itself
    Player(web::PlayerArgs),
    /// Check the browser player in Chromium, and an export with Khronos's validator
    Browser(web::BrowserArgs),
    /// Build for Windows, run the tests under Wine, and hold its paks to Linux's
    Windows(windows::Args),
    /// Pack vxcook, the PSP program, the player and the manual under dist/, for this system and for Windows
    Dist,
    /// Film a few saves arriving in the window, for the README
    Animation,
    /// Run every check that a change must pass, installing what they need
    Ci,
    /// Check that every released Rust item still compiles for its users
    Semver(semver::Args),
}

fn main() -> ExitCode {
    let done = match Chore::parse() {
        Chore::Codegen(args) => codegen::run(args).map(|()| ExitCode::SUCCESS),
        Chore::Goldens(args) => goldens::run(args).map(|()| ExitCode::SUCCESS),
        Chore::Bench(args) => bench::run(args).map(|()| ExitCode::SUCCESS),
        Chore::Eboot(args) => psp::run_eboot(args).map(|()| ExitCode::SUCCESS),
        Chore::Psp(args) => psp::command(args).and_then(|mut it| exit_code(&mut it)),
        Chore::Ppsspp(args) => ppsspp::run(args).map(|()| ExitCode::SUCCESS),
        Chore::Player(args) => web::run_player(args).map(|()| ExitCode::SUCCESS),
        Chore::Browser(args) => web::run_browser(args).map(|()| ExitCode::SUCCESS),
        Chore::Windows(args) => windows::run(args).map(|()| ExitCode::SUCCESS),
        Chore::Animation => animation::run().map(|()| ExitCode::SUCCESS),
        Chore::Dist => dist::run().map(|()| ExitCode::SUCCESS),
        Chore::Ci => exit_code(Command::new("bash").arg(checkout::root().join(".ci/run"))),
        Chore::Semver(args) => semver::run(args).map(|()| ExitCode::SUCCESS),
    };
    done.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}

fn exit_code(command: &mut Command) -> anyhow::Result<ExitCode> {
    Ok(xtask_launcher::exit_code(command)?)
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn the_launcher_knows_every_chore() {
        let command = super::Chore::command();
        let mut chores: Vec<_> = command.get_subcommands().map(|it| it.get_name()).collect();
        chores.sort_unstable();
        assert_eq!(chores, xtask_launcher::CHORES);
    }
}
