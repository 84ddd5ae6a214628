//! The flat part of a frame: UI tiles, then the overlay.

use alloc::vec::Vec;

use vxcook_spec::pak::PageKind;
use vxcook_spec::{SCREEN_HEIGHT, SCREEN_WIDTH, TILE_PX, overlay, ui};

use super::pending::{FrameInputs, PaletteEffect, PendingItem, PendingTexture};
use super::{Rect, font};
use crate::scene::OverlayItem;

/// The side of a UI tile on the screen: the layer is as high as the screen.
const TILE_SIDE: f32 = SCREEN_HEIGHT as f32 / ui::ROWS as f32;
const LEFT_MARGIN: f32 = (SCREEN_WIDTH as f32 - TILE_SIDE * ui::COLUMNS as f32) / 2.0;
const TILE_TEXELS: u16 = TILE_PX as u16;

pub(super) fn add_items(inputs: &FrameInputs<'_>, items: &mut Vec<PendingItem>) {
    let page = inputs.directory.first_page(PageKind::Ui);
    if let Some(page) = page.and_then(|page| inputs.page(page.into())) {
        let texture = PendingTexture {
            effect: PaletteEffect::Plain,
            ..inputs.texture(page, 0, None)
        };
        grid(inputs, texture, items);
        live_text(inputs, texture, items);
    }
    let limit = items.len() + overlay::MAX_RECTS;
    for item in &inputs.state.overlay.items {
        if items.len() >= limit {
            break;
        }
        match item {
            OverlayItem::Rect(rect) => items.push(PendingItem::Rect(*rect)),
            OverlayItem::Label {
                at,
                scale,
                color,
                text,
            } => label_rects(text, |area| {
                let [x, y, width, height] = area.map(|pixels| pixels * scale);
                let area = [
                    at[0].saturating_add(x),
                    at[1].saturating_add(y),
                    width,
                    height,
                ];
                items.extend(Rect::clipped(area, *color).map(PendingItem::Rect));
            }),
        }
    }
    items.truncate(limit);
}

fn grid(inputs: &FrameInputs<'_>, texture: PendingTexture, items: &mut Vec<PendingItem>) {
    for (y, row) in (0..).zip(&inputs.state.tiles.grid) {
        let set = (0..).zip(row).filter(|&(_, &number)| number != 0);
        items.extend(set.filter_map(|(x, &number)| tile(texture, [x, y], number)));
    }
}

/// A character without a glyph leaves a gap. Line breaks are not counted as revealed.
fn live_text(inputs: &FrameInputs<'_>, texture: PendingTexture, items: &mut Vec<PendingItem>) {
    let layer = &inputs.state.tiles;
    let [left, top] = layer.text_cell;
    let lines = (0..).zip(layer.text.split('\n'));
    let characters =
        lines.flat_map(|(y, line)| (0..).zip(line.chars()).map(move |(x, it)| (x, y, it)));
    items.extend(
        characters
            .take(layer.revealed)
            .filter_map(|(x, y, character)| {
                let cell = [left.saturating_add(x), top.saturating_add(y)];
                tile(texture, cell, inputs.directory.glyph(character)?)
            }),
    );
}

fn tile(texture: PendingTexture, [x, y]: [i32; 2], number: u16) -> Option<PendingItem> {
    let [columns, rows] = texture.size.map(|texels| texels / TILE_TEXELS);
    let row = number.checked_div(columns).filter(|&row| row < rows)?;
    let corner = |x: i32, y: i32| [LEFT_MARGIN + x as f32 * TILE_SIDE, y as f32 * TILE_SIDE];
    ((0..ui::COLUMNS).contains(&x) && (0..ui::ROWS).contains(&y)).then(|| PendingItem::Tile {
        min: corner(x, y),
        max: corner(x + 1, y + 1),
        texel: [number % columns * TILE_TEXELS, row * TILE_TEXELS],
        texture,
    })
}

/// Calls `fill` with the x, y, width and height of each run of pixels in a label at scale 1.
pub fn label_rects(text: &str, mut fill: impl FnMut([i32; 4])) {
    for (line, text) in (0..).zip(text.split('\n')) {
        let mut column = 0;
        for character in text.chars().filter(|&it| it != '\r') {
            if character == '\t' {
                column += overlay::TAB_CHARS;
                continue;
            }
            for (y, mut dots) in (line * overlay::LINE_HEIGHT..).zip(font::glyph(character)) {
                while dots != 0 {
                    let start = dots.trailing_zeros();
                    let len = (dots >> start).trailing_ones();
                    fill([column * overlay::ADVANCE + start as i32, y, len as i32, 1]);
                    dots &= u8::MAX << (start + len);
                }
            }
            column += 1;
        }
    }
}
