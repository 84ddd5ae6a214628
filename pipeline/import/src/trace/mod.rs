//! Working out the labels of a patched ROM, which comes with none.
//!
//! The stock manifest's tables are found first. Their own pointers then lead to the maps, tilesets,
//! sprites, texts and sounds, and each of those that is the stock game's gets its stock label.

mod pairing;
mod roots;
mod tables;

use std::collections::{BTreeMap, BTreeSet};

use self::tables::{Roms, Shape, best, likeness, start};
use crate::cursor::{Cursor, Location, WINDOW};
use crate::datasets::{FAR_TEXT, Reader, StoredMap, TextReader, TilesetHeader};
use crate::error::Error;
use crate::fit::{is_sound_header, map_header, sound_labels};
use crate::symbols::Symbols;
use crate::{Manifest, Name, Subject};
use pairing::Pair;

const POINTERS: &str = "MapHeaderPointers";
const BANKS: &str = "MapHeaderBanks";
const SPRITES: &str = "SpriteSheetPointerTable";

struct Tracer<'a> {
    roms: Roms<'a>,
    manifest: &'a Manifest<'a>,
    /// The stock ROM's labels.
    stock: BTreeMap<Name, Location>,
    labels: BTreeMap<Name, Location>,
}

/// The labels of `patched`, and a warning if its tables are not where the manifest has them.
pub(crate) fn trace(stock: &[u8], patched: &[u8], manifest: &Manifest) -> (Symbols, Option<Error>) {
    let _span = tracing::info_span!("trace").entered();
    let mut tracer = Tracer {
        roms: Roms::new(stock, patched),
        manifest,
        stock: manifest.symbols.clone().into_iter().collect(),
        labels: BTreeMap::new(),
    };
    tracer.tables();
    tracer.map_tables();
    tracer.redrawn_sprites();
    let warning = tracer.moved();
    tracer.toggles();
    tracer.empty_encounters();
    tracer.maps();
    tracer.tilesets();
    tracer.sprites();
    tracer.pictures();
    tracer.texts();
    tracer.sounds();
    (Symbols::partial(tracer.labels), warning)
}

/// An address in a switched bank, the bytes of one frame or of three, and a bank.
fn is_sprite_row(&[_, high, bytes, bank]: &[u8; 4]) -> bool {
    (0x40..0x80).contains(&high) && [0x40, 0xc0].contains(&bytes) && bank > 0
}

fn shape(label: &str, length: usize) -> Shape {
    let (row_bytes, pointer, bank) = match label {
        "Tilesets" => (12, 1, Some(0)),
        SPRITES => (4, 0, Some(3)),
        "DoorTileIDPointers" => (3, 1, None),
        "TrainerPicAndMoneyPointers" | "MoveAnimationTilesPointers" => return Shape::Bytes(length),
        _ if label.ends_with("Pointers") || label.ends_with("PointerTable") => (2, 0, None),
        _ => return Shape::Bytes(length),
    };
    Shape::Pointers {
        rows: (length / row_bytes).min(if row_bytes == 3 { 12 } else { usize::MAX }),
        row_bytes,
        pointer,
        bank,
    }
}

impl<'a> Tracer<'a> {
    fn old(&self, label: &str) -> Option<Cursor<'a>> {
        Cursor::new(self.roms.stock, *self.stock.get(label)?).ok()
    }

    fn found(&self, label: &str) -> Option<Cursor<'a>> {
        Cursor::new(self.roms.patched, *self.labels.get(label)?).ok()
    }

    fn tables(&mut self) {
        let manifest = self.manifest;
        let mut lengths = BTreeMap::new();
        for (label, at, length) in roots::unlisted(self.roms.stock, manifest) {
            self.stock.entry(label.clone()).or_insert(at);
            lengths.insert(label, length);
        }
        let pictures = manifest
            .pokemon_assets
            .values()
            .flat_map(|it| [&it.front_label, &it.back_label]);
        let others: BTreeSet<&Name> = pictures.flatten().chain(&manifest.text.labels).collect();
        let places: BTreeSet<Location> = self.stock.values().copied().collect();
        for (label, &at) in &self.stock {
            if label.ends_with("_h")
                || others.contains(label)
                || [POINTERS, BANKS].contains(&&**label)
            {
                continue;
            }
            let next = places
                .range(at.plus(1)..)
                .next()
                .filter(|next| next.bank == at.bank);
            let room = next.map_or(256, |next| next.address.saturating_sub(at.address).into());
            let length = lengths.get(label).copied().unwrap_or(room.max(24));
            let found = self.roms.find(at, shape(label, length));
            self.labels.extend(found.map(|at| (label.clone(), at)));
        }
    }

    /// The tables of banks and of pointers are the two that lead to most maps together.
    fn map_tables(&mut self) -> Option<()> {
        let (roms, count) = (&self.roms, self.manifest.constants.map_order.len());
        let score = |pointers, banks| {
            let table = |at| Cursor::new(roms.patched, at);
            let (Ok(pointers), Ok(banks)) = (table(pointers), table(banks)) else {
                return 0;
            };
            let headers = (0..count).map_while(|index| map_header(pointers, banks, index).ok());
            let maps = headers.map(|at| {
                table(at)
                    .and_then(StoredMap::read)
                    .is_ok_and(|map| map.is_plausible())
            });
            // The first two suffice to rule out nearly every place.
            match maps.clone().take(2).any(|is_map| is_map) {
                true => 100 * maps.filter(|&is_map| is_map).count() / count,
                false => 0,
            }
        };
        let stock = *self.stock.get(POINTERS)?;
        let banks = roms.find(*self.stock.get(BANKS)?, Shape::Bytes(count))?;
        self.labels.insert(BANKS.into(), banks);
        let loaded = roms.address_loaded(&roms.loads_of(stock), stock);
        let anywhere = || roms.loaded().iter().copied();
        let pointers = best(roms.in_any_bank(loaded.unwrap_or(stock)), |at| {
            score(at, banks)
        })
        .or_else(|| best(anywhere(), |at| score(at, banks)))?;
        // Where maps are reordered, the banks may be most like the stock ones some rows off.
        let near = |table: Location| {
            let is_near = move |at: &Location| at.offset().abs_diff(table.offset()) <= 128;
            anywhere().filter(is_near).collect::<Vec<_>>()
        };
        let mut tables = (pointers, banks);
        if score(pointers, banks) < 80 {
            let (pointers, banks) = (near(pointers), near(banks));
            let pairs = pointers
                .iter()
                .flat_map(|&at| banks.iter().map(move |&banks| (at, banks)));
            tables = best(pairs, |(pointers, banks)| score(pointers, banks))?;
        }
        self.labels
            .extend([(POINTERS.into(), tables.0), (BANKS.into(), tables.1)]);
        Some(())
    }

    /// If every sprite is drawn anew, only the form of its rows tells their table.
    fn redrawn_sprites(&mut self) -> Option<()> {
        let rows = |table: Cursor<'_>| {
            let rows = table.rest().as_chunks::<4>().0.iter();
            rows.take_while(|row| is_sprite_row(row)).count()
        };
        let stock_rows = rows(self.old(SPRITES)?).max(1);
        let score =
            |at| Cursor::new(self.roms.patched, at).map_or(0, |it| 100 * rows(it) / stock_rows);
        let table = best(self.labels.get(SPRITES).into_iter().copied(), score)
            .or_else(|| best(self.roms.loaded().iter().copied(), score))?;
        self.labels.insert(SPRITES.into(), table);
        Some(())
    }

    /// A hack that was assembled anew may have several tables of hidden objects. Their rows tell them.
    fn toggles(&mut self) -> Option<()> {
        const LABEL: &str = "ToggleableObjectStates";
        if self.roms.is_in_place(*self.stock.get(LABEL)?) {
            return None;
        }
        let rom = self.roms.patched;
        let starts_table =
            |offset: usize| roots::is_toggle_table(rom.get(offset..).unwrap_or_default());
        let is_first_row = |at: &&Location| {
            starts_table(at.offset()) && !starts_table(at.offset().wrapping_sub(3))
        };
        for (number, &at) in self
            .roms
            .loaded()
            .iter()
            .filter(is_first_row)
            .take(8)
            .enumerate()
        {
            self.labels
                .insert(format!("{}{LABEL}", "More".repeat(number)).into(), at);
        }
        Some(())
    }

    /// The manifest's empty list of wild creatures is too short to find, but most maps point to it.
    fn empty_encounters(&mut self) -> Option<()> {
        let table = self.found("WildDataPointers")?;
        let lists =
            (0..self.manifest.constants.map_order.len()).map_while(|index| table.entry(index).ok());
        let empty = { lists }.find(|list| list.rest().starts_with(&[0, 0]))?;
        self.labels
            .insert("NothingWildMons".into(), empty.location());
        Some(())
    }

    fn moved(&self) -> Option<Error> {
        let mut moved: Vec<_> = (self.labels.iter())
            .map(|(label, new)| (label, self.stock[label], *new))
            .filter(|(_, old, new)| old.canonical() != new.canonical())
            .collect();
        moved.sort_by_key(|(label, ..)| ![POINTERS, BANKS, "Tilesets"].contains(&&***label));
        let (label, old, new) = moved.first()?;
        let more = match moved.len() - 1 {
            0 => String::new(),
            count => format!(", and {count} more tables and pictures with it"),
        };
        let message = format!("the patch has moved `{label}` from {old} to {new}{more}");
        let hint = "what was found is cooked; the hack's source tree or .sym file would also name what it adds";
        Some(Error::new(Subject::Patch, message).hint(hint))
    }

    /// Each stock map's label goes to the map that is most like it, since a hack may reorder them.
    fn maps(&mut self) -> Option<()> {
        let order = &self.manifest.constants.map_order;
        let read = |rom, pointers, banks, count| -> Vec<(usize, Location, StoredMap<'a>)> {
            let maps = (0..count).filter_map(|index| {
                let at = map_header(pointers, banks, index).ok()?;
                Some((
                    index,
                    at,
                    Cursor::new(rom, at).and_then(StoredMap::read).ok()?,
                ))
            });
            maps.filter(|(.., map)| map.is_plausible()).collect()
        };
        let mut old = read(
            self.roms.stock,
            self.old(POINTERS)?,
            self.old(BANKS)?,
            order.len(),
        );
        let new = read(
            self.roms.patched,
            self.found(POINTERS)?,
            self.found(BANKS)?,
            u8::MAX.into(),
        );
        // An unused number that repeats a map must not take its label.
        old.sort_by_key(|(index, ..)| !self.manifest.maps.contains_key(&order[*index]));
        let mut seen = BTreeSet::new();
        old.retain(|(_, at, _)| seen.insert(*at));
        let mut pairs = Vec::new();
        for (old_index, old_at, old) in &old {
            for (new_index, new_at, new) in &new {
                let is_in_place = old_at == new_at && self.roms.is_in_place(*old_at);
                let score = if is_in_place {
                    1000
                } else {
                    map_likeness(old, new)
                };
                if score >= 100 {
                    pairs.push(Pair {
                        score,
                        old: *old_index,
                        new: *new_index,
                        at: *new_at,
                    });
                }
            }
        }
        for Pair { old, at, .. } in pairing::best(pairs) {
            let id = &order[old];
            let label = self.manifest.maps.get(id).map_or(id, |map| &map.label);
            self.labels.entry(format!("{label}_h").into()).or_insert(at);
        }
        Some(())
    }

    fn tilesets(&mut self) -> Option<()> {
        let reader = Reader::new(self.roms.stock, self.manifest);
        let table = self.found("Tilesets")?;
        let rows = table.rest().as_chunks::<12>().0.iter().take(64);
        let rows: Vec<_> = rows
            .map_while(|&[bank, low, high, _, _, list_low, list_high, ..]| {
                let blocks = table.switch(bank, u16::from_le_bytes([low, high])).ok()?;
                Some((blocks, u16::from_le_bytes([list_low, list_high])))
            })
            .collect();
        for (index, entry) in self.manifest.tilesets.iter().enumerate() {
            let (Some(name), Ok(old)) = (&entry.name, TilesetHeader::read(&reader, index)) else {
                continue;
            };
            let blocks = start(old.blocks, usize::from(entry.block_count) * 16);
            let candidates = rows.get(index).into_iter().chain(&rows);
            let Some(&(new, address)) = best(candidates, |(new, _)| likeness(blocks, new.rest()))
            else {
                continue;
            };
            self.labels
                .insert(format!("{name}_Block").into(), new.location());
            let list = start(old.walkable, 8);
            let lists = self.roms.in_any_bank(Location { bank: 1, address });
            let score =
                |at| Cursor::new(self.roms.patched, at).map_or(0, |at| likeness(list, at.rest()));
            self.labels
                .extend(best(lists, score).map(|at| (format!("{name}_Coll").into(), at)));
        }
        Some(())
    }

    fn sprites(&mut self) -> Option<()> {
        let sheets = |table: Cursor<'a>| {
            let rows = table.rest().as_chunks().0.iter().take(u8::MAX.into());
            rows.map_while(move |&[low, high, _, bank]| {
                table.switch(bank, u16::from_le_bytes([low, high])).ok()
            })
        };
        let new: Vec<_> = sheets(self.found(SPRITES)?).collect();
        for (index, (entry, old)) in self
            .manifest
            .sprites
            .order
            .iter()
            .zip(sheets(self.old(SPRITES)?))
            .enumerate()
        {
            let mut candidates = new.get(index).into_iter().chain(&new);
            if let Some(same) = candidates.find(|new| start(**new, 64) == start(old, 64)) {
                self.labels
                    .entry(entry.label.clone())
                    .or_insert(same.location());
            }
        }
        Some(())
    }

    /// A species' stats point to its pictures, but only code knows the bank that the two share.
    fn pictures(&mut self) {
        const STATS_BYTES: usize = 28;
        const PICTURE_POINTERS: usize = 11;
        let manifest = self.manifest;
        for (id, pictures) in &manifest.pokemon_assets {
            let number = manifest.dex_order.iter().position(|known| known == id);
            let row = number.and_then(|number| {
                let rows = [
                    self.found("BaseStats")?.skip(number * STATS_BYTES).ok(),
                    self.found("MewBaseStats"),
                ];
                rows.into_iter()
                    .flatten()
                    .find(|row| row.rest().first() == Some(&((number + 1) as u8)))
            });
            let mut shared_bank = None;
            for (side, label) in [&pictures.front_label, &pictures.back_label]
                .into_iter()
                .enumerate()
            {
                let Some((label, old)) = label
                    .as_ref()
                    .and_then(|label| Some((label, self.old(label)?)))
                else {
                    continue;
                };
                let stock = old.location();
                let address =
                    row.and_then(|row| row.skip(PICTURE_POINTERS + 2 * side).ok()?.word().ok());
                let pointed = address
                    .filter(|&address| address >= WINDOW)
                    .map(|address| Location { address, ..stock });
                let is_same = |at: &Location| {
                    Cursor::new(self.roms.patched, *at)
                        .is_ok_and(|new| start(new, 32) == start(old, 32))
                };
                let found = (pointed.and_then(|at| self.roms.in_any_bank(at).find(is_same)))
                    .or(pointed.filter(|_| self.roms.is_in_place(stock)))
                    .or_else(|| {
                        Some(Location {
                            bank: shared_bank?,
                            ..pointed?
                        })
                    })
                    .or_else(|| self.roms.find(stock, Shape::Bytes(64)));
                shared_bank = found.map(|at| at.bank);
                self.labels.extend(found.map(|at| (label.clone(), at)));
            }
        }
    }

    /// A stock text is the one with its words, or else the one that its old pointer leads to.
    fn texts(&mut self) {
        let mut reader = TextReader::new(&Reader::new(self.roms.stock, self.manifest));
        let mut words = |at: Cursor| Some(reader.read(at, &mut |_, _| Ok("*".into())).ok()?.words);
        let far_texts = |rom: &'a [u8]| -> BTreeMap<usize, Cursor<'a>> {
            let commands = memchr::memchr_iter(FAR_TEXT, rom).filter_map(|offset| {
                let text = Cursor::new(rom, Location::of_offset(offset + 1))
                    .ok()?
                    .far_pointer()
                    .ok()?;
                matches!(
                    text.rest(),
                    [0, 0x49..=0xff, ..] | [1 | 2 | 9, _, 0xc0..=0xff, ..]
                )
                .then_some((offset, text))
            });
            commands.collect()
        };
        let (old_commands, new_commands) =
            (far_texts(self.roms.stock), far_texts(self.roms.patched));
        let commands: BTreeMap<_, _> = old_commands
            .iter()
            .map(|(&offset, text)| (text.location(), offset))
            .collect();
        let mut by_words: BTreeMap<String, BTreeSet<Location>> = BTreeMap::new();
        for &text in new_commands.values() {
            by_words
                .entry(words(text).unwrap_or_default())
                .or_default()
                .insert(text.location());
        }
        for label in &self.manifest.text.labels {
            let Some(old) = self.old(label) else { continue };
            let stock = old.location();
            let command = commands
                .get(&stock)
                .filter(|&&offset| self.roms.is_in_place(Location::of_offset(offset)));
            let pointed = command
                .and_then(|offset| new_commands.get(offset))
                .map(Cursor::location);
            let same = words(old).and_then(|words| by_words.get(&words));
            let nearest = same.and_then(|places| {
                places
                    .iter()
                    .min_by_key(|at| at.offset().abs_diff(stock.offset()))
            });
            let is_unmoved = || {
                self.roms.is_in_place(stock)
                    && self.roms.find(stock, Shape::Bytes(8)) == Some(stock)
            };
            let found = (pointed
                .filter(|&at| at == stock)
                .or(nearest.copied())
                .or(pointed))
            .or_else(|| is_unmoved().then_some(stock));
            self.labels.extend(found.map(|at| (label.clone(), at)));
        }
    }

    /// A new sound moves the headers after it, so each is known by how its first channel starts.
    fn sounds(&mut self) {
        let opening = |rom: &'a [u8], at: Location| {
            let mut header = Cursor::new(rom, at).ok()?;
            Some((header.byte().ok()?, start(header.pointer().ok()?, 12)))
        };
        for (label, stock) in sound_labels(self.manifest) {
            let Some(old) = opening(self.roms.stock, stock) else {
                continue;
            };
            let places = (0..=u8::MAX.into()).map(|number: u16| Location {
                address: WINDOW + 3 * number,
                ..stock
            });
            let same = places.filter(|&at| {
                opening(self.roms.patched, at) == Some(old)
                    && is_sound_header(self.roms.patched, at)
            });
            self.labels.extend(
                same.min_by_key(|at| at.address.abs_diff(stock.address))
                    .map(|at| (label, at)),
            );
        }
    }
}

/// Up to 100 for the same blocks, and 100 more for doors and objects on the same cells.
fn map_likeness(old: &StoredMap, new: &StoredMap) -> usize {
    if old.width != new.width {
        return 0;
    }
    let area = usize::from(old.width) * usize::from(old.height);
    let (cells, new_cells) = (old.event_cells(), new.event_cells());
    let same = cells.iter().filter(|cell| new_cells.contains(cell)).count();
    likeness(start(old.blocks, area), new.blocks.rest())
        + 100 * (2 * same + 1) / (cells.len() + new_cells.len() + 1)
}
