//! Where tracing's spans and events go: to stderr with `--verbose`, to a Chrome trace with `--timings`.

use std::path::Path;

use anyhow::Context as _;
use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::words::cannot;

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
        .with_timer(tracing_subscriber::fmt::time::uptime())
        .with_filter(ours(level));
    let file =
        timings.map(|path| std::fs::File::create(path).with_context(|| cannot("write", path)));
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
