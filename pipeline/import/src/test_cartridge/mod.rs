//! A small original cartridge with its manifest, for tests that have no real one.
//!
//! It has three maps: `PIER_TOWN` (4×3), `ROUTE_DUNE` (4×2) north of it, and `NET_SHED` (2×2),
//! behind the town's door. Their tilesets are `OVERWORLD` and `SHED`.

mod compress;

use serde_json::{Map, Value, json};

pub use compress::compress;

use crate::cursor::BANK_BYTES;
use crate::rom::{header_checksum, sha1};

/// A ROM and the manifest that describes it.
#[derive(Clone, Debug)]
pub struct TestCartridge {
    /// The ROM.
    pub rom: Vec<u8>,
    /// The manifest's JSON.
    pub manifest: String,
    /// The `.sym` file of its build.
    pub symbols: String,
}

impl TestCartridge {
    /// Assembles the cartridge.
    pub fn build() -> Self {
        let mut rom = Assembler {
            bytes: vec![0; 3 * BANK_BYTES],
            end: BANK_BYTES,
            symbols: Map::new(),
        };
        rom.tilesets();
        rom.maps();
        rom.art();
        rom.species();
        rom.tables();
        let cries = rom.put("CryData", &[0, 10, 20, 0, 0, 0, 0, 30, 40]);
        // Every sound program is one channel that ends at once.
        rom.bytes[2 * BANK_BYTES..][..4].copy_from_slice(&[0x00, 0x03, 0x40, 0xff]);
        rom.bytes[0x134..][..9].copy_from_slice(b"PIER TOWN");
        rom.bytes[0x148] = 1;
        rom.bytes[0x14d] = header_checksum(&rom.bytes);
        rom.bytes.resize(4 * BANK_BYTES, 0);

        let mut manifest: Value =
            serde_json::from_str(include_str!("manifest.json")).expect("the manifest is JSON");
        let letters = ('A'..='Z').zip(0x80u8..).chain([(' ', 0x7f)]);
        manifest["fontCharmap"] = letters
            .clone()
            .map(|(letter, code)| json!({"code": code, "seq": letter}))
            .collect();
        for (letter, code) in letters {
            manifest["charmap"][code.to_string()] = json!(letter);
        }
        manifest["audio"]["cryData"] = json!({"bank": 1, "address": u16::from_le_bytes(cries)});
        let symbols = rom
            .symbols
            .iter()
            .map(|(name, at)| format!("01:{:04x} {name}\n", at[1].as_u64().unwrap_or_default()));
        let symbols = symbols.collect();
        manifest["symbols"] = rom.symbols.into();
        manifest["romSha1"] = sha1(&rom.bytes).into();
        Self {
            rom: rom.bytes,
            manifest: format!("{manifest:#}"),
            symbols,
        }
    }

    /// Changes the ROM and keeps the manifest's SHA-1 in step, as a hack's author would.
    pub fn edit(&mut self, change: impl FnOnce(&mut [u8])) {
        let before = sha1(&self.rom);
        change(&mut self.rom);
        self.manifest = self.manifest.replace(&before, &sha1(&self.rom));
    }
}

/// Fills bank 1, whose addresses equal its offsets in the file.
struct Assembler {
    bytes: Vec<u8>,
    end: usize,
    symbols: Map<String, Value>,
}

fn spell(text: &str) -> Vec<u8> {
    let code = |letter| match letter {
        b' ' => 0x7f,
        b'@' => 0x50,
        _ => letter - b'A' + 0x80,
    };
    text.bytes().map(code).collect()
}

/// Tiles whose rows are the shades 0, 0, 1, 1, 2, 2, 3, 3.
fn stripes(tiles: usize) -> Vec<u8> {
    [0x33, 0x0f].repeat(8 * tiles)
}

impl Assembler {
    /// Adds labelled bytes and gives a pointer to them.
    fn put(&mut self, label: &str, bytes: &[u8]) -> [u8; 2] {
        let start = self.end;
        self.end += bytes.len();
        self.bytes[start..self.end].copy_from_slice(bytes);
        self.symbols.insert(label.into(), json!([1, start]));
        (start as u16).to_le_bytes()
    }

    fn tilesets(&mut self) {
        let mut rows = Vec::new();
        for (name, rest) in [
            ("Overworld", [0xff, 0xff, 0xff, 5, 2]),
            ("Shed", [9, 0xff, 8, 0xff, 0]),
        ] {
            let art = self.put(&format!("{name}_GFX"), &stripes(62));
            // Ground, wall, water, grass with flowers, and a wall with a door.
            let door = [2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 4, 4, 2, 2];
            let blocks = [
                &[1; 16][..],
                &[2; 16],
                &[0x14; 16],
                &[5, 5, 3, 1].repeat(4),
                &door,
            ]
            .concat();
            let blocks = self.put(&format!("{name}_Block"), &blocks);
            let walkable = self.put(&format!("{name}_Coll"), &[5, 1, 4, 3, 0xff]);
            rows.extend([&[1][..], &blocks, &art, &walkable, &rest].concat());
        }
        self.put("Tilesets", &rows);
        let warps = self.put("WarpTiles", &[6, 4, 6, 0xff]);
        self.put("WarpTileIDPointers", &warps.repeat(2));
        let [low, high] = self.put("DoorTiles", &[4, 0]);
        self.put("DoorTileIDPointers", &[0, low, high, 0xff]);
    }

    fn maps(&mut self) {
        let seam =
            |flag, map, shift: i8| [flag, map, 0, 0, 0, 0, 0, 0, 0, shift.cast_unsigned(), 0, 0];
        let town = [
            &[2, 1, 3, 2, 0, 2, 1, 4, 1, 4, 3][..],
            &[1, 8, 5, 0xfe, 0x02, 1],
            &[1, 8, 8, 0xff, 0xd0, 0x42, 201, 2],
            &[2, 6, 9, 0xff, 0xff, 0x83, 1],
        ];
        let town = self.map(
            "PierTown",
            [0, 3, 4],
            &[0, 0, 0, 0, 0, 4, 0, 3, 0, 0, 0, 2],
            &seam(8, 1, -2),
            &town.concat(),
        );
        let route = self.map(
            "RouteDune",
            [0, 2, 4],
            &[3, 3, 0, 1, 0, 0, 0, 1],
            &seam(4, 0, 2),
            &[1, 0, 0, 1, 2, 5, 5, 0xff, 0xff, 0x41, 3, 30],
        );
        // One block short, which the border block makes up.
        let shed = self.map(
            "NetShed",
            [1, 2, 2],
            &[1, 1, 0],
            &[0],
            &[1, 1, 3, 1, 0, 0xff, 0, 0],
        );
        self.put("MapHeaderPointers", &[town, route, shed].concat());
        self.put("MapHeaderBanks", &[1; 3]);

        let nothing = self.put("NothingWildMons", &[0, 0]);
        let dune = self.put(
            "DuneWildMons",
            &[&[25][..], &[4, 1].repeat(10), &[0]].concat(),
        );
        self.put("WildDataPointers", &[nothing, dune, nothing].concat());
    }

    fn map(
        &mut self,
        label: &str,
        shape: [u8; 3],
        blocks: &[u8],
        connections: &[u8],
        events: &[u8],
    ) -> [u8; 2] {
        let blocks = self.put(&format!("{label}_Blocks"), blocks);
        let events = self.put(&format!("{label}_Object"), events);
        self.put(
            &format!("{label}_h"),
            &[&shape[..], &blocks, &blocks, &blocks, connections, &events].concat(),
        )
    }

    fn art(&mut self) {
        let sheets = [
            ("FlowerTile1", 1),
            ("FlowerTile2", 1),
            ("FlowerTile3", 1),
            ("SpinnerArrowAnimTiles", 4),
            ("FontGraphics", 64),
            ("TextBoxGraphics", 32),
            ("ShockEmote", 4),
            ("QuestionEmote", 4),
            ("HappyEmote", 4),
            ("LedgeHoppingShadow", 1),
            ("HpBarAndStatusGraphics", 30),
            ("BattleHudTiles1", 2),
            ("BattleHudTiles2", 2),
            ("BattleHudTiles3", 2),
        ];
        for (label, tiles) in sheets {
            self.put(label, &stripes(tiles));
        }
        self.put("PokedexTileGraphics", &[0xff; 32]);
        let (sailor, crate_) = (
            self.put("SailorSprite", &stripes(24)),
            self.put("CrateSprite", &stripes(4)),
        );
        self.put(
            "SpriteSheetPointerTable",
            &[sailor, [192, 1], crate_, [64, 1]].concat(),
        );
        // A black ring around white, with white outside it.
        let ring = |at: usize| match (at % 16).abs_diff(8).max((at / 16).abs_diff(8)) {
            4 => 3,
            3 => 1,
            _ => 0,
        };
        let picture: Vec<u8> = (0..256).map(ring).collect();
        for (label, mode) in [("LimpetFront", 0), ("LimpetBack", 1), ("RedPicBack", 2)] {
            self.put(label, &compress(&picture, 16, mode, mode == 1));
        }
        self.put(
            "SuperPalettes",
            &[0xff, 0x7f, 0x1f, 0, 0, 0x02, 0, 0].repeat(2),
        );
        self.put("MonsterPalettes", &[0, 1, 0]);
    }

    fn species(&mut self) {
        let stats = |dex| {
            [
                &[
                    dex, 40, 41, 42, 43, 44, 21, 21, 45, 46, 0x22, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0b10,
                ][..],
                &[0; 7],
            ]
            .concat()
        };
        self.put("BaseStats", &[stats(1), stats(2)].concat());
        self.put("MonsterNames", &spell("LIMPET@@@@@@@@@@@@@@CONCHELORD"));
        let young = self.put("LimpetGrowth", &[1, 16, 3, 2, 1, 1, 3, 3, 1, 3, 0, 9, 2, 0]);
        let grown = self.put("ConchGrowth", &[0, 0]);
        self.put("EvosMovesPointerTable", &[young, grown, grown].concat());
        let entry = self.put(
            "LimpetEntry",
            &[&spell("SHELL@")[..], &[1, 4, 44, 1, 0x17, 0x34, 0x52, 1]].concat(),
        );
        self.put("PokedexEntryPointers", &entry.repeat(3));
    }

    fn tables(&mut self) {
        self.put("Moves", &[1, 0, 40, 0, 255, 35, 2, 9, 90, 21, 216, 10]);
        self.put("MoveNames", &spell("NUDGE@SPRAY@"));
        self.put("MoveSoundTable", &[1, 0, 128, 2, 16, 64]);
        let animations = [
            self.put("NudgeAnimation", &[6, 0xfb, 0xfb, 0xff]),
            self.put("SprayAnimation", &[0xfb, 0, 0xfe, 0, 0xff]),
        ];
        self.put("AttackAnimationPointers", &animations.concat());
        self.put("TypeEffects", &[21, 0, 20, 0xff]);
        self.put("TypeNames.Water", &spell("WATER@"));
        self.put("ItemNames", &spell("ROPE@OLD MAP@"));
        self.put("ItemPrices", &[0x00, 0x12, 0x50, 0, 0, 0]);
        self.put("KeyItemFlags", &[0b10]);
        self.put("TechnicalMachinePrices", &[0x30]);
        self.put("TrainerNames", &spell("DIVER@CHIEF@"));
        self.put("TrainerPicAndMoneyPointers", &[0, 0, 0, 0x15, 0].repeat(2));
        self.put("TrainerClassMoveChoiceModifications", &[1, 3, 0, 0]);
        let parties = [
            self.put("DiverData", &[7, 1, 1, 0, 0xff, 8, 1, 9, 3, 0]),
            self.put("TrainerAI", &[0]),
        ];
        self.put("TrainerDataPointers", &parties.concat());
        self.put("EmptyText", &spell("@"));
        self.put(
            "_GreetingText",
            &[&[0][..], &spell("AHOY "), &[0x52, 0x4f, 0xf0, 0x01, 0x57]].concat(),
        );
        self.put(
            "_CatchText",
            &[
                &[1, 0, 0xc0, 0][..],
                &spell(" WEIGHS @"),
                &[9, 0, 0xc0, 0x13, 0x50],
            ]
            .concat(),
        );
    }
}
