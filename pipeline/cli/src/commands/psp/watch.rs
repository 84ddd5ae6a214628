//! `vxcook psp --watch`: hands every cook to the running game.

use std::process::Child;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use vxcook_cook::{Changes, Cooker, Failure, Observer, Phase, Report};
use vxcook_core::launch::Launch;

use super::Plan;
use super::folder::Folder;
use crate::commands::cook::outcome::Printer;
use crate::commands::cook::preview::errors_in_brief;
use crate::progress::Progress;
use crate::report::{self, Reported, say, shown};

/// Watches until Ctrl-C, or until the emulator that it has opened is closed. It leaves the memory
/// stick's folder as a plain `vxcook psp` would.
pub fn run(
    plan: &mut Plan,
    cooker: &mut Cooker,
    changes: Changes,
    printer: &Printer,
) -> anyhow::Result<()> {
    let onlooker = Onlooker {
        progress: Progress::new(),
        emulator: Mutex::new(None),
        given_up: AtomicBool::new(false),
    };
    let mut feed = Feed {
        folder: (plan.emulator.as_ref().map_or(&plan.stick, |it| &it.1)).clone(),
        plan,
        last: None,
    };
    let project = cooker.options().project.clone();
    vxcook_cook::watch(cooker, changes, &onlooker, |outcome| {
        onlooker.progress.clear();
        printer.while_watching(outcome);
        let first = feed.last.is_none();
        if outcome.is_ok() {
            feed.plan.follow(&project);
        }
        let done = match outcome {
            Ok(cooked) if first => feed.begin(cooked).map(|it| *onlooker.emulator() = it),
            Ok(cooked) => feed.cooked(cooked),
            Err(failure) => feed.failed(failure),
        };
        // Later trouble, such as a full disk, may be over by the next save.
        if let Err(error) = done {
            report::error(&error);
            onlooker.given_up.store(first, Ordering::Relaxed);
        }
    });
    if onlooker.given_up.load(Ordering::Relaxed) {
        return Err(Reported.into());
    }
    if let Some((cooked, launch)) = feed.last {
        plan.stage_stick(&cooked.pak, launch.start)?;
    }
    let status = onlooker.emulator().as_mut().map(Child::try_wait);
    match (&plan.emulator, status.transpose()?.flatten()) {
        (Some((emulator, _)), Some(status)) if !crate::progress::interrupted() => {
            emulator.check(status)
        }
        _ => Ok(()),
    }
}

/// The folder that is being played, and what it was last given.
struct Feed<'a> {
    plan: &'a mut Plan,
    folder: Folder,
    last: Option<(Report, Launch)>,
}

impl Feed<'_> {
    /// Stages the first cook, and opens the emulator if one is wanted.
    fn begin(&mut self, cooked: &Report) -> anyhow::Result<Option<Child>> {
        let start = self.plan.start_in(&cooked.pak)?;
        self.folder.put_eboot(&self.plan.eboot)?;
        let bundle = self.plan.bundle()?;
        self.folder.put_script(bundle.as_ref())?;
        if let Some((files, bundle)) = self.plan.script.as_ref().zip(bundle) {
            let (edits, folder) = (files.follow(bundle), self.folder.clone());
            std::thread::spawn(move || {
                let failures = edits
                    .iter()
                    .filter_map(|it| folder.put_script(Some(&it)).err());
                failures.for_each(|error| report::error(&error));
            });
        }
        self.hand_over(cooked, start)?;
        let eboot = self.folder.eboot();
        say(format_args!(
            "{} follows each cook",
            shown(&eboot).display()
        ));
        let emulator = self.plan.emulator.as_ref();
        emulator.map(|it| it.0.open(&eboot)).transpose()
    }

    fn cooked(&mut self, cooked: &Report) -> anyhow::Result<()> {
        self.folder.put_eboot(&self.plan.eboot)?;
        // A start map that has been removed must not keep the game from starting.
        let start = self.plan.start_in(&cooked.pak).unwrap_or(None);
        let is_there = |launch: &Launch| self.folder.path().join(&launch.pak).is_file();
        match &mut self.last {
            Some((last, launch)) if last.digest == cooked.digest && is_there(launch) => {
                launch.start = start;
                self.folder.announce(launch)
            }
            _ => self.hand_over(cooked, start),
        }
    }

    fn failed(&self, failure: &Failure) -> anyhow::Result<()> {
        /// More than the screen holds, and far less than the file may.
        const MOST_CHARS: usize = 1200;
        let Some((_, launch)) = &self.last else {
            return Ok(());
        };
        self.folder.announce(&Launch {
            message: Some(errors_in_brief(failure).chars().take(MOST_CHARS).collect()),
            ..launch.clone()
        })
    }

    fn hand_over(&mut self, cooked: &Report, start: Option<String>) -> anyhow::Result<()> {
        let launch = Launch {
            pak: self.folder.add_pak(&cooked.pak)?,
            start,
            watch: true,
            ..Launch::default()
        };
        self.folder.announce(&launch)?;
        self.last = Some((cooked.clone(), launch));
        Ok(())
    }
}

/// Shows progress, and says when to stop.
struct Onlooker {
    progress: Progress,
    emulator: Mutex<Option<Child>>,
    given_up: AtomicBool,
}

impl Onlooker {
    fn emulator(&self) -> MutexGuard<'_, Option<Child>> {
        self.emulator.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Observer for Onlooker {
    fn cancelled(&self) -> bool {
        let has_ended = |child: &mut Child| !matches!(child.try_wait(), Ok(None));
        self.progress.cancelled()
            || self.given_up.load(Ordering::Relaxed)
            || self.emulator().as_mut().is_some_and(has_ended)
    }

    fn begin(&self, phase: Phase, units: u64) {
        self.progress.begin(phase, units);
    }

    fn advance(&self, units: u64) {
        self.progress.advance(units);
    }
}
