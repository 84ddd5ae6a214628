//! Trainer classes, their parties, and who challenges the player where.

use serde::Serialize;
use serde_json::value::RawValue;

use super::Reader;
use crate::cursor::{Cursor, decimal};
use crate::error::{Result, ensure};
use crate::manifest::{LeveledSpecies, Members, TrainerPicture};
use crate::{Name, Table, json};

const MAX_PARTIES: usize = 255;
const MAX_PARTY_SIZE: usize = 6;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct TrainerClass<'a> {
    id: Name,
    index: usize,
    name: String,
    source: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pic: Option<&'a Name>,
    base_money: u32,
    ai_mods: &'a [u8],
    parties: Vec<Vec<LeveledSpecies>>,
}

pub(super) fn decode(reader: &Reader) -> Result<String> {
    let manifest = reader.manifest;
    let mut names = reader.symbol("TrainerNames")?;
    let mut rewards = reader.symbol("TrainerPicAndMoneyPointers")?;
    let mut move_choices = reader.symbol("TrainerClassMoveChoiceModifications")?;
    let pointers = reader.symbol("TrainerDataPointers")?;
    let classes = manifest
        .trainers
        .iter()
        .enumerate()
        .map(|(position, label)| {
            let id = Name::from(format!("OPP_{label}"));
            let [_, _, money @ ..] = rewards.array::<5>()?;
            let (name, ai_mods) = (reader.string(&mut names)?, move_choices.until(0)?);
            // A class's parties have no count: they end where the next thing in the bank begins.
            let end = if position + 1 < manifest.trainers.len() {
                pointers.entry(position + 1)?
            } else {
                reader.symbol("TrainerAI")?
            };
            let mut parties = parties(reader, pointers.entry(position)?, end.location().address)
                .map_err(|error| error.within(&id))?;
            if parties.is_empty() {
                parties.extend(manifest.trainer_party_overrides.get(&id).cloned());
            }
            let class = TrainerClass {
                id: id.clone(),
                index: position + 1,
                name,
                source: "ROM:TrainerDataPointers",
                pic: manifest
                    .trainer_pics
                    .get(position)
                    .and_then(TrainerPicture::path),
                base_money: decimal(money) / 100,
                ai_mods,
                parties,
            };
            Ok((id, class))
        });
    Ok(json::text(&Table(
        reader.records("trainer classes", classes)?,
    )))
}

fn parties(reader: &Reader, mut at: Cursor, end: u16) -> Result<Vec<Vec<LeveledSpecies>>> {
    /// In place of a level: each member has its own.
    const MIXED_LEVELS: u8 = 0xff;

    let creature = |level, species| LeveledSpecies {
        level,
        species: reader.species(species),
    };
    let mut parties = Vec::new();
    while at.location().address < end && parties.len() < MAX_PARTIES {
        let party: Vec<_> = match at.byte()? {
            MIXED_LEVELS => at
                .rows_until(0)?
                .iter()
                .map(|&[level, species]| creature(level, species))
                .collect(),
            level => at
                .until(0)?
                .iter()
                .map(|&species| creature(level, species))
                .collect(),
        };
        ensure!(
            party.len() <= MAX_PARTY_SIZE,
            "party {} has {} members",
            parties.len() + 1,
            party.len()
        );
        parties.push(party);
    }
    ensure!(
        at.location().address == end,
        "its parties do not end at ${end:04X}, where the next data begins"
    );
    Ok(parties)
}

pub(super) fn headers(reader: &Reader) -> Result<String> {
    /// Lua cannot tell a table keyed 1, 2, 3 from a list, so the dataset does not either.
    #[derive(Serialize)]
    #[serde(untagged)]
    enum Headers<'a> {
        List(Vec<&'a RawValue>),
        ByObject(&'a Members),
    }

    let maps = reader
        .manifest
        .text
        .trainer_headers
        .iter()
        .map(|(map, headers)| {
            let list: Option<Vec<_>> = (1..=headers.len())
                .map(|object| headers.get(&*object.to_string()).map(|header| &**header))
                .collect();
            (
                map.clone(),
                list.filter(|list| !list.is_empty())
                    .map_or(Headers::ByObject(headers), Headers::List),
            )
        });
    Ok(json::compact(&maps.collect::<Table<_>>()))
}
