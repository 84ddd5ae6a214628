//! From a model's faces to the vertices that the PSP draws.

use vxcook_spec::TILE_PX;
use vxcook_spec::pak::{UV_ONE, Vertex};

use super::drawing::Texel;
use super::face::Face;

/// Four corners, drawn as the triangles 0 1 2 and 0 2 3. A triangle repeats its last corner.
pub type Quad = [Vertex; 4];

const TILE_STEPS: u32 = TILE_PX as u32 * Face::UV_STEPS as u32;
// A terrain page is so wide that a face's horizontal coordinate needs no scaling.
const _: () = assert!(Texel::SIDE as u32 * Face::UV_STEPS as u32 == UV_ONE);

/// A face on the terrain page of a sheet with `sheet_rows` rows of tiles. Below those the page
/// has one more row, which is the white swatch.
#[inline]
pub(crate) fn quad(face: &Face, sheet_rows: u8) -> Quad {
    let sheet_end = u32::from(sheet_rows) * TILE_STEPS;
    let swatch = [TILE_STEPS / 2, sheet_end + TILE_STEPS / 2];
    // Multiplying by this divides by the page's rows, exactly for numbers below 2^24.
    let per_row = u64::from(u32::MAX / (u32::from(sheet_rows) + 1)) + 1;
    std::array::from_fn(|corner| {
        let [u, v] = face.uv.map_or(swatch, |uv| {
            let [u, v] = uv[corner].map(u32::from);
            [
                u.min(UV_ONE - 1),
                v.min(sheet_end.saturating_sub(Face::INSET.into())),
            ]
        });
        let [red, green, blue] = face.colors[corner];
        Vertex {
            uv: [
                u as u16,
                ((u64::from(v * (UV_ONE / TILE_STEPS)) * per_row) >> 32) as u16,
            ],
            color: u32::from_le_bytes([red, green, blue, u8::MAX]),
            position: face.corners[corner],
            padding: 0,
        }
    })
}

/// A copy of a quad in another place. It adds to whole vertices, which the compiler vectorises.
#[inline]
pub(crate) fn moved(quad: &Quad, [x, y, z]: [i16; 3]) -> Quad {
    let shift = [0, 0, 0, 0, x, y, z, 0];
    let mut lanes: [[i16; 8]; 4] = bytemuck::cast(*quad);
    for vertex in &mut lanes {
        for (lane, by) in vertex.iter_mut().zip(shift) {
            *lane = lane.saturating_add(by);
        }
    }
    bytemuck::cast(lanes)
}
