//! `shots --classes`: each tile's class, painted over the flat map.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::Context as _;
use vxcook_core::draw::label_rects;
use vxcook_desktop::Picture;
use vxcook_model::shapes::Class;
use vxcook_model::{Map, Tileset};
use vxcook_spec::{CELL_PX, TILE_PX};
use vxcook_voxelize::measure::{Explanation, Measured};

use crate::humanize::cannot;
use crate::{Context, survey};

const TILE: usize = TILE_PX as usize;
/// Room for the cell numbers along the top and the left.
const RULER: usize = 22;
const RULER_STEP_CELLS: usize = 4;
const LEGEND_WIDTH: usize = 112;
const LEGEND_LINE: usize = 12;
const PAPER: u32 = 0xff28_2020;
const INK: u32 = 0xffff_ffff;
/// How bright each shade of the art leaves its class's colour, in 256ths.
const SHADE_BRIGHTNESS: [u32; 4] = [256, 205, 150, 90];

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
    std::fs::create_dir_all(out).with_context(|| format!("cannot create {}", out.display()))?;
    for name in names {
        let (map, measured) = survey::measure(&survey, name)?;
        let path = out.join(format!("{}-classes.png", map.id));
        let picture = picture(map, &survey.world().tilesets[&map.tileset], measured);
        picture
            .save(&path)
            .with_context(|| cannot("write", &path))?;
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
    let [columns, rows] = map.size_in_tiles().map(|tiles| tiles as usize);
    let places = (0..rows).flat_map(|y| (0..columns).map(move |x| (x, y)));
    let tiles: Vec<_> = (places
        .filter_map(|(x, y)| Some((x, y, measured.explain(x as i32, y as i32)?))))
    .map(|(x, y, tile)| (x, y, tile.tile, Kind::of(&tile)))
    .collect();
    let mut spare = COLORS.iter().copied().cycle();
    let colors: BTreeMap<Kind, [u8; 3]> = (tiles
        .iter()
        .map(|tile| tile.3)
        .collect::<BTreeSet<_>>()
        .into_iter())
    .map(|kind| {
        (
            kind,
            kind.natural_color()
                .or_else(|| spare.next())
                .unwrap_or_default(),
        )
    })
    .collect();

    let legend_x = RULER + columns * TILE + TILE;
    let height = RULER + (rows * TILE).max(colors.len() * LEGEND_LINE) + TILE;
    let mut picture = Picture::filled(legend_x + LEGEND_WIDTH, height, PAPER);
    for (x, y, id, kind) in tiles {
        let shades = tileset
            .tile(id)
            .map(|row| row.map(|shade| shaded(colors[&kind], shade)));
        draw_tile(&mut picture, [RULER + x * TILE, RULER + y * TILE], &shades);
    }
    for (line, (kind, &color)) in colors.iter().enumerate() {
        let y = RULER + line * LEGEND_LINE;
        draw_tile(
            &mut picture,
            [legend_x, y],
            &[[shaded(color, 0); TILE]; TILE],
        );
        write(&mut picture, [legend_x + LEGEND_LINE, y], kind.name());
    }
    let marks = |tiles: usize| (0..tiles * TILE).step_by(RULER_STEP_CELLS * CELL_PX as usize);
    for x in marks(columns) {
        write(
            &mut picture,
            [RULER + x, RULER - LEGEND_LINE],
            &(x / CELL_PX as usize).to_string(),
        );
    }
    for y in marks(rows) {
        write(
            &mut picture,
            [2, RULER + y],
            &(y / CELL_PX as usize).to_string(),
        );
    }
    picture
}

fn shaded(color: [u8; 3], shade: u8) -> u32 {
    let brightness = SHADE_BRIGHTNESS[usize::from(shade) % SHADE_BRIGHTNESS.len()];
    let [red, green, blue] = color.map(|channel| ((u32::from(channel) * brightness) >> 8) as u8);
    u32::from_le_bytes([red, green, blue, u8::MAX])
}

fn draw_tile(picture: &mut Picture, [x, y]: [usize; 2], tile: &[[u32; TILE]; TILE]) {
    for (line, row) in picture
        .pixels
        .chunks_exact_mut(picture.width)
        .skip(y)
        .zip(tile)
    {
        line[x..x + TILE].copy_from_slice(row);
    }
}

fn write(picture: &mut Picture, [left, top]: [usize; 2], text: &str) {
    label_rects(text, |area| {
        let [x, y, len, _] = area.map(|it| it as usize);
        let start = (top + y) * picture.width + left + x;
        if let Some(pixels) = picture.pixels.get_mut(start..start + len) {
            pixels.fill(INK);
        }
    });
}
