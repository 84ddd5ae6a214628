//! What a pak holds: its size, its budgets, and the commands that describe it.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use vxcook_spec::pak::{MeshKind, Pak};

use crate::project::{PAK, Project, assert_says, stderr};

pub fn inspect(project: &Project) -> Value {
    serde_json::from_str(&project.stdout(&["inspect", "--json", PAK])).unwrap()
}

fn sum(list: &Value, key: &str) -> u64 {
    let items = list.as_array().unwrap().iter();
    items.map(|item| item[key].as_u64().unwrap()).sum()
}

pub fn most(list: &Value, key: &str) -> u64 {
    let items = list.as_array().unwrap().iter();
    items.map(|item| item[key].as_u64().unwrap()).max().unwrap()
}

/// Every vertex is drawn, and no mesh is stored twice.
pub fn assert_nothing_is_wasted(project: &Project) {
    let file = project.read(PAK);
    let pak = Pak::parse(&file).unwrap();
    let pool = pak.bytes(pak.directory().vertex_pool()).len() as u64;
    assert_eq!(sum(&inspect(project)["meshes"], "bytes"), pool);

    let mut places = BTreeMap::new();
    for record in pak.directory().maps().flat_map(|map| map.records) {
        // Kept terrain lies within the terrain, whatever else it equals.
        let kinds = MeshKind::ALL.into_iter();
        let meshes = kinds.filter(|&kind| kind != MeshKind::TerrainKeep);
        for mesh in meshes.map(|kind| record.mesh(kind)) {
            let bytes: &[u8] = bytemuck::cast_slice(pak.mesh(mesh).unwrap().0);
            let place = *places.entry(bytes).or_insert(mesh.first_vertex);
            assert_eq!(place, mesh.first_vertex);
        }
    }
}

#[test]
fn the_demo_stores_each_mesh_once_and_nothing_else() {
    let project = Project::demo();
    project.cook(&[]);
    assert_nothing_is_wasted(&project);
}

#[test]
fn the_budgets_hold_a_map_to_the_figures_that_inspect_lists() {
    let project = Project::demo();
    assert!(project.cook(&[]).diagnostics().is_empty());
    let maps = &inspect(&project)["maps"];
    let settings = project.text("vxcook.toml");
    for (setting, figure, severity) in [
        ("triangle_budget", "worstViewTriangles", "warning"),
        ("memory_budget", "residentBytes", "error"),
    ] {
        let highest = most(maps, figure);
        let mut listed = maps.as_array().unwrap().iter();
        let worst = listed.find(|map| map[figure] == highest).unwrap();
        let cook_within = |budget: u64| {
            let limit = format!("{settings}\n[psp]\n{setting} = {budget}\n");
            project.write("vxcook.toml", limit);
            project.run(&["cook"])
        };
        assert!(!stderr(&cook_within(highest)).contains("budget"));
        let over = cook_within(highest - 1);
        assert_eq!(over.status.success(), severity == "warning");
        let (id, highest) = (worst["id"].as_str().unwrap(), highest.to_string());
        assert_says(&stderr(&over), &[severity, id, &highest, setting]);
    }
}

#[test]
fn a_forest_beyond_the_format_is_refused_before_any_meshing() {
    const SIDE: usize = 255;
    let project = Project::demo();
    let woods: Value = serde_json::from_str(&project.text("maps/MOSSWOOD.tmj")).unwrap();
    // The wood's top left corner is two kinds of great tree.
    for place in 0..2 {
        let tree = &woods["layers"][0]["data"][place];
        let mut map = woods.clone();
        let mut layer = woods["layers"][0].clone();
        for part in [&mut map, &mut layer] {
            (part["width"], part["height"]) = (json!(SIDE), json!(SIDE));
        }
        layer["data"] = json!(vec![tree; SIDE * SIDE]);
        (map["layers"], map["properties"]) = (json!([layer]), json!([]));
        project.write(&format!("maps/VAST_{place}.tmj"), map.to_string());
    }
    let said = project.refusal(&["cook", "--timings", "trace.json"]);
    assert_says(&said, &["4 GiB", "--maps"]);
    let trace: Vec<Value> = serde_json::from_slice(&project.read("trace.json")).unwrap();
    let ran = |name: &str| trace.iter().any(|event| event["name"] == name);
    assert!(ran("measure") && !ran("chunk"));
}

#[test]
fn explain_names_a_template_and_not_the_wall_under_it() {
    let project = Project::demo();
    let town = ["explain", "HARBOR_TOWN"];
    let said = project.stdout(&[&town[..], &["6,3"]].concat());
    assert_says(&said, &["is part of a template", "building template `"]);
    assert!(!said.contains("is wall"), "{said}");
    assert_says(&project.stdout(&town), &["in templates"]);
}
