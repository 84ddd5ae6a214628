//! Finding where a patch has put one of the game's tables.
//!
//! Code that the patch left in place still loads the table's address, so that address is followed.
//! A hack that was assembled anew has moved its code too. Then the table is what most resembles the
//! stock one, among all the addresses that the new code loads.

use std::cell::OnceCell;
use std::cmp::Reverse;

use crate::cursor::{BANK_BYTES, Cursor, Location, WINDOW};

/// `ld bc`, `ld de` and `ld hl`, each followed by an address.
const LOADS: [u8; 3] = [0x01, 0x11, 0x21];
/// The share of a table, in percent, that must be as in the stock game.
const ENOUGH: usize = 40;
/// How many bytes of a table, or rows of pointers, are compared.
const SAMPLE: usize = 96;
const ROWS: usize = 16;

/// What a table is made of. Pointers differ from build to build, so what they lead to is compared.
#[derive(Clone, Copy)]
pub(super) enum Shape {
    Bytes(usize),
    Pointers {
        rows: usize,
        row_bytes: usize,
        /// Where in a row the pointer is.
        pointer: usize,
        /// Where its bank is, unless that is the table's own.
        bank: Option<usize>,
    },
}

/// A ROM before and after its patches.
pub(super) struct Roms<'a> {
    pub stock: &'a [u8],
    pub patched: &'a [u8],
    /// Every place whose address the patched ROM's code may load.
    loaded: OnceCell<Vec<Location>>,
    /// By bank, how many bytes in a hundred are unchanged.
    unchanged: Vec<usize>,
}

impl<'a> Roms<'a> {
    pub fn new(stock: &'a [u8], patched: &'a [u8]) -> Self {
        let banks = stock.chunks(BANK_BYTES).zip(patched.chunks(BANK_BYTES));
        Self {
            stock,
            patched,
            loaded: OnceCell::new(),
            unchanged: banks.map(|(old, new)| likeness(old, new)).collect(),
        }
    }

    /// Whether this place's bank was edited at most, rather than assembled anew.
    pub fn is_in_place(&self, at: Location) -> bool {
        let bank = usize::from(at.canonical().bank);
        self.unchanged.get(bank).is_some_and(|&share| share >= 80)
    }

    /// An address in each bank that can show it, the stock one first.
    pub fn in_any_bank(&self, at: Location) -> impl Iterator<Item = Location> + use<> {
        let count = match at.address < WINDOW {
            true => 0,
            false => (self.patched.len() / BANK_BYTES).min(256),
        };
        let others = (1..count).map(move |bank| Location {
            bank: bank as u8,
            ..at
        });
        [at].into_iter().chain(others)
    }

    /// Where the table that the stock ROM has at `stock` is now.
    pub fn find(&self, stock: Location, shape: Shape) -> Option<Location> {
        let score = |at| self.resemblance(stock, at, shape);
        let loads = self.loads_of(stock);
        if let Some(at) = self.address_loaded(&loads, stock) {
            let found = best(self.in_any_bank(at), score);
            if found.is_some() || self.is_in_place(stock) {
                return found.or(Some(at));
            }
        }
        if score(stock) == 100 {
            return Some(stock);
        }
        let edited = Some(stock).filter(|_| self.has_stock_neighbour(stock, shape));
        match loads.is_empty() {
            true => self.search(stock, shape).or(edited),
            false => best(self.loaded().iter().copied(), score)
                .or_else(|| self.search(stock, shape))
                .or(edited),
        }
    }

    /// The offsets of the stock instructions that load a table's address.
    pub fn loads_of(&self, table: Location) -> Vec<usize> {
        let banks = [0, usize::from(table.canonical().bank)];
        let operand = table.address.to_le_bytes();
        let loads = banks.into_iter().flat_map(|bank| {
            let bytes = self.stock.chunks(BANK_BYTES).nth(bank).unwrap_or_default();
            memchr::memmem::find_iter(bytes, &operand)
                .filter(move |&at| at > 0 && LOADS.contains(&bytes[at - 1]))
                .map(move |at| bank * BANK_BYTES + at - 1)
        });
        loads.collect()
    }

    /// What those of the instructions that still stand among the same code load now.
    pub fn address_loaded(&self, loads: &[usize], stock: Location) -> Option<Location> {
        let addresses = loads.iter().filter_map(|&at| {
            let around = at.checked_sub(4)?..at + 7;
            let (old, new) = (self.stock.get(around.clone())?, self.patched.get(around)?);
            // A table that moves to another bank changes one more byte: the bank's number.
            let changed = old
                .iter()
                .zip(new)
                .enumerate()
                .filter(|(at, (old, new))| !(5..7).contains(at) && old != new);
            (old[4] == new[4] && changed.count() <= 1).then(|| u16::from_le_bytes([new[5], new[6]]))
        });
        let address = addresses.min_by_key(|&address| address == stock.address)?;
        let bank = stock.bank.max(u8::from(address >= WINDOW));
        Some(Location { bank, address })
    }

    pub fn loaded(&self) -> &[Location] {
        self.loaded.get_or_init(|| {
            let mut places = Vec::new();
            for (bank, code) in (0..=u8::MAX).zip(self.patched.chunks(BANK_BYTES)) {
                for &[opcode, low, high] in code.array_windows() {
                    let address = u16::from_le_bytes([low, high]);
                    let at = Location { bank, address }.canonical();
                    match (LOADS.contains(&opcode) && address < 2 * WINDOW, bank) {
                        (false, _) => {}
                        (true, 0) => places.extend(self.in_any_bank(at)),
                        (true, _) => places.push(at),
                    }
                }
            }
            places.sort_unstable();
            places.dedup();
            places
        })
    }

    fn resemblance(&self, stock: Location, at: Location, shape: Shape) -> usize {
        let (Ok(old), Ok(new)) = (
            Cursor::new(self.stock, stock),
            Cursor::new(self.patched, at),
        ) else {
            return 0;
        };
        match shape {
            Shape::Bytes(length) => likeness(start(old, length.min(SAMPLE)), new.rest()),
            Shape::Pointers {
                rows,
                row_bytes,
                pointer,
                bank,
            } => {
                let follow = |table: Cursor<'a>, row: usize| {
                    let row = table.skip(row * row_bytes).ok()?;
                    let bank = bank.map_or(Some(&table.location().bank).copied(), |at| {
                        row.rest().get(at).copied()
                    })?;
                    let address = row
                        .skip(pointer)
                        .ok()?
                        .word()
                        .ok()
                        .filter(|&address| address >= WINDOW)?;
                    table.switch(bank, address).ok()
                };
                let rows = rows.clamp(1, ROWS);
                let alike = (0..rows).map_while(|row| {
                    Some(likeness(
                        start(follow(old, row)?, 16),
                        follow(new, row)?.rest(),
                    ))
                });
                alike.sum::<usize>() / rows
            }
        }
    }

    /// Looks through the whole ROM for a stretch of the table that occurs just once.
    fn search(&self, stock: Location, shape: Shape) -> Option<Location> {
        let Shape::Bytes(length) = shape else {
            return None;
        };
        let bytes = start(Cursor::new(self.stock, stock).ok()?, length.min(4 * SAMPLE));
        bytes.chunks(24).enumerate().find_map(|(index, stretch)| {
            let mut hits = memchr::memmem::find_iter(self.patched, stretch).take(8);
            let first = hits.next().filter(|_| stretch.len() >= 8)?;
            // Copies that are equal throughout will do as well as the original.
            let is_whole = |at: usize| self.patched[at..].starts_with(bytes);
            let start = first.checked_sub(index * 24)?;
            (hits.next().is_none() || is_whole(start)).then(|| Location::of_offset(start))
        })
    }

    /// Whether what lies just before or after a table is unchanged, so that it was edited in place.
    fn has_stock_neighbour(&self, stock: Location, shape: Shape) -> bool {
        let length = match shape {
            Shape::Bytes(length) => length,
            Shape::Pointers {
                rows, row_bytes, ..
            } => rows * row_bytes,
        };
        let start = stock.offset();
        let sides = [
            start.saturating_sub(16)..start,
            start + length..start + length + 16,
        ];
        self.is_in_place(stock)
            && sides
                .into_iter()
                .any(|side| self.stock.get(side.clone()) == self.patched.get(side))
    }
}

/// The first of the candidates with the best score, if that is enough.
pub(super) fn best<T: Copy>(
    candidates: impl Iterator<Item = T>,
    score: impl Fn(T) -> usize,
) -> Option<T> {
    let scored = candidates.map(|candidate| (score(candidate), candidate));
    let (score, best) = scored.min_by_key(|&(score, _)| Reverse(score))?;
    (score >= ENOUGH).then_some(best)
}

/// At most `length` bytes from here on.
pub(super) fn start<'a>(at: Cursor<'a>, length: usize) -> &'a [u8] {
    &at.rest()[..length.min(at.rest().len())]
}

/// How many bytes in a hundred of `old` are the same in `new`. Padding counts for nothing.
pub(super) fn likeness(old: &[u8], new: &[u8]) -> usize {
    let same = old
        .iter()
        .zip(new)
        .filter(|(old, new)| old == new && **old != 0);
    match old.iter().filter(|&&byte| byte != 0).count() {
        0 => 100 * usize::from(new.starts_with(old)),
        count => 100 * same.count() / count,
    }
}
