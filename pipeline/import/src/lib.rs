//! Decodes a Game Boy cartridge into datasets, as its manifest directs.
//!
//! [`Rom::open`] finds the cartridge's image in a file, [`Manifest::parse`] reads where its
//! tables are, and [`import`] decodes them once the two are known to belong together.

mod compat;
mod cursor;
pub mod datasets;
mod error;
mod fit;
mod graphics;
mod json;
mod manifest;
mod origin;
mod output;
mod picture;
mod rom;
mod symbols;
#[cfg(any(test, feature = "test-cartridge"))]
pub mod test_cartridge;
#[cfg(test)]
mod tests;
mod trace;

pub use compat::replace_file;
pub use datasets::Import;
pub use error::{Error, Subject};
#[doc(hidden)]
pub use fit::Hack;
pub use graphics::Image;
pub use json::{Name, Table};
pub use manifest::{Manifest, find_manifest};
pub use rom::{Game, Rom};

use origin::Origin;
use symbols::Symbols;

/// Decodes every dataset.
///
/// Nothing is decoded unless the ROM has the SHA-1 that the manifest was written for: the
/// addresses of one build read plausible nonsense from another.
pub fn import(rom: &Rom, manifest: &Manifest) -> Result<Import, Error> {
    let _span = tracing::info_span!("import").entered();
    if !manifest.describes(rom) {
        return Err(mismatch(rom, &manifest.rom_sha1));
    }
    Ok(datasets::decode(rom.bytes(), manifest, None)?.0)
}

/// Like [`import`], but also for a hack of the manifest's game: a build that comes with its `.sym`
/// file, or a ROM that [`Rom::patched`] has made from that game.
///
/// A ROM that the manifest was written for needs no symbols, so they are not even read.
#[doc(hidden)]
pub fn import_with_hacks(
    rom: &Rom,
    manifest: &Manifest,
    sym_file: Option<&[u8]>,
) -> Result<(Import, Option<Hack>), Error> {
    let stock = rom.earlier().find(|&earlier| manifest.describes(earlier));
    let (symbols, origin, moved) = match (sym_file, stock) {
        _ if manifest.describes(rom) => return Ok((import(rom, manifest)?, None)),
        (Some(file), _) => (Symbols::parse(file)?, Origin::Symbols, None),
        (None, Some(stock)) => {
            let (symbols, moved) = trace::trace(stock.bytes(), rom.bytes(), manifest);
            (symbols, Origin::Patch, moved)
        }
        (None, None) => {
            return Err(mismatch(
                rom.earlier().last().unwrap_or(rom),
                &manifest.rom_sha1,
            ));
        }
    };
    let (fitted, mut hack) = fit::fit(rom, &symbols, manifest, origin)?;
    let stock = stock.map(|stock| (stock.bytes(), manifest));
    let (import, losses) =
        datasets::decode(rom.bytes(), &fitted, stock).map_err(|error| origin.refusal(error))?;
    hack.warnings.splice(..0, moved);
    hack.warnings.extend(losses);
    Ok((import, Some(hack)))
}

fn mismatch(rom: &Rom, expected: &str) -> Error {
    let wanted = match Game::from_sha1(expected) {
        Some(game) => game.to_string(),
        None => format!("the ROM with SHA-1 {expected}"),
    };
    if let Some(game) = rom.game() {
        return Error::rom(format!(
            "this ROM is {game}, but the manifest is for {wanted}"
        ))
        .hint(format!("use {} as the manifest", game.manifest_name()));
    }
    Error::rom(format!(
        "this is not the ROM that the manifest describes: {}, and the manifest is for {wanted}",
        rom.description()
    ))
    .hint(rom::UNKNOWN_ROM_HINT)
}
