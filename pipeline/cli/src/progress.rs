//! A progress bar for long cooks, and Ctrl-C.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use vxcook_cook::{Observer, Phase};

/// A bar that showed for less than this would only flicker.
const QUIET: Duration = Duration::from_millis(250);

/// The exit status of a program that Ctrl-C ended.
pub const INTERRUPTED_STATUS: u8 = 130;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Lets Ctrl-C end the cook at its next step, so that it can tidy up. A second one ends it at once.
pub fn catch_interrupts() {
    let handler = ctrlc::set_handler(|| {
        if INTERRUPTED.swap(true, Ordering::Relaxed) {
            std::process::exit(INTERRUPTED_STATUS.into());
        }
    });
    if let Err(error) = handler {
        tracing::debug!(%error, "Ctrl-C will end the process without tidying up");
    }
}

/// Whether the user has pressed Ctrl-C.
pub fn interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

/// Shows a bar on a terminal once a phase has taken a while.
#[derive(Debug, Default)]
pub struct Progress {
    done: AtomicU64,
    phase: Mutex<Option<Running>>,
}

#[derive(Debug)]
struct Running {
    phase: Phase,
    units: u64,
    since: Instant,
    bar: Option<ProgressBar>,
}

impl Progress {
    /// No bar yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes the bar off the terminal.
    pub fn clear(&self) {
        *self.running() = None;
    }

    fn running(&self) -> MutexGuard<'_, Option<Running>> {
        self.phase.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Observer for Progress {
    fn cancelled(&self) -> bool {
        interrupted()
    }

    fn begin(&self, phase: Phase, units: u64) {
        self.done.store(0, Ordering::Relaxed);
        *self.running() = Some(Running {
            phase,
            units,
            since: Instant::now(),
            bar: None,
        });
    }

    fn advance(&self, units: u64) {
        let done = self.done.fetch_add(units, Ordering::Relaxed) + units;
        if let Ok(mut running) = self.phase.try_lock()
            && let Some(running) = running
                .as_mut()
                .filter(|running| running.since.elapsed() > QUIET)
        {
            running
                .bar
                .get_or_insert_with(|| bar(running.phase, running.units))
                .set_position(done);
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if let Some(bar) = &self.bar {
            bar.finish_and_clear();
        }
    }
}

/// indicatif draws nothing unless stderr is a terminal.
fn bar(phase: Phase, units: u64) -> ProgressBar {
    let template = match phase {
        Phase::Writing => "writing [{bar:32}] {decimal_bytes} of {decimal_total_bytes}",
        Phase::Packing => "meshing [{bar:32}] {pos} of {len} maps",
        _ => "meshing [{bar:32}] {pos} of {len} chunks",
    };
    let style = ProgressStyle::with_template(template).expect("the templates are valid");
    ProgressBar::new(units).with_style(style.progress_chars("=> "))
}
