//! How a file's name becomes the name of a map, tileset or sprite.

use std::path::Path;

use crate::text::composed;

/// The name of a file without its folder and last extension.
pub(crate) fn stem(path: &Path) -> String {
    composed(&path.file_stem().unwrap_or_default().to_string_lossy()).into_owned()
}

/// A file's last extension in lower case.
pub(crate) fn extension(path: &Path) -> String {
    path.extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
}

/// `HarborTown`, `harbor town` and `HARBOR_TOWN` all give `HARBOR_TOWN`.
pub(crate) fn constant(name: &str) -> String {
    let mut constant = String::with_capacity(name.len());
    let mut previous = ' ';
    for letter in composed(name).trim().chars() {
        if previous.is_lowercase() && letter.is_uppercase() {
            constant.push('_');
        }
        match letter {
            ' ' | '-' => constant.push('_'),
            _ => constant.extend(letter.to_uppercase()),
        }
        previous = letter;
    }
    constant
}

/// `HARBOR_TOWN` gives `HarborTown`.
pub(crate) fn label(constant: &str) -> String {
    let mut label = String::with_capacity(constant.len());
    for word in constant.split('_') {
        let mut letters = word.chars();
        label.extend(letters.next());
        label.extend(letters.flat_map(char::to_lowercase));
    }
    label
}

/// Whether two names differ only in letter case and separators, as `Route1` and `ROUTE_1` do.
pub(crate) fn alike(a: &str, b: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        name.chars()
            .filter(|letter| !matches!(letter, '_' | '-' | ' '))
            .flat_map(char::to_uppercase)
    }
    letters(a).eq(letters(b))
}

/// The name that objects use for a sprite: `fisher` gives `SPRITE_FISHER`.
pub(crate) fn sprite(name: &str) -> String {
    let name = constant(name);
    match name.starts_with("SPRITE_") {
        true => name,
        false => format!("SPRITE_{name}"),
    }
}

/// The tileset that `tiles_COAST`, `blocks_COAST__DUSK` or plain `coast` belongs to.
pub(crate) fn tileset(name: &str) -> String {
    let name = constant(name);
    let id = match name.strip_prefix("BLOCKS_") {
        Some(rest) => rest.split("__").next().unwrap_or(rest),
        None => name.strip_prefix("TILES_").unwrap_or(&name),
    };
    id.to_owned()
}

/// Whether a file or Tiled tileset of this name only shows blocks, and is not source art.
pub(crate) fn is_preview(name: &str) -> bool {
    name.get(..7)
        .is_some_and(|start| start.eq_ignore_ascii_case("blocks_"))
}

/// Whether an id can be used as a file's name on every platform, and stays in its folder.
pub(crate) fn is_plain(id: &str) -> bool {
    const MAX_BYTES: usize = 100;
    let allowed = |letter: char| {
        letter.is_ascii_alphanumeric()
            || letter == '_'
            || !(letter.is_ascii() || letter.is_control())
    };
    (1..=MAX_BYTES).contains(&id.len()) && id.chars().all(allowed)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn file_names_become_constants() {
        for name in ["HarborTown", "harbor town", "harbor-town", "HARBOR_TOWN"] {
            assert_eq!(constant(name), "HARBOR_TOWN");
        }
        assert_eq!(constant("café"), "CAFÉ");
        assert_eq!(label("HARBOR_TOWN"), "HarborTown");
        assert_eq!(tileset("blocks_SHIP_PORT__DUSK"), "SHIP_PORT");
        assert!(alike("Route1", "ROUTE_1") && !alike("Route1", "ROUTE_11"));
    }

    #[test]
    fn an_id_cannot_leave_its_folder() {
        for id in ["", "..", "a/b", "a\\b", "C:", "a\0"] {
            assert!(!is_plain(id), "{id:?}");
        }
    }
}
