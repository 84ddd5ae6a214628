//! `vxcook init --tiled`.

use std::path::Path;

use vxcook_model::Diagnostic;
use vxcook_world::{Disk, survey_tiled};

use crate::humanize::count;
use crate::report::{printable, say};

/// The most names that are printed for one guess. The project file has them all.
const MAX_NAMED: usize = 8;

/// Says what the maps at `path` seem to mean, and gives their project's file and a summary.
pub(super) fn project_file(
    path: &Path,
    quoted_path: &str,
) -> Result<(String, String), Vec<Diagnostic>> {
    let path = dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let survey = survey_tiled(&Disk, &path)?;
    for (name, error) in &survey.left_out {
        let other = error.file.as_ref().filter(|file| !file.ends_with(name));
        let other = other.map_or(String::new(), |file| format!(" ({})", file.display()));
        say(format_args!(
            "{}",
            printable(&format!("Left out {name}: {}{other}", error.message))
        ));
    }
    if !survey.guesses.is_empty() {
        say(format_args!(
            "Guessed, and written to vxcook.toml to be corrected:"
        ));
    }
    for (key, names, effect) in &survey.guesses {
        say(format_args!("  {key:<10} {} ({effect})", some_of(names)));
    }
    if !survey.flat.is_empty() {
        say(format_args!(
            "Nothing says what rises or blocks on {}, which will lie flat\n  \
             hint: in Tiled, add a layer called `collision`, or give a tile, a layer or a rectangle the property `solid` or `shape`",
            some_of(&survey.flat)
        ));
    }
    let toml = format!("format = 1\n\n{}", survey.toml(quoted_path));
    Ok((
        toml,
        format!("a diorama of {}", count(survey.maps.len(), "Tiled map")),
    ))
}

/// A path as seen from `dir` if it is close by, so that a game and its diorama can move together.
pub(super) fn nearby(path: String, dir: &Path) -> String {
    const MAX_UP: usize = 2;
    // Beyond a link, `..` means one folder by name and another on disk.
    let is_plain = |folder: &&Path| {
        dunce::canonicalize(folder)
            .ok()
            .is_none_or(|real| real == *folder)
    };
    let folders = dir
        .ancestors()
        .take_while(is_plain)
        .take_while(|folder| folder.parent().is_some());
    let relative = folders
        .take(MAX_UP + 1)
        .enumerate()
        .find_map(|(up, folder)| {
            let rest = Path::new(&path).strip_prefix(folder).ok()?.to_str()?;
            Some("../".repeat(up) + &rest.replace(std::path::MAIN_SEPARATOR, "/"))
        });
    relative.unwrap_or(path)
}

fn some_of(names: &[String]) -> String {
    let listed = printable(&names[..names.len().min(MAX_NAMED)].join(", "));
    match names.len().saturating_sub(MAX_NAMED) {
        0 => listed,
        more => format!("{listed} and {more} more"),
    }
}
