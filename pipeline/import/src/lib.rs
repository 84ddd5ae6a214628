//! Decodes a Game Boy cartridge into datasets, as its manifest directs.
//!
//! [`Rom::open`] finds the cartridge's image in a file, [`Manifest::parse`] reads where its
//! tables are, and [`import`] decodes them once the two are known to belong together.

mod compat;
mod cursor;
pub mod datasets;
mod error;
mod graphics;
mod json;
mod manifest;
mod output;
mod picture;
mod rebase;
mod rom;
#[cfg(any(test, feature = "test-cartridge"))]
pub mod test_cartridge;
#[cfg(test)]
mod tests;

pub use compat::replace_file;
pub use datasets::Import;
pub use error::{Error, Subject};
pub use graphics::Image;
pub use json::{Name, Table};
pub use manifest::{Manifest, find_manifest};
pub use rom::{Game, Rom};

/// Decodes every dataset.
///
/// Nothing is decoded unless the ROM has the SHA-1 that the manifest was written for: the
/// addresses of one build read plausible nonsense from another.
pub fn import(rom: &Rom, manifest: &Manifest) -> Result<Import, Error> {
    let _span = tracing::info_span!("import").entered();
    if !manifest.rom_sha1.eq_ignore_ascii_case(rom.sha1()) {
        return Err(mismatch(rom, &manifest.rom_sha1));
    }
    datasets::decode(rom.bytes(), manifest)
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
