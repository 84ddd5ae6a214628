//! What identifies a model, and which builder makes it.

use std::sync::Arc;

use serde::Serialize;
use vxcook_model::Digest;

use super::bookcase::Bookcase;
use super::building::Building;
use super::counter::Counter;
use super::figure::Slab;
use super::generated::Generated;
use super::model::Model;
use super::plain_box::PlainBox;
use super::plants::Plant;
use super::relief::Relief;
use super::round::Round;
use super::stairs::Stairs;
use super::standee::Standee;
use super::vessel::Vessel;
use super::voxels::Voxels;

/// Everything that a model depends on, and nothing about where it stands.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub enum Recipe {
    /// A building or a set of furniture.
    Building(Building),
    /// A tree, a prop, a flight of stairs and the like.
    Scenery(SceneryRecipe),
    /// A tuft of tall grass.
    Grass(Plant),
    /// A flower.
    Flower(Plant),
    /// Voxels as they are, at every quality.
    Voxels(Voxels),
    /// A generated prop, at three levels of detail.
    Generated(Generated),
}

impl Recipe {
    /// Builds the model. This is the slow step that [`ModelRef`]s exist to share.
    pub fn build(&self) -> Model {
        match self {
            Self::Building(recipe) => recipe.build(),
            Self::Scenery(recipe) => recipe.0.build(),
            Self::Grass(plant) => Model {
                grass: plant.faces(),
                ..Model::default()
            },
            Self::Flower(plant) => Model {
                flower: plant.faces(),
                ..Model::default()
            },
            Self::Voxels(voxels) => voxels.build(),
            Self::Generated(prop) => prop.build(),
        }
    }
}

/// A [`Scenery`] whose kinds stay private, so that there can be more.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct SceneryRecipe(Scenery);

/// Everything that the model of one piece of scenery depends on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(crate) enum Scenery {
    Round(Round),
    Standee(Standee),
    Relief(Relief),
    Stairs(Stairs),
    Bookcase(Bookcase),
    Figure(Slab),
    Counter(Counter),
    Vessel(Vessel),
    PlainBox(PlainBox),
}

impl Scenery {
    pub fn into_model(self) -> ModelRef {
        ModelRef::new(Recipe::Scenery(SceneryRecipe(self)))
    }

    fn build(&self) -> Model {
        let terrain = match self {
            Self::Round(round) => return round.build(),
            Self::Standee(standee) => standee.faces(),
            Self::Relief(relief) => relief.faces(),
            Self::Stairs(stairs) => stairs.faces(),
            Self::Bookcase(bookcase) => bookcase.faces(),
            Self::Figure(slab) => slab.faces(),
            Self::Counter(counter) => counter.faces(),
            Self::Vessel(vessel) => vessel.faces(),
            Self::PlainBox(plain) => plain.faces(),
        };
        Model {
            terrain,
            ..Model::default()
        }
    }
}

/// A recipe and its digest. Make one for each distinct drawing, and clone it for each place.
#[derive(Clone, Debug)]
pub struct ModelRef {
    digest: Digest,
    recipe: Arc<Recipe>,
}

impl ModelRef {
    /// Hashes a recipe.
    pub fn new(recipe: impl Into<Arc<Recipe>>) -> Self {
        let recipe = recipe.into();
        Self {
            digest: Digest::of(&*recipe),
            recipe,
        }
    }

    /// What identifies the model.
    pub fn digest(&self) -> Digest {
        self.digest
    }

    /// How to build it.
    pub(crate) fn recipe(&self) -> &Recipe {
        &self.recipe
    }
}

impl PartialEq for ModelRef {
    fn eq(&self, other: &Self) -> bool {
        self.digest == other.digest
    }
}

impl Eq for ModelRef {}

impl std::hash::Hash for ModelRef {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.digest.hash(state);
    }
}
