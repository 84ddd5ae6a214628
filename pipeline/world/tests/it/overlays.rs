//! A project's files change and add to its cartridge.

use serde_json::json;
use vxcook_model::shapes::Class;

use crate::fixture::{Project, TOWN, add, grey_png, layer, resize, set};

#[test]
fn a_painted_block_changes_that_map_alone() {
    let project = Project::ejected();
    let mut expected = project.world();
    project.edit(TOWN, |map| layer(map, "blocks")["data"][1] = 3.into());
    std::sync::Arc::make_mut(expected.maps.get_mut("PIER_TOWN").unwrap()).blocks[1] = 2;
    project.assert_gives(&expected, "one block");
}

#[test]
fn a_copied_map_is_a_new_one_that_can_be_warped_to() {
    let project = Project::ejected();
    project.write("maps/Boat House.tmj", project.read("maps/NET_SHED.tmj"));
    project.edit(TOWN, |map| {
        add(map, "warps", [0, 0], json!({ "destMap": "BOAT_HOUSE" }))
    });
    project.edit("maps/Boat House.tmj", |map| {
        add(map, "signs", [0, 0], json!({ "text": "AHOY THERE" }))
    });
    let world = project.world();
    let house = &world.maps["BOAT_HOUSE"];
    assert_eq!((&*house.label, &*house.tileset), ("BoatHouse", "SHED"));
    assert!(house.index >= 1000);
    assert_eq!(world.maps["PIER_TOWN"].warps[1].dest_map, "BOAT_HOUSE");
    assert!(world.game.tables["text"].contains("AHOY THERE"));

    project.write("maps/ATTIC.2x1.shed.blk", [0, 1]);
    let world = project.world();
    assert_eq!(world.maps["BOAT_HOUSE"].index, house.index);
    assert_eq!(world.maps["ATTIC"].blocks, [0, 1]);
    assert_ne!(world.maps["ATTIC"].index, house.index);
}

#[test]
fn a_map_can_grow() {
    let project = Project::ejected();
    project.edit(TOWN, |map| resize(map, 9, 7));
    project.remove("maps/NET_SHED.tmj");
    project.write("maps/NetShed.3x2.blk", [1, 1, 1, 0, 0, 4]);
    let world = project.world();
    let (town, shed) = (&world.maps["PIER_TOWN"], &world.maps["NET_SHED"]);
    assert_eq!((town.width, town.height, town.blocks.len()), (9, 7, 63));
    assert_eq!((shed.width, shed.blocks[5], shed.warps.len()), (3, 4, 1));
}

#[test]
fn blocksets_replace_and_extend_the_cartridge_s() {
    let project = Project::cartridge();
    project.write("blocksets/shed.bst", [[7; 16], [8; 16]].as_flattened());
    assert_eq!(project.world().tilesets["SHED"].blocks, [[7; 16], [8; 16]]);

    project
        .eject(|request| request.blocksets = vec!["PIER_TOWN".into()])
        .unwrap();
    project.edit("blocksets/OVERWORLD.tmj", |map| {
        layer(map, "tiles")["data"][5 * 4 + 1] = 10.into()
    });
    let world = project.world();
    let blocks = &world.tilesets["OVERWORLD"].blocks;
    assert_eq!((blocks.len(), &blocks[5][..3]), (6, &[0, 9, 0][..]));
}

#[test]
fn a_picture_and_a_blockset_make_a_new_tileset() {
    let project = Project::cartridge();
    project.write("tilesets/cave.png", grey_png([16, 8], &[0; 128]));
    project.assert_finds(&["warning tilesets/cave.png: the tileset CAVE has no blockset"]);
    project.write("blocksets/cave.bst", [1; 16]);
    project.write("maps/Hole.1x1.cave.blk", [0]);
    let world = project.world();
    assert_eq!(world.maps["HOLE"].tileset, "CAVE");
    assert_eq!(world.tilesets["CAVE"].tiles[1], [[3; 8]; 8]);
    assert!(world.shapes.contains_key("CAVE"));
}

#[test]
fn pins_for_a_tileset_a_map_and_a_position() {
    let project = Project::ejected();
    project.write(
        "pins/overworld.lua",
        "return { fence = { 2 }, ledge = { 9 } }",
    );
    let places = json!([{ "x": 3, "y": 4, "width": 2, "class": "water" }]);
    project.write(
        "pins/RouteDune.json",
        json!({ "cliff": [2], "places": places }).to_string(),
    );
    project.edit(TOWN, |map| {
        add(map, "pins", [1, 2], json!({ "shape": "Ground" }))
    });
    let world = project.world();
    assert_eq!(
        world.shapes["OVERWORLD"].pins,
        [(2, Class::Fence), (9, Class::Ledge)].into()
    );
    assert_eq!(world.shapes["SHED"].pins, [].into());
    let (dune, town) = (
        &world.maps["ROUTE_DUNE"].pins,
        &world.maps["PIER_TOWN"].pins,
    );
    assert_eq!(dune.tiles, [(2, Class::Cliff)].into());
    assert_eq!(
        dune.places,
        [[3, 4], [4, 4]].map(|at| (at, Class::Water)).into()
    );
    assert_eq!(
        town.places,
        [[2, 4], [3, 4], [2, 5], [3, 5]]
            .map(|at| (at, Class::Ground))
            .into()
    );
    assert!(town.tiles.is_empty());
}

#[test]
fn what_a_map_leaves_unsaid_follows_the_cartridge() {
    let project = Project::ejected();
    project.edit(TOWN, |map| set(map, "borderBlock", json!(null)));
    let manifest = project
        .text("pier.json")
        .replace("TEXT_PIER_SIGN", "TEXT_PIER_NOTICE");
    assert_eq!(project.world().maps["PIER_TOWN"].border_block, 2);
    // The file outlasts a new import, and says so when what it names is gone.
    project.write("pier.json", manifest);
    project.assert_finds(&["warning maps/PIER_TOWN.tmj cell…unknown text `TEXT_PIER_SIGN`"]);
}

#[test]
fn the_demo_world_is_clean() {
    let world = Project::demo().world();
    assert!(world.maps.len() >= 5 && world.colors.pack.is_some() && world.sound.is_some());
}
