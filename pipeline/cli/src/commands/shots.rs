//! `vxcook shots`.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, anyhow, ensure};
use rayon::prelude::*;
use vxcook_core::game::Game;
use vxcook_desktop::shots::{Gazetteer, Shot, contact_sheet, thumbnail};
use vxcook_desktop::{Hashes, Picture};
use vxcook_spec::Quality;
use vxcook_spec::pak::Section;

use crate::arguments::{pair, quality_parser};
use crate::humanize::cannot;
use crate::outputs::save_picture;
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
    /// Show each map's characters and items
    #[arg(long)]
    characters: bool,
    /// Write MAP-region.png instead: the map and all that is connected to it, or the maps named, as one
    #[arg(long, conflicts_with = "at")]
    region: bool,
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
    #[arg(long, conflicts_with_all = ["at", "pitch", "scale", "quality", "sheet", "print_hashes", "pak", "characters", "region"])]
    classes: bool,
    /// Draw each map's cooked art from straight above instead: a texel to a pixel, with no light or characters
    #[arg(long, conflicts_with_all = ["at", "pitch", "scale", "quality", "sheet", "print_hashes", "pak", "characters", "region", "classes", "reach"])]
    flat: bool,
    /// Write MAP-reach.png instead: the flat map, with where the player can go and what `check` finds
    #[arg(long, conflicts_with_all = ["at", "pitch", "scale", "quality", "sheet", "print_hashes", "pak", "characters", "region", "classes"])]
    reach: bool,
}

/// One picture to make.
struct Job<'a> {
    /// Each with its corner in pixels.
    maps: Vec<(&'a str, [i32; 2])>,
    shot: Shot,
    name: String,
}

/// Runs the command.
pub fn run(context: &crate::Context, args: Args) -> anyhow::Result<()> {
    if args.flat {
        return crate::flat::draw(context, &args.maps, &args.out);
    }
    if args.classes {
        return crate::classes::paint(context, &args.maps, &args.out);
    }
    if args.reach {
        return crate::reach::paint(context, &args.maps, &args.out);
    }
    let pak = args.pak.clone().map_or_else(|| context.cooked_pak(), Ok)?;
    let (gazetteer, game) = read_maps(&pak).with_context(|| cannot("read", &pak))?;
    let jobs = jobs(&args, &gazetteer, &game)?;
    std::fs::create_dir_all(&args.out).with_context(|| cannot("create", &args.out))?;

    let draw = |job: &Job<'_>| -> anyhow::Result<Picture> {
        let mut runtime = vxcook_desktop::open(&pak)?;
        runtime.set_quality(args.quality);
        let peopled = job.maps.iter().filter(|_| args.characters);
        let characters: Vec<_> = peopled
            .flat_map(|&(map, at)| game.characters(map, at))
            .collect();
        gazetteer
            .shoot_all(&mut runtime, &job.maps, &characters, job.shot)?
            .context("it has no meshes")
    };
    let made = jobs.par_iter().map(|job| {
        let picture = draw(job)
            .with_context(|| format!("cannot draw {} from {}", job.name, pak.display()))?;
        save_picture(&picture, &args.out, &job.name)?;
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
        save_picture(&contact_sheet(&thumbnails), &args.out, SHEET_NAME)?;
    }
    let count = jobs.len() + usize::from(args.sheet);
    let pictures = crate::humanize::count(count, "picture");
    crate::report::say(format_args!("wrote {pictures} to {}", args.out.display()));
    let hashes = Hashes(hashes.into_iter().flatten().collect());
    Ok(write!(Stdout, "{hashes}")?)
}

/// Draws those of `maps` that a pak has, with their characters, as `MAP-SUFFIX.png`.
pub(super) fn portray(
    pak: &Path,
    maps: &BTreeSet<&str>,
    out: &Path,
    suffix: &str,
) -> anyhow::Result<usize> {
    const PITCH: f32 = 35.0;
    let (gazetteer, game) = read_maps(pak).with_context(|| cannot("read", pak))?;
    let maps: Vec<&str> = gazetteer.names().filter(|map| maps.contains(map)).collect();
    ensure_own_files(&maps)?;
    maps.par_iter().try_for_each(|&map| {
        let mut runtime = vxcook_desktop::open(pak)?;
        runtime.set_quality(Quality::Desktop);
        let shot = Shot {
            cell: None,
            pitch: PITCH,
            scale: 2,
            sky: !game.is_indoors(map),
        };
        let characters = game.characters(map, [0; 2]);
        let picture = gazetteer.shoot_all(&mut runtime, &[(map, [0; 2])], &characters, shot)?;
        let picture =
            picture.with_context(|| format!("{map} has no meshes in {}", pak.display()))?;
        save_picture(&picture, out, &format!("{}-{suffix}", file_stem(map)))
    })?;
    Ok(maps.len())
}

/// A pak may come from anywhere, and its names must not lead out of the folder.
fn file_stem(map: &str) -> String {
    let is_unsafe =
        |it: char| it.is_control() || it.is_ascii() && !it.is_alphanumeric() && it != '-';
    map.replace(is_unsafe, "_")
}

fn ensure_own_files(maps: &[&str]) -> anyhow::Result<()> {
    let mut stems = BTreeMap::new();
    for &map in maps {
        let first = *stems.entry(file_stem(map)).or_insert(map);
        ensure!(
            first == map,
            "{first} and {map} would be drawn to one file; draw them into different folders"
        );
    }
    Ok(())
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
    ensure_own_files(&maps)?;
    let mut stitched = BTreeSet::new();
    for &map in &maps {
        let mut shown = vec![(map, [0; 2])];
        if args.region {
            shown = gazetteer.region(map);
            shown.retain(|(other, _)| maps.len() == 1 || maps.contains(other));
            if stitched.contains(map) || args.maps.is_empty() && shown.len() == 1 {
                continue;
            }
            stitched.extend(shown.iter().map(|&(other, _)| other));
        }
        let [columns, rows] = gazetteer.cells(map).unwrap_or_default();
        let sky = !game.is_indoors(map);
        for &cell in &cells {
            let mut stem = file_stem(map) + if args.region { "-region" } else { "" };
            if let Some([x, y]) = cell {
                let inside = (0..columns).contains(&x) && (0..rows).contains(&y);
                ensure!(
                    inside,
                    "{x},{y} is outside {map}, which is {columns} by {rows} cells"
                );
                stem += &format!("-{x}-{y}");
            }
            jobs.extend(args.pitch.iter().map(|&pitch| Job {
                maps: shown.clone(),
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
