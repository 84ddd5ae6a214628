//! Play by a tape, as fast as it goes, leaving each mark's frame and all the sound in files.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use vxcook_core::{Cue, Tape};
use vxcook_spec::TICK_HZ;
use vxcook_spec::pak::Section;

use crate::files::{self, File};
use crate::graphics::Graphics;
use crate::play::READ_AHEAD_BYTES;
use crate::session::Session;
use crate::{heap, report, screen, speaker, system};

const MAX_TAPE_BYTES: usize = 1 << 20;
const TICK_SAMPLES: usize = 2 * (speaker::RATE / TICK_HZ) as usize;

/// Plays the tape in the file `name`.
pub fn run(name: &str, session: &mut Session, graphics: &mut Graphics) -> ! {
    let Times {
        sound,
        boot,
        guest,
        slowest,
        ticks,
    } = play(name, session, graphics)
        .unwrap_or_else(|error| screen::fail(format_args!("{name}: {error}")));
    let (peak, size) = (heap::peak(), heap::size());
    report::line(format_args!(
        "end heap_peak={peak} heap={size} sound_us={sound} boot_us={boot} guest_us={guest} slowest_us={slowest} ticks={ticks}"
    ));
    screen::wait_for_home()
}

/// Microseconds of the processor.
#[derive(Default)]
struct Times {
    sound: u64,
    /// The guest's first tick, all its others, and the slowest of those.
    boot: u32,
    guest: u64,
    slowest: u32,
    ticks: u32,
}

fn play(name: &str, session: &mut Session, graphics: &mut Graphics) -> Result<Times, String> {
    let text = files::read(name, MAX_TAPE_BYTES).map_err(|error| error.to_string())?;
    let mut tape = Tape::parse(&String::from_utf8_lossy(&text)).map_err(|it| it.to_string())?;
    let unwritten = |error| format!("cannot write sound.pcm: {error}");
    let mut sound = File::create(c"sound.pcm", false).map_err(unwritten)?;
    let mut samples = Vec::with_capacity(TICK_SAMPLES * TICK_HZ as usize);
    let (mut times, mut loading) = (Times::default(), Loading::default());
    loop {
        let (cue, micros) =
            system::timed(|| tape.advance(&mut *session.guest, &mut session.runtime));
        let cue = cue.map_err(|error| error.to_string())?;
        if cue == Cue::End || samples.len() == samples.capacity() {
            let bytes = bytemuck::cast_slice(&samples);
            sound.write(bytes).map_err(unwritten)?;
            samples.clear();
        }
        match cue {
            Cue::Tick(buttons) => {
                times.ticks += 1;
                if times.ticks == 1 {
                    times.boot = micros;
                } else {
                    times.guest += u64::from(micros);
                    times.slowest = times.slowest.max(micros);
                }
                let start = samples.len();
                samples.resize(start + TICK_SAMPLES, 0);
                let render = || session.runtime.render_audio(&mut samples[start..]);
                times.sound += u64::from(system::timed(render).1);
                session.runtime.tick();
                if buttons != 0 && times.ticks.is_multiple_of(2) {
                    loading.walk(session);
                }
            }
            Cue::Mark(name) => mark(name, session, graphics, &mut loading)?,
            Cue::End => return Ok(times),
        }
    }
}

/// The longest that loading has taken since the last mark, in microseconds.
#[derive(Default)]
struct Loading {
    /// For the first frame on a map.
    first: u32,
    /// In any other frame, with its slice of reading ahead.
    later: u32,
    map: String,
}

impl Loading {
    /// Loads for one frame as play would, without drawing it.
    fn walk(&mut self, session: &mut Session) {
        let map = session.guest.place().unwrap_or_default().0;
        let runtime = &mut session.runtime;
        // A failure comes up again at the next mark.
        let with_loading = system::timed(|| _ = runtime.frame()).1;
        let without = system::timed(|| _ = runtime.frame()).1;
        let ahead = system::timed(|| _ = runtime.read_ahead(READ_AHEAD_BYTES)).1;
        if map == self.map {
            self.later = self.later.max(with_loading.saturating_sub(without) + ahead);
        } else {
            (self.first, self.map) = (self.first.max(with_loading), map);
        }
    }
}

/// Draws and saves a frame, then reads ahead as far as play would in time.
fn mark(
    name: &str,
    session: &mut Session,
    graphics: &mut Graphics,
    loading: &mut Loading,
) -> Result<(), String> {
    let before = session.runtime.counters();
    let (done, first) = system::timed(|| session.draw(graphics));
    done?;
    let Loading {
        first: longest,
        mut later,
        ..
    } = core::mem::take(loading);
    let first = first.max(longest);
    loading.map = session.guest.place().unwrap_or_default().0;
    let drawn = session.runtime.counters();
    // Now that nothing is left to read, this is the processor's share of any frame here.
    graphics.wait();
    let (done, micros) = system::timed(|| session.draw(graphics));
    done?;
    // An emulator never sleeps, so each mark goes on from what sleep leaves behind.
    session.runtime.source().lose_handle();
    let meta = session.runtime.read(|pak| pak.section(Section::Meta));
    meta.map_err(|error| error.to_string())?;
    loop {
        let (read, slice) = system::timed(|| session.runtime.read_ahead(READ_AHEAD_BYTES));
        if read.map_err(|error| error.to_string())? == 0 {
            break;
        }
        later = later.max(slice);
    }
    graphics.wait();
    graphics.with_frame(|pixels| report::frame(name, pixels))?;
    graphics.present();
    let after = session.runtime.counters();
    report::line(format_args!(
        "mark {name} triangles={} read_first={} read_ahead={} resident={} frame_us={micros} first_us={first} later_us={later}",
        drawn.triangles,
        drawn.bytes_read - before.bytes_read,
        after.bytes_read - drawn.bytes_read,
        after.resident_bytes,
    ));
    Ok(())
}
