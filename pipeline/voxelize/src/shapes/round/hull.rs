//! The solid that a round drawing stands for.

use std::ops::Range;

use serde::Serialize;
use vxcook_model::shapes::Can;

use super::outline;
use crate::geometry::{Drawing, Mask, Paint};

/// The rows of a planter that are foliage. The rest are its pot.
const FOLIAGE_ROWS: i32 = 24;
const FOLIAGE_DEPTH: i32 = 5;

/// How to read a drawing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) enum Style {
    Ball,
    /// Its top `cap` rows show a cut face from above.
    Stump {
        cap: u8,
    },
    Can(Can),
    /// Foliage, which has no profile to turn, above a pot.
    Planter,
    /// A crown on a trunk whose outline is open at the ground.
    Tree,
}

/// A stack of discs.
pub(super) struct Hull<'a> {
    pub drawing: &'a Drawing,
    pub outline: Mask,
    /// One for each drawn row, from the top.
    layers: Vec<Option<Disc>>,
    /// The drawn rows that show the top from above, and how many layers are hollow.
    pub cap: Option<(Range<i32>, i32)>,
}

/// One disc.
#[derive(Clone)]
pub(super) struct Disc {
    /// The columns that it spans.
    pub span: Range<i32>,
    /// The drawn row that gives it its gaps and its material.
    pub row: i32,
    /// The columns of that row, which a taper squeezes into `span`.
    drawn: Range<i32>,
    /// The drawn row that its front shows instead, where that is within the outline.
    front: Option<i32>,
    /// Foliage is a slab rather than a disc.
    pub is_foliage: bool,
}

impl<'a> Hull<'a> {
    pub fn carve(drawing: &'a Drawing, style: Style) -> Self {
        let mut outline = outline::of(drawing);
        if style == Style::Tree {
            outline = outline::filled(&outline);
        }
        let mut hull = Self {
            drawing,
            layers: (0..outline.height)
                .map(|row| Disc::drawn(&outline, row))
                .collect(),
            outline,
            cap: None,
        };
        match style {
            Style::Ball | Style::Tree => {}
            Style::Stump { cap } => hull.cut_top(cap.into(), 0),
            Style::Can(can) => {
                hull.cut_top(can.cap.into(), can.well.into());
                hull.cut_base(can.base.into());
                hull.draw_out(can.height.into());
            }
            Style::Planter => {
                let foliage = hull.layers.iter_mut().take(FOLIAGE_ROWS as usize);
                foliage.flatten().for_each(|layer| layer.is_foliage = true);
            }
        }
        hull.add_foot(matches!(style, Style::Can(_)));
        if let Style::Can(can) = style {
            hull.taper(can.taper.into());
        }
        hull
    }

    pub fn width(&self) -> i32 {
        self.outline.width
    }

    pub fn height(&self) -> i32 {
        self.outline.height
    }

    pub fn layer(&self, row: i32) -> Option<&Disc> {
        self.layers.get(usize::try_from(row).ok()?)?.as_ref()
    }

    /// From the top layer to the bottom one.
    pub fn rows(&self) -> Range<i32> {
        let top = self.layers.iter().position(Option::is_some);
        let bottom = self.layers.iter().rposition(Option::is_some);
        top.map_or(0, |top| top as i32)..bottom.map_or(0, |bottom| bottom as i32 + 1)
    }

    /// How far the solid reaches from north to south at a pixel of its front.
    pub fn chord(&self, x: i32, row: i32) -> Option<Range<i32>> {
        let layer = self.layer(row).filter(|layer| layer.span.contains(&x))?;
        let length = if self.outline.get(layer.column(x), layer.row) {
            layer.depth_at(x)
        } else if layer.is_foliage && (0..row).any(|above| self.outline.get(x, above)) {
            // A gap between leaves is closed by a thin plate, or the room would show through.
            1
        } else {
            return None;
        };
        let back = (self.width() - length + 1) / 2;
        Some(back..back + length)
    }

    /// What the front shows at a column of a layer.
    pub fn front(&self, layer: &Disc, x: i32) -> Paint {
        let x = layer.column(x);
        let row = layer.front.filter(|&row| self.outline.get(x, row));
        self.drawing.paint(x, row.unwrap_or(layer.row))
    }

    /// The drawn row of the cap that lies at `z`: its first at the north rim, its last at the south.
    pub fn cap_row(&self, z: i32) -> Option<i32> {
        let (rows, _) = self.cap.as_ref()?;
        let depth = self.layer(self.rows().start)?.span.len() as i32;
        let along = (z - (self.width() - depth + 1) / 2).clamp(0, depth - 1);
        Some(rows.start + rescale(along, depth - 1, rows.len() as i32 - 1))
    }

    /// Turns the top `rows` into the cap. At least one layer is always left.
    fn cut_top(&mut self, rows: i32, well: i32) {
        let body = self.rows();
        let cap = body.start..(body.start + rows).min(body.end - 1);
        if !cap.is_empty() {
            self.layers[..cap.end as usize].fill(None);
            self.cap = Some((cap, well));
        }
    }

    /// Drops the bottom `rows`, which curve in because the base is round, not because it narrows.
    fn cut_base(&mut self, rows: i32) {
        let body = self.rows();
        self.layers[(body.end - rows).max(body.start + 1) as usize..].fill(None);
    }

    /// Repeats the lowest layer, which is the plainest, above the body until it is `height` tall.
    fn draw_out(&mut self, height: i32) {
        let body = self.rows();
        let plainest = self.layer(body.end - 1).cloned();
        for row in (self.height() - height).max(0)..body.start {
            self.layers[row as usize].clone_from(&plainest);
        }
    }

    /// Repeats the lowest layer down to the ground, so that nothing floats over its own shadow.
    fn add_foot(&mut self, shows_own_rows: bool) {
        let body = self.rows();
        let lowest = self.layer(body.end - 1).cloned();
        for row in body.end..self.height() {
            let front = shows_own_rows.then_some(row);
            self.layers[row as usize] = lowest.clone().map(|layer| Disc { front, ..layer });
        }
    }

    /// Narrows the layers evenly, until the base has lost `pixels` of its width.
    fn taper(&mut self, pixels: i32) {
        let body = self.rows();
        for row in body.clone() {
            if let Some(Disc { span, .. }) = &mut self.layers[row as usize] {
                let inset = rescale(row - body.start, 2 * (body.len() as i32 - 1), pixels);
                let inset = inset.min((span.len() as i32 - 2).max(0) / 2);
                *span = span.start + inset..span.end - inset;
            }
        }
    }
}

impl Disc {
    fn drawn(outline: &Mask, row: i32) -> Option<Self> {
        let span = outline.row(row).next()?..outline.row(row).next_back()? + 1;
        Some(Self {
            drawn: span.clone(),
            span,
            row,
            front: None,
            is_foliage: false,
        })
    }

    /// The drawn column that one of its own shows. Squeezing keeps the outline on both edges.
    pub fn column(&self, x: i32) -> i32 {
        let [from, to] = [&self.span, &self.drawn].map(|span| span.len() as i32 - 1);
        self.drawn.start + rescale(x - self.span.start, from, to)
    }

    pub fn is_tapered(&self) -> bool {
        self.span != self.drawn
    }

    /// The most that it measures from north to south.
    pub fn depth(&self) -> i32 {
        let diameter = self.span.len() as i32;
        if self.is_foliage {
            diameter.min(FOLIAGE_DEPTH)
        } else {
            diameter
        }
    }

    fn depth_at(&self, x: i32) -> i32 {
        let offset = 2 * x + 1 - self.span.start - self.span.end;
        circle_chord(self.span.len() as i32, offset).clamp(1, self.depth())
    }
}

/// The rounded length of a circle's chord that is `offset` half pixels from its centre.
pub(super) fn circle_chord(diameter: i32, offset: i32) -> i32 {
    ((4 * (diameter * diameter - offset * offset).max(0)).isqrt() + 1) / 2
}

/// `value * to / from`, rounded to the nearest, or 0 if `from` is.
fn rescale(value: i32, from: i32, to: i32) -> i32 {
    (2 * value * to + from).checked_div(2 * from).unwrap_or(0)
}
