// Generated from spec/spec.toml by `cargo xtask codegen`. Do not edit.

use crate::{Dials, Rig};

/// The height in pixels of each tile class, by its name in a profile.
pub const CLASS_HEIGHTS: [(&str, i32); 36] = [
    ("backrest", 12),
    ("bed", 7),
    ("bike", 16),
    ("billboard", 16),
    ("bookcase", 32),
    ("can", 9),
    ("canopy", 32),
    ("cliff", 32),
    ("console", 16),
    ("counter", 8),
    ("cutout", 16),
    ("cylinder", 16),
    ("desk", 24),
    ("fence", 10),
    ("flower", 0),
    ("grass", 0),
    ("ground", 0),
    ("ledge", 6),
    ("planter", 32),
    ("post", 16),
    ("prop", 16),
    ("relief", 3),
    ("roof", 28),
    ("sign", 12),
    ("signpost", 16),
    ("stair_down_e", 16),
    ("stair_down_w", 16),
    ("stair_e", 16),
    ("stair_w", 16),
    ("stool", 8),
    ("stump", 16),
    ("table", 12),
    ("tree", 16),
    ("void", 0),
    ("wall", 16),
    ("water", -2),
];

/// The battle cameras, as the `arena` op numbers them.
pub const RIGS: [Rig; 2] = [
    Rig { name: "tele", back: 144.96, frame_height: 34.11, height: 37.88, look_height: 0.34, look_side: -0.26, side: 78.79 },
    Rig { name: "wide", back: 41.16, frame_height: 55.62, height: 28.48, look_height: -1.35, look_side: -3.24, side: 41.98 },
];

/// A rung of the quality ladder. One pak serves them all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Quality {
    #[default]
    /// The default: what a PSP holds at 30 frames a second.
    Psp,
    /// Everything, for a PS Vita.
    Vita,
    /// Everything.
    Desktop,
}

impl Quality {
    /// Every rung, as the `quality` op numbers them.
    pub const ALL: [Self; 3] = [Self::Psp, Self::Vita, Self::Desktop];

    /// What the rung draws.
    pub const fn dials(self) -> Dials {
        match self {
            Self::Psp => Dials { name: "psp", baked_ground: true, coarse_trees: true, depth_bias: true, detail_divisor: 4 },
            Self::Vita => Dials { name: "vita", baked_ground: false, coarse_trees: false, depth_bias: false, detail_divisor: 1 },
            Self::Desktop => Dials { name: "desktop", baked_ground: false, coarse_trees: false, depth_bias: false, detail_divisor: 1 },
        }
    }
}
