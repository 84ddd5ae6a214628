//! Reads .tmx, .tsx and .tx into the shape of the JSON that Tiled would have saved.

use roxmltree::{Attribute, Node};
use vxcook_model::{Diagnostic, Place};

use crate::data::{self, Entry, Kind, Lines, Value};

const MAX_DEPTH: usize = 64;
const MAX_NODES: u32 = 1 << 20;
/// The lists of the JSON, and the elements that go into each.
const LISTS: [(&str, &[&str]); 6] = [
    ("tilesets", &["tileset"]),
    ("tiles", &["tile"]),
    ("objects", &["object"]),
    ("colors", &["wangcolor"]),
    ("wangtiles", &["wangtile"]),
    ("layers", &["layer", "objectgroup", "imagelayer", "group"]),
];

pub(super) fn parse(source: &str) -> Result<Value, Diagnostic> {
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
    Ok(Converter(Lines::new(source)).element(root))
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
            let place = Lines::new(source)
                .position(source.len() - tag.len() - 1)
                .into();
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

struct Converter<'a>(Lines<'a>);

impl Converter<'_> {
    fn value(&self, offset: usize, kind: Kind) -> Value {
        Value {
            kind,
            at: self.0.position(offset),
        }
    }

    fn entry(&self, key: &str, offset: usize, kind: Kind) -> Entry {
        let value = self.value(offset, kind);
        Entry {
            key: key.to_owned(),
            at: value.at,
            value,
        }
    }

    fn element(&self, node: Node<'_, '_>) -> Value {
        let start = node.range().start;
        let mut entries = self.attributes(node);
        let mut set = |key: &str, kind| entries.push(self.entry(key, start, kind));
        let all = |parent, names| {
            Kind::List(elements(parent, names).map(|it| self.element(it)).collect())
        };
        match node.tag_name().name() {
            "layer" => set("type", text("tilelayer")),
            "property" => {
                entries.retain(|entry| entry.key != "value");
                entries.push(self.entry("value", start, self.property_value(node)));
                return self.value(start, Kind::Table(entries));
            }
            "chunk" => set("data", cells(node)),
            "object" | "tile" => {}
            name => set("type", text(name)),
        }
        for child in node.children().filter(Node::is_element) {
            match child.tag_name().name() {
                "properties" => set("properties", all(child, &["property"])),
                "animation" => set("animation", all(child, &["frame"])),
                "terraintypes" => set("terrains", all(child, &["terrain"])),
                "wangsets" => set("wangsets", all(child, &["wangset"])),
                "tileoffset" => set("tileoffset", self.element(child).kind),
                "image" => {
                    set("image", text(child.attribute("source").unwrap_or("")));
                    set(
                        "transparentcolor",
                        text(child.attribute("trans").unwrap_or("")),
                    );
                }
                name @ ("polygon" | "polyline") => {
                    set(name, text(child.attribute("points").unwrap_or("")))
                }
                name @ ("ellipse" | "point" | "text") => set(name, Kind::Bool(true)),
                "object" if node.has_tag_name("template") => {
                    set("object", self.element(child).kind)
                }
                "data" => {
                    for key in ["encoding", "compression"] {
                        set(key, text(child.attribute(key).unwrap_or("")));
                    }
                    // An empty layer of an infinite map states the map's size, and has no chunk.
                    let is_infinite =
                        node.document().root_element().attribute("infinite") == Some("1");
                    match cells(child) {
                        Kind::Text(data)
                            if data.trim().is_empty()
                                && (is_infinite
                                    || elements(child, &["chunk"]).next().is_some()) =>
                        {
                            set("chunks", all(child, &["chunk"]))
                        }
                        data => set("data", data),
                    }
                }
                _ => {}
            }
        }
        for (key, names) in LISTS {
            if !node.has_tag_name("chunk") && elements(node, names).next().is_some() {
                set(key, all(node, names));
            }
        }
        self.value(start, Kind::Table(entries))
    }

    fn attributes(&self, node: Node<'_, '_>) -> Vec<Entry> {
        let entry =
            |it: Attribute<'_, '_>| self.entry(it.name(), it.range().start, text(it.value()));
        node.attributes().map(entry).collect()
    }

    fn property_value(&self, node: Node<'_, '_>) -> Kind {
        let typed = node.attribute("value").or(node.text()).unwrap_or("");
        match node.attribute("type") {
            Some("class") => {
                let members =
                    elements(node, &["properties"]).flat_map(|it| elements(it, &["property"]));
                let entry = |member: Node<'_, '_>| {
                    let name = member.attribute("name").unwrap_or("");
                    self.entry(name, member.range().start, self.property_value(member))
                };
                Kind::Table(members.map(entry).collect())
            }
            Some("int" | "float" | "bool" | "object") => {
                data::parse_json(typed, 0).map_or_else(|_| text(typed), |value| value.kind)
            }
            _ => text(typed),
        }
    }
}

fn text(text: &str) -> Kind {
    Kind::Text(text.to_owned())
}

fn elements<'a, 'i>(
    parent: Node<'a, 'i>,
    names: &'static [&str],
) -> impl Iterator<Item = Node<'a, 'i>> {
    parent
        .children()
        .filter(|child| names.contains(&child.tag_name().name()))
}

/// The cells of a layer or a chunk, as text or as one element each.
fn cells(holder: Node<'_, '_>) -> Kind {
    let gids: Vec<&str> = elements(holder, &["tile"])
        .map(|tile| tile.attribute("gid").unwrap_or("0"))
        .collect();
    match gids.is_empty() {
        true => text(holder.text().unwrap_or("")),
        false => Kind::Text(gids.join(",")),
    }
}
