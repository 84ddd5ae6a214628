//! Imports of the test cartridge.

mod files;
mod hacks;

use serde_json::{Value, json};

use crate::test_cartridge::{TestCartridge, compress};
use crate::{Error, Image, Import, Manifest, Rom, picture};

const CLEAR: u8 = Image::CLEAR;

fn import(cartridge: &TestCartridge) -> Result<Import, Error> {
    crate::import(
        &Rom::open(&cartridge.rom)?,
        &Manifest::parse(cartridge.manifest.as_bytes())?,
    )
}

/// Checks values by dataset and JSON pointer, as in `maps/NET_SHED/width`.
fn check(expected: Value) {
    let import = import(&TestCartridge::build()).unwrap();
    let dataset = |name| serde_json::from_str::<Value>(&import.json(name).unwrap()).unwrap();
    let all: Value = Import::DATASETS
        .into_iter()
        .map(|name| (name, dataset(name)))
        .collect();
    for (path, value) in expected.as_object().unwrap() {
        assert_eq!(
            all.pointer(&format!("/{path}")).unwrap_or(&Value::Null),
            value,
            "{path}"
        );
    }
}

#[test]
fn decodes_maps_and_tilesets() {
    check(json!({
        "maps/PIER_TOWN/connections": {"north": {"map": "ROUTE_DUNE", "offset": 1}},
        "maps/PIER_TOWN/warps": [{"x": 2, "y": 3, "destMap": "NET_SHED", "destWarp": 1}],
        "maps/PIER_TOWN/signs": [{"x": 1, "y": 4, "text": "TEXT_PIER_SIGN"}],
        "maps/PIER_TOWN/objects/0/range": "LEFT_RIGHT",
        "maps/PIER_TOWN/objects/1/trainerParty": 2,
        "maps/PIER_TOWN/objects/2": {
            "index": 3, "x": 5, "y": 2, "sprite": "SPRITE_CRATE", "movement": "STAY", "range": "NONE",
            "text": "TEXT_PIER_ROPE", "item": "ROPE", "hidden": true,
        },
        "maps/ROUTE_DUNE/objects/0/level": 30,
        "maps/NET_SHED/blocks": [1, 1, 0, 1],
        "maps/NET_SHED/warps/0/destMap": "LAST_MAP",
        "tilesets/OVERWORLD/walkable": [1, 3, 4, 5],
        "tilesets/OVERWORLD/doorTiles": [4],
        "tilesets/OVERWORLD/grassTile": 5,
        "tilesets/SHED/grassTile": null,
        "tilesets/SHED/warpTiles": [4, 6],
        "tilesets/SHED/counterTiles": [9, 8],
        "encounters/ROUTE_DUNE/grass/slots/9": {"level": 4, "species": "LIMPET"},
        "encounters/ROUTE_DUNE/water": null,
        "encounters/PIER_TOWN": null,
    }));
}

#[test]
fn decodes_species_and_battle_tables() {
    check(json!({
        "pokemon/CONCH/name": "CONCHELORD",
        "pokemon/CONCH/dexEntry": {"kind": "SHELL", "heightFt": 1, "heightIn": 4, "weight": 300, "text": "_DexEntry_01_5234"},
        "pokemon/LIMPET/types": ["WATER"],
        "pokemon/LIMPET/tmhm": ["SPRAY"],
        "pokemon/LIMPET/baseStats/special": 44,
        "pokemon/LIMPET/evolutions/1": {"method": "ITEM", "item": "ROPE", "level": 1, "species": "CONCH"},
        "pokemon/LIMPET/learnset": [{"level": 9, "move": "SPRAY"}],
        "moves/NUDGE/anim": {"sound": "Bump", "pitch": 0, "tempo": 128},
        "moves/SPRAY/anim": {"sound": "SFX_02", "pitch": 16, "tempo": 64, "shake": true, "flash": true},
        "moves/SPRAY/accuracy": 85,
        "type_chart/matchups": [{"attacker": "WATER", "defender": "NORMAL", "multiplier": 20}],
        "type_chart/names": ["WATER"],
        "items/ROPE/price": 1250,
        "items/OLD_MAP/keyItem": true,
        "items/TM_NUDGE/price": 3000,
        "trainers/OPP_DIVER/baseMoney": 15,
        "trainers/OPP_DIVER/aiMods": [1, 3],
        "trainers/OPP_DIVER/parties/1": [{"level": 8, "species": "LIMPET"}, {"level": 9, "species": "CONCH"}],
        "trainers/OPP_CHIEF/parties": [[{"level": 50, "species": "CONCH"}]],
    }));
}

#[test]
fn decodes_text_colour_and_sound() {
    check(json!({
        "text": {"_GreetingText": "AHOY {PLAYER}\n¥{BYTE:01}", "_CatchText": "{RAM:name} WEIGHS {NUM:weight}"},
        "text_pointers/PierTown/TEXT_PIER_SIGN/text": "_GreetingText",
        "trainer_headers": {"PierTown": {"2": {"range": 3}}, "RouteDune": [{"range": 0}]},
        "palettes/palettes/CAVE": [[255, 255, 255], [255, 0, 0], [0, 132, 0], [0, 0, 0]],
        "palettes/pokemon": {"LIMPET": "ROUTE", "CONCH": "CAVE"},
        "sprites/SPRITE_SAILOR/frames": 6,
        "sprites/SPRITE_CRATE/walker": false,
        "font/charmap/0": {"code": 128, "seq": "A"},
        "constants/types/WATER": 21,
        "field/cutTreeSwaps/0/before": 3,
        "audio/cries/CONCH": {"header": {"bank": 2, "address": 16384, "engine": 1}, "pitch": 30, "length": 40},
        "audio/cries/UNUSED_02": null,
    }));
}

#[test]
fn writes_pictures_where_the_directory_says() {
    let folder = tempfile::tempdir().unwrap();
    import(&TestCartridge::build())
        .unwrap()
        .write(folder.path())
        .unwrap();
    let read = |name: &str| std::fs::read(folder.path().join(name)).unwrap();
    let (directory, pixels): (Value, _) = (
        serde_json::from_slice(&read("gfx.json")).unwrap(),
        read("gfx.bin"),
    );
    let strip = |key: &str, skip: usize| {
        &pixels[directory[key]["off"].as_u64().unwrap() as usize + skip..][..8]
    };
    assert_eq!(strip("tilesets/shed", 0), [0, 0, 1, 1, 2, 2, 3, 3]);
    assert_eq!(strip("tilesets/shed", 128 * 32 - 8), [0; 8]);
    assert_eq!(strip("sprites/crate", 0), [CLEAR, CLEAR, 1, 1, 2, 2, 3, 3]);
    assert_eq!(
        strip("fonts/font", 0),
        [CLEAR, CLEAR, 3, 3, CLEAR, CLEAR, 3, 3]
    );
    assert_eq!(
        strip("fonts/font_extra", 12),
        [3, 3, 3, 3, CLEAR, CLEAR, CLEAR, CLEAR]
    );
    for key in ["battle/front/limpet", "battle/back/limpetb", "battle/redb"] {
        assert_eq!(
            strip(key, 8 * 16),
            [CLEAR, CLEAR, CLEAR, CLEAR, 3, 1, 0, 0],
            "{key}"
        );
    }
    assert_eq!(read("programs.bin")[..4], [0x00, 0x03, 0x40, 0xff]);
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 20);
}

#[test]
fn pictures_survive_every_kind_of_compression() {
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..60 {
        let (width, height) = (random.usize(1..=15) * 8, random.usize(1..=15) * 8);
        let pixels: Vec<u8> = (0..width * height)
            .map(|_| {
                if random.u8(..20) < round / 3 {
                    random.u8(..4)
                } else {
                    0
                }
            })
            .collect();
        let image = picture::decode(&compress(&pixels, width, round % 3, round % 2 == 0)).unwrap();
        assert_eq!(
            image
                .recolored(|shade| if shade == CLEAR { 0 } else { shade })
                .pixels,
            pixels
        );
    }
}

#[test]
fn a_damaged_rom_or_manifest_is_imported_or_refused() {
    let clean = TestCartridge::build();
    let mut random = fastrand::Rng::with_seed(2);
    let mut refused = [0; 2];
    for round in 0..600 {
        let mut cartridge = clean.clone();
        if round % 2 == 0 {
            cartridge.edit(|rom| {
                (0..20).for_each(|_| rom[random.usize(0x4000..0x5c00)] = random.u8(..))
            });
        } else {
            let digits: Vec<_> = clean
                .manifest
                .match_indices(|letter: char| letter.is_ascii_digit())
                .collect();
            let (at, _) = digits[random.usize(..digits.len())];
            cartridge.manifest.replace_range(
                at..=at,
                ["0", "9", "255", "32767", "65535", "-1", "[]"][random.usize(..7)],
            );
        }
        refused[round % 2] += usize::from(import(&cartridge).is_err());
    }
    assert!(
        refused.iter().all(|count| (30..300).contains(count)),
        "{refused:?}"
    );
}
