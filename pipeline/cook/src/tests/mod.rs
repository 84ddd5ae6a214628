//! Whole cooks on a disk and a clock that the test controls.

pub(crate) mod memory;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::{Value, json};

use self::memory::{Memory, ROOT};
use crate::{Cooker, Observer, Options, Phase, Report, Stage};

const PAK: &str = Options::DEFAULT_OUT;
const HOUSE: &str = "maps/HARBOR_HOUSE.tmj";

/// Saves a map with one block changed. Blocks below 10 all give one length.
fn paint(memory: &Memory, name: &str, at: usize, block: u8) {
    let mut map: Value = serde_json::from_str(&memory.text(name)).unwrap();
    map["layers"][0]["data"][at] = block.into();
    memory.write(name, map.to_string());
}

/// The demo, of which only two small maps are cooked.
fn small_demo() -> Memory {
    let memory = Memory::demo();
    settings(&memory, "");
    memory.wait();
    memory
}

fn settings(memory: &Memory, more: &str) {
    let maps = "[cook]\nmaps = ['HARBOR_HOUSE', 'HARBOR_WORKSHOP']";
    memory.write("vxcook.toml", format!("format = 1\n{maps}\n{more}\n"));
}

fn ran(report: &Report) -> [usize; 7] {
    Stage::ALL.map(|stage| report.stages[&stage].ran)
}

#[test]
fn a_whole_cook_runs_in_memory_and_gives_the_disks_pak() {
    let (memory, folder) = (Memory::demo(), tempfile::tempdir().unwrap());
    for (path, (file, _)) in &memory.state().files {
        let path = folder.path().join(path.strip_prefix(ROOT).unwrap());
        vxcook_output::replace(&path, &file.bytes).unwrap();
    }
    let on_disk = Cooker::new(Options::new(folder.path())).cook().unwrap();

    let report = memory.cooker().cook().unwrap();
    assert_eq!(memory.digest_of(PAK), Some(on_disk.digest));
    assert!(
        memory
            .text("vxcook.lock")
            .contains(&report.digest.to_string())
    );
    assert!(!ran(&report).contains(&0), "{:?}", report.stages);
    assert!(!Path::new(ROOT).exists());

    memory.state().reads.clear();
    let again = memory.cooker().cook().unwrap();
    assert_eq!((again.digest, ran(&again)), (report.digest, [0; 7]));
    assert_eq!(memory.state().reads.len(), 1, "more than the receipt");
}

#[test]
fn a_load_reads_each_file_once_and_the_next_only_what_was_saved() {
    let memory = small_demo();
    let mut cooker = memory.cooker();
    cooker.cook().unwrap();
    let reads = std::mem::take(&mut memory.state().reads);
    assert_eq!(BTreeSet::from_iter(&reads).len(), reads.len());

    paint(&memory, HOUSE, 5, 2);
    memory.state().reads.clear();
    let report = cooker.cook().unwrap();
    let mut reads = memory.state().reads.clone();
    reads.retain(|path| !path.file_name().is_some_and(crate::output::is_ours));
    assert_eq!(reads, [Path::new(ROOT).join(HOUSE)]);
    assert_eq!(report.changed, [Path::new(HOUSE)]);
    let [classify, measure, mesh, .., cull, pak] = ran(&report);
    assert_eq!([classify, measure, pak], [1; 3]);
    assert!(mesh > 0 && mesh == cull && mesh == report.meshed.len());
    assert!(report.meshed.iter().all(|(map, ..)| map == "HARBOR_HOUSE"));
    assert_eq!(ran(&cooker.cook().unwrap()), [0; 7]);
}

#[test]
fn a_ground_bake_counts_as_the_atlas_stages_work() {
    let memory = Memory::demo();
    let mut cooker = memory.cooker();
    cooker.cook().unwrap();
    paint(&memory, "maps/COAST_ROAD.tmj", 5, 3);
    let report = cooker.cook().unwrap();
    let [.., mesh, atlas, color, _, _] = ran(&report);
    assert!(
        (1..=mesh).contains(&atlas) && color == 0,
        "{:?}",
        report.stages
    );
}

/// Each way has its own guard: the clock's tick, the time of the status change, and distrust
/// of a system that does not tell that time.
#[test]
fn an_edit_in_place_that_keeps_the_length_and_the_time_is_cooked() {
    for way in ["within one tick", "set back", "set back on Windows"] {
        for is_watched in [false, true] {
            let memory = small_demo();
            memory.state().hides_identity = way.ends_with("Windows");
            paint(&memory, HOUSE, 5, 2);
            if way.starts_with("set back") {
                memory.wait();
            }
            let mut cooker = memory.cooker();
            let first = cooker.cook().unwrap();

            let path = Path::new(ROOT).join(HOUSE);
            let before = memory.state().files[&path].1;
            paint(&memory, HOUSE, 5, 3);
            let mut state = memory.state();
            let after = &mut state.files.get_mut(&path).unwrap().1;
            assert_eq!(after.len, before.len);
            after.modified = before.modified;
            drop(state);
            memory.wait();

            let mut cooker = if is_watched { cooker } else { memory.cooker() };
            assert_ne!(cooker.cook().unwrap().digest, first.digest, "{way}");
        }
    }
}

#[test]
fn a_file_that_was_emptied_or_deleted_is_taken_for_a_save_in_progress() {
    let memory = small_demo();
    let mut cooker = memory.cooker();
    cooker.cook().unwrap();
    let is_mid_save = || cooker.seen.is_mid_save(&cooker.sources);
    assert!(!is_mid_save());
    memory.write("colors.toml", "");
    assert!(is_mid_save());
    memory.write("colors.toml", "# after");
    assert!(!is_mid_save());
    memory.remove("colors.toml");
    assert!(is_mid_save());
}

/// The cooker is asked as a watcher asks it, and cooks only if it sees cause.
#[test]
fn after_any_edits_a_watcher_leaves_what_a_fresh_cook_leaves() {
    const OUTPUTS: [&str; 3] = [PAK, "dist/voxelmon/gamedata.json", "vxcook.lock"];
    let (memory, mut rng) = (small_demo(), fastrand::Rng::with_seed(20));
    let (colors, house) = (memory.text("colors.toml"), memory.text(HOUSE));
    let toggle = |name: &str, text: &str| match memory.digest_of(name) {
        Some(_) => memory.remove(name),
        None => _ = memory.write(name, text),
    };
    let mut watcher = memory.cooker();
    let mut said = watcher.cook().map(|report| report.diagnostics);
    let mut cooked = 0;
    for round in 0..72 {
        let link = Path::new(ROOT).join("dist/voxelmon");
        // Faults last one round, so that most rounds cook.
        memory.state().links.clear();
        if memory.text(HOUSE) == "{" {
            memory.write(HOUSE, &*house);
        }
        let pick = rng.usize(..12);
        match pick {
            0 | 1 => paint(&memory, HOUSE, rng.usize(..8), rng.u8(1..6)),
            2 => toggle("colors.toml", &colors),
            3 => toggle("pins/HARBOR_HOUSE.json", r#"{ "fence": [1] }"#),
            4 => toggle("maps/Loft.1x1.indoor.blk", "\u{1}"),
            5 => settings(
                &memory,
                ["keep_hidden = true", "tree_boxes = true"][rng.usize(..2)],
            ),
            6 => settings(
                &memory,
                ["", "[psp]\ntriangle_budget = 9", "[psp]\nmemory_budget = 9"][rng.usize(..3)],
            ),
            7 => _ = memory.write(HOUSE, "{"),
            8 => memory.remove(OUTPUTS[rng.usize(..3)]),
            9 => _ = memory.write(OUTPUTS[rng.usize(..3)], "spoiled"),
            10 => memory.remove(PAK),
            _ => {
                memory.state().links.insert(link);
                paint(&memory, HOUSE, 0, rng.u8(1..6));
                memory.remove(PAK);
            }
        }
        memory.wait();

        let fresh = memory.copy();
        (fresh.state().files).retain(|path, _| !path.starts_with(Path::new(ROOT).join(".vxcook")));
        let expected = fresh.cooker().cook().map(|report| report.diagnostics);
        if !watcher.seen.is_current(&watcher.sources) || watcher.has_outputs_to_mend() {
            said = watcher.cook().map(|report| report.diagnostics);
        }
        for name in OUTPUTS {
            assert_eq!(
                memory.digest_of(name),
                fresh.digest_of(name),
                "{name}, {round}: {pick}"
            );
        }
        // A watcher that waits for an input to be mended has no cause to look for links.
        assert_eq!(said.is_ok(), expected.is_ok(), "{round}: {pick}");
        assert!(pick == 11 || said == expected, "{round}: {pick}: {said:?}");
        cooked += usize::from(expected.is_ok());
    }
    assert!(cooked >= 30, "{cooked}");
}

#[test]
fn only_the_projects_own_dist_folder_is_passed_over() {
    let memory = small_demo();
    memory.write("maps/dist/ZED.1x1.indoor.blk", [1]);
    memory.cooker().cook().unwrap();
    assert!(
        memory
            .text("dist/voxelmon/gamedata.json")
            .contains("\"ZED\"")
    );
}

/// Notes whether any chunk was begun.
#[derive(Default)]
struct Meshing(AtomicBool);

impl Observer for Meshing {
    fn begin(&self, phase: Phase, _: u64) {
        self.0.fetch_or(phase == Phase::Meshing, Ordering::Relaxed);
    }
}

/// The error of a cook that must fail before it meshes.
fn early_refusal(memory: &Memory) -> String {
    let meshing = Meshing::default();
    let mut failure = memory.cooker().cook_observed(&meshing).unwrap_err();
    assert!(!meshing.0.into_inner(), "{failure:?}");
    failure.diagnostics.remove(0).message
}

#[test]
fn a_map_of_many_distinct_props_is_refused_from_a_sample_that_errs_low() {
    let memory = small_demo();
    let mut map: Value = serde_json::from_str(&memory.text(HOUSE)).unwrap();
    let rock = |n: i32| {
        let properties = [("generator", json!("vxcook/rock")), ("seed", json!(n))];
        let properties = properties.map(|(name, value)| json!({ "name": name, "value": value }));
        json!({ "id": 900 + n, "type": "Prop", "x": 32 + n % 64, "y": 48 + n / 8, "properties": properties })
    };
    let props = json!({ "name": "props", "type": "objectgroup", "objects": Vec::from_iter((0..200).map(rock)) });
    map["layers"].as_array_mut().unwrap().push(props);
    memory.write(HOUSE, map.to_string());
    let number_after = |word: &str, message: &str| -> u64 {
        let mut words = message.split(' ').skip_while(|it| *it != word);
        words.nth(1).unwrap().parse().unwrap()
    };

    settings(&memory, "[psp]\nmemory_budget = 1000");
    let estimate = number_after("about", &early_refusal(&memory));
    settings(
        &memory,
        &format!("[psp]\nmemory_budget = {}", estimate / 10 * 9),
    );
    let late = memory.cooker().cook().unwrap_err();
    let needed = number_after("need", &late.diagnostics[0].message);
    assert!(
        (estimate..2 * estimate).contains(&needed),
        "{estimate} for {needed}"
    );
}

#[test]
fn more_palettes_than_a_pak_can_number_are_refused_before_meshing() {
    let memory = small_demo();
    let palette = |n: u32| format!("P{n}=['#{n:06x}','#000000','#000000','#000000']\n");
    memory.write(
        "colors.toml",
        "[palettes]\n".to_owned() + &String::from_iter((0..66_000).map(palette)),
    );
    assert!(early_refusal(&memory).contains("palettes or more"));
}
