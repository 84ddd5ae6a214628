//! Sprites, emotes, battle pictures and the font.

use std::path::Path;

use vxcook_model::{Bitmap, Diagnostic};
use vxcook_spec::{CELL_PX, TILE_PX};

use crate::Files;
use crate::picture::Picture;
use crate::report::Report;

/// The UI tile that the font's top-left glyph becomes.
pub(crate) const FIRST_FONT_TILE: u8 = 0x60;

const TILE: u16 = TILE_PX as u16;
/// The side of a sprite's frame, and of an emote.
const FRAME: u16 = CELL_PX as u16;
const FONT_COLUMNS: u16 = 16;
/// The rows that hold every UI tile from [`FIRST_FONT_TILE`] on.
const FONT_ROWS: u16 = 10;

/// What a picture is for, which its folder or name decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Role {
    Sprite,
    Emotes,
    Front,
    Back,
    PlayerBack,
    Font,
}

pub(crate) fn read(
    files: &dyn Files,
    path: &Path,
    role: Role,
    report: &mut Report,
) -> Result<Bitmap, Diagnostic> {
    let picture = Picture::read(files, path)?;
    // One in full colour gets its own palette later, so its shades do not matter.
    let mut unheard = Report::new(path);
    let keeps_colors = role != Role::Font && picture.is_full_color();
    fitted(
        picture.shades(path, if keeps_colors { &mut unheard } else { report }),
        role,
    )
}

/// A picture that comes with vxcook.
pub(crate) fn built_in(png: &[u8], role: Role) -> Bitmap {
    let path = Path::new("");
    let read =
        Picture::decode(png).and_then(|it| fitted(it.shades(path, &mut Report::new(path)), role));
    read.expect("the demo's pictures are sound")
}

fn fitted(mut bitmap: Bitmap, role: Role) -> Result<Bitmap, Diagnostic> {
    let Bitmap { width, height, .. } = bitmap;
    let (fits, shape) = match role {
        Role::Sprite => (
            width == FRAME && height % FRAME == 0,
            "a sprite is 16 pixels wide, with its 16×16 frames stacked from the top",
        ),
        Role::Emotes => (
            height == FRAME && width % FRAME == 0,
            "emotes are one row of 16×16 bubbles",
        ),
        Role::Font => (
            width == FONT_COLUMNS * TILE && height % TILE == 0 && height <= FONT_ROWS * TILE,
            "the font is 128 pixels wide, with up to 10 rows of 8×8 glyphs",
        ),
        Role::Front | Role::Back | Role::PlayerBack => (true, ""),
    };
    if !fits {
        return Err(
            Diagnostic::error(format!("the picture is {width}×{height} pixels")).hint(shape),
        );
    }
    if !bitmap.pixels.contains(&Bitmap::CLEAR) {
        match role {
            Role::Front | Role::Back | Role::PlayerBack => clear_surroundings(&mut bitmap),
            _ => bitmap
                .pixels
                .iter_mut()
                .filter(|shade| **shade == 0)
                .for_each(|shade| *shade = Bitmap::CLEAR),
        }
    }
    Ok(bitmap)
}

/// Clears the lightest shade wherever it reaches the edge, so that eyes and highlights stay.
fn clear_surroundings(bitmap: &mut Bitmap) {
    let [width, height] = [bitmap.width, bitmap.height].map(usize::from);
    let sides = (0..height).flat_map(|y| [[0, y], [width - 1, y]]);
    let mut open: Vec<[usize; 2]> = (0..width)
        .flat_map(|x| [[x, 0], [x, height - 1]])
        .chain(sides)
        .collect();
    while let Some([x, y]) = open.pop() {
        if x < width && y < height && bitmap.pixels[y * width + x] == 0 {
            bitmap.pixels[y * width + x] = Bitmap::CLEAR;
            open.extend([
                [x + 1, y],
                [x.wrapping_sub(1), y],
                [x, y + 1],
                [x, y.wrapping_sub(1)],
            ]);
        }
    }
}

/// The Game Boy games' layout of the Latin glyphs.
pub(crate) fn default_charmap() -> Vec<(String, u8)> {
    const RUNS: [(u8, &str); 9] = [
        (0x70, "‘’“”·…"),
        (0x79, "┌─┐│└┘ "),
        (0x80, "ABCDEFGHIJKLMNOPQRSTUVWXYZ():;[]"),
        (0xa0, "abcdefghijklmnopqrstuvwxyzé"),
        (0xe0, "'"),
        (0xe3, "-"),
        (0xe6, "?!."),
        (0xec, "▷▶▼♂¥×"),
        (0xf3, "/,♀0123456789"),
    ];
    let runs = RUNS
        .into_iter()
        .flat_map(|(first, run)| run.chars().zip(first..=u8::MAX));
    runs.chain([('"', 0x73)])
        .map(|(letter, tile)| (letter.to_string(), tile))
        .collect()
}
