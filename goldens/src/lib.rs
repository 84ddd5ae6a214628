//! Checks a `vxcook` binary against the demo world's recorded pak, frames and sound.
//!
//! `cargo xtask goldens` runs this on the optimised binary and the tests on the debug one, so the
//! two builds are held to the same bytes.

mod records;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, ensure};

pub use self::records::Records;

/// The quality rungs that frames are recorded at.
pub const RUNGS: [&str; 2] = ["psp", "desktop"];
const PAK_DIGEST: &str = "pak.blake3";
const SOUND_DIGESTS: &str = "sound.blake3";
const FRAMES: &str = "frames";
/// Stands for the pictures of whole maps, which show whatever the tapes do not pass.
const WHOLE_MAPS: &str = "maps";

/// The folder of scripts and records.
pub fn folder() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Every tape and trace, in order of name.
pub fn scripts() -> anyhow::Result<Vec<PathBuf>> {
    let mut scripts = files_in(folder())?;
    scripts.retain(|path| script_flag(path).is_some());
    Ok(scripts)
}

/// A binary, and the folder that it works in.
#[derive(Clone, Copy, Debug)]
pub struct Run<'a> {
    vxcook: &'a Path,
    out: &'a Path,
}

impl<'a> Run<'a> {
    /// Empties `out`, which gets the pak, `SCRIPT.wav`, `SCRIPT.vtrace` and `RUNG/SCRIPT/MARK.png`.
    pub fn new(vxcook: &'a Path, out: &'a Path) -> anyhow::Result<Self> {
        // The picture of a mark that is gone would pass for a current one.
        if out.exists() {
            fs::remove_dir_all(out).with_context(|| format!("cannot empty {}", out.display()))?;
        }
        Ok(Self { vxcook, out })
    }

    /// Cooks the demo world from nothing, with these extra flags, and gives the pak's path.
    pub fn cook(&self, flags: &[&str]) -> anyhow::Result<PathBuf> {
        let (project, pak) = (self.out.join("demo"), self.out.join("demo.vxpak"));
        // A cook writes into its project.
        copy_sources(&folder().join("../inputs"), &project).context("cannot copy inputs/")?;
        let mut cook = Command::new(self.vxcook);
        cook.args(["cook", "--no-cache"]).args(flags);
        cook.arg("--project").arg(project);
        cook.arg("--out").arg(&pak);
        cook.env_remove("VOXEL_KEEP_HIDDEN");
        cook.env_remove("VOXEL_TREE_BOXES");
        output(&mut cook).context("the demo world did not cook")?;
        Ok(pak)
    }

    /// Replays every script on a pak and draws every map, at every rung.
    pub fn replay(&self, pak: &Path) -> anyhow::Result<Records> {
        let mut records = Records::default();
        records.append(PAK_DIGEST, &format!("{}\n", digest(pak)?));
        for script in scripts()? {
            let name = script.file_stem().unwrap_or_default().display();
            let wav = self.out.join(format!("{name}.wav"));
            for rung in RUNGS {
                let mut replay = Command::new(self.vxcook);
                replay.arg("replay").arg(pak).args(["--quality", rung]);
                replay.args(script_flag(&script)).arg(&script);
                replay.arg("--shots");
                replay.arg(self.out.join(rung).join(name.to_string()));
                // Ops and sound do not depend on the rung.
                if rung == RUNGS[0] {
                    replay.arg("--wav").arg(&wav).arg("--save-trace");
                    replay.arg(self.out.join(format!("{name}.vtrace")));
                }
                let hashes = output(&mut replay).with_context(|| format!("{name} did not play"))?;
                records.append(&format!("{FRAMES}/{name}.{rung}.hashes"), &hashes);
            }
            records.append(SOUND_DIGESTS, &format!("{}  {name}.wav\n", digest(&wav)?));
        }
        for rung in RUNGS {
            let mut shots = Command::new(self.vxcook);
            shots.args(["shots", "--print-hashes", "--quality", rung]);
            shots.arg("--pak").arg(pak);
            shots.arg("--out").arg(self.out.join(rung).join(WHOLE_MAPS));
            let hashes = output(&mut shots).context("the maps were not drawn")?;
            records.append(&format!("{FRAMES}/{WHOLE_MAPS}.{rung}.hashes"), &hashes);
        }
        Ok(records)
    }
}

fn script_flag(path: &Path) -> Option<&'static str> {
    match path.extension()?.to_str()? {
        "tape" => Some("--tape"),
        "vtrace" => Some("--trace"),
        _ => None,
    }
}

fn files_in(folder: &Path) -> anyhow::Result<Vec<PathBuf>> {
    let list =
        || -> std::io::Result<Vec<_>> { fs::read_dir(folder)?.map(|it| Ok(it?.path())).collect() };
    let mut files = list().with_context(|| format!("cannot list {}", folder.display()))?;
    files.sort();
    Ok(files)
}

fn copy_sources(from: &Path, to: &Path) -> anyhow::Result<()> {
    fs::create_dir_all(to)?;
    for path in files_in(from)? {
        let name = path.file_name().unwrap_or_default();
        if path.is_file() {
            fs::copy(&path, to.join(name))?;
        } else if name != ".vxcook" && name != "dist" {
            copy_sources(&path, &to.join(name))?;
        }
    }
    Ok(())
}

fn digest(path: &Path) -> anyhow::Result<blake3::Hash> {
    let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(blake3::hash(&bytes))
}

/// A command's stdout, or its stderr as an error.
fn output(command: &mut Command) -> anyhow::Result<String> {
    let program = command.get_program().display().to_string();
    let output = command
        .output()
        .with_context(|| format!("cannot start {program}"))?;
    let stderr = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{}", stderr.trim_end());
    Ok(String::from_utf8(output.stdout)?)
}
