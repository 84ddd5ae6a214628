//! `cargo xtask bench`: times whole processes and reports medians, as ratios within one run.

mod process;
mod table;
mod watching;
mod world;

use std::path::PathBuf;
use std::process::Command;

use anyhow::Context;
use vxcook_spec::pak::Format;

use crate::checkout;
use process::{Sample, copy_time, measure, on_cores};
use table::Table;
use watching::Until;
use world::World;

/// The arguments of `cargo xtask bench`.
#[derive(Debug, clap::Args)]
#[command(
    after_help = "With VOXELMON_ROM, VOXELMON_G1R and VOXELMON_VOXELMOD set it cooks that cartridge; without them, a world generated from the demo."
)]
pub struct Args {
    /// How many times to run each job
    #[arg(long, value_name = "N", default_value_t = 7, value_parser = clap::value_parser!(u32).range(1..=1000))]
    runs: u32,
    /// Another vxcook, such as the last release, to compare every row with
    #[arg(long, value_name = "BINARY")]
    baseline: Option<PathBuf>,
    /// The vxcook to time [default: a release build of this checkout]
    #[arg(long, value_name = "BINARY")]
    vxcook: Option<PathBuf>,
    /// A shell command that cooks the eight maps with Pocket Voxel
    #[arg(long, value_name = "COMMAND")]
    peer_cook: Option<String>,
    /// A shell command that imports the cartridge with Pocket Voxel
    #[arg(long, value_name = "COMMAND")]
    peer_import: Option<String>,
    /// A shell command that cooks every map with Pocket Voxel; it runs once
    #[arg(long, value_name = "COMMAND")]
    peer_whole: Option<String>,
    /// Also time a save until its frame in --play, which needs a display
    #[arg(long)]
    play: bool,
    /// Also time loading from the compact pak in PPSSPP, as `cargo xtask ppsspp --pak` does
    #[arg(long)]
    psp: bool,
    /// Also cook a world this many times the size
    #[arg(long, value_name = "TIMES", value_parser = clap::value_parser!(u32).range(2..=200))]
    scale: Option<u32>,
    /// Also time a cook from this remote cache, which it writes to
    #[arg(long, value_name = "URL")]
    remote_cache: Option<String>,
}

/// Runs the chore.
pub fn run(args: Args) -> anyhow::Result<()> {
    let scratch = checkout::root().join("target");
    std::fs::create_dir_all(&scratch)?;
    let scratch = tempfile::Builder::new()
        .prefix("bench-")
        .tempdir_in(scratch)?;
    let ours = args
        .vxcook
        .clone()
        .map_or_else(checkout::whole_vxcook, Ok)?;
    let cooks = [(&ours, None), (&ours, Some(Format::Compact))];
    let cooks = cooks
        .into_iter()
        .chain(args.baseline.iter().map(|binary| (binary, None)));
    let worlds = cooks.enumerate().map(|(place, (binary, format))| {
        World::create(
            binary.clone(),
            format,
            scratch.path().join(place.to_string()),
        )
    });
    let mut bench = Bench {
        worlds: worlds.collect::<Result<_, _>>()?,
        args,
        table: Table::default(),
    };
    eprintln!(
        "{}; medians of {} runs",
        bench.worlds[0].description, bench.args.runs
    );

    let few = bench.few_maps()?;
    bench.import()?;
    bench.all_maps(few.as_deref())?;
    print!("{}", bench.table);
    Ok(())
}

/// Every job is run in each world, and gives a sample for each.
struct Bench {
    args: Args,
    /// Equal projects: one for VXPK 9, one for the compact pak, and one for the baseline if any.
    worlds: Vec<World>,
    table: Table,
}

/// Where the compact pak's world is among the worlds.
const COMPACT: usize = 1;

impl Bench {
    /// Gives the times from a save to its frame, if those were measured.
    fn few_maps(&mut self) -> anyhow::Result<Option<Vec<Sample>>> {
        let maps = self.worlds[0].few_maps.join(",");
        let flags = ["--maps", maps.as_str()];
        let name = format!("{} maps", self.worlds[0].few_maps.len());
        let peer = peer(self.args.peer_cook.as_deref(), self.args.runs.min(3))?;

        let cold = self.cold(&flags, self.args.runs)?;
        let copy = self.copy(&name)?;
        (self.table.job(format!("{name}, empty cache"), &cold))
            .faster_than(peer)
            .times_the("copy", &copy);
        let saved = self.save(&flags, Until::Pak)?;
        (self.table.job(format!("{name}, save to new pak"), &saved))
            .faster_than(peer)
            .times_the("copy", &copy);
        let idle = self.unchanged(&flags)?;
        (self.table.job(format!("{name}, nothing changed"), &idle)).faster_than(peer);
        let frame = (self.args.play.then(|| self.save(&flags, Until::Frame))).transpose()?;
        if let Some(frame) = &frame {
            self.table.job(format!("{name}, save to new frame"), frame);
        }
        Ok(frame)
    }

    fn import(&mut self) -> anyhow::Result<()> {
        if self.worlds[0].is_cartridge {
            let peer = peer(self.args.peer_import.as_deref(), self.args.runs)?;
            let ours = self.in_turns(self.args.runs, |world| Ok(world.vxcook(&["import"])))?;
            (self.table.job("Import".to_owned(), &ours))
                .faster_than(peer)
                .keep_one_row();
        }
        Ok(())
    }

    fn all_maps(&mut self, few_maps_frame: Option<&[Sample]>) -> anyhow::Result<()> {
        let (name, runs) = (format!("{} maps", self.worlds[0].map_count), self.args.runs);
        let peer = peer(self.args.peer_whole.as_deref(), 1)?;
        let mut rounds = [Vec::new(), Vec::new()];
        for _ in 0..runs {
            for (cores, rounds) in [1, 2].into_iter().zip(&mut rounds) {
                rounds.push(self.in_turns(1, |world| {
                    world.forget_cooks()?;
                    on_cores(cores, world.cook(&["--jobs", &cores.to_string()]))
                })?);
            }
        }
        let [one_core, cold] = rounds.map(|rounds| medians(&rounds));
        let copy = self.copy(&name)?;
        (self
            .table
            .job(format!("{name}, empty cache, two cores"), &cold))
        .faster_than(peer)
        .times_the("copy", &copy);
        (self
            .table
            .job(format!("{name}, empty cache, one core"), &one_core))
        .times_the("time on two", &cold);
        let edited = self.in_turns(runs * 2, |world| {
            world.edit_one_block()?;
            Ok(world.cook(&[]))
        })?;
        self.table
            .job(format!("{name}, one edit, new process"), &edited);
        let saved = self.save(&[], Until::Pak)?;
        (self.table.job(format!("{name}, save to new pak"), &saved)).times_the("copy", &copy);
        let idle = self.unchanged(&[])?;
        self.table.job(format!("{name}, nothing changed"), &idle);
        if let Some(few) = few_maps_frame {
            let frame = self.save(&[], Until::Frame)?;
            (self.table.job(format!("{name}, save to new frame"), &frame))
                .times_the("time with few maps", few);
        }
        if self.args.psp {
            let world = &self.worlds[COMPACT];
            let times = crate::ppsspp::loading_times(world.pak(), world.binary.clone())?;
            for (job, time) in ["first frame after a warp", "loading in any other frame"]
                .into_iter()
                .zip(times)
            {
                let samples = [Sample::median_of(vec![time]); 2];
                (self.table.job(format!("PSP, compact, {job}"), &samples))
                    .note(vec!["the longest, in emulated time".to_owned()])
                    .keep_one_row();
            }
        }
        if let Some(url) = self.args.remote_cache.clone() {
            self.in_turns(1, |world| {
                Ok(world.cook(&["--remote-cache", &url, "--remote-write"]))
            })?;
            let fetched = self.cold(&["--remote-cache", &url], runs.min(3))?;
            (self
                .table
                .job(format!("{name}, empty cache, warm remote"), &fetched))
            .times_the("local cook", &cold);
        }
        if let Some(times) = self.args.scale {
            (self.worlds.iter_mut()).try_for_each(|world| world.multiply(times))?;
            let name = format!("{} maps", self.worlds[0].map_count);
            let large = self.cold(&[], runs.min(3))?;
            let copy = self.copy(&name)?;
            (self.table.job(format!("{name}, empty cache"), &large))
                .times_the("time of the original", &cold)
                .times_the("copy", &copy);
        }
        Ok(())
    }

    /// Times a command in each world by turns, so that a change in the machine's pace falls on
    /// all alike.
    fn in_turns(
        &mut self,
        runs: u32,
        prepare: impl Fn(&mut World) -> anyhow::Result<Command>,
    ) -> anyhow::Result<Vec<Sample>> {
        let round = |_| {
            (self.worlds.iter_mut())
                .map(|world| measure(1, || prepare(world)))
                .collect()
        };
        Ok(medians(
            &(0..runs).map(round).collect::<anyhow::Result<Vec<_>>>()?,
        ))
    }

    fn cold(&mut self, flags: &[&str], runs: u32) -> anyhow::Result<Vec<Sample>> {
        self.in_turns(runs, |world| {
            world.forget_cooks()?;
            Ok(world.cook(flags))
        })
    }

    fn unchanged(&mut self, flags: &[&str]) -> anyhow::Result<Vec<Sample>> {
        self.in_turns(1, |world| Ok(world.cook(flags)))?;
        self.in_turns(self.args.runs * 3, |world| Ok(world.cook(flags)))
    }

    fn save(&mut self, flags: &[&str], until: Until) -> anyhow::Result<Vec<Sample>> {
        let save = |world| watching::measure(world, flags, until, self.args.runs * 3);
        self.worlds.iter_mut().map(save).collect()
    }

    /// The floor for any cook that writes the pak.
    fn copy(&mut self, name: &str) -> anyhow::Result<Vec<Sample>> {
        let (mut copies, mut sizes) = (Vec::new(), Vec::new());
        for world in &self.worlds[..=COMPACT] {
            let bytes = world
                .pak()
                .metadata()
                .context("the cook wrote no pak")?
                .len();
            sizes.push(format!("{:.2} MB", bytes as f64 / 1e6));
            copies.push(copy_time(&world.pak(), self.args.runs)?);
        }
        (self
            .table
            .job(format!("Copy of the pak of {name}"), &copies))
        .note(sizes);
        Ok(copies)
    }
}

/// For each world, the median of its samples over the rounds.
fn medians(rounds: &[Vec<Sample>]) -> Vec<Sample> {
    let of_world =
        |world: usize| Sample::of_all(&Vec::from_iter(rounds.iter().map(|round| round[world])));
    (0..rounds[0].len()).map(of_world).collect()
}

fn peer(command_line: Option<&str>, runs: u32) -> anyhow::Result<Option<Sample>> {
    let (shell, flag) = if cfg!(windows) {
        ("cmd", "/C")
    } else {
        ("sh", "-c")
    };
    let sample = command_line.map(|line| {
        measure(runs, || {
            let mut command = Command::new(shell);
            command.args([flag, line]);
            Ok(command)
        })
    });
    sample.transpose()
}
