//! Generated props, resolved into models that the measure stage places.

use std::sync::Arc;

use vxcook_model::Diagnostic;
use vxcook_voxelize::model::Recipe;

use crate::database::Db;
use crate::inputs::MapInput;

/// A map's generated props.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Props {
    pub placed: Vec<(Arc<Recipe>, [i16; 3])>,
    /// The cells that they block.
    pub solid: Vec<[i32; 2]>,
    pub diagnostics: Vec<Diagnostic>,
}

#[salsa::tracked]
pub(crate) fn props(_db: &dyn Db, _map: MapInput) -> Props {
    Props::default()
}
