//! Gathers a script and the modules that it names, without running or parsing any of them.

use std::collections::BTreeSet;
use std::path::Path;

use vxcook_model::Diagnostic;

use crate::{Files, files, paths, text};

const MAX_FILES: usize = 256;
const MAX_BYTES: usize = 4 << 20;
const MAX_PATH_BYTES: usize = 256;
const ENDINGS: [&str; 3] = [".js", ".mjs", ".json"];

/// The folder that a script's modules must lie in: the project's, or else the script's own.
pub(super) fn root<'a>(project: &'a Path, entry: &'a Path) -> &'a Path {
    match relative(project, entry) {
        Some(_) => project,
        None => entry.parent().unwrap_or(entry),
    }
}

/// Each file's path from the [`root`] and its text, the entry first.
///
/// A module that is missing is left out. Only the running script can tell an import from a comment,
/// and it then says which file it lacks.
pub(super) fn read(
    files: &dyn Files,
    project: &Path,
    entry: &Path,
) -> Result<Vec<(String, String)>, Diagnostic> {
    let root = root(project, entry);
    let (mut found, mut bytes) = (Vec::new(), 0);
    let mut seen = BTreeSet::from([entry.to_owned()]);
    let mut waiting = vec![(
        entry.to_owned(),
        files::require(files, entry, "the script")?,
    )];
    while let Some((path, file)) = waiting.pop() {
        let error = |message: String, hint| Diagnostic::error(message).in_file(&path).hint(hint);
        bytes += file.bytes.len();
        if bytes > MAX_BYTES || found.len() == MAX_FILES {
            let message = format!(
                "a script may have {MAX_FILES} files and {} MiB in all",
                MAX_BYTES >> 20
            );
            return Err(error(message, "import less; a PSP has to hold it all"));
        }
        let source = text::decode(&file.bytes).into_owned();
        if source.contains('\0') {
            let hint = "save it as UTF-8 text";
            return Err(error("the script holds zero bytes".into(), hint));
        }
        for typed in quoted_paths(&source) {
            let module = paths::join(path.parent().unwrap_or(root), typed);
            if relative(root, &module).is_some()
                && seen.len() < 4 * MAX_FILES
                && seen.insert(module.clone())
                && let Ok(file) = files.read(&module)
            {
                waiting.push((module, file));
            }
        }
        found.push((relative(root, &path).unwrap_or_default(), source));
    }
    Ok(found)
}

/// A path from `root` with forward slashes, if it lies under it.
fn relative(root: &Path, path: &Path) -> Option<String> {
    let parts = path.strip_prefix(root).ok()?.components();
    let names = parts.map(|part| match part {
        std::path::Component::Normal(name) => Some(name.to_string_lossy()),
        _ => None,
    });
    Some(names.collect::<Option<Vec<_>>>()?.join("/"))
}

/// Everything in quotes that looks like the path of a module.
fn quoted_paths(source: &str) -> impl Iterator<Item = &str> {
    source
        .match_indices(['"', '\'', '`'])
        .filter_map(|(at, quote)| {
            let rest = Some(&source[at + 1..])
                .filter(|it| it.starts_with("./") || it.starts_with("../"))?;
            let (typed, _) = rest[..rest.floor_char_boundary(MAX_PATH_BYTES)].split_once(quote)?;
            ENDINGS
                .iter()
                .any(|it| typed.ends_with(it))
                .then_some(typed)
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_found_in_every_form_of_import_and_in_any_cut_of_them() {
        let source = "import {é} from\n'./a.js';export*from\"../b/é.mjs\";import(`./c.json`)\n\
                      import 'vxcook'; // it's './d.png', or \"e.js\"";
        let all = ["./a.js", "../b/é.mjs", "./c.json"];
        assert!(quoted_paths(source).eq(all));
        for (cut, _) in source.char_indices() {
            let (before, after) = source.split_at(cut);
            assert!(
                quoted_paths(before)
                    .chain(quoted_paths(after))
                    .all(|it| all.contains(&it))
            );
        }
    }
}
