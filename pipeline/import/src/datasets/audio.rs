//! The sound banks, and where each song, effect and cry starts.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Reader;
use super::species::GAPS;
use crate::cursor::{BANK_BYTES, Location, WINDOW};
use crate::error::{Error, Result, ensure};
use crate::manifest::member;
use crate::{Table, json};

/// Red's and Blue's, which their manifests leave unsaid.
pub(crate) const DEFAULT_BANKS: [u8; 3] = [2, 8, 31];
const MAX_BANKS: usize = 16;

#[derive(Serialize)]
struct Cry {
    #[serde(skip_serializing_if = "Option::is_none")]
    header: Option<SoundHeader>,
    pitch: u8,
    length: u8,
}

#[derive(Clone, Copy, Deserialize, Serialize)]
pub(crate) struct SoundHeader {
    pub address: u16,
    pub bank: u8,
    pub engine: u8,
}

impl SoundHeader {
    pub fn location(&self) -> Location {
        let Self { bank, address, .. } = *self;
        Location { bank, address }
    }
}

/// `audio.json` and `programs.bin`.
pub(super) fn decode(reader: &Reader) -> Result<(String, Vec<u8>)> {
    let mut audio = reader.manifest.audio.clone();
    let part = |key: &str| reader.manifest.audio.get(key).map(|value| &**value);
    let missing = |key: &str| Error::manifest(format!("`{key}` is missing"));

    let banks: Vec<u8> = member(&audio, "programBanks")?.unwrap_or(DEFAULT_BANKS.into());
    ensure!(
        banks.len() <= MAX_BANKS,
        "`programBanks` may list at most {MAX_BANKS} banks"
    );
    let programs = banks
        .iter()
        .map(|&bank| reader.at(bank, WINDOW)?.take(BANK_BYTES))
        .collect::<Result<Vec<_>>>()?;

    let species = &reader.manifest.constants.species_order;
    let rows = match member::<Location>(&audio, "cryData")? {
        Some(table) => reader.at(table.bank, table.address)?.rows(species.len())?,
        None if reader.is_hack() => &[],
        None => return Err(missing("cryData")),
    };
    let headers: BTreeMap<u8, SoundHeader> = member(&audio, "cryHeaders")?.unwrap_or_default();
    let cries: Table<Cry> = species
        .iter()
        .zip(rows)
        .filter(|(id, _)| !GAPS.iter().any(|prefix| id.starts_with(prefix)))
        .map(|(id, &[cry, pitch, length])| {
            (
                id.clone(),
                Cry {
                    header: headers.get(&cry).copied(),
                    pitch,
                    length,
                },
            )
        })
        .collect();

    let additions = [
        ("runtime", json::raw(&true)),
        ("programFile", json::raw(&"programs.bin")),
        ("bankOrder", json::raw(&banks)),
        (
            "songs",
            part("musicHeaders")
                .ok_or_else(|| missing("musicHeaders"))?
                .to_owned(),
        ),
        (
            "sfx",
            part("sfxHeaders")
                .ok_or_else(|| missing("sfxHeaders"))?
                .to_owned(),
        ),
        ("cries", json::raw(&cries)),
        (
            "source",
            json::raw(&"canonical Pokemon Red ROM sound programs"),
        ),
    ];
    audio.extend(additions.map(|(key, value)| (key.into(), value)));
    Ok((json::compact(&audio), programs.concat()))
}
