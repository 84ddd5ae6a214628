//! Species and their battle pictures.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::Serialize;

use super::reader::listed;
use super::text::FAR_TEXT;
use super::{ImagePath, Reader};
use crate::cursor::{Cursor, flag};
use crate::error::{Error, Result, ensure};
use crate::graphics::Images;
use crate::{Name, picture};

const STATS_BYTES: usize = 28;
const NAME_BYTES: usize = 10;
const MAX_EVOLUTIONS: usize = 32;

/// Entries of `speciesOrder` that have a number and nothing else.
pub(crate) const GAPS: [&str; 2] = ["MISSINGNO", "UNUSED"];
/// Entries that have a picture and a cry, but no stats.
const PICTURES_ONLY: [&str; 2] = ["FOSSIL_", "MON_GHOST"];

/// Pictures of no species, by key and symbol.
const OTHER_PICTURES: [(&str, &str); 5] = [
    ("battle/front/fossilaerodactyl", "FossilAerodactylPic"),
    ("battle/front/fossilkabutops", "FossilKabutopsPic"),
    ("battle/front/ghost", "GhostPic"),
    ("battle/redb", "RedPicBack"),
    ("battle/oldmanb", "OldManPicBack"),
];

/// A species. All but its pictures is for a guest to read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Species {
    id: Name,
    index: usize,
    dex: usize,
    name: String,
    source: String,
    types: Vec<Name>,
    base_stats: Stats,
    catch_rate: u8,
    base_exp: u8,
    level1_moves: Vec<Name>,
    growth_rate: Name,
    tmhm: Vec<Name>,
    learnset: Vec<LevelUpMove>,
    evolutions: Vec<Evolution>,
    /// Seen as the opponent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sprite_front: Option<ImagePath>,
    /// Seen on the player's side.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sprite_back: Option<ImagePath>,
    front_size: u8,
    #[serde(skip_serializing_if = "Option::is_none")]
    dex_entry: Option<DexEntry>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
struct Stats {
    hp: u8,
    attack: u8,
    defense: u8,
    speed: u8,
    special: u8,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
struct LevelUpMove {
    level: u8,
    r#move: Name,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
struct Evolution {
    method: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    item: Option<Name>,
    level: u8,
    species: Name,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
struct DexEntry {
    kind: String,
    height_ft: u8,
    height_in: u8,
    weight: u16,
    text: Name,
}

pub(super) fn decode(reader: &Reader) -> Result<Vec<(Name, Species)>> {
    let order = reader.manifest.constants.species_order.iter().enumerate();
    let species = order
        .filter(|(_, id)| {
            !GAPS
                .iter()
                .chain(&PICTURES_ONLY)
                .any(|prefix| id.starts_with(prefix))
        })
        .map(|(position, id)| {
            let species = species(reader, position, id)
                .map_err(|error| error.within(format_args!("species {id}")))?;
            Ok((id.clone(), species))
        });
    reader.records("species", species)
}

fn species(reader: &Reader, position: usize, id: &Name) -> Result<Species> {
    let manifest = reader.manifest;
    let dex = manifest
        .dex_order
        .iter()
        .position(|other| other == id)
        .ok_or_else(|| Error::manifest("it is not in `dexOrder`"))?
        + 1;
    let mut row = match reader.optional_symbol("MewBaseStats")? {
        // Red and Blue keep this one row apart from the table.
        Some(row) if &**id == "MEW" => row,
        _ => reader.symbol("BaseStats")?.skip((dex - 1) * STATS_BYTES)?,
    };
    let [number, hp, attack, defense, speed, special] = row.array()?;
    ensure!(
        usize::from(number) == dex,
        "its stats carry number {number}, and `dexOrder` says {dex}"
    );
    let mut types = row.array::<2>()?.map(|id| reader.type_name(id)).to_vec();
    types.dedup();
    let [catch_rate, base_exp, picture_size, ..] = row.array::<7>()?;
    let level1_moves = row
        .take(4)?
        .iter()
        .filter(|&&id| id != 0)
        .map(|&id| reader.move_name(id))
        .collect();
    let growth_rate = listed(&manifest.growth_rates, row.byte()?, "growthRates")?;
    let machines = row.take(8)?;
    let tmhm = manifest
        .tmhm_moves
        .iter()
        .enumerate()
        .filter(|&(bit, _)| flag(machines, bit));

    let mut growth = reader.symbol("EvosMovesPointerTable")?.entry(position)?;
    let evolutions = evolutions(reader, &mut growth)?;
    let learnset = growth
        .rows_until(0)?
        .iter()
        .map(|&[level, id]| LevelUpMove {
            level,
            r#move: reader.move_name(id),
        });
    let pictures = manifest.pokemon_assets.get(id);
    Ok(Species {
        id: id.clone(),
        index: position + 1,
        dex,
        name: reader.spell(
            reader
                .symbol("MonsterNames")?
                .skip(position * NAME_BYTES)?
                .take(NAME_BYTES)?,
        ),
        source: format!("ROM:BaseStats[{dex}]"),
        types,
        base_stats: Stats {
            hp,
            attack,
            defense,
            speed,
            special,
        },
        catch_rate,
        base_exp,
        level1_moves,
        growth_rate,
        tmhm: tmhm.map(|(_, name)| name.clone()).collect(),
        learnset: learnset.collect(),
        evolutions,
        sprite_front: pictures
            .and_then(|pictures| pictures.front.as_ref())
            .map(|name| path("front", name)),
        sprite_back: pictures
            .and_then(|pictures| pictures.back.as_ref())
            .map(|name| path("back", name)),
        front_size: picture_size >> 4,
        dex_entry: reader.part("dex entries", |_| dex_entry(reader, position, id))?,
    })
}

fn path(side: &str, name: &str) -> ImagePath {
    ImagePath(format!("battle/{side}/{name}"))
}

fn evolutions(reader: &Reader, at: &mut Cursor) -> Result<Vec<Evolution>> {
    let mut evolutions = Vec::new();
    while evolutions.len() <= MAX_EVOLUTIONS {
        let (method, item) = match at.byte()? {
            0 => return Ok(evolutions),
            1 => ("LEVEL", None),
            2 => ("ITEM", Some(reader.item(at.byte()?))),
            3 => ("TRADE", None),
            other => return Err(Error::manifest(format!("{other} is not a way to evolve"))),
        };
        let [level, species] = at.array()?;
        evolutions.push(Evolution {
            method,
            item,
            level,
            species: reader.species(species),
        });
    }
    Err(Error::manifest(format!(
        "it has over {MAX_EVOLUTIONS} evolutions"
    )))
}

fn dex_entry(reader: &Reader, position: usize, id: &Name) -> Result<DexEntry> {
    let mut at = reader.symbol("PokedexEntryPointers")?.entry(position)?;
    let kind = reader.string(&mut at)?;
    let ([height_ft, height_in], weight) = (at.array()?, at.word()?);
    ensure!(at.byte()? == FAR_TEXT, "a dex entry points to no text");
    let (address, bank) = (at.word()?, at.byte()?);
    let label = reader.manifest.dex_entry_labels.get(id).cloned();
    let text = label.unwrap_or_else(|| format!("_DexEntry_{bank:02X}_{address:04X}").into());
    Ok(DexEntry {
        kind,
        height_ft,
        height_in,
        weight,
        text,
    })
}

/// Every battle picture.
pub(super) fn pictures(reader: &Reader) -> Result<Images> {
    let manifest = reader.manifest;
    let mut labels: BTreeMap<String, &str> = OTHER_PICTURES
        .into_iter()
        .filter(|(_, label)| manifest.symbols.contains_key(*label))
        .map(|(key, label)| (key.to_owned(), label))
        .collect();
    for id in &manifest.constants.species_order {
        let Some(pictures) = manifest.pokemon_assets.get(id) else {
            continue;
        };
        for (side, name, label) in [
            ("front", &pictures.front, &pictures.front_label),
            ("back", &pictures.back, &pictures.back_label),
        ] {
            let Some(name) = name else { continue };
            let label = label.as_ref().ok_or_else(|| {
                Error::manifest(format!("species {id} has a `{side}` but no `{side}Label`"))
            })?;
            labels.entry(path(side, name).0).or_insert(label);
        }
    }
    let decode = |(key, label): (String, &str)| {
        let image =
            picture::decode(reader.symbol(label)?.rest()).map_err(|error| error.within(label))?;
        Ok((key, image))
    };
    // Gathered before looking for errors, so that the same one is reported on every run.
    let decoded: Vec<Result<_>> = labels.into_par_iter().map(decode).collect();
    reader.records("battle pictures", decoded)
}
