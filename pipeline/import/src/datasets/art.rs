//! The font, overworld sprites and other small art.

use serde::{Deserialize, Serialize, Serializer};

use super::{Reader, tilesets};
use crate::error::{Error, Result, ensure};
use crate::graphics::{Images, TILE_BYTES};
use crate::manifest::{SpriteEntry, member};
use crate::{Image, Name, Table};

const FRAME_SIDE: u16 = 16;
/// Three ways of standing and three of walking.
const WALKER_FRAMES: u16 = 6;

/// A key of [`super::Import::images`]. It is written as the path that gen1recomp gives the picture.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ImagePath(pub(super) String);

impl ImagePath {
    /// The key, such as `sprites/nurse`.
    pub fn key(&self) -> &str {
        &self.0
    }
}

impl Serialize for ImagePath {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&format_args!("assets/generated/{}.png", self.0))
    }
}

/// Where the font's glyphs are.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Font {
    source: &'static str,
    /// Letters and digits.
    pub image: ImagePath,
    /// Borders and other symbols.
    pub image_extra: ImagePath,
    /// The code of the first tile of `image`.
    pub main_base: u8,
    /// The code of the first tile of `image_extra`.
    pub extra_base: u8,
    glyphs_per_row: u8,
    /// The text that each tile draws.
    pub charmap: Vec<Glyph>,
}

/// A tile of the font.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Glyph {
    /// The tile's code.
    pub code: u8,
    /// The text that it draws.
    pub seq: Name,
}

/// An overworld sprite.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Sprite {
    id: Name,
    source: String,
    /// Its sheet of 16×16 frames.
    pub image: ImagePath,
    frames: u16,
    /// Whether it has frames for walking.
    pub walker: bool,
    /// Its position in the sprite table. The player's rides have none.
    #[serde(skip)]
    pub index: Option<u8>,
}

const FONT: &str = "fonts/font";
const FONT_EXTRA: &str = "fonts/font_extra";

pub(super) fn font(reader: &Reader) -> Font {
    Font {
        source: "ROM:FontGraphics, TextBoxGraphics, PokedexTileGraphics",
        image: ImagePath(FONT.into()),
        image_extra: ImagePath(FONT_EXTRA.into()),
        main_base: 0x80,
        extra_base: 0x60,
        glyphs_per_row: 16,
        charmap: reader.manifest.font_charmap.clone(),
    }
}

fn text_box(reader: &Reader) -> Result<Image> {
    // The marks for feet and inches replace the first two of the text box's tiles.
    let marks = reader.symbol("PokedexTileGraphics")?.take(2 * TILE_BYTES)?;
    let text_box = reader
        .symbol("TextBoxGraphics")?
        .skip(marks.len())?
        .take(30 * TILE_BYTES)?;
    let sheet = Image::from_tiles(&[marks, text_box].concat(), 128, 16)?;
    Ok(sheet.recolored(|shade| if shade >= 2 { 3 } else { Image::CLEAR }))
}

pub(super) fn decode_sprites(reader: &Reader, images: &mut Images) -> Result<Table<Sprite>> {
    let entries = &reader.manifest.sprites;
    let order = &reader.manifest.constants.sprite_order;
    ensure!(
        entries
            .order
            .iter()
            .map(|entry| entry.id.as_ref())
            .eq(order.iter().map(Some)),
        "`sprites.order` and `constants.spriteOrder` list different sprites"
    );
    let sprite = |id: Name, index, source, entry: &SpriteEntry, sheet: Result<Image>| {
        let sheet = sheet.map_err(|error| error.within(&id))?.transparent();
        ensure!(
            sheet.height.is_multiple_of(FRAME_SIDE),
            "{id}: the sheet is not made of whole frames"
        );
        let frames = sheet.height / FRAME_SIDE;
        let sprite = Sprite {
            id,
            source,
            image: ImagePath(format!("sprites/{}", entry.image_base)),
            frames,
            walker: frames >= WALKER_FRAMES,
            index,
        };
        Ok((sprite, sheet))
    };
    let rows = match order.len() {
        0 => &[],
        count => reader.symbol("SpriteSheetPointerTable")?.rows(count)?,
    };
    let listed = entries.order.iter().zip(rows).enumerate();
    let listed = listed.map(|(index, (entry, &[low, high, standing_bytes, bank]))| {
        // The table has the size of the standing frames; only the manifest knows if walking ones follow.
        let halves = 1 + u16::from(entry.image_height >= WALKER_FRAMES * FRAME_SIDE);
        let height = u16::from(standing_bytes) * halves / (FRAME_SIDE / 4);
        let sheet = reader
            .at(bank, u16::from_le_bytes([low, high]))
            .and_then(|at| Image::read(at, FRAME_SIDE, height));
        let source = format!("ROM:SpriteSheetPointerTable[{index}]");
        sprite(
            order[index].clone(),
            Some(index as u8),
            source,
            entry,
            sheet,
        )
    });
    let mut sprites = reader.records("sprites", listed)?;
    for (id, entry) in [
        ("SPRITE_RED_BIKE", &entries.bike),
        ("SPRITE_SURFING_PIKACHU", &entries.surf_pikachu),
    ] {
        if let Some(entry) = entry.as_ref().filter(|_| !order.contains(&id.into())) {
            sprites.extend(reader.part(&format!("sprite {id}"), |reader| {
                let sheet =
                    Image::read(reader.symbol(&entry.label)?, FRAME_SIDE, entry.image_height);
                sprite(
                    id.into(),
                    None,
                    format!("ROM:{}", entry.label),
                    entry,
                    sheet,
                )
            })?);
        }
    }
    let sprites = sprites.into_iter().map(|(sprite, sheet)| {
        images.push((sprite.image.0.clone(), sheet));
        (sprite.id.clone(), sprite)
    });
    Ok(sprites.collect())
}

/// The font, emotes, field effects, moving tiles and the tiles of the battle screen.
pub(super) fn decode_small_art(reader: &Reader) -> Result<Images> {
    let mut images = Vec::new();
    let mut add = |key: &str, decode: &dyn Fn(&Reader) -> Result<Image>| -> Result<()> {
        let image = reader.part(&format!("picture `{key}`"), decode)?;
        images.extend(image.map(|image| (key.into(), image)));
        Ok(())
    };
    add(FONT, &|reader| {
        Image::read_1bpp(reader.symbol("FontGraphics")?, 128, 64)
    })?;
    add(FONT_EXTRA, &text_box)?;
    add("emotes", &emotes)?;
    add("fx/shadow", &|reader| {
        Image::read_1bpp(reader.symbol("LedgeHoppingShadow")?, 8, 8)
    })?;
    add("tilesets/spinners", &|reader| {
        Image::read(reader.symbol("SpinnerArrowAnimTiles")?, 32, 8)
    })?;
    add("battle/font_battle_extra", &|reader| {
        Ok(Image::read(reader.symbol("HpBarAndStatusGraphics")?, 120, 16)?.transparent())
    })?;
    for number in 1..=3 {
        add(&format!("battle/battle_hud_{number}"), &|reader| {
            Image::read_1bpp(reader.symbol(&format!("BattleHudTiles{number}"))?, 24, 8)
        })?;
        add(&format!("tilesets/flower{number}"), &|reader| {
            Image::read(reader.symbol(&format!("FlowerTile{number}"))?, 8, 8)
        })?;
    }
    let tilesets = &reader.manifest.constants.tileset_order;
    if let Some(index) = tilesets.iter().position(|id| &**id == "OVERWORLD") {
        add("fx/cut_tree", &|reader| {
            const BUSH_ROWS: [usize; 2] = [0x2d, 0x3d];
            let sheet = tilesets::TilesetHeader::read(reader, index)?.art;
            let [top, bottom] =
                BUSH_ROWS.map(|tile| sheet.skip(tile * TILE_BYTES)?.take(2 * TILE_BYTES));
            Ok(Image::from_tiles(&[top?, bottom?].concat(), 16, 16)?.transparent())
        })?;
    }
    Ok(images)
}

fn emotes(reader: &Reader) -> Result<Image> {
    const SYMBOLS: [(&str, &str); 8] = [
        ("EXCLAMATION_BUBBLE", "ShockEmote"),
        ("QUESTION_BUBBLE", "QuestionEmote"),
        ("SMILE_BUBBLE", "HappyEmote"),
        ("SKULL_BUBBLE", "SkullEmote"),
        ("HEART_BUBBLE", "HeartEmote"),
        ("BOLT_BUBBLE", "BoltEmote"),
        ("ZZZ_BUBBLE", "ZzzEmote"),
        ("FISH_BUBBLE", "FishEmote"),
    ];
    #[derive(Deserialize)]
    struct Sheet {
        bubbles: Vec<Bubble>,
    }
    #[derive(Deserialize)]
    struct Bubble {
        name: Name,
    }

    let sheet: Option<Sheet> = member(&reader.manifest.field, "emotionBubbles")?;
    let mut names: Vec<Name> = sheet
        .into_iter()
        .flat_map(|sheet| sheet.bubbles)
        .map(|bubble| bubble.name)
        .collect();
    if names.is_empty() {
        names.extend(SYMBOLS[..3].iter().map(|&(name, _)| Name::from(name)));
    }
    ensure!(
        names.len() <= SYMBOLS.len(),
        "there are at most {} emotion bubbles",
        SYMBOLS.len()
    );
    let (mut top, mut bottom) = (Vec::new(), Vec::new());
    for name in &names {
        let Some((_, symbol)) = SYMBOLS.iter().find(|(known, _)| *known == &**name) else {
            return Err(Error::manifest(format!(
                "`{name}` is not an emotion bubble"
            )));
        };
        let mut tiles = reader.symbol(symbol)?;
        top.extend(tiles.take(2 * TILE_BYTES)?);
        bottom.extend(tiles.take(2 * TILE_BYTES)?);
    }
    Ok(Image::from_tiles(
        &[top, bottom].concat(),
        names.len() as u16 * FRAME_SIDE,
        FRAME_SIDE,
    )?
    .transparent())
}
