//! What users stored with a release opens whole. Each folder of `goldens/released/` was written by
//! the commit that it is named after, and is never changed.

use std::fs;
use std::path::Path;

use crate::project::{PAK, Project};

#[test]
fn a_released_project_lock_tape_and_trace_give_what_they_gave() {
    let releases = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../goldens/released");
    assert!(releases.join("508539b").is_dir());
    for release in fs::read_dir(releases).unwrap() {
        let release = release.unwrap().path();
        let project = Project::copy_of(&release);
        let lock = fs::read(release.join("vxcook.lock")).unwrap();
        project.write("vxcook.lock", &lock);

        let cooked = project.cook(&["--locked", "--deny-warnings"]);
        assert_eq!(cooked.0["generated"], 1, "the prop with a share code");
        assert!(project.text("vxcook.lock").contains(&cooked.digest()));
        assert_eq!(project.read("vxcook.lock"), lock);

        let replay = ["replay", PAK, "--hashes", "walk.hashes", "--assert"];
        for script in [["--tape", "walk.tape"], ["--trace", "walk.vtrace"]] {
            project.stdout(&[&replay[..], &script, &["--save-trace", "new.vtrace"]].concat());
            assert_eq!(project.text("new.vtrace"), project.text("walk.vtrace"));
        }
    }
}

/// These have moved to another crate, so `cargo xtask semver` cannot follow them.
#[test]
fn the_vectors_work_by_their_released_paths() {
    use vxcook_generators::toolkit::{Vec3, vec3};

    let vxcook_core::Vec3 { x, y, z } =
        vxcook_core::Vec3::new(1.0, 2.0, 3.0) + vxcook_core::Vec3::from([1_i16, 0, 0]) * 2.0;
    assert_eq!(vec3(x, y, z) - Vec3::ONE, Vec3::from([2.0, 1.0, 2.0]));
    assert_eq!(Vec3::UP.cross(vec3(0.0, 0.0, 1.0)), vec3(1.0, 0.0, 0.0));
    let mut random = vxcook_generators::Rng::new(1);
    assert!(Vec3::jitter(&mut random, 1.0).length() < 2.0);
}
