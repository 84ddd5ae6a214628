//! Projects over the test cartridge.

use std::path::Path;

use serde_json::{Value, json};
use vxcook_import::test_cartridge::TestCartridge;

use crate::project::{Project, assert_says, digest_of, stderr};
use crate::watching::Watcher;

const BARE: &str =
    "format = 1\n[world]\nprofile = false\n[cartridge]\nrom = 'game.gb'\nmanifest = '.'\n";

/// The test cartridge with a small source tree as its overlay.
fn with_tree() -> Project {
    let project = Project::copy_of(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../fuzz/tree"));
    let cartridge = TestCartridge::build();
    project.write("game.gb", cartridge.rom);
    project.write("game.json", cartridge.manifest);
    project
}

fn bare() -> Project {
    let project = with_tree();
    project.write("vxcook.toml", BARE);
    project
}

pub fn gamedata(project: &Project) -> Value {
    serde_json::from_slice(&project.read("dist/voxelmon/gamedata.json")).unwrap()
}

#[test]
fn import_and_cook_agree_on_a_projects_cartridge() {
    let project = bare();
    project.cook(&[]);
    project.stdout(&["import"]);
    let maps: Value = serde_json::from_slice(&project.read("dist/voxelmon/gen/maps.json")).unwrap();
    assert_eq!(maps["NET_SHED"]["blocks"], json!([1, 1, 0, 1]));
    assert_eq!(maps, gamedata(&project)["maps"]);
}

#[test]
fn a_lock_without_the_mending_still_gives_its_pak() {
    let project = bare();
    project.write("vxcook.toml", BARE.replace("profile = false", ""));
    project.write(
        "profile.lua",
        "return { tilesets = { OVERWORLD = { counter = { 2 } } } }",
    );
    let (settings, mended) = (project.text("vxcook.toml"), project.cook(&[]).digest());
    assert_says(&project.text("vxcook.lock"), &["mend = true"]);

    project.append("vxcook.toml", "[cook]\nmend = false\n");
    let (stated, plain) = (
        digest_of(&project.path("vxcook.toml")),
        project.cook(&[]).digest(),
    );
    assert_ne!(plain, mended);
    // An older lock is that one, for a project that does not name the setting.
    project.write("vxcook.toml", settings);
    let unstated = digest_of(&project.path("vxcook.toml"));
    project.write(
        "vxcook.lock",
        project.text("vxcook.lock").replace(&stated, &unstated),
    );
    assert!(!project.text("vxcook.lock").contains("mend"));
    assert_eq!(project.cook(&["--locked"]).digest(), plain);
    assert_eq!(project.cook(&[]).digest(), mended);
}

#[test]
fn a_hack_cooks_alike_from_its_patch_its_manifest_and_its_symbols() {
    let project = bare();
    let stock = project.cook(&[]).digest();
    let mut hack = TestCartridge::build();
    let line = hack
        .symbols
        .lines()
        .find(|line| line.ends_with(" NetShed_Blocks"));
    let at = u16::from_str_radix(&line.unwrap()[3..7], 16).unwrap();
    hack.edit(|rom| rom[usize::from(at)] = 4);
    project.write(
        "hack.ips",
        [b"PATCH\0", &at.to_be_bytes()[..], b"\0\x01\x04EOF"].concat(),
    );
    project.append("vxcook.toml", "patches = ['hack.ips']\n");
    let patched = project.cook(&[]).digest();

    project.write("hack.json", &hack.manifest);
    let hacked = project.cook(&[]).digest();
    assert_ne!(hacked, stock);
    assert_eq!(hacked, patched);
    assert_eq!(gamedata(&project)["maps"]["NET_SHED"]["blocks"][0], 4);

    project.write("hack.gb", &hack.rom);
    project.write("hack.sym", &hack.symbols);
    project.write(
        "vxcook.toml",
        BARE.replace("game.gb", "hack.gb")
            .replace("'.'", "'game.json'"),
    );
    assert_says(
        &project.refusal(&["cook"]),
        &["hack.gb", "not the ROM that the manifest describes"],
    );
    project.append("vxcook.toml", "symbols = 'hack.sym'\n");
    assert_eq!(project.cook(&[]).digest(), hacked);

    project.write("hack.sym", hack.symbols.replace(" ItemPrices", " Prices"));
    for command in ["cook", "import"] {
        let output = project.run(&[command]);
        assert!(output.status.success());
        assert_says(
            &stderr(&output),
            &["warning", "hack.sym", "no symbol `ItemPrices`"],
        );
    }
    assert_eq!(gamedata(&project)["items"], json!({}));
}

#[test]
fn a_truncated_rom_is_named() {
    let project = bare();
    project.write("game.gb", &project.read("game.gb")[..50_000]);
    for command in ["cook", "import"] {
        assert_says(
            &project.refusal(&[command]),
            &["game.gb", "truncated", "50000"],
        );
    }
}

#[test]
fn a_broken_link_in_a_tree_names_the_assembly_file() {
    for file in ["data/maps/objects/Cove.asm", "data/maps/headers/Cove.asm"] {
        let project = with_tree();
        project.write(file, project.text(file).replace("BAY", "BAYS"));
        assert_says(&project.refusal(&["cook"]), &["unknown map `BAYS`", file]);
    }
}

#[test]
fn eject_leaves_the_blk_of_the_tree_that_the_project_is_in() {
    for is_absolute in [false, true] {
        let project = with_tree();
        project.write("maps/Bay.blk", project.read("Bay.blk"));
        project.write(
            "maps.asm",
            project
                .text("maps.asm")
                .replace("\"Bay.blk", "\"maps/Bay.blk"),
        );
        if is_absolute {
            let settings = project.text("vxcook.toml");
            let line = settings
                .lines()
                .find(|line| line.starts_with("pokered"))
                .unwrap();
            project.write(
                "vxcook.toml",
                settings.replace(line, &format!("pokered = '{}'", project.dir.display())),
            );
        }
        let before = project.cook(&[]).digest();
        project.stdout(&["eject", "BAY"]);
        assert!(project.path("maps/BAY.tmj").exists() && project.path("maps/Bay.blk").exists());
        assert_eq!(project.cook(&[]).digest(), before);
    }
}

#[test]
fn the_watcher_follows_every_kind_of_file_in_a_tree() {
    let project = with_tree();
    let watcher = Watcher::start(&project, &[]);
    let replaced =
        |file: &str, old: &str, new: &str| project.text(file).replace(old, new).into_bytes();
    let save = |file: &str, bytes: Vec<u8>| {
        let before = project.pak_digest();
        project.write(file, bytes);
        let after = project.clean_digest(&[]);
        assert_ne!(before, after, "{file}");
        watcher.until(&after);
    };
    save("Bay.blk", vec![0, 1]);
    save("gfx/reef.bst", [[1; 16], [2; 16]].concat());
    save(
        "gfx/tilesets/flower/flower1.png",
        project.read("gfx/tilesets/flower/flower3.png"),
    );
    project.write("Cove.blk", [1, 1]);
    for (file, old, new) in [
        (
            "maps.asm",
            "Cove_Blocks:",
            "Cove_Blocks: INCBIN \"Cove.blk\"",
        ),
        ("constants/map_constants.asm", "BAY, 1, 2", "BAY, 1, 1"),
        ("data/maps/headers/Bay.asm", "COVE, 1", "COVE, 0"),
        ("data/maps/objects/Cove.asm", "1 + 2", "2"),
        ("data/tilesets/collision_tile_ids.asm", "$01, 2", "$01"),
        ("data/tilesets/tileset_headers.asm", "%11", "1"),
    ] {
        save(file, replaced(file, old, new));
    }
    let cove = &gamedata(&project)["maps"]["COVE"];
    assert_eq!(
        (&cove["blocks"], &cove["warps"][0]["x"]),
        (&json!([1, 1]), &json!(2))
    );
}
