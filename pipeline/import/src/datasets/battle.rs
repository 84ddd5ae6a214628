//! Moves, the type chart and wild encounters.

use std::collections::BTreeSet;

use serde::Serialize;

use super::Reader;
use super::reader::or_unnamed;
use crate::cursor::Cursor;
use crate::error::{Error, Result, ensure};
use crate::manifest::LeveledSpecies;
use crate::{Name, Table, json};

#[derive(Serialize)]
struct Move<'a> {
    id: &'a Name,
    index: usize,
    name: String,
    source: String,
    effect: Name,
    power: u8,
    r#type: Name,
    accuracy: u32,
    pp: u8,
    anim: Animation,
}

#[derive(Serialize)]
struct Animation {
    sound: Name,
    pitch: u8,
    tempo: u8,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    shake: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    flash: bool,
}

pub(super) fn moves(reader: &Reader) -> Result<String> {
    let order = &reader.manifest.constants.move_order;
    let mut rows = reader.symbol("Moves")?;
    let mut names = reader.symbol("MoveNames")?;
    let moves = (1..).zip(order).map(|(index, id)| {
        let [number, effect, power, kind, accuracy, pp] = rows.array()?;
        ensure!(
            usize::from(number) == index,
            "{id} carries number {number}, and `moveOrder` says {index}"
        );
        let record = Move {
            id,
            index,
            name: reader.string(&mut names)?,
            source: format!("ROM:Moves[{index}]"),
            effect: or_unnamed(
                reader.manifest.move_effects.get(usize::from(effect)),
                effect,
                "EFFECT",
            ),
            power,
            r#type: reader.type_name(kind),
            // From 255ths to the nearest percent.
            accuracy: (u32::from(accuracy) * 100 + 127) / 255,
            pp,
            anim: animation(reader, index - 1).map_err(|error| error.within(id))?,
        };
        Ok((id.clone(), record))
    });
    Ok(json::text(&moves.collect::<Result<Table<_>>>()?))
}

fn animation(reader: &Reader, position: usize) -> Result<Animation> {
    const FIRST_EFFECT: u8 = 0xd8;
    const SHAKE: u8 = 0xfb;
    const FLASHES: [u8; 2] = [0xf8, 0xfe];
    const END: u8 = 0xff;

    let [sound, pitch, tempo] = reader
        .symbol("MoveSoundTable")?
        .skip(position * 3)?
        .array()?;
    let sound = or_unnamed(reader.manifest.sfx_keys.get(&sound), sound, "SFX");
    let mut animation = Animation {
        sound,
        pitch,
        tempo,
        shake: false,
        flash: false,
    };
    let mut script = reader.symbol("AttackAnimationPointers")?.entry(position)?;
    for _ in 0..256 {
        let step = script.byte()?;
        if step == END {
            return Ok(animation);
        }
        animation.shake |= step == SHAKE;
        animation.flash |= FLASHES.contains(&step);
        script.take(if step >= FIRST_EFFECT { 1 } else { 2 })?;
    }
    Err(Error::manifest("its animation has no end"))
}

pub(super) fn type_chart(reader: &Reader) -> Result<String> {
    #[derive(Serialize)]
    struct Chart {
        source: &'static str,
        matchups: Vec<Matchup>,
        names: Vec<String>,
    }
    #[derive(Serialize)]
    struct Matchup {
        attacker: Name,
        defender: Name,
        /// In tenths.
        multiplier: u8,
    }

    let rows = reader.symbol("TypeEffects")?.rows_until(0xff)?;
    let matchups = rows
        .iter()
        .map(|&[attacker, defender, multiplier]| Matchup {
            attacker: reader.type_name(attacker),
            defender: reader.type_name(defender),
            multiplier,
        });
    let mut seen = BTreeSet::new();
    let mut names = Vec::new();
    for label in &reader.manifest.type_name_labels {
        let mut at = reader.symbol(label)?;
        if seen.insert(at.location()) {
            names.push(reader.string(&mut at)?);
        }
    }
    Ok(json::text(&Chart {
        source: "ROM:TypeEffects + TypeNames",
        matchups: matchups.collect(),
        names,
    }))
}

#[derive(Serialize)]
struct Encounters {
    source: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    grass: Option<EncounterTable>,
    #[serde(skip_serializing_if = "Option::is_none")]
    water: Option<EncounterTable>,
}

#[derive(Serialize)]
struct EncounterTable {
    rate: u8,
    slots: Vec<LeveledSpecies>,
}

pub(super) fn encounters(reader: &Reader) -> Result<String> {
    let nothing = reader.symbol("NothingWildMons")?.location();
    let mut pointers = reader.symbol("WildDataPointers")?;
    let mut maps = Vec::new();
    for id in &reader.manifest.constants.map_order {
        let mut at = pointers.pointer().map_err(|error| error.within(id))?;
        if at.location().address != nothing.address {
            let source = format!("ROM:{}", at.location());
            maps.push((
                id.clone(),
                Encounters {
                    source,
                    grass: encounter_table(reader, &mut at)?,
                    water: encounter_table(reader, &mut at)?,
                },
            ));
        }
    }
    Ok(json::text(&Table(maps)))
}

fn encounter_table(reader: &Reader, at: &mut Cursor) -> Result<Option<EncounterTable>> {
    const SLOTS: usize = 10;

    let rate = at.byte()?;
    if rate == 0 {
        return Ok(None);
    }
    let slots = at
        .rows(SLOTS)?
        .iter()
        .map(|&[level, species]| LeveledSpecies {
            level,
            species: reader.species(species),
        });
    Ok(Some(EncounterTable {
        rate,
        slots: slots.collect(),
    }))
}
