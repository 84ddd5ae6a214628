//! `vxcook play`.

use std::path::PathBuf;
use std::sync::mpsc;

use anyhow::Context as _;
use vxcook_core::Guest;
use vxcook_desktop::FileSource;
use vxcook_desktop::window::{self, Options, Report, Update};
use vxcook_spec::Quality;

use crate::arguments::quality_parser;
use crate::guest::{GuestArgs, GuestFiles, Hosting};
use crate::humanize::cannot;
use crate::report::{printable, say};

/// The arguments of `vxcook play`.
#[derive(Debug, clap::Args)]
#[command(after_help = format!("Keys:\n{}", window::KEYS))]
pub struct Args {
    /// The map to start on [default: the project's start]
    map: Option<String>,
    /// Play this pak instead of the project's
    #[arg(long, value_name = "FILE")]
    pak: Option<PathBuf>,
    #[command(flatten)]
    view: View,
}

/// The options of the window.
#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Window options")]
pub struct View {
    /// The quality rung to draw at
    #[arg(long, default_value = "psp", value_parser = quality_parser())]
    quality: Quality,
    /// The window's size, in PSP screens
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = clap::value_parser!(u8).range(1..=8))]
    scale: u8,
    /// Play without sound
    #[arg(long)]
    mute: bool,
    #[command(flatten)]
    pub guest: GuestArgs,
    /// The file of a script's save [default: in your data folder]
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
}

impl View {
    /// A script as the window's guest.
    pub fn start(&self, files: &GuestFiles, map: Option<String>) -> anyhow::Result<Box<dyn Guest>> {
        files.start(Hosting {
            start: map,
            save: self.save.clone(),
            is_live: true,
            ..Hosting::default()
        })
    }

    /// The options for a window that starts on `map`.
    pub fn options(&self, map: Option<String>) -> Options {
        Options {
            map,
            quality: self.quality,
            scale: self.scale,
            mute: self.mute,
        }
    }
}

/// Runs the command.
pub fn run(context: &crate::Context, args: Args) -> anyhow::Result<()> {
    window::check_display()?;
    let script = match args.pak {
        Some(_) => args.view.guest.given()?,
        None => args.view.guest.find(context)?,
    };
    let pak = args.pak.map_or_else(|| context.cooked_pak(), Ok)?;
    let source = FileSource::open(&pak).with_context(|| cannot("read", &pak))?;
    let (sender, updates) = mpsc::channel();
    _ = sender.send(Update::Pak(Box::new(source)));
    let report = |report| match report {
        Report::Presented => say(format_args!("{}", window::KEYS)),
        Report::Warning(text) => warn(&text),
    };
    let guest = script.map(|files| args.view.start(&files, args.map.clone()));
    window::run_guest(
        &args.view.options(args.map),
        &updates,
        report,
        guest.transpose()?,
    )
    .with_context(|| cannot("play", &pak))
}

/// Shows a warning from the window on the terminal.
pub fn warn(text: &str) {
    say(format_args!("warning: {}", printable(text)));
}
