//! A cartridge's sprites, pictures and font.

use vxcook_import::Import;
use vxcook_import::datasets::ImagePath;
use vxcook_model::{Art, Bitmap, SpeciesPictures, UiSheet};

/// What a battle loads over the text box's tiles, in order, with the first code of each.
const BATTLE_SHEETS: [(&str, u8); 4] = [
    ("battle/font_battle_extra", 0x62),
    ("battle/battle_hud_1", 0x6d),
    ("battle/battle_hud_2", 0x73),
    ("battle/battle_hud_3", 0x76),
];

/// Moves the art out of an import, and with it the species' picture paths, which no guest reads.
pub(super) fn take(import: &mut Import) -> Art {
    let mut art = Art::default();
    let font = &import.font;
    let fonts = [
        (font.image_extra.key(), font.extra_base),
        (font.image.key(), font.main_base),
    ];
    for (key, first_tile) in fonts.into_iter().chain(BATTLE_SHEETS) {
        art.ui
            .extend(import.images.remove(key).map(|image| UiSheet {
                first_tile,
                bitmap: bitmap(image),
            }));
    }
    art.charmap = font
        .charmap
        .iter()
        .map(|glyph| (glyph.seq.to_string(), glyph.code))
        .collect();
    art.emotes = import.images.remove("emotes").map(bitmap);
    art.player_back = import
        .images
        .remove("battle/redb")
        .map(|image| ("redb".into(), bitmap(image)));
    for (key, image) in std::mem::take(&mut import.images) {
        if let Some(name) = key.strip_prefix("sprites/") {
            art.sprites.insert(name.into(), bitmap(image));
        } else if let Some(name) = key.strip_prefix("battle/front/") {
            art.fronts.insert(name.into(), bitmap(image));
        } else if let Some(name) = key.strip_prefix("battle/back/") {
            art.backs.insert(name.into(), bitmap(image));
        }
    }
    for (id, species) in &mut import.pokemon.0 {
        let [front, back] = [&mut species.sprite_front, &mut species.sprite_back]
            .map(|path| path.take().as_ref().map(name));
        art.species
            .insert(id.to_string(), SpeciesPictures { front, back });
    }
    art
}

/// A picture's name among those of its kind.
pub(super) fn name(path: &ImagePath) -> String {
    let kinds = ["sprites/", "battle/front/", "battle/back/"];
    kinds
        .iter()
        .find_map(|kind| path.key().strip_prefix(kind))
        .unwrap_or(path.key())
        .into()
}

fn bitmap(image: vxcook_import::Image) -> Bitmap {
    Bitmap {
        width: image.width,
        height: image.height,
        pixels: image.pixels,
    }
}
