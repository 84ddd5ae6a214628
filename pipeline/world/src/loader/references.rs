//! The items, trainers and species that objects stand for. Only a guest looks them up, so a wrong
//! name is a warning.

use std::collections::BTreeMap;

use serde_json::{Map as Members, Value};
use vxcook_model::{Diagnostic, Map, Place, World};

use super::draft::{Draft, MapPart};
use crate::report::hint_for;

/// A name that one of the game's tables should have.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Reference {
    pub table: &'static str,
    kind: &'static str,
    name: String,
}

impl Reference {
    /// `None` if the table has the name. A world without the table leaves the names to its guest.
    pub fn hint_unless_in(&self, table: &Members<String, Value>, found: usize) -> Option<String> {
        let is_unknown = !table.is_empty() && !table.contains_key(&self.name);
        is_unknown.then(|| hint_for(&self.name, table.keys(), found))
    }
}

/// Each reference on a map, with its object's cell.
pub(super) fn of(map: &Map) -> impl Iterator<Item = (Reference, Place)> {
    map.objects.iter().flat_map(|object| {
        let names = [
            ("items", "item", &object.item),
            ("trainers", "trainer class", &object.trainer_class),
            ("pokemon", "species", &object.pokemon),
        ];
        names.into_iter().filter_map(|(table, kind, name)| {
            let name = name.clone()?;
            Some((
                Reference { table, kind, name },
                Place::Cell(object.x, object.y),
            ))
        })
    })
}

/// Warns wherever one of the `dangling` references, given with their hints, is made. Those that
/// `base` makes too are its own oddities, even in a copy of its map.
pub(super) fn report(
    draft: &mut Draft,
    base: Option<&World>,
    dangling: &BTreeMap<Reference, String>,
) {
    if dangling.is_empty() {
        return;
    }
    let mut dangling = dangling.clone();
    for (stock, _) in base
        .iter()
        .flat_map(|base| base.maps.values())
        .flat_map(|map| of(map))
    {
        dangling.remove(&stock);
    }
    for map in draft.world.maps.values() {
        for (reference, place) in of(map) {
            if let Some(hint) = dangling.get(&reference) {
                let message = format!("unknown {} `{}`", reference.kind, reference.name);
                let mut warning = Diagnostic::warning(message).on_map(&map.id).at(place);
                warning.file = draft.source_of(&map.id, MapPart::Events);
                draft.diagnostics.push(warning.hint(hint.clone()));
            }
        }
    }
}
