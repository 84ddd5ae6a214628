//! The world file, with which Tiled shows a map beside its neighbours.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use serde_json::{Value, json};
use vxcook_model::{Map, Origins, World};
use vxcook_spec::BLOCK_PX;

use super::json;
use super::own::own_tiled_map;
use crate::Staged;

pub(super) const FILE_NAME: &str = "vxcook.world";

pub(super) fn blank() -> Value {
    json!({ "type": "world", "onlyShowAdjacentMaps": false, "maps": [] })
}

/// Puts each connected map where its connections have it. Others stay where the user put them.
pub(super) fn update(root: &mut Value, world: &World, origins: &Origins, project: &Staged) {
    let Some(listed) = root.get_mut("maps").and_then(Value::as_array_mut) else {
        return;
    };
    // Tiled passes over the maps that have no file, so those ejected later are listed too.
    let placed = lay_out(world).into_iter().map(|(id, [x, y])| {
        let map = &world.maps[id];
        json!({
            "fileName": own_tiled_map(origins, id).map_or_else(|| format!("maps/{id}.tmj"), json::path),
            "x": x * BLOCK_PX, "y": y * BLOCK_PX,
            "width": i32::from(map.width) * BLOCK_PX, "height": i32::from(map.height) * BLOCK_PX,
        })
    });
    let mut maps: Vec<Value> = placed.collect();
    let name = |entry: &Value| entry["fileName"].as_str().unwrap_or_default().to_owned();
    let placed: BTreeSet<String> = maps.iter().map(name).collect();
    let is_users = |entry: &&Value| !placed.contains(&name(entry)) && project.is_taken(name(entry));
    maps.extend(listed.iter().filter(is_users).cloned());
    // Tiled may have saved them in another order.
    let as_set = |maps: &[Value]| BTreeSet::from_iter(maps.iter().map(Value::to_string));
    if as_set(&maps) != as_set(listed) {
        *listed = maps;
    }
}

/// The corner of each connected map, in blocks. Separate lands lie side by side.
fn lay_out(world: &World) -> BTreeMap<&str, [i32; 2]> {
    const GAP: i32 = 8;
    let mut maps: Vec<&Map> = world.maps.values().map(|map| &**map).collect();
    maps.retain(|map| !map.connections.is_empty());
    maps.sort_by_key(|map| map.index);
    let mut positions = BTreeMap::new();
    for first in maps {
        if positions.contains_key(&*first.id) {
            continue;
        }
        let land = land(world, first);
        let east = (positions.iter())
            .map(|(&id, &[x, _]): (&&str, &[i32; 2])| x + i32::from(world.maps[id].width));
        let west = land.values().map(|&[x, _]| x).min().unwrap_or(0);
        let shift = east.max().map_or(0, |east| east + GAP - west);
        for (id, [x, y]) in land {
            positions.entry(id).or_insert([x + shift, y]);
        }
    }
    positions
}

/// The maps that can be walked to from `first`, whose corner is at 0,0.
fn land<'a>(world: &'a World, first: &'a Map) -> BTreeMap<&'a str, [i32; 2]> {
    let mut positions = BTreeMap::from([(&*first.id, [0, 0])]);
    let mut queue = VecDeque::from([first]);
    while let Some(map) = queue.pop_front() {
        let [x, y] = positions[&*map.id];
        for (side, connection) in &map.connections {
            let next = world.maps.get(&connection.map);
            if let Some(next) = next.filter(|next| !positions.contains_key(&*next.id)) {
                let sizes = [map, next].map(|map| [map.width, map.height]);
                let [dx, dy] = side.neighbour_origin(connection.offset, sizes[0], sizes[1]);
                positions.insert(&next.id, [x + dx, y + dy]);
                queue.push_back(next);
            }
        }
    }
    positions
}
