//! The software back end: draws a draw list as the PSP would, the same on every machine.

mod flat;
mod halves;
mod triangle;

use vxcook_core::draw::{DrawList, Item, QUAD_INDICES, Texture};
use vxcook_core::{Camera, Vec3};
use vxcook_spec::pak::{UV_ONE, Vertex};
use vxcook_spec::{SCREEN_HEIGHT, SCREEN_WIDTH};

use self::flat::Sampler;
pub use self::halves::Halves;
use self::triangle::{Brush, Corner, Pass, Target};
use crate::Picture;

/// From the world to clip space, as its columns.
type Matrix = [[f64; 4]; 4];

/// Draws frames of one size, reusing its buffers.
#[derive(Debug)]
pub struct Renderer {
    target: Target,
    corners: Vec<Corner>,
}

impl Default for Renderer {
    /// A renderer the size of the PSP's screen.
    fn default() -> Self {
        Self::new(SCREEN_WIDTH as usize, SCREEN_HEIGHT as usize)
    }
}

impl Renderer {
    /// A renderer whose frames are stretched to `width` by `height`.
    pub fn new(width: usize, height: usize) -> Self {
        let picture = Picture::filled(width, height, 0);
        Self {
            target: Target {
                picture,
                depth: vec![0.0; width * height],
                rows: 0..height,
            },
            corners: Vec::new(),
        }
    }

    /// Draws a frame.
    pub fn draw(&mut self, list: &DrawList<'_>) -> &Picture {
        self.target.depth.fill(f64::INFINITY);
        for band in &list.backdrop {
            flat::rect(&mut self.target.picture, band);
        }
        self.draw_more(list)
    }

    /// Adds the items of another list, from the same camera, to the last frame.
    pub(crate) fn draw_more(&mut self, list: &DrawList<'_>) -> &Picture {
        let camera = &list.camera;
        let unbiased = to_clip(camera, 0.0);
        let colors = |texture: &Texture<'_>| &list.palettes[texture.palette].0;
        for item in &list.items {
            match item {
                Item::Mesh(mesh) => {
                    let place = |vertex: &Vertex| match Vec3::from(vertex.position) + mesh.offset {
                        point if mesh.pull == 0.0 => point,
                        point => camera.pulled(point, mesh.pull).into(),
                    };
                    self.transform(
                        &to_clip(camera, mesh.depth_bias),
                        mesh.vertices,
                        &mesh.texture,
                        place,
                    );
                    let texture = Sampler::new(&mesh.texture, colors(&mesh.texture));
                    self.triangles(
                        mesh.indices,
                        Brush {
                            texture,
                            pass: Pass::Opaque,
                        },
                    );
                }
                Item::Card(card) | Item::Ghost(card) => {
                    self.transform(&unbiased, &card.vertices, &card.texture, |it| {
                        it.position.into()
                    });
                    let pass = if matches!(item, Item::Ghost(_)) {
                        Pass::Hidden
                    } else {
                        Pass::Opaque
                    };
                    let texture = Sampler::new(&card.texture, colors(&card.texture));
                    self.triangles(&QUAD_INDICES, Brush { texture, pass });
                }
                Item::Shadow { corners, color } => self.shadow(&unbiased, corners, *color),
                Item::Tile(tile) => {
                    let texture = Sampler::new(&tile.texture, colors(&tile.texture));
                    flat::tile(&mut self.target.picture, tile, texture);
                }
                Item::Rect(rect) => flat::rect(&mut self.target.picture, rect),
            }
        }
        &self.target.picture
    }

    pub(crate) fn into_picture(self) -> Picture {
        self.target.picture
    }

    fn transform(
        &mut self,
        matrix: &Matrix,
        vertices: &[Vertex],
        texture: &Texture<'_>,
        place: impl Fn(&Vertex) -> Vec3,
    ) {
        let [across, down] =
            [texture.width, texture.height].map(|it| f64::from(it) / f64::from(UV_ONE));
        self.corners.clear();
        self.corners.extend(vertices.iter().map(|vertex| {
            let texel = [
                f64::from(vertex.uv[0]) * across,
                f64::from(vertex.uv[1]) * down,
            ];
            Corner::new(apply(matrix, place(vertex)), texel, vertex.color)
        }));
    }

    fn shadow(&mut self, matrix: &Matrix, corners: &[Vec3; 4], color: u32) {
        self.corners.clear();
        self.corners
            .extend(corners.map(|point| Corner::new(apply(matrix, point), [0.0; 2], u32::MAX)));
        let palette = [color; _];
        self.triangles(
            &QUAD_INDICES,
            Brush {
                texture: Sampler::plain(&palette),
                pass: Pass::Decal,
            },
        );
    }

    fn triangles(&mut self, indices: &[u16], brush: Brush<'_>) {
        let corner = |index: u16| &self.corners[usize::from(index)];
        for &[a, b, c] in indices.as_chunks().0 {
            self.target
                .triangle([corner(a), corner(b), corner(c)], &brush);
        }
    }
}

fn to_clip(camera: &Camera, depth_bias: f32) -> Matrix {
    let widened = |matrix: vxcook_core::Matrix| matrix.map(|column| column.map(f64::from));
    let projection = widened(camera.projection(depth_bias));
    widened(camera.view()).map(|column| {
        std::array::from_fn(|row| (0..4).map(|at| projection[at][row] * column[at]).sum())
    })
}

#[inline(always)]
fn apply(matrix: &Matrix, point: Vec3) -> [f64; 4] {
    let [x, y, z, w] = matrix;
    let [east, up, south] = [point.x, point.y, point.z].map(f64::from);
    let row = |at: usize| x[at] * east + y[at] * up + z[at] * south + w[at];
    [row(0), row(1), row(2), row(3)]
}
