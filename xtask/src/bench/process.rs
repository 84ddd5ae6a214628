//! Timing a process.

use std::io::{Read, Seek};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, bail};
use wait4::Wait4;

/// The median time and the peak memory of some runs.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub time: Duration,
    pub peak_bytes: Option<u64>,
}

impl Sample {
    pub fn of_all(samples: &[Self]) -> Self {
        Self {
            peak_bytes: samples.iter().filter_map(|it| it.peak_bytes).max(),
            ..Self::median_of(samples.iter().map(|it| it.time).collect())
        }
    }

    pub fn median_of(mut times: Vec<Duration>) -> Self {
        times.sort();
        Self {
            time: times[times.len() / 2],
            peak_bytes: None,
        }
    }
}

/// Times each command that `prepare` makes, from its start to its exit.
pub fn measure(
    runs: u32,
    mut prepare: impl FnMut() -> anyhow::Result<Command>,
) -> anyhow::Result<Sample> {
    let (mut times, mut peak) = (Vec::new(), 0);
    for _ in 0..runs {
        let mut command = prepare()?;
        let mut log = tempfile::tempfile()?;
        command
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(log.try_clone()?);
        let started = Instant::now();
        let used = command
            .spawn()
            .and_then(|child| child.wait4())
            .with_context(|| format!("cannot run {command:?}"))?;
        times.push(started.elapsed());
        peak = peak.max(used.rusage.maxrss);
        if !used.status.success() {
            let mut said = String::new();
            log.rewind().and_then(|()| log.read_to_string(&mut said))?;
            bail!("{command:?} failed:\n{said}");
        }
    }
    Ok(Sample {
        peak_bytes: Some(peak),
        ..Sample::median_of(times)
    })
}

/// Times a plain copy to a new file beside `file`.
pub fn copy_time(file: &Path, runs: u32) -> anyhow::Result<Sample> {
    let copy = file.with_extension("copy");
    let mut times = Vec::new();
    for _ in 0..runs {
        let started = Instant::now();
        std::fs::copy(file, &copy)?;
        times.push(started.elapsed());
        std::fs::remove_file(&copy)?;
    }
    Ok(Sample::median_of(times))
}

/// Confines a command to this many cores, where Linux's `taskset` can. `--jobs` alone would leave
/// the cache's index thread a core of its own.
pub fn on_cores(cores: usize, command: Command) -> anyhow::Result<Command> {
    if !cfg!(target_os = "linux") {
        return Ok(command);
    }
    let status = std::fs::read_to_string("/proc/self/status")?;
    let ranges = status
        .lines()
        .find_map(|line| line.strip_prefix("Cpus_allowed_list:"))
        .context("cannot tell which cores may be used")?;
    let mut allowed = Vec::new();
    for range in ranges.trim().split(',') {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        allowed.extend((first.parse::<u32>()?..=last.parse()?).map(|core| core.to_string()));
    }
    allowed.truncate(cores);
    let mut confined = Command::new("taskset");
    confined.args(["-c", &allowed.join(",")]);
    confined.arg(command.get_program()).args(command.get_args());
    Ok(confined)
}
