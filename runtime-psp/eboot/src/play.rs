//! Play by the pad: 60 ticks and at most 30 frames a second.

use alloc::format;
use alloc::string::String;

use vxcook_core::Source;
use vxcook_spec::TICK_HZ;

use crate::graphics::Graphics;
use crate::session::Session;
use crate::speaker::Speaker;
use crate::{heap, pad, report, screen, system};

const REFRESHES_PER_FRAME: u32 = 2;
/// Read while the graphics engine draws: 2 MB a second, which a slow memory stick keeps up with.
pub const READ_AHEAD_BYTES: usize = 64 << 10;
/// With nothing left to read, it looks again after this many frames.
const IDLE_FRAMES: u32 = 7;
const WATCH_TICKS: u32 = TICK_HZ / 4;
/// After sleep, the memory stick is asked this often and this far apart before it counts as gone.
const WAKE_ATTEMPTS: u32 = 25;
const WAKE_MILLISECONDS: u32 = 200;

/// Plays until HOME.
pub fn run(session: &mut Session, graphics: &mut Graphics) -> ! {
    pad::start();
    let mut speaker = Speaker::start();
    let mut reporter = Reporter::default();
    let mut clock = system::refreshes().wrapping_sub(1);
    // It keeps looking after a watcher has left, since another may follow.
    let watches = session.launch.watch;
    let mut watched = clock;
    let mut idle = 0;
    loop {
        let now = system::refreshes();
        if system::has_slept() {
            wake(session);
        }
        if session.has_diverged() {
            screen::until_it_works(|| session.recover());
        }
        if watches && now.wrapping_sub(watched) >= WATCH_TICKS {
            watched = now;
            #[cfg(feature = "script")]
            if let Some(script) = &mut session.script {
                script.follow(&mut session.runtime);
            }
            if session.follow_launch() {
                session.guest.notify("reloaded");
            }
        }

        for buttons in pad::last(now.wrapping_sub(clock).max(1) as usize) {
            reporter.pad(buttons);
            // The system does not count the stick as use.
            if buttons != 0 {
                system::stay_awake();
            }
            tick(session, buttons);
        }
        clock = now;
        if session.draw(graphics).is_err() {
            wake(session);
            screen::until_it_works(|| {
                session.recover()?;
                tick(session, 0);
                session.draw(graphics)
            });
        }

        speaker.top_up(|samples| session.runtime.render_audio(samples));
        // A failure here comes up again when a frame needs those bytes.
        idle = match idle {
            0 if session.runtime.read_ahead(READ_AHEAD_BYTES).unwrap_or(0) == 0 => IDLE_FRAMES,
            _ => u32::saturating_sub(idle, 1),
        };
        graphics.wait();
        if report::is_wanted() {
            reporter.update(session, graphics, &speaker);
        }
        while system::refreshes().wrapping_sub(now) < REFRESHES_PER_FRAME - 1 {
            graphics.wait_for_refresh();
        }
        graphics.present();
    }
}

fn tick(session: &mut Session, buttons: u8) {
    session.guest.tick(buttons, &mut session.runtime);
    session.runtime.tick();
}

/// Waits a while for the pak to be readable again, if it is not.
fn wake(session: &mut Session) {
    let pak = session.runtime.source();
    for _ in 0..WAKE_ATTEMPTS {
        if pak.reopen().is_ok() {
            break;
        }
        system::pause(WAKE_MILLISECONDS);
    }
    // The stick may have been rewritten meanwhile. After a failed read the runtime checks that.
    pak.lose_handle();
}

/// What the report has said so far.
#[derive(Default)]
struct Reporter {
    generation: Option<u32>,
    held: u8,
    place: String,
    /// The refresh that the last `pace` line ended at, and the frames and sound up to it.
    second: Option<(u32, u32, usize)>,
    frames: u32,
}

impl Reporter {
    fn pad(&mut self, held: u8) {
        if core::mem::replace(&mut self.held, held) != held {
            report::line(format_args!("pad {held}"));
        }
    }

    fn update(&mut self, session: &Session, graphics: &Graphics, speaker: &Speaker) {
        let (map, [x, y]) = session.guest.place().unwrap_or_default();
        let place = format!("at {map} {x} {y}");
        if place != self.place {
            report::line(format_args!("{place}"));
            self.place = place;
        }
        let generation = session.runtime.counters().generation;
        if self.generation.replace(generation) != Some(generation) {
            _ = graphics.with_frame(|pixels| report::frame("loaded", pixels));
            let (pak, peak) = (&session.launch.pak, heap::peak());
            report::line(format_args!("loaded {pak} heap_peak={peak}"));
        }
        self.frames += 1;
        let now = (system::refreshes(), self.frames, speaker.frames_played());
        let then = *self.second.get_or_insert(now);
        let refreshes = now.0.wrapping_sub(then.0);
        if refreshes >= TICK_HZ {
            self.second = Some(now);
            let (frames, sound) = (now.1 - then.1, now.2.wrapping_sub(then.2));
            report::line(format_args!(
                "pace refreshes={refreshes} frames={frames} sound={sound}"
            ));
        }
    }
}
