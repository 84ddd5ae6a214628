//! The tables that only a guest reads, in the shapes that a cartridge gives them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde_json::{Map as Members, Value, json};
use vxcook_model::{Diagnostic, Game, Map, Place, Start};

use super::base::base;
use super::draft::{Draft, MapPart};
use super::inputs::Db;
use super::parse::{Read, game_file};
use super::references::{self, Reference};
use crate::names;
use crate::project::ProjectFile;
use crate::report::Report;
use crate::source::art::Role;
use crate::source::game::{Encounters, GameFile};

/// The tileset that a cartridge's ledges are for, which its table does not say.
const STOCK_LEDGE_TILESET: &str = "OVERWORLD";

/// What a project's files change in the tables.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Edits {
    /// By tileset.
    pub ledges: BTreeMap<String, BTreeSet<Hop>>,
    /// By tileset.
    pub cuts: BTreeMap<String, Vec<[u8; 2]>>,
    /// By a map's label and a constant: the words, or `None` if they are to be looked up.
    texts: BTreeMap<(String, String), Option<String>>,
    species: Vec<String>,
    /// What the objects of edited maps stand for.
    references: BTreeSet<Reference>,
}

/// One way to hop over a ledge.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Hop {
    pub ledge: u8,
    pub direction: String,
    pub from: u8,
}

#[salsa::interned]
struct EditsKey<'db> {
    edits: Edits,
}

/// Parsing the tables takes longer than all other layering, and most saves leave the edits equal.
#[salsa::tracked(no_eq)]
fn edited_tables<'db>(db: &'db dyn Db, key: EditsKey<'db>) -> Tables {
    let game = base(db).map_or_else(Arc::default, |(world, _)| Arc::clone(&world.game));
    let file = (game_file(db).as_ref()).and_then(|(_, outcome)| outcome.value.as_ref());
    Tables::edited(&game, key.edits(db), file.unwrap_or(&GameFile::default()))
}

/// The tables, each parsed when it is first needed.
struct Tables {
    texts: BTreeMap<String, Arc<str>>,
    parsed: BTreeMap<&'static str, Members<String, Value>>,
    /// The label and constant of each text that is nowhere to be found.
    unknown: BTreeSet<(String, String)>,
    /// Each reference that its table lacks, with a hint.
    dangling: BTreeMap<Reference, String>,
}

impl Edits {
    /// Notes what `map`'s objects stand for.
    pub fn note_references(&mut self, map: &Map) {
        let used = references::of(map).map(|(reference, _)| reference);
        self.references.extend(used);
    }

    /// Notes the texts that `map` uses and that the cartridge's own version does not.
    pub fn note_texts(
        &mut self,
        map: &Map,
        original: Option<&Map>,
        typed: &BTreeMap<String, String>,
    ) {
        let original = original.filter(|original| original.label == map.label);
        if typed.is_empty() && original.is_some_and(|original| texts(original).eq(texts(map))) {
            return;
        }
        for (constant, _) in texts(map).filter(|(constant, _)| !constant.is_empty()) {
            let words = typed.get(constant);
            if words.is_some()
                || !original
                    .is_some_and(|original| texts(original).any(|(known, _)| known == constant))
            {
                self.texts
                    .insert((map.label.clone(), constant.clone()), words.cloned());
            }
        }
    }
}

/// The constant of each text on a map, and where it is read.
pub(super) fn texts(map: &Map) -> impl Iterator<Item = (&String, Place)> {
    let signs = map
        .signs
        .iter()
        .map(|sign| (&sign.text, Place::Cell(sign.x, sign.y)));
    signs.chain(
        map.objects
            .iter()
            .map(|object| (&object.text, Place::Cell(object.x, object.y))),
    )
}

pub(super) fn apply(draft: &mut Draft, read: &Read, project: &ProjectFile, mut edits: Edits) {
    let base = read.base().map(|(world, _)| world);
    let is_new = |id: &&String| base.is_none_or(|base| !base.art.species.contains_key(*id));
    edits.species = draft
        .world
        .art
        .species
        .keys()
        .filter(is_new)
        .cloned()
        .collect();
    let parsed = read.own.game.as_ref().map(|(_, outcome)| outcome);
    let silent = GameFile::default();
    let file = parsed
        .and_then(|outcome| outcome.value.as_ref())
        .unwrap_or(&silent);
    let mut game = Game::clone(&draft.world.game);
    let tables = edited_tables(read.db, EditsKey::new(read.db, edits));
    game.tables.clone_from(&tables.texts);
    if parsed.is_none_or(|outcome| !outcome.diagnostics.iter().any(Diagnostic::is_error)) {
        report_unknown_texts(draft, &tables.unknown);
        references::report(draft, base, &tables.dangling);
    }
    if let Some((path, _)) = &read.own.game {
        let mut report = Report::new(path);
        check_encounters(draft, file, &mut report);
        draft.diagnostics.extend(report.finish());
        draft.origins.game.push(path.clone());
    }
    let worded = read.own.maps.iter().filter(|(_, outcome)| {
        outcome
            .value
            .as_ref()
            .is_some_and(|file| !file.texts.is_empty())
    });
    draft
        .origins
        .game
        .extend(worded.map(|(path, _)| path.clone()));
    draft.origins.game.push(draft.project_file.clone());
    cast(draft, read, project, &mut game);
    draft.world.game = Arc::new(game);
}

/// Names the sprites, and chooses who the player is and where play starts.
fn cast(draft: &mut Draft, read: &Read, project: &ProjectFile, game: &mut Game) {
    for (_, (path, _)) in read
        .own
        .pictures
        .iter()
        .filter(|(role, _)| *role == Role::Sprite)
    {
        let sheet = names::stem(path).trim().to_lowercase();
        game.sprite_sheets.insert(names::sprite(&sheet), sheet);
    }
    let sheet_of = |name: &str| game.sprite_sheets.get(&names::sprite(name)).cloned();
    let chosen = project.player.as_ref().and_then(|player| {
        let sheet = sheet_of(&player.name);
        if sheet.is_none() {
            draft.diagnostics.push(
                player
                    .unknown("sprite", draft.world.art.sprites.keys())
                    .in_file(&draft.project_file),
            );
        }
        sheet
    });
    let fallback = || sheet_of("player").or_else(|| draft.world.art.sprites.keys().next().cloned());
    game.player_sheet = chosen.or(game.player_sheet.clone()).or_else(fallback);
    let first_map = || {
        draft.world.maps.keys().next().map(|map| Start {
            map: map.clone(),
            cell: None,
        })
    };
    let named = project.start_map.as_ref().map(|map| Start {
        map: map.name.clone(),
        cell: None,
    });
    game.start = named
        .or(game.start.take())
        .or_else(first_map)
        .map(|start| Start {
            cell: project.start_cell.or(start.cell),
            ..start
        });
}

fn report_unknown_texts(draft: &mut Draft, unknown: &BTreeSet<(String, String)>) {
    for map in draft.world.maps.values().filter(|_| !unknown.is_empty()) {
        for (constant, place) in texts(map)
            .filter(|&(constant, _)| unknown.contains(&(map.label.clone(), constant.clone())))
        {
            let mut warning = Diagnostic::warning(format!("unknown text `{constant}`"))
                .on_map(&map.id)
                .at(place);
            warning.file = draft.source_of(&map.id, MapPart::Events);
            draft.diagnostics.push(
                warning.hint("type the words themselves, or define it under [text] in game.toml"),
            );
        }
    }
}

fn check_encounters(draft: &Draft, file: &GameFile, report: &mut Report) {
    let species = &draft.world.art.species;
    for encounters in &file.encounters {
        if !draft.knows_map(&encounters.map.name) {
            report.unknown(&encounters.map, "map", draft.world.maps.keys());
        }
        for (named, _) in encounters
            .slots
            .iter()
            .filter(|(named, _)| !species.contains_key(&named.name))
        {
            report.unknown(named, "species", species.keys());
        }
    }
}

/// The ledges of one tileset.
pub(crate) fn ledges_of(game: &Game, tileset: &str) -> BTreeSet<Hop> {
    let field: Value = game
        .tables
        .get("field")
        .and_then(|text| serde_json::from_str(text).ok())
        .unwrap_or_default();
    field["ledges"]
        .as_array()
        .map(|entries| hops(entries, tileset))
        .unwrap_or_default()
}

fn ledge_tileset(entry: &Value) -> &str {
    entry["tileset"].as_str().unwrap_or(STOCK_LEDGE_TILESET)
}

fn hops(entries: &[Value], tileset: &str) -> BTreeSet<Hop> {
    let tile = |value: &Value| u8::try_from(value.as_u64()?).ok();
    let hop = |entry: &Value| {
        Some(Hop {
            ledge: tile(&entry["ledgeTile"])?,
            direction: entry["facing"].as_str()?.to_owned(),
            from: tile(&entry["standingTile"])?,
        })
    };
    entries
        .iter()
        .filter(|entry| ledge_tileset(entry) == tileset)
        .filter_map(hop)
        .collect()
}

impl Tables {
    fn edited(game: &Game, edits: &Edits, file: &GameFile) -> Self {
        let mut tables = Self {
            texts: game.tables.clone(),
            parsed: BTreeMap::new(),
            unknown: BTreeSet::new(),
            dangling: BTreeMap::new(),
        };
        tables.edit_field(edits);
        tables.edit_texts(edits, file);
        tables.edit_species(edits, file);
        for Encounters { map, rate, slots } in &file.encounters {
            let slots = slots
                .iter()
                .cycle()
                .take(Encounters::SLOTS)
                .map(|(species, level)| json!({ "level": level, "species": species.name }));
            tables.record("encounters", &map.name)["grass"] =
                json!({ "rate": rate, "slots": slots.collect::<Value>() });
        }
        for reference in &edits.references {
            let found = tables.dangling.len();
            if let Some(hint) = reference.hint_unless_in(tables.table(reference.table), found) {
                tables.dangling.insert(reference.clone(), hint);
            }
        }
        // A table that ends up equal keeps its text, and so the pak keeps its bytes.
        for (name, table) in std::mem::take(&mut tables.parsed) {
            if table != tables.parse(name) {
                tables
                    .texts
                    .insert(name.to_owned(), Value::Object(table).to_string().into());
            }
        }
        tables
    }

    fn parse(&self, name: &str) -> Members<String, Value> {
        self.texts
            .get(name)
            .and_then(|text| serde_json::from_str(text).ok())
            .unwrap_or_default()
    }

    fn table(&mut self, name: &'static str) -> &mut Members<String, Value> {
        let fresh = if self.parsed.contains_key(name) {
            Members::new()
        } else {
            self.parse(name)
        };
        self.parsed.entry(name).or_insert(fresh)
    }

    /// An object in a table, made if it is missing.
    fn record(&mut self, table: &'static str, key: &str) -> &mut Value {
        let record = self.table(table).entry(key).or_insert(Value::Null);
        if !record.is_object() {
            *record = json!({});
        }
        record
    }

    fn edit_list(&mut self, key: &str, edit: impl FnOnce(&mut Vec<Value>)) {
        let field = self.table("field");
        let mut entries = field
            .get(key)
            .and_then(Value::as_array)
            .cloned()
            .unwrap_or_default();
        edit(&mut entries);
        field.insert(key.to_owned(), entries.into());
    }

    fn edit_field(&mut self, edits: &Edits) {
        for (tileset, wanted) in &edits.ledges {
            self.edit_list("ledges", |entries| {
                if hops(entries, tileset) != *wanted {
                    entries.retain(|entry| ledge_tileset(entry) != tileset);
                    entries.extend(wanted.iter().map(|Hop { ledge, direction, from }| {
                        json!({ "facing": direction, "input": direction, "ledgeTile": ledge, "standingTile": from, "tileset": tileset })
                    }));
                }
            });
        }
        for (tileset, cuts) in &edits.cuts {
            self.edit_list("cutTreeSwaps", |entries| {
                for [before, after] in cuts {
                    if !entries.contains(&json!({ "before": before, "after": after })) {
                        entries.insert(
                            0,
                            json!({ "before": before, "after": after, "tileset": tileset }),
                        );
                    }
                }
            });
        }
    }

    fn edit_texts(&mut self, edits: &Edits, file: &GameFile) {
        for (constant, words) in &file.texts {
            let owners = self
                .table("text_pointers")
                .iter()
                .filter(|(_, pointers)| pointers.get(constant).is_some());
            for label in owners.map(|(label, _)| label.clone()).collect::<Vec<_>>() {
                self.say(&label, constant, words);
            }
        }
        for ((label, constant), typed) in &edits.texts {
            if let Some(words) = typed.as_ref().or(file.texts.get(constant)) {
                self.say(label, constant, words);
                continue;
            }
            // An event that was pasted from another map brings its text along.
            let pointers = self.table("text_pointers");
            match pointers
                .get(label)
                .into_iter()
                .chain(pointers.values())
                .find_map(|known| known.get(constant))
                .cloned()
            {
                Some(pointer) => self.record("text_pointers", label)[constant] = pointer,
                None => drop(self.unknown.insert((label.clone(), constant.clone()))),
            }
        }
    }

    fn say(&mut self, label: &str, constant: &str, words: &str) {
        let key = format!("_{constant}");
        self.record("text_pointers", label)[constant] = json!({ "label": constant, "text": key });
        self.table("text").insert(key, words.into());
    }

    fn edit_species(&mut self, edits: &Edits, file: &GameFile) {
        for id in &edits.species {
            let number = self.table("pokemon").len() + 1;
            *self.record("pokemon", id) =
                json!({ "id": id, "index": number, "dex": number, "name": id.replace('_', " ") });
        }
        for (id, name) in file
            .species
            .iter()
            .filter_map(|species| Some((&species.id, species.name.as_deref()?)))
        {
            self.record("pokemon", id)["name"] = name.into();
        }
    }
}
