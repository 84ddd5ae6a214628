//! Building templates.

use serde::Serialize;

/// A pattern of tiles and the building that stands wherever it occurs.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Template {
    /// The name that diagnostics and `explain` use.
    pub id: String,
    /// The tile ids to match, row by row.
    pub tiles: Vec<Vec<u8>>,
}
