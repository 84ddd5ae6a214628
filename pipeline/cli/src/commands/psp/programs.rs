//! Finds the two programs that are not vxcook: the EBOOT and PPSSPP.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};

use anyhow::{Context as _, ensure};

use crate::companion::Companion;
use crate::humanize::cannot;

const EBOOT: Companion = Companion {
    file: "EBOOT.PBP",
    chore: &["eboot"],
    flag: "--eboot",
};
const PBP_MAGIC: &[u8] = b"\0PBP";
const PART_OFFSETS: std::ops::Range<usize> = 8..40;
/// A PSP could not load more.
const MAX_EBOOT_BYTES: u64 = 24 << 20;

/// What its builds and packages call it.
const EMULATOR_NAMES: [&str; 8] = [
    "PPSSPPSDL",
    "PPSSPPQt",
    "ppsspp",
    "ppsspp-sdl",
    "ppsspp-qt",
    "org.ppsspp.PPSSPP",
    "PPSSPPWindows64",
    "PPSSPPWindows",
];
/// Where its installers put it, which is not on PATH.
const EMULATOR_FOLDERS: &[&str] = if cfg!(windows) {
    &[r"C:\Program Files\PPSSPP"]
} else if cfg!(target_os = "macos") {
    &["/Applications/PPSSPPSDL.app/Contents/MacOS"]
} else {
    &["/var/lib/flatpak/exports/bin"]
};

/// The EBOOT that is given, or else the one that comes with vxcook.
pub fn read_eboot(given: Option<&Path>) -> anyhow::Result<Vec<u8>> {
    let path = given.map_or_else(|| EBOOT.find(), |path| Ok(path.to_owned()))?;
    let read = || {
        ensure!(path.metadata()?.is_file(), "it is not a file");
        let mut bytes = Vec::new();
        (File::open(&path)?.take(MAX_EBOOT_BYTES + 1)).read_to_end(&mut bytes)?;
        ensure!(
            bytes.starts_with(PBP_MAGIC) && bytes.len() as u64 <= MAX_EBOOT_BYTES,
            "it is not a PSP program; name the EBOOT.PBP of a vxcook release"
        );
        ensure!(
            is_whole(&bytes),
            "it is cut short; unpack or build it again"
        );
        Ok(bytes)
    };
    read().with_context(|| cannot("use", &path))
}

/// Whether every part that the header lists starts within the file. The last one is empty.
fn is_whole(eboot: &[u8]) -> bool {
    eboot.get(PART_OFFSETS).is_some_and(|offsets| {
        (offsets.as_chunks().0.iter())
            .all(|&offset| u32::from_le_bytes(offset) as usize <= eboot.len())
    })
}

/// The user's PPSSPP.
#[derive(Debug)]
pub struct Emulator(PathBuf);

impl Emulator {
    /// The program that is given by path or by name, or else the one that is installed.
    pub fn find(given: Option<&Path>) -> anyhow::Result<Self> {
        let found = match given {
            Some(path) if path.is_file() => Some(std::path::absolute(path)?),
            // On macOS that is all that people see of it.
            Some(app) if app.is_dir() => {
                Some(app.join("Contents/MacOS/PPSSPPSDL")).filter(|it| it.is_file())
            }
            Some(name) => installed(name),
            None => (EMULATOR_NAMES.iter()).find_map(|name| installed(name.as_ref())),
        };
        found.map(Self).with_context(|| match given {
            Some(path) => format!("there is no program {} to run as PPSSPP", path.display()),
            None => "cannot find PPSSPP; put it on PATH, or name it with --ppsspp or VXCOOK_PPSSPP"
                .into(),
        })
    }

    /// Starts it on a game.
    pub fn open(&self, eboot: &Path) -> anyhow::Result<Child> {
        let child = Command::new(&self.0)
            .arg(eboot)
            .stdin(Stdio::null())
            .spawn();
        child.with_context(|| cannot("start", &self.0))
    }

    /// Fails unless it has ended well.
    pub fn check(&self, status: ExitStatus) -> anyhow::Result<()> {
        ensure!(status.success(), "{} failed: {status}", self.0.display());
        Ok(())
    }
}

fn installed(name: &Path) -> Option<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let folders = std::env::split_paths(&path).chain(EMULATOR_FOLDERS.iter().map(PathBuf::from));
    let mut program = name.as_os_str().to_owned();
    program.push(std::env::consts::EXE_SUFFIX);
    folders
        .filter(|folder| folder.is_absolute())
        .flat_map(|folder| [folder.join(&program), folder.join(name)])
        .find(|path| path.is_file())
}
