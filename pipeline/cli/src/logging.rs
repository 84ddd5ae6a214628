//! Where tracing's spans and events go: to stderr with `--verbose`, to a Chrome trace with `--timings`.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context as _, ensure};
use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::humanize::cannot;

/// Finishes the Chrome trace when it is dropped.
pub struct Logging {
    _trace: Option<tracing_chrome::FlushGuard>,
}

/// Starts logging. With neither option no subscriber is set, and spans cost nothing.
pub fn start(verbose: u8, timings: Option<&Path>) -> anyhow::Result<Logging> {
    if verbose == 0 && timings.is_none() {
        return Ok(Logging { _trace: None });
    }
    let ours = |level| Targets::new().with_target("vxcook", level);
    let level = match verbose {
        0 => LevelFilter::OFF,
        1 => LevelFilter::DEBUG,
        _ => LevelFilter::TRACE,
    };
    let log = tracing_subscriber::fmt::layer()
        .with_writer(std::io::stderr)
        .with_ansi(false)
        .with_timer(tracing_subscriber::fmt::time::uptime())
        .with_filter(ours(level));
    let file = timings.map(|path| create_trace(path).with_context(|| cannot("write", path)));
    let (trace, guard) = (file.transpose()?)
        .map(|file| {
            tracing_chrome::ChromeLayerBuilder::new()
                .writer(file)
                .include_args(true)
                .include_locations(false)
                .build()
        })
        .unzip();
    tracing_subscriber::registry()
        .with(log)
        .with(trace.with_filter(ours(LevelFilter::DEBUG)))
        .init();
    Ok(Logging { _trace: guard })
}

/// The file is emptied before the cook has said what it reads, so only a trace is ever replaced.
fn create_trace(path: &Path) -> anyhow::Result<File> {
    const FIRST_EVENT_BYTES: u64 = 1024;
    if path.is_file() {
        let mut start = Vec::new();
        File::open(path)?
            .take(FIRST_EVENT_BYTES)
            .read_to_end(&mut start)?;
        let start = String::from_utf8_lossy(&start);
        let events = start.trim_matches(['[', ']', '\n']);
        ensure!(
            events.is_empty() || (start.starts_with('[') && events.contains(r#""ph":"#)),
            "it holds something other than a trace; give --timings another name"
        );
    }
    Ok(File::create(path)?)
}
