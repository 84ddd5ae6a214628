//! Generated props: plain-coloured voxels, meshed at the three levels of round scenery.
//!
//! Their faces sample the terrain page's white swatch, which the day tint multiplies.

use serde::Serialize;
use vxcook_spec::ao;

use super::model::Model;
use crate::geometry::{CONTACT_HEIGHT, Face, Facing, Lighting, Paint, dim, flood};

const AIR: u8 = 0;
/// A step between voxels is an eighth of one between tiles, and casts a lighter shadow.
const OCCLUSION_STEP: f32 = ao::STEP / 3.0;

/// The voxels of a generated prop, each one pixel wide.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Generated {
    /// Voxels towards the east, upwards and towards the south.
    pub size: [i32; 3],
    /// Where the least corner lies, from the point that stands on the map.
    pub origin: [i32; 3],
    /// Red, green and blue.
    pub palette: Vec<[u8; 3]>,
    /// At `(y * size[2] + z) * size[0] + x`: 0 for air, or a palette entry counted from 1.
    #[serde(serialize_with = "in_one_piece")]
    pub cells: Vec<u8>,
}

fn in_one_piece<S: serde::Serializer>(cells: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(cells)
}

impl Generated {
    /// The same after a quarter turn, clockwise as seen from above.
    #[must_use]
    pub fn turned(&self) -> Self {
        let ([width, height, depth], [west, bottom, north]) = (self.size, self.origin);
        let least = [-north - depth, bottom, west];
        self.resampled(least, [depth, height, width], |[x, y, z]| {
            self.get([z, y, -x - 1])
        })
    }

    /// The places, east and south, that have a voxel below `height`.
    pub fn footprint(&self, height: i32) -> Vec<[i32; 2]> {
        let columns = places(self.origin, [self.size[0], 1, self.size[2]]).map(|[x, _, z]| [x, z]);
        columns
            .filter(|&[x, z]| (0..height).any(|y| self.get([x, y, z]) != AIR))
            .collect()
    }

    pub(super) fn build(&self) -> Model {
        let solid = self.sealed();
        Model {
            tree_fine: Level::of(&solid, 1).faces(Shading::Occluded),
            tree_coarse: coarse(&solid),
            tree_box: Level::of(&solid, 4).faces(Shading::Flat),
            ..Model::default()
        }
    }

    #[inline]
    fn index(&self, at: [i32; 3]) -> Option<usize> {
        let [x, y, z] = [
            at[0] - self.origin[0],
            at[1] - self.origin[1],
            at[2] - self.origin[2],
        ];
        let [width, height, depth] = self.size;
        ((x | y | z) >= 0 && x < width && y < height && z < depth)
            .then(|| ((y * depth + z) * width + x) as usize)
    }

    #[inline]
    fn get(&self, at: [i32; 3]) -> u8 {
        self.index(at).map_or(AIR, |index| self.cells[index])
    }

    fn resampled(
        &self,
        origin: [i32; 3],
        size: [i32; 3],
        cell: impl FnMut([i32; 3]) -> u8,
    ) -> Self {
        Self {
            size,
            origin,
            palette: self.palette.clone(),
            cells: places(origin, size).map(cell).collect(),
        }
    }

    /// The same with its cavities filled, since nobody sees their walls.
    fn sealed(&self) -> Self {
        let mut is_open = vec![false; self.cells.len()];
        let is_on_rim = |at: &[i32; 3]| {
            (0..3).any(|axis| {
                at[axis] == self.origin[axis] || at[axis] == self.origin[axis] + self.size[axis] - 1
            })
        };
        let rim = places(self.origin, self.size).filter(is_on_rim);
        let around = |at| Facing::ALL.map(|facing| sum(at, facing.normal()));
        flood(rim, around, |at| {
            let air = self.index(at).filter(|&index| self.cells[index] == AIR);
            air.is_some_and(|index| !std::mem::replace(&mut is_open[index], true))
        });
        let mut sealed = self.clone();
        for (cell, is_open) in sealed.cells.iter_mut().zip(is_open) {
            *cell = (*cell).max(u8::from(!is_open));
        }
        sealed
    }
}

/// What the psp quality draws: voxels of 2 px. Blades and twigs would vanish or swell in those, and
/// flat walls would lose their windows for a small saving, so such models only lose their occlusion.
fn coarse(solid: &Generated) -> Vec<Face> {
    let (whole, halved) = (Level::of(solid, 1), Level::of(solid, 2));
    let voxels = || places(solid.origin, solid.size).filter(|&at| solid.get(at) != AIR);
    let is_lost = |at: &[i32; 3]| halved.blocks.get(at.map(|at| at.div_euclid(2))) == AIR;
    let flat = whole.faces(Shading::Flat);
    let (volume, blocks) = (voxels().count(), halved.blocks.cells.iter());
    let has_swollen = blocks.filter(|&&block| block != AIR).count() * 8 > volume * 2;
    let is_thin = has_swollen || voxels().filter(is_lost).count() * 8 > volume;
    let is_walled = flat.len() * 5
        < Facing::ALL
            .iter()
            .map(|&facing| whole.exposed(facing).count())
            .sum();
    if is_thin || is_walled {
        flat
    } else {
        halved.faces(Shading::Occluded)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Shading {
    Flat,
    Occluded,
}

/// A prop in cubes of `side` pixels.
struct Level<'a> {
    source: &'a Generated,
    blocks: Generated,
    side: i32,
}

/// How a face of a block looks. Faces merge only if this is equal.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Look {
    color: u8,
    /// How many blocks shade each corner, by row and then by column.
    occlusion: [[u8; 2]; 2],
}

impl<'a> Level<'a> {
    fn of(source: &'a Generated, side: i32) -> Self {
        let least = source.origin.map(|at| at.div_euclid(side));
        let size = std::array::from_fn(|axis| {
            (source.origin[axis] + source.size[axis] - 1).div_euclid(side) - least[axis] + 1
        });
        let mut blocks = source.clone();
        if side > 1 {
            blocks = source.resampled(least, size, |block| {
                let within = places(block.map(|at| at * side), [side; 3]);
                within.filter(|&at| source.get(at) != AIR).count() as u8
            });
            // Three eighths keep a rounded shape's bulk. The fullest block always stays.
            let fullest = blocks.cells.iter().copied().max().unwrap_or(0);
            let enough = ((side.pow(3) * 3 / 8) as u8).min(fullest).max(1);
            blocks
                .cells
                .iter_mut()
                .for_each(|cell| *cell = u8::from(*cell >= enough));
        }
        Self {
            source,
            blocks,
            side,
        }
    }

    /// The blocks whose `facing` side is in the open.
    fn exposed(&self, facing: Facing) -> impl Iterator<Item = [i32; 3]> {
        let (blocks, normal) = (&self.blocks, facing.normal());
        let solid = places(blocks.origin, blocks.size)
            .zip(&blocks.cells)
            .filter(|&(_, &cell)| cell != AIR);
        solid.map(|(at, _)| at).filter(move |&at| {
            blocks.get(sum(at, normal)) == AIR && (facing != Facing::Down || at[1] > 0)
        })
    }

    fn faces(&self, shading: Shading) -> Vec<Face> {
        let mut faces = Vec::new();
        let mut bare: Vec<Option<Look>> = vec![None; self.blocks.cells.len()];
        for facing in Facing::ALL {
            let exposed: Vec<_> = self
                .exposed(facing)
                .filter_map(|at| Some((at, self.blocks.index(at)?)))
                .collect();
            for &(at, index) in &exposed {
                bare[index] = Some(self.look(at, facing, shading));
            }
            for &(at, index) in &exposed {
                if let Some(look) = bare[index] {
                    let size = self.widest(at, facing, look, &bare);
                    places(at, size)
                        .filter_map(|at| self.blocks.index(at))
                        .for_each(|index| bare[index] = None);
                    faces.push(self.face(at, size, facing, look));
                }
            }
        }
        faces
    }

    fn look(&self, block: [i32; 3], facing: Facing, shading: Shading) -> Look {
        let [across, down] = sides(facing);
        let is_solid = |column: i32, row: i32| {
            let mut at = sum(block, facing.normal());
            at[across] += column;
            at[down] += row;
            u8::from(shading == Shading::Occluded && self.blocks.get(at) != AIR)
        };
        let corner = |column, row| match is_solid(column, 0) + is_solid(0, row) {
            2 => 3,
            beside => beside + is_solid(column, row),
        };
        Look {
            color: self.color(block, facing),
            occlusion: [-1, 1].map(|row| [-1, 1].map(|column| corner(column, row))),
        }
    }

    /// The colour that most of a block shows from outside.
    fn color(&self, block: [i32; 3], facing: Facing) -> u8 {
        if self.side == 1 {
            return self.source.get(block);
        }
        let normal = facing.normal();
        let outermost = |axis: usize| match normal[axis] {
            0 => block[axis] * self.side,
            1 => (block[axis] + 2) * self.side - 1,
            _ => (block[axis] - 1) * self.side,
        };
        let starts = places(
            std::array::from_fn(outermost),
            normal.map(|step| if step == 0 { self.side } else { 1 }),
        );
        let first_hit = |start| {
            let inwards = (0..2 * self.side).map(|depth| {
                self.source
                    .get(sum(start, normal.map(|step| -step * depth)))
            });
            inwards.into_iter().find(|&cell| cell != AIR)
        };
        let seen: Vec<u8> = starts.filter_map(first_hit).collect();
        let votes = |color: &u8| (seen.iter().filter(|&other| other == color).count(), *color);
        seen.iter().copied().max_by_key(votes).unwrap_or(1)
    }

    /// The largest box of blocks from `start` whose faces can be one quad.
    fn widest(
        &self,
        start: [i32; 3],
        facing: Facing,
        look: Look,
        bare: &[Option<Look>],
    ) -> [i32; 3] {
        let [top, bottom] = look.occlusion;
        // Stretching a quad would stretch a gradient that runs along it.
        let is_even = [top[0] == top[1] && bottom[0] == bottom[1], top == bottom];
        let contact = i32::from(CONTACT_HEIGHT) / self.side;
        let mut size = [1; 3];
        for (axis, _) in sides(facing)
            .into_iter()
            .zip(is_even)
            .filter(|&(_, is_even)| is_even)
        {
            while size[axis] * self.side < Face::MAX_SIDE.into()
                && (axis != 1 || start[1] + size[1] != contact)
            {
                let (mut least, mut line) = (start, size);
                (least[axis], line[axis]) = (start[axis] + size[axis], 1);
                if !places(least, line).all(|at| {
                    self.blocks
                        .index(at)
                        .is_some_and(|index| bare[index] == Some(look))
                }) {
                    break;
                }
                size[axis] += 1;
            }
        }
        size
    }

    fn face(&self, start: [i32; 3], size: [i32; 3], facing: Facing, look: Look) -> Face {
        let [least, most] =
            [start, sum(start, size)].map(|at| at.map(|at| (at * self.side) as i16));
        let color = self
            .source
            .palette
            .get(usize::from(look.color) - 1)
            .copied()
            .unwrap_or_default();
        let shade = Lighting::TERRAIN.shades[facing as usize];
        let mut face = Face::flat(facing, least, most, Paint::color(color), shade);
        let occlusion = face.corners.map(|corner| {
            let [column, row] = sides(facing).map(|axis| usize::from(corner[axis] != least[axis]));
            look.occlusion[row][column]
        });
        for (color, occlusion) in face.colors.iter_mut().zip(occlusion) {
            *color = color.map(|channel| dim(channel, 1.0 - OCCLUSION_STEP * f32::from(occlusion)));
        }
        // A quad is split from its first corner, and a dark corner should stay out of that seam.
        if occlusion[0] + occlusion[2] > occlusion[1] + occlusion[3] {
            face.corners.rotate_left(1);
            face.colors.rotate_left(1);
        }
        face.with_ground_contact()
    }
}

/// The axes along a face.
#[inline]
fn sides(facing: Facing) -> [usize; 2] {
    match facing {
        Facing::Up | Facing::Down => [0, 2],
        Facing::South | Facing::North => [0, 1],
        Facing::East | Facing::West => [2, 1],
    }
}

#[inline]
fn sum(a: [i32; 3], b: [i32; 3]) -> [i32; 3] {
    [a[0] + b[0], a[1] + b[1], a[2] + b[2]]
}

/// The places of a box, in the order of its cells.
#[inline]
fn places(
    [west, bottom, north]: [i32; 3],
    [width, height, depth]: [i32; 3],
) -> impl Iterator<Item = [i32; 3]> {
    (bottom..bottom + height).flat_map(move |y| {
        (north..north + depth).flat_map(move |z| (west..west + width).map(move |x| [x, y, z]))
    })
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    fn prop(size: [i32; 3], cell: impl FnMut([i32; 3]) -> u8) -> Generated {
        let blank = Generated {
            palette: vec![[200; 3], [200, 0, 0]],
            ..Generated::default()
        };
        blank.resampled([-size[0] / 2, 0, -size[2] / 2], size, cell)
    }

    fn ball() -> Generated {
        prop([20; 3], |[x, y, z]| {
            u8::from(x * x + (y - 9) * (y - 9) + z * z < 90)
        })
    }

    #[test]
    fn fine_faces_cover_each_exposed_side_once_in_its_colour() {
        let mut rng = fastrand::Rng::with_seed(7);
        let prop = prop([9, 12, 7], |_| rng.u8(0..6).min(2)).sealed();
        let level = Level::of(&prop, 1);
        for shading in [Shading::Flat, Shading::Occluded] {
            let mut covered = BTreeSet::new();
            for face in level.faces(shading) {
                let along = |axis: usize| face.corners.map(|corner| i32::from(corner[axis]));
                let ends = [0, 1, 2].map(|axis| {
                    along(axis)
                        .into_iter()
                        .fold([99, -99], |[a, b], at| [a.min(at), b.max(at)])
                });
                let least =
                    std::array::from_fn(|axis| ends[axis][0] - face.facing.normal()[axis].max(0));
                for at in places(least, ends.map(|[low, high]| (high - low).max(1))) {
                    assert!(covered.insert((face.facing, at)));
                    assert_eq!(prop.get(at), if face.colors[0][1] == 0 { 2 } else { 1 });
                }
                assert_eq!(face.uv, None, "only the swatch takes the day tint");
            }
            let exposed = Facing::ALL
                .iter()
                .flat_map(|&facing| level.exposed(facing).map(move |at| (facing, at)));
            assert_eq!(covered, exposed.collect());
        }
    }

    #[test]
    fn a_hollow_box_is_a_few_quads_with_none_inside() {
        let hollow = prop([16; 3], |[x, y, z]| {
            u8::from(x.abs().max((y - 8).abs()).max(z.abs()) > 4)
        });
        // The top, and each wall below and above the end of the ground's shadow.
        assert_eq!(hollow.build().tree_fine.len(), 9);
    }

    #[test]
    fn a_floor_darkens_towards_a_wall() {
        let step = prop([8, 12, 8], |[x, y, _]| u8::from(y < 8 || x < 0));
        let faces = step.build().tree_fine;
        let floor = faces
            .iter()
            .filter(|face| face.facing == Facing::Up && face.corners[0][1] == 8);
        for (corner, color) in floor.flat_map(|face| face.corners.into_iter().zip(face.colors)) {
            assert_eq!(color[0] < 200, corner[0] == 0, "{corner:?}");
        }
    }

    #[test]
    fn each_level_has_fewer_quads_and_thin_things_survive() {
        let Model {
            tree_fine,
            tree_coarse,
            tree_box,
            ..
        } = ball().build();
        assert!(tree_fine.len() > 3 * tree_coarse.len() && tree_coarse.len() > 3 * tree_box.len());

        let blades = prop([8, 9, 8], |[x, _, z]| u8::from(x % 3 == 0 && z % 3 == 0)).build();
        assert_eq!(
            blades
                .tree_coarse
                .iter()
                .filter(|face| face.facing == Facing::Up)
                .count(),
            9
        );
        assert!(!blades.tree_box.is_empty());
    }

    #[test]
    fn a_turn_takes_east_to_south_and_four_come_back() {
        let arrow = prop([10, 1, 5], |at| u8::from(at == [4, 0, 0]));
        assert_eq!(arrow.turned().footprint(1), [[-1, 4]]);
        assert_eq!(arrow.turned().turned().turned().turned(), arrow);
    }
}
