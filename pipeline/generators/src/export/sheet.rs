//! A picture of one request under several seeds.

use super::view::{BACKDROP, Camera, View};
use crate::{Error, Request};

/// The digits, three pixels by five, from the top left.
const DIGITS: [u16; 10] = [
    0o75557, 0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71111, 0o75757, 0o75717,
];
const INK: [u8; 3] = [70, 78, 84];
/// The share of a tile that the largest entity fills.
const FILLED: f32 = 0.9;

/// Entities side by side at one zoom, each under its seed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sheet {
    /// Pixels across.
    pub width: usize,
    /// Pixels down.
    pub height: usize,
    /// Red, green and blue, row by row.
    pub pixels: Vec<[u8; 3]>,
}

impl Sheet {
    /// Draws `count` seeds, starting with the request's, each on a square of `tile` pixels a side.
    ///
    /// # Errors
    /// If the generator is broken.
    pub fn draw(request: &Request, count: usize, tile: usize) -> Result<Self, Error> {
        let requests =
            || (0..count).map(|step| request.with_seed(request.seed.wrapping_add(step as u32)));
        let camera = Camera::new();
        // The native entities give the zoom, so that only one fine entity is held at a time.
        let [mut least, mut most] = [[0.0_f32; 2]; 2];
        for request in requests() {
            let [low, high] = camera.extent(&request.native().build()?);
            least = [0, 1].map(|axis| least[axis].min(low[axis]));
            most = [0, 1].map(|axis| most[axis].max(high[axis]));
        }
        let k = request.context().refinement() as f32;
        let middle = [0, 1].map(|axis| (least[axis] + most[axis]) / 2.0 * k);
        let span = (most[0] - least[0]).max(most[1] - least[1]) * k / FILLED;

        let columns = (2 * count).isqrt().clamp(count.min(4), count).max(1);
        let (width, height) = (columns * tile, count.div_ceil(columns) * tile);
        let mut sheet = Self {
            width,
            height,
            pixels: vec![BACKDROP; width * height],
        };
        for (place, request) in requests().enumerate() {
            let entity = request.build()?;
            let view = View::new(&entity);
            let corner = [place % columns * tile, place / columns * tile];
            sheet.paint(corner, tile, |[right, down]| {
                view.color(&camera, [middle[0] + right * span, middle[1] - down * span])
            });
            sheet.label(corner, tile, request.seed);
        }
        Ok(sheet)
    }

    /// Fills a tile with four samples a pixel. `color` takes places from -0.5 to 0.5.
    fn paint(
        &mut self,
        [left, top]: [usize; 2],
        tile: usize,
        color: impl Fn([f32; 2]) -> [f32; 3],
    ) {
        for (y, x) in (0..tile).flat_map(|y| (0..tile).map(move |x| (y, x))) {
            let samples = [
                [0.375, 0.125],
                [0.875, 0.375],
                [0.625, 0.875],
                [0.125, 0.625],
            ]
            .map(|[dx, dy]| color([x as f32 + dx, y as f32 + dy].map(|at| at / tile as f32 - 0.5)));
            self.pixels[(top + y) * self.width + left + x] = [0, 1, 2].map(|channel| {
                (samples.iter().map(|sample| sample[channel]).sum::<f32>() / 4.0) as u8
            });
        }
    }

    fn label(&mut self, [left, top]: [usize; 2], tile: usize, seed: u32) {
        let dot = (tile / 128).max(1);
        for (place, digit) in seed.to_string().bytes().enumerate() {
            let bits = DIGITS[usize::from(digit - b'0')];
            for (row, column) in (0..5 * dot).flat_map(|y| (0..3 * dot).map(move |x| (y, x))) {
                let (x, y) = ((2 + 4 * place) * dot + column, 2 * dot + row);
                if x.max(y) < tile && bits >> (14 - row / dot * 3 - column / dot) & 1 == 1 {
                    self.pixels[(top + y) * self.width + left + x] = INK;
                }
            }
        }
    }
}
