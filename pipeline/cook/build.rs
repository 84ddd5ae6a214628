//! Fingerprints the code that a cached result depends on, so that nobody has to bump a version.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// What decides a chunk's quads and bake, from the top of the checkout.
const MESH_CODE: &[&str] = &[
    "Cargo.lock",
    "spec/src",
    "pipeline/model/src",
    "pipeline/voxelize/src",
    "pipeline/generators/src",
    "pipeline/cook/src/queries",
];

/// What else decides a pak or its diagnostics.
const OTHER_CODE: &[&str] = &[
    "pipeline/import/src",
    "pipeline/world/src",
    "pipeline/cook/src",
    "runtime-psp/core/src",
];

fn main() -> io::Result<()> {
    let manifest = env::var_os("CARGO_MANIFEST_DIR").ok_or(io::ErrorKind::NotFound)?;
    let root = Path::new(&manifest).join("../..");
    let mut hasher = blake3::Hasher::new();
    for (name, sources) in [("MESH", MESH_CODE), ("COOK", OTHER_CODE)] {
        for source in sources {
            println!("cargo::rerun-if-changed=../../{source}");
            add(&mut hasher, &root.join(source))?;
        }
        println!("cargo::rustc-env=VXCOOK_{name}_CODE={}", hasher.finalize());
    }
    Ok(())
}

/// Hashes a file, or the Rust files under a folder. Folder names and line ends are left out, so
/// that every checkout of one commit shares a cache.
fn add(hasher: &mut blake3::Hasher, path: &Path) -> io::Result<()> {
    if path.is_dir() {
        let mut entries = fs::read_dir(path)?
            .map(|entry| Ok(entry?.path()))
            .collect::<io::Result<Vec<PathBuf>>>()?;
        entries.retain(|entry| entry.is_dir() || entry.extension().is_some_and(|end| end == "rs"));
        entries.sort();
        return entries.iter().try_for_each(|entry| add(hasher, entry));
    }
    let mut bytes = fs::read(path)?;
    bytes.retain(|&byte| byte != b'\r');
    hasher.update(blake3::hash(&bytes).as_bytes());
    Ok(())
}
