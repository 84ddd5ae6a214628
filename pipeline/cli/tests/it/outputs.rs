//! No output is lost, mixed up or put over a project's own file, and none grows without a bound.

use std::fs;

use crate::project::{CACHE, PAK, Project, assert_says, files_under};
use crate::watching::Watcher;

const HOUSE: [&str; 2] = ["--maps", "HARBOR_HOUSE"];

fn cached_bytes(project: &Project) -> u64 {
    let packs = files_under(&project.path(CACHE).join("v1/packs"));
    packs
        .iter()
        .map(|file| file.metadata().unwrap().len())
        .sum()
}

#[test]
fn no_output_flag_replaces_a_projects_file() {
    let project = Project::demo();
    project.cook(&HOUSE);
    project.write("t.tape", "wait 2\nmark font\n");
    project.write("notes.txt", "to do\n");
    let replay = |flag| vec!["replay", PAK, "--tape", "t.tape", flag];
    let commands = [
        vec!["cook", "--out"],
        replay("--wav"),
        replay("--hashes"),
        replay("--save-trace"),
    ];
    let files = [
        "maps/MOSSWOOD.tmj",
        "tilesets/blocks_COAST.tsj",
        "notes.txt",
    ];
    let mut cases: Vec<_> = (commands.iter())
        .flat_map(|command| files.map(|file| ([&command[..], &[file]].concat(), file)))
        .collect();
    cases.push((
        vec!["gen", "build", "vxcook/rock", "--out", "font.png"],
        "font.png",
    ));
    cases.push(([&replay("--shots")[..], &["."]].concat(), "font.png"));
    cases.push((vec!["import", "--out", "."], "font.png"));
    for (command, file) in cases {
        let before = project.read(file);
        assert_says(
            &project.refusal(&command),
            &["would replace a file of the project"],
        );
        assert!(project.read(file) == before, "{command:?}");
    }
    // An earlier output is of the same kind, whatever it is called.
    for (command, name) in commands.iter().zip(["a.bin", "b.bin", "c.bin", "d.bin"]) {
        let maps: &[&str] = if command[0] == "cook" { &HOUSE } else { &[] };
        for _ in 0..2 {
            project.stdout(&[&command[..], &[name], maps].concat());
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_line_of_json_that_cannot_be_written_fails_the_command() {
    let project = Project::demo();
    let full = fs::File::options().write(true).open("/dev/full").unwrap();
    let mut cook = project.command(&["cook", "--json", HOUSE[0], HOUSE[1]]);
    let output = cook.stdout(full).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_says(&crate::project::stderr(&output), &["standard output"]);
}

#[test]
fn the_cap_holds_when_cooks_fail_their_budget() {
    let project = Project::demo();
    project.append(
        "vxcook.toml",
        "\n[cache]\nmax_size = 1000\n[psp]\nmemory_budget = 1000\n",
    );
    let mut rng = fastrand::Rng::with_seed(1);
    let sizes = [(); 5].map(|()| {
        project.write("maps/ISLE.8x8.COAST.blk", [0; 64].map(|_| rng.u8(..10)));
        assert_says(&project.refusal(&["cook", "--maps", "ISLE"]), &["budget"]);
        cached_bytes(&project)
    });
    assert!(sizes[4] < 2 * sizes[0], "{sizes:?}");
}

#[test]
fn a_watcher_restores_a_deleted_pak_and_follows_the_cap() {
    let project = Project::demo();
    project.cook(&[]);
    let (whole, watcher) = (cached_bytes(&project), Watcher::start(&project, &HOUSE));
    let digest = project.pak_digest();
    fs::remove_file(project.path(PAK)).unwrap();
    watcher.until(&digest);

    project.append("vxcook.toml", "\n[cache]\nmax_size = 1000\n");
    watcher.until(&digest);
    assert!(cached_bytes(&project) < whole / 10);
}

#[cfg(unix)]
#[test]
fn a_watcher_writes_through_no_link_that_appears_and_goes_on_when_it_is_gone() {
    let (project, other) = (Project::demo(), tempfile::tempdir().unwrap());
    let watcher = Watcher::start(&project, &HOUSE);
    let link = project.path("dist/voxelmon");
    let digest = project.pak_digest();
    let refuses = |name: &str| loop {
        let error = watcher.until_failure().diagnostics()[0].to_string();
        assert_says(&error, &["link"]);
        if error.contains(name) {
            break;
        }
    };
    // While this link stops every cook, the watcher cannot write into the folder as it is replaced.
    let stopper = project.path("dist/stopper");
    std::os::unix::fs::symlink(other.path(), &stopper).unwrap();
    fs::remove_file(project.path(PAK)).unwrap();
    refuses("dist/stopper");
    fs::remove_dir_all(&link).unwrap();
    std::os::unix::fs::symlink(other.path(), &link).unwrap();
    fs::remove_file(stopper).unwrap();
    refuses("dist/voxelmon");
    assert_eq!(
        files_under(other.path()),
        [""; 0].map(std::path::PathBuf::from)
    );
    fs::remove_file(&link).unwrap();
    watcher.until(&digest);
}
