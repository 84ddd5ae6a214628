//! Named doors, markers, added maps, and the words of messages.

use std::process::Command;

use serde_json::{Value, json};
use vxcook_world::eject::add_map;

use crate::fixture::{Project, TOWN, add, layer, png, push, set};

const SHED: &str = "maps/NET_SHED.tmj";

fn first_warp(map: &mut Value) -> &mut Value {
    &mut layer(map, "warps")["objects"][0]
}

#[test]
fn a_door_names_its_other_end_however_that_is_numbered() {
    let project = Project::ejected();
    project.edit(SHED, |map| {
        first_warp(map)["name"] = "Front door".into();
        set(first_warp(map), "destMap", "LAST_MAP.shed");
        for warp in layer(map, "warps")["objects"].as_array_mut().unwrap() {
            set(warp, "warpIndex", Value::Null);
        }
        add(map, "warps", [0, 0], json!({ "destMap": "pier_town.1" }));
    });
    project.edit(TOWN, |map| {
        first_warp(map)["name"] = "shed".into();
        set(first_warp(map), "destMap", "NET_SHED.front_door");
    });
    let world = project.world();
    let [town, shed] = ["PIER_TOWN", "NET_SHED"].map(|id| &world.maps[id].warps);
    assert_eq!((&*town[0].dest_map, town[0].dest_warp), ("NET_SHED", 2));
    assert_eq!((&*shed[0].dest_map, shed[0].dest_warp), ("PIER_TOWN", 1));
    assert_eq!((&*shed[1].dest_map, shed[1].dest_warp), ("LAST_MAP", 1));

    project.edit(TOWN, |map| {
        set(first_warp(map), "destMap", "NET_SHED.frnt door")
    });
    project.assert_finds(&[
        "error maps/PIER_TOWN.tmj cell…no warp named `frnt door` (did you mean `Front door`?)",
    ]);
    project.edit(TOWN, |map| {
        set(first_warp(map), "destMap", "NET_SHED.front door")
    });
    project.edit(SHED, |map| {
        let warps = layer(map, "warps")["objects"].as_array_mut().unwrap();
        warps.last_mut().unwrap()["name"] = "front door".into();
    });
    project.assert_finds(&["error maps/PIER_TOWN.tmj cell…two warps are named"]);
}

#[test]
fn a_bare_marker_is_the_object_that_it_shows() {
    let project = Project::ejected();
    let before = project.world();
    let (sprite, _) = before.game.sprite_sheets.first_key_value().unwrap();
    project.edit(TOWN, |map| {
        let first = map["tilesets"][1]["firstgid"].as_u64().unwrap();
        for (id, tile) in [(90, 16), (91, 6), (92, 0)] {
            let marker = json!({ "id": id, "gid": first + tile, "x": 16, "y": 32, "width": 16, "height": 16 });
            push(&mut layer(map, "pins")["objects"], marker);
        }
    });
    let world = project.world();
    let town = &world.maps["PIER_TOWN"];
    let (character, sign) = (town.objects.last().unwrap(), town.signs.last().unwrap());
    assert_eq!(
        (&character.sprite, character.x, character.y),
        (sprite, 1, 2)
    );
    assert_eq!((sign.x, sign.y), (1, 2));
    assert_eq!(town.props[0].generator.as_deref(), Some("vxcook/rock"));
}

#[test]
fn an_ejected_map_is_read_without_the_markers() {
    let project = Project::ejected();
    let world = project.world();
    project.remove("tiled/vxcook-markers.tsj");
    project.assert_gives(&world, "no markers");
}

#[test]
fn a_map_is_added_behind_a_door_of_the_cartridge_of_json_or_of_xml() {
    let xml = Project::ejected();
    xml.remove(TOWN);
    let data = r#"<data encoding="csv">1,1,1,1,1,5,1,4,1,1,1,3</data>"#;
    // Without a number the old door would count after the new one, which lies above it.
    let door = r#"<property name="destMap" value="NET_SHED"/>"#;
    let numbered = format!(r#"{door}<property name="warpIndex" type="int" value="1"/>"#);
    let tmx = include_str!("pier_town.tmx").replace("<data/>", data);
    let tmx = tmx.replace(door, &numbered);
    xml.write("maps/PIER_TOWN.tmx", &tmx);
    for project in [&Project::cartridge(), &Project::ejected(), &xml] {
        let before = project.world();
        add_map(&project.path(""), "boat house", ("PIER_TOWN", [0, 1]), None).unwrap();
        let world = project.world();
        let (town, house) = (&world.maps["PIER_TOWN"], &world.maps["BOAT_HOUSE"]);
        let (door, others) = town.warps.split_last().unwrap();
        assert_eq!(others, before.maps["PIER_TOWN"].warps);
        assert_eq!(
            (door.x, door.y, &*door.dest_map, door.dest_warp),
            (0, 1, "BOAT_HOUSE", 1)
        );
        assert_eq!(house.blocks, world.maps["NET_SHED"].blocks);
        assert_eq!(
            (&*house.warps[0].dest_map, house.warps[0].dest_warp as usize),
            ("PIER_TOWN", town.warps.len())
        );
    }
    let grown = xml.text("maps/PIER_TOWN.tmx");
    assert!(tmx.lines().all(|line| grown.contains(line)));

    let counted = tmx.replacen("<map ", "<map nextlayerid=\"20\" nextobjectid=\"30\" ", 1);
    xml.write("maps/PIER_TOWN.tmx", counted);
    xml.remove("maps/BOAT_HOUSE.tmj");
    for (name, cell) in [("HUT", [0, 1]), ("LOFT", [1, 1])] {
        add_map(&xml.path(""), name, ("PIER_TOWN", cell), None).unwrap();
    }
    let grown = xml.text("maps/PIER_TOWN.tmx");
    assert!(
        grown.contains("nextlayerid=\"21\" nextobjectid=\"32\""),
        "{grown}"
    );
}

#[test]
fn no_map_is_added_if_that_would_renumber_a_door() {
    let project = Project::ejected();
    project.edit(TOWN, |map| {
        for warp in layer(map, "warps")["objects"].as_array_mut().unwrap() {
            set(warp, "warpIndex", Value::Null);
        }
    });
    let (files, town) = (project.files(), project.read(TOWN));
    let errors = add_map(&project.path(""), "HUT", ("PIER_TOWN", [0, 0]), None).unwrap_err();
    assert!(errors[0].message.contains("`warpIndex`"), "{errors:?}");
    assert_eq!((project.files(), project.read(TOWN)), (files, town));
}

#[test]
#[ignore = "needs tiled"]
fn tiled_saves_an_untouched_map_as_it_was_ejected() {
    let project = Project::ejected();
    let mut tiled = Command::new("tiled");
    tiled
        .env("QT_QPA_PLATFORM", "offscreen")
        .args(["--export-map", "json"]);
    assert!(
        tiled
            .args([TOWN, "maps/saved.bak"].map(|it| project.path(it)))
            .status()
            .unwrap()
            .success()
    );
    // Without the project, which the command line cannot open, Tiled drops the names of lists.
    let lines = |file| {
        let text = project.text(file);
        let kept = text
            .lines()
            .filter(|line| !line.contains("\"propertytype\"") && !line.contains("version\""));
        String::from_iter(kept.flat_map(str::split_whitespace))
    };
    assert_eq!(lines(TOWN), lines("maps/saved.bak"));
}

#[test]
fn messages_say_what_is_so() {
    let project = Project::ejected();
    let many: Vec<u8> = (0..=255).flat_map(|at| [at % 34 * 7; 3]).collect();
    project.write(
        "sprites/mom.png",
        png([16, 16], (png::ColorType::Rgb, 8), &[], &many),
    );
    project.edit(TOWN, |map| {
        add(map, "objects", [0, 0], json!({ "sprite": "boy" }));
        add(map, "signs", [0, 0], json!({ "text": "Ж" }));
        set(map, "connectWest", "NET_SHED");
    });
    project.assert_finds(&[
        "warning sprites/mom.png…has 34 colours and turns into four greys",
        "error…unknown sprite `SPRITE_BOY` (expected one of",
        "warning…no glyph for…replace the cartridge's font",
        "warning…give NET_SHED an east connection",
    ]);
}
