//! The files that tie a project together in Tiled: its classes, and where its maps lie.

use std::collections::{BTreeMap, VecDeque};
use std::path::Path;

use serde_json::{Value, json};
use vxcook_model::shapes::Class;
use vxcook_model::{Map, Origins, World};
use vxcook_spec::BLOCK_PX;

use super::json;
use super::own::own_file;
use crate::source::events::{MOVEMENTS, RANGES};
use crate::{Files, Staged, names};

/// Adds a Tiled project and a world file, unless the project has its own.
pub(super) fn stage(world: &World, origins: &Origins, staged: &mut Staged) {
    let entries = staged.list(Path::new("")).unwrap_or_default();
    let lacks = |end| !(entries.iter()).any(|entry| names::extension(entry.name.as_ref()) == end);
    if lacks("tiled-project") {
        staged.add("vxcook.tiled-project", json::text(&project()));
    }
    let positions = lay_out(world);
    if lacks("world") && !positions.is_empty() {
        // Tiled passes over the maps that have no file, so those ejected later are listed too.
        let maps = positions.iter().map(|(&id, &[x, y])| {
            let own = own_file(origins.maps.get(id), "maps");
            let own = own.filter(|path| names::extension(path) != "blk");
            let map = &world.maps[id];
            json!({
                "fileName": own.map_or_else(|| format!("maps/{id}.tmj"), json::path),
                "x": x * BLOCK_PX, "y": y * BLOCK_PX,
                "width": i32::from(map.width) * BLOCK_PX, "height": i32::from(map.height) * BLOCK_PX,
            })
        });
        let maps: Value = maps.collect();
        let root = json!({ "type": "world", "onlyShowAdjacentMaps": false, "maps": maps });
        staged.add("vxcook.world", json::text(&root));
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

/// Tiled saves no member that has its default, so each default here is the loader's.
fn project() -> Value {
    let text = |name| json!({ "name": name, "type": "string", "value": "" });
    let int = |name, value: u8| json!({ "name": name, "type": "int", "value": value });
    let choice = |name, kind, value| json!({ "name": name, "type": "string", "propertyType": kind, "value": value });
    let class = |name, color, members: &[Value]| json!({ "name": name, "type": "class", "useAs": ["object"], "color": color, "members": members });
    let words = |name, values: &[&str]| json!({ "name": name, "type": "enum", "storageType": "string", "values": values });
    let shapes: Vec<&str> = Class::ALL.iter().map(|class| class.name()).collect();
    let mut types = [
        words("Movement", MOVEMENTS),
        words("Range", RANGES),
        words("Shape", &shapes),
        json!({
            "name": "Gen1Connection", "type": "class", "useAs": ["property"],
            "members": [text("map"), int("offset", 0)],
        }),
        class("Warp", "#ff8f86e8", &[text("destMap"), int("destWarp", 1)]),
        class("Sign", "#fffbd05a", &[text("text")]),
        class(
            "Gen1Object",
            "#fff2805e",
            &[
                choice("movement", "Movement", MOVEMENTS[0]),
                choice("range", "Range", RANGES[0]),
                text("sprite"),
                text("text"),
            ],
        ),
        class("Pin", "#ff3fb0dc", &[choice("shape", "Shape", "")]),
        class(
            "Prop",
            "#ff58a552",
            &[
                text("code"),
                text("generator"),
                int("seed", 0),
                json!({ "name": "solid", "type": "bool", "value": false }),
                int("spacing", 0),
                int("turns", 0),
            ],
        ),
    ];
    for (kind, id) in types.iter_mut().zip(1..) {
        kind["id"] = json!(id);
    }
    json!({ "folders": ["."], "propertyTypes": types })
}
