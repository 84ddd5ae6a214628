//! A loader that is used again redoes only what changed, and gives what a new one would.

use std::sync::Arc;

use serde_json::json;
use vxcook_world::Loader;

use crate::fixture::{Project, TOWN, add, everything, grey_png, layer, set};

#[test]
fn what_an_edit_leaves_alone_stays_shared() {
    let (project, mut loader) = (Project::ejected(), Loader::default());
    let before = project.load_with(&mut loader).world.unwrap();
    project.edit(TOWN, |map| layer(map, "blocks")["data"][0] = 2.into());
    let after = project.load_with(&mut loader).world.unwrap();
    assert_ne!(before.maps["PIER_TOWN"], after.maps["PIER_TOWN"]);
    assert!(Arc::ptr_eq(
        &before.maps["NET_SHED"],
        &after.maps["NET_SHED"]
    ));
    assert!(Arc::ptr_eq(
        &before.tilesets["SHED"],
        &after.tilesets["SHED"]
    ));
    assert!(Arc::ptr_eq(&before.shapes["SHED"], &after.shapes["SHED"]));
    assert!(Arc::ptr_eq(&before.art, &after.art));
    assert!(Arc::ptr_eq(&before.colors, &after.colors));
    assert!(Arc::ptr_eq(&before.game, &after.game));
}

#[test]
fn after_any_edits_a_reload_equals_a_first_load() {
    let (project, mut loader) = (Project::cartridge(), Loader::default());
    project.eject(everything(&project.world())).unwrap();
    let mut random = fastrand::Rng::with_seed(7);
    let toggle = |name: &str, bytes: &[u8]| match project.path(name).exists() {
        true => project.remove(name),
        false => project.write(name, bytes),
    };
    let mut sound = 0;
    for round in 0..50 {
        let (pick, n) = (random.u8(..11), random.u8(..5));
        match pick {
            0 => project.edit(TOWN, |map| layer(map, "blocks")["data"][3] = (n + 1).into()),
            1 => project.edit(TOWN, |map| {
                add(
                    map,
                    "signs",
                    [n.into(), 0],
                    json!({ "text": "A".repeat(round + 1) }),
                )
            }),
            2 => project.edit(TOWN, |map| set(map, "borderBlock", n + 1)),
            3 => project.edit("blocksets/SHED.tmj", |map| {
                layer(map, "tiles")["data"][0] = (n + 1).into()
            }),
            4 => project.write(
                "tilesets/tiles_SHED.png",
                grey_png([128, 32], &[n * 60; 128 * 32]),
            ),
            5 => project.write(
                "profile.lua",
                format!("return {{ heights = {{ wall = {n} }} }}"),
            ),
            6 => toggle("pins/PIER_TOWN.json", br#"{ "fence": [1] }"#),
            7 => toggle("maps/Loft.1x1.shed.blk", &[n]),
            8 => toggle("battle/front/eel.png", &grey_png([8, 8], &[n * 60; 64])),
            9 => toggle("game.toml", b"[text]\nTEXT_PIER_SIGN = 'NEW WORDS'"),
            _ => toggle(
                "colors.toml",
                b"[palettes]\nDUSK = ['#ffffff', '#aa0000', '#550000', '#000000']",
            ),
        }
        let (again, first) = (project.load_with(&mut loader), project.load());
        assert_eq!(again.diagnostics, first.diagnostics, "round {round}");
        assert_eq!(again.origins, first.origins, "round {round}");
        assert!(again.world == first.world, "round {round}");
        sound += usize::from(first.world.is_some());
    }
    assert!(sound >= 15, "{sound}");
}
