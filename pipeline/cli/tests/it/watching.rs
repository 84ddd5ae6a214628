//! The real watcher, driven through every kind of save.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use fastrand::Rng;

use crate::edits::{self, ROAD, TOWN, with_block};
use crate::project::{Cooked, Project};

/// Only a watcher that has missed a save takes this long.
const TIMEOUT: Duration = Duration::from_secs(60);

pub struct Watcher<'a> {
    project: &'a Project,
    process: Child,
    lines: Receiver<Cooked>,
}

impl<'a> Watcher<'a> {
    /// Starts watching, and waits for the first cook.
    pub fn start(project: &'a Project, flags: &[&str]) -> Self {
        let mut command = project.command(&[&["cook", "--watch", "--json"], flags].concat());
        command.stdout(Stdio::piped()).stderr(Stdio::null());
        let mut process = command.spawn().unwrap();
        let stdout = BufReader::new(process.stdout.take().unwrap());
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || {
            let mut lines = stdout.lines().map_while(Result::ok);
            lines.try_for_each(|line| sender.send(Cooked::parse(&line)))
        });
        let watcher = Self {
            project,
            process,
            lines,
        };
        assert!(!watcher.next().failed());
        watcher
    }

    #[track_caller]
    fn next(&self) -> Cooked {
        self.lines.recv_timeout(TIMEOUT).expect("no cook came")
    }

    /// Waits for the cook that gives this pak. Cooks of a save's halfway states may come first.
    #[track_caller]
    pub fn until(&self, digest: &str) -> Cooked {
        loop {
            let cooked = self.next();
            if !cooked.failed() && cooked.digest() == digest {
                assert_eq!(self.project.pak_digest(), digest);
                return cooked;
            }
        }
    }

    #[track_caller]
    fn until_clean(&self) -> Cooked {
        self.until(&self.project.clean_digest(&[]))
    }

    #[track_caller]
    pub fn until_failure(&self) -> Cooked {
        std::iter::repeat_with(|| self.next())
            .find(Cooked::failed)
            .unwrap()
    }
}

impl Drop for Watcher<'_> {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

#[test]
fn every_kind_of_save_is_cooked() {
    every_kind_of_save(&[]);
}

#[test]
fn polling_sees_every_kind_of_save() {
    every_kind_of_save(&["--poll", "20"]);
}

fn every_kind_of_save(flags: &[&str]) {
    let project = Project::demo();
    let watcher = Watcher::start(&project, flags);
    let road = project.path(ROAD);
    let edited = |x| with_block(&project, ROAD, [x, 2], 3);

    fs::write(&road, edited(1)).unwrap();
    watcher.until_clean();

    for x in [2, 3] {
        project.write("maps/COAST_ROAD.tmj.XXAB12", edited(x));
        fs::rename(project.path("maps/COAST_ROAD.tmj.XXAB12"), &road).unwrap();
        watcher.until_clean();
    }

    let text = edited(4);
    fs::remove_file(&road).unwrap();
    fs::write(&road, text).unwrap();
    watcher.until_clean();

    let (text, good) = (edited(5), project.pak_digest());
    let (head, tail) = text.as_bytes().split_at(text.len() / 2);
    let mut file = fs::File::create(&road).unwrap();
    file.write_all(head).unwrap();
    let failure = watcher.until_failure();
    let named = failure.diagnostics()[0]["file"].as_str().unwrap();
    assert!(named.ends_with("COAST_ROAD.tmj"), "{failure:?}");
    assert_eq!(project.pak_digest(), good);
    file.write_all(tail).unwrap();
    drop(file);
    watcher.until_clean();

    (6..20).for_each(|x| fs::write(&road, edited(x)).unwrap());
    watcher.until_clean();

    project.write("maps/new/ISLE.2x2.COAST.blk", [0, 1, 1, 0]);
    watcher.until_clean();
    project.write("maps/new/ISLE.2x2.COAST.blk", [1, 1, 1, 0]);
    watcher.until_clean();
    fs::remove_dir_all(project.path("maps/new")).unwrap();
    watcher.until_clean();

    // A branch switch replaces whole folders, and watches must follow.
    let branch = Project::demo();
    // Windows refuses while anyone is listing the folder, so Git tries again too.
    let replace = || {
        let _ = fs::remove_dir_all(project.path("maps"));
        std::thread::sleep(std::time::Duration::from_millis(10));
        fs::rename(branch.path("maps"), project.path("maps"))
    };
    assert!((0..200).any(|_| replace().is_ok()));
    watcher.until_clean();
    project.write(ROAD, edited(1));
    watcher.until_clean();

    project.append("vxcook.toml", "\n[cook]\ntree_boxes = true\n");
    watcher.until_clean();
}

#[test]
fn a_live_database_redoes_only_what_an_edit_reaches() {
    let project = Project::demo();
    let watcher = Watcher::start(&project, &[]);
    let original = project.read(ROAD);

    project.write(ROAD, with_block(&project, ROAD, [5, 2], 3));
    assert_eq!(watcher.until_clean().ran("mesh"), 1);

    // A map's first edit lowers its durability, which makes salsa cull all its chunks once.
    project.write(ROAD, with_block(&project, ROAD, [5, 2], 2));
    let cooked = watcher.until_clean();
    let ran = ["classify", "measure", "mesh", "cull", "color"].map(|stage| cooked.ran(stage));
    assert_eq!(ran, [1, 1, 1, 1, 0]);

    project.write(ROAD, original);
    assert_eq!(watcher.until_clean().ran("mesh"), 0);

    edits::recolour(&project, &mut Rng::with_seed(3));
    assert_eq!(watcher.until_clean().stages_that_ran(), ["color", "pak"]);

    edits::set_property(&project, TOWN, "text", "Repainted".into());
    assert_eq!(watcher.until_clean().ran("mesh"), 0);
}

#[test]
fn after_random_edits_a_live_database_gives_a_clean_cooks_pak() {
    let project = Project::demo();
    let watcher = Watcher::start(&project, &[]);
    let mut rng = Rng::with_seed(7);
    let mut last = project.pak_digest();
    let mut edits = [edits::EVERY_KIND; 2].concat();
    rng.shuffle(&mut edits);
    for (name, edit) in edits {
        println!("editing {name}");
        edit(&project, &mut rng);
        let clean = project.clean_digest(&[]);
        if clean != last {
            watcher.until(&clean);
        }
        last = clean;
    }
}

#[cfg(target_os = "linux")]
#[test]
fn memory_stays_flat_over_a_thousand_edits() {
    const MAP: &str = "maps/ISLE.4x4.COAST.blk";
    let project = Project::demo();
    let mut rng = Rng::with_seed(5);
    let mut save = || project.write(MAP, [0; 16].map(|_| rng.u8(0..5)));
    save();
    let watcher = Watcher::start(&project, &["--maps", "ISLE", "--tree-boxes"]);
    let mut resident_kib_after = |edits| {
        for _ in 0..edits {
            save();
            assert!(!watcher.next().failed());
        }
        let status = fs::read_to_string(format!("/proc/{}/status", watcher.process.id())).unwrap();
        let line = status.lines().find(|line| line.starts_with("RssAnon:"));
        let number = line.unwrap().split_whitespace().nth(1);
        number.unwrap().parse::<u64>().unwrap()
    };
    let (early, late) = (resident_kib_after(200), resident_kib_after(800));
    assert!(late < early + 8 * 1024, "{early} KiB grew to {late} KiB");
}
