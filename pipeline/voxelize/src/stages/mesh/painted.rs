//! Meshes a chunk of a painted map: its floor, its banks and its solids, page by page.

use vxcook_spec::CELL_PX;
use vxcook_spec::pak::{UV_ONE, Vertex};

use crate::geometry::{Facing, Quad};
use crate::shapes::solid::{CELL_VOXELS, Columns, MAX_HEIGHT, VOXEL_PX, Wrap};
use crate::stages::measure::{Floor, LIGHT_STEPS, PaintedPlan, SolidPart};

/// Positions on a patch count in this many parts of a pixel of the world.
const FINE: i32 = 16;
/// How much light reaches a face, in the order of [`Facing::ALL`]. The art has its own light
/// painted in, so these only have to tell the faces apart.
const ROUND_LIGHT: [u8; 6] = [255, 150, 222, 170, 178, 226];
const WALL_LIGHT: [u8; 6] = [255, 150, 228, 165, 170, 208];
const BANK_LIGHT: u8 = 165;
/// The height in pixels up to which the ground darkens a face.
const CONTACT_PX: i32 = 8;

/// For each of the plan's pages, the quads that every quality draws, and round things in fine and
/// in coarse voxels.
pub(super) fn quads(plan: &PaintedPlan) -> Vec<[Vec<Quad>; 3]> {
    let [mut terrain, mut fine, mut coarse] = [(); 3].map(|()| Mesher {
        plan,
        pages: vec![Vec::new(); plan.pages.len()],
    });
    for part in &plan.solids {
        if part.wrap != Wrap::Round {
            terrain.solid(part, 1);
            continue;
        }
        fine.solid(part, 1);
        let cells = part
            .cells
            .iter()
            .map(|(&cell, columns)| (cell, coarsened(columns)));
        coarse.solid(
            &SolidPart {
                cells: cells.collect(),
                art: part.art.clone(),
                ..*part
            },
            2,
        );
    }
    plan.floors.iter().for_each(|floor| terrain.floor(floor));
    let pages = terrain.pages.into_iter().zip(fine.pages).zip(coarse.pages);
    pages
        .map(|((terrain, fine), coarse)| [terrain, fine, coarse])
        .collect()
}

/// The same in cubes of two voxels. What they add is cut away again by the art's transparency.
fn coarsened(columns: &Columns) -> Columns {
    const EVEN: u64 = 0x5555_5555_5555_5555;
    std::array::from_fn(|z| {
        std::array::from_fn(|x| {
            let any = columns[z & !1][x & !1]
                | columns[z & !1][x | 1]
                | columns[z | 1][x & !1]
                | columns[z | 1][x | 1];
            ((any | any >> 1) & EVEN) * 3
        })
    })
}

struct Mesher<'a> {
    plan: &'a PaintedPlan,
    pages: Vec<Vec<Quad>>,
}

impl Mesher<'_> {
    /// Adds the `facing` side of a box. It shows the part of a patch from `left`, `top` to `right`,
    /// `bottom`, in pixels of the world.
    fn add(
        &mut self,
        facing: Facing,
        [min, max]: [[i32; 3]; 2],
        patch: usize,
        [left, top, right, bottom]: [i32; 4],
        light: [u8; 4],
    ) {
        let [page, place] = self.plan.slots[patch].map(usize::from);
        let layout = self.plan.pages[page];
        let corner = layout.corner(place, self.plan.patch_size);
        let coordinate = |axis: usize, pixels: i32, inwards: i32| {
            let fine = corner[axis] as i32 * FINE
                + pixels * self.plan.patch_size[axis] as i32 * FINE / CELL_PX
                + inwards;
            (fine * (UV_ONE as i32 / FINE) / layout.size[axis] as i32) as u16
        };
        let [u0, v0, u1, v1] = [
            coordinate(0, left, 1),
            coordinate(1, top, 1),
            coordinate(0, right, -1),
            coordinate(1, bottom, -1),
        ];
        // A back is seen from behind, so the art's west is on its right.
        let [u0, u1] = if facing == Facing::North {
            [u1, u0]
        } else {
            [u0, u1]
        };
        let uv = [[u0, v1], [u1, v1], [u1, v0], [u0, v0]];
        let corners = facing.corners(min.map(|at| at as i16), max.map(|at| at as i16));
        self.pages[page].push(std::array::from_fn(|at| Vertex {
            uv: uv[at],
            color: u32::from_le_bytes([light[at], light[at], light[at], u8::MAX]),
            position: corners[at],
            padding: 0,
        }));
    }

    fn floor(&mut self, floor: &Floor) {
        let [x, z] = floor.cell.map(|at| at * CELL_PX);
        let level = if floor.is_low {
            self.plan.water_level.into()
        } else {
            0
        };
        let sheet = |height| [[x, height, z], [x + CELL_PX, height, z + CELL_PX]];
        if let Some(land) = floor.land {
            self.lit(floor, land, 0);
            // Copies of the land, one under another, make a bank that follows its every texel.
            for height in (level + 1..0).rev() {
                self.add(
                    Facing::Up,
                    sheet(height),
                    land,
                    [0, 0, CELL_PX, CELL_PX],
                    [BANK_LIGHT; 4],
                );
            }
        }
        self.lit(floor, floor.ground, level);
        let last = CELL_PX - 1;
        let edges = [
            (Facing::South, [0, last, CELL_PX, CELL_PX]),
            (Facing::North, [0, 0, CELL_PX, 1]),
            (Facing::East, [last, 0, CELL_PX, CELL_PX]),
            (Facing::West, [0, 0, 1, CELL_PX]),
        ];
        for ((facing, art), drop) in edges.into_iter().zip(floor.drops.map(i32::from)) {
            if drop < level {
                let foot = if level - drop > 4 {
                    BANK_LIGHT / 2
                } else {
                    BANK_LIGHT
                };
                self.add(
                    facing,
                    [[x, drop, z], [x + CELL_PX, level, z + CELL_PX]],
                    floor.ground,
                    art,
                    [foot, foot, BANK_LIGHT, BANK_LIGHT],
                );
                // The edge's texels run along the ground, and not up the face.
                if let (Facing::East | Facing::West, Some(quad)) = (
                    facing,
                    self.pages[usize::from(self.plan.slots[floor.ground][0])].last_mut(),
                ) {
                    let [south, north] = [quad[0].uv, quad[3].uv];
                    let [left, right] = if facing == Facing::East {
                        [south, north]
                    } else {
                        [north, south]
                    };
                    quad.iter_mut()
                        .zip([left, right, right, left])
                        .for_each(|(vertex, uv)| vertex.uv = uv);
                }
            }
        }
    }

    /// A level patch, in as few squares as its light allows.
    fn lit(&mut self, floor: &Floor, patch: usize, height: i32) {
        let step = CELL_PX / LIGHT_STEPS;
        let mut pending = vec![(0, 0, LIGHT_STEPS as usize)];
        while let Some((column, row, side)) = pending.pop() {
            let light = |dx: usize, dy: usize| floor.light[row + dy][column + dx];
            if side > 1 && (0..=side).any(|dy| (0..=side).any(|dx| light(dx, dy) != light(0, 0))) {
                let half = side / 2;
                pending.extend(
                    [(0, 0), (half, 0), (0, half), (half, half)]
                        .map(|(dx, dy)| (column + dx, row + dy, half)),
                );
                continue;
            }
            let art = [column, row, column + side, row + side].map(|at| at as i32 * step);
            let corner = |x, z| {
                [
                    floor.cell[0] * CELL_PX + x,
                    height,
                    floor.cell[1] * CELL_PX + z,
                ]
            };
            let lights = [
                light(0, side),
                light(side, side),
                light(side, 0),
                light(0, 0),
            ];
            self.add(
                Facing::Up,
                [corner(art[0], art[1]), corner(art[2], art[3])],
                patch,
                art,
                lights,
            );
        }
    }

    /// `step` is the side of its cubes in voxels.
    fn solid(&mut self, part: &SolidPart, step: i32) {
        // The back of a coarse thing is left out: one sees the inside of its front there.
        let facings = [
            Facing::Up,
            Facing::South,
            Facing::East,
            Facing::West,
            Facing::North,
        ];
        for (&cell, columns) in &part.cells {
            for &facing in &facings[..facings.len() - usize::from(step > 1)] {
                self.faces(part, cell, columns, facing, step);
            }
        }
    }

    /// The faces of one cell of a solid that look one way, merged as far as one patch reaches.
    fn faces(
        &mut self,
        part: &SolidPart,
        cell: [i32; 2],
        columns: &Columns,
        facing: Facing,
        step: i32,
    ) {
        let [dx, _, dz] = facing.normal();
        let next = part.cells.get(&[cell[0] + dx, cell[1] + dz]);
        let mut bare: Columns = std::array::from_fn(|z| {
            std::array::from_fn(|x| {
                let at = [x as i32 + dx, z as i32 + dz];
                let holder = if at.iter().all(|at| (0..CELL_VOXELS).contains(at)) {
                    Some(columns)
                } else {
                    next
                };
                let [nx, nz] = at.map(|at| at.rem_euclid(CELL_VOXELS) as usize);
                columns[z][x]
                    & !if facing == Facing::Up {
                        columns[z][x] >> 1
                    } else {
                        holder.map_or(0, |it| it[nz][nx])
                    }
            })
        });
        let is_striped = match part.wrap {
            Wrap::Round => false,
            Wrap::Walled => !matches!(facing, Facing::Up | Facing::South),
            Wrap::Topped => facing != Facing::Up,
        };
        // The row of the art that a voxel's face shows, from the cell's first.
        let row = |[_, y, z]: [i32; 3]| match facing {
            _ if is_striped => -1 - y,
            Facing::Up if part.wrap == Wrap::Topped => z,
            Facing::Up | Facing::North => z - y - 1,
            Facing::South => z - y,
            _ => (z | (step - 1)) - y,
        };
        let axes: &[usize] = match facing {
            Facing::Up => &[0, 2],
            Facing::South | Facing::North => &[0, 1],
            _ => &[2, 1],
        };
        let is_side = dx != 0 && !is_striped;
        for (z, x) in (0..CELL_VOXELS).flat_map(|z| (0..CELL_VOXELS).map(move |x| (z, x))) {
            while bare[z as usize][x as usize] != 0 {
                let start = [x, bare[z as usize][x as usize].trailing_zeros() as i32, z];
                let band = row(start).div_euclid(CELL_VOXELS);
                let mut end = start.map(|at| at + 1);
                for &axis in axes {
                    loop {
                        let (mut from, mut to) = (start, end);
                        (from[axis], to[axis]) = (end[axis], end[axis] + 1);
                        let is_free = |at @ [x, y, z]: [i32; 3]| {
                            bare[z as usize][x as usize] >> y & 1 != 0
                                && row(at).div_euclid(CELL_VOXELS) == band
                        };
                        // A side shows one column of texels, which suits only the depth that it is for.
                        let deepest = if is_side {
                            (z | (step - 1)) + 1
                        } else {
                            CELL_VOXELS
                        };
                        if to[axis] > [CELL_VOXELS, MAX_HEIGHT, deepest][axis]
                            || !voxels(from, to).all(is_free)
                        {
                            break;
                        }
                        end = to;
                    }
                }
                voxels(start, end).for_each(|[x, y, z]| bare[z as usize][x as usize] &= !(1 << y));
                let rows = [start, end.map(|at| at - 1)].map(|at| row(at).rem_euclid(CELL_VOXELS));
                let (patch, [left, right]) = match is_striped {
                    true => (part.stripes, [-1 - band, -band]),
                    false => (
                        part.art.get(&[cell[0], cell[1] + band]).copied(),
                        [start[0], end[0]],
                    ),
                };
                let mut art = [left, rows[0].min(rows[1]), right, rows[0].max(rows[1]) + 1]
                    .map(|at| at * VOXEL_PX);
                if is_side {
                    // The rim of the art is half clear and half outline, so it looks further in.
                    art[0] = (art[0] + i32::from(dx < 0) - dx * step).clamp(0, CELL_PX - 1);
                    art[2] = art[0] + 1;
                }
                let placed = |[x, y, z]: [i32; 3]| {
                    [
                        cell[0] * CELL_PX + x * VOXEL_PX,
                        y * VOXEL_PX + i32::from(part.lift),
                        cell[1] * CELL_PX + z * VOXEL_PX,
                    ]
                };
                let full = i32::from(
                    if part.wrap == Wrap::Round {
                        ROUND_LIGHT
                    } else {
                        WALL_LIGHT
                    }[facing as usize],
                );
                let light = |y: i32| {
                    (full - full * (CONTACT_PX - y * VOXEL_PX).max(0) / (5 * CONTACT_PX)) as u8
                };
                let lights = if facing == Facing::Up {
                    [full as u8; 4]
                } else {
                    [start[1], start[1], end[1], end[1]].map(light)
                };
                if let Some(patch) = patch {
                    self.add(facing, [placed(start), placed(end)], patch, art, lights);
                }
            }
        }
    }
}

fn voxels(from: [i32; 3], to: [i32; 3]) -> impl Iterator<Item = [i32; 3]> {
    (from[2]..to[2]).flat_map(move |z| {
        (from[1]..to[1]).flat_map(move |y| (from[0]..to[0]).map(move |x| [x, y, z]))
    })
}
