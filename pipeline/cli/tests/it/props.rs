//! `vxcook gen`, and generated props in a cook.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use vxcook_cook::{Cooker, Options};
use vxcook_generators::{Context, Entity, Generator, ParamSpec, Params, Registry, Rng, Role};

use crate::project::{Cooked, Project, assert_says, stderr, vxcook};
use crate::watching::Watcher;

const MAP: &str = "maps/HARBOR_WORKSHOP.tmj";
const ONLY: &[&str] = &["--maps", "HARBOR_WORKSHOP"];

/// A prop called `Probe` at a point, or over a rectangle.
fn prop(place: &[i32], properties: Value) -> Value {
    let properties = properties.as_object().unwrap().iter();
    let properties: Vec<_> = properties
        .map(|(name, value)| json!({"name": name, "value": value}))
        .collect();
    let [x, y, width, height] = [0, 1, 2, 3].map(|at| place.get(at).copied().unwrap_or(0));
    json!({"name": "Probe", "type": "Prop", "x": x, "y": y, "width": width, "height": height, "properties": properties})
}

/// Replaces a map's props. Their ids start at 900.
fn set_props(project: &Project, file: &str, mut props: Vec<Value>) {
    (900..)
        .zip(&mut props)
        .for_each(|(id, prop)| prop["id"] = json!(id));
    let mut map: Value = serde_json::from_str(&project.text(file)).unwrap();
    let layers = map["layers"].as_array_mut().unwrap();
    layers.retain(|layer| layer["name"] != "props");
    layers.push(json!({"name": "props", "type": "objectgroup", "objects": props}));
    project.write("maps/saving", map.to_string());
    std::fs::rename(project.path("maps/saving"), project.path(file)).unwrap();
}

fn generated(cooked: &Cooked) -> u64 {
    cooked.0["generated"].as_u64().unwrap()
}

fn solid_cells(project: &Project, map: &str) -> BTreeSet<[i32; 2]> {
    let game: Value = serde_json::from_str(&project.text("dist/voxelmon/gamedata.json")).unwrap();
    serde_json::from_value(game["vxcook"]["solid"][map].clone()).unwrap()
}

#[test]
fn every_generator_keeps_the_contract() {
    let output = vxcook().args(["gen", "check"]).output().unwrap();
    assert!(output.status.success(), "{}", stderr(&output));
    let passed = String::from_utf8(output.stdout)
        .unwrap()
        .matches(" ok ")
        .count();
    assert_eq!(passed, Registry::builtin().iter().count());
}

#[test]
fn gen_check_fails_on_output_that_is_not_the_recorded_one() {
    let project = Project::demo();
    let check = ["gen", "check", "vxcook/grass", "--digests", "digests.txt"];
    let record = [&check[..], &["--record"]].concat();
    project.stdout(&record);
    project.stdout(&check);
    let altered = project.text("digests.txt").replace(" 50 ", " 50 0");
    project.write("digests.txt", &altered);
    assert_says(
        &project.refusal(&record),
        &["vxcook/grass", "[50]", "raise the version"],
    );
    assert_eq!(project.text("digests.txt"), altered);
}

#[test]
fn gen_lists_describes_codes_and_builds() {
    let project = Project::demo();
    let run = |line: &str| project.stdout(&line.split(' ').collect::<Vec<_>>());
    let maps = ["HARBOR_TOWN", "COAST_ROAD", "MOSSWOOD"]
        .map(|map| project.text(&format!("maps/{map}.tmj")));
    for line in run("gen list").lines() {
        let id = line.split(' ').next().unwrap();
        assert!(
            maps.iter().any(|map| map.contains(id)),
            "the demo lacks {id}"
        );
    }
    assert_says(
        &run("gen describe vxcook/rock"),
        &["shape.width", "6 to 64", "10, 20, 50, 100"],
    );

    let code = run("gen code vxcook/rock --seed 7 --set shape.width=20");
    let held: Value = serde_json::from_str(&run(&format!("gen code {code} --json"))).unwrap();
    assert_eq!(
        [&held["seed"], &held["params"]["shape.width"]],
        [&json!(7), &json!(20.0)]
    );
    run(&format!("gen build {code} --out a/coded.vox"));
    run("gen build vxcook/rock --seed 7 --set shape.width=20 --out typed.VOX");
    assert_eq!(project.read("a/coded.vox"), project.read("typed.VOX"));
    assert!(project.read("typed.VOX").starts_with(b"VOX "));
    run("gen build vxcook/rock --seeds 2 --tile 32 --out sheet.png");
    assert!(project.read("sheet.png").starts_with(b"\x89PNG"));

    let refusal = project.refusal(&["gen", "build", "rock", "--out", "r.vox"]);
    assert_says(&refusal, &["help: did you mean `vxcook/rock`?"]);
}

#[test]
fn a_new_seed_regenerates_one_entity_and_meshes_one_chunk() {
    const TOWN: &str = "maps/HARBOR_TOWN.tmj";
    let only = &["--maps", "HARBOR_TOWN"];
    let project = Project::demo();
    let set_seed = |seed: u32| {
        let rock = |place, seed| prop(place, json!({"generator": "vxcook/rock", "seed": seed}));
        set_props(
            &project,
            TOWN,
            vec![
                rock(&[296, 72], seed),
                rock(&[330, 72], 1),
                rock(&[88, 184], 1),
            ],
        );
        project.clean_digest(only)
    };
    let first = set_seed(2);
    let watcher = Watcher::start(&project, only);
    let cooked = watcher.until(&set_seed(3));
    assert_eq!(
        (generated(&cooked), cooked.meshed()),
        (1, vec![("HARBOR_TOWN".to_owned(), 2, 0)])
    );

    set_seed(2);
    let undone = watcher.until(&first);
    assert_eq!((generated(&undone), undone.meshed()), (0, vec![]));
}

#[test]
fn an_entity_is_generated_once_for_all_its_places_and_processes() {
    let project = Project::demo();
    let code = project.stdout(&["gen", "code", "vxcook/rock", "--seed", "5"]);
    let mut props = vec![
        prop(&[40, 72], json!({"generator": "vxcook/rock", "seed": 5})),
        prop(
            &[72, 72],
            json!({"generator": "vxcook/rock", "seed": "5", "shape.width": "16", "turns": 1}),
        ),
        prop(&[104, 72], json!({"code": code})),
    ];
    set_props(&project, MAP, props.clone());
    assert_eq!(generated(&project.cook(ONLY)), 1);

    props[0]["x"] = json!(44);
    set_props(&project, MAP, props);
    let moved = project.cook(ONLY);
    assert_eq!((generated(&moved), moved.meshed().len()), (0, 1));
    assert_eq!(moved.digest(), project.clean_digest(ONLY));
    assert_eq!(generated(&project.cook(&[ONLY, &["--verify"]].concat())), 1);
}

#[test]
fn a_scatter_keeps_its_copies_when_it_grows_and_stays_on_open_ground() {
    const ROAD: &str = "maps/COAST_ROAD.tmj";
    let project = Project::demo();
    let scatter = |width| {
        let pebbles =
            json!({"generator": "vxcook/rock", "shape.width": 6, "spacing": 16, "solid": true});
        set_props(&project, ROAD, vec![prop(&[96, 224, width, 64], pebbles)]);
        let cooked = project.cook(&["--maps", "COAST_ROAD"]);
        (generated(&cooked), solid_cells(&project, "COAST_ROAD"))
    };
    // The lower two of the rectangle's four rows are sea.
    let beach = |end| {
        (6..end)
            .flat_map(|x| [[x, 14], [x, 15]])
            .collect::<BTreeSet<_>>()
    };
    assert_eq!(scatter(32), (4, beach(8)));
    assert_eq!(scatter(48), (2, beach(9)));
}

#[test]
fn a_house_blocks_its_walls_and_a_tree_its_trunk() {
    let project = Project::demo();
    let house =
        json!({"generator": "vxcook/house", "solid": true, "shape.porch": false, "turns": 1});
    let tree = json!({"generator": "vxcook/tree.broadleaf", "solid": true});
    let bush = json!({"generator": "vxcook/bush"});
    set_props(
        &project,
        MAP,
        vec![
            prop(&[32, 56], house),
            prop(&[104, 56], tree),
            prop(&[72, 56], bush),
        ],
    );
    project.cook(ONLY);
    let walls = (2..5).flat_map(|y| [[1, y], [2, y]]);
    assert_eq!(
        solid_cells(&project, "HARBOR_WORKSHOP"),
        walls.chain([[6, 3]]).collect()
    );
}

#[test]
fn a_bad_prop_is_named_with_the_remedy() {
    let project = Project::demo();
    let code = project.stdout(&["gen", "code", "vxcook/rock"]);
    let cases = [
        (
            json!({"generator": "vxcook/rok"}),
            "no generator `vxcook/rok`",
            "did you mean `vxcook/rock`?",
        ),
        (
            json!({"generator": "vxcook/rock", "shape.width": 900}),
            "`shape.width` cannot be `900`",
            "from 6 to 64",
        ),
        (
            json!({"generator": "vxcook/rock", "widht": 9}),
            "no parameter `widht`",
            "`shape.width`",
        ),
        (
            json!({"generator": "vxcook/rock", "scale": 30}),
            "no scale of 30",
            "10 or 20 or 50 or 100",
        ),
        (
            json!({"generator": "vxcook/house", "scale": 100}),
            "a side may have 256",
            "lower `scale`",
        ),
        (
            json!({"code": code[..30]}),
            "share code is damaged",
            "copy the whole code",
        ),
        (
            json!({"code": code, "generator": "vxcook/bush"}),
            "is for `vxcook/rock`",
            "remove one",
        ),
        (
            json!({"generator": "vxcook/rock", "spacing": 1}),
            "over 4096 props",
            "raise `spacing`",
        ),
    ];
    let props = cases
        .iter()
        .map(|(properties, ..)| prop(&[0, 0, 96, 96], properties.clone()));
    set_props(&project, MAP, props.collect());
    let output = project.run(&["cook", "--json", ONLY[0], ONLY[1]]);
    let cooked = Cooked::parse(&String::from_utf8_lossy(&output.stdout));
    assert!(cooked.failed());
    assert_eq!(cooked.diagnostics().len(), cases.len());
    for (id, (_, message, hint)) in (900..).zip(cases) {
        let owner = format!("prop `Probe` (id {id}): ");
        let found = cooked
            .diagnostics()
            .iter()
            .map(Value::to_string)
            .find(|it| it.contains(&owner));
        assert_says(&found.unwrap(), &["HARBOR_WORKSHOP.tmj", message, hint]);
    }
}

#[test]
fn props_count_in_the_psp_budget() {
    let project = Project::demo();
    project.append("vxcook.toml", "\n[psp]\ntriangle_budget = 4000\n");
    assert_eq!(project.cook(ONLY).diagnostics().len(), 0);
    set_props(
        &project,
        MAP,
        vec![prop(
            &[64, 64],
            json!({"generator": "vxcook/tree.broadleaf", "scale": 20}),
        )],
    );
    assert_says(
        &project.cook(ONLY).diagnostics()[0].to_string(),
        &["triangles on the PSP"],
    );
}

/// A cube, whose code says how large it is.
struct Cube(&'static str);

impl Generator for Cube {
    fn id(&self) -> &str {
        "other/cube"
    }

    fn version(&self) -> &str {
        "1.0.0"
    }

    fn description(&self) -> &str {
        "A cube"
    }

    fn roles(&self) -> &[Role] {
        const { &[Role::new("stone", 0x808080)] }
    }

    fn params(&self) -> &[ParamSpec] {
        &[]
    }

    fn code(&self) -> &str {
        self.0
    }

    fn generate(&self, _: &Params, _: &mut Rng, _: Context) -> Entity {
        let mut entity = Entity::new([self.0.len(); 3], self.roles());
        entity.cells.fill(1);
        entity
    }
}

#[test]
fn another_crates_generator_is_cooked_again_when_only_its_code_changes() {
    let project = Project::demo();
    set_props(
        &project,
        MAP,
        vec![prop(&[64, 64], json!({"generator": "other/cube"}))],
    );
    let cook = |code| {
        let mut options = Options::new(&project.dir);
        options.maps = Some(vec![ONLY[1].to_owned()]);
        options.generators.register(Cube(code)).unwrap();
        let report = Cooker::new(options).cook().unwrap();
        (report.generated, report.digest)
    };
    let [small, again, large] = ["small", "small", "much larger"].map(cook);
    assert_eq!([small.0, again.0, large.0], [1, 0, 1]);
    assert!(small.1 == again.1 && small.1 != large.1);
}
