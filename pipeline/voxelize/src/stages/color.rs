//! Stage 5: each tile's colour group goes into its texels, and maps and pages get their palettes.
//!
//! A texel is `group * 4 + shade`, so one palette holds all eight groups, and two towns with
//! different roofs share a terrain page.

mod painted;

use std::collections::BTreeMap;

use vxcook_model::{
    Art, Bitmap, Colors, GREYS, Palette, PictureKind, Rgb, TILE_SIDE, Tileset, TilesetColors,
};
use vxcook_spec::pak::{FIRST_SGB_PALETTE, PALETTE_COLORS};
use vxcook_spec::{SWATCH_TEXEL, TRANSPARENT_TEXEL};

use super::atlas::{FlatPages, SHEET_WIDTH};

pub use painted::{OwnPages, flat_painting, own_pages};

const SHADES: u8 = 4;
const OPAQUE_BLACK: u32 = 0xff00_0000;
const OPAQUE_WHITE: u32 = 0xffff_ffff;

/// The colour group of each tile id.
pub type Groups = [u8; Tileset::MAX_TILES];

/// A palette as the pak stores it: an ABGR colour for each texel.
pub type Clut = [u32; PALETTE_COLORS];

/// The groups that a map's tiles wear, unless the colour pack leaves its tileset out.
pub fn tile_groups(colors: &Colors, tileset: &str, map: &str) -> Option<Groups> {
    let pack = colors.pack.as_ref()?;
    let exceptions = pack.maps.get(map).into_iter().flat_map(|map| &map.groups);
    let mut groups = [TilesetColors::DEFAULT_GROUP; Tileset::MAX_TILES];
    for (&tile, &group) in pack.tilesets.get(tileset)?.groups.iter().chain(exceptions) {
        groups[usize::from(tile)] = group;
    }
    Some(groups)
}

/// Moves each tile's group into its texels on one frame of a terrain page.
pub fn paint(frame: &mut Bitmap, groups: &Groups) {
    let tile_rows = frame.pixels.chunks_exact_mut(SHEET_WIDTH * TILE_SIDE);
    for (tile_row, groups) in tile_rows.zip(groups.chunks_exact(Tileset::SHEET_COLUMNS)) {
        for (texels, group) in tile_row
            .chunks_exact_mut(TILE_SIDE)
            .zip(groups.iter().cycle())
        {
            for texel in texels.iter_mut().filter(|texel| **texel < SHADES) {
                *texel += group * SHADES;
            }
        }
    }
}

/// The pak's palettes and what wears each.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Bindings {
    /// Grey ramps, whole-screen palettes, then world, sprite and picture palettes.
    pub palettes: Vec<Clut>,
    /// Whether terrain texels carry groups. If so, every map has a palette.
    pub grouped: bool,
    /// The palette of each map, in the order given.
    pub maps: Vec<Option<usize>>,
    /// By page number, for the pages that have their own.
    pub pages: BTreeMap<usize, usize>,
}

/// Chooses the palettes of maps, given as ids with their tilesets' ids, and of the flat pages.
pub fn bind(colors: &Colors, maps: &[(&str, &str)], flat: &FlatPages) -> Bindings {
    let mut palettes = vec![clut(&[GREYS]); FIRST_SGB_PALETTE];
    palettes.extend(
        colors
            .screen_palettes
            .iter()
            .map(|(_, palette)| clut(&[*palette])),
    );
    let Some(pack) = &colors.pack else {
        return Bindings {
            palettes,
            maps: vec![None; maps.len()],
            ..Bindings::default()
        };
    };

    let mut numbers = BTreeMap::new();
    let mut number_of = |clut: Clut| {
        *numbers.entry(clut).or_insert_with(|| {
            palettes.push(clut);
            palettes.len() - 1
        })
    };
    let grouped = maps
        .iter()
        .any(|(_, tileset)| pack.tilesets.contains_key(*tileset));
    let maps = maps
        .iter()
        .map(|&(map, tileset)| match pack.tilesets.get(tileset) {
            Some(tileset) => {
                let roof = pack.maps.get(map).and_then(|map| map.roof);
                Some(number_of(clut(&with_roof(tileset, roof))))
            }
            // The format allows no gaps among grouped maps, so this one's screen palette is bound.
            None => grouped.then(|| {
                colors
                    .map_palettes
                    .get(map)
                    .map_or(0, |at| FIRST_SGB_PALETTE + at)
            }),
        });
    let maps = maps.collect();

    let mut pages = BTreeMap::new();
    for (name, &page) in &flat.sprites {
        if let Some(palette) = pack.sprites.get(name) {
            pages.insert(page, number_of(clut(&[*palette])));
        }
    }
    for (species, &page) in flat.fronts.iter().chain(&flat.backs) {
        if let Some(palette) = pack.species.get(species) {
            pages.insert(page, number_of(clut(&[*palette])));
        }
    }
    Bindings {
        palettes,
        grouped,
        maps,
        pages,
    }
}

/// A map of blocks from straight above, drawn from the first frame of its terrain page.
#[doc(hidden)]
pub fn flat_map(
    map: &vxcook_model::Map,
    tileset: &Tileset,
    page: &Bitmap,
    palette: &Clut,
) -> Vec<[u8; 4]> {
    let [width, height] = map.size_in_tiles().map(|tiles| tiles as usize * TILE_SIDE);
    let pixel = |at: usize| {
        let ([x, y], side) = ([at % width, at / width], vxcook_model::BLOCK_SIDE);
        let [column, row] = [x, y].map(|at| at / TILE_SIDE);
        let block = map.blocks[row / side * usize::from(map.width) + column / side];
        let tile =
            usize::from(tileset.blocks[usize::from(block)][row % side * side + column % side]);
        let [u, v] = [
            (tile % Tileset::SHEET_COLUMNS, x),
            (tile / Tileset::SHEET_COLUMNS, y),
        ]
        .map(|(tile, at)| tile * TILE_SIDE + at % TILE_SIDE);
        page.pixels
            .get(v * SHEET_WIDTH + u)
            .map_or([0; 4], |&texel| palette[usize::from(texel)].to_le_bytes())
    };
    (0..width * height).map(pixel).collect()
}

impl Bindings {
    /// The number of a palette, which is added if it is new.
    fn number(&mut self, clut: Clut) -> usize {
        self.palettes
            .iter()
            .rposition(|known| *known == clut)
            .unwrap_or_else(|| {
                self.palettes.push(clut);
                self.palettes.len() - 1
            })
    }

    /// Gives the map at `place` the palette of its full-colour tileset.
    #[doc(hidden)]
    pub fn color_map(&mut self, place: usize, palette: &[Rgb]) {
        self.maps[place] = Some(self.number(own_clut(palette)));
    }

    /// Gives each full-colour picture's page its palette.
    #[doc(hidden)]
    pub fn color_pictures(
        &mut self,
        art: &Art,
        palettes: &BTreeMap<(PictureKind, String), Vec<Rgb>>,
    ) {
        // The order of the flat pages.
        let keys = |kind, pictures| {
            BTreeMap::<String, Bitmap>::keys(pictures).map(move |key| (kind, Some(key)))
        };
        let pages = (keys(PictureKind::Sprite, &art.sprites))
            .chain(art.emotes.iter().map(|_| (PictureKind::Emotes, None)))
            .chain(keys(PictureKind::Front, &art.fronts))
            .chain(keys(PictureKind::Back, &art.backs))
            .chain(
                art.player_back
                    .iter()
                    .map(|_| (PictureKind::PlayerBack, None)),
            );
        for (page, (kind, key)) in (FlatPages::UI_PAGE + 1..).zip(pages) {
            if let Some((_, palette)) = palettes
                .iter()
                .find(|((own, name), _)| *own == kind && key.is_none_or(|key| key == name))
            {
                let number = self.number(own_clut(palette));
                self.pages.insert(page, number);
            }
        }
    }

    /// Adds the palettes of a painted map.
    #[doc(hidden)]
    pub fn add_own(&mut self, own: &OwnPages) {
        own.palettes.iter().for_each(|&clut| _ = self.number(clut));
    }
}

/// A town's roofs keep their lightest and darkest colour, which are sky and outline.
fn with_roof(tileset: &TilesetColors, roof: Option<[Rgb; 2]>) -> [Palette; TilesetColors::GROUPS] {
    let mut palettes = tileset.palettes;
    let group = tileset
        .roof_group
        .and_then(|group| palettes.get_mut(usize::from(group)));
    if let Some((palette, roof)) = group.zip(roof) {
        palette[1..3].copy_from_slice(&roof);
    }
    palettes
}

fn clut(groups: &[Palette]) -> Clut {
    own_clut(groups.as_flattened())
}

fn own_clut(colors: &[Rgb]) -> Clut {
    let mut clut = [OPAQUE_BLACK; PALETTE_COLORS];
    for (entry, &[red, green, blue]) in clut.iter_mut().zip(colors) {
        *entry = u32::from_le_bytes([red, green, blue, 0xff]);
    }
    clut[usize::from(SWATCH_TEXEL)] = OPAQUE_WHITE;
    clut[usize::from(TRANSPARENT_TEXEL)] = 0;
    clut
}

#[cfg(test)]
mod tests {
    use vxcook_model::{ColorPack, MapColors};

    use super::*;
    use crate::atlas::terrain_frames;

    fn colors() -> Colors {
        let town = TilesetColors {
            groups: [(0, 2), (17, 6)].into(),
            palettes: std::array::from_fn(|group| {
                std::array::from_fn(|shade| [group as u8, shade as u8, 0])
            }),
            roof_group: Some(6),
        };
        let odd = MapColors {
            groups: [(0, 5)].into(),
            roof: Some([[1, 1, 1], [2, 2, 2]]),
        };
        Colors {
            screen_palettes: vec![("A".into(), GREYS), ("B".into(), GREYS)],
            map_palettes: [("CAVE".into(), 1)].into(),
            pack: Some(ColorPack {
                tilesets: [("TOWN".into(), town)].into(),
                maps: [("ODD".into(), odd)].into(),
                ..ColorPack::default()
            }),
        }
    }

    #[test]
    fn a_texel_carries_its_tiles_group_and_the_swatch_stays() {
        let tileset = Tileset {
            tiles: vec![[[1; 8]; 8]; 32],
            ..Tileset::default()
        };
        let texels = |map| {
            let mut frame = terrain_frames(&tileset).remove(0);
            paint(&mut frame, &tile_groups(&colors(), "TOWN", map).unwrap());
            [0, 8, 15 * 128 + 15, 16 * 128].map(|at| frame.pixels[at])
        };
        assert_eq!(texels("PLAIN"), [9, 29, 25, SWATCH_TEXEL]);
        assert_eq!(texels("ODD"), [21, 29, 25, SWATCH_TEXEL]);
        assert_eq!(tile_groups(&colors(), "ROCK", "CAVE"), None);
    }

    #[test]
    fn roofs_swap_two_colours_and_ungrouped_maps_keep_their_screen_palette() {
        let maps = [
            ("PLAIN", "TOWN"),
            ("ODD", "TOWN"),
            ("TWIN", "TOWN"),
            ("CAVE", "ROCK"),
        ];
        let bindings = bind(&colors(), &maps, &FlatPages::default());
        assert_eq!(bindings.maps, [Some(6), Some(7), Some(6), Some(5)]);
        assert_eq!(
            bindings.palettes[7][24..28],
            [0xff00_0006, 0xff01_0101, 0xff02_0202, 0xff00_0306]
        );
        assert_eq!(
            bind(&colors(), &maps[3..], &FlatPages::default()).maps,
            [None]
        );
    }
}
