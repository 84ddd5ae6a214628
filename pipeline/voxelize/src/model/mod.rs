//! Models: geometry that is built once from a recipe and placed by copying.
//!
//! The measure stage only writes recipes. The mesh stage builds each distinct one when a chunk
//! first needs it.

mod drawing;
mod face;
mod generated;
mod grid;
mod merge;
mod plants;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use serde::Serialize;
use vxcook_model::Digest;

pub(crate) use drawing::{BLACK, DARK, Drawing, GREY, Paint, Texel, WHITE};
pub(crate) use face::dim;
pub use face::{Face, Facing};
pub use generated::Generated;
pub(crate) use grid::{Grid, Lighting};
pub use plants::Plant;

use crate::{buildings, scenery};

/// Everything that a model depends on, and nothing about where it stands.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub enum Recipe {
    /// A building or a set of furniture.
    Building(buildings::Recipe),
    /// A tree, a prop, a flight of stairs and the like.
    Scenery(scenery::Recipe),
    /// A tuft of tall grass.
    Grass(Plant),
    /// A flower.
    Flower(Plant),
    /// Voxels as they are, on every rung.
    Voxels(Voxels),
    /// A generated prop, at three levels of detail.
    Generated(Generated),
}

impl Recipe {
    /// Builds the model. This is the slow step that [`ModelRef`]s exist to share.
    pub fn build(&self) -> Model {
        match self {
            Self::Building(recipe) => recipe.build(),
            Self::Scenery(recipe) => recipe.build(),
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

/// A model's faces, by the mesh that they join. Positions are pixels from the model's origin.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Model {
    /// What every rung draws.
    pub terrain: Vec<Face>,
    /// Round scenery at its finest.
    pub tree_fine: Vec<Face>,
    /// Round scenery in 2 px voxels, which the psp rung draws.
    pub tree_coarse: Vec<Face>,
    /// Round scenery as boxes. Tiles claimed with `Site::claim_round` get theirs unasked.
    pub tree_box: Vec<Face>,
    /// Tall grass, the faces that matter most first.
    pub grass: Vec<Face>,
    /// Flowers, the faces that matter most first.
    pub flower: Vec<Face>,
}

/// A block of plain-coloured voxels.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Voxels {
    /// Voxels towards the east, upwards and towards the south.
    pub size: [u16; 3],
    /// Where the least corner lies, in pixels from the model's origin.
    pub origin: [i16; 3],
    /// A voxel's edge in pixels.
    pub scale: u8,
    /// Red, green and blue.
    pub palette: Vec<[u8; 3]>,
    /// At `(y * size[2] + z) * size[0] + x`: 0 for air, or a palette entry counted from 1.
    pub cells: Vec<u8>,
}

impl Voxels {
    fn build(&self) -> Model {
        let [width, height, depth] = self.size.map(i32::from);
        let mut grid = Grid::new([0..width, 0..height, 0..depth]).scaled(self.scale);
        let places = (0..height)
            .flat_map(|y| (0..depth).flat_map(move |z| (0..width).map(move |x| [x, y, z])));
        for (place, &cell) in places.zip(&self.cells) {
            if let Some(&rgb) = self.palette.get(usize::from(cell).wrapping_sub(1)) {
                grid.set(place, Paint::color(rgb));
            }
        }
        let lighting = Lighting {
            ground_contact: self.origin[1] == 0,
            ..Lighting::TERRAIN
        };
        let faces = grid.faces(&lighting).into_iter();
        Model {
            terrain: faces.map(|face| face.moved(self.origin)).collect(),
            ..Model::default()
        }
    }
}
