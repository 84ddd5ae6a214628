//! The objects on a Tiled map: warps, signs, characters, pins and props.

use std::collections::BTreeMap;

use vxcook_model::shapes::Class;
use vxcook_model::{Diagnostic, Map, Object, Place, Sign, Warp, did_you_mean};
use vxcook_spec::{BLOCK_PX, BLOCK_TILES, CELL_PX, TILE_PX};

use super::annotations::{Annotations, Door, warp};
use super::{props, speech};
use crate::names;
use crate::report::{Report, suggest};
use crate::tiled::{self, PropertyReader};

const CELL: f64 = CELL_PX as f64;
const TILE: f64 = TILE_PX as f64;
const BLOCK: f64 = BLOCK_PX as f64;
/// All of a map's pin objects together may cover this many tiles.
const MAX_PINNED: i64 = 1 << 21;

#[derive(Clone, Copy)]
enum Kind {
    Warp,
    Sign,
    Character,
    Pin,
    Prop,
}

/// Each kind with its class, the layer that implies it, and its name in messages.
const KINDS: [(Kind, &str, &str, &str); 5] = [
    (Kind::Warp, "Warp", "warps", "warp"),
    (Kind::Sign, "Sign", "signs", "sign"),
    (Kind::Character, "Gen1Object", "objects", "object"),
    (Kind::Pin, "Pin", "pins", "pin"),
    (Kind::Prop, "Prop", "props", "prop"),
];

/// Puts the objects on `map`, and returns the text that was typed into them, by constant.
///
/// They are placed as the editor shows them over `blocks`, wherever that layer lies.
pub(super) fn read(
    objects: &[tiled::Object],
    blocks: &tiled::Grid,
    map: &mut Map,
    annotations: &mut Annotations,
    report: &mut Report,
) -> BTreeMap<String, String> {
    let (mut warps, mut signs, mut characters) = (Vec::new(), Vec::new(), Vec::new());
    let mut pin_budget = MAX_PINNED;
    let origin = [0, 1].map(|axis| f64::from(blocks.origin[axis]) * BLOCK + blocks.offset[axis]);
    for object in objects {
        let corner = [object.x - origin[0], object.y - origin[1]];
        let cell = cell_of(object, corner);
        let Some((kind, noun)) = kind_of(object, cell, report) else {
            continue;
        };
        let owner = match object.name.as_str() {
            "" => format!("{noun} (id {})", object.id),
            name if name.starts_with(noun) => name.to_owned(),
            name => format!("{noun} `{name}`"),
        };
        let mut properties =
            object
                .properties
                .reader(owner, Some(Place::Cell(cell[0], cell[1])), report);
        check_shape(object, kind, &mut properties);
        if matches!(kind, Kind::Warp | Kind::Sign | Kind::Character) {
            check_grid(object, corner, &mut properties);
            annotations.allow(Some(cell), &mut properties);
        }
        match kind {
            Kind::Warp => warps.push(Event::new(
                cell,
                "warpIndex",
                &mut properties,
                |cell, properties| warp(&object.name, cell, properties),
            )),
            Kind::Sign => signs.push(Event::new(cell, "signIndex", &mut properties, sign)),
            Kind::Character => characters.push(Event::new(
                cell,
                "objectIndex",
                &mut properties,
                |cell, properties| character(object, cell, properties),
            )),
            Kind::Pin => pin(object, corner, map, &mut pin_budget, &mut properties),
            Kind::Prop => {
                map.props.push(props::read(
                    &object.name,
                    object.id,
                    corner,
                    [object.width, object.height],
                    &mut properties,
                ));
                continue;
            }
        }
        properties.finish();
    }
    map.props.sort_by_key(|prop| prop.id);
    (map.warps, annotations.doors) = number_warps(warps, report);
    map.signs = in_order(signs).into_iter().map(|sign| sign.value).collect();
    map.objects = number_characters(characters, report);
    speech::lift(map)
}

fn kind_of(
    object: &tiled::Object,
    [x, y]: [i32; 2],
    report: &mut Report,
) -> Option<(Kind, &'static str)> {
    let found = KINDS
        .iter()
        .find(|(_, class, layer, _)| match object.class.as_str() {
            "" if object.properties.get("shape").is_some()
                && !object.layer.eq_ignore_ascii_case("props") =>
            {
                *class == "Pin"
            }
            "" => object.layer.eq_ignore_ascii_case(layer),
            typed => typed.eq_ignore_ascii_case(class),
        });
    if found.is_none() {
        let classes = KINDS.map(|(_, class, ..)| class);
        let choices = format!(
            "give it one of the classes {}, or start its layer's name with `_`",
            classes.join(", ")
        );
        let finding = match did_you_mean(&object.class, classes) {
            Some(hint) => Diagnostic::error(format!("unknown class `{}`", object.class)).hint(hint),
            None if object.class.is_empty() => Diagnostic::warning(format!(
                "an object on the layer `{}` has no class and is not cooked",
                object.layer
            ))
            .hint(choices),
            None => Diagnostic::warning(format!(
                "an object of the unknown class `{}` is not cooked",
                object.class
            ))
            .hint(choices),
        };
        report.add(finding.at(Place::Cell(x, y)));
    }
    found.map(|&(kind, .., noun)| (kind, noun))
}

fn is_point(object: &tiled::Object) -> bool {
    object.width == 0.0 && object.height == 0.0
}

/// A point marks the cell that it lies in, and a shape the cell nearest to its corner.
fn cell_of(object: &tiled::Object, corner: [f64; 2]) -> [i32; 2] {
    corner.map(|pixels| if is_point(object) { (pixels / CELL).floor() } else { (pixels / CELL).round() } as i32)
}

/// Warns of an object that is cooked somewhere else than the editor draws it.
fn check_shape(object: &tiled::Object, kind: Kind, properties: &mut PropertyReader<'_>) {
    if object.is_outline {
        properties.add(
            Diagnostic::warning("it is a polygon, which is cooked as its first point")
                .hint("draw it with the rectangle or the point tool"),
        );
    }
    if object.rotation != 0.0 {
        let hint = match kind {
            Kind::Prop => "set Rotation to 0 and use the property `turns`",
            _ => "set Rotation to 0",
        };
        properties.add(Diagnostic::warning("its rotation is not cooked").hint(hint));
    }
}

fn check_grid(object: &tiled::Object, corner: [f64; 2], properties: &mut PropertyReader<'_>) {
    let is_off = |pixels: f64| (pixels - (pixels / CELL).round() * CELL).abs() > 1.0;
    if !is_point(object) && corner.into_iter().any(is_off) {
        properties.add(
            Diagnostic::warning("it is off the 16 px grid, so the nearest cell is used")
                .hint("turn on View > Snapping > Snap to Fine Grid, with 2 divisions"),
        );
    }
}

/// A warp, sign or character before it has its place in the map's list.
struct Event<T> {
    number: Option<u32>,
    cell: [i32; 2],
    value: T,
}

impl<T> Event<T> {
    fn new(
        cell: [i32; 2],
        number: &'static str,
        properties: &mut PropertyReader<'_>,
        read: impl FnOnce([i32; 2], &mut PropertyReader<'_>) -> T,
    ) -> Self {
        // Zero is the class's default, and means that it has no number yet.
        let number = properties
            .number(number, 0..=u16::MAX.into())
            .filter(|&number| number > 0);
        Self {
            number,
            cell,
            value: read(cell, properties),
        }
    }

    fn place(&self) -> Place {
        Place::Cell(self.cell[0], self.cell[1])
    }
}

/// Numbered events first, then the others in reading order.
fn in_order<T>(mut events: Vec<Event<T>>) -> Vec<Event<T>> {
    events.sort_by_key(|event| {
        (
            event.number.unwrap_or(u32::MAX),
            event.cell[1],
            event.cell[0],
        )
    });
    events
}

/// Reports each event that has the number of the one before it, and says whether there was one.
fn report_repeats<T>(events: &[Event<T>], property: &str, report: &mut Report) -> bool {
    let mut any = false;
    for pair in events.windows(2) {
        if let Some(number) = pair[1].number.filter(|_| pair[0].number == pair[1].number) {
            let message = format!(
                "duplicate `{property}` {number}: it is also at {}",
                pair[0].place()
            );
            report.add(
                Diagnostic::error(message)
                    .at(pair[1].place())
                    .hint("give the copy a number of its own, or remove the property"),
            );
            any = true;
        }
    }
    any
}

fn number_warps(warps: Vec<Event<(Warp, Door)>>, report: &mut Report) -> (Vec<Warp>, Vec<Door>) {
    let warps = in_order(warps);
    if !report_repeats(&warps, "warpIndex", report) {
        let mut numbered = warps
            .iter()
            .zip(1..)
            .filter_map(|(warp, at)| Some((warp, warp.number?, at)));
        if let Some((warp, number, at)) = numbered.find(|&(_, number, at)| number != at) {
            report.add(
                Diagnostic::warning(format!("there is no warp {at}, so warp {number} takes that number"))
                    .at(warp.place())
                    .hint("number the warps from 1 without gaps, and check each `destWarp` that leads here"),
            );
        }
    }
    warps.into_iter().map(|warp| warp.value).collect()
}

fn number_characters(characters: Vec<Event<Object>>, report: &mut Report) -> Vec<Object> {
    let characters = in_order(characters);
    report_repeats(&characters, "objectIndex", report);
    let mut index = 0;
    let numbered = characters.into_iter().map(|character| {
        index = character.number.unwrap_or(index + 1);
        Object {
            index,
            ..character.value
        }
    });
    numbered.collect()
}

fn sign([x, y]: [i32; 2], properties: &mut PropertyReader<'_>) -> Sign {
    Sign {
        x,
        y,
        text: properties.text("text").unwrap_or_default(),
    }
}

/// The values of `movement`, the default first.
pub(crate) const MOVEMENTS: &[&str] = &["STAY", "WALK"];
/// The values of `range`, the default first.
pub(crate) const RANGES: &[&str] = &[
    "NONE",
    "DOWN",
    "UP",
    "LEFT",
    "RIGHT",
    "ANY_DIR",
    "UP_DOWN",
    "LEFT_RIGHT",
    "BOULDER_MOVEMENT_BYTE_2",
];

fn character(
    object: &tiled::Object,
    [x, y]: [i32; 2],
    properties: &mut PropertyReader<'_>,
) -> Object {
    let sprite = properties
        .word("sprite")
        .map(|sprite| names::sprite(&sprite));
    if sprite.is_none() {
        properties.missing(
            "sprite",
            "name a picture in sprites/, or one of the cartridge's sprites",
        );
    }
    Object {
        index: 0,
        name: Some(object.name.clone()).filter(|name| !name.is_empty()),
        x,
        y,
        sprite: sprite.unwrap_or_default(),
        movement: choice(properties, "movement", MOVEMENTS),
        range: choice(properties, "range", RANGES),
        text: properties.text("text").unwrap_or_default(),
        hidden: properties.flag("hidden").unwrap_or(false),
        item: properties.word("item"),
        trainer_class: properties.word("trainerClass"),
        trainer_party: properties
            .number("trainerParty", 0..=255)
            .filter(|&party| party > 0),
        pokemon: properties.word("pokemon"),
        level: properties
            .number("level", 0..=255)
            .filter(|&level| level > 0),
    }
}

fn choice(properties: &mut PropertyReader<'_>, name: &'static str, choices: &[&str]) -> String {
    let word = properties
        .word(name)
        .map_or_else(|| choices[0].to_owned(), |word| names::constant(&word));
    if !choices.contains(&word.as_str()) {
        properties.add(
            Diagnostic::error(format!("unknown {name} `{word}`"))
                .hint(suggest(&word, choices.iter().copied())),
        );
    }
    word
}

/// Pins the tiles under a rectangle, or the one under a point.
fn pin(
    object: &tiled::Object,
    corner: [f64; 2],
    map: &mut Map,
    budget: &mut i64,
    properties: &mut PropertyReader<'_>,
) {
    let named = Class::from_name(&object.name).map(|class| class.name().to_owned());
    let Some(shape) = properties.word("shape").or(named) else {
        return properties.missing(
            "shape",
            "name the class that these tiles take, such as `wall`",
        );
    };
    let Some(class) = Class::from_name(&shape.to_lowercase()) else {
        let hint = suggest(&shape, Class::ALL.iter().map(|class| class.name()));
        return properties.add(Diagnostic::error(format!("unknown class `{shape}`")).hint(hint));
    };
    let span = |start: f64, length: f64, blocks: u16| {
        let first = if length < TILE {
            ((start + length / 2.0) / TILE).floor()
        } else {
            (start / TILE).round()
        };
        let end = ((start + length) / TILE).round().max(first + 1.0);
        (first as i32).max(0)..(end as i32).min(i32::from(blocks) * BLOCK_TILES)
    };
    let (columns, rows) = (
        span(corner[0], object.width, map.width),
        span(corner[1], object.height, map.height),
    );
    *budget -= (columns.len() * rows.len()) as i64;
    if columns.is_empty() || rows.is_empty() {
        return properties
            .add(Diagnostic::error("it lies outside the map").hint("move it or delete it"));
    }
    if *budget < 0 {
        return properties.add(Diagnostic::error(format!(
            "a map's pins may cover {MAX_PINNED} tiles in all"
        )));
    }
    let mut clash = None;
    for tile in rows.flat_map(|y| columns.clone().map(move |x| [x, y])) {
        let earlier = map.pins.places.insert(tile, class);
        clash = clash.or(earlier
            .filter(|&earlier| earlier != class)
            .map(|earlier| (tile, earlier)));
    }
    if let Some(([x, y], earlier)) = clash {
        let message = format!(
            "tile {x},{y} is pinned twice, as `{}` and as `{}`",
            earlier.name(),
            class.name()
        );
        properties.add(Diagnostic::error(message).hint("move the two pins apart"));
    }
}
