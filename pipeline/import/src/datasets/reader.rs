//! A ROM seen through its manifest.

use std::sync::{Mutex, PoisonError};

use crate::cursor::{Cursor, Location};
use crate::error::{Error, Result};
use crate::origin::Origin;
use crate::{Manifest, Name};

/// The byte that ends a string.
pub(super) const END_OF_TEXT: u8 = 0x50;

/// What every decoder reads from.
pub(crate) struct Reader<'a> {
    rom: &'a [u8],
    pub manifest: &'a Manifest<'a>,
    /// The text of each byte.
    pub glyphs: [Name; 256],
    /// The game that a hack was made from, if that is at hand.
    pub stock: Option<Box<Reader<'a>>>,
    losses: Mutex<Vec<Error>>,
}

impl<'a> Reader<'a> {
    pub fn new(rom: &'a [u8], manifest: &'a Manifest<'a>) -> Self {
        let glyphs = std::array::from_fn(|code| {
            manifest
                .charmap
                .get(&(code as u8))
                .cloned()
                .unwrap_or_else(|| format!("{{BYTE:{code:02X}}}").into())
        });
        Self {
            rom,
            manifest,
            glyphs,
            stock: None,
            losses: Mutex::default(),
        }
    }

    pub fn is_hack(&self) -> bool {
        self.manifest.origin != Origin::Written
    }

    /// Decodes something that a hack can be cooked without. There, a fault costs only that part,
    /// and the stock game's stands in if it is at hand.
    pub fn part<T>(&self, what: &str, decode: impl Fn(&Reader) -> Result<T>) -> Result<Option<T>> {
        let decoded = match self.manifest.unfit.get(what) {
            Some(fault) => Err(fault.clone()),
            None => decode(self),
        };
        match decoded {
            Ok(part) => Ok(Some(part)),
            Err(fault) if !self.is_hack() => Err(fault.within(what)),
            Err(fault) => {
                let stock = self.stock.as_ref().and_then(|stock| decode(stock).ok());
                match stock {
                    Some(_) => self.lose(fault, &format!("the cook takes the stock game's {what}")),
                    None => self.lose(fault, &format!("the cook leaves out the {what}")),
                }
                Ok(stock)
            }
        }
    }

    /// Gathers records. Of a hack's, those with a fault are left out, unless that is most of them.
    pub fn records<T>(
        &self,
        what: &str,
        records: impl IntoIterator<Item = Result<T>>,
    ) -> Result<Vec<T>> {
        let (mut sound, mut faults) = (Vec::new(), Vec::new());
        for record in records {
            match record {
                Ok(record) => sound.push(record),
                Err(fault) => faults.push(fault),
            }
        }
        let count = faults.len();
        match faults.into_iter().next() {
            Some(fault) if !self.is_hack() || count > sound.len() => return Err(fault),
            Some(fault) => self.lose(fault, &format!("the cook leaves out {count} of the {what}")),
            None => {}
        }
        Ok(sound)
    }

    fn lose(&self, fault: Error, cost: &str) {
        let mut losses = self.losses.lock().unwrap_or_else(PoisonError::into_inner);
        losses.push(self.manifest.origin.loss(fault, cost));
    }

    /// A warning for each part that was lost, in an order that does not depend on threads.
    pub fn into_losses(self) -> Vec<Error> {
        let mut losses = self
            .losses
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner);
        losses.sort_by(|a, b| a.message.cmp(&b.message));
        losses.dedup();
        losses
    }

    pub fn at(&self, bank: u8, address: u16) -> Result<Cursor<'a>> {
        Cursor::new(self.rom, Location { bank, address })
    }

    pub fn symbol(&self, name: &str) -> Result<Cursor<'a>> {
        (self.optional_symbol(name)?).ok_or_else(|| self.manifest.origin.missing(name))
    }

    /// A symbol that only some games have.
    pub fn optional_symbol(&self, name: &str) -> Result<Option<Cursor<'a>>> {
        let location = self.manifest.symbols.get(name);
        location
            .map(|&at| {
                Cursor::new(self.rom, at)
                    .map_err(|error| error.within(format_args!("symbol `{name}`")))
            })
            .transpose()
    }

    pub fn spell(&self, bytes: &[u8]) -> String {
        let letters = bytes.iter().take_while(|&&byte| byte != END_OF_TEXT);
        letters
            .map(|&byte| &*self.glyphs[usize::from(byte)])
            .collect()
    }

    pub fn string(&self, at: &mut Cursor) -> Result<String> {
        Ok(self.spell(at.until(END_OF_TEXT)?))
    }

    pub fn species(&self, id: u8) -> Name {
        numbered(&self.manifest.constants.species_order, id, "SPECIES")
    }

    pub fn item(&self, id: u8) -> Name {
        numbered(&self.manifest.items, id, "ITEM")
    }

    pub fn move_name(&self, id: u8) -> Name {
        numbered(&self.manifest.constants.move_order, id, "MOVE")
    }

    pub fn type_name(&self, id: u8) -> Name {
        let mut types = self.manifest.constants.types.iter();
        or_unnamed(
            types
                .rfind(|(_, value)| **value == id)
                .map(|(name, _)| name),
            id,
            "TYPE",
        )
    }
}

/// An entry of a list that the game counts from 1.
fn numbered(names: &[Name], id: u8, kind: &str) -> Name {
    or_unnamed(
        id.checked_sub(1)
            .and_then(|index| names.get(usize::from(index))),
        id,
        kind,
    )
}

/// The name, or one made of the number, such as `ITEM_C8`.
pub(super) fn or_unnamed(name: Option<&Name>, id: u8, kind: &str) -> Name {
    name.cloned()
        .unwrap_or_else(|| format!("{kind}_{id:02X}").into())
}

/// An entry of one of the manifest's lists, counted from 0.
pub(super) fn listed(names: &[Name], index: u8, list: &str) -> Result<Name> {
    names.get(usize::from(index)).cloned().ok_or_else(|| {
        Error::manifest(format!(
            "the ROM uses entry {index} of `{list}`, which has {} entries",
            names.len()
        ))
    })
}
