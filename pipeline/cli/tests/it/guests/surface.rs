//! `globalThis.voxel`, and the rest of what a script starts with.

use vxcook_core::Guest;
use vxcook_spec::pak::Directory;
use vxcook_spec::{Op, SIGNATURES};

use super::harness::{DEMO, Run};
use crate::project::{PAK, Project};

#[test]
fn each_op_has_a_function() {
    let (mut source, mut due) = (String::from("function frame() {}"), Vec::new());
    for signature in SIGNATURES {
        let numbers = &[1, -2, 3, -4, 5, -6, 7][..signature.numbers.len()];
        source += &format!("\nvoxel.{}(...{numbers:?}, 'é');", signature.name);
        due.push(format!(
            "{:?}",
            Op::decode(signature.code, numbers, Some("é")).unwrap()
        ));
    }
    source += "voxel.tint(0xffffffff); voxel.cam(1.9)";
    due.extend(["Tint { color: -1 }".into(), "Cam { x: 1, y: 0 }".into()]);
    assert_eq!(Run::new(&source).play("wait 1").log.ops, due);
}

#[test]
fn a_script_gets_the_paks_data_and_the_buttons() {
    let mut run = Run::new(
        "console.log(JSON.parse(voxel.gamedata()).maps.MOSSWOOD.index, voxel.audiodata().byteLength > 99);
        globalThis.frame = (buttons) => console.log(buttons, new Uint32Array(voxel.stats())[0]);",
    );
    assert_eq!(run.play("press start").printed(), ["2 true", "64 0", "0 1"]);
}

#[test]
fn chance_is_seeded_and_time_follows_the_tick() {
    let source = "let n = 0;
        function frame() {
            if (n++ === 90) console.log(Date.now(), new Date(), performance.now(), Math.random(), Math.random());
        }";
    let printed = Run::new(source).play("wait 91").printed();
    assert_eq!(printed, Run::new(source).play("wait 91").printed());
    let words: Vec<_> = printed[0].split(' ').collect();
    assert_eq!(words[..3], ["1500", "\"1970-01-01T00:00:01.500Z\"", "1500"]);
    assert!(words[3].starts_with("0.") && words[3] != words[4]);
}

#[test]
fn a_save_of_128_kib_is_kept_and_a_full_disk_is_an_answer() {
    let mut run = Run::new(
        "let n = 0;
        function frame() { console.log(voxel.load()?.length, voxel.save('é'.repeat(65536 - n++))); }",
    );
    assert_eq!(run.play("wait 1").printed(), ["undefined true"]);
    run.outside.borrow_mut().disk_is_full = true;
    let printed = run.play("wait 2").printed();
    assert_eq!(
        printed[2..],
        ["the game was not saved: the disk is full", "65536 false"]
    );
    assert!(run.has_sent("the disk is full"));
}

#[test]
fn an_edit_starts_on_an_empty_scene_with_what_the_script_kept() {
    let source = "let n = Number(voxel.reloaded());
        globalThis.beforeReload = () => String(n);
        globalThis.frame = () => { voxel.sky(0); console.log(++n); };";
    let mut run = Run::new(source);
    run.play("wait 2").printed();
    run.edit("a typo").play("wait 1").failure();
    assert!(!run.has_sent("Reset"));
    assert_eq!(run.edit(source).play("wait 1").printed(), ["3"]);
    assert!(run.has_sent("Reset"));
}

#[test]
fn a_script_restarts_when_data_that_it_has_read_changes() {
    let project = Project::demo();
    project.cook(&["--maps", "HARBOR_HOUSE"]);
    let other = project.read(PAK);
    let mut run = Run::new("voxel.gamedata(); console.log('boot'); function frame() {}");
    run.play("wait 1").printed();
    for (mut pak, boots) in [(&DEMO[..], 0), (&other[..], 1)] {
        let directory = Directory::read(&mut pak).unwrap();
        run.script.swap_pak(&directory, &mut pak).unwrap();
        assert_eq!(run.play("wait 1").printed().len(), boots);
    }
}

#[test]
fn a_hosts_message_stays_over_the_scripts_overlay_and_leaves_it_whole() {
    let mut run = Run::new("voxel.uiLabel(0, 0, 1, -1, 'mine'); function frame() {}");
    run.script.show_message(Some("theirs"));
    assert!(
        run.play("wait 2")
            .log
            .ops
            .last()
            .unwrap()
            .contains("theirs")
    );
    run.script.show_message(None);
    let ops = &run.play("wait 2").log.ops;
    assert_eq!(ops[ops.len() - 2], "UiOverlayClear");
    assert!(ops[ops.len() - 1].contains("mine"));
}

#[test]
fn a_tape_can_walk_a_script_that_draws_its_own_player() {
    let mut run = Run::new(
        "let x = 8;
        function frame(buttons) {
            if (buttons || x % 16 !== 8) x++;
            voxel.ent(0, 0, 0, x * 16, 0, 0, 0);
        }",
    );
    assert!(
        run.play("wait 1; walk r 3")
            .log
            .ops
            .last()
            .unwrap()
            .contains("x: 896")
    );
}
