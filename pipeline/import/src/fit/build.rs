//! A hack's ROM and labels, and the manifest that is being fitted to them.

use std::collections::{BTreeMap, BTreeSet};

use crate::cursor::{Cursor, Location};
use crate::error::{Error, Result};
use crate::origin::Origin;
use crate::symbols::Symbols;
use crate::{Manifest, Name};

/// How a hack differs from the game that it was made from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hack {
    /// What could not be read, and what that costs.
    pub warnings: Vec<Error>,
    /// The stock number of each map that the stock game has too, by the hack's id.
    pub stock_maps: BTreeMap<Name, u8>,
    /// The same for sprites.
    pub stock_sprites: BTreeMap<Name, u8>,
    /// The tilesets that the stock game lacks.
    pub new_tilesets: BTreeSet<Name>,
    /// The two middle colours of each map's roofs, in a hack for the Game Boy Color.
    pub roofs: BTreeMap<Name, [[u8; 3]; 2]>,
}

pub(super) struct Build<'a, 'm> {
    pub rom: &'a [u8],
    pub symbols: &'a Symbols,
    pub stock: &'a Manifest<'m>,
    pub manifest: Manifest<'m>,
    pub hack: Hack,
    /// The hack's id for each map that it has renamed, by the stock id.
    pub renamed: BTreeMap<Name, Name>,
}

impl<'a> Build<'a, '_> {
    pub fn origin(&self) -> Origin {
        self.manifest.origin
    }

    pub fn at(&self, place: Location) -> Result<Cursor<'a>> {
        Cursor::new(self.rom, place)
    }

    /// The table with this label.
    pub fn table(&self, label: &str) -> Result<Cursor<'a>> {
        let place = (self.symbols.get(label))
            .or_else(|| self.manifest.symbols.get(label).copied())
            .ok_or_else(|| self.origin().missing(label))?;
        self.at(place)
            .map_err(|error| error.within(format_args!("`{label}`")))
    }

    /// How many rows of this size a table has, if the labels tell.
    pub fn row_count(&self, table: Cursor, row_bytes: usize) -> Option<usize> {
        let rows = self.symbols.extent(table.location())? / row_bytes;
        Some(rows.min(u8::MAX.into()))
    }

    /// Notes a fault that the cook can go on with, and what it costs.
    pub fn warn(&mut self, fault: Error, cost: &str) {
        self.hack.warnings.push(self.origin().loss(fault, cost));
    }
}
