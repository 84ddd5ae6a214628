//! Rectangles of the shape `building`, which make a house of whatever tiles lie under them.

use std::ops::Range;

use vxcook_model::painting::Shape;
use vxcook_model::shapes::{Blueprint, Form, House, Span, Template};
use vxcook_model::{BLOCK_SIDE, Diagnostic, Map, Place, TILE_SIDE, Tileset};
use vxcook_spec::{BLOCK_PX, TILE_PX};

use crate::report::Report;
use crate::tiled;

/// The tiles of a house.
#[derive(Debug)]
pub(crate) struct Plot {
    name: String,
    columns: Range<usize>,
    rows: Range<usize>,
    /// How many rows of pixels show the roof.
    roof_rows: u8,
}

pub(super) fn is_building(object: &tiled::Object) -> bool {
    let typed = object
        .properties
        .get("shape")
        .and_then(|shape| shape.as_str());
    let named = Some(&*object.name).filter(|_| object.class.eq_ignore_ascii_case("pin"));
    typed
        .filter(|it| !it.is_empty())
        .or(named)
        .and_then(Shape::from_name)
        == Some(Shape::Building)
}

pub(super) fn read(
    object: &tiled::Object,
    blocks: &tiled::Grid,
    map: &Map,
    report: &mut Report,
) -> Option<Plot> {
    let span = |axis: usize, start: f64, length: f64| {
        let start = start - f64::from(blocks.origin[axis] * BLOCK_PX) - blocks.offset[axis];
        let [first, end] = [start, start + length].map(|at| {
            ((at / f64::from(TILE_PX)).round() as usize).min(map.size_in_tiles()[axis] as usize)
        });
        first..end
    };
    let (columns, rows) = (
        span(0, object.x, object.width),
        span(1, object.y, object.height),
    );
    let place = Place::Tile(columns.start as i32, rows.start as i32);
    let mut properties =
        object
            .properties
            .reader(format!("building (id {})", object.id), Some(place), report);
    if columns.len() < 2 || !(2..=Template::MAX_TILES).contains(&rows.len()) {
        let message = format!(
            "it covers {} by {} tiles of the map",
            columns.len(),
            rows.len()
        );
        properties.add(Diagnostic::error(message).hint(format!(
            "draw a rectangle around the house, 2 tiles or more wide and 2 to {} high",
            Template::MAX_TILES
        )));
        return None;
    }
    let height = rows.len() * TILE_SIDE;
    // One storey is four tiles high, and what is above it is roof.
    let usual = if height <= 32 {
        height / 2
    } else {
        (height - 32).clamp(16, 32)
    };
    let roof_rows = properties
        .number("roofRows", 4..=height as i64 - 4)
        .unwrap_or(usual as u8);
    Some(Plot {
        name: format!("{} {},{}", map.id, columns.start, rows.start),
        columns,
        rows,
        roof_rows,
    })
}

/// One template for the house, or several side by side if it is wider than one can be.
pub(crate) fn templates(plot: &Plot, map: &Map, tileset: &Tileset) -> Vec<Template> {
    let tile = |x: usize, y: usize| {
        let block = map
            .blocks
            .get(y / BLOCK_SIDE * usize::from(map.width) + x / BLOCK_SIDE);
        let block = block.and_then(|&block| tileset.blocks.get(usize::from(block)));
        block.map_or(0, |block| {
            block[y % BLOCK_SIDE * BLOCK_SIDE + x % BLOCK_SIDE]
        })
    };
    let rim = plot.roof_rows / 4;
    let house = House {
        roof_rows: plot.roof_rows.into(),
        roof_back: rim.into(),
        roof_front: rim.into(),
        roof_cycle: Span(rim, plot.roof_rows - rim - 1),
        slab: 3,
        front_eave: 2,
        ledge: None,
    };
    let columns = Vec::from_iter(plot.columns.clone());
    let width = columns
        .len()
        .div_ceil(columns.len().div_ceil(Template::MAX_TILES));
    let template = |columns: &[usize]| Template {
        id: plot.name.clone(),
        tiles: plot
            .rows
            .clone()
            .map(|y| columns.iter().map(|&x| tile(x, y)).collect())
            .collect(),
        // The art may have no outline, so only the sky above the roof is taken for background.
        blueprint: Some(Blueprint {
            top_rows: Vec::new(),
            seal: [false, true, true, true],
            scrub: Vec::new(),
            panes: true,
            depth: None,
            form: Form::House(house.clone()),
        }),
        ..Template::default()
    };
    columns.chunks(width).map(template).collect()
}
