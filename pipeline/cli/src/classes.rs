//! `shots --classes`: each tile's class, painted over the flat map.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::Context as _;
use vxcook_desktop::Picture;
use vxcook_model::shapes::Class;
use vxcook_model::{Map, Tileset};
use vxcook_voxelize::measure::{Explanation, Measured};

use crate::humanize::cannot;
use crate::outputs::save_picture;
use crate::{Context, chart, survey};

/// Colours that are easy to tell apart, given to a picture's classes in turn.
const COLORS: [[u8; 3]; 16] = [
    [230, 80, 80],
    [255, 170, 50],
    [190, 110, 240],
    [255, 235, 70],
    [250, 130, 200],
    [60, 220, 210],
    [175, 125, 70],
    [150, 150, 255],
    [190, 240, 110],
    [255, 200, 170],
    [40, 150, 140],
    [170, 50, 110],
    [140, 150, 40],
    [215, 190, 255],
    [255, 100, 20],
    [110, 130, 150],
];

/// Writes `MAP-classes.png` for each of these maps, or for all.
pub fn paint(context: &Context, maps: &[String], out: &Path) -> anyhow::Result<()> {
    let survey = survey::open(context)?;
    let all: Vec<String> = survey.world().maps.keys().cloned().collect();
    let names = if maps.is_empty() { &all } else { maps };
    std::fs::create_dir_all(out).with_context(|| cannot("create", out))?;
    for name in names {
        let (map, measured) = survey::measure(&survey, name)?;
        let picture = picture(map, &survey.world().tilesets[&map.tileset], measured);
        save_picture(&picture, out, &format!("{}-classes", map.id))?;
    }
    crate::report::say(format_args!(
        "wrote {} to {}",
        crate::humanize::count(names.len(), "picture"),
        out.display()
    ));
    Ok(())
}

/// What a tile is listed under.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Class(Class),
    Template,
}

impl Kind {
    fn of(tile: &Explanation) -> Self {
        if tile.in_template {
            Self::Template
        } else {
            Self::Class(tile.class)
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Class(class) => class.name(),
            Self::Template => "(template)",
        }
    }

    /// The classes that everybody expects a certain colour of.
    fn natural_color(self) -> Option<[u8; 3]> {
        match self {
            Self::Class(Class::Ground) => Some([235, 235, 225]),
            Self::Class(Class::Water) => Some([80, 150, 255]),
            Self::Class(Class::Grass) => Some([70, 210, 80]),
            Self::Class(Class::Void) => Some([90, 90, 90]),
            _ => None,
        }
    }
}

fn picture(map: &Map, tileset: &Tileset, measured: &Measured) -> Picture {
    let [columns, rows] = map.size_in_tiles();
    let places = (0..rows).flat_map(|y| (0..columns).map(move |x| (x, y)));
    let kinds: Vec<Option<Kind>> = places
        .map(|(x, y)| measured.explain(x, y).as_ref().map(Kind::of))
        .collect();
    let mut spare = COLORS.iter().copied().cycle();
    let color = |&kind: &Kind| {
        (
            kind,
            kind.natural_color()
                .or_else(|| spare.next())
                .unwrap_or_default(),
        )
    };
    let colors: BTreeMap<Kind, [u8; 3]> = BTreeSet::from_iter(kinds.iter().flatten())
        .into_iter()
        .map(color)
        .collect();
    let legend = Vec::from_iter(colors.iter().map(|(kind, &color)| (kind.name(), color)));
    chart::draw(map, tileset, &legend, |x, y| {
        kinds[y * columns as usize + x].map_or([0; 3], |kind| colors[&kind])
    })
}
