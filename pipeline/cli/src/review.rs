//! What follows a cook for a designer's sake: the playability check, and Tiled's files.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;

use vxcook_check::{Checked, Checker, Finding};
use vxcook_cook::{Failure, Report, Snapshot};
use vxcook_model::Diagnostic;
use vxcook_world::eject::{self, Workspace};

/// Checks a world, and redoes only what `checker` has not seen.
pub fn check<'a>(checker: &'a mut Checker, snapshot: &'a Snapshot) -> Checked<'a> {
    let _span = tracing::info_span!("check").entered();
    let Snapshot {
        world,
        origins,
        notes,
        solid,
        ..
    } = snapshot;
    let checked = checker.check(world, origins, notes, solid);
    tracing::debug!("the check divided {} maps anew", checked.divided);
    checked
}

/// Checks a watcher's cooks, if it can while they are being cooked.
#[derive(Debug, Default)]
pub struct Reviewer {
    checker: Arc<Mutex<Checker>>,
    begun: Mutex<Option<Begun>>,
}

/// A world, and the thread that is checking it.
type Begun = (Arc<Snapshot>, JoinHandle<Vec<Finding>>);

impl Reviewer {
    /// Starts on a world whose findings will be asked for.
    pub fn begin(&self, snapshot: &Arc<Snapshot>) {
        let (checker, world) = (Arc::clone(&self.checker), Arc::clone(snapshot));
        let work = move || check(&mut locked(&checker), &world).findings;
        let thread = std::thread::Builder::new().spawn(work).ok();
        *locked(&self.begun) = thread.map(|thread| (Arc::clone(snapshot), thread));
    }

    /// What is found in a world.
    pub fn findings(&self, snapshot: &Arc<Snapshot>) -> Vec<Finding> {
        let begun = locked(&self.begun).take();
        let found = begun.filter(|(world, _)| Arc::ptr_eq(world, snapshot));
        (found.and_then(|(_, thread)| thread.join().ok()))
            .unwrap_or_else(|| check(&mut locked(&self.checker), snapshot).findings)
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Findings as people read them, each with its code.
pub fn as_warnings(findings: &[Finding]) -> Vec<Diagnostic> {
    let warning = |finding: &Finding| {
        let mut warning = finding.diagnostic();
        warning.message += &format!(" [{}]", finding.code.name());
        warning
    };
    findings.iter().map(warning).collect()
}

/// Shows Tiled a cook's outcome and these `findings`, and names the files that had to keep up. No pak
/// needs them, so a project that is read-only goes without.
pub fn follow_cook(
    project: &Path,
    outcome: &Result<Report, Failure>,
    findings: &[Diagnostic],
) -> Vec<PathBuf> {
    let _span = tracing::info_span!("keep Tiled up").entered();
    match outcome {
        Ok(Report {
            snapshot: Some(snapshot),
            diagnostics,
            changed,
            ..
        }) => {
            show_in_tiled(project, &[diagnostics, findings].concat());
            let workspace = Workspace::new(&snapshot.world, &snapshot.origins, &snapshot.notes);
            match workspace.after_changes_to(changed).keep_up(project) {
                Ok(written) => return written,
                Err(errors) => tracing::info!(?errors, "Tiled's files are not up to date"),
            }
        }
        Err(failure) if !failure.cancelled => show_in_tiled(project, &failure.diagnostics),
        _ => {}
    }
    Vec::new()
}

/// Lists findings in Tiled's Issues view.
pub fn show_in_tiled(project: &Path, findings: &[Diagnostic]) {
    if let Err(error) = eject::show_in_tiled(project, findings) {
        tracing::info!(?error, "Tiled's list of findings is not up to date");
    }
}
