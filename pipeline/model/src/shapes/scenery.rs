//! The profile's settings for props, round scenery and furniture.

use std::collections::BTreeMap;

use serde::Serialize;

/// How a tileset's props, round scenery and furniture are modelled.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Scenery {
    /// `prop_ground`: by the tile id of a prop, the tile to lay under it. Without one a prop
    /// stands on the floor that surrounds it.
    pub prop_ground: BTreeMap<u8, u8>,
    /// `prop_bg`: by the tile id of a prop, the shades that are its background. Without any, the
    /// shades on the edge of its drawing are.
    pub prop_background: BTreeMap<u8, ShadeSet>,
    /// `stump_cap`: how many rows at the top of a `stump` drawing show its cut face.
    pub stump_cap: u8,
    /// The `can_*` keys.
    pub can: Can,
    /// `bookcase_relief`: whether panes in a black frame sink one pixel into a `bookcase`.
    pub bookcase_relief: bool,
    /// `bookcase_backfill`: what fills the rows behind a `bookcase`, which is one cell deep.
    pub bookcase_backfill: Backfill,
    /// `figures`: things drawn into furniture, which are lifted off and stood on it.
    pub figures: Vec<Figure>,
    /// `mounted`: things drawn into a wall, which are lifted off and hung in front of it.
    pub mounted: Vec<Figure>,
}

impl Default for Scenery {
    fn default() -> Self {
        Self {
            prop_ground: BTreeMap::new(),
            prop_background: BTreeMap::new(),
            stump_cap: 6,
            can: Can::default(),
            bookcase_relief: true,
            bookcase_backfill: Backfill::Floor,
            figures: Vec::new(),
            mounted: Vec::new(),
        }
    }
}

/// Some of the four shades.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct ShadeSet(u8);

impl ShadeSet {
    /// What a profile calls each shade, lightest first.
    pub const NAMES: [&str; 4] = ["white", "light", "dark", "black"];

    /// Whether the set holds `shade`, from 0 (lightest) to 3.
    pub fn contains(self, shade: u8) -> bool {
        shade < 4 && self.0 >> shade & 1 == 1
    }

    /// Whether it holds no shade.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }
}

impl FromIterator<u8> for ShadeSet {
    fn from_iter<I: IntoIterator<Item = u8>>(shades: I) -> Self {
        let shades = shades.into_iter().filter(|&shade| shade < 4);
        Self(shades.fold(0, |bits, shade| bits | 1 << shade))
    }
}

/// How the drawing of a `can` becomes an open, tapering bin. Each figure is from 0 to 16.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Can {
    /// `can_cap`: how many rows at the top of the drawing show the mouth.
    pub cap: u8,
    /// `can_base`: how many rows at the bottom show the curve of the base.
    pub base: u8,
    /// `can_height`: the height that the body is drawn out to.
    pub height: u8,
    /// `can_well`: how deep the inside is.
    pub well: u8,
    /// `can_taper`: how much narrower the base is than the rim.
    pub taper: u8,
}

impl Default for Can {
    fn default() -> Self {
        Self {
            cap: 9,
            base: 4,
            height: 9,
            well: 5,
            taper: 4,
        }
    }
}

/// What fills the rows that a bookcase's drawing covers and its body does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Backfill {
    /// `"floor"`: the map's commonest floor.
    Floor,
    /// `"above"`: more of whatever lies north of the drawing, as behind a wall in a hillside.
    Above,
}

/// A thing that shares its tiles with furniture or a wall, and the mask that cuts it out.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Figure {
    /// `w`: tiles in a row of the pattern.
    pub width: u8,
    /// `tiles`: the tile ids to match, row by row.
    pub tiles: Vec<u8>,
    /// `under`: what each of those tiles shows once the thing is lifted off.
    pub under: Vec<u8>,
    /// `pixels`: row by row, whether each pixel of the pattern is part of the thing. A profile
    /// gives one string for each row, with `.` for a pixel that is not.
    pub mask: Vec<bool>,
    /// `depth`: its thickness. Without one it is a card 2 px thick, as suits a person.
    pub depth: Option<u8>,
    /// `thin`: top rows that are thinner than the rest.
    pub thin: Option<ThinRows>,
    /// `flat`: a part that is drawn from above, and so lies flat instead of standing.
    pub flat: Option<FlatPart>,
}

/// The top rows of a [`Figure`], centred in its depth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct ThinRows {
    /// `rows`: how many.
    pub rows: u8,
    /// `depth`: their thickness.
    pub depth: u8,
}

/// A rectangle of a [`Figure`], in pixels from the pattern's top-left corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct FlatPart {
    /// `x`: its first and last column.
    pub columns: [u8; 2],
    /// `rows`: its first and last row.
    pub rows: [u8; 2],
}
