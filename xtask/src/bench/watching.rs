//! Timing a save while `vxcook cook --watch` runs.

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use vxcook_spec::TICK_HZ;

use super::process::Sample;
use super::world::World;

/// What the window logs when it has put a new pak on the screen.
const FRAME_SHOWN: &str = "the new pak is on the screen";
const TIMEOUT: Duration = Duration::from_secs(120);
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
    command.args(["--watch", "--json"]);
    if until == Until::Frame {
        command.args(["--verbose", "--play", world.edited_map()]);
    }
    let mut child = Watcher(
        command
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()?,
    );
    let (cook_sender, cooks) = mpsc::channel();
    let (frame_sender, frames) = mpsc::channel();
    forward(child.0.stdout.take(), "", cook_sender);
    forward(child.0.stderr.take(), FRAME_SHOWN, frame_sender);

    let next = || {
        let (cooked, line) = receive(&cooks)?;
        ensure!(
            line.contains(r#""event":"cooked""#),
            "the watcher said {line}"
        );
        match until {
            Until::Pak => Ok(cooked),
            Until::Frame => Ok(receive(&frames).context("is there a display?")?.0),
        }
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

struct Watcher(Child);

impl Drop for Watcher {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// Sends each line that contains `wanted`, with the time at which it came.
fn forward(
    pipe: Option<impl Read + Send + 'static>,
    wanted: &'static str,
    sender: Sender<(Instant, String)>,
) {
    std::thread::spawn(move || {
        let lines = pipe
            .into_iter()
            .flat_map(|pipe| BufReader::new(pipe).lines().map_while(Result::ok));
        for line in lines.filter(|line| line.contains(wanted)) {
            let _ = sender.send((Instant::now(), line));
        }
    });
}

fn receive(lines: &Receiver<(Instant, String)>) -> anyhow::Result<(Instant, String)> {
    lines
        .recv_timeout(TIMEOUT)
        .context("the watcher stopped or went quiet")
}
