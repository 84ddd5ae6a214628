//! `game.toml`: shared text, species, wild encounters and extra glyphs.

use std::collections::BTreeMap;
use std::path::Path;

use vxcook_model::Diagnostic;

use super::speech;
use crate::report::{Mention, Report};
use crate::settings::{self, Setting};
use crate::{Files, names};

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct GameFile {
    /// Laid-out words by constant.
    pub texts: BTreeMap<String, String>,
    pub species: Vec<Species>,
    pub encounters: Vec<Encounters>,
    pub charmap: Vec<(String, u8)>,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Species {
    pub id: String,
    pub name: Option<String>,
    pub front: Option<Mention>,
    pub back: Option<Mention>,
}

/// What lives in one map's tall grass.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Encounters {
    pub map: Mention,
    /// The chance at each step, in 256ths.
    pub rate: u8,
    /// Each species with its level, the commonest first.
    pub slots: Vec<(Mention, u8)>,
}

impl Encounters {
    /// How many slots a guest expects.
    pub const SLOTS: usize = 10;
}

pub(crate) fn read(
    files: &dyn Files,
    path: &Path,
    report: &mut Report,
) -> Result<GameFile, Diagnostic> {
    let mut game = GameFile::default();
    for section in settings::read(files, path, "game.toml", report)? {
        let read: fn(&mut GameFile, &Setting, &mut Report) = match section.key.as_str() {
            "text" => text,
            "species" => species,
            "encounters" => encounters,
            "charmap" => glyph,
            _ => {
                section.unknown(&["text", "species", "encounters", "charmap"], report);
                continue;
            }
        };
        for entry in section.table(report) {
            read(&mut game, entry, report);
        }
    }
    Ok(game)
}

fn text(game: &mut GameFile, entry: &Setting, report: &mut Report) {
    if !speech::is_constant(&entry.key) {
        let message = format!("`{}` cannot name a text", entry.key);
        report.add(
            Diagnostic::error(message)
                .at(entry.place())
                .hint("a text's name is one word that starts with `TEXT_`"),
        );
    } else if let Some(words) = entry.text(report) {
        game.texts
            .insert(entry.key.clone(), speech::lay_out(&words));
    }
}

fn species(game: &mut GameFile, entry: &Setting, report: &mut Report) {
    let mut species = Species {
        id: names::constant(&entry.key),
        name: None,
        front: None,
        back: None,
    };
    for setting in entry.table(report) {
        match setting.key.as_str() {
            "name" => species.name = setting.text(report),
            "front" => species.front = setting.mention(report),
            "back" => species.back = setting.mention(report),
            _ => setting.unknown(&["name", "front", "back"], report),
        }
    }
    game.species.push(species);
}

fn encounters(game: &mut GameFile, entry: &Setting, report: &mut Report) {
    const DEFAULT_RATE: u8 = 25;
    let mut encounters = Encounters {
        map: entry.subject().constant(),
        rate: DEFAULT_RATE,
        slots: Vec::new(),
    };
    let mut listed = 0;
    for setting in entry.table(report) {
        match setting.key.as_str() {
            "rate" => encounters.rate = setting.number(0..=255, report).unwrap_or(0),
            "slots" => {
                listed = setting.list().len();
                encounters.slots = setting
                    .list()
                    .iter()
                    .filter_map(|item| slot(item, report))
                    .collect();
            }
            _ => setting.unknown(&["rate", "slots"], report),
        }
    }
    if !(1..=Encounters::SLOTS).contains(&listed) {
        report.add(
            entry
                .expected("a table with 1 to 10 `slots`")
                .hint("slots = [{ species = \"CRAB\", level = 3 }]"),
        );
    }
    game.encounters.push(encounters);
}

fn slot(item: &Setting, report: &mut Report) -> Option<(Mention, u8)> {
    const DEFAULT_LEVEL: u8 = 5;
    let (mut species, mut level) = (None, DEFAULT_LEVEL);
    for setting in item.table(report) {
        match setting.key.as_str() {
            "species" => species = setting.mention(report),
            "level" => level = setting.number(1..=100, report)?,
            _ => setting.unknown(&["species", "level"], report),
        }
    }
    if species.is_none() && !report.has_errors() {
        report.add(Diagnostic::error("the slot names no `species`").at(item.place()));
    }
    Some((species?.constant(), level))
}

fn glyph(game: &mut GameFile, entry: &Setting, report: &mut Report) {
    if entry.key.is_empty() {
        report.add(Diagnostic::error("a glyph needs the text that it draws").at(entry.place()));
    } else if let Some(tile) = entry.number(0x60..=0xff, report) {
        game.charmap
            .push((crate::text::composed(&entry.key).into(), tile));
    }
}
