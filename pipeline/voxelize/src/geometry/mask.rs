//! Sets of a drawing's pixels.

use serde::Serialize;

use super::flood::flood;
use super::rect::Rect;

/// A pixel's column and row, from the top left.
pub(crate) type Pixel = (i32, i32);

/// The steps to the pixels or tiles that share an edge.
pub(crate) const EDGES: [Pixel; 4] = [(1, 0), (-1, 0), (0, 1), (0, -1)];
/// The steps to the pixels that share an edge or a corner.
pub(crate) const EDGES_AND_CORNERS: [Pixel; 8] = [
    (1, 0),
    (-1, 0),
    (0, 1),
    (0, -1),
    (1, 1),
    (-1, 1),
    (1, -1),
    (-1, -1),
];

/// Some of the pixels of a rectangle.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Mask {
    pub width: i32,
    pub height: i32,
    pixels: Vec<bool>,
}

impl Mask {
    pub fn from_fn(width: i32, height: i32, mut holds: impl FnMut(i32, i32) -> bool) -> Self {
        let mut pixels = Vec::with_capacity((width * height) as usize);
        for y in 0..height {
            pixels.extend((0..width).map(|x| holds(x, y)));
        }
        Self {
            width,
            height,
            pixels,
        }
    }

    /// Whether it holds a pixel. It holds none outside its rectangle.
    #[inline]
    pub fn get(&self, x: i32, y: i32) -> bool {
        self.index(x, y).is_some_and(|index| self.pixels[index])
    }

    pub fn is_empty(&self) -> bool {
        !self.pixels.contains(&true)
    }

    /// Its pixels, in reading order.
    pub fn pixels(&self) -> impl Iterator<Item = Pixel> {
        (0..self.height).flat_map(|y| self.row(y).map(move |x| (x, y)))
    }

    /// The columns that it holds in a row.
    pub fn row(&self, y: i32) -> impl DoubleEndedIterator<Item = i32> {
        (0..self.width).filter(move |&x| self.get(x, y))
    }

    /// The rows in which it holds anything, from the top.
    pub fn rows(&self) -> impl DoubleEndedIterator<Item = i32> {
        (0..self.height).filter(|&y| self.row(y).next().is_some())
    }

    /// The pixels along the edge of its rectangle, held or not.
    pub fn rim(&self) -> impl Iterator<Item = Pixel> + use<> {
        let (width, height) = (self.width, self.height);
        let across = (0..width).flat_map(move |x| [(x, 0), (x, height - 1)]);
        across.chain((0..height).flat_map(move |y| [(0, y), (width - 1, y)]))
    }

    /// Removes the pixels that `steps` lead to from `seeds`, and returns them.
    pub fn drain(&mut self, seeds: impl IntoIterator<Item = Pixel>, steps: &[Pixel]) -> Vec<Pixel> {
        let mut taken = Vec::new();
        let around = |(x, y): Pixel| steps.iter().map(move |(dx, dy)| (x + dx, y + dy));
        flood(seeds, around, |pixel| {
            self.take(pixel).then(|| taken.push(pixel)).is_some()
        });
        taken
    }

    /// What is left once everything connected to the rectangle's edge has drained away.
    pub fn enclosed(mut self) -> Self {
        self.drain(self.rim(), &EDGES);
        self
    }

    /// Its connected components, in reading order. Each starts with its first pixel in that order.
    pub fn components(&self, steps: &[Pixel]) -> Vec<Vec<Pixel>> {
        let mut rest = self.clone();
        let component = |seed @ (x, y)| rest.get(x, y).then(|| rest.drain([seed], steps));
        let all = Rect::new(0, 0, self.width, self.height).tiles();
        all.filter_map(component).collect()
    }

    #[inline]
    fn take(&mut self, (x, y): Pixel) -> bool {
        (self.index(x, y)).is_some_and(|index| std::mem::take(&mut self.pixels[index]))
    }

    #[inline]
    fn index(&self, x: i32, y: i32) -> Option<usize> {
        Rect::new(0, 0, self.width, self.height).index(x, y)
    }
}
