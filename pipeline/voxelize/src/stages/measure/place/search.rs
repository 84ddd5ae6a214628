//! Finds where templates occur on a map, and where they almost do.

use vxcook_model::shapes::Template;
use vxcook_model::{Diagnostic, Tileset};

use crate::geometry::Rect;
use crate::stages::classify::Rule;
use crate::stages::measure::site::Site;

/// A near miss may have one wrong tile for this many in the template. Smaller templates have none:
/// their few tiles are commonly reused in other things.
const TILES_PER_MISS: usize = 8;
/// More wrong tiles than a block has make it another building.
const MAX_MISSES: usize = 16;

/// Where the tiles in the corners of templates occur in a map's body.
pub(super) struct Index {
    body: Rect,
    /// By tile id, in reading order.
    places: Vec<Vec<(i32, i32)>>,
}

impl Index {
    pub fn new(site: &Site, templates: &[Template]) -> Self {
        let mut wanted = [false; Tileset::MAX_TILES];
        for (tile, _) in templates.iter().filter_map(corners).flatten() {
            wanted[usize::from(tile)] = true;
        }
        let mut places = vec![Vec::new(); wanted.len()];
        let body = site.body;
        for y in body.y..body.bottom() {
            let row = site.row(y).iter().skip((body.x - site.area.x) as usize);
            for (x, spot) in (body.x..body.right()).zip(row) {
                if wanted[usize::from(spot.tile)] {
                    places[usize::from(spot.tile)].push((x, y));
                }
            }
        }
        Self { body, places }
    }

    /// The plots within the body that start with the template's first tile, in reading order.
    pub fn candidates(&self, template: &Template) -> impl Iterator<Item = Rect> {
        let first = corners(template).map(|[first, _]| first);
        first
            .into_iter()
            .flat_map(|corner| self.plots(template, corner))
    }

    fn plots(&self, template: &Template, (tile, [dx, dy]): Corner) -> impl Iterator<Item = Rect> {
        let (width, height) = (template.tiles[0].len() as i32, template.tiles.len() as i32);
        (self.places[usize::from(tile)].iter())
            .map(move |&(x, y)| Rect::new(x - dx, y - dy, width, height))
            .filter(|&plot| plot.intersection(self.body) == plot)
    }
}

/// A tile id, and its column and row in a template.
type Corner = (u8, [i32; 2]);

/// The first tile and the last. An edit to one part of a building leaves at least one of them.
fn corners(template: &Template) -> Option<[Corner; 2]> {
    let (top, bottom) = (template.tiles.first()?, template.tiles.last()?);
    let column = top.len().checked_sub(1)?;
    let last = [column, template.tiles.len() - 1].map(|at| at as i32);
    Some([(top[0], [0, 0]), (*bottom.get(column)?, last)])
}

/// Whether the template's tiles are at `plot` and may be claimed.
pub(super) fn matches(site: &Site, template: &Template, plot: Rect) -> bool {
    misses(site, template, plot).next().is_none() && is_free(site, plot)
}

fn is_free(site: &Site, plot: Rect) -> bool {
    let mut spots = plot.tiles().filter_map(|(x, y)| site.get(x, y));
    spots.all(|spot| !spot.claimed && spot.rule != Rule::PlacePin)
}

/// A tile that is not what a template has there.
struct Miss {
    x: i32,
    y: i32,
    wanted: u8,
}

fn misses(site: &Site, template: &Template, plot: Rect) -> impl Iterator<Item = Miss> {
    let rows = (plot.y..).zip(&template.tiles);
    rows.flat_map(move |(y, row)| {
        (plot.x..)
            .zip(row)
            .map(move |(x, &wanted)| Miss { x, y, wanted })
    })
    .filter(|miss| site.tile(miss.x, miss.y) != Some(miss.wanted))
}

/// A warning for each unclaimed plot that is a template but for a few tiles, since it will be a box.
pub(super) fn near_misses(site: &Site, index: &Index) -> Vec<Warning> {
    let mut near = Vec::new();
    for template in site
        .shapes
        .buildings
        .iter()
        .filter(|it| it.blueprint.is_some())
    {
        let tiles: usize = template.tiles.iter().map(Vec::len).sum();
        let allowed = (tiles / TILES_PER_MISS).min(MAX_MISSES);
        let corners = corners(template)
            .filter(|_| allowed > 0)
            .into_iter()
            .flatten();
        for plot in corners.flat_map(|corner| index.plots(template, corner)) {
            if is_free(site, plot) {
                let wrong = misses(site, template, plot).take(allowed + 1).count();
                if wrong <= allowed {
                    near.push((wrong, plot, template));
                }
            }
        }
    }
    // Related templates miss the same building. The closest speaks for them all.
    near.sort_by_key(|&(wrong, ..)| wrong);
    let mut reported = vec![
        false;
        if near.is_empty() {
            0
        } else {
            site.body.tiles().count()
        }
    ];
    let mut warnings = Vec::new();
    for (wrong, plot, template) in near {
        let indices = plot.tiles().filter_map(|(x, y)| index.body.index(x, y));
        if indices.clone().all(|at| !reported[at]) {
            indices.for_each(|at| reported[at] = true);
            warnings.extend(warning(site, template, plot, wrong));
        }
    }
    warnings
}

/// A finding, and the tile that it is about.
pub(super) type Warning = ([i32; 2], Diagnostic);

fn warning(site: &Site, template: &Template, plot: Rect, wrong: usize) -> Option<Warning> {
    let Miss { x, y, wanted } = misses(site, template, plot).next()?;
    let found = site
        .tile(x, y)
        .map_or("missing".into(), |tile| tile.to_string());
    let others = match wrong {
        1 => String::new(),
        2 => ", and one more differs".into(),
        _ => format!(", and {} more differ", wrong - 1),
    };
    let message = format!(
        "the building at tile {},{} almost matches the template `{}`: \
         the tile at {x},{y} is {found} instead of {wanted}{others}",
        plot.x, plot.y, template.id
    );
    let hint = "restore the tiles, or copy the template with your tiles into the tileset's pin \
                file; to keep it as it is, pin one of its positions";
    Some(([x, y], Diagnostic::warning(message).hint(hint)))
}
