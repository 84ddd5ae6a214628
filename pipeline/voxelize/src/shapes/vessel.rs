//! Ships: a plan seen from above, on a hull that narrows to the water, under decks that step inwards.

use serde::Serialize;

use crate::geometry::{BLACK, DARK, Drawing, Face, Facing, Grid, Lighting, Mask, WHITE};

/// How far inside the outline each deck above the hull begins.
const DECK_INSETS: [i32; 2] = [7, 12];
/// Decks begin this many times further from bow and stern than from the sides.
const END_RATIO: i32 = 3;
/// The hull rises this many pixels for each that it widens.
const FLARE: i32 = 3;
/// The height of the dark band at the waterline.
const WATERLINE: i32 = 3;
/// From one window to the next.
const WINDOW_PITCH: i32 = 6;

/// A vessel, with its origin on the water under the drawing's top-left corner.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Vessel {
    pub drawing: Drawing,
    pub outline: Mask,
    /// That of its highest deck.
    pub height: i32,
}

impl Vessel {
    pub fn faces(&self) -> Vec<Face> {
        let (width, depth) = (self.outline.width, self.outline.height);
        let (hull, storey) = ((self.height / 2).max(1), self.height / 4);
        let mut grid = Grid::new([0..width, 0..self.height, 0..depth]);
        for (x, z) in self.outline.pixels() {
            let [along, across] = self.insets(x, z);
            let inset = across.min(along / END_RATIO);
            let decks = DECK_INSETS.iter().filter(|&&it| inset >= it).count() as i32;
            let keel = (hull - FLARE * (across.min(along) + 1)).max(0);
            let column = [x..x + 1, keel..hull + decks * storey, z..z + 1];
            grid.fill(column, self.drawing.paint(x, z));
        }
        let [white, dark, black] = [WHITE, DARK, BLACK].map(|shade| {
            let inner = self
                .outline
                .pixels()
                .filter(|&(x, z)| self.drawing.shade(x, z) == shade);
            let (x, z) = inner
                .max_by_key(|&(x, z)| self.insets(x, z).into_iter().min())
                .unwrap_or_default();
            self.drawing.paint(x, z)
        });
        grid.resting_faces(&Lighting::TERRAIN, |[x, y, z], facing, paint| {
            let sideways = if facing.normal()[0] == 0 { x } else { z };
            let in_window_row = y >= hull && ((y - hull) % storey - storey / 2).abs() <= 1;
            match facing {
                Facing::Up => paint,
                _ if y < WATERLINE => black,
                _ if y == hull - 1 => dark,
                _ if in_window_row && sideways % WINDOW_PITCH < WINDOW_PITCH / 2 => black,
                _ => white,
            }
        })
    }

    /// How many pixels lie between one and the outline, along the vessel's length and across it.
    fn insets(&self, x: i32, z: i32) -> [i32; 2] {
        let inset = |[dx, dz]: [i32; 2]| {
            let inside = |step: i32| self.outline.get(x + dx * step, z + dz * step);
            (1..)
                .take_while(|&step| inside(step) && inside(-step))
                .count() as i32
        };
        let mut insets = [[1, 0], [0, 1]].map(inset);
        if self.outline.height > self.outline.width {
            insets.reverse();
        }
        insets
    }
}
