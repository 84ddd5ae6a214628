//! What a designer changed between two paks, read from their game data.

use std::collections::BTreeSet;

use serde::Serialize;
use serde_json::Value;

/// How much of a text is quoted.
const MOST_QUOTED: usize = 60;
/// A map's lists of events, each with the word for one.
const EVENTS: [(&str, &str); 3] = [
    ("warps", "warp"),
    ("signs", "sign"),
    ("objects", "character"),
];

/// One change, in words.
#[derive(Debug, PartialEq, Serialize)]
pub struct Change {
    /// `cells`, `warp`, `sign`, `character`, `item`, `text`, `connection`, `property` or `tileset`.
    subject: &'static str,
    /// The first and last cell that it touches: in the newer pak, unless that lacks the thing.
    cells: Option<[[i64; 2]; 2]>,
    pub message: String,
}

/// The game data of the older pak and of the newer.
#[derive(Debug)]
pub struct Games(pub [Value; 2]);

impl Games {
    /// The changes to a map that both have.
    pub fn of_map(&self, id: &str) -> Vec<Change> {
        let maps = self.0.each_ref().map(|game| &game["maps"][id]);
        let mut changes = Vec::new();
        let mut note = |subject, name: String, [old, new]: [String; 2]| {
            let message = format!("{name}: {old} is now {new}");
            changes.extend((old != new).then_some(Change {
                subject,
                cells: None,
                message,
            }));
        };
        let sizes = maps.map(|map| format!("{} by {} blocks", map["width"], map["height"]));
        note("property", "size".to_owned(), sizes);
        for key in ["tileset", "borderBlock", "outdoor", "index", "label"] {
            note("property", key.to_owned(), maps.map(|map| plain(&map[key])));
        }
        for side in ["north", "south", "west", "east"] {
            let seams = maps.map(|map| match &map["connections"][side] {
                Value::Null => plain(&Value::Null),
                seam => format!("{} at offset {}", plain(&seam["map"]), seam["offset"]),
            });
            note("connection", format!("{side} connection"), seams);
        }
        changes.extend(repainted(maps));
        for (list, noun) in EVENTS {
            let events = [0, 1].map(|side| events(&self.0[side], maps[side], list, noun));
            changes.extend(compare_events(events));
        }
        changes
    }

    /// The changes to tilesets, and to texts that no sign or character says.
    pub fn of_tables(&self) -> Vec<Change> {
        let mut changes = Vec::new();
        let mut note = |subject, message| {
            changes.push(Change {
                subject,
                cells: None,
                message,
            });
        };
        for (id, tilesets) in differing(self.0.each_ref().map(|game| &game["tilesets"])) {
            let what = match tilesets {
                [Value::Null, _] => "added".to_owned(),
                [_, Value::Null] => "removed".to_owned(),
                _ => {
                    Vec::from_iter(differing(tilesets).map(|(key, _)| key)).join(", ") + " changed"
                }
            };
            note("tileset", format!("tileset {id}: {what}"));
        }
        let said: BTreeSet<String> = self.0.iter().flat_map(spoken_keys).collect();
        for (key, texts) in differing(self.0.each_ref().map(|game| &game["text"])) {
            if !said.contains(key) {
                let [old, new] = excerpts(texts.map(|text| text.as_str().unwrap_or_default()));
                note("text", format!("text {key}: {old} is now {new}"));
            }
        }
        changes
    }
}

/// The members in which two objects differ.
fn differing([old, new]: [&Value; 2]) -> impl Iterator<Item = (&str, [&Value; 2])> {
    let keys = [old, new]
        .into_iter()
        .filter_map(Value::as_object)
        .flat_map(|it| it.keys());
    let keys: BTreeSet<&str> = keys.map(String::as_str).collect();
    (keys
        .into_iter()
        .map(move |key| (key, [&old[key], &new[key]])))
    .filter(|(_, [old, new])| old != new)
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn plain(value: &Value) -> String {
    match value {
        Value::Null => "none".to_owned(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

/// Two texts in quotes, each on one line, from a little before where they part.
fn excerpts(texts: [&str; 2]) -> [String; 2] {
    let [old, new] = texts.map(|text| Vec::from_iter(text.split_whitespace()).join(" "));
    let shared = (old.chars().zip(new.chars()))
        .take_while(|(a, b)| a == b)
        .count();
    let skipped = shared.saturating_sub(MOST_QUOTED / 2);
    [old, new].map(|text| {
        let mut rest = text.chars().skip(skipped);
        let shown: String = rest.by_ref().take(MOST_QUOTED).collect();
        let [before, after] =
            [skipped > 0, rest.next().is_some()].map(|cut| if cut { "..." } else { "" });
        format!("\"{before}{shown}{after}\"")
    })
}

/// One change for each patch of blocks that differ, within the part that both maps have.
fn repainted(maps: [&Value; 2]) -> Vec<Change> {
    let width = |map: &Value| i64::from(map["width"].as_u64().unwrap_or(0) as u16).max(1);
    let block = |map: &'_ Value, [y, x]: [i64; 2]| {
        let block = items(&map["blocks"]).get((y * width(map) + x) as usize);
        block.filter(|_| x < width(map)).and_then(Value::as_u64)
    };
    let places = (0..items(&maps[1]["blocks"]).len() as i64)
        .map(|at| [at / width(maps[1]), at % width(maps[1])]);
    let blocks = |place| block(maps[0], place).zip(block(maps[1], place));
    let mut left: BTreeSet<[i64; 2]> = places
        .filter(|&it| blocks(it).is_some_and(|(a, b)| a != b))
        .collect();
    let mut changes = Vec::new();
    while let Some(first) = left.pop_first() {
        let (mut open, mut count, mut least, mut most) = (vec![first], 0, first, first);
        while let Some([y, x]) = open.pop() {
            count += 1;
            (least, most) = (
                [least[0].min(y), least[1].min(x)],
                [most[0].max(y), most[1].max(x)],
            );
            let around = [[y - 1, x], [y + 1, x], [y, x - 1], [y, x + 1]];
            open.extend(around.into_iter().filter(|place| left.remove(place)));
        }
        let what = match blocks(first) {
            Some((old, new)) if count == 1 => format!("block {old} is now {new}"),
            _ => format!("{count} blocks repainted"),
        };
        let cells @ [[left, top], [right, bottom]] = [
            [least[1] * 2, least[0] * 2],
            [most[1] * 2 + 1, most[0] * 2 + 1],
        ];
        changes.push(Change {
            subject: "cells",
            cells: Some(cells),
            message: format!("cells {left},{top} to {right},{bottom}: {what}"),
        });
    }
    changes
}

/// A warp, sign, character or item.
struct Event {
    noun: &'static str,
    /// Its noun with its name, or else its number.
    title: String,
    name: Option<String>,
    cell: [i64; 2],
    /// All else about it. `text` holds the words themselves.
    traits: Value,
}

/// The key in the table of texts that an event's constant stands for.
fn text_key(game: &Value, map: &Value, event: &Value) -> Option<String> {
    let pointer = &game["text_pointers"][map["label"].as_str()?][event["text"].as_str()?];
    let keys = [
        plain(&pointer["text"]),
        format!("_{}", plain(&pointer["label"])),
    ];
    keys.into_iter().find(|key| game["text"][key].is_string())
}

fn spoken_keys(game: &Value) -> impl Iterator<Item = String> {
    let maps = items(&game["cookedMaps"])
        .iter()
        .map(|id| &game["maps"][plain(id)]);
    maps.flat_map(move |map| {
        let events = items(&map["signs"]).iter().chain(items(&map["objects"]));
        events.filter_map(move |event| text_key(game, map, event))
    })
}

fn events(game: &Value, map: &Value, list: &str, noun: &'static str) -> Vec<Event> {
    let event = |(record, number): (&Value, u64)| {
        let mut traits = record.as_object()?.clone();
        let cell = [traits.remove("x")?.as_i64()?, traits.remove("y")?.as_i64()?];
        let number = traits
            .remove("index")
            .and_then(|it| it.as_u64())
            .unwrap_or(number);
        if let Some(key) = text_key(game, map, record) {
            traits.insert("text".to_owned(), game["text"][key].clone());
        }
        if let Some((map, warp)) = traits.remove("destMap").zip(traits.remove("destWarp")) {
            traits.insert(
                "destination".to_owned(),
                format!("warp {warp} of {}", plain(&map)).into(),
            );
        }
        let noun = if traits.contains_key("item") {
            "item"
        } else {
            noun
        };
        let name = record["name"].as_str().map(str::to_owned);
        Some(Event {
            noun,
            title: format!(
                "{noun} {}",
                name.clone().unwrap_or_else(|| number.to_string())
            ),
            name,
            cell,
            traits: traits.into(),
        })
    };
    items(&map[list])
        .iter()
        .zip(1..)
        .filter_map(event)
        .collect()
}

/// Pairs events by what they have in common, since adding one renumbers the rest.
fn compare_events([mut old, mut new]: [Vec<Event>; 2]) -> Vec<Change> {
    let likenesses: [fn(&Event, &Event) -> bool; 4] = [
        |a, b| a.cell == b.cell && a.traits == b.traits,
        |a, b| a.name.is_some() && a.name == b.name,
        |a, b| a.traits == b.traits,
        |a, b| a.cell == b.cell,
    ];
    let mut changes = Vec::new();
    let mut note = |event: &Event, subject, what: String| {
        changes.push(Change {
            subject,
            cells: Some([event.cell; 2]),
            message: format!(
                "{} at {},{}: {what}",
                event.title, event.cell[0], event.cell[1]
            ),
        });
    };
    for is_alike in likenesses {
        new.retain(|after| {
            let Some(at) = old.iter().position(|before| is_alike(before, after)) else {
                return true;
            };
            let before = old.remove(at);
            if before.cell != after.cell {
                note(
                    after,
                    after.noun,
                    format!("moved from {},{}", before.cell[0], before.cell[1]),
                );
            }
            for (key, values) in differing([&before.traits, &after.traits]) {
                let (subject, [was, is]) = match key {
                    "text" => (
                        "text",
                        excerpts(values.map(|it| it.as_str().unwrap_or_default())),
                    ),
                    _ => (after.noun, values.map(plain)),
                };
                note(after, subject, format!("{key} {was} is now {is}"));
            }
            false
        });
    }
    for (events, what) in [(old, "removed"), (new, "added")] {
        for event in &events {
            let gist = ["destination", "item", "sprite"].map(|key| event.traits[key].as_str());
            let text = event.traits["text"]
                .as_str()
                .filter(|text| !text.is_empty());
            let text = text.map(|text| excerpts([text, ""])[0].clone());
            let parts = [
                Some(what),
                gist.into_iter().flatten().next(),
                text.as_deref(),
            ];
            note(
                event,
                event.noun,
                Vec::from_iter(parts.into_iter().flatten()).join(", "),
            );
        }
    }
    changes
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn game(blocks: [u8; 6], signs: Value, texts: Value) -> Value {
        let pointers = json!({"A": {"text": "_A"}, "B": {"text": "_B"}});
        json!({
            "cookedMaps": ["BAY"], "text": texts, "text_pointers": {"Bay": pointers},
            "maps": {"BAY": {"label": "Bay", "width": 3, "height": 2, "blocks": blocks, "signs": signs}},
        })
    }

    #[test]
    fn a_new_sign_that_renumbers_the_others_is_one_change() {
        let sign = |x, text| json!({"x": x, "y": 0, "text": text});
        let games = Games([
            game(
                [0; 6],
                json!([sign(4, "A")]),
                json!({"_A": "Old", "_C": "Hi"}),
            ),
            game(
                [1, 0, 2, 0, 0, 2],
                json!([sign(1, "A"), sign(4, "B")]),
                json!({"_A": "New\nsign", "_B": "Old", "_C": "Ho"}),
            ),
        ]);
        let changes = games.of_map("BAY").into_iter().chain(games.of_tables());
        assert_eq!(
            Vec::from_iter(changes.map(|change| change.message)),
            [
                "cells 0,0 to 1,1: block 0 is now 1",
                "cells 4,0 to 5,3: 2 blocks repainted",
                "sign 1 at 1,0: added, \"New sign\"",
                "text _C: \"Hi\" is now \"Ho\"",
            ]
        );
    }

    #[test]
    fn long_texts_are_quoted_where_they_part() {
        let [old, new] = ["north", "south"].map(|end| format!("{}{end}", "on and ".repeat(30)));
        let [old, new] = excerpts([&old, &new]);
        assert!(old.starts_with("\"...") && old.ends_with("north\"") && new.ends_with("south\""));
    }
}
