//! A running `vxcook cook --watch`, and when each of its cooks and frames came.

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};

/// What the window logs, with `--verbose`, when it has put a new pak on the screen.
const FRAME_SHOWN: &str = "the new pak is on the screen";
const TIMEOUT: Duration = Duration::from_secs(120);

type Lines = Receiver<(Instant, String)>;

/// A process that is killed when this is dropped.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// It watches until it is dropped.
pub struct Watcher {
    _process: Running,
    cooks: Lines,
    frames: Lines,
}

impl Watcher {
    /// Starts a `vxcook cook` as a watcher.
    pub fn start(cook: &mut Command) -> anyhow::Result<Self> {
        cook.args(["--watch", "--json"]);
        let mut child = cook.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        Ok(Self {
            cooks: lines_with("", child.stdout.take()),
            frames: lines_with(FRAME_SHOWN, child.stderr.take()),
            _process: Running(child),
        })
    }

    /// Waits for the next cook's JSON line, which comes after the pak is in place.
    pub fn next_pak(&self) -> anyhow::Result<Instant> {
        let (at, line) = receive(&self.cooks)?;
        ensure!(
            line.contains(r#""event":"cooked""#),
            "the watcher said {line}"
        );
        Ok(at)
    }

    /// Waits for the next cook, and for its first frame. It takes `--verbose --play`.
    pub fn next_frame(&self) -> anyhow::Result<Instant> {
        self.next_pak()?;
        Ok(receive(&self.frames).context("is there a display?")?.0)
    }
}

/// Each line that contains `wanted`, with the time at which it came.
fn lines_with(wanted: &'static str, pipe: Option<impl Read + Send + 'static>) -> Lines {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let lines = pipe
            .into_iter()
            .flat_map(|pipe| BufReader::new(pipe).lines().map_while(Result::ok));
        for line in lines.filter(|line| line.contains(wanted)) {
            let _ = sender.send((Instant::now(), line));
        }
    });
    receiver
}

fn receive(lines: &Lines) -> anyhow::Result<(Instant, String)> {
    lines
        .recv_timeout(TIMEOUT)
        .context("the watcher stopped or went quiet")
}
