//! `vxcook export`. `cargo xtask browser` also has Khronos's validator read it.

use serde_json::{Value, json};

use crate::cartridge::gamedata;
use crate::project::{Project, assert_says, stderr};

/// A file's JSON and its buffer.
fn export(project: &Project, args: &[&str]) -> (Value, Vec<u8>) {
    project.stdout(&[&["export", "--out", "../out/wörld.GLB"], args].concat());
    let file = project.read("../out/wörld.GLB");
    let word = |at: usize| u32::from_le_bytes(file[at..][..4].try_into().unwrap()) as usize;
    assert_eq!(
        (&file[..4], word(4), word(8)),
        (&b"glTF"[..], 2, file.len())
    );
    let (text, rest) = file[20..].split_at(word(12));
    (serde_json::from_slice(text).unwrap(), rest[8..].to_vec())
}

fn item<'a>(gltf: &'a Value, array: &str, number: &Value) -> &'a Value {
    &gltf[array][number.as_u64().unwrap() as usize]
}

fn nodes<'a>(gltf: &'a Value, numbers: &Value) -> Vec<&'a Value> {
    let numbers = numbers.as_array().unwrap().iter();
    numbers.map(|it| item(gltf, "nodes", it)).collect()
}

#[test]
fn maps_lie_as_in_the_editors_world_with_their_markers() {
    let project = Project::demo();
    let (gltf, buffer) = export(&project, &["harbor_town", "--connected"]);
    let maps = nodes(&gltf, &gltf["scenes"][0]["nodes"]);
    assert_eq!(maps.len(), 3);
    let world: Value = serde_json::from_slice(&project.read("vxcook.world")).unwrap();
    for placed in world["maps"].as_array().unwrap() {
        let file = |map: &Value| format!("maps/{}.tmj", map["name"].as_str().unwrap());
        let map = maps.iter().find(|it| placed["fileName"] == file(it));
        let metres = |key: &str| placed[key].as_i64().unwrap() / 16;
        assert_eq!(
            map.unwrap()["translation"],
            json!([metres("x"), 0, metres("y")])
        );
    }

    let town = &gamedata(&project)["maps"]["HARBOR_TOWN"];
    let markers = nodes(&gltf, &maps[0]["children"]);
    let lists = ["warps", "signs", "objects"].map(|list| town[list].as_array().unwrap());
    assert!(lists.iter().all(|list| !list.is_empty()));
    assert_eq!(
        markers.len(),
        lists.iter().map(|it| it.len()).sum::<usize>()
    );
    for (marker, record) in markers.iter().zip(lists.into_iter().flatten()) {
        assert_eq!(
            marker["translation"][0],
            record["x"].as_f64().unwrap() + 0.5
        );
        assert_eq!(
            marker["translation"][2],
            record["y"].as_f64().unwrap() + 0.5
        );
        assert!(marker["mesh"].is_null());
    }
    assert_eq!(markers[0]["name"], "HARBOR_TOWN_warp_1_HARBOR_HOUSE");

    // The town is 24 by 20 cells, and a tree may lean over its edge.
    let primitive = &item(&gltf, "meshes", &maps[0]["mesh"])["primitives"][0];
    let positions = item(&gltf, "accessors", &primitive["attributes"]["POSITION"]);
    for (bound, axis, metres) in [("min", 0, 0.0), ("max", 0, 24.0), ("max", 2, 20.0)] {
        assert!((positions[bound][axis].as_f64().unwrap() - metres).abs() < 1.0);
    }
    assert_eq!(gltf["samplers"][0]["magFilter"], 9728);
    let view = item(&gltf, "bufferViews", &gltf["images"][0]["bufferView"]);
    let png = &buffer[view["byteOffset"].as_u64().unwrap() as usize..];
    let mut reader = (png::Decoder::new(std::io::Cursor::new(png)).read_info()).unwrap();
    let mut texels = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut texels).unwrap();
    let texels = texels.as_chunks::<4>().0;
    assert!(texels.contains(&[0x8c, 0xcb, 0x5e, 0xff]), "no leaf green");
    let has_cutouts = texels.iter().any(|texel| texel[3] == 0);
    assert_eq!(gltf["materials"][0]["alphaMode"] == "MASK", has_cutouts);

    assert_eq!(
        export(&project, &["HARBOR_TOWN", "--connected"]),
        (gltf, buffer)
    );
}

#[test]
fn a_wrong_map_or_file_name_is_refused() {
    let project = Project::demo();
    let refusal = project.refusal(&["export", "MOSWOOD", "--out", "a.glb"]);
    assert_says(&refusal, &["MOSWOOD", "MOSSWOOD"]);
    assert!(!project.path("a.glb").exists());
    let source = project.run(&["export", "--out", "colors.toml"]);
    assert_eq!(source.status.code(), Some(2));
    assert_says(&stderr(&source), &["must end in .glb"]);
    let pak = project.refusal(&["export", "--pak", "font.png", "--out", "a.glb"]);
    assert_says(&pak, &["font.png", "not a pak"]);
}
