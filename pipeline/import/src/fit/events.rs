//! A hack's signs and objects: what each says, what it is, and whether it starts hidden.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::build::Build;
use super::maps::FoundMap;
use super::texts::{Pointers, Speech, Texts};
use crate::cursor::{Cursor, find};
use crate::datasets::{Reader, Role};
use crate::error::{Error, Result};
use crate::manifest::{MapEntry, Members, ObjectEntry, member};
use crate::{Name, json};

const TOGGLES: &str = "ToggleableObjectStates";
const HIDDEN: u8 = 0x11;
const SHOWN: u8 = 0x15;
/// In an object, the stock game numbers trainer classes from here, after the species.
const FIRST_TRAINER: u8 = 201;
const FIRST_MACHINE: u8 = 0xc4;

/// A map's texts by constant, as in the dataset `text_pointers`.
type Entries = BTreeMap<Name, Value>;

pub(super) fn fit<'a>(build: &mut Build<'a, '_>, maps: &[FoundMap<'a>]) -> Result<()> {
    let hidden = hidden_objects(build);
    let mut texts = Texts::new(build);
    texts.add_labelled(build);
    texts.pointers = pointer_kind(maps, &texts);
    let reader = Reader::new(build.rom, &build.manifest);
    let first_trainer = first_trainer(build);
    let (mut entries, mut pointers, mut trainers) =
        (BTreeMap::new(), Members::new(), BTreeMap::new());
    for map in maps {
        let stock = map.stock.as_ref().map(|id| &build.stock.maps[id]);
        let mut speakers = Speakers::new(build, map, stock, &mut texts)?;
        let signs = map
            .stored
            .signs
            .iter()
            .enumerate()
            .map(|(position, &[_, _, number])| {
                let usual = stock.and_then(|stock| stock.sign_texts.get(position));
                speakers.name(number, usual).0
            });
        let sign_texts = signs.collect();
        let stock_objects = stock.map_or(&[][..], |stock| &stock.objects);
        let stock_trainers =
            stock.and_then(|stock| build.stock.text.trainer_headers.get(&stock.label));
        let (mut objects, mut headers) = (Vec::new(), Members::new());
        for (position, object) in map.stored.objects.iter().enumerate() {
            let usual = stock_objects.get(position).map(|usual| &usual.text);
            let (text, speech) = speakers.name(object.text, usual);
            let twin = ([position].into_iter().chain(0..stock_objects.len()))
                .find(|&at| stock_objects.get(at).is_some_and(|twin| twin.text == text));
            let mut entry = twin.map(|at| stock_objects[at].clone()).unwrap_or_default();
            entry.text = text;
            if let Some(hidden) = &hidden {
                let is_hidden = hidden.contains(&(map.index, position + 1));
                entry.hidden = is_hidden.then_some(true).or(entry.hidden.map(|_| false));
            }
            give_role(&reader, object.role, first_trainer, &mut entry);
            objects.push(entry);
            let usual = twin.and_then(|at| member(stock_trainers?, &(at + 1).to_string()).ok()?);
            if let Some(header) = trainer_header(usual, &speech) {
                headers.insert((position + 1).to_string().into(), json::raw(&header));
            }
        }
        if !headers.is_empty() {
            trainers.insert(map.label.clone(), headers);
        }
        if !speakers.entries.is_empty() {
            pointers.insert(map.label.clone(), json::raw(&speakers.entries));
        }
        let entry = MapEntry {
            label: map.label.clone(),
            block_length: map.blocks(build).len() as u16,
            sign_texts,
            objects,
        };
        entries.insert(map.id.clone(), entry);
    }
    build.manifest.maps = entries;
    build.manifest.text.pointers = pointers;
    build.manifest.text.trainer_headers = trainers;
    texts.finish(build);
    Ok(())
}

/// The kind of pointer by which most signs lead to words.
fn pointer_kind(maps: &[FoundMap], texts: &Texts) -> Pointers {
    let readable = |kind: &Pointers| {
        let signs = maps.iter().flat_map(|map| {
            (map.stored.signs.iter()).filter_map(|&[_, _, number]| text_at(map, *kind, number))
        });
        signs.filter(|&at| texts.may_be_words(at)).count()
    };
    Pointers::ALL
        .into_iter()
        .rev()
        .max_by_key(readable)
        .unwrap_or(Pointers::Near)
}

fn text_at<'a>(map: &FoundMap<'a>, kind: Pointers, number: u8) -> Option<Cursor<'a>> {
    let table = map.stored.events.jump(map.stored.texts).ok()?;
    kind.entry(table, number.checked_sub(1)?.into())
}

/// Gives the texts of one map their constants.
struct Speakers<'s, 'a, 'm> {
    build: &'s Build<'a, 'm>,
    map: &'s FoundMap<'a>,
    texts: &'s mut Texts<'a>,
    stock: Entries,
    has_stock_counts: bool,
    entries: Entries,
    named: BTreeMap<u8, (Name, Speech)>,
}

impl<'s, 'a, 'm> Speakers<'s, 'a, 'm> {
    fn new(
        build: &'s Build<'a, 'm>,
        map: &'s FoundMap<'a>,
        twin: Option<&MapEntry>,
        texts: &'s mut Texts<'a>,
    ) -> Result<Self> {
        let stock = twin.map(|twin| member::<Entries>(&build.stock.text.pointers, &twin.label));
        let stock = stock.transpose()?.flatten().unwrap_or_default();
        // A project's own maps may use the constants that no event here does.
        let mut entries = stock.clone();
        entries.retain(|_, entry| entry["text"].as_str().is_none_or(|text| texts.has(text)));
        let counts = (map.stored.signs.len(), map.stored.objects.len());
        Ok(Self {
            build,
            map,
            texts,
            stock,
            has_stock_counts: twin
                .is_some_and(|twin| (twin.sign_texts.len(), twin.objects.len()) == counts),
            entries,
            named: BTreeMap::new(),
        })
    }

    /// The constant for a text's number. `usual` is that of the stock event in the same position.
    fn name(&mut self, number: u8, usual: Option<&Name>) -> (Name, Speech) {
        if let Some(known) = self.named.get(&number) {
            return known.clone();
        }
        let at = text_at(self.map, self.texts.pointers, number);
        let labels: Vec<&Name> = (at
            .iter()
            .flat_map(|at| self.build.symbols.at(at.location())))
        .collect();
        let speech = at
            .map(|at| self.texts.speech(at, self.room(at)))
            .unwrap_or_default();
        let is_free = |name: &&Name| self.named.values().all(|(taken, _)| taken != *name);
        let stock_with = |key: &str, wanted: &[&Name]| {
            let mut constants = usual.into_iter().chain(self.stock.keys()).filter(is_free);
            constants.find(|name| {
                let entry = self.stock.get(*name);
                entry.is_some_and(|entry| wanted.iter().any(|wanted| entry[key] == ***wanted))
            })
        };
        let constant = stock_with("label", &labels)
            .or(usual.filter(|_| self.has_stock_counts).filter(is_free))
            .or_else(|| stock_with("text", speech.texts.first().as_slice()))
            .cloned()
            .unwrap_or_else(|| format!("TEXT_{}_{number}", self.map.id.replace('_', "")).into());
        if let Some(at) = at {
            self.describe(&constant, at, labels.first().copied(), &speech);
        }
        self.named
            .insert(number, (constant.clone(), speech.clone()));
        (constant, speech)
    }

    /// Without labels, a text's code ends where the map's next text begins, at the latest.
    fn room(&self, at: Cursor) -> usize {
        const USUAL: usize = 96;
        let (start, stored) = (at.location().address, &self.map.stored);
        let numbers = (stored.signs.iter().map(|sign| sign[2]))
            .chain(stored.objects.iter().map(|object| object.text));
        let others = numbers.filter_map(|number| text_at(self.map, self.texts.pointers, number));
        let gaps = others.filter_map(|other| other.location().address.checked_sub(start));
        gaps.filter(|&gap| gap > 0)
            .map(usize::from)
            .fold(USUAL, usize::min)
    }

    fn describe(&mut self, constant: &Name, at: Cursor, label: Option<&Name>, speech: &Speech) {
        const MART: u8 = 0xfe;
        const DESKS: [(u8, &str); 2] = [(0xff, "nurse"), (0xf6, "cableClub")];

        let usual = self.stock.get(constant).unwrap_or(&Value::Null);
        let usual_text = speech.texts.iter().find(|text| usual["text"] == ***text);
        let mut entry = json!({});
        match (usual_text.or(speech.texts.first()), at.rest()) {
            (Some(text), _) => entry["text"] = json!(text),
            (None, [MART, count, items @ ..]) => {
                let reader = Reader::new(self.build.rom, &self.build.manifest);
                let items = items.iter().take((*count).into());
                entry["mart"] = items.map(|&id| json!(item(&reader, id))).collect();
            }
            (None, [first, ..]) => match DESKS.iter().find(|(code, _)| code == first) {
                Some((_, desk)) => entry[desk] = json!(true),
                // Words that code reaches by a call are not found, but the manifest may know them.
                None if self.entries.contains_key(constant) => return,
                None if !speech.is_code => return,
                None => {}
            },
            (None, []) => return,
        }
        if speech.is_code && at.rest()[0] < 0x80 {
            entry["asm"] = json!(true);
        }
        entry["label"] = json!(
            label
                .map(|label| &**label)
                .or(usual["label"].as_str())
                .unwrap_or(constant)
        );
        self.entries.insert(constant.clone(), entry);
    }
}

/// The stock header, for what only the manifest knows, under what the ROM says.
fn trainer_header(usual: Option<Value>, speech: &Speech) -> Option<Value> {
    let Some(trainer) = &speech.trainer else {
        return usual;
    };
    let mut header = usual.filter(Value::is_object).unwrap_or(json!({}));
    header["range"] = json!(trainer.range);
    for (key, text) in ["battle", "after", "won"].into_iter().zip(&trainer.texts) {
        header[key] = json!(text);
    }
    Some(header)
}

/// Each object that starts hidden, by its map's number and its own. `None` if that is unknown.
fn hidden_objects(build: &mut Build) -> Option<BTreeSet<(u8, usize)>> {
    let tables = toggle_tables(build).map_err(|fault| {
        let mut objects = build.stock.maps.values().flat_map(|map| &map.objects);
        if objects.any(|object| object.hidden == Some(true)) {
            build.warn(fault, "objects start hidden as in the stock game");
        }
    });
    let rows = tables.ok()?.into_iter().flatten();
    let hidden = rows.filter(|[_, _, state]| *state == HIDDEN);
    Some(
        hidden
            .map(|&[map, object, _]| (map, object.into()))
            .collect(),
    )
}

fn toggle_tables<'a>(build: &Build<'a, '_>) -> Result<Vec<&'a [[u8; 3]]>> {
    let rows = |table: Cursor<'a>| {
        let rows = table.rest().as_chunks().0;
        let is_row = |[map, _, state]: &[u8; 3]| *map != 0xff && [HIDDEN, SHOWN].contains(state);
        &rows[..rows.iter().take_while(|row| is_row(row)).count()]
    };
    let table = build.table(TOGGLES)?;
    if rows(table).is_empty() && table.rest().first() != Some(&0xff) {
        let at = table.location();
        return Err(Error::manifest(format!(
            "`{TOGGLES}` at {at} lists no objects"
        )));
    }
    // The stock table is nearly full, so hacks add another.
    let others = build.symbols.iter().filter(|(label, _)| {
        [TOGGLES, "MissableObjects"]
            .iter()
            .any(|usual| label.contains(usual))
    });
    let others = others.filter_map(|(_, at)| build.at(at).ok()).take(16);
    Ok([table].into_iter().chain(others).map(rows).collect())
}

/// A hack with many trainer classes lowers the number that its code tells them from species by.
fn first_trainer(build: &Build) -> u8 {
    // Two stores of the opponent's number, `cp limit`, and the load of its party or level.
    const TEST: [Option<u8>; 9] = [
        Some(0xea),
        None,
        None,
        Some(0xea),
        None,
        None,
        Some(0xfe),
        None,
        Some(0xfa),
    ];
    let code = build
        .table("InitBattleEnemyParameters")
        .and_then(|mut at| at.take(16));
    let limit = code
        .ok()
        .and_then(|code| Some(code[usize::from(find(code, &TEST)?.address) + 7]));
    limit.map_or(FIRST_TRAINER, |limit| limit.saturating_add(1))
}

/// Makes an object's entry say what the ROM says it is.
fn give_role(reader: &Reader, role: Role, first_trainer: u8, entry: &mut ObjectEntry) {
    (entry.item, entry.trainer_class, entry.pokemon) = (None, None, None);
    match role {
        Role::Plain => {}
        Role::Item(0) => entry.item = Some("0".into()),
        Role::Item(id) => entry.item = Some(item(reader, id)),
        Role::Opponent([id, number]) => {
            // Hacks whose species reach past the first trainer mark them in the level's top bit.
            let class = id.checked_sub(first_trainer).filter(|_| number < 0x80);
            match class.and_then(|class| reader.manifest.trainers.get(usize::from(class))) {
                Some(class) => entry.trainer_class = Some(format!("OPP_{class}").into()),
                None => entry.pokemon = Some(reader.species(id)),
            }
        }
    }
}

fn item(reader: &Reader, id: u8) -> Name {
    let manifest = reader.manifest;
    let mut machines = (manifest.hms.iter().map(|taught| ("HM", taught)))
        .chain(manifest.tms.iter().map(|taught| ("TM", taught)));
    match id
        .checked_sub(FIRST_MACHINE)
        .and_then(|at| machines.nth(at.into()))
    {
        Some((kind, taught)) => format!("{kind}_{taught}").into(),
        None => reader.item(id),
    }
}
