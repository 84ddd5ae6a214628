//! Draws the tileset that shows signs, props and characters in Tiled.

use std::io::Cursor;
use std::path::PathBuf;

use serde_json::{Value, json};
use vxcook_model::{GREYS, World};
use vxcook_spec::CELL_PX;

use super::json::{self, properties};
use crate::Files;
use crate::markers::{COLUMNS, FIRST_CHARACTER, GENERATORS, SIGN, STEM, class, generator};
use crate::source::events::{MOVEMENTS, RANGES};
use crate::tiled;

const SIDE: usize = CELL_PX as usize;
const WIDTH: usize = COLUMNS as usize * SIDE;
/// A tile with a higher id is a slip, and would make the picture huge.
const MAX_TILES: usize = 1 << 14;
/// The first row as RGBA: a sign, a box, and what each generator makes of seed 0.
const FIRST_ROW: &[u8] = include_bytes!("markers.png");

pub(super) fn path(extension: &str) -> PathBuf {
    format!("tiled/{STEM}.{extension}").into()
}

/// The sprite of each tile from the second row on. Maps refer to tiles by number, so a sprite keeps
/// its tile for good, and new ones come last.
#[derive(Debug)]
pub(super) struct Markers(Vec<String>);

impl Markers {
    pub fn of(world: &World, files: &dyn Files) -> Self {
        let mut sprites = Vec::new();
        let tiles = tiled::Tileset::read(files, &path("tsj")).map(|tileset| tileset.tiles);
        for tile in tiles.iter().flatten().filter(|tile| tile.id < MAX_TILES) {
            let sprite = tile.properties.get("sprite").and_then(|it| it.as_str());
            if let Some((at, sprite)) = tile.id.checked_sub(FIRST_CHARACTER as usize).zip(sprite) {
                sprites.resize(sprites.len().max(at + 1), String::new());
                sprite.clone_into(&mut sprites[at]);
            }
        }
        for sprite in world.game.sprite_sheets.keys() {
            if !sprites.contains(sprite) {
                sprites.push(sprite.clone());
            }
        }
        Self(sprites)
    }

    pub fn tile_of(&self, sprite: &str) -> Option<u32> {
        let at = self.0.iter().position(|it| it == sprite)?;
        Some(FIRST_CHARACTER + at as u32)
    }

    pub fn tsj(&self) -> Value {
        let count = FIRST_CHARACTER as usize + self.0.len();
        let mut root = json::tileset(STEM, &format!("{STEM}.png"), SIDE, COLUMNS as usize, count);
        // So that an object's position is its cell's, as it is for a rectangle.
        root["objectalignment"] = "topleft".into();
        let tile =
            |id: u32, named: Value| json!({ "id": id, "type": class(id), "properties": named });
        let fixed = (SIGN..=GENERATORS.len() as u32)
            .map(|id| tile(id, properties([("generator", json!(generator(id)))])));
        let characters = (FIRST_CHARACTER..).zip(&self.0).map(|(id, sprite)| {
            let named = [
                ("sprite", &**sprite),
                ("movement", MOVEMENTS[0]),
                ("range", RANGES[0]),
            ];
            tile(
                id,
                properties(named.map(|(name, value)| (name, json!(value)))),
            )
        });
        root["tiles"] = fixed.chain(characters).collect();
        root
    }

    pub fn png(&self, world: &World) -> Vec<u8> {
        let rows = 1 + self.0.len().div_ceil(COLUMNS as usize);
        let mut pixels = vec![[0; 4]; rows * SIDE * WIDTH];
        (png::Decoder::new(Cursor::new(FIRST_ROW)).read_info())
            .and_then(|mut reader| reader.next_frame(pixels.as_flattened_mut()))
            .expect("the built-in picture is one row of RGBA");
        for (tile, sprite) in (FIRST_CHARACTER as usize..).zip(&self.0) {
            let sheet = world.game.sprite_sheets.get(sprite);
            let Some((sheet, bitmap)) = sheet.and_then(|it| world.art.sprites.get_key_value(it))
            else {
                continue;
            };
            let palette = (world.colors.pack.as_ref()).and_then(|pack| pack.sprites.get(sheet));
            let corner = tile / COLUMNS as usize * SIDE * WIDTH + tile % COLUMNS as usize * SIDE;
            for (y, row) in bitmap.rows().take(SIDE).enumerate() {
                for (pixel, &shade) in pixels[corner + y * WIDTH..][..SIDE].iter_mut().zip(row) {
                    if let Some(&[red, green, blue]) =
                        palette.unwrap_or(&GREYS).get(usize::from(shade))
                    {
                        *pixel = [red, green, blue, u8::MAX];
                    }
                }
            }
        }
        vxcook_output::encode_png(WIDTH, &pixels, None)
    }
}
