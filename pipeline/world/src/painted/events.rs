//! A game's own objects: all of them as data for a guest, and some as doors, signs and characters.

use std::path::Path;

use serde_json::json;
use vxcook_model::{Object, Place, Prop, Sign};
use vxcook_spec::CELL_PX;

use super::marks::{item_called, layer_called};
use super::rules::{Meaning, Rules};
use super::walking::Walking;
use crate::report::Report;
use crate::source::props;
use crate::tiled::{Form, Item, Properties, PropertyReader, Scene};
use crate::{data, names, paths};

/// The properties whose whole value may be the name of a map.
const DESTINATIONS: [&str; 12] = [
    "map",
    "destMap",
    "destination",
    "dest",
    "target",
    "targetMap",
    "to",
    "toMap",
    "nextMap",
    "level",
    "room",
    "scene",
];
const TEXTS: [&str; 5] = ["text", "message", "dialog", "dialogue", "say"];
const ARRIVALS: [&str; 4] = ["dest", "target", "to", ""];
/// The most cells of one door.
const MAX_DOOR_CELLS: usize = 32;

#[derive(Debug, Default)]
pub(crate) struct Events {
    pub doors: Vec<Door>,
    pub signs: Vec<Sign>,
    /// Their sprites are as typed, or empty.
    pub characters: Vec<Object>,
    pub start: Option<[i32; 2]>,
    pub props: Vec<Prop>,
    /// The map's properties and objects as JSON.
    pub data: String,
}

#[derive(Debug)]
pub(crate) struct Door {
    pub cells: Vec<[i32; 2]>,
    /// The ids that its properties may mean, the likeliest first.
    pub maps: Vec<String>,
    /// Where it says that it arrives, in cells or in pixels.
    pub arrival: Option<[i32; 2]>,
    pub warp: Option<u32>,
}

pub(super) fn read(scene: &Scene, rules: &Rules, walking: &Walking, report: &mut Report) -> Events {
    let (mut events, mut objects, mut starts) = (Events::default(), Vec::new(), Vec::new());
    let to_world = |point: [f64; 2]| {
        [0, 1].map(|axis| point[axis] * f64::from(CELL_PX) / scene.grid[axis] as f64)
    };
    let cell_of = |point: [f64; 2]| point.map(|at| (at / f64::from(CELL_PX)).floor() as i32);
    for (layer, item) in scene
        .layers
        .iter()
        .flat_map(|layer| layer.items().iter().map(move |item| (layer, item)))
    {
        let [least, most] = item.outline.bounds().map(to_world);
        let path = matches!(item.outline.form, Form::Line(_) | Form::Polygon(_))
            .then(|| Vec::from_iter(item.outline.points().into_iter().map(to_world)));
        // Someone who is drawn tall stands where their feet are, and a patrol starts at its first point.
        let [x, y] = cell_of(match (&item.outline.form, &path) {
            (Form::Line(_), Some(points)) => points[0],
            _ if item.tile.is_some() => [least[0].midpoint(most[0]), (most[1] - 8.0).max(least[1])],
            _ => [0, 1].map(|axis| least[axis].midpoint(most[axis])),
        });
        objects.push(json!({
            "id": item.id, "name": item.name, "class": item.class, "layer": layer.name(), "cell": [x, y],
            "x": plain(least[0]), "y": plain(least[1]), "width": plain(most[0] - least[0]), "height": plain(most[1] - least[1]),
            "points": path.iter().flatten().map(|point| point.map(plain)).collect::<Vec<_>>(),
            "properties": as_json(&item.properties),
        }));
        if is_prop(item) {
            let mut properties = item.properties.reader(
                format!("prop (id {})", item.id),
                Some(Place::Cell(x, y)),
                report,
            );
            events.props.push(props::read(
                &item.name,
                item.id,
                least,
                [most[0] - least[0], most[1] - least[1]],
                &mut properties,
            ));
        }
        let is = |meaning| {
            rules.means(meaning, &item_called(item))
                || item.class.is_empty() && rules.means(meaning, &layer_called(layer))
        };
        let text = TEXTS
            .iter()
            .find_map(|name| property(item, name)?.as_str())
            .unwrap_or("")
            .to_owned();
        if is(Meaning::Doors) {
            let [first, last] = [least.map(|at| at + 4.0), most.map(|at| at - 4.0)].map(cell_of);
            let along = |axis: usize| first[axis].max(0)..=last[axis].min(walking.size[axis] - 1);
            let mut cells: Vec<_> = along(1)
                .flat_map(|y| along(0).map(move |x| [x, y]))
                .take(MAX_DOOR_CELLS)
                .collect();
            cells.extend((cells.is_empty() && walking.index([x, y]).is_some()).then_some([x, y]));
            events.doors.push(door(item, cells));
        }
        if walking.index([x, y]).is_none() {
            continue;
        }
        if is(Meaning::Start) {
            starts.push((
                !format!("{} {}", item.class, item.name)
                    .to_lowercase()
                    .contains("player"),
                [x, y],
            ));
        } else if is(Meaning::Characters) {
            let walks = path.is_some()
                || property(item, "movement")
                    .and_then(data::Value::as_str)
                    .is_some_and(|it| it.eq_ignore_ascii_case("walk"));
            events.characters.push(Object {
                index: events.characters.len() as u32 + 1,
                name: Some(item.name.clone()).filter(|name| !name.is_empty()),
                x,
                y,
                sprite: property(item, "sprite")
                    .and_then(data::Value::as_str)
                    .unwrap_or(&item.name)
                    .to_owned(),
                movement: if walks { "WALK" } else { "STAY" }.to_owned(),
                range: if walks { "ANY_DIR" } else { "DOWN" }.to_owned(),
                text,
                ..Object::default()
            });
        } else if is(Meaning::Signs) && !text.trim().is_empty() {
            events.signs.push(Sign { x, y, text });
        }
    }
    events.start = starts
        .into_iter()
        .min_by_key(|start| start.0)
        .and_then(|start| walking.nearest_open(start.1));
    events.data =
        json!({ "properties": as_json(&scene.properties), "objects": objects }).to_string();
    events
}

/// A whole number has no fraction, for a guest that reads only those.
fn plain(pixels: f64) -> serde_json::Value {
    let rounded = (pixels * 100.0).round() / 100.0;
    if rounded.fract() == 0.0 {
        (rounded as i64).into()
    } else {
        rounded.into()
    }
}

fn as_json(properties: &Properties) -> serde_json::Value {
    properties
        .iter()
        .map(|(name, value)| (name, value.to_json()))
        .collect()
}

fn property<'a>(item: &'a Item, name: &str) -> Option<&'a data::Value> {
    item.properties
        .iter()
        .find(|(own, _)| names::alike(own, name))
        .map(|it| it.1)
}

/// A game may have a class `Prop` of its own, so the class alone is not enough.
fn is_prop(item: &Item) -> bool {
    let model = item
        .properties
        .get(Prop::MODEL)
        .and_then(data::Value::as_str);
    model.is_some_and(|path| names::extension(Path::new(path)) == "vox")
        || item.class.eq_ignore_ascii_case("prop")
            && ["generator", "code"]
                .iter()
                .any(|name| item.properties.get(name).is_some())
}

fn door(item: &Item, cells: Vec<[i32; 2]>) -> Door {
    let id = |typed: &str| super::folder::id_of(&paths::join(Path::new(""), typed.trim()));
    let number = |name: &str| i32::try_from(PropertyReader::integer(property(item, name)?)?).ok();
    let mut arrival = ARRIVALS
        .iter()
        .find_map(|start| Some([number(&format!("{start}x"))?, number(&format!("{start}y"))?]));
    let mut maps: Vec<String> = DESTINATIONS
        .iter()
        .filter_map(|name| property(item, name)?.as_str())
        .map(id)
        .collect();
    // A line of script, such as `teleport cave.tmx,4,7`.
    for line in item
        .properties
        .iter()
        .filter_map(|(_, value)| value.as_str())
    {
        let words: Vec<&str> = line
            .split([' ', ',', ';', '(', ')', '"', '\''])
            .filter(|word| !word.is_empty())
            .collect();
        if let Some(at) = words
            .iter()
            .position(|word| super::folder::is_map_name(Path::new(word)))
        {
            maps.push(id(words[at]));
            let number = |after: usize| words.get(at + after)?.parse().ok();
            arrival = arrival.or(number(1).zip(number(2)).map(Into::into));
        }
    }
    maps.extend([&item.name, &item.class].map(|it| id(it)));
    Door {
        cells,
        maps,
        arrival,
        warp: number("destWarp").and_then(|it| it.try_into().ok()),
    }
}
