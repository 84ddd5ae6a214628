//! PNG files as Game Boy shades.

use std::collections::BTreeSet;
use std::io::Cursor;
use std::path::Path;

use vxcook_model::{Bitmap, Diagnostic, Palette, Place, Rgb, TILE_SIDE, Tile};
pub(crate) use vxcook_output::encode_png as encode;
use vxcook_spec::pak::MAX_PAGE_SIDE;

use crate::report::Report;
use crate::{Files, files, hex};

/// The longest side of a picture, which is the PSP's largest texture.
const MAX_SIDE: u32 = MAX_PAGE_SIDE as u32;

/// The usual rendering of the first Game Boy's screen, whose two lighter greens are close.
const SCREEN_GREENS: Palette = [
    [0x9b, 0xbc, 0x0f],
    [0x8b, 0xac, 0x0f],
    [0x30, 0x62, 0x30],
    [0x0f, 0x38, 0x0f],
];

const SHADES: usize = 4;
/// Colours closer in lightness than this are one shade and a slip of the brush.
const MIN_STEP: u32 = 12;

/// Marks tiles that lie beyond the real sheet in a gen1recomp workspace.
fn is_padding([red, green, blue]: Rgb) -> bool {
    red > 200 && green < 50 && blue > 200
}

/// A decoded picture: a colour for each pixel, or `None` where it is transparent.
pub(crate) struct Picture {
    width: usize,
    pixels: Vec<Option<Rgb>>,
}

impl Picture {
    pub fn read(files: &dyn Files, path: &Path) -> Result<Self, Diagnostic> {
        let file = files::require(files, path, "the picture")?;
        Self::decode(&file.bytes).map_err(|error| error.in_file(path))
    }

    fn decode(bytes: &[u8]) -> Result<Self, Diagnostic> {
        let damaged = |error: png::DecodingError| {
            Diagnostic::error(format!("not a readable PNG: {error}")).hint("export it again as PNG")
        };
        let mut decoder = png::Decoder::new(Cursor::new(bytes));
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        decoder.set_ignore_text_chunk(true);
        decoder.set_ignore_iccp_chunk(true);
        let mut reader = decoder.read_info().map_err(damaged)?;
        let (width, height) = reader.info().size();
        if width > MAX_SIDE || height > MAX_SIDE {
            let message = format!(
                "the picture is {width}×{height} pixels, and the limit is {MAX_SIDE}×{MAX_SIDE}"
            );
            return Err(Diagnostic::error(message)
                .hint("export it at 100%, one pixel for each pixel of the game"));
        }
        let mut samples = vec![0; reader.output_buffer_size().unwrap_or(0)];
        let frame = reader.next_frame(&mut samples).map_err(damaged)?;
        let pixels = samples[..frame.buffer_size()]
            .chunks_exact(frame.color_type.samples())
            .map(|pixel| match *pixel {
                [_, alpha] | [_, _, _, alpha] if alpha < 0x80 => None,
                [grey] | [grey, _] => Some([grey; 3]),
                [red, green, blue, ..] => Some([red, green, blue]),
                [] => None,
            })
            .collect();
        Ok(Self {
            width: frame.width as usize,
            pixels,
        })
    }

    /// Drops the magenta rows below a tile sheet.
    pub fn without_padding(mut self) -> Self {
        let band = self.width * TILE_SIDE;
        while self.pixels.len() > band
            && self.pixels[self.pixels.len() - band..]
                .iter()
                .all(|pixel| pixel.is_some_and(is_padding))
        {
            self.pixels.truncate(self.pixels.len() - band);
        }
        self
    }

    /// Sorts the colours into four shades by how light they are.
    pub fn shades(&self, path: &Path, report: &mut Report) -> Bitmap {
        let colors: BTreeSet<Rgb> = self.pixels.iter().flatten().copied().collect();
        let mut ranked: Vec<Rgb> = colors.into_iter().collect();
        ranked.sort_by_key(|&color| std::cmp::Reverse(lightness(color)));
        let clash = ranked
            .windows(2)
            .find(|pair| quarter(pair[0]) == quarter(pair[1]));
        // Ramps such as the original screen's greens are not evenly spread, so they go by rank.
        let is_spread = |pair: &[Rgb]| lightness(pair[0]) - lightness(pair[1]) >= MIN_STEP;
        let ramp = if ranked.iter().all(|color| SCREEN_GREENS.contains(color)) {
            Some(&SCREEN_GREENS[..])
        } else {
            Some(&ranked[..]).filter(|ramp| ramp.len() == SHADES && ramp.windows(2).all(is_spread))
        };
        if let Some(pair) = clash.filter(|_| ramp.is_none()) {
            let mut warning = self.clash(pair[0], pair[1]).in_file(path);
            if ranked.len() > SHADES {
                warning.message = format!(
                    "{}: the picture has {} colours and turns into four greys",
                    warning.message,
                    ranked.len()
                );
            }
            report.add(warning);
        }
        let shade = |color: Rgb| {
            let rank = ramp.and_then(|ramp| ramp.iter().position(|&step| step == color));
            rank.map_or_else(|| quarter(color), |rank| rank as u8)
        };
        Bitmap {
            width: self.width as u16,
            height: (self.pixels.len() / self.width) as u16,
            pixels: self
                .pixels
                .iter()
                .map(|pixel| pixel.map_or(Bitmap::CLEAR, shade))
                .collect(),
        }
    }

    /// Points at the rarer of two colours that become one shade.
    fn clash(&self, a: Rgb, b: Rgb) -> Diagnostic {
        let count = |color| {
            self.pixels
                .iter()
                .filter(|&&pixel| pixel == Some(color))
                .count()
        };
        let (rare, usual) = if count(a) < count(b) { (a, b) } else { (b, a) };
        let at = self
            .pixels
            .iter()
            .position(|&pixel| pixel == Some(rare))
            .unwrap_or(0);
        Diagnostic::warning(format!("the colours {} and {} become the same shade", hex::format(rare), hex::format(usual)))
            .at(Place::Pixel((at % self.width) as i32, (at / self.width) as i32))
            .hint("art has four shades: draw with #ffffff, #aaaaaa, #555555 and #000000, and colour it in colors.toml")
    }
}

fn lightness([red, green, blue]: Rgb) -> u32 {
    (299 * u32::from(red) + 587 * u32::from(green) + 114 * u32::from(blue)) / 1000
}

fn quarter(color: Rgb) -> u8 {
    3 - (lightness(color) / 64) as u8
}

/// The 8×8 tile whose top-left pixel is at `x`, `y`. Transparent pixels are the lightest shade.
pub(crate) fn tile_at(bitmap: &Bitmap, x: usize, y: usize) -> Tile {
    std::array::from_fn(|row| {
        std::array::from_fn(|column| {
            match bitmap.pixels[(y + row) * usize::from(bitmap.width) + x + column] {
                Bitmap::CLEAR => 0,
                shade => shade,
            }
        })
    })
}
