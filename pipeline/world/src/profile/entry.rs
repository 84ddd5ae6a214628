//! One tileset's entry: pins, conditional pins and heights.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use vxcook_model::Diagnostic;
use vxcook_model::shapes::{Class, ConditionalPin, Shapes, Side};

use super::{scenery, template};
use crate::data::{Position, Reader, Value};

const HEIGHTS: RangeInclusive<i16> = -32..=128;

/// For each side, its key in an entry and its key in a rule.
pub(super) const SIDES: [(Side, &str, &str); 2] = [
    (Side::Above, "when_above", "above"),
    (Side::Below, "when_below", "below"),
];

/// Lays `entry` over `shapes`. The caller reads `other_keys` itself.
pub(super) fn read(reader: &mut Reader, entry: &Value, other_keys: &[&str], shapes: &mut Shapes) {
    let own_keys = ["heights", "when_above", "when_below", "buildings"];
    let known = [&class_names()[..], &own_keys, scenery::KEYS, other_keys].concat();
    if reader.record(entry, &known).is_none() {
        return;
    }
    if let Some(heights) = entry.get("heights") {
        read_heights(reader, heights, shapes);
    }
    let pins = read_pins(reader, entry);
    (shapes.conditional_pins).retain(|tile, _| !pins.contains_key(tile));
    shapes
        .conditional_pins
        .extend(read_conditions(reader, entry));
    shapes.pins.extend(pins);
    scenery::read(reader, entry, &mut shapes.scenery);
    if let Some(templates) = entry.get("buildings") {
        template::read_list(reader, templates, &mut shapes.buildings);
    }
}

pub(super) fn class_names() -> Vec<&'static str> {
    Class::ALL.iter().map(|class| class.name()).collect()
}

/// The `class` that `table` must have.
pub(super) fn read_class(reader: &mut Reader, table: &Value) -> Option<Class> {
    let classes: Vec<_> = Class::ALL
        .iter()
        .map(|&class| (class.name(), class))
        .collect();
    let name = reader.required(table, "class")?;
    reader.choice(name, "class", &classes)
}

pub(super) fn read_heights(reader: &mut Reader, heights: &Value, shapes: &mut Shapes) {
    reader.record(heights, &class_names());
    for &class in Class::ALL {
        let height = heights.get(class.name());
        if let Some(height) = height.and_then(|height| reader.int(height, HEIGHTS)) {
            shapes.heights.insert(class, height);
        }
    }
}

/// The tile lists under class names. Of two pins for a tile, the class that is later in the
/// alphabet wins, since the order of keys does not survive conversion between Lua and JSON.
pub(super) fn read_pins(reader: &mut Reader, entry: &Value) -> BTreeMap<u8, Class> {
    let mut classes = Class::ALL.to_vec();
    classes.sort_by_key(|class| std::cmp::Reverse(class.name()));
    let mut pins = BTreeMap::<u8, (Class, Position)>::new();
    for class in classes {
        let items = entry
            .get(class.name())
            .map_or(&[][..], |list| reader.list(list));
        for item in items {
            let Some(tile) = reader.int(item, 0..=u8::MAX) else {
                continue;
            };
            let (winner, at) = *pins.entry(tile).or_insert((class, item.at));
            if winner != class {
                let (winner, loser) = (winner.name(), class.name());
                let message = format!("tile {tile} is pinned twice, as `{loser}` and `{winner}`");
                let hint = format!("`{winner}` on line {} is used; remove one of them", at.line);
                reader.report(item.at, Diagnostic::warning(message).hint(hint));
            }
        }
    }
    pins.into_iter()
        .map(|(tile, (class, _))| (tile, class))
        .collect()
}

fn read_conditions(reader: &mut Reader, entry: &Value) -> BTreeMap<u8, Vec<ConditionalPin>> {
    let mut conditions = BTreeMap::<u8, Vec<_>>::new();
    for (side, key, neighbour_key) in SIDES {
        let Some(by_tile) = entry.get(key) else {
            continue;
        };
        for (tile, rules) in reader.numbered(by_tile, 0..=u8::MAX) {
            for rule in reader.list(rules) {
                if let Some(pin) = read_rule(reader, rule, side, neighbour_key) {
                    conditions.entry(tile).or_default().push(pin);
                }
            }
        }
    }
    conditions
}

fn read_rule(reader: &mut Reader, rule: &Value, side: Side, key: &str) -> Option<ConditionalPin> {
    reader.record(rule, &[key, "class"])?;
    let class = read_class(reader, rule);
    let tiles = reader.required(rule, key)?;
    Some(ConditionalPin {
        side,
        tiles: reader.bytes(tiles).into_iter().collect(),
        class: class?,
    })
}
