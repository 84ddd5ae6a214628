//! Warns of typed text that the font cannot draw.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use vxcook_model::Diagnostic;

use super::draft::Draft;
use super::game;
use super::parse::Read;
use crate::report::Report;
use crate::source::art::Role;

pub(super) fn check(draft: &mut Draft, read: &Read) {
    let charmap = &draft.world.art.charmap;
    let drawn: LazyCell<BTreeSet<char>, _> =
        LazyCell::new(|| charmap.iter().flat_map(|(text, _)| text.chars()).collect());
    let remedy = match read
        .own
        .pictures
        .iter()
        .any(|(role, _)| *role == Role::Font)
    {
        true => "reword it, or draw the glyph in font.png and list it under [charmap] in game.toml",
        false => {
            "reword it, or replace the cartridge's font: copy the one that `vxcook init DIR` gives a new project, draw the glyph in it and list it under [charmap] in game.toml"
        }
    };
    for (path, outcome) in &read.own.maps {
        let Some(file) = outcome.value.as_ref().filter(|file| !file.texts.is_empty()) else {
            continue;
        };
        let mut report = Report::new(path);
        for (constant, place) in game::texts(&file.map) {
            let words = file.texts.get(constant);
            if let Some(warning) =
                words.and_then(|words| lacking("the text", words, &drawn, remedy))
            {
                report.add(warning.on_map(&file.map.id).at(place));
            }
        }
        draft.diagnostics.extend(report.finish());
    }
    if let Some((path, outcome)) = &read.own.game {
        let mut report = Report::new(path);
        let texts = outcome.value.iter().flat_map(|file| &file.texts);
        (texts.filter_map(|(constant, words)| lacking(constant, words, &drawn, remedy)))
            .for_each(|warning| report.add(warning));
        draft.diagnostics.extend(report.finish());
    }
}

fn lacking(what: &str, words: &str, drawn: &BTreeSet<char>, remedy: &str) -> Option<Diagnostic> {
    // A guest replaces `{PLAYER}` and its kind before it draws.
    let outside_names = (words.split('{')).flat_map(|part| part.rsplit('}').next());
    let missing: BTreeSet<char> = (outside_names.flat_map(str::chars))
        .filter(|letter| !letter.is_whitespace() && !drawn.contains(letter))
        .collect();
    let missing = String::from_iter(missing);
    if drawn.is_empty() && !missing.is_empty() {
        return Some(
            Diagnostic::warning(format!("there is no font to draw {what} with"))
                .hint("add font.png; a new project from `vxcook init DIR` has one to copy"),
        );
    }
    (!missing.is_empty()).then(|| {
        Diagnostic::warning(format!(
            "the font has no glyph for `{missing:.20}` in {what}"
        ))
        .hint(remedy)
    })
}
