//! What a generator makes.

use std::ops::Range;

use vxcook_model::Digest;

use crate::Role;

/// The value of an empty cell.
pub const AIR: u8 = 0;

/// A box of voxels. Its axes point east, up and south, and its lowest layer stands on the ground.
#[derive(Clone, PartialEq)]
pub struct Entity {
    /// Cells along each axis.
    pub size: [usize; 3],
    /// The point that is put on the map, in voxels from the least corner.
    pub anchor: [f32; 3],
    /// The generator's roles in their order, in this entity's colours.
    pub roles: Vec<Role>,
    /// At [`Entity::index`]: [`AIR`], or a role counted from 1.
    pub cells: Vec<u8>,
}

impl Entity {
    /// A box of air, anchored at the middle of its base.
    pub fn new(size: [usize; 3], roles: &[Role]) -> Self {
        Self {
            size,
            anchor: [size[0] as f32 / 2.0, 0.0, size[2] as f32 / 2.0],
            roles: roles.to_vec(),
            cells: vec![AIR; size.iter().product()],
        }
    }

    /// Where a cell is kept: x runs fastest, then z, then y.
    #[inline]
    pub fn index(&self, [x, y, z]: [usize; 3]) -> usize {
        (y * self.size[2] + z) * self.size[0] + x
    }

    /// A cell. Outside the box it is air.
    #[inline]
    pub fn get(&self, at: [i32; 3]) -> u8 {
        self.place(at).map_or(AIR, |index| self.cells[index])
    }

    /// Sets a cell. Outside the box it does nothing.
    #[inline]
    pub fn set(&mut self, at: [i32; 3], role: u8) {
        if let Some(index) = self.place(at) {
            self.cells[index] = role;
        }
    }

    #[inline]
    fn place(&self, [x, y, z]: [i32; 3]) -> Option<usize> {
        let [x, y, z] = [x as usize, y as usize, z as usize];
        (x < self.size[0] && y < self.size[1] && z < self.size[2]).then(|| self.index([x, y, z]))
    }

    /// How many cells are not air.
    pub fn voxels(&self) -> usize {
        self.cells.iter().filter(|&&cell| cell != AIR).count()
    }

    /// Gives colours, written `0xRRGGBB`, to the role with the value `first` and those after it.
    pub fn recolor(&mut self, first: u8, colors: &[u32]) {
        for (role, &color) in self.roles[usize::from(first) - 1..].iter_mut().zip(colors) {
            *role = Role::new(role.id, color);
        }
    }

    /// A hash of all of it.
    pub fn digest(&self) -> Digest {
        Digest::of(&(
            self.size,
            self.anchor,
            &self.roles,
            Digest::of_bytes(&self.cells),
        ))
    }

    /// The rows along x, each with its y and z.
    pub(crate) fn rows(&self) -> impl Iterator<Item = ([usize; 2], &[u8])> {
        let rows = self.cells.chunks_exact(self.size[0].max(1)).enumerate();
        rows.map(|(row, cells)| ([row / self.size[2], row % self.size[2]], cells))
    }

    /// The stretches of cells that hold voxels although `native`, which is `k` times smaller,
    /// has none at or next to that place.
    pub(crate) fn strays(&self, native: &Self, k: usize) -> Vec<Range<usize>> {
        let is_near = |[x, y, z]: [usize; 3]| {
            (0..27).any(|step| {
                let at = [
                    x as i32 + step % 3,
                    y as i32 + step / 3 % 3,
                    z as i32 + step / 9,
                ];
                native.get(at.map(|at| at - 1)) != AIR
            })
        };
        let near: Vec<bool> = (native.rows())
            .flat_map(|([y, z], row)| (0..row.len()).map(move |x| is_near([x, y, z])))
            .collect();
        let mut strays = Vec::new();
        for ([y, z], row) in self.rows().filter(|(_, row)| !is_air(row)) {
            let near = &near[native.index([0, y / k, z / k])..];
            for (x, (cells, near)) in row.chunks(k).zip(near).enumerate() {
                if !near && !is_air(cells) {
                    let start = self.index([x * k, y, z]);
                    strays.push(start..start + cells.len());
                }
            }
        }
        strays
    }
}

/// It never stops early, which lets the compiler test many cells at once.
#[inline]
pub(crate) fn is_air(cells: &[u8]) -> bool {
    cells.iter().fold(AIR, |all, cell| all | cell) == AIR
}

impl std::fmt::Debug for Entity {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Entity({:?}, {:?})", self.size, self.digest())
    }
}
