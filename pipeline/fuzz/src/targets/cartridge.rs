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

pub fn symbols(input: &[u8]) -> bool {
    imports(&CLEAN.rom, CLEAN.manifest.as_bytes(), Some(input))
}

pub fn symbols_seeds() -> Vec<Vec<u8>> {
    vec![CLEAN.symbols.clone().into()]
}

pub fn rom_file(input: &[u8]) -> bool {
    let manifest = Manifest::parse(CLEAN.manifest.as_bytes()).expect("it is valid");
    // Saying that it is the wrong ROM reads its header.
    Rom::open(input).is_ok_and(|rom| vxcook_import::import(&rom, &manifest).is_err())
}

/// A BPS patch is given without its checksums, and gets those of one that changes nothing.
pub fn patch(input: &[u8]) -> bool {
    static ROM: LazyLock<Rom> = LazyLock::new(|| Rom::open(&CLEAN.rom).expect("it is valid"));
    let mut patch = input.to_vec();
    if patch.starts_with(b"BPS1") {
        patch.extend(crc32fast::hash(&CLEAN.rom).to_le_bytes().repeat(2));
        patch.extend(crc32fast::hash(&patch).to_le_bytes());
    }
    ROM.patched(&patch).is_ok()
}

fn imports(rom: &[u8], manifest: &[u8], symbols: Option<&[u8]>) -> bool {
    let input = |bytes| Input {
        path: Path::new("file"),
        bytes,
    };
    let inputs = Inputs {
        rom: input(rom),
        patches: &[],
        manifest: input(manifest),
        symbols: symbols.map(input),
    };
    cartridge::read(&inputs).is_ok()
}
