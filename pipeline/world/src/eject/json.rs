//! Tiled's JSON, laid out as Tiled lays it out, so that its first save changes only what was edited.

use std::fmt::Write as _;
use std::path::Path;

use serde::Serialize as _;
use serde_json::{Value, json};

/// The release of Tiled to write for. Each stamps its number in a file, and they differ in layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Release([u16; 3]);

impl Release {
    /// The oldest that is supported, and the one in Debian and Ubuntu. Later ones read its files.
    pub const OLDEST: Self = Self([1, 8, 2]);
    /// From here on, each row of a map has a line.
    const WITH_ROWS: Self = Self([1, 8, 3]);
    /// From here on, a map has a class.
    const WITH_CLASSES: Self = Self([1, 9, 0]);

    /// The one that saved a file, in JSON or XML.
    pub fn of(text: &str) -> Option<Self> {
        let rest = text.split_once("tiledversion")?.1;
        let number = rest
            .trim_start_matches(['"', ':', '=', ' '])
            .split('"')
            .next()?;
        let mut parts = number.split('.').map(|part| part.parse().ok());
        Some(Self([parts.next()??, parts.next()??, parts.next()??]))
    }

    /// A whole map or tileset.
    pub fn text(self, mut root: Value) -> String {
        // The format's own number has stayed at 1.10.
        const LAST_FORMAT: u16 = 10;
        let [major, minor, patch] = self.0;
        root["tiledversion"] = format!("{major}.{minor}.{patch}").into();
        root["version"] = format!("1.{}", minor.min(LAST_FORMAT)).into();
        if let Some(members) = root.as_object_mut().filter(|_| self < Self::WITH_CLASSES) {
            members.remove("class");
        }
        self.lay_out(&root)
    }

    /// A whole file, whatever it says about its version.
    pub fn lay_out(self, root: &Value) -> String {
        let width = root["width"].as_u64().filter(|_| self >= Self::WITH_ROWS);
        let mut writer = Writer {
            text: String::new(),
            row: width.map_or(0, |width| width as usize),
        };
        writer.value(root, 0);
        writer.text
    }
}

struct Writer {
    text: String,
    /// How many items of any list share a line, or 0 for all.
    row: usize,
}

impl Writer {
    fn value(&mut self, value: &Value, depth: usize) {
        let indent = "    ".repeat(depth);
        match value {
            Value::Array(items) => {
                self.text.push('[');
                for (at, item) in items.iter().enumerate() {
                    match at {
                        0 => {}
                        _ if at.is_multiple_of(self.row) => self.text.extend([",\n", &indent]),
                        _ => self.text += ", ",
                    }
                    self.value(item, depth + 1);
                }
                self.text.push(']');
            }
            Value::Object(members) => {
                match depth {
                    0 => self.text.push('{'),
                    _ => self.text.extend(["\n", &indent, "{\n"]),
                }
                let is_kept = |(key, member): &(&String, &Value)| {
                    !(matches!(key.as_str(), "properties" | "tiles") && **member == json!([]))
                };
                for (at, (key, member)) in members.iter().filter(is_kept).enumerate() {
                    self.text
                        .extend([if at == 0 { "" } else { ",\n" }, &indent, " "]);
                    self.string(key);
                    self.text.push(':');
                    self.value(member, depth + 1);
                }
                self.text.extend(["\n", &indent, "}"]);
            }
            Value::String(text) => self.string(text),
            Value::Number(number) if number.is_f64() => {
                _ = write!(self.text, "{}", number.as_f64().unwrap_or_default());
            }
            other => _ = write!(self.text, "{other}"),
        }
    }

    fn string(&mut self, text: &str) {
        for unit in Value::from(text).to_string().encode_utf16() {
            match u8::try_from(unit).ok().filter(u8::is_ascii) {
                Some(b'/') => self.text += "\\/",
                Some(byte) => self.text.push(byte.into()),
                None => _ = write!(self.text, "\\u{unit:04x}"),
            }
        }
    }
}

/// A whole project or world file, which Tiled indents the usual way.
pub(super) fn indented(root: &Value) -> Vec<u8> {
    let mut bytes = Vec::new();
    let layout = serde_json::ser::PrettyFormatter::with_indent(b"    ");
    root.serialize(&mut serde_json::Serializer::with_formatter(
        &mut bytes, layout,
    ))
    .expect("JSON can be written to memory");
    bytes.push(b'\n');
    bytes
}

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
        "type": "map", "class": class, "orientation": "orthogonal", "compressionlevel": -1,
        "renderorder": "right-down", "infinite": false, "width": width, "height": height,
        "tilewidth": tile, "tileheight": tile, "nextlayerid": 2, "nextobjectid": 1,
        "tilesets": [tileset],
        "layers": [{
            "id": 1, "name": layer, "type": "tilelayer", "x": 0, "y": 0, "opacity": 1,
            "visible": true, "width": width, "height": height, "data": gids,
        }],
    })
}

pub(super) fn object_layer(id: u64, name: &str, objects: Value) -> Value {
    json!({
        "id": id, "name": name, "type": "objectgroup", "x": 0, "y": 0, "opacity": 1,
        "visible": true, "draworder": "topdown", "objects": objects,
    })
}

/// A tileset of `count` tiles, each `tile` pixels square, cut from `image`.
pub(super) fn tileset(name: &str, image: &str, tile: usize, columns: usize, count: usize) -> Value {
    let rows = count.div_ceil(columns).max(1);
    json!({
        "type": "tileset", "name": name, "image": image,
        "imagewidth": columns * tile, "imageheight": rows * tile, "tilewidth": tile,
        "tileheight": tile, "columns": columns, "tilecount": columns * rows, "margin": 0,
        "spacing": 0,
    })
}

/// The properties that are drop-down lists, each with the name of its list in the Tiled project.
pub(super) const LISTS: [(&str, &str); 8] = [
    ("allow", "Allow"),
    ("destMap", "Destination"),
    ("generator", "Generator"),
    ("map", "MapId"),
    ("movement", "Movement"),
    ("range", "Range"),
    ("shape", "Shape"),
    ("sprite", "Sprite"),
];

pub(super) fn list_of(property: &str) -> Option<&'static str> {
    let found = LISTS.iter().find(|(name, _)| *name == property);
    found.map(|&(_, list)| list)
}

pub(super) fn type_of(value: &Value) -> &'static str {
    match value {
        Value::Bool(_) => "bool",
        Value::Number(_) => "int",
        _ => "string",
    }
}

/// Custom properties, in Tiled's order. Those without a value are left out.
pub(super) fn properties<'a>(named: impl IntoIterator<Item = (&'a str, Value)>) -> Value {
    let mut named: Vec<_> = named.into_iter().collect();
    named.retain(|(_, value)| !value.is_null() && value != "");
    named.sort_by_key(|&(name, _)| name);
    let entries = named.into_iter().map(|(name, value)| {
        let mut entry = json!({ "name": name, "type": type_of(&value), "value": value });
        if let Some(list) = list_of(name) {
            entry["propertytype"] = list.into();
        }
        entry
    });
    entries.collect()
}

/// A relative path as Tiled writes it on every platform.
pub(super) fn path(path: &Path) -> String {
    let parts: Vec<_> = path.iter().map(|part| part.to_string_lossy()).collect();
    parts.join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_layout_is_that_of_the_release() {
        let root =
            json!({"width": 2, "layers": [{"data": [1, 2, 3, 4]}, {"name": "é/\n"}], "x": 8.0});
        let old = "{ \"layers\":[\n        {\n         \"data\":[1, 2, 3, 4]\n        }, \n        {\n         \
                   \"name\":\"\\u00e9\\/\\n\"\n        }],\n \"width\":2,\n \"x\":8\n}";
        assert_eq!(Release::OLDEST.lay_out(&root), old);
        let new = Release::of("<map tiledversion=\"1.11.2\">").unwrap();
        assert_eq!(new.lay_out(&root), old.replace("2, 3", "2,\n            3"));
        assert_eq!(Release::of(&new.text(root)), Some(new));
    }
}
