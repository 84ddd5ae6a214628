//! Pins for one map, by tile id and by position.

use std::path::Path;

use vxcook_model::{Diagnostic, Map};

use super::entry::{class_names, read_class, read_pins};
use crate::data::{Reader, Value};

/// The longest side of one pinned rectangle, in tiles.
const MAX_SIDE: i32 = 256;
/// How many tiles a file may pin by position.
const MAX_PLACES: i32 = 1 << 20;

/// Adds the pins of a file to `map`, which must have its final size.
/// `file` is only named in diagnostics.
pub(crate) fn read_map_pins(file: &Path, bytes: &[u8], map: &mut Map) -> Vec<Diagnostic> {
    let mut reader = Reader::new(file);
    if let Some(root) = reader.parse(bytes) {
        reader.record(&root, &[&["places"][..], &class_names()].concat());
        map.pins.tiles.extend(read_pins(&mut reader, &root));
        let mut pinned = 0;
        for place in root.get("places").map_or(&[][..], |list| reader.list(list)) {
            pinned += read_place(&mut reader, place, map).unwrap_or(0);
            if pinned > MAX_PLACES {
                let error = Diagnostic::error(format!("more than {MAX_PLACES} tiles are pinned"));
                reader.report(place.at, error.hint("pin by tile id instead"));
                break;
            }
        }
    }
    reader.finish()
}

/// Pins one rectangle, and says how many tiles it has.
fn read_place(reader: &mut Reader, place: &Value, map: &mut Map) -> Option<i32> {
    reader.record(place, &["x", "y", "width", "height", "class"])?;
    let class = read_class(reader, place);
    let [x, y] = ["x", "y"].map(|key| {
        let value = reader.required(place, key)?;
        reader.int(value, 0..=i32::from(u16::MAX))
    });
    let [width, height] = ["width", "height"]
        .map(|key| (place.get(key)).map_or(Some(1), |value| reader.int(value, 1..=MAX_SIDE)));
    let (class, x, y, width, height) = (class?, x?, y?, width?, height?);
    let [columns, rows] = map.size_in_tiles();
    if x + width > columns || y + height > rows {
        let message = format!("the pin at tile {x},{y} reaches outside the map");
        let hint = format!(
            "{} is {columns} by {rows} tiles of 8 px, counted from 0",
            map.id
        );
        reader.report(place.at, Diagnostic::warning(message).hint(hint));
    }
    for row in y..rows.min(y + height) {
        for column in x..columns.min(x + width) {
            map.pins.places.insert([column, row], class);
        }
    }
    Some(width * height)
}
