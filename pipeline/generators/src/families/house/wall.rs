//! Walls, and what they are faced with.

use super::roof::Roof;
use super::{BAY, PLINTH, STONE, STOREY, TIMBER, TIMBER_DARK, WALL};
use crate::AIR;
use crate::toolkit::{Canvas, Vec3, hash, noise, vec3};

/// A material's roles follow its main one in this order.
pub(super) const DARK: u8 = 1;
pub(super) const LIGHT: u8 = 2;
pub(super) const GAP: u8 = 3;

const THICKNESS: f32 = 2.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Facing {
    Plaster,
    Timber,
    Brick,
    Stone,
    Boards,
}

impl Facing {
    pub fn named(name: &str) -> Self {
        match name {
            "timber" => Self::Timber,
            "brick" => Self::Brick,
            "stone" => Self::Stone,
            "boards" => Self::Boards,
            _ => Self::Plaster,
        }
    }
}

/// The middles of the bays of a wall, from its left end.
pub(super) fn bays(length: f32) -> Vec<f32> {
    let count = (length / BAY).floor().max(1.0);
    (0..count as usize)
        .map(|bay| ((bay as f32 + 0.5) * length / count).round())
        .collect()
}

/// A wall as seen from outside. Its own points are rightwards, up, and out of its face.
pub(super) struct Wall {
    left: Vec3,
    right: Vec3,
    pub out: Vec3,
    pub length: f32,
    pub seed: u32,
}

impl Wall {
    /// The south, east, north and west walls between a north-west and a south-east corner.
    pub fn around([least, most]: [Vec3; 2], seed: u32) -> [Self; 4] {
        let corners = [
            vec3(least.x, 0.0, most.z),
            most,
            vec3(most.x, 0.0, least.z),
            least,
        ];
        std::array::from_fn(|side| {
            let run = corners[(side + 1) % 4] - corners[side];
            let length = run.length();
            let right = vec3(run.x / length, 0.0, run.z / length);
            Self {
                left: corners[side],
                right,
                out: right.cross(Vec3::UP),
                length,
                seed: seed.wrapping_add(side as u32),
            }
        })
    }

    pub fn point(&self, own: Vec3) -> Vec3 {
        self.left + self.right * own.x + Vec3::UP * own.y + self.out * own.z
    }

    pub fn fill(&self, canvas: &mut Canvas, corner: Vec3, opposite: Vec3, role: u8) {
        canvas.fill(self.point(corner), self.point(opposite), role);
    }

    pub fn paint(
        &self,
        canvas: &mut Canvas,
        corner: Vec3,
        opposite: Vec3,
        role: impl Fn(Vec3) -> Option<u8>,
    ) {
        canvas.paint(self.point(corner), self.point(opposite), |at| {
            let offset = at - self.left;
            role(vec3(offset.dot(self.right), at.y, offset.dot(self.out)))
        });
    }

    /// Draws it up to the roof.
    pub fn draw(&self, canvas: &mut Canvas, facing: Facing, roof: &Roof) {
        let grain = canvas.grain();
        let top = roof.height(self.point(vec3(self.length / 2.0, 0.0, -THICKNESS)));
        let is_under_roof =
            |at: Vec3| at.y < roof.eaves || at.y < roof.height(self.point(at)) - 0.5;
        let backing = [
            vec3(1.0, 0.0, -THICKNESS),
            vec3(self.length - 1.0, top, -1.0),
        ];
        self.paint(canvas, backing[0], backing[1], |at| {
            is_under_roof(at).then_some(WALL + DARK)
        });
        self.paint(
            canvas,
            vec3(0.0, 0.0, -1.0),
            vec3(self.length, top, 0.0),
            |at| is_under_roof(at).then(|| self.face(at, facing, grain)),
        );
        if facing == Facing::Timber {
            // The frame is flush with the plaster at the native scale, where relief would cost quads.
            let relief = if grain < 1.0 { grain.max(0.3) } else { 0.0 };
            let count = bays(self.length).len() as f32;
            self.paint(
                canvas,
                vec3(-relief, PLINTH, -1.0),
                vec3(self.length, top, relief),
                |at| {
                    let along = self.beam(at, count, roof).filter(|_| is_under_roof(at))?;
                    let is_dark = grain < 1.0 && noise(self.seed, at.times(along)) > 0.3;
                    Some(if is_dark { TIMBER_DARK } else { TIMBER })
                },
            );
        }
    }

    /// If a beam is at a point, how to stretch noise along its grain.
    fn beam(&self, at: Vec3, bays: f32, roof: &Roof) -> Option<Vec3> {
        let post = ((at.x * bays / self.length).round() * self.length / bays).round();
        let height = (at.y - PLINTH) % STOREY;
        let in_gable = at.y > roof.eaves;
        if (in_gable && (at.y - roof.eaves) % 12.0 > 11.0)
            || (!in_gable && !(1.0..STOREY - 2.0).contains(&height))
        {
            Some(vec3(0.2, 3.0, 1.0))
        } else {
            let is_middle = (post - self.length / 2.0).abs() < 4.0;
            ((at.x - post).abs() < 1.0 && !(in_gable && is_middle)).then_some(vec3(3.0, 0.2, 1.0))
        }
    }

    fn face(&self, at: Vec3, facing: Facing, grain: f32) -> u8 {
        let masonry = |size, role| Masonry {
            size,
            role,
            grain,
            seed: self.seed,
        };
        let brick = match grain {
            1.0.. => [4.0, 2.0],
            0.5.. => [3.5, 1.5],
            _ => [2.6, 1.0],
        };
        if at.y < PLINTH {
            return masonry([5.0, PLINTH], STONE).at(at);
        }
        match facing {
            Facing::Brick => masonry(brick, WALL).at(at),
            Facing::Stone => masonry([5.0, 3.0], WALL).at(at),
            Facing::Boards => self.board(at, grain),
            Facing::Plaster | Facing::Timber if grain == 1.0 => WALL,
            Facing::Plaster | Facing::Timber => {
                let flat = vec3(at.x, at.y, 0.0);
                // Damp takes the plaster off near the ground.
                let wear = noise(self.seed, flat * 0.2) + 0.25 * noise(!self.seed, flat * 1.3)
                    - at.y.min(14.0) * 0.03;
                match wear {
                    0.5.. if at.z > -grain => AIR,
                    0.5.. => masonry(brick, STONE).at(at + vec3(0.0, 0.0, grain)),
                    0.3.. => WALL + DARK,
                    ..-0.7 => WALL + LIGHT,
                    _ => WALL,
                }
            }
        }
    }

    /// Boards that overlap the ones below them.
    fn board(&self, at: Vec3, grain: f32) -> u8 {
        let (row, up) = ((at.y / 2.0) as i32, (at.y / 2.0).fract());
        if grain == 1.0 {
            return WALL + if row % 2 == 0 { 0 } else { DARK };
        }
        let end = (at.x / 14.0 + hash(self.seed, [row, 0, 0])).fract() * 14.0;
        match noise(self.seed, vec3(at.x * 0.25, at.y * 3.0, 0.0)) {
            _ if at.z > -0.45 * up => AIR,
            _ if up > 1.0 - grain / 2.0 || end < grain => WALL + GAP,
            0.35.. => WALL + DARK,
            ..-0.45 => WALL + LIGHT,
            _ => WALL,
        }
    }
}

/// Blocks in staggered courses.
pub(super) struct Masonry {
    /// A block's length and height.
    pub size: [f32; 2],
    /// The first of the material's roles.
    pub role: u8,
    pub grain: f32,
    pub seed: u32,
}

impl Masonry {
    /// The role at a point of a wall's face. Finer scales have raked joints.
    pub fn at(&self, at: Vec3) -> u8 {
        let [length, height] = self.size;
        let row = (at.y / height) as i32;
        let is_rubble = height > 2.0;
        let stagger = if is_rubble {
            hash(self.seed, [row, 0, 1])
        } else {
            (row % 2) as f32 / 2.0
        };
        let place = (at.x + (stagger * length).round()) / length;
        let [across, up] = [place.fract() * length, at.y % height];
        if self.grain < 1.0 {
            let wobble = if height > 1.5 {
                0.2 * noise(self.seed, at * 1.1).max(-0.2)
            } else {
                0.0
            };
            if across.min(up) < self.grain.max(height * 0.1) + wobble {
                return if at.z > -0.22 { AIR } else { self.role + GAP };
            }
        }
        self.role
            + match hash(self.seed, [place as i32, row, 0]) {
                ..0.2 => DARK,
                0.82.. => LIGHT,
                _ => 0,
            }
    }
}
