//! Ejecting changes nothing and overwrites nothing.

use serde_json::{Value, json};
use vxcook_world::eject::Format;

use crate::fixture::{Project, TOWN, add, everything, grey_png};

#[test]
fn everything_comes_back_unchanged() {
    for (format, map, blocks) in [
        (Format::Tiled, "tmj", "tmj"),
        (Format::PolishedMap, "blk", "bst"),
    ] {
        let project = Project::cartridge();
        let world = project.world();
        let ejected = project.eject(|request| {
            everything(&world)(request);
            request.format = format;
        });
        assert!(ejected.unwrap().written.len() >= 11);
        project.assert_gives(&world, map);
        let origins = project.load().origins;
        for (id, paths) in &origins.maps {
            assert!(paths[0].ends_with(format!("maps/{id}.{map}")));
        }
        for (id, paths) in &origins.tilesets {
            assert!(paths[0].ends_with(format!("tilesets/tiles_{id}.png")));
            assert!(paths[2].ends_with(format!("blocksets/{id}.{blocks}")));
            assert!(origins.shapes[id][1].ends_with(format!("pins/{id}.json")));
        }
    }
}

#[test]
fn a_map_brings_what_tiled_needs() {
    let project = Project::cartridge();
    let ejected = project.eject(|request| request.maps = vec!["piertown".into()]);
    let written = [
        "extensions/vxcook/.gitignore",
        "extensions/vxcook/vxcook.js",
        TOWN,
        "tiled/vxcook-markers.png",
        "tiled/vxcook-markers.tsj",
        "tilesets/blocks_OVERWORLD.png",
        "tilesets/blocks_OVERWORLD.tsj",
        "vxcook.tiled-project",
        "vxcook.world",
    ];
    assert_eq!(
        ejected.unwrap().written,
        written.map(std::path::PathBuf::from)
    );
    let world: Value = serde_json::from_slice(&project.read("vxcook.world")).unwrap();
    let maps = json!([
        { "fileName": TOWN, "x": 0, "y": 0, "width": 128, "height": 96 },
        { "fileName": "maps/ROUTE_DUNE.tmj", "x": 32, "y": -64, "width": 128, "height": 64 },
    ]);
    assert_eq!(world["maps"], maps);
}

#[test]
fn a_blk_becomes_a_tiled_map_with_its_events_and_is_kept() {
    let project = Project::cartridge();
    let (blk, backup) = ("maps/PierTown.blk", "maps/PierTown.blk.bak");
    let eject = || project.eject(|request| request.maps = vec!["PIER_TOWN".into()]);
    project.write(blk, [0; 13]);
    assert!(eject().unwrap_err()[0].message.contains("13 bytes"));
    assert_eq!(project.read(blk), [0; 13]);

    project.write(blk, [0; 12]);
    project
        .assert_finds(&["warning maps/PierTown.blk…no longer on a door…`vxcook eject PIER_TOWN`"]);
    let before = project.load().world.unwrap();

    project.write(backup, "older");
    assert!(eject().is_err());
    assert_eq!(
        (project.text(backup), project.read(blk)),
        ("older".into(), vec![0; 12])
    );

    project.remove(backup);
    eject().unwrap();
    assert!(project.load().world.unwrap() == before);
    assert_eq!(project.read(backup), [0; 12]);
    project.assert_finds(&["warning maps/PIER_TOWN.tmj…no longer on a door"]);
}

#[test]
fn no_file_is_overwritten() {
    let project = Project::cartridge();
    let theirs = [
        "tilesets/blocks_SHED.png",
        "tilesets/blocks_SHED.tsj",
        "mine.world",
    ];
    theirs.iter().for_each(|name| project.write(name, "mine"));
    project.write("maps/PierTown.blk", [1; 12]);
    project.write("maps/ROUTE_DUNE.tmj", "{ half");

    let before = project.files();
    for (name, format, words) in [
        ("PIER_TOWN", Format::PolishedMap, "already a file"),
        ("ROUTE_DUNE", Format::Tiled, "already a file"),
    ] {
        let errors = project.eject(|request| {
            request.maps = vec![name.into(), "NET_SHED".into()];
            request.format = format;
        });
        let errors = errors.unwrap_err();
        assert!(
            errors.iter().any(|error| error.message.contains(words)),
            "{errors:?}"
        );
        assert_eq!(project.files(), before);
    }
    project.remove("maps/ROUTE_DUNE.tmj");
    project
        .eject(|request| (request.all_maps, request.previews) = (true, true))
        .unwrap();
    assert!(theirs.iter().all(|name| project.text(name) == "mine"));
    assert!(!project.path(TOWN).exists() && !project.path("vxcook.world").exists());
    assert!(
        project
            .eject(|request| request.all_maps = true)
            .unwrap()
            .written
            .is_empty()
    );
}

#[test]
fn a_slip_in_a_name_gets_a_hint() {
    let errors = Project::cartridge().eject(|request| {
        request.maps = vec!["pier_twon".into(), "shed".into()];
        request.art = vec!["overwold".into()];
    });
    let hints: Vec<_> = errors
        .unwrap_err()
        .into_iter()
        .filter_map(|error| error.hint)
        .collect();
    let expected = [
        "did you mean `PIER_TOWN`?",
        "that is a tileset; use --art, --blocks or --pins",
        "did you mean `OVERWORLD`?",
    ];
    assert_eq!(hints, expected);
}

#[test]
fn a_project_with_errors_can_eject_what_mends_them() {
    let project = Project::cartridge();
    project
        .eject(|request| request.maps = vec!["PIER_TOWN".into()])
        .unwrap();
    project.edit(TOWN, |map| {
        add(map, "warps", [0, 0], json!({ "destMap": "ROUTE_DUNE" }))
    });
    assert!(project.load().world.is_none());
    project
        .eject(|request| request.maps = vec!["ROUTE_DUNE".into()])
        .unwrap();
    project.edit("maps/ROUTE_DUNE.tmj", |map| {
        add(
            map,
            "warps",
            [0, 0],
            json!({ "destMap": "PIER_TOWN", "destWarp": 2 }),
        )
    });
    project.assert_finds(&[]);
}

#[test]
fn pins_are_not_taken_from_a_faulty_profile() {
    let project = Project::cartridge();
    project.write(
        "profile.lua",
        "return { tilesets = { SHED = { wall = { 999, 2 } } } }",
    );
    let errors = project
        .eject(|request| request.pins = vec!["SHED".into()])
        .unwrap_err();
    assert!(errors[0].file.as_ref().unwrap().ends_with("profile.lua"));
    assert!(!project.path("pins").exists());
}

#[test]
fn pins_of_an_own_world_and_of_a_map() {
    let project = Project::demo();
    let world = project.world();
    let ids = world.tilesets.keys().chain(world.maps.keys()).cloned();
    project
        .eject(|request| request.pins = ids.collect())
        .unwrap();
    project.assert_gives(&world, "pins");
    assert!(project.text("pins/COAST.json").contains("buildings"));
}

#[test]
fn previews_follow_the_art_unless_someone_painted_on_them() {
    let project = Project::ejected();
    let [town, shed] = ["tilesets/blocks_OVERWORLD.png", "tilesets/blocks_SHED.png"];
    let refresh = || project.eject(|request| request.previews = true).unwrap();
    assert!(refresh().written.is_empty());

    let (stale, painted) = (project.read(town), grey_png([256, 32], &[9; 256 * 32]));
    project.write(shed, &painted);
    for sheet in ["tilesets/overworld.png", "tilesets/shed.png"] {
        project.write(sheet, grey_png([128, 32], &[0; 128 * 32]));
    }
    let ejected = refresh();
    assert_eq!(
        (ejected.written, ejected.notes.len()),
        (vec![town.into()], 1)
    );
    assert_ne!(project.read(town), stale);
    assert_eq!(project.read(shed), painted);
}

#[cfg(unix)]
#[test]
fn a_link_cannot_lead_the_files_elsewhere() {
    let (project, elsewhere) = (Project::cartridge(), Project::empty());
    std::os::unix::fs::symlink(elsewhere.path(""), project.path("maps")).unwrap();
    let errors = project
        .eject(|request| request.all_maps = true)
        .unwrap_err();
    assert!(errors[0].message.contains("outside the project"));
    assert!(elsewhere.files().is_empty() && !project.path("tilesets").exists());
}

#[test]
fn polished_map_finds_all_that_it_needs_and_its_saves_are_cooked() {
    let project = Project::cartridge();
    let stock = project.world();
    let ejected = project.eject(|request| {
        request.maps = vec!["NET_SHED".into()];
        request.format = Format::PolishedMap;
    });
    ejected.unwrap();
    project.assert_gives(&stock, "the copies");

    // The steps by which it opens maps/NET_SHED.blk.
    assert!(project.path("Makefile").exists());
    assert!(
        project
            .text("constants/map_constants.asm")
            .contains("\n\tmap_const NET_SHED, 2, 2\n")
    );
    let header = project.text("data/maps/headers/NET_SHED.asm");
    let tileset = header.rsplit(',').next().unwrap().trim().to_lowercase();
    assert!(
        project
            .path(&format!("gfx/tilesets/{tileset}.png"))
            .exists()
    );
    let blockset = format!("gfx/blocksets/{tileset}.bst");
    let mut blocks = project.read(&blockset);
    assert_eq!(blocks, stock.tilesets["SHED"].blocks.concat());

    blocks[0] ^= 1;
    project.write(&blockset, &blocks);
    assert_eq!(project.world().tilesets["SHED"].blocks.concat(), blocks);
    blocks[1] ^= 1;
    project.write("blocksets/SHED.bst", &blocks);
    let loaded = project.load();
    assert_eq!(
        loaded.world.unwrap().tilesets["SHED"].blocks.concat(),
        blocks
    );
    assert!(loaded.diagnostics[0].message.contains("not cooked"));
}
