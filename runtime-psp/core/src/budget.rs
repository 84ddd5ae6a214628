//! What a map costs on the `psp` rung, from its records alone.
//!
//! The limits to hold these against are in [`vxcook_spec::budget`].

use alloc::vec::Vec;

use vxcook_spec::camera::{PITCH_DEGREES, REST_PITCH};
use vxcook_spec::pak::{Map, Page};
use vxcook_spec::{BLOCK_PX, CELL_PX, Quality};

use crate::camera::Camera;
use crate::detail::{Detail, record_bounds, stamp_bounds};
use crate::math::{Bounds, Vec3};
use crate::stream;

/// The view with the most triangles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct WorstView {
    /// Triangles of terrain, scenery and stamps in it.
    pub triangles: u32,
    /// The cell it is centred on.
    pub cell: [i32; 2],
}

/// The bytes that hold everything a current map and its neighbours can show, at any pitch:
/// vertices, indices, terrain pages and bake pages. The current map comes first.
pub fn resident_bytes(maps: &[Map<'_>], pages: &[Page], meta_flags: u32) -> u64 {
    stream::room_for(maps, pages, Detail::new(Quality::Psp, meta_flags))
}

/// The worst view at the rest pitch, of those from one cell in each block of the current map.
///
/// The current map comes first and is `size` pixels large. Each map has its offset in pixels.
pub fn worst_view(maps: &[(Map<'_>, [i32; 2])], size: [i32; 2], meta_flags: u32) -> WorstView {
    worst_view_over(0, maps, size, meta_flags).unwrap_or_default()
}

/// The same, if it has more than `allowed` triangles. That spares most maps the search.
#[doc(hidden)]
pub fn worst_view_over(
    allowed: u32,
    maps: &[(Map<'_>, [i32; 2])],
    size: [i32; 2],
    meta_flags: u32,
) -> Option<WorstView> {
    let loads = loads(maps, Detail::new(Quality::Psp, meta_flags));
    let total =
        |loads: &[(Bounds, u32)]| loads.iter().map(|load| load.1).fold(0, u32::saturating_add);
    if total(&loads) <= allowed {
        return None;
    }
    let camera = |x: i32, y: i32| Camera::field(x as f32, y as f32, PITCH_DEGREES[REST_PITCH]);
    let places = |len: i32| (CELL_PX / 2..len).step_by(BLOCK_PX as usize);
    let (mut worst, mut most) = (None, allowed);
    let mut in_row: Vec<(Bounds, u32)> = Vec::new();
    for y in places(size[1]) {
        // Most of a large map is out of sight from anywhere in one row.
        let column = camera(0, y);
        in_row.clear();
        in_row.extend(loads.iter().filter(|(bounds, _)| {
            column.sees(bounds.moved(Vec3::new(-bounds.centre().x, 0.0, 0.0)))
        }));
        if total(&in_row) <= most {
            continue;
        }
        for x in places(size[0]) {
            let camera = camera(x, y);
            let seen = in_row
                .iter()
                .filter(|load: &&(Bounds, u32)| camera.sees(load.0));
            let triangles = seen.map(|load| load.1).fold(0, u32::saturating_add);
            if triangles > most {
                let cell = [x / CELL_PX, y / CELL_PX];
                (worst, most) = (Some(WorstView { triangles, cell }), triangles);
            }
        }
    }
    worst
}

/// Each thing that is culled as a whole, and its triangles.
fn loads(maps: &[(Map<'_>, [i32; 2])], detail: Detail) -> Vec<(Bounds, u32)> {
    let mut loads = Vec::new();
    for (slot, &(map, [x, y])) in maps.iter().enumerate() {
        let mut add = |bounds: Bounds, indices: u32| {
            loads.push((
                bounds.moved(Vec3::new(x as f32, 0.0, y as f32)),
                indices / 3,
            ));
        };
        for record in map
            .records
            .iter()
            .filter(|record| slot == 0 || !record.is_ring())
        {
            let indices = detail
                .meshes(record, true)
                .map(|(_, mesh)| u32::from(mesh.indices));
            add(record_bounds(record), indices.sum());
        }
        for stamp in map.stamps {
            add(stamp_bounds(stamp), stamp.mesh.indices.into());
        }
    }
    loads
}
