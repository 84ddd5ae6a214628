//! A battle, staged on the current map.

use vxcook_spec::{CELL_PX, FRACTION_ONE, RIGS, Rig, battle};

use super::{item, set};
use crate::camera::{Camera, Steering};
use crate::math::Vec3;

/// Where a battle is fought. Its places count from the corner of the current map.
#[derive(Clone, Debug)]
pub(crate) struct BattleArena {
    middle: Vec3,
    rig: Rig,
    steering: Steering,
    /// The page and the feet of each side's picture.
    pub cards: [Option<(i32, Vec3)>; 2],
}

impl BattleArena {
    pub(super) fn new(x: i32, y: i32, shape: i32, rig: i32) -> Self {
        let apron = i32::from(shape != battle::SHAPE_NARROW);
        let enemy = cell_centre(x.saturating_add(apron), y.saturating_add(apron));
        Self {
            middle: enemy + Vec3::new(0.0, 0.0, (battle::GAP_CELLS * CELL_PX) as f32 / 2.0),
            rig: *item(&RIGS, rig).unwrap_or(&RIGS[0]),
            steering: Steering {
                orbit: 0,
                pitch: 0,
                zoom: FRACTION_ONE,
            },
            cards: [None; 2],
        }
    }

    pub(super) fn show_card(&mut self, side: i32, page: i32, x: i32, y: i32) {
        set(&mut self.cards, side, Some((page, cell_centre(x, y))));
    }

    pub(super) fn hide_card(&mut self, side: i32) {
        set(&mut self.cards, side, None);
    }

    pub(super) fn steer(&mut self, orbit: i32, pitch: i32, zoom: i32) {
        self.steering = Steering { orbit, pitch, zoom };
    }

    pub(super) fn camera(&self, origin: Vec3, tick: u32, centre: Vec3) -> Camera {
        Camera::battle(&self.rig, origin + self.middle, self.steering, tick, centre)
    }
}

fn cell_centre(x: i32, y: i32) -> Vec3 {
    Vec3::new(x as f32 + 0.5, 0.0, y as f32 + 0.5) * CELL_PX as f32
}
