//! A map that was saved by Tiled.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use vxcook_model::{Connection, Diagnostic, Direction, Map, Place};
use vxcook_spec::BLOCK_PX;

use super::annotations::Annotations;
use super::{buildings, events};
use crate::data::Kind;
use crate::report::Report;
use crate::tiled::{self, Grid, PropertyReader};
use crate::{Files, names};

/// The most blocks along a side of a map.
pub(crate) const MAX_SIDE: usize = 255;
/// The largest number that a map can have.
pub(crate) const MAX_INDEX: u32 = 65_534;
/// The properties that hold a map's connections.
pub(crate) const CONNECTIONS: [(&str, Direction); 4] = [
    ("connectNorth", Direction::North),
    ("connectSouth", Direction::South),
    ("connectEast", Direction::East),
    ("connectWest", Direction::West),
];

/// What a map's file says. Where it is silent, the cartridge or a default decides.
#[derive(Debug)]
pub(crate) struct MapFile {
    /// The map, as far as the file alone defines it.
    pub map: Arc<Map>,
    pub has_id: bool,
    pub has_label: bool,
    pub has_index: bool,
    pub has_border: bool,
    /// For the places of its properties.
    pub properties: tiled::Properties,
    pub buildings: Vec<buildings::Plot>,
    /// The name of its whole-screen palette.
    pub palette: Option<String>,
    /// Text that was typed into its objects, by the constant that was made up for it.
    pub texts: BTreeMap<String, String>,
    pub annotations: Annotations,
}

pub(crate) fn read(
    files: &dyn Files,
    path: &Path,
    report: &mut Report,
) -> Result<MapFile, Diagnostic> {
    let mut document = tiled::TileMap::read(files, path)?;
    let houses: Vec<_> = document
        .objects
        .extract_if(.., |it| buildings::is_building(it))
        .collect();
    if document.tile_size != [f64::from(BLOCK_PX); 2] {
        let [width, height] = document.tile_size;
        return Err(Diagnostic::error(format!(
            "a map is painted in 32×32 blocks, and this one has {width}×{height} tiles"
        ))
        .hint("set the tile size in Map > Map Properties; a blockset belongs in blocksets/, and a map of any other tiles in a folder that `maps` under [tiled] names"));
    }
    let grid = main_layer(&document, "blocks", report)?;
    if !(1..=MAX_SIDE).contains(&grid.width) || !(1..=MAX_SIDE).contains(&grid.height) {
        let message = format!(
            "the map is {}×{} blocks, and each side must be 1 to {MAX_SIDE}",
            grid.width, grid.height
        );
        return Err(Diagnostic::error(message).hint("resize it, or split it into connected maps"));
    }
    let mut file = header(&document, path, report)?;
    let map = Arc::make_mut(&mut file.map);
    (map.width, map.height) = (grid.width as u16, grid.height as u16);
    paint(&document, grid, map, report)?;
    file.buildings = houses
        .iter()
        .filter_map(|it| buildings::read(it, grid, map, report))
        .collect();
    file.texts = events::read(&document.objects, grid, map, &mut file.annotations, report);
    Ok(file)
}

/// The tile layer called `name`, or else the first.
pub(super) fn main_layer<'a>(
    document: &'a tiled::TileMap,
    name: &str,
    report: &mut Report,
) -> Result<&'a Grid, Diagnostic> {
    let layers = &document.tile_layers;
    let chosen = layers
        .iter()
        .position(|layer| layer.0.eq_ignore_ascii_case(name))
        .unwrap_or(0);
    let (chosen_name, grid) = layers.get(chosen).ok_or_else(|| {
        Diagnostic::error("the file has no tile layer")
            .hint(format!("add a tile layer named `{name}`"))
    })?;
    for (at, (other, grid)) in layers.iter().enumerate() {
        if at != chosen && grid.cells.iter().any(|cell| cell.gid().is_some()) {
            report.add(
                Diagnostic::warning(format!("the tile layer `{other}` is not cooked"))
                    .hint(format!("paint on `{chosen_name}`, or start this layer's name with `_` if it is a sketch")),
            );
        }
    }
    Ok(grid)
}

fn header(
    document: &tiled::TileMap,
    path: &Path,
    report: &mut Report,
) -> Result<MapFile, Diagnostic> {
    let mut properties = document
        .properties
        .reader("the map".to_owned(), None, report);
    properties.allow(&["vanilla", "exactExport"]);
    let typed = properties.word("mapId");
    let id = names::constant(typed.as_ref().unwrap_or(&names::stem(path)));
    if !names::is_plain(&id) {
        return Err(unusable_id(&id).hint("rename the file, or set the map's `mapId` property"));
    }
    let label = properties.word("label");
    let index = properties.number("index", 0..=MAX_INDEX.into());
    let border = properties.number("borderBlock", 0..=255);
    let mut file = MapFile {
        properties: document.properties.clone(),
        buildings: Vec::new(),
        has_id: typed.is_some(),
        has_label: label.is_some(),
        has_index: index.is_some(),
        has_border: border.is_some(),
        palette: properties.word("palette"),
        texts: BTreeMap::new(),
        annotations: Annotations::default(),
        map: Arc::default(),
    };
    file.annotations.allow(None, &mut properties);
    file.map = Arc::new(Map {
        label: label.unwrap_or_else(|| names::label(&id)),
        id,
        index: index.unwrap_or(0),
        source: properties.word("source"),
        tileset: names::constant(&properties.word("tileset").unwrap_or_default()),
        border_block: border.unwrap_or(0),
        outdoor: properties.flag("outdoor"),
        connections: CONNECTIONS
            .into_iter()
            .filter_map(|(name, side)| Some((side, connection(&mut properties, name)?)))
            .collect(),
        ..Map::default()
    });
    properties.finish();
    Ok(file)
}

/// The error for a name that [`names::is_plain`] refuses.
pub(crate) fn unusable_id(id: &str) -> Diagnostic {
    Diagnostic::error(format!(
        "`{id:.110}` cannot be an id, which has up to 100 letters, digits and underscores"
    ))
}

/// Reads a `Gen1Connection`, or text such as `CLIFF_ROAD, -2`.
fn connection(properties: &mut PropertyReader<'_>, name: &'static str) -> Option<Connection> {
    const MAX_OFFSET: i64 = MAX_SIDE as i64;
    const SHAPE: &str = "a map and an offset in blocks, such as `CLIFF_ROAD, -2`";
    let value = properties.value(name)?;
    let (map, offset) = match &value.kind {
        Kind::Table(members)
            if members
                .iter()
                .all(|it| it.key == "map" || it.key == "offset") =>
        {
            (
                value.get("map").and_then(|map| map.as_str()).unwrap_or(""),
                value.get("offset").map_or(Some(0), PropertyReader::integer),
            )
        }
        Kind::Text(text) => match text.split_once(',') {
            Some((map, offset)) => (map, offset.trim().parse().ok()),
            None => (text.as_str(), Some(0)),
        },
        _ => return properties.expected(name, SHAPE),
    };
    if map.trim().is_empty() {
        properties.add_about(
            name,
            Diagnostic::error(format!("the connection `{name}` is empty")).hint(
                "Tiled drops its members when the .tiled-project is not open: fill it in again, \
             make it a string such as `CLIFF_ROAD, -2`, or remove the property",
            ),
        );
        return None;
    }
    match offset.filter(|offset| (-MAX_OFFSET..=MAX_OFFSET).contains(offset)) {
        Some(offset) => Some(Connection {
            map: names::constant(map),
            offset: offset as i32,
        }),
        None => properties.expected(name, SHAPE),
    }
}

/// Fills in the blocks. What is painted decides the tileset, since that is what the editor shows.
fn paint(
    document: &tiled::TileMap,
    grid: &Grid,
    map: &mut Map,
    report: &mut Report,
) -> Result<(), Diagnostic> {
    choose_tileset(document, grid, map, report)?;
    let mut empty = Vec::new();
    for ([x, y], cell) in grid.positioned() {
        let mut fault = |message: String, hint: &str| {
            report.add(
                Diagnostic::error(message)
                    .on_map(&map.id)
                    .at(Place::Block(x, y))
                    .hint(hint),
            );
            0
        };
        let block = match cell.gid().map(|gid| document.tile(gid)) {
            None => {
                empty.push(Place::Block(x, y));
                0
            }
            Some(None) => fault(
                "the block belongs to none of the map's tilesets".to_owned(),
                "paint it again",
            ),
            Some(Some((owner, _))) if owner.id != map.tileset => fault(
                format!(
                    "the block is from the tileset {}, and the map uses {}",
                    owner.id, map.tileset
                ),
                "a map has one tileset; paint over this block",
            ),
            Some(Some((_, block))) => match (cell.flip(), u8::try_from(block)) {
                (Some(flip), _) => fault(
                    format!("block {block} is {flip}"),
                    "blocks cannot be flipped; the keys X, Y and Z flip Tiled's brush, so pick the block again and repaint",
                ),
                (None, Ok(block)) => block,
                (None, Err(_)) => fault(
                    format!("unknown block {block}"),
                    "a tileset has at most 256 blocks",
                ),
            },
        };
        map.blocks.push(block);
    }
    if let Some(&first) = empty.first() {
        let message = match empty.len() {
            1 => "an empty cell is cooked as block 0".to_owned(),
            count => format!("{count} empty cells are cooked as block 0"),
        };
        report.add(
            Diagnostic::warning(message)
                .on_map(&map.id)
                .at(first)
                .hint("paint every cell"),
        );
    }
    Ok(())
}

fn choose_tileset(
    document: &tiled::TileMap,
    grid: &Grid,
    map: &mut Map,
    report: &mut Report,
) -> Result<(), Diagnostic> {
    let mut uses = BTreeMap::<&str, usize>::new();
    for (owner, _) in grid
        .cells
        .iter()
        .filter_map(|cell| document.tile(cell.gid()?))
    {
        *uses.entry(&owner.id).or_default() += 1;
    }
    let commonest = uses
        .iter()
        .max_by_key(|&(&id, &count)| (count, id == map.tileset))
        .map(|(&id, _)| id);
    let first = document.tilesets.first().map(|tileset| tileset.id.as_str());
    match commonest.or(first.filter(|_| map.tileset.is_empty())) {
        Some(painted) if painted != map.tileset => {
            if !map.tileset.is_empty() {
                let message = format!(
                    "the map is painted with {painted}, but its `tileset` property says {}",
                    map.tileset
                );
                report.add(
                    Diagnostic::warning(message)
                        .hint(format!("{painted} is used; correct or remove the property")),
                );
            }
            painted.clone_into(&mut map.tileset);
        }
        None if map.tileset.is_empty() => {
            return Err(Diagnostic::error("the map has no tileset")
                .hint("add tilesets/blocks_NAME.tsj with Map > Add External Tileset"));
        }
        _ => {}
    }
    Ok(())
}
