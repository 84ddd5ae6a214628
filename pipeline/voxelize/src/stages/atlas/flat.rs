//! The pages of everything that is not terrain, in the order that recorded traces assume.

use std::collections::BTreeMap;

use vxcook_model::{Art, Bitmap, TILE_SIDE, Tile, UiSheet};
use vxcook_spec::CELL_PX;
use vxcook_spec::pak::{LIGATURE_BASE, MIN_SPRITE_PAGE_WIDTH, PageKind};

use super::page::{Page, SHEET_WIDTH, draw_tile, filled};

/// The UI, sprite, emote and picture pages, with their numbers in the pak.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FlatPages {
    /// The pages, from number [`Self::UI_PAGE`] on.
    pub pages: Vec<Page>,
    /// By sheet name.
    pub sprites: BTreeMap<String, usize>,
    /// The emote bubbles.
    pub emotes: Option<usize>,
    /// By species.
    pub fronts: BTreeMap<String, usize>,
    /// By species, and the player's under its own name.
    pub backs: BTreeMap<String, usize>,
    /// The UI tile of each UTF-16 code point.
    pub glyphs: BTreeMap<u16, u16>,
}

impl FlatPages {
    /// The first of these pages. Page 0 is a terrain page.
    pub const UI_PAGE: usize = 1;

    fn push(&mut self, kind: PageKind, bitmap: &Bitmap) -> usize {
        self.pages
            .push(Page::new(kind, std::slice::from_ref(bitmap)));
        Self::UI_PAGE + self.pages.len() - 1
    }

    fn push_pictures<'a>(
        &mut self,
        pictures: &'a BTreeMap<String, Bitmap>,
    ) -> BTreeMap<&'a String, usize> {
        (pictures.iter())
            .map(|(name, picture)| (name, self.push(PageKind::Picture, picture)))
            .collect()
    }
}

/// Packs all flat art.
pub fn flat_pages(art: &Art) -> FlatPages {
    let mut flat = FlatPages {
        glyphs: glyphs(&art.charmap),
        ..FlatPages::default()
    };
    flat.push(PageKind::Ui, &ui_sheet(&art.ui));
    for (name, sheet) in &art.sprites {
        let page = flat.push(PageKind::Sprites, &sprite_sheet(sheet.rows().collect()));
        flat.sprites.insert(name.clone(), page);
    }
    if let Some(strip) = &art.emotes {
        flat.emotes = Some(flat.push(PageKind::Sprites, &sprite_sheet(stacked_frames(strip))));
    }
    let fronts = flat.push_pictures(&art.fronts);
    let backs = flat.push_pictures(&art.backs);
    for (species, pictures) in &art.species {
        let entry = |pages: &BTreeMap<&String, usize>, name: &Option<String>| {
            Some((species.clone(), *pages.get(name.as_ref()?)?))
        };
        flat.fronts.extend(entry(&fronts, &pictures.front));
        flat.backs.extend(entry(&backs, &pictures.back));
    }
    if let Some((name, picture)) = &art.player_back {
        let page = flat.push(PageKind::Picture, picture);
        flat.backs.insert(name.clone(), page);
    }
    flat
}

/// One square sheet in which a tile's place is its code.
fn ui_sheet(sheets: &[UiSheet]) -> Bitmap {
    let mut page = filled(SHEET_WIDTH, SHEET_WIDTH, Bitmap::CLEAR);
    for sheet in sheets {
        for (code, tile) in (sheet.first_tile..=u8::MAX).zip(tiles(&sheet.bitmap)) {
            // A text box has to cover the world behind it.
            let opaque =
                tile.map(|row| row.map(|texel| if texel == Bitmap::CLEAR { 0 } else { texel }));
            draw_tile(&mut page, code.into(), &opaque);
        }
    }
    page
}

fn tiles(bitmap: &Bitmap) -> impl Iterator<Item = Tile> {
    let width = usize::from(bitmap.width);
    let columns = width / TILE_SIDE;
    (0..columns * (usize::from(bitmap.height) / TILE_SIDE)).map(move |number| {
        let corner = (number / columns * width + number % columns) * TILE_SIDE;
        std::array::from_fn(|y| std::array::from_fn(|x| bitmap.pixels[corner + y * width + x]))
    })
}

/// The rows of a strip's frames, one frame under another.
fn stacked_frames(strip: &Bitmap) -> Vec<&[u8]> {
    let side = CELL_PX as usize;
    (0..usize::from(strip.width) / side)
        .flat_map(|frame| strip.rows().map(move |row| &row[frame * side..][..side]))
        .collect()
}

/// A sheet of these rows, widened because the PSP misreads narrow ones.
fn sprite_sheet(rows: Vec<&[u8]>) -> Bitmap {
    let width = rows
        .first()
        .map_or(0, |row| row.len())
        .max(MIN_SPRITE_PAGE_WIDTH);
    let mut sheet = filled(width, rows.len().max(1), Bitmap::CLEAR);
    for (line, row) in sheet.pixels.chunks_exact_mut(width).zip(rows) {
        line[..row.len()].copy_from_slice(row);
    }
    sheet
}

fn glyphs(charmap: &[(String, u8)]) -> BTreeMap<u16, u16> {
    let mut glyphs = BTreeMap::new();
    for (text, tile) in charmap {
        let tile = u16::from(*tile);
        let code_point = match text.encode_utf16().collect::<Vec<_>>()[..] {
            [single] => single,
            _ => LIGATURE_BASE + tile,
        };
        glyphs.entry(code_point).or_insert(tile);
    }
    glyphs
}

#[cfg(test)]
mod tests {
    use vxcook_model::SpeciesPictures;
    use vxcook_spec::pak::unswizzle;

    use super::*;

    #[test]
    fn pages_follow_the_order_that_traces_assume() {
        let named = |names: &[&str]| {
            names
                .iter()
                .map(|&name| (name.to_owned(), filled(16, 16, 1)))
                .collect()
        };
        let pictures = SpeciesPictures {
            front: Some("z".into()),
            back: Some("y".into()),
        };
        let art = Art {
            sprites: named(&["b", "a"]),
            emotes: Some(filled(48, 16, 2)),
            fronts: named(&["z", "unused"]),
            backs: named(&["y"]),
            player_back: Some(("hero".into(), filled(32, 32, 3))),
            species: [("CRAB".into(), pictures)].into(),
            ui: vec![UiSheet {
                first_tile: 17,
                bitmap: filled(8, 8, Bitmap::CLEAR),
            }],
            charmap: vec![("A".into(), 128), ("A".into(), 5), ("'s".into(), 189)],
        };
        let flat = flat_pages(&art);
        assert_eq!(
            (flat.sprites["a"], flat.sprites["b"], flat.emotes),
            (2, 3, Some(4))
        );
        assert_eq!(
            (flat.fronts["CRAB"], flat.backs["CRAB"], flat.backs["hero"]),
            (6, 7, 8)
        );
        assert_eq!((flat.pages[3].width, flat.pages[3].height), (64, 48));
        assert_eq!(flat.glyphs, [(65, 128), (0xe000 + 189, 189)].into());
        let ui = unswizzle(128, 128, &flat.pages[0].texels).unwrap();
        assert_eq!((ui[0], ui[8 * 128 + 8]), (Bitmap::CLEAR, 0));
    }
}
