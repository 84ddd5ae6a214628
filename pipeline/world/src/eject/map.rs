//! A map for Tiled.

use serde_json::{Value, json};
use vxcook_model::{Map, Object};
use vxcook_spec::CELL_PX;

use super::json::{self, properties};
use super::tileset::BLOCK;
use crate::source::map::CONNECTIONS;

/// A map's pin file that pins nothing yet.
pub(super) const PINS: &str = r#"{
  "_by_tile_id": { "fence": [14] },
  "_by_position": { "places": [{ "x": 10, "y": 4, "width": 2, "height": 2, "class": "ground" }] },
  "places": []
}
"#;

/// The map's id, label and number are left to the file's name and the cartridge, so that a copy
/// under another name is a new map.
pub(super) fn tmj(map: &Map) -> String {
    let source = format!("../tilesets/blocks_{}.tsj", map.tileset);
    let mut root = json::map(
        "Gen1Map",
        ([map.width, map.height].map(usize::from), BLOCK),
        json!({ "firstgid": 1, "source": source }),
        ("blocks", map.blocks.iter().copied().map(Some)),
    );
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

    let mut last_id = 0;
    let mut object = |class: &str, name: &str, [x, y]: [i32; 2], properties: Value| {
        last_id += 1;
        json!({
            "id": last_id, "name": name, "type": class, "x": x * CELL_PX, "y": y * CELL_PX,
            "width": CELL_PX, "height": CELL_PX, "rotation": 0, "visible": true, "properties": properties,
        })
    };
    let warps = map.warps.iter().zip(1..).map(|(warp, number): (_, u32)| {
        let named = [
            ("warpIndex", json!(number)),
            ("destMap", json!(warp.dest_map)),
            ("destWarp", json!(warp.dest_warp)),
        ];
        object("Warp", "", [warp.x, warp.y], properties(named))
    });
    let warps: Value = warps.collect();
    let signs = map.signs.iter().zip(1..).map(|(sign, number): (_, u32)| {
        let named = [("signIndex", json!(number)), ("text", json!(sign.text))];
        object("Sign", "", [sign.x, sign.y], properties(named))
    });
    let signs: Value = signs.collect();
    let characters = map.objects.iter().map(|it| {
        let name = it.name.as_deref().unwrap_or_default();
        object("Gen1Object", name, [it.x, it.y], character(it))
    });
    let characters: Value = characters.collect();

    let mut layers = vec![root["layers"][0].take()];
    for (name, objects) in [
        ("warps", warps),
        ("signs", signs),
        ("objects", characters),
        ("pins", json!([])),
        ("props", json!([])),
    ] {
        layers.push(json!({
            "id": layers.len() + 1, "name": name, "type": "objectgroup", "x": 0, "y": 0,
            "opacity": 1, "visible": true, "draworder": "topdown", "objects": objects,
        }));
    }
    root["nextlayerid"] = json!(layers.len() + 1);
    root["nextobjectid"] = json!(last_id + 1);
    root["layers"] = layers.into();
    json::text(&root)
}

fn character(object: &Object) -> Value {
    properties([
        ("objectIndex", json!(object.index)),
        ("sprite", json!(object.sprite)),
        ("movement", json!(object.movement)),
        ("range", json!(object.range)),
        ("text", json!(object.text)),
        ("hidden", json!(object.hidden.then_some(true))),
        ("item", json!(object.item)),
        ("trainerClass", json!(object.trainer_class)),
        ("trainerParty", json!(object.trainer_party)),
        ("pokemon", json!(object.pokemon)),
        ("level", json!(object.level)),
    ])
}
