//! The two flat layers over the world.

use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use vxcook_spec::{SCREEN_HEIGHT, SCREEN_WIDTH, overlay, ui};

use crate::draw::Rect;

/// The grid of UI tiles, and the one run of text that is being typed over it.
#[derive(Clone, Debug, Default)]
pub(crate) struct TileLayer {
    pub grid: [[u16; ui::COLUMNS as usize]; ui::ROWS as usize],
    pub text: String,
    pub text_cell: [i32; 2],
    pub revealed: usize,
}

/// Rectangles and labels, in the order they were added.
#[derive(Clone, Debug, Default)]
pub(crate) struct Overlay {
    pub items: Vec<OverlayItem>,
}

#[derive(Clone, Debug)]
pub(crate) enum OverlayItem {
    Rect(Rect),
    Label {
        at: [i32; 2],
        scale: i32,
        color: u32,
        text: String,
    },
}

impl TileLayer {
    pub(super) fn fill(&mut self, [x, y, width, height]: [i32; 4], tile: i32) {
        for row in &mut self.grid[clip(y, height, ui::ROWS)] {
            row[clip(x, width, ui::COLUMNS)].fill(tile as u16);
        }
    }

    pub(super) fn set_text(&mut self, x: i32, y: i32, text: &str) {
        self.text = text.chars().take(ui::MAX_TEXT_CHARS).collect();
        self.text_cell = [x, y];
        self.revealed = usize::MAX;
    }
}

impl Overlay {
    pub(super) fn add_rect(&mut self, area: [i32; 4], color: i32) {
        if let Some(rect) = Rect::clipped(area, color as u32) {
            self.add(OverlayItem::Rect(rect));
        }
    }

    pub(super) fn add_label(&mut self, at: [i32; 2], scale: i32, color: i32, text: &str) {
        if scale > 0 && !text.is_empty() {
            self.add(OverlayItem::Label {
                at,
                scale: scale.min(overlay::MAX_SCALE),
                color: color as u32,
                text: text.chars().take(overlay::MAX_LABEL_CHARS).collect(),
            });
        }
    }

    fn add(&mut self, item: OverlayItem) {
        if self.items.len() < overlay::MAX_ITEMS {
            self.items.push(item);
        }
    }
}

impl Rect {
    /// The part of an area that is on the screen.
    pub(crate) fn clipped([x, y, width, height]: [i32; 4], color: u32) -> Option<Self> {
        let (columns, rows) = (clip(x, width, SCREEN_WIDTH), clip(y, height, SCREEN_HEIGHT));
        (!columns.is_empty() && !rows.is_empty()).then_some(Self {
            min: [columns.start as u16, rows.start as u16],
            max: [columns.end as u16, rows.end as u16],
            color,
        })
    }
}

fn clip(start: i32, len: i32, limit: i32) -> Range<usize> {
    let end = start.saturating_add(len.max(0));
    start.clamp(0, limit) as usize..end.clamp(0, limit) as usize
}
