//! ROMs, manifests, patches and symbols. Each input stands in for a part of the test cartridge.

use std::ops::Range;
use std::path::Path;
use std::sync::LazyLock;

use vxcook_import::test_cartridge::TestCartridge;
use vxcook_import::{Manifest, Rom};
use vxcook_world::cartridge::{self, Input, Inputs};

pub(super) static CLEAN: LazyLock<TestCartridge> = LazyLock::new(TestCartridge::build);

/// Where the test cartridge keeps its tables, text and pictures.
const DATA: Range<usize> = 0x4000..0x5c00;

/// Mutations seldom leave a header's checksum right, so this gives the ROM's data by itself.
pub fn rom(input: &[u8]) -> bool {
    let mut test = CLEAN.clone();
    test.edit(|rom| {
        rom[DATA.start..]
            .iter_mut()
            .zip(input)
            .for_each(|(old, new)| *old = *new)
    });
    imports(&test.rom, test.manifest.as_bytes(), None)
}

pub fn rom_seeds() -> Vec<Vec<u8>> {
    vec![CLEAN.rom[DATA].to_vec()]
}

pub fn manifest(input: &[u8]) -> bool {
    imports(&CLEAN.rom, input, None)
}

pub fn manifest_seeds() -> Vec<Vec<u8>> {
    vec![
        CLEAN
            .manifest
            .lines()
            .map(str::trim)
            .collect::<String>()
            .into(),
    ]
}

/// The ROM that the manifest is for would not have its symbols read.
pub fn symbols(input: &[u8]) -> bool {
    imports(&with_data(&[]), CLEAN.manifest.as_bytes(), Some(input))
}

pub fn symbols_seeds() -> Vec<Vec<u8>> {
    vec![CLEAN.symbols.clone().into()]
}

/// The data of a hack that comes with the test cartridge's symbols.
pub fn built_hack(input: &[u8]) -> bool {
    imports(
        &with_data(input),
        CLEAN.manifest.as_bytes(),
        Some(CLEAN.symbols.as_bytes()),
    )
}

/// The data of a hack that comes as a patch alone.
pub fn patched_hack(input: &[u8]) -> bool {
    let data = &with_data(input)[DATA.start..];
    let [_, start @ ..] = (DATA.start as u32).to_be_bytes();
    let patch = [
        b"PATCH",
        &start[..],
        &(data.len() as u16).to_be_bytes(),
        data,
        b"EOF",
    ]
    .concat();
    let inputs = Inputs {
        rom: file(&CLEAN.rom),
        patches: &[file(&patch)],
        manifest: file(CLEAN.manifest.as_bytes()),
        symbols: None,
    };
    cartridge::read(&inputs).is_ok()
}

/// The test cartridge with other data, and never with its SHA-1.
fn with_data(data: &[u8]) -> Vec<u8> {
    let mut rom = CLEAN.rom.clone();
    (rom[DATA.start..].iter_mut().zip(data)).for_each(|(old, new)| *old = *new);
    rom[0xffff] = 1;
    rom
}

pub fn rom_file(input: &[u8]) -> bool {
    let manifest = Manifest::parse(CLEAN.manifest.as_bytes()).expect("it is valid");
    // Saying that it is the wrong ROM reads its header.
    Rom::open(input).is_ok_and(|rom| vxcook_import::import(&rom, &manifest).is_err())
}

/// A BPS or UPS patch is given without its checksums, and gets those of one that changes nothing.
pub fn patch(input: &[u8]) -> bool {
    static ROM: LazyLock<Rom> = LazyLock::new(|| Rom::open(&CLEAN.rom).expect("it is valid"));
    let mut patch = input.to_vec();
    if patch.starts_with(b"BPS1") || patch.starts_with(b"UPS1") {
        patch.extend(crc32fast::hash(&CLEAN.rom).to_le_bytes().repeat(2));
        patch.extend(crc32fast::hash(&patch).to_le_bytes());
    }
    ROM.patched(&patch).is_ok()
}

fn file(bytes: &[u8]) -> Input<'_> {
    let path = Path::new("file");
    Input { path, bytes }
}

fn imports(rom: &[u8], manifest: &[u8], symbols: Option<&[u8]>) -> bool {
    let inputs = Inputs {
        rom: file(rom),
        patches: &[],
        manifest: file(manifest),
        symbols: symbols.map(file),
    };
    cartridge::read(&inputs).is_ok()
}
