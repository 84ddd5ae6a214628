//! A dense grid of voxels, and the faces that it shows.

use std::ops::Range;

use vxcook_spec::shade;

use super::drawing::Paint;
use super::face::{CONTACT_HEIGHT, Face, Facing};
use super::merge::{Exposed, Looks, Merger, Patch};

/// A box of voxels. Coordinates are east, up and south, and may be negative.
#[derive(Clone, Debug)]
pub(crate) struct Grid {
    min: [i32; 3],
    size: [usize; 3],
    scale: i32,
    cells: Vec<Paint>,
    /// A bit for each voxel, in rows along x, so that exposed faces are found 64 at a time.
    solid: Vec<u64>,
    row_words: usize,
}

/// How a grid's faces are lit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Lighting {
    /// Brightness by facing, in the order of [`Facing::ALL`]: up, down, south, north, east, west.
    pub shades: [f32; 6],
    /// Whether the grid stands on the ground at a height of 0, and darkens towards it.
    pub ground_contact: bool,
}

impl Lighting {
    /// The light that falls on plain terrain.
    pub const TERRAIN: Self = Self {
        shades: [
            shade::UP,
            shade::DOWN,
            shade::SOUTH,
            shade::NORTH,
            shade::EAST,
            shade::WEST,
        ],
        ground_contact: true,
    };
    /// The light for a drawing that stands up: its front is as bright as it was drawn.
    pub const DRAWN: Self = Self {
        shades: [shade::UP, shade::DOWN, 1.0, shade::NORTH, 0.78, 0.78],
        ground_contact: true,
    };
}

impl Grid {
    /// Air throughout `bounds`.
    pub fn new(bounds: [Range<i32>; 3]) -> Self {
        let size = bounds.clone().map(|range| range.len());
        let row_words = size[0].div_ceil(64);
        Self {
            min: bounds.map(|range| range.start),
            size,
            scale: 1,
            cells: vec![Paint::AIR; size.iter().product()],
            solid: vec![0; row_words * size[1] * size[2]],
            row_words,
        }
    }

    /// What `paint` gives for each place within `bounds`.
    #[inline]
    pub fn from_fn(bounds: [Range<i32>; 3], paint: impl Fn([i32; 3]) -> Paint) -> Self {
        let mut grid = Self::new(bounds.clone());
        let [xs, ys, zs] = bounds;
        let places = ys.flat_map(|y| zs.clone().map(move |z| (y, z)));
        let rows = grid.cells.chunks_mut(xs.len().max(1));
        let words = grid.solid.chunks_mut(grid.row_words.max(1));
        for ((row, words), (y, z)) in rows.zip(words).zip(places) {
            (row.iter_mut().zip(xs.clone())).for_each(|(cell, x)| *cell = paint([x, y, z]));
            for (word, cells) in words.iter_mut().zip(row.chunks(64)) {
                *word =
                    (cells.iter().rev()).fold(0, |bits, it| bits << 1 | u64::from(!it.is_air()));
            }
        }
        grid
    }

    /// Makes each voxel `pixels` wide. It still shows one texel.
    #[must_use]
    pub fn scaled(mut self, pixels: u8) -> Self {
        self.scale = i32::from(pixels.max(1));
        self
    }

    /// A voxel. Outside the bounds it is air.
    #[inline]
    pub fn get(&self, at: [i32; 3]) -> Paint {
        let cell = self.local(at).map(|at| self.cells[self.index(at)]);
        cell.unwrap_or(Paint::AIR)
    }

    /// Paints or, with air, removes a voxel. Outside the bounds it does nothing.
    #[inline]
    pub fn set(&mut self, at: [i32; 3], paint: Paint) {
        if let Some(at) = self.local(at) {
            self.put(at, paint);
        }
    }

    /// Paints or removes every voxel of a box that is within the bounds.
    pub fn fill(&mut self, extent: [Range<i32>; 3], paint: Paint) {
        let [xs, ys, zs] = std::array::from_fn(|axis| {
            let local = |at: i32| at.saturating_sub(self.min[axis]).max(0) as usize;
            local(extent[axis].start)..local(extent[axis].end).min(self.size[axis])
        });
        for y in ys {
            for z in zs.clone() {
                for x in xs.clone() {
                    self.put([x, y, z], paint);
                }
            }
        }
    }

    /// The exposed faces, merged wherever no pixel changes.
    pub fn faces(&self, lighting: &Lighting) -> Vec<Face> {
        self.faces_with(lighting, |_, _, paint| paint)
    }

    /// Like [`Grid::faces_with`], for a grid that rests at a height of 0, which hides its soles.
    pub fn resting_faces(
        &self,
        lighting: &Lighting,
        mut skin: impl FnMut([i32; 3], Facing, Paint) -> Paint,
    ) -> Vec<Face> {
        self.faces_with(lighting, |at, facing, paint| match (facing, at[1]) {
            (Facing::Down, 0) => Paint::AIR,
            _ => skin(at, facing, paint),
        })
    }

    /// Like [`Grid::faces`], but `skin` is asked what each exposed face of a voxel shows.
    /// It leaves a face out by answering with air.
    pub fn faces_with(
        &self,
        lighting: &Lighting,
        mut skin: impl FnMut([i32; 3], Facing, Paint) -> Paint,
    ) -> Vec<Face> {
        let mut looks = Looks::default();
        let exposed = Facing::ALL.map(|facing| {
            let [normal, across, down] = axes(facing);
            let mut exposed = Vec::with_capacity(self.size[across] * self.size[down]);
            self.each_exposed(facing, |at| {
                let place = std::array::from_fn(|axis| at[axis] as i32 + self.min[axis]);
                let paint = skin(place, facing, self.cells[self.index(at)]);
                if !paint.is_air() {
                    looks.learn(paint);
                    exposed.push(Exposed {
                        depth: at[normal] as u16,
                        at: [at[across] as u16, at[down] as u16],
                        paint,
                    });
                }
            });
            exposed.sort_by_key(|face| face.depth);
            exposed
        });
        let mut faces = Vec::new();
        let mut merger = Merger::new((i32::from(Face::MAX_SIDE) / self.scale).max(1) as usize);
        for (facing, exposed) in Facing::ALL.into_iter().zip(exposed) {
            let seam = self.contact_seam(facing, lighting);
            for layer in exposed.chunk_by(|a, b| a.depth == b.depth) {
                let depth = usize::from(layer[0].depth);
                merger.merge(layer, seam, &looks, self.buried(facing, depth), |patch| {
                    faces.push(self.face(facing, depth, &patch, lighting));
                });
            }
        }
        faces
    }

    /// The row of a wall at which ground contact ends. A quad across it would smear the gradient.
    fn contact_seam(&self, facing: Facing, lighting: &Lighting) -> usize {
        let is_wall = facing.normal()[1] == 0;
        let row = i32::from(CONTACT_HEIGHT) / self.scale - self.min[1];
        if is_wall && lighting.ground_contact {
            row.max(0) as usize
        } else {
            0
        }
    }

    fn each_exposed(&self, facing: Facing, mut visit: impl FnMut([usize; 3])) {
        let [dx, dy, dz] = facing.normal().map(|step| step as isize);
        for y in 0..self.size[1] {
            for z in 0..self.size[2] {
                let row = self.row(y, z);
                let beyond = self.row(y.wrapping_add_signed(dy), z.wrapping_add_signed(dz));
                let word = |at: usize| beyond.get(at).copied().unwrap_or(0);
                for (at, &bits) in row.iter().enumerate() {
                    let covered = match dx {
                        1 => bits >> 1 | word(at + 1) << 63,
                        -1 => bits << 1 | word(at.wrapping_sub(1)) >> 63,
                        _ => word(at),
                    };
                    let mut exposed = bits & !covered;
                    while exposed != 0 {
                        visit([at * 64 + exposed.trailing_zeros() as usize, y, z]);
                        exposed &= exposed - 1;
                    }
                }
            }
        }
    }

    /// Tells whether there are voxels on both sides of the face at a column and row of a layer.
    fn buried(&self, facing: Facing, depth: usize) -> impl Fn([usize; 2]) -> bool {
        let row_bits = self.row_words * 64;
        let strides = [1, row_bits * self.size[2], row_bits];
        let [normal, across, down] = axes(facing);
        let beyond = depth.wrapping_add_signed(facing.normal()[normal] as isize);
        let layers = (beyond < self.size[normal])
            .then(|| [depth, beyond].map(|layer| layer * strides[normal]));
        let (across, down) = (strides[across], strides[down]);
        move |[column, row]| {
            let is_solid = |layer: usize| {
                let bit = layer + column * across + row * down;
                self.solid[bit / 64] >> (bit % 64) & 1 != 0
            };
            layers.is_some_and(|[near, far]| is_solid(near) && is_solid(far))
        }
    }

    fn face(&self, facing: Facing, depth: usize, patch: &Patch, lighting: &Lighting) -> Face {
        let [normal, across, down] = axes(facing);
        let (mut min, mut max) = ([depth; 3], [depth + 1; 3]);
        (min[across], max[across]) = (patch.start[0], patch.start[0] + patch.size[0]);
        (min[down], max[down]) = (patch.start[1], patch.start[1] + patch.size[1]);
        (min[normal], max[normal]) = (depth, depth + 1);
        let [min, max] = [min, max].map(|at| {
            std::array::from_fn(|axis| ((at[axis] as i32 + self.min[axis]) * self.scale) as i16)
        });
        let shade = lighting.shades[facing as usize];
        let mut face = Face::flat(facing, min, max, patch.paint, shade);
        if face.uv.is_some() {
            let ends = |at: [i16; 3]| [across, down].map(|axis| at[axis] != min[axis]);
            face.uv = Some(face.corners.map(|corner| patch.uv(ends(corner))));
        }
        if lighting.ground_contact {
            face = face.with_ground_contact();
        }
        face
    }

    #[inline]
    fn row(&self, y: usize, z: usize) -> &[u64] {
        if y >= self.size[1] || z >= self.size[2] {
            return &[];
        }
        &self.solid[(y * self.size[2] + z) * self.row_words..][..self.row_words]
    }

    #[inline]
    fn put(&mut self, at @ [x, y, z]: [usize; 3], paint: Paint) {
        let index = self.index(at);
        self.cells[index] = paint;
        let word = &mut self.solid[(y * self.size[2] + z) * self.row_words + x / 64];
        *word = *word & !(1 << (x % 64)) | u64::from(!paint.is_air()) << (x % 64);
    }

    #[inline]
    fn local(&self, [x, y, z]: [i32; 3]) -> Option<[usize; 3]> {
        let local = |at: i32, axis: usize| at.wrapping_sub(self.min[axis]) as u32 as usize;
        let [x, y, z] = [local(x, 0), local(y, 1), local(z, 2)];
        (x < self.size[0] && y < self.size[1] && z < self.size[2]).then_some([x, y, z])
    }

    #[inline]
    fn index(&self, [x, y, z]: [usize; 3]) -> usize {
        (y * self.size[2] + z) * self.size[0] + x
    }
}

/// The axis that a face looks along, then those of its layer's columns and rows.
#[inline]
fn axes(facing: Facing) -> [usize; 3] {
    match facing {
        Facing::Up | Facing::Down => [1, 0, 2],
        Facing::South | Facing::North => [2, 0, 1],
        Facing::East | Facing::West => [0, 2, 1],
    }
}
