//! Buildings and furniture from the profile's templates.

use serde::Serialize;

use crate::measure::Site;
use crate::model::Model;

/// Everything that one building's model depends on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Recipe {}

impl Recipe {
    pub(crate) fn build(&self) -> Model {
        Model::default()
    }
}

/// Claims the tiles that match a template, and stands its model on them.
pub(crate) fn place(_site: &mut Site) {}
