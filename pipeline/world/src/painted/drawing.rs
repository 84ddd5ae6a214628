//! Tiles as pixels, flipped, tinted and blended with the arithmetic that Tiled uses.

use std::collections::BTreeMap;
use std::sync::Arc;

use vxcook_model::Diagnostic;
use vxcook_model::painting::{Rgba, is_blue, is_opaque};

use crate::image::Image;
use crate::tiled::{ArtTileset, Layer, Library, PictureRef, Scene, TileRef};

/// The most frames of a page.
const MAX_FRAMES: u32 = 8;
/// The most pixels in all that a map draws with.
const MAX_PIXELS: usize = 1 << 27;
/// How many points along an edge say where art touches it.
pub(super) const EDGE_POINTS: usize = 16;

/// A tile or a picture, ready to be drawn.
pub(super) struct Drawing {
    pub size: [usize; 2],
    /// Colours are multiplied by their opacity. A still one has one frame.
    pub frames: Vec<Vec<Rgba>>,
    /// The percentages of it that are opaque, and blue.
    pub cover: usize,
    pub blue: usize,
    /// A bit for each opaque point along its east, south, west and north edge.
    pub edges: [u16; 4],
    /// Its column and row in its tileset's picture.
    pub in_sheet: Option<[i32; 2]>,
}

/// The one clock that all of a map's animations follow.
#[derive(Clone, Copy)]
pub(super) struct Timing {
    pub frames: u32,
    /// Milliseconds for all of them.
    period: u32,
}

impl Timing {
    /// Follows the animation that most kinds of tile have. The others are stretched to fit.
    fn of(scene: &Scene) -> Self {
        let mut kinds = BTreeMap::<_, usize>::new();
        for (index, tileset) in scene.tilesets.iter().enumerate() {
            let is_used = || {
                scene.layers.iter().any(|layer| {
                    let placed = layer.items().iter().filter_map(|item| item.tile);
                    layer
                        .tiles()
                        .iter()
                        .map(|it| it.1)
                        .chain(placed)
                        .any(|tile| usize::from(tile.tileset) == index)
                })
            };
            let tiles = tileset
                .iter()
                .filter(|_| is_used())
                .flat_map(|it| it.tiles.values());
            for tile in tiles.filter(|tile| tile.frames.len() > 1) {
                let period: u32 = tile.frames.iter().map(|frame| frame.1).sum();
                *kinds
                    .entry((tile.frames.len() as u32, period.max(1)))
                    .or_default() += 1;
            }
        }
        let (frames, period) = kinds
            .into_iter()
            .max_by_key(|kind| kind.1)
            .map_or((1, 1), |kind| kind.0);
        Self {
            frames: frames.min(MAX_FRAMES),
            period,
        }
    }

    pub fn frame_ticks(self) -> u8 {
        (self.period / self.frames * 60 / 1000).clamp(2, 255) as u8
    }

    /// The tile that an animation shows in each frame.
    fn sample(self, animation: &[(u32, u32)]) -> Vec<u32> {
        let own: u32 = animation.iter().map(|frame| frame.1).sum();
        let cycles =
            (self.period / own.max(1)).clamp(1, (self.frames / animation.len() as u32).max(1));
        let shown = |frame: u32| {
            let mut left = own * (frame * cycles % self.frames) / self.frames;
            let found = animation
                .iter()
                .find(|step| left.checked_sub(step.1).map(|rest| left = rest).is_none());
            found.filter(|_| frame > 0).unwrap_or(&animation[0]).0
        };
        (0..self.frames).map(shown).collect()
    }
}

/// A map's drawings, each made once.
pub(super) struct Drawings<'a> {
    scene: &'a Scene,
    library: &'a dyn Library,
    pub timing: Timing,
    pub all: Vec<Drawing>,
    numbers: BTreeMap<(TileRef, Option<Rgba>), Option<usize>>,
    pixels: usize,
}

impl<'a> Drawings<'a> {
    pub fn new(scene: &'a Scene, library: &'a dyn Library) -> Self {
        Self {
            scene,
            library,
            timing: Timing::of(scene),
            all: Vec::new(),
            numbers: BTreeMap::new(),
            pixels: 0,
        }
    }

    pub fn tileset(&self, tile: TileRef) -> Result<&'a Arc<ArtTileset>, Diagnostic> {
        self.scene.tilesets[usize::from(tile.tileset)]
            .as_ref()
            .map_err(Diagnostic::clone)
    }

    /// The drawing of a tile on a layer, unless its tileset has no such tile.
    pub fn tile(&mut self, tile: TileRef, layer: &Layer) -> Result<Option<usize>, Diagnostic> {
        let key = (tile, layer.look.tint());
        if let Some(&known) = self.numbers.get(&key) {
            return Ok(known);
        }
        let tileset = self.tileset(tile)?;
        let shown = match self.scene.info(tile) {
            Some(info) if !info.frames.is_empty() => self.timing.sample(&info.frames),
            _ => vec![tile.id],
        };
        let cuts = shown.into_iter().map(|id| self.cut(tileset, id));
        let cuts: Vec<Cut> = cuts
            .filter_map(Result::transpose)
            .collect::<Result<_, _>>()?;
        let own = self.cut(tileset, tile.id)?.and_then(|cut| cut.in_sheet);
        let size = cuts.first().map(|cut| {
            if tileset.fits_grid {
                self.scene.grid
            } else {
                cut.size
            }
        });
        let number = size
            .map(|size| self.add(&cuts, size, tile.flips, key.1, own))
            .transpose()?;
        self.numbers.insert(key, number);
        Ok(number)
    }

    pub fn picture(&mut self, picture: &PictureRef, layer: &Layer) -> Result<usize, Diagnostic> {
        let image = self.library.image(&picture.path)?;
        let size = [image.width, image.height];
        let cut = Cut {
            image,
            key: picture.key,
            corner: [0; 2],
            size,
            in_sheet: None,
        };
        self.add(&[cut], size, [false; 3], layer.look.tint(), None)
    }

    fn cut(&self, tileset: &ArtTileset, id: u32) -> Result<Option<Cut>, Diagnostic> {
        let own = tileset
            .tiles
            .get(&id)
            .and_then(|info| info.picture.as_ref());
        let Some(picture) = own.map(|own| &own.0).or(tileset.picture.as_ref()) else {
            return Ok(None);
        };
        let image = self.library.image(&picture.path)?;
        let (corner, size, in_sheet) = match own {
            Some(&(_, [x, y, width, height])) if width * height > 0 => {
                ([x, y], [width, height], None)
            }
            Some(_) => ([0; 2], [image.width, image.height], None),
            None => {
                let step = tileset
                    .tile_size
                    .map(|side| (side + tileset.spacing).max(1));
                // Tiled counts the columns from the picture as it is now.
                let columns = ((image.width + tileset.spacing).saturating_sub(tileset.margin)
                    / step[0])
                    .max(1);
                let place = [id as usize % columns, id as usize / columns];
                let corner = [0, 1].map(|axis| tileset.margin + place[axis] * step[axis]);
                (corner, tileset.tile_size, Some(place.map(|at| at as i32)))
            }
        };
        let fits = corner[0] + size[0] <= image.width && corner[1] + size[1] <= image.height;
        Ok((fits && !size.contains(&0)).then_some(Cut {
            image,
            key: picture.key,
            corner,
            size,
            in_sheet,
        }))
    }

    fn add(
        &mut self,
        cuts: &[Cut],
        upright: [usize; 2],
        flips: [bool; 3],
        tint: Option<Rgba>,
        in_sheet: Option<[i32; 2]>,
    ) -> Result<usize, Diagnostic> {
        let [width, height] = if flips[2] {
            [upright[1], upright[0]]
        } else {
            upright
        };
        self.pixels += width * height * cuts.len();
        if self.pixels > MAX_PIXELS {
            return Err(Diagnostic::error(format!(
                "the map draws with over {MAX_PIXELS} pixels of art"
            ))
            .hint("use smaller pictures, or split it"));
        }
        let frame = |cut: &Cut| -> Vec<Rgba> {
            let pixel = |at: usize| {
                let x = if flips[0] {
                    width - 1 - at % width
                } else {
                    at % width
                };
                let y = if flips[1] {
                    height - 1 - at / width
                } else {
                    at / width
                };
                let from = if flips[2] { [y, x] } else { [x, y] };
                let [x, y] = [0, 1]
                    .map(|axis| cut.corner[axis] + from[axis] * cut.size[axis] / upright[axis]);
                let pixel = cut.image.pixels[y * cut.image.width + x];
                if Some(pixel) == cut.key {
                    [0; 4]
                } else {
                    prepared(pixel, tint)
                }
            };
            (0..width * height).map(pixel).collect()
        };
        let frames: Vec<_> = cuts.iter().map(frame).collect();
        let first = &frames[0];
        let share = |test: fn(Rgba) -> bool| {
            (first.iter().filter(|&&it| test(it)).count() * 100).div_ceil(first.len())
        };
        let edge = |side: usize| {
            let points = (0..EDGE_POINTS).filter(|point| {
                let [x, y] = [width, height].map(|length| point * length / EDGE_POINTS);
                let [x, y] = [[width - 1, y], [x, height - 1], [0, y], [x, 0]][side];
                is_opaque(first[y * width + x])
            });
            points.fold(0, |bits, point| bits | 1 << point)
        };
        let (cover, blue, edges) = (share(is_opaque), share(is_blue), std::array::from_fn(edge));
        self.all.push(Drawing {
            size: [width, height],
            frames,
            cover,
            blue,
            edges,
            in_sheet,
        });
        Ok(self.all.len() - 1)
    }
}

/// Part of a picture.
struct Cut {
    image: Arc<Image>,
    key: Option<Rgba>,
    corner: [usize; 2],
    size: [usize; 2],
    in_sheet: Option<[i32; 2]>,
}

/// Divides by 255, rounding to the nearest.
fn by_255(product: u32) -> u32 {
    (product + (product >> 8) + 0x80) >> 8
}

/// A pixel multiplied by its opacity, and by a tint.
fn prepared(pixel: Rgba, tint: Option<Rgba>) -> Rgba {
    let times = |color: [u32; 4], by: u32| color.map(|channel| by_255(channel * by));
    let [red, green, blue, alpha] = pixel.map(u32::from);
    let mut color = times([red, green, blue, 255], alpha);
    if let Some(tint) = tint.map(|tint| tint.map(u32::from)) {
        // Tiled fills the tile with the tint, and then cuts it out again.
        let filled = |at: usize| by_255(tint[at] * (color[at] + 255 - alpha));
        color = times(
            times([filled(0), filled(1), filled(2), 255], alpha),
            tint[3],
        );
    }
    color.map(|channel| channel as u8)
}

/// A layer's opacity as [`blend`] takes it.
pub(super) fn opacity(layer: &Layer) -> u8 {
    (((layer.look.opacity * 256.0) as u32 * 255) >> 8) as u8
}

/// A drawing's pixel over a plain one. Rounding in 16 bits gives Tiled's very colours.
#[inline]
pub(super) fn blend(below: Rgba, above: Rgba, opacity: u8) -> Rgba {
    const ONE: u64 = 0xffff;
    match (above[3], opacity) {
        (0, _) | (_, 0) => return below,
        (u8::MAX, u8::MAX) => return above,
        _ => {}
    }
    let wide = |channel: u8| u64::from(channel) * 257;
    let times = |a: u64, b: u64| (a * b + ((a * b) >> 16) + 0x8000) >> 16;
    let above = above.map(|channel| times(wide(channel), wide(opacity)));
    let under =
        [below[0], below[1], below[2], u8::MAX].map(|channel| times(wide(channel), wide(below[3])));
    let sum: [u64; 4] = std::array::from_fn(|at| above[at] + times(under[at], ONE - above[3]));
    let narrow =
        |channel: u64| ((channel.min(ONE) + 128 - ((channel.min(ONE) + 128) >> 8)) >> 8) as u8;
    let plain = |channel: u64| narrow((channel * ONE + sum[3] / 2) / sum[3].max(1));
    match narrow(sum[3]) {
        0 => [0; 4],
        alpha => [plain(sum[0]), plain(sum[1]), plain(sum[2]), alpha],
    }
}
