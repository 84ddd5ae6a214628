//! Where things are in the checkout, and how to build them.
#![doc(hidden)]

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, io};

/// The commands that go to the `xtask` program. Any other goes to `vxcook`.
pub const CHORES: &[&str] = &[
    "animation",
    "bench",
    "browser",
    "ci",
    "codegen",
    "dist",
    "eboot",
    "goldens",
    "player",
    "ppsspp",
    "psp",
    "semver",
    "windows",
];

const RELEASE: &str = "release";

/// The top of the checkout.
pub fn root() -> &'static Path {
    let mut folders = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors();
    folders.nth(2).expect("xtask lies inside the checkout")
}

/// Cargo, started at the top of the checkout.
pub fn cargo() -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.current_dir(root());
    // `cargo run` has set these for xtask. ring's build watches them, so passing them on would
    // rebuild the network stack at each change between `cargo xtask` and plain `cargo build`.
    for (name, _) in env::vars_os() {
        let text = name.to_string_lossy();
        if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
            command.env_remove(name);
        }
    }
    command
}

/// The optimised `xtask` program, built if its code has changed.
pub fn chores() -> io::Result<PathBuf> {
    build(cargo().arg("build"), "xtask", RELEASE)
}

/// The optimised `vxcook` as it is installed, with every feature and the demo world as it is now.
pub fn whole_vxcook() -> io::Result<PathBuf> {
    build_vxcook(cargo().arg("build"), RELEASE)
}

/// `vxcook` with no more features and optimisation than these arguments need.
fn vxcook_for(args: &[OsString]) -> io::Result<PathBuf> {
    let mut cargo = cargo();
    cargo.args(["build", "--no-default-features", "--features"]);
    cargo.arg(features_for(args).join(","));
    if !has(args, "init") {
        // Its copy of the demo world may then be stale, so that editing inputs/ costs no build.
        cargo.env("VXCOOK_KEEP_DEMO", "1");
    }
    build_vxcook(&mut cargo, profile_for(args))
}

/// `vxcook` with these arguments, working on the demo world and writing under the checkout unless
/// they say otherwise.
pub fn vxcook(args: &[OsString]) -> io::Result<Command> {
    let mut command = Command::new(vxcook_for(args)?);
    command.env("VXCOOK_CHECKOUT", root()).args(args);
    Ok(command)
}

/// Runs a command and passes its exit status on.
pub fn exit_code(command: &mut Command) -> io::Result<ExitCode> {
    let status = command.status()?;
    let code = status.code().and_then(|code| u8::try_from(code).ok());
    Ok(code.map_or(ExitCode::FAILURE, ExitCode::from))
}

/// The demo's five maps are too few to repay the minutes that a full optimisation takes.
fn profile_for(args: &[OsString]) -> &'static str {
    if has(args, "--project") {
        RELEASE
    } else {
        "demo"
    }
}

/// The features of `vxcook` that a command needs. Each takes minutes to build.
fn features_for(args: &[OsString]) -> Vec<&'static str> {
    let features = [
        ("remote", has(args, "--remote-cache")),
        (
            "script",
            ["play", "--play", "--guest"].iter().any(|it| has(args, it)),
        ),
        ("serve", has(args, "--serve")),
    ];
    let needed = features.into_iter().filter(|(_, needed)| *needed);
    needed.map(|(name, _)| name).collect()
}

/// Whether a word is among the arguments, alone or with `=` and a value.
fn has(args: &[OsString], word: &str) -> bool {
    let mut args = args.iter().map(|arg| arg.to_string_lossy());
    args.any(|arg| arg.split('=').next() == Some(word))
}

/// `VXCOOK_BIN` names a binary to take instead.
fn build_vxcook(cargo: &mut Command, profile: &str) -> io::Result<PathBuf> {
    match env::var_os("VXCOOK_BIN") {
        Some(path) => std::path::absolute(path),
        None => build(cargo, "vxcook", profile),
    }
}

fn build(cargo: &mut Command, package: &str, profile: &str) -> io::Result<PathBuf> {
    let status = (cargo.args(["--profile", profile, "--package", package])).status()?;
    if !status.success() {
        return Err(io::Error::other(format!("{package} did not build")));
    }
    // Wherever Cargo's settings put this program, they put that one too.
    let mut program = env::current_exe()?;
    program.pop();
    program.set_file_name(profile);
    Ok(program.join(format!("{package}{}", env::consts::EXE_SUFFIX)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_project_of_the_users_gets_the_fully_optimised_build() {
        assert_eq!(profile_for(&["cook".into(), "--watch".into()]), "demo");
        assert_eq!(profile_for(&["cook".into(), "--project=a".into()]), RELEASE);
    }

    #[test]
    fn only_a_command_with_a_remote_cache_builds_the_network_stack() {
        let features = |line: &str| {
            let args: Vec<_> = line.split(' ').map(OsString::from).collect();
            features_for(&args)
        };
        assert_eq!(features("cook --watch"), [""; 0]);
        assert_eq!(features("cook --play"), ["script"]);
        assert_eq!(features("cook --remote-cache grpc://host"), ["remote"]);
        assert_eq!(features("cook --remote-cache=grpc://host"), ["remote"]);
    }
}
