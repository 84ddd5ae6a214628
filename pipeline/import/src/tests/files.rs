//! ROMs as people keep them, and patches.

use std::io::{Cursor, Write as _};

use super::import;
use crate::test_cartridge::TestCartridge;
use crate::{Manifest, Rom};

fn zipped(files: &[&[u8]]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (index, bytes) in files.iter().enumerate() {
        zip.start_file(
            format!("file {index}"),
            zip::write::SimpleFileOptions::default(),
        )
        .unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn finds_the_image_however_it_is_kept() {
    let rom = &TestCartridge::build().rom[..];
    for file in [
        [&[0; 512], rom].concat(),
        rom.repeat(2),
        [rom, &[0xff; 999]].concat(),
        zipped(&[b"notes", rom]),
    ] {
        assert!(Rom::open(&file).unwrap().bytes() == rom);
    }
}

#[test]
fn says_what_is_wrong_with_a_file() {
    let rom = &TestCartridge::build().rom[..];
    let cases = [
        (vec![], "empty"),
        (vec![0; 0x8000], "no valid cartridge header"),
        (
            rom[..40_000].to_vec(),
            "truncated: it has 40000 bytes, and its header says 65536",
        ),
        (zipped(&[b"notes"]), "no Game Boy ROM"),
        (zipped(&[rom, rom]), "holds 2 ROMs"),
        (zipped(&[rom])[..200].to_vec(), "cannot read the zip"),
    ];
    for (file, expected) in cases {
        let message = Rom::open(&file).unwrap_err().message;
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn one_changed_byte_stops_at_the_gate() {
    let mut cartridge = TestCartridge::build();
    cartridge.rom[0xffff] = 1;
    assert!(
        import(&cartridge)
            .unwrap_err()
            .message
            .contains("not the ROM that the manifest describes")
    );
    let mut manifest = Manifest::parse(cartridge.manifest.as_bytes()).unwrap();
    let error = manifest
        .rebase(&Rom::open(&cartridge.rom).unwrap(), b"01:4000 Other")
        .unwrap_err();
    assert!(
        error
            .message
            .contains("there is no symbol `MapHeaderPointers`")
    );
}

#[test]
fn symbols_stand_in_for_a_stale_manifest() {
    let cartridge = TestCartridge::build();
    let mut stale: serde_json::Value = serde_json::from_str(&cartridge.manifest).unwrap();
    stale["romSha1"] = "0".repeat(40).into();
    stale["constants"]["maps"]["PIER_TOWN"]["height"] = 2.into();
    stale["tilesets"][0]["blockCount"] = 2.into();
    for at in stale["symbols"].as_object_mut().unwrap().values_mut() {
        at[1] = 0x4000.into();
    }
    let (stale, rom) = (stale.to_string(), Rom::open(&cartridge.rom).unwrap());
    let rebased = |symbols: &str| {
        let mut manifest = Manifest::parse(stale.as_bytes())?;
        manifest.rebase(&rom, symbols.as_bytes())?;
        crate::import(&rom, &manifest)
    };
    assert!(rebased(&cartridge.symbols).unwrap() == import(&cartridge).unwrap());
    let error = rebased(&(cartridge.symbols.clone() + "01:4001 NetShed_h\n")).unwrap_err();
    assert!(
        error.message.contains("put `NetShed_h` at 01:4001"),
        "{error}"
    );
}

/// A BPS patch from `source`, with each of the four actions, and what it makes.
fn bps(source: &[u8]) -> (Vec<u8>, Vec<u8>) {
    let target = [
        &source[..0xfff8],
        &[7, 8],
        &source[0x134..0x136],
        &[7, 8, source[0x134], source[0x135]],
    ]
    .concat();
    let mut patch = b"BPS1".to_vec();
    numbers(
        &mut patch,
        &[source.len(), target.len(), 0, 0xfff7 << 2, 1 << 2 | 1],
    );
    patch.extend([7, 8]);
    numbers(
        &mut patch,
        &[1 << 2 | 2, 0x134 << 1, 3 << 2 | 3, 0xfff8 << 1],
    );
    (with_checksums(patch, source, &target), target)
}

fn numbers(patch: &mut Vec<u8>, numbers: &[usize]) {
    for mut number in numbers.iter().copied() {
        while number > 0x7f {
            patch.push(number as u8 & 0x7f);
            number = (number >> 7) - 1;
        }
        patch.push(number as u8 | 0x80);
    }
}

fn with_checksums(mut patch: Vec<u8>, source: &[u8], target: &[u8]) -> Vec<u8> {
    patch.extend(
        [source, target]
            .map(|bytes| crc32fast::hash(bytes).to_le_bytes())
            .concat(),
    );
    patch.extend(crc32fast::hash(&patch).to_le_bytes());
    patch
}

#[test]
fn applies_a_ups_patch_that_lengthens_the_rom() {
    let base = TestCartridge::build().rom;
    let mut target = [&base[..], &[0, 0, 9]].concat();
    target[0x134..0x136].copy_from_slice(b"IP");
    let mut patch = b"UPS1".to_vec();
    numbers(&mut patch, &[base.len(), target.len(), 0x134]);
    patch.extend([b'P' ^ b'I', b'I' ^ b'P', 0]);
    numbers(&mut patch, &[base.len() + 2 - 0x137]);
    patch.extend([9, 0]);
    let rom = Rom::open(&base).unwrap();
    let patched = rom.patched(&with_checksums(patch.clone(), &base, &target));
    assert!(patched.unwrap().bytes() == target);
    let foreign = rom.patched(&with_checksums(patch.clone(), &base[1..], &target));
    assert!(foreign.unwrap_err().message.contains("for another ROM"));
    patch.pop();
    let cut = rom.patched(&with_checksums(patch, &base, &target));
    assert!(cut.unwrap_err().message.contains("cut short"));
}

#[test]
fn applies_patches() {
    let base = TestCartridge::build().rom;
    let rom = Rom::open(&base).unwrap();
    let patched = rom
        .patched(b"PATCH\0\0\x10\0\x02ab\0\0\x12\0\0\0\x03zEOF")
        .unwrap();
    assert_eq!(&patched.bytes()[0x10..0x16], b"abzzz\0");
    assert!(
        rom.patched(b"PATCH\0\0\x10\0\x02a")
            .unwrap_err()
            .message
            .contains("cut short")
    );

    let (patch, target) = bps(&base);
    assert!(rom.patched(&patch).unwrap().bytes() == target);
    assert!(
        patched
            .patched(&patch)
            .unwrap_err()
            .message
            .contains("for another ROM")
    );
    assert!(
        Rom::open(&target)
            .unwrap()
            .patched(&patch)
            .unwrap_err()
            .message
            .contains("already")
    );
}

#[test]
fn a_manifest_and_symbols_read_alike_in_utf_16() {
    let cartridge = TestCartridge::build();
    let utf_16 = |text: &str| -> Vec<u8> {
        let units = [0xfeff].into_iter().chain(text.encode_utf16());
        units.flat_map(u16::to_le_bytes).collect()
    };
    let (json, rom) = (
        utf_16(&cartridge.manifest),
        Rom::open(&cartridge.rom).unwrap(),
    );
    let mut manifest = Manifest::parse(&json).unwrap();
    manifest.rom_sha1 = "stale".into();
    manifest.rebase(&rom, &utf_16(&cartridge.symbols)).unwrap();
    assert!(crate::import(&rom, &manifest).unwrap() == import(&cartridge).unwrap());
}
