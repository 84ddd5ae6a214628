//! Oversized and damaged files are refused, and nothing panics.

use serde_json::{Value, json};
use vxcook_world::Loader;

use crate::fixture::{Project, TOWN, add, everything, grey_png, layer, pack_layer, packed, resize};

#[track_caller]
fn refused(name: &str, bytes: impl AsRef<[u8]>, pattern: &str) {
    let project = Project::cartridge();
    project.write(name, bytes);
    project.assert_finds(&[&format!("error {name}…{pattern}")]);
}

#[test]
fn a_map_has_255_blocks_a_side() {
    let project = Project::ejected();
    project.edit(TOWN, |map| resize(map, 255, 3));
    assert_eq!(project.world().maps["PIER_TOWN"].width, 255);
    project.edit(TOWN, |map| resize(map, 256, 3));
    project.assert_finds(&["error maps/PIER_TOWN.tmj: the map is 256×3 blocks…1 to 255"]);
    refused("maps/Big.256x1.shed.blk", [0; 256], "1 to 255");
}

#[test]
fn a_claimed_size_is_refused_before_it_is_allocated() {
    let project = Project::ejected();
    project.edit(TOWN, |map| {
        pack_layer(map, "zlib");
        (map["layers"][0]["width"], map["layers"][0]["height"]) = (json!(4e9), json!(4e9));
    });
    project.assert_finds(&["error maps/PIER_TOWN.tmj: layer `blocks`…1048576 cells"]);
    let chunk = |at: i32| json!({ "x": at, "y": at, "width": 1, "height": 1, "data": [1] });
    project.edit(TOWN, |map| {
        map["layers"][0]["chunks"] = json!([chunk(0), chunk(900_000)])
    });
    project.assert_finds(&["error maps/PIER_TOWN.tmj: layer `blocks`…erase stray tiles"]);
    refused(
        "font.png",
        grey_png([513, 1], &[0; 513]),
        "the limit is 512×512",
    );
}

#[test]
fn no_more_is_decompressed_than_the_layer_holds() {
    let project = Project::ejected();
    for compression in ["zlib", "gzip", "zstd"] {
        project.edit(TOWN, |map| {
            let blocks = layer(map, "blocks");
            blocks["data"] = packed(&vec![0; 100_000], compression).into();
            (blocks["encoding"], blocks["compression"]) = ("base64".into(), compression.into());
        });
        project.assert_finds(&["error maps/PIER_TOWN.tmj: …4×3 needs 12 cells, and it has more"]);
    }
}

#[test]
fn nesting_is_bounded() {
    const DEEP: usize = 100_000;
    refused("maps/A.tmj", "[".repeat(DEEP), "128 deep");
    refused("maps/A.tmx", "<group>".repeat(DEEP), "64 deep");
    refused(
        "game.toml",
        format!("a = {}", "[".repeat(DEEP)),
        "not valid TOML",
    );
    refused(
        "game.toml",
        format!("[{}a]", "a.".repeat(DEEP)),
        "not valid TOML",
    );
    refused(
        "pins/SHED.lua",
        format!("return {}", "{".repeat(DEEP)),
        "64",
    );
    let entities = r#"<!DOCTYPE map [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><map>&b;</map>"#;
    refused("maps/A.tmx", entities, "not valid XML");
    let project = Project::cartridge();
    project.write(&format!("maps/{}A.blk", "a/".repeat(9)), []);
    project.assert_finds(&["error maps/a: …may nest 8 deep"]);
}

#[test]
fn file_sizes_are_bounded() {
    let project = Project::cartridge();
    project.write("game.toml", vec![b' '; (4 << 20) + 1]);
    project.write("maps/A.tmj", vec![b' '; (16 << 20) + 1]);
    let sparse = std::fs::File::create(project.path("maps/B.blk")).unwrap();
    sparse.set_len((64 << 20) + 1).unwrap();
    project.assert_finds(&[
        "error game.toml: …4 MiB",
        "error maps/A.tmj: …16 MiB",
        "error maps/B.blk: …64 MiB",
    ]);
}

#[test]
fn one_file_s_findings_are_bounded() {
    let project = Project::ejected();
    project.edit(TOWN, |map| {
        (0..200).for_each(|x| add(map, "signs", [x, 99], json!({})))
    });
    let findings = project.findings();
    assert_eq!(findings.len(), 51);
    assert!(findings[50].contains("150 more findings"));
}

#[test]
fn no_id_can_lead_out_of_a_folder() {
    let project = Project::ejected();
    project.edit(TOWN, |map| {
        crate::fixture::set(map, "mapId", "../../ESCAPE")
    });
    project.assert_finds(&["error maps/PIER_TOWN.tmj: `../../ESCAPE` cannot be an id"]);

    let outer = Project::empty();
    let project = Project::cartridge();
    let away = outer.path("ESCAPE").to_string_lossy().replace('\\', "/");
    for id in ["../ESCAPE", &format!("../../../../../../../..{away}")] {
        let manifest = Project::cartridge().text("pier.json");
        project.write("pier.json", manifest.replace("NET_SHED", id));
        project.assert_finds(&["error pier.json: …is no id"]);
        let before = project.files();
        assert!(project.eject(|request| request.all_maps = true).is_err());
        assert_eq!((project.files(), outer.files()), (before, Vec::new()));
    }
}

/// Replaces one value, somewhere in the tree, with one that no editor would save.
fn spoil(value: &mut Value, random: &mut fastrand::Rng) {
    let members: Vec<&mut Value> = match value {
        _ if random.u8(..12) == 0 => Vec::new(),
        Value::Array(items) => items.iter_mut().collect(),
        Value::Object(members) => members.values_mut().collect(),
        _ => Vec::new(),
    };
    if let Some(member) = random.choice(members) {
        return spoil(member, random);
    }
    let odd = json!([
        null,
        -1,
        0,
        255,
        256,
        1e300,
        -1e300,
        4_294_967_295_u32,
        0.5,
        "",
        "é\0",
        "1>",
        [],
        {},
        true
    ]);
    *value = odd[random.usize(..15)].clone();
}

#[test]
fn spoilt_tiled_files_never_panic_or_give_an_unsound_world() {
    let project = Project::cartridge();
    project.eject(everything(&project.world())).unwrap();
    let (mut loader, mut random) = (Loader::default(), fastrand::Rng::with_seed(4));
    let mut refusals = 0;
    for round in 0..120 {
        let name = [
            TOWN,
            "tilesets/tiles_OVERWORLD.tsj",
            "blocksets/OVERWORLD.tmj",
        ][round % 3];
        let clean = project.read(name);
        project.edit(name, |root| (0..3).for_each(|_| spoil(root, &mut random)));
        match project.load_with(&mut loader).world {
            Some(world) => {
                for map in world.maps.values() {
                    let count = world.tilesets[&map.tileset].blocks.len();
                    assert_eq!(map.blocks.len(), usize::from(map.width * map.height));
                    assert!(map.blocks.iter().all(|&block| usize::from(block) < count));
                }
            }
            None => refusals += 1,
        }
        project.write(name, clean);
    }
    assert!((10..110).contains(&refusals), "{refusals}");
}
