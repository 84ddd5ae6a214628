//! `cargo xtask dist`: archives that work without Rust, for this system and for Windows.

mod archive;
pub mod licences;

use std::env::consts::{ARCH, OS};
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, ensure};

use crate::{checkout, psp, web, windows};
use archive::Files;

/// Each shell, and the name that it loads completions from.
const COMPLETIONS: [(&str, &str); 4] = [
    ("bash", "vxcook.bash"),
    ("zsh", "_vxcook"),
    ("fish", "vxcook.fish"),
    ("powershell", "_vxcook.ps1"),
];

/// Runs the chore.
pub fn run() -> anyhow::Result<()> {
    let binary = checkout::whole_vxcook()?;
    let common = common_files(&binary)?;
    pack(&common, &binary, &format!("{ARCH}-{OS}"), "host-tuple")?;
    if cfg!(windows) {
        return Ok(());
    }
    if !windows::has_compiler() {
        eprintln!(
            "there is no archive for Windows; {}",
            windows::COMPILER_HINT
        );
        return Ok(());
    }
    let binary = windows::whole_vxcook()?;
    pack(&common, &binary, "x86_64-windows", windows::TARGET)
}

/// What is the same on every system.
fn common_files(binary: &Path) -> anyhow::Result<Files> {
    let mut files = Files::new();
    for with_script in [false, true] {
        add(&mut files, "", &psp::eboot(with_script)?)?;
        add(&mut files, "", &web::player(with_script)?)?;
    }
    for name in ["README.md", "LICENSE", "docs"] {
        add(&mut files, "", &checkout::root().join(name))?;
    }
    for (shell, name) in COMPLETIONS {
        let script = Command::new(binary).args(["completions", shell]).output()?;
        ensure!(script.status.success(), "no completions for {shell}");
        files.insert(format!("completions/{name}"), script.stdout);
    }
    Ok(files)
}

/// Adds a file, or all that is in a folder, under its own name after `prefix`.
fn add(files: &mut Files, prefix: &str, path: &Path) -> anyhow::Result<()> {
    let name = format!("{prefix}{}", path.file_name().unwrap_or_default().display());
    if path.is_dir() {
        let prefix = name + "/";
        return fs::read_dir(path)?.try_for_each(|entry| add(files, &prefix, &entry?.path()));
    }
    let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    files.insert(name, bytes);
    Ok(())
}

/// Writes one system's archive and prints its path. `target` is that system as Cargo names it.
fn pack(common: &Files, binary: &Path, system: &str, target: &str) -> anyhow::Result<()> {
    let mut files = common.clone();
    add(&mut files, "", binary)?;
    let notices = licences::of(&licences::programs(target))?;
    files.insert("THIRD-PARTY-LICENSES.txt".into(), notices.into());

    let name = format!("vxcook-{}-{system}", env!("CARGO_PKG_VERSION"));
    let (extension, bytes) = match system.ends_with("windows") {
        true => ("zip", archive::zip(&name, &files)?),
        false => ("tar.gz", archive::tar_gz(&name, &files, "vxcook")?),
    };
    let folder = checkout::root().join("dist");
    let path = folder.join(format!("{name}.{extension}"));
    fs::create_dir_all(folder)
        .and_then(|()| vxcook_output::replace(&path, &bytes))
        .with_context(|| format!("cannot write {}", path.display()))?;
    println!("{}", path.display());
    Ok(())
}
