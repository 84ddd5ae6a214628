//! Locked, verified, sharded and remote cooks.

use std::fs;

use crate::edits::{ROAD, with_block};
use crate::project::{CACHE, PAK, Project, assert_says};

const LOCK: &str = "vxcook.lock";

#[test]
fn a_lock_holds_in_another_folder_and_with_other_line_ends() {
    let (first, second) = (Project::demo(), Project::demo());
    let digest = first.cook(&[]).digest();
    let lock = "\u{feff}".to_owned() + &first.text(LOCK).replace('\n', "\r\n");
    assert_says(&lock, &[&digest, ROAD, env!("CARGO_PKG_VERSION")]);
    second.write(LOCK, &lock);
    assert_eq!(second.cook(&["--locked"]).digest(), digest);
    assert_eq!(second.text(LOCK), lock);
}

#[test]
fn a_locked_cook_names_every_difference_and_keeps_the_pak() {
    let project = Project::demo();
    assert_says(&project.refusal(&["cook", "--locked"]), &[LOCK]);
    let digest = project.cook(&[]).digest();
    project.write(ROAD, with_block(&project, ROAD, [5, 2], 3));
    project.write("pins/COAST.json", "{}");
    fs::remove_file(project.path("emotes.png")).unwrap();
    assert_says(
        &project.refusal(&["cook", "--locked", "--tree-boxes"]),
        &[
            "maps/COAST_ROAD.tmj has changed",
            "pins/COAST.json is not in the lock file",
            "emotes.png is in the lock file",
            "--tree-boxes is on",
        ],
    );
    assert_eq!(project.pak_digest(), digest);
}

#[test]
fn a_locked_cook_refuses_another_pak_or_version() {
    let project = Project::demo();
    let digest = project.cook(&[]).digest();
    let lock = project.text(LOCK);
    for (from, to, says) in [
        (&*digest, "0", "the same inputs gave pak"),
        (env!("CARGO_PKG_VERSION"), "0.0.0", "made by 0.0.0"),
        ("format = 1", "format = 99", "use a newer vxcook"),
        ("[inputs]", "<<<<<<<", "the lock file is damaged"),
    ] {
        project.write(LOCK, lock.replacen(from, to, 1));
        assert_says(&project.refusal(&["cook", "--locked"]), &[says]);
    }
}

#[test]
fn warnings_can_be_made_errors() {
    let project = Project::demo();
    project.append("vxcook.toml", "\n[psp]\ntriangle_budget = 100\n");
    project.cook(&[]);
    let said = project.refusal(&["cook", "--deny-warnings"]);
    assert_says(&said, &["error", "triangles"]);
}

#[test]
fn verify_finds_a_wrong_result_that_is_well_formed() {
    let project = Project::demo();
    let flags = ["--maps", "HARBOR_HOUSE"];
    let digest = project.cook(&flags).digest();
    let verified = project.cook(&[&flags[..], &["--verify"]].concat());
    assert_eq!(verified.0["stages"]["mesh"]["reused"], 0);
    assert_eq!(verified.digest(), digest);

    // Keep the same keys in a new cache, with one bit of each result changed.
    let honest = vxcook_cache::Cache::open(&project.path(CACHE), Default::default());
    let lying = vxcook_cache::Cache::open(&project.path("lying"), Default::default());
    let sessions = [honest.begin(), lying.begin()];
    for key in honest.keys() {
        let entry = honest.get(&key).unwrap();
        let read = |blob: &vxcook_cache::Blob| {
            let mut bytes = vec![0; blob.len as usize];
            honest.read(blob, &mut bytes).unwrap();
            bytes.iter_mut().take(1).for_each(|byte| *byte ^= 1);
            bytes
        };
        let blobs: Vec<_> = entry.blobs.iter().map(read).collect();
        let blobs: Vec<_> = blobs.iter().map(Vec::as_slice).collect();
        lying.put("map", key, &entry.meta, &blobs);
    }
    drop((sessions, honest, lying));

    let verify = [&["cook", "--verify", "--cache", "lying"], &flags[..]].concat();
    assert_says(&project.refusal(&verify), &["differs from a fresh one"]);
    assert_eq!(project.pak_digest(), digest);
    project.stdout(&verify);
    assert_eq!(project.pak_digest(), digest);
}

#[test]
fn verify_tells_of_damaged_bytes() {
    let project = Project::demo();
    let digest = project.cook(&[]).digest();
    let packs = crate::project::files_under(&project.path(CACHE));
    let largest = packs
        .iter()
        .filter(|file| file.extension().is_some_and(|end| end == "pack"))
        .max_by_key(|file| file.metadata().unwrap().len())
        .unwrap();
    let mut bytes = fs::read(largest).unwrap();
    bytes.iter_mut().step_by(1000).for_each(|byte| *byte ^= 1);
    fs::write(largest, bytes).unwrap();
    let verified = project.cook(&["--verify"]);
    assert_eq!(verified.digest(), digest);
    assert_says(&format!("{:?}", verified.diagnostics()), &["damaged"]);
}

#[test]
fn a_lock_takes_the_same_maps_in_any_order_and_case() {
    let project = Project::demo();
    let digest = project.cook(&["--maps", "MOSSWOOD,HARBOR_HOUSE"]).digest();
    let locked = project.cook(&["--locked", "--maps", "harbor_house,MOSSWOOD"]);
    assert_eq!(locked.digest(), digest);
}

#[test]
fn shards_fill_the_cache_between_them() {
    let project = Project::demo();
    for shard in ["1/3", "2/3", "3/3"] {
        let cooked = project.cook(&["--shard", shard]);
        assert!(cooked.0["event"] == "sharded" && cooked.ran("mesh") > 0);
    }
    assert!(!project.path(PAK).exists());
    let assembled = project.cook(&[]);
    assert_eq!(assembled.ran("mesh"), 0);
    assert_eq!(assembled.digest(), project.clean_digest(&[]));
}

#[test]
fn the_pak_never_replaces_a_source() {
    let project = Project::demo();
    for source in [ROAD, "vxcook.toml"] {
        let before = project.read(source);
        let said = project.refusal(&["cook", "--out", source]);
        assert_says(&said, &["would replace a file of the project"]);
        assert_eq!(project.read(source), before);
    }
}

#[test]
fn an_output_that_cannot_be_the_pak_is_refused_before_anything_is_written() {
    let project = Project::demo();
    for out in ["build/", "maps", "maps/../vxcook.lock", "Gamedata.json"] {
        assert_says(&project.refusal(&["cook", "--out", out]), &["give --out"]);
        assert!(!project.path("gamedata.json").exists(), "{out}");
    }
}

#[cfg(unix)]
#[test]
fn a_link_in_a_project_cannot_redirect_its_output() {
    use vxcook_cook::{Cooker, Options};

    for link in ["dist", "dist/voxelmon", ".vxcook/cache/v1/packs"] {
        let project = Project::demo();
        let elsewhere = tempfile::tempdir().unwrap();
        fs::create_dir_all(project.path(link).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(elsewhere.path(), project.path(link)).unwrap();
        assert_says(&project.refusal(&["cook"]), &[link, "is a link"]);
        let mut library = Cooker::new(Options::new(&project.dir));
        assert!(library.cook().is_err(), "{link}");
        assert_eq!(fs::read_dir(elsewhere.path()).unwrap().count(), 0);
        project.cook(&["--out", "../world.vxpak", "--cache", "../cache"]);
    }
}

#[cfg(feature = "remote")]
mod remote {
    use std::net::TcpListener;

    use super::*;
    use crate::project::{Cooked, stderr};
    use crate::server::Casd;

    #[test]
    #[ignore = "needs VXCOOK_CASD"]
    fn shards_assemble_from_a_real_server_without_meshing() {
        let casd = Casd::start(&[]);
        let url = format!("grpc://{}", casd.address);

        let reading = ["--remote-cache", &url];
        let digest = Project::demo().cook(&reading).digest();
        for shard in ["1/2", "2/2"] {
            let writing = [&reading[..], &["--remote-write", "--shard", shard]].concat();
            let cooked = Project::demo().cook(&writing);
            assert!(cooked.ran("mesh") > 0, "a reader has written");
        }
        let assembled = Project::demo().cook(&reading);
        assert_eq!((assembled.ran("mesh"), assembled.digest()), (0, digest));
        assert_eq!(assembled.0["generated"], 0);
        assert!(assembled.diagnostics().is_empty(), "{assembled:?}");
    }

    #[test]
    fn a_server_that_hangs_up_costs_one_warning_and_the_token_is_not_shown() {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap();
        std::thread::spawn(move || listener.incoming().for_each(drop));
        let project = Project::demo();
        let url = format!("grpc://{address}");
        let mut cook = project.command(&["cook", "-vv", "--json", "--remote-cache", &url]);
        cook.env("VXCOOK_REMOTE_HEADER", "authorization: Bearer hunter2");
        let output = cook.output().unwrap();
        let cooked = Cooked::parse(&String::from_utf8_lossy(&output.stdout));
        assert_eq!(cooked.diagnostics().len(), 1, "{cooked:?}");
        assert_eq!(cooked.digest(), project.clean_digest(&[]));
        assert!(!format!("{cooked:?}{}", stderr(&output)).contains("hunter2"));
    }
}
