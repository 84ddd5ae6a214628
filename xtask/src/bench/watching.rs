//! Timing a save while `vxcook cook --watch` runs.

use std::time::{Duration, Instant};

use vxcook_spec::TICK_HZ;

use super::process::Sample;
use super::world::World;
use crate::watcher::Watcher;

/// Nobody saves again at once, and the watcher has tidying to do after a cook.
const PAUSE: Duration = Duration::from_millis(250);

/// Where the clock stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Until {
    /// The JSON line, which comes after the pak is in place.
    Pak,
    /// The first frame of the new pak.
    Frame,
}

/// Times one-block edits, each of which is new to the cache.
pub fn measure(
    world: &mut World,
    flags: &[&str],
    until: Until,
    runs: u32,
) -> anyhow::Result<Sample> {
    let mut command = world.cook(flags);
    if until == Until::Frame {
        command.args(["--verbose", "--play", world.edited_map()]);
    }
    let watcher = Watcher::start(&mut command)?;
    let next = || match until {
        Until::Pak => watcher.next_pak(),
        Until::Frame => watcher.next_frame(),
    };
    next()?;
    let mut times = Vec::new();
    for run in 0..runs {
        // A fixed pause would meet the window at the same point of its frame every time.
        std::thread::sleep(PAUSE + Duration::from_secs(1) / TICK_HZ * run / runs);
        let saved = Instant::now();
        world.edit_one_block()?;
        times.push(next()?.saturating_duration_since(saved));
    }
    Ok(Sample::median_of(times))
}
