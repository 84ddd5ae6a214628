//! The words of signs and characters, in the guest's tables `text` and `text_pointers`.

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};
use vxcook_model::Diagnostic;

use super::events::Mention;
use super::headers::Mentions;
use super::speech::{Printer, Speech};
use super::tree::Tree;
use crate::assembly::{Cursor, Name, Position, Program, Value};

/// The key that marks each kind of counter but the shop, by its command.
const COUNTERS: [(u8, &str); 3] = [(0xff, "nurse"), (0xf9, "pc"), (0xf6, "cableClub")];

/// Gives every text the tree's words. Returns the characters that they use, with their codes.
pub(super) fn read<'a>(tree: &mut Tree<'a>, maps: &[Mentions<'a>]) -> BTreeMap<&'a str, u8> {
    let program = tree.program;
    let mut printer = Printer::new(program, &tree.stock.art.charmap);
    let (mut texts, mut pointers) = (tree.table("text"), tree.table("text_pointers"));
    let stock = texts.clone();
    for (key, known) in texts.as_object_mut().into_iter().flatten() {
        let speech = program
            .name(key)
            .and_then(|label| printer.speech(label).ok());
        if let Some((_, words)) = speech
            .and_then(|speech| speech.words)
            .filter(|(_, words)| !is_same(known, words))
        {
            *known = words.into();
        }
    }
    for map in maps {
        let result = rows(map.table).and_then(|rows| {
            let mut is_short = false;
            for mention in map.texts.iter().filter(|mention| mention.number != 0) {
                let Some((label, at)) = row_of(&rows, mention) else {
                    let message = format!("{} has no text {}", map.id, mention.number);
                    let warning =
                        Diagnostic::warning(message).hint("add it to the map's table of texts");
                    if !std::mem::replace(&mut is_short, true) {
                        tree.warn(program.locate(mention.used_at, warning));
                    }
                    continue;
                };
                if !program.is_defined(label) {
                    tree.warn(program.unknown(at, "label", label));
                }
                let speech = printer.speech(label)?;
                let sources = speech
                    .words
                    .iter()
                    .filter_map(|(label, _)| program.after(*label));
                tree.overlay
                    .origins
                    .game
                    .extend(sources.map(|place| program.path(place.at).to_owned()));
                if !pointers[map.label].is_object() {
                    pointers[map.label] = json!({});
                }
                point(
                    program,
                    &mut pointers[map.label][&mention.constant],
                    &stock,
                    &mut texts,
                    label,
                    speech,
                );
            }
            Ok(())
        });
        if let Err(error) = result {
            tree.overlay.world.maps.remove(map.id);
            tree.overlay.broken.insert(map.id.into(), error);
        }
    }
    tree.overlay.origins.game.sort();
    tree.overlay.origins.game.dedup();
    tree.store("text", &texts);
    tree.store("text_pointers", &pointers);
    printer.characters
}

/// The labels in a map's table of texts, and in any other that follows it at once.
fn rows(mut table: Option<Cursor>) -> Result<Vec<(Name, Position)>, Diagnostic> {
    const MAX_ROWS: usize = 512;
    let mut rows = Vec::new();
    while let Some(table) = table.as_mut().filter(|_| rows.len() < MAX_ROWS)
        && let Some(Value::Address(label, _)) = table.next_datum()?.map(|datum| datum.value)
    {
        rows.push((label, table.at));
    }
    Ok(rows)
}

/// A script may switch to a second table, so a constant means the row that defines it.
fn row_of(rows: &[(Name, Position)], mention: &Mention) -> Option<(Name, Position)> {
    let defining = rows.iter().find(|(_, at)| Some(*at) == mention.defined_at);
    defining
        .or(rows.get(usize::from(mention.number) - 1))
        .copied()
}

/// Makes an entry of `text_pointers` say `speech`. The cartridge's entry stays if it does so already.
fn point(
    program: &Program,
    entry: &mut Json,
    stock: &Json,
    texts: &mut Json,
    label: Name,
    speech: Speech,
) {
    let label = program.text(label);
    // The keys that a guest tries.
    let keys = [
        entry["text"].as_str().map(String::from),
        entry["label"].as_str().map(|label| format!("_{label}")),
    ];
    let shown = keys
        .into_iter()
        .flatten()
        .find(|key| texts[key].is_string());
    let has_same_words = match (&shown, &speech.words) {
        (Some(key), Some((_, words))) => is_same(&texts[key], words),
        (Some(key), None) => texts[key] == "",
        (None, words) => words.is_none(),
    };
    // Which of a script's texts to show, if any, is a matter of choice, and the manifest has chosen.
    let is_as_chosen = || match (&shown, &speech.words) {
        (Some(key), _) => {
            program.table(&[key]).is_some()
                || speech
                    .alternatives
                    .iter()
                    .any(|words| is_same(&texts[key], words))
        }
        (None, Some((key, words))) => {
            (stock.get(program.text(*key))).is_none_or(|known| is_same(known, words))
        }
        (None, None) => true,
    };
    let is_same_script =
        entry["label"] == label && (speech.is_script || entry["asm"] == true) && is_as_chosen();
    let has_same_wares = entry["mart"]
        .as_array()
        .into_iter()
        .flatten()
        .eq(&speech.wares);
    if entry.is_object() && has_same_wares && (has_same_words || is_same_script) {
        return;
    }
    *entry = json!({ "label": label });
    if speech.is_script {
        entry["asm"] = true.into();
    }
    if !speech.wares.is_empty() {
        entry["mart"] = speech.wares.into();
    }
    if let Some((_, key)) = COUNTERS
        .iter()
        .find(|(command, _)| speech.counter == Some(*command))
    {
        entry[key] = true.into();
    }
    match speech.words {
        Some((key, words)) => {
            let key = program.text(key);
            entry["text"] = key.into();
            if !is_same(&texts[key], &words) {
                texts[key] = words.into();
            }
        }
        // A guest would fall back on the cartridge's words for this label.
        None if program.table(&[&format!("_{label}")]).is_none() => {
            texts
                .as_object_mut()
                .map(|texts| texts.remove(&format!("_{label}")));
        }
        None => {}
    }
}

/// Whether two texts differ at most in how they describe what is printed from memory.
fn is_same(known: &Json, words: &str) -> bool {
    fn pieces(text: &str) -> impl Iterator<Item = &str> {
        text.split('{').map(
            |piece| match piece.starts_with("RAM:") || piece.starts_with("NUM:") {
                true => piece.split_once('}').map_or(piece, |(_, after)| after),
                false => piece,
            },
        )
    }
    known
        .as_str()
        .is_some_and(|known| pieces(known).eq(pieces(words)))
}
