//! A map for Tiled.

use serde_json::{Value, json};
use vxcook_model::{Map, Object, Warp};
use vxcook_spec::CELL_PX;

use super::json::{self, properties};
use super::markers::{self, Markers};
use super::tileset::{BLOCK, BLOCKS_PER_ROW};
use crate::markers::SIGN;
use crate::source::annotations::Door;
use crate::source::map::CONNECTIONS;

/// A map's pin file that pins nothing yet.
pub(super) const PINS: &str = r#"{
  "_by_tile_id": { "fence": [14] },
  "_by_position": { "places": [{ "x": 10, "y": 4, "width": 2, "height": 2, "class": "ground" }] },
  "places": []
}
"#;

/// A map whose tileset has `block_count` blocks, and whose first warps are these `doors`.
///
/// The map's id, label and number are left to the file's name and the cartridge, so that a copy
/// under another name is a new map.
pub(super) fn tmj(map: &Map, block_count: usize, doors: &[Door], markers: &Markers) -> Value {
    let source = format!("../tilesets/blocks_{}.tsj", map.tileset);
    let mut root = json::map(
        "Gen1Map",
        ([map.width, map.height].map(usize::from), BLOCK),
        json!({ "firstgid": 1, "source": source }),
        ("blocks", map.blocks.iter().copied().map(Some)),
    );
    // Any other number would be changed by Tiled's first save.
    let first_marker = 1 + block_count.max(1).next_multiple_of(BLOCKS_PER_ROW) as u32;
    let source = format!("../{}", json::path(&markers::path("tsj")));
    root["tilesets"] = json!([root["tilesets"][0], { "firstgid": first_marker, "source": source }]);
    // As text, because Tiled 1.8 drops the members of a class unless the project is open.
    let connections = CONNECTIONS.into_iter().filter_map(|(name, side)| {
        let connection = map.connections.get(&side)?;
        let text = format!("{}, {}", connection.map, connection.offset);
        Some((name, text.into()))
    });
    root["properties"] = properties(connections.chain([
        ("borderBlock", json!(map.border_block)),
        ("outdoor", json!(map.outdoor)),
    ]));

    let shown = |mut object: Value, tile: Option<u32>| {
        if let Some(tile) = tile {
            object["gid"] = json!(first_marker + tile);
        }
        object
    };
    let warps = map.warps.iter().enumerate().map(|(index, it)| {
        let number = doors.get(index).is_none().then_some(index + 1);
        warp(it, number, &doors.get(index).cloned().unwrap_or_default())
    });
    let signs = map.signs.iter().zip(1..).map(|(sign, number): (_, u32)| {
        let named = [("signIndex", json!(number)), ("text", json!(sign.text))];
        shown(
            object("Sign", "", [sign.x, sign.y], properties(named)),
            Some(SIGN),
        )
    });
    let characters =
        (map.objects.iter()).map(|it| shown(character(it), markers.tile_of(&it.sprite)));

    let (mut layers, mut last_id) = (vec![root["layers"][0].take()], 0);
    for (name, mut objects) in [
        ("warps", warps.collect::<Vec<_>>()),
        ("signs", signs.collect()),
        ("objects", characters.collect()),
        ("pins", Vec::new()),
        ("props", Vec::new()),
    ] {
        for object in &mut objects {
            last_id += 1;
            object["id"] = json!(last_id);
        }
        layers.push(json::object_layer(
            layers.len() as u64 + 1,
            name,
            objects.into(),
        ));
    }
    root["nextlayerid"] = json!(layers.len() + 1);
    root["nextobjectid"] = json!(last_id + 1);
    root["layers"] = layers.into();
    root
}

fn object(class: &str, name: &str, [x, y]: [i32; 2], properties: Value) -> Value {
    json!({
        "name": name, "type": class, "x": x * CELL_PX, "y": y * CELL_PX, "width": CELL_PX,
        "height": CELL_PX, "rotation": 0, "visible": true, "properties": properties,
    })
}

/// A warp's object, without an id.
pub(super) fn warp(warp: &Warp, number: Option<usize>, door: &Door) -> Value {
    let (map, arrival) = match &door.other_end {
        Some(name) => (format!("{}.{name}", warp.dest_map), None),
        None => (warp.dest_map.clone(), Some(warp.dest_warp)),
    };
    let named = [
        ("warpIndex", json!(number)),
        ("destMap", json!(map)),
        ("destWarp", json!(arrival)),
    ];
    object("Warp", &door.name, [warp.x, warp.y], properties(named))
}

fn character(it: &Object) -> Value {
    let named = [
        ("objectIndex", json!(it.index)),
        ("sprite", json!(it.sprite)),
        ("movement", json!(it.movement)),
        ("range", json!(it.range)),
        ("text", json!(it.text)),
        ("hidden", json!(it.hidden.then_some(true))),
        ("item", json!(it.item)),
        ("trainerClass", json!(it.trainer_class)),
        ("trainerParty", json!(it.trainer_party)),
        ("pokemon", json!(it.pokemon)),
        ("level", json!(it.level)),
    ];
    let name = it.name.as_deref().unwrap_or_default();
    object("Gen1Object", name, [it.x, it.y], properties(named))
}
