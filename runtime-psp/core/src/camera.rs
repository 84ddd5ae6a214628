//! The field camera, the battle rigs and the overview.

use core::f32::consts::TAU;

use libm::{atan2f, cosf, sinf};
use vxcook_spec::{
    CELL_PX, FRACTION_ONE, Rig, SCREEN_HEIGHT, SCREEN_WIDTH, VIEW_HEIGHT, battle, camera, pull,
};

use crate::math::{Bounds, Matrix, Vec3, level_length, unit_or_zero};

const SCREEN_ASPECT: f32 = SCREEN_WIDTH as f32 / SCREEN_HEIGHT as f32;
const EAST: Vec3 = Vec3::new(1.0, 0.0, 0.0);
const UP: Vec3 = Vec3::new(0.0, 1.0, 0.0);
/// A long lens, so that the far end of a map is nearly as large as the near end.
const OVERVIEW_MAGNIFICATION: f32 = 12.0;

/// Where a frame is seen from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    eye: Vec3,
    right: Vec3,
    up: Vec3,
    forward: Vec3,
    /// From the eye to what it looks at.
    distance: f32,
    /// Half a screen is one over this wide, and high, at a distance of one.
    focal_lengths: [f32; 2],
    /// The point that the draw distance is measured from, if there is a limit.
    centre: Option<Vec3>,
    /// Whether this is the view that ground bakes are made for.
    at_rest: bool,
    /// Which way a card's foot runs. It turns as a guest orbits, so that no card is seen edge on.
    card_across: Vec3,
}

/// How a guest has steered a battle rig, in 256ths.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Steering {
    pub orbit: i32,
    pub pitch: i32,
    pub zoom: i32,
}

impl Camera {
    /// The field camera, over the ground at `x`, `z` and `pitch` degrees from straight down.
    pub fn field(x: f32, z: f32, pitch: f32) -> Self {
        let centre = Vec3::new(x, 0.0, z);
        let focal_lengths = 2.0 * camera::DISTANCE / VIEW_HEIGHT as f32;
        Self {
            centre: Some(centre),
            at_rest: pitch == camera::PITCH_DEGREES[camera::REST_PITCH],
            ..Self::looking(
                centre,
                southward(pitch),
                EAST,
                camera::DISTANCE,
                focal_lengths,
            )
        }
    }

    /// A camera that fits all of `bounds` in a picture `aspect` times as wide as high.
    pub fn overview(bounds: Bounds, pitch: f32, aspect: f32) -> Self {
        let placed = |distance| Self {
            focal_lengths: [OVERVIEW_MAGNIFICATION / aspect, OVERVIEW_MAGNIFICATION],
            ..Self::looking(bounds.centre(), southward(pitch), EAST, distance, 0.0)
        };
        // Each side of the view closes in by one pixel for each pixel that the eye backs away.
        let inside = placed(0.0);
        let overhang = |normal: Vec3| -normal.dot(bounds.farthest(normal * -1.0) - inside.eye);
        placed(
            inside
                .side_normals()
                .map(overhang)
                .into_iter()
                .fold(camera::DISTANCE, f32::max),
        )
    }

    /// A rig around the `middle` of an arena, whose enemy stands north of the player.
    pub(crate) fn battle(
        rig: &Rig,
        middle: Vec3,
        steering: Steering,
        tick: u32,
        centre: Vec3,
    ) -> Self {
        let fraction = |value: i32| value as f32 / FRACTION_ONE as f32;
        let wave = |period: u32| sinf(TAU * (tick % period) as f32 / period as f32);
        let orbit = TAU * fraction(steering.orbit.rem_euclid(FRACTION_ONE));
        let yaw = orbit + battle::SWAY_DEGREES.to_radians() * wave(battle::SWAY_TICKS);
        let raise = fraction(steering.pitch).clamp(0.0, 1.0) * battle::MAX_RAISE_DEGREES;
        let zoom = fraction(steering.zoom).clamp(battle::MIN_ZOOM, battle::MAX_ZOOM);

        let arm = Vec3::new(rig.side, rig.height, rig.back);
        let bearing = atan2f(rig.side, rig.back) + yaw;
        let elevation = atan2f(rig.height, level_length(arm)) + raise.to_radians();
        let length = arm.length() * (1.0 + battle::DOLLY * wave(battle::DOLLY_TICKS));
        let level = Vec3::new(sinf(bearing), 0.0, cosf(bearing));
        let eye = (level * cosf(elevation) + UP * sinf(elevation)) * length;
        let look = Vec3::new(cosf(yaw), 0.0, -sinf(yaw)) * rig.look_side + UP * rig.look_height;

        let (back, distance) = (unit_or_zero(eye - look), (eye - look).length());
        // The more of the gap between the cards that shows, the more the frame must hold.
        let gap = (battle::GAP_CELLS * CELL_PX) as f32 * Vec3 { z: 0.0, ..back }.length();
        let focal_lengths = 2.0 * distance * zoom / (rig.frame_height + gap);
        let right = unit_or_zero(UP.cross(back));
        Self {
            centre: Some(centre),
            card_across: Vec3::new(cosf(orbit), 0.0, -sinf(orbit)),
            ..Self::looking(middle + look, back, right, distance, focal_lengths)
        }
    }

    fn looking(focus: Vec3, back: Vec3, right: Vec3, distance: f32, focal_lengths: f32) -> Self {
        Self {
            eye: focus + back * distance,
            right,
            up: back.cross(right),
            forward: back * -1.0,
            distance,
            focal_lengths: [focal_lengths / SCREEN_ASPECT, focal_lengths],
            centre: None,
            at_rest: false,
            card_across: EAST,
        }
    }

    /// Where the eye is.
    pub fn eye(&self) -> Vec3 {
        self.eye
    }

    /// From the world to the eye's own space, in which it looks along -Z.
    pub fn view(&self) -> Matrix {
        let rows = [self.right, self.up, self.forward * -1.0];
        let column =
            |part: &dyn Fn(Vec3) -> f32, last| [part(rows[0]), part(rows[1]), part(rows[2]), last];
        [
            column(&|row| row.x, 0.0),
            column(&|row| row.y, 0.0),
            column(&|row| row.z, 0.0),
            column(&|row| -row.dot(self.eye), 1.0),
        ]
    }

    /// From the eye's space to clip space. Depth runs from -1 near to 1 far, plus `depth_bias`.
    pub fn projection(&self, depth_bias: f32) -> Matrix {
        let (near, far) = self.depth_range();
        [
            [self.focal_lengths[0], 0.0, 0.0, 0.0],
            [0.0, self.focal_lengths[1], 0.0, 0.0],
            [0.0, 0.0, (far + near) / (near - far) - depth_bias, -1.0],
            [0.0, 0.0, 2.0 * far * near / (near - far), 0.0],
        ]
    }

    /// `point` moved `pull` pixels towards the eye, which changes its depth but hardly its place
    /// on the screen. It is cut to whole pixels, because a PSP textures only 16-bit positions.
    #[inline]
    pub fn pulled(&self, point: Vec3, pull: f32) -> [i16; 3] {
        let moved = point + unit_or_zero(self.eye - point) * pull;
        [moved.x as i16, moved.y as i16, moved.z as i16]
    }

    fn depth_range(&self) -> (f32, f32) {
        let near = (self.distance * camera::NEAR_FRACTION).max(1.0);
        (
            near,
            self.distance * camera::FAR_FACTOR + camera::FAR_MARGIN,
        )
    }

    fn side_normals(&self) -> [Vec3; 4] {
        let across = self.right * self.focal_lengths[0];
        let above = self.up * self.focal_lengths[1];
        [
            self.forward + across,
            self.forward - across,
            self.forward + above,
            self.forward - above,
        ]
    }

    /// Whether any of `bounds` may be in view and within the draw distance.
    pub(crate) fn sees(&self, bounds: Bounds) -> bool {
        if let Some(centre) = self.centre {
            let size = bounds.max - bounds.min;
            let reach = camera::DRAW_DISTANCE + size.x.max(size.z) * 0.5;
            let away = Vec3 {
                y: 0.0,
                ..bounds.centre() - centre
            };
            if away.dot(away) > reach * reach {
                return false;
            }
        }
        let depth = |normal: Vec3| normal.dot(bounds.farthest(normal) - self.eye);
        self.side_normals()
            .into_iter()
            .all(|normal| depth(normal) >= 0.0)
            && depth(self.forward) >= self.depth_range().0
    }

    pub(crate) fn at_rest(&self) -> bool {
        self.at_rest
    }

    /// The sine and cosine of the angle between the view and straight down.
    fn lean(&self) -> (f32, f32) {
        (level_length(self.forward), -self.forward.y)
    }

    /// The level directions along a card's foot and away behind it.
    pub(crate) fn card_footing(&self) -> (Vec3, Vec3) {
        (self.card_across, UP.cross(self.card_across))
    }

    /// Which way a card rises from its feet: flat when seen from above, upright from the side.
    pub(crate) fn card_up(&self) -> Vec3 {
        let (sin, cos) = self.lean();
        UP * sin + self.card_footing().1 * cos
    }

    /// How far cards and grass come towards the eye, so that leaning does not bury them.
    pub(crate) fn card_pull(&self) -> f32 {
        let (sin, cos) = self.lean();
        pull::BASE + (pull::LEAN * cos - pull::SLACK).max(0.0) / sin.max(pull::MIN_SINE)
    }

    pub(crate) fn flower_pull(&self) -> f32 {
        (self.card_pull() - pull::FLOWER_SETBACK * self.lean().0).max(0.0)
    }

    /// The change of depth that `pull` makes at the point looked at.
    pub(crate) fn depth_bias(&self, pull: f32) -> f32 {
        let slope = self.projection(0.0)[3][2];
        slope * (1.0 / (self.distance - pull) - 1.0 / self.distance)
    }

    /// The row of the screen that the horizon is on, or 0 if it is above the screen.
    pub(crate) fn horizon_row(&self) -> i32 {
        let (sin, cos) = self.lean();
        let above_middle = self.focal_lengths[1] * cos / sin.max(f32::EPSILON);
        // Clamped first, since a PSP traps on a cast that is out of range.
        ((0.5 - above_middle * 0.5).clamp(0.0, 1.0) * SCREEN_HEIGHT as f32) as i32
    }
}

/// The direction from the ground to an eye that has swung `pitch` degrees south from overhead.
fn southward(pitch: f32) -> Vec3 {
    Vec3::new(0.0, cosf(pitch.to_radians()), sinf(pitch.to_radians()))
}

#[cfg(test)]
mod tests {
    use vxcook_spec::{CULL_HEIGHT, RIGS};

    use super::*;

    /// Where a point lands: -1 to 1 across and up the screen, and its depth.
    fn project(camera: &Camera, point: Vec3, bias: f32) -> [f32; 3] {
        let apply = |matrix: Matrix, vector: [f32; 4]| -> [f32; 4] {
            core::array::from_fn(|row| (0..4).map(|at| matrix[at][row] * vector[at]).sum())
        };
        let seen = apply(camera.view(), [point.x, point.y, point.z, 1.0]);
        let [x, y, z, w] = apply(camera.projection(bias), seen);
        [x / w, y / w, z / w]
    }

    #[test]
    fn every_eye_is_above_the_cull_height() {
        let origin = Vec3::default();
        let field = camera::PITCH_DEGREES.map(|pitch| Camera::field(0.0, 0.0, pitch).eye.y);
        let mut lowest = field.into_iter().fold(f32::MAX, f32::min);
        for rig in &RIGS {
            for pitch in [i32::MIN, 0, FRACTION_ONE / 2, FRACTION_ONE, i32::MAX] {
                for tick in 0..battle::DOLLY_TICKS {
                    let steering = Steering {
                        orbit: tick as i32,
                        pitch,
                        zoom: tick as i32,
                    };
                    lowest = lowest.min(Camera::battle(rig, origin, steering, tick, origin).eye.y);
                }
            }
        }
        assert!(
            lowest > CULL_HEIGHT as f32,
            "an eye at {lowest} px would see undersides that the cook drops; lower CULL_HEIGHT"
        );
    }

    #[test]
    fn cards_face_a_rig_all_the_way_round() {
        let origin = Vec3::default();
        for rig in &RIGS {
            for orbit in 0..FRACTION_ONE {
                let steering = Steering {
                    orbit,
                    pitch: 0,
                    zoom: FRACTION_ONE,
                };
                let camera = Camera::battle(rig, origin, steering, 0, origin);
                let (across, behind) = camera.card_footing();
                assert!(across.dot(camera.right) > 0.6, "{orbit}");
                assert!(behind.dot(camera.forward) > 0.5, "{orbit}");
            }
        }
    }

    #[test]
    fn from_above_the_screen_is_exactly_the_view() {
        let [x, y, _] = project(
            &Camera::field(500.0, 300.0, 0.0),
            Vec3::new(620.0, 0.0, 232.0),
            0.0,
        );
        assert!((x - 1.0).abs() < 1e-5 && (y - 1.0).abs() < 1e-5, "{x} {y}");
    }

    #[test]
    fn a_depth_bias_equals_the_pull_at_the_centre() {
        let camera = Camera::field(0.0, 0.0, 35.0);
        let pulled = project(&camera, camera.eye.unit() * 15.0, 0.0)[2];
        let biased = project(&camera, Vec3::default(), camera.depth_bias(15.0))[2];
        assert!((pulled - biased).abs() < 1e-6, "{pulled} {biased}");
    }

    #[test]
    fn an_overview_just_fits() {
        let bounds = Bounds {
            min: Vec3::new(-32.0, 0.0, 0.0),
            max: Vec3::new(640.0, 48.0, 2000.0),
        };
        for pitch in camera::PITCH_DEGREES {
            let camera = Camera::overview(bounds, pitch, 0.7);
            let mut widest = 0.0f32;
            for corner in 0..8 {
                let sign = |bit: i32| (corner >> bit & 1) as f32 - 0.5;
                let corner = bounds.farthest(Vec3::new(sign(0), sign(1), sign(2)));
                let [x, y, _] = project(&camera, corner, 0.0);
                widest = widest.max(x.abs()).max(y.abs());
            }
            assert!((widest - 1.0).abs() < 1e-3, "{widest} at {pitch}");
        }
    }
}
