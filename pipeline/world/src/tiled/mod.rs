//! Tiled's maps and tilesets, in JSON or XML, whichever version saved them.
//!
//! XML is read into the shape of the JSON that Tiled would have saved, so there is one reader.

mod art;
mod document;
mod layer;
mod outline;
mod properties;
mod scene;
mod world;
mod xml;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use vxcook_model::Diagnostic;

pub(crate) use self::art::{ArtTileset, PictureRef};
use self::document::{list, member, number, text};
use self::layer::Cell;
pub(crate) use self::layer::Grid;
pub(crate) use self::outline::{Form, Outline};
pub(crate) use self::properties::{Properties, PropertyReader};
pub(crate) use self::scene::{Content, Item, Layer, Library, Scene, TileRef};
pub(crate) use self::world::read_world;
use crate::data::Value;
use crate::{Files, markers, names, paths};

/// The most objects on one map.
const MAX_OBJECTS: usize = 10_000;
/// The most tilesets, and the most tile layers, in one map.
const MAX_PARTS: usize = 64;
/// The point that a tile object hangs from, unless its tileset chooses another.
const BOTTOM_LEFT: [f64; 2] = [0.0, 1.0];
const TOP_LEFT: [f64; 2] = [0.0, 0.0];

/// A map, with its groups flattened.
pub(crate) struct TileMap {
    pub tile_size: [f64; 2],
    pub properties: Properties,
    /// By first gid, ascending.
    pub tilesets: Vec<UsedTileset>,
    pub tile_layers: Vec<(String, Grid)>,
    pub objects: Vec<Object>,
}

/// A tileset that a map paints with.
pub(crate) struct UsedTileset {
    pub first_gid: u32,
    /// The id of the world's tileset that it shows.
    pub id: String,
    /// The point that its tile objects hang from, in shares of their width and height.
    anchor: [f64; 2],
    /// Its file, if it is vxcook's tileset of markers.
    markers: Option<PathBuf>,
}

/// An object, with its template applied.
pub(crate) struct Object {
    pub id: u32,
    pub name: String,
    pub class: String,
    pub layer: String,
    /// The top-left corner in pixels.
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
    pub rotation: f64,
    /// Whether it is a polygon or a polyline, which has a position but no size.
    pub is_outline: bool,
    pub properties: Properties,
}

/// A tileset that is cut from one picture.
pub(crate) struct Tileset {
    pub image: Option<PathBuf>,
    pub tile_size: [f64; 2],
    /// Tiles in a row when it was saved, or 0 if it does not say.
    pub columns: usize,
    pub margin: usize,
    pub spacing: usize,
    pub properties: Properties,
    pub tiles: Vec<TileEntry>,
}

/// What a tileset says about one tile.
pub(crate) struct TileEntry {
    pub id: usize,
    pub properties: Properties,
    /// The tiles that its animation shows.
    pub frames: Vec<usize>,
}

impl TileMap {
    pub fn read(files: &dyn Files, path: &Path) -> Result<Self, Diagnostic> {
        let root = document::read(files, path, "map")?;
        document::check_orthogonal(&root)?;
        let mut reader = LayerReader {
            files,
            path,
            templates: BTreeMap::new(),
            markers: None,
            cell_budget: layer::MAX_CELLS,
            map: Self {
                tile_size: tile_size(&root),
                properties: Properties::of(&root),
                tilesets: used_tilesets(files, path, &root)?,
                tile_layers: Vec::new(),
                objects: Vec::new(),
            },
        };
        reader.layers(&root, [0.0; 2], "")?;
        Ok(reader.map)
    }

    /// The tileset that a gid of a tile layer belongs to, and the tile's id in it. The markers
    /// follow the blocks closely, so there a gid of theirs is a block that was added since.
    pub fn tile(&self, gid: u32) -> Option<(&UsedTileset, u32)> {
        let owner = self.owner(gid, |tileset| tileset.markers.is_none())?;
        Some((owner, gid - owner.first_gid))
    }

    fn owner(&self, gid: u32, counts: impl Fn(&UsedTileset) -> bool) -> Option<&UsedTileset> {
        (self.tilesets.iter()).rfind(|tileset| tileset.first_gid <= gid && counts(tileset))
    }
}

fn tile_size(root: &Value) -> [f64; 2] {
    [number(root, "tilewidth"), number(root, "tileheight")]
}

fn used_tilesets(
    files: &dyn Files,
    path: &Path,
    root: &Value,
) -> Result<Vec<UsedTileset>, Diagnostic> {
    let entries = list(root, "tilesets");
    if entries.len() > MAX_PARTS {
        return Err(Diagnostic::error(format!(
            "a map may use at most {MAX_PARTS} tilesets"
        )));
    }
    let tilesets = entries.iter().map(|entry| used_tileset(files, path, entry));
    let mut tilesets = tilesets.collect::<Result<Vec<_>, _>>()?;
    tilesets.sort_by_key(|tileset| tileset.first_gid);
    Ok(tilesets)
}

fn used_tileset(files: &dyn Files, path: &Path, entry: &Value) -> Result<UsedTileset, Diagnostic> {
    let source = text(entry, "source");
    let stem = names::stem(&paths::join(Path::new(""), source));
    let is_markers = stem.eq_ignore_ascii_case(markers::STEM);
    let (id, anchor) = if source.is_empty() {
        (shown_tileset(entry, text(entry, "name")), anchor(entry))
    } else if is_markers {
        (stem, TOP_LEFT)
    } else if names::is_preview(&stem) || stem.to_lowercase().starts_with("tiles_") {
        // The name says it all, so a map does not depend on generated files.
        (names::tileset(&stem), BOTTOM_LEFT)
    } else {
        let tileset = document::read(files, &paths::beside(files, path, source), "tileset")?;
        (shown_tileset(&tileset, &stem), anchor(&tileset))
    };
    Ok(UsedTileset {
        first_gid: number(entry, "firstgid") as u32,
        id,
        anchor,
        markers: is_markers.then(|| paths::join(path.parent().unwrap_or(Path::new("")), source)),
    })
}

fn shown_tileset(tileset: &Value, name: &str) -> String {
    match Properties::of(tileset)
        .get("gen1Tileset")
        .and_then(Value::as_str)
    {
        Some(id) if !id.is_empty() => names::constant(id),
        _ => names::tileset(name),
    }
}

fn anchor(tileset: &Value) -> [f64; 2] {
    match text(tileset, "objectalignment") {
        "topleft" => TOP_LEFT,
        "top" => [0.5, 0.0],
        "topright" => [1.0, 0.0],
        "left" => [0.0, 0.5],
        "center" => [0.5, 0.5],
        "right" => [1.0, 0.5],
        "bottom" => [0.5, 1.0],
        "bottomright" => [1.0, 1.0],
        _ => BOTTOM_LEFT,
    }
}

struct LayerReader<'a> {
    files: &'a dyn Files,
    path: &'a Path,
    /// Each template's object, and the point that it hangs from if it shows a tile.
    templates: BTreeMap<String, (Value, [f64; 2])>,
    /// The tiles of the markers, once an object has needed them.
    markers: Option<Vec<TileEntry>>,
    cell_budget: usize,
    map: TileMap,
}

impl LayerReader<'_> {
    /// The parser's nesting limit bounds the recursion.
    fn layers(
        &mut self,
        parent: &Value,
        origin: [f64; 2],
        parent_name: &str,
    ) -> Result<(), Diagnostic> {
        for layer in list(parent, "layers") {
            let origin = [
                origin[0] + number(layer, "offsetx"),
                origin[1] + number(layer, "offsety"),
            ];
            let name = Some(text(layer, "name"))
                .filter(|name| !name.is_empty())
                .unwrap_or(parent_name);
            match text(layer, "type") {
                // The user's own notes and sketches.
                _ if name.starts_with('_') => {}
                "group" => self.layers(layer, origin, name)?,
                "tilelayer" if self.map.tile_layers.len() == MAX_PARTS => {
                    return Err(Diagnostic::error(format!(
                        "a map may have at most {MAX_PARTS} tile layers"
                    )));
                }
                "tilelayer" => {
                    let mut grid =
                        Grid::read(layer, &mut self.cell_budget).map_err(|mut error| {
                            error.message = format!("layer `{name}`: {}", error.message);
                            error
                        })?;
                    grid.offset = origin;
                    self.map.tile_layers.push((name.to_owned(), grid));
                }
                "objectgroup" => {
                    for object in list(layer, "objects") {
                        self.object(object, origin, name)?;
                    }
                }
                "imagelayer" => {}
                other => {
                    let message = format!("the layer `{name}` has the unknown type `{other}`");
                    return Err(Diagnostic::error(message).hint("save it again from Tiled"));
                }
            }
        }
        Ok(())
    }

    fn object(&mut self, own: &Value, origin: [f64; 2], layer: &str) -> Result<(), Diagnostic> {
        if self.map.objects.len() == MAX_OBJECTS {
            return Err(Diagnostic::error(format!(
                "a map may have at most {MAX_OBJECTS} objects"
            )));
        }
        let tile = Cell(number(own, "gid") as u32).gid();
        let shown = tile.and_then(|gid| Some((self.map.owner(gid, |_| true)?, gid)));
        let own_anchor = shown.map(|(tileset, _)| tileset.anchor);
        let marker = shown.and_then(|(it, gid)| Some((it.markers.clone()?, gid - it.first_gid)));
        let (template, template_anchor) = self.template(text(own, "template"))?;
        let source = |key| {
            if own.get(key).is_some() {
                own
            } else {
                template
            }
        };
        let measure = |key| number(source(key), key);
        let word = |key| text(source(key), key);
        let mut properties = Properties::of(template);
        properties.extend(Properties::of(own));
        let anchor = match measure("gid") > 0.0 {
            true => own_anchor.unwrap_or(template_anchor),
            false => [0.0; 2],
        };
        let mut object = Object {
            id: number(own, "id") as u32,
            name: word("name").to_owned(),
            class: [word("class"), word("type")]
                .into_iter()
                .find(|class| !class.is_empty())
                .unwrap_or("")
                .to_owned(),
            layer: layer.to_owned(),
            x: origin[0] + number(own, "x") - anchor[0] * measure("width"),
            y: origin[1] + number(own, "y") - anchor[1] * measure("height"),
            width: measure("width"),
            height: measure("height"),
            rotation: measure("rotation"),
            is_outline: ["polygon", "polyline"]
                .into_iter()
                .any(|key| source(key).get(key).is_some()),
            properties,
        };
        if let Some((file, tile)) = marker {
            self.inherit(&mut object, &file, tile)?;
        }
        self.map.objects.push(object);
        Ok(())
    }

    /// Gives an object what Tiled shows it as having from its marker, and does not save.
    fn inherit(&mut self, object: &mut Object, file: &Path, tile: u32) -> Result<(), Diagnostic> {
        if object.class.is_empty() {
            markers::class(tile).clone_into(&mut object.class);
        }
        let lacks = |name| object.properties.get(name).is_none();
        let is_incomplete = match markers::class(tile) {
            class if !object.class.eq_ignore_ascii_case(class) => false,
            _ if tile >= markers::FIRST_CHARACTER => lacks("sprite"),
            _ => markers::generator(tile).is_some() && lacks("generator") && lacks("code"),
        };
        if !is_incomplete {
            return Ok(());
        }
        if self.markers.is_none() {
            self.markers = Some(Tileset::read(self.files, file)?.tiles);
        }
        if let Some(entry) = (self.markers.iter().flatten()).find(|it| it.id == tile as usize) {
            let own = std::mem::replace(&mut object.properties, entry.properties.clone());
            object.properties.extend(own);
        }
        Ok(())
    }

    fn template(&mut self, source: &str) -> Result<(&Value, [f64; 2]), Diagnostic> {
        if source.is_empty() {
            return Ok((Value::NULL, BOTTOM_LEFT));
        }
        if !self.templates.contains_key(source) {
            let path = paths::beside(self.files, self.path, source);
            let root = document::read(self.files, &path, "template")?;
            let tileset = root.get("tileset").or(list(&root, "tilesets").first());
            let anchor = match tileset {
                Some(entry) => used_tileset(self.files, &path, entry)?.anchor,
                None => BOTTOM_LEFT,
            };
            self.templates
                .insert(source.to_owned(), (member(&root, "object").clone(), anchor));
        }
        let (object, anchor) = &self.templates[source];
        Ok((object, *anchor))
    }
}

impl Tileset {
    pub fn read(files: &dyn Files, path: &Path) -> Result<Self, Diagnostic> {
        let root = document::read(files, path, "tileset")?;
        let image = Some(text(&root, "image")).filter(|image| !image.is_empty());
        let tiles = list(&root, "tiles").iter().map(|tile| TileEntry {
            id: number(tile, "id") as usize,
            properties: Properties::of(tile),
            frames: list(tile, "animation")
                .iter()
                .map(|frame| number(frame, "tileid") as usize)
                .collect(),
        });
        Ok(Self {
            image: image.map(|image| paths::beside(files, path, image)),
            tile_size: tile_size(&root),
            columns: usize::from(number(&root, "columns") as u16),
            margin: usize::from(number(&root, "margin") as u16),
            spacing: usize::from(number(&root, "spacing") as u16),
            properties: Properties::of(&root),
            tiles: tiles.collect(),
        })
    }
}
