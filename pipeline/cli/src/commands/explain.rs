//! `vxcook explain`.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context as _, bail};
use vxcook_cook::{Explanation, Redone, Survey, last_explanation};
use vxcook_model::Map;
use vxcook_spec::{BLOCK_TILES, CELL_PX, TILE_PX};
use vxcook_voxelize::measure::Measured;

use crate::arguments::pair;
use crate::report::{self, printable};
use crate::stdout::Stdout;
use crate::{Context, humanize};

const CELL_TILES: i32 = CELL_PX / TILE_PX;

/// How many chunks or causes a line lists before it only counts them.
const MOST_LISTED: usize = 8;

/// The arguments of `vxcook explain`.
#[derive(Debug, clap::Args)]
pub struct Args {
    /// Say what this map is made from and what stands on it
    map: Option<String>,
    /// Say what shaped this cell, counted from 0 as for warps and signs
    #[arg(value_name = "X,Y", value_parser = parse_place, allow_hyphen_values = true)]
    place: Option<[i16; 2]>,
    /// X,Y counts 8 px tiles instead of 16 px cells
    #[arg(long, requires = "place")]
    tile: bool,
    /// The cache of the cook to explain [default: .vxcook/cache]
    #[arg(long, value_name = "DIR")]
    cache: Option<PathBuf>,
}

/// Runs the command.
pub fn run(context: &Context, args: Args) -> anyhow::Result<()> {
    let cache = context.cache_dir(args.cache.as_deref())?;
    let lines = match &args.map {
        None => last_cook(&last_explanation(&cache).with_context(|| {
            format!(
                "no cook has used the cache in {} yet; run `vxcook cook`",
                report::shown(&cache).display()
            )
        })?),
        Some(name) => {
            let survey = crate::survey::open(context)?;
            let (map, measured) = crate::survey::measure(&survey, name)?;
            match args.place {
                Some(place) => places(&survey, map, measured, place.map(i32::from), args.tile)?,
                None => whole_map(&survey, map, measured, last_explanation(&cache)),
            }
        }
    };
    Ok(writeln!(Stdout, "{}", printable(&lines.join("\n")))?)
}

fn last_cook(explanation: &Explanation) -> Vec<String> {
    let mut lines = vec!["The last cook that had work to do redid:".to_owned()];
    lines.extend(explanation.redone.iter().flat_map(redone));
    if explanation.remeasured > 0 {
        lines.push(format!(
            "It also measured {}, since a new process finds that quicker than loading them.",
            humanize::count(explanation.remeasured, "unchanged map")
        ));
    }
    lines
}

fn redone(redone: &Redone) -> [String; 2] {
    let stages: Vec<&str> = redone.stages.iter().map(|stage| stage.name()).collect();
    let chunks: Vec<String> = redone
        .meshed
        .iter()
        .map(|(x, y)| format!("({x},{y})"))
        .collect();
    let meshed = match chunks.len() {
        0 => String::new(),
        count if count > MOST_LISTED => format!("; meshed {count} chunks"),
        _ => format!("; meshed {}", chunks.join(" ")),
    };
    [
        format!("  {}: {}{meshed}", redone.subject, stages.join(", ")),
        format!(
            "    because {}",
            humanize::some_of(&redone.causes, MOST_LISTED)
        ),
    ]
}

fn whole_map(
    survey: &Survey,
    map: &Map,
    measured: &Measured,
    last: Option<Explanation>,
) -> Vec<String> {
    let (width, height) = (map.width, map.height);
    let mut lines = vec![format!(
        "{} is map {}: {width}x{height} blocks of {}, in {}",
        map.id,
        map.index,
        map.tileset,
        humanize::count(measured.plans.len(), "chunk")
    )];
    lines.extend(sources(survey, map));

    let mut shapes: BTreeMap<&str, usize> = BTreeMap::new();
    let [columns, rows] = map.size_in_tiles();
    for tile in (0..rows).flat_map(|y| (0..columns).filter_map(move |x| measured.explain(x, y))) {
        let name = match tile.in_template {
            true => "in templates",
            false => tile.class.name(),
        };
        *shapes.entry(name).or_default() += 1;
    }
    let shapes: Vec<String> = shapes
        .iter()
        .map(|(class, count)| format!("{count} {class}"))
        .collect();
    lines.push(format!("  tiles    {}", shapes.join(", ")));

    match last
        .iter()
        .flat_map(|last| &last.redone)
        .find(|redone| redone.subject == map.id)
    {
        Some(work) => {
            lines.push("The last cook that had work to do redid:".to_owned());
            lines.extend(redone(work));
        }
        None => lines.push("The last cook redid nothing of it.".to_owned()),
    }
    lines
}

fn places(
    survey: &Survey,
    map: &Map,
    measured: &Measured,
    [x, y]: [i32; 2],
    as_tile: bool,
) -> anyhow::Result<Vec<String>> {
    let (unit, side) = if as_tile {
        ("tile", 1)
    } else {
        ("cell", CELL_TILES)
    };
    let [columns, rows] = map.size_in_tiles();
    let (left, top) = (x * side, y * side);
    if measured.explain(left, top).is_none() {
        bail!(
            "{} has no {unit} {x},{y}; its {unit}s run from 0,0 to {},{}",
            map.id,
            columns / side - 1,
            rows / side - 1
        );
    }
    let block = if (0..columns).contains(&left) && (0..rows).contains(&top) {
        let (column, row) = (left / BLOCK_TILES, top / BLOCK_TILES);
        let id = map.blocks[(row * i32::from(map.width) + column) as usize];
        format!("block {column},{row} (id {id})")
    } else {
        "the border ring".to_owned()
    };
    let mut lines = vec![format!(
        "{} {unit} {x},{y} lies in {block} of tileset {}",
        map.id, map.tileset
    )];
    for (x, y) in (top..top + side).flat_map(|y| (left..left + side).map(move |x| (x, y))) {
        let Some(tile) = measured.explain(x, y) else {
            continue;
        };
        let (id, class, height) = (tile.tile, tile.class.name(), tile.height);
        lines.push(match (tile.in_template, height) {
            (true, 0) => format!("  tile {x},{y} (id {id}) is part of a template"),
            (true, _) => format!(
                "  tile {x},{y} (id {id}) is part of a template, whose top is {height} px high"
            ),
            (false, _) => format!(
                "  tile {x},{y} (id {id}) is {class}, {height} px high: {}",
                tile.rule
            ),
        });
        let ground = tile.ground.map(|id| format!(", over ground tile {id}"));
        let shaped = |shaper| format!("    shaped by {shaper}{}", ground.unwrap_or_default());
        lines.extend(tile.shaped_by.map(shaped));
    }
    lines.extend(sources(survey, map));
    Ok(lines)
}

fn sources(survey: &Survey, map: &Map) -> Vec<String> {
    let origins = survey.origins();
    let parts = [
        ("map", origins.maps.get(&map.id)),
        ("tileset", origins.tilesets.get(&map.tileset)),
        ("pins", origins.shapes.get(&map.tileset)),
    ];
    let line = |(part, files): (&str, Option<&Vec<PathBuf>>)| {
        let files: Vec<String> = files?
            .iter()
            .map(|file| file.display().to_string())
            .collect();
        (!files.is_empty()).then(|| format!("  {part:8} from {}", files.join(", ")))
    };
    parts.into_iter().filter_map(line).collect()
}

fn parse_place(text: &str) -> Result<[i16; 2], String> {
    pair(text).ok_or_else(|| "write it as X,Y, such as 5,12".to_owned())
}
