//! The preview window: a guest with a keyboard and sound.

#[cfg(target_os = "linux")]
mod alsa;
mod keyboard;
mod session;
mod speaker;
#[cfg(not(target_os = "linux"))]
mod system_audio;

use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use minifb::{ScaleMode, Window, WindowOptions};
use vxcook_core::{Guest, game};
use vxcook_spec::pak::Source;
use vxcook_spec::{Quality, SCREEN_HEIGHT, SCREEN_WIDTH, TICK_HZ};

use keyboard::{Keyboard, Shortcut};
use session::Session;
use speaker::Speaker;

/// The keys, as the window shows them and a command line can print them.
pub const KEYS: &str = "\
Arrows, WASD  walk                   1 to 5  pitch
Z, Space      A: talk, read, cut     T       time of day
X, Shift, Esc B: run, go back        F       stage a battle here
Enter         START: menu and maps   M       sound off or on
Tab           SELECT: next pitch     H       these keys
Ctrl+Q        quit";

const WIDTH: usize = SCREEN_WIDTH as usize;
const HEIGHT: usize = SCREEN_HEIGHT as usize;
const TICK: Duration = Duration::from_nanos(1_000_000_000 / TICK_HZ as u64);
/// After a longer stall the game resumes where it was instead of racing to catch up.
const MAX_TICKS_PER_FRAME: u32 = 8;

/// How the window starts.
#[derive(Clone, Debug)]
pub struct Options {
    /// The map to start on, instead of the pak's own start.
    pub map: Option<String>,
    /// The quality rung.
    pub quality: Quality,
    /// Window pixels per PSP pixel, from 1 to 8.
    pub scale: u8,
    /// Whether to leave the audio device alone.
    pub mute: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            map: None,
            quality: Quality::Psp,
            scale: 2,
            mute: false,
        }
    }
}

/// News for the window from whoever cooks.
pub enum Update {
    /// A pak to play. The player stays where they are.
    Pak(Box<dyn Source + Send>),
    /// Text to show over the scene until the next pak.
    Error(String),
    /// Closes the window.
    Close,
}

/// News from the window.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Report {
    /// The first frame of a new pak is on the screen.
    Presented,
    /// Something is wrong, and play goes on.
    Warning(String),
}

/// Why there is no window.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The system has no display, or would not draw on it.
    #[error(
        "cannot show a window: {0}; it needs a desktop (on Linux, X11 or XWayland). \
         Without one, `vxcook shots` and `vxcook replay --tape` write pictures"
    )]
    Display(String),
    /// The first pak cannot be played.
    #[error(transparent)]
    Game(#[from] game::Error),
}

/// Waits for a first pak, then plays until the window is closed. macOS needs this to be called on
/// the main thread.
pub fn run(
    options: &Options,
    updates: &Receiver<Update>,
    report: impl FnMut(Report),
) -> Result<(), Error> {
    run_guest(options, updates, report, None)
}

/// Like [`run`], with this guest if there is one in place of the playtest.
#[doc(hidden)]
pub fn run_guest(
    options: &Options,
    updates: &Receiver<Update>,
    mut report: impl FnMut(Report),
    guest: Option<Box<dyn Guest>>,
) -> Result<(), Error> {
    check_display()?;
    let mut session = loop {
        match updates.recv() {
            Ok(Update::Pak(source)) => break Session::open(source, options, guest)?,
            Ok(Update::Error(_)) => {}
            Ok(Update::Close) | Err(_) => return Ok(()),
        }
    };
    let mut window = open(options.scale)?;
    let keyboard = Keyboard::of(&mut window);
    if !options.mute {
        match Speaker::open() {
            Ok(speaker) => session.connect(speaker),
            Err(cause) => report(Report::Warning(format!(
                "playing without sound, as there is no audio device ({cause}); --mute skips the search"
            ))),
        }
    }

    let mut next_tick = Instant::now();
    let mut title = String::new();
    let mut woken_by = None;
    while window.is_open() {
        for update in woken_by.take().into_iter().chain(updates.try_iter()) {
            match update {
                Update::Pak(source) => session.swap(source),
                Update::Error(text) => session.show_error(text),
                Update::Close => return Ok(()),
            }
        }
        for shortcut in keyboard.take_shortcuts() {
            if shortcut == Shortcut::Quit {
                return Ok(());
            }
            session.apply(shortcut);
        }
        for _ in 0..ticks_due(&mut next_tick, Instant::now()).max(1) {
            session.tick(keyboard.take_buttons());
        }
        if std::mem::replace(&mut title, session.title()) != title {
            window.set_title(&title);
        }
        window
            .update_with_buffer(session.draw(), WIDTH, HEIGHT)
            .map_err(display_error)?;
        if !window.is_active() {
            keyboard.release_all();
        }
        session.take_reports().for_each(&mut report);
        woken_by = rest_until(next_tick, updates);
    }
    Ok(())
}

/// Sleeps until `deadline`, or until there is an update, which should not wait for a tick.
fn rest_until(deadline: Instant, updates: &Receiver<Update>) -> Option<Update> {
    let left = || deadline.saturating_duration_since(Instant::now());
    let update = updates.recv_timeout(left()).ok();
    if update.is_none() {
        // With no sender left, the wait above ends at once.
        std::thread::sleep(left());
    }
    update
}

/// Fails at once where there can be no window, before a caller spends time on a cook.
pub fn check_display() -> Result<(), Error> {
    if cfg!(target_os = "linux") && std::env::var_os("DISPLAY").is_none_or(|name| name.is_empty()) {
        return Err(Error::Display(
            "there is no display, as DISPLAY is not set".into(),
        ));
    }
    Ok(())
}

fn open(scale: u8) -> Result<Window, Error> {
    let scale = usize::from(scale.clamp(1, 8));
    let options = WindowOptions {
        resize: true,
        scale_mode: ScaleMode::AspectRatioStretch,
        ..WindowOptions::default()
    };
    let mut window =
        Window::new("vxcook", WIDTH * scale, HEIGHT * scale, options).map_err(display_error)?;
    window.set_target_fps(0);
    Ok(window)
}

fn display_error(error: minifb::Error) -> Error {
    Error::Display(match error {
        minifb::Error::WindowCreate(cause) | minifb::Error::UpdateFailed(cause) => {
            format!("the display does not answer ({cause})")
        }
        other => other.to_string(),
    })
}

/// Counts the ticks that are due, and moves `next` past them.
fn ticks_due(next: &mut Instant, now: Instant) -> u32 {
    let mut due = 0;
    while *next <= now && due < MAX_TICKS_PER_FRAME {
        *next += TICK;
        due += 1;
    }
    if *next <= now {
        *next = now + TICK;
    }
    due
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slow_frames_keep_the_pace_and_a_stall_is_forgiven() {
        let start = Instant::now();
        let mut next = start;
        let frames = (1..=20).map(|frame| start + Duration::from_millis(frame * 50 - 1));
        assert_eq!(
            frames.map(|now| ticks_due(&mut next, now)).sum::<u32>(),
            TICK_HZ
        );
        let later = start + Duration::from_secs(60);
        assert_eq!(ticks_due(&mut next, later), MAX_TICKS_PER_FRAME);
        assert_eq!(ticks_due(&mut next, later), 0);
    }
}
