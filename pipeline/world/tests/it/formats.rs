//! Every way in which Tiled saves a map or a tileset reads alike.

use serde_json::{Value, json};

use crate::fixture::{Project, TOWN, layer, pack_layer, packed, push, set};

const GIDS: [u32; 12] = [1, 1, 1, 1, 1, 5, 1, 4, 1, 1, 1, 3];

/// Saving the town after `change` gives the same world.
#[track_caller]
fn same(change: impl FnOnce(&Project, &mut Value)) {
    let project = Project::ejected();
    let world = project.world();
    let before = project.read(TOWN);
    // As rectangles, the objects stand alike whatever becomes of the tilesets.
    project.edit(TOWN, |map| {
        objects(map).for_each(|object| drop(object.as_object_mut().unwrap().remove("gid")));
        map["tilesets"].as_array_mut().unwrap().truncate(1);
    });
    project.edit(TOWN, |map| change(&project, map));
    assert_ne!(project.read(TOWN), before);
    project.assert_gives(&world, "after the change");
}

fn objects(map: &mut Value) -> impl Iterator<Item = &mut Value> {
    let layers = map["layers"].as_array_mut().unwrap().iter_mut();
    layers
        .filter_map(|layer| layer.get_mut("objects")?.as_array_mut())
        .flatten()
}

#[test]
fn every_json_encoding() {
    for compression in ["", "zlib", "gzip", "zstd"] {
        same(|_, map| pack_layer(map, compression));
    }
    same(|_, map| layer(map, "blocks")["data"] = GIDS.map(f64::from).into());
}

#[test]
fn every_xml_encoding() {
    let project = Project::cartridge();
    let world = project.world();
    let csv = GIDS.map(|gid| gid.to_string()).join(",\n");
    let tiles = GIDS.map(|gid| format!("<tile gid=\"{gid}\"/>")).concat();
    let base64 = ["", "zlib", "gzip", "zstd"].map(|kind| {
        let data = packed(&GIDS, kind);
        format!("<data encoding=\"base64\" compression=\"{kind}\">\n   {data}\n  </data>")
    });
    let plain = [
        format!("<data encoding=\"csv\">\n{csv}\n</data>"),
        format!("<data>{tiles}</data>"),
    ];
    for data in plain.iter().chain(&base64) {
        let text = include_str!("pier_town.tmx").replace("<data/>", data);
        project.write("maps/PIER_TOWN.tmx", text);
        project.assert_gives(&world, data);
        assert!(project.load().origins.maps["PIER_TOWN"][0].ends_with("PIER_TOWN.tmx"));
    }
}

#[test]
fn class_type_or_only_the_layer_names_an_object() {
    same(|_, map| objects(map).for_each(|object| object["class"] = object["type"].take()));
    same(|_, map| objects(map).for_each(|object| object["type"] = "".into()));
    same(|_, map| {
        for name in ["warps", "signs", "objects"] {
            layer(map, name)["name"] = "Object Layer 1".into();
        }
    });
}

#[test]
fn any_first_gid_and_several_pictures_of_one_tileset() {
    same(|_, map| {
        map["tilesets"] = json!([
            { "firstgid": 1000, "source": "..\\tilesets\\blocks_OVERWORLD__DUSK.tsj" },
            { "firstgid": 1, "source": "../tilesets/blocks_SHED.tsx" },
            { "firstgid": 129, "source": "../tilesets/blocks_OVERWORLD.tsj" },
        ]);
        let gids = GIDS
            .iter()
            .zip([128, 999].repeat(6))
            .map(|(gid, shift)| gid + shift);
        layer(map, "blocks")["data"] = gids.collect();
    });
}

#[test]
fn an_embedded_or_renamed_tileset() {
    same(|_, map| map["tilesets"] = json!([{ "firstgid": 1, "name": "blocks_OVERWORLD" }]));
    same(|_, map| {
        map["tilesets"] = json!([{ "firstgid": 1, "name": "mine" }]);
        set(&mut map["tilesets"][0], "gen1Tileset", "OVERWORLD");
    });
    same(|project, map| {
        project.rename("tilesets/blocks_OVERWORLD.tsj", "tilesets/Côte d'Azur.tsj");
        map["tilesets"][0]["source"] = "../Tilesets/côte d'azur.TSJ".into();
    });
}

#[test]
fn groups_with_offsets_and_notes() {
    same(|_, map| {
        for object in objects(map) {
            object["x"] = (object["x"].as_f64().unwrap() - 48.25).into();
        }
        for name in ["warps", "signs", "objects"] {
            layer(map, name)["offsetx"] = 48.into();
        }
        let inner = json!({ "type": "group", "offsetx": 16, "layers": map["layers"].take() });
        let sketch =
            json!({ "type": "tilelayer", "name": "blocks", "width": 1, "height": 1, "data": [2] });
        map["layers"] = json!([
            { "type": "group", "name": "_ideas", "layers": [sketch] },
            { "type": "imagelayer", "name": "photo" },
            { "type": "group", "name": "town", "offsetx": 32, "layers": [inner] },
        ]);
    });
}

#[test]
fn an_infinite_map_is_cut_to_what_is_painted() {
    same(|_, map| {
        // The town's corner is at block -2,1, so it straddles two chunks.
        let chunk = |left: i32| {
            let gid = |at: i32| match (left + at % 16 + 2, at / 16 - 1) {
                (x @ 0..4, y @ 0..3) => GIDS[(y * 4 + x) as usize],
                _ => 0,
            };
            let data: Value = (0..256).map(gid).collect();
            json!({ "x": left, "y": 0, "width": 16, "height": 16, "data": data })
        };
        map["infinite"] = true.into();
        map["layers"][0] =
            json!({ "type": "tilelayer", "name": "blocks", "chunks": [chunk(-16), chunk(0)] });
        for object in objects(map) {
            object["x"] = (object["x"].as_i64().unwrap() - 64).into();
            object["y"] = (object["y"].as_i64().unwrap() + 32).into();
        }
    });
}

#[test]
fn an_infinite_tmx_may_have_an_empty_layer() {
    let project = Project::cartridge();
    let world = project.world();
    let csv = GIDS.map(|gid| gid.to_string()).join(",");
    let layers = format!(
        r#"<data encoding="csv"><chunk x="0" y="0" width="4" height="3">{csv}</chunk></data>
        </layer><layer name="Tile Layer 2" width="4" height="3"><data encoding="csv"/>"#
    );
    let text = include_str!("pier_town.tmx").replace("<data/>", &layers);
    let text = text.replace(r#"infinite="0""#, r#"infinite="1""#);
    project.write("maps/PIER_TOWN.tmx", text);
    project.assert_gives(&world, "infinite");
}

#[test]
fn a_hexagons_turn_is_no_flip() {
    same(|_, map| layer(map, "blocks")["data"] = GIDS.map(|gid| gid | 1 << 28).into());
}

#[test]
fn tile_objects_hang_as_their_tileset_says() {
    for (alignment, [dx, dy]) in [("topleft", [0, 0]), ("center", [8, 8]), ("right", [16, 8])] {
        same(|_, map| {
            let icons = json!({ "firstgid": 500, "name": "icons", "objectalignment": alignment });
            push(&mut map["tilesets"], icons);
            for object in objects(map) {
                object["x"] = (object["x"].as_i64().unwrap() + dx).into();
                object["y"] = (object["y"].as_i64().unwrap() + dy).into();
                object["gid"] = (500_u32 | 1 << 31).into();
            }
        });
    }
}

#[test]
fn points_tile_objects_and_templates() {
    same(|_, map| {
        for object in objects(map) {
            object["x"] = (object["x"].as_f64().unwrap() + 13.5).into();
            (object["width"], object["height"]) = (0.into(), 0.into());
        }
    });
    same(|_, map| {
        for object in objects(map) {
            object["y"] = (object["y"].as_i64().unwrap() + 16).into();
            object["gid"] = 1.into();
        }
    });
    same(|project, map| {
        let sign = &mut layer(map, "signs")["objects"][0];
        let template = json!({ "type": "template", "object": sign });
        project.write("templates/sign.tj", template.to_string());
        *sign =
            json!({ "id": 7, "template": "../templates/sign.tj", "x": sign["x"], "y": sign["y"] });
    });
}

#[test]
fn a_template_s_tile_hangs_as_the_template_s_tileset_says() {
    same(|project, map| {
        let icons = json!({ "type": "tileset", "objectalignment": "topleft" });
        project.write("templates/icons.tsj", icons.to_string());
        let sign = &mut layer(map, "signs")["objects"][0];
        sign["gid"] = 1.into();
        let tileset = json!({ "firstgid": 1, "source": "icons.tsj" });
        let template = json!({ "type": "template", "tileset": tileset, "object": sign });
        project.write("templates/sign.tj", template.to_string());
        *sign =
            json!({ "id": 7, "template": "../templates/sign.tj", "x": sign["x"], "y": sign["y"] });
    });
}

#[test]
fn a_property_is_placed_though_its_name_stands_twice() {
    let project = Project::cartridge();
    let csv = GIDS.map(|gid| gid.to_string()).join(",");
    let text = include_str!("pier_town.tmx")
        .replace("<data/>", &format!("<data encoding=\"csv\">{csv}</data>"))
        .replacen("<map ", "<!-- name=\"index\" -->\n<map ", 1)
        .replacen(
            "<properties>",
            "<properties>\n<property name=\"index\" value=\"x\"/>",
            1,
        );
    let line = 1 + text
        .lines()
        .position(|line| line.contains("value=\"x\""))
        .unwrap();
    project.write("maps/PIER_TOWN.tmx", text);
    project.assert_finds(&[&format!(
        "error maps/PIER_TOWN.tmx line {line}: …`index` must be"
    )]);
}

#[test]
fn gen1recomp_s_workspace_shape() {
    same(|_, map| {
        let named = json!({
            "mapId": "PIER_TOWN", "label": "PierTown", "index": 0, "tileset": "OVERWORLD",
            "vanilla": true, "source": "elsewhere", "exactExport": false,
            "connectNorth": { "map": "ROUTE_DUNE", "offset": 1 },
        });
        for (name, value) in named.as_object().unwrap() {
            set(map, name, value.clone());
        }
    });
}

#[test]
fn properties_typed_as_text_or_in_the_old_shape() {
    same(|_, map| set(map, "borderBlock", " $02 "));
    same(|_, map| map["properties"] = json!({ "borderBlock": 2, "connectNorth": "Route Dune,1" }));
}

#[test]
fn byte_order_marks_line_ends_and_names() {
    let project = Project::ejected();
    let (world, text) = (project.world(), project.text(TOWN));
    let utf16 = format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    project.remove(TOWN);
    for (name, bytes) in [
        ("maps/pier town.TMJ", format!("\u{feff}{text}").into_bytes()),
        (
            "maps/Île du nord/PierTown.json",
            text.replace('\n', "\r\n").into_bytes(),
        ),
        ("maps/piertown.tmj", utf16),
    ] {
        project.write(name, bytes);
        project.assert_gives(&world, name);
        assert!(project.load().origins.maps["PIER_TOWN"][0].ends_with(name));
        project.remove(name);
    }
}

#[test]
fn accents_read_alike_whether_joined_or_apart() {
    let [joined, apart] = ["é", "e\u{301}"].map(|e| {
        let project = Project::ejected();
        project.rename("pier.gb", "e\u{301}.gb");
        let settings = project
            .text("vxcook.toml")
            .replace("pier.gb", &format!("{e}.gb"));
        project.write("vxcook.toml", settings);
        project.write(
            &format!("maps/Caf{e}.tmj"),
            project.read("maps/NET_SHED.tmj"),
        );
        project.write(
            "game.toml",
            format!("[text]\nTEXT_PIER_SIGN = 'CAF{e}'\n[charmap]\n'{e}' = 0xba"),
        );
        project.world()
    });
    assert!(joined.maps.contains_key("CAFÉ") && joined == apart);
}

#[test]
fn editors_litter_is_passed_over() {
    let project = Project::ejected();
    let world = project.world();
    for name in [
        ".#A.tmj",
        "A.tmj~",
        "A.tmj.swp",
        "A.bak.tmj",
        "._A.blk",
        "__MACOSX/A.tmj",
    ] {
        project.write(&format!("maps/{name}"), "junk");
    }
    project.assert_gives(&world, "among the litter");
}

#[test]
fn a_tsx_says_what_a_tsj_does() {
    let project = Project::cartridge();
    project
        .eject(|request| request.art = vec!["shed".into()])
        .unwrap();
    project.edit("tilesets/tiles_SHED.tsj", |sheet| {
        sheet["tiles"] = json!([{ "id": 7, "animation": [{ "tileid": 1 }, { "tileid": 2 }] }]);
        set(&mut sheet["tiles"][0], "walkable", true);
        push(&mut sheet["tiles"], json!({ "id": 9 }));
        set(&mut sheet["tiles"][1], "counter", false);
        set(sheet, "outdoor", true);
    });
    let world = project.world();
    let shed = &world.tilesets["SHED"];
    assert!(shed.outdoor && shed.counters.is_empty());
    assert_eq!((&shed.walkable, shed.animations[0].tile), (&[7].into(), 7));
    project.remove("tilesets/tiles_SHED.tsj");
    let tsx = r#"<?xml version="1.0" encoding="UTF-8"?>
        <tileset name="tiles_SHED" tilewidth="8" tileheight="8" columns="16">
         <properties><property name="outdoor" type="bool" value="true"/></properties>
         <image source="tiles_SHED.png" width="128" height="32"/>
         <tile id="7">
          <properties><property name="walkable" type="bool" value="true"/></properties>
          <animation><frame tileid="1" duration="9"/><frame tileid="2" duration="9"/></animation>
         </tile>
         <tile id="9"><properties><property name="counter" type="bool" value="false"/></properties></tile>
        </tileset>"#;
    project.write("tilesets/tiles_SHED.tsx", tsx);
    project.assert_gives(&world, "tsx");
}
