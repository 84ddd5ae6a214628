//! A template's drawing, with its background cut away and its panes found.

use std::ops::Range;

use vxcook_model::shapes::{Area, Blueprint, Form};

use super::spans::range;
use crate::geometry::{BLACK, DARK, Drawing, EDGES, GREY, Mask, Paint, Rect, WHITE};
use crate::shapes::pane::is_pane;

/// How thick an outline may be.
const MAX_OUTLINE_PX: i32 = 3;
/// How much of a facade may be seen through, as between a fence's rails, before it counts as lost.
const MAX_LOST_PERCENT: i32 = 20;

pub(super) struct CutDrawing {
    pub width: i32,
    pub height: i32,
    /// The first row that is seen from the front.
    pub facade: i32,
    /// The row after the facade's last. Furniture is often drawn with floor below its feet.
    pub ground: i32,
    pixels: Vec<Pixel>,
    /// The first texel of each shade, for surfaces that the drawing does not show.
    swatches: [Paint; 4],
}

#[derive(Clone, Copy, Default)]
struct Pixel {
    paint: Paint,
    solid: bool,
    sunk: bool,
}

impl CutDrawing {
    pub fn new(drawing: &Drawing, blueprint: &Blueprint) -> Self {
        let mut art = Self::cut_out(drawing, blueprint);
        let Self {
            width,
            height,
            facade,
            ..
        } = art;
        let ledge = match &blueprint.form {
            Form::House(house) => house.ledge,
            Form::Furniture(_) => None,
        };
        art.scrub(&blueprint.scrub);
        if blueprint.panes {
            art.sink_panes(ledge.map_or(0..0, range));
        }
        let last_drawn = (facade..height).rfind(|&y| (0..width).any(|x| art.is_solid(x, y)));
        art.ground = last_drawn.map_or(facade, |y| y + 1);
        art.swatches = [WHITE, GREY, DARK, BLACK].map(|shade| {
            let found = art.first_of(shade).or_else(|| art.first_of(BLACK));
            found.unwrap_or(drawing.paint(0, 0))
        });
        art
    }

    /// The drawing with nothing done to it but its background cut away.
    pub fn cut_out(drawing: &Drawing, blueprint: &Blueprint) -> Self {
        let (width, height) = (drawing.width(), drawing.height());
        let facade = match &blueprint.form {
            Form::House(house) => i32::from(house.roof_rows).min(height),
            Form::Furniture(_) => 0,
        };
        let mut pixels = Vec::with_capacity((width * height) as usize);
        for y in 0..height {
            pixels.extend((0..width).map(|x| Pixel {
                paint: drawing.paint(x, y),
                solid: true,
                sunk: false,
            }));
        }
        let mut art = Self {
            width,
            height,
            facade,
            ground: facade,
            pixels,
            swatches: [Paint::AIR; 4],
        };
        art.cut_background(blueprint.seal);
        art
    }

    /// Whether much of the facade was cut away from between its own outlines, as happens when
    /// the background gets in through a gap.
    pub fn is_hollow(&self) -> bool {
        let between = |len: i32, is_solid: &dyn Fn(i32) -> bool| {
            let ends = (0..len)
                .find(|&at| is_solid(at))
                .zip((0..len).rfind(|&at| is_solid(at)));
            ends.map_or(0..0, |(first, last)| first..last + 1)
        };
        let columns: Vec<_> = (0..self.width)
            .map(|x| between(self.height, &|y| self.is_solid(x, y)))
            .collect();
        let (mut inside, mut lost) = (0, 0);
        for y in self.facade..self.height {
            let row = between(self.width, &|x| self.is_solid(x, y));
            for x in row.filter(|&x| columns[x as usize].contains(&y)) {
                inside += 1;
                lost += i32::from(!self.is_solid(x, y));
            }
        }
        lost * 100 > inside * MAX_LOST_PERCENT
    }

    #[inline]
    pub fn is_solid(&self, x: i32, y: i32) -> bool {
        self.pixel(x, y).solid
    }

    /// Whether a pixel is part of a window or a door.
    #[inline]
    pub fn is_sunk(&self, x: i32, y: i32) -> bool {
        self.pixel(x, y).sunk
    }

    /// A pixel of the thing that is drawn, or air.
    #[inline]
    pub fn paint(&self, x: i32, y: i32) -> Paint {
        let pixel = self.pixel(x, y);
        if pixel.solid { pixel.paint } else { Paint::AIR }
    }

    /// A pixel, even of the background.
    #[inline]
    pub fn raw(&self, x: i32, y: i32) -> Paint {
        self.pixel(x, y).paint
    }

    /// What a pixel looks like behind the front: the colour within the outline, since a side made
    /// of the outline itself would be all black. Nothing is taken from beyond `columns`.
    pub fn side(&self, x: i32, y: i32, columns: &Range<i32>) -> Paint {
        let own = self.paint(x, y);
        if own.shade() != BLACK {
            return own;
        }
        let inwards = if x < (columns.start + columns.end - 1) / 2 {
            1
        } else {
            -1
        };
        (1..=MAX_OUTLINE_PX)
            .map(|distance| x + inwards * distance)
            .filter(|x| columns.contains(x))
            .map(|x| self.paint(x, y))
            .find(|paint| !paint.is_air() && paint.shade() != BLACK)
            .unwrap_or(own)
    }

    pub fn swatch(&self, shade: u8) -> Paint {
        self.swatches[usize::from(shade)]
    }

    fn first_of(&self, shade: u8) -> Option<Paint> {
        let solid = self.pixels.iter().filter(|pixel| pixel.solid);
        solid
            .map(|pixel| pixel.paint)
            .find(|paint| paint.shade() == shade)
    }

    #[inline]
    fn index(&self, x: i32, y: i32) -> Option<usize> {
        Rect::new(0, 0, self.width, self.height).index(x, y)
    }

    #[inline]
    fn pixel(&self, x: i32, y: i32) -> Pixel {
        self.index(x, y)
            .map_or(Pixel::default(), |at| self.pixels[at])
    }

    /// The background is whatever light pixels reach an edge that is not sealed.
    fn cut_background(&mut self, seal: [bool; 4]) {
        let (width, height) = (self.width, self.height);
        let edges = [
            Rect::new(0, 0, width, 1),
            Rect::new(0, height - 1, width, 1),
            Rect::new(0, 0, 1, height),
            Rect::new(width - 1, 0, 1, height),
        ];
        let open = edges.into_iter().zip(seal).filter(|(_, sealed)| !sealed);
        let mut light = Mask::from_fn(width, height, |x, y| self.raw(x, y).shade() <= GREY);
        for (x, y) in light.drain(open.flat_map(|(edge, _)| edge.tiles()), &EDGES) {
            self.pixels[(y * width + x) as usize].solid = false;
        }
    }

    /// Paints over `areas` with the first grey of the surface around them.
    fn scrub(&mut self, areas: &[Area]) {
        if areas.is_empty() {
            return;
        }
        let width = self.width;
        let is_scrubbed = |at: usize| {
            let (x, y) = (at as i32 % width, at as i32 / width);
            (areas.iter()).any(|it| range(it.columns).contains(&x) && range(it.rows).contains(&y))
        };
        let plain = (self.pixels.iter().enumerate())
            .find(|(at, pixel)| pixel.solid && pixel.paint.shade() == GREY && !is_scrubbed(*at));
        if let Some((_, &plain)) = plain {
            for at in (0..self.pixels.len()).filter(|&at| is_scrubbed(at)) {
                self.pixels[at] = plain;
            }
        }
    }

    /// Marks the small areas of the facade that black encloses, except those behind the awning,
    /// which would only be sealed cavities.
    fn sink_panes(&mut self, awning: Range<i32>) {
        let unframed = Mask::from_fn(self.width, self.height, |x, y| {
            y >= self.facade && self.is_solid(x, y) && self.raw(x, y).shade() != BLACK
        });
        for area in unframed.components(&EDGES) {
            if is_pane(&area) && !area.iter().all(|(_, y)| awning.contains(y)) {
                for (x, y) in area {
                    self.pixels[(y * self.width + x) as usize].sunk = true;
                }
            }
        }
    }
}
