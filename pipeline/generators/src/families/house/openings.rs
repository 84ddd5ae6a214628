//! Windows and the door.

use super::roof::Roof;
use super::wall::Wall;
use super::{
    BRASS, FRAME, GLASS, GLINT, LEAF, PAINT, PAINT_DARK, PETAL, PLINTH, SOOT, STONE, STONE_LIGHT,
    TIMBER, TIMBER_DARK,
};
use crate::toolkit::{Canvas, Vec3, vec3};
use crate::{AIR, Rng};

pub(super) struct Window {
    pub shutters: bool,
    pub flowers: bool,
}

impl Window {
    const HALF_WIDTH: f32 = 4.0;
    const SILL: f32 = 6.0;
    const HEIGHT: f32 = 9.0;

    pub fn draw(&self, canvas: &mut Canvas, wall: &Wall, middle: f32, floor: f32) {
        let grain = canvas.grain();
        let least = vec3(middle - Self::HALF_WIDTH, floor + Self::SILL, -2.0);
        let most = vec3(middle + Self::HALF_WIDTH, least.y + Self::HEIGHT, 0.0);
        let frame = if grain < 0.5 { 0.6 } else { 1.0 };
        wall.paint(canvas, least, most, |at| {
            let [across, up] = [at.x - middle, at.y - (least.y + most.y) / 2.0];
            let inset = (Self::HALF_WIDTH - across.abs()).min(Self::HEIGHT / 2.0 - up.abs());
            let bar = (grain * 0.51).max(0.2);
            let is_bar = up.abs() < bar || (grain < 1.0 && across.abs() < bar);
            Some(match at.z {
                _ if inset < frame => FRAME,
                ..-1.0 => glass(across, up, grain),
                ..-0.45 if is_bar => FRAME,
                _ => AIR,
            })
        });
        if self.shutters {
            for left in [least.x - 3.0, most.x] {
                shutter(
                    canvas,
                    wall,
                    vec3(left, least.y, 0.0),
                    vec3(left + 3.0, most.y, grain.max(0.6)),
                );
            }
        }
        if self.flowers {
            flower_box(
                canvas,
                wall,
                vec3(least.x, least.y - 2.0, -0.5),
                vec3(most.x, least.y, 2.0),
            );
        } else {
            wall.fill(
                canvas,
                vec3(least.x, least.y - frame, -0.5),
                vec3(most.x, least.y, 1.0),
                STONE_LIGHT,
            );
        }
    }
}

/// A pane with a slanting reflection.
fn glass(across: f32, up: f32, grain: f32) -> u8 {
    let slant = up - across;
    let glints = if grain < 1.0 {
        (2.0..3.2).contains(&slant) || (0.9..1.4).contains(&slant)
    } else {
        up > 1.0
    };
    if glints { GLINT } else { GLASS }
}

/// A frame around slats.
fn shutter(canvas: &mut Canvas, wall: &Wall, least: Vec3, most: Vec3) {
    let grain = canvas.grain();
    wall.paint(canvas, least - vec3(0.0, 0.0, 0.5), most, |at| {
        let inset = (at.x - least.x)
            .min(most.x - at.x)
            .min(at.y - least.y)
            .min(most.y - at.y);
        Some(match inset > 0.5 && grain < 1.0 && at.y.fract() < 0.45 {
            true if at.z > 0.3 => AIR,
            true => PAINT_DARK,
            false => PAINT,
        })
    });
}

fn flower_box(canvas: &mut Canvas, wall: &Wall, least: Vec3, most: Vec3) {
    if canvas.refinement() == 1 {
        wall.paint(canvas, vec3(least.x, most.y, 0.0), most + Vec3::UP, |at| {
            Some(if (at.x as i32 / 2 + at.z as i32) % 2 == 0 {
                PETAL
            } else {
                LEAF
            })
        });
    } else {
        let mut rng = Rng::new(wall.seed ^ least.x.to_bits());
        let spot = |rng: &mut Rng| {
            vec3(
                rng.between(least.x + 0.5, most.x - 0.5),
                most.y,
                rng.between(0.6, 1.7),
            )
        };
        for _ in 0..40 {
            let along = (Vec3::UP + wall.out * 0.5 + Vec3::jitter(&mut rng, 0.9)).unit() * 1.4;
            canvas.leaf(
                wall.point(spot(&mut rng)),
                along,
                along.cross(wall.out).unit() * 0.35,
                [LEAF; 2],
            );
        }
        for _ in 0..8 {
            let head = wall.point(spot(&mut rng) + vec3(0.0, rng.between(0.8, 1.4), 0.4));
            canvas.flower(head, (Vec3::UP + wall.out).unit(), 0.7, [PETAL; 2]);
        }
    }
    let seam = if canvas.refinement() > 1 {
        canvas.grain()
    } else {
        0.0
    };
    wall.paint(canvas, least, most, |at| {
        Some(if at.y.fract() < seam {
            TIMBER_DARK
        } else {
            TIMBER
        })
    });
}

/// A round window, if the wall has a gable with room for one.
pub(super) fn attic_light(canvas: &mut Canvas, wall: &Wall, roof: &Roof) {
    let middle = (wall.length / 2.0).round();
    let rise = roof.height(wall.point(vec3(middle, 0.0, 0.0))) - roof.eaves;
    if rise < 9.0 {
        return;
    }
    let grain = canvas.grain();
    let radius = if rise > 12.0 { 3.0 } else { 2.2 };
    let centre = vec3(middle, roof.eaves + (rise * 0.33).round(), 0.0);
    wall.paint(
        canvas,
        centre - vec3(3.0, 3.0, 2.0),
        centre + vec3(3.0, 3.0, 0.0),
        |at| {
            let offset = vec3(at.x - centre.x, at.y - centre.y, 0.0);
            let is_bar = grain < 0.5 && offset.x.abs().min(offset.y.abs()) < 0.15;
            match radius - offset.length() {
                ..0.0 => None,
                inset if inset < grain.max(0.6) || is_bar => Some(FRAME),
                _ if at.z > -1.0 && grain < 1.0 => Some(AIR),
                _ => Some(GLASS),
            }
        },
    );
}

pub(super) fn door(canvas: &mut Canvas, wall: &Wall, middle: f32) {
    const HALF_WIDTH: f32 = 5.0;
    const TOP: f32 = PLINTH + 16.0;
    let grain = canvas.grain();
    wall.paint(
        canvas,
        vec3(middle - HALF_WIDTH, PLINTH, -2.0),
        vec3(middle + HALF_WIDTH, TOP, 0.0),
        |at| {
            let across = at.x - middle;
            let in_pane = across.abs() < 2.0 && (TOP - 6.0..TOP - 3.0).contains(&at.y);
            let is_seam = grain < 1.0 && (across + 8.0) % 2.0 < grain;
            let is_hinge =
                grain < 1.0 && across < -0.5 && [5.0, 10.5].iter().any(|y| (at.y - y).abs() < 0.3);
            Some(match at.z {
                _ if (HALF_WIDTH - across.abs()).min(TOP - at.y) < 1.0 => FRAME,
                ..-0.8 if is_hinge => SOOT,
                -1.0.. => AIR,
                _ if in_pane => glass(across, at.y - TOP + 6.0, grain),
                _ if is_seam => PAINT_DARK,
                _ => PAINT,
            })
        },
    );
    canvas.ball(
        wall.point(vec3(middle + 2.5, PLINTH + 6.5, -0.7)),
        0.5,
        BRASS,
    );
    for (height, reach, role) in [(1.0, 2.0, STONE), (PLINTH, 1.0, STONE_LIGHT)] {
        let side = HALF_WIDTH - 1.0 + reach;
        wall.fill(
            canvas,
            vec3(middle - side, height - 1.0, -1.0),
            vec3(middle + side, height, reach),
            role,
        );
    }
}
