//! Which work a new process redoes, and that its pak is the one a clean cook makes.

use std::fs;
use std::time::SystemTime;

use fastrand::Rng;

use crate::edits::{self, ROAD, with_block};
use crate::project::{CACHE, PAK, Project, assert_says, files_under};

const NOTHING: [&str; 0] = [];

#[test]
fn the_first_cook_runs_every_stage_without_a_warning() {
    let project = Project::demo();
    let cooked = project.cook(&[]);
    assert_eq!(cooked.stages_that_ran().len(), 7);
    assert!(cooked.diagnostics().is_empty(), "{cooked:?}");
    assert!(project.path("dist/voxelmon/gamedata.json").is_file());
}

#[test]
fn no_edit_a_touch_and_a_move_run_nothing() {
    let mut project = Project::demo();
    project.cook(&[]);
    assert_eq!(project.cook(&[]).stages_that_ran(), NOTHING);

    for file in files_under(&project.path("maps")) {
        let file = fs::File::options().write(true).open(file).unwrap();
        file.set_modified(SystemTime::now()).unwrap();
    }
    assert_eq!(project.cook(&[]).stages_that_ran(), NOTHING);

    let moved = project.scratch.path().join("elsewhere");
    fs::rename(&project.dir, &moved).unwrap();
    project.dir = moved;
    assert_eq!(project.cook(&[]).stages_that_ran(), NOTHING);
}

#[test]
fn a_block_edit_meshes_only_its_chunks_and_its_undo_none() {
    let project = Project::demo();
    let (first, original) = (project.cook(&[]), project.read(ROAD));

    // Four blocks make a chunk, so this one is well inside chunk 1,0.
    project.write(ROAD, with_block(&project, ROAD, [5, 2], 3));
    let edited = project.cook(&[]);
    assert_eq!(edited.meshed(), [("COAST_ROAD".to_owned(), 1, 0)]);
    assert_ne!(edited.digest(), first.digest());

    // At a corner, it shades the rims of three more.
    project.write(ROAD, with_block(&project, ROAD, [7, 3], 3));
    let meshed = project.cook(&[]).meshed();
    assert!(meshed.contains(&("COAST_ROAD".to_owned(), 1, 0)));
    let is_near = |(map, x, y): &(String, i32, i32)| {
        map == "COAST_ROAD" && (1..=2).contains(x) && (0..=1).contains(y)
    };
    assert!(meshed.iter().all(is_near), "{meshed:?}");

    project.write(ROAD, original);
    let undone = project.cook(&[]);
    assert_eq!((undone.ran("mesh"), undone.digest()), (0, first.digest()));
}

#[test]
fn a_palette_edit_meshes_nothing() {
    let project = Project::demo();
    let first = project.cook(&[]);
    edits::recolour(&project, &mut Rng::with_seed(1));
    let edited = project.cook(&[]);
    assert_eq!(edited.ran("mesh"), 0);
    assert_ne!(edited.digest(), first.digest());
}

#[test]
fn a_lost_or_changed_pak_is_written_again_from_the_cache() {
    let project = Project::demo();
    let first = project.cook(&[]).digest();
    fs::remove_file(project.path(PAK)).unwrap();
    let again = project.cook(&[]);
    assert_eq!((again.ran("mesh"), again.digest()), (0, first.clone()));

    let mut pak = project.read(PAK);
    pak[100] ^= 1;
    project.write(PAK, pak);
    assert_eq!(project.cook(&[]).digest(), first);
}

#[test]
fn a_renamed_file_is_noticed_and_meshes_nothing() {
    let project = Project::demo();
    let [old, new] = ["REEF", "SHOAL"].map(|id| project.path(&format!("maps/{id}.2x2.COAST.blk")));
    fs::write(&old, [0, 1, 1, 0]).unwrap();
    let first = project.cook(&[]).digest();
    fs::rename(old, new).unwrap();
    let renamed = project.cook(&[]);
    assert_ne!(renamed.digest(), first);
    assert_eq!(renamed.digest(), project.clean_digest(&[]));
    assert_eq!(renamed.ran("mesh"), 0);
}

#[test]
fn another_checkout_reuses_the_cache() {
    let (first, second) = (Project::demo(), Project::demo());
    let digest = first.cook(&[]).digest();
    let cooked = second.cook(&["--cache", first.path(CACHE).to_str().unwrap()]);
    assert_eq!((cooked.ran("mesh"), cooked.digest()), (0, digest));
}

#[test]
fn after_random_edits_the_pak_is_a_clean_cooks() {
    let project = Project::demo();
    let mut rng = Rng::with_seed(2026);
    let mut last = project.cook(&[]).digest();
    let mut edits = edits::EVERY_KIND.to_vec();
    rng.shuffle(&mut edits);
    let mut changed = 0;
    for (name, edit) in &edits {
        edit(&project, &mut rng);
        let jobs = rng.u8(1..=4).to_string();
        let digest = project.cook(&["--jobs", &jobs]).digest();
        assert_eq!(digest, project.clean_digest(&[]), "after editing {name}");
        changed += usize::from(digest != last);
        last = digest;
    }
    assert!(changed + 3 >= edits.len(), "only {changed} edits showed");
}

#[test]
fn threads_and_locale_do_not_change_the_pak() {
    let project = Project::demo();
    let expected = project.cook(&["--no-cache", "--jobs", "1"]).digest();
    for (jobs, locale) in [("2", "C"), ("7", "tr_TR.UTF-8")] {
        fs::remove_file(project.path(PAK)).unwrap();
        let mut cook = project.command(&["cook", "--no-cache", "--jobs", jobs]);
        let output = cook.env("LC_ALL", locale).output().unwrap();
        assert!(output.status.success());
        assert_eq!(project.pak_digest(), expected);
    }
}

#[test]
fn variables_mean_the_same_as_their_flags() {
    let project = Project::demo();
    let plain = project.cook(&[]).digest();
    for (flag, variable) in [
        ("--keep-hidden", "VOXEL_KEEP_HIDDEN"),
        ("--tree-boxes", "VOXEL_TREE_BOXES"),
    ] {
        let flagged = project.cook(&[flag]).digest();
        assert_ne!(flagged, plain);
        for (value, expected) in [("0", &plain), ("1", &flagged)] {
            let output = project.command(&["cook"]).env(variable, value).output();
            assert!(output.unwrap().status.success());
            assert_eq!(&project.pak_digest(), expected, "{variable}={value}");
        }
    }
}

#[test]
fn a_failed_cook_keeps_the_pak_and_reports_every_error() {
    let project = Project::demo();
    let good = project.cook(&[]).digest();
    project.write(ROAD, with_block(&project, ROAD, [3, 1], 250));
    project.write("maps/MOSSWOOD.tmj", "{\"width\": ");
    assert_says(
        &project.refusal(&["cook"]),
        &["COAST_ROAD.tmj", "MOSSWOOD.tmj", "no pak was written"],
    );
    assert_eq!(project.pak_digest(), good);
}

#[test]
fn a_cook_with_nothing_to_do_repeats_its_warnings() {
    let project = Project::demo();
    project.append("vxcook.toml", "\n[psp]\ntriangle_budget = 100\n");
    let (first, second) = (project.cook(&[]), project.cook(&[]));
    assert!(!first.diagnostics().is_empty());
    assert_eq!(second.stages_that_ran(), NOTHING);
    assert_eq!(second.diagnostics(), first.diagnostics());
}

#[test]
fn a_map_over_the_memory_budget_is_an_error_that_names_it() {
    let project = Project::demo();
    project.append("vxcook.toml", "\n[psp]\nmemory_budget = 500000\n");
    let said = project.refusal(&["cook"]);
    assert_says(&said, &["HARBOR_TOWN and its neighbours need", "500000"]);
    assert!(!said.contains("HARBOR_HOUSE"), "{said}");
}
