//! Reads the `.vox` files that props name.

use std::sync::Arc;

use vxcook_model::{Diagnostic, Place, VoxModel};
use vxcook_spec::CELL_PX;

use super::draft::Draft;
use super::inputs::{Db, Input, file};
use crate::{files, paths, vox};

#[salsa::tracked(no_eq)]
fn vox_file(db: &dyn Db, file: Input) -> Result<Arc<VoxModel>, Diagnostic> {
    let path = file.path(db);
    let bytes = files::require(db.inputs(), path, "the model")?.bytes;
    vox::parse(&bytes)
        .map(Arc::new)
        .map_err(|error| error.in_file(path))
}

pub(super) fn apply(draft: &mut Draft, db: &dyn Db) {
    for (id, map) in draft
        .world
        .maps
        .iter()
        .filter(|(_, map)| !map.props.is_empty())
    {
        let Some(owner) = draft.origins.maps.get(id).and_then(|paths| paths.first()) else {
            continue;
        };
        for (prop, typed) in map
            .props
            .iter()
            .filter_map(|prop| Some((prop, prop.model()?)))
        {
            let path = paths::beside(db.inputs(), owner, typed);
            match vox_file(db, file(db, &path)) {
                Ok(model) => drop(
                    draft
                        .extras
                        .models
                        .entry(id.clone())
                        .or_default()
                        .insert(typed.to_owned(), Arc::clone(model)),
                ),
                Err(error) => {
                    let message = format!("prop (id {}): {typed:.200}: {}", prop.id, error.message);
                    let place = Place::Cell(prop.x.div_euclid(CELL_PX), prop.y.div_euclid(CELL_PX));
                    draft.diagnostics.push(
                        Diagnostic {
                            message,
                            ..error.clone()
                        }
                        .in_file(owner)
                        .at(place),
                    );
                }
            }
        }
    }
}
