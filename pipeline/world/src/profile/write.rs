//! Writes a tileset's shapes as a pin file.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use vxcook_model::shapes::{
    Area, Base, Blueprint, Class, Form, Furniture, FurniturePart, House, PartKind, Shapes, Span,
    Template,
};

use super::entry::SIDES;
use super::scenery;
use super::template::SEAL_LETTERS;

/// Lines are kept within this many characters, except for plain lists of numbers.
const LINE_WIDTH: usize = 100;

/// A JSON pin file that gives exactly `shapes`, whatever it is laid over.
pub(crate) fn write_tileset_pins(shapes: &Shapes) -> String {
    let heights: BTreeMap<_, _> = shapes.heights.iter().map(|(c, h)| (c.name(), h)).collect();
    let mut entries = vec![("replace", json!(true))];
    for &class in Class::ALL {
        let tiles = shapes.pins.iter().filter(|(_, pinned)| **pinned == class);
        entries.push((class.name(), tiles.map(|(tile, _)| *tile).collect()));
    }
    entries.extend(conditions(shapes));
    entries.push(("heights", json!(heights)));
    entries.retain(|(_, value)| !is_blank(value));
    entries.extend(scenery::write(&shapes.scenery));
    if !shapes.buildings.is_empty() {
        entries.push(("buildings", shapes.buildings.iter().map(template).collect()));
    }
    let items = entries.iter().map(|(key, value)| (label(key), value));
    lines(['{', '}'], items, 0) + "\n"
}

fn conditions(shapes: &Shapes) -> [(&'static str, Value); 2] {
    SIDES.map(|(side, key, neighbour_key)| {
        let by_tile = shapes.conditional_pins.iter().map(|(tile, pins)| {
            let pins = pins.iter().filter(|pin| pin.side == side);
            let rules =
                pins.map(|pin| json!({ neighbour_key: pin.tiles, "class": pin.class.name() }));
            (tile.to_string(), rules.collect::<Value>())
        });
        (key, tidy(by_tile.collect()))
    })
}

fn template(template: &Template) -> Value {
    let pattern = json!({
        "id": template.id, "tiles": template.tiles, "keep": template.keep,
        "support": unless(template.support, 0),
    });
    let model = (template.blueprint.as_ref()).map_or(json!({ "claimOnly": true }), blueprint);
    join(pattern, model)
}

fn blueprint(blueprint: &Blueprint) -> Value {
    let sealed = SEAL_LETTERS
        .iter()
        .zip(blueprint.seal)
        .filter(|(_, sealed)| *sealed);
    let seal: String = sealed.map(|(letter, _)| letter).collect();
    let corners = |area: &Area| [area.columns.0, area.rows.0, area.columns.1, area.rows.1];
    let drawing = json!({
        "topRows": blueprint.top_rows, "seal": unless(seal, String::new()),
        "scrub": blueprint.scrub.iter().map(corners).collect::<Vec<_>>(),
        "panes": unless(blueprint.panes, true), "depthPx": blueprint.depth,
    });
    let form = match &blueprint.form {
        Form::House(form) => house(form),
        Form::Furniture(form) => furniture(form),
    };
    join(drawing, form)
}

fn house(house: &House) -> Value {
    json!({
        "roofRows": house.roof_rows, "roofBack": house.roof_back, "roofFront": house.roof_front,
        "roofCycle": house.roof_cycle, "slab": house.slab, "frontEave": house.front_eave,
        "ledge": house.ledge,
    })
}

fn furniture(furniture: &Furniture) -> Value {
    let base = match &furniture.base {
        Base::Floor => json!({}),
        Base::Desk(desk) => json!({ "desk": tidy(json!({
            "fascia": desk.fascia, "base": desk.base, "top": desk.top, "x": desk.columns,
            "lid": desk.white.then_some("white"), "z": unless(desk.z, 0), "depthPx": desk.depth,
        })) }),
        Base::Tray(tray) => json!({ "tray": {
            "top": tray.top, "front": tray.front, "x": tray.columns, "inner": tray.inner,
            "floor": tray.floor,
        } }),
    };
    let wall = furniture.wall.as_ref().map(|wall| {
        json!({ "x": wall.column, "cycle": wall.cycle, "h": wall.height, "depthPx": wall.depth })
    });
    join(
        base,
        json!({ "wall": wall, "parts": furniture.parts.iter().map(part).collect::<Value>() }),
    )
}

fn part(part: &FurniturePart) -> Value {
    let area = |columns: Span, rows: Span| json!({ "x": columns, "rows": rows });
    let kind = match &part.kind {
        PartKind::Upright(upright) => json!({
            "kind": "upright", "top": upright.top, "facade": upright.facade,
            "depth": upright.depth, "rise": unless(upright.rise, 0),
            "stretch": unless(upright.stretch, false),
            "inset": upright.inset.map(|inset| area(inset.columns, inset.rows)),
        }),
        PartKind::Flat { rows, at, thick } => {
            json!({ "kind": "flat", "rows": rows, "at": at, "thick": unless(*thick, 1) })
        }
        PartKind::Box {
            rows,
            depth,
            base,
            cycle,
        } => {
            json!({ "kind": "box", "rows": rows, "depth": depth, "base": base, "cycle": cycle })
        }
        PartKind::Iso { rows, plan } => json!({ "kind": "iso", "rows": rows, "plan": plan }),
    };
    join(kind, json!({ "x": part.columns, "z": part.z }))
}

fn unless<T: PartialEq>(value: T, default: T) -> Option<T> {
    (value != default).then_some(value)
}

/// The keys of two objects together, tidied.
fn join(mut first: Value, second: Value) -> Value {
    if let (Value::Object(first), Value::Object(second)) = (&mut first, second) {
        first.extend(second);
    }
    tidy(first)
}

/// Drops the keys that say nothing. `parts` stays, since it marks a template as furniture.
fn tidy(mut value: Value) -> Value {
    if let Value::Object(object) = &mut value {
        object.retain(|key, value| key == "parts" || !is_blank(value));
    }
    value
}

fn is_blank(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.is_empty(),
        Value::Object(object) => object.is_empty(),
        other => other.is_null(),
    }
}

fn label(key: &str) -> String {
    format!("{}: ", json!(key))
}

/// Lays out a value that starts after `used` characters, on one line where that reads well.
fn layout(value: &Value, depth: usize, used: usize) -> String {
    let (brackets, items): (_, Vec<_>) = match value {
        Value::Array(items) => (
            ['[', ']'],
            items.iter().map(|v| (String::new(), v)).collect(),
        ),
        Value::Object(object) => {
            let mut entries: Vec<_> = object.iter().collect();
            entries.sort_by_key(|(key, _)| {
                let leading = ["id", "kind", "tiles"]
                    .iter()
                    .position(|first| first == key);
                (leading.unwrap_or(usize::MAX), key.parse::<u8>().ok())
            });
            (
                ['{', '}'],
                entries
                    .into_iter()
                    .map(|(key, v)| (label(key), v))
                    .collect(),
            )
        }
        scalar => return scalar.to_string(),
    };
    let all = |test: fn(&Value) -> bool| value.is_array() && items.iter().all(|(_, v)| test(v));
    let parts = items
        .iter()
        .map(|(label, v)| label.clone() + &layout(v, 0, 0));
    let inline = format!(
        "{}{}{}",
        brackets[0],
        parts.collect::<Vec<_>>().join(", "),
        brackets[1]
    );
    // The rows of a pattern or a mask go under one another, as they are on the map.
    let grid = items.len() > 1 && (all(Value::is_array) || all(Value::is_string));
    let fits = !grid && !inline.contains('\n') && used + inline.len() < LINE_WIDTH;
    if fits || all(Value::is_number) {
        inline
    } else {
        lines(brackets, items.into_iter(), depth)
    }
}

fn lines<'v>(
    [open, close]: [char; 2],
    items: impl Iterator<Item = (String, &'v Value)>,
    depth: usize,
) -> String {
    let indent = "  ".repeat(depth);
    let lines = items.map(|(label, value)| {
        let start = format!("{indent}  {label}");
        let value = layout(value, depth + 1, start.len());
        start + &value
    });
    format!(
        "{open}\n{}\n{indent}{close}",
        lines.collect::<Vec<_>>().join(",\n")
    )
}
