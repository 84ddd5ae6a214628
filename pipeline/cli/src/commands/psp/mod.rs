//! `vxcook psp`.

mod folder;
mod programs;
mod title;
mod watch;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context as _, ensure};
use vxcook_cook::{Changes, Cooker};
use vxcook_core::Bundle;
use vxcook_core::game::Game;
use vxcook_core::playtest::Playtest;
use vxcook_desktop::FileSource;
use vxcook_spec::pak::Format;
use vxcook_world::Project;

use super::cook::outcome::Printer;
use crate::Context;
use crate::guest::{GuestArgs, GuestFiles};
use crate::humanize::cannot;
use crate::progress::{self, Progress};
use crate::report::{say, shown};
use folder::Folder;
use programs::Emulator;

/// The game's place on a memory stick.
const ON_STICK: [&str; 3] = ["PSP", "GAME", "VOXELMON"];
/// PPSSPP looks for any path with `PSP/GAME/` in it on its own memory stick, so it gets a copy here.
const FOR_EMULATOR: &str = "ppsspp";
const TOO_OLD: &str = "the EBOOT is too old for a compact pak; use the one of this release, or cook with --format vxpk9";

/// The arguments of `vxcook psp`.
#[derive(Debug, clap::Args)]
pub struct Args {
    /// Open the game in PPSSPP
    #[arg(long)]
    run: bool,
    /// Cook again at every save; the running game reloads around the player
    #[arg(long, conflicts_with = "pak")]
    watch: bool,
    /// Watch by looking every MS milliseconds, for file systems that send no events [default: 200]
    #[arg(long, value_name = "MS", num_args = 0..=1, default_missing_value = "200", value_parser = clap::value_parser!(u64).range(1..=3_600_000), conflicts_with = "pak")]
    poll: Option<u64>,
    /// The map to start on [default: the project's start]
    #[arg(long, value_name = "MAP")]
    start: Option<String>,
    /// Cook only these maps [default: all]
    #[arg(
        long,
        value_name = "A,B",
        value_delimiter = ',',
        conflicts_with = "pak"
    )]
    maps: Option<Vec<String>>,
    /// The pak's format, compact or vxpk9 [default: the project's, or else compact if the EBOOT reads it]
    #[arg(long, value_name = "FORMAT", conflicts_with = "pak")]
    format: Option<Format>,
    /// Stage this pak instead of the project's
    #[arg(long, value_name = "FILE")]
    pak: Option<PathBuf>,
    #[command(flatten)]
    guest: GuestArgs,
    /// The memory stick, or any folder, to put PSP/GAME/VOXELMON in [default: dist]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The PSP program [default: EBOOT.PBP beside vxcook, or EBOOT-JS.PBP for a script]
    #[arg(long, value_name = "FILE", env = "VXCOOK_EBOOT")]
    eboot: Option<PathBuf>,
    /// The PPSSPP program for --run [default: the one on PATH]
    #[arg(long, value_name = "FILE", env = "VXCOOK_PPSSPP")]
    ppsspp: Option<PathBuf>,
}

/// Where the game goes, and how it starts.
struct Plan {
    /// The program as it was built, and with the project's title.
    untitled: Vec<u8>,
    eboot: Vec<u8>,
    script: Option<GuestFiles>,
    start: Option<String>,
    /// From `[psp]`. Unlike `start`, it may be among the maps that are not cooked.
    usual_start: Option<String>,
    stick: Folder,
    /// With the folder that it plays.
    emulator: Option<(Emulator, Folder)>,
}

/// Runs the command.
pub fn run(context: &Context, args: Args) -> anyhow::Result<()> {
    let mut plan = args.plan(context)?;
    let reads_compact = programs::reads_compact(&plan.eboot);
    let pak = match args.pak {
        Some(pak) => {
            let is_compact =
                crate::pak_file::format_of(&pak).is_ok_and(|it| it == Some(Format::Compact));
            ensure!(reads_compact || !is_compact, "{TOO_OLD}");
            pak
        }
        None => {
            ensure!(
                reads_compact || args.format != Some(Format::Compact),
                "{TOO_OLD}"
            );
            let format = if reads_compact {
                args.format
            } else {
                Some(Format::Vxpk9)
            };
            let mut options = context.host_options("psp", format)?;
            options.maps = args.maps.map(|maps| {
                let names = maps.iter().map(|name| name.trim().to_owned());
                names.filter(|name| !name.is_empty()).collect()
            });
            let printer = Printer::new(&options, false);
            let mut cooker = Cooker::new(options);
            if args.watch || args.poll.is_some() {
                let polling = |ms| Changes::Polling(Duration::from_millis(ms));
                let changes = args.poll.map_or(Changes::Events, polling);
                progress::catch_interrupts();
                return watch::run(&mut plan, &mut cooker, changes, &printer);
            }
            let progress = Progress::new();
            let outcome = cooker.cook_observed(&progress);
            progress.clear();
            printer.once(&outcome)?;
            outcome?.pak
        }
    };
    let start = plan.start_in(&pak)?;
    // Staging removes numbered paks, and `pak` may have been one.
    let pak = plan.stage_stick(&pak, start.clone())?;
    if let Some((emulator, folder)) = &plan.emulator {
        folder.stage(&plan.eboot, plan.bundle()?.as_ref(), &pak, start)?;
        emulator.check(emulator.open(&folder.eboot())?.wait()?)?;
    }
    Ok(())
}

impl Args {
    /// Finds what is missing before a cook is spent on it.
    fn plan(&self, context: &Context) -> anyhow::Result<Plan> {
        // A pak that is handed over needs no project around it.
        let dist = || match self.pak {
            Some(_) => context.output_or_here("dist"),
            None => context.output("dist"),
        };
        let stick = self.out.clone().map_or_else(dist, Ok)?;
        let under = |base: &Path, parts: &[&str]| {
            std::path::absolute(base.join(PathBuf::from_iter(parts))).map(Folder::new)
        };
        let emulator = match self.run {
            true => Some((
                Emulator::find(self.ppsspp.as_deref())?,
                under(&dist()?, &[FOR_EMULATOR])?,
            )),
            false => None,
        };
        let script = match self.pak {
            Some(_) => self.guest.given()?,
            None => self.guest.find(context)?,
        };
        let eboot = programs::read_eboot(self.eboot.as_deref(), script.is_some())?;
        let mut plan = Plan {
            untitled: eboot.clone(),
            eboot,
            script,
            usual_start: None,
            start: self.start.clone(),
            stick: under(&stick, &ON_STICK)?,
            emulator,
        };
        if let (None, Ok(project)) = (&self.pak, context.project_dir()) {
            plan.follow(&project);
        }
        Ok(plan)
    }
}

impl Plan {
    /// Takes the title and the start map from a project. If it cannot be read, the cook will say why.
    fn follow(&mut self, project: &Path) {
        let Some(Project { name, psp, .. }) = Project::read(project) else {
            return;
        };
        self.usual_start = psp.start_map;
        self.eboot.clone_from(&self.untitled);
        let name = psp.title.unwrap_or(name);
        if !name.trim().is_empty() {
            title::set(&mut self.eboot, &name);
        }
    }

    /// The start map as the pak spells it. It fails as the PSP would on that pak.
    fn start_in(&self, pak: &Path) -> anyhow::Result<Option<String>> {
        let start = || {
            let game = Game::open(&mut FileSource::open(pak)?)?;
            let usual = self.usual_start.as_ref();
            let usual = usual.filter(|map| game.map_names().contains(map));
            let start = self.start.as_ref().or(usual).map(String::as_str);
            let guest = Playtest::new(game, start)?;
            anyhow::Ok(start.map(|_| guest.position().0.to_owned()))
        };
        start().with_context(|| cannot("play", &shown(pak)))
    }

    /// The script as it is now.
    fn bundle(&self) -> anyhow::Result<Option<Bundle>> {
        self.script.as_ref().map(GuestFiles::read).transpose()
    }

    /// Says where the pak now is.
    fn stage_stick(&self, pak: &Path, start: Option<String>) -> anyhow::Result<PathBuf> {
        let staged = (self.stick).stage(&self.eboot, self.bundle()?.as_ref(), pak, start)?;
        say(format_args!(
            "staged {}; on a memory stick it goes in PSP/GAME",
            shown(self.stick.path()).display()
        ));
        Ok(staged)
    }
}
