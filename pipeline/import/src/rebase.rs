//! Fitting a stock manifest to a rebuilt ROM, with the `.sym` file of that build.
//!
//! Moving addresses is not enough, since a manifest also fixes each map's size and events and each
//! tileset's block count; those are read from the ROM. In place of the SHA-1 gate, the ROM's own
//! pointers must agree with the symbols.

use std::collections::{BTreeMap, HashMap};

use serde::Deserialize;

use crate::cursor::{Cursor, Location};
use crate::datasets::{FAR_TEXT, Reader, Role, StoredMap, TilesetHeader};
use crate::error::{Error, Result};
use crate::manifest::{MapEntry, ObjectEntry, member};
use crate::{Manifest, Name, Rom, Subject, json};

/// Renames in the disassembly since the stock manifests were made.
const RENAMED: [(&str, &str); 2] = [
    ("_SilphCo10F", "_SilphCo11F"),
    ("Music_IntroBattle", "Music_YellowIntro"),
];

const MEW_STATS: &str = "MewBaseStats";

/// In an object, trainer classes are numbered from here, after the species.
const FIRST_TRAINER: u8 = 201;

impl Manifest<'_> {
    /// Makes a stock manifest describe a ROM rebuilt from the disassembly.
    ///
    /// Fails if the symbols are of another build, or if the build differs in a way that symbols
    /// cannot describe, such as reordered maps or more sound effects.
    pub fn rebase(&mut self, rom: &Rom, sym_file: &[u8]) -> Result<()> {
        let (text, ..) = encoding_rs::UTF_8.decode(sym_file);
        let build = Build {
            rom: rom.bytes(),
            symbols: text.lines().filter_map(symbol).collect(),
        };
        if build.symbols.is_empty() {
            return Err(Error::new(
                Subject::Symbols,
                "this is not a .sym file: no line reads `bank:address name`",
            )
            .hint("name the .sym file that rgblink wrote beside the ROM"));
        }
        self.rebase_on(&build).map_err(|error| {
            Error::new(Subject::Symbols, format!("cannot fit the manifest to this build: {error}"))
                .hint("use the .sym file built with this very ROM; if it is, the hack needs a manifest of its own")
        })?;
        self.rom_sha1 = rom.sha1().into();
        Ok(())
    }

    fn rebase_on(&mut self, build: &Build) -> Result<()> {
        let mut names: Vec<Name> = self.symbols.keys().cloned().collect();
        names.sort();
        // Yellow keeps this row in the table with the others, so it has no label there.
        if !build.symbols.contains_key(MEW_STATS) {
            names.retain(|name| &**name != MEW_STATS);
            self.symbols.remove(MEW_STATS);
        }
        for name in names {
            self.symbols.insert(name.clone(), build.locate(&name)?);
        }
        self.check_tables(build)?;
        self.check_texts(build)?;
        self.rebase_tilesets(build)?;
        for id in self.maps.keys().cloned().collect::<Vec<_>>() {
            self.rebase_map(build, &id)
                .map_err(|error| error.within(format_args!("map {id}")))?;
        }
        self.rebase_audio(build)
    }

    /// The manifest names things by number, so the sprite table must still be in its order.
    fn check_tables(&self, build: &Build) -> Result<()> {
        let rows = build
            .at("SpriteSheetPointerTable")?
            .rows(self.sprites.order.len())?;
        for (entry, &[low, high, _, bank]) in self.sprites.order.iter().zip(rows) {
            build.expect(
                &entry.label,
                Location {
                    bank,
                    address: u16::from_le_bytes([low, high]),
                },
            )?;
        }
        Ok(())
    }

    /// Each text must follow the end of another, or be one that the ROM points to.
    fn check_texts(&self, build: &Build) -> Result<()> {
        for label in &self.text.labels {
            let at = build.locate(label)?;
            let before = Cursor::new(
                build.rom,
                Location {
                    address: at.address.saturating_sub(1),
                    ..at
                },
            )?
            .byte()?;
            let [low, high] = at.address.to_le_bytes();
            let is_plausible = !label.starts_with('_')
                || matches!(before, 0x50 | 0x57 | 0x58 | 0x5f)
                || build
                    .rom
                    .array_windows()
                    .any(|bytes| *bytes == [FAR_TEXT, low, high, at.bank]);
            if !is_plausible {
                return Err(Error::manifest(format!(
                    "no text starts at {at}, where the symbols put `{label}`"
                )));
            }
        }
        Ok(())
    }

    fn rebase_tilesets(&mut self, build: &Build) -> Result<()> {
        for index in 0..self.tilesets.len() {
            let reader = Reader::new(build.rom, self);
            let header = TilesetHeader::read(&reader, index)?;
            let (art, blocks) = (header.art.location(), header.blocks.location());
            let entry = &mut self.tilesets[index];
            let name = entry.name.clone().unwrap_or_default();
            build.expect(&format!("{name}_GFX"), art)?;
            build.expect(&format!("{name}_Block"), blocks)?;
            // The last blockset of a bank has no label after it; there, padding ends it.
            let room = Cursor::new(build.rom, blocks)?
                .take(build.extent(blocks)?)?
                .as_chunks::<16>()
                .0;
            let drawn = room
                .iter()
                .rposition(|block| block.iter().any(|&tile| tile != 0 && tile != 0xff))
                .map_or(0, |last| last + 1);
            entry.block_count = drawn.max(room.len().min(entry.block_count.into())).min(256) as u16;
            entry.image_height = entry
                .image_height
                .max(blocks.address.saturating_sub(art.address).div_ceil(256) * 8);
        }
        Ok(())
    }

    fn rebase_map(&mut self, build: &Build, id: &Name) -> Result<()> {
        let stock = &self.maps[id];
        let label = stock.label.clone();
        let size = *self
            .constants
            .maps
            .get(id)
            .ok_or_else(|| Error::manifest("it is not in `constants.maps`"))?;
        let index = usize::from(size.index);
        let header = Location {
            bank: build.at("MapHeaderBanks")?.skip(index)?.byte()?,
            address: build.at("MapHeaderPointers")?.skip(index * 2)?.word()?,
        };
        build.expect(&format!("{label}_h"), header)?;
        let stored = StoredMap::read(Cursor::new(build.rom, header)?)?;
        build.expect(&format!("{label}_Object"), stored.events.location())?;

        let (sign_texts, objects) = self.name_events(build, stock, &stored)?;
        let resized = (stored.width, stored.height) != (size.width, size.height);
        let block_length = if resized {
            u16::from(stored.width) * u16::from(stored.height)
        } else {
            stock.block_length
        };
        self.maps.insert(
            id.clone(),
            MapEntry {
                label,
                block_length,
                sign_texts,
                objects,
            },
        );
        self.constants.maps.insert(
            id.clone(),
            crate::manifest::MapSize {
                width: stored.width,
                height: stored.height,
                ..size
            },
        );
        Ok(())
    }

    /// Names a map's signs and objects by the texts that they point to.
    fn name_events(
        &self,
        build: &Build,
        stock: &MapEntry,
        stored: &StoredMap,
    ) -> Result<(Vec<Name>, Vec<ObjectEntry>)> {
        let addresses = self.text_addresses(build, &stock.label)?;
        let has_stock_counts = (stored.signs.len(), stored.objects.len())
            == (stock.sign_texts.len(), stock.objects.len());
        let text = |number: u8, usual: Option<&Name>| -> Result<Name> {
            let address = stored
                .events
                .jump(stored.texts)?
                .skip(usize::from(number.saturating_sub(1)) * 2)?
                .word()?;
            // Several constants may share one text, so the stock one goes first.
            let name = usual
                .filter(|name| addresses.get(*name).is_none_or(|&at| at == address))
                .or_else(|| {
                    addresses
                        .iter()
                        .find(|(_, at)| **at == address)
                        .map(|(name, _)| name)
                })
                // A script may swap the table that the header points to, as Viridian's mart does.
                .or(usual.filter(|_| has_stock_counts));
            Ok(name
                .cloned()
                .unwrap_or_else(|| format!("TEXT_{}_{number}", stock.label.to_uppercase()).into()))
        };
        let signs = stored
            .signs
            .iter()
            .enumerate()
            .map(|(position, &[_, _, number])| text(number, stock.sign_texts.get(position)));
        let reader = Reader::new(build.rom, self);
        let objects = stored.objects.iter().enumerate().map(|(position, object)| {
            let usual = stock.objects.get(position);
            let text = text(object.text, usual.map(|usual| &usual.text))?;
            let known = usual
                .into_iter()
                .chain(&stock.objects)
                .find(|known| known.text == text)
                .cloned();
            Ok(cast(
                &reader,
                object.role,
                known.unwrap_or(ObjectEntry {
                    text,
                    ..ObjectEntry::default()
                }),
            ))
        });
        Ok((
            signs.collect::<Result<_>>()?,
            objects.collect::<Result<_>>()?,
        ))
    }

    /// The address of the text that each of a map's constants stands for.
    fn text_addresses(&self, build: &Build, map: &str) -> Result<BTreeMap<Name, u16>> {
        #[derive(Deserialize)]
        struct Pointer {
            label: Option<Name>,
        }

        let pointers: Option<BTreeMap<Name, Pointer>> = member(&self.text.pointers, map)?;
        let located = pointers
            .into_iter()
            .flatten()
            .filter_map(|(name, pointer)| {
                Some((name, build.symbols.get(&*pointer.label?)?.address))
            });
        Ok(located.collect())
    }

    /// Only songs have labels that match the manifest's names. Their headers follow those of the
    /// effects, so while they stay put, so does every other header.
    fn rebase_audio(&mut self, build: &Build) -> Result<()> {
        let part = |key| member::<BTreeMap<Name, Location>>(&self.audio, key);
        for (song, at) in part("musicHeaders")?.unwrap_or_default() {
            if build.locate(&song)? != at {
                return Err(Error::manifest(format!(
                    "`{song}` has moved, so sound effects or songs were added or removed"
                )));
            }
        }
        let mut waves = BTreeMap::new();
        for (engine, stock) in part("waveBanks")?.unwrap_or_default() {
            let moved = build
                .symbols
                .get(&*format!("Audio{engine}_WavePointers.wave0"));
            waves.insert(engine, *moved.unwrap_or(&stock));
        }
        // A value sorts its keys as stock manifests do, so a stock build cooks to the same bytes.
        let moved = [
            ("waveBanks", serde_json::json!(waves)),
            ("cryData", serde_json::json!(build.locate("CryData")?)),
        ];
        self.audio
            .extend(moved.map(|(key, value)| (key.into(), json::raw(&value))));
        Ok(())
    }
}

/// Makes an object's entry say what the ROM says it is.
fn cast(reader: &Reader, role: Role, stock: ObjectEntry) -> ObjectEntry {
    let mut entry = ObjectEntry {
        item: None,
        trainer_class: None,
        pokemon: None,
        ..stock
    };
    match role {
        Role::Plain => {}
        Role::Item(0) => entry.item = Some("0".into()),
        Role::Item(id) => {
            entry.item = Some(machine(reader.manifest, id).unwrap_or_else(|| reader.item(id)))
        }
        Role::Opponent([id, _]) => match id
            .checked_sub(FIRST_TRAINER)
            .and_then(|class| reader.manifest.trainers.get(usize::from(class)))
        {
            Some(class) => entry.trainer_class = Some(format!("OPP_{class}").into()),
            None => entry.pokemon = Some(reader.species(id)),
        },
    }
    entry
}

fn machine(manifest: &Manifest, item: u8) -> Option<Name> {
    const FIRST_MACHINE: u8 = 0xc4;
    let machines = manifest
        .hms
        .iter()
        .map(|taught| ("HM", taught))
        .chain(manifest.tms.iter().map(|taught| ("TM", taught)));
    let (kind, taught) = { machines }.nth(item.checked_sub(FIRST_MACHINE)?.into())?;
    Some(format!("{kind}_{taught}").into())
}

struct Build<'a> {
    rom: &'a [u8],
    symbols: HashMap<&'a str, Location>,
}

/// A line such as `1d:6421 Name`. Comments, and constants, which have no bank, are not symbols.
fn symbol(line: &str) -> Option<(&str, Location)> {
    let mut words = line.split_whitespace();
    let (bank, address) = words.next()?.split_once(':')?;
    Some((
        words.next()?,
        Location {
            bank: u8::from_str_radix(bank, 16).ok()?,
            address: u16::from_str_radix(address, 16).ok()?,
        },
    ))
}

impl<'a> Build<'a> {
    fn locate(&self, name: &str) -> Result<Location> {
        let renamed = || {
            RENAMED
                .iter()
                .find_map(|(old, new)| self.symbols.get(&*name.replacen(old, new, 1)))
        };
        self.symbols
            .get(name)
            .or_else(renamed)
            .copied()
            .ok_or_else(|| Error::manifest(format!("there is no symbol `{name}`")))
    }

    fn at(&self, name: &str) -> Result<Cursor<'a>> {
        Cursor::new(self.rom, self.locate(name)?)
    }

    fn expect(&self, name: &str, pointer: Location) -> Result<()> {
        match self.locate(name)? {
            at if at == pointer => Ok(()),
            at => Err(Error::manifest(format!(
                "the symbols put `{name}` at {at}, but the ROM points to {pointer}"
            ))),
        }
    }

    /// The bytes from here to the next label or the end of the bank.
    fn extent(&self, at: Location) -> Result<usize> {
        let next = self
            .symbols
            .values()
            .filter(|other| other.bank == at.bank && other.address > at.address)
            .min();
        let rest = Cursor::new(self.rom, at)?.rest().len();
        Ok(next.map_or(rest, |next| rest.min((next.address - at.address).into())))
    }
}
