//! Draws shapes, measured in native voxels from the anchor, at any refinement.

use std::ops::Range;

use super::{Vec3, vec3};
use crate::Entity;

/// An entity being drawn. A shape covers the voxels whose centres it holds.
#[derive(Debug)]
pub struct Canvas {
    pub(super) entity: Entity,
    refinement: usize,
}

impl Canvas {
    pub(super) fn new(entity: Entity, refinement: usize) -> Self {
        Self { entity, refinement }
    }

    /// How many voxels lie along a native one.
    pub fn refinement(&self) -> usize {
        self.refinement
    }

    /// The side of a voxel, which is the thinnest that anything can be.
    pub fn grain(&self) -> f32 {
        1.0 / self.refinement as f32
    }

    /// The voxel at a point.
    pub fn get(&self, at: Vec3) -> u8 {
        self.entity.get(self.cell(at))
    }

    /// Sets the voxel at a point.
    #[inline]
    pub fn dot(&mut self, at: Vec3, role: u8) {
        self.entity.set(self.cell(at), role);
    }

    /// Fills the box between two opposite corners.
    pub fn fill(&mut self, corner: Vec3, opposite: Vec3, role: u8) {
        let [xs, ys, zs] = self.cells(corner, opposite);
        for y in ys {
            for z in zs.clone() {
                let row = self.entity.index([0, y, z]);
                self.entity.cells[row..][xs.clone()].fill(role);
            }
        }
    }

    /// Asks `role` about the centre of each voxel between two opposite corners. `None` leaves it.
    #[inline]
    pub fn paint(
        &mut self,
        corner: Vec3,
        opposite: Vec3,
        mut role: impl FnMut(Vec3) -> Option<u8>,
    ) {
        let [xs, ys, zs] = self.cells(corner, opposite);
        let (anchor, grain) = (self.entity.anchor, self.grain());
        let centre = |axis: usize, cell: usize| (cell as f32 + 0.5 - anchor[axis]) * grain;
        for y in ys {
            for z in zs.clone() {
                let row = self.entity.index([0, y, z]);
                for (x, cell) in xs.clone().zip(&mut self.entity.cells[row..][xs.clone()]) {
                    if let Some(role) = role(vec3(centre(0, x), centre(1, y), centre(2, z))) {
                        *cell = role;
                    }
                }
            }
        }
    }

    /// Calls `visit` with the foot of each column of voxels between two opposite corners.
    pub fn columns(
        &mut self,
        corner: Vec3,
        opposite: Vec3,
        mut visit: impl FnMut(&mut Self, Vec3),
    ) {
        let [xs, _, zs] = self.cells(corner, opposite);
        let (anchor, grain) = (self.entity.anchor, self.grain());
        let centre = |axis: usize, cell: usize| (cell as f32 + 0.5 - anchor[axis]) * grain;
        for z in zs {
            for x in xs.clone() {
                visit(self, vec3(centre(0, x), 0.0, centre(2, z)));
            }
        }
    }

    /// Fills the column above `foot` from one height to another.
    pub fn pillar(&mut self, foot: Vec3, [bottom, top]: [f32; 2], role: u8) {
        let [x, _, z] = self.cell(foot);
        for y in self.span(1, bottom, top) {
            self.entity.set([x, y as i32, z], role);
        }
    }

    /// A line one voxel thick, whose voxels share faces.
    pub fn line(&mut self, from: Vec3, to: Vec3, role: u8) {
        let (mut cell, last) = (self.cell(from), self.cell(to));
        let steps: [i32; 3] = std::array::from_fn(|axis| (last[axis] - cell[axis]).abs());
        let mut taken = [0; 3];
        self.entity.set(cell, role);
        for _ in 0..steps.iter().sum() {
            // The axis that lags the most goes next.
            let progress = |axis: usize| (taken[axis] as f32 + 0.5) / steps[axis] as f32;
            let axis = [1, 2]
                .into_iter()
                .fold(0, |a, b| if progress(b) < progress(a) { b } else { a });
            taken[axis] += 1;
            cell[axis] += (last[axis] - cell[axis]).signum();
            self.entity.set(cell, role);
        }
    }

    /// A round limb that tapers from one radius to the other. However thin, it stays in one piece.
    pub fn limb(&mut self, from: Vec3, to: Vec3, radii: [f32; 2], role: u8) {
        self.rough_limb([from, to], radii, role, |_, depth| {
            (depth >= 0.0).then_some(role)
        });
    }

    /// A limb around a line of `core`. `skin` is asked about each voxel near it, and is told how
    /// far under the surface that lies.
    pub fn rough_limb(
        &mut self,
        [from, to]: [Vec3; 2],
        [first, last]: [f32; 2],
        core: u8,
        skin: impl Fn(Vec3, f32) -> Option<u8>,
    ) {
        const RELIEF: f32 = 0.3;
        let along = to - from;
        let per_length = 1.0 / along.dot(along).max(1e-6);
        let margin = Vec3::ONE * (first.max(last) + RELIEF);
        let [least, most] = from.corners(to);
        self.line(from, to, core);
        self.paint(least - margin, most + margin, |at| {
            let share = ((at - from).dot(along) * per_length).clamp(0.0, 1.0);
            let depth = first + (last - first) * share - (at - from - along * share).length();
            (depth > -RELIEF).then(|| skin(at, depth))?
        });
    }

    /// A ball of at least one voxel.
    pub fn ball(&mut self, centre: Vec3, radius: f32, role: u8) {
        self.limb(centre, centre, [radius; 2], role);
    }

    /// A flat, pointed leaf from `base` to `base + along`. It reaches `across` to each side of
    /// its midrib, which has the second role.
    pub fn leaf(&mut self, base: Vec3, along: Vec3, across: Vec3, [blade, rib]: [u8; 2]) {
        // Samples must lie closer than voxels do, or a slanting leaf has holes.
        let samples = |reach: Vec3| {
            (reach.length() * self.refinement as f32 * 1.6)
                .ceil()
                .max(1.0) as i32
        };
        let (lengthwise, sideways) = (samples(along), samples(across));
        for step in 0..=lengthwise {
            let share = step as f32 / lengthwise as f32;
            let width = (3.0 * share.sqrt() * (1.0 - share)).min(1.0);
            for side in -sideways..=sideways {
                self.dot(
                    base + along * share + across * (width * side as f32 / sideways as f32),
                    blade,
                );
            }
        }
        if rib != blade {
            for step in 0..lengthwise * 3 / 4 {
                self.dot(base + along * (step as f32 / lengthwise as f32), rib);
            }
        }
    }

    /// A flower of five petals around a heart, open towards `facing`.
    pub fn flower(&mut self, centre: Vec3, facing: Vec3, radius: f32, [petal, heart]: [u8; 2]) {
        let first = facing.cross(vec3(0.6, 0.1, 0.8)).unit();
        let second = facing.cross(first).unit();
        for index in 0..5 {
            let turn = Vec3::heading(index as f32 / 5.0);
            let out = first * turn.x + second * turn.z;
            // A petal is a leaf drawn from its tip, so that the blunt end is outside.
            let along = (out + facing * 0.25) * radius;
            self.leaf(
                centre + along,
                along * -1.0,
                facing.cross(out) * (radius * 0.3),
                [petal; 2],
            );
        }
        self.ball(centre + facing * (radius * 0.1), radius * 0.27, heart);
    }

    #[inline]
    fn cell(&self, at: Vec3) -> [i32; 3] {
        let cell = |axis: usize, at: f32| {
            let at = at * self.refinement as f32 + self.entity.anchor[axis];
            at as i32 - i32::from(at < 0.0)
        };
        [cell(0, at.x), cell(1, at.y), cell(2, at.z)]
    }

    fn cells(&self, corner: Vec3, opposite: Vec3) -> [Range<usize>; 3] {
        let [least, most] = corner.corners(opposite).map(<[f32; 3]>::from);
        std::array::from_fn(|axis| self.span(axis, least[axis], most[axis]))
    }

    fn span(&self, axis: usize, low: f32, high: f32) -> Range<usize> {
        let edge = |at: f32| {
            ((at * self.refinement as f32 + self.entity.anchor[axis] + 0.5) as usize)
                .min(self.entity.size[axis])
        };
        edge(low)..edge(high)
    }
}
