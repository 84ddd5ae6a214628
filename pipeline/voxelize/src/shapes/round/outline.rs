//! Finds a round thing in its drawing.

use crate::geometry::{BLACK, Drawing, Mask};

/// An outline counts as closed if it holds in at least one pixel in this many.
const CLOSED_RATIO: i32 = 8;

/// The thing's pixels. Each square of a tall drawing is judged alone, since a pot and its plant
/// are drawn in different ways.
pub(crate) fn of(drawing: &Drawing) -> Mask {
    let side = drawing.width();
    let tops = (0..drawing.height()).step_by(side as usize);
    let squares: Vec<_> = tops.map(|top| square(drawing, top)).collect();
    Mask::from_fn(side, drawing.height(), |x, y| {
        squares[(y / side) as usize].get(x, y % side)
    })
}

/// In each row, all from its first pixel to its last.
pub(super) fn filled(outline: &Mask) -> Mask {
    let span = |y| Some(outline.row(y).next()?..=outline.row(y).next_back()?);
    let spans = Vec::from_iter((0..outline.height).map(span));
    Mask::from_fn(outline.width, outline.height, |x, y| {
        spans[y as usize].as_ref().is_some_and(|it| it.contains(&x))
    })
}

/// The black outline with all that it holds in. Dithered foliage has no closed outline, so there
/// both dark shades make the boundary.
fn square(drawing: &Drawing, top: i32) -> Mask {
    let side = drawing.width();
    let shade = |x, y| drawing.shade(x, top + y);
    let held_by = |wall: u8| Mask::from_fn(side, side, |x, y| shade(x, y) < wall).enclosed();
    let (mut wall, mut held) = (BLACK, held_by(BLACK));
    if (held.pixels().count() as i32) < side * side / CLOSED_RATIO {
        (wall, held) = (BLACK - 1, held_by(BLACK - 1));
    }
    Mask::from_fn(side, side, |x, y| shade(x, y) >= wall || held.get(x, y))
}
