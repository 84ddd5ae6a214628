//! What each fuzz target does with its input.
//!
//! Nothing here needs libFuzzer, so the command line's tests include this module too, and run it
//! on the inputs that once failed.

mod cartridge;
mod compact;
mod project;
mod runtime;
mod script;
mod share_code;

use std::fs;
use std::path::{Path, PathBuf};

/// A parser, and what uses its result.
pub struct Target {
    /// Also the name of its binary, and of its folder in `inputs`.
    pub name: &'static str,
    /// Says whether the input was accepted. A fault is a panic.
    pub run: fn(&[u8]) -> bool,
    /// Valid inputs that are made from other files, so that they cannot go stale.
    seeds: fn() -> Vec<Vec<u8>>,
}

/// Every target.
pub static ALL: &[Target] = &[
    Target::new("assembly", project::assembly, project::assembly_seeds),
    Target::new("built_hack", cartridge::built_hack, cartridge::rom_seeds),
    Target::new("compact", compact::run, compact::seeds),
    Target::new("gamedata", runtime::gamedata, runtime::gamedata_seeds),
    Target::new("lua", project::lua, project::lua_seeds),
    Target::new("manifest", cartridge::manifest, cartridge::manifest_seeds),
    Target::new("painted", project::painted, project::painted_seeds),
    Target::new("pak", runtime::pak, Vec::new),
    Target::new("patch", cartridge::patch, Vec::new),
    Target::new(
        "patched_hack",
        cartridge::patched_hack,
        cartridge::rom_seeds,
    ),
    Target::new("project", project::demo, project::settings_seeds),
    Target::new("rom", cartridge::rom, cartridge::rom_seeds),
    Target::new("rom_file", cartridge::rom_file, Vec::new),
    Target::new("script", script::run, script::seeds),
    Target::new("share_code", share_code::run, share_code::seeds),
    Target::new("sound", project::sound, project::sound_seeds),
    Target::new("symbols", cartridge::symbols, cartridge::symbols_seeds),
    Target::new("tape", runtime::tape, Vec::new),
    Target::new("tiled", project::demo, project::tiled_seeds),
    Target::new("trace", runtime::trace, runtime::trace_seeds),
];

impl Target {
    const fn new(name: &'static str, run: fn(&[u8]) -> bool, seeds: fn() -> Vec<Vec<u8>>) -> Self {
        Self { name, run, seeds }
    }

    /// Inputs that must be accepted.
    pub fn valid(&self) -> Vec<Vec<u8>> {
        [(self.seeds)(), self.kept(true)].concat()
    }

    /// Inputs that once found a fault.
    pub fn regressions(&self) -> Vec<Vec<u8>> {
        self.kept(false)
    }

    fn kept(&self, valid: bool) -> Vec<Vec<u8>> {
        let files = files_under(&checkout("pipeline/fuzz/inputs").join(self.name));
        (files.into_iter())
            .filter(|(name, _)| name.starts_with("valid-") == valid)
            .map(|(_, bytes)| bytes)
            .collect()
    }
}

/// Both packages that include this module are two folders deep.
fn checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../..")
        .join(path)
}

/// Every file at any depth, by its path from `folder`.
fn files_under(folder: &Path) -> Vec<(String, Vec<u8>)> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        if entry.path().is_file() {
            files.push((
                name,
                fs::read(entry.path()).expect("the checkout is readable"),
            ));
        } else if !name.starts_with('.') && name != "dist" {
            let inner = files_under(&entry.path()).into_iter();
            files.extend(inner.map(|(path, bytes)| (format!("{name}/{path}"), bytes)));
        }
    }
    files.sort();
    files
}
