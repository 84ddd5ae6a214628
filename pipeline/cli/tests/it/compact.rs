//! The compact pak: that it holds what VXPK 9 does, and that everything works on it.

use std::fs;

use fastrand::Rng;
use vxcook_spec::pak::Format;

use crate::edits::{self, ROAD, with_block};
use crate::project::{CACHE, PAK, Project, assert_says, files_under, stderr};

const COMPACT: [&str; 2] = ["--format", "compact"];

fn compact_demo() -> Project {
    let project = Project::demo();
    project.append("vxcook.toml", "\n[cook]\nformat = \"compact\"\n");
    project
}

/// Cooks both formats, and compares their contents and every map's frames at each quality.
pub fn assert_formats_agree(project: &Project, flags: &[&str], views: &[&[&str]]) {
    let paks = ["../a/plain.vxpak", "../b/compact.vxpak"];
    let plain = project.cook(&[&["--out", paks[0]], flags].concat());
    let compact = project.cook(&[&["--out", paks[1]], &COMPACT[..], flags].concat());
    assert_eq!(plain.diagnostics(), compact.diagnostics());
    assert!(project.read(paks[1]).len() * 10 < project.read(paks[0]).len());
    let said = project.run(&["diff", paks[0], paks[1]]).stdout;
    assert_says(
        &String::from_utf8_lossy(&said),
        &["the same things in different formats"],
    );
    for quality in ["psp", "vita", "desktop"] {
        for view in views {
            let shots = [
                "shots",
                "--out",
                "../shots",
                "--print-hashes",
                "--quality",
                quality,
            ];
            let [plain, compact] =
                paks.map(|pak| project.stdout(&[&shots[..], view, &["--pak", pak]].concat()));
            assert!(plain.lines().count() > 2);
            assert_eq!(plain, compact, "{quality}");
        }
    }
}

#[test]
fn both_formats_hold_the_same_and_draw_the_same() {
    let project = Project::demo();
    assert_formats_agree(&project, &[], &[&["--scale", "1"]]);
    assert_formats_agree(&project, &["--keep-hidden", "--tree-boxes"], &[]);
}

#[test]
fn the_flag_overrides_the_project_and_the_lock_records_the_format() {
    let project = Project::demo();
    let format = || Format::of(&project.read(PAK)).unwrap();
    project.cook(&[]);
    assert_eq!(format(), Format::Vxpk9);
    assert!(!project.text("vxcook.lock").contains("vxpk9"));
    let refusal = project.refusal(&["cook", "--locked", "--format", "compact"]);
    assert_says(&refusal, &["--format is compact, and was vxpk9"]);

    project.append("vxcook.toml", "\n[cook]\nformat = \"compact\"\n");
    project.cook(&[]);
    project.cook(&["--locked", "--verify"]);
    assert_eq!(format(), Format::Compact);
    project.cook(&["--format", "vxpk9"]);
    assert_eq!(format(), Format::Vxpk9);

    project.write(
        "vxcook.toml",
        project
            .text("vxcook.toml")
            .replace("\"compact\"", "\"small\""),
    );
    assert_says(
        &project.refusal(&["cook"]),
        &["vxcook.toml", "`compact` or `vxpk9`"],
    );
}

#[test]
fn an_edit_measures_one_map_and_meshes_one_chunk() {
    let project = compact_demo();
    let (first, original) = (project.cook(&[]), project.read(ROAD));
    assert_eq!(first.stages_that_ran().len(), 7);
    project.write(ROAD, with_block(&project, ROAD, [5, 2], 3));
    let edited = project.cook(&[]);
    assert_eq!(edited.ran("measure"), 1);
    assert_eq!(edited.meshed(), [("COAST_ROAD".to_owned(), 1, 0)]);

    project.write(ROAD, original);
    let undone = project.cook(&[]);
    assert_eq!(
        (undone.ran("measure"), undone.digest()),
        (0, first.digest())
    );
    edits::recolour(&project, &mut Rng::with_seed(1));
    let recoloured = project.cook(&[]);
    assert_eq!(recoloured.ran("measure"), 0);
    assert_ne!(recoloured.digest(), first.digest());
}

#[test]
fn after_any_edits_it_equals_a_clean_cooks() {
    let (project, mut rng) = (compact_demo(), Rng::with_seed(15));
    let mut options = vxcook_cook::Options::new(&project.dir);
    (options.out, options.cache) = (
        project.path("../warm/a.vxpak"),
        Some(project.path("../warm/cache")),
    );
    let mut warm = vxcook_cook::Cooker::new(options);
    let mut edits = edits::EVERY_KIND.to_vec();
    rng.shuffle(&mut edits);
    for (name, edit) in &edits {
        edit(&project, &mut rng);
        let clean = project.clean_digest(&["--jobs", "1"]);
        let jobs = rng.u8(2..=4).to_string();
        assert_eq!(
            project.cook(&["--jobs", &jobs]).digest(),
            clean,
            "a new process, after {name}"
        );
        assert_eq!(
            warm.cook().unwrap().digest.to_string(),
            clean,
            "one process, after {name}"
        );
    }
}

#[test]
fn shards_leave_nothing_to_mesh_and_a_damaged_cache_costs_only_time() {
    let project = compact_demo();
    let shards = ["1/2", "2/2"].map(|shard| project.cook(&["--shard", shard]).ran("mesh"));
    assert!(shards.iter().all(|&meshed| meshed > 0));
    let whole = project.cook(&[]);
    assert_eq!(
        (whole.ran("mesh"), whole.digest()),
        (0, project.clean_digest(&[]))
    );

    for file in files_under(&project.path(CACHE)) {
        if file.extension().is_some_and(|it| it == "pack") {
            let mut bytes = fs::read(&file).unwrap();
            bytes.iter_mut().step_by(3000).for_each(|byte| *byte ^= 1);
            fs::write(file, bytes).unwrap();
        }
    }
    fs::remove_file(project.path(PAK)).unwrap();
    let again = project.cook(&[]);
    assert!(again.ran("mesh") > 0);
    assert_eq!(again.digest(), whole.digest());
}

#[test]
fn a_damaged_cut_or_newer_pak_is_refused_by_every_command() {
    let project = compact_demo();
    project.cook(&[]);
    assert_says(
        &project.stdout(&["inspect"]),
        &["compact, ", "pieces", "placements"],
    );
    let good = project.read(PAK);
    let (mut damaged, mut newer) = (good.clone(), good.clone());
    damaged[good.len() / 4..]
        .iter_mut()
        .step_by(64)
        .for_each(|byte| *byte ^= 1);
    newer[4] += 1;
    project.write("../a.tape", "wait 1\nmark a\n");
    for (bytes, words) in [
        (&damaged[..], "its checksum is wrong"),
        (&good[..good.len() - 1], "should have"),
        (&newer, "version 2"),
    ] {
        project.write("../bad.vxpak", bytes);
        for command in [
            &["inspect", "../bad.vxpak"][..],
            &["diff", PAK, "../bad.vxpak"],
            &["replay", "../bad.vxpak", "--tape", "../a.tape"],
            &["shots", "--pak", "../bad.vxpak", "--out", "../shots"],
        ] {
            let output = project.run(command);
            assert!(!output.status.success());
            assert_says(&stderr(&output), &[words]);
        }
    }
}
