//! Each mistake is named with its file, its place and a remedy.

use serde_json::{Value, json};

use crate::fixture::{Project, SETTINGS, TOWN, add, layer, push, resize, set};

#[track_caller]
fn town(change: impl FnOnce(&mut Value), patterns: &[&str]) {
    let project = Project::ejected();
    project.edit(TOWN, change);
    project.assert_finds(patterns);
}

#[test]
fn all_of_a_cook_s_mistakes_come_at_once() {
    let project = Project::ejected();
    project.edit(TOWN, |map| {
        layer(map, "blocks")["data"][1] = 78.into();
        layer(map, "blocks")["data"][6] = 0x8000_0002_u32.into();
        add(map, "warps", [0, 1], json!({ "destMap": "ROUTE_DUEN" }));
        add(map, "signs", [8, 0], json!({ "text": "TEXT_PIER_SAILOR" }));
        add(
            map,
            "objects",
            [1, 1],
            json!({ "sprite": "sailer", "movment": "WALK" }),
        );
    });
    project.remove("maps/NET_SHED.tmj");
    project.write("maps/NET_SHED.blk", [1; 5]);
    project.write(
        "pins/SHED.json",
        "{\n \"wal\": [1],\n \"fence\": [3],\n \"ledge\": [3]\n}",
    );
    project.write("game.toml", "\n[encounter.PIER_TOWN]");
    project.assert_finds(&[
        "error maps/PIER_TOWN.tmj block 1,0: unknown block 77 (OVERWORLD has the blocks 0 to 4)",
        "error maps/PIER_TOWN.tmj block 2,1: block 1 is flipped horizontally (blocks cannot",
        "error maps/PIER_TOWN.tmj cell 0,1: warp 2 leads to the unknown map `ROUTE_DUEN` (did you mean `ROUTE_DUNE`?)",
        "error maps/PIER_TOWN.tmj cell 8,0: sign 2 at cell 8,0 is outside the map (move or delete it",
        "error maps/PIER_TOWN.tmj cell 1,1: unknown sprite `SPRITE_SAILER` (did you mean `SPRITE_SAILOR`?)",
        "error maps/PIER_TOWN.tmj cell 1,1: …unknown property `movment` (did you mean `movement`?)",
        "error maps/NET_SHED.blk: the file has 5 bytes, and 2×2 blocks need 4 (save it again",
        "warning pins/SHED.json line 2: …`wal`…(did you mean `wall`?)",
        "warning pins/SHED.json line 3: tile 3 is pinned twice…line 4",
        "error game.toml line 2: unknown key `encounter` (did you mean `encounters`?)",
    ]);
}

#[test]
fn a_truncated_blk_gives_both_lengths() {
    let project = Project::cartridge();
    for length in [0, 11] {
        project.write("maps/PierTown.blk", vec![0; length]);
        let pattern =
            format!("error maps/PierTown.blk: the file has {length} bytes, and 4×3 blocks need 12");
        project.assert_finds(&[&pattern]);
    }
    project.remove("maps/PierTown.blk");
    project.write("maps/PierTwon.blk", [0; 12]);
    project.write("blocksets/shed.bst", [0; 17]);
    project.assert_finds(&[
        "error maps/PierTwon.blk: there is no map PIER_TWON…did you mean `PIER_TOWN`?",
        "error blocksets/shed.bst: the file has 17 bytes",
    ]);
}

#[test]
fn misspelt_classes_and_properties() {
    town(
        |map| layer(map, "signs")["objects"][0]["type"] = "Sing".into(),
        &["error maps/PIER_TOWN.tmj cell…unknown class `Sing` (did you mean `Sign`?)"],
    );
    town(
        |map| add(map, "pins", [2, 2], json!({ "shape": "fense" })),
        &["error maps/PIER_TOWN.tmj cell 2,2: …unknown class `fense` (did you mean `fence`?)"],
    );
    town(
        |map| set(map, "borderblock", 1),
        &["error maps/PIER_TOWN.tmj line …`borderblock` (did you mean `borderBlock`?)"],
    );
    town(
        |map| set(map, "borderBlock", "trees"),
        &["error maps/PIER_TOWN.tmj line …`borderBlock` must be a whole number"],
    );
    town(|map| set(map, "_todo", "more trees"), &[]);
    town(
        |map| layer(map, "signs")["type"] = "objects".into(),
        &["error maps/PIER_TOWN.tmj: the layer `signs` has the unknown type `objects`"],
    );
}

#[test]
fn a_position_pinned_twice() {
    town(
        |map| {
            add(map, "pins", [2, 2], json!({ "shape": "fence" }));
            add(map, "pins", [2, 2], json!({ "shape": "water" }));
        },
        &[
            "error maps/PIER_TOWN.tmj cell 2,2: …tile 4,4 is pinned twice, as `fence` and as `water` (move",
        ],
    );
}

#[test]
fn a_warp_with_nowhere_to_arrive() {
    town(
        |map| {
            add(
                map,
                "warps",
                [0, 0],
                json!({ "destMap": "NET_SHED", "destWarp": 2 }),
            )
        },
        &[
            "error maps/PIER_TOWN.tmj cell 0,0: warp 2 leads to warp 2 of NET_SHED, which has 1 (change",
        ],
    );
    town(
        |map| add(map, "warps", [0, 0], json!({})),
        &["error maps/PIER_TOWN.tmj cell 0,0: …`destMap` is missing (name the map"],
    );
}

#[test]
fn a_way_back_outside_with_nowhere_to_arrive() {
    let project = Project::ejected();
    project.edit("maps/NET_SHED.tmj", |map| {
        add(
            map,
            "warps",
            [0, 0],
            json!({ "destMap": "LAST_MAP", "destWarp": 2 }),
        )
    });
    project.assert_finds(&[
        "warning maps/NET_SHED.tmj cell 0,0: warp 2 leads back to warp 2 of PIER_TOWN, which has 1",
    ]);
}

#[test]
fn a_connection_that_passes_its_neighbour_by() {
    let project = Project::ejected();
    project.edit(TOWN, |map| set(map, "connectEast", "NET_SHED, 3"));
    project.edit("maps/NET_SHED.tmj", |map| {
        set(map, "connectWest", "PIER_TOWN, -3")
    });
    project.assert_finds(&[
        "warning maps/PIER_TOWN.tmj…the east connection does not touch NET_SHED…to 2)",
        "warning maps/NET_SHED.tmj…the west connection does not touch PIER_TOWN…from -2 to",
    ]);
}

#[test]
fn a_pin_of_a_tile_beyond_the_sheet() {
    let project = Project::cartridge();
    project.write("pins/PIER_TOWN.json", r#"{ "fence": [1, 250] }"#);
    project.assert_finds(&["warning pins/PIER_TOWN.json: the pin of tile 250 does nothing"]);
}

#[test]
fn a_warp_left_behind_by_its_door() {
    let move_door = |map: &mut Value| {
        layer(map, "blocks")["data"][5] = 1.into();
        layer(map, "blocks")["data"][6] = 5.into();
    };
    town(
        move_door,
        &["warning maps/PIER_TOWN.tmj cell 2,3: warp 1 is no longer on a door (move it"],
    );
    let move_both = |map: &mut Value| {
        move_door(map);
        layer(map, "warps")["objects"][0]["x"] = 64.into();
    };
    town(move_both, &[]);
}

#[test]
fn connections_that_do_not_meet() {
    town(
        |map| set(map, "connectEast", "NET_SHED, 1"),
        &[
            "warning maps/PIER_TOWN.tmj block 3,1: the east connection to NET_SHED is one-sided…`connectWest` = `PIER_TOWN, -1`",
        ],
    );
    town(
        |map| set(map, "connectNorth", "ROUTE_DUNE, 3"),
        &["warning maps/PIER_TOWN.tmj block 2,0: …has the offset 3, and the one back has -1"],
    );
    town(
        |map| set(map, "connectWest", "NET_SHEB"),
        &["error maps/PIER_TOWN.tmj block 0,1: …unknown map `NET_SHEB` (did you mean `NET_SHED`?)"],
    );
    town(
        |map| set(map, "connectNorth", json!({})),
        &["error maps/PIER_TOWN.tmj line …`connectNorth` is empty (Tiled drops its members"],
    );
}

#[test]
fn duplicate_ids_and_numbers() {
    let project = Project::ejected();
    let copy = "maps/Copy.tmj";
    project.write(copy, project.read("maps/NET_SHED.tmj"));
    project.edit(copy, |map| set(map, "mapId", "NET_SHED"));
    project.assert_finds(&["error maps/Copy.tmj line …duplicate map id NET_SHED: …NET_SHED.tmj defines it too (keep one"]);
    project.edit(copy, |map| {
        set(map, "mapId", "LOFT");
        set(map, "index", 2);
    });
    project.assert_finds(&[
        "error maps/Copy.tmj line …duplicate index 2: both LOFT and NET_SHED have it (remove",
    ]);
    town(
        |map| {
            add(
                map,
                "warps",
                [7, 5],
                json!({ "destMap": "NET_SHED", "warpIndex": 1 }),
            )
        },
        &["error maps/PIER_TOWN.tmj cell 7,5: duplicate `warpIndex` 1"],
    );
}

#[test]
fn shrinking_a_map_names_each_event_left_outside() {
    let outside = |event| {
        format!("error maps/PIER_TOWN.tmj cell …{event} at cell…is outside the map…0,0 to 1,1")
    };
    let events = ["warp 1", "sign 1", "object 1", "object 2", "object 3"].map(outside);
    let seams = [
        "warning…north connection does not touch",
        "warning…south connection does not touch",
    ];
    let patterns: Vec<_> = events.iter().map(String::as_str).chain(seams).collect();
    town(|map| resize(map, 1, 1), &patterns);
}

#[test]
fn painting_slips() {
    town(
        |map| layer(map, "blocks")["data"][7] = 0.into(),
        &["warning maps/PIER_TOWN.tmj block 3,1: an empty cell is cooked as block 0"],
    );
    town(
        |map| {
            push(
                &mut map["tilesets"],
                json!({ "firstgid": 9, "source": "blocks_SHED.tsj" }),
            );
            layer(map, "blocks")["data"][0] = 9.into();
        },
        &["error maps/PIER_TOWN.tmj block 0,0: the block is from the tileset SHED"],
    );
    town(
        |map| {
            let mut copy = map["layers"][0].clone();
            copy["name"] = "Tile Layer 2".into();
            push(&mut map["layers"], copy);
        },
        &["warning maps/PIER_TOWN.tmj: the tile layer `Tile Layer 2` is not cooked"],
    );
    town(
        |map| layer(map, "signs")["objects"][0]["rotation"] = 90.into(),
        &["warning maps/PIER_TOWN.tmj cell…its rotation is not cooked (set Rotation to 0)"],
    );
    town(
        |map| layer(map, "signs")["objects"][0]["polygon"] = json!([{ "x": 0, "y": 0 }]),
        &["warning maps/PIER_TOWN.tmj cell…it is a polygon…rectangle"],
    );
    town(
        |map| layer(map, "signs")["objects"][0]["x"] = 37.into(),
        &["warning maps/PIER_TOWN.tmj cell 2,…off the 16 px grid"],
    );
}

#[test]
fn an_object_that_stands_for_something_unknown() {
    let project = Project::ejected();
    let tables = &project.world().game.tables;
    for (property, table, kind) in [
        ("item", "items", "item"),
        ("trainerClass", "trainers", "trainer class"),
        ("pokemon", "pokemon", "species"),
    ] {
        let records: Value = serde_json::from_str(&tables[table]).unwrap();
        let known = records.as_object().unwrap().keys().next().unwrap();
        let object = |name: &str| json!({ "sprite": "sailor", property: name });
        town(|map| add(map, "objects", [1, 1], object(known)), &[]);
        town(
            |map| add(map, "objects", [1, 1], object(&format!("{known}X"))),
            &[&format!(
                "warning {TOWN} cell 1,1: unknown {kind} `{known}X` (did you mean `{known}`?)"
            )],
        );
    }
}

#[test]
fn text_that_the_font_cannot_draw() {
    town(
        |map| {
            add(
                map,
                "signs",
                [0, 0],
                json!({ "text": "{PLAYER} ÜBER\nALL" }),
            )
        },
        &["warning maps/PIER_TOWN.tmj cell 0,0: the font has no glyph for `Ü` in the text"],
    );
}

#[test]
fn text_without_a_font() {
    let project = Project::demo();
    project.remove("font.png");
    let game = project.text("game.toml");
    let (before, after) = game.split_once("[charmap]").unwrap();
    project.write(
        "game.toml",
        format!(
            "{before}{}",
            &after[after.find("\n[").unwrap_or(after.len())..]
        ),
    );
    let findings = project.findings();
    assert!(!findings.is_empty());
    assert!(
        findings
            .iter()
            .all(|finding| finding.contains("there is no font")),
        "{findings:?}"
    );
}

#[test]
fn songs_and_cries_for_misspelt_names() {
    let project = Project::demo();
    project.write("sound/more.sound", "play Harbor in battles\nplay Harbor on HARBOUR_TOWN mosswood\ncry PUFIN channel pulse1 A4:4");
    project.assert_finds(&[
        "warning sound/more.sound line 2: unknown map `HARBOUR_TOWN` (did you mean `HARBOR_TOWN`?)",
        "warning sound/more.sound line 3: unknown species `PUFIN` (did you mean `PUFFIN`?)",
    ]);
}

#[test]
fn files_that_are_nearly_inputs() {
    let project = Project::cartridge();
    for name in [
        "a.sound",
        "map/TWO.tmj",
        "colors.toml.txt",
        "maps/TWO.tmj.txt",
        "maps/notes.txt",
        "sounds/rain.wav",
    ] {
        project.write(name, "");
    }
    project.assert_finds(&[
        "warning a.sound: the file is not cooked (move it into sound/)",
        "warning map: the folder is not cooked (move its files into maps/)",
        "warning colors.toml.txt: …(remove `.txt`",
        "warning maps/TWO.tmj.txt: …(remove `.txt`",
    ]);
}

#[test]
fn art_that_changes_nothing_or_everything() {
    let project = Project::cartridge();
    project
        .eject(|request| request.blocksets = vec!["SHED".into()])
        .unwrap();
    let (picture, sheet) = ("tilesets/tiles_SHED.png", "tilesets/tiles_SHED.tsj");
    project.edit(sheet, |sheet| sheet["columns"] = 15.into());
    project.assert_finds(&[
        "warning tilesets/tiles_SHED.png: …16 tiles wide and its tileset was saved with 15",
    ]);

    project.write("tilesets/other.png", project.read(picture));
    project.edit(sheet, |sheet| {
        (sheet["columns"], sheet["image"]) = (16.into(), "other.png".into())
    });
    project.assert_finds(&["warning tilesets/tiles_SHED.png: the picture is not cooked…other.png"]);

    project.rename(picture, "tilesets/sheds.png");
    project.write("blocksets/sheds.bst", [0; 16]);
    project.assert_finds(&[
        "warning tilesets/sheds.png: …new tileset SHEDS, which no map uses (did you mean `SHED`?)",
    ]);
}

#[test]
fn a_missing_profile() {
    let project = Project::demo();
    project.remove("profile.lua");
    project.assert_finds(&["error vxcook.toml: the voxel profile is missing…profile = false"]);
    let project = Project::cartridge();
    project.write(
        "vxcook.toml",
        format!("{SETTINGS}[world]\nprofile = 'gone.lua'\ncolors = false"),
    );
    project.assert_finds(&["error gone.lua: the voxel profile is missing (correct `profile`"]);
}

#[test]
fn half_written_and_misplaced_files() {
    let project = Project::ejected();
    let text = project.text(TOWN);
    for (damaged, pattern) in [
        (String::new(), ": the file is empty"),
        (text[..text.len() / 2].to_owned(), " line …cut short"),
        (
            text.replacen('\n', "\n<<<<<<< HEAD\n", 1),
            " line 2: …merge conflict",
        ),
        ("<map>\n<layer></map>".to_owned(), " line 2: not valid XML"),
    ] {
        project.write(TOWN, damaged);
        project.assert_finds(&[&format!("error maps/PIER_TOWN.tmj{pattern}")]);
    }
    project.rename(TOWN, "PIER_TOWN.tmj");
    project.assert_finds(&["warning PIER_TOWN.tmj: the file is not cooked (move it into maps/"]);
}

#[test]
fn colours_and_game_tables_name_what_exists() {
    let project = Project::cartridge();
    let greys = r##"["#ffffff", "#aaaaaa", "#555555", "#000000"]"##;
    project.write(
        "colors.toml",
        format!("[sprites]\nsailer = {greys}\n[tilesets.SHEB.wood]\ncolors = {greys}"),
    );
    project.write(
        "game.toml",
        "[encounters.PIER_TOWN]\nslots = [{ species = 'LIMPIT' }]",
    );
    project.assert_finds(&[
        "error colors.toml line 2: unknown sprite `sailer` (did you mean `sailor`?)",
        "error colors.toml line 3: unknown tileset `SHEB` (did you mean `SHED`?)",
        "error game.toml line 2: unknown species `LIMPIT` (did you mean `LIMPET`?)",
    ]);
}
