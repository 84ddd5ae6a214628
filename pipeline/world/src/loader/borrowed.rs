//! Lends the demo's characters and font to a world of Tiled maps that has none.

use std::sync::Arc;

use vxcook_model::{Art, Palette, PictureKind, UiSheet};

use super::draft::Draft;
use crate::names;
use crate::source::art::{self, FIRST_FONT_TILE, Role, default_charmap};

macro_rules! demo {
    ($path:literal) => {
        include_bytes!(concat!("../../../../inputs/", $path))
    };
}

const FONT: &[u8] = demo!("font.png");
const SPRITES: [(&str, &[u8], Palette); 4] = [
    (
        "player",
        demo!("sprites/player.png"),
        [
            [0xff, 0xe6, 0xc8],
            [0xec, 0x5a, 0x4c],
            [0x3f, 0x5f, 0x9e],
            [0x2c, 0x24, 0x38],
        ],
    ),
    (
        "fisher",
        demo!("sprites/fisher.png"),
        [
            [0xff, 0xdc, 0xb8],
            [0xfb, 0xc8, 0x46],
            [0x4f, 0x84, 0x68],
            [0x33, 0x29, 0x3a],
        ],
    ),
    (
        "gardener",
        demo!("sprites/gardener.png"),
        [
            [0xff, 0xe6, 0xd0],
            [0xa8, 0x84, 0xe0],
            [0xa8, 0x5a, 0x38],
            [0x38, 0x26, 0x3a],
        ],
    ),
    (
        "keeper",
        demo!("sprites/keeper.png"),
        [
            [0xf6, 0xd2, 0xb0],
            [0xf4, 0xf4, 0xee],
            [0x35, 0x57, 0x8e],
            [0x24, 0x24, 0x3a],
        ],
    ),
];

pub(super) fn apply(draft: &mut Draft) {
    let (has_sprites, has_font) = (
        !draft.world.art.sprites.is_empty(),
        !draft.world.art.ui.is_empty(),
    );
    let mut art = Art::clone(&draft.world.art);
    for (name, png, palette) in SPRITES.into_iter().filter(|_| !has_sprites) {
        art.sprites
            .insert(name.to_owned(), art::built_in(png, Role::Sprite));
        draft
            .extras
            .palettes
            .insert((PictureKind::Sprite, name.to_owned()), palette.to_vec());
        Arc::make_mut(&mut draft.world.game)
            .sprite_sheets
            .insert(names::sprite(name), name.to_owned());
    }
    if !has_font {
        art.ui.push(UiSheet {
            first_tile: FIRST_FONT_TILE,
            bitmap: art::built_in(FONT, Role::Font),
        });
        art.charmap.extend(default_charmap());
    }
    draft.world.art = Arc::new(art);
}
