//! PNG files as Game Boy shades, or as entries of a palette of their own.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use vxcook_model::painting::is_opaque;
use vxcook_model::{Bitmap, Diagnostic, GREYS, Palette, Place, Rgb, TILE_SIDE, Tile, quantise};
pub(crate) use vxcook_output::encode_png as encode;
use vxcook_spec::pak::MAX_PAGE_SIDE;

use crate::image::Image;
use crate::report::Report;
use crate::{Files, files, hex};

/// The longest side of a picture, which is the PSP's largest texture.
const MAX_SIDE: u32 = MAX_PAGE_SIDE as u32;

/// A page's palette ends in the white swatch and in clear.
const MAX_COLORS: usize = vxcook_spec::SWATCH_TEXEL as usize;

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

    pub fn decode(bytes: &[u8]) -> Result<Self, Diagnostic> {
        let Image { width, pixels, .. } = Image::decode(bytes, MAX_SIDE)?;
        let pixels = pixels
            .into_iter()
            .map(|pixel @ [red, green, blue, _]| is_opaque(pixel).then_some([red, green, blue]));
        Ok(Self {
            width,
            pixels: pixels.collect(),
        })
    }

    fn counts(&self) -> BTreeMap<Rgb, usize> {
        let mut counts = BTreeMap::new();
        self.pixels
            .iter()
            .flatten()
            .for_each(|&color| *counts.entry(color).or_default() += 1);
        counts
    }

    /// Whether any of it is not grey.
    pub fn has_color(&self) -> bool {
        self.pixels.iter().flatten().any(|&color| is_colored(color))
    }

    /// Whether it has more than four colours, and not by a slip of the brush.
    pub fn is_full_color(&self) -> bool {
        let counts = self.counts();
        let is_meant = counts.values().filter(|&&count| count > 2).count() > 4 || counts.len() > 8;
        is_meant && counts.keys().filter(|&&color| is_colored(color)).count() > 1
    }

    /// If nothing is transparent, the colour of the first corner is.
    pub fn with_clear_surroundings(mut self) -> Self {
        if let (Some(&corner), false) = (self.pixels.first(), self.pixels.contains(&None)) {
            self.pixels
                .iter_mut()
                .filter(|pixel| **pixel == corner)
                .for_each(|pixel| *pixel = None);
        }
        self
    }

    /// Its pixels as entries of a palette, which starts with a colour for each of the four shades.
    pub fn indexed(&self, report: &mut Report) -> (Bitmap, Vec<Rgb>) {
        let counts = self.counts();
        let usual = |shade| {
            counts
                .iter()
                .filter(|it| quarter(*it.0) == shade)
                .max_by_key(|it| it.1)
                .map(|it| *it.0)
        };
        let mut palette: Vec<Rgb> = (0..4)
            .map(|shade| usual(shade).unwrap_or(GREYS[usize::from(shade)]))
            .collect();
        let opaque = |[red, green, blue]: Rgb| [red, green, blue, u8::MAX];
        let others: Vec<_> = counts
            .keys()
            .filter(|color| !palette.contains(color))
            .map(|&color| opaque(color))
            .collect();
        if others.len() + palette.len() > MAX_COLORS {
            let message = format!(
                "the picture's {} colours are reduced to {MAX_COLORS}",
                counts.len()
            );
            report.add(
                Diagnostic::warning(message).hint("it goes on one page, so save it with fewer"),
            );
        }
        let stand_ins = quantise(&others, MAX_COLORS - palette.len());
        let mut entry = |color: Rgb| {
            let [red, green, blue, _] = stand_ins
                .get(&opaque(color))
                .copied()
                .unwrap_or(opaque(color));
            palette
                .iter()
                .position(|known| *known == [red, green, blue])
                .unwrap_or_else(|| {
                    palette.push([red, green, blue]);
                    palette.len() - 1
                }) as u8
        };
        let entries: BTreeMap<Rgb, u8> =
            counts.keys().map(|&color| (color, entry(color))).collect();
        let pixels = self
            .pixels
            .iter()
            .map(|pixel| pixel.map_or(Bitmap::CLEAR, |color| entries[&color]));
        let bitmap = Bitmap {
            width: self.width as u16,
            height: (self.pixels.len() / self.width) as u16,
            pixels: pixels.collect(),
        };
        (bitmap, palette)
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

fn is_colored([red, green, blue]: Rgb) -> bool {
    red.abs_diff(green).max(green.abs_diff(blue)) > 16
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
