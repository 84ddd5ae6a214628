//! `vxcook.local.toml`: where this machine keeps what a project needs from outside its folder.

use std::path::Path;

use vxcook_model::Diagnostic;

use crate::data::Kind;
use crate::report::Report;
use crate::settings::{self, Setting};
use crate::{Files, files};

/// The name of the file, which is neither committed nor locked.
pub const LOCAL_FILE_NAME: &str = "vxcook.local.toml";

/// Each setting that names a path: its table, its key, and the variable that can stand in for it.
const PATHS: [(&str, &str, Option<&str>); 7] = [
    ("cartridge", "rom", Some("VOXELMON_ROM")),
    ("cartridge", "manifest", Some("VOXELMON_G1R")),
    ("cartridge", "symbols", None),
    ("cartridge", "patches", None),
    ("cartridge", "pokered", None),
    ("world", "profile", Some("VOXELMON_VOXELMOD")),
    ("world", "colors", Some("VOXELMON_G1R")),
];

/// The file's settings, each with the name of its table. A missing file has none.
pub(super) fn read(path: &Path, files: &dyn Files, report: &mut Report) -> Vec<(String, Setting)> {
    let bytes = match files.read(path) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Vec::new(),
        Err(error) => Err(files::unreadable(path, "the file", &error)),
        Ok(file) => Ok(file.bytes),
    };
    let tables = report.ok(bytes.and_then(|bytes| settings::parse(&bytes)));
    let mut found = Vec::new();
    for table in tables.iter().flatten() {
        for setting in table.table(report) {
            match (PATHS.iter()).any(|&(of, key, _)| of == table.key && key == setting.key) {
                true => found.push((table.key.clone(), setting.clone())),
                false => report.add(
                    Diagnostic::error(format!("the key `{}` does not belong here", setting.key))
                        .at(setting.place())
                        .hint("this file holds only the paths of [cartridge] and [world]; the rest goes in vxcook.toml"),
                ),
            }
        }
    }
    found
}

/// Whether a setting is `true` in place of a path, and so leaves that to each machine.
pub(super) fn is_deferred(table: &str, setting: &Setting) -> bool {
    setting.value.kind == Kind::Bool(true)
        && (PATHS.iter()).any(|&(of, key, _)| of == table && key == setting.key)
}

/// Whether a setting does without a file, or names one inside the project, so that no machine has
/// its own. The ROM is never committed, wherever it lies.
pub(super) fn is_settled(setting: &Setting) -> bool {
    let is_inside = |item: &Setting| match &item.value.kind {
        Kind::Text(path) => {
            !(path.starts_with(['/', '\\', '~']) || path.starts_with("..") || path.contains(':'))
        }
        other => *other == Kind::Bool(false),
    };
    setting.key != "rom" && setting.list().iter().all(is_inside)
}

/// The error for a deferred setting that the file lacks, unless its variable is set.
pub(super) fn missing(table: &str, setting: &Setting, files: &dyn Files) -> Option<Diagnostic> {
    let &(_, key, variable) = PATHS.iter().find(|(_, key, _)| *key == setting.key)?;
    if variable.is_some_and(|name| files.var(name).is_some()) {
        return None;
    }
    let by_variable = variable.map_or(String::new(), |name| format!("set {name}, or "));
    Some(
        Diagnostic::error(format!("each machine has its own `{key}`, and this one has not said where"))
            .at(setting.place())
            .hint(format!(
                "{by_variable}give its path under [{table}] in {LOCAL_FILE_NAME}, which `vxcook init --rom FILE` writes here"
            )),
    )
}
