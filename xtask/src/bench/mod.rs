//! `cargo xtask bench`: times whole processes and reports medians, as ratios within one run.

mod process;
mod table;
mod watching;
mod world;

use std::path::PathBuf;
use std::process::Command;

use anyhow::Context;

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
    let world = World::create(checkout::whole_vxcook()?, scratch.path().join("world"))?;
    let mut bench = Bench {
        args,
        world,
        table: Table::default(),
    };
    eprintln!(
        "{}; medians of {} runs",
        bench.world.description, bench.args.runs
    );

    let few = bench.few_maps()?;
    bench.import()?;
    bench.all_maps(few)?;
    print!("{}", bench.table);
    Ok(())
}

struct Bench {
    args: Args,
    world: World,
    table: Table,
}

impl Bench {
    /// Gives the time from a save to its frame, if that was measured.
    fn few_maps(&mut self) -> anyhow::Result<Option<Sample>> {
        let maps = self.world.few_maps.join(",");
        let flags = ["--maps", maps.as_str()];
        let name = format!("{} maps", self.world.few_maps.len());
        let peer = peer(self.args.peer_cook.as_deref(), self.args.runs.min(3))?;

        let cold = self.cold(&flags, self.args.runs)?;
        let copy = self.copy(&name)?;
        self.table
            .job(format!("{name}, empty cache"), cold)
            .faster_than(peer)
            .times_the("copy", copy);
        let saved = self.save(&flags, Until::Pak)?;
        self.table
            .job(format!("{name}, save to new pak"), saved)
            .faster_than(peer)
            .times_the("copy", copy);
        let idle = self.unchanged(&flags)?;
        self.table
            .job(format!("{name}, nothing changed"), idle)
            .faster_than(peer);
        let frame = self
            .args
            .play
            .then(|| self.save(&flags, Until::Frame))
            .transpose()?;
        if let Some(frame) = frame {
            self.table.job(format!("{name}, save to new frame"), frame);
        }
        Ok(frame)
    }

    fn import(&mut self) -> anyhow::Result<()> {
        if self.world.is_cartridge {
            let peer = peer(self.args.peer_import.as_deref(), self.args.runs)?;
            let ours = measure(self.args.runs, || Ok(self.world.vxcook(&["import"])))?;
            self.table.job("Import".to_owned(), ours).faster_than(peer);
        }
        Ok(())
    }

    fn all_maps(&mut self, few_maps_frame: Option<Sample>) -> anyhow::Result<()> {
        let name = format!("{} maps", self.world.map_count);
        let peer = peer(self.args.peer_whole.as_deref(), 1)?;
        // In turns, so that a change in the machine's pace falls on both alike.
        let mut samples = [Vec::new(), Vec::new()];
        for _ in 0..self.args.runs {
            for (cores, samples) in [1, 2].into_iter().zip(&mut samples) {
                samples.push(measure(1, || {
                    self.world.forget_cooks()?;
                    on_cores(cores, self.world.cook(&["--jobs", &cores.to_string()]))
                })?);
            }
        }
        let [one_core, cold] = samples.map(|samples| Sample::of_all(&samples));
        let copy = self.copy(&name)?;
        self.table
            .job(format!("{name}, empty cache, two cores"), cold)
            .faster_than(peer)
            .times_the("copy", copy);
        self.table
            .job(format!("{name}, empty cache, one core"), one_core)
            .times_the("time on two", cold);
        let saved = self.save(&[], Until::Pak)?;
        self.table
            .job(format!("{name}, save to new pak"), saved)
            .times_the("copy", copy);
        let idle = self.unchanged(&[])?;
        self.table.job(format!("{name}, nothing changed"), idle);
        if let Some(few) = few_maps_frame {
            let frame = self.save(&[], Until::Frame)?;
            self.table
                .job(format!("{name}, save to new frame"), frame)
                .times_the("time with few maps", few);
        }
        if let Some(url) = self.args.remote_cache.clone() {
            measure(1, || {
                Ok(self.world.cook(&["--remote-cache", &url, "--remote-write"]))
            })?;
            let fetched = self.cold(&["--remote-cache", &url], self.args.runs.min(3))?;
            self.table
                .job(format!("{name}, empty cache, warm remote"), fetched)
                .times_the("local cook", cold);
        }
        if let Some(times) = self.args.scale {
            self.world.multiply(times)?;
            let name = format!("{} maps", self.world.map_count);
            let large = self.cold(&[], self.args.runs.min(3))?;
            let copy = self.copy(&name)?;
            self.table
                .job(format!("{name}, empty cache"), large)
                .times_the("time of the original", cold)
                .times_the("copy", copy);
        }
        Ok(())
    }

    fn cold(&self, flags: &[&str], runs: u32) -> anyhow::Result<Sample> {
        measure(runs, || {
            self.world.forget_cooks()?;
            Ok(self.world.cook(flags))
        })
    }

    fn unchanged(&self, flags: &[&str]) -> anyhow::Result<Sample> {
        measure(1, || Ok(self.world.cook(flags)))?;
        measure(self.args.runs * 3, || Ok(self.world.cook(flags)))
    }

    fn save(&mut self, flags: &[&str], until: Until) -> anyhow::Result<Sample> {
        watching::measure(&mut self.world, flags, until, self.args.runs * 3)
    }

    /// The floor for any cook that writes the pak.
    fn copy(&mut self, name: &str) -> anyhow::Result<Sample> {
        let pak: PathBuf = self.world.pak();
        let megabytes = pak.metadata().context("the cook wrote no pak")?.len() as f64 / 1e6;
        let copy = copy_time(&pak, self.args.runs)?;
        self.table.job(
            format!("Copy of the pak of {name} ({megabytes:.1} MB)"),
            copy,
        );
        Ok(copy)
    }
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
