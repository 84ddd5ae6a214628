//! A flat map whose tiles are tinted, with rulers and a legend.

use vxcook_core::draw::label_rects;
use vxcook_desktop::Picture;
use vxcook_model::{BLOCK_SIDE, Map, Rgb, Tileset};
use vxcook_spec::{CELL_PX, TILE_PX};

const TILE: usize = TILE_PX as usize;
/// Room for the cell numbers along the top and the left.
const RULER: usize = 22;
const RULER_STEP_CELLS: usize = 4;
const LEGEND_WIDTH: usize = 112;
const LEGEND_LINE: usize = 12;
const PAPER: u32 = 0xff28_2020;
const INK: u32 = 0xffff_ffff;
/// How bright each shade of the art leaves its tint, in 256ths.
const SHADE_BRIGHTNESS: [u32; 4] = [256, 205, 150, 90];

/// Draws a map. `tint` gives the colour of the tile at a column and row.
pub fn draw(
    map: &Map,
    tileset: &Tileset,
    legend: &[(&str, Rgb)],
    tint: impl Fn(usize, usize) -> Rgb,
) -> Picture {
    let [columns, rows] = map.size_in_tiles().map(|tiles| tiles as usize);
    let legend_x = RULER + columns * TILE + TILE;
    let height = RULER + (rows * TILE).max(legend.len() * LEGEND_LINE) + TILE;
    let mut picture = Picture::filled(legend_x + LEGEND_WIDTH, height, PAPER);
    for (x, y) in (0..rows).flat_map(|y| (0..columns).map(move |x| (x, y))) {
        let block = map.blocks[y / BLOCK_SIDE * usize::from(map.width) + x / BLOCK_SIDE];
        let tile = tileset.blocks[usize::from(block)][y % BLOCK_SIDE * BLOCK_SIDE + x % BLOCK_SIDE];
        let color = tint(x, y);
        let shades = (tileset.tile(tile)).map(|row| row.map(|shade| shaded(color, shade)));
        draw_tile(&mut picture, [RULER + x * TILE, RULER + y * TILE], &shades);
    }
    for (line, &(name, color)) in legend.iter().enumerate() {
        let y = RULER + line * LEGEND_LINE;
        draw_tile(
            &mut picture,
            [legend_x, y],
            &[[shaded(color, 0); TILE]; TILE],
        );
        write(&mut picture, [legend_x + LEGEND_LINE, y], name);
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

fn shaded(color: Rgb, shade: u8) -> u32 {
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
