//! Seeded faults against the real binary. Each must leave the right pak, or an error and the old one.

use std::fs;
use std::path::PathBuf;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use fastrand::Rng;

use crate::project::{CACHE, Project, files_under, stderr};
use crate::watching::Watcher;

const MAP: &str = "maps/ISLE.6x6.COAST.blk";
const FLAGS: [&str; 2] = ["--maps", "ISLE,HARBOR_HOUSE"];
const COOK: [&str; 3] = ["cook", FLAGS[0], FLAGS[1]];
/// How many versions of the map the faults move between.
const VERSIONS: u8 = 4;

/// A project that has been cooked and then edited, and so has work to do.
struct Trial {
    project: Project,
    rng: Rng,
    /// The digest of each version's pak.
    digests: Vec<String>,
    version: u8,
    cook_time: Duration,
}

impl Trial {
    fn new(seed: u64) -> Self {
        let mut trial = Self {
            project: Project::demo(),
            rng: Rng::with_seed(seed),
            digests: Vec::new(),
            version: 0,
            cook_time: Duration::ZERO,
        };
        for version in 0..VERSIONS {
            trial.save(version);
            trial.digests.push(trial.project.clean_digest(&FLAGS));
        }
        let started = Instant::now();
        trial.project.stdout(&COOK);
        trial.cook_time = started.elapsed();
        trial
    }

    fn save(&mut self, version: u8) {
        let mut rng = Rng::with_seed(version.into());
        self.project.write(MAP, [0; 36].map(|_| rng.u8(0..10)));
        self.version = version;
    }

    fn right_digest(&self) -> &str {
        &self.digests[usize::from(self.version)]
    }

    /// Runs a fault many times, each after an edit and half of them with an empty cache.
    fn repeat(mut self, times: usize, fault: impl Fn(&mut Self)) {
        for round in 0..times {
            let old = self.right_digest().to_owned();
            let version = (self.version + self.rng.u8(1..VERSIONS)) % VERSIONS;
            self.save(version);
            fault(&mut self);
            let left = self.project.pak_digest();
            assert!(left == old || left == self.right_digest(), "round {round}");

            let repaired = self.project.cook(&FLAGS);
            assert_eq!(repaired.digest(), self.right_digest(), "round {round}");
            let idle = self.project.cook(&FLAGS);
            assert!(idle.stages_that_ran().is_empty(), "round {round}: {idle:?}");
            assert!(idle.diagnostics().is_empty(), "round {round}: {idle:?}");
        }
    }

    fn maybe_empty_the_cache(&mut self) {
        if self.rng.bool() {
            fs::remove_dir_all(self.project.path(CACHE)).unwrap();
        }
    }

    fn start(&self, args: &[&str]) -> Child {
        let mut command = self.project.command(args);
        command.stdout(Stdio::null()).stderr(Stdio::piped());
        command.spawn().unwrap()
    }

    /// Sends a signal at some moment of a cook.
    fn signal_a_cook(&mut self, send: impl FnOnce(&mut Child)) {
        self.maybe_empty_the_cache();
        let mut cook = self.start(&COOK);
        std::thread::sleep(self.cook_time.mul_f64(self.rng.f64()));
        send(&mut cook);
        let said = stderr(&cook.wait_with_output().unwrap());
        assert!(!said.contains("panicked"), "{said}");
    }

    /// Damages files of the cache, taking each kind of file equally often, then cooks.
    fn damage(&mut self, harm: impl Fn(&mut Vec<u8>, &mut Rng)) {
        let kinds = ["pack", "record", "note", "sled", "stamps"];
        let kind = self.rng.choice(kinds).unwrap();
        let is_of_kind = |file: &PathBuf| match kind {
            "sled" | "stamps" => file.parent().unwrap().to_string_lossy().ends_with(kind),
            _ => file.extension().is_some_and(|end| end == kind),
        };
        let files = files_under(&self.project.path(CACHE));
        let files: Vec<_> = files.into_iter().filter(is_of_kind).collect();
        assert!(!files.is_empty(), "the cache has no {kind}");
        let spared = self.rng.usize(..files.len() * 2 - 1) + 1;
        for (_, file) in files.iter().enumerate().filter(|(at, _)| *at != spared) {
            let mut bytes = fs::read(file).unwrap();
            if !bytes.is_empty() {
                harm(&mut bytes, &mut self.rng);
                fs::write(file, bytes).unwrap();
            }
        }
        assert_eq!(self.project.cook(&FLAGS).digest(), self.right_digest());
        // The repair has reached the disk: another pak of the same chunks needs no meshing.
        let other = self
            .project
            .cook(&[FLAGS[0], FLAGS[1], "--out", "other.vxpak"]);
        assert_eq!(other.ran("mesh"), 0, "after damage to {kind}");
    }
}

#[test]
fn a_kill_at_any_moment() {
    Trial::new(1).repeat(50, |trial| trial.signal_a_cook(|cook| cook.kill().unwrap()));
}

#[cfg(unix)]
#[test]
fn an_interrupt_at_any_moment() {
    Trial::new(2).repeat(25, |trial| {
        trial.signal_a_cook(|cook| {
            let id = cook.id().to_string();
            let kill = ["-c", "kill -INT $0", &id];
            assert!(
                std::process::Command::new("sh")
                    .args(kill)
                    .status()
                    .unwrap()
                    .success()
            );
        });
        let files = files_under(&trial.project.path("dist"));
        assert_eq!(files.len(), 2, "a draft is left: {files:?}");
    });
}

#[test]
fn flipped_bits_in_any_cache_file() {
    Trial::new(3).repeat(40, |trial| {
        trial.damage(|bytes, rng| {
            // sled's file is mostly unused room, so favour the start.
            let at = (rng.f64().powi(3) * bytes.len() as f64) as usize;
            bytes[at] ^= 1 << rng.u8(..8);
        });
    });
}

#[test]
fn truncation_of_any_cache_file() {
    Trial::new(4).repeat(40, |trial| {
        trial.damage(|bytes, rng| bytes.truncate(rng.usize(..bytes.len())));
    });
}

/// A limit on file size fails writes as a full disk does, and needs no privilege.
#[cfg(unix)]
#[test]
fn a_disk_that_fills_up() {
    Trial::new(5).repeat(25, |trial| {
        trial.maybe_empty_the_cache();
        let pak_blocks = trial.project.read(crate::project::PAK).len() as f64 / 512.0;
        let blocks = (trial.rng.f64().powi(2) * 1.5 * pak_blocks) as u64;
        let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$@\"");
        let mut cook = std::process::Command::new("sh");
        cook.args(["-c", &script, "sh", env!("CARGO_BIN_EXE_vxcook")]);
        let output = cook.args(COOK).current_dir(&trial.project.dir).output();
        let output = output.unwrap();
        if output.status.success() {
            assert_eq!(trial.project.pak_digest(), trial.right_digest());
        } else {
            assert_eq!(output.status.code(), Some(1), "{}", stderr(&output));
            crate::project::assert_says(&stderr(&output), &["cannot write the output"]);
        }
    });
}

/// Permissions do not stop root, so a file stands where the cache wants a folder.
#[test]
fn a_cache_that_cannot_be_written() {
    Trial::new(6).repeat(10, |trial| {
        let folder = trial.rng.choice(["v1", "v1/packs"]).unwrap();
        let folder = trial.project.path(CACHE).join(folder);
        let _ = fs::remove_dir_all(&folder);
        fs::write(&folder, "in the way").unwrap();
        let cooked = trial.project.cook(&FLAGS);
        assert_eq!(cooked.digest(), trial.right_digest());
        assert_eq!(cooked.diagnostics().len(), 1, "{cooked:?}");
        fs::remove_file(folder).unwrap();
    });
}

#[test]
fn a_watcher_two_cooks_and_a_clean_up_at_once() {
    let mut trial = Trial::new(7);
    let dir = trial.project.dir.clone();
    let watched = Project {
        dir,
        scratch: tempfile::tempdir().unwrap(),
    };
    let watcher = Watcher::start(&watched, &FLAGS);
    for _ in 0..20 {
        trial.save((trial.version + 1) % VERSIONS);
        let clean_ups = [
            &["cache", "clear"][..],
            &["cache", "gc", "--max-size", "0"],
            &["cache", "verify"],
        ];
        let mut commands = [&COOK[..], &COOK, trial.rng.choice(clean_ups).unwrap()];
        trial.rng.shuffle(&mut commands);
        for child in commands.map(|args| trial.start(args)) {
            let output = child.wait_with_output().unwrap();
            // Windows cannot remove what another process is using, and a clean-up says so.
            let is_held = cfg!(windows) && stderr(&output).contains("cannot clean the cache");
            assert!(output.status.success() || is_held, "{}", stderr(&output));
        }
        watcher.until(trial.right_digest());
    }
}
