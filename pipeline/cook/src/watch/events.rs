//! The operating system's file events, boiled down to "an input may have changed".

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use notify::{Config, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use crate::output;
use crate::sources::Seen;

/// On Windows a watch holds its folder open, and so would stop a branch switch from replacing it.
/// There one watch covers a whole tree at no cost, so only the outermost folders get one.
const MODE: RecursiveMode = match cfg!(windows) {
    true => RecursiveMode::Recursive,
    false => RecursiveMode::NonRecursive,
};

/// Watches the folders of a cook's inputs. Watching the files themselves would go deaf as soon
/// as an editor renames a new one over them.
pub(super) struct Events {
    watcher: Option<RecommendedWatcher>,
    signal: Arc<Signal>,
    /// Each folder as the cook names it, and as events do.
    real_paths: BTreeMap<PathBuf, PathBuf>,
    trouble: Option<String>,
}

/// What the event thread shares with the watcher.
#[derive(Default)]
pub(super) struct Signal {
    state: Mutex<State>,
    raised: Condvar,
}

#[derive(Default)]
struct State {
    raised: bool,
    watched: BTreeSet<PathBuf>,
    /// Inputs, present or not, and the folders that lead to them.
    paths: BTreeSet<PathBuf>,
    /// Folders in which any name matters.
    listed: BTreeSet<PathBuf>,
}

impl Events {
    /// No events: [`Self::wait`] only sleeps.
    pub fn none() -> Self {
        Self {
            watcher: None,
            signal: Arc::default(),
            real_paths: BTreeMap::new(),
            trouble: None,
        }
    }

    pub fn from_system() -> Self {
        let mut events = Self::none();
        let signal = Arc::clone(&events.signal);
        // Without the mask, the cook's own reads would wake it.
        let config = Config::default().with_event_kinds(EventKindMask::CORE);
        match RecommendedWatcher::new(move |event| signal.receive(&event), config) {
            Ok(watcher) => events.watcher = Some(watcher),
            Err(error) => events.trouble = Some(error.to_string()),
        }
        events
    }

    pub fn signal(&self) -> &Signal {
        &self.signal
    }

    /// Why some events cannot be had, once.
    pub fn take_trouble(&mut self) -> Option<String> {
        self.trouble.take()
    }

    pub fn clear(&self) {
        self.signal.state().raised = false;
    }

    /// Whether an event came since the last wait, or comes within this time.
    pub fn wait(&self, time: Duration) -> bool {
        let waited = self
            .signal
            .raised
            .wait_timeout_while(self.signal.state(), time, |state| !state.raised);
        std::mem::take(&mut waited.unwrap_or_else(PoisonError::into_inner).0.raised)
    }

    /// Watches whatever the last load looked at.
    pub fn follow(&mut self, project: &Path, seen: &Seen) {
        if self.watcher.is_none() {
            return;
        }
        let (mut paths, mut listed, mut folders) =
            (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
        let mut visited = BTreeSet::new();
        for path in seen.files.keys().chain(seen.folders.keys()) {
            // Inside the project every folder on the way is watched, so that one that is replaced
            // or not there yet is noticed. Outside it, only the nearest.
            for step in path
                .ancestors()
                .take(if path.has_root() { 1 } else { usize::MAX })
            {
                let (Some(parent), Some(name), true) =
                    (step.parent(), step.file_name(), visited.insert(step))
                else {
                    break;
                };
                if let Some(folder) = self.real_path(project, parent) {
                    paths.insert(folder.join(name));
                    folders.insert(folder);
                }
            }
        }
        listed.extend(
            seen.folders
                .keys()
                .filter_map(|folder| self.real_path(project, folder)),
        );
        folders.extend(listed.iter().cloned());
        if MODE == RecursiveMode::Recursive {
            let all = folders.clone();
            folders.retain(|folder| !folder.ancestors().skip(1).any(|outer| all.contains(outer)));
        }

        // The event thread takes this lock, and also serves calls to the watcher.
        let watched = {
            let mut state = self.signal.state();
            (state.paths, state.listed) = (paths, listed);
            std::mem::replace(&mut state.watched, folders.clone())
        };
        self.rewatch(&watched, &folders);
    }

    fn rewatch(&mut self, before: &BTreeSet<PathBuf>, now: &BTreeSet<PathBuf>) {
        let Some(watcher) = &mut self.watcher else {
            return;
        };
        for folder in before.difference(now) {
            let _ = watcher.unwatch(folder);
        }
        for folder in now.difference(before) {
            match watcher.watch(folder, MODE) {
                Ok(()) => {}
                Err(error) if folder.is_dir() => self.trouble = Some(error.to_string()),
                Err(_) => drop(self.signal.state().watched.remove(folder)),
            }
        }
    }

    fn real_path(&mut self, project: &Path, folder: &Path) -> Option<PathBuf> {
        if let Some(real) = self.real_paths.get(folder) {
            return Some(real.clone());
        }
        let real = project.join(folder).canonicalize().ok()?;
        self.real_paths.insert(folder.to_owned(), real.clone());
        Some(real)
    }
}

impl Signal {
    pub fn is_raised(&self) -> bool {
        self.state().raised
    }

    fn receive(&self, event: &notify::Result<Event>) {
        let mut state = self.state();
        let matters = match event {
            Ok(event) if !event.need_rescan() => {
                if matches!(
                    event.kind,
                    EventKind::Create(_)
                        | EventKind::Remove(_)
                        | EventKind::Modify(notify::event::ModifyKind::Name(_))
                ) {
                    // A watch dies with its folder, so a replaced folder needs a new one.
                    state
                        .watched
                        .retain(|folder| !event.paths.iter().any(|path| folder.starts_with(path)));
                }
                event.paths.iter().any(|path| state.matters(path))
            }
            _ => {
                state.watched.clear();
                true
            }
        };
        if matters {
            state.raised = true;
            self.raised.notify_all();
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    fn matters(&self, path: &Path) -> bool {
        self.paths.contains(path)
            || (path
                .parent()
                .is_some_and(|folder| self.listed.contains(folder))
                && !path.file_name().is_some_and(output::is_ours))
    }
}
