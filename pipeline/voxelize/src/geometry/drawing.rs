//! Art cut from a tileset's sheet, and what a voxel is painted with.

use serde::Serialize;
use vxcook_model::{TILE_SIDE, Tileset};
use vxcook_spec::TILE_PX;

/// The lightest shade.
pub(crate) const WHITE: u8 = 0;
/// The lighter of the middle shades.
pub(crate) const GREY: u8 = 1;
/// The shade of shadows.
pub(crate) const DARK: u8 = 2;
/// The shade of outlines.
pub(crate) const BLACK: u8 = 3;

/// A rectangle of tiles with their art: what a recipe keeps of a tileset.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub(crate) struct Drawing {
    columns: u16,
    tiles: Vec<DrawnTile>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
struct DrawnTile {
    id: u8,
    animated: bool,
    /// Two bits a pixel, the westmost lowest.
    rows: [u16; TILE_SIDE],
}

impl Drawing {
    /// Copies the art of `tiles`, given row by row. An id beyond the sheet becomes tile 0.
    pub fn new(tileset: &Tileset, columns: usize, tiles: impl IntoIterator<Item = u8>) -> Self {
        let pack = |row: [u8; TILE_SIDE]| {
            let pixels = row.iter().rev();
            pixels.fold(0, |bits, &shade| bits << 2 | u16::from(shade & 3))
        };
        let drawn = |id: u8| {
            let on_sheet = usize::from(id) < tileset.tiles.len();
            let id = if on_sheet { id } else { 0 };
            DrawnTile {
                id,
                animated: tileset.animations.iter().any(|moving| moving.tile == id),
                rows: tileset.tile(id).map(pack),
            }
        };
        Self {
            columns: columns as u16,
            tiles: tiles.into_iter().map(drawn).collect(),
        }
    }

    /// Pixels in a row.
    pub fn width(&self) -> i32 {
        i32::from(self.columns) * TILE_PX
    }

    /// Rows of pixels.
    pub fn height(&self) -> i32 {
        (self.tiles.len() / usize::from(self.columns).max(1)) as i32 * TILE_PX
    }

    /// A pixel, counted from the top left. Outside the drawing it is [`Paint::AIR`].
    #[inline]
    pub fn paint(&self, x: i32, y: i32) -> Paint {
        if x < 0 || y < 0 || x >= self.width() {
            return Paint::AIR;
        }
        let (x, y) = (x as usize, y as usize);
        let index = y / TILE_SIDE * usize::from(self.columns) + x / TILE_SIDE;
        let Some(tile) = self.tiles.get(index) else {
            return Paint::AIR;
        };
        let (x, y) = (x % TILE_SIDE, y % TILE_SIDE);
        let texel = Texel::new(tile.id, x as u8, y as u8);
        let shade = u32::from(tile.rows[y] >> (x * 2) & 3);
        let animated = if tile.animated { Paint::ANIMATED } else { 0 };
        Paint(Paint::ART | animated | shade << Paint::SHADE_SHIFT | u32::from(texel.0))
    }

    /// A pixel's shade, from 0 (lightest) to 3. Outside the drawing it is 0.
    #[inline]
    pub fn shade(&self, x: i32, y: i32) -> u8 {
        self.paint(x, y).shade()
    }
}

/// One pixel of a tileset's sheet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub(crate) struct Texel(pub(super) u16);

impl Texel {
    /// Texels along each side of the largest sheet.
    pub(crate) const SIDE: u16 = Self::COLUMNS as u16 * Self::TILE as u16;
    const COLUMNS: u8 = Tileset::SHEET_COLUMNS as u8;
    const TILE: u8 = TILE_SIDE as u8;

    /// The pixel at `x`, `y` within a tile.
    #[inline]
    pub fn new(tile: u8, x: u8, y: u8) -> Self {
        let u = tile % Self::COLUMNS * Self::TILE + x % Self::TILE;
        let v = tile / Self::COLUMNS * Self::TILE + y % Self::TILE;
        Self(u16::from(v) * Self::SIDE + u16::from(u))
    }

    /// Its column and row on the sheet.
    #[inline]
    pub fn position(self) -> [u16; 2] {
        [self.0 % Self::SIDE, self.0 / Self::SIDE]
    }

    /// The tile that it belongs to.
    #[inline]
    pub fn tile(self) -> u8 {
        let [column, row] = self.position().map(|at| at / u16::from(Self::TILE));
        (row * u16::from(Self::COLUMNS) + column) as u8
    }
}

/// What a voxel shows: nothing, a texel of a [`Drawing`], or a plain colour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
pub(crate) struct Paint(pub(super) u32);

impl Paint {
    /// No voxel.
    pub const AIR: Self = Self(0);

    const SHADE_SHIFT: u32 = 14;
    const ANIMATED: u32 = 1 << 16;
    const ART: u32 = 1 << 24;
    const COLOR: u32 = 1 << 25;

    /// Red, green and blue, drawn over the terrain page's white swatch.
    pub fn color([red, green, blue]: [u8; 3]) -> Self {
        Self(Self::COLOR | u32::from_le_bytes([red, green, blue, 0]))
    }

    /// Whether there is no voxel.
    #[inline]
    pub fn is_air(self) -> bool {
        self == Self::AIR
    }

    /// The texel, unless it is air or a plain colour.
    #[inline]
    pub fn texel(self) -> Option<Texel> {
        (self.0 & Self::ART != 0).then_some(Texel(self.0 as u16 % (1 << Self::SHADE_SHIFT)))
    }

    /// The texel's shade, from 0 (lightest) to 3. Anything else is 0.
    #[inline]
    pub fn shade(self) -> u8 {
        match self.texel() {
            Some(_) => (self.0 >> Self::SHADE_SHIFT & 3) as u8,
            None => 0,
        }
    }

    /// The colour that multiplies what is sampled.
    pub(super) fn tint(self) -> [u8; 3] {
        let [red, green, blue, _] = self.0.to_le_bytes();
        match self.texel() {
            Some(_) => [u8::MAX; 3],
            None => [red, green, blue],
        }
    }

    /// A number that is equal for paints that always draw the same colour.
    ///
    /// Equal shades agree only within a tile, because each tile has its own colour group, and
    /// only if the tile stays still.
    #[inline]
    pub(super) fn look(self) -> u32 {
        const WITHIN_TILE: u32 = 7 * Texel::SIDE as u32 + 7;
        if self.0 & (Self::ART | Self::ANIMATED) == Self::ART {
            self.0 & !WITHIN_TILE
        } else {
            self.0
        }
    }
}
