//! Scripts through `init`, `cook`, `replay` and `psp`.

use std::fs;
use std::path::Path;

use vxcook_core::Bundle;

use super::harness::DEMO;
use crate::project::{PAK, Project, assert_says, stderr};

/// A header whose eight parts are all empty.
pub const EBOOT: &[u8] = b"\0PBP\0\0\x01\0(\0\0\0(\0\0\0(\0\0\0(\0\0\0(\0\0\0(\0\0\0(\0\0\0(\0\0\0";
const REPLAY: [&str; 6] = [
    "replay",
    "demo.vxpak",
    "--guest",
    "game.js",
    "--trace",
    "in.vtrace",
];

/// The demo with a script, its pak, and a trace of two ticks.
pub fn project(script: &str) -> Project {
    let project = Project::demo();
    project.append(
        "vxcook.toml",
        "[guest]\nscript = 'game.js'\n[cook]\nmaps = ['HARBOR_HOUSE']\n",
    );
    project.write(
        "vxcook.toml",
        project
            .text("vxcook.toml")
            .replace("\"HARBOR_TOWN\"\ncell = [10, 12]", "'HARBOR_HOUSE'"),
    );
    project.write("game.js", script);
    project.write("demo.vxpak", &*DEMO);
    project.write("in.vtrace", "voxtrace 1\nt 0 16\no 3\nt 1 0\nm end\n");
    fs::create_dir(project.path("lib")).unwrap();
    project
}

#[test]
fn the_starter_quest_is_played_to_its_end_and_resumed_after_a_restart() {
    let outer = Project::demo();
    outer.stdout(&["init", "../mine", "--game"]);
    let project = Project::copy_of(&outer.path("../mine"));
    assert!(project.text("game.js").lines().count() < 150);
    project.cook(&[]);
    let play = |name: &str| {
        let tape = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("../../goldens/quest")
            .join(name);
        let flags = [
            "replay", PAK, "--guest", "game.js", "--save", "my.save", "--tape",
        ];
        project.command(&flags).arg(tape).output().unwrap()
    };
    assert_says(&stderr(&play("resume.tape")), &["the walk is stuck"]);
    let played = play("play.tape");
    assert!(played.status.success(), "{}", stderr(&played));
    assert_says(&stderr(&played), &["quest finished"]);
    assert_says(
        &project.text("my.save"),
        &["HARBOR_WORKSHOP", "\"finished\":true"],
    );
    // Its last steps go through where the keeper stood.
    let resumed = play("resume.tape");
    assert_eq!(
        (resumed.status.code(), stderr(&resumed)),
        (Some(0), String::new())
    );
}

#[test]
fn a_replay_takes_only_buttons_and_marks_and_boot_belongs_to_tick_0() {
    let project = project("voxel.sky(0); function frame(buttons) { voxel.cam(buttons, 0); }");
    project.stdout(&[&REPLAY[..], &["--save-trace", "out.vtrace"]].concat());
    let due = "voxtrace 1\nt 0 16\no 75 0\no 12 16 0\nt 1 0\no 12 0 0\nm end\n";
    assert_eq!(project.text("out.vtrace"), due);
}

#[test]
fn modules_are_found_and_an_error_names_its_own_file() {
    let project = project("import { go } from './lib/a.js';\nglobalThis.frame = go;");
    project.write("lib/a.js", "import items from '../items.json';\nexport function go() {\n  throw new Error(items[0]);\n}");
    project.write("items.json", "[\"\\u001b[2Jkey\"]");
    let error = project.refusal(&REPLAY);
    assert_says(
        &error,
        &["error: Error: \u{fffd}[2Jkey", "at go (lib/a.js:3:"],
    );
}

#[test]
fn the_time_zone_changes_nothing() {
    let project = project(
        "function frame() {}
        const day = new Date(2000, 0, 2, 3);
        console.log(+day, day.getHours(), Date.parse('2000-01-02T03:00'), +new Date('Jan 2 2000 03:00'), `${day}`);",
    );
    let output = project
        .command(&REPLAY)
        .env("TZ", "JST-9")
        .output()
        .unwrap();
    let due = "946782000000 3 946782000000 946782000000 Sun, 02 Jan 2000 03:00:00 GMT\n";
    assert_eq!(stderr(&output), due);
}

#[test]
fn a_cook_locks_every_module_and_runs_none() {
    let project = project("import './lib/a.js'; console.log('ran'); for (;;) {}");
    project.write("lib/a.js", "not even JavaScript");
    assert!(!stderr(&project.run(&["cook"])).contains("ran\n"));
    assert_says(&project.text("vxcook.lock"), &["game.js", "lib/a.js"]);
    project.write("lib/a.js", "");
    assert_says(
        &project.refusal(&["cook", "--locked"]),
        &["lib/a.js has changed"],
    );
    project.write("lib/a.js", vec![b' '; 4 << 20]);
    assert_says(&project.refusal(&["cook"]), &["lib/a.js", "4 MiB"]);
    fs::remove_file(project.path("game.js")).unwrap();
    assert_says(
        &project.refusal(&["cook"]),
        &["the script is missing", "game.js"],
    );
}

#[test]
fn a_script_has_at_most_256_files() {
    let project = project("import './lib/1.js';");
    for n in 1..256 {
        project.write(&format!("lib/{n}.js"), format!("import './{}.js';", n + 1));
    }
    project.cook(&["--maps", "HARBOR_HOUSE"]);
    project.write("lib/256.js", "");
    assert_says(&project.refusal(&["cook"]), &["lib/256.js", "256 files"]);
}

#[cfg(unix)]
#[test]
fn a_module_cannot_be_a_link_out_of_the_project() {
    let project = project("import './lib/a.json';");
    project.write("../private.json", "1");
    std::os::unix::fs::symlink("../../private.json", project.path("lib/a.json")).unwrap();
    assert_says(&project.refusal(&REPLAY), &["link out of the project"]);
}

#[cfg(unix)]
#[test]
fn a_save_that_is_cut_off_leaves_the_old_one() {
    let project = project("function frame() {} console.log(voxel.save('x'.repeat(100000)));");
    project.write("my.save", "old");
    // Past the size limit a write fails as on a full disk, or else its signal kills the writer.
    for trap in ["trap '' XFSZ;", ""] {
        // Whatever started the tests may ignore the signal for good, as Python does.
        let mut probe = std::process::Command::new("sh");
        probe.args(["-c", &format!("{trap} ulimit -c 0; kill -s XFSZ $$")]);
        let is_alive = probe.status().unwrap().success();
        let output = std::process::Command::new("sh")
            .current_dir(project.path(""))
            .args([
                "-c",
                &format!("{trap} ulimit -c 0; ulimit -f 64; exec \"$@\""),
                "sh",
            ])
            .arg(env!("CARGO_BIN_EXE_vxcook"))
            .args(REPLAY)
            .args(["--save", "my.save"])
            .output()
            .unwrap();
        assert_eq!(stderr(&output).ends_with("\nfalse\n"), is_alive);
        assert_eq!(output.status.success(), is_alive);
        assert_eq!(project.text("my.save"), "old");
    }
}

#[test]
fn psp_stages_the_script_with_the_program_that_runs_it() {
    let project = project("import './lib/a.js';");
    project.write("lib/a.js", "1");
    project.write("../EBOOT.PBP", EBOOT);
    let psp = ["psp", "--eboot", "../EBOOT.PBP"];
    assert_says(
        &project.refusal(&psp),
        &["cannot run a script", "EBOOT-JS.PBP"],
    );

    let with_script = [EBOOT, Bundle::FILE_NAME.as_bytes()].concat();
    project.write("../EBOOT-JS.PBP", &with_script);
    project.stdout(&psp);
    let staged = |name| format!("dist/PSP/GAME/VOXELMON/{name}");
    assert_eq!(project.read(&staged("EBOOT.PBP")), with_script);
    let bundle = Bundle::parse(project.read(&staged(Bundle::FILE_NAME))).unwrap();
    assert!(
        bundle
            .files()
            .map(|file| file.0)
            .eq(["game.js", "lib/a.js"])
    );

    project.stdout(&[&psp[..], &["--pak", "demo.vxpak"]].concat());
    assert_eq!(project.read(&staged("EBOOT.PBP")), EBOOT);
    assert!(!project.path(&staged(Bundle::FILE_NAME)).exists());
}
