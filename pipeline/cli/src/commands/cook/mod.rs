//! `vxcook cook`.

pub(super) mod outcome;
pub(super) mod preview;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context as _;
use clap::builder::FalseyValueParser;
use vxcook_cook::{Changes, Cooker, Observer, Options, Phase, Shard, Snapshot};
use vxcook_model::Diagnostic;
use vxcook_spec::pak::Format;

use super::play::View;
use crate::context::{KEEP_HIDDEN, TREE_BOXES};
use crate::progress::{self, Progress};
use crate::{Context, arguments, review};
use outcome::Printer;

/// The arguments of `vxcook cook`.
#[derive(Debug, clap::Args)]
#[command(group(clap::ArgGroup::new("window").args(["quality", "scale", "mute", "guest", "save"]).multiple(true).requires("play")))]
pub struct Args {
    /// Cook only these maps [default: all]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    maps: Option<Vec<String>>,
    /// The pak to write; gamedata.json goes beside it [default: dist/voxelmon/voxelmon.vxpak]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// The pak's format: vxpk9, which Pocket Voxel reads, or compact, which is far smaller and quicker [default: vxpk9]
    #[arg(long, value_name = "FORMAT")]
    format: Option<Format>,
    /// How many threads to use [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Keep the undersides that no camera can see
    #[arg(long, env = KEEP_HIDDEN, value_parser = FalseyValueParser::new())]
    keep_hidden: bool,
    /// Make trees and other round scenery plain boxes
    #[arg(long, env = TREE_BOXES, value_parser = FalseyValueParser::new())]
    tree_boxes: bool,
    /// Print one line of JSON for each cook to stdout
    #[arg(long)]
    pub json: bool,
    /// Write a Chrome trace of where the time went [default: vxcook-timings.json]
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "vxcook-timings.json")]
    pub timings: Option<PathBuf>,

    /// Cook again at every save
    #[arg(long, help_heading = "Watching", conflicts_with_all = ["locked", "shard"])]
    watch: bool,
    /// Watch, and show each cook in a window, starting on MAP
    #[arg(long, help_heading = "Watching", value_name = "MAP", num_args = 0..=1, conflicts_with_all = ["locked", "shard"])]
    play: Option<Option<String>>,
    /// Watch by looking every MS milliseconds, for file systems that send no events [default: 200]
    #[arg(long, help_heading = "Watching", value_name = "MS", num_args = 0..=1, default_missing_value = "200", value_parser = clap::value_parser!(u64).range(1..=3_600_000), conflicts_with_all = ["locked", "shard"])]
    poll: Option<u64>,

    /// Fail if an input, a setting or the pak differs from vxcook.lock
    #[arg(long, help_heading = "Release cooks")]
    locked: bool,
    /// Recompute every cache hit, and fail if one differs
    #[arg(long, help_heading = "Release cooks")]
    verify: bool,
    /// Fail on warnings
    #[arg(long, help_heading = "Release cooks")]
    deny_warnings: bool,

    /// The cache's folder [default: .vxcook/cache]
    #[arg(long, help_heading = "Cache", value_name = "DIR")]
    cache: Option<PathBuf>,
    /// Reuse nothing and keep nothing
    #[arg(long, help_heading = "Cache", conflicts_with_all = ["cache", "remote_cache", "shard"])]
    no_cache: bool,
    /// Also look in this Remote Execution API cache: grpc://HOST:PORT[/INSTANCE] or grpcs://...
    #[arg(long, help_heading = "Cache", value_name = "URL")]
    remote_cache: Option<String>,
    /// Upload to the remote cache too
    #[arg(long, help_heading = "Cache", requires = "remote_cache")]
    remote_write: bool,
    /// Cook share I of N into the cache, and write no pak
    #[arg(long, help_heading = "Cache", value_name = "I/N")]
    shard: Option<Shard>,

    #[command(flatten)]
    view: View,
}

/// Runs the command.
pub fn run(context: &Context, args: Args) -> anyhow::Result<()> {
    let mut cooker = Cooker::new(args.options(context)?);
    let printer = Printer::new(cooker.options(), args.json);
    let changes = args.poll.map_or(Changes::Events, |ms| {
        Changes::Polling(Duration::from_millis(ms))
    });
    let progress = Progress::new();
    progress::catch_interrupts();

    if let Some(map) = args.play {
        let script = args.view.guest.find(context)?;
        let guest = script.map(|files| args.view.start(&files, map.clone()));
        return preview::run(
            cooker,
            changes,
            printer,
            &args.view.options(map),
            guest.transpose()?,
        );
    }
    if args.watch || args.poll.is_some() {
        let onlooker = Onlooker(&progress, &printer.reviewer);
        vxcook_cook::watch(&mut cooker, changes, &onlooker, |outcome| {
            progress.clear();
            printer.while_watching(outcome);
        });
        return Ok(());
    }
    let outcome = cooker.cook_observed(&progress);
    progress.clear();
    let printed = printer.once(&outcome);
    if !args.locked && args.shard.is_none() {
        let written = review::follow_cook(&cooker.options().project, &outcome, &[]);
        // A map may have read the markers, and the lock must have them as they are now.
        if written
            .iter()
            .any(|file| file.extension().is_some_and(|it| it == "tsj"))
        {
            _ = cooker.cook();
        }
    }
    cooker.abandon();
    Ok(printed?)
}

/// Shows progress, and has each save checked beside its cook. A window needs that core for its frame.
struct Onlooker<'a>(&'a Progress, &'a review::Reviewer);

impl Observer for Onlooker<'_> {
    fn cancelled(&self) -> bool {
        self.0.cancelled()
    }

    fn begin(&self, phase: Phase, units: u64) {
        self.0.begin(phase, units);
    }

    fn advance(&self, units: u64) {
        self.0.advance(units);
    }

    fn loaded(&self, snapshot: &Arc<Snapshot>) {
        self.1.begin(snapshot);
    }
}

/// Shows an error that came before or beside a cook as that cook's line of JSON too.
pub fn report_with_json(error: &anyhow::Error) {
    let failure = Diagnostic::error(format!("{error:#}")).into();
    let _ = Printer::new(&Options::new(""), true).once(&Err(failure));
}

impl Args {
    fn options(&self, context: &Context) -> anyhow::Result<Options> {
        // Not a value parser, whose message would repeat a URL that may hold a password.
        if let Some(Err(why)) = self.remote_cache.as_deref().map(vxcook_cache::check_url) {
            arguments::wrong_usage(format_args!("--remote-cache: {why}"));
        }
        let mut options = context.cook_options()?;
        if let Some(out) = &self.out {
            options.out = std::path::absolute(out).context("--out names no file")?;
        }
        if let Some(cache) = &self.cache {
            options.cache = Some(context.cache_dir(Some(cache))?);
        }
        options.cache.take_if(|_| self.no_cache);
        options.maps = self.maps.as_ref().map(|maps| {
            let names = maps
                .iter()
                .map(|name| name.trim())
                .filter(|name| !name.is_empty());
            names.map(str::to_owned).collect()
        });
        options.format = self.format;
        options.jobs = self.jobs;
        options.keep_hidden = self.keep_hidden;
        options.tree_boxes = self.tree_boxes;
        (options.locked, options.keep_lock) = (self.locked, false);
        options.verify = self.verify;
        options.deny_warnings = self.deny_warnings;
        options.remote_cache.clone_from(&self.remote_cache);
        options.remote_write = self.remote_write;
        options.shard = self.shard;
        Ok(options)
    }
}
