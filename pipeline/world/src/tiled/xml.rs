//! Rewrites .tmx, .tsx and .tx as the JSON that Tiled would have saved.

use roxmltree::Node;
use serde_json::{Map, Value, json};
use vxcook_model::{Diagnostic, Place};

use crate::text::Lines;

const MAX_DEPTH: usize = 64;
const MAX_NODES: u32 = 1 << 20;

pub(super) fn to_json(source: &str) -> Result<Value, Diagnostic> {
    check_depth(source)?;
    let options = roxmltree::ParsingOptions {
        nodes_limit: MAX_NODES,
        ..Default::default()
    };
    // Old versions name a DTD that declares nothing; one with entities stays refused.
    let options = roxmltree::ParsingOptions {
        allow_dtd: !source.contains("<!ENTITY"),
        ..options
    };
    let document = roxmltree::Document::parse_with_options(source, options).map_err(|error| {
        Diagnostic::error(format!("not valid XML: {error}"))
            .at(Place::Text(error.pos().row, error.pos().col))
            .hint("repair it here, or save it again from Tiled")
    })?;
    let root = document.root_element();
    let mut value = element(root);
    value["type"] = root.tag_name().name().into();
    Ok(value)
}

/// The XML parser recurses, so the depth is measured before it runs.
fn check_depth(source: &str) -> Result<(), Diagnostic> {
    let mut depth = 0usize;
    let mut rest = source;
    while let Some((_, tag)) = rest.split_once('<') {
        let skipped = [("!--", "-->"), ("![CDATA[", "]]>"), ("?", "?>"), ("!", ">")]
            .into_iter()
            .find_map(|(open, close)| {
                Some(
                    tag.strip_prefix(open)?
                        .split_once(close)
                        .map_or("", |parts| parts.1),
                )
            });
        if let Some(after) = skipped {
            rest = after;
            continue;
        }
        let (inside, after) = tag.split_at(tag_end(tag));
        if inside.starts_with('/') {
            depth = depth.saturating_sub(1);
        } else if !inside.ends_with('/') {
            depth += 1;
        }
        if depth > MAX_DEPTH {
            let place = Lines::new(source).place(source.len() - tag.len() - 1);
            return Err(
                Diagnostic::error(format!("elements may nest at most {MAX_DEPTH} deep")).at(place),
            );
        }
        rest = after;
    }
    Ok(())
}

/// Where the `>` that ends a tag stands; one inside quotes does not count.
fn tag_end(tag: &str) -> usize {
    let mut quote = None;
    let end = tag.bytes().position(|byte| {
        match (quote, byte) {
            (None, b'"' | b'\'') => quote = Some(byte),
            (Some(open), _) if open == byte => quote = None,
            _ => {}
        }
        quote.is_none() && byte == b'>'
    });
    end.unwrap_or(tag.len())
}

fn element(node: Node<'_, '_>) -> Value {
    let mut value = attributes(node);
    for child in node.children().filter(Node::is_element) {
        match child.tag_name().name() {
            "properties" => {
                value["properties"] = elements(child, "property").map(property).collect()
            }
            "image" => value["image"] = child.attribute("source").into(),
            "animation" => value["animation"] = elements(child, "frame").map(attributes).collect(),
            kind @ ("polygon" | "polyline") => value[kind] = true.into(),
            "data" => layer_data(child, &mut value),
            "tileset" => push(&mut value, "tilesets", element(child)),
            "tile" => push(&mut value, "tiles", element(child)),
            "object" if node.has_tag_name("template") => value["object"] = element(child),
            "object" => push(&mut value, "objects", element(child)),
            kind @ ("layer" | "objectgroup" | "group") => {
                let mut layer = element(child);
                layer["type"] = if kind == "layer" { "tilelayer" } else { kind }.into();
                push(&mut value, "layers", layer);
            }
            _ => {}
        }
    }
    value
}

fn attributes(node: Node<'_, '_>) -> Value {
    node.attributes()
        .map(|attribute| (attribute.name(), attribute.value()))
        .collect()
}

fn elements<'a, 'i>(
    parent: Node<'a, 'i>,
    name: &'static str,
) -> impl Iterator<Item = Node<'a, 'i>> {
    parent
        .children()
        .filter(move |child| child.has_tag_name(name))
}

fn push(parent: &mut Value, key: &str, item: Value) {
    match &mut parent[key] {
        Value::Array(items) => items.push(item),
        other => *other = Value::Array(vec![item]),
    }
}

fn property(node: Node<'_, '_>) -> Value {
    json!({ "name": node.attribute("name"), "value": property_value(node) })
}

fn property_value(node: Node<'_, '_>) -> Value {
    let text = node.attribute("value").or(node.text()).unwrap_or("");
    match node.attribute("type") {
        Some("class") => {
            let members = elements(node, "properties").flat_map(|list| elements(list, "property"));
            let named = members.map(|member| {
                (
                    member.attribute("name").unwrap_or("").to_owned(),
                    property_value(member),
                )
            });
            Value::Object(named.collect::<Map<_, _>>())
        }
        Some("int" | "float" | "bool" | "object") => {
            serde_json::from_str(text).unwrap_or_else(|_| text.into())
        }
        _ => text.into(),
    }
}

fn layer_data(data: Node<'_, '_>, layer: &mut Value) {
    layer["encoding"] = data.attribute("encoding").into();
    layer["compression"] = data.attribute("compression").into();
    let cells = |holder: Node<'_, '_>| match data.attribute("encoding") {
        Some(_) => holder.text().unwrap_or("").into(),
        None => {
            let gids: Vec<&str> = elements(holder, "tile")
                .map(|tile| tile.attribute("gid").unwrap_or("0"))
                .collect();
            Value::from(gids.join(","))
        }
    };
    layer["data"] = cells(data);
    // An empty layer of an infinite map states the map's size, and has no chunk to say otherwise.
    let is_infinite = data.document().root_element().attribute("infinite") == Some("1");
    if is_infinite
        && layer["data"]
            .as_str()
            .is_some_and(|it| it.trim().is_empty())
    {
        layer["chunks"] = json!([]);
    }
    for node in elements(data, "chunk") {
        let mut chunk = attributes(node);
        chunk["data"] = cells(node);
        push(layer, "chunks", chunk);
    }
}
