//! A tileset with all that Tiled knows of it: where each tile's art is, and what marks it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use vxcook_model::Diagnostic;
use vxcook_model::painting::Rgba;

use super::anchor;
use super::document::{self, list, member, number, text};
use super::outline::Outline;
use super::properties::Properties;
use crate::data::Value;
use crate::{Files, hex, paths};

/// The most frames of an animation, and the most collision shapes of a tile, that are kept.
const MAX_PARTS: usize = 256;

#[derive(Debug, Default, PartialEq)]
pub(crate) struct ArtTileset {
    pub name: String,
    pub tile_size: [usize; 2],
    pub margin: usize,
    pub spacing: usize,
    /// How far its tiles are drawn from their cells.
    pub offset: [i32; 2],
    /// The point that its tile objects hang from, in shares of their width and height.
    pub anchor: [f64; 2],
    /// Whether its tiles are scaled to the map's grid.
    pub fits_grid: bool,
    /// The one picture, unless it is a collection.
    pub picture: Option<PictureRef>,
    pub tiles: BTreeMap<u32, TileInfo>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PictureRef {
    pub path: PathBuf,
    /// The colour that stands for transparent.
    pub key: Option<Rgba>,
}

#[derive(Debug, Default, PartialEq)]
pub(crate) struct TileInfo {
    pub class: String,
    pub properties: Properties,
    /// The terrain of each corner or edge that has one.
    pub terrains: Vec<String>,
    /// Whether the terrain brush picks it only now and then.
    pub is_rare: bool,
    /// In a collection: its picture, and the left, top, width and height of its part of that.
    pub picture: Option<(PictureRef, [usize; 4])>,
    /// Each frame's tile and milliseconds.
    pub frames: Vec<(u32, u32)>,
    /// What the collision editor drew on it.
    pub outlines: Vec<Outline>,
}

impl ArtTileset {
    pub fn read(files: &dyn Files, path: &Path) -> Result<Self, Diagnostic> {
        Ok(Self::of(
            &document::read(files, path, "tileset")?,
            files,
            path,
        ))
    }

    /// `path` is that of the file which holds it.
    pub(super) fn of(root: &Value, files: &dyn Files, path: &Path) -> Self {
        let count = |key| usize::from(number(root, key) as u16);
        let mut tileset = Self {
            name: text(root, "name").to_owned(),
            tile_size: ["tilewidth", "tileheight"].map(count),
            margin: count("margin"),
            spacing: count("spacing"),
            offset: ["x", "y"].map(|key| (number(member(root, "tileoffset"), key) as i16).into()),
            anchor: anchor(root),
            fits_grid: text(root, "tilerendersize") == "grid",
            picture: PictureRef::of(root, files, path),
            tiles: BTreeMap::new(),
        };
        // Before 1.2, JSON had tables by id in place of a list.
        let by_id = |key| {
            let entries = member(root, key).as_table().unwrap_or_default().iter();
            entries.filter_map(|entry| Some((entry.key.parse::<u32>().ok()?, &entry.value)))
        };
        let listed = list(root, "tiles")
            .iter()
            .map(|tile| (number(tile, "id") as u32, tile));
        for (id, tile) in listed.chain(by_id("tiles")) {
            tileset
                .tiles
                .insert(id, TileInfo::of(tile, root, files, path));
        }
        for (id, members) in by_id("tileproperties") {
            tileset.tiles.entry(id).or_default().properties = Properties::of_members(members);
        }
        for set in list(root, "wangsets") {
            for tile in list(set, "wangtiles") {
                let colors = numbers(member(tile, "wangid"));
                let named =
                    colors.filter_map(|color| list(set, "colors").get(color.checked_sub(1)?));
                let info = tileset
                    .tiles
                    .entry(number(tile, "tileid") as u32)
                    .or_default();
                info.terrains
                    .extend(named.map(|color| text(color, "name").to_owned()).take(8));
            }
        }
        tileset
    }
}

impl TileInfo {
    fn of(tile: &Value, tileset: &Value, files: &dyn Files, path: &Path) -> Self {
        let terrains =
            numbers(member(tile, "terrain")).filter_map(|at| list(tileset, "terrains").get(at));
        let frames = list(tile, "animation").iter().take(MAX_PARTS);
        let group = tile.get("objectgroup").or(list(tile, "layers").first());
        let outlines = list(group.unwrap_or(Value::NULL), "objects")
            .iter()
            .take(MAX_PARTS);
        let part = ["x", "y", "width", "height"].map(|key| usize::from(number(tile, key) as u16));
        Self {
            class: class_of(tile).to_owned(),
            properties: Properties::of(tile),
            terrains: terrains
                .map(|it| text(it, "name").to_owned())
                .take(4)
                .collect(),
            is_rare: tile.get("probability").is_some() && number(tile, "probability") <= 0.1,
            picture: PictureRef::of(tile, files, path).map(|picture| (picture, part)),
            frames: frames
                .map(|it| {
                    (
                        number(it, "tileid") as u32,
                        (number(it, "duration") as u16).into(),
                    )
                })
                .collect(),
            outlines: outlines
                .map(|object| Outline::of(object, [0.0; 2]))
                .collect(),
        }
    }
}

impl PictureRef {
    pub(super) fn of(owner: &Value, files: &dyn Files, path: &Path) -> Option<Self> {
        let typed = Some(text(owner, "image")).filter(|typed| !typed.is_empty())?;
        Some(Self {
            path: paths::beside(files, path, typed),
            key: color(text(owner, "transparentcolor")),
        })
    }
}

/// Tiled 1.9 wrote `class`, and the versions around it `type`.
pub(super) fn class_of(owner: &Value) -> &str {
    Some(text(owner, "class"))
        .filter(|class| !class.is_empty())
        .unwrap_or(text(owner, "type"))
}

/// `#rrggbb` or `#aarrggbb`.
pub(super) fn color(typed: &str) -> Option<Rgba> {
    let digits = typed.trim_start_matches('#');
    let (alpha, rest) = digits.split_at_checked(digits.len().checked_sub(6)?)?;
    let [red, green, blue] = hex::parse(rest)?;
    Some([
        red,
        green,
        blue,
        u8::from_str_radix(alpha, 16).unwrap_or(u8::MAX),
    ])
}

/// The numbers of a JSON list, or of XML's text with commas.
fn numbers(value: &Value) -> impl Iterator<Item = usize> {
    let listed = value.as_list().unwrap_or_default().iter();
    let listed = listed.filter_map(|item| usize::try_from(item.as_i64()?).ok());
    listed.chain(
        value
            .as_str()
            .unwrap_or("")
            .split(',')
            .filter_map(|item| item.trim().parse().ok()),
    )
}
