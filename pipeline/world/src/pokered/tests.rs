use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tempfile::TempDir;
use vxcook_import::test_cartridge::TestCartridge;
use vxcook_model::{Diagnostic, Direction, Place, World};

use crate::cartridge::{self, Input, Inputs};
use crate::{Disk, Loaded, Loader};

const EVENTS: &str = "data/maps/objects/Cove.asm";
const HEADER: &str = "data/maps/headers/Cove.asm";
const TILESETS: &str = "data/tilesets/tileset_headers.asm";

/// A copy of the small tree, which is also a project over the test cartridge.
struct Tree(TempDir);

impl Tree {
    fn new() -> Self {
        fn copy(from: &Path, to: &Path) {
            fs::create_dir_all(to).unwrap();
            for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
                match entry.path().is_dir() {
                    true => copy(&entry.path(), &to.join(entry.file_name())),
                    false => drop(fs::copy(entry.path(), to.join(entry.file_name())).unwrap()),
                }
            }
        }
        let (tree, cartridge) = (Self(tempfile::tempdir().unwrap()), TestCartridge::build());
        copy(
            &Path::new(env!("CARGO_MANIFEST_DIR")).join("../fuzz/tree"),
            tree.0.path(),
        );
        tree.write("game.gb", cartridge.rom)
            .write("game.json", cartridge.manifest);
        tree
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Self {
        fs::write(self.path(name), bytes).unwrap();
        self
    }

    fn replace(&self, name: &str, old: &str, new: &str) -> &Self {
        assert!(self.text(name).contains(old), "{name} has no {old}");
        self.write(name, self.text(name).replace(old, new))
    }

    fn load(&self) -> Loaded {
        Loader::default().load(self.0.path(), &Disk)
    }

    /// What is found, besides the notes on the new art, the colour pack and the place of `Bay.blk`.
    fn findings(&self) -> Vec<Diagnostic> {
        let mut findings = self.load().diagnostics;
        let usual = ["have known art", "to colour", "is not cooked"];
        findings.retain(|finding| !usual.iter().any(|words| finding.message.contains(words)));
        findings
    }

    fn world(&self) -> World {
        assert_eq!(self.findings(), []);
        self.load().world.unwrap()
    }
}

fn table(world: &World, name: &str) -> Value {
    serde_json::from_str(&world.game.tables[name]).unwrap()
}

fn words(world: &World, constant: &str) -> Value {
    let key = &table(world, "text_pointers")["Cove"][constant]["text"];
    table(world, "text")[key.as_str().unwrap()].clone()
}

#[test]
fn maps_and_their_events_come_from_the_tree() {
    let tree = Tree::new();
    let world = tree.world();
    assert_eq!(world.maps.keys().collect::<Vec<_>>(), ["BAY", "COVE"]);
    let (cove, bay) = (&world.maps["COVE"], &world.maps["BAY"]);
    assert_eq!((bay.index, bay.width, bay.height), (1, 1, 2));
    assert_eq!((&cove.blocks[..], cove.border_block), (&[1, 0][..], 1));
    assert_eq!(cove.connections[&Direction::West].offset, -1);
    assert_eq!(
        (
            cove.warps[0].x,
            &*cove.warps[0].dest_map,
            &*bay.warps[0].dest_map
        ),
        (3, "BAY", "LAST_MAP")
    );
    // The Makefile's first target is the one for debugging.
    assert_eq!(cove.signs[0].x, 1);
    let [diver, rope] = &cove.objects[..] else {
        panic!()
    };
    assert_eq!(
        (
            diver.name.as_deref(),
            diver.trainer_class.as_deref(),
            diver.trainer_party
        ),
        (Some("COVE_DIVER"), Some("OPP_DIVER"), Some(2))
    );
    assert_eq!(
        (rope.item.as_deref(), &*rope.range),
        (Some("ROPE"), "ANY_DIR")
    );
    assert_eq!([diver.hidden, rope.hidden], [false, true]);
    assert_eq!(
        tree.load().origins.maps["COVE"][..3],
        ["Bay.blk", EVENTS, HEADER].map(|name| tree.path(name))
    );
}

#[test]
fn tiles_rules_sprites_and_palettes_come_from_the_tree() {
    let world = Tree::new().world();
    let tileset = &world.tilesets["OVERWORLD"];
    assert_eq!(
        tileset.walkable,
        [0, 1, 2].into(),
        "the list runs on through a label"
    );
    assert_eq!(
        (&tileset.doors, &tileset.warps),
        (&[5].into(), &[5, 6].into())
    );
    assert_eq!(
        (
            tileset.grass,
            &tileset.counters[..],
            &tileset.cuttable_blocks
        ),
        (Some(3), &[10][..], &[1].into())
    );
    assert_eq!(
        table(&world, "field")["ledges"],
        json!([{ "facing": "down", "input": "down", "ledgeTile": 7, "standingTile": 1 }])
    );
    let sheet = &world.art.sprites[&world.game.sprite_sheets["SPRITE_CRATE"]];
    assert_eq!(
        (sheet.height, sheet.pixels[0], sheet.pixels[8 * 16 + 8]),
        (16, 0xff, 1)
    );
    let colors = &world.colors;
    assert_eq!(
        colors.screen_palettes[1],
        ("COVE".into(), [[255; 3], [0, 0, 255], [255, 0, 0], [0; 3]])
    );
}

#[test]
fn words_come_from_the_tree_however_a_text_is_reached() {
    let world = Tree::new().world();
    let cove = &world.maps["COVE"];
    assert_eq!(words(&world, &cove.signs[0].text), "COVE\nAHEAD");
    assert_eq!(
        words(&world, &cove.objects[0].text),
        "AHOY",
        "through a script"
    );
    assert_eq!(
        (&*cove.objects[1].text, words(&world, "TEXT_COVE_2")),
        ("TEXT_COVE_2", json!("ROPE")),
        "by its number"
    );
}

#[test]
fn a_hacks_own_macro_and_an_old_layout_read_the_same() {
    let expected = Tree::new().world();
    let tree = Tree::new();
    tree.replace(
        EVENTS,
        "\twarp_event 1 + 2, 0, BAY, 1",
        "door: MACRO\n\twarp_event \\1, \\\n0, BAY, 1\nENDM\nPIER EQU 1 << 1 | 1\n\tdoor PIER",
    );
    // Each unit includes the constants itself, and one includes another.
    tree.write(
        "Makefile",
        "cove_obj := main_red.o\n%_red.o: %.asm\n\trgbasm -D _RED -o $@ $*.asm\n",
    );
    let main = tree.text("main.asm");
    tree.write(
        "main.asm",
        format!("INCLUDE \"includes.asm\"\n{main}INCLUDE \"maps.asm\"\n"),
    );
    tree.replace(
        "gfx/tilesets.asm",
        "SECTION",
        "INCLUDE \"includes.asm\"\nSECTION",
    );
    tree.replace(
        "data/tilesets/collision_tile_ids.asm",
        "db $01, 2, -1",
        "INCBIN \"Reef.TILECOLL\"",
    );
    tree.write("reef.tilecoll", [1, 2, 255]);
    assert!(tree.world() == expected);
}

#[test]
fn roofs_follow_a_maps_name_and_then_the_trees_own_table() {
    let tree = Tree::new();
    for name in [
        "constants/map_constants.asm",
        EVENTS,
        HEADER,
        "data/maps/headers/Bay.asm",
    ] {
        tree.replace(name, "BAY", "PIER_TOWN");
    }
    tree.replace(
        "pack.lua",
        r##", roof = { "#111111", "#222222" } } },"##,
        " } },",
    );
    let roofs = |world: World| {
        ["COVE", "PIER_TOWN"].map(|id| {
            world
                .colors
                .pack
                .as_ref()
                .unwrap()
                .maps
                .get(id)
                .and_then(|map| map.roof)
        })
    };
    // The cartridge numbers PIER_TOWN 0, and the tree 1. COVE is new, and lies next to it.
    tree.replace(
        "pack.lua",
        "Index = { [0]",
        "Index = { [1] = { \"#333333\", \"#444444\" }, [0]",
    );
    assert_eq!(roofs(tree.world()), [Some([[0x11; 3], [0x22; 3]]); 2]);
    tree.replace(
        "main.asm",
        "SuperPalettes:",
        "RoofPalettes:\n\tdw RedRoof\nRedRoof:\n\tdw 31, 0\nSuperPalettes:",
    );
    assert_eq!(roofs(tree.world())[0], Some([[255, 0, 0], [0; 3]]));
}

#[test]
fn one_slip_gives_one_error_at_its_line() {
    let cases = [
        (
            EVENTS,
            "warp_event",
            "warp_evnt",
            7,
            "did you mean `warp_event`?",
        ),
        (
            EVENTS,
            "BAY, 1",
            "BAY",
            7,
            "`warp_event` has too few arguments",
        ),
        (EVENTS, "BAY", "BAYS", 7, "unknown map `BAYS`"),
        (
            EVENTS,
            "SPRITE_CRATE",
            "SPRITE_CRAET",
            16,
            "did you mean `SPRITE_CRATE`?",
        ),
        (EVENTS, "STAY, UP", "STYA, UP", 15, "did you mean `STAY`?"),
        (
            EVENTS,
            "\tarrivals 1",
            "\tobject_evnt 1",
            17,
            "unknown macro `object_evnt`",
        ),
        (
            EVENTS,
            "IF DEF(_DEBUG)",
            "<<<<<<< HEAD",
            9,
            "finish the merge",
        ),
        (HEADER, "WEST", "0", 1, "sides that this header names"),
        (
            HEADER,
            "map_header",
            "map_heder",
            1,
            "did you mean `map_header`?",
        ),
        (
            TILESETS,
            "tileset Reef",
            "tilest Reef",
            2,
            "did you mean `tileset`?",
        ),
        ("texts.asm", "line", "lien", 30, "did you mean `line`?"),
        ("maps.asm", "\"Bay.blk", "\"Lost.blk", 8, "cannot read"),
        (
            "texts.asm",
            "_SignText:",
            "_SignWords:",
            21,
            "unknown label `_SignText`",
        ),
        (
            "maps.asm",
            "headers/Bay",
            "headers/../../../../Bay",
            5,
            "inside the tree",
        ),
        (
            "constants/map_constants.asm",
            "map_const COVE",
            "map_cnst COVE",
            2,
            "did you mean `map_const`?",
        ),
        (
            "constants/map_constants.asm",
            "COVE, 2",
            "COVE, TWO",
            2,
            "unknown name `TWO`",
        ),
    ];
    for (name, old, new, line, words) in cases {
        let tree = Tree::new();
        let findings = tree.replace(name, old, new).findings();
        let [error] = &findings[..] else {
            panic!("{new}: {findings:#?}")
        };
        assert_eq!(
            (&error.file, error.place),
            (&Some(tree.path(name)), Some(Place::Text(line, 1))),
            "{error:?}"
        );
        assert!(
            error.is_error() && format!("{error:?}").contains(words),
            "{error:?}"
        );
    }
}

#[test]
fn a_file_that_is_cut_short_is_never_passed_in_silence() {
    let tree = Tree::new();
    for name in [
        EVENTS,
        HEADER,
        TILESETS,
        "data/tilesets/collision_tile_ids.asm",
    ] {
        let text = tree.text(name);
        for (end, _) in text.match_indices('\n').rev().skip(1).chain([(0, "")]) {
            let findings = tree.write(name, &text[..end]).findings();
            assert!(
                (1..=2).contains(&findings.len()),
                "{name} to {end}: {findings:#?}"
            );
        }
        tree.write(name, text);
    }
    let findings = tree.write(TILESETS, "").findings();
    assert!(findings[0].is_error() && findings[0].file == Some(tree.path(TILESETS)));
}

#[test]
fn what_the_game_puts_up_with_is_a_warning() {
    let check = |tree: &Tree, words: &str| {
        let findings = tree.findings();
        assert!(!findings.iter().any(Diagnostic::is_error), "{findings:#?}");
        assert!(
            findings.iter().any(|it| it.message.contains(words)),
            "{words}: {findings:#?}"
        );
    };
    for (name, old, new, words) in [
        (
            EVENTS,
            "object_event 2, 1",
            "object_event 40, 1",
            "outside the map",
        ),
        (EVENTS, "BAY, 1", "BAY, 9", "warp 9 of BAY"),
        (EVENTS, "BAY, 1", "77, 1", "unknown map `MAP_77`"),
        (EVENTS, "1, 0, TEXT_SIGN", "1, 0, 9", "COVE has no text 9"),
        (EVENTS, "SPRITE_CRATE", "9", "unknown sprite `SPRITE_9`"),
        (
            "main.asm",
            "LedgeTiles",
            "Cliffs",
            "`LedgeTiles` is missing",
        ),
        (
            "main.asm",
            "HiddenObjects:",
            "Code:\n\tfar_call Elsewhere\nHiddenObjects:",
            "unknown macro `far_call`",
        ),
    ] {
        check(Tree::new().replace(name, old, new), words);
    }
    check(
        Tree::new().write("Bay.blk", [1]),
        "has 1 blocks, and COVE is 2×1",
    );
    check(Tree::new().write("Bay.blk", [1, 7]), "unknown block 7");
}

#[test]
fn a_broken_map_stops_only_the_cooks_that_have_it() {
    let tree = Tree::new();
    tree.replace(EVENTS, "warp_event", "warp_evnt");
    let load = |map: &str| Loader::default().load_for(tree.0.path(), &Disk, &[map.into()]);
    assert!(load("cove").world.is_none());
    let loaded = load("BAY");
    assert_eq!(
        loaded.world.unwrap().maps.keys().collect::<Vec<_>>(),
        ["BAY"]
    );
    assert!(
        loaded
            .diagnostics
            .iter()
            .any(|it| it.message.contains("warp_evnt"))
    );
}

#[test]
fn a_second_region_may_number_its_maps_again() {
    let tree = Tree::new();
    tree.replace(
        "constants/map_constants.asm",
        "\tmap_const BAY",
        "\tconst_def\n\tmap_const BAY",
    );
    let world = tree.replace("main.asm", "Cove_h, Bay_h", "Cove_h").world();
    assert_eq!(["COVE", "BAY"].map(|id| world.maps[id].index), [0, 256]);
}

#[test]
fn a_hack_in_colour_has_its_own_tile_colours() {
    let tables = "MapPalettes:\n\tdw 0, 0, 0, 0, 31, 31, 31, 31\nMapPaletteSets:\n\tdw .set\n.set\n\tds 8, 0, 1\n\
        MapPaletteAssignments:\n\tds $60, 2, 3 | $80\nSuperPalettes:";
    let world = Tree::new()
        .replace("main.asm", "SuperPalettes:", tables)
        .world();
    let colors = &world.colors.pack.as_ref().unwrap().tilesets["OVERWORLD"];
    assert_eq!(
        (colors.groups[&1], colors.palettes[3], colors.roof_group),
        (3, [[255, 0, 0]; 4], Some(6))
    );
}

#[test]
fn damaged_assembly_gives_a_sound_world_or_an_error() {
    let tree = Tree::new();
    let names = [
        EVENTS,
        HEADER,
        TILESETS,
        "main.asm",
        "maps.asm",
        "macros.asm",
        "texts.asm",
        "Makefile",
        "constants/map_constants.asm",
    ];
    let junk = [
        "",
        ",",
        "\n",
        "\"",
        ";",
        ":",
        "-",
        "é",
        "99999999999",
        "\nELSE\n",
        "\\",
        "{",
    ];
    let (mut random, mut loader, mut failures) =
        (fastrand::Rng::with_seed(3), Loader::default(), 0);
    for _ in 0..400 {
        let name = names[random.usize(..names.len())];
        let text = tree.text(name);
        let mut bytes = text.as_bytes().to_vec();
        let at = random.usize(..bytes.len());
        bytes.splice(
            at..bytes.len().min(at + random.usize(..4)),
            junk[random.usize(..junk.len())].bytes(),
        );
        let loaded = loader.load(tree.write(name, bytes).0.path(), &Disk);
        assert!(
            loaded
                .diagnostics
                .iter()
                .all(|it| it.file.is_some() && it.hint.is_some()),
            "{:#?}",
            loaded.diagnostics
        );
        failures += usize::from(loaded.world.is_none());
        if let Some(world) = &loaded.world {
            for map in world.maps.values() {
                assert_eq!(map.blocks.len(), usize::from(map.width * map.height));
                let count = world.tilesets[&map.tileset].blocks.len();
                assert!(map.blocks.iter().all(|&block| usize::from(block) < count));
            }
        }
        tree.write(name, text);
    }
    assert!((100..400).contains(&failures), "{failures}");
}

#[test]
#[ignore = "needs VOXELMON_ROM, VXCOOK_BLUE_ROM and VXCOOK_YELLOW_ROM, each inside the tree that built it, and VOXELMON_G1R"]
fn an_untouched_tree_changes_nothing() {
    let given = |name| PathBuf::from(std::env::var_os(name).expect(name));
    for path in ["VOXELMON_ROM", "VXCOOK_BLUE_ROM", "VXCOOK_YELLOW_ROM"].map(given) {
        let rom = Input {
            path: &path,
            bytes: &fs::read(&path).unwrap(),
        };
        let manifest = cartridge::find_manifest(&Disk, rom, &[], &given("VOXELMON_G1R")).unwrap();
        let manifest = Input {
            path: &manifest,
            bytes: &fs::read(&manifest).unwrap(),
        };
        let inputs = Inputs {
            rom,
            patches: &[],
            manifest,
            symbols: None,
        };
        let (cartridge, root) = (cartridge::read(&inputs).unwrap(), path.parent().unwrap());
        let stock = &cartridge.world;
        let program = super::assemble(&Disk, root, stock).unwrap();
        let overlay = super::with_blocks(
            &Disk,
            &super::survey(&Disk, root, &program, &cartridge).unwrap(),
            stock,
        );
        assert_eq!((overlay.warnings, overlay.broken), Default::default());
        assert_eq!(overlay.origins.maps.len(), stock.maps.len());
        for (id, map) in &stock.maps {
            assert_eq!(&overlay.world.maps[id], map);
        }
        assert!(overlay.world == *stock, "{}", path.display());
    }
}

#[test]
fn a_tree_of_a_later_game_is_named_as_one() {
    let tree = Tree::new();
    tree.write(
        "main.asm",
        "SECTION \"Maps\", ROMX\nMapGroupPointers::\n\tdw 0\n",
    );
    tree.write("maps.asm", "").write("texts.asm", "");
    let findings = tree.findings();
    assert!(findings[0].message.contains("a later game"), "{findings:?}");
}
