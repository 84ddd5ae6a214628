//! Round scenery, props, stairs and furniture.

use serde::Serialize;

use crate::measure::Site;
use crate::model::Model;

/// Everything that one piece of scenery's model depends on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Recipe {}

impl Recipe {
    pub(crate) fn build(&self) -> Model {
        Model::default()
    }
}

/// Places round hulls, stairs, bookcases, figures and mounted objects.
pub(crate) fn place_before_volumes(_site: &mut Site) {}

/// Places standees, posts and reliefs.
pub(crate) fn place_after_volumes(_site: &mut Site) {}
