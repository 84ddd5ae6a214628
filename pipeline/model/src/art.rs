//! Flat art: sprites, battle pictures and the font.

use std::collections::BTreeMap;

use serde::Serialize;

/// A picture in Game Boy shades.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Bitmap {
    /// Pixels in a row, at most 512.
    pub width: u16,
    /// Rows, at most 512.
    pub height: u16,
    /// Row by row: a shade from 0 (lightest) to 3, or [`Bitmap::CLEAR`].
    pub pixels: Vec<u8>,
}

impl Bitmap {
    /// A transparent pixel.
    pub const CLEAR: u8 = 0xff;

    /// The rows, top first.
    pub fn rows(&self) -> impl Iterator<Item = &[u8]> {
        self.pixels.chunks_exact(usize::from(self.width).max(1))
    }
}

/// All art outside the tilesets. Pages are packed in the order of these maps' keys.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Art {
    /// Sheets of 16×16 frames, stacked from the top, by name.
    pub sprites: BTreeMap<String, Bitmap>,
    /// A row of 16×16 bubbles.
    pub emotes: Option<Bitmap>,
    /// Battle pictures seen from the front, by name.
    pub fronts: BTreeMap<String, Bitmap>,
    /// Battle pictures seen from behind, by name.
    pub backs: BTreeMap<String, Bitmap>,
    /// The player from behind, with the name that a guest asks for it by.
    pub player_back: Option<(String, Bitmap)>,
    /// Which pictures each species has.
    pub species: BTreeMap<String, SpeciesPictures>,
    /// Sheets of UI tiles. A later sheet covers an earlier one.
    pub ui: Vec<UiSheet>,
    /// Text and the UI tile that draws it. Longer texts are ligatures; the first entry wins.
    pub charmap: Vec<(String, u8)>,
}

/// A species' keys in [`Art::fronts`] and [`Art::backs`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct SpeciesPictures {
    /// Seen as the opponent.
    pub front: Option<String>,
    /// Seen on the player's side.
    pub back: Option<String>,
}

/// 8×8 tiles that take consecutive UI tile codes, row by row.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct UiSheet {
    /// The code of the top-left tile.
    pub first_tile: u8,
    /// The tiles.
    pub bitmap: Bitmap,
}

/// Which part of [`Art`] a picture belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[doc(hidden)]
pub enum PictureKind {
    Sprite,
    Emotes,
    Front,
    Back,
    PlayerBack,
}
