//! A ROM seen through its manifest.

use crate::cursor::{Cursor, Location};
use crate::error::{Error, Result};
use crate::{Manifest, Name};

/// The byte that ends a string.
pub(super) const END_OF_TEXT: u8 = 0x50;

/// What every decoder reads from.
pub(crate) struct Reader<'a> {
    rom: &'a [u8],
    pub manifest: &'a Manifest<'a>,
    /// The text of each byte.
    pub glyphs: [Name; 256],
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
        }
    }

    pub fn at(&self, bank: u8, address: u16) -> Result<Cursor<'a>> {
        Cursor::new(self.rom, Location { bank, address })
    }

    pub fn symbol(&self, name: &str) -> Result<Cursor<'a>> {
        self.optional_symbol(name)?.ok_or_else(|| {
            Error::manifest(format!("there is no symbol `{name}`"))
                .hint("add its bank and address to the manifest's `symbols`")
        })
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
