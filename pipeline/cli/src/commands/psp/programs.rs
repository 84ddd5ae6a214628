//! Finds the two programs that are not vxcook: the EBOOT and PPSSPP.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};

use anyhow::{Context as _, ensure};
use vxcook_core::Bundle;

use crate::companion::Companion;
use crate::humanize::cannot;

const EBOOT: Companion = Companion {
    file: "EBOOT.PBP",
    chore: &["eboot"],
    flag: "--eboot",
};
const SCRIPT_EBOOT: Companion = Companion {
    file: "EBOOT-JS.PBP",
    chore: &["eboot", "--script"],
    flag: "--eboot",
};
const PBP_MAGIC: &[u8] = b"\0PBP";
const PART_OFFSETS: std::ops::Range<usize> = 8..40;
/// A PSP could not load more.
const MAX_EBOOT_BYTES: u64 = 24 << 20;

/// What its builds and packages call it.
const EMULATOR_NAMES: [&str; 9] = [
    "PPSSPPSDL",
    "PPSSPPQt",
    "ppsspp",
    "ppsspp-sdl",
    "ppsspp-qt",
    "org.ppsspp.PPSSPP",
    "PPSSPPWindows64",
    "PPSSPPWindowsARM64",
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
pub fn read_eboot(given: Option<&Path>, for_script: bool) -> anyhow::Result<Vec<u8>> {
    let Some(given) = given else {
        return read_program(&if for_script { SCRIPT_EBOOT } else { EBOOT }.find()?);
    };
    let bytes = read_program(given)?;
    // Only the program that runs scripts knows the name of their file.
    let name = Bundle::FILE_NAME.as_bytes();
    if !for_script || bytes.windows(name.len()).any(|it| it == name) {
        return Ok(bytes);
    }
    let twin = given.with_file_name(SCRIPT_EBOOT.file);
    ensure!(
        twin.exists(),
        "{} cannot run a script; name a release's {}, or the one that `cargo xtask eboot --script` builds",
        given.display(),
        SCRIPT_EBOOT.file
    );
    read_program(&twin)
}

fn read_program(path: &Path) -> anyhow::Result<Vec<u8>> {
    let read = || {
        ensure!(path.metadata()?.is_file(), "it is not a file");
        let mut bytes = Vec::new();
        (File::open(path)?.take(MAX_EBOOT_BYTES + 1)).read_to_end(&mut bytes)?;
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
    read().with_context(|| cannot("use", path))
}

/// Whether an EBOOT has the reader of the compact pak.
pub fn reads_compact(eboot: &[u8]) -> bool {
    let mark = vxcook_spec::pak::compact::READER_MARK.as_bytes();
    eboot.windows(mark.len()).any(|bytes| bytes == mark)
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
    // Where `flatpak install --user` puts it.
    let data = std::env::var_os("XDG_DATA_HOME")
        .filter(|it| !it.is_empty())
        .map(PathBuf::from);
    let data = data.or_else(|| Some(std::env::home_dir()?.join(".local/share")));
    let folders = folders.chain(data.map(|it| it.join("flatpak/exports/bin")));
    let mut program = name.as_os_str().to_owned();
    program.push(std::env::consts::EXE_SUFFIX);
    folders
        .filter(|folder| folder.is_absolute())
        .flat_map(|folder| [folder.join(&program), folder.join(name)])
        .find(|path| path.is_file())
}
