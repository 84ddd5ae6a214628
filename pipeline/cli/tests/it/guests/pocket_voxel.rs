//! A game that others wrote, against the same game under Node.js.

use std::path::Path;
use std::process::Command;

use vxcook_spec::SIGNATURES;
use vxcook_spec::pak::Section;

use crate::project::{PAK, Project, stderr};

#[test]
#[ignore = "needs Red, gen1recomp, the voxel mod, Pocket Voxel's game.js and Node.js"]
fn its_game_sends_the_same_ops_as_under_node() {
    let given = |name| std::env::var(name).unwrap_or_else(|_| panic!("set {name}"));
    let [game, checkout, rom, manifest, profile] = [
        "VXCOOK_POCKET_VOXEL_GAME",
        "VXCOOK_POCKET_VOXEL",
        "VOXELMON_ROM",
        "VOXELMON_G1R",
        "VOXELMON_VOXELMOD",
    ]
    .map(given);
    let project = Project::copy_of(tempfile::tempdir().unwrap().path());
    std::fs::create_dir_all(project.path("")).unwrap();
    project.stdout(&[
        "init",
        "--rom",
        &rom,
        "--manifest",
        &manifest,
        "--profile",
        &profile,
    ]);
    project.cook(&[]);
    let mut runtime = vxcook_desktop::open(&project.path(PAK)).unwrap();
    let audio = runtime.read(|pak| pak.section(Section::Audio)).unwrap();
    project.write("dist/voxelmon/audio.bin", audio);

    let (mut random, mut buttons) = (fastrand::Rng::with_seed(1), 0);
    let ticks = (0..20_000).map(|tick| {
        if random.usize(..12) == 0 {
            buttons = [0, 1 << random.u8(..5), random.u8(..)][random.usize(..3)];
        }
        format!("t {tick} {buttons}\n")
    });
    project.write(
        "random",
        format!("voxtrace 1\n{}", String::from_iter(ticks)),
    );
    let story = format!("{checkout}/voxelmon/tapes/story.tape");
    let ops = SIGNATURES.map(|op| (op.name, op.code, op.numbers.len(), op.text));
    for input in [["--tape", &story], ["--trace", "random"]] {
        let replay = ["replay", PAK, "--guest", &game, "--save-trace", "ours"];
        project.stdout(&[&replay[..], &input].concat());
        let node = Command::new("node")
            .current_dir(project.path(""))
            .arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/it/guests/node-host.cjs"))
            .args([
                &game,
                "dist/voxelmon",
                &serde_json::to_string(&ops[..]).unwrap(),
                "ours",
            ])
            .output()
            .unwrap();
        assert!(node.status.success(), "{}", stderr(&node));
        assert!(project.text("ours").matches("\no ").count() > 4000);
        assert!(node.stdout == project.read("ours"), "{input:?}");
    }
}
