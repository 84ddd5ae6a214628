//! Adds a map, with doors that lead to it and back.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use vxcook_model::{Diagnostic, Map, Place, Warp, World};

use super::markers::Markers;
use super::own::{own_file, own_tiled_map};
use super::workspace::{self, Workspace};
use super::{insert, map};
use crate::report::suggest;
use crate::source::annotations::Door;
use crate::source::blk;
use crate::source::map::unusable_id;
use crate::{Files, Loader, Staged, names, text};

/// The name of a new map's way out.
const FRONT: &str = "front";

/// What was added.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Added {
    /// The ids of the new map, and of the one with the door to it.
    pub maps: [String; 2],
    /// The files that were written or changed.
    pub written: Vec<PathBuf>,
}

/// Adds the map `name`, with the blocks of the map `like`, behind a door on a cell of `outside`.
/// Nothing is written unless the project then loads, and every other warp leads where it did.
///
/// # Errors
/// If a name is unknown or taken, the cell has a warp, or the project has errors.
pub fn add_map(
    project_dir: &Path,
    name: &str,
    (outside, cell): (&str, [i32; 2]),
    like: Option<&str>,
) -> Result<Added, Vec<Diagnostic>> {
    let (here, mut loader, mut staged) =
        (Path::new(""), Loader::default(), Staged::new(project_dir));
    let loaded = loader.load(here, &staged);
    let world = &loaded.world.ok_or(loaded.diagnostics)?;
    let notes = loader.notes(&staged);
    let workspace = Workspace::new(world, &loaded.origins, &notes);
    let (outside, new) = plan(world, name, (outside, cell), like).map_err(|error| vec![error])?;

    let (release, markers) = (workspace.release(&staged), Markers::of(world, &staged));
    let tmj = |map: &Map, doors: &[Door]| {
        let block_count = world.tilesets[&map.tileset].blocks.len();
        release.text(map::tmj(map, block_count, doors, &markers))
    };
    let door = |name: &str, other_end: &str| Door {
        name: name.to_owned(),
        other_end: Some(other_end.to_owned()),
    };
    let entrance = new.id.to_lowercase();
    let exits = vec![door(FRONT, &entrance); new.warps.len()];
    staged.add(format!("maps/{}.tmj", new.id), tmj(&new, &exits));

    let own = own_tiled_map(&loaded.origins, &outside.id);
    if own.is_none()
        && let Some(file) = own_file(loaded.origins.maps.get(&outside.id), "maps")
    {
        let hint = format!("make it a Tiled map with `vxcook eject {}`", outside.id);
        return Err(vec![
            Diagnostic::error("the file cannot hold a warp")
                .in_file(file)
                .hint(hint),
        ]);
    }
    let path = own.map_or_else(|| format!("maps/{}.tmj", outside.id).into(), Path::to_owned);
    let refusal = |message: String| {
        let hint = format!(
            "add the map by hand: a warp `{entrance}` here, with `destMap` {}.{FRONT}",
            new.id
        );
        vec![Diagnostic::error(message).in_file(&path).hint(hint)]
    };
    let before = match own.map(|path| staged.read(path)) {
        Some(Ok(file)) => text::decode(&file.bytes).into_owned(),
        Some(Err(error)) => return Err(refusal(format!("cannot read the map: {error}"))),
        None => tmj(outside, &[]),
    };
    let way_in = Warp {
        x: cell[0],
        y: cell[1],
        dest_map: new.id.clone(),
        dest_warp: 1,
    };
    let after = insert::warp(&before, map::warp(&way_in, None, &door(&entrance, FRONT)))
        .filter(|_| staged.is_inside(&path))
        .ok_or_else(|| refusal("cannot add a warp to the file".to_owned()))?;
    if own.is_none() {
        staged.add(&path, after.as_bytes());
    }
    workspace.stage(&mut staged, true);
    for map in [outside, &new] {
        workspace.stage_preview(&mut staged, &world.tilesets[&map.tileset]);
    }

    let mut trial = staged.clone();
    trial.add(&path, after.as_bytes());
    let reloaded = loader.load(here, &trial);
    let grown = &reloaded.world.ok_or(reloaded.diagnostics)?;
    if !grown.maps[&outside.id].warps.contains(&way_in) {
        return Err(refusal(
            "the warp would miss its cell, as the map's layers are moved".to_owned(),
        ));
    }
    if !routes(world).is_subset(&routes(grown)) {
        let error = Diagnostic::error(
            "another warp would change the numbers of those that have no `warpIndex`",
        );
        return Err(vec![
            error
                .in_file(&path)
                .hint("give each of them one, or name them in `destMap`"),
        ]);
    }
    staged.write()?;
    workspace::replace(project_dir, &path, after.as_bytes()).map_err(|error| vec![error])?;
    let notes = loader.notes(&trial);
    let refreshed =
        Workspace::new(grown, &reloaded.origins, &notes).refresh(project_dir, &mut Vec::new())?;
    let written: BTreeSet<PathBuf> = trial.added().map(Path::to_owned).chain(refreshed).collect();
    Ok(Added {
        maps: [new.id, outside.id.clone()],
        written: written.into_iter().collect(),
    })
}

/// The map that gets the door, and the new one.
fn plan<'a>(
    world: &'a World,
    name: &str,
    (outside, [x, y]): (&str, [i32; 2]),
    like: Option<&str>,
) -> Result<(&'a Map, Map), Diagnostic> {
    let find = |typed: &str| {
        let found = world.maps.get(&blk::map_id(typed, world));
        found.map(|map| &**map).ok_or_else(|| {
            let hint = suggest(
                &names::constant(typed),
                world.maps.keys().map(String::as_str),
            );
            Diagnostic::error(format!("unknown map `{typed}`")).hint(hint)
        })
    };
    let id = names::constant(name);
    if !names::is_plain(&id) {
        return Err(unusable_id(&id).hint("choose a name such as BOAT_HOUSE"));
    }
    if id == Warp::LAST_MAP || find(name).is_ok() {
        return Err(Diagnostic::error(format!("the name {id} is taken")).hint("choose another"));
    }
    let outside = find(outside)?;
    let [columns, rows] = outside.size_in_cells();
    let refuse = |message: &str, hint: String| {
        Err(Diagnostic::error(message)
            .on_map(&outside.id)
            .at(Place::Cell(x, y))
            .hint(hint))
    };
    if !(0..columns).contains(&x) || !(0..rows).contains(&y) {
        return refuse(
            "the door is outside the map",
            format!("it is {columns} by {rows} cells"),
        );
    }
    if let Some(warp) = outside.warps.iter().find(|warp| (warp.x, warp.y) == (x, y)) {
        let hint = format!(
            "choose another cell, or delete the warp to {}",
            warp.dest_map
        );
        return refuse("the cell has a warp already", hint);
    }
    let model = match like {
        Some(typed) => find(typed)?,
        None => plainest_room(world).unwrap_or(outside),
    };
    let mut cells = doormat(world, model);
    if cells.is_empty() {
        cells.push(southern_cell(world, model));
    }
    let exit = |[x, y]: [i32; 2]| Warp {
        x,
        y,
        dest_map: outside.id.clone(),
        dest_warp: 1,
    };
    let new = Map {
        id,
        tileset: model.tileset.clone(),
        width: model.width,
        height: model.height,
        blocks: model.blocks.clone(),
        border_block: model.border_block,
        outdoor: model.outdoor,
        warps: cells.into_iter().map(exit).collect(),
        ..Map::default()
    };
    Ok((outside, new))
}

fn is_outdoor(world: &World, map: &Map) -> bool {
    map.outdoor.unwrap_or(world.tilesets[&map.tileset].outdoor)
}

/// The first room with a way outdoors, and the fewest other warps.
fn plainest_room(world: &World) -> Option<&Map> {
    let rooms = (world.maps.values()).map(|map| (&**map, doormat(world, map).len()));
    let rooms = rooms.filter(|&(_, mats)| mats > 0);
    let plainest = rooms.min_by_key(|&(map, mats)| (map.warps.len() - mats, map.index));
    plainest.map(|(map, _)| map)
}

/// The cells of a room's first way outdoors.
fn doormat(world: &World, map: &Map) -> Vec<[i32; 2]> {
    let leads_out = |warp: &&Warp| {
        let beyond = world.maps.get(&warp.dest_map);
        warp.dest_map == Warp::LAST_MAP || beyond.is_some_and(|map| is_outdoor(world, map))
    };
    let mut cells: Vec<[i32; 2]> = Vec::new();
    for warp in map
        .warps
        .iter()
        .filter(leads_out)
        .filter(|_| !is_outdoor(world, map))
    {
        let touches = |&[x, y]: &[i32; 2]| (x - warp.x).abs() + (y - warp.y).abs() == 1;
        if cells.is_empty() || cells.iter().any(touches) {
            cells.push([warp.x, warp.y]);
        }
    }
    cells
}

/// The walkable cell furthest south, and nearest the middle.
fn southern_cell(world: &World, map: &Map) -> [i32; 2] {
    let (tileset, [columns, rows]) = (&world.tilesets[&map.tileset], map.size_in_cells());
    let cells = (0..rows).flat_map(|y| (0..columns).map(move |x| [x, y]));
    let is_walkable = |&[x, y]: &[i32; 2]| {
        let block = map.blocks[(y / 2 * columns / 2 + x / 2) as usize];
        let bottom_left = (y % 2 * 2 + 1) * 4 + x % 2 * 2;
        (tileset.walkable).contains(&tileset.blocks[usize::from(block)][bottom_left as usize])
    };
    let best = cells
        .filter(is_walkable)
        .min_by_key(|&[x, y]| (-y, (x - columns / 2).abs()));
    best.unwrap_or([columns / 2, rows - 1])
}

/// Each warp's map and cell, with each map and cell that it may lead to.
fn routes(world: &World) -> BTreeSet<[(&str, i32, i32); 2]> {
    let mut routes = BTreeSet::new();
    for map in world.maps.values() {
        let leads_here = |other: &&Map| other.warps.iter().any(|it| it.dest_map == map.id);
        for warp in &map.warps {
            let ends: Vec<&Map> = match world.maps.get(&warp.dest_map) {
                Some(named) => vec![named],
                None => (world.maps.values().map(|it| &**it).filter(leads_here)).collect(),
            };
            routes.extend(ends.into_iter().filter_map(|end| {
                let arrival = end.warps.get((warp.dest_warp as usize).checked_sub(1)?)?;
                Some([(&*map.id, warp.x, warp.y), (&*end.id, arrival.x, arrival.y)])
            }));
        }
    }
    routes
}
