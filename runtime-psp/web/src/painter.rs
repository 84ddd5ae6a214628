//! Turns a draw list into the few calls that `page/painter.js` makes of WebGL.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::ops::Range;

use bytemuck::{Pod, Zeroable};
use vxcook_core::draw::{
    ALPHA_CUTOFF, Card, DrawList, Item, Mesh, QUAD_INDICES, Rect, Texture, Tile,
};
use vxcook_core::{Camera, Counters, Vec3};
use vxcook_spec::pak::{UV_ONE, unswizzle};
use vxcook_spec::{SCREEN_HEIGHT, SCREEN_WIDTH, TILE_PX};

use crate::page::{self, Pass};

/// In texels. It keeps a pixel whose centre is on a tile's edge out of the next tile.
const TILE_INSET: f64 = 1.0 / 1024.0;

/// Knows what the graphics card holds, by its address in the arena.
#[derive(Debug, Default)]
pub struct Painter {
    meshes: BTreeMap<[usize; 4], usize>,
    textures: BTreeMap<[usize; 3], usize>,
    /// The arena's bytes stay as they are for as long as this does.
    arena_state: (u32, u64),
}

/// A corner of a card, a shadow, a tile or a rectangle.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Corner {
    /// In the world, or for the screen's passes in clip space.
    position: [f32; 3],
    /// As in a vertex.
    uv: [f32; 2],
    color: u32,
}

type Paint<'a> = (Pass, Option<&'a Texture<'a>>);

enum Call<'a> {
    Mesh(&'a Mesh<'a>),
    Corners(Paint<'a>, Range<usize>),
}

/// A frame's calls, in which quads that follow each other in one paint are one call.
struct Batches<'a> {
    calls: Vec<Call<'a>>,
    corners: Vec<Corner>,
    /// Canvas pixels for each of the PSP's.
    scale: [f64; 2],
    size: [f64; 2],
}

impl Painter {
    /// Forgets what has been uploaded if the arena has changed since.
    pub fn follow(&mut self, counters: Counters) {
        let state = (counters.generation, counters.bytes_read);
        if core::mem::replace(&mut self.arena_state, state) != state {
            self.forget();
        }
    }

    /// Forgets what has been uploaded.
    pub fn forget(&mut self) {
        self.meshes.clear();
        self.textures.clear();
        page::drop_uploads();
    }

    /// Draws a frame on a canvas of this many pixels.
    pub fn draw(&mut self, list: &DrawList<'_>, size: [u32; 2]) {
        let Batches { calls, corners, .. } = Batches::of(list, size.map(f64::from));
        let colors = list.palettes.iter().flat_map(|palette| palette.0);
        // The shader drops a texel that has no alpha at all.
        let colors: Vec<_> = colors
            .map(|color| if color >> 24 < ALPHA_CUTOFF { 0 } else { color })
            .collect();
        page::begin_frame(
            view(&list.camera).as_ptr(),
            colors.as_ptr(),
            list.palettes.len(),
            corners.as_ptr().cast(),
            size_of_val(&*corners),
        );
        for call in calls {
            match call {
                Call::Mesh(mesh) => {
                    self.set_paint((Pass::Opaque, Some(&mesh.texture)));
                    let Vec3 { x, y, z } = mesh.offset;
                    page::draw_mesh(self.mesh(mesh), x, y, z, mesh.pull, mesh.depth_bias);
                }
                Call::Corners(paint, corners) => {
                    self.set_paint(paint);
                    page::draw_corners(corners.start, corners.len());
                }
            }
        }
    }

    fn set_paint(&mut self, (pass, texture): Paint<'_>) {
        let number = texture.map_or(-1, |texture| self.texture(texture) as i32);
        page::set_paint(pass, number, texture.map_or(0, |it| it.palette));
    }

    fn mesh(&mut self, mesh: &Mesh<'_>) -> usize {
        let (vertices, bytes) = (mesh.vertices.as_ptr(), size_of_val(mesh.vertices));
        let (indices, count) = (mesh.indices.as_ptr(), mesh.indices.len());
        let next = self.meshes.len();
        let key = [vertices.addr(), bytes, indices.addr(), count];
        *self.meshes.entry(key).or_insert_with(|| {
            page::add_mesh(vertices.cast(), bytes, indices, count);
            next
        })
    }

    fn texture(&mut self, texture: &Texture<'_>) -> usize {
        let (width, height) = (texture.width.into(), texture.height.into());
        let next = self.textures.len();
        let key = [texture.texels.as_ptr().addr(), width, height];
        *self.textures.entry(key).or_insert_with(|| {
            let rows = unswizzle(width, height, texture.texels).expect("a page's frames are whole");
            page::add_texture(rows.as_ptr(), width, height);
            next
        })
    }
}

impl<'a> Batches<'a> {
    fn of(list: &'a DrawList<'a>, size: [f64; 2]) -> Self {
        let mut batches = Self {
            calls: Vec::new(),
            corners: Vec::new(),
            scale: [
                size[0] / f64::from(SCREEN_WIDTH),
                size[1] / f64::from(SCREEN_HEIGHT),
            ],
            size,
        };
        for band in &list.backdrop {
            batches.rect(Pass::Screen, band);
        }
        for item in &list.items {
            match item {
                Item::Mesh(mesh) => batches.calls.push(Call::Mesh(mesh)),
                Item::Card(card) => batches.card(Pass::Opaque, card),
                Item::Ghost(card) => batches.card(Pass::Hidden, card),
                &Item::Shadow { corners, color } => {
                    let corners = corners.map(|Vec3 { x, y, z }| Corner {
                        position: [x, y, z],
                        uv: [0.0; 2],
                        color,
                    });
                    batches.quad((Pass::Decal, None), corners);
                }
                Item::Tile(tile) => batches.tile(tile),
                Item::Rect(rect) => batches.rect(Pass::Overlay, rect),
            }
        }
        batches
    }

    fn card(&mut self, pass: Pass, card: &'a Card<'a>) {
        let corners = card.vertices.map(|vertex| Corner {
            position: vertex.position.map(f32::from),
            uv: vertex.uv.map(f32::from),
            color: vertex.color,
        });
        self.quad((pass, Some(&card.texture)), corners);
    }

    fn rect(&mut self, pass: Pass, rect: &Rect) {
        let area = [rect.min, rect.max].map(|corner| corner.map(f64::from));
        self.on_screen((pass, None), area, rect.color, |_, _| 0.0);
    }

    fn tile(&mut self, tile: &'a Tile<'a>) {
        let area = [tile.min, tile.max].map(|corner| corner.map(f64::from));
        let sides = [tile.texture.width, tile.texture.height];
        let uv = |axis: usize, share: f64| {
            let inside = TILE_INSET + share * (f64::from(TILE_PX) - 2.0 * TILE_INSET);
            (f64::from(tile.texel[axis]) + inside) * f64::from(UV_ONE) / f64::from(sides[axis])
        };
        self.on_screen((Pass::Screen, Some(&tile.texture)), area, u32::MAX, uv);
    }

    /// Covers the pixels whose centres are in an area of the PSP's screen. Edges go on whole pixels
    /// here, since each graphics card would round them in its own way.
    fn on_screen(
        &mut self,
        paint: Paint<'a>,
        area: [[f64; 2]; 2],
        color: u32,
        uv: impl Fn(usize, f64) -> f64,
    ) {
        let edge = |axis: usize, end: usize| {
            let [from, to] = area.map(|corner| corner[axis] * self.scale[axis]);
            let pixel = libm::ceil([from, to][end] - 0.5);
            let clip = pixel / self.size[axis] * 2.0 - 1.0;
            (clip as f32, uv(axis, (pixel - from) / (to - from)) as f32)
        };
        let corners = [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(across, down)| {
            let ((x, u), (y, v)) = (edge(0, across), edge(1, down));
            Corner {
                position: [x, -y, 0.0],
                uv: [u, v],
                color,
            }
        });
        self.quad(paint, corners);
    }

    fn quad(&mut self, paint: Paint<'a>, corners: [Corner; 4]) {
        let start = self.corners.len();
        self.corners
            .extend(QUAD_INDICES.map(|index| corners[usize::from(index)]));
        let end = self.corners.len();
        let identity =
            |(pass, texture): Paint<'_>| (pass, texture.map(|it| (it.texels.as_ptr(), it.palette)));
        match self.calls.last_mut() {
            Some(Call::Corners(last, range)) if identity(*last) == identity(paint) => {
                range.end = end;
            }
            _ => self.calls.push(Call::Corners(paint, start..end)),
        }
    }
}

/// The matrix to clip space, a whole point near the eye that it measures from, and the eye.
/// Measured from the world's origin, the far end of a large map would shimmer in 32 bits.
fn view(camera: &Camera) -> [f32; 22] {
    let Vec3 { x, y, z } = camera.eye();
    let origin = [x, y, z].map(libm::truncf);
    let [view, projection] =
        [camera.view(), camera.projection(0.0)].map(|it| it.map(|column| column.map(f64::from)));
    let apply = |matrix: &[[f64; 4]; 4], vector: [f64; 4]| -> [f64; 4] {
        core::array::from_fn(|row| (0..4).map(|at| matrix[at][row] * vector[at]).sum())
    };
    let moved = apply(&view, [origin[0], origin[1], origin[2], 1.0].map(f64::from));
    let columns = [view[0], view[1], view[2], moved].map(|column| apply(&projection, column));
    let mut numbers = [0.0; 22];
    numbers[..16].copy_from_slice(columns.map(|it| it.map(|it| it as f32)).as_flattened());
    numbers[16..].copy_from_slice([origin, [x, y, z]].as_flattened());
    numbers
}
