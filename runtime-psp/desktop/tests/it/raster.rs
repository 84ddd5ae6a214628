//! The triangle filler, on draw lists made by hand.

use vxcook_core::draw::{DrawList, Item, Mesh, Palette, QUAD_INDICES, Rect, Texture};
use vxcook_core::{Camera, Vec3};
use vxcook_desktop::{Halves, Picture, Renderer};
use vxcook_spec::pak::Vertex;

const WHITE: u32 = 0xffff_ffff;
const RED: u32 = 0xff00_00ff;
const BLUE: u32 = 0xffff_0000;

/// A level quad from one corner to the other.
fn quad([west, north]: [i16; 2], [east, south]: [i16; 2], color: u32) -> [Vertex; 4] {
    [[west, north], [east, north], [east, south], [west, south]].map(|[x, z]| Vertex {
        color,
        position: [x, 0, z],
        ..Vertex::default()
    })
}

fn draw(camera: Camera, quads: &[[Vertex; 4]]) -> Picture {
    Renderer::default().draw(&list(camera, quads)).clone()
}

/// Quads over a blue backdrop.
fn list(camera: Camera, quads: &[[Vertex; 4]]) -> DrawList<'_> {
    let texture = Texture {
        texels: &[0; 128],
        width: 16,
        height: 8,
        palette: 0,
    };
    let items = quads.iter().map(|vertices| {
        Item::Mesh(Mesh {
            vertices,
            indices: &QUAD_INDICES,
            texture,
            offset: Vec3::default(),
            pull: 0.0,
            depth_bias: 0.0,
        })
    });
    DrawList {
        camera,
        backdrop: [Rect {
            min: [0, 0],
            max: [480, 272],
            color: BLUE,
        }; _],
        palettes: vec![Palette([WHITE; _])],
        items: items.collect(),
    }
}

fn stray_pixels(picture: &Picture) -> usize {
    picture
        .pixels
        .iter()
        .filter(|&&pixel| pixel != WHITE)
        .count()
}

/// Columns of quads, each cut at different rows than its neighbours.
fn brickwork() -> Vec<[Vertex; 4]> {
    let mut quads = Vec::new();
    for x in 700..1300 {
        let length = 20 + x % 7 * 9;
        let rows = (700..1200).step_by(length as usize);
        quads.extend(rows.map(|z| quad([x, z], [x + 1, z + length], WHITE)));
    }
    quads
}

fn cameras() -> impl Iterator<Item = Camera> {
    let mut random = fastrand::Rng::with_seed(5);
    // A quarter of a pixel puts the edges on pixel centres when seen from above.
    let mut near_middle = move || 1000.0 + f32::from(random.u8(..64)) / 4.0;
    let pitches = [0.0, 15.0, 35.0].into_iter().cycle().take(24);
    pitches.map(move |pitch| Camera::field(near_middle(), near_middle(), pitch))
}

#[test]
fn joints_in_the_middle_of_an_edge_do_not_crack() {
    let quads = brickwork();
    for camera in cameras() {
        assert_eq!(stray_pixels(&draw(camera, &quads)), 0, "{camera:?}");
    }
}

#[test]
fn of_two_surfaces_in_one_plane_the_first_stays() {
    let mut quads = brickwork();
    // It also reaches behind the eye, and so is cut by the near plane.
    quads.push(quad([0, 0], [2000, 2000], RED));
    for camera in cameras().take(6) {
        assert_eq!(stray_pixels(&draw(camera, &quads)), 0, "{camera:?}");
    }
    quads.reverse();
    let picture = draw(Camera::field(1000.0, 1000.0, 35.0), &quads);
    assert!(picture.pixels.iter().all(|&pixel| pixel == RED));
}

#[test]
fn two_halves_make_the_whole_frame() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut halves = Halves::default();
    for camera in cameras() {
        let quads = Vec::from_iter((0..400).map(|_| {
            let [x, z] = [(); 2].map(|()| random.i16(850..1150));
            let far = [x, z].map(|at| at + random.i16(1..40));
            quad([x, z], far, random.u32(..) | 0xff00_0000)
        }));
        let whole = draw(camera, &quads).pixels;
        assert!(whole[480 * 135..][..480 * 2].iter().any(|&it| it != BLUE));
        assert!(halves.draw(&list(camera, &quads)).concat() == whole);
    }
}
