//! A tileset's art and what its tiles mean: a Tiled tileset with its picture, or a picture alone.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use vxcook_model::shapes::Class;
use vxcook_model::{Bitmap, Diagnostic, Rgb, Ring, TILE_SIDE, Tile, Tileset};
use vxcook_spec::{BLOCK_PX, TILE_PX};

use crate::picture::{self, Picture};
use crate::report::{Report, suggest};
use crate::tiled::{self, PropertyReader};
use crate::{Files, names};

const MAX_TILES: usize = Tileset::MAX_TILES;

#[derive(Debug, Default)]
pub(crate) struct Sheet {
    pub tileset: String,
    pub picture: PathBuf,
    /// In whole rows of [`Tileset::SHEET_COLUMNS`].
    pub tiles: Vec<Tile>,
    /// If it is in full colour: its tiles as entries of a palette, and that palette.
    pub colors: Option<(Vec<Tile>, Vec<Rgb>)>,
    /// What the tiles' `shape` properties say.
    pub shapes: BTreeMap<u8, Class>,
    /// Tiles in a row of the picture.
    pub columns: usize,
    /// The tiles that have each mark. A mark that no tile mentions has no entry.
    pub marks: BTreeMap<Mark, BTreeSet<u8>>,
    /// By tile, the tiles that its animation shows.
    pub frames: BTreeMap<u8, Vec<u8>>,
    /// `None` if no tile mentions `ledge`.
    pub ledges: Option<Vec<Ledge>>,
    pub traits: Traits,
}

/// A tile's property that is true or false.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Mark {
    Walkable,
    Grass,
    Water,
    Shore,
    Door,
    Warp,
    Counter,
    Flower,
    Animated,
}

impl Mark {
    pub const ALL: [(Self, &str); 9] = [
        (Self::Walkable, "walkable"),
        (Self::Grass, "grass"),
        (Self::Water, "water"),
        (Self::Shore, "shore"),
        (Self::Door, "door"),
        (Self::Warp, "warp"),
        (Self::Counter, "counter"),
        (Self::Flower, "flower"),
        (Self::Animated, "animated"),
    ];
}

/// A tile that can be hopped over.
#[derive(Debug)]
pub(crate) struct Ledge {
    pub tile: u8,
    pub direction: &'static str,
    /// The tiles to hop from; `None` means all that are walkable.
    pub from: Option<Vec<u8>>,
}

impl Ledge {
    pub const DIRECTIONS: [&str; 4] = ["down", "left", "right", "up"];
}

/// Properties of a whole tileset, which its sheet or its blockset may carry.
#[derive(Debug, Default)]
pub(crate) struct Traits {
    pub outdoor: Option<bool>,
    pub ring: Option<Ring>,
    pub animation: Option<String>,
    /// Each block that can be cut, and the block that it leaves.
    pub cuts: Option<Vec<[u8; 2]>>,
}

impl Traits {
    pub fn read(properties: &mut PropertyReader<'_>) -> Self {
        let ring = match properties.value("ring") {
            Some(value) if value.as_str() == Some("border") => Some(Ring::BorderBlock),
            Some(value) => {
                match PropertyReader::integer(value).and_then(|block| u8::try_from(block).ok()) {
                    Some(block) => Some(Ring::TreeWall(block)),
                    None => properties.expected("ring", "a block's number, or `border`"),
                }
            }
            None => None,
        };
        let cuts = properties.word("cuts").and_then(|text| {
            let pair = |pair: &str| {
                pair.split_once('>')
                    .and_then(|(before, after)| Some([byte(before)?, byte(after)?]))
            };
            let pairs: Option<Vec<_>> = text
                .split(',')
                .filter(|_| text != "none")
                .map(pair)
                .collect();
            pairs.or_else(|| properties.expected("cuts", "pairs of blocks, such as `50>10, 51>12`"))
        });
        Self {
            outdoor: properties.flag("outdoor"),
            ring,
            animation: properties.word("animation"),
            cuts,
        }
    }
}

fn byte(text: &str) -> Option<u8> {
    u8::try_from(PropertyReader::spelt_integer(text)?).ok()
}

pub(crate) fn read(
    files: &dyn Files,
    path: &Path,
    report: &mut Report,
) -> Result<Option<Sheet>, Diagnostic> {
    let mut sheet = Sheet {
        tileset: names::tileset(&names::stem(path)),
        picture: path.to_owned(),
        ..Sheet::default()
    };
    if names::extension(path) == "png" {
        sheet.cut(files, 0, 0, report)?;
        return Ok(Some(sheet));
    }
    let document = tiled::Tileset::read(files, path)?;
    if document.tile_size == [f64::from(BLOCK_PX); 2] {
        // A picture of blocks to paint maps with, under a name of the user's choice.
        return Ok(None);
    }
    let is_meant = names::stem(path).to_lowercase().starts_with("tiles_")
        || document.properties.get("gen1Tileset").is_some();
    if !is_meant && (document.image.is_none() || document.tile_size != [f64::from(TILE_PX); 2]) {
        // Icons, for objects to wear in the editor.
        return Ok(None);
    }
    sheet.picture = document
        .image
        .clone()
        .filter(|_| document.tile_size == [f64::from(TILE_PX); 2])
        .ok_or_else(|| {
            Diagnostic::error("a tileset is one picture of 8×8 tiles")
                .hint("make it with File > New > New Tileset, of the type Based on Tileset Image")
        })?;
    let mut properties = document
        .properties
        .reader("the tileset".to_owned(), None, report);
    sheet.tileset = properties
        .word("gen1Tileset")
        .map_or(sheet.tileset, |id| names::constant(&id));
    sheet.traits = Traits::read(&mut properties);
    properties.finish();
    for tile in &document.tiles {
        sheet.read_tile(tile, report);
    }
    for (mark, name) in [(Mark::Grass, "grass"), (Mark::Flower, "flower")] {
        if let Some(tiles) = sheet.marks.get(&mark).filter(|tiles| tiles.len() > 1) {
            report.add(
                Diagnostic::error(format!("the tiles {tiles:?} are all marked `{name}`"))
                    .hint(format!("a tileset has one {name} tile; pin the others as `{name}` to shape them alike")),
            );
        }
    }
    sheet.cut(files, document.margin, document.spacing, report)?;
    if ![0, sheet.columns].contains(&document.columns) {
        let message = format!(
            "the picture is {} tiles wide and its tileset was saved with {}, which gives its tiles other numbers",
            sheet.columns, document.columns
        );
        let hint = "keep its width and add tiles at the bottom, or open the tileset and its blocks in Tiled and let it adjust them";
        report.add(
            Diagnostic::warning(message)
                .in_file(&sheet.picture)
                .hint(hint),
        );
    }
    Ok(Some(sheet))
}

impl Sheet {
    fn read_tile(&mut self, entry: &tiled::TileEntry, report: &mut Report) {
        let mut properties = entry
            .properties
            .reader(format!("tile {}", entry.id), None, report);
        if let Some(shape) = properties.word("shape") {
            match Class::from_name(&shape.to_lowercase()).zip(u8::try_from(entry.id).ok()) {
                Some((class, tile)) => drop(self.shapes.insert(tile, class)),
                None => {
                    let hint = suggest(&shape, Class::ALL.iter().map(|class| class.name()));
                    properties.add_about(
                        "shape",
                        Diagnostic::warning(format!(
                            "the shape `{shape}` is unknown, and does nothing"
                        ))
                        .hint(hint),
                    );
                }
            }
        }
        let frames: Result<Vec<u8>, _> = entry
            .frames
            .iter()
            .map(|&frame| u8::try_from(frame))
            .collect();
        let (Ok(tile), Ok(frames)) = (u8::try_from(entry.id), frames) else {
            return properties.add(Diagnostic::error(format!(
                "a tileset has at most {MAX_TILES} tiles"
            )));
        };
        if !frames.is_empty() {
            self.frames.insert(tile, frames);
        }
        properties.allow(&["inherited", "beyondSheet", "warpPad"]);
        for (mark, name) in Mark::ALL {
            if let Some(on) = properties.flag(name) {
                self.marks
                    .entry(mark)
                    .or_default()
                    .extend(on.then_some(tile));
            }
        }
        let from = properties.word("ledgeFrom").and_then(|text| {
            let tiles: Option<Vec<u8>> = text.split(',').map(byte).collect();
            tiles.or_else(|| properties.expected("ledgeFrom", "tile numbers, such as `44, 57`"))
        });
        if let Some(typed) = properties.word("ledge").map(|typed| typed.to_lowercase()) {
            let ledges = self.ledges.get_or_insert_default();
            match Ledge::DIRECTIONS
                .into_iter()
                .find(|&direction| direction == typed)
            {
                Some(direction) => ledges.push(Ledge {
                    tile,
                    direction,
                    from,
                }),
                None if typed == "none" => {}
                None => properties.add(
                    Diagnostic::error(format!("unknown ledge direction `{typed}`"))
                        .hint(suggest(&typed, Ledge::DIRECTIONS)),
                ),
            }
        }
        properties.finish();
    }
}

impl Sheet {
    /// Reads its picture, and cuts it into whole rows of tiles.
    fn cut(
        &mut self,
        files: &dyn Files,
        margin: usize,
        spacing: usize,
        report: &mut Report,
    ) -> Result<(), Diagnostic> {
        let path = &self.picture;
        let picture = Picture::read(files, path)?.without_padding();
        let colors = picture.is_full_color().then(|| picture.indexed(report));
        // Then the shades only give it its shapes.
        let mut unheard = Report::new(path);
        let bitmap = picture.shades(
            path,
            if colors.is_some() {
                &mut unheard
            } else {
                report
            },
        );
        let [width, height] = [bitmap.width, bitmap.height].map(usize::from);
        let step = TILE_SIDE + spacing;
        let [columns, rows] =
            [width, height].map(|side| (side + spacing).saturating_sub(margin) / step);
        let is_ragged =
            margin + spacing == 0 && (width % TILE_SIDE != 0 || height % TILE_SIDE != 0);
        if is_ragged || !(1..=MAX_TILES).contains(&(columns * rows)) {
            return Err(Diagnostic::error(format!("the picture is {width}×{height} pixels, which is not 1 to {MAX_TILES} whole tiles of 8×8"))
            .in_file(path)
            .hint("a sheet is usually 128 pixels wide and up to 128 high"));
        }
        let tiles = |bitmap: &Bitmap| {
            let corners = (0..rows * columns)
                .map(|id| [id % columns, id / columns].map(|at| margin + at * step));
            let mut tiles: Vec<Tile> = corners
                .map(|[x, y]| picture::tile_at(bitmap, x, y))
                .collect();
            tiles.resize(
                tiles.len().next_multiple_of(Tileset::SHEET_COLUMNS),
                Tile::default(),
            );
            tiles
        };
        (self.tiles, self.columns) = (tiles(&bitmap), columns);
        self.colors = colors.map(|(bitmap, palette)| (tiles(&bitmap), palette));
        Ok(())
    }
}
