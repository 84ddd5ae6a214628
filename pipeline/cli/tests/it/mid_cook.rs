//! What happens while a cook is running: saves come, and the pak is shown before its file exists.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use vxcook_cook::{Changes, Cooker, Observer, Options, PakView, Phase};
use vxcook_spec::pak::{Format, Reader, Section, Source};

use crate::edits::{ROAD, with_block};
use crate::project::{PAK, Project};

/// Saves the road when meshing begins, and slows that cook down so that the save's event can come.
struct Editor<'a> {
    project: &'a Project,
    pause: Duration,
    unsaved: Mutex<Option<String>>,
    has_just_saved: AtomicBool,
    is_done: AtomicBool,
}

impl<'a> Editor<'a> {
    fn new(project: &'a Project, pause: Duration) -> Self {
        Self {
            project,
            pause,
            unsaved: Mutex::default(),
            has_just_saved: AtomicBool::default(),
            is_done: AtomicBool::default(),
        }
    }

    fn save_during_the_next_cook(&self, text: &str) {
        *self.unsaved.lock().unwrap() = Some(text.to_owned());
    }
}

impl Observer for Editor<'_> {
    fn cancelled(&self) -> bool {
        self.is_done.load(Ordering::Relaxed)
    }

    fn begin(&self, phase: Phase, _: u64) {
        if phase == Phase::Meshing {
            let text = self.unsaved.lock().unwrap().take();
            self.has_just_saved.store(text.is_some(), Ordering::Relaxed);
            text.inspect(|text| self.project.write(ROAD, text));
        }
    }

    fn advance(&self, _: u64) {
        if self.has_just_saved.load(Ordering::Relaxed) {
            std::thread::sleep(self.pause);
        }
    }
}

#[test]
fn a_save_during_a_cook_poisons_neither_the_pak_nor_the_cache() {
    let project = Project::demo();
    let (original, before) = (project.read(ROAD), project.clean_digest(&[]));
    let editor = Editor::new(&project, Duration::ZERO);
    editor.save_during_the_next_cook(&with_block(&project, ROAD, [5, 2], 3));
    let report = Cooker::new(Options::new(&project.dir)).cook_observed(&editor);
    assert_eq!(report.unwrap().digest.to_string(), before);

    let after = project.cook(&[]);
    assert_eq!(after.digest(), project.clean_digest(&[]));
    assert_ne!(after.digest(), before);
    project.write(ROAD, original);
    let undone = project.cook(&[]);
    assert_eq!((undone.ran("mesh"), undone.digest()), (0, before));
}

#[test]
fn a_newer_save_cancels_a_stale_cook() {
    let project = Project::demo();
    let [stale, newer] = [2, 3].map(|gid| with_block(&project, ROAD, [5, 2], gid));
    let editor = Editor::new(&project, Duration::from_millis(500));
    let mut cooker = Cooker::new(Options::new(&project.dir));
    let mut digests = Vec::new();
    vxcook_cook::watch(&mut cooker, Changes::Events, &editor, |outcome| {
        digests.push(outcome.as_ref().unwrap().digest.to_string());
        if digests.len() == 1 {
            editor.save_during_the_next_cook(&newer);
            project.write(ROAD, &stale);
        } else {
            editor.is_done.store(true, Ordering::Relaxed);
        }
    });
    assert_eq!(project.text(ROAD), newer);
    assert_eq!(digests[1..], [project.clean_digest(&[])]);
}

struct Viewer<'a>(&'a Project, OnceLock<PakView>);

impl Observer for Viewer<'_> {
    fn laid_out(&self, pak: &PakView) {
        assert!(!self.0.path(PAK).exists(), "the view came after the file");
        self.1.set(pak.clone()).unwrap();
    }
}

#[test]
fn any_part_of_the_view_equals_the_file_that_follows_it() {
    let project = Project::demo();
    let viewer = Viewer(&project, OnceLock::new());
    let mut cooker = Cooker::new(Options::new(&project.dir));
    cooker.cook_observed(&viewer).unwrap();
    drop(cooker);

    let (mut view, file) = (viewer.1.into_inner().unwrap(), project.read(PAK));
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..300 {
        let start = rng.usize(..file.len());
        let mut part = vec![1; rng.usize(..100_000).min(file.len() - start)];
        Source::read_at(&mut view, start as u64, &mut part).unwrap();
        assert!(part == file[start..][..part.len()], "at {start}");
    }
    assert!(Source::read_at(&mut view, file.len() as u64, &mut [0]).is_err());
}

#[test]
fn the_game_data_that_a_view_has_at_hand_is_the_files() {
    for format in [Format::Vxpk9, Format::Compact] {
        let project = Project::demo();
        let viewer = Viewer(&project, OnceLock::new());
        let mut options = Options::new(&project.dir);
        options.format = Some(format);
        Cooker::new(options).cook_observed(&viewer).unwrap();

        let mut file = Reader::open(project.read(PAK)).unwrap();
        let stored = file.bytes(file.directory().section(Section::Game)).unwrap();
        assert!(viewer.1.get().unwrap().game_section() == Some(&stored[..]));
    }
}

/// Puts a link where the pak's folder is to be, once the cook has looked for one.
#[cfg(unix)]
struct Linker<'a>(&'a Project, &'a std::path::Path);

#[cfg(unix)]
impl Observer for Linker<'_> {
    fn laid_out(&self, _: &PakView) {
        std::fs::create_dir(self.0.path("dist")).unwrap();
        std::os::unix::fs::symlink(self.1, self.0.path("dist/voxelmon")).unwrap();
    }
}

#[cfg(unix)]
#[test]
fn a_link_that_appears_during_a_cook_is_not_written_through() {
    let (project, other) = (Project::demo(), tempfile::tempdir().unwrap());
    let mut cooker = Cooker::new(Options::new(&project.dir));
    let failure = cooker.cook_observed(&Linker(&project, other.path()));
    assert!(failure.unwrap_err().diagnostics[0].message.contains("link"));
    assert_eq!(std::fs::read_dir(other.path()).unwrap().count(), 0);
}
