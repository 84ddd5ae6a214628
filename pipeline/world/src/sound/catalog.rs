//! Lays programs out in banks and lists them in the manifest.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use vxcook_model::{Diagnostic, Sound};
use vxcook_spec::audio::{BANK_SIZE, SFX_TEMPO};

use super::code::Code;
use super::words::{Kind, Word, Words};

/// Cartridges number their engines from 1, which leaves this one to a project's instruments.
const ENGINE: &str = "0";
/// The most banks that a project adds. The runtime keeps them all in memory.
const MAX_BANKS: usize = 16;
/// What a `play` line names in place of a map.
pub(super) const BATTLES: &str = "battles";

type Table = BTreeMap<String, Value>;

/// The parts of `audio.json` that a project can add to.
#[derive(Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
struct Manifest {
    bank_order: Vec<u16>,
    songs: Table,
    sfx: Table,
    cries: Table,
    map_songs: Table,
    battle: Table,
    wave_banks: Table,
    noise_headers: BTreeMap<String, Table>,
    #[serde(flatten)]
    other: Table,
}

#[derive(Default)]
pub(super) struct Catalog {
    manifest: Manifest,
    programs: Vec<u8>,
    /// The banks that the project has added, and the bytes still free in the last.
    banks: usize,
    room: usize,
}

impl Catalog {
    pub fn over(base: &Sound) -> Result<Self, Diagnostic> {
        let manifest = serde_json::from_slice(&base.manifest).map_err(|error| {
            Diagnostic::error(format!(
                "the cartridge's sound list cannot be read: {error}"
            ))
            .hint("import the cartridge again")
        })?;
        Ok(Self {
            manifest,
            programs: base.programs.clone(),
            banks: 0,
            room: 0,
        })
    }

    /// Enters a name, and returns the spelling that the manifest has for it.
    pub fn reserve(&mut self, kind: Kind, name: &str) -> String {
        let table = self.table(kind);
        let key = spelling(table, name).unwrap_or_else(|| match kind {
            Kind::Cry => name.to_uppercase(),
            Kind::Effect => name.to_lowercase(),
            _ => name.to_owned(),
        });
        table.insert(key.clone(), Value::Null);
        key
    }

    pub fn add_piece(
        &mut self,
        kind: Kind,
        name: Word<'_>,
        key: String,
        code: &Code,
    ) -> Result<(), Diagnostic> {
        let header = self.place(code, Some(name))?;
        let entry = match kind {
            Kind::Cry => json!({"header": header, "length": SFX_TEMPO, "pitch": 0}),
            _ => header,
        };
        self.table(kind).insert(key, entry);
        Ok(())
    }

    pub fn add_drum(&mut self, name: Word<'_>, number: u8, code: &Code) -> Result<(), Diagnostic> {
        let header = self.place(code, Some(name))?;
        let drums = self
            .manifest
            .noise_headers
            .entry(ENGINE.into())
            .or_default();
        drums.insert(number.to_string(), header);
        Ok(())
    }

    pub fn add_waves(&mut self, table: &Code) -> Result<(), Diagnostic> {
        let place = self.place(table, None)?;
        self.manifest.wave_banks.insert(ENGINE.into(), place);
        Ok(())
    }

    /// Reads the rest of `play SONG on MAP…` or `play SONG in battles`.
    pub fn play(&mut self, song: Word<'_>, words: &mut Words<'_>) -> Result<(), Diagnostic> {
        let songs = &self.manifest.songs;
        let key = spelling(songs, song.text)
            .ok_or_else(|| song.unknown("song", songs.keys().map(String::as_str)))?;
        words.choice("word", &["on", "in"])?;
        let first = words.expect("the map")?;
        for place in [first].into_iter().chain(words) {
            if place.is(BATTLES) {
                self.manifest
                    .battle
                    .insert("wild".into(), key.clone().into());
            } else {
                self.manifest
                    .map_songs
                    .insert(place.text.to_uppercase(), key.clone().into());
            }
        }
        Ok(())
    }

    pub fn finish(mut self) -> Sound {
        self.programs
            .resize(self.manifest.bank_order.len() * BANK_SIZE, 0);
        let other = &mut self.manifest.other;
        other.insert("programFile".into(), "programs.bin".into());
        other.insert("runtime".into(), true.into());
        Sound {
            manifest: json!(self.manifest).to_string().into_bytes(),
            programs: self.programs,
        }
    }

    fn table(&mut self, kind: Kind) -> &mut Table {
        match kind {
            Kind::Cry => &mut self.manifest.cries,
            Kind::Effect => &mut self.manifest.sfx,
            _ => &mut self.manifest.songs,
        }
    }

    /// Puts `code` in the last bank or a new one, and says where as the manifest does.
    fn place(&mut self, code: &Code, name: Option<Word<'_>>) -> Result<Value, Diagnostic> {
        let error =
            |message| name.map_or_else(|| Diagnostic::error(message), |name| name.error(message));
        if code.len() > BANK_SIZE {
            return Err(error("this piece does not fit a sound bank of 16 KiB")
                .hint("shorten it, or use `repeat`"));
        }
        let order = &mut self.manifest.bank_order;
        if code.len() > self.room {
            if self.banks == MAX_BANKS {
                return Err(error("the project's sound is over 256 KiB").hint("remove some pieces"));
            }
            self.programs.resize(order.len() * BANK_SIZE, 0);
            order.extend((1..=u16::MAX).find(|bank| !order.contains(bank)));
            self.banks += 1;
            self.room = BANK_SIZE;
        }
        let address = 2 * BANK_SIZE - self.room;
        self.programs.extend(code.placed_at(address));
        self.room -= code.len();
        Ok(json!({"address": address, "bank": order.last(), "engine": 0}))
    }
}

fn spelling(table: &Table, name: &str) -> Option<String> {
    table
        .keys()
        .find(|key| key.eq_ignore_ascii_case(name))
        .cloned()
}
