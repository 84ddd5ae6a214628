//! Looks at an entity from the south-east, one ray at a time.

use crate::entity::is_air;
use crate::toolkit::{Vec3, vec3};
use crate::{AIR, Entity};

/// Rays cross empty cubes of this many voxels a side in one step.
const BRICK: usize = 8;
/// Moves a ray off the face that it has reached.
const NUDGE: f32 = 0.004;
pub(super) const BACKDROP: [u8; 3] = [226, 232, 224];

/// A parallel projection.
#[derive(Clone, Copy)]
pub(super) struct Camera {
    pub right: Vec3,
    pub up: Vec3,
    pub forward: Vec3,
}

impl Camera {
    pub fn new() -> Self {
        let forward = vec3(-0.5, -0.52, -0.86).unit();
        let right = forward.cross(Vec3::UP).unit();
        Self {
            right,
            up: right.cross(forward),
            forward,
        }
    }

    /// The least and the greatest place, rightwards and upwards of the anchor, that has a voxel.
    pub fn extent(&self, entity: &Entity) -> [[f32; 2]; 2] {
        let mut extent = [[0.0_f32; 2]; 2];
        for ([y, z], row) in entity.rows() {
            for (x, _) in row.iter().enumerate().filter(|&(_, &cell)| cell != AIR) {
                let at = Vec3::from([x, y, z].map(|at| at as f32 + 0.5)) - entity.anchor.into();
                for (axis, along) in [at.dot(self.right), at.dot(self.up)]
                    .into_iter()
                    .enumerate()
                {
                    extent[0][axis] = extent[0][axis].min(along - 1.0);
                    extent[1][axis] = extent[1][axis].max(along + 1.0);
                }
            }
        }
        extent
    }
}

/// An entity, ready for rays.
pub(super) struct View<'a> {
    entity: &'a Entity,
    bricks: [usize; 3],
    filled: Vec<bool>,
}

struct Hit {
    point: Vec3,
    cell: [i32; 3],
    /// The axis that the face looks along.
    axis: usize,
}

impl<'a> View<'a> {
    pub fn new(entity: &'a Entity) -> Self {
        let bricks = entity.size.map(|side| side.div_ceil(BRICK));
        let mut filled = vec![false; bricks.iter().product()];
        for ([y, z], row) in entity.rows() {
            let filled = &mut filled[(y / BRICK * bricks[2] + z / BRICK) * bricks[0]..];
            for (filled, cells) in filled.iter_mut().zip(row.chunks(BRICK)) {
                *filled |= !is_air(cells);
            }
        }
        Self {
            entity,
            bricks,
            filled,
        }
    }

    /// The colour seen this many voxels to the right of the anchor and above it.
    pub fn color(&self, camera: &Camera, [right, up]: [f32; 2]) -> [f32; 3] {
        let sun = vec3(0.25, 0.85, 0.55).unit();
        let far = self.entity.size.iter().sum::<usize>() as f32;
        let eye = Vec3::from(self.entity.anchor) + camera.right * right + camera.up * up
            - camera.forward * far;
        let is_shaded = |point: Vec3| self.cast(point + sun * 0.05, sun).is_some();
        let (color, light) = match self.cast(eye, camera.forward) {
            Some(hit) => {
                let role = self.entity.roles[usize::from(self.entity.get(hit.cell)) - 1];
                let shadow = if is_shaded(hit.point) { 0.8 } else { 1.0 };
                (
                    role.color,
                    [0.76, 1.0, 0.9][hit.axis] * shadow * self.openness(&hit),
                )
            }
            None => {
                let ground = eye - camera.forward * (eye.y / camera.forward.y);
                (BACKDROP, if is_shaded(ground) { 0.8 } else { 1.0 })
            }
        };
        color.map(|channel| f32::from(channel) * light)
    }

    /// Darkens a face towards the edges where another voxel rises beside it.
    fn openness(&self, hit: &Hit) -> f32 {
        let point: [f32; 3] = hit.point.into();
        let beside = |axis: usize| {
            let offset = point[axis] - hit.cell[axis] as f32 - 0.5;
            let mut cell = hit.cell;
            cell[hit.axis] += 1;
            cell[axis] += offset.signum() as i32;
            if self.entity.get(cell) == AIR {
                1.0
            } else {
                1.0 - 0.45 * offset.abs()
            }
        };
        beside((hit.axis + 1) % 3) * beside((hit.axis + 2) % 3)
    }

    /// The first voxel along a ray, none of whose components is zero.
    fn cast(&self, from: Vec3, along: Vec3) -> Option<Hit> {
        let (start, step): ([f32; 3], [f32; 3]) = (from.into(), along.into());
        let reach = |axis: usize, plane: usize| (plane as f32 - start[axis]) / step[axis];
        let (mut distance, mut axis, mut end) = (0.0, 1, f32::MAX);
        for next in 0..3 {
            let (a, b) = (reach(next, 0), reach(next, self.entity.size[next]));
            if a.min(b) > distance {
                (distance, axis) = (a.min(b), next);
            }
            end = end.min(a.max(b));
        }
        while distance + NUDGE < end {
            let point = from + along * (distance + NUDGE);
            let point: [f32; 3] = point.into();
            let cell @ [x, y, z] =
                std::array::from_fn(|axis| (point[axis] as usize).min(self.entity.size[axis] - 1));
            let brick = (y / BRICK * self.bricks[2] + z / BRICK) * self.bricks[0] + x / BRICK;
            let side = if self.filled[brick] { 1 } else { BRICK };
            if side == 1 && self.entity.cells[self.entity.index(cell)] != AIR {
                return Some(Hit {
                    point: from + along * distance,
                    cell: cell.map(|at| at as i32),
                    axis,
                });
            }
            let exit = |axis: usize| {
                (
                    reach(
                        axis,
                        (cell[axis] / side + usize::from(step[axis] > 0.0)) * side,
                    ),
                    axis,
                )
            };
            let nearest = [exit(1), exit(2)]
                .into_iter()
                .fold(exit(0), |a, b| if b.0 < a.0 { b } else { a });
            (distance, axis) = (nearest.0.max(distance + NUDGE), nearest.1);
        }
        None
    }
}
