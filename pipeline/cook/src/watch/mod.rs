//! Cooks again whenever an input changes, or an output is no longer as the last cook left it.
//!
//! An event is only a reason to look: whether anything changed is decided by comparing hashes.
//! A cook starts at once, since waiting is what users would feel, and a newer save cancels it.

mod events;

use std::time::{Duration, Instant};

use vxcook_model::Diagnostic;

use crate::{Cooker, Failure, Observer, PakView, Phase, Report};
use events::Events;

/// The events of one save come closer together than this.
const SAVE_GAP: Duration = Duration::from_millis(1);
/// How long a missing, empty or unreadable file gets to turn out to be a save in progress.
const SLOW_SAVE: Duration = Duration::from_millis(120);
/// After this long under a stream of saves, one cook is allowed to finish.
const PATIENCE: Duration = Duration::from_secs(3);
/// How often the caller is asked whether to stop.
const STOP_CHECK: Duration = Duration::from_millis(50);
/// Events can get lost, as for a linked file, so the inputs are also checked this often. So are
/// the outputs, which are not watched.
const SAFETY_POLL: Duration = Duration::from_secs(1);

/// How the watcher learns of changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Changes {
    /// From the operating system.
    Events,
    /// By looking this often, for file systems that send no events.
    Polling(Duration),
}

/// Cooks, then cooks again at every change, until the observer cancels. `each` gets every outcome
/// that differs from the one before; after a failure the last good pak stays in place.
pub fn watch(
    cooker: &mut Cooker,
    changes: Changes,
    observer: &dyn Observer,
    mut each: impl FnMut(&Result<Report, Failure>),
) {
    let (mut events, poll) = match changes {
        Changes::Events => (Events::from_system(), SAFETY_POLL),
        Changes::Polling(interval) => (Events::none(), interval),
    };
    cooker.is_watched = true;
    let mut watcher = Watcher {
        cooker,
        events: &mut events,
        observer,
    };
    let (mut last, mut cause) = (None, Cause::Input);
    while let Some(mut outcome) = watcher.cook_until_settled() {
        if let (Ok(report), Some(trouble)) = (&mut outcome, watcher.events.take_trouble()) {
            let warning =
                Diagnostic::warning(format!("saves may take a second to be noticed: {trouble}"));
            report
                .diagnostics
                .push(warning.hint("--poll looks more often"));
        }
        if last
            .as_ref()
            .is_none_or(|last| is_news(last, &outcome, cause))
        {
            each(&outcome);
        }
        last = Some(outcome);
        match watcher.wait_for_change(poll) {
            Some(next) => cause = next,
            None => return,
        }
    }
}

/// Why a cook is started.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Cause {
    Input,
    Output,
}

/// An editor's temporary file makes for a cook in which nothing differs.
fn is_news(last: &Result<Report, Failure>, now: &Result<Report, Failure>, cause: Cause) -> bool {
    match (last, now) {
        (Err(last), Err(now)) => cause == Cause::Input || last != now,
        (Ok(last), Ok(now)) => {
            cause == Cause::Output
                || !now.changed.is_empty()
                || last.digest != now.digest
                || now
                    .diagnostics
                    .iter()
                    .any(|it| !last.diagnostics.contains(it))
        }
        _ => true,
    }
}

struct Watcher<'a> {
    cooker: &'a mut Cooker,
    events: &'a mut Events,
    observer: &'a dyn Observer,
}

impl Watcher<'_> {
    /// Cooks until a result stands. `None` if the caller wants to stop.
    fn cook_until_settled(&mut self) -> Option<Result<Report, Failure>> {
        let deadline = Instant::now() + PATIENCE;
        loop {
            let patient = Instant::now() < deadline;
            self.events.clear();
            let outcome = self.cooker.load_and_cook(&Stale {
                events: patient.then_some(self.events.signal()),
                inner: self.observer,
            });
            self.events
                .follow(&self.cooker.options().project, &self.cooker.seen);
            if self.observer.cancelled() {
                return None;
            }
            match outcome {
                Err(failure) if failure.cancelled => self.let_save_finish(),
                Err(_) if patient && self.changes_within(SLOW_SAVE) => self.let_save_finish(),
                outcome => return Some(outcome),
            }
        }
    }

    /// Waits until there is cause for another cook. `None` if the caller wants to stop.
    fn wait_for_change(&mut self, poll: Duration) -> Option<Cause> {
        // The first look is at once: a save may have come before its folder was being watched.
        let mut next_look = Instant::now();
        let next_try = next_look + poll;
        while !self.observer.cancelled() {
            let wait = next_look.saturating_duration_since(Instant::now());
            let woken = self.events.wait(wait.min(STOP_CHECK));
            if woken || Instant::now() >= next_look {
                if self.has_changed() {
                    self.let_save_finish();
                    return Some(Cause::Input);
                }
                if Instant::now() >= next_try && self.cooker.has_outputs_to_mend() {
                    return Some(Cause::Output);
                }
                self.events
                    .follow(&self.cooker.options().project, &self.cooker.seen);
                next_look = Instant::now() + poll;
            }
        }
        None
    }

    /// A deleted overlay or an emptied colour file leaves a sound world, so without this a save
    /// that begins that way would flash the cartridge's map, or a world without colour.
    fn let_save_finish(&mut self) {
        let deadline = Instant::now() + SLOW_SAVE;
        while Instant::now() < deadline
            && (self.events.wait(SAVE_GAP) || self.cooker.seen.is_mid_save(&self.cooker.sources))
        {
        }
    }

    fn changes_within(&mut self, time: Duration) -> bool {
        let deadline = Instant::now() + time;
        while !self.has_changed() {
            if Instant::now() >= deadline {
                return false;
            }
            self.events
                .wait(deadline.saturating_duration_since(Instant::now()));
        }
        true
    }

    fn has_changed(&mut self) -> bool {
        !self.cooker.seen.is_current(&self.cooker.sources)
    }
}

/// Cancels a cook when there is a newer save.
struct Stale<'a> {
    events: Option<&'a events::Signal>,
    inner: &'a dyn Observer,
}

impl Observer for Stale<'_> {
    fn cancelled(&self) -> bool {
        self.events.is_some_and(events::Signal::is_raised) || self.inner.cancelled()
    }

    fn begin(&self, phase: Phase, units: u64) {
        self.inner.begin(phase, units);
    }

    fn advance(&self, units: u64) {
        self.inner.advance(units);
    }

    fn loaded(&self, snapshot: &std::sync::Arc<crate::Snapshot>) {
        self.inner.loaded(snapshot);
    }

    fn laid_out(&self, pak: &PakView) {
        self.inner.laid_out(pak);
    }
}
