//! What a tree calls its maps, tilesets and sprites, which its tables only number.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::assembly::{Constant, Datum, Kind, Name, Position, Program, Value};

/// What a table says of an object that a script has to reveal, in trees of different years.
const HIDDEN: [&str; 3] = ["OFF", "HIDE", "Hide"];

/// Eight regions of as many maps as a byte can number.
const MAX_MAPS: usize = 2048;

pub(super) struct Catalog<'a> {
    pub program: &'a Program,
    /// By id. A map is a constant that has a width and a height.
    pub maps: BTreeMap<&'a str, MapConstant>,
    map_ids: BTreeMap<i32, &'a str>,
    numbers: BTreeSet<u32>,
    /// By number.
    pub tilesets: Vec<String>,
    /// By number, which starts at 1.
    pub sprites: BTreeMap<u8, String>,
    /// The map and the number of each object that starts hidden.
    pub hidden: BTreeSet<(&'a str, i32)>,
    by_file: HashMap<u32, Vec<Constant>>,
    by_name: HashMap<Name, Constant>,
}

#[derive(Clone, Copy)]
pub(super) struct MapConstant {
    pub number: u32,
    /// Placeholders have no size.
    pub has_size: bool,
    pub at: Position,
}

impl<'a> Catalog<'a> {
    pub fn new(program: &'a Program) -> Self {
        let mut catalog = Self {
            program,
            maps: BTreeMap::new(),
            map_ids: BTreeMap::new(),
            numbers: BTreeSet::new(),
            tilesets: Vec::new(),
            sprites: BTreeMap::new(),
            hidden: BTreeSet::new(),
            by_file: HashMap::new(),
            by_name: HashMap::new(),
        };
        for &constant in program.constants() {
            catalog
                .by_file
                .entry(constant.at.file)
                .or_default()
                .push(constant);
            catalog.by_name.insert(constant.name, constant);
        }
        for width in program.constants() {
            if let Some(id) = program.text(width.name).strip_suffix("_WIDTH") {
                catalog.add_map(id, width.at);
            }
        }
        catalog.hidden = catalog.hidden_objects();
        catalog
    }

    /// Notes a map, if there is a constant `id` and a height to go with it.
    pub fn add_map(&mut self, id: &'a str, at: Position) {
        if self.maps.contains_key(id) || self.maps.len() == MAX_MAPS {
            return;
        }
        let side = |side| self.program.number(&format!("{id}_{side}"));
        let has_height = self.program.name(&format!("{id}_HEIGHT")).is_some();
        if let Some(number @ 0..1000) = self.program.number(id).filter(|_| has_height) {
            // A hack with a second region numbers its maps from 0 again, and a pak needs them apart.
            let mut free = number.cast_unsigned();
            while !self.numbers.insert(free) {
                free += 256;
            }
            let constant = MapConstant {
                number: free,
                has_size: side("WIDTH") != Some(0) && side("HEIGHT") != Some(0),
                at,
            };
            self.maps.insert(id, constant);
            self.map_ids.entry(number).or_insert(id);
        }
    }

    /// The map that a number stands for, given the constant that it was written as.
    pub fn map_id(&self, number: i32, written: Option<&'a str>) -> Option<&'a str> {
        written
            .filter(|id| self.maps.contains_key(id))
            .or_else(|| self.map_ids.get(&number).copied())
    }

    /// One more than the highest number of a map.
    pub fn map_count(&self) -> usize {
        self.map_ids
            .keys()
            .next_back()
            .map_or(0, |&last| last as usize + 1)
    }

    pub fn constant(&self, name: Name) -> Option<Constant> {
        self.by_name.get(&name).copied()
    }

    pub fn constants_in(&self, file: u32) -> &[Constant] {
        self.by_file.get(&file).map_or(&[], Vec::as_slice)
    }

    /// The list of constants that `member` is in, by value.
    ///
    /// A file may hold other lists and aliases, so for each value the name is the one that a
    /// `const` defined nearest to `member`.
    pub fn series(&self, member: Name, prefix: &str) -> BTreeMap<i32, &'a str> {
        let Some(member) = self.constant(member) else {
            return BTreeMap::new();
        };
        let mut candidates: Vec<&Constant> = (self.constants_in(member.at.file).iter())
            .filter(|constant| self.program.text(constant.name).starts_with(prefix))
            .collect();
        candidates.sort_by_key(|constant| {
            let is_in_order = constant.value.cmp(&member.value) == constant.at.cmp(&member.at);
            (
                !constant.is_listed,
                !is_in_order,
                constant.at.line.abs_diff(member.at.line),
            )
        });
        let named = candidates
            .iter()
            .rev()
            .map(|constant| (constant.value, self.program.text(constant.name)));
        named.collect()
    }

    /// Hacks split this table and rename it, so its rows are known by their shape: a map, an
    /// object's number and a word for "hidden".
    fn hidden_objects(&self) -> BTreeSet<(&'a str, i32)> {
        let words = HIDDEN.map(|word| self.program.name(word));
        let rows = self.program.items().windows(3).filter_map(|row| {
            let [map, object, state] = [0, 1, 2].map(|column| match row[column].kind {
                Kind::Datum(
                    datum @ Datum {
                        value: Value::Number(number),
                        ..
                    },
                ) => Some((number, datum.name)),
                _ => None,
            });
            state?
                .1
                .filter(|&word| words.contains(&Some(word)) && row[0].at == row[2].at)?;
            let (number, name) = map?;
            Some((
                self.map_id(number, name.map(|name| self.program.text(name)))?,
                object?.0,
            ))
        });
        rows.collect()
    }
}
