//! Cuts quads into pieces.

use serde::{Deserialize, Serialize};
use vxcook_model::Digest;
use vxcook_spec::pak::compact::{MAX_PIECE_QUADS, encode_quad};

use super::block::Block;
use crate::shapes::ModelRef;
use crate::stages::mesh::Models;

/// Quads that are placed together or one by one, as a block.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Piece {
    pub quads: u32,
    pub block: Block,
}

/// All that a model's quads depend on: its recipe, and the rows of the sheet that it samples.
pub type ModelId = (Digest, u8);

/// The pieces of each of a model's layers.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ModelPieces(pub(super) [Vec<Piece>; 6]);

impl ModelPieces {
    pub fn new(model: &ModelRef, sheet_rows: u8, models: &Models) -> Self {
        let built = models.get(model, sheet_rows);
        Self((built.layers.each_ref()).map(|layer| pieces(&layer.quads, encode_quad)))
    }
}

pub(super) fn pieces<T>(quads: &[T], encode: impl Fn(&T, &mut Vec<u8>)) -> Vec<Piece> {
    let piece = |quads: &[T]| {
        let mut bytes = Vec::with_capacity(quads.len() * 32);
        quads.iter().for_each(|quad| encode(quad, &mut bytes));
        Piece {
            quads: quads.len() as u32,
            block: Block::new(&bytes),
        }
    };
    quads.chunks(MAX_PIECE_QUADS).map(piece).collect()
}
