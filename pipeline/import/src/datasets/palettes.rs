//! Whole-screen palettes.

use serde::Serialize;

use super::Reader;
use super::reader::listed;
use crate::cursor::Cursor;
use crate::error::Result;
use crate::{Name, Table};

/// The palettes that colour the whole screen.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Palettes {
    source: &'static str,
    /// Four colours each, lightest first, in the cartridge's order.
    pub palettes: Table<[[u8; 3]; 4]>,
    order: Vec<Name>,
    /// The palette of each species.
    pub pokemon: Table<Name>,
    /// Yellow's palettes for the Game Boy Color.
    #[serde(skip_serializing_if = "Option::is_none")]
    cgb_base: Option<Table<[[u8; 3]; 4]>>,
}

pub(super) fn decode(reader: &Reader) -> Result<Palettes> {
    let order = &reader.manifest.palette_order;
    let cgb_base = reader
        .optional_symbol("CGBBasePalettes")?
        .map(|at| palettes(at, order))
        .transpose()?;
    let colors = reader.part("whole-screen palettes", |reader| {
        palettes(
            reader.symbol("SuperPalettes")?,
            &reader.manifest.palette_order,
        )
    })?;
    Ok(Palettes {
        source: match cgb_base {
            Some(_) => "ROM:SuperPalettes + MonsterPalettes + CGBBasePalettes",
            None => "ROM:SuperPalettes + MonsterPalettes",
        },
        palettes: colors.unwrap_or(Table(Vec::new())),
        order: order.clone(),
        pokemon: Table(
            reader
                .part("palettes of species", choices)?
                .unwrap_or_default(),
        ),
        cgb_base,
    })
}

fn choices(reader: &Reader) -> Result<Vec<(Name, Name)>> {
    let (order, species) = (&reader.manifest.palette_order, &reader.manifest.dex_order);
    // The table starts with an entry for number 0.
    let choices = reader
        .symbol("MonsterPalettes")?
        .skip(1)?
        .take(species.len())?;
    (species.iter().zip(choices))
        .map(|(species, &choice)| Ok((species.clone(), listed(order, choice, "paletteOrder")?)))
        .collect()
}

fn palettes(mut at: Cursor, names: &[Name]) -> Result<Table<[[u8; 3]; 4]>> {
    let palettes = at
        .rows::<8>(names.len())?
        .iter()
        .map(|row| std::array::from_fn(|shade| color(row.as_chunks().0[shade])));
    Ok(names.iter().cloned().zip(palettes).collect())
}

/// Five bits a channel, red lowest, rounded to eight.
pub(crate) fn color(bytes: [u8; 2]) -> [u8; 3] {
    [0, 5, 10].map(|shift| (((u16::from_le_bytes(bytes) >> shift & 31) * 255 + 15) / 31) as u8)
}
