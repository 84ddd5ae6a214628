//! Joins the faces of neighbouring tiles where one quad draws the same pixels.

use vxcook_spec::TILE_PX;

use crate::geometry::{Face, Facing, Texel};
use crate::stages::measure::TileTraits;

/// How far back a panel looks for the one above it: a row of a chunk.
const ROW_PANELS: usize = 16;

/// A rectangle of tile art on a plane, as seen from outside. Each pair is across, then down.
#[derive(Clone, Copy)]
pub(super) struct Panel {
    /// Where it starts and ends on the plane, in pixels.
    extent: [[i16; 2]; 2],
    /// Where it starts and ends on the sheet, in texels. Stretched art has no length.
    art: [[u16; 2]; 2],
    /// The brightness at the bottom left, bottom right, top right and top left.
    light: [u8; 4],
    /// Where the plane lies along its normal.
    depth: i16,
}

impl Panel {
    /// The part of `tile` from pixel row `first_row` down, with its top left at `start`.
    #[inline]
    pub fn new(
        (tile, traits): (u8, TileTraits),
        [across, down, depth]: [i16; 3],
        rows: std::ops::Range<i16>,
        light: [u8; 4],
    ) -> Self {
        let [u, v] = Texel::new(tile, 0, rows.start as u8).position();
        let height = rows.end - rows.start;
        let length = |is_even: bool, texels: i16| if is_even { 0 } else { texels as u16 };
        Self {
            extent: [[across, across + TILE_PX as i16], [down, down + height]],
            art: [
                [u, u + length(traits.even_rows, TILE_PX as i16)],
                [v, v + length(traits.even_columns, height)],
            ],
            light,
            depth,
        }
    }

    /// As a face. For walls `down` is the negated height, and `across` is negated where the
    /// world's axis runs from right to left.
    #[inline]
    pub fn face(&self, facing: Facing) -> Face {
        let [[left, right], [top, bottom]] = self.extent;
        let depth = self.depth;
        let place = |[across, down]: [i16; 2]| match facing {
            Facing::Up | Facing::Down => [across, depth, down],
            Facing::South => [across, -down, depth],
            Facing::North => [-across, -down, depth],
            Facing::East => [depth, -down, -across],
            Facing::West => [depth, -down, across],
        };
        let [[u0, u1], [v0, v1]] = self.art.map(|[start, end]| match start == end {
            true => [start * Face::UV_STEPS + Face::UV_STEPS / 2; 2],
            false => [
                start * Face::UV_STEPS + Face::INSET,
                end * Face::UV_STEPS - Face::INSET,
            ],
        });
        let mut corners = [[left, bottom], [right, bottom], [right, top], [left, top]].map(place);
        let mut uv = [[u0, v1], [u1, v1], [u1, v0], [u0, v0]];
        let mut colors = self.light.map(|light| [light; 3]);
        if facing == Facing::Up {
            // Floors are cut from north-west to south-east, along the light.
            (corners, uv, colors) = (flipped(corners), flipped(uv), flipped(colors));
        }
        Face {
            corners,
            uv: Some(uv),
            colors,
            facing,
        }
    }

    /// Its top edge (0) or its bottom edge (1), as one number.
    #[inline]
    fn edge(&self, end: usize) -> u64 {
        let [[left, right], down] = self.extent.map(|ends| ends.map(|at| u64::from(at as u16)));
        left | right << 16 | down[end] << 32
    }

    /// Grows along `axis` over `next`, if that starts where it ends and no pixel changes.
    #[inline]
    fn absorb(&mut self, next: &Self, axis: usize) -> bool {
        let other = 1 - axis;
        let is_stretched = |panel: &Self| panel.art[axis][0] == panel.art[axis][1];
        let [bottom_left, bottom_right, top_right, top_left] = self.light;
        // No processor can guess these one by one, so all are worked out before one branch.
        let joins = (self.extent[axis][1] == next.extent[axis][0])
            & (self.extent[other] == next.extent[other])
            & (self.art[axis][1] == next.art[axis][0])
            & (self.art[other] == next.art[other])
            & (is_stretched(self) == is_stretched(next))
            & (self.light == next.light)
            & (self.depth == next.depth)
            & (next.extent[axis][1] - self.extent[axis][0] <= Face::MAX_SIDE)
            & match axis {
                0 => [bottom_left, top_left] == [bottom_right, top_right],
                _ => [bottom_left, bottom_right] == [top_left, top_right],
            };
        if joins {
            self.extent[axis][1] = next.extent[axis][1];
            self.art[axis][1] = next.art[axis][1];
        }
        joins
    }
}

#[inline]
fn flipped<T>([a, b, c, d]: [T; 4]) -> [T; 4] {
    [d, c, b, a]
}

/// Joins panels that come in reading order: first along their rows, then down.
pub(super) fn weld(panels: &mut Vec<Panel>) {
    panels.dedup_by(|next, last| last.absorb(next, 0));
    let mut kept = 0;
    for index in 0..panels.len() {
        let panel = panels[index];
        let recent = &mut panels[kept - ROW_PANELS.min(kept)..kept];
        // Panels never overlap, so at most one ends where this one starts.
        let joint = panel.edge(0);
        let above = recent.iter().rposition(|above| above.edge(1) == joint);
        match above.filter(|&above| recent[above].absorb(&panel, 1)) {
            Some(above) => {
                // It now reaches this row, so the next row must find it among the recent ones.
                let grown = recent[above];
                recent.copy_within(above + 1.., above);
                panels[kept - 1] = grown;
            }
            None => {
                panels[kept] = panel;
                kept += 1;
            }
        }
    }
    panels.truncate(kept);
}
