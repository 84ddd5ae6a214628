//! `cargo xtask dist`: an archive that works without Rust.

pub mod licences;

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use anyhow::Context;
use flate2::Compression;
use flate2::write::GzEncoder;

use crate::{checkout, psp, web};

/// Each shell, and the name that it loads completions from.
const COMPLETIONS: [(&str, &str); 4] = [
    ("bash", "vxcook.bash"),
    ("zsh", "_vxcook"),
    ("fish", "vxcook.fish"),
    ("powershell", "_vxcook.ps1"),
];

/// Runs the chore.
pub fn run() -> anyhow::Result<()> {
    let root = checkout::root();
    let binary = checkout::whole_vxcook()?;
    let (eboot, script_eboot) = (psp::eboot(false)?, psp::eboot(true)?);
    let (player, script_player) = (web::player(false)?, web::player(true)?);
    let made = tempfile::tempdir()?;
    write_completions(&binary, &made.path().join("completions"))?;
    fs::write(
        made.path().join("THIRD-PARTY-LICENSES.txt"),
        licences::of(&licences::PROGRAMS)?,
    )?;

    let name = format!("vxcook-{}-{ARCH}-{OS}", env!("CARGO_PKG_VERSION"));
    let path = root.join(format!("dist/{name}.tar.gz"));
    fs::create_dir_all(root.join("dist"))?;
    let file = File::create(&path).with_context(|| format!("cannot write {}", path.display()))?;
    let mut archive = tar::Builder::new(GzEncoder::new(file, Compression::default()));
    archive.mode(tar::HeaderMode::Deterministic);
    let top = Path::new(&name);
    archive.append_dir_all(top, made.path())?;
    archive.append_path_with_name(binary, top.join(format!("vxcook{EXE_SUFFIX}")))?;
    archive.append_path_with_name(eboot, top.join("EBOOT.PBP"))?;
    archive.append_path_with_name(script_eboot, top.join("EBOOT-JS.PBP"))?;
    archive.append_path_with_name(player, top.join("player.wasm"))?;
    archive.append_path_with_name(script_player, top.join("player-js.wasm"))?;
    for file in ["README.md", "LICENSE"] {
        archive.append_path_with_name(root.join(file), top.join(file))?;
    }
    archive.append_dir_all(top.join("docs"), root.join("docs"))?;
    archive.into_inner()?.finish()?;
    println!("{}", path.display());
    Ok(())
}

fn write_completions(binary: &Path, dir: &Path) -> anyhow::Result<()> {
    fs::create_dir(dir)?;
    COMPLETIONS.iter().try_for_each(|(shell, name)| {
        let script = File::create(dir.join(name))?;
        checkout::run(
            Command::new(binary)
                .args(["completions", shell])
                .stdout(script),
        )
    })
}
