//! The tree's tilesets.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use vxcook_model::{Block, Diagnostic, Ring, Tile, Tileset};

use super::art::{tiles, tiles_at};
use super::catalog::Catalog;
use super::headers::Header;
use super::tree::{Tree, list, parts};
use crate::assembly::{Cursor, Datum, Value};
use crate::cartridge;

/// No tile. It also ends lists of tiles.
const NONE: u8 = 0xff;
const ANIMATIONS: [&str; 3] = ["TILEANIM_NONE", "TILEANIM_WATER", "TILEANIM_WATER_FLOWER"];

/// A row of the table of tilesets.
struct Row<'a> {
    /// The blocks, the art and the walkable tiles.
    pointers: Vec<Datum>,
    /// Three counters, the grass and the animation.
    numbers: Vec<Datum>,
    place: Cursor<'a>,
}

/// What other tables say about the tilesets. The cartridge stands in for one that is missing.
struct Lists {
    doors: Option<BTreeMap<u8, Vec<u8>>>,
    warps: Option<Vec<Vec<u8>>>,
    flowers: Option<[Tile; 3]>,
}

/// Reads the tilesets. Gives the error of each number that has one, and last that of the numbers
/// beyond the table.
pub(super) fn read<'a>(
    tree: &mut Tree<'a>,
    catalog: &mut Catalog<'a>,
    headers: &[Header],
) -> Result<Vec<Option<Diagnostic>>, Diagnostic> {
    let (rows, end) = rows(tree.required("Tilesets", "tileset_headers.asm")?)?;
    let member = headers.iter().find_map(|header| header.tileset);
    let mut names = member
        .map(|member| catalog.series(member, ""))
        .unwrap_or_default();
    let used = headers
        .iter()
        .filter_map(|header| catalog.constant(header.tileset?));
    for constant in used.filter(|constant| constant.is_listed) {
        names.insert(constant.value, tree.program.text(constant.name));
    }
    let name = |number: usize| {
        names
            .get(&(number as i32))
            .map_or_else(|| format!("TILESET_{number}"), |&name| name.into())
    };
    catalog.tilesets = (0..rows.len()).map(name).collect();

    let lists = Lists {
        doors: tree.optional(&["DoorTileIDPointers"], doors),
        warps: tree.optional(&["WarpTileIDPointers"], |tree, table| {
            warps(tree, table, rows.len())
        }),
        flowers: flowers(tree),
    };
    tree.overlay.world.tilesets.clear();
    let mut errors = Vec::new();
    for (number, (row, id)) in rows.iter().zip(&catalog.tilesets).enumerate() {
        let result = tileset(tree, id, number, row, &lists);
        if let Err(error) = &result {
            // It is an error too if a map uses the tileset.
            tree.warn(error.clone());
        }
        errors.push(result.err());
    }
    let short = end.error(format!(
        "the table of tilesets ends here, after {} of them, and a map uses a later one",
        rows.len()
    ));
    errors.push(Some(short.hint(
        "give each tileset constant a row; if the file was cut short, restore it",
    )));
    Ok(errors)
}

/// Hacks add banks and bytes to a row, so a row is taken to be some pointers and then some numbers.
fn rows(table: Cursor) -> Result<(Vec<Row>, Cursor), Diagnostic> {
    let mut place = table.own().bounded();
    let mut rows: Vec<Row> = Vec::new();
    while let Some(datum) = place.next_datum()? {
        let is_pointer = datum.width == 2;
        if is_pointer && rows.last().is_none_or(|row| !row.numbers.is_empty()) {
            if rows.len() == 256 {
                break;
            }
            rows.push(Row {
                pointers: Vec::new(),
                numbers: Vec::new(),
                place,
            });
        }
        if let Some(row) = rows.last_mut() {
            if is_pointer {
                &mut row.pointers
            } else {
                &mut row.numbers
            }
            .push(datum);
        }
    }
    Ok((rows, place))
}

fn tileset(
    tree: &mut Tree,
    id: &str,
    number: usize,
    row: &Row,
    lists: &Lists,
) -> Result<(), Diagnostic> {
    let (&[blocks, art, walkable, ..], &[a, b, c, grass, ref rest @ ..]) =
        (&row.pointers[..], &row.numbers[..])
    else {
        return Err(row
            .place
            .error(format!("the row of {id} is too short"))
            .hint("give it blocks, art, walkable tiles, three counters, grass and an animation"));
    };
    let tile =
        |datum| Ok(Some(row.place.number_of(datum, "tile")? as u8).filter(|&tile| tile != NONE));
    let (mut tiles, picture) = tiles_at(tree, row.place, art)?;
    tiles.truncate(Tileset::MAX_TILES);
    tiles.resize(
        tiles.len().next_multiple_of(Tileset::SHEET_COLUMNS),
        Tile::default(),
    );
    let (blocks, blockset) = self::blocks(tree, id, row.place.follow(blocks, "blocks")?.1)?;
    let walkable = row.place.follow(walkable, "walkable tiles")?.1;

    let stock = tree.stock.tilesets.get(id);
    let mut tileset = Tileset {
        tiles,
        blocks,
        walkable: list(tree.files, walkable, &[NONE])?.into_iter().collect(),
        counters: [a, b, c]
            .into_iter()
            .filter_map(|datum| tile(datum).transpose())
            .collect::<Result<_, Diagnostic>>()?,
        grass: tile(grass)?,
        animation_name: Some(animation(row, rest.first(), stock)?.into()),
        ..stock.map_or_else(
            || Tileset {
                id: id.into(),
                ..Tileset::default()
            },
            |stock| (**stock).clone(),
        )
    };
    if let Some(doors) = &lists.doors {
        tileset.doors = doors
            .get(&(number as u8))
            .into_iter()
            .flatten()
            .copied()
            .collect();
    }
    if let Some(warps) = &lists.warps {
        tileset.warps = warps.get(number).into_iter().flatten().copied().collect();
    }
    if let (Ring::TreeWall(block), Some(stock)) = (tileset.ring, stock)
        && tileset.blocks.get(usize::from(block)) != stock.blocks.get(usize::from(block))
    {
        tileset.ring = Ring::BorderBlock;
    }
    tileset
        .cuttable_blocks
        .retain(|&block| usize::from(block) < tileset.blocks.len());
    // Without its frames, a flower stands still.
    let still = [*tileset.tile(3); 3];
    cartridge::animate(&mut tileset, lists.flowers.as_ref().unwrap_or(&still));

    let sources = [walkable.at, row.place.at].map(|at| tree.program.path(at).to_owned());
    let paths = [picture, blockset].into_iter().chain(sources);
    tree.overlay
        .origins
        .tilesets
        .insert(id.into(), paths.collect());
    tree.overlay
        .world
        .tilesets
        .insert(id.into(), Arc::new(tileset));
    Ok(())
}

/// Old trees have other names for the three numbers, and hacks add more.
fn animation<'s>(
    row: &Row,
    datum: Option<&Datum>,
    stock: Option<&'s Arc<Tileset>>,
) -> Result<&'s str, Diagnostic> {
    let Some(&datum) = datum else {
        return Ok(ANIMATIONS[0]);
    };
    let number = row.place.number_of(datum, "animation")?;
    let name = datum.name.map_or("", |name| row.place.program.text(name));
    Ok(match name {
        _ if number == 0 => ANIMATIONS[0],
        _ if name.contains("FLOWER") => ANIMATIONS[2],
        _ if name.contains("WATER") => ANIMATIONS[1],
        "" | "CAVE" | "OUTDOOR" => ANIMATIONS[number.clamp(1, 2) as usize],
        _ => stock
            .and_then(|stock| stock.animation_name.as_deref())
            .unwrap_or(ANIMATIONS[0]),
    })
}

fn blocks(
    tree: &mut Tree,
    id: &str,
    place: Cursor,
) -> Result<(Vec<Block>, std::path::PathBuf), Diagnostic> {
    let (mut bytes, mut path) = (Vec::new(), None);
    for part in parts(place)? {
        path = path.or(part.read(tree.files, &mut bytes)?);
    }
    let path = path.unwrap_or_else(|| tree.program.path(place.at).to_owned());
    let (blocks, rest) = bytes.as_chunks::<{ size_of::<Block>() }>();
    let uneven = Diagnostic::error(format!(
        "the blockset has {} bytes, which is not 1 to 256 blocks of 16",
        bytes.len()
    ))
    .in_file(&path)
    .hint("save it again from the editor");
    match blocks.len() {
        0 => return Err(uneven),
        1..=Tileset::MAX_BLOCKS if rest.is_empty() => {}
        // Old trees have a stray byte after one stock blockset.
        _ if tree
            .stock
            .tilesets
            .get(id)
            .is_some_and(|stock| stock.blocks.len() == blocks.len()) => {}
        _ => tree.warn(uneven),
    }
    Ok((
        blocks.iter().take(Tileset::MAX_BLOCKS).copied().collect(),
        path,
    ))
}

fn doors(tree: &mut Tree, mut table: Cursor) -> Result<BTreeMap<u8, Vec<u8>>, Diagnostic> {
    let (mut doors, mut seen) = (BTreeMap::new(), BTreeSet::new());
    while let tileset = table.byte("tileset")?
        && tileset != NONE
    {
        let tiles = table.pointer("door tiles")?.1;
        if seen.insert(tileset) {
            doors.insert(tileset, list(tree.files, tiles, &[0, NONE])?);
        }
    }
    Ok(doors)
}

fn warps(tree: &mut Tree, mut table: Cursor, count: usize) -> Result<Vec<Vec<u8>>, Diagnostic> {
    let mut warps = Vec::new();
    while let Some(
        datum @ Datum {
            value: Value::Address(..),
            ..
        },
    ) = table.next_datum()?.filter(|_| warps.len() < count)
    {
        warps.push(list(
            tree.files,
            table.follow(datum, "warp tiles")?.1,
            &[NONE],
        )?);
    }
    Ok(warps)
}

/// A hack that animates its tiles in a way of its own has no such frames.
fn flowers(tree: &mut Tree) -> Option<[Tile; 3]> {
    let mut frames = [Tile::default(); 3];
    for (frame, number) in frames.iter_mut().zip(1..) {
        match tiles(tree, tree.program.table(&[&format!("FlowerTile{number}")])?) {
            Ok((tiles, _)) => *frame = tiles[0],
            Err(error) => tree.warn(error),
        }
    }
    Some(frames)
}
