//! The commands around a cook.

use std::fs;

use serde_json::Value;

use crate::edits::{ROAD, with_block};
use crate::project::{CACHE, PAK, Project, assert_says, stderr, vxcook};

#[test]
fn explain_names_the_file_or_setting_behind_redone_work() {
    let project = Project::demo();
    project.cook(&[]);
    project.write(ROAD, with_block(&project, ROAD, [5, 2], 3));
    project.cook(&[]);
    project.cook(&[]);
    let said = project.stdout(&["explain"]);
    assert_says(&said, &["meshed (1,0)", "maps/COAST_ROAD.tmj changed"]);
    assert!(!said.contains("MOSSWOOD"), "{said}");

    project.cook(&["--tree-boxes"]);
    let said = project.stdout(&["explain"]);
    assert_says(&said, &["MOSSWOOD", "--tree-boxes went from off to on"]);
}

#[test]
fn explain_names_a_change_of_code() {
    let project = Project::demo();
    let flags = ["--maps", "HARBOR_HOUSE"];
    project.cook(&flags);
    // The note starts with the fingerprint of the stages, as a length and hex digits.
    let cache = vxcook_cache::Cache::open(&project.path(CACHE), Default::default());
    let session = cache.begin();
    let mut basis = cache.note("basis").unwrap();
    basis[1] = b'x';
    cache.set_note("basis", basis);
    session.finish(&[]);
    drop(cache);

    fs::remove_file(project.path(PAK)).unwrap();
    project.cook(&flags);
    let said = project.stdout(&["explain"]);
    assert_says(&said, &["the code of vxcook's stages changed"]);
}

#[test]
fn explain_names_the_pin_that_shaped_a_place() {
    let project = Project::demo();
    let pins = r#"{"places": [{"x": 10, "y": 8, "class": "cliff"}]}"#;
    project.write("pins/COAST_ROAD.json", pins);
    let said = project.stdout(&["explain", "coast_road", "5,4"]);
    let file = format!("pins{}COAST_ROAD.json", std::path::MAIN_SEPARATOR);
    assert_says(&said, &["is cliff", &file]);
    let said = project.refusal(&["explain", "COAST_RAOD"]);
    assert_says(&said, &["did you mean `COAST_ROAD`"]);
}

#[test]
fn diff_names_the_maps_and_chunks_that_differ() {
    let project = Project::demo();
    project.cook(&["--out", "before.vxpak"]);
    project.cook(&[]);
    project.stdout(&["diff", "before.vxpak", PAK]);

    project.write(ROAD, with_block(&project, ROAD, [5, 2], 3));
    project.cook(&[]);
    let output = project.run(&["diff", "before.vxpak", PAK]);
    assert_eq!(output.status.code(), Some(1));
    let said = String::from_utf8(output.stdout).unwrap();
    assert_says(&said, &["chunk 1,0 of COAST_ROAD"]);
    assert_eq!(said.matches("chunk ").count(), 1, "{said}");
}

#[test]
fn inspect_lists_every_map_and_refuses_other_files() {
    let project = Project::demo();
    project.cook(&[]);
    let said = project.stdout(&["inspect", PAK]);
    assert_says(&said, &["VXPK 9", "MOSSWOOD", "HARBOR_HOUSE", "PSP"]);
    assert_says(&project.refusal(&["inspect", "font.png"]), &["font.png"]);
}

#[test]
fn every_command_that_cooks_heeds_the_variables() {
    let project = Project::demo();
    for (value, flags) in [("1", &["--tree-boxes", "--keep-hidden"][..]), ("0", &[])] {
        let mut inspect = project.command(&["inspect"]);
        inspect.envs([("VOXEL_TREE_BOXES", value), ("VOXEL_KEEP_HIDDEN", value)]);
        assert!(inspect.output().unwrap().status.success());
        assert_eq!(project.pak_digest(), project.clean_digest(flags));
    }
}

#[test]
fn cache_clear_deletes_the_work_and_nothing_else() {
    let project = Project::demo();
    project.cook(&[]);
    let strangers = ["notes.txt", "v1/packs/mine.txt"].map(|name| format!("{CACHE}/{name}"));
    strangers
        .iter()
        .for_each(|file| project.write(file, "mine"));
    assert!(cached_bytes(&project) > 0);
    project.stdout(&["cache", "verify"]);
    project.stdout(&["cache", "clear"]);
    assert_eq!(cached_bytes(&project), 0);
    assert!(strangers.iter().all(|file| project.text(file) == "mine"));
}

#[test]
fn the_projects_size_cap_holds_and_spares_the_current_cook() {
    let project = Project::demo();
    project.cook(&[]);
    let whole = cached_bytes(&project);
    project.append("vxcook.toml", "\n[cache]\nmax_size = \"1K\"\n");
    let flags = ["--maps", "HARBOR_HOUSE"];
    project.cook(&flags);
    assert!(cached_bytes(&project) < whole / 10);
    fs::remove_file(project.path(PAK)).unwrap();
    assert_eq!(project.cook(&flags).ran("mesh"), 0);
    project.stdout(&["cache", "gc"]);
    assert_eq!(cached_bytes(&project), 0);
}

fn cached_bytes(project: &Project) -> u64 {
    let info: Value = serde_json::from_str(&project.stdout(&["cache", "info", "--json"])).unwrap();
    info["bytes"].as_u64().unwrap()
}

#[test]
fn timings_are_a_chrome_trace_of_the_stages() {
    let project = Project::demo();
    let game = project.read("game.toml");
    assert_says(
        &project.refusal(&["cook", "--timings", "game.toml"]),
        &["other than a trace"],
    );
    assert_eq!(project.read("game.toml"), game);
    project.cook(&["--timings", "trace.json", "--no-cache"]);
    project.cook(&["--timings", "trace.json"]);
    let trace: Vec<Value> = serde_json::from_slice(&project.read("trace.json")).unwrap();
    for name in ["load", "classify", "measure", "chunk", "pak"] {
        assert!(trace.iter().any(|event| event["name"] == name), "{name}");
    }
}

#[test]
fn a_closed_pipe_does_not_change_the_status() {
    let project = Project::demo();
    project.cook(&["--out", "a.vxpak", "--tree-boxes"]);
    project.cook(&["--out", "b.vxpak"]);
    for (line, status) in [
        ("diff a.vxpak b.vxpak", 1),
        ("diff a.vxpak a.vxpak", 0),
        ("inspect a.vxpak", 0),
        ("cache info", 0),
        ("cache verify", 0),
    ] {
        let closed = std::io::pipe().unwrap().1;
        let mut command = project.command(&line.split(' ').collect::<Vec<_>>());
        assert_eq!(
            command.stdout(closed).status().unwrap().code(),
            Some(status),
            "{line}"
        );
    }
}

#[test]
fn the_project_is_the_nearest_one_upwards() {
    let project = Project::demo();
    let cook_in = |dir| vxcook().current_dir(dir).arg("cook").output().unwrap();
    assert!(cook_in(project.path("maps")).status.success());
    assert!(project.path(PAK).exists());
    let outside = cook_in(project.scratch.path().to_owned());
    assert_eq!(outside.status.code(), Some(1));
    assert_says(&stderr(&outside), &["vxcook init"]);
}

#[test]
fn wrong_usage_has_status_two() {
    for args in [
        &["cook", "--jobs", "0"][..],
        &["cook", "--shard", "3/2"],
        &["bake"],
    ] {
        let output = vxcook().args(args).output().unwrap();
        assert_eq!(output.status.code(), Some(2), "{args:?}");
    }
}

#[test]
fn a_url_that_cannot_work_is_wrong_usage_and_is_not_repeated() {
    let project = Project::demo();
    for url in [
        "",
        "127.0.0.1:1",
        "http://127.0.0.1:1",
        "grpc://:1",
        "grpc://me:hunter2@127.0.0.1:1",
    ] {
        let output = project.run(&["cook", "--remote-cache", url]);
        let said = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(2), "{url}: {said}");
        assert!(said.contains("URL") && !said.contains("hunter2"), "{said}");
    }
}

#[test]
fn completions_cover_the_commands() {
    let output = vxcook().args(["completions", "bash"]).output().unwrap();
    assert_says(
        &String::from_utf8_lossy(&output.stdout),
        &["--remote-cache", "eject"],
    );
}
