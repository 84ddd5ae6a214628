//! Where a hack's songs, effects and cries start, and which song each map plays.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use serde_json::{Value, json};

use super::build::Build;
use super::field::rename;
use crate::cursor::{Cursor, Location, WINDOW};
use crate::datasets::{DEFAULT_BANKS, SoundHeader};
use crate::error::{Result, ensure};
use crate::manifest::member;
use crate::{Manifest, Name, json};

type Headers = BTreeMap<Name, SoundHeader>;

/// A sound's number counts these from the start of its bank.
const CHANNEL_BYTES: u16 = 3;

/// Whether the games' sound engine could start a sound here.
pub(crate) fn is_sound_header(rom: &[u8], at: Location) -> bool {
    let Some(offset) = at.address.checked_sub(WINDOW) else {
        return false;
    };
    let row = Cursor::new(rom, at).and_then(|mut at| at.array());
    offset.is_multiple_of(CHANNEL_BYTES)
        && offset / CHANNEL_BYTES <= u8::MAX.into()
        && row.is_ok_and(|[channel, _, high]| channel & 0x38 == 0 && high >> 6 == 1)
}

/// The label of a sound's header, given the manifest's list and name for it.
fn label(list: &str, name: &str, engine: u8) -> String {
    let number: u8 = name.parse().unwrap_or_default();
    match list {
        "musicHeaders" => name.into(),
        "sfxHeaders" => format!("SFX_{name}_{engine}"),
        "cryHeaders" => format!("SFX_Cry{number:02X}_{engine}"),
        _ => format!("SFX_Noise_Instrument{number:02}_{engine}"),
    }
}

/// The label and place of every header in a manifest.
pub(crate) fn sound_labels(manifest: &Manifest) -> Vec<(Name, Location)> {
    let audio = &manifest.audio;
    let plain = ["musicHeaders", "sfxHeaders", "cryHeaders"].map(|list| {
        (
            list,
            member::<Headers>(audio, list)
                .ok()
                .flatten()
                .unwrap_or_default(),
        )
    });
    let drums = member::<BTreeMap<Name, Headers>>(audio, "noiseHeaders")
        .ok()
        .flatten();
    let drums = drums
        .into_iter()
        .flatten()
        .map(|(_, headers)| ("noiseHeaders", headers));
    let labels = plain.into_iter().chain(drums).flat_map(|(list, headers)| {
        (headers.into_iter())
            .map(move |(name, at)| (label(list, &name, at.engine).into(), at.location()))
    });
    labels.collect()
}

pub(super) fn fit(build: &mut Build) -> Result<()> {
    let stock = &build.stock.audio;
    let list = |key: &str| member::<Headers>(stock, key).map(Option::unwrap_or_default);
    let stock_songs = list("musicHeaders")?;
    let mut songs = moved(build, "musicHeaders", &stock_songs);
    ensure!(
        songs.len() * 2 >= stock_songs.len(),
        "the hack has a sound engine of its own: only {} of {} songs have a header that the stock one reads",
        songs.len(),
        stock_songs.len()
    );
    let effects = moved(build, "sfxHeaders", &list("sfxHeaders")?);
    let cries = moved(build, "cryHeaders", &list("cryHeaders")?);
    let mut drums: BTreeMap<Name, Headers> = member(stock, "noiseHeaders")?.unwrap_or_default();
    (drums.values_mut()).for_each(|headers| *headers = moved(build, "noiseHeaders", headers));
    let mut waves: BTreeMap<Name, Location> = member(stock, "waveBanks")?.unwrap_or_default();
    for (engine, at) in &mut waves {
        let labels = [&**engine, "1"].map(|engine| format!("Audio{engine}_WavePointers.wave0"));
        *at = labels
            .iter()
            .find_map(|label| build.symbols.get(label))
            .unwrap_or(*at);
    }

    let known = songs.values().chain(effects.values());
    let engines: BTreeMap<u8, u8> = known.map(|header| (header.bank, header.engine)).collect();
    let header = |at: Location| SoundHeader {
        address: at.address,
        bank: at.bank,
        engine: engines.get(&at.bank).copied().unwrap_or(1),
    };
    for (label, at) in build.symbols.iter() {
        let is_song = label.starts_with("Music_") && !label.contains('.') && !label.contains("_Ch");
        let is_new = || songs.values().all(|song| song.location() != at);
        if is_song && engines.contains_key(&at.bank) && is_sound_header(build.rom, at) && is_new() {
            songs.insert(label.clone(), header(at));
        }
    }
    let map_songs = map_songs(build, &mut songs, header)?;

    let mut banks: Vec<u8> = member(stock, "programBanks")?.unwrap_or(DEFAULT_BANKS.into());
    let lists = [&songs, &effects, &cries].into_iter().chain(drums.values());
    let used: BTreeSet<u8> = (lists.flat_map(Headers::values).map(|header| header.bank))
        .chain(waves.values().map(|at| at.bank))
        .collect();
    if used.iter().any(|bank| !banks.contains(bank)) {
        banks = used.into_iter().collect();
        set(build, "programBanks", &banks);
    }
    set(build, "musicHeaders", &songs);
    set(build, "sfxHeaders", &effects);
    set(build, "cryHeaders", &cries);
    set(build, "noiseHeaders", &drums);
    set(build, "waveBanks", &waves);
    set(build, "mapSongs", &map_songs);
    match build.table("CryData") {
        Ok(table) => set(build, "cryData", &table.location()),
        Err(fault) => {
            build.manifest.audio.remove("cryData");
            build.warn(fault, "no creature has a cry");
        }
    }
    Ok(())
}

/// A value sorts its keys as stock manifests do, so what is unchanged cooks to the same bytes.
fn set(build: &mut Build, key: &str, value: &impl Serialize) {
    (build.manifest.audio).insert(key.into(), json::raw(&json!(value)));
}

/// Each header at its label. One without a label has stayed, unless another has taken its place.
fn moved(build: &Build, list: &str, stock: &Headers) -> Headers {
    let labelled = |name: &Name, header: &SoundHeader| {
        (build.symbols.get(&label(list, name, header.engine))).or_else(|| {
            build
                .symbols
                .get(&format!("SFX_{name}"))
                .filter(|_| list == "sfxHeaders")
        })
    };
    let taken: BTreeSet<_> = stock
        .iter()
        .filter_map(|(name, at)| labelled(name, at))
        .collect();
    let headers = stock.iter().filter_map(|(name, header)| {
        let stayed = Some(header.location()).filter(|at| !taken.contains(at));
        let at = labelled(name, header).or(stayed)?;
        let header = SoundHeader {
            address: at.address,
            bank: at.bank,
            ..*header
        };
        is_sound_header(build.rom, at).then(|| (name.clone(), header))
    });
    headers.collect()
}

/// The name of each map's song. A song that has no name yet is added.
fn map_songs(
    build: &mut Build,
    songs: &mut Headers,
    header: impl Fn(Location) -> SoundHeader,
) -> Result<Value> {
    let maps = &build.manifest.constants.map_order;
    let rows = match build
        .table("MapSongBanks")
        .and_then(|mut table| table.rows(maps.len()))
    {
        Ok(rows) => rows,
        Err(fault) => {
            let mut stock: Value = member(&build.stock.audio, "mapSongs")?.unwrap_or(json!({}));
            rename(&mut stock, &build.renamed);
            if stock != json!({}) {
                build.warn(fault, "maps play what they play in the stock game");
            }
            return Ok(stock);
        }
    };
    let played = maps.iter().zip(rows).filter_map(|(id, &[number, bank])| {
        let address = WINDOW + u16::from(number) * CHANNEL_BYTES;
        let at = Some(Location { bank, address }).filter(|&at| is_sound_header(build.rom, at))?;
        let known = songs
            .iter()
            .find(|(_, song)| song.location() == at)
            .map(|(name, _)| name);
        let name = (known.or(build.symbols.at(at).next()).cloned())
            .unwrap_or_else(|| format!("Music_{bank:02X}_{number:02X}").into());
        songs.entry(name.clone()).or_insert(header(at));
        Some((id.to_string(), json!(name)))
    });
    Ok(played.collect())
}
