//! Which maps a cook or a command means.

use std::collections::BTreeSet;

use vxcook_model::{Diagnostic, World, did_you_mean};
use vxcook_world::Project;

use crate::options::Settings;

/// The ids of the maps to cook.
pub(crate) fn select_maps<'a>(
    world: &'a World,
    settings: &Settings,
) -> Result<BTreeSet<&'a str>, Vec<Diagnostic>> {
    let ids = || world.maps.keys().map(String::as_str);
    let mut chosen = BTreeSet::new();
    let mut errors = Vec::new();
    match &settings.maps {
        None => chosen.extend(ids()),
        Some(names) => {
            for name in names {
                match find_map(world, name) {
                    Ok(id) => drop(chosen.insert(id)),
                    Err(error) => errors.push(error),
                }
            }
        }
    }
    if chosen.is_empty() && errors.is_empty() {
        errors.push(
            Diagnostic::error("there is no map to cook")
                .in_file(Project::FILE_NAME)
                .hint("put one in maps/, or name one with --maps"),
        );
    }
    if errors.is_empty() {
        Ok(chosen)
    } else {
        Err(errors)
    }
}

/// The id of the map that a user means, in any letter case.
pub(crate) fn find_map<'a>(world: &'a World, name: &str) -> Result<&'a str, Diagnostic> {
    let ids = || world.maps.keys().map(String::as_str);
    let exact = world.maps.get_key_value(name).map(|(id, _)| id.as_str());
    exact
        .or_else(|| ids().find(|id| id.eq_ignore_ascii_case(name)))
        .ok_or_else(|| {
            let some = || {
                format!(
                    "its maps include {}",
                    ids().take(5).collect::<Vec<_>>().join(", ")
                )
            };
            Diagnostic::error(format!("the project has no map `{name}`"))
                .hint(did_you_mean(name, ids()).unwrap_or_else(some))
        })
}
