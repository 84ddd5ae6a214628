//! The tree's maps.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use vxcook_model::{Connection, Diagnostic, Direction, Map, Place, Severity, did_you_mean};

use super::assembly::{Source, Statement};
use super::{Labels, Tree, events, shared};

const CONSTANTS: &str = "constants/map_constants.asm";
const INDEX: &str = "maps.asm";
const HEADER_MACROS: [&str; 3] = ["map_header", "connection", "end_map_header"];

/// The one stock map whose file is a row short, and that file's length.
const SHORT_MAP: (&str, usize) = ("UNDERGROUND_PATH_NORTH_SOUTH", 92);

/// What the files that describe all maps say.
struct Catalogue<'a> {
    /// By id: the map's number, and its `map_const`.
    constants: BTreeMap<&'a str, (u32, &'a Statement<'a>)>,
    blocks: Labels<'a>,
    /// Object files by their first label.
    events: BTreeMap<&'a str, &'a [Statement<'a>]>,
}

pub(super) fn read(tree: &mut Tree) -> Result<(), Diagnostic> {
    let (constants, index) = (tree.source(CONSTANTS)?, tree.source(INDEX)?);
    let (constants, index) = (constants.statements()?, index.statements()?);
    let sources = included_sources(tree, &index)?;
    let files = sources
        .iter()
        .map(Source::statements)
        .collect::<Result<Vec<_>, _>>()?;
    let numbered = (0..).zip(
        constants
            .iter()
            .filter(|statement| statement.is("map_const")),
    );
    let catalogue = Catalogue {
        constants: numbered
            .map(|(number, statement)| Ok((statement.word(0)?, (number, statement))))
            .collect::<Result<_, Diagnostic>>()?,
        blocks: Labels::new(&index),
        events: files
            .iter()
            .filter_map(|file| {
                Some((
                    *file.iter().flat_map(|statement| &statement.labels).next()?,
                    &file[..],
                ))
            })
            .collect(),
    };

    let mut headers: BTreeMap<&str, &[Statement]> = BTreeMap::new();
    for (source, file) in sources.iter().zip(&files) {
        let Some(start) = file.iter().position(|statement| statement.is("map_header")) else {
            if source
                .path
                .parent()
                .is_some_and(|folder| folder.ends_with("headers"))
            {
                return Err(Diagnostic::error("there is no `map_header` in this file")
                    .in_file(&source.path)
                    .hint("finish the header, or remove its line from maps.asm"));
            }
            continue;
        };
        let (label, id) = (file[start].word(0)?, file[start].word(1)?);
        // A stock header that is never used repeats another's constant.
        if label != "UndergroundPathRoute7Copy" && headers.insert(id, &file[start..]).is_some() {
            return Err(file[start]
                .error(format!("{id} has two headers"))
                .hint(format!(
                    "give this map a constant of its own in {CONSTANTS}"
                )));
        }
    }
    if headers.is_empty() {
        return Err(Diagnostic::error("no map header is included")
            .in_file(tree.root.join(INDEX))
            .hint("restore the file from version control"));
    }
    tree.world.maps.retain(|id, _| headers.contains_key(&**id));
    for (id, header) in headers {
        match map(tree, &catalogue, header) {
            Ok((map, origins)) => {
                tree.world
                    .maps
                    .insert(id.into(), shared(map, tree.base.maps.get(id)));
                tree.origins.maps.insert(id.into(), origins);
            }
            Err(error) => tree.diagnostics.push(error),
        }
    }
    Ok(())
}

/// The headers and object files. Scripts are code, which is not read.
fn included_sources(tree: &Tree, index: &[Statement]) -> Result<Vec<Source>, Diagnostic> {
    let mut sources = BTreeMap::new();
    for statement in index.iter().filter(|statement| statement.is("INCLUDE")) {
        if statement.path()?.starts_with("data/maps") {
            let (path, bytes) = tree.bytes(statement)?;
            sources.insert(path.clone(), Source::new(path, &bytes));
        }
    }
    Ok(sources.into_values().collect())
}

fn map(
    tree: &mut Tree,
    catalogue: &Catalogue,
    header: &[Statement],
) -> Result<(Map, Vec<PathBuf>), Diagnostic> {
    let first = &header[0];
    let (label, id, tileset) = (first.word(0)?, first.word(1)?, first.word(2)?);
    let unknown = |kind: &str, name: &str, known: Vec<&str>, file: &str| {
        first
            .error(format!("unknown {kind} `{name}`"))
            .hint(did_you_mean(name, known).unwrap_or_else(|| format!("add it to {file}")))
    };
    let Some(&(index, size)) = catalogue.constants.get(id) else {
        return Err(unknown(
            "map constant",
            id,
            catalogue.constants.keys().copied().collect(),
            CONSTANTS,
        ));
    };
    let Some(block_count) = tree
        .world
        .tilesets
        .get(tileset)
        .map(|tileset| tileset.blocks.len())
    else {
        return Err(unknown(
            "tileset",
            tileset,
            tree.world.tilesets.keys().map(String::as_str).collect(),
            super::tilesets::CONSTANTS,
        ));
    };
    let stock = tree.base.maps.get(id).map(|map| &**map);
    let mut map = Map {
        id: id.into(),
        label: label.into(),
        index,
        source: stock.and_then(|stock| stock.source.clone()),
        tileset: tileset.into(),
        width: size.number(1, 1..=255)?,
        height: size.number(2, 1..=255)?,
        connections: header
            .iter()
            .filter(|statement| statement.is("connection"))
            .map(connection)
            .collect::<Result<_, _>>()?,
        ..Map::default()
    };
    let strays = header
        .iter()
        .filter_map(|statement| statement.check_name(&HEADER_MACROS));
    tree.diagnostics.extend(strays);
    let Some(events) = catalogue.events.get(&*format!("{label}_Object")) else {
        return Err(first
            .error(format!("there is no label `{label}_Object`"))
            .hint(format!(
                "write data/maps/objects/{label}.asm and include it in {INDEX}"
            )));
    };
    tree.diagnostics
        .extend(events::read(events, &mut map, stock));
    let (path, bytes) = tree.bytes(catalogue.blocks.find(
        &format!("{label}_Blocks"),
        first,
        INDEX,
    )?)?;
    tree.diagnostics
        .extend(fill(&mut map, &bytes, &path, block_count)?);
    Ok((
        map,
        vec![
            path,
            events[0].file.into(),
            first.file.into(),
            size.file.into(),
        ],
    ))
}

fn connection(statement: &Statement) -> Result<(Direction, Connection), Diagnostic> {
    let name = statement.word(0)?;
    let side = Direction::ALL.into_iter().find(|side| side.name() == name);
    let side = side.ok_or_else(|| {
        statement
            .error(format!("unknown direction `{name}`"))
            .hint("write north, south, west or east")
    })?;
    Ok((
        side,
        Connection {
            map: statement.word(2)?.into(),
            offset: statement.number(3, -255..=255)?,
        },
    ))
}

/// Takes a map's blocks from its file, with a warning if some are left over.
fn fill(
    map: &mut Map,
    bytes: &[u8],
    path: &Path,
    block_count: usize,
) -> Result<Option<Diagnostic>, Diagnostic> {
    let width = usize::from(map.width);
    let area = width * usize::from(map.height);
    let wrong_length = || {
        Diagnostic::error(format!(
            "the file has {} blocks, and {} is {width}×{}, which needs {area}",
            bytes.len(),
            map.id,
            map.height
        ))
        .in_file(path)
        .hint(format!(
            "save the map again at that size, or change its size in {CONSTANTS}"
        ))
    };
    if bytes.len() < area && ((&*map.id, bytes.len()) != SHORT_MAP || bytes.len() + width != area) {
        return Err(wrong_length());
    }
    let warning = (bytes.len() > area).then(|| Diagnostic {
        severity: Severity::Warning,
        ..wrong_length()
    });
    map.blocks = bytes
        .iter()
        .copied()
        .chain(std::iter::repeat(map.border_block))
        .take(area)
        .collect();
    match map
        .blocks
        .iter()
        .position(|&block| usize::from(block) >= block_count)
    {
        None => Ok(warning),
        Some(at) => Err(Diagnostic::error(format!(
            "unknown block {}: {} has {block_count} blocks",
            map.blocks[at], map.tileset
        ))
        .in_file(path)
        .on_map(&map.id)
        .at(Place::Block((at % width) as i32, (at / width) as i32))
        .hint("place another block, or add this one to the blockset")),
    }
}
