//! The shapes that a tile can take.

use serde::Serialize;

macro_rules! classes {
    ($($variant:ident $name:literal $doc:literal,)*) => {
        /// The shape that a tile takes.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
        pub enum Class {
            $(#[doc = $doc] $variant,)*
        }

        impl Class {
            /// Every class.
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// The name that a profile uses.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

classes! {
    Ground "ground" "Flat floor.",
    Void "void" "Nothing: black filler that stays flat.",
    Water "water" "Recessed water.",
    Grass "grass" "Floor with standing tufts.",
    Flower "flower" "Floor with a standing, animated cut-out.",
    Ledge "ledge" "A low step with its art on top.",
    Roof "roof" "A raised slab with its art on top.",
    Wall "wall" "A box with its art upright.",
    Cliff "cliff" "A tall box with its art upright.",
    Tree "tree" "A box of foliage.",
    Fence "fence" "A low box.",
    Sign "sign" "A waist-high box.",
    Cylinder "cylinder" "A round hull carved from a 16 px drawing.",
    Canopy "canopy" "A round hull carved from a 32 px drawing.",
    Stump "stump" "A round hull with a cut face.",
    Can "can" "A round, hollow bin.",
    Planter "planter" "A round pot with a crown.",
    Billboard "billboard" "A thick standing cut-out.",
    Signpost "signpost" "A thin standing cut-out.",
    Post "post" "A standing cut-out for each cell.",
    Bed "bed" "A low box with its art on top.",
    Backrest "backrest" "The raised back of a seat.",
    Stool "stool" "A low cut-out to stand on.",
    Counter "counter" "A low box that is talked across.",
    Table "table" "A box with its art on top and upright.",
    Desk "desk" "A tall piece of furniture.",
    Prop "prop" "A standing cut-out that may be removable.",
    Cutout "cutout" "A paper-thin standing cut-out.",
    Bike "bike" "A standing line drawing.",
    Console "console" "A standing cut-out of a machine.",
    Relief "relief" "A flat drawing raised from the floor.",
    Bookcase "bookcase" "Shelves folded upright.",
    StairE "stair_e" "Stairs that rise to the east.",
    StairW "stair_w" "Stairs that rise to the west.",
    StairDownE "stair_down_e" "Stairs that descend to the east.",
    StairDownW "stair_down_w" "Stairs that descend to the west.",
}

impl Class {
    /// The class that a profile means by `name`.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|class| class.name() == name)
    }
}
