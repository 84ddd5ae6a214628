//! What a builder makes.

use crate::geometry::Face;

/// A model's faces, by the mesh that they join. Positions are pixels from the model's origin.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Model {
    /// What is drawn at every quality.
    pub terrain: Vec<Face>,
    /// Round scenery at its finest.
    pub tree_fine: Vec<Face>,
    /// Round scenery in 2 px voxels, which the psp quality draws.
    pub tree_coarse: Vec<Face>,
    /// Round scenery as boxes. Tiles claimed with `Site::claim_round` get theirs unasked.
    pub tree_box: Vec<Face>,
    /// Tall grass, the faces that matter most first.
    pub grass: Vec<Face>,
    /// Flowers, the faces that matter most first.
    pub flower: Vec<Face>,
}
