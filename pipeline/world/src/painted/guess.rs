//! Guesses what a map's names mean, from the words that games commonly use.

use std::collections::BTreeSet;

use super::rules::{MEANINGS, Meaning, Rules};
use crate::names;
use crate::tiled::{Content, Item, Layer, PropertyReader, Scene, TileRef};

const COLLISION: &str = "collision collide collider collidable blocked blocker blocking nowalk unwalkable impassable hitbox meta";
const SOLID: &str = "solid obstacle wall";
const SOLID_TERRAIN: &str = "wall brick cliff hedge fence tree forest palm";
const WALKABLE: &str = "walkable passable bridge";
const WATER: &str = "water sea ocean river lake pond surfable";
const GROUND: &str =
    "ground floor terrain path road background bg below base bottom under shadow carpet rug decal";
const OVERHEAD: &str = "above over overhead roof canopy foreground treetop";
const DOORS: &str = "door warp exit portal teleport teleporter transition entrance";
const SIGNS: &str = "sign signpost";
const CHARACTERS: &str = "npc character person villager";
const START: &str = "start starting player hero spawnpoint";
/// A collision layer is painted with a few marks. One with more kinds of tile is scenery.
const MAX_MARKS: usize = 12;

/// `rules`, with a guess for each meaning that they leave out.
pub(super) fn complete(rules: &Rules, scene: &Scene) -> Rules {
    let mut guessed = Guessed(MEANINGS.map(|it| (it.0, BTreeSet::new())).into());
    scene.layers.iter().for_each(|layer| guessed.layer(layer));
    let tiles: BTreeSet<TileRef> = scene
        .layers
        .iter()
        .flat_map(Layer::tiles)
        .map(|it| it.1)
        .collect();
    let infos = || tiles.iter().filter_map(|&tile| scene.info(tile));
    for info in infos() {
        let marks = info.properties.iter().filter(|(_, value)| {
            PropertyReader::truth(value).is_some() || value.as_str() == Some("")
        });
        for name in marks.map(|(name, _)| name).chain([&*info.class]) {
            guessed.note(Meaning::Solid, name, &[COLLISION, SOLID]);
            guessed.note(Meaning::Walkable, name, &[WALKABLE]);
            guessed.note(Meaning::Water, name, &[WATER]);
        }
        info.terrains
            .iter()
            .for_each(|name| guessed.note(Meaning::Water, name, &[WATER]));
    }
    let is_silent = [Meaning::Collision, Meaning::Solid]
        .iter()
        .all(|it| guessed.0[it].is_empty());
    if is_silent && infos().all(|info| info.outlines.is_empty()) {
        let layers = scene
            .layers
            .iter()
            .filter(|layer| !layer.tiles().is_empty());
        layers.for_each(|layer| guessed.note(Meaning::Solid, layer.name(), &[SOLID]));
        let terrains = infos().flat_map(|info| &info.terrains);
        terrains.for_each(|name| guessed.note(Meaning::Solid, name, &[SOLID_TERRAIN]));
    }
    guessed.0.extend(rules.names.clone());
    Rules {
        names: guessed.0,
        ..rules.clone()
    }
}

struct Guessed(std::collections::BTreeMap<Meaning, BTreeSet<String>>);

impl Guessed {
    fn add(&mut self, meaning: Meaning, name: &str) {
        self.0.entry(meaning).or_default().insert(name.to_owned());
    }

    fn note(&mut self, meaning: Meaning, name: &str, words: &[&str]) {
        if has_word(name, words) {
            self.add(meaning, name);
        }
    }

    fn layer(&mut self, layer: &Layer) {
        let marks = layer
            .properties
            .iter()
            .filter(|(_, value)| PropertyReader::truth(value) == Some(true));
        let marks: Vec<&str> = marks.map(|(name, _)| name).collect();
        let names = || {
            layer
                .names
                .iter()
                .map(String::as_str)
                .chain(marks.iter().copied())
        };
        if let Content::Objects(items) = &layer.content {
            let is_art = items.iter().any(|item| item.tile.is_some());
            let meaning = if is_art {
                Meaning::Solid
            } else {
                Meaning::Collision
            };
            names().for_each(|name| self.note(meaning, name, &[COLLISION, SOLID]));
            return items.iter().for_each(|item| self.item(item, layer));
        }
        let kinds = || {
            layer
                .tiles()
                .iter()
                .map(|it| it.1)
                .collect::<BTreeSet<_>>()
                .len()
        };
        let is_faint = !layer.look.visible || layer.look.opacity < 1.0;
        for name in names() {
            let is_mark = marks.contains(&name);
            if has_word(name, &[COLLISION]) && (is_faint || !is_mark && kinds() <= MAX_MARKS)
                || has_word(name, &[SOLID]) && !layer.look.visible
            {
                self.add(Meaning::Collision, name);
            } else if has_word(name, &[COLLISION]) || is_mark && has_word(name, &[SOLID]) {
                self.add(Meaning::Solid, name);
            }
            self.note(Meaning::Walkable, name, &[WALKABLE]);
            self.note(Meaning::Water, name, &[WATER]);
            match has_word(name, &[OVERHEAD]) && !has_word(name, &[GROUND]) {
                true => self.add(Meaning::Overhead, name),
                false => self.note(Meaning::Ground, name, &[GROUND]),
            }
        }
    }

    fn item(&mut self, item: &Item, layer: &Layer) {
        let kind = [&*item.class, layer.name()]
            .into_iter()
            .find(|it| !it.is_empty())
            .unwrap_or("");
        let blocking = if item.tile.is_some() {
            Meaning::Solid
        } else {
            Meaning::Collision
        };
        self.note(blocking, &item.class, &[COLLISION, SOLID]);
        for (name, value) in item.properties.iter() {
            if PropertyReader::truth(value).is_some() {
                self.note(Meaning::Solid, name, &[COLLISION, SOLID]);
            } else if value
                .as_str()
                .is_some_and(|text| text.contains(".tmx") || text.contains(".tmj"))
            {
                self.add(Meaning::Doors, kind);
            }
        }
        for (meaning, words) in [
            (Meaning::Doors, DOORS),
            (Meaning::Signs, SIGNS),
            (Meaning::Characters, CHARACTERS),
            (Meaning::Start, START),
        ] {
            match has_word(kind, &[words]) {
                true => self.add(meaning, kind),
                false
                    if item.class.is_empty()
                        || meaning == Meaning::Start && item.outline.size == [0.0; 2] =>
                {
                    self.note(meaning, &item.name, &[words])
                }
                false => {}
            }
        }
        // Some games put the kind in the name, and a marker's picture or a door's map in the rest.
        for (meaning, words) in [
            (Meaning::Collision, COLLISION),
            (Meaning::Doors, DOORS),
            (Meaning::Characters, "npc sprite"),
        ] {
            if words.split(' ').any(|word| names::alike(word, &item.name)) {
                self.add(meaning, &item.name);
            }
        }
        let spawn = [&item.class, &item.name].into_iter().find(|name| {
            ["spawn", "spawnpoint"]
                .iter()
                .any(|it| names::alike(name, it))
        });
        spawn
            .into_iter()
            .for_each(|name| self.add(Meaning::Start, name));
    }
}

/// Whether `Walls 2` or `isSolid` has one of the words, in the singular or the plural.
fn has_word(name: &str, words: &[&str]) -> bool {
    let name = names::constant(name).to_lowercase();
    let mut own = name.split(|letter: char| !letter.is_alphabetic());
    own.any(|own| {
        let singular = own.strip_suffix('s').unwrap_or(own);
        words
            .iter()
            .flat_map(|list| list.split(' '))
            .any(|word| word == own || word == singular)
    })
}
