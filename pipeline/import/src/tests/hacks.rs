//! Hacks of the test cartridge, with their symbols or as a patch alone.

use serde_json::{Value, json};

use crate::cursor::Location;
use crate::test_cartridge::TestCartridge;
use crate::{Error, Hack, Import, Manifest, Rom, import_with_hacks};

/// Bank 1, where offsets equal addresses, is free from here on.
const FREE: usize = 0x6000;
const HIDDEN: u8 = 0x11;

/// The test cartridge, and the hack that is being made of it.
struct Workshop {
    stock: TestCartridge,
    rom: Vec<u8>,
    symbols: String,
    end: usize,
}

fn spell(words: &str) -> Vec<u8> {
    let code = |letter| {
        if letter == b' ' {
            0x7f
        } else {
            letter - b'A' + 0x80
        }
    };
    [0].into_iter()
        .chain(words.bytes().map(code))
        .chain([0x57])
        .collect()
}

impl Workshop {
    fn new() -> Self {
        let mut stock = TestCartridge::build();
        let mut manifest: Value = serde_json::from_str(&stock.manifest).unwrap();
        manifest["field"] = json!({"darkMaps": ["NET_SHED"], "ledges": []});
        manifest["charmap"]["1"] = json!("!");
        stock.manifest = manifest.to_string();
        let mut hack = Self {
            rom: stock.rom.clone(),
            symbols: stock.symbols.clone(),
            stock,
            end: FREE,
        };
        // As in the real game, code in bank 0 loads the address of each table.
        let code: Vec<u8> = ([
            "MapHeaderPointers",
            "MapHeaderBanks",
            "Tilesets",
            "SpriteSheetPointerTable",
        ]
        .iter())
        .flat_map(|label| {
            [
                &[0xe5, 0xd5, 0xc5, 0xf5, 0x21][..],
                &hack.pointer(label),
                &[0x09, 0x2a, 0x66, 0xc9],
            ]
            .concat()
        })
        .collect();
        hack.stock
            .edit(|rom| rom[0x200..][..code.len()].copy_from_slice(&code));
        hack.rom = hack.stock.rom.clone();
        hack.put("LedgeTiles", &[0x08, 1, 2, 0x20, 0xff]);
        hack.put("ToggleableObjectStates", &[0, 3, HIDDEN, 0xff]);
        hack
    }

    fn address(&self, label: &str) -> usize {
        let line = self
            .symbols
            .lines()
            .rfind(|line| line[8..] == *label)
            .unwrap();
        usize::from_str_radix(&line[3..7], 16).unwrap()
    }

    fn pointer(&self, label: &str) -> [u8; 2] {
        (self.address(label) as u16).to_le_bytes()
    }

    fn bytes(&self, label: &str, count: usize) -> Vec<u8> {
        self.rom[self.address(label)..][..count].to_vec()
    }

    /// Adds labelled bytes. Code that loaded the label's old address is changed to the new one.
    fn put(&mut self, label: &str, bytes: &[u8]) -> [u8; 2] {
        let new = (self.end as u16).to_le_bytes();
        if self.symbols.contains(&format!(" {label}\n")) {
            let old = self.pointer(label);
            if let Some(at) = self.rom[..0x300].windows(2).position(|bytes| bytes == old) {
                self.rom[at..at + 2].copy_from_slice(&new);
            }
            self.rename(label, &format!("Old{}", self.end));
        }
        self.rom[self.end..][..bytes.len()].copy_from_slice(bytes);
        self.symbols += &format!("01:{:04x} {label}\n", self.end);
        self.end += bytes.len();
        new
    }

    fn rename(&mut self, old: &str, new: &str) {
        self.symbols = self
            .symbols
            .replace(&format!(" {old}\n"), &format!(" {new}\n"));
    }

    /// Adds a tileset, a sprite, and a map of them that the route leads to, with a sign and two people.
    fn add_an_island(&mut self) {
        let art = self.put("CoralReef_GFX", &[0xf0; 48]);
        let blocks = self.put("CoralReef_Block", &[[0; 16], [1; 16], [2; 16]].concat());
        let walkable = self.put("CoralReef_Coll", &[2, 0, 0xff]);
        let row = [
            &[1][..],
            &blocks,
            &art,
            &walkable,
            &[0xff, 0xff, 0xff, 0xff, 1],
        ]
        .concat();
        self.put("Tilesets", &[self.bytes("Tilesets", 24), row].concat());
        let warps = self.put("CoralWarps", &[2, 0xff]);
        self.put(
            "WarpTileIDPointers",
            &[&self.bytes("WarpTileIDPointers", 4)[..], &warps].concat(),
        );
        let [low, high] = self.put("BuoySprite", &[0x0f; 64]);
        let sprites = self.bytes("SpriteSheetPointerTable", 8);
        self.put(
            "SpriteSheetPointerTable",
            &[&sprites[..], &[low, high, 64, 1]].concat(),
        );

        let [low, high] = self.put("_FerryText", &spell("FERRY AT NOON"));
        let sign = self.put("FerrySignText", &[0x17, low, high, 1, 0x50]);
        let [low, high] = self.put("BuoyText.Words", &spell("DING"));
        let buoy = self.put("BuoyText", &[0x08, 0xaf, 0x21, low, high, 0xc9]);
        let boast = self.put("BoastText", &spell("EN GARDE"));
        let header = [&[1, 0x30, 0, 0xd7][..], &boast.repeat(4)].concat();
        let [low, high] = self.put("DiverHeader", &header);
        let diver = self.put("DiverText", &[0x08, 0x21, low, high, 0xcd]);
        let texts = self.put("FerryIsle2F_TextPointers", &[buoy, diver, sign].concat());
        let blocks = self.put("FerryIsle2F_Blocks", &[2, 1]);
        let events = [
            &[0, 1, 0, 0, 0, 1, 1, 1, 1, 3, 2][..],
            &[3, 5, 6, 0xff, 0xff, 1],
            &[1, 5, 44, 0xff, 0xd1, 0x42, 202, 1],
        ];
        let events = self.put("FerryIsle2F_Object", &events.concat());
        let header = [&[2, 1, 2][..], &blocks, &texts, &texts, &[0], &events].concat();
        let header = self.put("FerryIsle2F_h", &header);
        self.put(
            "MapHeaderPointers",
            &[&self.bytes("MapHeaderPointers", 6)[..], &header].concat(),
        );
        self.put("MapHeaderBanks", &[1; 4]);
        let nothing = self.pointer("NothingWildMons");
        self.put(
            "WildDataPointers",
            &[&self.bytes("WildDataPointers", 6)[..], &nothing].concat(),
        );
        self.put("ToggleableObjectStates", &[0, 3, 0x15, 3, 1, HIDDEN, 0xff]);
        self.put("End", &[]);
    }

    fn built(&self) -> Result<Imported, Error> {
        self.import(&Rom::open(&self.rom)?, Some(self.symbols.as_bytes()))
    }

    fn patched(&self) -> Result<Imported, Error> {
        let mut patch = b"PATCH".to_vec();
        for (at, _) in (0u32..)
            .zip(self.rom.iter().zip(&self.stock.rom))
            .filter(|(_, (new, old))| new != old)
        {
            patch.extend([&at.to_be_bytes()[1..], &[0, 1, self.rom[at as usize]]].concat());
        }
        patch.extend(b"EOF");
        self.import(&Rom::open(&self.stock.rom)?.patched(&patch)?, None)
    }

    fn import(&self, rom: &Rom, symbols: Option<&[u8]>) -> Result<Imported, Error> {
        let manifest = Manifest::parse(self.stock.manifest.as_bytes())?;
        let (import, hack) = import_with_hacks(rom, &manifest, symbols)?;
        Ok(Imported(import, hack.unwrap_or_default()))
    }
}

#[derive(Debug)]
struct Imported(Import, Hack);

impl Imported {
    /// A value by dataset and JSON pointer, as in `maps/NET_SHED/width`.
    fn get(&self, path: &str) -> Value {
        let (dataset, path) = path.split_at(path.find('/').unwrap_or(path.len()));
        let dataset: Value = serde_json::from_str(&self.0.json(dataset).unwrap()).unwrap();
        dataset.pointer(path).cloned().unwrap_or_default()
    }

    fn check(&self, expected: Value) {
        for (path, value) in expected.as_object().unwrap() {
            assert_eq!(&self.get(path), value, "{path}");
        }
    }

    /// What the event at this path says.
    fn words(&self, map: &str, event: &str) -> Value {
        let [label, constant] =
            ["label", &format!("{event}/text")].map(|path| self.get(&format!("maps/{map}/{path}")));
        let text =
            &self.get("text_pointers")[label.as_str().unwrap()][constant.as_str().unwrap()]["text"];
        self.get("text")[text.as_str().unwrap()].clone()
    }

    fn warnings(&self) -> Vec<&str> {
        self.1.warnings.iter().map(|it| &*it.message).collect()
    }
}

#[test]
fn symbols_name_what_a_hack_adds() {
    let mut hack = Workshop::new();
    hack.add_an_island();
    let built = hack.built().unwrap();
    assert_eq!(built.warnings(), [""; 0]);
    built.check(json!({
        "constants/mapOrder": ["PIER_TOWN", "ROUTE_DUNE", "NET_SHED", "FERRY_ISLE_2F"],
        "maps/FERRY_ISLE_2F/tileset": "CORAL_REEF",
        "maps/FERRY_ISLE_2F/blocks": [2, 1],
        "maps/FERRY_ISLE_2F/warps/0/destMap": "ROUTE_DUNE",
        "maps/FERRY_ISLE_2F/objects/0/sprite": "SPRITE_BUOY",
        "maps/FERRY_ISLE_2F/objects/0/hidden": true,
        "maps/FERRY_ISLE_2F/objects/1/trainerClass": "OPP_CHIEF",
        "maps/FERRY_ISLE_2F/objects/1/x": 40,
        "maps/PIER_TOWN/objects/2/hidden": false,
        "tilesets/CORAL_REEF/walkable": [0, 2],
        "tilesets/CORAL_REEF/warpTiles": [2],
        "tilesets/CORAL_REEF/blocks/2/0": 2,
        "tilesets/CORAL_REEF/blocks/3": null,
        "sprites/SPRITE_BUOY/frames": 1,
        "trainer_headers/FerryIsle2F/2/range": 3,
        "field/ledges": [{"facing": "left", "input": "left", "standingTile": 1, "ledgeTile": 2}],
    }));
    assert_eq!(built.0.images["tilesets/coral_reef"].pixels[20..26], [0; 6]);
    assert_eq!(built.0.images["tilesets/coral_reef"].pixels[16..20], [3; 4]);
    assert_eq!(built.words("FERRY_ISLE_2F", "signs/0"), "FERRY AT NOON");
    assert_eq!(built.words("FERRY_ISLE_2F", "objects/0"), "DING");
    assert_eq!(built.words("FERRY_ISLE_2F", "objects/1"), "EN GARDE");
    assert!(
        built
            .1
            .new_tilesets
            .iter()
            .map(|id| &**id)
            .eq(["CORAL_REEF"])
    );
}

#[test]
fn a_patch_alone_is_followed_to_the_tables_that_it_has_moved() {
    let mut hack = Workshop::new();
    hack.add_an_island();
    let patched = hack.patched().unwrap();
    assert!(
        patched.warnings()[0].contains("has moved `MapHeaderBanks`"),
        "{:?}",
        patched.warnings()
    );
    patched.check(json!({
        "maps/MAP_03/tileset": "TILESET_02",
        "maps/MAP_03/blocks": [2, 1],
        "maps/MAP_03/objects/0/sprite": "SPRITE_03",
        "maps/NET_SHED/blocks": [1, 1, 0, 1],
        "tilesets/TILESET_02/walkable": [0, 2],
    }));
    assert_eq!(patched.words("MAP_03", "signs/0"), "FERRY AT NOON");
    assert_eq!(patched.words("MAP_03", "objects/0"), "DING");
}

#[test]
fn a_patch_that_draws_every_sprite_anew_still_has_its_sprites() {
    let mut hack = Workshop::new();
    let [sailor, barrel] =
        [("Deckhand", 384), ("Barrel", 64)].map(|(label, len)| hack.put(label, &vec![0x3c; len]));
    let at = hack.address("SpriteSheetPointerTable");
    hack.rom[at..at + 8].fill(0xff);
    hack.put(
        "SpriteSheetPointerTable",
        &[sailor, [192, 1], barrel, [64, 1]].concat(),
    );
    // Its code is another too, so only the address in it is left.
    let code = [[0x21].as_slice(), &hack.pointer("SpriteSheetPointerTable")].concat();
    hack.rom[0x200 + 33..][..11].fill(0);
    hack.rom[hack.end..][..3].copy_from_slice(&code);
    let patched = hack.patched().unwrap();
    let warnings = patched.warnings();
    assert!(
        !warnings.iter().any(|it| it.contains("no character")),
        "{warnings:?}"
    );
}

#[test]
fn a_patch_that_changes_one_block_changes_nothing_else() {
    let mut hack = Workshop::new();
    hack.rom = hack.stock.rom.clone();
    let mut stock = hack.patched().unwrap().0;
    let at = hack.address("RouteDune_Blocks");
    hack.rom[at] = 1;
    stock
        .maps
        .0
        .iter_mut()
        .find(|(id, _)| &**id == "ROUTE_DUNE")
        .unwrap()
        .1
        .blocks[0] = 1;
    assert!(hack.patched().unwrap().0 == stock);
}

#[test]
fn a_table_that_a_patch_has_overwritten_is_named() {
    for (label, length) in [("MapHeaderPointers", 6), ("Tilesets", 24)] {
        let mut hack = Workshop::new();
        let at = hack.address(label);
        hack.rom[at..at + length].fill(0xff);
        let error = hack.patched().unwrap_err();
        assert!(error.message.contains(&format!("`{label}`")), "{error}");
        assert_eq!(error.subject, crate::Subject::Patch);
    }
    let mut hack = Workshop::new();
    let at = hack.address("Moves");
    hack.rom[at..at + 12].fill(0xff);
    let patched = hack.patched().unwrap();
    assert_eq!(patched.get("moves/SPRAY/power"), 90);
    assert!(
        patched
            .warnings()
            .iter()
            .any(|it| it.ends_with("the stock game's dataset `moves`"))
    );
}

#[test]
fn renamed_and_reordered_things_are_known_for_what_they_are() {
    let mut hack = Workshop::new();
    for (old, new) in [
        ("NetShed_h", "BoatHouse_h"),
        ("CrateSprite", "BoxSprite"),
        ("_CatchText", "_HaulText"),
    ] {
        hack.rename(old, new);
    }
    for part in ["GFX", "Block", "Coll"] {
        hack.rename(&format!("Shed_{part}"), &format!("Hut_{part}"));
    }
    let built = hack.built().unwrap();
    built.check(json!({
        "maps/PIER_TOWN/warps/0/destMap": "BOAT_HOUSE",
        "maps/BOAT_HOUSE/tileset": "SHED",
        "maps/PIER_TOWN/objects/2/sprite": "SPRITE_BOX",
        "field/darkMaps": ["BOAT_HOUSE"],
    }));
    assert_eq!(
        (
            built.1.stock_maps["BOAT_HOUSE"],
            built.1.stock_sprites["SPRITE_BOX"]
        ),
        (2, 1)
    );
    assert_eq!(
        built.warnings(),
        ["there is no text `_CatchText`, so a guest cannot print that by name"]
    );

    let mut hack = Workshop::new();
    for (table, row_bytes) in [
        ("MapHeaderPointers", 2),
        ("Tilesets", 12),
        ("SpriteSheetPointerTable", 4),
    ] {
        let at = hack.address(table);
        hack.rom[at..at + 2 * row_bytes].rotate_left(row_bytes);
    }
    for imported in [hack.built().unwrap(), hack.patched().unwrap()] {
        assert_eq!(imported.1.stock_maps["PIER_TOWN"], 0);
        imported.check(json!({
            "constants/mapOrder": ["ROUTE_DUNE", "PIER_TOWN", "NET_SHED"],
            "constants/spriteOrder": ["SPRITE_CRATE", "SPRITE_SAILOR"],
            "maps/PIER_TOWN/height": 3,
        }));
    }
    assert_eq!(
        hack.built().unwrap().get("constants/tilesetOrder"),
        json!(["SHED", "OVERWORLD"])
    );
}

#[test]
fn a_new_song_is_played_where_the_hack_says() {
    let mut hack = Workshop::new();
    hack.rom[0x8006..][..3].copy_from_slice(&[0, 3, 0x40]);
    hack.symbols += "02:4006 Music_Ferry\n";
    hack.put("MapSongBanks", &[2, 2, 0, 2, 9, 2]);
    hack.built().unwrap().check(json!({
        "audio/songs/Music_Ferry": {"bank": 2, "address": 0x4006, "engine": 1},
        "audio/mapSongs": {"PIER_TOWN": "Music_Ferry", "ROUTE_DUNE": "Music_02_00"},
    }));
}

#[test]
fn a_missing_label_costs_only_what_needs_it() {
    let whole = Workshop::new().built().unwrap();
    let labels: Vec<_> = Workshop::new()
        .symbols
        .lines()
        .map(|line| line[8..].to_owned())
        .collect();
    for label in labels.iter().filter(|label| *label != "MapHeaderBanks") {
        let mut hack = Workshop::new();
        hack.rename(label, "Unknown");
        let built = hack
            .built()
            .unwrap_or_else(|error| panic!("{label}: {error}"));
        assert_eq!(
            built.get("maps/PIER_TOWN/warps"),
            whole.get("maps/PIER_TOWN/warps"),
            "{label}"
        );
        assert!(
            built.warnings().len() <= 1,
            "{label}: {:?}",
            built.warnings()
        );
        if label == "ItemPrices" {
            assert_eq!(
                built.warnings(),
                ["there is no symbol `ItemPrices`, so the cook leaves out the dataset `items`"]
            );
            for dataset in Import::DATASETS {
                assert_eq!(
                    built.get(dataset) == whole.get(dataset),
                    dataset != "items",
                    "{dataset}"
                );
            }
        }
    }
}

#[test]
fn the_stock_rom_needs_no_symbols_that_fit() {
    let mut hack = Workshop::new();
    (hack.rom, hack.symbols) = (hack.stock.rom.clone(), "of another year".into());
    assert_eq!(hack.built().unwrap().warnings(), [""; 0]);
    hack.rom[0xffff] = 1;
    assert!(
        hack.built()
            .unwrap_err()
            .message
            .contains("not a .sym file")
    );
}

#[test]
fn what_the_game_puts_up_with_is_a_warning() {
    let mut hack = Workshop::new();
    let [blocks, shed] = ["RouteDune_Blocks", "NetShed_h"].map(|label| hack.address(label));
    (hack.rom[blocks], hack.rom[shed]) = (200, 9);
    let built = hack.built().unwrap();
    assert_eq!(
        built.warnings(),
        [
            "NET_SHED uses tileset 9, and `Tilesets` has 2 rows, so that map is left out",
            "ROUTE_DUNE places block 200, and OVERWORLD has 5 blocks, so it shows the bytes that follow them, as the game does",
        ]
    );
    assert_eq!(built.0.tilesets.get("OVERWORLD").unwrap().blocks.len(), 201);
}

#[test]
fn a_damaged_hack_is_imported_or_refused() {
    let mut clean = Workshop::new();
    clean.add_an_island();
    let (rom, symbols) = (clean.rom.clone(), clean.symbols.clone());
    let mut random = fastrand::Rng::with_seed(3);
    let mut imported = 0;
    for _ in 0..150 {
        (clean.rom, clean.symbols) = (rom.clone(), symbols.clone());
        for _ in 0..12 {
            let at = random.choice([0x4880..0x4a40, FREE..clean.end]).unwrap();
            clean.rom[random.usize(at)] = random.u8(..);
        }
        let line = random.choice(symbols.lines().collect::<Vec<_>>()).unwrap();
        let elsewhere = Location::of_offset(random.usize(..0x14000));
        clean.symbols += &format!("{elsewhere} {}\n", &line[8..]);
        imported += [clean.built(), clean.patched()].iter().flatten().count();
    }
    assert!((60..295).contains(&imported), "{imported}");
}
