//! Fitting a stock manifest to a hack, given the hack's labels.
//!
//! Every count, size and event comes from the hack's own tables, and every name from its labels.
//! The stock manifest supplies the names that labels do not give, and the ids of what is unchanged.
//! In place of the SHA-1 gate, the ROM's own pointers must agree with the labels.

mod audio;
mod build;
mod events;
mod field;
mod lists;
mod maps;
mod names;
mod palettes;
mod sprites;
mod texts;
mod tilesets;

use std::collections::BTreeMap;

pub(crate) use audio::{is_sound_header, sound_labels};
pub use build::Hack;
pub(crate) use maps::{find_map_tables, map_header};

use self::build::Build;
use crate::error::Result;
use crate::origin::Origin;
use crate::symbols::Symbols;
use crate::{Manifest, Rom};

/// The manifest of a hack, and how the hack differs from the stock game.
pub(crate) fn fit<'m>(
    rom: &Rom,
    symbols: &Symbols,
    stock: &Manifest<'m>,
    origin: Origin,
) -> Result<(Manifest<'m>, Hack)> {
    let _span = tracing::info_span!("fit").entered();
    let mut manifest = stock.clone();
    manifest.origin = origin;
    manifest.rom_sha1 = rom.sha1().into();
    (manifest.symbols).retain(|name, at| symbols.get(name).map(|found| *at = found).is_some());
    let mut build = Build {
        rom: rom.bytes(),
        symbols,
        stock,
        manifest,
        hack: Hack::default(),
        renamed: BTreeMap::new(),
    };
    let mut maps = maps::fit(&mut build)?;
    tilesets::fit(&mut build, &mut maps)?;
    sprites::fit(&mut build, &maps);
    lists::fit(&mut build);
    events::fit(&mut build, &maps)?;
    field::fit(&mut build);
    palettes::fit(&mut build);
    if let Err(error) = audio::fit(&mut build) {
        build.manifest.unfit.insert("sound", error);
    }
    Ok((build.manifest, build.hack))
}
