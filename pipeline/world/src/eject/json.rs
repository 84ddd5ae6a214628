//! The pieces of Tiled's JSON, laid out so that a small edit makes a small diff.

use std::path::Path;

use serde_json::{Value, json};

const LINE_WIDTH: usize = 120;

/// A map of `size` tiles, each `tile` pixels square. Its first layer holds `ids`.
pub(super) fn map(
    class: &str,
    (size, tile): ([usize; 2], usize),
    tileset: Value,
    (layer, ids): (&str, impl Iterator<Item = Option<u8>>),
) -> Value {
    let [width, height] = size;
    let gids: Value = ids.map(|id| id.map_or(0, |id| u32::from(id) + 1)).collect();
    json!({
        "type": "map", "version": "1.10", "class": class, "orientation": "orthogonal",
        "renderorder": "right-down", "infinite": false, "width": width, "height": height,
        "tilewidth": tile, "tileheight": tile, "nextlayerid": 2, "nextobjectid": 1,
        "tilesets": [tileset],
        "layers": [{
            "id": 1, "name": layer, "type": "tilelayer", "x": 0, "y": 0, "opacity": 1,
            "visible": true, "width": width, "height": height, "data": gids,
        }],
    })
}

/// A tileset of `count` tiles, each `tile` pixels square, cut from `image`.
pub(super) fn tileset(name: &str, image: &str, tile: usize, columns: usize, count: usize) -> Value {
    let rows = count.div_ceil(columns).max(1);
    json!({
        "type": "tileset", "version": "1.10", "name": name, "image": image,
        "imagewidth": columns * tile, "imageheight": rows * tile, "tilewidth": tile,
        "tileheight": tile, "columns": columns, "tilecount": columns * rows, "margin": 0,
        "spacing": 0,
    })
}

/// Custom properties, in Tiled's order. Those without a value are left out.
pub(super) fn properties<'a>(named: impl IntoIterator<Item = (&'a str, Value)>) -> Value {
    let mut named: Vec<_> = named.into_iter().collect();
    named.retain(|(_, value)| !value.is_null() && value != "");
    named.sort_by_key(|&(name, _)| name);
    let entries = named.into_iter().map(|(name, value)| {
        let kind = match value {
            Value::Bool(_) => "bool",
            Value::Number(_) => "int",
            _ => "string",
        };
        json!({ "name": name, "type": kind, "value": value })
    });
    entries.collect()
}

/// A relative path as Tiled writes it on every platform.
pub(super) fn path(path: &Path) -> String {
    let parts: Vec<_> = path.iter().map(|part| part.to_string_lossy()).collect();
    parts.join("/")
}

/// A whole file.
pub(super) fn text(value: &Value) -> String {
    lay_out(value, "") + "\n"
}

fn lay_out(value: &Value, indent: &str) -> String {
    let inline = value.to_string();
    if indent.len() + inline.len() <= LINE_WIDTH && value.get("data").is_none() {
        return inline;
    }
    let inner = format!("{indent}  ");
    let ([open, close], lines): (_, Vec<String>) = match value {
        Value::Array(items) => (
            ['[', ']'],
            items.iter().map(|item| lay_out(item, &inner)).collect(),
        ),
        Value::Object(members) => {
            let member = |(key, member): (&String, &Value)| match (&**key, value["width"].as_u64())
            {
                ("data", Some(width)) => format!("\"data\": {}", rows(member, width, &inner)),
                _ => format!("{}: {}", json!(key), lay_out(member, &inner)),
            };
            (['{', '}'], members.iter().map(member).collect())
        }
        _ => return inline,
    };
    let lines = lines.join(&format!(",\n{inner}"));
    format!("{open}\n{inner}{lines}\n{indent}{close}")
}

/// A layer's gids, one line for each row of the map.
fn rows(gids: &Value, width: u64, indent: &str) -> String {
    let gids = gids.as_array().map_or(&[][..], Vec::as_slice);
    let rows = gids.chunks(width.max(1) as usize).map(|row| {
        let cells = row.iter().map(|gid| format!("{:>3}", gid.to_string()));
        format!("{indent}  {}", cells.collect::<Vec<_>>().join(","))
    });
    format!("[\n{}\n{indent}]", rows.collect::<Vec<_>>().join(",\n"))
}
