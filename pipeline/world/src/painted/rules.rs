//! The `[tiled]` table: what the names in someone's maps mean.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use vxcook_model::Diagnostic;
use vxcook_model::painting::Shape;
use vxcook_model::shapes::Class;

use crate::report::{Report, suggest};
use crate::settings::Setting;
use crate::tiled::{Properties, PropertyReader};

/// What a layer, a class, a terrain or a property may stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Meaning {
    Collision,
    Solid,
    Walkable,
    Water,
    Ground,
    Overhead,
    Doors,
    Signs,
    Characters,
    Start,
}

/// Each meaning with its key, and what the project file says of it.
pub(super) const MEANINGS: [(Meaning, &str, &str); 10] = [
    (
        Meaning::Collision,
        "collision",
        "marks what blocks the player, and is not drawn",
    ),
    (
        Meaning::Solid,
        "solid",
        "is drawn, blocks the player and rises",
    ),
    (
        Meaning::Walkable,
        "walkable",
        "can be walked on, whatever lies below",
    ),
    (Meaning::Water, "water", "lies low"),
    (Meaning::Ground, "ground", "lies flat unless it blocks"),
    (Meaning::Overhead, "overhead", "stands, and never blocks"),
    (
        Meaning::Doors,
        "doors",
        "lead to the map that one of their properties names",
    ),
    (Meaning::Signs, "signs", "show their `text`"),
    (
        Meaning::Characters,
        "characters",
        "stand or walk about, and say their `text`",
    ),
    (Meaning::Start, "start", "marks where play begins"),
];

/// The `[tiled]` table.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct TiledTable {
    /// Folders and single maps.
    pub maps: Vec<PathBuf>,
    /// Maps to leave out, as typed.
    pub skip: Vec<String>,
    pub rules: Rules,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Rules {
    /// A meaning that the file leaves out is guessed for each map.
    pub names: BTreeMap<Meaning, BTreeSet<String>>,
    /// The shape of whatever has a name.
    pub shapes: BTreeMap<String, String>,
    /// Whether the shapes of Tiled's collision editor are ignored.
    pub ignores_tile_shapes: bool,
    /// Whether only named water is water.
    pub ignores_blue: bool,
}

impl TiledTable {
    /// Reads any key but `maps`, whose paths the project file resolves.
    pub fn read(&mut self, setting: &Setting, report: &mut Report) {
        let rules = &mut self.rules;
        let texts = |setting: &Setting, report: &mut Report| -> Vec<String> {
            setting
                .list()
                .iter()
                .filter_map(|item| item.text(report))
                .collect()
        };
        match (
            setting.key.as_str(),
            MEANINGS.iter().find(|it| it.1 == setting.key),
        ) {
            (_, Some(&(meaning, ..))) => drop(
                rules
                    .names
                    .insert(meaning, texts(setting, report).into_iter().collect()),
            ),
            ("skip", _) => self.skip = texts(setting, report),
            ("tile_shapes", _) => rules.ignores_tile_shapes = setting.flag(report) == Some(false),
            ("blue_is_water", _) => rules.ignores_blue = setting.flag(report) == Some(false),
            ("shapes", _) => {
                for entry in setting.table(report) {
                    if Shape::from_name(&entry.key).is_none() {
                        let error = Diagnostic::error(format!("unknown shape `{}`", entry.key));
                        report.add(
                            error
                                .at(entry.place())
                                .hint(suggest(&entry.key, shape_names())),
                        );
                    }
                    rules.shapes.extend(
                        texts(entry, report)
                            .into_iter()
                            .map(|name| (name, entry.key.clone())),
                    );
                }
            }
            _ => {
                let others = ["maps", "skip", "tile_shapes", "blue_is_water", "shapes"];
                setting.unknown(&[&others[..], &MEANINGS.map(|it| it.1)].concat(), report);
            }
        }
    }
}

/// What something in a map is called.
pub(super) struct Called<'a> {
    /// Its names and classes, the nearest first.
    pub names: Vec<&'a str>,
    pub properties: Option<&'a Properties>,
    /// For a tile, its tileset's name and its id.
    pub tile: Option<(&'a str, u32)>,
}

impl Called<'_> {
    /// Whether it has this name, or else what its property of this name says.
    pub fn answers_to(&self, name: &str) -> Option<bool> {
        if self.names.iter().any(|own| own.eq_ignore_ascii_case(name))
            || self.is_among(name) == Some(true)
        {
            return Some(true);
        }
        let (_, value) = self
            .properties?
            .iter()
            .find(|(own, _)| own.eq_ignore_ascii_case(name))?;
        // A property that was added and left empty is a mark too.
        PropertyReader::truth(value).or(value.as_str().filter(|text| text.is_empty()).map(|_| true))
    }

    /// Whether it is one of `Desert:30` or `Desert:30-34`.
    fn is_among(&self, name: &str) -> Option<bool> {
        let ((tileset, id), (named, ids)) = (self.tile?, name.rsplit_once(':')?);
        let (first, last) = ids.split_once('-').unwrap_or((ids, ids));
        let ids = first.trim().parse().ok()?..=last.trim().parse().ok()?;
        Some(tileset.eq_ignore_ascii_case(named.trim()) && ids.contains(&id))
    }

    /// The text of its `shape` property.
    pub fn typed_shape(&self) -> Option<&str> {
        self.properties?.get("shape")?.as_str()
    }
}

impl Rules {
    pub(super) fn named(&self, meaning: Meaning) -> impl Iterator<Item = &str> {
        // What the manual tells people to add works without a change to the project file.
        let always: &[&str] = match meaning {
            Meaning::Solid => &["solid", "collides"],
            Meaning::Walkable => &["walkable"],
            _ => &[],
        };
        self.names
            .get(&meaning)
            .into_iter()
            .flatten()
            .map(String::as_str)
            .chain(always.iter().copied())
    }

    pub(super) fn says(&self, meaning: Meaning, called: &Called<'_>) -> Option<bool> {
        self.named(meaning)
            .filter_map(|name| called.answers_to(name))
            .max()
    }

    pub(super) fn means(&self, meaning: Meaning, called: &Called<'_>) -> bool {
        self.says(meaning, called) == Some(true)
    }

    /// Whether it blocks the player, if anything says so either way.
    pub(super) fn blocks(&self, called: &Called<'_>) -> Option<bool> {
        let walkable = self.says(Meaning::Walkable, called);
        match self.says(Meaning::Solid, called) {
            Some(true) => Some(true),
            // Tiled sets such a switch on every tile at once, so off says nothing of what lies below.
            Some(false) | None => walkable.map(|walkable| !walkable),
        }
    }

    pub(super) fn shape(&self, called: &Called<'_>) -> Option<Shape> {
        let listed = || {
            self.shapes
                .iter()
                .find(|(name, _)| called.answers_to(name) == Some(true))
        };
        called
            .typed_shape()
            .and_then(Shape::from_name)
            .or_else(|| Shape::from_name(listed()?.1))
    }
}

pub(crate) fn shape_names() -> impl Iterator<Item = &'static str> {
    Class::ALL
        .iter()
        .map(|class| class.name())
        .chain(["building"])
}
