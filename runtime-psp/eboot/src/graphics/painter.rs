//! Turns a draw list into the engine's commands.
#![expect(
    unsafe_op_in_unsafe_fn,
    reason = "nearly every line is a command, and `paint` states what they all need"
)]

use core::ffi::c_void;
use core::ptr::null;

use psp::sys::{
    self, AlphaFunc, BlendFactor, BlendOp, ClearBuffer, ClutPixelFormat, DepthFunc, GuPrimitive,
    GuState, GuTexWrapMode, MatrixMode, MipmapLevel, ScePspFMatrix4, ScePspFVector4, ShadingModel,
    TextureColorComponent, TextureEffect, TextureFilter, TexturePixelFormat, VertexType,
};
use vxcook_core::draw::{ALPHA_CUTOFF, Card, DrawList, Item, QUAD_INDICES, Rect, Texture, Tile};
use vxcook_core::{Matrix, Vec3};
use vxcook_spec::pak::{MAX_PAGE_SIDE, PALETTE_COLORS};
use vxcook_spec::{SCREEN_HEIGHT, SCREEN_WIDTH, TILE_PX};

use super::vram::{self, Buffer, STRIDE};

/// The engine divides 16-bit positions by this.
const POSITION_ONE: f32 = 32768.0;
/// The middle of the engine's own space, which is 4096 pixels a side.
const MIDDLE: i32 = 2048;
/// The engine samples a pixel this far up and left of its centre, so the world is moved to match.
const SAMPLE_OFFSET: f32 = 1.0 / 16.0;
const NEAREST: i32 = 0xffff;
const SWIZZLE_WIDTH: u16 = 16;
const COLORS_PER_LOAD: usize = 8;
/// A draw counts its vertices in 16 bits.
const MOST_RECTS: usize = 0x7fff;

const COOKED: VertexType = VertexType::TEXTURE_16BIT
    .union(VertexType::COLOR_8888)
    .union(VertexType::VERTEX_16BIT)
    .union(VertexType::INDEX_16BIT);

/// A corner of a shadow.
#[derive(Clone, Copy)]
#[repr(C)]
struct Colored(u32, [f32; 3]);

/// A corner of a tile.
#[derive(Clone, Copy)]
#[repr(C)]
struct Textured([f32; 2], [f32; 3]);

/// A corner of a rectangle.
#[derive(Clone, Copy)]
#[repr(C)]
struct Flat(u32, [u16; 3]);

/// The settings that a kind of item is drawn with.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Brush {
    Solid,
    Shadow,
    Ghost,
    Tile,
    Rect,
}

/// What the engine has been told so far.
struct Painter<'a> {
    list: &'a DrawList<'a>,
    /// Whole pixels near the eye. The engine's numbers have 16 significant bits, so the world is
    /// moved here first, exactly, and the view is left with a small remainder.
    origin: Vec3,
    brush: Option<Brush>,
    texels: Option<(*const u8, u16, u16)>,
    palette: Option<usize>,
    model: Option<(f32, Vec3)>,
    depth_bias: Option<f32>,
}

/// More than a list's commands can take.
pub fn most_bytes(list: &DrawList<'_>) -> usize {
    let items = list.items.chunk_by(share_a_draw).map(|run| match run {
        [Item::Rect(_), ..] => 128 + run.len() * size_of::<[Flat; 2]>(),
        [Item::Tile(_), ..] => 192 + run.len() * size_of::<[Textured; 2]>(),
        _ => 384,
    });
    2048 + items.sum::<usize>()
}

/// Sends a whole frame.
///
/// # Safety
/// A command list has been started, with room for [`most_bytes`].
pub unsafe fn paint(list: &DrawList<'_>, target: Buffer) {
    let eye = list.camera.eye();
    let whole = |value: f32| value as i32 as f32;
    let mut painter = Painter {
        list,
        origin: Vec3::new(whole(eye.x), whole(eye.y), whole(eye.z)),
        brush: None,
        texels: None,
        palette: None,
        model: None,
        depth_bias: None,
    };
    prepare(target);
    painter.look();
    painter.rects(list.backdrop.iter().copied(), list.backdrop.len());
    for run in list.items.chunk_by(share_a_draw) {
        match &run[0] {
            Item::Mesh(mesh) => {
                painter.brush(Brush::Solid);
                painter.texture(&mesh.texture);
                painter.place(POSITION_ONE, mesh.offset, mesh.depth_bias);
                let (indices, vertices) = (mesh.indices, mesh.vertices.as_ptr());
                triangles(COOKED, indices.len(), indices.as_ptr(), vertices.cast());
            }
            Item::Shadow { corners, color } => painter.shadow(corners, *color),
            Item::Ghost(card) => painter.card(Brush::Ghost, card),
            Item::Card(card) => painter.card(Brush::Solid, card),
            Item::Tile(first) => painter.tiles(&first.texture, run),
            Item::Rect(_) => {
                for run in run.chunks(MOST_RECTS) {
                    let rects = run.iter().filter_map(|item| match item {
                        Item::Rect(rect) => Some(*rect),
                        _ => None,
                    });
                    painter.rects(rects, run.len());
                }
            }
        }
    }
}

/// On hardware, each draw of a screenful of tiles costs far more than its pixels do.
fn share_a_draw(one: &Item<'_>, other: &Item<'_>) -> bool {
    let page = |it: &Texture<'_>| (it.texels.as_ptr(), it.palette);
    match (one, other) {
        (Item::Rect(_), Item::Rect(_)) => true,
        (Item::Tile(one), Item::Tile(other)) => page(&one.texture) == page(&other.texture),
        _ => false,
    }
}

/// Sets what every item shares, and clears the frame.
unsafe fn prepare(target: Buffer) {
    sys::sceGuDrawBuffer(vram::FORMAT, target.offset(), STRIDE);
    sys::sceGuDepthBuffer(Buffer::Depth.offset(), STRIDE);
    sys::sceGuOffset(
        (MIDDLE - SCREEN_WIDTH / 2) as u32,
        (MIDDLE - SCREEN_HEIGHT / 2) as u32,
    );
    sys::sceGuViewport(MIDDLE, MIDDLE, SCREEN_WIDTH, SCREEN_HEIGHT);
    sys::sceGuScissor(0, 0, SCREEN_WIDTH, SCREEN_HEIGHT);
    sys::sceGuEnable(GuState::ScissorTest);
    sys::sceGuEnable(GuState::ClipPlanes);
    sys::sceGuDepthRange(NEAREST, 0);
    sys::sceGuShadeModel(ShadingModel::Smooth);
    sys::sceGuColor(u32::MAX);
    sys::sceGuAlphaFunc(AlphaFunc::GreaterOrEqual, ALPHA_CUTOFF as i32, 0xff);
    let (over, under) = (BlendFactor::SrcAlpha, BlendFactor::OneMinusSrcAlpha);
    sys::sceGuBlendFunc(BlendOp::Add, over, under, 0, 0);
    sys::sceGuClutMode(ClutPixelFormat::Psm8888, 0, 0xff, 0);
    sys::sceGuTexMode(TexturePixelFormat::PsmT8, 0, 0, 1);
    sys::sceGuTexFunc(TextureEffect::Modulate, TextureColorComponent::Rgba);
    sys::sceGuTexFilter(TextureFilter::Nearest, TextureFilter::Nearest);
    sys::sceGuTexWrap(GuTexWrapMode::Clamp, GuTexWrapMode::Clamp);
    sys::sceGuClearDepth(0);
    sys::sceGuClear(ClearBuffer::COLOR_BUFFER_BIT | ClearBuffer::DEPTH_BUFFER_BIT);
}

impl Painter<'_> {
    unsafe fn look(&self) {
        let mut view = self.list.camera.view();
        let eye = self.list.camera.eye() - self.origin;
        let along = |row: usize| view[0][row] * eye.x + view[1][row] * eye.y + view[2][row] * eye.z;
        view[3] = [-along(0), -along(1), -along(2), 1.0];
        set_matrix(MatrixMode::View, view);
    }

    unsafe fn card(&mut self, brush: Brush, card: &Card<'_>) {
        self.brush(brush);
        self.texture(&card.texture);
        self.place(POSITION_ONE, Vec3::new(0.0, 0.0, 0.0), 0.0);
        let (indices, vertices) = (inline(QUAD_INDICES), inline(card.vertices));
        triangles(COOKED, QUAD_INDICES.len(), indices.cast(), vertices);
    }

    unsafe fn shadow(&mut self, corners: &[Vec3; 4], color: u32) {
        self.brush(Brush::Shadow);
        self.place(1.0, self.origin, 0.0);
        let vertices = QUAD_INDICES.map(|index| {
            let Vec3 { x, y, z } = corners[usize::from(index)] - self.origin;
            Colored(color, [x, y, z])
        });
        let kind = VertexType::COLOR_8888 | VertexType::VERTEX_32BITF;
        triangles(kind, vertices.len(), null(), inline(vertices));
    }

    /// The grid and the live text hold far fewer tiles than a draw can count.
    unsafe fn tiles(&mut self, texture: &Texture<'_>, run: &[Item<'_>]) {
        self.brush(Brush::Tile);
        self.texture(texture);
        let pairs = sys::sceGuGetMemory((run.len() * size_of::<[Textured; 2]>()) as i32);
        for (at, item) in run.iter().enumerate() {
            if let Item::Tile(tile) = item {
                pairs
                    .cast::<[Textured; 2]>()
                    .add(at)
                    .write(tile_corners(tile));
            }
        }
        let kind = VertexType::TEXTURE_32BITF | VertexType::VERTEX_32BITF;
        sprites(kind, run.len(), pairs);
    }

    unsafe fn rects(&mut self, rects: impl Iterator<Item = Rect>, count: usize) {
        self.brush(Brush::Rect);
        let pairs = sys::sceGuGetMemory((count * size_of::<[Flat; 2]>()) as i32);
        for (at, rect) in (0..count).zip(rects) {
            let pair = [rect.min, rect.max].map(|[x, y]| Flat(rect.color, [x, y, 0]));
            pairs.cast::<[Flat; 2]>().add(at).write(pair);
        }
        let kind = VertexType::COLOR_8888 | VertexType::VERTEX_16BIT;
        sprites(kind, count, pairs);
    }

    unsafe fn brush(&mut self, brush: Brush) {
        if self.brush.replace(brush) == Some(brush) {
            return;
        }
        let textured = matches!(brush, Brush::Solid | Brush::Ghost | Brush::Tile);
        for (state, on) in [
            (GuState::Texture2D, textured),
            (GuState::AlphaTest, textured),
            (GuState::Blend, !matches!(brush, Brush::Solid | Brush::Tile)),
            (
                GuState::DepthTest,
                !matches!(brush, Brush::Tile | Brush::Rect),
            ),
        ] {
            match on {
                true => sys::sceGuEnable(state),
                false => sys::sceGuDisable(state),
            }
        }
        sys::sceGuDepthMask((brush != Brush::Solid).into());
        sys::sceGuDepthFunc(match brush {
            Brush::Ghost => DepthFunc::Less,
            _ => DepthFunc::Greater,
        });
    }

    unsafe fn texture(&mut self, texture: &Texture<'_>) {
        if self.palette.replace(texture.palette) != Some(texture.palette) {
            let colors = self.list.palettes[texture.palette].0.as_ptr();
            sys::sceGuClutLoad((PALETTE_COLORS / COLORS_PER_LOAD) as i32, colors.cast());
        }
        let texels @ (start, width, height) =
            (texture.texels.as_ptr(), texture.width, texture.height);
        if self.texels.replace(texels) != Some(texels) {
            // The engine knows only powers of two, so the page is a corner of a larger texture.
            let [across, down] =
                [width, height].map(|it| usize::from(it).next_power_of_two().min(MAX_PAGE_SIDE));
            let row = width.next_multiple_of(SWIZZLE_WIDTH).into();
            sys::sceGuTexImage(MipmapLevel::None, across as _, down as _, row, start.cast());
            sys::sceGuTexScale(
                f32::from(width) / across as f32,
                f32::from(height) / down as f32,
            );
        }
    }

    unsafe fn place(&mut self, scale: f32, offset: Vec3, depth_bias: f32) {
        if self.model.replace((scale, offset)) != Some((scale, offset)) {
            let Vec3 { x, y, z } = offset - self.origin;
            let model = [
                [scale, 0.0, 0.0, 0.0],
                [0.0, scale, 0.0, 0.0],
                [0.0, 0.0, scale, 0.0],
                [x, y, z, 1.0],
            ];
            set_matrix(MatrixMode::Model, model);
        }
        if self.depth_bias.replace(depth_bias) != Some(depth_bias) {
            let mut projection = self.list.camera.projection(depth_bias);
            projection[2][0] += SAMPLE_OFFSET / (SCREEN_WIDTH / 2) as f32;
            projection[2][1] -= SAMPLE_OFFSET / (SCREEN_HEIGHT / 2) as f32;
            set_matrix(MatrixMode::Projection, projection);
        }
    }
}

/// Covers whole pixels, and moves the texels by as much as that moves the edges, but never out of
/// the tile: an emulator that draws at a higher resolution would show a line of its neighbour.
fn tile_corners(tile: &Tile<'_>) -> [Textured; 2] {
    [tile.min, tile.max].map(|edges| {
        let [x, y] = edges.map(|edge| {
            let rounded = (edge + 0.5) as i32 as f32;
            rounded - f32::from(rounded - edge == 0.5)
        });
        let texel = |axis: usize, pixel: f32| {
            let share = (pixel - tile.min[axis]) / (tile.max[axis] - tile.min[axis]);
            f32::from(tile.texel[axis]) + share.clamp(0.0, 1.0) * TILE_PX as f32
        };
        Textured([texel(0, x), texel(1, y)], [x, y, 0.0])
    })
}

unsafe fn set_matrix(mode: MatrixMode, matrix: Matrix) {
    let [x, y, z, w] = matrix.map(|[x, y, z, w]| ScePspFVector4 { x, y, z, w });
    sys::sceGuSetMatrix(mode, &ScePspFMatrix4 { x, y, z, w });
}

/// Puts a value among the commands, where it lasts as long as they do.
unsafe fn inline<T: Copy>(value: T) -> *const c_void {
    let place = sys::sceGuGetMemory(size_of::<T>() as i32);
    place.cast::<T>().write(value);
    place
}

unsafe fn triangles(kind: VertexType, count: usize, indices: *const u16, vertices: *const c_void) {
    let (kind, count) = (kind | VertexType::TRANSFORM_3D, count as i32);
    sys::sceGuDrawArray(
        GuPrimitive::Triangles,
        kind,
        count,
        indices.cast(),
        vertices,
    );
}

unsafe fn sprites(kind: VertexType, count: usize, corners: *const c_void) {
    let (kind, count) = (kind | VertexType::TRANSFORM_2D, 2 * count as i32);
    sys::sceGuDrawArray(GuPrimitive::Sprites, kind, count, null(), corners);
}
