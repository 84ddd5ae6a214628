//! One module for each command.

mod add;
mod cache;
mod check;
mod completions;
mod cook;
mod diff;
mod eject;
mod explain;
mod export;
mod generate;
mod import;
mod init;
mod init_tiled;
mod inspect;
mod parity;
mod play;
mod psp;
mod replay;
mod shots;
mod web;

use crate::Context;

/// What to do.
#[derive(Debug, clap::Subcommand)]
pub enum Command {
    /// Start a project: the demo, an empty world, or one over Tiled maps or a cartridge
    Init(init::Args),
    /// Cook the project into a pak, redoing only what has changed
    Cook(cook::Args),
    /// Find what the player cannot reach, or cannot leave
    Check(check::Args),
    /// Walk the world in a window
    Play(play::Args),
    /// Stage the game for a PSP's memory stick, or play it in PPSSPP
    Psp(psp::Args),
    /// Write the game as a folder that plays in a browser, or serve it
    Web(web::Args),
    /// Write maps as glTF, for Blender, Godot and three.js
    Export(export::Args),
    /// Write a map, tileset or pins as files to edit
    Eject(eject::Args),
    /// Add a map, with doors that lead to it and back
    Add(add::Args),
    /// Say why the last cook redid what it did, or what shaped a place
    Explain(explain::Args),
    /// Show where a pak's bytes and triangles go, and what each map costs the PSP
    Inspect(inspect::Args),
    /// Say which cells, events, texts and chunks differ between two paks
    Diff(diff::Args),
    /// Draw maps as PNG pictures
    Shots(shots::Args),
    /// Play a trace or a tape against a pak: frame hashes, pictures and sound
    Replay(replay::Args),
    /// List, describe, build and check the procedural generators
    #[command(name = "gen")]
    Generate(generate::Args),
    /// Decode a cartridge into datasets
    Import(import::Args),
    /// Compare imported datasets with gen1recomp's, field for field
    Parity(parity::Args),
    /// Look at, check or trim the cache
    Cache(cache::Args),
    /// Print a script of tab completions for a shell
    Completions(completions::Args),
}

impl Command {
    /// Where to write a Chrome trace, if anywhere.
    pub fn timings(&self) -> Option<&std::path::Path> {
        match self {
            Self::Cook(args) => args.timings.as_deref(),
            _ => None,
        }
    }

    /// How to show an error that it ends with. A script waits for a cook's line, whatever went wrong.
    pub fn reporter(&self) -> fn(&anyhow::Error) {
        match self {
            Self::Cook(args) if args.json => cook::report_with_json,
            Self::Check(args) if args.json => cook::report_with_json,
            _ => crate::report::error,
        }
    }

    /// Runs the command.
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        match self {
            Self::Init(args) => init::run(context, args),
            Self::Cook(args) => cook::run(context, args),
            Self::Check(args) => check::run(context, args),
            Self::Add(args) => add::run(context, args),
            Self::Play(args) => play::run(context, args),
            Self::Psp(args) => psp::run(context, args),
            Self::Web(args) => web::run(context, args),
            Self::Export(args) => export::run(context, args),
            Self::Eject(args) => eject::run(context, args),
            Self::Explain(args) => explain::run(context, args),
            Self::Inspect(args) => inspect::run(context, args),
            Self::Diff(args) => diff::run(context, args),
            Self::Shots(args) => shots::run(context, args),
            Self::Replay(args) => replay::run(context, args),
            Self::Generate(args) => generate::run(context, args),
            Self::Import(args) => import::run(context, args),
            Self::Parity(args) => parity::run(context, args),
            Self::Cache(args) => cache::run(context, args),
            Self::Completions(args) => completions::run(&args),
        }
    }
}
