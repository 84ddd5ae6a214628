//! `vxcook cook --play`: the watcher on one thread, and the window on the main one.
//!
//! The window reads each cook straight from the cache, and only the maps that it shows, so a save
//! does not wait for the pak's file however large that is.

use std::fmt::Write as _;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Sender};
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

use vxcook_cook::{Changes, Cooker, Failure, Observer, PakView, Phase};
use vxcook_core::Guest;
use vxcook_desktop::window::{self, Report, Update};
use vxcook_model::{Diagnostic, Place};

use super::outcome::Printer;
use crate::commands::play;
use crate::progress::Progress;
use crate::report::place_in_words;

/// Writing the pak takes every core, so the window gets up to this long to draw first.
const HEAD_START: Duration = Duration::from_millis(150);
/// The window has room for about this many errors. The terminal shows the rest.
const MOST_ERRORS: usize = 3;

/// Watches and plays until the window is closed or Ctrl-C is pressed.
pub fn run(
    mut cooker: Cooker,
    changes: Changes,
    printer: Printer,
    options: &window::Options,
    guest: Option<Box<dyn Guest>>,
) -> anyhow::Result<()> {
    window::check_display()?;
    let (sender, updates) = mpsc::channel();
    let preview = &Preview {
        progress: Progress::new(),
        closed: AtomicBool::new(false),
        unseen: Mutex::new(false),
        seen: Condvar::new(),
    };
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let feed = Feed { preview, sender };
            vxcook_cook::watch(&mut cooker, changes, &feed, |outcome| {
                preview.progress.clear();
                let findings = printer.while_watching(outcome);
                let text = match outcome {
                    Ok(report) => warnings_in_brief(&[&*report.diagnostics, &findings].concat()),
                    Err(failure) => errors_in_brief(failure),
                };
                if !text.is_empty() {
                    _ = feed.sender.send(Update::Error(text));
                }
            });
        });
        let _stop = StopsWatcher(preview);
        let report = |report| match report {
            Report::Presented => preview.presented(),
            Report::Warning(text) => play::warn(&text),
        };
        Ok(window::run_guest(options, &updates, report, guest)?)
    })
}

/// What the two threads share.
struct Preview {
    progress: Progress,
    closed: AtomicBool,
    /// Whether the window has yet to draw the last pak that it was sent.
    unseen: Mutex<bool>,
    seen: Condvar,
}

impl Preview {
    fn presented(&self) {
        tracing::debug!("the new pak is on the screen");
        *self.unseen.lock().unwrap_or_else(PoisonError::into_inner) = false;
        self.seen.notify_all();
    }
}

/// Ends the watcher however the window ends, so that even a panic leaves nothing running.
struct StopsWatcher<'a>(&'a Preview);

impl Drop for StopsWatcher<'_> {
    fn drop(&mut self) {
        self.0.closed.store(true, Ordering::Relaxed);
    }
}

/// Hands each cook to the window, and closes the window when the watcher ends.
struct Feed<'a> {
    preview: &'a Preview,
    sender: Sender<Update>,
}

impl Observer for Feed<'_> {
    fn cancelled(&self) -> bool {
        self.preview.closed.load(Ordering::Relaxed) || self.preview.progress.cancelled()
    }

    fn begin(&self, phase: Phase, units: u64) {
        self.preview.progress.begin(phase, units);
    }

    fn advance(&self, units: u64) {
        self.preview.progress.advance(units);
    }

    fn laid_out(&self, pak: &PakView) {
        let Preview { unseen, seen, .. } = self.preview;
        let mut unseen = unseen.lock().unwrap_or_else(PoisonError::into_inner);
        *unseen = self.sender.send(Update::Pak(Box::new(pak.clone()))).is_ok();
        drop(seen.wait_timeout_while(unseen, HEAD_START, |unseen| *unseen));
    }
}

impl Drop for Feed<'_> {
    fn drop(&mut self) {
        _ = self.sender.send(Update::Close);
    }
}

/// A failed cook's first errors, in a few lines each.
pub fn errors_in_brief(failure: &Failure) -> String {
    let errors: Vec<&Diagnostic> = (failure.diagnostics.iter())
        .filter(|it| it.is_error())
        .collect();
    let mut text = String::new();
    for error in errors.iter().take(MOST_ERRORS) {
        let file = error.file.as_ref().map(|file| match error.place {
            Some(Place::Text(line, column)) => format!("{}:{line}:{column}", file.display()),
            _ => file.display().to_string(),
        });
        let place: Vec<String> = file.into_iter().chain(place_in_words(error)).collect();
        _ = writeln!(text, "error: {}", error.message);
        if !place.is_empty() {
            _ = writeln!(text, "  {}", place.join(", "));
        }
        if let Some(hint) = &error.hint {
            _ = writeln!(text, "  help: {hint}");
        }
    }
    if errors.len() > MOST_ERRORS {
        _ = write!(text, "{} more in the terminal", errors.len() - MOST_ERRORS);
    }
    text
}

/// A good cook's first warnings, in a line each, since they stay over a game that goes on.
fn warnings_in_brief(warnings: &[Diagnostic]) -> String {
    let mut text = String::new();
    for warning in warnings.iter().take(MOST_ERRORS) {
        let file = || Some(format!("in {}", warning.file.as_ref()?.display()));
        let place = place_in_words(warning).or_else(file);
        let place = place.map_or(String::new(), |place| format!(", {place}"));
        _ = writeln!(text, "warning: {}{place}", warning.message);
    }
    if warnings.len() > MOST_ERRORS {
        _ = write!(
            text,
            "{} more in the terminal",
            warnings.len() - MOST_ERRORS
        );
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_window_gets_a_line_for_each_of_the_first_warnings() {
        let pit = Diagnostic::warning("a pit")
            .on_map("BAY")
            .at(Place::Cell(1, 2));
        let mut warnings = vec![pit, Diagnostic::warning("grey").in_file("font.png")];
        warnings.extend(["third", "fourth"].map(Diagnostic::warning));
        assert_eq!(
            warnings_in_brief(&warnings),
            "warning: a pit, at cell 1,2 of map BAY\nwarning: grey, in font.png\nwarning: third\n1 more in the terminal"
        );
    }

    #[test]
    fn the_window_gets_the_first_errors_with_their_places() {
        let mut diagnostics = vec![
            Diagnostic::warning("slow"),
            Diagnostic::error("unknown class")
                .in_file("profile.lua")
                .at(Place::Text(2, 10))
                .hint("did you mean `wall`?"),
            Diagnostic::error("dangling warp")
                .in_file("TOWN.tmj")
                .on_map("TOWN")
                .at(Place::Cell(1, 2)),
        ];
        diagnostics.extend(["third", "fourth", "fifth"].map(Diagnostic::error));
        assert_eq!(
            errors_in_brief(&diagnostics.into()),
            "error: unknown class\n  profile.lua:2:10\n  help: did you mean `wall`?\n\
             error: dangling warp\n  TOWN.tmj, at cell 1,2 of map TOWN\n\
             error: third\n2 more in the terminal"
        );
    }
}
