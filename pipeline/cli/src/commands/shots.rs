//! `vxcook shots`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, anyhow, ensure};
use rayon::prelude::*;
use vxcook_core::game::Game;
use vxcook_desktop::shots::{Gazetteer, Shot, contact_sheet, thumbnail};
use vxcook_desktop::{Hashes, Picture};
use vxcook_spec::Quality;
use vxcook_spec::pak::Section;

use super::replay::save;
use crate::arguments::{pair, quality_parser};
use crate::humanize::cannot;
use crate::stdout::Stdout;

const SHEET_NAME: &str = "contact-sheet";

/// The arguments of `vxcook shots`.
#[derive(Debug, clap::Args)]
pub struct Args {
    /// The maps to draw [default: all]
    #[arg(value_name = "MAP", value_delimiter = ',')]
    maps: Vec<String>,
    /// The folder to write MAP.png in
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Look at this cell as the game would, instead of at the whole map; may be repeated
    #[arg(long, value_name = "X,Y", value_parser = cell)]
    at: Vec<[i32; 2]>,
    /// Degrees from straight down; several give a picture each
    #[arg(long, value_name = "DEGREES", default_value = "35", value_delimiter = ',', value_parser = clap::value_parser!(u8).range(0..=75))]
    pitch: Vec<u8>,
    /// Picture pixels for each world pixel
    #[arg(long, default_value_t = 2, value_parser = clap::value_parser!(u32).range(1..=16))]
    scale: u32,
    /// The quality rung to draw at
    #[arg(long, default_value = "desktop", value_parser = quality_parser())]
    quality: Quality,
    /// Also write contact-sheet.png, with every picture under its name
    #[arg(long)]
    sheet: bool,
    /// Print each picture's name and the hash of its pixels
    #[arg(long)]
    print_hashes: bool,
    /// Draw this pak instead of cooking the project
    #[arg(long, value_name = "FILE")]
    pak: Option<PathBuf>,
    /// Write MAP-classes.png instead: the flat map, with each tile in the colour of its class
    #[arg(long, conflicts_with_all = ["at", "pitch", "scale", "quality", "sheet", "print_hashes", "pak"])]
    classes: bool,
}

/// One picture to make.
struct Job<'a> {
    map: &'a str,
    shot: Shot,
    name: String,
}

/// Runs the command.
pub fn run(context: &crate::Context, args: Args) -> anyhow::Result<()> {
    if args.classes {
        return crate::classes::paint(context, &args.maps, &args.out);
    }
    let pak = args.pak.clone().map_or_else(|| context.cooked_pak(), Ok)?;
    let (gazetteer, game) = read_maps(&pak).with_context(|| cannot("read", &pak))?;
    let jobs = jobs(&args, &gazetteer, &game)?;
    std::fs::create_dir_all(&args.out).with_context(|| cannot("create", &args.out))?;

    let draw = |job: &Job<'_>| -> anyhow::Result<Picture> {
        let mut runtime = vxcook_desktop::open(&pak)?;
        runtime.set_quality(args.quality);
        gazetteer
            .shoot(&mut runtime, job.map, job.shot)?
            .context("it has no meshes")
    };
    let made = jobs.par_iter().map(|job| {
        let picture =
            draw(job).with_context(|| format!("cannot draw {} from {}", job.map, pak.display()))?;
        save(&picture, &args.out, &job.name)?;
        let hash = args
            .print_hashes
            .then(|| (job.name.clone(), picture.hash()));
        Ok((
            hash,
            args.sheet.then(|| (job.name.clone(), thumbnail(&picture))),
        ))
    });
    let (hashes, thumbnails): (Vec<_>, Vec<_>) = made.collect::<anyhow::Result<_>>()?;
    if args.sheet {
        let thumbnails: Vec<_> = thumbnails.into_iter().flatten().collect();
        save(&contact_sheet(&thumbnails), &args.out, SHEET_NAME)?;
    }
    let count = jobs.len() + usize::from(args.sheet);
    let pictures = crate::humanize::count(count, "picture");
    crate::report::say(format_args!("wrote {pictures} to {}", args.out.display()));
    let hashes = Hashes(hashes.into_iter().flatten().collect());
    Ok(write!(Stdout, "{hashes}")?)
}

fn read_maps(pak: &Path) -> anyhow::Result<(Gazetteer, Game)> {
    let mut runtime = vxcook_desktop::open(pak)?;
    let json = runtime.read(|pak| pak.section(Section::Game))?;
    let gazetteer = Gazetteer::parse(&json).context("its game data is damaged; cook it again")?;
    Ok((gazetteer, Game::open(runtime.source())?))
}

fn jobs<'a>(args: &Args, gazetteer: &'a Gazetteer, game: &Game) -> anyhow::Result<Vec<Job<'a>>> {
    let maps: Vec<_> = match &args.maps[..] {
        [] => gazetteer.names().collect(),
        named => named
            .iter()
            .map(|name| find(gazetteer, name))
            .collect::<anyhow::Result<_>>()?,
    };
    let cells: Vec<_> = match &args.at[..] {
        [] => vec![None],
        cells => cells.iter().copied().map(Some).collect(),
    };
    let mut jobs = Vec::new();
    for map in maps {
        let [columns, rows] = gazetteer.cells(map).unwrap_or_default();
        let sky = !game.is_indoors(map);
        for &cell in &cells {
            // A pak may come from anywhere, and its names must not lead out of the folder.
            let mut stem = map.replace(|it: char| !it.is_alphanumeric() && it != '-', "_");
            if let Some([x, y]) = cell {
                let inside = (0..columns).contains(&x) && (0..rows).contains(&y);
                ensure!(
                    inside,
                    "{x},{y} is outside {map}, which is {columns} by {rows} cells"
                );
                stem += &format!("-{x}-{y}");
            }
            jobs.extend(args.pitch.iter().map(|&pitch| Job {
                map,
                shot: Shot {
                    cell,
                    pitch: pitch.into(),
                    scale: args.scale,
                    sky,
                },
                name: if args.pitch.len() == 1 {
                    stem.clone()
                } else {
                    format!("{stem}-pitch{pitch}")
                },
            }));
        }
    }
    jobs.sort_by(|a, b| a.name.cmp(&b.name));
    jobs.dedup_by(|a, b| a.name == b.name);
    Ok(jobs)
}

fn find<'a>(gazetteer: &'a Gazetteer, wanted: &str) -> anyhow::Result<&'a str> {
    let found = gazetteer
        .names()
        .find(|name| name.eq_ignore_ascii_case(wanted));
    found.ok_or_else(|| {
        let hint = vxcook_model::did_you_mean(wanted, gazetteer.names());
        let hint = hint.as_deref().unwrap_or("`vxcook inspect` lists its maps");
        anyhow!("the pak has no map called {wanted}; {hint}")
    })
}

fn cell(text: &str) -> Result<[i32; 2], &'static str> {
    pair(text).ok_or("a cell is a column and a row, such as 5,6")
}
