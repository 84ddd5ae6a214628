//! The tree's sprites and font, and the pictures behind any label.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use vxcook_model::{Bitmap, Diagnostic, TILE_SIDE, Tile};

use super::catalog::Catalog;
use super::tree::{Part, Tree, parts};
use crate::assembly::{Binary, Cursor, Datum, Kind, Value};
use crate::cartridge::Cartridge;
use crate::picture::{Picture, tile_at};
use crate::report::Report;
use crate::{names, paths};

/// The tiles of one 16×16 frame, two to a row.
const FRAME_TILES: usize = 4;
/// Facing down, up and sideways.
const STANDING_FRAMES: usize = 3;
/// The labels of the player's rides, which the table of sprites lacks.
const RIDES: [(&str, &[&str]); 2] = [
    ("SPRITE_RED_BIKE", &["RedBikeSprite", "RedCyclingSprite"]),
    ("SPRITE_SURFING_PIKACHU", &["SurfingPikachuSprite"]),
];

/// The tiles that follow a label, of which there is at least one, and the first picture that they are from.
pub(super) fn tiles(tree: &mut Tree, place: Cursor) -> Result<(Vec<Tile>, PathBuf), Diagnostic> {
    const MAX_FILES: usize = 64;
    let (mut tiles, mut first) = (Vec::new(), None);
    for part in parts(place)?.iter().take(MAX_FILES) {
        if let Part::File(binary, _) = part {
            let (more, path) = tiles_of(tree, part, binary)?;
            tiles.extend(more);
            first.get_or_insert(path);
        }
    }
    match first.filter(|_| !tiles.is_empty()) {
        Some(path) => Ok((tiles, path)),
        None => Err(place
            .error("no picture follows this label")
            .hint("give it an `INCBIN` of a .2bpp")),
    }
}

/// The tiles that a datum points at, which may be some way into a picture.
pub(super) fn tiles_at(
    tree: &mut Tree,
    row: Cursor,
    pointer: Datum,
) -> Result<(Vec<Tile>, PathBuf), Diagnostic> {
    let (value, skipped) = match pointer.value {
        Value::Address(label, bytes @ 0..) => {
            (Value::Address(label, 0), bytes as usize / (2 * TILE_SIDE))
        }
        value => (value, 0),
    };
    let (mut tiles, path) = tiles(tree, row.follow(Datum { value, ..pointer }, "picture")?.1)?;
    tiles.drain(..skipped.min(tiles.len() - 1));
    Ok((tiles, path))
}

/// A build makes `x.2bpp` from `x.png`, so one that is there may be stale.
fn tiles_of(
    tree: &mut Tree,
    part: &Part,
    binary: &Binary,
) -> Result<(Vec<Tile>, PathBuf), Diagnostic> {
    let name = binary
        .path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy();
    let (stem, planes) = match (name.rsplit_once(".2bpp"), name.rsplit_once(".1bpp")) {
        (None, Some((stem, _))) => (stem, 1),
        (two, _) => (two.map_or(&*name, |(stem, _)| stem), 2),
    };
    let path = paths::respell(
        tree.files,
        binary.path.with_file_name(format!("{stem}.png")),
    );
    let mut bytes = Vec::new();
    if tree.files.read(&path).is_err()
        && name.ends_with("bpp")
        && part.read(tree.files, &mut bytes).is_ok()
    {
        let tiles = bytes.chunks_exact(TILE_SIDE * planes).map(|tile| {
            let bit =
                |y: usize, plane: usize, x: usize| tile[y * planes + plane % planes] >> (7 - x) & 1;
            std::array::from_fn(|y| std::array::from_fn(|x| bit(y, 0, x) | bit(y, 1, x) << 1))
        });
        return Ok((tiles.collect(), binary.path.clone()));
    }
    let tiles = cut(tree, &path)?;
    Ok((binary.part(&tiles, TILE_SIDE * planes).to_vec(), path))
}

/// A picture's tiles, row by row.
fn cut(tree: &mut Tree, path: &Path) -> Result<Vec<Tile>, Diagnostic> {
    let mut report = Report::new(path);
    let sheet = Picture::read(tree.files, path)?.shades(path, &mut report);
    tree.overlay.warnings.extend(report.finish());
    let (width, height) = (usize::from(sheet.width), usize::from(sheet.height));
    if width % TILE_SIDE != 0 || height % TILE_SIDE != 0 {
        return Err(
            Diagnostic::error(format!("the picture is {width}×{height} pixels"))
                .in_file(path)
                .hint("make both sides multiples of 8"),
        );
    }
    let rows = (0..height).step_by(TILE_SIDE);
    let corners = rows.flat_map(|y| (0..width).step_by(TILE_SIDE).map(move |x| (x, y)));
    Ok(corners.map(|(x, y)| tile_at(&sheet, x, y)).collect())
}

/// Lays tiles out in rows, with the lightest shade transparent.
fn keyed(tiles: &[Tile], columns: usize) -> Bitmap {
    let rows = tiles.chunks_exact(columns);
    let lines = rows
        .clone()
        .flat_map(|row| (0..TILE_SIDE).flat_map(move |y| row.iter().flat_map(move |tile| tile[y])));
    Bitmap {
        width: (columns * TILE_SIDE) as u16,
        height: (rows.len() * TILE_SIDE) as u16,
        pixels: lines
            .map(|shade| if shade == 0 { Bitmap::CLEAR } else { shade })
            .collect(),
    }
}

/// A sheet of frames and its name. One that cannot be read is blank, with a warning.
///
/// The game loads as many frames as the table says, and for one who walks as many again.
fn sheet(
    tree: &mut Tree,
    read: Result<(Vec<Tile>, PathBuf), Diagnostic>,
    standing: usize,
) -> (String, Bitmap) {
    let (mut tiles, name) = match read {
        Ok((tiles, path)) => {
            let name = names::stem(&path).to_lowercase();
            tree.overlay.origins.art.push(path);
            (tiles, name)
        }
        Err(error) => {
            tree.warn(error);
            (Vec::new(), "missing".into())
        }
    };
    let drawn = tiles.len().div_ceil(FRAME_TILES).max(1);
    let frames = drawn.min(if standing == STANDING_FRAMES && drawn >= 2 * standing {
        2 * standing
    } else {
        standing
    });
    tiles.resize(frames * FRAME_TILES, Tile::default());
    (name, keyed(&tiles, 2))
}

pub(super) fn read_sprites<'a>(
    tree: &mut Tree<'a>,
    catalog: &mut Catalog<'a>,
    stock: &Cartridge,
) -> Result<(), Diagnostic> {
    let program = tree.program;
    let mut table = tree
        .required("SpriteSheetPointerTable", "sprites.asm")?
        .own()
        .bounded();
    // Party icons have names that start the same way, but far fewer of them are placed on maps.
    let mut uses = BTreeMap::new();
    for item in program.items() {
        if let Kind::Datum(datum) = &item.kind
            && let Some(name) = datum
                .name
                .filter(|&name| program.text(name).starts_with("SPRITE_"))
            && catalog
                .constant(name)
                .is_some_and(|constant| constant.is_listed)
            && !program.text(name).starts_with("SPRITE_FACING")
        {
            *uses.entry(name).or_insert(0) += 1;
        }
    }
    let commonest = uses
        .into_iter()
        .max_by_key(|&(_, count)| count)
        .map(|(name, _)| name);
    let ids = commonest
        .map(|name| catalog.series(name, "SPRITE_"))
        .unwrap_or_default();

    let mut sheets: BTreeMap<String, Bitmap> = BTreeMap::new();
    let mut sprite_sheets = BTreeMap::new();
    let mut add = |id: &str, (mut name, bitmap): (String, Bitmap)| {
        // Files in different folders may have one name.
        while sheets.get(&name).is_some_and(|known| *known != bitmap) {
            name.push('_');
        }
        sheets.insert(name.clone(), bitmap);
        sprite_sheets.insert(id.to_owned(), name);
    };
    let mut numbers = 1..=u8::MAX;
    while let Some(datum) = table.next_datum()? {
        let Some(number) = (datum.width == 2).then(|| numbers.next()).flatten() else {
            continue;
        };
        if let Value::Address(..) = datum.value {
            let id = ids
                .get(&number.into())
                .map_or_else(|| format!("SPRITE_{number}"), |&id| id.into());
            let standing = match { table }.next_datum()?.map(|size| size.value) {
                Some(Value::Number(bytes @ (0x40 | 0x80))) => bytes as usize / 0x40,
                _ => STANDING_FRAMES,
            };
            let read = tiles_at(tree, table, datum);
            add(&id, sheet(tree, read, standing));
            catalog.sprites.insert(number, id);
        }
    }
    for (id, labels) in RIDES {
        let is_ride = stock
            .sprites
            .iter()
            .any(|sprite| sprite.id == id && sprite.index.is_none());
        if let Some(place) = program.table(labels).filter(|_| is_ride) {
            let read = tiles(tree, place);
            add(id, sheet(tree, read, STANDING_FRAMES));
        }
    }
    let game = Arc::make_mut(&mut tree.overlay.world.game);
    game.player_sheet = catalog
        .sprites
        .values()
        .next()
        .map(|id| sprite_sheets[id].clone());
    game.sprite_sheets = sprite_sheets;
    Arc::make_mut(&mut tree.overlay.world.art).sprites = sheets;
    Ok(())
}

/// Takes the tree's font, and the codes that it gives the `characters` which its texts use.
pub(super) fn read_font(tree: &mut Tree, characters: &BTreeMap<&str, u8>) {
    /// The letters fill the upper half of the codes.
    const FIRST_LETTER: u8 = 0x80;
    const FONT_TILES: usize = 128;
    let program = tree.program;
    let font = tree.optional(&["FontGraphics"], |tree, place| tiles(tree, place));
    let art = Arc::make_mut(&mut tree.overlay.world.art);
    if let Some((mut tiles, path)) = font
        && let Some(sheet) = art
            .ui
            .iter_mut()
            .find(|sheet| sheet.first_tile == FIRST_LETTER)
    {
        tiles.resize(FONT_TILES, Tile::default());
        sheet.bitmap = keyed(&tiles, 16);
        tree.overlay.origins.art.push(path);
    }
    let code_of = |text: &str| {
        art.charmap
            .iter()
            .find(|(known, _)| known == text)
            .map(|&(_, code)| code)
    };
    if characters
        .iter()
        .any(|(text, &code)| code_of(text) != Some(code))
    {
        art.charmap.retain(|(text, code)| {
            !characters.contains_key(&**text)
                && program.characters(text, 0).eq([(&**text, Some(*code))])
        });
        art.charmap.extend(
            characters
                .iter()
                .map(|(&text, &code)| (text.to_owned(), code)),
        );
    }
}
