//! Numbers and phrases as people read them.

use std::path::Path;
use std::time::Duration;

/// A size in decimal units, such as `29.7 MB`.
pub fn size(bytes: u64) -> String {
    match bytes as f64 {
        bytes if bytes >= 1e9 => format!("{:.2} GB", bytes / 1e9),
        bytes if bytes >= 1e6 => format!("{:.1} MB", bytes / 1e6),
        bytes if bytes >= 1e3 => format!("{:.1} kB", bytes / 1e3),
        bytes => format!("{bytes} B"),
    }
}

/// A time such as `12 ms` or `1.30 s`.
pub fn time(time: Duration) -> String {
    match time.as_secs_f64() {
        seconds if seconds >= 1.0 => format!("{seconds:.2} s"),
        seconds => format!("{:.0} ms", (seconds * 1e3).ceil()),
    }
}

/// A count with its noun, such as `1 map` or `8 maps`.
pub fn count(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The first few of some names, and how many more there are.
pub fn some_of(names: &[String], most: usize) -> String {
    match names.len().checked_sub(most) {
        None | Some(0) => names.join(", "),
        Some(more) => format!("{} and {more} more", names[..most].join(", ")),
    }
}

/// The start of an error about a file, such as `cannot read town.tape`.
pub fn cannot(verb: &str, path: &Path) -> String {
    format!("cannot {verb} {}", path.display())
}

/// The format's name for a kind of mesh.
pub fn mesh_kind(kind: vxcook_spec::pak::MeshKind) -> &'static str {
    const NAMES: [&str; vxcook_spec::pak::MESH_KINDS] = [
        "terrain",
        "groundBake",
        "terrainKeep",
        "treeHull",
        "treeCoarse",
        "treeBox",
        "water",
        "grass",
        "flower",
    ];
    NAMES[kind as usize]
}
