//! A piece: quads, each coded by itself as the changes from one corner to the next.

use alloc::vec::Vec;
use core::array::from_fn;

use super::varint::{Cursor, put_signed};
use crate::generated::constants::compact::MAX_PIECE_QUADS;
use crate::pak::records::Vertex;

/// Four corners, drawn as the triangles 0 1 2 and 0 2 3.
pub type Quad = [Vertex; 4];

/// u, v, red, green less red, blue less red, x, y and z. Light is mostly grey, so two stay zero.
type Fields = [i16; 8];

/// Appends a quad, whose corners are opaque.
pub fn encode_quad(quad: &Quad, out: &mut Vec<u8>) {
    let corners = quad.map(|vertex| {
        let [red, green, blue, _] = vertex.color.to_le_bytes().map(i16::from);
        let ([u, v], [x, y, z]) = (vertex.uv.map(u16::cast_signed), vertex.position);
        [u, v, red, green - red, blue - red, x, y, z]
    });
    for (corner, fields) in corners.iter().enumerate() {
        let mask_at = out.len();
        out.push(0);
        for (bit, (field, guess)) in fields.iter().zip(guess(&corners, corner)).enumerate() {
            if *field != guess {
                out[mask_at] |= 1 << bit;
                put_signed(out, field.wrapping_sub(guess));
            }
        }
    }
}

/// The quads of a piece.
pub(super) fn decode(bytes: &[u8], count: usize) -> Option<Vec<Quad>> {
    let mut cursor = Cursor(bytes);
    let mut quads = Vec::with_capacity(count.min(MAX_PIECE_QUADS));
    for _ in 0..count {
        let mut corners = [[0; 8]; 4];
        for corner in 0..corners.len() {
            let (mut fields, mut mask) = (guess(&corners, corner), cursor.byte()?);
            while mask != 0 {
                let field = &mut fields[mask.trailing_zeros() as usize];
                *field = field.wrapping_add(cursor.signed()?);
                mask &= mask - 1;
            }
            corners[corner] = fields;
        }
        quads.push(corners.map(|[u, v, red, green, blue, x, y, z]| {
            let [green, blue] = [green, blue].map(|less| red.wrapping_add(less) as u8);
            Vertex {
                uv: [u as u16, v as u16],
                color: u32::from_le_bytes([red as u8, green, blue, u8::MAX]),
                position: [x, y, z],
                padding: 0,
            }
        }));
    }
    cursor.0.is_empty().then_some(quads)
}

/// What a corner is coded against: nothing, the one before, or what completes a parallelogram.
#[inline]
fn guess([a, b, c, _]: &[Fields; 4], corner: usize) -> Fields {
    match corner {
        0 => [0; 8],
        1 => *a,
        2 => *b,
        _ => from_fn(|at| a[at].wrapping_add(c[at]).wrapping_sub(b[at])),
    }
}
