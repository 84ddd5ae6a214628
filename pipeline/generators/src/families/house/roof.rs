//! Roofs and chimneys.

use super::wall::{DARK, GAP, LIGHT, Masonry, Wall};
use super::{JOINT, POT, ROOF, SOOT, STONE, STONE_LIGHT, TIMBER};
use crate::AIR;
use crate::toolkit::{Canvas, Vec3, hash, noise, vec3};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Covering {
    Tile,
    Slate,
    Shingle,
    Thatch,
}

impl Covering {
    pub fn named(name: &str) -> Self {
        match name {
            "slate" => Self::Slate,
            "shingle" => Self::Shingle,
            "thatch" => Self::Thatch,
            _ => Self::Tile,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Roof {
    /// North-west and south-east, overhang included.
    pub corners: [Vec3; 2],
    /// The height of its lower edges.
    pub eaves: f32,
    pub pitch: f32,
    /// Whether the ridge runs south, and not east.
    pub runs_south: bool,
    pub hipped: bool,
    pub covering: Covering,
    pub seed: u32,
}

/// A place on a slope. Distances are level.
struct Place {
    /// From the eaves.
    up: f32,
    /// Along the eaves.
    along: f32,
    /// To the ridge or a hip.
    to_ridge: f32,
    /// To the edge over a gable.
    to_verge: f32,
}

impl Roof {
    fn place(&self, at: Vec3) -> Place {
        let [offset, size] = [at - self.corners[0], self.corners[1] - self.corners[0]].map(|it| {
            if self.runs_south {
                [it.z, it.x]
            } else {
                [it.x, it.z]
            }
        });
        let [end, side] = [0, 1].map(|axis| offset[axis].min(size[axis] - offset[axis]));
        if !self.hipped {
            return Place {
                up: side,
                along: offset[0],
                to_ridge: size[1] / 2.0 - side,
                to_verge: end,
            };
        }
        let up = side.min(end);
        Place {
            up,
            along: offset[usize::from(end < side)],
            to_ridge: (size[0].min(size[1]) / 2.0 - up).min((side - end).abs() * 0.9),
            to_verge: f32::MAX,
        }
    }

    /// The height of the rafters over a point.
    pub fn height(&self, at: Vec3) -> f32 {
        self.eaves + self.place(at).up * self.pitch
    }

    pub fn ridge(&self) -> f32 {
        self.height(self.corners[0].towards(self.corners[1], 0.5))
    }

    /// Draws the part of it that is not under `main`. A porch ends where it runs into that.
    pub fn draw(&self, canvas: &mut Canvas, main: &Self) {
        let grain = canvas.grain();
        let is_thatch = self.covering == Covering::Thatch;
        canvas.columns(self.corners[0], self.corners[1], |canvas, foot| {
            let place = self.place(foot);
            let rafters = self.height(foot);
            if rafters < main.height(foot) - 2.0 {
                return;
            }
            let (mut rise, mut role) = if grain < 1.0 {
                self.fine(&place, grain)
            } else {
                self.native(&place)
            };
            let cap = if is_thatch { 3.0 } else { 1.0 };
            if place.to_ridge < cap {
                let crest =
                    (place.up + place.to_ridge * if is_thatch { 0.0 } else { 0.6 }) * self.pitch;
                let is_joint = grain < 1.0 && place.along % 3.0 < grain;
                (rise, role) = (
                    rise.max(crest + 0.9),
                    ROOF + if is_joint { GAP } else { DARK },
                );
            } else if place.to_verge < 1.0 && !is_thatch {
                (rise, role) = (
                    if grain < 1.0 {
                        place.up * self.pitch + 0.9
                    } else {
                        rise
                    },
                    TIMBER,
                );
            }
            let top = self.eaves + rise + if is_thatch { 1.5 } else { 0.5 };
            let bottom = (rafters - 1.0 - self.pitch).max(self.eaves - 1.0);
            canvas.pillar(foot, [bottom, top], role);
            if grain < 1.0 && !is_thatch {
                canvas.pillar(foot, [bottom, rafters - 0.3], TIMBER);
            }
        });
    }

    /// Courses as steps, which make few quads. It gives the height over the eaves, and the role.
    fn native(&self, place: &Place) -> (f32, u8) {
        let course = (place.up / 2.0) as i32;
        let piece = ((place.along + (course % 2 * 2) as f32) / 4.0) as i32;
        let tone = match hash(self.seed, [piece, course, 0]) {
            0.86.. => LIGHT,
            ..0.1 => DARK,
            _ => 0,
        };
        (((course * 2 + 1) as f32 * self.pitch).ceil(), ROOF + tone)
    }

    /// Single tiles, each lifted by the one below, or straw.
    fn fine(&self, place: &Place, grain: f32) -> (f32, u8) {
        let slope = place.up * self.pitch;
        let (length, width) = match (self.covering, grain) {
            (Covering::Thatch, _) => {
                let straw = noise(
                    self.seed,
                    vec3(place.along * (0.6 / grain).min(4.0), place.up * 0.3, 0.0),
                );
                let layer =
                    ((place.up + 0.5 * noise(self.seed, vec3(place.along * 0.7, 0.0, 9.0)) + 1.0)
                        / 4.0)
                        .fract();
                let rounding = (1.0 - place.up.min(place.to_verge) / 1.2).max(0.0);
                let tone = if straw - layer * 0.6 < -0.65 {
                    DARK
                } else if straw > 0.3 {
                    LIGHT
                } else {
                    0
                };
                return (
                    slope + 0.7 * (1.0 - layer) + 0.15 * straw - rounding * rounding,
                    ROOF + tone,
                );
            }
            (_, 0.5..) => (2.0, 3.0),
            (Covering::Tile, _) => (2.4, 2.0),
            (Covering::Slate, _) => (1.8, 2.6),
            (Covering::Shingle, _) => (2.0, 1.6),
        };
        let course = (place.up / length) as i32;
        let stagger = match self.covering {
            Covering::Tile => 0.0,
            Covering::Shingle => hash(self.seed, [course, 0, 1]),
            _ => (course % 2) as f32 / 2.0,
        };
        let across = place.along / width + stagger;
        let luck = hash(self.seed, [across as i32, course, 0]);
        let lift = (0.35 + 0.25 * self.pitch * length) * (1.0 - (place.up / length).fract());
        let barrel = if self.covering == Covering::Tile {
            2.0 * across.fract() * (1.0 - across.fract())
        } else {
            0.15 * luck
        };
        let tone = match luck {
            _ if across.fract() * width < grain => {
                return (
                    slope + lift - grain,
                    ROOF + if grain < 0.5 { GAP } else { DARK },
                );
            }
            0.78.. => LIGHT,
            ..0.15 => DARK,
            _ => 0,
        };
        (slope + lift + barrel, ROOF + tone)
    }

    /// A stone stack on the ridge, with a cap and a pot.
    pub fn draw_chimney(&self, canvas: &mut Canvas, east: f32) {
        let (grain, foot) = (canvas.grain(), vec3(east, 0.0, -1.0));
        let [bottom, top] = [self.height(foot) - 8.0, self.ridge() + 5.0].map(f32::round);
        let half = vec3(3.0, 0.0, 3.0);
        let masonry = Masonry {
            size: [3.0, 2.0],
            role: STONE,
            grain,
            seed: self.seed,
        };
        canvas.fill(
            foot - half + Vec3::UP * bottom,
            foot + half + Vec3::UP * top,
            JOINT,
        );
        for wall in Wall::around([foot - half, foot + half], self.seed) {
            wall.paint(
                canvas,
                vec3(0.0, bottom, -1.0),
                vec3(wall.length, top, 0.0),
                |at| Some(masonry.at(at)),
            );
        }
        let cap = foot + Vec3::UP * top;
        canvas.fill(
            cap - vec3(4.0, 0.0, 4.0),
            cap + vec3(4.0, 1.0, 4.0),
            STONE_LIGHT,
        );
        canvas.paint(
            cap + vec3(-2.0, 1.0, -2.0),
            cap + vec3(2.0, 4.0, 2.0),
            |at| {
                let radius = if at.y > top + 3.3 || grain == 1.0 {
                    2.0
                } else {
                    1.7
                };
                match vec3(at.x - cap.x, 0.0, at.z - cap.z).length() {
                    ..1.2 if at.y > top + 3.0 => Some(AIR),
                    ..1.2 => Some(SOOT),
                    distance => (distance < radius).then_some(POT),
                }
            },
        );
    }
}
