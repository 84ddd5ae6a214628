//! Adds an object to a map that Tiled saved, and leaves the rest as it is.

use std::fmt::Write as _;

use serde_json::{Value, json};

use super::json::{self, Release};
use crate::data;

const LAYER: &str = "warps";
const MAX_DEPTH: usize = 128;

/// The map's text with another warp, given as JSON without an id.
pub(super) fn warp(map: &str, warp: Value) -> Option<String> {
    match map.trim_start().starts_with('<') {
        true => into_xml(map, &warp),
        false => into_json(map, warp),
    }
}

fn into_json(map: &str, mut warp: Value) -> Option<String> {
    let mut root = data::parse_json(map, MAX_DEPTH).ok()?.to_json();
    let members = root.as_object_mut()?;
    let mut next = |key: &str| {
        let id = members.get(key).and_then(Value::as_u64).unwrap_or(1);
        members.insert(key.to_owned(), json!(id.saturating_add(1)));
        id
    };
    warp["id"] = json!(next("nextobjectid"));
    let is_ours = |layer: &Value| layer["name"] == LAYER && layer["objects"].is_array();
    let layer_id = root["nextlayerid"].as_u64().unwrap_or(1);
    let layers = root["layers"].as_array_mut()?;
    match layers.iter_mut().find(|layer| is_ours(layer)) {
        Some(layer) => layer["objects"].as_array_mut()?.push(warp),
        None => {
            layers.push(json::object_layer(layer_id, LAYER, json!([warp])));
            root["nextlayerid"] = json!(layer_id.saturating_add(1));
        }
    }
    Some(Release::of(map).unwrap_or(Release::OLDEST).lay_out(&root))
}

/// The warp's texts are ids, which need no escapes.
fn into_xml(map: &str, warp: &Value) -> Option<String> {
    let document = roxmltree::Document::parse(map).ok()?;
    let root = document.root_element();
    let mut edits = Vec::new();
    // A map that another program wrote may have no counters.
    let ids = root
        .descendants()
        .filter_map(|node| node.attribute("id")?.parse::<u32>().ok());
    let unused = ids.max().unwrap_or(0).saturating_add(1);
    let mut next = |key: &str| {
        let Some(counter) = root.attribute_node(key) else {
            return Some(unused);
        };
        let id: u32 = counter.value().parse().ok()?;
        edits.push((counter.range_value(), id.saturating_add(1).to_string()));
        Some(id)
    };
    let mut added = format!(
        "  <object id=\"{}\" name={} type={} x=\"{}\" y=\"{}\" width=\"{}\" height=\"{}\">\n   <properties>\n",
        next("nextobjectid")?,
        warp["name"],
        warp["type"],
        warp["x"],
        warp["y"],
        warp["width"],
        warp["height"]
    );
    for property in warp["properties"].as_array()? {
        let [name, list, value] = ["name", "propertytype", "value"].map(|key| &property[key]);
        _ = writeln!(
            added,
            "    <property name={name} propertytype={list} value={value}/>"
        );
    }
    added += "   </properties>\n  </object>\n";
    let layer = root.children().find(|node| {
        node.has_tag_name("objectgroup")
            && node.attribute("name") == Some(LAYER)
            && node.has_children()
    });
    if layer.is_none() {
        added = format!(
            " <objectgroup id=\"{}\" name=\"{LAYER}\">\n{added} </objectgroup>\n",
            next("nextlayerid")?
        );
    }
    let parent = layer.unwrap_or(root).range();
    let end_tag = map[..parent.end].rfind("</")?;
    let line = map[..end_tag].trim_end_matches(' ').len();
    if map.contains("\r\n") {
        added = added.replace('\n', "\r\n");
    }
    edits.push((line..line, added));
    edits.sort_by_key(|(range, _)| std::cmp::Reverse(range.start));
    let mut text = map.to_owned();
    for (range, new) in edits {
        text.replace_range(range, &new);
    }
    Some(text)
}
