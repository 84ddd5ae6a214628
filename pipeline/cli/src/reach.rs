//! `shots --reach`: where the player can go, painted over the flat map.

use std::path::Path;

use anyhow::Context as _;
use vxcook_check::{Checker, Footing};
use vxcook_model::Rgb;
use vxcook_spec::{CELL_PX, TILE_PX};

use crate::humanize::{cannot, count};
use crate::{Context, chart, report, review, survey};

const CELL_TILES: usize = (CELL_PX / TILE_PX) as usize;

const WALKED: Rgb = [120, 225, 120];
const SURFED: Rgb = [100, 170, 255];
const CUT: Rgb = [225, 240, 70];
const MISSED: Rgb = [255, 165, 60];
const BLOCKED: Rgb = [135, 135, 135];
const FINDING: Rgb = [255, 50, 150];
const LEGEND: [(&str, Rgb); 6] = [
    ("reached", WALKED),
    ("by surfing", SURFED),
    ("by cutting", CUT),
    ("out of reach", MISSED),
    ("blocked", BLOCKED),
    ("a finding", FINDING),
];

/// Writes `MAP-reach.png` for each of these maps, or for all.
pub fn paint(context: &Context, maps: &[String], out: &Path) -> anyhow::Result<()> {
    let survey = survey::open(context)?;
    let (snapshot, mut checker) = (survey.snapshot(), Checker::default());
    let (world, checked) = (&snapshot.world, review::check(&mut checker, &snapshot));
    let chosen: Vec<_> = match maps {
        [] => world.maps.values().map(|map| &**map).collect(),
        named => (named
            .iter()
            .map(|name| Ok(survey::measure(&survey, name)?.0)))
        .collect::<anyhow::Result<_>>()?,
    };
    std::fs::create_dir_all(out).with_context(|| cannot("create", out))?;
    for map in &chosen {
        let mut tints: Vec<Rgb> = (checked.cells(&map.id).into_iter())
            .map(|cell| match cell {
                (Footing::Blocked, _) => BLOCKED,
                (_, false) => MISSED,
                (Footing::Water, true) => SURFED,
                (Footing::Bush, true) => CUT,
                (_, true) => WALKED,
            })
            .collect();
        let [columns, rows] = map.size_in_cells();
        for finding in checked.findings.iter().filter(|it| it.map == map.id) {
            let [x, y] = finding.cell;
            if (0..columns).contains(&x) && (0..rows).contains(&y) {
                tints[(y * columns + x) as usize] = FINDING;
            }
        }
        let picture = chart::draw(map, &world.tilesets[&map.tileset], &LEGEND, |x, y| {
            tints[y / CELL_TILES * columns as usize + x / CELL_TILES]
        });
        crate::outputs::save_picture(&picture, out, &format!("{}-reach", map.id))?;
    }
    let pictures = count(chosen.len(), "picture");
    report::say(format_args!("wrote {pictures} to {}", out.display()));
    Ok(())
}
