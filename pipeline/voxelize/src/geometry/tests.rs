use std::collections::BTreeMap;

use super::*;
use crate::fixture::{self, tile};
use crate::shapes::{Plant, Recipe};

const UNLIT: Lighting = Lighting {
    shades: [1.0; 6],
    ground_contact: false,
};

/// What a texel draws in every palette and frame: its shade in its tile, or itself if it moves.
fn appearance(texel: Texel) -> (u8, u16) {
    let [u, v] = texel.position();
    let shade = fixture::tileset().tile(texel.tile())[usize::from(v % 8)][usize::from(u % 8)];
    match texel.tile() == tile('~') {
        true => (texel.tile(), 4 + v * 128 + u),
        false => (texel.tile(), shade.into()),
    }
}

/// Each voxel that a face lies on, with the texel that it samples there.
fn samples(face: &Face) -> Vec<([i32; 3], Texel)> {
    let [origin, right, _, up] = face.corners.map(|corner| corner.map(f64::from));
    let [uv, uv_right, _, uv_up] = face.uv.unwrap().map(|uv| uv.map(f64::from));
    let length = |to: [f64; 3]| {
        (0..3)
            .map(|axis| (to[axis] - origin[axis]).abs())
            .sum::<f64>()
    };
    let centres = |to| (0..length(to) as i32).map(move |at| (f64::from(at) + 0.5) / length(to));
    let sample = |s: f64, t: f64| {
        let mix = |from: f64, right: f64, up: f64| from + (right - from) * s + (up - from) * t;
        let voxel = std::array::from_fn(|axis| {
            let inwards = f64::from(face.facing.normal()[axis]) / 2.0;
            (mix(origin[axis], right[axis], up[axis]) - inwards).floor() as i32
        });
        let [u, v] = [0, 1].map(|axis| mix(uv[axis], uv_right[axis], uv_up[axis]) as u16 / 256);
        (voxel, Texel(v * 128 + u))
    };
    centres(right)
        .flat_map(|s| centres(up).map(move |t| sample(s, t)))
        .collect()
}

#[test]
fn merging_changes_no_pixel() {
    let drawing = Drawing::new(&fixture::tileset(), 2, [0, 1, tile('~'), 17]);
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..12 {
        // Wider than a word of the grid's bit set.
        let bounds = [-60..10, 0..9, -2..6];
        let mut grid = Grid::new(bounds.clone());
        let voxels =
            || (-60..10).flat_map(|x| (0..9).flat_map(move |y| (-2..6).map(move |z| [x, y, z])));
        for _ in 0..6 {
            let from = bounds.clone().map(|range| random.i32(range));
            let within = |at: &[i32; 3]| {
                (0..3).all(|axis| (0..[20, 6, 5][axis]).contains(&(at[axis] - from[axis])))
            };
            let [across, down] = [(); 2].map(|()| [(); 3].map(|()| random.i32(-1..=1)));
            for at in voxels().filter(within) {
                let along =
                    |step: [i32; 3]| (0..3).map(|axis| at[axis] * step[axis]).sum::<i32>() & 15;
                grid.set(at, drawing.paint(along(across), along(down)));
            }
        }
        let beyond = |at: [i32; 3], facing: Facing| {
            grid.get(std::array::from_fn(|axis| at[axis] + facing.normal()[axis]))
        };
        let mut drawn = BTreeMap::new();
        for face in grid.faces(&UNLIT) {
            for (at, texel) in samples(&face) {
                let wanted = grid.get(at).texel().expect("a face lies on voxels");
                if beyond(at, face.facing).is_air() {
                    assert!(texel == wanted || appearance(texel) == appearance(wanted));
                    drawn.insert((at, face.facing), texel);
                }
            }
        }
        let solid = voxels().filter(|&at| !grid.get(at).is_air());
        let exposed = solid.flat_map(|at| Facing::ALL.map(|facing| beyond(at, facing).is_air()));
        assert_eq!(drawn.len(), exposed.filter(|&exposed| exposed).count());
    }
}

#[test]
fn an_extruded_drawing_is_six_faces() {
    let drawing = Drawing::new(&fixture::tileset(), 2, [9, 10, 25, 26]);
    let mut grid = Grid::new([0..16, 0..16, 0..5]);
    for (x, y) in (0..16).flat_map(|x| (0..16).map(move |y| (x, y))) {
        grid.fill([x..x + 1, y..y + 1, 0..5], drawing.paint(x, 15 - y));
    }
    assert_eq!(grid.faces(&UNLIT).len(), 6);
}

#[test]
fn equal_shades_of_different_tiles_stay_apart() {
    let mut tileset = fixture::tileset();
    tileset.tiles[20] = tileset.tiles[usize::from(tile('_'))];
    let drawing = Drawing::new(&tileset, 2, [tile('_'), 20]);
    let fronts = |second: i32| {
        let mut grid = Grid::new([0..2, 0..1, 0..1]);
        grid.set([0, 0, 0], drawing.paint(0, 0));
        grid.set([1, 0, 0], drawing.paint(second, 5));
        let faces = grid.faces(&UNLIT).into_iter();
        faces.filter(|face| face.facing == Facing::South).count()
    };
    assert_eq!([fronts(5), fronts(13)], [1, 2]);
}

#[test]
fn walls_darken_over_their_lowest_six_pixels() {
    let mut grid = Grid::new([0..1, 0..20, 0..1]);
    grid.fill([0..1, 0..20, 0..1], Paint::color([200, 100, 0]));
    let faces = grid.faces(&Lighting::DRAWN).into_iter();
    let fronts = faces.filter(|face| face.facing == Facing::South);
    let corners = fronts.flat_map(|face| [0, 3].map(|at| (face.corners[at][1], face.colors[at])));
    let full = [200, 100, 0];
    assert_eq!(
        corners.collect::<Vec<_>>(),
        [(0, [142, 71, 0]), (6, full), (6, full), (20, full)]
    );
}

#[test]
fn a_flower_keeps_what_its_outline_encloses() {
    let mut tileset = fixture::tileset();
    let mut art = [[0; 8]; 8];
    (art[4][3], art[5][2], art[5][4], art[6][3]) = (3, 3, 3, 3);
    tileset.tiles[usize::from(tile('*'))] = art;
    let faces = Recipe::Flower(Plant::flower(&tileset, tile('*')))
        .build()
        .flower;
    let fronts = faces.iter().filter(|face| face.facing == Facing::South);
    let mut pixels: Vec<_> = fronts
        .flat_map(samples)
        .map(|([x, y, _], _)| (x, y))
        .collect();
    pixels.sort_unstable();
    pixels.dedup();
    assert_eq!(pixels, [(2, 2), (3, 1), (3, 2), (3, 3), (4, 2)]);
}

#[test]
fn a_row_of_the_sheet_is_scaled_to_the_page_as_by_dividing() {
    let mut face = Face::tile(Facing::Up, [0; 3], [8; 3], 0, [0..8, 0..8], 1.0);
    for sheet_rows in 1..=16 {
        for v in 0..u16::from(sheet_rows) * 8 * Face::UV_STEPS - Face::INSET {
            face.uv = Some([[0, v]; 4]);
            let expected = u32::from(v) * 16 / (u32::from(sheet_rows) + 1);
            assert_eq!(u32::from(quad(&face, sheet_rows)[0].uv[1]), expected);
        }
    }
}
