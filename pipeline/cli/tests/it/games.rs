//! The real games. docs/architecture.md says what these tests need.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use vxcook_model::Digest;
use vxcook_spec::pak::{Pak, unswizzle};

use crate::cartridge::gamedata;
use crate::geometry::{assert_nothing_is_wasted, inspect, most};
use crate::project::{PAK, Project, assert_says, digest_of, files_under, stderr};
use crate::watching::Watcher;

const GEN: &str = "dist/voxelmon/gen";
const EIGHT_MAPS: [&str; 2] = [
    "--maps",
    "REDS_HOUSE_1F,REDS_HOUSE_2F,PALLET_TOWN,OAKS_LAB,ROUTE_1,VIRIDIAN_CITY,ROUTE_2,BLUES_HOUSE",
];
pub const RED: &str = "VOXELMON_ROM";
const BLUE: &str = "VXCOOK_BLUE_ROM";
pub const YELLOW: &str = "VXCOOK_YELLOW_ROM";

pub fn given(variable: &str) -> PathBuf {
    std::env::var_os(variable)
        .unwrap_or_else(|| panic!("set {variable}"))
        .into()
}

/// A project over the ROM that this variable names. `[cartridge]` is its last table.
fn over(rom: &str) -> Project {
    let project = Project::copy_of(tempfile::tempdir().unwrap().path());
    let (rom, checkout) = (given(rom), given("VOXELMON_G1R"));
    let profile = given("VOXELMON_VOXELMOD").join("data/voxel_heights.lua");
    let colors = checkout.join("data/palettes_gbc.lua");
    project.write(
        "vxcook.toml",
        format!("format = 1\n[world]\nprofile = {profile:?}\ncolors = {colors:?}\n[cartridge]\nrom = {rom:?}\nmanifest = {checkout:?}\n"),
    );
    project
}

fn stdout(command: &mut Command) -> String {
    let output = command
        .output()
        .unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{}", stderr(&output));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
#[ignore = "needs Red, Blue, Yellow, gen1recomp and Python with Pillow"]
fn each_game_imports_as_gen1recomp_extracts_it() {
    // The extractor leaves out sound and writes pictures as PNG, so digests stand guard over those.
    for (rom, digest) in [
        (RED, "3955974548698fce"),
        (BLUE, "f3b239446d1409c9"),
        (YELLOW, "04f8331da0c298ff"),
    ] {
        let project = over(rom);
        project.stdout(&["import"]);
        stdout(
            Command::new("python3")
                .arg("-B")
                .arg(given("VOXELMON_G1R").join("tools/build_rom_data.py"))
                .args(["--out", "reference", "--assets", "assets", "--rom"])
                .arg(given(rom))
                .current_dir(&project.dir),
        );
        assert_says(
            &project.stdout(&["parity", GEN, "reference"]),
            &["All 16 datasets match"],
        );
        let files: String = files_under(&project.path(GEN))
            .iter()
            .map(|file| digest_of(file))
            .collect();
        assert_eq!(
            &Digest::of_bytes(files.as_bytes()).to_string()[..16],
            digest,
            "{rom}"
        );
    }
}

#[test]
#[ignore = "needs Red, Blue, Yellow, gen1recomp and luajit"]
fn each_game_cooks_whole_in_gen1recomps_colours() {
    for (rom, count, left_out) in [(RED, 222, 0), (BLUE, 222, 0), (YELLOW, 223, 1)] {
        let project = over(rom);
        project.cook(&["--no-cache"]);
        let (bytes, game) = (project.read(PAK), gamedata(&project));
        let pak = Pak::parse(&bytes).unwrap();
        let maps = game["maps"].as_object().unwrap();
        assert_eq!((maps.len(), pak.directory().maps().len()), (count, count));

        let mut script = String::from(COLORS_SCRIPT);
        for (id, map) in maps {
            script += &format!("show('{id}', {}, {})\n", map["tileset"], map["index"]);
        }
        project.write("colors.lua", script);
        let expected = stdout(
            Command::new("luajit")
                .arg(project.path("colors.lua"))
                .current_dir(given("VOXELMON_G1R")),
        );
        let mut colored = 0;
        for ((id, map), line) in maps
            .iter()
            .zip(expected.lines())
            .filter(|(_, line)| !line.is_empty())
        {
            let shown = tile_colors(&pak, map["index"].as_u64().unwrap() as u32);
            assert!(shown.len() >= 32, "{id}");
            for (tile, (shown, expected)) in shown.iter().zip(line.split(';')).enumerate() {
                assert_eq!(shown, expected, "{id}, tile {tile}");
            }
            colored += 1;
        }
        assert_eq!(colored, count - left_out);
    }
}

/// Prints a line for each map: every tile's four colours, or nothing if the pack has none.
const COLORS_SCRIPT: &str = "local fx = require 'src.render.PaletteFX'
local function show(id, tileset, index)
  local groups = fx.worldGroupColors({ maps = { [id] = { index = index } } }, tileset, id)
  for tile = 0, groups and 255 or -1 do
    for _, color in ipairs(groups[fx.worldGroupAt(tileset, id, tile) + 1]) do
      io.write(string.format('%02x%02x%02x', unpack(color)))
    end
    io.write(';')
  end
  print()
end
";

/// The four colours of each tile, as a runtime finds them through the map's page and palette.
fn tile_colors(pak: &Pak<'_>, map: u32) -> Vec<String> {
    let map = pak.directory().map(map).unwrap();
    let number = map.terrain_page.unwrap();
    let page = pak.directory().pages()[usize::from(number)];
    let palette = &pak.directory().palettes()[usize::from(map.palette.unwrap())];
    let frames: Vec<Vec<u8>> = (0..page.frames)
        .map(|frame| {
            unswizzle(128, page.height.into(), pak.texels(number, frame).unwrap()).unwrap()
        })
        .collect();
    // The last row is the white that props sample.
    let tiles = 16 * (usize::from(page.height) / 8 - 1);
    let colors = |tile: usize| {
        let corner = tile / 16 * 8 * 128 + tile % 16 * 8;
        let group = frames[0][corner] / 4;
        for frame in &frames {
            assert!((0..64).all(|at| frame[corner + at / 8 * 128 + at % 8] / 4 == group));
        }
        let colors = &palette[usize::from(group) * 4..][..4];
        colors
            .iter()
            .map(|abgr| format!("{:06x}", abgr.swap_bytes() >> 8))
            .collect()
    };
    (0..tiles).map(colors).collect()
}

#[test]
#[ignore = "needs Red and Blue"]
fn another_games_manifest_is_refused_by_name() {
    let (project, manifest) = (
        over(BLUE),
        given("VOXELMON_G1R").join("tools/rom_manifest.json"),
    );
    assert_says(
        &project.refusal(&["import", "--manifest", manifest.to_str().unwrap()]),
        &[
            "this ROM is Pokémon Blue",
            "for Pokémon Red",
            "rom_manifest_blue.json",
        ],
    );
    project.write("only-red/red.json", std::fs::read(manifest).unwrap());
    assert_says(
        &project.refusal(&["import", "--manifest", "only-red"]),
        &[
            "Pokémon Blue",
            "rom_manifest_blue.json",
            "not in this folder",
        ],
    );
    assert!(!project.path(GEN).exists());
}

#[test]
#[ignore = "needs Red and Yellow, each in the tree that built it"]
fn a_builds_own_tree_and_symbols_change_nothing() {
    for rom in [RED, YELLOW] {
        let stock = over(rom).cook(&EIGHT_MAPS).digest();
        let path = given(rom);
        for (key, path) in [
            ("pokered", path.parent().unwrap()),
            ("symbols", &path.with_extension("sym")),
        ] {
            let project = over(rom);
            project.append("vxcook.toml", &format!("{key} = {path:?}\n"));
            assert_eq!(
                project.cook(&EIGHT_MAPS).digest(),
                stock,
                "{rom} with {key}"
            );
        }
    }
}

#[test]
#[ignore = "needs Red in the tree that built it"]
fn a_save_in_a_real_tree_remeshes_only_what_it_feeds() {
    let project = over(RED);
    let tree = Project::copy_of(tempfile::tempdir().unwrap().path());
    let rom = given(RED);
    let source = rom.parent().unwrap();
    let is_read = |file: &PathBuf| {
        let extension = file.extension().and_then(|extension| extension.to_str());
        matches!(extension, Some("asm" | "inc" | "blk" | "bst" | "png"))
            || file.ends_with("Makefile")
    };
    for file in files_under(source).into_iter().filter(is_read) {
        tree.write(
            file.strip_prefix(source).unwrap().to_str().unwrap(),
            fs::read(&file).unwrap(),
        );
    }
    project.append("vxcook.toml", &format!("pokered = {:?}\n", tree.dir));
    let watcher = Watcher::start(&project, &EIGHT_MAPS);
    let mut blocks = tree.read("maps/Route1.blk");
    blocks[85] = 0x0f;
    tree.write("maps/Route1.blk", blocks);
    let meshed = watcher.until(&project.clean_digest(&EIGHT_MAPS)).meshed();
    assert!((1..=4).contains(&meshed.len()), "{meshed:?}");
    assert!(meshed.iter().all(|(map, ..)| map == "ROUTE_1"));
}

#[test]
#[ignore = "needs Red, Pocket Voxel and bun"]
fn pocket_voxels_game_plays_our_data_as_its_own() {
    let (project, peer) = (over(RED), given("VXCOOK_POCKET_VOXEL"));
    project.stdout(&["import"]);
    project.cook(&EIGHT_MAPS);
    let play = |tape: &str, imported: &Path| {
        stdout(
            Command::new("bun")
                .args(["voxelmon/game/sim/cli.ts", "--seed", "17", "--tape"])
                .arg(format!("voxelmon/tapes/{tape}.tape"))
                .arg("--gen")
                .arg(imported)
                .arg("--out")
                .arg(project.path("trace"))
                .current_dir(&peer),
        );
        project.text("trace")
    };
    for (tape, last_mark) in [("story", "m done"), ("battle", "m escaped")] {
        let ours = play(tape, &project.path(GEN));
        assert_says(&ours, &[last_mark]);
        assert!(ours == play(tape, &peer.join(GEN)), "{tape}");
    }
}

#[test]
#[ignore = "needs Red, gen1recomp and the voxel mod"]
fn red_cooks_without_a_warning_within_its_sizes_and_budgets() {
    let project = over(RED);
    project.cook(&EIGHT_MAPS);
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
#[ignore = "needs Red, Blue, Yellow, gen1recomp and the voxel mod"]
fn each_game_is_the_same_in_both_formats() {
    for rom in [RED, BLUE, YELLOW] {
        let project = over(rom);
        crate::compact::assert_formats_agree(&project, &[], &[&["--scale", "1"]]);
        assert!(project.read("../b/compact.vxpak").len() < 5_000_000);
    }
}
