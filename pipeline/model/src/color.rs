//! Palettes, resolved to the maps and sheets that wear them.

use std::collections::BTreeMap;

use serde::Serialize;

/// Red, green and blue.
pub type Rgb = [u8; 3];

/// A colour for each shade, lightest first.
pub type Palette = [Rgb; 4];

/// The shades of art that has no colours.
pub const GREYS: Palette = [[0xff; 3], [0xaa; 3], [0x55; 3], [0; 3]];

/// Every colour of a world.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Colors {
    /// The named whole-screen palettes that the `palette` op counts through.
    pub screen_palettes: Vec<(String, Palette)>,
    /// By map id, its position in [`Colors::screen_palettes`].
    pub map_palettes: BTreeMap<String, usize>,
    /// Colour for each tile, which outranks the whole-screen palettes.
    pub pack: Option<ColorPack>,
}

/// Colour for each tile, sprite and picture.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct ColorPack {
    /// By tileset id. Maps of any other tileset keep their whole-screen palette.
    pub tilesets: BTreeMap<String, TilesetColors>,
    /// By map id, for the maps that differ from their tileset.
    pub maps: BTreeMap<String, MapColors>,
    /// By key of [`crate::Art::sprites`].
    pub sprites: BTreeMap<String, Palette>,
    /// By key of [`crate::Art::species`].
    pub species: BTreeMap<String, Palette>,
}

/// A tileset's eight palettes and which tile wears which.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct TilesetColors {
    /// By tile id, its position in `palettes`. Tiles not listed wear [`Self::DEFAULT_GROUP`].
    pub groups: BTreeMap<u8, u8>,
    /// The palette of each group.
    pub palettes: [Palette; TilesetColors::GROUPS],
    /// The group whose two middle colours a town replaces.
    pub roof_group: Option<u8>,
}

impl TilesetColors {
    /// How many palettes a tileset has.
    pub const GROUPS: usize = 8;
    /// The group of a tile that the pack does not mention.
    pub const DEFAULT_GROUP: u8 = 7;
}

/// How one map's colours differ from its tileset's.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct MapColors {
    /// By tile id, a group that outranks [`TilesetColors::groups`].
    pub groups: BTreeMap<u8, u8>,
    /// The two middle colours of [`TilesetColors::roof_group`].
    pub roof: Option<[Rgb; 2]>,
}
