//! Clones, merges and reviews.

use std::process::Command;

use serde_json::Value;

use crate::edits::{ROAD, TOWN, json_of, with_block};
use crate::playability::{edit_object, findings, move_object, set};
use crate::project::{PAK, Project, assert_says, files_under, stderr};
use crate::starting::{folder, with_cartridge};

const LOCK: &str = "vxcook.lock";
const LOCAL: &str = "vxcook.local.toml";

fn git(project: &Project, args: &[&str]) {
    let mut git = Command::new("git");
    git.current_dir(&project.dir)
        .env_clear()
        .envs(std::env::vars_os().filter(|(name, _)| name == "PATH"));
    let output = git
        .args(["-c", "user.name=A", "-c", "user.email=a@example.invalid"])
        .args(args)
        .output()
        .unwrap();
    assert!(output.status.success(), "{args:?}: {output:?}");
}

fn commit(project: &Project) {
    project.cook(&[]);
    git(project, &["add", "-A"]);
    git(project, &["commit", "-qm", "Edit"]);
}

#[test]
#[ignore = "needs git"]
fn edits_to_different_maps_merge_without_a_conflict() {
    let project = folder();
    project.stdout(&["init"]);
    git(&project, &["init", "-qb", "main"]);
    commit(&project);
    // These two are next to each other in the lock.
    git(&project, &["checkout", "-qb", "other"]);
    move_object(&project, "maps/HARBOR_HOUSE.tmj", [8, 5], [7, 5]);
    commit(&project);
    git(&project, &["checkout", "-q", "main"]);
    move_object(&project, TOWN, [12, 17], [11, 17]);
    commit(&project);
    git(&project, &["merge", "-qm", "Merge", "other"]);
    assert_eq!(project.cook(&["--locked"]).diagnostics().len(), 1);
}

#[test]
fn a_merged_lock_is_named_and_a_cook_mends_it() {
    let project = Project::demo();
    let pak = format!("pak = \"{}\"\n", project.cook(&[]).digest());
    let (good, other) = (
        project.text(LOCK),
        format!("pak = \"{}\"\n", "0".repeat(64)),
    );
    assert!(
        good.split("[inputs]")
            .nth(1)
            .unwrap()
            .lines()
            .skip(1)
            .step_by(2)
            .all(str::is_empty)
    );

    project.write(
        LOCK,
        good.replace(
            &pak,
            &format!("<<<<<<< HEAD\n{pak}=======\n{other}>>>>>>> b\n"),
        ),
    );
    assert_says(
        &project.refusal(&["cook", "--locked"]),
        &["merge conflict", "`vxcook cook`"],
    );
    project.cook(&[]);
    assert_eq!(project.text(LOCK), good);

    let merged = good.replace(&pak, &other.repeat(2));
    project.write(LOCK, &merged);
    assert_says(
        &stderr(&project.run(&["cook", "--locked"])),
        &["warning: the lock file is a merge"],
    );
    project.refusal(&["cook", "--locked", "--deny-warnings"]);
    project.append("game.toml", "\n");
    assert_says(
        &project.refusal(&["cook", "--locked"]),
        &["game.toml has changed"],
    );
    project.write(LOCK, good.replace(&pak, ""));
    assert_says(&project.refusal(&["cook", "--locked"]), &["names no pak"]);
}

#[test]
fn looking_leaves_the_lock_to_the_next_cook() {
    let project = Project::demo();
    project.cook(&[]);
    let before = project.text(LOCK);
    project.write(ROAD, with_block(&project, ROAD, [5, 2], 3));
    for look in [
        &["inspect"][..],
        &["shots", "HARBOR_HOUSE", "--out", "../shots"],
        &["check"],
    ] {
        project.stdout(look);
        assert_eq!(project.text(LOCK), before, "{look:?}");
    }
    let digest = project.cook(&[]).digest();
    assert_says(&project.text(LOCK), &[&digest]);
}

#[test]
fn a_clone_cooks_the_locked_pak_from_its_own_copies() {
    let (first, _) = with_cartridge();
    std::fs::rename(first.path("my 'game'.gb"), first.path("../mine.gb")).unwrap();
    first.stdout(&[
        "init",
        "--rom",
        "../mine.gb",
        "--manifest",
        "../g1r",
        "--profile",
        "../mod",
    ]);
    let digest = first.cook(&[]).digest();
    let machine = first.scratch.path().file_name().unwrap().to_str().unwrap();
    for file in files_under(&first.dir)
        .iter()
        .filter(|it| it.parent() == Some(&first.dir))
    {
        let names_machine = std::fs::read_to_string(file).unwrap().contains(machine);
        assert_eq!(names_machine, file.ends_with(LOCAL), "{file:?}");
    }
    assert_says(&first.text(".gitignore"), &[LOCAL]);

    let (second, variables) = with_cartridge();
    for file in ["vxcook.toml", LOCK] {
        second.write(file, first.read(file));
    }
    assert_says(&second.refusal(&["cook"]), &["VOXELMON_ROM", LOCAL]);
    let output = second
        .command(&["cook", "--locked"])
        .envs(variables.clone())
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", stderr(&output));

    std::fs::rename(second.path("my 'game'.gb"), second.path("../yours.gb")).unwrap();
    second.stdout(&[
        "init",
        "--rom",
        "../yours.gb",
        "--manifest",
        "../g1r",
        "--profile",
        "../mod",
    ]);
    assert_eq!(second.cook(&["--locked"]).digest(), digest);
    second.cook(&[]);
    for file in ["vxcook.toml", LOCK] {
        assert_eq!(second.text(file), first.text(file));
    }
    second.append(LOCAL, "[cook]\ntree_boxes = true\n");
    assert_says(
        &second.refusal(&["cook"]),
        &["vxcook.local.toml:", "only the paths"],
    );
}

#[test]
fn diff_names_and_draws_what_a_designer_changed() {
    let project = Project::demo();
    project.cook(&["--out", "before.vxpak"]);
    project.write(ROAD, with_block(&project, ROAD, [5, 2], 3));
    move_object(&project, TOWN, [12, 17], [11, 17]);
    edit_object(&project, TOWN, [14, 10], |it| set(it, "destWarp", 2));
    edit_object(&project, "maps/MOSSWOOD.tmj", [12, 12], |it| {
        set(it, "text", "Keep out")
    });
    project.cook(&[]);
    let output = project.run(&["diff", "before.vxpak", PAK, "--shots", "review"]);
    assert_says(
        &String::from_utf8(output.stdout).unwrap(),
        &[
            "\n  cells 10,4 to 11,5: block ",
            "\n  character FISHER at 11,17: moved from 12,17\n",
            "\n  warp 2 at 14,10: destination warp 1 of HARBOR_WORKSHOP is now warp 2 of HARBOR_WORKSHOP\n",
            "map MOSSWOOD: texts changed\n  sign 1 at 12,12: text \"",
            "is now \"Keep out\"\n",
        ],
    );
    assert_eq!(files_under(&project.path("review")).len(), 6);
    let differs = |map| {
        project.read(&format!("review/{map}-before.png"))
            != project.read(&format!("review/{map}-after.png"))
    };
    assert_eq!(
        ["COAST_ROAD", "HARBOR_TOWN", "MOSSWOOD"].map(differs),
        [true, true, false]
    );
    let json: Value =
        serde_json::from_slice(&project.run(&["diff", "before.vxpak", PAK, "--json"]).stdout)
            .unwrap();
    assert_eq!(
        json["differences"][0]["details"][0]["cells"],
        serde_json::json!([[10, 4], [11, 5]])
    );
}

#[test]
fn shots_show_characters_and_stitch_a_region() {
    let project = Project::demo();
    let shoot = |flags: &[&str]| {
        project.stdout(
            &[
                &["shots", "--scale", "1", "--print-hashes", "--out", "shots"],
                flags,
            ]
            .concat(),
        )
    };
    assert_ne!(
        shoot(&["HARBOR_HOUSE"]),
        shoot(&["HARBOR_HOUSE", "--characters"])
    );
    let width = || {
        u32::from_be_bytes(
            project.read("shots/HARBOR_TOWN-region.png")[16..20]
                .try_into()
                .unwrap(),
        )
    };
    shoot(&["HARBOR_TOWN", "--region"]);
    assert_eq!(width(), (12 + 22 + 1) * 32);
    assert_eq!(
        shoot(&["HARBOR_TOWN,MOSSWOOD", "--region"]).lines().count(),
        1
    );
    assert_eq!(width(), (12 + 1) * 32);
}

#[test]
fn add_makes_doors_that_lead_both_ways_and_tiled_keeps_up() {
    let project = folder();
    project.stdout(&["init"]);
    assert_says(
        &project.refusal(&["add", "shed", "--door", "HARBOR_TOWN:7,10"]),
        &["has a warp already"],
    );
    assert_says(
        &project.refusal(&["add", "mosswood", "--door", "HARBOR_TOWN:3,7"]),
        &["is taken"],
    );
    project.stdout(&["add", "boat house", "--door", "harbor_town:3,7"]);
    assert_eq!(findings(&project), [""; 0]);
    assert_says(
        &project.text("vxcook.tiled-project"),
        &["BOAT_HOUSE.front", "HARBOR_TOWN.boat_house"],
    );

    let pictures =
        || ["tilesets/blocks_COAST.png", "tiled/vxcook-markers.png"].map(|it| project.read(it));
    let before = pictures();
    project.write("sprites/aunt.png", project.read("sprites/fisher.png"));
    project.write(
        "blocksets/COAST.tmj",
        with_block(&project, "blocksets/COAST.tmj", [0, 0], 40),
    );
    for (file, side, seam) in [
        (TOWN, "connectEast", "COAST_ROAD, 1"),
        (ROAD, "connectWest", "HARBOR_TOWN, -1"),
    ] {
        let mut map = json_of(&project, file);
        set(&mut map, side, seam);
        project.write(file, map.to_string());
    }
    project.cook(&[]);
    project.cook(&["--locked"]);
    assert!(
        pictures()
            .iter()
            .zip(before)
            .all(|(now, before)| *now != before)
    );
    assert_says(&project.text("vxcook.tiled-project"), &["SPRITE_AUNT"]);
    let tiles = json_of(&project, "tiled/vxcook-markers.tsj")["tiles"].take();
    assert_says(
        &tiles.as_array().unwrap().last().unwrap().to_string(),
        &["SPRITE_AUNT"],
    );
    let places = json_of(&project, "vxcook.world")["maps"].take();
    assert_eq!(
        places
            .as_array()
            .unwrap()
            .iter()
            .find(|it| it["fileName"] == ROAD)
            .unwrap()["y"],
        32
    );
}

#[test]
fn every_built_in_generator_is_in_tileds_list() {
    let project = folder();
    project.stdout(&["init", "--empty"]);
    let listed: Vec<Value> =
        serde_json::from_str(&project.stdout(&["gen", "list", "--json"])).unwrap();
    let ids = Vec::from_iter(listed.iter().map(|it| it["id"].as_str().unwrap()));
    assert!(!ids.is_empty());
    assert_says(&project.text("vxcook.tiled-project"), &ids);
}
