//! Tells a prop from the floor or the furniture that it is drawn on.
//!
//! Tiles have no transparency, so the background is whatever can drain out of the drawing through
//! background shades. A closed black outline keeps everything within it.

use vxcook_model::Diagnostic;
use vxcook_model::shapes::{Class, ShadeSet};
use vxcook_spec::TILE_PX;

use super::region::{Pattern, Region};
use crate::geometry::{BLACK, DARK, Drawing, EDGES, Mask, WHITE};
use crate::stages::measure::site::Site;

/// Dark is a background shade if more than one pixel in this many on the edge has it.
const DARK_RIM_RATIO: usize = 12;

/// A region's art and the pixels of it that are the prop. If none are, it warns and gives `None`.
pub(super) fn cut(site: &mut Site, region: &Region, pattern: &Pattern) -> Option<(Drawing, Mask)> {
    let ((drawing, drawn), (_, tiles)) = (art(site, pattern), pattern);
    let stated = &site.shapes.scenery.prop_background;
    let stated = tiles.iter().flatten().find_map(|tile| stated.get(tile));
    let mask = match (region.class, stated) {
        // A post has no outline: its middle shades are its body.
        (Class::Post, _) => without(&drawing, &drawn, ShadeSet::from_iter([WHITE])),
        (Class::Cutout, _) => profile(&drawing, &drawn),
        (_, Some(&shades)) => without(&drawing, &drawn, shades),
        (_, None) => without(&drawing, &drawn, rim_shades(&drawing, &drawn)),
    };
    if mask.is_empty() {
        let class = region.class.name();
        let message = format!("this `{class}` is all background, so it stays a box");
        let hint = "outline it in black, or name its background shades in `prop_bg`";
        let (x, y) = region.tiles[0];
        site.warn(x, y, Diagnostic::warning(message).hint(hint));
        return None;
    }
    Some((drawing, mask))
}

/// A pattern's art, and in each column all from its first black pixel to its last.
pub(super) fn outline(site: &Site, pattern: &Pattern) -> (Drawing, Mask) {
    let (drawing, drawn) = art(site, pattern);
    let spans = Vec::from_iter((0..drawn.width).map(|x| {
        let mut black =
            (0..drawn.height).filter(|&y| drawn.get(x, y) && drawing.shade(x, y) == BLACK);
        let first = black.next()?;
        Some(first..=black.next_back().unwrap_or(first))
    }));
    let is_within = |x: i32, y| spans[x as usize].as_ref().is_some_and(|it| it.contains(&y));
    let mask = Mask::from_fn(drawn.width, drawn.height, |x, y| {
        drawn.get(x, y) && is_within(x, y)
    });
    (drawing, mask)
}

/// A pattern's art, and the pixels that are not in its gaps.
fn art(site: &Site, (columns, tiles): &Pattern) -> (Drawing, Mask) {
    let ids = tiles.iter().map(|tile| tile.unwrap_or(0));
    let drawing = Drawing::new(site.tileset, *columns as usize, ids);
    let drawn = Mask::from_fn(drawing.width(), drawing.height(), |x, y| {
        tiles[(y / TILE_PX * columns + x / TILE_PX) as usize].is_some()
    });
    (drawing, drawn)
}

/// The shades other than black on the drawing's edge, or else white.
///
/// Leaves and feet often reach the edge too, so a little dark there counts only between two legs.
fn rim_shades(drawing: &Drawing, drawn: &Mask) -> ShadeSet {
    let (width, bottom) = (drawn.width, drawn.height - 1);
    let outline = || (0..width).filter(|&x| drawing.shade(x, bottom) == BLACK);
    let legs = outline().next().unwrap_or(0)..outline().next_back().unwrap_or(0);
    let rim = || drawn.rim().filter(|&(x, y)| drawn.get(x, y));
    let dark = || rim().filter(|&(x, y)| drawing.shade(x, y) == DARK);
    let is_dark_behind = dark().any(|(x, y)| y == bottom && legs.contains(&x))
        || dark().filter(|&(_, y)| y < bottom).count() * DARK_RIM_RATIO > rim().count();
    let shades = rim().map(|(x, y)| drawing.shade(x, y));
    let is_background = |&shade: &u8| shade < DARK || shade == DARK && is_dark_behind;
    let shades: ShadeSet = shades.filter(is_background).collect();
    if shades.is_empty() {
        ShadeSet::from_iter([WHITE])
    } else {
        shades
    }
}

/// What stays when `background` drains out through the drawing's edge and its gaps.
fn without(drawing: &Drawing, drawn: &Mask, background: ShadeSet) -> Mask {
    let (width, height) = (drawn.width, drawn.height);
    let loose = |x, y| !drawn.get(x, y) || background.contains(drawing.shade(x, y));
    let mut held = Mask::from_fn(width, height, loose);
    let gaps = Mask::from_fn(width, height, |x, y| !drawn.get(x, y));
    held.drain(drawn.rim().chain(gaps.pixels()), &EDGES);
    Mask::from_fn(width, height, |x, y| !loose(x, y) || held.get(x, y))
}

/// The strict cut. Middle shades drain, being cast shadows, but white drains only along white
/// from the edge, so that petals which lie open to a grey tabletop stay.
fn profile(drawing: &Drawing, drawn: &Mask) -> Mask {
    let (width, height) = (drawn.width, drawn.height);
    let white = |x, y| drawn.get(x, y) && drawing.shade(x, y) == WHITE;
    let painted = Mask::from_fn(width, height, white).enclosed();
    let kept = Mask::from_fn(width, height, |x, y| {
        drawn.get(x, y) && (!white(x, y) || painted.get(x, y))
    });
    without(drawing, &kept, ShadeSet::from_iter(WHITE + 1..BLACK))
}
