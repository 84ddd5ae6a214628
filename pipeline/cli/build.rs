//! Packs the worlds that `vxcook init` writes into the binary.

use std::fmt::Write as _;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// While this is set, an edit to a world does not rebuild the binary, whose copy goes stale.
const KEEP: &str = "VXCOOK_KEEP_DEMO";

fn main() -> io::Result<()> {
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?);
    println!("cargo::rerun-if-env-changed={KEEP}");
    for (name, folder) in [("demo", "../../inputs"), ("starter", "starter")] {
        if env::var_os(KEEP).is_none() {
            println!("cargo::rerun-if-changed={folder}");
        }
        let mut files = Vec::new();
        collect(Path::new(folder), "", &mut files)?;
        files.sort();
        let mut list = String::from("&[\n");
        for (number, (path, bytes)) in files.iter().enumerate() {
            let copy = format!("{name}-{number}.bin");
            fs::write(out.join(&copy), bytes)?;
            let _ = writeln!(list, "({path:?}, include_bytes!({copy:?})),");
        }
        fs::write(out.join(format!("{name}.rs")), list + "]")?;
    }
    Ok(())
}

/// Gathers a world's files without what cooks and editors leave beside them.
fn collect(dir: &Path, prefix: &str, files: &mut Vec<(String, Vec<u8>)>) -> io::Result<()> {
    for entry in fs::read_dir(dir)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        let path = format!("{prefix}{name}");
        if name.starts_with('.')
            || name.ends_with('~')
            || name.ends_with(".tiled-session")
            || ["dist", "vxcook.lock"].contains(&path.as_str())
        {
            continue;
        }
        if entry.path().is_dir() {
            collect(&entry.path(), &format!("{path}/"), files)?;
        } else {
            files.push((path, fs::read(entry.path())?));
        }
    }
    Ok(())
}
