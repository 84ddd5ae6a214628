//! `check`, and its findings in the watcher and in pictures.

use serde_json::{Value, json};

use crate::edits::{ROAD, TOWN, json_of};
use crate::project::{Project, assert_says};
use crate::watching::Watcher;

const HOUSE: &str = "maps/HARBOR_HOUSE.tmj";

/// Changes the object that stands on a cell of a map.
pub fn edit_object(
    project: &Project,
    file: &str,
    [x, y]: [i32; 2],
    change: impl FnOnce(&mut Value),
) {
    let mut map = json_of(project, file);
    let layers = map["layers"].as_array_mut().unwrap().iter_mut();
    let mut objects = layers
        .filter_map(|it| it.get_mut("objects")?.as_array_mut())
        .flatten();
    change(
        objects
            .find(|it| it["x"] == x * 16 && it["y"] == y * 16)
            .unwrap(),
    );
    project.write(file, map.to_string());
}

pub fn move_object(project: &Project, file: &str, from: [i32; 2], [x, y]: [i32; 2]) {
    edit_object(project, file, from, |it| {
        (it["x"], it["y"]) = (json!(x * 16), json!(y * 16))
    });
}

pub fn set(object: &mut Value, name: &str, value: impl Into<Value>) {
    let properties = object["properties"].as_array_mut().unwrap();
    properties.retain(|it| it["name"] != name);
    properties.push(json!({ "name": name, "value": value.into() }));
}

fn in_brief(findings: &Value) -> Vec<String> {
    let line = |it: &Value| {
        assert!(it["file"].is_string() && it["hint"].is_string(), "{it}");
        let [x, y] = [0, 1].map(|axis| &it["place"]["cell"][axis]);
        format!("{} {} {x},{y}", it["code"], it["map"]).replace('"', "")
    };
    findings.as_array().unwrap().iter().map(line).collect()
}

/// Each finding as an entry of `allow` would name it.
pub fn findings(project: &Project) -> Vec<String> {
    let output = project.run(&["check", "--json"]);
    let line: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(line["event"], "checked", "{line}");
    let findings = in_brief(&line["diagnostics"]);
    assert_eq!(output.status.code(), Some((!findings.is_empty()).into()));
    findings
}

/// Paints over blocks of a map with the one at `model`.
fn paint(project: &Project, file: &str, model: [usize; 2], blocks: &[[usize; 2]]) {
    let mut map = json_of(project, file);
    let width = map["width"].as_u64().unwrap() as usize;
    let data = &mut map["layers"][0]["data"];
    for [x, y] in blocks {
        data[y * width + x] = data[model[1] * width + model[0]].clone();
    }
    project.write(file, map.to_string());
}

#[test]
fn each_mistake_is_found_where_it_was_made() {
    type Mistake = fn(&Project);
    let mistakes: [(Mistake, &[&str]); 11] = [
        (|_| {}, &[]),
        (
            |it| move_object(it, TOWN, [12, 17], [3, 18]),
            &["blocked-character HARBOR_TOWN 3,18"],
        ),
        (
            |it| move_object(it, TOWN, [12, 17], [4, 8]),
            &["blocked-character HARBOR_TOWN 4,8"],
        ),
        (
            |it| move_object(it, ROAD, [2, 5], [10, 0]),
            &["unreachable-sign COAST_ROAD 10,0"],
        ),
        (
            |it| move_object(it, ROAD, [13, 7], [0, 3]),
            &["unreachable-character COAST_ROAD 0,3"],
        ),
        (
            |it| {
                edit_object(it, ROAD, [13, 7], |hiker| set(hiker, "item", "ROPE"));
                move_object(it, ROAD, [13, 7], [10, 0]);
            },
            &["unreachable-item COAST_ROAD 10,0"],
        ),
        (
            |it| move_object(it, HOUSE, [6, 7], [6, 0]),
            &["unreachable-warp HARBOR_HOUSE 6,0"],
        ),
        (
            |it| move_object(it, HOUSE, [6, 7], [5, 7]),
            &["dead-warp HARBOR_HOUSE 5,7"],
        ),
        (
            |it| edit_object(it, HOUSE, [5, 7], |mat| set(mat, "destWarp", 2)),
            &["one-way-warp HARBOR_HOUSE 5,7"],
        ),
        (
            |it| paint(it, TOWN, [0, 0], &[[5, 0]]),
            &[
                "closed-connection HARBOR_TOWN 12,0",
                "unreachable-map MOSSWOOD 13,9",
            ],
        ),
        // The ledge drops into a yard that two cliffs have closed.
        (
            |it| {
                paint(
                    it,
                    ROAD,
                    [0, 0],
                    &[[0, 4], [0, 5], [1, 6], [2, 6], [3, 6], [4, 4]],
                )
            },
            &["pit COAST_ROAD 2,9"],
        ),
    ];
    for (make, expected) in mistakes {
        let project = Project::demo();
        make(&project);
        assert_eq!(findings(&project), expected);
    }
}

#[test]
fn a_finding_is_allowed_on_its_object_its_map_or_in_the_project_file() {
    let project = Project::demo();
    move_object(&project, TOWN, [12, 17], [3, 18]);
    move_object(&project, TOWN, [5, 11], [4, 18]);
    assert_says(
        &project.refusal(&["check"]),
        &["`FISHER` stands on water [blocked-character]", TOWN],
    );
    let settings = project.text("vxcook.toml");
    let allow = |entry: &str| {
        project.write(
            "vxcook.toml",
            format!("{settings}[check]\nallow = [\"{entry}\"]\n"),
        )
    };
    for (entry, left) in [
        ("blocked-character", 0),
        ("blocked-character harbor_town", 0),
        ("blocked-character MOSSWOOD", 2),
        ("pit", 2),
        ("blocked-character HARBOR_TOWN 4, 18", 1),
    ] {
        allow(entry);
        assert_eq!(findings(&project).len(), left, "{entry}");
    }
    for (entry, says) in [
        ("blocked-charater", "did you mean `blocked-character`?"),
        ("pit MOSWOOD", "did you mean `MOSSWOOD`?"),
        ("pit MOSSWOOD 4", "is not a cell"),
    ] {
        allow(entry);
        assert_says(&project.refusal(&["check"]), &[says, "vxcook.toml:"]);
    }

    project.write("vxcook.toml", &settings);
    edit_object(&project, TOWN, [3, 18], |it| {
        set(it, "allow", "pit, blocked-character")
    });
    assert_eq!(findings(&project), ["blocked-character HARBOR_TOWN 4,18"]);
    let mut map = json_of(&project, TOWN);
    set(&mut map, "allow", "blocked-character");
    project.write(TOWN, map.to_string());
    assert!(findings(&project).is_empty());
}

#[test]
fn a_map_that_a_script_leads_to_is_walked_from_within() {
    let project = Project::demo();
    paint(&project, TOWN, [0, 0], &[[5, 0]]);
    move_object(&project, "maps/MOSSWOOD.tmj", [12, 12], [0, 0]);
    assert_eq!(findings(&project).len(), 2);
    project.append(
        "vxcook.toml",
        "[check]\nallow = ['closed-connection', 'unreachable-map MOSSWOOD']\n",
    );
    assert_eq!(findings(&project), ["unreachable-sign MOSSWOOD 0,0"]);
}

#[test]
fn the_watcher_finds_the_same_in_maps_that_it_does_not_cook_and_fails_nothing() {
    let project = Project::demo();
    project.stdout(&["eject", "--previews"]);
    let flags = ["--deny-warnings", "--maps", "HARBOR_HOUSE"];
    let watcher = Watcher::start(&project, &flags);
    move_object(&project, TOWN, [12, 17], [3, 18]);
    let cooked = watcher.until(&project.clean_digest(&flags));
    drop(watcher);
    assert!(cooked.diagnostics().is_empty());
    assert_eq!(
        in_brief(&cooked.0["findings"]),
        ["blocked-character HARBOR_TOWN 3,18"]
    );
    assert_eq!(in_brief(&cooked.0["findings"]), findings(&project));

    let listed = json_of(&project, "extensions/vxcook/findings.json");
    assert_eq!(listed[0]["file"], TOWN);
    assert_eq!(listed[0]["area"], json!({ "x": 48, "y": 288, "side": 16 }));
}

#[test]
fn a_second_check_divides_only_the_map_that_changed() {
    let (project, mut checker) = (Project::demo(), vxcook_check::Checker::default());
    let mut divided = || {
        let survey = vxcook_cook::Survey::new(&vxcook_cook::Options::new(&project.dir));
        let it = survey.unwrap().snapshot();
        let checked = checker.check(&it.world, &it.origins, &it.notes, &it.solid);
        (checked.divided, checked.findings.len())
    };
    assert_eq!([divided(), divided()], [(5, 0), (0, 0)]);
    move_object(&project, TOWN, [12, 17], [3, 18]);
    assert_eq!(divided(), (1, 1));
}

#[test]
fn the_reach_picture_tells_the_cells_apart() {
    const RULER: usize = 22;
    let project = Project::demo();
    move_object(&project, ROAD, [2, 5], [10, 0]);
    project.stdout(&["shots", "coast_road", "--reach", "--out", "shots"]);
    let file = std::io::Cursor::new(project.read("shots/COAST_ROAD-reach.png"));
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let info = reader.next_frame(&mut bytes).unwrap();
    let channels_by_strength = |[x, y]: [usize; 2]| {
        let at = (RULER + y * 16) * info.line_size + (RULER + x * 16) * info.color_type.samples();
        let mut channels = [0, 1, 2];
        channels.sort_by_key(|&channel| std::cmp::Reverse(bytes[at + channel]));
        channels
    };
    let [walked, surfed, missed, finding] =
        [[8, 9], [20, 17], [0, 3], [10, 0]].map(channels_by_strength);
    assert_eq!([walked[0], surfed[0]], [1, 2]);
    assert_eq!([missed, finding], [[0, 1, 2], [0, 2, 1]]);
}

#[test]
#[ignore = "needs VOXELMON_ROM, VXCOOK_BLUE_ROM, VXCOOK_YELLOW_ROM, VOXELMON_G1R and VOXELMON_VOXELMOD"]
fn the_stock_games_have_no_finding_and_a_slip_in_one_has() {
    for rom in ["VOXELMON_ROM", "VXCOOK_BLUE_ROM", "VXCOOK_YELLOW_ROM"] {
        let project = crate::starting::folder();
        let [rom, manifest, profile] =
            [rom, "VOXELMON_G1R", "VOXELMON_VOXELMOD"].map(|it| std::env::var(it).unwrap());
        project.stdout(&[
            "init",
            "--rom",
            &rom,
            "--manifest",
            &manifest,
            "--profile",
            &profile,
        ]);
        assert_eq!(findings(&project), [""; 0]);
        project.stdout(&["eject", "--all"]);
        assert_eq!(findings(&project), [""; 0]);
        // Far beyond the guards and the water that the playtest alone would not pass.
        move_object(&project, "maps/FUCHSIA_CITY.tmj", [5, 13], [5, 11]);
        assert_eq!(findings(&project)[0], "unreachable-warp FUCHSIA_CITY 5,11");
    }
}
