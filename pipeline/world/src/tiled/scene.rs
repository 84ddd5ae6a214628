//! A map with everything that decides how Tiled draws it.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use vxcook_model::Diagnostic;
use vxcook_model::painting::Rgba;

use super::art::{ArtTileset, PictureRef, class_of, color};
use super::document::{self, list, member, number, text};
use super::layer::{Cell, Grid, MAX_CELLS};
use super::outline::Outline;
use super::properties::{Properties, PropertyReader};
use crate::data::{Kind, Value};
use crate::image::Image;
use crate::{Files, paths};

/// The narrowest and the widest grid, in pixels.
const GRID: std::ops::RangeInclusive<usize> = 4..=128;
/// The most tiles along a side, whose positions fit the pak's 16 bits.
const MAX_SIDE: i32 = 2000;
const MAX_LAYERS: usize = 1024;
const MAX_TILESETS: usize = 1024;
const MAX_OBJECTS: usize = 50_000;
/// The most cells in all tile layers together.
const MAX_LAYER_CELLS: usize = 1 << 24;
/// The farthest that a layer is moved, in pixels.
const MAX_OFFSET: f64 = 1024.0;
/// An infinite map grows by this many tiles.
const CHUNK: i32 = 16;

/// Where maps get the files that many of them share, so that each is read once.
pub(crate) trait Library {
    fn tileset(&self, path: &Path) -> Result<Arc<ArtTileset>, Diagnostic>;
    fn image(&self, path: &Path) -> Result<Arc<Image>, Diagnostic>;
}

/// Positions count from the map's north-west corner, which on an infinite map is not Tiled's 0,0.
pub(crate) struct Scene {
    /// A tile's width and height in pixels.
    pub grid: [usize; 2],
    /// Columns and rows.
    pub size: [i32; 2],
    /// The tile that Tiled has at the north-west corner.
    pub first_tile: [i32; 2],
    /// Whether tiles are drawn from the east, and from the south.
    pub reversed: [bool; 2],
    pub properties: Properties,
    /// A tileset that cannot be read is an error only once one of its tiles is drawn.
    pub tilesets: Vec<Result<Arc<ArtTileset>, Diagnostic>>,
    /// From the bottom up, with their groups' settings applied.
    pub layers: Vec<Layer>,
}

pub(crate) struct Layer {
    /// Its name and class, then those of the groups around it.
    pub names: Vec<String>,
    pub properties: Properties,
    pub look: Look,
    pub content: Content,
}

#[derive(Clone, Copy)]
pub(crate) struct Look {
    pub visible: bool,
    pub opacity: f64,
    /// What red, green, blue and opacity are multiplied by.
    pub tint: [f64; 4],
    pub offset: [f64; 2],
}

pub(crate) enum Content {
    /// Each tile with its cell.
    Tiles(Vec<([i32; 2], TileRef)>),
    Objects(Vec<Item>),
    /// A picture, and whether it repeats across and down.
    Picture(PictureRef, [bool; 2]),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct TileRef {
    /// A position in [`Scene::tilesets`].
    pub tileset: u16,
    pub id: u32,
    /// Horizontally, vertically and along the diagonal.
    pub flips: [bool; 3],
}

/// An object, with what its template and its tile give it.
pub(crate) struct Item {
    pub id: u32,
    pub name: String,
    pub class: String,
    pub visible: bool,
    pub outline: Outline,
    pub tile: Option<TileRef>,
    pub properties: Properties,
}

impl Layer {
    pub fn name(&self) -> &str {
        self.names.first().map_or("", String::as_str)
    }

    pub fn tiles(&self) -> &[([i32; 2], TileRef)] {
        match &self.content {
            Content::Tiles(tiles) => tiles,
            _ => &[],
        }
    }

    pub fn items(&self) -> &[Item] {
        match &self.content {
            Content::Objects(items) => items,
            _ => &[],
        }
    }
}

impl Scene {
    pub fn read(files: &dyn Files, library: &dyn Library, path: &Path) -> Result<Self, Diagnostic> {
        let root = document::read(files, path, "map")?;
        document::check_orthogonal(&root)?;
        let grid = ["tilewidth", "tileheight"].map(|key| number(&root, key) as usize);
        if !grid.iter().all(|side| GRID.contains(side)) {
            let (least, most) = (GRID.start(), GRID.end());
            return Err(Diagnostic::error(format!(
                "the map's tiles are {}×{} pixels",
                grid[0], grid[1]
            ))
            .hint(format!("a tile's side may have {least} to {most}")));
        }
        let order = text(&root, "renderorder");
        let mut reader = Reader {
            files,
            library,
            path,
            first_gids: Vec::new(),
            templates: BTreeMap::new(),
            cells: 0,
            objects: 0,
            scene: Self {
                grid,
                size: ["width", "height"].map(|key| number(&root, key) as i32),
                first_tile: [0; 2],
                reversed: [order.starts_with("left"), order.ends_with("up")],
                properties: Properties::of(&root),
                tilesets: Vec::new(),
                layers: Vec::new(),
            },
        };
        let is_infinite = flag(&root, "infinite") == Some(true);
        if !is_infinite {
            reader.scene.check_size()?;
        }
        for entry in list(&root, "tilesets") {
            let tileset = reader.add_tileset(entry, path)?;
            reader
                .first_gids
                .push((number(entry, "firstgid") as u32, tileset));
        }
        reader.first_gids.sort_unstable();
        let look = Look {
            visible: true,
            opacity: 1.0,
            tint: [1.0; 4],
            offset: [0.0; 2],
        };
        reader.layers(&root, look, &[], &Properties::default())?;
        if is_infinite {
            reader.scene.fit_to_tiles();
            reader.scene.check_size()?;
        }
        Ok(reader.scene)
    }

    /// What a tile's tileset says of it.
    pub fn info(&self, tile: TileRef) -> Option<&super::art::TileInfo> {
        self.tilesets[usize::from(tile.tileset)]
            .as_ref()
            .ok()?
            .tiles
            .get(&tile.id)
    }

    /// Whether it is a map of automapping rules, which nobody walks on.
    pub fn is_automapping_rules(&self) -> bool {
        let has = |start| {
            self.layers
                .iter()
                .any(|it| it.name().to_lowercase().starts_with(start))
        };
        has("input") && has("output")
    }

    fn check_size(&self) -> Result<(), Diagnostic> {
        let [width, height] = self.size;
        if self.size.iter().all(|side| (1..=MAX_SIDE).contains(side))
            && (width * height) as usize <= MAX_CELLS
        {
            return Ok(());
        }
        Err(Diagnostic::error(format!("the map is {width}×{height} tiles"))
            .hint(format!("a side may have 1 to {MAX_SIDE}, and the whole map {MAX_CELLS}; split it into the maps of a world")))
    }

    /// Gives an infinite map the extent that Tiled draws, and moves everything to its corner.
    fn fit_to_tiles(&mut self) {
        for axis in 0..2 {
            let chunks = self
                .layers
                .iter()
                .flat_map(Layer::tiles)
                .map(|(cell, _)| cell[axis].div_euclid(CHUNK));
            let (first, last) = (chunks.clone().min().unwrap_or(0), chunks.max().unwrap_or(0));
            (self.first_tile[axis], self.size[axis]) = (first * CHUNK, (last - first + 1) * CHUNK);
            let pixels = f64::from(first * CHUNK) * self.grid[axis] as f64;
            for layer in &mut self.layers {
                match &mut layer.content {
                    Content::Tiles(tiles) => tiles
                        .iter_mut()
                        .for_each(|(cell, _)| cell[axis] -= first * CHUNK),
                    Content::Objects(items) => items
                        .iter_mut()
                        .for_each(|it| it.outline.pivot[axis] -= pixels),
                    Content::Picture(..) => {}
                }
            }
        }
    }
}

struct Reader<'a> {
    files: &'a dyn Files,
    library: &'a dyn Library,
    path: &'a Path,
    /// Each with its tileset, ascending.
    first_gids: Vec<(u32, u16)>,
    /// Each template's object and tile.
    templates: BTreeMap<String, (Value, Option<TileRef>)>,
    cells: usize,
    objects: usize,
    scene: Scene,
}

impl Reader<'_> {
    fn add_tileset(&mut self, entry: &Value, path: &Path) -> Result<u16, Diagnostic> {
        check_count(self.scene.tilesets.len() + 1, MAX_TILESETS, "tilesets")?;
        self.scene.tilesets.push(match text(entry, "source") {
            "" => Ok(Arc::new(ArtTileset::of(entry, self.files, path))),
            source => self
                .library
                .tileset(&paths::beside(self.files, path, source)),
        });
        Ok(self.scene.tilesets.len() as u16 - 1)
    }

    /// The parser's nesting limit bounds the recursion.
    fn layers(
        &mut self,
        parent: &Value,
        outer: Look,
        groups: &[String],
        inherited: &Properties,
    ) -> Result<(), Diagnostic> {
        for layer in list(parent, "layers") {
            check_count(self.scene.layers.len() + 1, MAX_LAYERS, "layers")?;
            let tint = color(text(layer, "tintcolor")).unwrap_or([u8::MAX; 4]);
            let opacity = layer
                .get("opacity")
                .map_or(1.0, |_| number(layer, "opacity"));
            let moved = |axis: usize, key| {
                (outer.offset[axis] + number(layer, key)).clamp(-MAX_OFFSET, MAX_OFFSET)
            };
            let look = Look {
                visible: outer.visible && flag(layer, "visible") != Some(false),
                opacity: outer.opacity * opacity.clamp(0.0, 1.0),
                tint: std::array::from_fn(|at| outer.tint[at] * f64::from(tint[at]) / 255.0),
                offset: [moved(0, "offsetx"), moved(1, "offsety")],
            };
            let name = text(layer, "name");
            let class = Some(text(layer, "class")).filter(|class| !class.is_empty());
            let own = std::iter::once(name).chain(class).map(str::to_owned);
            let names: Vec<String> = own.chain(groups.iter().cloned()).collect();
            let mut properties = inherited.clone();
            properties.extend(Properties::of(layer));
            let content = match text(layer, "type") {
                "group" => self.layers(layer, look, &names, &properties).map(|()| None),
                "tilelayer" => self.tiles(layer).map(Some),
                "objectgroup" => self.items(layer, look.offset).map(Some),
                "imagelayer" => {
                    let repeats = ["repeatx", "repeaty"].map(|key| flag(layer, key) == Some(true));
                    Ok(PictureRef::of(layer, self.files, self.path)
                        .map(|it| Content::Picture(it, repeats)))
                }
                other => Err(
                    Diagnostic::error(format!("its type `{other:.40}` is unknown"))
                        .hint("save it again from Tiled"),
                ),
            };
            let content = content.map_err(|mut error| {
                error.message = format!("layer `{name:.60}`: {}", error.message);
                error
            })?;
            self.scene.layers.extend(content.map(|content| Layer {
                names,
                properties,
                look,
                content,
            }));
        }
        Ok(())
    }

    fn tile(&self, cell: Cell) -> Option<TileRef> {
        let gid = cell.gid()?;
        let begun = self.first_gids.partition_point(|&(first, _)| first <= gid);
        let &(first, tileset) = self.first_gids[..begun].last()?;
        Some(TileRef {
            tileset,
            id: gid - first,
            flips: cell.flips(),
        })
    }

    fn tiles(&mut self, layer: &Value) -> Result<Content, Diagnostic> {
        // An infinite layer's cells are counted twice: as chunks, and as one grid.
        let grid = Grid::read(layer, &mut (2 * MAX_CELLS))?;
        self.cells += grid.cells.len();
        check_count(self.cells, MAX_LAYER_CELLS, "cells in all its layers")?;
        let tiles = grid.positioned().filter_map(|([x, y], cell)| {
            Some(([x + grid.origin[0], y + grid.origin[1]], self.tile(cell)?))
        });
        Ok(Content::Tiles(tiles.collect()))
    }

    fn items(&mut self, layer: &Value, offset: [f64; 2]) -> Result<Content, Diagnostic> {
        let objects = list(layer, "objects");
        self.objects += objects.len();
        check_count(self.objects, MAX_OBJECTS, "objects")?;
        let items = objects.iter().map(|object| self.item(object, offset));
        Ok(Content::Objects(items.collect::<Result<_, _>>()?))
    }

    fn item(&mut self, own: &Value, offset: [f64; 2]) -> Result<Item, Diagnostic> {
        let (template, template_tile) = self.template(text(own, "template"))?;
        let tile = self.tile(Cell(number(own, "gid") as u32)).or(template_tile);
        let info = tile.and_then(|tile| self.scene.info(tile));
        let mut properties = info.map(|info| info.properties.clone()).unwrap_or_default();
        properties.extend(Properties::of(&template));
        properties.extend(Properties::of(own));
        // Of two entries with one key the first counts, so the object's own outrank the template's.
        let entries = [own, &template]
            .into_iter()
            .flat_map(|it| it.as_table().unwrap_or_default());
        let merged = Value {
            kind: Kind::Table(entries.cloned().collect()),
            at: own.at,
        };
        let mut outline = Outline::of(&merged, offset);
        if let Some(Ok(tileset)) = tile.map(|tile| &self.scene.tilesets[usize::from(tile.tileset)])
        {
            for axis in 0..2 {
                if outline.size[axis] == 0.0 {
                    outline.size[axis] = tileset.tile_size[axis] as f64;
                }
                outline.corner[axis] = -tileset.anchor[axis] * outline.size[axis];
            }
        }
        let class = Some(class_of(&merged)).filter(|class| !class.is_empty());
        Ok(Item {
            id: number(own, "id") as u32,
            name: text(&merged, "name").to_owned(),
            class: class
                .or(info.map(|info| &*info.class))
                .unwrap_or("")
                .to_owned(),
            visible: flag(&merged, "visible") != Some(false),
            outline,
            tile,
            properties,
        })
    }

    fn template(&mut self, source: &str) -> Result<(Value, Option<TileRef>), Diagnostic> {
        if source.is_empty() {
            return Ok((Value::NULL.clone(), None));
        }
        if !self.templates.contains_key(source) {
            let path = paths::beside(self.files, self.path, source);
            let root = document::read(self.files, &path, "template")?;
            let object = member(&root, "object");
            let cell = Cell(number(object, "gid") as u32);
            let tile = match cell
                .gid()
                .zip(root.get("tileset").or(list(&root, "tilesets").first()))
            {
                Some((gid, entry)) => Some(TileRef {
                    tileset: self.add_tileset(entry, &path)?,
                    id: gid.saturating_sub(number(entry, "firstgid") as u32),
                    flips: cell.flips(),
                }),
                None => None,
            };
            self.templates
                .insert(source.to_owned(), (object.clone(), tile));
        }
        Ok(self.templates[source].clone())
    }
}

impl Look {
    /// The tint in eight bits, unless it changes nothing.
    pub fn tint(&self) -> Option<Rgba> {
        Some(self.tint.map(|share| (share * 255.0).round() as u8))
            .filter(|tint| *tint != [u8::MAX; 4])
    }
}

fn flag(owner: &Value, key: &str) -> Option<bool> {
    PropertyReader::truth(owner.get(key)?)
}

fn check_count(count: usize, most: usize, what: &str) -> Result<(), Diagnostic> {
    match count <= most {
        true => Ok(()),
        false => Err(
            Diagnostic::error(format!("a map may have at most {most} {what}"))
                .hint("split it into the maps of a world"),
        ),
    }
}
