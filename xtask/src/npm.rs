//! Finds or installs the browser and the npm packages that checks run in.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Context;

use crate::checkout;

const BROWSERS: [&str; 4] = ["chromium", "chromium-browser", "google-chrome", "chrome"];

/// Installs a folder's packages, unless they are those of its lock file.
pub fn install(home: &Path) -> anyhow::Result<()> {
    let lock = fs::read(home.join("package-lock.json"))?;
    let stamp = home.join("node_modules/.installed");
    if fs::read(&stamp).is_ok_and(|installed| installed == lock) {
        return Ok(());
    }
    eprintln!("installing the npm packages of {}", home.display());
    let flags = [
        "--include=dev",
        "--ignore-scripts",
        "--no-audit",
        "--no-fund",
    ];
    checkout::run(command(home)?.arg("ci").args(flags))?;
    Ok(fs::write(stamp, lock)?)
}

/// npm, in a folder.
pub fn command(home: &Path) -> anyhow::Result<Command> {
    let npm = on_path(if cfg!(windows) { "npm.cmd" } else { "npm" });
    let mut npm = Command::new(npm.context("cannot find npm; install Node.js 20 or later")?);
    npm.current_dir(home);
    Ok(npm)
}

/// The Chromium on PATH. Without one it tries apt, which works for root, as in a container.
pub fn browser() -> anyhow::Result<PathBuf> {
    let find = || BROWSERS.into_iter().find_map(on_path);
    if find().is_none() && on_path("apt-get").is_some() {
        eprintln!("installing Chromium");
        let apt = |args: &[&str]| {
            let mut apt = Command::new("apt-get");
            checkout::run(apt.env("DEBIAN_FRONTEND", "noninteractive").args(args))
        };
        _ = apt(&["update", "-qq"])
            .and_then(|()| apt(&["install", "-qq", "--no-install-recommends", "chromium"]));
    }
    find().context("cannot find Chromium; install it, or name it or Chrome with --browser")
}

fn on_path(name: impl AsRef<Path>) -> Option<PathBuf> {
    std::env::split_paths(&std::env::var_os("PATH")?)
        .map(|folder| folder.join(&name))
        .find(|path| path.is_file())
}
