//! The constants, op codes and pak format that the cook and the runtime share.
//!
//! Every figure comes from `spec.toml`, beside this crate's manifest.
#![no_std]

extern crate alloc;

mod compat;
mod generated;
pub mod pak;
pub mod vector;

// `pak` and `camera` take the place of the generated modules, and pass their constants on.
pub use compat::camera;
pub use generated::constants::*;
pub use generated::ops::{Op, SIGNATURES};
pub use generated::tables::{CLASS_HEIGHTS, Quality, RIGS};

/// The default height in pixels of the tile class that a profile calls `name`.
pub fn class_height(name: &str) -> Option<i32> {
    let found = CLASS_HEIGHTS.iter().find(|(class, _)| *class == name);
    found.map(|&(_, height)| height)
}

/// How an op is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Signature {
    /// Its number on the wire.
    pub code: u32,
    /// Its name in the manual.
    pub name: &'static str,
    /// The names of its numeric arguments.
    pub numbers: &'static [&'static str],
    /// Whether a string follows them.
    pub text: bool,
}

/// What a quality rung draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dials {
    /// The rung's name on the command line.
    pub name: &'static str,
    /// Whether trees are their coarse hulls.
    pub coarse_trees: bool,
    /// Whether a chunk's baked ground stands in for its terrain at the rest pitch.
    pub baked_ground: bool,
    /// One in this many grass and flower quads is drawn.
    pub detail_divisor: u32,
    /// Whether grass and flowers get one depth bias, instead of a pull on each vertex.
    pub depth_bias: bool,
}

/// A battle camera, in pixels from the middle of the arena.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rig {
    /// Its name in the manual.
    pub name: &'static str,
    /// How far east the eye is.
    pub side: f32,
    /// How far south the eye is.
    pub back: f32,
    /// How high the eye is.
    pub height: f32,
    /// How far east it looks.
    pub look_side: f32,
    /// How high it looks.
    pub look_height: f32,
    /// The height that it frames when one card is straight behind the other.
    pub frame_height: f32,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_op_survives_the_wire() {
        let numbers = [1, -2, 3, -4, 5, -6, 7];
        for signature in SIGNATURES {
            let numbers = &numbers[..signature.numbers.len()];
            let text = signature.text.then_some("hello");
            let op = Op::decode(signature.code, numbers, text).unwrap();
            op.encode(|code, sent, said| {
                assert_eq!((code, sent, said), (signature.code, numbers, text));
            });
            if let Some((_, fewer)) = numbers.split_last() {
                assert_eq!(Op::decode(signature.code, fewer, text), None);
            }
        }
        assert_eq!(Op::decode(0, &numbers, None), None);
    }
}
