//! `init` and `eject`.

use std::fs;
use std::path::{Path, PathBuf};

use vxcook_import::test_cartridge::TestCartridge;

use crate::project::{Project, assert_says, files_under, stderr};

/// An empty folder.
pub fn folder() -> Project {
    let scratch = tempfile::tempdir().unwrap();
    let dir = scratch.path().join("new wörld");
    fs::create_dir(&dir).unwrap();
    Project { dir, scratch }
}

/// A folder with the test cartridge in it, and checkouts beside it that hold the rest.
pub fn with_cartridge() -> (Project, [(&'static str, PathBuf); 3]) {
    let project = folder();
    let (cartridge, mut other) = (TestCartridge::build(), TestCartridge::build());
    other.edit(|rom| rom[0] = 1);
    project.write("my 'game'.gb", cartridge.rom);
    project.write("../g1r/tools/rom_manifest.json", other.manifest);
    project.write("../g1r/tools/rom_manifest_pier.json", cartridge.manifest);
    project.write("../mod/data/voxel_heights.lua", "return {}");
    let variables = [
        ("VOXELMON_ROM", "my 'game'.gb".into()),
        ("VOXELMON_G1R", project.scratch.path().join("g1r")),
        ("VOXELMON_VOXELMOD", "../mod".into()),
    ];
    (project, variables)
}

fn contents(dir: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let entry = |file: PathBuf| {
        let bytes = fs::read(&file).unwrap();
        (file.strip_prefix(dir).unwrap().to_owned(), bytes)
    };
    files_under(dir).into_iter().map(entry).collect()
}

#[test]
fn init_writes_the_demo_whatever_the_environment_holds() {
    let project = folder();
    let mut command = project.command(&["init", "a/b"]);
    assert!(
        command
            .env("VOXELMON_ROM", "red.gb")
            .output()
            .unwrap()
            .status
            .success()
    );
    assert_says(&project.text("a/b/.gitignore"), &["/dist/", "/.vxcook/"]);
    for for_git in ["a/b/.gitignore", "a/b/.gitattributes"] {
        fs::remove_file(project.path(for_git)).unwrap();
    }
    assert_says(
        &project.text("a/b/extensions/vxcook/vxcook.js"),
        &["Issues view"],
    );
    fs::remove_dir_all(project.path("a/b/extensions")).unwrap();
    assert!(contents(&project.path("a/b")) == contents(&Project::demo().dir));
}

#[test]
fn the_empty_world_cooks_cleanly_and_its_previews_are_current() {
    let project = folder();
    project.stdout(&["init", "--empty"]);
    assert!(project.cook(&[]).diagnostics().is_empty());
    assert_eq!(
        stderr(&project.run(&["eject", "--previews"])),
        "Nothing to write\n"
    );
}

#[test]
fn init_overwrites_nothing() {
    let project = folder();
    project.write("font.png", "mine");
    project.write(".gitignore", "mine");
    let before = contents(&project.dir);
    assert_says(
        &project.refusal(&["init"]),
        &["font.png", "never overwritten"],
    );
    assert_eq!(contents(&project.dir), before);

    fs::remove_file(project.path("font.png")).unwrap();
    project.stdout(&["init", "--empty"]);
    assert_eq!(project.text(".gitignore"), "mine");
    assert_says(&project.refusal(&["init"]), &["a project already"]);
    assert_eq!(
        project
            .run(&["init", "--empty", "--rom", "a"])
            .status
            .code(),
        Some(2)
    );
}

#[test]
fn init_writes_down_what_the_environment_gave() {
    let (project, variables) = with_cartridge();
    let mut command = project.command(&["init", "--cartridge"]);
    let output = command.envs(variables).output().unwrap();
    assert!(output.status.success(), "{}", stderr(&output));
    assert_says(
        &project.text("vxcook.toml"),
        &["rom = \"my 'game'.gb\"", "manifest = true"],
    );
    assert_says(
        &project.text("vxcook.local.toml"),
        &["rom_manifest_pier.json", "voxel_heights.lua"],
    );
    assert!(
        project
            .cook(&["--maps", "NET_SHED"])
            .diagnostics()
            .is_empty()
    );
}

#[test]
fn init_leaves_nothing_behind_for_a_cartridge_that_it_cannot_read() {
    let (project, _) = with_cartridge();
    let refusal = |flags: &[&str]| {
        project.refusal(&[&["init", "new", "--rom", "my 'game'.gb"], flags].concat())
    };
    assert_says(&refusal(&[]), &["--manifest", "VOXELMON_G1R"]);
    assert_says(
        &refusal(&["--manifest", "../g1r"]),
        &["--profile", "--no-profile"],
    );
    let wrong = [
        "--manifest",
        "../g1r/tools/rom_manifest.json",
        "--no-profile",
    ];
    assert_says(
        &refusal(&wrong),
        &["not the ROM that the manifest describes"],
    );
    assert!(!project.path("new").exists());
}

#[test]
fn ejecting_changes_no_pak_byte() {
    let (project, _) = with_cartridge();
    project.stdout(&[
        "init",
        "--rom",
        "my 'game'.gb",
        "--manifest",
        "../g1r",
        "--profile",
        "../mod",
    ]);
    let digest = project.cook(&[]).digest();
    project.stdout(&["eject", "net_shed", "--as", "blk", "--blocks", "SHED"]);
    project.stdout(&[
        "eject",
        "--all",
        "--blocks",
        "OVERWORLD",
        "--art",
        "SHED",
        "--pins",
        "SHED,PIER_TOWN",
    ]);
    for file in [
        "maps/NET_SHED.blk",
        "maps/PIER_TOWN.tmj",
        "blocksets/SHED.bst",
        "tilesets/tiles_SHED.png",
    ] {
        assert!(project.path(file).exists(), "{file}");
    }
    let cooked = project.cook(&[]);
    assert_eq!(
        (cooked.digest(), cooked.meshed()),
        (digest.clone(), Vec::new())
    );
    assert_eq!(project.cook(&["--no-cache"]).digest(), digest);

    assert_says(
        &project.refusal(&["eject", "PIER_TOWN"]),
        &["already a file"],
    );
    assert_eq!(project.run(&["eject"]).status.code(), Some(2));
    project.write("maps/NET_SHED.blk", [0; 4]);
    assert_ne!(project.cook(&[]).digest(), digest);
}

#[test]
fn maps_beside_the_project_are_named_by_a_relative_path() {
    let example = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/examples");
    let game = Project::copy_of(&example);
    for (folder, maps) in [("a", "fernhollow"), ("b", "a/../fernhollow")] {
        game.stdout(&["init", folder, "--tiled", maps]);
        let settings = game.text(&format!("{folder}/vxcook.toml"));
        assert_says(&settings, &["maps = \"../fernhollow\""]);
    }
}

#[cfg(unix)]
#[test]
fn a_link_in_place_of_an_output_is_not_written_through() {
    let project = folder();
    project.stdout(&["init", "--empty"]);
    project.write("../precious", "mine");
    let link =
        |output| std::os::unix::fs::symlink(project.path("../precious"), project.path(output));
    link("vxcook.lock").unwrap();
    project.cook(&[]);
    for output in [crate::project::PAK, "dist/voxelmon/gamedata.json"] {
        fs::remove_file(project.path(output)).unwrap();
        link(output).unwrap();
        assert_says(&project.refusal(&["cook"]), &[output, "is a link"]);
        fs::remove_file(project.path(output)).unwrap();
    }
    assert_eq!(project.text("../precious"), "mine");
}
