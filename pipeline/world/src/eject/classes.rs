//! The Tiled project: the classes of objects, and the drop-down lists of their properties.

use serde_json::{Value, json};
use vxcook_model::shapes::Class;
use vxcook_model::{Warp, World};

use super::json::{list_of, type_of};
use crate::markers::GENERATORS;
use crate::notes::{Code, Notes};
use crate::source::events::{MOVEMENTS, RANGES};

pub(super) const FILE_NAME: &str = "vxcook.tiled-project";

/// Brings a project's lists up to date and adds the types that it lacks. The rest is the user's.
pub(super) fn update(project: &mut Value, world: &World, notes: &Notes) {
    let Some(members) = project.as_object_mut() else {
        return;
    };
    let Some(types) = members
        .entry("propertyTypes")
        .or_insert(json!([]))
        .as_array_mut()
    else {
        return;
    };
    for mut wanted in lists(world, notes).into_iter().chain(classes()) {
        let last_id = types.iter().filter_map(|it| it["id"].as_u64()).max();
        match types.iter_mut().find(|it| it["name"] == wanted["name"]) {
            Some(own) if own["type"] == "enum" && wanted["type"] == "enum" => {
                own["values"] = wanted["values"].take();
            }
            Some(_) => {}
            None => {
                wanted["id"] = json!(last_id.unwrap_or(0).saturating_add(1));
                types.push(wanted);
            }
        }
    }
}

pub(super) fn blank() -> Value {
    json!({ "folders": ["."], "extensionsPath": "extensions" })
}

fn lists(world: &World, notes: &Notes) -> [Value; 8] {
    let list = |property, values: Value| {
        json!({
            "name": list_of(property), "type": "enum", "storageType": "string", "values": values,
            "valuesAsFlags": property == "allow",
        })
    };
    let mut destinations = vec![Warp::LAST_MAP.to_owned()];
    for id in world.maps.keys() {
        destinations.push(id.clone());
        let doors = notes.doors.get(id).into_iter().flatten();
        destinations.extend(doors.map(|door| format!("{id}.{door}")));
    }
    let mut generators = GENERATORS[1..].to_vec();
    let props = world.maps.values().flat_map(|map| &map.props);
    generators.extend(props.filter_map(|prop| prop.generator.as_deref()));
    generators.sort_unstable();
    generators.dedup();
    [
        list("movement", json!(MOVEMENTS)),
        list("range", json!(RANGES)),
        list(
            "shape",
            Class::ALL.iter().map(|class| class.name()).collect(),
        ),
        list(
            "sprite",
            world
                .game
                .sprite_sheets
                .keys()
                .map(String::as_str)
                .collect(),
        ),
        list("map", world.maps.keys().map(String::as_str).collect()),
        list("destMap", json!(destinations)),
        list("generator", json!(generators)),
        list("allow", json!(Code::ALL.map(|(_, name)| name))),
    ]
}

/// Tiled saves no member that has its default, so each default here is the loader's.
fn classes() -> [Value; 6] {
    let class = |name, owner, color, defaults: Value| {
        let members = defaults
            .as_object()
            .into_iter()
            .flatten()
            .map(|(name, value)| {
                let mut member = json!({ "name": name, "type": type_of(value), "value": value });
                if let Some(list) = list_of(name) {
                    member["propertyType"] = list.into();
                }
                member
            });
        let members: Value = members.collect();
        json!({ "name": name, "type": "class", "useAs": [owner], "color": color, "members": members })
    };
    let character = json!({ "allow": "", "movement": MOVEMENTS[0], "range": RANGES[0], "sprite": "", "text": "" });
    let prop =
        json!({ "code": "", "generator": "", "seed": 0, "solid": false, "spacing": 0, "turns": 0 });
    [
        class(
            "Gen1Connection",
            "property",
            "#ffa0a0a4",
            json!({ "map": "", "offset": 0 }),
        ),
        class(
            "Warp",
            "object",
            "#ff8f86e8",
            json!({ "allow": "", "destMap": "", "destWarp": 1 }),
        ),
        class(
            "Sign",
            "object",
            "#fffbd05a",
            json!({ "allow": "", "text": "" }),
        ),
        class("Gen1Object", "object", "#fff2805e", character),
        class("Pin", "object", "#ff3fb0dc", json!({ "shape": "" })),
        class("Prop", "object", "#ff58a552", prop),
    ]
}
