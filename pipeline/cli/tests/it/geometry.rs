//! What a pak holds: its size, its budgets, its colours, and the commands that describe it.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};
use vxcook_spec::pak::{MeshKind, Pak, unswizzle};

use crate::project::{PAK, Project, assert_says, stderr};

fn inspect(project: &Project) -> Value {
    serde_json::from_str(&project.stdout(&["inspect", "--json", PAK])).unwrap()
}

fn sum(list: &Value, key: &str) -> u64 {
    let items = list.as_array().unwrap().iter();
    items.map(|item| item[key].as_u64().unwrap()).sum()
}

fn most(list: &Value, key: &str) -> u64 {
    let items = list.as_array().unwrap().iter();
    items.map(|item| item[key].as_u64().unwrap()).max().unwrap()
}

/// Every vertex is drawn, and no mesh is stored twice.
fn assert_nothing_is_wasted(project: &Project) {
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

fn named_path(variable: &str) -> PathBuf {
    std::env::var_os(variable).expect(variable).into()
}

fn red() -> Project {
    let project = Project::copy_of(tempfile::tempdir().unwrap().path());
    let quoted = |variable, file| json!(named_path(variable).join(file));
    let settings = format!(
        "format = 1\n[cartridge]\nrom = {}\nmanifest = {}\n[world]\ncolors = {}\nprofile = {}\n",
        json!(named_path("VOXELMON_ROM")),
        quoted("VOXELMON_G1R", "tools/rom_manifest.json"),
        quoted("VOXELMON_G1R", "data/palettes_gbc.lua"),
        quoted("VOXELMON_VOXELMOD", "data/voxel_heights.lua"),
    );
    project.write("vxcook.toml", settings);
    project
}

#[test]
#[ignore = "needs VOXELMON_ROM (Red), VOXELMON_G1R and VOXELMON_VOXELMOD"]
fn red_cooks_without_a_warning_within_its_sizes_and_budgets() {
    let project = red();
    let eight = "REDS_HOUSE_1F,REDS_HOUSE_2F,PALLET_TOWN,OAKS_LAB,ROUTE_1,VIRIDIAN_CITY,ROUTE_2,BLUES_HOUSE";
    project.cook(&["--maps", eight]);
    assert!(project.read(PAK).len() < 29_700_000);

    assert!(project.cook(&[]).diagnostics().is_empty());
    let report = inspect(&project);
    assert_eq!(report["maps"].as_array().unwrap().len(), 222);
    assert!(report["bytes"].as_u64().unwrap() <= 400_000_000);
    assert!(most(&report["maps"], "residentBytes") <= 17_000_000);
    assert!(most(&report["maps"], "worstViewTriangles") <= 40_000);
    assert_nothing_is_wasted(&project);
}

#[test]
#[ignore = "needs VOXELMON_ROM (Red), VOXELMON_G1R, VOXELMON_VOXELMOD and luajit"]
fn every_tile_in_reds_pak_resolves_to_gen1recomps_colours() {
    let project = red();
    project.cook(&["--tree-boxes"]);
    let file = project.read(PAK);
    let pak = Pak::parse(&file).unwrap();
    let directory = pak.directory();
    let game = project.read("dist/voxelmon/gamedata.json");
    let game: Value = serde_json::from_slice(&game).unwrap();

    let mut script = String::from(
        "local fx = require 'src.render.PaletteFX'
        local function show(id, tileset, index, tiles)
          local groups = fx.worldGroupColors({ maps = { [id] = { index = index } } }, tileset, id)
          for tile = 0, tiles - 1 do
            for _, color in ipairs(groups[fx.worldGroupAt(tileset, id, tile) + 1]) do
              print(id .. ' ' .. tile .. ' ' .. table.concat(color, ' '))
            end
          end
        end\n",
    );
    let mut ours = Vec::new();
    for (id, record) in game["maps"].as_object().unwrap() {
        let (tileset, index) = (record["tileset"].as_str().unwrap(), &record["index"]);
        let heights = game["tilesets"][tileset]["groundHeights"].as_array();
        let tiles = heights.unwrap().len();
        script += &format!("show('{id}', '{tileset}', {index}, {tiles})\n");

        let map = directory.map(index.as_u64().unwrap() as u32).unwrap();
        let number = map.terrain_page.unwrap();
        let page = directory.pages()[usize::from(number)];
        let swizzled = pak.texels(number, 0).unwrap();
        let texels = unswizzle(page.width.into(), page.height.into(), swizzled).unwrap();
        let palette = &directory.palettes()[usize::from(map.palette.unwrap())];
        for tile in 0..tiles {
            let texel = texels[(tile / 16 * usize::from(page.width) + tile % 16) * 8];
            for color in &palette[usize::from(texel / 4 * 4)..][..4] {
                let [red, green, blue, _] = color.to_le_bytes();
                ours.push(format!("{id} {tile} {red} {green} {blue}"));
            }
        }
    }
    let output = Command::new("luajit")
        .args(["-e", &script])
        .current_dir(named_path("VOXELMON_G1R"))
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", stderr(&output));
    let theirs = String::from_utf8(output.stdout).unwrap();
    assert!(ours.len() > 222 * 64 * 4 && theirs.lines().count() == ours.len());
    for (theirs, ours) in theirs.lines().zip(&ours) {
        assert_eq!(theirs, ours);
    }
}
